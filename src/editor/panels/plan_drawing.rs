//! Draws the plan: the grid, the compiled level in grey, and the entries that can be edited over it.

use std::collections::HashSet;

use egui::{Align2, Color32, FontId, Painter, Stroke, vec2};

use super::plan_view::PlanView;
use crate::editor::items::Item;
use crate::editor::workspace::Workspace;
use crate::geometry::{Curve, Point, heading};

const BACKGROUND: Color32 = Color32::from_rgb(16, 20, 28);
const GRID: Color32 = Color32::from_rgb(31, 37, 49);
const PORTAL: Color32 = Color32::from_rgb(50, 110, 170);
const COMPILED: Color32 = Color32::from_rgb(84, 94, 112);
pub const HIGHLIGHT: Color32 = Color32::from_rgb(255, 176, 32);
/// The lines of the grid are at least this many points apart.
const MIN_GRID_SPACING: f64 = 10.0;
/// A shape that is smaller than this many points has no handles and no label.
const MIN_DETAILED_SIZE: f64 = 48.0;

pub struct PlanPainter {
    pub painter: Painter,
    pub view: PlanView,
}

fn color_of(item: &Item) -> Color32 {
    match item.address.kind() {
        "sectors" => Color32::from_gray(225),
        "slabs" | "push_walls" => Color32::from_rgb(204, 121, 167),
        "openings" => Color32::from_rgb(86, 180, 233),
        "lights" => Color32::from_rgb(240, 228, 66),
        "instances" => Color32::from_rgb(170, 150, 255),
        "player" => Color32::WHITE,
        _ => Color32::from_rgb(0, 190, 140),
    }
}

impl PlanPainter {
    pub fn draw_map(&self, workspace: &Workspace) {
        self.painter.rect_filled(self.view.area, 0.0, BACKGROUND);
        self.draw_grid(workspace.grid());
        let visible = self.view.visible();
        // The compiled walls show what has no shape of its own here, such as copies and the contents of instances.
        if let Some(level) = workspace.build.as_ref().and_then(|build| build.map.level()) {
            let is_visible =
                |curve: &Curve| curve.bounds().intersects(&visible) && curve.length() * self.view.zoom > 2.0;
            for curve in level.walls.iter().map(|wall| wall.curve).filter(is_visible) {
                self.curve(curve, Stroke::new(1.0, COMPILED));
            }
        }
        let selection: HashSet<_> = workspace.selection.iter().collect();
        let shown = workspace.items.iter().filter(|item| item.bounds.intersects(&visible));
        let (selected, others): (Vec<&Item>, Vec<&Item>) =
            shown.partition(|item| selection.contains(&item.address));
        others.iter().for_each(|item| self.draw_item(item, color_of(item)));
        self.draw_portals(workspace);
        selected.iter().for_each(|item| self.draw_item(item, HIGHLIGHT));

        // Of the shapes that have their labels in the same place, only the first gets one.
        let mut labelled = HashSet::new();
        for item in selected
            .iter()
            .chain(&others)
            .filter(|item| item.bounds.size().min() * self.view.zoom > MIN_DETAILED_SIZE)
        {
            let corner =
                self.view.to_screen(Point::new(item.bounds.min.x, item.bounds.max.y)) + vec2(5.0, 4.0);
            if let Some(id) = workspace.project.draft().get(&item.address)["id"].as_str()
                && labelled.insert([corner.x as i32, corner.y as i32])
            {
                self.painter.text(
                    corner,
                    Align2::LEFT_TOP,
                    format!("{id:.24}"),
                    FontId::proportional(11.0),
                    Color32::GRAY,
                );
            }
        }
    }

    /// Marks the walls that are open, over the outlines that they belong to.
    fn draw_portals(&self, workspace: &Workspace) {
        let Some(level) = workspace.build.as_ref().and_then(|build| build.map.level()) else { return };
        let visible = self.view.visible();
        let portals = level.walls.iter().filter(|wall| !wall.openings.is_empty() && !wall.is_slab_side);
        for wall in portals.filter(|wall| wall.curve.bounds().intersects(&visible)) {
            self.curve(wall.curve, Stroke::new(1.5, PORTAL));
        }
    }

    fn draw_grid(&self, grid: f64) {
        let spacing = grid * (MIN_GRID_SPACING / (grid * self.view.zoom)).log2().ceil().max(0.0).exp2();
        let visible = self.view.visible();
        let lines = |axis: usize| {
            let first = (visible.min[axis] / spacing).ceil();
            (0..=(visible.size()[axis] / spacing) as u32).map(move |line| {
                self.view.to_screen(Point::new(1.0, 1.0) * (first + f64::from(line)) * spacing)
            })
        };
        lines(0).for_each(|at| _ = self.painter.vline(at.x, self.view.area.y_range(), (1.0, GRID)));
        lines(1).for_each(|at| _ = self.painter.hline(self.view.area.x_range(), at.y, (1.0, GRID)));
    }

    fn draw_item(&self, item: &Item, color: Color32) {
        item.walls.iter().for_each(|&wall| self.curve(wall, Stroke::new(1.5, color)));
        if item.is_marker() {
            self.marker(item.handles[0], item.angle, color);
        } else if item.bounds.size().max() * self.view.zoom > MIN_DETAILED_SIZE {
            item.handles
                .iter()
                .for_each(|&handle| _ = self.painter.circle_filled(self.view.to_screen(handle), 2.5, color));
        }
    }

    pub fn marker(&self, at: Point, angle: Option<f64>, color: Color32) {
        let centre = self.view.to_screen(at);
        self.painter.circle(centre, 4.5, BACKGROUND, (2.0, color));
        if let Some(direction) = angle.map(heading) {
            self.painter.line_segment(
                [centre, centre + 12.0 * vec2(direction.x as f32, -direction.y as f32)],
                (2.0, color),
            );
        }
    }

    pub fn curve(&self, curve: Curve, stroke: Stroke) {
        let error = (0.3 / self.view.zoom).max(curve.length() * 1e-4);
        for chord in curve.chords(error) {
            self.painter.line_segment([chord.a, chord.b].map(|end| self.view.to_screen(end)), stroke);
        }
    }

    /// Writes a measurement beside a point.
    pub fn note(&self, at: Point, text: String) {
        self.painter.text(
            self.view.to_screen(at) + vec2(14.0, -10.0),
            Align2::LEFT_BOTTOM,
            text,
            FontId::proportional(13.0),
            HIGHLIGHT,
        );
    }
}
