//! What the rays of some neighbouring columns met, and the ways to read it a column at a time.

use super::face::{Cut, Face};
use super::fours::{Band, Columns, Four, Place, lane};
use super::sight::Sights;
use super::{Lens, Part, Scene, Span, Step, View};
use crate::level::{SectorId, WallId};

/// It keeps its memory from one walk to the next. Columns are counted from its own first.
#[derive(Clone, Debug, Default)]
pub struct Strip {
    pub lens: Lens,
    /// Its columns on the screen.
    pub columns: std::ops::Range<u32>,
    /// Each comes after its parent.
    pub bundles: Vec<Bundle>,
    /// Their spans cover each row of each column once.
    pub runs: Vec<Run>,
    /// Panes, panels and sprites, to be laid over the spans. Of two that overlap, the nearer comes first.
    pub layers: Vec<Span>,
    pub sights: Sights,
    /// The columns that ran out of budget.
    pub ran_out: Columns,
    pub(super) fans: Vec<Fan>,
    pub(super) beams: Vec<Beam>,
    pub(super) pieces: Vec<Piece>,
    /// Of the bundle in hand, and of its wall in hand.
    pub(super) faces: Vec<Face>,
    pub(super) cuts: Vec<Cut>,
}

/// Rays that cross one sector in one view together.
#[derive(Clone, Copy, Debug)]
pub struct Bundle {
    pub sector: SectorId,
    pub view: u32,
    /// The bundle that they came from, unless this is the first.
    pub parent: u32,
    /// How many portals lie between it and the eye.
    pub portals: u32,
    /// By all its rays together.
    pub wall_tests: u32,
    pub(super) sight: u32,
    /// Among the beams.
    pub(super) place: Place,
}

/// One surface across some of a bundle's columns, with a span in each.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub bundle: u32,
    pub part: Part,
    /// Among the pieces.
    pub(super) place: Place,
}

/// Four columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fan {
    pub k: Four,
    /// How many sectors each has crossed, in all its branches.
    pub steps: Four,
}

/// Four rays of a bundle. One that is not in the bundle has no rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beam {
    pub near: Four,
    pub far: Four,
    /// The wall ahead, among those of the bundle's sight; or -1.
    pub facing: Four,
    pub rows: Band,
    /// As `rows`, but not narrowed where the floor or ceiling runs on level: sprites reach below their feet.
    pub sprite_rows: Band,
}

/// Four spans of a run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub rows: Band,
    pub heights: Band,
    pub depth: Four,
}

impl Beam {
    /// On its way into a sector.
    #[inline]
    pub fn new(near: Four, rows: Band, sprite_rows: Band) -> Self {
        Self { near, far: near, facing: -Four::ONE, rows, sprite_rows }
    }

    /// Of two that are on their way in: its own rays, and the other's where it has none.
    pub fn or(self, other: Self) -> Self {
        let is_own = self.rows.has_rows();
        Self::new(
            is_own.select(self.near, other.near),
            self.rows.or(is_own, other.rows),
            self.sprite_rows.or(is_own, other.sprite_rows),
        )
    }
}

impl Bundle {
    pub fn columns(&self) -> Columns {
        self.place.columns
    }
}

impl Run {
    pub fn columns(&self) -> Columns {
        self.place.columns
    }
}

impl Strip {
    #[inline]
    pub fn k(&self, column: usize) -> f64 {
        lane(&self.fans[column / 4].k, column)
    }

    /// A number for a step that no other of the strip has, below [`slots`](Self::slots).
    #[inline]
    pub fn slot(&self, bundle: u32, column: usize) -> usize {
        4 * self.bundles[bundle as usize].place.of_four(column / 4) + column % 4
    }

    pub fn slots(&self) -> usize {
        4 * self.beams.len()
    }

    /// That of one of a bundle's columns.
    #[inline(always)]
    pub fn step_at(&self, index: u32, column: usize) -> Step {
        let bundle @ &Bundle { sector, view, portals, .. } = &self.bundles[index as usize];
        let beam = &self.beams[bundle.place.of_four(column / 4)];
        let (near, far) = (lane(&beam.near, column), lane(&beam.far, column));
        let wall = self.wall_at(bundle, lane(&beam.facing, column));
        Step { bundle: index, column, sector, view, wall, near, far, rows: beam.rows.rows(column), portals }
    }

    #[inline]
    pub(super) fn wall_at(&self, bundle: &Bundle, facing: f64) -> Option<WallId> {
        (facing >= 0.0).then(|| self.sights.walls(bundle.sight)[facing as usize].wall)
    }

    #[inline]
    pub fn step(&self, span: &Span) -> Step {
        self.step_at(span.bundle, span.column)
    }

    /// Bundle by bundle, each from left to right.
    pub fn steps(&self) -> impl Iterator<Item = Step> + Clone {
        (0..).zip(&self.bundles).flat_map(move |(index, bundle)| {
            bundle.columns().iter().map(move |column| self.step_at(index, column))
        })
    }

    pub fn steps_of(&self, column: usize) -> impl Iterator<Item = Step> + Clone {
        let bundles = (0..).zip(&self.bundles).filter(move |(_, bundle)| bundle.columns().has(column));
        bundles.map(move |(index, _)| self.step_at(index, column))
    }

    /// That of one of a run's columns.
    #[inline]
    pub fn span_at(&self, run: &Run, column: usize) -> Span {
        let Piece { rows, heights, depth } = &self.pieces[run.place.of_four(column / 4)];
        Span {
            bundle: run.bundle,
            column,
            part: run.part,
            rows: rows.rows(column),
            heights: heights.gap(column),
            depth: lane(depth, column),
        }
    }

    #[inline]
    pub fn spans_in(&self, run: &Run) -> impl Iterator<Item = Span> {
        run.columns().iter().map(move |column| self.span_at(run, column))
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.runs.iter().flat_map(|run| self.spans_in(run))
    }

    /// What a pixel shows: the nearest layer that `hides` what is behind it, or else its span.
    pub fn shown_at(&self, column: usize, row: i32, hides: impl Fn(&Span) -> bool) -> Option<Span> {
        let is_there =
            |span: &Span| span.column == column && (span.rows.top..span.rows.bottom).contains(&row);
        let mut spans =
            self.runs.iter().filter(|run| run.columns().has(column)).map(|run| self.span_at(run, column));
        self.layers
            .iter()
            .copied()
            .find(|layer| is_there(layer) && hides(layer))
            .or_else(|| spans.find(is_there))
    }

    /// The view that a step was taken in.
    #[inline]
    pub fn view(&self, step: &Step) -> &View {
        &self.sights.views[step.view as usize]
    }

    /// The camera's own.
    pub fn first_view(&self) -> &View {
        &self.sights.views[0]
    }

    /// The cosine-corrected distance of what a span shows at one of its rows.
    pub fn depth_at(&self, scene: Scene, span: &Span, row: i32) -> f64 {
        let step = &self.step(span);
        let plane = match span.part {
            Part::Floor => &scene.room(step).floor.plane,
            Part::Ceiling => &scene.room(step).ceiling.plane,
            _ => return span.depth,
        };
        let (nearness, _) = self.lens.nearness(
            &self.view(step).eye,
            self.view(step).direction(self.k(span.column)),
            plane,
            row,
        );
        (1.0 / nearness).max(step.near).min(step.far)
    }
}
