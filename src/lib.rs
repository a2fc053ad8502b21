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
//! A [`Session`] runs a whole game from your own loop: it keeps time, follows exits to other maps, and draws the HUD.
//! To open maps from memory, see [`FileSource`]. To write maps from code, see [`document`].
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

#![cfg_attr(fuzzing, allow(missing_docs))]

mod assets;
#[cfg(feature = "cli")]
mod devtools;
#[cfg(feature = "editor")]
mod editor;
mod files;
mod game;
mod geometry;
mod level;
mod map;
#[cfg(feature = "cli")]
mod platform;
mod query;
mod render;
mod ui;

pub use files::FileSource;
pub use game::Session;
pub use game::rules::{Event, Input, PlaceError, PlayOptions, Pose, ThingView, World};
#[cfg(fuzzing)]
#[doc(hidden)]
pub use game::{Recording, SavedGame};
pub use level::TICKS_PER_SECOND;
pub use map::load::OpenOptions;
pub use map::{BrokenMap, Document, Map, Problem, Severity, document};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use platform::cli::main as run_command_line;
pub use query::{Hit, Ray};
pub use render::trace::TraceOptions;
pub use render::{Camera, Frame, Renderer};
