//! Compiles links and mirrors, which are openings that lead somewhere other than the sector behind their wall.

use std::collections::{BTreeMap, HashMap};

use super::drafts::{Drafts, Side};
use super::outlines::Outlines;
use super::style::TextureRef;
use super::wall_drafts::{OpeningDraft, WallDrafts};
use crate::geometry::{BudgetExceeded, Curve, Point, Transform};
use crate::level::{HeightRange, Link, OpeningTraits};
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::wall_keys;
use crate::map::{Code, Problem, did_you_mean, tidy_number};

/// The length that a linked wall must exceed, as a multiple of the 1 mm tolerance for welding points.
const MIN_LENGTH_IN_TOLERANCES: f64 = 10.0;

/// The map's links, each of which makes whatever enters one wall come out of another. Maps the index in
/// [`Drafts::sides`] of each entry wall to that of its exit wall.
pub struct Links(BTreeMap<usize, usize>);

impl Links {
    /// Resolves the `link` keys of all the walls, and reports the invalid ones.
    pub fn find(context: &Context, drafts: &Drafts) -> Self {
        let sides_by_id = index_sides_by_id(context, drafts);
        check_links_are_on_corners(context, drafts);

        let mut links = Self(BTreeMap::new());
        for (from, side) in drafts.sector_sides().iter().enumerate() {
            let Some(keys) = side.keys else { continue };
            let Some(id) = keys.link.as_ref().map(|id| id.0.as_str()) else { continue };
            if context.is_suppressed(Code::UnknownName, &side.origin.path().key("link")) {
                continue;
            }
            let Some(&to) = sides_by_id.get(id) else {
                let help = did_you_mean(id, sides_by_id.keys().copied());
                report_link(context, side, Code::UnknownName, format!("no wall has the id {id:?}"), &help);
                continue;
            };
            if !check_shapes_match(context, side, drafts.sides[to].curve, id) {
                continue;
            }
            let is_one_way = keys.one_way == Some(true);
            let is_added = links.try_add(from, to) && (is_one_way || links.try_add(to, from));
            if !is_added {
                let message = format!("this wall or {id:?} is already linked to a third wall");
                report_link(context, side, Code::BadLink, message, "make one of the links \"one_way\"");
            }
        }
        links
    }

    /// Links the wall `from` to the wall `to`. Returns false if `from` already leads somewhere else.
    fn try_add(&mut self, from: usize, to: usize) -> bool {
        *self.0.entry(from).or_insert(to) == to
    }

    /// Returns the points at which to split each linked wall, so that each piece leads to a single piece
    /// of its exit wall.
    pub fn split_points(&self, drafts: &Drafts, outlines: &Outlines) -> Vec<Point> {
        let mut points = Vec::new();
        for (&from, &to) in &self.0 {
            let backwards = link_transform(drafts, to, from);
            for &edge in outlines.edges_of_side(to).iter().skip(1) {
                points.push(backwards.point(outlines.mesh.curve(edge).a));
            }
        }
        points
    }

    /// Gives the mirrors and the linked walls their openings, which replace any that they had before.
    pub fn open(&self, context: &Context, walls: &mut WallDrafts) -> Result<(), BudgetExceeded> {
        let mut walls_on_side: HashMap<usize, Vec<usize>> =
            self.0.iter().flat_map(|(&from, &to)| [(from, vec![]), (to, vec![])]).collect();
        for wall in 0..walls.all.len() {
            if walls.all[wall].is_outer_face {
                continue;
            }
            let is_mirror = walls.key(wall, |keys| keys.mirror) == Some(true);
            if is_mirror && !open_mirror(context, walls, wall) {
                continue;
            }
            for &side in &walls.all[wall].sides {
                if let Some(list) = walls_on_side.get_mut(&(side as usize)) {
                    list.push(wall);
                }
            }
        }

        for (&from, &to) in &self.0 {
            let mut transform = link_transform(walls.drafts, from, to);
            transform.z_offset = floor_at_side(walls, to) - floor_at_side(walls, from);
            let link = Link { id: from as u32, transform, exit: walls.drafts.sides[to].curve };

            context.budget.spend(walls_on_side[&from].len() * walls_on_side[&to].len())?;
            for &wall in &walls_on_side[&from] {
                let midpoint = transform.point(walls.curve(wall).at(0.5));
                let holds_midpoint =
                    |&exit: &usize| (0.0..1.0).contains(&walls.curve(exit).fraction_at(midpoint));
                let exits: Vec<usize> = walls_on_side[&to].iter().copied().filter(holds_midpoint).collect();
                replace_openings(walls, wall, &exits, link);
            }
        }
        Ok(())
    }
}

/// Maps each wall `id` to the wall's index in [`Drafts::sides`], and reports ids that are used twice.
fn index_sides_by_id<'a>(context: &Context, drafts: &Drafts<'a>) -> BTreeMap<&'a str, usize> {
    let mut by_id = BTreeMap::new();
    for (index, side) in drafts.sector_sides().iter().enumerate() {
        let Some(id) = side.keys.and_then(|keys| keys.id.as_ref()) else { continue };
        if by_id.insert(id.0.as_str(), index).is_some() {
            let message = format!("another wall has the id {:?}", id.0);
            let help = "give this wall a different id, and do not copy it with \"repeat\"";
            context.report(Problem::new(Code::RepeatedId, side.origin.path().key("id"), message, help));
        }
    }
    by_id
}

/// Reports each sector that has an `id` or a `link` in its `walls`, where the key would apply to all its walls.
fn check_links_are_on_corners(context: &Context, drafts: &Drafts) {
    for draft in &drafts.sectors {
        if wall_keys(&draft.keys.style).is_some_and(|keys| keys.id.is_some() || keys.link.is_some()) {
            let message = "\"id\" and \"link\" belong to one wall";
            let help = "write them on a corner of the outline";
            context.report(Problem::new(Code::BadLink, draft.path().key("walls"), message, help));
        }
    }
}

/// Returns whether a wall has the same length and the opposite bulge as the wall that it links to.
/// Reports a problem if it does not.
fn check_shapes_match(context: &Context, side: &Side, exit: Curve, exit_id: &str) -> bool {
    let entry = side.curve;
    let is_too_short = entry.length() <= MIN_LENGTH_IN_TOLERANCES * context.tolerance;
    if (entry.length() - exit.length()).abs() > context.tolerance || is_too_short {
        let [length, exit_length] = [entry.length(), exit.length()].map(tidy_number);
        let message = format!("this wall is {length} long, and {exit_id:?} is {exit_length}");
        let help = "give the two the same length, of more than a centimetre";
        report_link(context, side, Code::BadLink, message, help);
        return false;
    }

    let bulge_error = (entry.bulge() + exit.bulge()).abs();
    let chord_error = (entry.chord().length() - exit.chord().length()).abs();
    if bulge_error.max(chord_error) > context.tolerance {
        let message = format!("this wall does not fit {exit_id:?}: they are curved differently");
        let help = "give both the same degrees of \"arc\", one into its sector and one out";
        report_link(context, side, Code::BadLink, message, help);
        return false;
    }
    true
}

/// Reports a problem with a wall's `link` key.
fn report_link(context: &Context, side: &Side, code: Code, message: String, help: &str) {
    context.report(Problem::new(code, side.origin.path().key("link"), message, help).at(side.curve.at(0.5)));
}

/// Returns the transform that takes whatever enters the wall `from` to where it comes out of the wall `to`. The
/// transform does not change heights.
fn link_transform(drafts: &Drafts, from: usize, to: usize) -> Transform {
    let exit = drafts.sides[to].curve;
    Transform::onto(drafts.sides[from].curve.chord(), exit.chord().reversed(), exit.normal())
}

/// Returns the floor height at the middle of a written wall, or 0 if the wall's sector is invalid.
fn floor_at_side(walls: &WallDrafts, side: usize) -> f64 {
    let side = &walls.drafts.sides[side];
    walls.nesting.styles[side.draft].as_ref().map_or(0.0, |style| style.planes.floor.at(side.curve.at(0.5)))
}

/// Makes a wall a mirror, by linking it to itself. Returns false, and reports a problem, if the wall is curved.
fn open_mirror(context: &Context, walls: &mut WallDrafts, wall: usize) -> bool {
    let Side { curve, origin, .. } = *walls.side(wall);
    if !curve.is_straight() {
        let message = "a mirror cannot be curved";
        let help = "make it of several straight walls";
        context.report(Problem::new(Code::BadLink, origin.path(), message, help).at(curve.at(0.5)));
        return false;
    }
    let link = Link {
        id: walls.all[wall].edge.source,
        transform: Transform::onto(curve.chord(), curve.chord(), curve.normal()),
        exit: curve,
    };
    replace_openings(walls, wall, &[wall], link);
    true
}

/// Makes a wall lead through a link to the sectors of the walls in `exits`, and nowhere else. Also removes the
/// ordinary openings that lead through the wall from behind.
fn replace_openings(walls: &mut WallDrafts, wall: usize, exits: &[usize], link: Link) {
    let draft = walls.all[wall].draft;
    for other in walls.behind(wall).collect::<Vec<_>>() {
        walls.all[other].openings.retain(|opening| opening.to != draft || opening.link.is_some());
    }

    let blocks = link.transform.reflects() || walls.key(wall, |keys| keys.blocks) == Some(true);
    let traits = OpeningTraits {
        blocks_creatures: walls.key(wall, |keys| keys.blocks_creatures) == Some(true),
        muffles: walls.key(wall, |keys| keys.muffles) == Some(true),
    };
    let pane =
        walls.key(wall, |keys| keys.pane.as_ref()).map(|pane| (TextureRef::of(pane), walls.side(wall).curve));
    let opening_to = |&exit: &usize| OpeningDraft {
        to: walls.all[exit].draft,
        back: exit,
        frame: HeightRange::UNBOUNDED,
        blocks,
        traits,
        cutout: None,
        pane,
        link: Some(link.into()),
    };
    walls.all[wall].openings = exits.iter().map(opening_to).collect();
}
