//! The methods of `World` with which a program runs a game of its own.

mod actions;
mod queries;
mod sectors;
mod things;

pub use queries::RayHit;
pub use sectors::SectorView;
pub use things::{Moved, ThingView};
