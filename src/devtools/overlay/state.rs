//! The debugger's settings, and what changes them.

use std::cell::OnceCell;

use super::counters::Counters;
use crate::devtools::false_color::FalseColorMode;
use crate::devtools::frame_stats::FrameStats;
use crate::devtools::plan::{PlanGeometry, Viewport};
use crate::geometry::{Bounds, Point};
use crate::level::SectorId;
use crate::map::KeyPath;
use crate::render::FrameRecord;
use crate::ui::DrawList;

/// Metres from the top of the plan to its bottom, at first; and the least and most that zooming gives.
pub const SPAN_METRES: [f64; 3] = [24.0, 0.02, 4e7];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum PlanMode {
    #[default]
    Off,
    Minimap,
    /// The plan over the view
    Over,
    /// The view and the plan side by side
    Beside,
}

#[derive(Debug, Default)]
pub struct Overlay {
    pub mode: PlanMode,
    /// Where the mouse is, while it is free.
    pub pointer: Option<Point>,
    pub show: Option<FalseColorMode>,
    /// The middle of the plan, unless it follows the player.
    pub(super) centre: Option<Point>,
    pub(super) span_metres: Option<f64>,
    pub(super) wants_whole_map: bool,
    pub(super) is_heading_up: bool,
    pub(super) hides_grid: bool,
    pub(super) shows_counters: bool,
    pub(super) shows_splitters: bool,
    /// While the picture is being built up step by step, the number of portals that it is drawn through.
    pub(super) max_portals: Option<u32>,
    pub(super) column: Option<u32>,
    /// How many of the column's hits are scrolled out of its list.
    pub(super) scroll: usize,
    pub(super) problem: Option<usize>,
    pub counters: Counters,
    pub(super) record: FrameRecord,
    pub(super) seen: FrameStats,
    pub(super) layer: DrawList,
    /// The plan without the player or the view, and what it was drawn for.
    pub(super) level_layer: DrawList,
    pub(super) level_drawn: Option<(Viewport, SectorId, PlanMode, bool)>,
    /// As last drawn.
    pub(super) chart: Option<Viewport>,
    pub(super) view: Option<Bounds>,
    pub(super) panel_top: Option<f64>,
    pub(super) tracing: OnceCell<PlanGeometry>,
    /// How many movers had come to rest when that was made.
    pub(super) rests: u64,

    /// The last path that was looked up in the file, and where it is written.
    pub(super) written: Option<(KeyPath, String)>,
}

impl Overlay {
    /// Zooms the plan out to the whole map in the next frame.
    pub fn show_whole_map(&mut self) {
        self.wants_whole_map = true;
    }

    pub fn is_stepping(&self) -> bool {
        self.max_portals.is_some()
    }

    pub fn plan_under_pointer(&self) -> Option<(Viewport, Point)> {
        self.chart.zip(self.pointer).filter(|(chart, pointer)| chart.area.contains(&Bounds::at(*pointer)))
    }
}
