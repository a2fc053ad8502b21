//! Expands every `repeat` in a document into separate copies, and places the items of each instance, so that the
//! compiler sees only single items.

mod item;
mod outline;
mod pass;

pub use item::{Item, Origin};
pub use outline::{OutlineCorner, outline_corners};
pub use pass::{ExpandedMap, Shape, copies_of, expand, repeat_of};
