//! The parts that talk to the operating system: the command line and the SDL window.

pub mod cli;
#[cfg(feature = "window")]
mod sdl;
