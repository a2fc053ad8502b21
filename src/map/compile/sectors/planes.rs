//! A sector's floor and ceiling planes, and the tests of whether two sectors share any height.

use crate::geometry::{Plane, Point};
use crate::level::HeightRange;

#[derive(Clone, Copy)]
pub struct SectorPlanes {
    pub floor: Plane,
    pub ceiling: Plane,
}

impl SectorPlanes {
    /// A closed sector has the height just above its floor.
    pub fn at(&self, point: Point, tolerance: f64) -> HeightRange {
        let bottom = self.floor.at(point);
        HeightRange { bottom, top: self.ceiling.at(point).max(bottom + 2.0 * tolerance) }
    }

    /// Whether the two share height somewhere in the region whose corners these are.
    pub fn shared(&self, other: &Self, corners: &[Point], tolerance: f64) -> bool {
        let is_under = |low: &Self, high: &Self| {
            corners.iter().all(|&corner| low.at(corner, tolerance).top <= high.floor.at(corner) + tolerance)
        };
        !is_under(self, other) && !is_under(other, self)
    }

    /// From the lowest floor to the highest ceiling over some corners.
    pub fn range(&self, corners: impl Iterator<Item = Point>, tolerance: f64) -> HeightRange {
        let widest = |a: HeightRange, b: HeightRange| HeightRange {
            bottom: a.bottom.min(b.bottom),
            top: a.top.max(b.top),
        };
        corners.map(|corner| self.at(corner, tolerance)).reduce(widest).unwrap_or(HeightRange::UNBOUNDED)
    }
}
