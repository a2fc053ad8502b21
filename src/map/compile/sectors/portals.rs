//! Adds portals between back-to-back walls, where the sectors share some height or a `portal` key asks for one.

use std::collections::HashSet;

use smallvec::SmallVec;

use super::drafts::Side;
use super::style::TextureRef;
use super::wall_drafts::{OpeningDraft, WallDrafts};
use crate::geometry::{BudgetExceeded, Curve, WorkBudget};
use crate::level::{HeightRange, OpeningTraits};
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::wall_keys;
use crate::map::document::{Several, WallKeys};
use crate::map::{Code, KeyPath, Problem, format_point};

/// The `portal` keys that have been matched. Each entry is the address of a written wall, and the index of a sector
/// that lies behind it.
type MatchedPortals<'a> = HashSet<(*const Side<'a>, usize)>;

/// Gives each wall its portals, and reports the `portal` keys that name a sector which is not behind their wall.
pub fn open_portals(context: &Context, walls: &mut WallDrafts) -> Result<(), BudgetExceeded> {
    let mut matched = MatchedPortals::new();
    for wall in 0..walls.all.len() {
        let mut openings = SmallVec::new();
        for other in walls.behind_at_same_height(wall) {
            context.budget.spend(1)?;
            let is_named = portal_key_names(walls, wall, other);
            if is_named {
                for side in walls.sides(wall) {
                    let drafts_behind =
                        walls.sides(other).map(|side| side.draft).chain([walls.all[other].draft]);
                    matched.extend(drafts_behind.map(|draft| (std::ptr::from_ref(side), draft)));
                }
            }

            let is_set_on_either = |get: fn(&WallKeys) -> Option<bool>| {
                passage_key(walls, wall, get) == Some(true) || passage_key(walls, other, get) == Some(true)
            };
            let is_wanted = is_named
                || portal_key_names(walls, other, wall)
                || is_portal_inferred(context, walls, wall, other);
            if !is_wanted || is_set_on_either(|keys| keys.solid) {
                continue;
            }
            // A wall stores its first opening inline, so only the others cost memory.
            if !openings.is_empty() {
                context.budget.spend(WorkBudget::ALLOCATION_COST)?;
            }
            openings.push(OpeningDraft {
                to: walls.all[other].draft,
                back: other,
                frame: HeightRange::UNBOUNDED,
                blocks: is_set_on_either(|keys| keys.blocks),
                traits: OpeningTraits {
                    blocks_creatures: is_set_on_either(|keys| keys.blocks_creatures),
                    muffles: is_set_on_either(|keys| keys.muffles),
                },
                cutout: None,
                link: None,
                pane: portal_pane(walls, wall, other),
            });
        }
        walls.all[wall].openings = openings;
    }
    report_unmatched_portals(context, walls, &matched);
    if !context.infers_portals && !context.is_suppressed(Code::Sealed, &KeyPath::default()) {
        report_sealed_neighbours(context, walls);
    }
    Ok(())
}

/// Returns whether two back-to-back walls get a portal without asking for one.
fn is_portal_inferred(context: &Context, walls: &WallDrafts, wall: usize, other: usize) -> bool {
    context.infers_portals
        && walls.share_height(context, wall, other)
        && !walls.is_enclosed(wall)
        && !walls.is_enclosed(other)
}

/// Looks up a key that decides what can pass through a wall. The outer face of an island (a sector inside another) has
/// no such keys, because the inner face decides for both.
fn passage_key<'a, T>(
    walls: &WallDrafts<'a, '_>,
    wall: usize,
    get: impl Fn(&'a WallKeys) -> Option<T>,
) -> Option<T> {
    if walls.all[wall].is_outer_face { None } else { walls.key(wall, get) }
}

/// Returns whether the `portal` key of `wall` names the sector of `other`, or a sector that surrounds that one and had
/// its own wall in the same place.
fn portal_key_names(walls: &WallDrafts, wall: usize, other: usize) -> bool {
    let Some(ids) = passage_key(walls, wall, |keys| keys.portal.as_ref()) else { return false };
    ids.as_slice().iter().filter_map(|id| walls.drafts.find(id)).any(|draft| walls.belongs_to(other, draft))
}

/// Returns the pane (the see-through texture) of the portal from `wall` to `other`. If `wall` has no pane of its own,
/// it shows the pane of `other`, unless that is one-sided.
fn portal_pane<'a>(walls: &WallDrafts<'a, '_>, wall: usize, other: usize) -> Option<(TextureRef<'a>, Curve)> {
    let pane_of = |wall: usize| {
        let texture = passage_key(walls, wall, |keys| keys.pane.as_ref())?;
        Some((TextureRef::of(texture), walls.side(wall).curve))
    };
    let is_two_sided =
        |(texture, _): &(TextureRef, _)| texture.keys.and_then(|keys| keys.one_sided) != Some(true);
    pane_of(wall).or_else(|| pane_of(other).filter(is_two_sided))
}

/// In a map with explicit portals, warns about a sector that has no portal at all although it touches another.
fn report_sealed_neighbours(context: &Context, walls: &WallDrafts) {
    let is_way_in = |wall: usize| {
        let has_link = walls.key(wall, |keys| keys.link.as_ref().or(keys.id.as_ref())).is_some();
        has_link || !walls.all[wall].openings.is_empty()
    };
    let joined: HashSet<usize> =
        (0..walls.all.len()).filter(|&wall| is_way_in(wall)).map(|wall| walls.all[wall].draft).collect();
    let is_meant_solid =
        |wall: usize| walls.is_enclosed(wall) || walls.key(wall, |keys| keys.solid) == Some(true);
    let mut reported = HashSet::new();
    for wall in (0..walls.all.len())
        .rev()
        .filter(|&wall| !joined.contains(&walls.all[wall].draft) && !is_meant_solid(wall))
    {
        let mut behind = walls.behind_at_same_height(wall);
        let Some(other) =
            behind.find(|&other| walls.share_height(context, wall, other) && !is_meant_solid(other))
        else {
            continue;
        };
        let pair = [wall, other].map(|wall| walls.all[wall].draft);
        if !reported.contains(&pair[0]) {
            reported.extend(pair);
            let [id, other_id] = pair.map(|draft| &walls.drafts.sectors[draft].id);
            let message = format!(
                "{id:?} touches {other_id:?}, but this map's portals are explicit and none joins them"
            );
            let help = format!("give this wall \"portal\": {other_id:?}; or if it is meant, \"solid\": true");
            context.report(
                Problem::new(Code::Sealed, walls.side(wall).origin.path(), message, help)
                    .at(walls.curve(wall).at(0.5)),
            );
        }
    }
}

/// Reports each `portal` key that names an unknown sector, or a sector that is not behind any wall that has the key.
fn report_unmatched_portals<'a>(context: &Context, walls: &WallDrafts<'a, '_>, matched: &MatchedPortals<'a>) {
    let drafts = walls.drafts;
    let check = |keys: Option<&WallKeys>, sides: &[Side<'a>], keys_path: &dyn Fn() -> KeyPath| {
        let Some(keys) = keys else { return };
        let path = || keys_path().key("portal");
        for id in Several::of(&keys.portal) {
            let Some(behind) = drafts.find_or_report(context, id, path) else { continue };
            let are_valid = walls.nesting.is_valid(behind) && walls.nesting.is_valid(sides[0].draft);
            if are_valid && !sides.iter().any(|side| matched.contains(&(std::ptr::from_ref(side), behind))) {
                let curve = sides[0].curve;
                let message = format!("{:?} has no wall along this one", id.0);
                let help = format!(
                    "give it a wall on the line from {} to {}, or remove \"portal\"",
                    format_point(curve.a),
                    format_point(curve.b)
                );
                context.report(Problem::new(Code::NothingBehind, path(), message, help).at(curve.at(0.5)));
            }
        }
    };

    for (index, draft) in drafts.sectors.iter().enumerate() {
        let sides = drafts.sides_of(index);
        check(wall_keys(&draft.keys.style), sides, &|| draft.path().key("walls"));
        for side in sides.iter().filter(|side| side.curve.length() > context.tolerance) {
            check(side.keys, std::slice::from_ref(side), &|| side.origin.path());
        }
    }
}
