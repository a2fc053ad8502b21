//! The interactive debugger that is drawn over the game's frame.

#[cfg(feature = "window")]
mod actions;
mod counters;
mod draw;
mod pointer;
mod readouts;
mod state;

#[cfg(feature = "window")]
pub use actions::OverlayAction;
#[cfg(feature = "window")]
pub use counters::FrameTimes;
#[cfg(feature = "editor")]
pub use pointer::pick_in_view;
pub use state::{Overlay, PlanMode};
