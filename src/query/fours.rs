//! The walk does its sums for four neighbouring columns at once.

use std::ops::Range;

/// A number for each of four columns, or a mask of them.
pub use wide::f64x4 as Four;

use super::{Projection, Rows, View};
use crate::geometry::Plane;
use crate::level::{HeightRange, SectorState};

/// Some of a strip's columns, a bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub struct ColumnMask(u64);

impl ColumnMask {
    /// The most that a strip can have.
    pub const CAPACITY: usize = u64::BITS as usize;

    /// Adds those of the `four`th four that are in a mask.
    #[inline]
    pub fn add(&mut self, four: usize, mask: Four) {
        self.0 |= u64::from(mask.to_bitmask()) << (4 * four);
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

    #[inline]
    pub fn contains(self, column: usize) -> bool {
        self.0 >> column & 1 == 1
    }

    #[inline]
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// From the first to the last, with any that are missing between.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.0.trailing_zeros() as usize..Self::CAPACITY - self.0.leading_zeros() as usize
    }

    /// The fours that the range reaches into.
    #[inline]
    pub fn packets(self) -> Range<usize> {
        self.range().start / 4..self.range().end.div_ceil(4)
    }

    /// From left to right.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || {
            let first = (!self.is_empty()).then(|| self.range().start);
            self.0 &= self.0.wrapping_sub(1);
            first
        })
    }
}

/// Some columns, and where their fours lie in a list.
#[derive(Clone, Copy, Debug)]
pub struct PacketSlice {
    pub columns: ColumnMask,
    /// Where the strip's first four would lie, were it among them. It may wrap round.
    pub(super) base: usize,
}

impl PacketSlice {
    /// For `fours` that are about to be added to a list, with no columns yet.
    #[inline]
    pub fn at_end<T>(list: &[T], fours: &Range<usize>) -> Self {
        Self { columns: ColumnMask::default(), base: list.len().wrapping_sub(fours.start) }
    }

    #[inline]
    pub fn index_of(&self, four: usize) -> usize {
        self.base.wrapping_add(four)
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.index_of(self.columns.packets().start)..self.index_of(self.columns.packets().end)
    }
}

/// A column's own number among its four.
#[inline]
pub fn lane(four: &Four, column: usize) -> f64 {
    four.as_array()[column % 4]
}

/// Four ranges of heights, or of rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct RangeX4 {
    pub top: Four,
    pub bottom: Four,
}

impl From<HeightRange> for RangeX4 {
    #[inline]
    fn from(gap: HeightRange) -> Self {
        Self { top: gap.top.into(), bottom: gap.bottom.into() }
    }
}

impl From<Rows> for RangeX4 {
    #[inline]
    fn from(rows: Rows) -> Self {
        Self { top: f64::from(rows.top).into(), bottom: f64::from(rows.bottom).into() }
    }
}

/// A number as large as this has no fraction, so adding it rounds, and leaves the whole part in the lowest bits.
const ROUNDING_BIAS: f64 = (3_u64 << 51) as f64;

impl RangeX4 {
    #[inline]
    pub fn heights(&self, column: usize) -> HeightRange {
        HeightRange { bottom: lane(&self.bottom, column), top: lane(&self.top, column) }
    }

    #[inline]
    pub fn rows(&self, column: usize) -> Rows {
        let whole = |rows: &Four| (lane(rows, column) + ROUNDING_BIAS).to_bits() as i32;
        Rows { top: whole(&self.top), bottom: whole(&self.bottom) }
    }

    /// A mask of the ranges of rows that are not empty.
    #[inline]
    pub fn has_rows(&self) -> Four {
        self.top.simd_lt(self.bottom)
    }

    /// Its own where a mask is set, and the other's elsewhere.
    #[inline]
    pub fn or(self, mask: Four, other: Self) -> Self {
        Self { top: mask.select(self.top, other.top), bottom: mask.select(self.bottom, other.bottom) }
    }

    /// The heights that the two have in common.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { top: self.top.fast_min(other.top), bottom: self.bottom.fast_max(other.bottom) }
    }
}

/// A sector's floor and ceiling along the rays of a view.
#[derive(Clone, Copy)]
pub struct SectorProfile {
    /// Of each: its height at the eye, and its rise for each unit ahead and to the right.
    floor: [f64; 3],
    ceiling: [f64; 3],
}

impl SectorProfile {
    /// With `lift` added to its heights.
    #[inline]
    pub fn new(room: &SectorState, view: &View, lift: f64) -> Self {
        let of = |plane: &Plane| {
            [plane.at(view.eye.at) + lift, plane.gradient.dot(&view.forward), plane.gradient.dot(&view.right)]
        };
        Self { floor: of(&room.floor.plane), ceiling: of(&room.ceiling.plane) }
    }

    #[inline]
    pub fn at(&self, k: Four, depth: Four) -> RangeX4 {
        let of = |[at_eye, ahead, right]: [f64; 3]| {
            if ahead == 0.0 && right == 0.0 { at_eye.into() } else { at_eye + depth * (ahead + k * right) }
        };
        RangeX4 { top: of(self.ceiling), bottom: of(self.floor) }
    }
}

/// Turns heights at a depth into rows.
#[derive(Clone, Copy, Debug)]
pub struct RowProjector {
    eye_z: f64,
    /// Almost half a row down, so that rounding gives the next row.
    horizon_row: f64,
    rows_per_unit: Four,
}

impl RowProjector {
    #[inline]
    pub fn new(lens: &Projection, view: &View, depth: Four) -> Self {
        let rows_per_unit = lens.rows_per_slope / (depth + f64::MIN_POSITIVE.sqrt());
        Self { eye_z: view.eye.z, horizon_row: lens.horizon_row + (0.5 - 1e-9), rows_per_unit }
    }

    /// The first row whose centre is not above `z`, kept from `top` to `bottom`.
    #[inline]
    pub fn row(&self, z: Four, top: Four, bottom: Four) -> Four {
        let row = self.horizon_row - (z - self.eye_z) * self.rows_per_unit;
        (row + ROUNDING_BIAS - ROUNDING_BIAS).fast_min(bottom).fast_max(top)
    }

    #[inline]
    pub fn rows(&self, heights: RangeX4, within: RangeX4) -> RangeX4 {
        let top = self.row(heights.top, within.top, within.bottom);
        RangeX4 { top, bottom: self.row(heights.bottom, top, within.bottom) }
    }
}
