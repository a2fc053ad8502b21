//! Turns each copy of a sector in the document into a *draft*: a sector with an id and a list of *sides*, which are its
//! walls as they are written, before any welding or cutting.

use std::collections::HashMap;
use std::ops::Range;

use super::travel::{Travel, TriggerTravel};
use crate::geometry::{Curve, Point, signed_area};
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::wall_keys;
use crate::map::compile::origins::WallOrigin;
use crate::map::document::{Id, Outline, Sector, WallKeys};
use crate::map::expand::{
    ExpandedSector, Item, Origin, OutlineCorner, Placement, outline_corners, repeat_of,
};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem, did_you_mean};

/// All of a map's sectors and their walls as they are written, with a separate entry for each copy from a `repeat`.
/// Other passes refer to them by their indices in these lists.
pub struct Drafts<'a> {
    pub sectors: Vec<Draft<'a>>,
    pub sides: Vec<Side<'a>>,
    by_id: HashMap<String, usize>,
}

pub struct Draft<'a> {
    pub id: String,
    /// The sector's entry in the document, which all its copies share.
    pub keys: &'a Sector,
    pub origin: Origin,
    pub group: Option<&'a str>,
    pub travel: Travel,
    pub placement: Placement,
    /// The range of the sector's walls in [`Drafts::sides`]: those of its outline, and then those of each hole.
    pub sides: Range<usize>,
    /// Whether the JSON reader dropped or replaced an invalid key of the sector, so that its shape may
    /// not be what the author meant.
    pub is_unreliable: bool,
}

/// A wall as written, before it is welded or split.
pub struct Side<'a> {
    /// The wall's shape, directed so that its sector is on the left.
    pub curve: Curve,
    pub draft: usize,
    /// The closed loop that the wall belongs to: 0 for the sector's outline, and a number from 1 up for each hole.
    pub ring: u32,
    pub origin: WallOrigin,
    /// The wall's settings, if the map gives any on the corner where the wall starts.
    pub keys: Option<&'a WallKeys>,
}

impl<'a> Drafts<'a> {
    pub fn new(context: &Context<'a>, sectors: &[ExpandedSector<'a>]) -> Result<Self, LimitExceeded> {
        let trigger_travel = TriggerTravel::collect(context);
        let mut drafts = Self { sectors: Vec::new(), sides: Vec::new(), by_id: HashMap::new() };
        for sector in sectors {
            let mut draft = Draft::new(context, &sector.item, &trigger_travel)?;
            drafts.register_id(context, &draft);
            draft.sides = drafts.add_sides(context, &draft, sector)?;
            drafts.sectors.push(draft);
        }
        Ok(drafts)
    }

    /// Records the id of the sector that is about to be added, or reports that an earlier sector has the same id.
    fn register_id(&mut self, context: &Context, draft: &Draft) {
        if let Some(&earlier) = self.by_id.get(&draft.id) {
            let earlier_index = self.sectors[earlier].origin.index();
            let message = format!("the id {:?} is taken by sectors[{earlier_index}]", draft.id);
            let help = "give this sector a different id";
            context.report(Problem::new(Code::RepeatedId, draft.path().key("id"), message, help));
        } else {
            self.by_id.insert(draft.id.clone(), self.sectors.len());
        }
    }

    /// Adds the walls of a sector's outline and holes to `sides`, and returns their range in that list.
    fn add_sides(
        &mut self,
        context: &Context,
        draft: &Draft<'a>,
        sector: &ExpandedSector,
    ) -> Result<Range<usize>, LimitExceeded> {
        let first = self.sides.len();
        let keys = draft.keys;
        self.add_ring(context, draft, &keys.outline, 0, None, |corner| sector.item.position(corner))?;
        for (ring, &(hole, placement)) in (1..).zip(&sector.holes) {
            let position = |corner| sector.item.position(placement.apply(corner));
            self.add_ring(context, draft, &keys.holes[hole], ring, Some(hole as u32), position)?;
        }
        Ok(first..self.sides.len())
    }

    /// Adds the walls of one outline or hole to `sides`. `position` moves a written corner to its place
    /// in this copy of the sector.
    fn add_ring(
        &mut self,
        context: &Context,
        draft: &Draft,
        outline: &'a Outline,
        ring: u32,
        hole: Option<u32>,
        position: impl Fn([f64; 2]) -> Result<Point, LimitExceeded>,
    ) -> Result<(), LimitExceeded> {
        let ring_origin = WallOrigin { sector: draft.origin.index() as u32, hole, corner: None };
        check_inner_radius(context, outline, ring_origin);

        let mut corners = outline_corners(outline);
        if corners.is_empty() {
            // An outline or hole without corners gets one wall of zero length, so that a later pass can
            // report that it has no area.
            corners.push(OutlineCorner::default());
        }
        let styles = [Some(&draft.keys.style), context.document.defaults.as_ref()];
        let default_arc = styles.into_iter().flatten().find_map(|style| wall_keys(style)?.arc);
        let first = self.sides.len();
        for (index, &OutlineCorner { at, keys, arc }) in corners.iter().enumerate() {
            let next = (index + 1) % corners.len();
            let corner = matches!(outline, Outline::Corners(_)).then_some(index as u32);
            let origin = WallOrigin { corner, ..ring_origin };
            let arc = arc.or(default_arc).unwrap_or(0.0);
            let curve = Curve::arc(position(at)?, position(corners[next].at)?, arc);
            self.sides.push(Side { curve, draft: self.sectors.len(), ring, origin, keys });
        }

        // To have the sector on its left, an outline must run counter-clockwise, and a hole clockwise.
        let sides = &mut self.sides[first..];
        let is_clockwise = signed_area(sides.iter().map(|side| side.curve)) < 0.0;
        if is_clockwise != hole.is_some() {
            sides.reverse();
            for side in sides {
                side.curve = side.curve.reversed();
            }
        }
        Ok(())
    }

    /// Returns the written walls of a sector's outline and holes.
    pub fn sides_of(&self, draft: usize) -> &[Side<'a>] {
        &self.sides[self.sectors[draft].sides.clone()]
    }

    /// Returns the index of the sector with the given id, if there is one.
    pub fn find(&self, id: &Id) -> Option<usize> {
        self.by_id.get(&id.0).copied()
    }

    /// Returns the index of the sector with the given id, or reports a problem at `path` if there is no such sector.
    pub fn find_or_report(&self, context: &Context, id: &Id, path: impl Fn() -> KeyPath) -> Option<usize> {
        let found = self.find(id);
        if found.is_none() && !context.is_suppressed(Code::UnknownName, &path()) {
            let message = format!("there is no sector {:?}", id.0);
            let help = did_you_mean(&id.0, self.sectors.iter().map(|draft| draft.id.as_str()));
            context.report(Problem::new(Code::UnknownName, path(), message, help));
        }
        found
    }
}

impl<'a> Draft<'a> {
    /// Creates one copy of a sector from its entry in the document. Its walls are added later.
    fn new(
        context: &Context<'a>,
        item: &Item<'a, Sector>,
        trigger_travel: &TriggerTravel,
    ) -> Result<Self, LimitExceeded> {
        let Item { keys, placement, ref origin } = *item;
        if repeat_of(&keys.outline).is_some() {
            let path = origin.path().key("outline").key("repeat");
            let message = "only a hole's shape can be repeated";
            let help = "move \"repeat\" out to the sector";
            context.report(Problem::new(Code::BadValue, path, message, help));
        }

        let name = keys.id.as_ref().map_or_else(|| origin.index().to_string(), |id| id.0.clone());
        context.budget.spend(name.len())?;
        let id = if origin.copy == 0 { name } else { format!("{name}.{}", origin.copy + 1) };
        let default_group = context.document.defaults.as_ref().and_then(|style| style.group.as_ref());
        let group = keys.style.group.as_ref().or(default_group).map(|group| &*group.0);
        Ok(Self {
            travel: trigger_travel.of_sector(&id, group, keys),
            id,
            keys,
            origin: origin.clone(),
            group,
            placement,
            sides: 0..0,
            is_unreliable: has_unreliable_shape(context, &origin.path),
        })
    }

    pub fn path(&self) -> KeyPath {
        self.origin.path()
    }
}

/// Returns whether the sector at `path` has a mistake in a key that decides its id, its shape or its portals, or has
/// any invalid value that the JSON reader replaced with a placeholder.
fn has_unreliable_shape(context: &Context, path: &KeyPath) -> bool {
    const SHAPE_KEYS: [&str; 7] = ["id", "outline", "holes", "floor", "ceiling", "enclosed", "repeat"];
    let report = &context.source.report;
    report.has_mistake_at(path)
        && (report.has_placeholder_at(path)
            || SHAPE_KEYS.iter().any(|&key| report.has_mistake_at(&path.clone().key(key))))
}

/// Reports a circle whose `inner` radius does not describe a slice of a ring.
fn check_inner_radius(context: &Context, outline: &Outline, origin: WallOrigin) {
    let Outline::Circle(circle) = outline else { return };
    let Some(inner) = circle.inner else { return };
    let is_full_circle = circle.slice.is_none_or(|[from, to]| to - from >= 360.0);
    if inner >= circle.radius || is_full_circle {
        let message = "an inner radius needs a \"slice\" of less than 360 degrees, and a larger \"radius\"";
        let help = "for a whole ring, put a round hole, or a second round sector, in a circle";
        context.report(Problem::new(Code::BadValue, origin.outline().key("inner"), message, help));
    }
}
