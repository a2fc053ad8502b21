//! A sector and portal engine with a software column renderer.
//!
//! Open a [`Map`], start a [`World`] from it, give that an [`Input`] each tick, and draw it with a [`Renderer`]:
//!
//! ```
//! use sectorcast::{Frame, Input, Map, Renderer, World};
//!
//! let map = Map::from_json(r#"{
//!     "player": { "at": [2, 3] },
//!     "sectors": [
//!         { "id": "hall", "outline": { "rect": [0, 0, 8, 6] }, "walls": "brick" },
//!         { "id": "alcove", "outline": { "rect": [8, 2, 12, 4] }, "floor": 0.25 }
//!     ]
//! }"#);
//! let mut world = World::new(&map)?;
//! let mut input = Input::default();
//! input.forward = 1.0;
//! for _ in 0..120 {
//!     world.tick(&input);
//! }
//! assert_eq!(world.player_sector(), "alcove");
//!
//! let mut frame = Frame::new(320, 180);
//! Renderer::new().render(&world, &world.camera(), &mut frame);
//! assert_eq!(frame.to_rgba().len(), 320 * 180 * 4);
//! # Ok::<(), sectorcast::BrokenMap>(())
//! ```
//!
//! To write maps from code, see [`document`].
//!
//! The default features, `cli` and `window`, are for the `sectorcast` program. The library is the same with
//! `default-features = false`, and then needs no SDL.
//!
//! Unoptimised, the engine is too slow to play. For your debug builds, put this in `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 2
//! ```

// Much of the engine is reached only through the command line and the window.
#![cfg_attr(not(all(feature = "cli", feature = "window")), allow(dead_code, unused_imports))]
#![cfg_attr(fuzzing, allow(missing_docs))]

mod api;
mod assets;
mod audio;
mod cast;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod compile;
mod game;
mod geometry;
mod import;
mod level;
mod load;
mod map;
mod overlay;
mod render;
mod sim;
mod trace;
#[cfg(feature = "window")]
mod window;

pub use api::{BrokenMap, Map};
pub use cast::{Camera, Hit, Ray};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
#[cfg(fuzzing)]
#[doc(hidden)]
pub use game::Inputs;
pub use level::TICKS_PER_SECOND;
pub use load::OpenOptions;
pub use map::{Document, Problem, Severity, document};
pub use render::{Frame, Renderer};
pub use sim::{Event, Input, PlaceError, PlayOptions, Pose, ThingView, World};
pub use trace::TraceOptions;
