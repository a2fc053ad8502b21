//! The output of the packet walk for one strip of columns, and the methods that read it one column at a time.

use std::ops::Range;

use super::View;
use super::packets::{ColumnMask, F64x4, PacketSlice, RangeX4, RowProjector, lane};
use super::visibility::VisibilityCache;
use crate::level::{HeightRange, SectorId, WallId};
use crate::query::{Surface, SurfaceKind};
use crate::render::projection::{Projection, Rows};

/// The number of columns in a strip. Wider strips cull walls less often, but leave each ray more walls to test.
pub const STRIP_WIDTH: usize = ColumnMask::CAPACITY;

/// Everything that the rays of some neighbouring columns hit. The buffers are reused from one walk to the next.
///
/// All column indices in this module count from the strip's first column.
#[derive(Clone, Debug, Default)]
pub struct Strip {
    pub projection: Projection,
    /// The screen columns that the strip covers.
    pub columns: Range<u32>,
    /// The number of portals after which every ray was stopped.
    pub max_portals: u32,
    /// The groups of rays that cross a sector together, in breadth-first order, so each comes after the group that it
    /// came from.
    pub bundles: Vec<Bundle>,
    /// The opaque surfaces. Together, their spans cover each pixel of the strip exactly once.
    pub runs: Vec<SpanRun>,
    /// The panes, panels and sprites, which are blended over the opaque surfaces. If two overlap, the nearer is first.
    pub layers: Vec<Span>,
    pub visibility: VisibilityCache,
    /// The columns whose rays were stopped because they crossed too many sectors, or too many links and mirrors.
    pub out_of_budget: ColumnMask,
    pub(super) column_packets: Vec<ColumnPacket>,
    pub(super) ray_packets: Vec<RayPacket>,
    pub(super) span_packets: Vec<SpanPacket>,
    /// Scratch space for the wall hits of the rays in the current sector.
    pub(super) hits: Vec<HitPacket>,
    /// Scratch space for dividing the current wall into sections.
    pub(super) cursors: Vec<WallCursor>,
}

/// The rays that cross one sector together, after passing through the same links and mirrors.
#[derive(Clone, Copy, Debug)]
pub struct Bundle {
    pub sector: SectorId,
    /// The index in `VisibilityCache::views` of the camera as transformed by the links and mirrors on the way. Index 0
    /// is the real camera.
    pub view: u32,
    /// The index of the bundle that these rays belonged to in the previous sector. The first bundle is its own parent.
    pub parent: u32,
    /// The number of portals between the eye and this sector.
    pub portals: u32,
    /// The number of ray-wall intersection tests that these rays needed in this sector, for the overlay's counters.
    pub wall_tests: u32,
    /// The index of the sector's entry in the visibility cache.
    pub(super) visible_sector: u32,
    /// The columns of these rays, and the position of their data in `Strip::ray_packets`.
    pub(super) slice: PacketSlice,
}

/// One opaque surface across several columns whose rays cross a sector together, with one span in each column.
#[derive(Clone, Copy, Debug)]
pub struct SpanRun {
    pub bundle: u32,
    pub kind: SurfaceKind,
    /// The columns that show the surface, and the position of their spans in `Strip::span_packets`.
    pub(super) slice: PacketSlice,
}

/// One column's passage through one sector. Its distances are cosine-corrected depths.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub bundle: u32,
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the debugging tools use it"))]
    pub column: usize,
    pub sector: SectorId,
    /// The wall by which the ray leaves the sector. `None` if the ray reached a limit or found no wall.
    pub wall: Option<WallId>,
    pub near: f64,
    pub far: f64,
}

/// The rows of one column that show one surface.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub rows: Rows,
    pub bundle: u32,
    pub column: usize,
    pub kind: SurfaceKind,
    /// The cosine-corrected depth of the surface. For a floor or ceiling, this is the depth of the wall ahead.
    pub depth: f64,
    /// The full height range of a vertical surface in this column, including any part that is hidden.
    pub heights: HeightRange,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ColumnPacket {
    /// Each column's horizontal position on a projection plane one unit in front of the eye. See [`View`].
    pub k: F64x4,
    /// The number of sectors that each column has crossed so far, through all the openings that it has seen.
    pub sectors_crossed: F64x4,
}

/// The rays of four neighbouring columns as they cross one sector. An unused lane has an empty range of rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct RayPacket {
    /// The depths at which the rays enter and leave the sector.
    pub near: F64x4,
    pub far: F64x4,
    /// The index of the wall ahead among the sector's visible walls, or -1 if there is none.
    pub wall: F64x4,
    /// The rows that are still open through all the portals so far.
    pub rows: RangeX4,
    /// The rows that sprites may cover. Where a level floor or ceiling continues through a portal without a step, it
    /// does not narrow these rows, because a sprite may reach slightly below its feet.
    pub sprite_rows: RangeX4,
}

/// The spans of one surface in four neighbouring columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpanPacket {
    pub rows: RangeX4,
    pub heights: RangeX4,
    pub depth: F64x4,
}

/// The points where four rays hit the walls ahead of them.
#[derive(Clone, Debug)]
pub(super) struct HitPacket {
    pub k: F64x4,
    pub depth: F64x4,
    pub projector: RowProjector,
    /// The sector's floor and ceiling heights at the wall.
    pub heights: RangeX4,
    /// The open rows between the ceiling and the floor, which the wall fills.
    pub rows: RangeX4,
}

/// How far four columns have got in dividing a wall into sections, from the top down.
#[derive(Clone, Debug)]
pub(super) struct WallCursor {
    /// The rows that are not yet assigned to a section.
    pub remaining_rows: RangeX4,
    /// The height of the top of the next section.
    pub remaining_top: F64x4,
    /// The rows and the heights of the next opening.
    pub open_rows: RangeX4,
    pub open_heights: RangeX4,
    /// The floor and ceiling heights of the sector behind the next opening.
    pub heights_behind: RangeX4,
}

impl RayPacket {
    /// Returns rays that are entering a sector, and have not found its far wall yet.
    #[inline]
    pub fn entering(near: F64x4, rows: RangeX4, sprite_rows: RangeX4) -> Self {
        Self { near, far: near, wall: -F64x4::ONE, rows, sprite_rows }
    }

    /// Combines two packets that are entering the same sector in different lanes.
    pub fn merged(self, other: Self) -> Self {
        let is_own = self.rows.has_rows();
        Self::entering(
            is_own.select(self.near, other.near),
            RangeX4::select(is_own, self.rows, other.rows),
            RangeX4::select(is_own, self.sprite_rows, other.sprite_rows),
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

impl Step {
    /// Returns a surface of the given kind in the sector that the ray is crossing.
    #[inline(always)]
    pub fn surface(&self, kind: SurfaceKind) -> Surface {
        Surface { kind, sector: self.sector, wall: self.wall }
    }
}

impl Strip {
    /// Returns a column's horizontal position on a projection plane one unit in front of the eye. See [`View`].
    #[inline]
    pub fn k(&self, column: usize) -> f64 {
        lane(&self.column_packets[column / 4].k, column)
    }

    /// Returns an index below [`step_slots`](Self::step_slots) that is unique to one column's crossing of one sector.
    #[inline]
    pub fn step_slot(&self, bundle: u32, column: usize) -> usize {
        4 * self.bundles[bundle as usize].slice.index_of(column / 4) + column % 4
    }

    pub fn step_slots(&self) -> usize {
        4 * self.ray_packets.len()
    }

    /// Returns one column's crossing of a sector, given the index of the bundle of rays that crossed that sector.
    #[inline(always)]
    pub fn step_at(&self, bundle_index: u32, column: usize) -> Step {
        let bundle = &self.bundles[bundle_index as usize];
        let rays = &self.ray_packets[bundle.slice.index_of(column / 4)];
        let wall = lane(&rays.wall, column);
        Step {
            bundle: bundle_index,
            column,
            sector: bundle.sector,
            wall: (wall >= 0.0).then(|| self.visibility.walls(bundle.visible_sector)[wall as usize].wall),
            near: lane(&rays.near, column),
            far: lane(&rays.far, column),
        }
    }

    /// Returns the crossing of a sector in which a column's ray produced a span.
    #[inline]
    pub fn step(&self, span: &Span) -> Step {
        self.step_at(span.bundle, span.column)
    }

    /// Returns the span that a surface has in one of its columns.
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

    /// Returns the rows that a surface covers in one of its columns.
    #[inline]
    pub fn rows_at(&self, run: &SpanRun, column: usize) -> Rows {
        self.span_packets[run.slice.index_of(column / 4)].rows.rows(column)
    }

    #[inline]
    pub fn spans_in(&self, run: &SpanRun) -> impl Iterator<Item = Span> {
        run.columns().iter().map(move |column| self.span_at(run, column))
    }

    /// Returns the camera as transformed by the links and mirrors that a ray passed before the sector of `step`.
    #[inline]
    pub fn view(&self, step: &Step) -> &View {
        &self.visibility.views[self.bundles[step.bundle as usize].view as usize]
    }

    /// Returns the position and axes of the camera in the sector where the walk began.
    pub fn camera_view(&self) -> &View {
        &self.visibility.views[0]
    }
}
