//! Works out how sectors lie relative to each other: islands inside hosts, storeys, and overlaps that are errors.
//!
//! An *island* lies wholly inside a larger sector, its *host*, and shares some height with it, like a table in a room.
//! *Storeys* overlap when seen from above, but share no height. Any other overlap is an error.

mod hosts;
mod intersection;
mod overlaps;
mod search;
mod trimming;

pub use search::{Nesting, find_nesting};
pub use trimming::trim_sectors;
