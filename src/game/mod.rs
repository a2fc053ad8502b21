//! A game in progress: the rules of play, the HUD, sound, and the session that runs them frame by frame.

pub mod audio;
mod canvas;
mod drawing;
pub mod hud;
mod input_buffer;
pub mod media;
#[cfg(any(feature = "cli", fuzzing))]
mod recording;
pub mod rules;
mod saved_game;
mod saving;
mod session;

pub use canvas::Canvas;
#[cfg(any(feature = "cli", fuzzing))]
pub use recording::Recording;
#[cfg(feature = "app")]
pub use recording::{MAX_TICKS, entry_json};
#[cfg(feature = "cli")]
pub use saved_game::{LoadError, SavedGame};
#[cfg(feature = "app")]
pub use session::Reload;
pub use session::Session;

#[cfg(test)]
mod tests;
