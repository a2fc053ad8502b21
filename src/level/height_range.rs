//! A vertical interval, such as the space from a floor to a ceiling.

use serde::{Deserialize, Serialize};

/// A range of z coordinates. The range is empty if its top is not above its bottom, as in a closed door.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeightRange {
    pub bottom: f64,
    pub top: f64,
}

impl HeightRange {
    pub const UNBOUNDED: Self = Self { bottom: f64::NEG_INFINITY, top: f64::INFINITY };

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        // Plain comparisons are faster than `f64::max` and `f64::min`, which also handle NaN.
        let bottom = if self.bottom > other.bottom { self.bottom } else { other.bottom };
        let top = if self.top < other.top { self.top } else { other.top };
        Self { bottom, top }
    }

    /// Returns the smallest range that includes both.
    pub fn hull(self, other: Self) -> Self {
        Self { bottom: self.bottom.min(other.bottom), top: self.top.max(other.top) }
    }

    /// Returns whether `z` is in the range. The top is included and the bottom is not, so a height belongs to only one
    /// of two stacked ranges.
    pub fn contains(self, z: f64) -> bool {
        self.bottom < z && z <= self.top
    }

    pub fn raised(self, by: f64) -> Self {
        Self { bottom: self.bottom + by, top: self.top + by }
    }

    #[inline]
    pub fn height(self) -> f64 {
        self.top - self.bottom
    }
}
