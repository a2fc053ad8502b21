//! Describes one copy of an entry such as a sector or a thing, and where in the map it is written.

use std::sync::Arc;

use crate::geometry::Point;
use crate::map::placement::Placement;
use crate::map::source_map::PlacedInstance;
use crate::map::{Code, Key, KeyPath, LimitExceeded, Problem, limits};

/// One copy of an entry in a list of the document. An entry without a `repeat` has exactly one copy.
pub struct Item<'a, T> {
    /// The entry in the document, which all its copies share.
    pub keys: &'a T,
    /// The placement of this copy, including that of its instance.
    pub placement: Placement,
    pub instance: Option<&'a PlacedInstance>,
    pub origin: Origin,
}

/// The entry of the assembled document that an item comes from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub path: Arc<KeyPath>,
    /// Which of the copies from a `repeat` this is. The original is 0.
    pub copy: u32,
}

impl<T> Item<'_, T> {
    pub fn path(&self) -> KeyPath {
        self.origin.path()
    }

    /// Returns the height that chooses the item's storey if it gives no height of its own.
    pub fn storey(&self) -> Option<f64> {
        self.instance?.storey.map(|_| self.placement.z_offset)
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
