//! What the rays of some neighbouring columns met, and the ways to read it a column at a time.

use super::face::{HitPacket, WallCursor};
use super::fours::{ColumnMask, Four, PacketSlice, RangeX4, lane};
use super::sight::VisibilityCache;
use super::{Projection, Scene, Span, Step, SurfaceKind, View};
use crate::level::{SectorId, WallId};

/// It keeps its memory from one walk to the next. Columns are counted from its own first.
#[derive(Clone, Debug, Default)]
pub struct Strip {
    pub projection: Projection,
    /// Its columns on the screen.
    pub columns: std::ops::Range<u32>,
    /// Each comes after its parent.
    pub bundles: Vec<Bundle>,
    /// Their spans cover each row of each column once.
    pub runs: Vec<SpanRun>,
    /// Panes, panels and sprites, to be laid over the spans. Of two that overlap, the nearer comes first.
    pub layers: Vec<Span>,
    pub visibility: VisibilityCache,
    /// The columns that ran out of budget.
    pub out_of_budget: ColumnMask,
    pub(super) column_packets: Vec<ColumnPacket>,
    pub(super) ray_packets: Vec<RayPacket>,
    pub(super) span_packets: Vec<SpanPacket>,
    /// Of the bundle in hand, and of its wall in hand.
    pub(super) hits: Vec<HitPacket>,
    pub(super) cursors: Vec<WallCursor>,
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
    pub(super) visible_sector: u32,
    /// Among the beams.
    pub(super) slice: PacketSlice,
}

/// One surface across some of a bundle's columns, with a span in each.
#[derive(Clone, Copy, Debug)]
pub struct SpanRun {
    pub bundle: u32,
    pub kind: SurfaceKind,
    /// Among the pieces.
    pub(super) slice: PacketSlice,
}

/// Four columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct ColumnPacket {
    pub k: Four,
    /// How many sectors each has crossed, in all its branches.
    pub steps: Four,
}

/// Four rays of a bundle. One that is not in the bundle has no rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct RayPacket {
    pub near: Four,
    pub far: Four,
    /// The wall ahead, among those of the bundle's sight; or -1.
    pub wall: Four,
    pub rows: RangeX4,
    /// As `rows`, but not narrowed where the floor or ceiling runs on level: sprites reach below their feet.
    pub sprite_rows: RangeX4,
}

/// Four spans of a run.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpanPacket {
    pub rows: RangeX4,
    pub heights: RangeX4,
    pub depth: Four,
}

impl RayPacket {
    /// On its way into a sector.
    #[inline]
    pub fn new(near: Four, rows: RangeX4, sprite_rows: RangeX4) -> Self {
        Self { near, far: near, wall: -Four::ONE, rows, sprite_rows }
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
    pub fn columns(&self) -> ColumnMask {
        self.slice.columns
    }
}

impl SpanRun {
    pub fn columns(&self) -> ColumnMask {
        self.slice.columns
    }
}

impl Strip {
    #[inline]
    pub fn k(&self, column: usize) -> f64 {
        lane(&self.column_packets[column / 4].k, column)
    }

    /// A number for a step that no other of the strip has, below [`slots`](Self::slots).
    #[inline]
    pub fn slot(&self, bundle: u32, column: usize) -> usize {
        4 * self.bundles[bundle as usize].slice.index_of(column / 4) + column % 4
    }

    pub fn slots(&self) -> usize {
        4 * self.ray_packets.len()
    }

    /// That of one of a bundle's columns.
    #[inline(always)]
    pub fn step_at(&self, index: u32, column: usize) -> Step {
        let bundle @ &Bundle { sector, view, portals, .. } = &self.bundles[index as usize];
        let beam = &self.ray_packets[bundle.slice.index_of(column / 4)];
        let near = lane(&beam.near, column);
        let far = lane(&beam.far, column);
        let wall = self.wall_at(bundle, lane(&beam.wall, column));
        Step { bundle: index, column, sector, view, wall, near, far, rows: beam.rows.rows(column), portals }
    }

    #[inline]
    pub(super) fn wall_at(&self, bundle: &Bundle, facing: f64) -> Option<WallId> {
        (facing >= 0.0).then(|| self.visibility.walls(bundle.visible_sector)[facing as usize].wall)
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
        let bundles = (0..).zip(&self.bundles).filter(move |(_, bundle)| bundle.columns().contains(column));
        bundles.map(move |(index, _)| self.step_at(index, column))
    }

    /// That of one of a run's columns.
    #[inline]
    pub fn span_at(&self, run: &SpanRun, column: usize) -> Span {
        let SpanPacket { rows, heights, depth } = &self.span_packets[run.slice.index_of(column / 4)];
        Span {
            bundle: run.bundle,
            column,
            kind: run.kind,
            rows: rows.rows(column),
            heights: heights.heights(column),
            depth: lane(depth, column),
        }
    }

    #[inline]
    pub fn spans_in(&self, run: &SpanRun) -> impl Iterator<Item = Span> {
        run.columns().iter().map(move |column| self.span_at(run, column))
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.runs.iter().flat_map(|run| self.spans_in(run))
    }

    /// What a pixel shows: the nearest layer that `hides` what is behind it, or else its span.
    pub fn shown_at(&self, column: usize, row: i32, hides: impl Fn(&Span) -> bool) -> Option<Span> {
        let is_there =
            |span: &Span| span.column == column && (span.rows.top..span.rows.bottom).contains(&row);
        let mut spans = self
            .runs
            .iter()
            .filter(|run| run.columns().contains(column))
            .map(|run| self.span_at(run, column));
        self.layers
            .iter()
            .copied()
            .find(|layer| is_there(layer) && hides(layer))
            .or_else(|| spans.find(is_there))
    }

    /// The view that a step was taken in.
    #[inline]
    pub fn view(&self, step: &Step) -> &View {
        &self.visibility.views[step.view as usize]
    }

    /// The camera's own.
    pub fn first_view(&self) -> &View {
        &self.visibility.views[0]
    }

    /// The cosine-corrected distance of what a span shows at one of its rows.
    pub fn depth_at(&self, scene: Scene, span: &Span, row: i32) -> f64 {
        let step = &self.step(span);
        let plane = match span.kind {
            SurfaceKind::Floor => &scene.sector_state(step).floor.plane,
            SurfaceKind::Ceiling => &scene.sector_state(step).ceiling.plane,
            _ => return span.depth,
        };
        let (nearness, _) = self.projection.inverse_depth(
            &self.view(step).eye,
            self.view(step).direction(self.k(span.column)),
            plane,
            row,
        );
        (1.0 / nearness).max(step.near).min(step.far)
    }
}
