//! Turns a document into a level. [`pipeline`] lists the passes in order.
//!
//! Each pass reports the problems that it finds and carries on with the valid sectors, so one run shows every problem.

mod contents;
mod context;
mod document_keys;
mod origins;
mod pipeline;
mod resources;
mod sectors;

pub use origins::Origins;
pub use pipeline::{Compiled, compile};
