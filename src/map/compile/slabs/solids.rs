//! Resolves the keys of each slab, and finds the sectors that it reaches into.

use crate::geometry::{Bounds, BudgetExceeded, Plane, Point};
use crate::level::{HeightRange, PrismIndex};
use crate::map::compile::context::Context;
use crate::map::compile::sectors::drafts::{Drafts, SlabDraft};
use crate::map::compile::sectors::nesting::Nesting;
use crate::map::compile::sectors::outlines::Outlines;
use crate::map::compile::sectors::style::{
    DEFAULT_WALL_TEXTURE, FlatKeys, TextureRef, check_slope, sloped_plane, wall_texture,
};
use crate::map::document::{Surface, WallKeys};
use crate::map::{Code, Problem, tidy_number};

/// A slab's planes and materials. A face that is left out is infinitely far away.
pub struct Solid<'a> {
    pub bottom: Plane,
    pub top: Plane,
    pub bottom_material: &'a str,
    pub top_material: &'a str,
    pub side_texture: TextureRef<'a>,
    pub moves: bool,
    /// Whether the slab has no errors. If it has any, it is in no sector.
    pub is_valid: bool,
}

pub struct Solids<'a> {
    /// The solid of each slab in [`Drafts::slabs`].
    pub all: Vec<Solid<'a>>,
    /// For each sector, the slabs that may reach into it, in ascending order.
    pub in_sector: Vec<Vec<usize>>,
    /// An index of the slabs' boxes and of the heights that they may ever occupy.
    pub index: PrismIndex,
    pub reaches: Vec<(Bounds, HeightRange)>,
}

impl<'a> Solids<'a> {
    pub fn find(
        context: &Context,
        drafts: &Drafts<'a>,
        outlines: &Outlines,
        nesting: &Nesting,
    ) -> Result<Self, BudgetExceeded> {
        let all: Vec<Solid> =
            (0..drafts.slabs.len()).map(|slab| Solid::new(context, drafts, outlines, slab)).collect();
        let reach_of = |(slab, solid): (usize, &Solid)| {
            let bounds = outlines.bounds(drafts.shape_of_slab(slab));
            let heights = if solid.moves {
                HeightRange::UNBOUNDED
            } else {
                heights_over(bounds, &solid.bottom, &solid.top)
            };
            (bounds, heights)
        };
        let reaches: Vec<_> = all.iter().enumerate().map(reach_of).collect();
        let only_in: Vec<Option<Option<usize>>> = drafts
            .slabs
            .iter()
            .map(|slab| {
                slab.keys
                    .sector
                    .as_ref()
                    .map(|id| drafts.find_or_report(context, id, || slab.origin.path().key("sector")))
            })
            .collect();

        let index = PrismIndex::new(reaches.iter().copied());
        let mut solids = Self { all, in_sector: vec![Vec::new(); drafts.sectors.len()], index, reaches };
        for &draft in nesting.order.iter().filter(|_| !drafts.slabs.is_empty()) {
            let bounds = outlines.bounds(draft);
            let extent = &nesting.style(draft).possible_extent;
            let mut slabs =
                solids.overlapping(context, bounds, heights_over(bounds, &extent.floor, &extent.ceiling))?;
            slabs.retain(|&slab| only_in[slab].is_none_or(|sector| sector == Some(draft)));
            solids.in_sector[draft] = slabs;
        }
        Ok(solids)
    }

    /// Returns the valid slabs whose boxes overlap a box, and that may touch some heights.
    pub fn overlapping(
        &self,
        context: &Context,
        bounds: Bounds,
        heights: HeightRange,
    ) -> Result<Vec<usize>, BudgetExceeded> {
        let bounds = bounds.expanded(-context.tolerance / 4.0);
        let heights =
            HeightRange { bottom: heights.bottom - context.tolerance, top: heights.top + context.tolerance };
        let mut slabs = self.index.candidates(self.index.by_plan.intersecting(bounds), heights);
        context.budget.spend(1 + slabs.len())?;
        slabs.retain(|&slab| {
            let (slab_bounds, slab_heights) = self.reaches[slab];
            self.all[slab].is_valid
                && slab_bounds.intersects(&bounds)
                && slab_heights.intersection(heights).height() >= 0.0
        });
        Ok(slabs)
    }
}

/// Returns the range from the lowest point of one plane to the highest point of another, within a box.
fn heights_over(bounds: Bounds, low: &Plane, high: &Plane) -> HeightRange {
    HeightRange {
        bottom: low.height_at_origin - bounds.max_along(Point::origin(), -low.gradient),
        top: high.height_at_origin + bounds.max_along(Point::origin(), high.gradient),
    }
}

impl<'a> Solid<'a> {
    fn new(context: &Context, drafts: &Drafts<'a>, outlines: &Outlines, slab: usize) -> Self {
        let draft = &drafts.slabs[slab];
        let keys = draft.keys;
        let side_texture =
            keys.material.as_ref().map(TextureRef::of).or(draft.defaults.and_then(wall_texture));
        let side_texture = side_texture.unwrap_or(DEFAULT_WALL_TEXTURE);
        let face = |key: &'static str, surface: &'a Option<Surface>, beyond: f64| {
            let face = FlatKeys::of(surface.as_ref());
            check_face(context, draft, key, &face);
            let plane = face
                .height
                .map(|height| sloped_plane(&draft.placement, height + draft.placement.z_offset, face.slope));
            (plane.unwrap_or(Plane::horizontal(beyond)), face.material.unwrap_or(side_texture.material))
        };
        let (bottom, bottom_material) = face("bottom", &keys.bottom, f64::NEG_INFINITY);
        let (top, top_material) = face("top", &keys.top, f64::INFINITY);
        let mut solid = Self {
            bottom,
            top,
            bottom_material,
            top_material,
            side_texture,
            moves: draft.moves,
            is_valid: false,
        };

        let shape = drafts.shape_of_slab(slab);
        check_side_keys(context, drafts, shape);
        solid.is_valid = outlines.areas[shape].is_some()
            && !draft.is_unreliable
            && solid.check_heights(context, draft, outlines, shape);
        solid
    }

    pub fn heights_at(&self, point: Point) -> HeightRange {
        HeightRange { bottom: self.bottom.at(point), top: self.top.at(point) }
    }

    /// Returns whether the slab's heights make sense. Reports a problem if they do not.
    fn check_heights(&self, context: &Context, draft: &SlabDraft, outlines: &Outlines, shape: usize) -> bool {
        let corners = outlines.curves(shape).flat_map(|curve| [curve.a, curve.at(0.5)]);
        let thickest =
            corners.map(|corner| self.heights_at(corner)).max_by(|a, b| a.height().total_cmp(&b.height()));
        let (message, help) = match thickest {
            Some(HeightRange { bottom, top }) if top < bottom - context.tolerance => (
                format!(
                    "this slab's top, at {}, is below its bottom, at {}",
                    tidy_number(top),
                    tidy_number(bottom)
                ),
                "heights are absolute: raise \"top\"",
            ),
            Some(heights) if self.moves && heights.top.is_infinite() => {
                ("this slab moves, but reaches the ceiling".to_owned(), "give it a \"top\"")
            }
            _ => return true,
        };
        let problem = Problem::new(Code::BadValue, draft.origin.path().key("top"), message, help);
        context.report(problem.at(outlines.bounds(shape).centre()));
        false
    }
}

fn check_face(context: &Context, draft: &SlabDraft, key: &'static str, face: &FlatKeys) {
    let path = || draft.origin.path().key(key);
    let help = "give it a \"height\"";
    if face.above.is_some() {
        context.report(Problem::new(
            Code::BadValue,
            path().key("above"),
            "only a ceiling can be \"above\" its floor",
            help,
        ));
    } else if face.slope.is_some() && face.height.is_none() && !draft.is_unreliable {
        context.report(Problem::new(
            Code::BadValue,
            path().key("slope"),
            "this slope has no height to start from",
            help,
        ));
    }
    if face.slope.is_some() {
        check_slope(context, face.slope, path());
    }
}

/// Reports the keys on a slab's corners that only a sector's wall can have.
fn check_side_keys(context: &Context, drafts: &Drafts, shape: usize) {
    for side in drafts.sides_of(shape) {
        let Some(keys) = side.keys else { continue };
        let others =
            WallKeys { material: None, offset: None, arc: None, notes: Default::default(), ..keys.clone() };
        if others != WallKeys::default() {
            let message = "a side of a slab can have only a \"material\", an \"offset\" and an \"arc\"";
            context.report(Problem::new(
                Code::BadValue,
                side.origin.path(),
                message,
                "remove the other keys",
            ));
        }
    }
}
