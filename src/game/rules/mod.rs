//! The rules of play. One tick takes an [`Input`], changes the [`World`], and reports [`Event`]s.
//!
//! [`world`] and [`state`] hold the data, [`tick`] gives the order of a tick, and each of the other files adds the
//! methods for one subject to `World`.

mod activation;
mod camera;
mod conveyors;
mod creatures;
mod damage;
mod dialogue;
mod drawn_state;
mod error;
mod event;
mod falling;
mod handle;
mod hitscan;
mod input;
mod items;
mod logic;
mod mover_step;
mod movers;
mod navigation;
mod noise;
mod perception;
mod pick_ups;
mod placing;
mod player;
mod powers;
mod program;
mod projectiles;
mod push_walls;
mod random;
mod snapshot;
mod start;
mod state;
mod switches;
mod teleport;
mod things;
mod tick;
mod triggers;
mod using;
mod weapons;
mod world;

pub use error::{Error, PlaceError};
pub use event::{Event, Events};
pub use handle::ThingHandle;
pub use input::{Input, PlayOptions, Pose};
pub use player::look_direction;
pub use program::{Moved, RayHit, SectorView, ThingView};
pub use snapshot::{RestoreError, Snapshot};
pub use world::World;

#[cfg(test)]
mod tests;
