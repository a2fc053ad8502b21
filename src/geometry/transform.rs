//! What links and mirrors do to space.

use nalgebra::Matrix2;

use super::{Point, Segment, Vector, degrees_of, heading};

/// Turns or reflects the plan, shifts it, and lifts it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    linear: Matrix2<f64>,
    shift: Vector,
    pub z_offset: f64,
}

impl Transform {
    pub const IDENTITY: Self =
        Self { linear: Matrix2::new(1.0, 0.0, 0.0, 1.0), shift: Vector::new(0.0, 0.0), z_offset: 0.0 };

    /// Lays `from` on `to`, end on end, so that what goes out to the right of `from` goes on `inward`.
    /// Onto the reverse of another wall, that is a link; onto the same wall, a mirror.
    pub fn onto(from: Segment, to: Segment, inward: Vector) -> Self {
        // A hair short of the ends, so that rounding cannot put a ray outside the walls that meet there.
        const INSIDE: f64 = 1.0 - 1e-9;
        let along = to.vector() * INSIDE * from.vector().transpose() / from.vector().norm_squared();
        let linear = along - inward * from.normal().transpose();
        Self { linear, shift: to.at(0.5).coords - linear * from.at(0.5).coords, z_offset: 0.0 }
    }

    #[inline]
    pub fn point(&self, point: Point) -> Point {
        self.linear * point + self.shift
    }

    pub fn vector(&self, vector: Vector) -> Vector {
        self.linear * vector
    }

    pub fn segment(&self, segment: Segment) -> Segment {
        Segment::new(self.point(segment.a), self.point(segment.b))
    }

    pub fn angle(&self, degrees: f64) -> f64 {
        if *self == Self::IDENTITY {
            degrees
        } else {
            degrees_of(self.vector(heading(degrees))).rem_euclid(360.0) % 360.0
        }
    }

    pub fn then(&self, next: &Self) -> Self {
        Self {
            linear: next.linear * self.linear,
            shift: next.linear * self.shift + next.shift,
            z_offset: self.z_offset + next.z_offset,
        }
    }

    pub fn inverse(&self) -> Self {
        let linear = self.linear.try_inverse().unwrap_or(Self::IDENTITY.linear);
        Self { linear, shift: -(linear * self.shift), z_offset: -self.z_offset }
    }

    pub fn reflects(&self) -> bool {
        self.linear.determinant() < 0.0
    }
}
