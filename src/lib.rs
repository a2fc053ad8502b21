//! A sector and portal engine with a software column renderer.
//!
//! This is a whole game. You walk with W A S D and the mouse, and shoot with a click:
//!
//! ```no_run
//! use sectorcast::{GameResult, Keys, Map, Window, World};
//!
//! fn main() -> GameResult {
//!     let map = Map::from_json(r#"{ "sectors": [{ "outline": { "rect": [0, 0, 20, 20] } }] }"#);
//!     // R drops a keg, which explodes when it is shot.
//!     Window::new(map).key("drop", "R").run(|world: &mut World, keys: &Keys| {
//!         if keys.pressed("drop") {
//!             let eye = world.camera();
//!             let [x, y, _] = world.ray(eye.eye, eye.angle, 0.0, 5.0)?.point;
//!             world.spawn("keg", [x, y])?;
//!             world.apply(r#"{ "give": { "pistol": 1, "bullets": 1 }, "sound": "thud" }"#)?;
//!         }
//!         Ok(())
//!     })
//! }
//! ```
//!
//! **Unoptimised, the engine is too slow to play.** Put this in your `Cargo.toml`, and your own code still builds quickly:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 2
//! ```
//!
//! | to | use |
//! |---|---|
//! | run your own code on each tick and each frame, with your own keys and saved data | [`Window`], [`Game`] |
//! | spawn, move and hurt things; run any action; change sectors; cast rays and find paths | [`World`] |
//! | draw text and images over the view | [`Canvas`], [`Image`], [`Font`] |
//! | make a level in code | [`Map::from_json`] with a `serde_json::json!` value's text, or [`document`], which describes every key of a map |
//! | give a map textures, sounds and fonts from memory, or open a WAD from there | [`FileSource`], [`Map::from_json_with`], [`Map::open_with`] |
//! | use your own window, loop and audio device | [`Session`], [`Renderer`], [`Hud`], [`Mixer`] |
//!
//! Lengths are in metres, with x to the east, y to the north and z up. Angles are in degrees, counter-clockwise from east. The
//! built-in kinds of things, materials, weapons and sounds are listed [below](#built-in-names).
//!
//! # Without a window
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
//! for _ in 0..120 {
//!     world.tick(&Input::default().forward(1.0));
//! }
//! assert_eq!(world.player_sector(), "alcove");
//!
//! let mut frame = Frame::new(320, 180);
//! Renderer::new().render(&world, &world.camera(), &mut frame);
//! assert_eq!(frame.to_rgba().len(), 320 * 180 * 4);
//! # Ok::<(), sectorcast::BrokenMap>(())
//! ```
//!
//! With `default-features = false`, the library has everything but [`Window`], and needs no SDL. For the window without the
//! `sectorcast` program's level editor, add `features = ["window"]`.
//!
//! # Built-in names
//!
//! | what | names |
//! |---|---|
//! | creatures | `guard`, `spider`, `wisp`; their sprites are also `guard-walk`, `guard-attack`, `guard-pain`, `guard-die` and so on |
//! | pick-ups | `red-key`, `blue-key`, `gold-key`, `potion`, `coin` (gives `coins`), `bullets`, `mana`, and the weapons |
//! | weapons | `sword`, `pistol`, `fire-wand`, `orb-wand`, `seeker-wand` |
//! | scenery | `tree`, `cypress`, `lamp`, `brazier`, `barrel`, `keg`, `well`, `chest` |
//! | other sprites | `bush`, `crystal`, `fireball`, `orb`, `spark`, `puff`, `burst` |
//! | surfaces | `brick`, `stone`, `sandstone`, `plaster`, `marble`, `tiles`, `wood`, `metal`, `cobbles`, `grass`, `hedge`, `carpet`, `water`, `lava`, `glass`, `fence`, `sky`, `door`, `switch` |
//! | sounds | `step`, `door`, `lift`, `thud`, `switch`, `locked`, `click`, `take`, `chime`, `secret`, `exit`, `teleport`, `swish`, `shot`, `whoosh`, `blast`, `hurt`, `pain`, `die`, `shout`, `hiss`, `wail`; the loops `wind`, `water`, `fire`, `hum`, `calm` |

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
#[cfg(fuzzing)]
#[doc(hidden)]
pub use game::Recording;
pub use game::audio::Mixer;
pub use game::hud::Hud;
pub use game::media::{Font, Image, Sound};
pub use game::rules::{
    Error, Event, Events, Input, Moved, PlaceError, PlayOptions, Pose, RayHit, SectorView, ThingHandle,
    ThingView, World,
};
pub use game::{Canvas, Session};
pub use level::TICKS_PER_SECOND;
pub use map::load::OpenOptions;
pub use map::{BrokenMap, Document, Map, Problem, Severity, document};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use platform::cli::main as run_command_line;
#[cfg(feature = "window")]
pub use platform::{Game, GameResult, Keys, Window};
pub use query::{Hit, Ray};
pub use render::trace::TraceOptions;
pub use render::{Camera, Frame, Renderer};
