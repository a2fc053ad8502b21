//! Axis-aligned bounding boxes in 2D.

use super::{Point, Vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// The box that contains no points. Its union with another box is that other box.
    pub const EMPTY: Self = Self {
        min: Point::new(f64::INFINITY, f64::INFINITY),
        max: Point::new(f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    pub fn at(point: Point) -> Self {
        Self { min: point, max: point }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    /// Returns the box that two boxes have in common. Its size is negative if they do not overlap.
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.sup(&other.min), max: self.max.inf(&other.max) }
    }

    pub fn expanded(self, margin: f64) -> Self {
        Self { min: self.min - Vector::repeat(margin), max: self.max + Vector::repeat(margin) }
    }

    pub fn centre(&self) -> Point {
        nalgebra::center(&self.min, &self.max)
    }

    pub fn size(&self) -> Vector {
        self.max - self.min
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.min <= other.min && other.max <= self.max
    }

    /// Returns the maximum of `(point - origin) · direction` over all the points in the box.
    pub fn max_along(&self, origin: Point, direction: Vector) -> f64 {
        let low = self.min - origin;
        let high = self.max - origin;
        (low.x * direction.x).max(high.x * direction.x) + (low.y * direction.y).max(high.y * direction.y)
    }
}

impl FromIterator<Bounds> for Bounds {
    fn from_iter<I: IntoIterator<Item = Bounds>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }
}
