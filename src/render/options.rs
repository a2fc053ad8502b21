//! The ways in which the program's tools can choose, change or observe how a frame is drawn.

use std::time::Duration;

use super::fast::{RecordedStrip, StripPainter};
use super::lightmap::{Progress, Waiting};
use super::pinhole::PinholeCamera;
use crate::assets::Color;
use crate::level::Location;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Algorithm {
    /// The optimised renderer
    #[default]
    Fast,
    /// The plain recursive renderer, which draws the same picture much more slowly
    Reference,
}

/// The default is an ordinary frame, which waits for its lighting.
#[derive(Default)]
pub struct DrawOptions<'a> {
    /// Restricts the picture to this many of the frame's columns, starting from the left.
    pub width: Option<u32>,
    /// Stops every ray after this many portals.
    pub max_portals: Option<u32>,
    pub false_color: Option<FalseColor>,
    /// Receives the results of the fast renderer's portal traversal, for every strip of columns.
    pub record: Option<&'a mut FrameRecord>,
    pub waiting: Waiting,
    /// Is told how far the baking has got, while the frame waits for it.
    pub progress: Option<Progress<'a>>,
}

/// Replaces the picture with a visualisation of the data behind it.
#[derive(Clone, Copy)]
pub struct FalseColor {
    /// Paints the visualisation for a strip of columns, from the results of the fast renderer's portal traversal.
    pub paint_strip: StripPainter,
    /// For a visualisation of depth, the colour of each depth in metres. The reference renderer uses this to show its
    /// own depths, instead of those of the fast renderer.
    pub color_of_depth: Option<fn(f64) -> Color>,
}

/// The results of the fast renderer's portal traversal for a whole frame, kept for the debugging overlay.
#[derive(Debug, Default)]
pub struct FrameRecord {
    /// The results for each strip of columns, from left to right. If the camera is tilted or rolled, they are those of
    /// an upright picture of the same size that faces the same way.
    pub strips: Vec<RecordedStrip>,
    /// How the frame was seen. `None` if the eye was outside the level.
    pub view: Option<RecordedView>,
    /// The time that the threads took to draw the frame together, if that was not done along with the `strips`.
    pub other_paint_time: Duration,
}

#[derive(Clone, Copy, Debug)]
pub struct RecordedView {
    pub eye: Location,
    pub angle: f64,
    pub camera: PinholeCamera,
    pub max_portals: u32,
}
