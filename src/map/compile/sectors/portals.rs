//! Opens the stretches of wall that two sectors share, or that a wall names.

use std::collections::HashSet;

use super::drafts::Side;
use super::style::TextureRef;
use super::wall_drafts::{OpeningDraft, WallDrafts};
use crate::geometry::{BudgetExceeded, WorkBudget};
use crate::level::HeightRange;
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::wall_keys;
use crate::map::document::{Id, WallKeys};
use crate::map::{Code, KeyPath, Problem, format_point};

pub fn open_portals(context: &Context, pieces: &mut WallDrafts) -> Result<(), BudgetExceeded> {
    // Each side that has a draft behind it, by where the side is and that draft.
    let mut backed: HashSet<(*const Side, usize)> = HashSet::new();
    for piece in 0..pieces.all.len() {
        let mut ways = smallvec::SmallVec::new();
        for other in pieces.behind(piece) {
            context.budget.spend(1)?;
            let is_named = names(pieces, piece, other);
            if is_named {
                let behind = || pieces.sides(other).map(|back| back.draft).chain([pieces.all[other].draft]);
                backed.extend(
                    pieces
                        .sides(piece)
                        .flat_map(|side| behind().map(move |draft| (std::ptr::from_ref(side), draft))),
                );
            }
            let is_inferred = || {
                context.infers_portals
                    && pieces.share_height(context, piece, other)
                    && !pieces.is_enclosed(piece)
                    && !pieces.is_enclosed(other)
            };
            let either = |get: fn(&WallKeys) -> Option<bool>| {
                [piece, other].iter().any(|&one| own_key(pieces, one, get) == Some(true))
            };
            if (is_named || names(pieces, other, piece) || is_inferred()) && !either(|keys| keys.solid) {
                context.budget.spend(if ways.is_empty() { 0 } else { WorkBudget::ALLOCATION_COST })?;
                let pane = |one: usize| {
                    Some((
                        own_key(pieces, one, |keys| keys.pane.as_ref().map(TextureRef::of))?,
                        pieces.side(one).curve,
                    ))
                };
                let is_two_sided =
                    |pane: &(TextureRef, _)| pane.0.keys.and_then(|keys| keys.one_sided) != Some(true);
                let pane = pane(piece).or_else(|| pane(other).filter(is_two_sided));
                ways.push(OpeningDraft {
                    to: pieces.all[other].draft,
                    frame: HeightRange::UNBOUNDED,
                    blocks: either(|keys| keys.blocks),
                    cutout: None,
                    link: None,
                    pane,
                });
            }
        }
        pieces.all[piece].openings = ways;
    }
    report_unbacked(context, pieces, &backed);
    Ok(())
}

/// A key that decides what a piece lets through. A host's face of an island leaves that to the island's.
fn own_key<'a, T>(
    pieces: &WallDrafts<'a, '_>,
    piece: usize,
    get: impl Fn(&'a WallKeys) -> Option<T>,
) -> Option<T> {
    if pieces.all[piece].is_outer { None } else { pieces.key(piece, get) }
}

/// Whether a piece's `portal` names the sector of the other, or a host whose wall the other has taken over.
fn names(pieces: &WallDrafts, piece: usize, other: usize) -> bool {
    let ids = own_key(pieces, piece, |keys| keys.portal.as_ref())
        .map(|behind| behind.as_slice())
        .unwrap_or_default();
    let is_behind = |draft: usize| {
        draft == pieces.all[other].draft
            || (!pieces.all[other].is_outer && pieces.sides(other).any(|side| side.draft == draft))
    };
    ids.iter().filter_map(|id| pieces.drafts.find(id)).any(is_behind)
}

fn report_unbacked(context: &Context, pieces: &WallDrafts, backed: &HashSet<(*const Side, usize)>) {
    let drafts = pieces.drafts;
    let check = |keys: Option<&WallKeys>, sides: &[Side], path: &dyn Fn() -> KeyPath| {
        let ids: &[Id] =
            keys.and_then(|keys| keys.portal.as_ref()).map(|behind| behind.as_slice()).unwrap_or_default();
        for id in ids {
            let Some(behind) = drafts.named(context, id, || path().key("portal")) else { continue };
            let are_sound = pieces.nesting.is_valid(behind) && pieces.nesting.is_valid(sides[0].draft);
            if are_sound && !sides.iter().any(|side| backed.contains(&(std::ptr::from_ref(side), behind))) {
                let wall = sides[0].curve;
                let message = format!("{:?} has no wall along this one", id.0);
                let help = format!(
                    "give it a wall on the line from {} to {}, or remove \"portal\"",
                    format_point(wall.a),
                    format_point(wall.b)
                );
                context.report(
                    Problem::new(Code::NothingBehind, path().key("portal"), message, help).at(wall.at(0.5)),
                );
            }
        }
    };
    for draft in &drafts.sectors {
        let sides = &drafts.sides[draft.sides.clone()];
        check(wall_keys(&draft.written.style), sides, &|| draft.path().key("walls"));
        for side in sides.iter().filter(|side| side.curve.length() > context.tolerance) {
            check(side.keys, std::slice::from_ref(side), &|| side.origin.path());
        }
    }
}
