//! Assembles one document from a map's file, the files that it includes, and the instances of its prefabs.
//!
//! The work is done on JSON values, before they become Rust types, because the schema then says which strings are
//! names. So a key that is added to the format needs no code here.
//!
//! 1. [`files`] reads each file once, and follows its includes.
//! 2. [`bodies`] finds the contents of the map and of each prefab that it uses, and how large they will become.
//! 3. [`writer`] merges the tables and writes every instance out, with its local names made unique ([`scope`]).
//!
//! Coordinates stay as they are written. Each entry's instance is recorded in the source map, and the next stage,
//! `expand`, applies its placement together with any `repeat`.

mod bodies;
mod built_in;
mod files;
mod mentions;
mod scope;
mod writer;

pub use files::is_map_text;
pub use mentions::Mentions;
pub use writer::{Assembled, assemble};
#[cfg(feature = "editor")]
pub use {built_in::built_in_prefabs, files::visit_ids};
