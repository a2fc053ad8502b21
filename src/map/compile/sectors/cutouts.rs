//! The document's `openings`: doorways and windows cut through solid walls.

use super::drafts::Drafts;
use super::outlines::Outlines;
use super::style::TextureRef;
use super::wall_drafts::{OpeningDraft, WallDrafts};
use crate::geometry::{BudgetExceeded, Bvh, Curve, Point, Segment};
use crate::level::HeightRange;
use crate::map::compile::context::Context;
use crate::map::document::Opening;
use crate::map::{Code, KeyPath, Problem, format_point, tidy_number};

const WIDTH_METRES: f64 = 1.2;
const HEIGHT_METRES: f64 = 2.1;
/// How far to look for the wall that a misplaced opening was meant for.
const SEARCH_METRES: f64 = 2.0;

pub struct Cutout<'a> {
    written: &'a Opening,
    pub index: usize,
    draft: Option<usize>,
    pub curve: Curve,
}

/// Finds the line that each opening lies on.
pub fn place_cutouts<'a>(
    context: &Context<'a>,
    drafts: &Drafts,
    outlines: &Outlines,
) -> Result<Vec<Cutout<'a>>, BudgetExceeded> {
    let mut cuts = Vec::new();
    if context.document.openings.is_empty() {
        return Ok(cuts);
    }
    let mesh = &outlines.mesh;
    let tree = mesh.index(&mesh.edges);
    for (index, written) in context.document.openings.iter().enumerate() {
        let path = KeyPath::item("openings", index);
        let at = written.at.plan();
        let draft =
            written.sector.as_ref().and_then(|id| drafts.named(context, id, || path.clone().key("sector")));
        let width = written.width.unwrap_or(WIDTH_METRES * context.scale);
        let nearest = |reach: f64| {
            let near: Vec<_> = tree.near(Segment::new(at, at), reach).map(|item| mesh.edges[item]).collect();
            context.budget.spend(near.len())?;
            let sides = near.iter().map(|edge| &drafts.sides[edge.source as usize]);
            let walls = sides
                .filter(|side| draft.is_none_or(|draft| side.draft == draft) || reach <= context.tolerance)
                .map(|side| side.curve);
            // Where walls meet at the middle of the opening, the one that runs on through it is meant.
            let rank = |wall: &Curve| {
                (wall.distance(at).max(context.tolerance), -(wall.a - at).norm().min((wall.b - at).norm()))
            };
            let best =
                walls.min_by(|a, b| rank(a).0.total_cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)));
            Ok(best.filter(|wall| wall.distance(at) <= reach))
        };
        if let Some(wall) = nearest(context.tolerance)? {
            if width * wall.curvature().abs() > 6.2 {
                let message = "this opening goes all round its circle";
                let help = "narrow it";
                context.report(Problem::new(Code::BadOpening, path.key("width"), message, help).at(at));
                continue;
            }
            let half = width / 2.0 / wall.length();
            let stretch = wall.part(wall.fraction_at(at) - half, wall.fraction_at(at) + half);
            cuts.push(Cutout { written, index, draft, curve: stretch });
        } else if outlines.areas.iter().all(Option::is_some) {
            let help = match nearest(SEARCH_METRES * context.scale)? {
                Some(wall) => format!("move it to {}", format_point(wall.nearest(at))),
                None => "\"at\" is the middle of the opening, on the line between two sectors".to_owned(),
            };
            context.report(
                Problem::new(
                    Code::BadOpening,
                    path.key("at"),
                    format!("there is no wall at {}", format_point(at)),
                    help,
                )
                .at(at),
            );
        }
    }
    Ok(cuts)
}

/// Gives the pieces along each opening their way through.
pub fn open_cutouts<'a>(
    context: &Context,
    cuts: &[Cutout<'a>],
    pieces: &mut WallDrafts<'a, '_>,
) -> Result<(), BudgetExceeded> {
    if cuts.is_empty() {
        return Ok(());
    }
    let tree = Bvh::new((0..pieces.all.len()).map(|piece| pieces.curve(piece).bounds()));
    let is_whole = (0..pieces.drafts.sectors.len())
        .all(|draft| pieces.nesting.is_valid(draft) && !pieces.drafts.sectors[draft].is_unreliable);
    for cut in cuts {
        let is_on_cut = |point: Point| cut.curve.distance(point) <= 2.0 * context.tolerance;
        let mut along: Vec<usize> = tree.near(cut.curve, context.tolerance).collect();
        context.budget.spend(along.len())?;
        along.retain(|&piece| {
            let wall = pieces.curve(piece);
            [wall.a, wall.at(0.5), wall.b].into_iter().all(is_on_cut)
                && wall.normal().dot(&cut.curve.normal_at(wall.at(0.5))) > 0.0
        });
        along.sort_by_key(|&piece| (pieces.all[piece].edge.ends(), piece));
        let mut pairs = Vec::new();
        for stacked in along.chunk_by(|&a, &b| pieces.all[a].edge.ends() == pieces.all[b].edge.ends()) {
            context.budget.spend(stacked.len() * stacked.len())?;
            pairs.extend(cut.choose(context, pieces, stacked));
        }
        let covered: f64 = pairs.iter().map(|&(front, _)| pieces.curve(front).length()).sum();
        let outcome = match covered < cut.curve.length() - 4.0 * context.tolerance {
            true => Err(cut.lacks_wall(covered)),
            false => pairs.iter().try_for_each(|&(front, back)| cut.pierce(context, pieces, front, back)),
        };
        if let (Err(problem), true) = (outcome, is_whole) {
            context.report(problem.at(cut.curve.at(0.5)));
        }
    }
    Ok(())
}

impl<'a> Cutout<'a> {
    fn gap(&self, pieces: &WallDrafts, front: usize, back: usize) -> HeightRange {
        let gap = |piece: usize| pieces.style(piece).travel_planes[0].at(self.curve.at(0.5), 0.0);
        gap(front).intersection(gap(back))
    }

    /// The two pieces to join, among those on one stretch: by the sector named, by height, else the lowest.
    fn choose(&self, context: &Context, pieces: &WallDrafts, stacked: &[usize]) -> Option<(usize, usize)> {
        let is_named = |piece: usize| {
            self.draft.is_none_or(|draft| {
                pieces.all[piece].draft == draft
                    || pieces.sides(piece).any(|side| side.draft == draft && !pieces.all[piece].is_outer)
            })
        };
        let pairs = stacked.iter().flat_map(|&front| pieces.behind(front).map(move |back| (front, back)));
        let z = self.written.at.z().or(self.written.bottom);
        let rank = |&(front, back): &(usize, usize)| {
            let gap = self.gap(pieces, front, back);
            (z.map_or(0.0, |z| (gap.bottom - z).max(z - gap.top + context.tolerance).max(0.0)), gap.bottom)
        };
        pairs
            .filter(|&(front, back)| {
                (is_named(front) || is_named(back)) && pieces.share_height(context, front, back)
            })
            .min_by(|a, b| rank(a).0.total_cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)))
    }

    fn pierce(
        &self,
        context: &Context,
        pieces: &mut WallDrafts<'a, '_>,
        front: usize,
        back: usize,
    ) -> Result<(), Box<Problem>> {
        let gap = self.gap(pieces, front, back);
        let written = self.written;
        let top = written.top.unwrap_or(written.bottom.unwrap_or(gap.bottom) + HEIGHT_METRES * context.scale);
        let frame = HeightRange { bottom: written.bottom.unwrap_or(f64::NEG_INFINITY), top };
        let ids = [front, back].map(|piece| &pieces.drafts.sectors[pieces.all[piece].draft].id);
        let fault = |code, message: String, help: String| {
            Err(Box::new(Problem::new(code, KeyPath::item("openings", self.index), message, help)))
        };
        if frame.intersection(gap).height() <= context.tolerance {
            let message = format!(
                "nothing of this opening lies between the floors and ceilings of {:?} and {:?}",
                ids[0], ids[1]
            );
            let help = format!(
                "heights are absolute: put \"bottom\" below \"top\", from {} to {}",
                tidy_number(gap.bottom),
                tidy_number(gap.top)
            );
            return fault(Code::BadOpening, message, help);
        }
        let clashes = |way: &&OpeningDraft| {
            way.to == pieces.all[back].draft && way.frame.intersection(frame).height() > context.tolerance
        };
        match pieces.all[front].openings.iter().find(clashes) {
            Some(way) if way.frame == HeightRange::UNBOUNDED => {
                let message = format!(
                    "the wall between {:?} and {:?} is open already, so this opening does nothing",
                    ids[0], ids[1]
                );
                return fault(Code::AlreadyOpen, message, "give one of the two \"enclosed\": true".into());
            }
            Some(_) => {
                return fault(
                    Code::BadOpening,
                    "this opening overlaps another".into(),
                    "move them apart".into(),
                );
            }
            None => {}
        }
        let pane = written.pane.as_ref().map(|pane| (TextureRef::of(pane), self.curve));
        for (from, to) in [(front, back), (back, front)] {
            let way = OpeningDraft {
                to: pieces.all[to].draft,
                frame,
                blocks: written.blocks == Some(true),
                cutout: Some(self.index),
                link: None,
                pane,
            };
            pieces.all[from].openings.push(way);
        }
        Ok(())
    }

    fn lacks_wall(&self, covered: f64) -> Box<Problem> {
        let (message, help) = if covered == 0.0 {
            (
                "no two sectors meet at this opening".to_owned(),
                "let two share this wall and some height; a thick wall, or the air under eaves, needs a sector of its own",
            )
        } else {
            let covered = tidy_number(covered);
            let width = tidy_number(self.curve.length());
            (
                format!("only {covered} of this opening's width of {width} lies between two sectors"),
                "move it along the wall, or narrow it",
            )
        };
        Box::new(Problem::new(Code::BadOpening, KeyPath::item("openings", self.index), message, help))
    }
}
