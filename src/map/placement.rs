//! Computes the position and rotation of each copy of a repeated item, and of each instance of a prefab.

use crate::geometry::{Point, Vector, heading, rotated};
use crate::map::document::{Instance, Repeat};

/// The way from an item as it is written to one of its copies: a reflection if there is one, then a rotation, and then
/// a translation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    /// Whether x becomes -x.
    pub is_mirrored: bool,
    /// The rotation in degrees counter-clockwise.
    degrees: f64,
    translation: Vector,
    pub z_offset: f64,
}

impl Placement {
    pub fn of_instance(instance: &Instance) -> Self {
        let at = instance.at.unwrap_or_default();
        Self {
            is_mirrored: instance.mirror == Some(true),
            degrees: instance.angle.unwrap_or(0.0),
            translation: at.plan().coords,
            z_offset: at.z().unwrap_or(0.0),
        }
    }

    pub fn apply(&self, point: impl Into<Point>) -> Point {
        Point::from(self.vector(point.into().coords) + self.translation)
    }

    pub fn vector(&self, vector: Vector) -> Vector {
        rotated(Vector::new(vector.x * self.handedness(), vector.y), heading(self.degrees))
    }

    /// Transforms a heading, given in degrees counter-clockwise from east.
    pub fn angle(&self, degrees: f64) -> f64 {
        self.degrees + if self.is_mirrored { 180.0 - degrees } else { degrees }
    }

    /// Returns the factor on a turn or on the bend of an arc, which a reflection reverses.
    pub fn handedness(&self) -> f64 {
        if self.is_mirrored { -1.0 } else { 1.0 }
    }

    /// Returns the placement that takes a copy back to where it is written.
    #[cfg(feature = "editor")]
    pub fn inverse(&self) -> Self {
        let linear = Self {
            is_mirrored: self.is_mirrored,
            degrees: -self.degrees * self.handedness(),
            ..Self::default()
        };
        Self { translation: -linear.vector(self.translation), z_offset: -self.z_offset, ..linear }
    }

    /// Returns the placement that applies `self` first and `outer` second.
    pub fn then(&self, outer: &Self) -> Self {
        Self {
            is_mirrored: self.is_mirrored != outer.is_mirrored,
            degrees: outer.degrees + self.degrees * outer.handedness(),
            translation: outer.apply(self.translation).coords,
            z_offset: self.z_offset + outer.z_offset,
        }
    }
}

/// Returns the number of copies, including the original.
pub fn copy_count(repeat: Option<&Repeat>) -> usize {
    repeat.map_or(1, |repeat| repeat.count as usize)
}

/// Yields the placement of the original, and then that of each further copy.
pub fn placements(repeat: Option<&Repeat>) -> impl Iterator<Item = Placement> {
    let step = repeat.and_then(|repeat| repeat.step).unwrap_or_default();
    let turn = repeat.and_then(|repeat| repeat.turn).unwrap_or(0.0);
    let pivot = Vector::from(repeat.and_then(|repeat| repeat.about).unwrap_or_default());
    let mut sum_of_steps = Vector::zeros();
    (0..copy_count(repeat)).map(move |copy| {
        let degrees = turn * copy as f64;
        // Multiplying keeps a straight row exact, where adding up the steps would drift.
        let moved = if turn == 0.0 { step.plan().coords * copy as f64 } else { sum_of_steps };
        sum_of_steps = rotated(sum_of_steps, heading(turn)) + step.plan().coords;
        let translation = pivot - rotated(pivot, heading(degrees)) + moved;
        Placement {
            is_mirrored: false,
            degrees,
            translation,
            z_offset: step.z().unwrap_or(0.0) * copy as f64,
        }
    })
}
