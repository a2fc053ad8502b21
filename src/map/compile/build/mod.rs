//! Builds the level's sectors and walls from the results of the earlier passes.

mod sectors;
mod walls;

pub use sectors::{BuiltParts, BuiltSectors, build_sectors};
