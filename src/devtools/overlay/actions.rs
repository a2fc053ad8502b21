//! The commands that change what the overlay shows, and the queries that the window needs for the mouse.

use super::state::DEFAULT_SPAN_METRES;
use super::{Overlay, PlanMode};
use crate::devtools::false_color::FalseColorMode;
use crate::devtools::subject::Subject;
use crate::game::rules::{Pose, World};
use crate::geometry::Vector;
use crate::map::Map;

/// Zooming keeps the distance from the top of the plan to its bottom within these limits.
const MIN_SPAN_METRES: f64 = 0.02;
const MAX_SPAN_METRES: f64 = 4e7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OverlayAction {
    NextMode,
    /// Zooms the plan by this factor, around the pointer if that is on the plan. If the pointer is on the inspector,
    /// this scrolls the inspector's table instead.
    Zoom(f64),
    /// Drags the plan by this many pixels.
    Pan(Vector),
    Follow,
    WholeMap,
    HeadingUp,
    Grid,
    /// Shows or hides the BSP tree of the sector that the player is in.
    Splitters,
    NextProblem,
    NextFalseColor,
    Counters,
    /// Inspects the screen column under the pointer.
    PickColumn,
    /// Opens the inspector on the middle column of the 3D view, or closes it.
    Inspect,
    /// Changes the limit on how many portals deep the 3D view is drawn, by this amount.
    StepPortalDepth(i32),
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
                let span = self.span_metres.unwrap_or(DEFAULT_SPAN_METRES);
                let zoomed = (span / factor).clamp(MIN_SPAN_METRES, MAX_SPAN_METRES);
                self.span_metres = Some(zoomed);
                if let Some((viewport, pointer)) = self.plan_under_pointer()
                    && let Some(centre) = &mut self.centre
                {
                    let fixed_point = viewport.point(pointer);
                    *centre = fixed_point + (*centre - fixed_point) * zoomed / span;
                }
            }
            OverlayAction::Pan(pixels) => {
                if let Some(viewport) = &mut self.viewport {
                    viewport.centre = viewport.point(viewport.area.centre() - pixels);
                }
                self.centre = self.viewport.map(|viewport| viewport.centre);
            }
            OverlayAction::Follow => {
                self.centre = None;
                self.problem = None;
            }
            OverlayAction::WholeMap => self.show_whole_map(),
            OverlayAction::HeadingUp => self.is_heading_up ^= true,
            OverlayAction::Grid => self.hides_grid ^= true,
            OverlayAction::NextProblem => {
                let problems = map.problems();
                self.problem = (!problems.is_empty())
                    .then(|| self.problem.map_or(0, |last| (last + 1) % problems.len()));
                let subject = Subject { map, world: None, camera: None, problems };
                self.centre =
                    self.problem.and_then(|index| subject.position_of(&problems[index])).or(self.centre);
                if self.problem.is_some() && matches!(self.mode, PlanMode::Off | PlanMode::Minimap) {
                    self.mode = PlanMode::Over;
                }
            }
            OverlayAction::NextFalseColor => {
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
                    .and_then(|at| self.record.column_under(at.x as u32, at.y as u32))
                    .or(self.column)
            }
            OverlayAction::Inspect => self.column = self.column.xor(Some(middle)),
            OverlayAction::StepPortalDepth(by) => {
                self.max_portals = Some(
                    self.max_portals
                        .map_or(0, |now| now.saturating_add_signed(by).min(self.stats.max_portal_depth + 1)),
                )
            }
        }
    }

    /// Clears everything that was cached for a map that has been replaced.
    pub fn forget_map(&mut self) {
        self.source_cache = None;
        self.problem = None;
        self.static_layer_key = None;
        self.plan_geometry.take();
    }

    /// Returns the size of the 3D view in the latest frame.
    pub fn view_size(&self) -> [u32; 2] {
        self.view.map_or([1; 2], |view| [view.max.x as u32, view.max.y as u32])
    }

    pub fn stop_stepping(&mut self) {
        self.max_portals = None;
    }

    pub fn is_pointing_at_plan(&self) -> bool {
        self.plan_under_pointer().is_some()
    }

    /// Returns the key of the map that defines what is under the pointer, on the plan or in the 3D view.
    #[cfg(feature = "web")]
    pub fn key_under_pointer(&self, map: &Map, world: &World) -> Option<crate::map::KeyPath> {
        use super::pointer::{pick_in_view, pick_on_plan};

        let origins = &map.compiled.origins;
        let picked = match self.plan_under_pointer() {
            Some((viewport, pointer)) => pick_on_plan(world, origins, &viewport, pointer)?,
            None => pick_in_view(world.drawn_scene(), origins, &self.record, self.pointer?)?.0,
        };
        Some(picked.path)
    }

    /// Returns the place on the plan that is under the pointer, on the storey nearest to the player's own.
    pub fn destination(&self, world: &World) -> Option<Pose> {
        let (viewport, pointer) = self.plan_under_pointer()?;
        let scene = world.scene();
        let at = viewport.point(pointer);
        let location = scene.level.locate(scene.state, at, Some(world.feet().z), None)?;
        Some(Pose {
            at: Some(at.into()),
            sector: Some(scene.level.sectors[location.sector].id.clone()),
            ..Pose::default()
        })
    }
}
