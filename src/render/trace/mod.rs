//! The ray tracer. It casts a 3D ray for each pixel, along the same portal walk that the reference renderer uses.

mod hits;
mod image;
mod material;
mod options;
mod shade;

#[cfg(test)]
pub use image::depth;
pub use image::{Picture, trace};
pub use options::TraceOptions;
