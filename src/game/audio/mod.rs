//! Turns what happens in a world into stereo samples. The [`listener`] works out what the player hears and how loudly,
//! and the [`mixer`] plays that.

mod listener;
mod mixer;

pub use listener::{Listener, Loop, Voice};
pub use mixer::{Mixer, Volumes};

#[cfg(test)]
mod tests;
