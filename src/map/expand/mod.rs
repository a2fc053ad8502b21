//! Expands every `repeat` in a document into separate copies, so that the compiler sees only single items.

mod item;
mod outline;
mod pass;
mod placement;

pub use item::{Item, Origin};
pub use outline::{OutlineCorner, outline_corners};
pub use pass::{ExpandedMap, ExpandedSector, expand, repeat_of};
pub use placement::Placement;
