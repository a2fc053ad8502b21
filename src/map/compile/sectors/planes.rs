//! Holds a sector's floor and ceiling planes, and tests whether two sectors share any height.

use crate::geometry::{Plane, Point};
use crate::level::HeightRange;

#[derive(Clone, Copy)]
pub struct SectorPlanes {
    pub floor: Plane,
    pub ceiling: Plane,
}

impl SectorPlanes {
    /// Returns the floor and ceiling heights at a point. The range is at least twice `tolerance` high, so that a
    /// closed sector still occupies the space just above its floor.
    pub fn heights_at(&self, point: Point, tolerance: f64) -> HeightRange {
        let bottom = self.floor.at(point);
        HeightRange { bottom, top: self.ceiling.at(point).max(bottom + 2.0 * tolerance) }
    }

    /// Returns whether two sectors share some height anywhere in the region that has the given corners.
    pub fn shares_height(&self, other: &Self, corners: &[Point], tolerance: f64) -> bool {
        let is_below = |low: &Self, high: &Self| {
            corners
                .iter()
                .all(|&corner| low.heights_at(corner, tolerance).top <= high.floor.at(corner) + tolerance)
        };
        !is_below(self, other) && !is_below(other, self)
    }

    /// Returns the range from the lowest floor height to the highest ceiling height at the given corners.
    pub fn height_bounds(&self, corners: impl Iterator<Item = Point>, tolerance: f64) -> HeightRange {
        let union = |a: HeightRange, b: HeightRange| HeightRange {
            bottom: a.bottom.min(b.bottom),
            top: a.top.max(b.top),
        };
        corners
            .map(|corner| self.heights_at(corner, tolerance))
            .reduce(union)
            .unwrap_or(HeightRange::UNBOUNDED)
    }
}
