//! Links and mirrors: openings that lead somewhere other than the sector behind.

use std::collections::{BTreeMap, HashMap};

use super::drafts::Drafts;
use super::outlines::Outlines;
use super::style::TextureRef;
use super::wall_drafts::{OpeningDraft, WallDrafts};
use crate::geometry::{BudgetExceeded, Curve, Point, Transform};
use crate::level::{HeightRange, Link};
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::wall_keys;
use crate::map::{Code, Problem, did_you_mean, tidy_number};

/// The side that each linked side leads to.
pub struct Links(BTreeMap<usize, usize>);

impl Links {
    pub fn find(context: &Context, drafts: &Drafts) -> Self {
        let written =
            || drafts.sides.iter().enumerate().filter_map(|(index, side)| Some((index, side, side.keys?)));
        let mut by_id = BTreeMap::new();
        for (index, side, id) in
            written().filter_map(|(index, side, keys)| Some((index, side, keys.id.as_ref()?)))
        {
            if by_id.insert(id.0.as_str(), index).is_some() {
                let message = format!("another wall has the id {:?}", id.0);
                context.report(Problem::new(
                    Code::RepeatedId,
                    side.origin.path().key("id"),
                    message,
                    "give this wall another, and do not repeat it",
                ));
            }
        }
        for draft in &drafts.sectors {
            if wall_keys(&draft.written.style).is_some_and(|keys| keys.id.is_some() || keys.link.is_some()) {
                let message = "\"id\" and \"link\" belong to one wall";
                let help = "write them on a corner of the outline";
                context.report(Problem::new(Code::BadLink, draft.path().key("walls"), message, help));
            }
        }

        let mut links = BTreeMap::new();
        for (from, side, keys) in written() {
            let path = || side.origin.path().key("link");
            let Some(id) = keys.link.as_ref().filter(|_| !context.is_suppressed(Code::UnknownName, &path()))
            else {
                continue;
            };
            let report = |code, message: String, help: String| {
                context.report(Problem::new(code, path(), message, help).at(side.curve.at(0.5)))
            };
            let Some(&to) = by_id.get(id.0.as_str()) else {
                report(
                    Code::UnknownName,
                    format!("no wall has the id {:?}", id.0),
                    did_you_mean(&id.0, by_id.keys().copied()),
                );
                continue;
            };
            let lengths = [from, to].map(|side| drafts.sides[side].curve.length());
            if (lengths[0] - lengths[1]).abs() > context.tolerance || lengths[0] <= 10.0 * context.tolerance {
                let message = format!(
                    "this wall is {} long, and {:?} is {}",
                    tidy_number(lengths[0]),
                    id.0,
                    tidy_number(lengths[1])
                );
                report(
                    Code::BadLink,
                    message,
                    "give the two the same length, of more than a centimetre".into(),
                );
                continue;
            }
            let [here, there] = [from, to].map(|side| drafts.sides[side].curve);
            if (here.bulge() + there.bulge())
                .abs()
                .max((here.chord().length() - there.chord().length()).abs())
                > context.tolerance
            {
                let message = format!("this wall does not fit {:?}: they are curved differently", id.0);
                report(
                    Code::BadLink,
                    message,
                    "give both the same degrees of \"arc\", one into its sector and one out".into(),
                );
                continue;
            }
            let ways = [Some((from, to)), (keys.one_way != Some(true)).then_some((to, from))];
            if ways.into_iter().flatten().any(|(from, to)| *links.entry(from).or_insert(to) != to) {
                report(
                    Code::BadLink,
                    format!("this wall or {:?} leads to a third already", id.0),
                    "make one of the links \"one_way\"".into(),
                );
            }
        }
        Self(links)
    }

    fn transform(drafts: &Drafts, from: usize, to: usize) -> Transform {
        let to = drafts.sides[to].curve;
        Transform::onto(drafts.sides[from].curve.chord(), to.chord().reversed(), to.normal())
    }

    /// Where each linked wall must be split so that each of its pieces leads to one piece of the other.
    pub fn splits(&self, drafts: &Drafts, outlines: &Outlines) -> Vec<Point> {
        let images = self.0.iter().flat_map(|(&from, &to)| {
            let back = Self::transform(drafts, to, from);
            outlines
                .edges_of_side(to)
                .iter()
                .skip(1)
                .map(move |&edge| back.point(outlines.mesh.curve(edge).a))
        });
        images.collect()
    }

    /// Replaces whatever led through the linked walls and the mirrors.
    pub fn open(&self, context: &Context, pieces: &mut WallDrafts) -> Result<(), BudgetExceeded> {
        let inner: Vec<usize> = (0..pieces.all.len()).filter(|&piece| !pieces.all[piece].is_outer).collect();
        let mut on_side: HashMap<usize, Vec<usize>> =
            self.0.iter().flat_map(|(&from, &to)| [(from, vec![]), (to, vec![])]).collect();
        for &piece in &inner {
            if pieces.key(piece, |keys| keys.mirror) == Some(true) {
                let wall = pieces.side(piece).curve;
                if !wall.is_straight() {
                    let message = "a mirror cannot be curved";
                    let help = "make it of several straight walls";
                    context.report(
                        Problem::new(Code::BadLink, pieces.side(piece).origin.path(), message, help)
                            .at(wall.at(0.5)),
                    );
                    continue;
                }
                let link = Link {
                    id: pieces.all[piece].edge.source,
                    transform: Transform::onto(wall.chord(), wall.chord(), wall.normal()),
                    exit: wall,
                };
                replace_ways(pieces, piece, &[piece], link);
            }
            for &side in &pieces.all[piece].sides {
                on_side.entry(side as usize).and_modify(|list| list.push(piece));
            }
        }
        for (&from, &to) in &self.0 {
            let [(_, from_floor), (exit, to_floor)] = [from, to].map(|side| {
                let side = &pieces.drafts.sides[side];
                (
                    side.curve,
                    pieces.nesting.styles[side.draft]
                        .as_ref()
                        .map_or(0.0, |look| look.planes.floor.at(side.curve.at(0.5))),
                )
            });
            let mut transform = Self::transform(pieces.drafts, from, to);
            transform.z_offset = to_floor - from_floor;
            context.budget.spend(on_side[&from].len() * on_side[&to].len())?;
            for &piece in &on_side[&from] {
                let middle = transform.point(pieces.curve(piece).at(0.5));
                let holds_middle = |wall: Curve| (0.0..1.0).contains(&wall.fraction_at(middle));
                let exits: Vec<usize> =
                    on_side[&to].iter().copied().filter(|&other| holds_middle(pieces.curve(other))).collect();
                replace_ways(pieces, piece, &exits, Link { id: from as u32, transform, exit });
            }
        }
        Ok(())
    }
}

/// Makes a piece lead to the sectors of `exits` alone, and shuts it from behind.
fn replace_ways(pieces: &mut WallDrafts, piece: usize, exits: &[usize], link: Link) {
    let draft = pieces.all[piece].draft;
    for other in pieces.behind(piece).collect::<Vec<_>>() {
        pieces.all[other].openings.retain(|way| way.to != draft || way.link.is_some());
    }
    let blocks = link.transform.reflects() || pieces.key(piece, |keys| keys.blocks) == Some(true);
    let pane = pieces
        .key(piece, |keys| keys.pane.as_ref())
        .map(|pane| (TextureRef::of(pane), pieces.side(piece).curve));
    let way = |&exit: &usize| OpeningDraft {
        to: pieces.all[exit].draft,
        frame: HeightRange::UNBOUNDED,
        blocks,
        cutout: None,
        pane,
        link: Some(link.into()),
    };
    pieces.all[piece].openings = exits.iter().map(way).collect();
}
