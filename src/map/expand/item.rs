//! One copy of a sector, panel, thing or light, and where it is written.

use std::sync::Arc;

use super::Placement;
use crate::geometry::Point;
use crate::map::{Code, Key, KeyPath, LimitExceeded, Problem, limits};

pub struct Item<'a, T> {
    /// The item as the document writes it, which all its copies share.
    pub keys: &'a T,
    pub placement: Placement,
    pub origin: Origin,
}

/// The place in a map's text that an item comes from.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The name of the file, as the user gave it.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the overlay's pointer shows it"))]
    pub file: Arc<str>,
    pub path: Arc<KeyPath>,
    /// Which of the copies from a `repeat` this is. The original is 0.
    pub copy: u32,
}

impl<T> Item<'_, T> {
    pub fn path(&self) -> KeyPath {
        self.origin.path()
    }

    /// Returns where this copy has a point of the original, or an error if that is outside the range of coordinates.
    pub fn position(&self, point: impl Into<Point>) -> Result<Point, LimitExceeded> {
        let position = self.placement.apply(point);
        if position.coords.amax() <= limits::MAGNITUDE {
            return Ok(position);
        }
        let message = format!("a copy lies beyond the limit of ±{} on coordinates", limits::MAGNITUDE);
        Err(Problem::new(Code::Limit, self.path().key("repeat"), message, "lower \"count\" or \"move\"")
            .into())
    }
}

impl Origin {
    pub fn path(&self) -> KeyPath {
        KeyPath::clone(&self.path)
    }

    /// Returns the item's index in the document's list that it is written in.
    pub fn index(&self) -> usize {
        match self.path.0.last() {
            Some(&Key::Index(index)) => index,
            _ => unreachable!("an item's path ends with its index"),
        }
    }
}
