//! Draws the plan: the grid, the compiled level in grey, and the entries that can be edited over it.

use std::collections::HashSet;

use egui::{Align2, Color32, FontId, Painter, Vec2, vec2};

use super::background::Background;
use super::plan_view::PlanView;
use crate::editor::items::Item;
use crate::editor::workspace::Workspace;
use crate::geometry::{Bounds, Curve, Point, Segment, heading};
use crate::level::Level;
use crate::ui::{Canvas, Paint};

const GRID: Paint = Paint::hex(0x1f2531);
const PORTAL: Paint = Paint::hex(0x326eaa);
const COMPILED: Paint = Paint::hex(0x545e70);
const FLOOR: Paint = Paint::hex(0x8ca0c8).faded(0.09);
pub const HIGHLIGHT: Paint = Paint::hex(0xffb020);
/// The lines of the grid are at least this many points apart.
const MIN_GRID_SPACING: f64 = 10.0;
/// A shape that is smaller than this many points has no handles and no label.
const MIN_DETAILED_SIZE: f64 = 48.0;
/// A marker shrinks with the zoom, so as not to hide the map, until its radius is the first of these numbers of points.
const MARKER_RADII: [f64; 2] = [1.5, 5.5];
const MARKER_RADIUS_METRES: f64 = 0.5;

pub struct PlanPainter<'a, 'b> {
    /// Text is the UI library's, so that it matches the widgets.
    pub text_painter: Painter,
    pub background: &'a mut Background<'b>,
    pub view: PlanView,
    pub metre: f64,
}

fn paint_of(item: &Item) -> Paint {
    match item.address.kind() {
        "sectors" => Paint::hex(0xe1e1e1),
        "slabs" | "push_walls" => Paint::PURPLE,
        "openings" => Paint::BLUE,
        "lights" => Paint::YELLOW,
        "instances" => Paint::hex(0xaa96ff),
        "player" => Paint::TEXT,
        _ => Paint::hex(0x00be8c),
    }
}

impl PlanPainter<'_, '_> {
    pub fn draw_map(&mut self, workspace: &Workspace) {
        let [min, max] = [self.view.area.min, self.view.area.max].map(|corner| self.background.pixel(corner));
        self.background.shapes.clip(Bounds { min, max });
        self.background.shapes.rect(Bounds { min, max }, Paint::BACKGROUND);
        self.draw_grid(workspace.grid());

        let visible = self.view.visible();
        let shown = workspace.items.iter().filter(|item| item.bounds.intersects(&visible));
        let (selected, others): (Vec<&Item>, Vec<&Item>) =
            shown.partition(|item| workspace.selection.contains(&item.address));
        for room in others.iter().filter(|item| item.address.kind() == "sectors") {
            self.fill(room, FLOOR);
        }
        for item in &selected {
            self.fill(item, HIGHLIGHT.faded(0.12));
        }
        // The compiled walls show what has no shape of its own here, such as copies and the contents of instances.
        let level = workspace.build.as_ref().and_then(|build| build.map.level());
        if let Some(level) = level {
            self.draw_compiled_walls(level, false);
        }
        for item in others.iter().filter(|item| !item.is_marker()) {
            self.draw_item(item, paint_of(item));
        }
        if let Some(level) = level {
            self.draw_compiled_walls(level, true);
        }
        for item in others.iter().filter(|item| item.is_marker()) {
            self.draw_item(item, paint_of(item));
        }
        for item in &selected {
            self.draw_item(item, HIGHLIGHT);
        }
        let selected_wall = workspace
            .selected_wall
            .as_ref()
            .and_then(|(entry, wall)| selected.iter().find(|item| item.address == *entry)?.walls.get(*wall));
        self.curves(selected_wall.copied(), 4.0, HIGHLIGHT);
        self.draw_labels(workspace, selected.into_iter().chain(others));
    }

    /// Draws either the walls that are open, or all the others.
    fn draw_compiled_walls(&mut self, level: &Level, open: bool) {
        let view = self.view;
        self.view = view.of_map();
        let visible = self.view.visible();
        let walls =
            level.walls.iter().filter(|wall| open == (!wall.openings.is_empty() && !wall.is_slab_side));
        let curves = walls.map(|wall| wall.curve).filter(|curve| curve.bounds().intersects(&visible));
        self.curves(curves, 1.0, if open { PORTAL } else { COMPILED });
        self.view = view;
    }

    fn draw_grid(&mut self, grid: f64) {
        let spacing = grid * (MIN_GRID_SPACING / (grid * self.view.zoom)).log2().ceil().max(0.0).exp2();
        let visible = self.view.visible();
        for axis in 0..2 {
            let first = (visible.min[axis] / spacing).ceil();
            let lines = (0..=(visible.size()[axis] / spacing) as u32).map(|line| {
                let mut ends = [visible.min, visible.max];
                for end in &mut ends {
                    end[axis] = (first + f64::from(line)) * spacing;
                }
                Curve::arc(ends[0], ends[1], 0.0)
            });
            self.curves(lines, 1.0, GRID);
        }
    }

    fn is_detailed(&self, item: &Item) -> bool {
        item.bounds.size().max() * self.view.zoom > MIN_DETAILED_SIZE
    }

    fn draw_item(&mut self, item: &Item, paint: Paint) {
        self.curves(item.walls.iter().chain(&item.holes).copied(), 1.0, paint);
        if item.is_marker() {
            self.marker(item.handles[0], item.angle, paint);
        } else if self.is_detailed(item) {
            let radius = self.marker_radius() / 2.0;
            for &handle in &item.handles {
                self.dot(handle, radius, paint);
            }
        }
    }

    /// Names the larger shapes. Of those that have their labels in the same place, only the first gets one.
    fn draw_labels<'i>(&self, workspace: &Workspace, items: impl Iterator<Item = &'i Item>) {
        let mut labelled = HashSet::new();
        for item in items.filter(|item| item.bounds.size().min() * self.view.zoom > MIN_DETAILED_SIZE) {
            let [a, b] = [item.bounds.min, item.bounds.max].map(self.view.to_screen());
            let corner = a.min(b) + vec2(5.0, 4.0);
            if let Some(id) = workspace.project.draft().get(&item.address)["id"].as_str()
                && labelled.insert([corner.x as i32, corner.y as i32])
            {
                let font = FontId::proportional(11.0);
                self.text_painter.text(corner, Align2::LEFT_TOP, format!("{id:.24}"), font, Color32::GRAY);
            }
        }
    }

    fn marker_radius(&self) -> f64 {
        (MARKER_RADIUS_METRES * self.metre * self.view.zoom).clamp(MARKER_RADII[0], MARKER_RADII[1])
    }

    pub fn marker(&mut self, at: Point, angle: Option<f64>, paint: Paint) {
        let radius = self.marker_radius();
        if let Some(direction) = angle.map(heading) {
            self.curves(
                [Curve::arc(at, at + direction * 2.2 * radius / self.view.zoom, 0.0)],
                0.35 * radius,
                paint,
            );
        }
        self.dot(at, radius, paint);
        if radius > 2.0 * MARKER_RADII[0] {
            self.dot(at, 0.6 * radius, Paint::BACKGROUND);
        }
    }

    fn dot(&mut self, at: Point, radius: f64, paint: Paint) {
        let centre = self.background.pixel(self.view.to_screen()(at));
        self.background.shapes.dot(centre, radius * self.background.pixels_per_point, paint);
    }

    /// Returns the straight lines, in pixels, that follow some curves.
    fn lines(&self, curves: impl IntoIterator<Item = Curve>) -> Vec<Segment> {
        let to_screen = self.view.to_screen();
        let to_pixel = |point: Point| self.background.pixel(to_screen(point));
        let chords = curves
            .into_iter()
            .flat_map(|curve| curve.chords((0.3 / self.view.zoom).max(curve.length() * 1e-4)));
        chords.map(|chord| Segment::new(to_pixel(chord.a), to_pixel(chord.b))).collect()
    }

    /// Draws some curves, with a width in points.
    pub fn curves(&mut self, curves: impl IntoIterator<Item = Curve>, width: f64, paint: Paint) {
        for line in self.lines(curves) {
            self.background.shapes.line(line, width * self.background.pixels_per_point, paint);
        }
    }

    fn fill(&mut self, item: &Item, paint: Paint) {
        if item.walls.len() > 1 {
            self.background.shapes.fill(&self.lines(item.walls.iter().copied()), paint);
        }
    }

    /// Writes a measurement beside a point.
    pub fn note(&self, at: Point, offset: Vec2, text: String) {
        let position = self.view.to_screen()(at) + offset;
        self.text_painter.text(
            position,
            Align2::LEFT_BOTTOM,
            text,
            FontId::proportional(13.0),
            Color32::ORANGE,
        );
    }
}
