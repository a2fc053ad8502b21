//! Two-dimensional drawing of lines, shapes and text, for the HUD and the debugging tools.

#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "the HUD needs only some of the shapes and colours")
)]
mod canvas;
mod draw_list;
#[cfg(feature = "app")]
mod memo;
mod raster;
#[cfg(feature = "cli")]
mod svg;

#[cfg(feature = "cli")]
pub use canvas::edges_of;
pub use canvas::{Canvas, Paint, area};
pub use draw_list::DrawList;
#[cfg(feature = "app")]
pub use memo::Memo;
#[cfg(feature = "cli")]
pub use svg::Svg;
