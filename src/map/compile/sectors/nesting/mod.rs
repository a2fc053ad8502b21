//! Works out how sectors lie relative to each other: islands inside hosts, storeys, and overlaps that are errors.

mod intersection;
mod overlaps;
mod search;

pub use search::{Nesting, find_nesting};
