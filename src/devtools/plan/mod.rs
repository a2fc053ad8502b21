//! The plan is a top-down view of the level. Both the overlay and `sectorcast plan` draw it.

mod annotations;
mod contents;
mod drawing;
mod geometry;
mod image;
mod labels;
mod legend;
mod splitters;
mod trigger_marks;
mod viewport;

pub use drawing::Plan;
pub use geometry::{PlanGeometry, WallKind};
pub use image::PlanImage;
pub use labels::{Labels, MAX_ID_CHARACTERS};
pub use viewport::Viewport;
