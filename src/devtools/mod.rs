//! Tools that explain a map and its rendering: the overlay in the window, plans, cross-sections and false colours.
//!
//! They only read the game, and draw on top of its frame.

mod false_color;
mod frame_stats;
mod inspector;
mod overlay;
mod plan;
mod problem_list;
mod section;
mod subject;

pub use false_color::{FalseColorMode, depth_color};
#[cfg(feature = "editor")]
pub use overlay::pick_in_view;
#[cfg(feature = "app")]
pub use overlay::{FrameTimes, OverlayAction};
pub use overlay::{Overlay, PlanMode};
pub use plan::PlanImage;
#[cfg(feature = "app")]
pub use problem_list::draw_problems;
pub use section::Section;
pub use subject::Subject;
