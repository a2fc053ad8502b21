//! Compiles the document's `openings` into *cutouts*: doorways and windows that are cut through solid walls.
//!
//! This takes two passes. [`place_cutouts`] finds where each cutout begins and ends, so that the edges can be split
//! there. Once the walls are final, [`open_cutouts`] adds an opening to each wall within the cutout.

use super::drafts::Drafts;
use super::outlines::Outlines;
use super::style::TextureRef;
use super::wall_drafts::{OpeningDraft, WallDrafts};
use crate::geometry::{BudgetExceeded, Bvh, Curve, Point, Segment};
use crate::level::HeightRange;
use crate::map::compile::context::Context;
use crate::map::document::Opening;
use crate::map::expand::Item;
use crate::map::{Code, LimitExceeded, Problem, format_point, tidy_number};

const DEFAULT_WIDTH_METRES: f64 = 1.2;
const DEFAULT_HEIGHT_METRES: f64 = 2.1;
/// How far to look for the wall that a misplaced opening was meant for.
const SEARCH_RADIUS_METRES: f64 = 2.0;
/// The largest angle that an opening in a curved wall may span, which is just under a full circle.
const MAX_SWEEP_RADIANS: f64 = 6.2;

/// An entry of `openings` that has been placed on a wall.
pub struct Cutout<'a> {
    pub item: &'a Item<'a, Opening>,
    /// The cutout's index in the list of all of them.
    index: usize,
    /// The index in [`Drafts::sectors`] of the sector that the opening's `sector` key names, if any.
    draft: Option<usize>,
    /// The stretch of wall that the cutout spans.
    pub curve: Curve,
}

/// Finds the stretch of wall that each entry of `openings` spans, and reports the entries that are not on a wall.
pub fn place_cutouts<'a>(
    context: &Context<'a>,
    drafts: &Drafts,
    outlines: &Outlines,
    items: &'a [Item<'a, Opening>],
) -> Result<Vec<Cutout<'a>>, LimitExceeded> {
    let mut cutouts = Vec::new();
    if items.is_empty() {
        return Ok(cutouts);
    }
    let finder =
        SideFinder { context, drafts, outlines, bvh: outlines.mesh.index(outlines.sector_edges(drafts)) };
    for item in items {
        let keys = item.keys;
        let path = item.path();
        let centre = item.position(keys.at.plan())?;
        let draft = keys
            .sector
            .as_ref()
            .and_then(|id| drafts.find_or_report(context, id, || path.clone().key("sector")));

        let Some(side) = finder.nearest_side(centre, context.tolerance, None)? else {
            // If any outline is invalid, the missing wall may only be a consequence of that error.
            if outlines.areas.iter().all(Option::is_some) {
                let message = format!("there is no wall at {}", format_point(centre));
                let side = finder.nearest_side(centre, SEARCH_RADIUS_METRES * context.scale, draft)?;
                let destination = side.map(|side| side.nearest(centre));
                let help = match destination {
                    Some(point) => format!("move it to {}", format_point(point)),
                    None => "\"at\" is the middle of the opening, on the line between two sectors".to_owned(),
                };
                let problem = Problem::new(Code::BadOpening, path.key("at"), message, help);
                context.report(problem.at(centre).fixed_by_moving_to(destination));
            }
            continue;
        };

        let width = keys.width.unwrap_or(DEFAULT_WIDTH_METRES * context.scale);
        if width * side.curvature().abs() > MAX_SWEEP_RADIANS {
            let message = "this opening goes all round its circle";
            context
                .report(Problem::new(Code::BadOpening, path.key("width"), message, "narrow it").at(centre));
            continue;
        }
        let centre_fraction = side.fraction_at(centre);
        let half_fraction = width / 2.0 / side.length();
        let curve = side.part(centre_fraction - half_fraction, centre_fraction + half_fraction);
        cutouts.push(Cutout { item, index: cutouts.len(), draft, curve });
    }
    Ok(cutouts)
}

/// Finds the wall nearest to a point, among the walls of all the sectors as they are written.
struct SideFinder<'a> {
    context: &'a Context<'a>,
    drafts: &'a Drafts<'a>,
    outlines: &'a Outlines,
    /// A BVH over the welded edges of all the sectors.
    bvh: Bvh,
}

impl SideFinder<'_> {
    /// Returns the shape of the nearest written wall within `radius` of a point. If `draft` is given, only the walls of
    /// that sector count.
    fn nearest_side(
        &self,
        point: Point,
        radius: f64,
        draft: Option<usize>,
    ) -> Result<Option<Curve>, BudgetExceeded> {
        let edges: Vec<usize> = self.bvh.near(Segment::new(point, point), radius).collect();
        self.context.budget.spend(edges.len())?;
        let sides =
            edges.iter().map(|&edge| &self.drafts.sides[self.outlines.mesh.edges[edge].source as usize]);
        let curves =
            sides.filter(|side| draft.is_none_or(|draft| side.draft == draft)).map(|side| side.curve);

        // If several walls meet at the point, the author means the one that continues through it.
        let distance = |curve: &Curve| curve.distance(point).max(self.context.tolerance);
        let distance_to_end = |curve: &Curve| (curve.a - point).norm().min((curve.b - point).norm());
        let nearest = curves.min_by(|a, b| {
            distance(a).total_cmp(&distance(b)).then(distance_to_end(b).total_cmp(&distance_to_end(a)))
        });
        Ok(nearest.filter(|curve| curve.distance(point) <= radius))
    }
}

/// Adds an opening to both faces of every wall within each cutout, and reports the cutouts that do not fit.
pub fn open_cutouts<'a>(
    context: &Context,
    cutouts: &[Cutout<'a>],
    walls: &mut WallDrafts<'a, '_>,
) -> Result<(), BudgetExceeded> {
    if cutouts.is_empty() {
        return Ok(());
    }
    let bvh = Bvh::new((0..walls.all.len()).map(|wall| walls.curve(wall).bounds()));
    // If a sector is missing or misread, a cutout's problem may only be a consequence of that error.
    let is_complete = (0..walls.drafts.sectors.len())
        .all(|draft| walls.nesting.is_valid(draft) && !walls.drafts.sectors[draft].is_unreliable);

    for cutout in cutouts {
        let pairs = cutout.find_wall_pairs(context, walls, &bvh)?;
        let covered_width: f64 = pairs.iter().map(|&(front, _)| walls.curve(front).length()).sum();
        let outcome = if covered_width < cutout.curve.length() - 4.0 * context.tolerance {
            Err(cutout.missing_wall_problem(covered_width))
        } else {
            pairs.iter().try_for_each(|&(front, back)| cutout.open_pair(context, walls, front, back))
        };
        if is_complete && let Err(problem) = outcome {
            context.report(problem.at(cutout.curve.at(0.5)));
        }
    }
    Ok(())
}

impl<'a> Cutout<'a> {
    /// Returns the pairs of back-to-back walls that the cutout joins, one for each edge along it. `bvh` holds all the
    /// walls.
    fn find_wall_pairs(
        &self,
        context: &Context,
        walls: &WallDrafts,
        bvh: &Bvh,
    ) -> Result<Vec<(usize, usize)>, BudgetExceeded> {
        let is_on_cutout = |point: Point| self.curve.distance(point) <= 2.0 * context.tolerance;
        let mut fronts: Vec<usize> = bvh.near(self.curve, context.tolerance).collect();
        context.budget.spend(fronts.len())?;
        fronts.retain(|&wall| {
            let curve = walls.curve(wall);
            [curve.a, curve.at(0.5), curve.b].into_iter().all(is_on_cutout)
                && curve.normal().dot(&self.curve.normal_at(curve.at(0.5))) > 0.0
        });

        // Walls with the same ends belong to different storeys, and the cutout goes through only one of them.
        let ends = |wall: usize| walls.all[wall].edge.ends();
        fronts.sort_by_key(|&wall| (ends(wall), wall));
        let mut pairs = Vec::new();
        for stacked in fronts.chunk_by(|&a, &b| ends(a) == ends(b)) {
            context.budget.spend(stacked.len() * stacked.len())?;
            pairs.extend(self.choose_pair(context, walls, stacked));
        }
        Ok(pairs)
    }

    /// Chooses one of several walls that are stacked above each other, and a wall behind it. If the cutout names a
    /// `sector`, the pair must include that sector. The pair nearest to the cutout's height wins, and then the lowest.
    fn choose_pair(
        &self,
        context: &Context,
        walls: &WallDrafts,
        stacked: &[usize],
    ) -> Option<(usize, usize)> {
        let is_in_named_sector = |wall: usize| self.draft.is_none_or(|draft| walls.belongs_to(wall, draft));
        let pairs = stacked
            .iter()
            .flat_map(|&front| walls.behind_at_same_height(front).map(move |back| (front, back)));
        let candidates = pairs.filter(|&(front, back)| {
            (is_in_named_sector(front) || is_in_named_sector(back))
                && walls.share_height(context, front, back)
        });

        let z = self.raised(self.item.keys.at.z().or(self.item.keys.bottom)).or(self.item.storey());
        let distance_from_z = |heights: HeightRange| {
            z.map_or(0.0, |z| (heights.bottom - z).max(z - heights.top + context.tolerance).max(0.0))
        };
        candidates.min_by(|a, b| {
            let [a, b] = [a, b].map(|&(front, back)| self.shared_heights(walls, front, back));
            distance_from_z(a).total_cmp(&distance_from_z(b)).then(a.bottom.total_cmp(&b.bottom))
        })
    }

    /// Moves one of the opening's written heights to that of this copy.
    fn raised(&self, height: Option<f64>) -> Option<f64> {
        height.map(|height| height + self.item.placement.z_offset)
    }

    /// Returns the heights that the sectors of two walls share at the middle of the cutout.
    fn shared_heights(&self, walls: &WallDrafts, front: usize, back: usize) -> HeightRange {
        let heights = |wall: usize| walls.style(wall).known_extent.heights_at(self.curve.at(0.5), 0.0);
        heights(front).intersection(heights(back))
    }

    /// Adds an opening to each of two back-to-back walls, leading to the other's sector.
    fn open_pair(
        &self,
        context: &Context,
        walls: &mut WallDrafts<'a, '_>,
        front: usize,
        back: usize,
    ) -> Result<(), Box<Problem>> {
        let keys = self.item.keys;
        let [bottom, top] = [keys.bottom, keys.top].map(|height| self.raised(height));
        let shared = self.shared_heights(walls, front, back);
        let default_top = bottom.unwrap_or(shared.bottom) + DEFAULT_HEIGHT_METRES * context.scale;
        let frame =
            HeightRange { bottom: bottom.unwrap_or(f64::NEG_INFINITY), top: top.unwrap_or(default_top) };
        self.check_frame(context, walls, front, back, frame)?;

        let pane = keys.pane.as_ref().map(|pane| (TextureRef::of(pane), self.curve));
        for (from, to) in [(front, back), (back, front)] {
            let opening = OpeningDraft {
                to: walls.all[to].draft,
                back: to,
                frame,
                blocks: keys.blocks == Some(true),
                traits: Default::default(),
                cutout: Some(self.index),
                link: None,
                pane,
            };
            walls.all[from].openings.push(opening);
        }
        Ok(())
    }

    /// Checks a doorway or window whose sill and lintel are `frame`. Fails if that range is outside the heights that
    /// the sectors on both sides share, or overlaps an opening that is already between them.
    fn check_frame(
        &self,
        context: &Context,
        walls: &WallDrafts,
        front: usize,
        back: usize,
        frame: HeightRange,
    ) -> Result<(), Box<Problem>> {
        let [front_id, back_id] = [front, back].map(|wall| &walls.drafts.sectors[walls.all[wall].draft].id);
        let shared = self.shared_heights(walls, front, back);
        if frame.intersection(shared).height() <= context.tolerance {
            let message = format!(
                "no part of this opening lies between the floors and ceilings of {front_id:?} and {back_id:?}"
            );
            let help = format!(
                "heights are absolute: put \"bottom\" below \"top\", from {} to {}",
                tidy_number(shared.bottom),
                tidy_number(shared.top)
            );
            return Err(self.problem(Code::BadOpening, &message, &help));
        }

        let overlapping = walls.all[front].openings.iter().find(|opening| {
            opening.to == walls.all[back].draft
                && opening.frame.intersection(frame).height() > context.tolerance
        });
        match overlapping {
            Some(portal) if portal.frame == HeightRange::UNBOUNDED => {
                let message = format!(
                    "the wall between {front_id:?} and {back_id:?} is open already, so this opening does nothing"
                );
                Err(self.problem(Code::AlreadyOpen, &message, "give one of the two \"enclosed\": true"))
            }
            Some(_) => {
                Err(self.problem(Code::BadOpening, "this opening overlaps another", "move them apart"))
            }
            None => Ok(()),
        }
    }

    /// Builds the error for a doorway or window of which only `covered_width` has a sector on both sides.
    fn missing_wall_problem(&self, covered_width: f64) -> Box<Problem> {
        if covered_width == 0.0 {
            let help = "make two sectors share this wall and some height; \
                        a thick wall, or the space under eaves, needs a sector of its own";
            return self.problem(Code::BadOpening, "no two sectors meet at this opening", help);
        }
        let covered = tidy_number(covered_width);
        let width = tidy_number(self.curve.length());
        let message = format!("only {covered} of this opening's width of {width} lies between two sectors");
        self.problem(Code::BadOpening, &message, "move it along the wall, or narrow it")
    }

    fn problem(&self, code: Code, message: &str, help: &str) -> Box<Problem> {
        Box::new(Problem::new(code, self.item.path(), message, help))
    }
}
