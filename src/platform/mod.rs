//! The front ends: the command line, and the window.
//!
//! [`app`] is the window's whole frame, without any windowing library. [`sdl`] is the thin layer that feeds it input,
//! shows its frames and plays its sounds.

#[cfg(feature = "window")]
mod app;
pub mod cli;
#[cfg(feature = "window")]
mod game;
#[cfg(feature = "window")]
mod help;
#[cfg(feature = "window")]
mod menu;
#[cfg(feature = "window")]
mod notices;
#[cfg(feature = "window")]
mod options;
#[cfg(feature = "window")]
mod recorder;
#[cfg(feature = "window")]
mod sdl;
#[cfg(feature = "window")]
mod slots;

#[cfg(feature = "window")]
mod window;

#[cfg(feature = "window")]
pub use {
    game::{Game, GameResult, Keys},
    window::Window,
};

#[cfg(all(test, feature = "window"))]
mod tests;
