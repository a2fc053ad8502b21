//! These passes add the player, panels, things, movers, triggers and lights to a level's finished sectors.
//!
//! Each pass is a method of [`LevelBuilder`], and `pipeline.rs` runs them in order.

mod actions;
mod builder;
mod decals;
mod doors;
mod drawn_flats;
mod finish;
mod lighting;
mod lights;
mod locate;
mod logic;
mod mover_groups;
mod movers;
mod panels;
mod player;
mod presentation;
mod push_walls;
mod slabs;
mod things;
mod triggers;

pub use builder::LevelBuilder;
pub use player::player_body;
