//! A game in progress: the rules of play, the HUD, sound, and the session that runs them frame by frame.

#[cfg(any(feature = "window", test))]
pub mod audio;
mod drawing;
mod hud;
mod input_buffer;
#[cfg(any(feature = "cli", fuzzing))]
mod recording;
pub mod rules;
mod session;

#[cfg(any(feature = "cli", fuzzing))]
pub use recording::Recording;
#[cfg(feature = "window")]
pub use recording::{MAX_TICKS, entry_json};
#[cfg(feature = "window")]
pub use session::Reload;
pub use session::Session;

#[cfg(test)]
mod tests;
