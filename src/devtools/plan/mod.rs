//! The level as seen from above, both in the overlay and in `sectorcast plan`.

mod annotations;
mod contents;
mod drawing;
mod geometry;
mod image;
mod splitters;
mod trigger_marks;
mod viewport;

pub use drawing::Plan;
pub use geometry::{PlanGeometry, WallKind};
pub use image::PlanImage;
pub use viewport::{Labels, Viewport};
