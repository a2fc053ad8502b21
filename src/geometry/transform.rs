//! The coordinate transforms of mirrors and of links, which are portals that join two walls anywhere in the level.

use nalgebra::Matrix2;
use serde::{Deserialize, Serialize};

use super::{Point, Segment, Vector, degrees_of, heading};

/// A rotation or reflection in the xy plane, followed by a translation and a vertical offset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    linear: Matrix2<f64>,
    translation: Vector,
    pub z_offset: f64,
}

impl Transform {
    pub const IDENTITY: Self =
        Self { linear: Matrix2::new(1.0, 0.0, 0.0, 1.0), translation: Vector::new(0.0, 0.0), z_offset: 0.0 };

    /// Returns the transform that maps the ends of `from` to the ends of `to`, and the right-hand normal of
    /// `from` to `inward`. A link maps a wall onto the reverse of another wall, and a mirror maps a wall onto
    /// itself.
    pub fn onto(from: Segment, to: Segment, inward: Vector) -> Self {
        // The mapped wall is slightly shorter than `to`, so that rounding cannot put a ray outside the walls
        // that meet at its ends.
        const SHRINK: f64 = 1.0 - 1e-9;
        let along = to.vector() * SHRINK * from.vector().transpose() / from.vector().norm_squared();
        let linear = along - inward * from.normal().transpose();
        Self { linear, translation: to.at(0.5).coords - linear * from.at(0.5).coords, z_offset: 0.0 }
    }

    #[inline]
    pub fn point(&self, point: Point) -> Point {
        self.linear * point + self.translation
    }

    pub fn vector(&self, vector: Vector) -> Vector {
        self.linear * vector
    }

    pub fn segment(&self, segment: Segment) -> Segment {
        Segment::new(self.point(segment.a), self.point(segment.b))
    }

    /// Transforms a heading, given in degrees counter-clockwise from east.
    pub fn angle(&self, degrees: f64) -> f64 {
        if *self == Self::IDENTITY {
            degrees
        } else {
            degrees_of(self.vector(heading(degrees))).rem_euclid(360.0) % 360.0
        }
    }

    /// Returns the transform that applies `self` first and `next` second.
    pub fn then(&self, next: &Self) -> Self {
        Self {
            linear: next.linear * self.linear,
            translation: next.linear * self.translation + next.translation,
            z_offset: self.z_offset + next.z_offset,
        }
    }

    pub fn inverse(&self) -> Self {
        let linear = self.linear.try_inverse().unwrap_or(Self::IDENTITY.linear);
        Self { linear, translation: -(linear * self.translation), z_offset: -self.z_offset }
    }

    pub fn reflects(&self) -> bool {
        self.linear.determinant() < 0.0
    }
}
