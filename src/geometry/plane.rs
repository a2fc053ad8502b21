//! The planes of floors and ceilings, which may slope.

use serde::{Deserialize, Serialize};

use super::{Point, Vector};

/// A non-vertical plane, which gives a height for every point in the xy plane.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    #[serde(with = "super::unbounded")]
    pub height_at_origin: f64,
    /// The rise in height per unit of distance along x and along y.
    pub gradient: Vector,
}

impl Plane {
    pub fn horizontal(height: f64) -> Self {
        Self { height_at_origin: height, gradient: Vector::zeros() }
    }

    pub fn through(point: Point, height: f64, gradient: Vector) -> Self {
        Self { height_at_origin: height - gradient.dot(&point.coords), gradient }
    }

    /// Returns the plane's upward unit normal.
    pub fn normal(&self) -> nalgebra::Vector3<f64> {
        (-self.gradient).push(1.0).normalize()
    }

    pub fn raised(self, by: f64) -> Self {
        Self { height_at_origin: self.height_at_origin + by, ..self }
    }

    #[inline]
    pub fn at(&self, point: Point) -> f64 {
        self.height_at_origin + self.gradient.dot(&point.coords)
    }
}
