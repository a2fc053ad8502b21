//! The fast renderer. It draws the same picture as `render::reference`, in three stages for each strip of 64 columns:
//!
//! 1. [`walk`] follows the rays through the portals, and outputs spans: ranges of rows that show one surface.
//! 2. [`spans`] works out each span's texture coordinates, mipmap, light and fog.
//! 3. [`paint`] turns the spans into pixels, eight at a time.
//!
//! The strips are independent, so [`strips`] shares them out among threads.

mod blit;
mod paint;
mod spans;
mod strips;
mod walk;
mod warp;

pub use blit::Blit;
#[cfg(test)]
pub use paint::InstructionSet;
pub use strips::{FastRenderer, RecordedStrip, StripJob, StripOutput, StripPainter};
#[cfg(feature = "cli")]
pub use walk::Step;
pub use walk::{STRIP_WIDTH, Span, Strip, View};
