//! Turns a document into a level. [`pipeline`] lists the passes in order.
//!
//! Each pass reports the problems that it finds and carries on with the valid sectors, so one run shows every problem.
//!
//! The passes share these terms:
//!
//! - A *draft* is one copy of a sector in the document.
//! - A *piece* is what is left of a draft between its slabs, or all of it. Each piece becomes a sector of the level.
//! - A *side* is a wall as it is written, from one corner of an outline or a hole to the next.
//! - An *edge* is a part of a side, after all the sides have been welded together and split where they meet.
//! - An *island* is a sector that lies inside another, its *host*, and is cut out of it.
//! - A *wall draft* is an edge that bounds a sector once the islands are cut out.
//! - A *cutout* is an entry of the document's `openings`: a doorway or a window in a solid wall.
//! - *Keys* are the JSON keys of one object in the document, before any defaults are applied.

mod build;
mod condition;
mod contents;
mod context;
mod document_keys;
mod mover_actions;
mod origins;
mod pipeline;
mod resources;
pub mod running;
mod sectors;
mod slabs;

pub use document_keys::teleport_style;
pub use origins::Origins;
pub use pipeline::{Compiled, compile};
