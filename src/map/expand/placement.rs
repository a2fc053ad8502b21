//! Computes the position and rotation of each copy of a repeated item.

use crate::geometry::{Point, Vector, heading, rotated};
use crate::map::document::Repeat;

/// The rotation and translation from an item as it is written to one of its copies.
#[derive(Clone, Copy)]
pub struct Placement {
    /// The rotation in degrees counter-clockwise.
    pub degrees: f64,
    translation: Vector,
    pub z_offset: f64,
}

impl Placement {
    /// Transforms a point of the original to the copy, by rotating it and then translating it.
    pub fn apply(&self, point: impl Into<Point>) -> Point {
        Point::from(rotated(point.into().coords, heading(self.degrees)) + self.translation)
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
        Placement { degrees, translation, z_offset: step.z().unwrap_or(0.0) * copy as f64 }
    })
}
