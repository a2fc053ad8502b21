//! Lays out the parts of the overlay, and draws them in order.

use super::state::DEFAULT_SPAN_METRES;
use super::{Overlay, PlanMode};
use crate::devtools::false_color::FalseColorMode;
use crate::devtools::inspector::{Inspector, RAY};
use crate::devtools::plan::{Labels, Plan, PlanGeometry, Viewport};
use crate::devtools::subject::Subject;
use crate::geometry::{Bounds, Point, Vector, heading};
use crate::render::{DrawOptions, ThreadPool};
use crate::ui::{Canvas, DrawList, area};
use crate::{Camera, Frame, Map, World};

impl Overlay {
    /// Returns how the game must draw its next frame so that the overlay can explain it. While the overlay is off, these
    /// are the default options, and the renderer records nothing.
    pub fn draw_options(&mut self, [frame_width, height]: [u32; 2]) -> DrawOptions<'_> {
        let width = if self.mode == PlanMode::Beside { frame_width.div_ceil(2) } else { frame_width };
        self.view = Some(area(Point::origin(), Vector::new(width.into(), height.into())));
        DrawOptions {
            width: Some(width),
            max_portals: self.max_portals,
            false_color: self.show.map(FalseColorMode::painter),
            record: (self.is_on() || self.is_picking).then_some(&mut self.record),
            ..DrawOptions::default()
        }
    }

    /// Draws the overlay on top of a frame that the game has drawn with [`draw_options`](Self::draw_options).
    pub fn draw(
        &mut self,
        map: &Map,
        world: &World,
        camera: &Camera,
        frame: &mut Frame,
        pool: &mut ThreadPool,
    ) {
        self.viewport = None;
        if self.movers_stopped != world.status().movers_stopped {
            // A door or a lift has stopped at a new height, so the cached plan is out of date.
            self.movers_stopped = world.status().movers_stopped;
            self.static_layer_key = None;
            self.plan_geometry.take();
        }
        let Some(view) = self.view else { return };
        if !self.is_on() {
            return;
        }
        self.stats.gather(world.drawn_scene(), &self.record);
        let subject = Subject { map, world: Some(world), camera: Some(*camera), problems: map.problems() };
        let mut layer = std::mem::take(&mut self.layer);
        layer.begin(frame.size());
        self.draw_layers(&mut layer, &subject, world, view);
        DrawList::rasterize(&[&self.static_layer, &layer], frame, pool);
        self.layer = layer;
    }

    pub fn is_on(&self) -> bool {
        self.mode != PlanMode::Off
            || self.show.is_some()
            || self.shows_counters
            || self.column.is_some()
            || self.is_stepping()
    }

    fn draw_layers(&mut self, canvas: &mut DrawList, subject: &Subject, world: &World, view: Bounds) {
        let whole = canvas.bounds();
        let cell = canvas.cell();
        self.column = self.column.map(|column| column.min(view.max.x as u32 - 1));
        let panel_height = if self.column.is_some() { (whole.max.y / 3.0).max(7.5 * cell.y) } else { 0.0 };
        let panel_top = whole.max.y - panel_height;
        let above_panel = Bounds { max: Point::new(whole.max.x, panel_top.max(1.0)), ..whole };
        self.viewport = self.plan_viewport(above_panel, view, subject, world);

        let inspector = self.column.and_then(|index| self.record.column(index));
        let inspector =
            inspector.map(|(strip, column)| Inspector { scene: world.drawn_scene(), strip, column });
        if let Some(line) = self.column.and_then(|column| self.record.line_of_column(column)?.clipped(&view))
        {
            canvas.line(line, canvas.weight(), RAY.faded(0.8));
        }
        let plan = self.viewport.map(|viewport| Plan {
            subject,
            geometry: self.plan_geometry.get_or_init(|| PlanGeometry::of(world.scene())),
            viewport,
            has_splitters: self.shows_splitters,
            background_opacity: match self.mode {
                PlanMode::Over => 0.75,
                PlanMode::Minimap => 0.92,
                _ => 1.0,
            },
            stats: Some(&self.stats),
        });
        let has_grid = !self.hides_grid && self.mode != PlanMode::Minimap;
        let key = self.viewport.map(|viewport| (viewport, world.feet().sector, self.mode, has_grid));
        if key.is_none() || self.static_layer_key != key {
            self.static_layer.begin(whole.max.coords.map(|side| side as u32).into());
            self.static_layer_key = key;
            if let Some(plan) = &plan {
                plan.draw_static_layer(&mut self.static_layer, has_grid);
            }
        }
        if let Some(plan) = &plan {
            plan.draw_dynamic_layer(canvas);
            if plan.has_splitters {
                plan.draw_splitters(canvas);
            }
            if let Some(inspector) = &inspector {
                inspector.draw_ray_and_hits(canvas, &plan.viewport);
            }
        }

        // The text panels are drawn first, so that the plan's labels can keep clear of them.
        canvas.clip(whole);
        let mut labels = Labels::default();
        let mut free = Bounds { max: Point::new(view.max.x, above_panel.max.y), ..view };
        if self.mode == PlanMode::Over {
            // The grid's coordinates are written along the top and left edges.
            free.min += Vector::new(6.0 * cell.x, 1.25 * cell.y);
        }
        let status = self.draw_status(canvas, subject, world, free);
        labels.reserve(status);
        if self.shows_counters {
            free.min.y = status.max.y + 2.0;
            labels.reserve(self.counters.draw(canvas, free, &self.record, &self.stats));
        }
        match &plan {
            Some(plan) if self.mode == PlanMode::Minimap => {
                canvas.clip(plan.viewport.area);
                plan.mark_problems(canvas, &mut labels);
            }
            Some(plan) => plan.annotate(canvas, &mut labels, has_grid),
            None => {}
        }
        self.panel_top = inspector.is_some().then_some(panel_top);
        if let Some(inspector) = inspector {
            self.scroll = inspector.draw_panel(
                canvas,
                Bounds { min: Point::new(0.0, panel_top), ..whole },
                self.scroll,
            );
        }
        if let Some(pointer) = self.pointer.filter(|at| at.y < panel_top) {
            self.draw_tooltip(canvas, subject.map, world, pointer);
        }
    }

    /// Returns where the plan goes on the screen and what part of the map it shows, or `None` if there is no plan.
    fn plan_viewport(
        &mut self,
        within: Bounds,
        view: Bounds,
        subject: &Subject,
        world: &World,
    ) -> Option<Viewport> {
        let camera = subject.camera?;
        let scale = world.scene().level.scale;
        let side = 0.36 * view.size().min();
        let area = match self.mode {
            PlanMode::Off => return None,
            PlanMode::Minimap => {
                area(Point::new(within.max.x - 1.04 * side, 0.04 * side), Vector::repeat(side))
            }
            PlanMode::Over => within,
            PlanMode::Beside => Bounds { min: Point::new(view.max.x, 0.0), ..within },
        };
        if std::mem::take(&mut self.wants_whole_map) {
            let whole = Viewport::fitting(area, subject.bounds());
            self.centre = Some(whole.centre);
            self.span_metres = Some(area.size().y / whole.pixels_per_unit / scale);
            self.is_heading_up = false;
        }
        Some(Viewport {
            area,
            centre: self.centre.unwrap_or(Point::new(camera.eye[0], camera.eye[1])),
            pixels_per_unit: area.size().y / (self.span_metres.unwrap_or(DEFAULT_SPAN_METRES) * scale),
            up: if self.is_heading_up { heading(camera.angle) } else { Vector::y() },
        })
    }
}
