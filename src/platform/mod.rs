//! The front ends: the command line, the window, and the web page.
//!
//! [`app`] is the whole frame of the interactive program, and [`input`] gives meaning to its keys. Neither uses a
//! windowing library. `sdl` and `web` are the thin layers that feed them events, show the frames and play the sounds.

#[cfg(feature = "app")]
mod app;
pub mod cli;
#[cfg(feature = "app")]
#[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window runs a program's own game"))]
mod game;
#[cfg(feature = "app")]
mod help;
#[cfg(feature = "app")]
mod input;
#[cfg(feature = "app")]
mod menu;
#[cfg(feature = "app")]
mod notices;
#[cfg(feature = "app")]
mod options;
#[cfg(feature = "app")]
mod recorder;
#[cfg(feature = "window")]
mod sdl;
mod shell;
#[cfg(feature = "app")]
mod slots;
#[cfg(feature = "app")]
mod storage;
#[cfg(feature = "window")]
mod user_folder;
#[cfg(feature = "web")]
mod web;
#[cfg(feature = "window")]
mod window;

#[cfg(feature = "window")]
pub use {
    game::{Game, GameResult, Keys},
    window::Window,
};

#[cfg(all(test, feature = "window"))]
mod tests;
