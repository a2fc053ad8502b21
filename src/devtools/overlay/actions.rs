//! The commands that change what the overlay shows, and the queries that the window needs for the mouse.

use super::state::SPAN_METRES;
use super::{Overlay, PlanMode};
use crate::devtools::false_color::FalseColorMode;
use crate::devtools::subject::Subject;
use crate::game::rules::{Pose, World};
use crate::geometry::Vector;
use crate::map::Map;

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
    /// Shows or hides the BSP tree of the sector that the player is in.
    Splitters,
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

impl Overlay {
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
            OverlayAction::WholeMap => self.show_whole_map(),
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
            OverlayAction::Splitters => {
                self.shows_splitters ^= true;
                if self.shows_splitters && self.mode == PlanMode::Off {
                    self.mode = PlanMode::Beside;
                }
            }
            OverlayAction::Counters => self.shows_counters ^= true,
            OverlayAction::PickColumn => {
                self.column = self
                    .pointer
                    .filter(|at| self.view.is_some_and(|view| at.x < view.max.x))
                    .map(|at| self.record.source_pixel(at.x as u32, at.y as u32)[0])
                    .or(self.column)
            }
            OverlayAction::Inspect => self.column = self.column.xor(Some(middle)),
            OverlayAction::Deepen(by) => {
                self.max_portals = Some(
                    self.max_portals
                        .map_or(0, |now| now.saturating_add_signed(by).min(self.seen.deepest + 1)),
                )
            }
        }
    }

    /// Forgets what it knew of a map that has been replaced.
    pub fn forget_map(&mut self) {
        self.written = None;
        self.problem = None;
        self.level_drawn = None;
        self.tracing.take();
    }

    /// Of the view as it was last drawn.
    pub fn view_size(&self) -> [u32; 2] {
        self.view.map_or([1; 2], |view| [view.max.x as u32, view.max.y as u32])
    }

    pub fn stop_stepping(&mut self) {
        self.max_portals = None;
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
}
