//! The overlay's settings, and what it caches between frames.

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

/// The distance on the map from the top edge of the plan to its bottom edge, before any zooming.
pub const DEFAULT_SPAN_METRES: f64 = 24.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum PlanMode {
    /// No plan
    #[default]
    Off,
    /// A small top-down plan in a corner
    Minimap,
    /// The top-down plan over the 3D view
    Over,
    /// The 3D view and the top-down plan side by side
    Beside,
}

#[derive(Debug, Default)]
pub struct Overlay {
    pub mode: PlanMode,
    /// The position of the mouse pointer. `None` while the mouse is captured for looking around.
    pub pointer: Option<Point>,
    pub show: Option<FalseColorMode>,
    /// Whether frames are recorded even while the overlay is off, so that what they show can be picked.
    pub is_picking: bool,
    /// The name of the key that jumps to the map's next error or warning, if any does.
    pub next_problem_key: Option<String>,
    /// The point of the map at the centre of the plan. `None` while the plan follows the player.
    pub(super) centre: Option<Point>,
    pub(super) span_metres: Option<f64>,
    pub(super) wants_whole_map: bool,
    pub(super) is_heading_up: bool,
    pub(super) hides_grid: bool,
    pub(super) shows_counters: bool,
    pub(super) shows_splitters: bool,
    /// The limit on how many portals deep the frame is drawn, while the user steps through the portals one at a time.
    pub max_portals: Option<u32>,
    /// The screen column that the inspector explains.
    pub(super) column: Option<u32>,
    /// The number of rows that have been scrolled off the top of the inspector's table.
    pub(super) scroll: usize,
    /// The index of the map's error or warning that the plan has jumped to.
    pub(super) problem: Option<usize>,
    pub counters: Counters,
    pub(super) record: FrameRecord,
    pub(super) stats: FrameStats,
    pub(super) layer: DrawList,
    /// The parts of the plan that rarely change. They are drawn again only when `static_layer_key` changes.
    pub(super) static_layer: DrawList,
    /// The inputs that `static_layer` was drawn with: the viewport, the player's sector, the mode, and whether the grid
    /// is shown.
    pub(super) static_layer_key: Option<(Viewport, SectorId, PlanMode, bool)>,
    /// The plan's viewport in the latest frame, if that frame had a plan.
    pub(super) viewport: Option<Viewport>,
    /// The area of the 3D view in the latest frame.
    pub(super) view: Option<Bounds>,
    /// The top edge of the inspector's panel in the latest frame, if that frame had one.
    pub(super) panel_top: Option<f64>,
    pub(super) plan_geometry: OnceCell<PlanGeometry>,
    /// The world's count of door and lift movements that had ended when `plan_geometry` was built. A change means that
    /// the plan is out of date.
    pub(super) movers_stopped: u64,
    /// Caches the file and line, which are slow to look up, of the map key that defines the object last under the
    /// pointer.
    pub(super) source_cache: Option<(KeyPath, String)>,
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
        self.viewport
            .zip(self.pointer)
            .filter(|(viewport, pointer)| viewport.area.contains(&Bounds::at(*pointer)))
    }
}
