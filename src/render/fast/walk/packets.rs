//! The SIMD types of the packet walk. A packet holds one value for each of four neighbouring columns.

use std::ops::Range;

/// Four numbers, or the mask that results from comparing four numbers.
pub use wide::f64x4 as F64x4;

use super::View;
use crate::geometry::Plane;
use crate::level::{HeightRange, SectorState};
use crate::render::projection::{Projection, Rows};

/// A double as large as this has no bits left for a fraction. Adding it rounds a number to the nearest integer, and
/// leaves that integer in the lowest bits.
const ROUNDING_BIAS: f64 = (3_u64 << 51) as f64;

/// A set of a strip's columns, with one bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub struct ColumnMask(u64);

/// A set of columns, and the position of their packets in an array.
#[derive(Clone, Copy, Debug)]
pub struct PacketSlice {
    pub columns: ColumnMask,
    /// Index bias: packet `i` of the strip is stored at `base + i`. The addition may wrap around.
    base: usize,
}

/// Four ranges of heights, or four ranges of rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct RangeX4 {
    pub top: F64x4,
    pub bottom: F64x4,
}

/// A sector's floor and ceiling planes in view space.
#[derive(Clone, Copy)]
pub struct SectorProfile {
    floor: ViewPlane,
    ceiling: ViewPlane,
}

#[derive(Clone, Copy)]
pub struct ViewPlane {
    height_at_eye: f64,
    rise_forward: f64,
    rise_right: f64,
}

/// Projects heights to screen rows, for four columns that each have their own depth.
#[derive(Clone, Copy, Debug)]
pub struct RowProjector {
    eye_z: f64,
    /// The horizon's row plus almost a half, so that rounding a projected row to the nearest integer acts as `ceil`.
    biased_horizon_row: f64,
    rows_per_unit: F64x4,
}

/// Returns one column's value from the packet that contains that column.
#[inline]
pub fn lane(packet: &F64x4, column: usize) -> f64 {
    packet.as_array()[column % 4]
}

impl ColumnMask {
    pub const CAPACITY: usize = u64::BITS as usize;

    /// Adds the columns of one packet whose lanes are set in `mask`.
    #[inline]
    pub fn add(&mut self, packet: usize, mask: F64x4) {
        self.0 |= u64::from(mask.to_bitmask()) << (4 * packet);
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Returns the columns of the set that lie in a range.
    #[inline]
    pub fn within(self, range: Range<usize>) -> Self {
        let from = |column: usize| u64::MAX.unbounded_shl(column as u32);
        Self(self.0 & from(range.start) & !from(range.end))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns the range from the first column in the set to the last, including any gaps.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.0.trailing_zeros() as usize..Self::CAPACITY - self.0.leading_zeros() as usize
    }

    /// Returns the indices of the packets that cover [`range`](Self::range).
    #[inline]
    pub fn packets(self) -> Range<usize> {
        self.range().start / 4..self.range().end.div_ceil(4)
    }

    /// Yields the columns in the set from left to right.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || {
            let first = (!self.is_empty()).then(|| self.range().start);
            self.0 &= self.0.wrapping_sub(1);
            first
        })
    }
}

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the debugging tools use all of it"))]
impl ColumnMask {
    pub fn contains(self, column: usize) -> bool {
        self.0 >> column & 1 == 1
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl PacketSlice {
    /// Returns a `PacketSlice`, with no columns yet, that locates `packets` once they have been appended to `array`.
    #[inline]
    pub fn at_end<T>(array: &[T], packets: &Range<usize>) -> Self {
        Self { columns: ColumnMask::default(), base: array.len().wrapping_sub(packets.start) }
    }

    /// Returns the array index of one of the strip's packets.
    #[inline]
    pub fn index_of(&self, packet: usize) -> usize {
        self.base.wrapping_add(packet)
    }

    /// Returns the array indices of all the slice's packets.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        let packets = self.columns.packets();
        self.index_of(packets.start)..self.index_of(packets.end)
    }
}

impl From<HeightRange> for RangeX4 {
    #[inline]
    fn from(heights: HeightRange) -> Self {
        Self { top: heights.top.into(), bottom: heights.bottom.into() }
    }
}

impl From<Rows> for RangeX4 {
    #[inline]
    fn from(rows: Rows) -> Self {
        Self { top: f64::from(rows.top).into(), bottom: f64::from(rows.bottom).into() }
    }
}

impl RangeX4 {
    /// Returns one column's range, as heights.
    #[inline]
    pub fn heights(&self, column: usize) -> HeightRange {
        HeightRange { bottom: lane(&self.bottom, column), top: lane(&self.top, column) }
    }

    /// Returns one column's range, as rows.
    #[inline]
    pub fn rows(&self, column: usize) -> Rows {
        let to_integer = |rows: &F64x4| (lane(rows, column) + ROUNDING_BIAS).to_bits() as i32;
        Rows { top: to_integer(&self.top), bottom: to_integer(&self.bottom) }
    }

    /// Returns a mask of the lanes whose range of rows is not empty.
    #[inline]
    pub fn has_rows(&self) -> F64x4 {
        self.top.simd_lt(self.bottom)
    }

    /// Takes each lane from `if_set` where the mask is set, and from `otherwise` elsewhere.
    #[inline]
    pub fn select(mask: F64x4, if_set: Self, otherwise: Self) -> Self {
        Self {
            top: mask.select(if_set.top, otherwise.top),
            bottom: mask.select(if_set.bottom, otherwise.bottom),
        }
    }

    /// Intersects two ranges of heights in each lane.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { top: self.top.fast_min(other.top), bottom: self.bottom.fast_max(other.bottom) }
    }
}

impl SectorProfile {
    /// Converts a sector's planes to view space, and raises both by `z_offset`.
    #[inline]
    pub fn new(sector: &SectorState, view: &View, z_offset: f64) -> Self {
        let [floor, ceiling] =
            [&sector.floor, &sector.ceiling].map(|flat| ViewPlane::new(&flat.plane, view, z_offset));
        Self { floor, ceiling }
    }

    /// Returns the floor and ceiling heights at a depth along each of four rays.
    #[inline]
    pub fn at(&self, k: F64x4, depth: F64x4) -> RangeX4 {
        RangeX4 { top: self.ceiling.at(k, depth), bottom: self.floor.at(k, depth) }
    }
}

impl ViewPlane {
    #[inline(always)]
    pub fn new(plane: &Plane, view: &View, z_offset: f64) -> Self {
        Self {
            height_at_eye: plane.at(view.eye.at) + z_offset,
            rise_forward: plane.gradient.dot(&view.forward),
            rise_right: plane.gradient.dot(&view.right),
        }
    }

    #[inline(always)]
    pub fn at(self, k: F64x4, depth: F64x4) -> F64x4 {
        let Self { height_at_eye, rise_forward, rise_right } = self;
        if rise_forward == 0.0 && rise_right == 0.0 {
            height_at_eye.into()
        } else {
            height_at_eye + depth * (rise_forward + k * rise_right)
        }
    }
}

impl RowProjector {
    #[inline]
    pub fn new(projection: &Projection, view: &View, depth: F64x4) -> Self {
        // The tiny addition avoids a division by zero in lanes that have no ray.
        let rows_per_unit = projection.rows_per_slope / (depth + f64::MIN_POSITIVE.sqrt());
        Self { eye_z: view.eye.z, biased_horizon_row: projection.horizon_row + (0.5 - 1e-9), rows_per_unit }
    }

    /// Returns the first row whose centre is not above the height `z`, clamped to lie from `top` to `bottom`.
    #[inline]
    pub fn row(&self, z: F64x4, top: F64x4, bottom: F64x4) -> F64x4 {
        let row = self.biased_horizon_row - (z - self.eye_z) * self.rows_per_unit;
        (row + ROUNDING_BIAS - ROUNDING_BIAS).fast_min(bottom).fast_max(top)
    }

    /// Returns the rows that show a range of heights, clipped to the rows in `window`.
    #[inline]
    pub fn rows(&self, heights: RangeX4, window: RangeX4) -> RangeX4 {
        let top = self.row(heights.top, window.top, window.bottom);
        RangeX4 { top, bottom: self.row(heights.bottom, top, window.bottom) }
    }
}
