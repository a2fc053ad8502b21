//! The interactive debugger that is drawn over the game's frame.

#[cfg(feature = "app")]
mod actions;
mod counters;
mod draw;
mod pointer;
mod readouts;
mod state;

#[cfg(feature = "app")]
pub use actions::OverlayAction;
#[cfg(feature = "app")]
pub use counters::FrameTimes;
#[cfg(feature = "editor")]
pub use pointer::pick_in_view;
pub use state::{Overlay, PlanMode};
