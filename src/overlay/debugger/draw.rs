//! The order in which the debugger draws a frame, and where each part goes.

use std::time::Instant;

use super::{Debugger, Mode, SPAN_METRES};
use crate::geometry::{Bounds, Point, Segment, Vector, heading};
use crate::overlay::canvas::{Canvas, area};
use crate::overlay::chart::{Chart, Labels};
use crate::overlay::inspector::{Inspector, RAY};
use crate::overlay::layer::Layer;
use crate::overlay::plan::Plan;
use crate::overlay::tracing::Tracing;
use crate::overlay::{Show, Stages, Subject};
use crate::{Camera, Frame, Map, Renderer, World};

impl Debugger {
    /// Draws the view and all that is switched on. Returns the time that each of the two took.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        map: &Map,
        world: &World,
        camera: &Camera,
        frame: &mut Frame,
    ) -> Stages {
        let (started, scene, [width, height]) = (Instant::now(), world.scene(), frame.size());
        let is_on = self.mode != Mode::Off
            || self.show.is_some()
            || self.shows_counters
            || self.column.is_some()
            || self.is_stepping();
        self.record.width = Some(if self.mode == Mode::Beside { width.div_ceil(2) } else { width });
        (self.chart, self.view) = (
            None,
            self.record.width.map(|width| area(Point::origin(), Vector::new(width.into(), height.into()))),
        );
        self.record.false_color = self.show.map(Show::painter);
        renderer.draw(scene, camera, frame, is_on.then_some(&mut self.record));
        let render = started.elapsed();
        let view_width = self.view_size()[0];
        self.hud.iter_mut().for_each(|hud| hud.draw(world, frame, view_width, renderer));
        if std::mem::replace(&mut self.rests, world.status.rests) != self.rests {
            (self.level_drawn, self.tracing) = (None, Default::default());
        }
        if let Some(view) = self.view.filter(|_| is_on) {
            self.seen.gather(scene, &self.record);

            let subject =
                Subject { map, world: Some(world), camera: Some(*camera), problems: map.problems() };
            let mut layer = std::mem::take(&mut self.layer);
            layer.begin(frame.size());
            self.draw_over(&mut layer, &subject, world, view);
            Layer::put_on(&[&self.level_layer, &layer], frame, renderer);
            self.layer = layer;
        }
        Stages { render, overlay: started.elapsed() - render, ..Stages::default() }
    }

    fn draw_over(&mut self, canvas: &mut Layer, subject: &Subject, world: &World, view: Bounds) {
        let (whole, cell) = (canvas.bounds(), canvas.cell());
        self.column = self.column.map(|column| column.min(view.max.x as u32 - 1));
        let panel_top = if self.column.is_some() {
            whole.max.y - (whole.max.y / 3.0).max(7.5 * cell.y)
        } else {
            whole.max.y
        };
        let above_panel = Bounds { max: Point::new(whole.max.x, panel_top.max(1.0)), ..whole };
        self.chart = self.chart_in(above_panel, view, subject, world);

        let inspector = self.column.and_then(|index| self.record.column(index));
        let inspector = inspector.map(|(strip, column)| Inspector { scene: world.scene(), strip, column });
        if let Some(x) = self
            .column
            .filter(|_| subject.camera.is_some_and(|camera| camera.roll == 0.0))
            .map(|column| f64::from(column) + 0.5)
        {
            canvas.line(
                Segment::new(Point::new(x, 0.0), Point::new(x, whole.max.y)),
                canvas.weight(),
                RAY.faded(0.8),
            );
        }
        let plan = self.chart.map(|chart| {
            let opacity = match self.mode {
                Mode::Over => 0.75,
                Mode::Minimap => 0.92,
                _ => 1.0,
            };
            Plan {
                subject,
                tracing: self.tracing.get_or_init(|| Tracing::of(world.scene())),
                chart,
                opacity,
                seen: Some(&self.seen),
            }
        });
        let (mut labels, has_grid) = (Labels::default(), !self.hides_grid && self.mode != Mode::Minimap);
        let wanted = self.chart.map(|chart| (chart, world.feet().sector, self.mode, has_grid));
        if wanted.is_none() || self.level_drawn != wanted {
            self.level_layer.begin(whole.max.coords.map(|side| side as u32).into());
            self.level_drawn = wanted;
            plan.iter().for_each(|plan| plan.draw_level(&mut self.level_layer, has_grid));
        }
        if let Some(plan) = &plan {
            plan.draw_view(canvas);
            inspector.iter().for_each(|inspector| inspector.mark_hits(canvas, &plan.chart));
        }
        canvas.clip(whole);
        let mut free = Bounds { max: Point::new(view.max.x, above_panel.max.y), ..view };
        if self.mode == Mode::Over {
            // The grid's coordinates run along these two edges.
            free.min += Vector::new(6.0 * cell.x, 1.25 * cell.y);
        }
        let status = self.status(canvas, subject, world, free);
        labels.reserve(status);
        if self.shows_counters {
            free.min.y = status.max.y + 2.0;
            labels.reserve(self.counters.draw(canvas, free, &self.record, &self.seen));
        }
        match &plan {
            Some(plan) if self.mode == Mode::Minimap => {
                canvas.clip(plan.chart.area);
                plan.mark_problems(canvas, &mut labels);
            }
            Some(plan) => plan.annotate(canvas, &mut labels, has_grid),
            None => {}
        }
        self.panel_top = inspector.as_ref().map(|_| panel_top);
        if let Some(inspector) = inspector {
            self.scroll = inspector.draw_panel(
                canvas,
                Bounds { min: Point::new(0.0, panel_top), ..whole },
                self.scroll,
            );
        }
        if let Some(pointer) = self.pointer.filter(|at| at.y < panel_top) {
            self.explain(canvas, subject.map, world, pointer);
        }
    }

    fn chart_in(&mut self, within: Bounds, view: Bounds, subject: &Subject, world: &World) -> Option<Chart> {
        let (camera, scale) = (subject.camera?, world.scene().level.scale);
        let side = 0.36 * view.size().min();
        let area = match self.mode {
            Mode::Off => return None,
            Mode::Minimap => area(Point::new(within.max.x - 1.04 * side, 0.04 * side), Vector::repeat(side)),
            Mode::Over => within,
            Mode::Beside => Bounds { min: Point::new(view.max.x, 0.0), ..within },
        };
        if std::mem::take(&mut self.wants_whole_map) {
            let whole = Chart::fitting(area, subject.bounds());
            (self.centre, self.span_metres) =
                (Some(whole.centre), Some(area.size().y / whole.pixels_per_unit / scale));
            self.is_heading_up = false;
        }
        Some(Chart {
            area,
            centre: self.centre.unwrap_or(Point::new(camera.eye[0], camera.eye[1])),
            pixels_per_unit: area.size().y / (self.span_metres.unwrap_or(SPAN_METRES[0]) * scale),
            up: if self.is_heading_up { heading(camera.angle) } else { Vector::y() },
        })
    }
}
