//! One column, step by step: its ray on the plan, a view from the side, and a list of its hits.

use super::plan::Viewport;
use crate::geometry::{Bounds, Point, Segment, Vector, degrees_of};
use crate::level::{HeightRange, Scene};
use crate::render::fast::{Step, Strip};
use crate::ui::{Canvas, Paint, area, edges_of};

pub const RAY: Paint = Paint::hex(0xffffff);

pub struct Inspector<'a> {
    pub scene: Scene<'a>,
    pub strip: &'a Strip,
    /// Among those of the strip.
    pub column: usize,
}

impl Inspector<'_> {
    fn steps(&self) -> impl Iterator<Item = Step> + Clone {
        self.strip.steps_of(self.column).filter(|step| step.wall.is_some())
    }

    fn point(&self, step: &Step, depth: f64) -> Point {
        self.strip.view(step).eye.at + self.strip.view(step).direction(self.strip.k(self.column)) * depth
    }

    pub fn draw_ray(&self, canvas: &mut dyn Canvas, chart: &Viewport, width: f64, ink: Paint) {
        for ref step in self.steps() {
            canvas.line(
                chart.line(Segment::new(self.point(step, step.near), self.point(step, step.far))),
                width,
                ink,
            );
        }
    }

    pub fn mark_hits(&self, canvas: &mut dyn Canvas, chart: &Viewport) {
        let radius = 3.0 * canvas.weight();
        self.draw_ray(canvas, chart, radius / 2.0, RAY);
        self.steps().for_each(|step| canvas.dot(chart.pixel(self.point(&step, step.far)), radius, RAY));
    }

    /// A heading, and a line for each hit. "raw" is along the ray, and "depth" is after the cosine correction.
    pub fn table(&self) -> Vec<String> {
        let direction = self.strip.camera_view().direction(self.strip.k(self.column));
        let level = self.scene.level;
        let heading = format!(
            "{:>2} {:12} {:>4} {:>4} {:>8} {:>8}  rows",
            "", "sector", "wall", "quad", "raw", "depth"
        );
        let line = |(number, step): (usize, Step)| {
            let sector = &level.sectors[step.sector];
            let wall = step.wall.map_or(0, |wall| wall.0 - sector.walls.start);
            let quadrant = ["I", "II", "III", "IV"][(degrees_of(
                self.strip.view(&step).direction(self.strip.k(self.column)),
            )
            .rem_euclid(360.0)
                / 90.0) as usize
                % 4];
            let raw = step.far * direction.norm();
            let top = self.strip.open_rows(&step).top;
            let bottom = self.strip.open_rows(&step).bottom - 1;
            format!(
                "{:>2} {:12.12} {wall:>4} {quadrant:>4} {raw:>8.2} {:>8.2}  {top}-{bottom}",
                number + 1,
                sector.id,
                step.far
            )
        };
        std::iter::once(heading).chain(self.steps().enumerate().map(line)).collect()
    }

    /// The list on the left of `panel`, and the side view on its right. Returns how far the list is scrolled.
    pub fn draw_panel(&self, canvas: &mut dyn Canvas, panel: Bounds, scroll: usize) -> usize {
        canvas.clip(panel);
        canvas.rect(panel, Paint::BACKGROUND.faded(0.95));
        let direction = self.strip.camera_view().direction(self.strip.k(self.column));
        let cell = canvas.cell();
        let angle = degrees_of(direction).rem_euclid(360.0);
        let cosine = 1.0 / direction.norm();
        let mut lines = vec![(
            format!(
                "column {}, at {angle:.1}°: depth = raw × {cosine:.4}",
                self.strip.columns.start as usize + self.column
            ),
            Paint::YELLOW,
        )];
        lines.extend(
            self.table()
                .into_iter()
                .enumerate()
                .map(|(index, line)| (line, if index == 0 { Paint::FAINT } else { Paint::TEXT })),
        );
        let room = ((panel.size().y / cell.y - 0.5) as usize).max(5);
        let scroll = scroll.min(lines.len().saturating_sub(room));
        lines.drain(2..2 + scroll);
        if lines.len() > room {
            let more = format!("   and {} more", lines.len() + 1 - room);
            lines.splice(room - 1.., [(more, Paint::FAINT)]);
        }
        let list = canvas.card(panel.min, panel, &lines);
        self.draw_side(
            canvas,
            Bounds { min: Point::new(list.max.x, panel.min.y), max: panel.max }.expanded(-cell.x),
        );
        scroll
    }

    /// Floors and ceilings along the ray, and the opening that narrows between them.
    fn draw_side(&self, canvas: &mut dyn Canvas, within: Bounds) {
        let eye = self.strip.camera_view().eye;
        let lens = self.strip.projection;
        let gap = |step: &Step, depth: f64| {
            self.scene.state.sectors[step.sector]
                .heights_at(self.point(step, depth))
                .raised(eye.z - self.strip.view(step).eye.z)
        };
        let ends = |step: &Step| [step.near, step.far].map(|depth| (depth, gap(step, depth)));
        let corners = self
            .steps()
            .flat_map(|step| ends(&step))
            .flat_map(|(depth, gap)| [gap.bottom, gap.top].map(|z| Bounds::at(Point::new(depth, z))));
        let extent: Bounds = corners.collect();
        let scale = within.size().component_div(&extent.size().add_scalar(1e-9));
        let pixel = |depth: f64, z: f64| {
            Point::new(within.min.x + depth * scale.x, within.max.y - (z - extent.min.y) * scale.y)
        };
        let shape = |[(near, entry), (far, exit)]: [(f64, HeightRange); 2]| {
            [pixel(near, entry.bottom), pixel(far, exit.bottom), pixel(far, exit.top), pixel(near, entry.top)]
        };
        let mut last_label = f64::NEG_INFINITY;
        for (number, ref step) in self.steps().enumerate() {
            let room = shape(ends(step));
            canvas.fill(&edges_of(&room).collect::<Vec<_>>(), Paint::FLOOR);
            let edge = |row: i32, depth: f64| eye.z + (lens.slope(row) + 0.5 / lens.rows_per_slope) * depth;
            let open = |depth: f64| {
                (
                    depth,
                    HeightRange {
                        bottom: edge(self.strip.open_rows(step).bottom, depth),
                        top: edge(self.strip.open_rows(step).top, depth),
                    }
                    .intersection(gap(step, depth)),
                )
            };
            // The opening bends where it meets the floor or the ceiling, so it is drawn in slices.
            let depth = |slice: u8| step.near + (step.far - step.near) * f64::from(slice) / 16.0;
            let slices = (0..16)
                .map(|slice| [open(depth(slice)), open(depth(slice + 1))])
                .filter(|ends| ends.iter().all(|end| end.1.height() >= 0.0));
            canvas.fill(
                &slices.flat_map(|ends| edges_of(&shape(ends)).collect::<Vec<_>>()).collect::<Vec<_>>(),
                Paint::YELLOW.faded(0.3),
            );
            let is_solid = step.wall.is_some_and(|wall| self.scene.level.walls[wall].openings.is_empty());
            canvas.line(
                Segment::new(room[1], room[2]),
                1.5,
                if is_solid { Paint::TEXT } else { Paint::BLUE },
            );
            [[0, 1], [3, 2]]
                .iter()
                .for_each(|&[a, b]| canvas.line(Segment::new(room[a], room[b]), 1.5, Paint::TEXT));
            let text = (number + 1).to_string();
            let label =
                area(room[2] - Vector::new(canvas.text_size(&text).x + 2.0, -1.0), canvas.text_size(&text));
            if label.min.x > last_label {
                canvas.text(label.min, &text, Paint::TEXT);
                last_label = label.max.x;
            }
        }
        canvas.dot(pixel(0.0, eye.z), 3.0 * canvas.weight(), RAY);
    }
}
