//! A game in progress: the rules of play, the HUD, sound, and the session that runs them frame by frame.

#[cfg(feature = "cli")]
pub mod audio;
mod drawing;
pub mod hud;
mod input_buffer;
#[cfg(any(feature = "cli", fuzzing))]
mod recording;
pub mod rules;
#[cfg(any(feature = "cli", fuzzing))]
mod saved_game;
mod session;

#[cfg(any(feature = "cli", fuzzing))]
pub use recording::Recording;
#[cfg(feature = "window")]
pub use recording::{MAX_TICKS, entry_json};
#[cfg(any(feature = "cli", fuzzing))]
pub use saved_game::{LoadError, SavedGame};
#[cfg(feature = "window")]
pub use session::Reload;
pub use session::Session;

#[cfg(test)]
mod tests;
