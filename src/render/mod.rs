//! Draws a scene into a frame, by one of three methods.
//!
//! - [`reference`] is the portal algorithm in its plain, recursive form. Read it first.
//! - [`fast`] draws the same picture with SIMD and batching, and is the default.
//! - [`trace`] is a ray tracer, which adds true perspective, shadows and reflections.
//!
//! All three share the camera, the texturing, the lighting and the fog in the other files of this folder.

mod camera;
pub mod fast;
mod fog;
mod frame;
mod lighting;
mod limits;
mod projection;
mod real;
mod reference;
mod renderer;
mod roll;
mod shading;
mod texturing;
mod thread_pool;
pub mod trace;

pub use camera::Camera;
#[cfg(feature = "cli")]
pub use frame::Columns;
pub use frame::Frame;
#[cfg(feature = "cli")]
pub use renderer::{Algorithm, FalseColor, FrameRecord};
pub use renderer::{DrawOptions, Renderer};
pub use thread_pool::ThreadPool;

#[cfg(test)]
mod tests;
