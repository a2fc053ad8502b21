//! Keeps labels from overlapping each other.

use crate::geometry::Bounds;

/// A sector's id is cut off after this many characters in a label.
pub const MAX_ID_CHARACTERS: usize = 40;

/// The areas of the canvas that are already occupied.
#[derive(Default)]
pub struct Labels(Vec<Bounds>);

impl Labels {
    /// Marks an area as occupied, whether or not it was free.
    pub fn reserve(&mut self, area: Bounds) {
        self.0.push(area);
    }

    /// Marks an area as occupied if all of it is free, and returns whether it was.
    pub fn claim(&mut self, area: Bounds) -> bool {
        let is_free = !self.0.iter().any(|occupied| occupied.intersects(&area));
        if is_free {
            self.reserve(area);
        }
        is_free
    }
}
