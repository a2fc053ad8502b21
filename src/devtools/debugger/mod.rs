//! The debugger's settings, and what changes them.

mod draw;
mod readouts;

use std::cell::OnceCell;

use super::chart::Viewport;
use super::counters::Counters;
use super::layer::DrawList;
use super::seen::FrameStats;
use super::tracing::PlanGeometry;
use super::{FalseColorMode, Subject};
use crate::geometry::{Bounds, Point, Vector};
use crate::level::SectorId;
use crate::map::KeyPath;
use crate::render::FrameRecord;
use crate::{Map, Pose, World};

/// Metres from the top of the plan to its bottom, at first; and the least and most that zooming gives.
const SPAN_METRES: [f64; 3] = [24.0, 0.02, 4e7];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum PlanMode {
    #[default]
    Off,
    Minimap,
    /// The plan over the view
    Over,
    /// The view and the plan side by side
    Beside,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OverlayAction {
    NextMode,
    /// By this factor, about the pointer if it is on the plan. Over the inspector, it scrolls the list.
    Zoom(f64),
    /// By these pixels.
    Pan(Vector),
    Follow,
    WholeMap,
    HeadingUp,
    Grid,
    NextProblem,
    NextShow,
    Counters,
    /// The column under the pointer.
    PickColumn,
    /// Inspects the middle column, or none.
    Inspect,
    /// Draws so many more portals deep.
    Deepen(i32),
}

#[derive(Debug, Default)]
pub struct Overlay {
    pub mode: PlanMode,
    /// Where the mouse is, while it is free.
    pub pointer: Option<Point>,
    pub show: Option<FalseColorMode>,
    /// The middle of the plan, unless it follows the player.
    centre: Option<Point>,
    span_metres: Option<f64>,
    wants_whole_map: bool,
    is_heading_up: bool,
    hides_grid: bool,
    shows_counters: bool,
    column: Option<u32>,
    /// How many of the column's hits are scrolled out of its list.
    scroll: usize,
    problem: Option<usize>,
    pub counters: Counters,
    record: FrameRecord,
    seen: FrameStats,
    layer: DrawList,
    /// The plan without the player or the view, and what it was drawn for.
    level_layer: DrawList,
    level_drawn: Option<(Viewport, SectorId, PlanMode, bool)>,
    /// As last drawn.
    chart: Option<Viewport>,
    view: Option<Bounds>,
    panel_top: Option<f64>,
    tracing: OnceCell<PlanGeometry>,
    /// How many movers had come to rest when that was made.
    rests: u64,
    /// Nothing to draw the world alone.
    pub hud: Option<super::Hud>,
    /// The last path that was looked up in the file, and where it is written.
    written: Option<(KeyPath, String)>,
}

impl Overlay {
    /// Forgets what it knew of a map that has been replaced.
    pub fn forget_map(&mut self) {
        self.written = None;
        self.problem = None;
        self.level_drawn = None;
        self.tracing.take();
        self.hud.iter_mut().for_each(|hud| *hud = Default::default());
    }

    /// Of the view as it was last drawn.
    pub fn view_size(&self) -> [u32; 2] {
        self.view.map_or([1; 2], |view| [view.max.x as u32, view.max.y as u32])
    }

    pub fn is_stepping(&self) -> bool {
        self.record.deepest.is_some()
    }

    pub fn stop_stepping(&mut self) {
        self.record.deepest = None;
    }

    fn plan_under_pointer(&self) -> Option<(Viewport, Point)> {
        self.chart.zip(self.pointer).filter(|(chart, pointer)| chart.area.contains(&Bounds::at(*pointer)))
    }

    pub fn is_pointing_at_plan(&self) -> bool {
        self.plan_under_pointer().is_some()
    }

    /// The place on the plan under the pointer, on the storey nearest to the player's.
    pub fn destination(&self, world: &World) -> Option<Pose> {
        let (chart, pointer) = self.plan_under_pointer()?;
        let scene = world.scene();
        let at = chart.point(pointer);
        let spot = scene.level.locate(scene.state, at, Some(world.feet().z), None)?;
        Some(Pose {
            at: Some(at.into()),
            sector: Some(scene.level.sectors[spot.sector].id.clone()),
            ..Pose::default()
        })
    }

    pub fn act(&mut self, action: OverlayAction, map: &Map) {
        let middle = self.view.map_or(0, |view| view.centre().x as u32);
        match action {
            OverlayAction::NextMode => {
                self.mode =
                    [PlanMode::Minimap, PlanMode::Over, PlanMode::Beside, PlanMode::Off][self.mode as usize]
            }
            OverlayAction::Zoom(factor)
                if self.pointer.zip(self.panel_top).is_some_and(|(at, top)| at.y >= top) =>
            {
                self.scroll = self.scroll.saturating_add_signed(if factor > 1.0 { -1 } else { 1 });
            }
            OverlayAction::Zoom(factor) => {
                let span = self.span_metres.unwrap_or(SPAN_METRES[0]);
                let zoomed = (span / factor).clamp(SPAN_METRES[1], SPAN_METRES[2]);
                self.span_metres = Some(zoomed);
                if let (Some((chart, pointer)), Some(centre)) = (self.plan_under_pointer(), self.centre) {
                    self.centre =
                        Some(chart.point(pointer) + (centre - chart.point(pointer)) * zoomed / span);
                }
            }
            OverlayAction::Pan(pixels) => {
                self.chart
                    .iter_mut()
                    .for_each(|chart| chart.centre = chart.point(chart.area.centre() - pixels));
                self.centre = self.chart.map(|chart| chart.centre);
            }
            OverlayAction::Follow => (self.centre, self.problem) = (None, None),
            OverlayAction::WholeMap => self.wants_whole_map = true,
            OverlayAction::HeadingUp => self.is_heading_up ^= true,
            OverlayAction::Grid => self.hides_grid ^= true,
            OverlayAction::NextProblem => {
                let problems = map.problems();
                self.problem = (!problems.is_empty())
                    .then(|| self.problem.map_or(0, |last| (last + 1) % problems.len()));
                let subject = Subject { map, world: None, camera: None, problems };
                self.centre =
                    self.problem.and_then(|index| subject.place_of(&problems[index])).or(self.centre);
                if self.problem.is_some() && matches!(self.mode, PlanMode::Off | PlanMode::Minimap) {
                    self.mode = PlanMode::Over;
                }
            }
            OverlayAction::NextShow => {
                self.show = FalseColorMode::ALL.get(self.show.map_or(0, |show| show as usize + 1)).copied()
            }
            OverlayAction::Counters => self.shows_counters ^= true,
            OverlayAction::PickColumn => {
                self.column = self
                    .pointer
                    .filter(|at| self.view.is_some_and(|view| at.x < view.max.x))
                    .map(|at| self.record.source(at.x as u32, at.y as u32)[0])
                    .or(self.column)
            }
            OverlayAction::Inspect => self.column = self.column.xor(Some(middle)),
            OverlayAction::Deepen(by) => {
                self.record.deepest = Some(
                    self.record
                        .deepest
                        .map_or(0, |now| now.saturating_add_signed(by).min(self.seen.deepest + 1)),
                )
            }
        }
    }
}
