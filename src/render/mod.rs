//! Draws a scene into a frame, by one of three methods.
//!
//! - [`reference`] is the portal algorithm in its plain, recursive form. Read it first.
//! - [`fast`] draws the same picture with SIMD and batching, and is the default.
//! - [`trace`] is a ray tracer, which computes every pixel's light afresh, and reflects in any surface.
//!
//! All three share the camera, the texturing, the lighting and the fog in the other files of this folder. The
//! first two draw columns, so they take their light from a [`lightmap`], and look up or down by a [`warp`].

mod camera;
mod facing;
pub mod fast;
mod fog;
mod frame;
mod lighting;
mod lightmap;
mod limits;
mod options;
mod outline;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the debugging tools use all of it"))]
mod picking;
mod picture;
mod pinhole;
mod projection;
mod real;
mod reference;
mod reflection;
mod renderer;
mod shading;
mod texturing;
mod thread_pool;
pub mod trace;
mod warp;

pub use camera::Camera;
#[cfg(feature = "cli")]
pub use frame::Columns;
pub use frame::Frame;
#[cfg(feature = "cli")]
pub use lightmap::Stage;
pub use lightmap::Waiting;
pub use options::DrawOptions;
pub use options::FrameRecord;
#[cfg(feature = "cli")]
pub use options::{Algorithm, FalseColor};
#[cfg(feature = "cli")]
pub use picking::PixelHit;
pub use pinhole::PinholeCamera;
pub use renderer::Renderer;
pub use thread_pool::ThreadPool;

#[cfg(test)]
mod tests;
