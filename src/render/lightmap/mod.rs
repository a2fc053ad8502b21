//! Lightmaps: a cache of the direct and bounced light on the surfaces that have been in view.
//!
//! Each surface has a [`chart`], which gives it two coordinates. A chart is cut into square [`tile`]s, at several
//! *levels* of detail like a mipmap's. Nothing is baked in advance:
//!
//! 1. While a frame is drawn, a [`sampler`] looks up the tile under each point, at a level that suits its distance.
//!    The [`cache`] notes which tiles were asked for.
//! 2. After the frame, the [`schedule`] lists those that are missing, rough or out of date ([`changes`]).
//! 3. The [`bakers`] work through that list in the background. They [`bake`] a tile by asking the lighting model
//!    (`render::lighting`) for the light at each of its [`receivers`].

mod bake;
mod bakers;
mod cache;
mod changes;
mod chart;
mod frame_lighting;
mod grid;
mod receivers;
mod sampler;
mod schedule;
mod tile;

pub use chart::Chart;
pub use frame_lighting::FrameLighting;
pub use sampler::{Sample, Sampler};
pub use schedule::{Lightmaps, Progress, Purpose, Waiting};
#[cfg(feature = "cli")]
pub use tile::Stage;
