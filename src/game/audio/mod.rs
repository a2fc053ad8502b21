//! Turns what happens in a world into stereo samples. The [`listener`] works out what the player hears and how loudly,
//! and the [`mixer`] plays that.

mod listener;
mod mixer;
mod world_mixer;

#[cfg(any(feature = "app", test))]
pub use listener::{Listener, Loop, Voice};
#[cfg(any(feature = "app", test))]
pub use mixer::{ChannelMixer, Volumes};
pub use world_mixer::Mixer;

#[cfg(test)]
mod tests;
