//! Describes one copy of a sector, panel, thing or light, and where in the map it is written.

use std::sync::Arc;

use super::Placement;
use crate::geometry::Point;
use crate::map::{Code, Key, KeyPath, LimitExceeded, Problem, limits};

/// One copy of an entry in a list of the document. An entry without a `repeat` has exactly one copy.
pub struct Item<'a, T> {
    /// The entry in the document, which all its copies share.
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

    /// Transforms a point of the original to this copy. Fails if the result exceeds the limit on coordinates.
    pub fn position(&self, point: impl Into<Point>) -> Result<Point, LimitExceeded> {
        let position = self.placement.apply(point);
        if position.coords.amax() <= limits::MAX_MAGNITUDE {
            return Ok(position);
        }
        let message = format!("a copy lies beyond the limit of ±{} on coordinates", limits::MAX_MAGNITUDE);
        let help = "lower \"count\" or \"move\"";
        Err(Problem::new(Code::Limit, self.path().key("repeat"), message, help).into())
    }
}

impl Origin {
    pub fn path(&self) -> KeyPath {
        KeyPath::clone(&self.path)
    }

    /// Returns the index of the item's entry in its list in the document.
    pub fn index(&self) -> usize {
        match self.path.0.last() {
            Some(&Key::Index(index)) => index,
            _ => unreachable!("an item's path ends with its index"),
        }
    }
}
