//! The debugger's settings, what changes them, and the order in which it draws a frame.

use std::time::Instant;

use super::canvas::{Canvas, Ink, area, wrap};
use super::chart::{Chart, Labels};
use super::counters::{Counters, Stages};
use super::inspector::{Inspector, RAY};
use super::layer::Layer;
use super::plan::Plan;
use super::seen::Seen;
use super::tracing::Tracing;
use super::{Show, Subject, notices, pointer};
use crate::geometry::{Bounds, Point, Segment, Vector, heading};
use crate::map::{KeyPath, figure};
use crate::render::Record;
use crate::{Camera, Frame, Map, Pose, Renderer, World};

/// Metres from the top of the plan to its bottom, at first; and the least and most that zooming gives.
const SPAN_METRES: [f64; 3] = [24.0, 0.02, 4e7];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Mode {
    #[default]
    Off,
    Minimap,
    /// The plan over the view
    Over,
    /// The view and the plan side by side
    Beside,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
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
pub struct Debugger {
    pub mode: Mode,
    /// Where the mouse is, while it is free.
    pub pointer: Option<Point>,
    pub show: Option<Show>,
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
    counters: Counters,
    record: Record,
    seen: Seen,
    layer: Layer,
    /// As last drawn.
    chart: Option<Chart>,
    view: Option<Bounds>,
    panel_top: Option<f64>,
    tracing: std::cell::OnceCell<Tracing>,
    /// The last path that was looked up in the file, and where it is written.
    written: Option<(KeyPath, String)>,
}

impl Debugger {
    /// Forgets what it knew of a map that has been replaced.
    pub fn forget_map(&mut self) {
        (self.written, self.problem) = (None, None);
        self.tracing.take();
    }

    pub fn count(&mut self, stages: Stages) {
        self.counters.add(stages);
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

    fn plan_under_pointer(&self) -> Option<(Chart, Point)> {
        self.chart.zip(self.pointer).filter(|(chart, pointer)| chart.area.holds(&Bounds::at(*pointer)))
    }

    pub fn is_pointing_at_plan(&self) -> bool {
        self.plan_under_pointer().is_some()
    }

    /// The place on the plan under the pointer, on the storey nearest to the player's.
    pub fn destination(&self, world: &World) -> Option<Pose> {
        let ((chart, pointer), scene) = (self.plan_under_pointer()?, world.scene());
        let at = chart.point(pointer);
        let spot = scene.level.locate(scene.state, at, Some(world.feet().z), None)?;
        Some(Pose {
            at: Some(at.into()),
            sector: Some(scene.level.sectors[spot.sector].id.clone()),
            ..Pose::default()
        })
    }

    pub fn act(&mut self, action: Action, map: &Map) {
        let middle = self.view.map_or(0, |view| view.centre().x as u32);
        match action {
            Action::NextMode => {
                self.mode = [Mode::Minimap, Mode::Over, Mode::Beside, Mode::Off][self.mode as usize]
            }
            Action::Zoom(factor) if self.pointer.zip(self.panel_top).is_some_and(|(at, top)| at.y >= top) => {
                self.scroll = self.scroll.saturating_add_signed(if factor > 1.0 { -1 } else { 1 });
            }
            Action::Zoom(factor) => {
                let span = self.span_metres.unwrap_or(SPAN_METRES[0]);
                let zoomed = (span / factor).clamp(SPAN_METRES[1], SPAN_METRES[2]);
                self.span_metres = Some(zoomed);
                if let (Some((chart, pointer)), Some(centre)) = (self.plan_under_pointer(), self.centre) {
                    self.centre =
                        Some(chart.point(pointer) + (centre - chart.point(pointer)) * zoomed / span);
                }
            }
            Action::Pan(pixels) => {
                self.chart
                    .iter_mut()
                    .for_each(|chart| chart.centre = chart.point(chart.area.centre() - pixels));
                self.centre = self.chart.map(|chart| chart.centre);
            }
            Action::Follow => (self.centre, self.problem) = (None, None),
            Action::WholeMap => self.wants_whole_map = true,
            Action::HeadingUp => self.is_heading_up ^= true,
            Action::Grid => self.hides_grid ^= true,
            Action::NextProblem => {
                let problems = map.problems();
                self.problem = (!problems.is_empty())
                    .then(|| self.problem.map_or(0, |last| (last + 1) % problems.len()));
                let subject = Subject { map, world: None, camera: None, problems };
                self.centre =
                    self.problem.and_then(|index| subject.place_of(&problems[index])).or(self.centre);
                if self.problem.is_some() && matches!(self.mode, Mode::Off | Mode::Minimap) {
                    self.mode = Mode::Over;
                }
            }
            Action::NextShow => {
                self.show = Show::ALL.get(self.show.map_or(0, |show| show as usize + 1)).copied()
            }
            Action::Counters => self.shows_counters ^= true,
            Action::PickColumn => {
                self.column = self
                    .pointer
                    .filter(|at| self.view.is_some_and(|view| at.x < view.max.x))
                    .map(|at| at.x as u32)
                    .or(self.column)
            }
            Action::Inspect => self.column = self.column.xor(Some(middle)),
            Action::Deepen(by) => {
                self.record.deepest = Some(
                    self.record
                        .deepest
                        .map_or(0, |now| now.saturating_add_signed(by).min(self.seen.deepest + 1)),
                )
            }
        }
    }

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
        renderer.draw(scene, camera, frame, is_on.then_some(&mut self.record));
        let render = started.elapsed();
        if let Some(view) = self.view.filter(|_| is_on) {
            self.seen.gather(scene, &self.record);
            self.show.into_iter().for_each(|show| show.paint(scene, &self.record, frame));
            let subject =
                Subject { map, world: Some(world), camera: Some(*camera), problems: map.problems() };
            let mut layer = std::mem::take(&mut self.layer);
            layer.begin(frame.size());
            self.draw_over(&mut layer, &subject, world, view);
            layer.put_on(frame, renderer);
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
        if let Some(x) = self.column.map(|column| f64::from(column) + 0.5) {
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
        if let Some(plan) = &plan {
            plan.draw(canvas, has_grid);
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

    /// Where the player is, and what the picture means. Returns the area that it took.
    fn status(&self, canvas: &mut dyn Canvas, subject: &Subject, world: &World, within: Bounds) -> Bounds {
        let ([x, y, z], angle) = (world.player_position(), subject.camera.map_or(0.0, |camera| camera.angle));
        let mut lines = vec![
            (format!("player_sector {:.40}", world.player_sector()), Ink::TEXT),
            (format!("at {x:.2}, {y:.2}, {z:.2}  angle {angle:.0}"), Ink::FAINT),
        ];
        lines.extend(
            self.record.deepest.map(|deepest| (format!("drawn to portal depth {deepest}"), Ink::YELLOW)),
        );
        let width = (within.size().x / canvas.cell().x - 2.0).min(72.0) as usize;
        match self.problem.and_then(|index| Some((index, subject.problems.get(index)?))) {
            Some((index, problem)) => {
                lines.extend(notices::describe(index + 1, problem, &subject.map.source.text.name, width))
            }
            None if !subject.problems.is_empty() => lines
                .push((format!("problems: {}; J jumps to the next", subject.problems.len()), Ink::ORANGE)),
            None => {}
        }
        let Some(show) = self.show else { return canvas.card(within.min, within, &lines) };
        lines.push((format!("showing {}", show.name()), Ink::YELLOW));
        lines.extend((!show.key().is_empty()).then(|| (" ".repeat(30), Ink::TEXT)));
        let (card, cell) = (canvas.card(within.min, within, &lines), canvas.cell());
        let mut at = Point::new(card.min.x + cell.x, card.max.y - 1.25 * cell.y);
        for (name, ink) in show.key() {
            canvas.rect(area(at, Vector::new(1.5 * cell.x, cell.y)).grown(-1.0), ink);
            canvas.text(at + Vector::new(2.0 * cell.x, 0.0), &name, Ink::TEXT);
            at.x += canvas.text_size(&name).x + 3.0 * cell.x;
        }
        card
    }

    /// Says what is under the pointer, and where it is written.
    fn explain(&mut self, canvas: &mut Layer, map: &Map, world: &World, pointer: Point) {
        let origins = &map.compiled.origins;
        let (first, finding) = match self.plan_under_pointer() {
            Some((chart, _)) => {
                // No finer than the pointer can tell, so that it reads as a number to type.
                let step = chart.round_step(3.0);
                let at = chart.point(pointer).map(|value| figure((value / step).round() * step));
                (format!("[{}, {}]", at.x, at.y), pointer::on_plan(world, origins, &chart, pointer))
            }
            None => {
                let Some((finding, depth)) = pointer::in_view(world.scene(), origins, &self.record, pointer)
                else {
                    return;
                };
                (
                    format!("column {}, row {}, depth {depth:.2}", pointer.x as u32, pointer.y as u32),
                    Some(finding),
                )
            }
        };
        let mut lines = vec![(first, Ink::YELLOW)];
        if let Some(finding) = finding {
            let known = self.written.take().filter(|(path, _)| *path == finding.path);
            let (_, written) = self.written.insert(known.unwrap_or_else(|| {
                let line =
                    map.source.text.line_of(&finding.path).map_or(String::new(), |line| format!(":{line}"));
                let written = format!("{}{line}  {}", map.source.text.name, finding.path);
                log::info!("pointing at {}, {written}", finding.what);
                (finding.path, written)
            }));
            let width = (canvas.bounds().size().x / canvas.cell().x - 2.0) as usize;
            for (text, ink) in [(&finding.what, Ink::TEXT), (&*written, Ink::BLUE)] {
                lines.extend(wrap(text, width).into_iter().take(3).map(|line| (line, ink)));
            }
        }
        let (whole, size, gap) = (canvas.bounds(), canvas.card_size(&lines), canvas.cell().y);
        let below = pointer.y + gap + size.y < whole.max.y;
        canvas.clip(whole);
        canvas.card(pointer + Vector::new(gap, if below { gap } else { -gap - size.y }), whole, &lines);
    }
}
