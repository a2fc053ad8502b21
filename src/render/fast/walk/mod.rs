//! The packet walk: the optimised twin of the scalar portal walk in `query::walk`.
//!
//! It answers the same question as the reference renderer's recursion, namely which surface each pixel shows, and
//! differs from it in three ways:
//!
//! - It walks a *strip* of up to 64 neighbouring columns at once. Each sector's walls are culled against the strip
//!   once ([`visibility`]), which leaves each ray only a few to test.
//! - Rays that cross the same sector form a *bundle*, and are computed in SIMD *packets* of four ([`packets`]).
//! - It keeps a queue of bundles instead of recursing ([`traverse`]), and it outputs *spans* instead of pixels. A span
//!   is a range of rows in one column that shows one surface.

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the debugging tools use all of it"))]
mod inspect;
mod layers;
mod packets;
mod strip;
mod surfaces;
mod traverse;
mod view;
mod visibility;

pub use packets::ColumnMask;
pub use strip::{STRIP_WIDTH, Span, SpanRun, Step, Strip};
pub use view::View;
