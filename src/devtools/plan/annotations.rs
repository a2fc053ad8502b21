//! Draws the text on the plan: the marks of the map's errors and warnings, and the labels of sectors, around the legend
//! and the grid.

use std::cmp::Reverse;

use super::labels::MAX_ID_CHARACTERS;
use super::{Labels, Plan};
use crate::geometry::{Bounds, Point, Vector};
use crate::level::{Scene, SectorId};
use crate::map::tidy_number;
use crate::ui::{Canvas, Paint, area};

/// Only this many sectors are labelled, since more labels would hide the plan.
const MAX_SECTOR_LABELS: usize = 150;
/// The legend is drawn only on a plan that is taller than this many lines of text.
const MIN_LINES_FOR_LEGEND: f64 = 16.0;
/// A sector is labelled only if its longer side on the screen exceeds the height of this many lines of text.
const MIN_SECTOR_LINES: f64 = 2.0;
/// The height that text needs, including a margin, as a multiple of its own height.
const LINE_SPACING: f64 = 1.1;
/// A label may be this many times as wide as its sector.
const MAX_LABEL_OVERHANG: f64 = 1.3;
/// The labels of dimmed sectors keep this much opacity, so that they can still be read.
const MIN_LABEL_OPACITY: f32 = 0.6;

/// A sector that is large enough on the screen for a label.
struct LabelCandidate {
    sector: SectorId,
    opacity: f32,
    /// The point on the map at which the label is centred.
    anchor: Point,
    /// The number of lines of text that fit between the walls around the label's centre.
    lines_that_fit: f64,
}

impl Plan<'_> {
    /// Draws all the text, from the most important kind to the least. Each kind uses the space that is still free.
    pub fn annotate(&self, canvas: &mut dyn Canvas, labels: &mut Labels, has_grid: bool) {
        canvas.clip(self.viewport.area);
        if self.viewport.area.size().y > MIN_LINES_FOR_LEGEND * canvas.cell().y {
            labels.reserve(self.draw_legend(canvas));
        }
        self.mark_problems(canvas, labels);
        if has_grid {
            self.viewport.label_grid(canvas, labels);
        }
        self.label_creatures_and_triggers(canvas, labels);
        self.label_sectors(canvas, labels);
    }

    /// Draws a ring around each of the map's errors and warnings, and its number and code if there is space for them.
    pub fn mark_problems(&self, canvas: &mut dyn Canvas, labels: &mut Labels) {
        let radius = 8.0 * canvas.weight();
        for (index, problem) in self.subject.problems.iter().enumerate() {
            let Some(position) = self.subject.position_of(problem) else { continue };
            let centre = self.viewport.pixel(position);
            let width = if problem.is_error() { 3.5 } else { 2.0 };
            canvas.ring(centre, radius, width * canvas.weight(), Paint::RED);

            let text = format!("{} {}", index + 1, problem.code());
            let offset = Vector::new(radius + 4.0, -canvas.cell().y / 2.0);
            let label = area(centre + offset, canvas.text_size(&text));
            if labels.claim(label) {
                canvas.rect(label.expanded(1.0), Paint::RED);
                canvas.text(label.min, &text, Paint::TEXT);
            }
        }
    }

    /// Labels each sector with its id, its portal depth and its heights, as far as space allows.
    fn label_sectors(&self, canvas: &mut dyn Canvas, labels: &mut Labels) {
        let Some(world) = self.subject.world else { return };
        let cell = canvas.cell();
        if let Some(camera) = self.subject.camera {
            let player = self.viewport.pixel(Point::new(camera.eye[0], camera.eye[1]));
            labels.reserve(Bounds::at(player).expanded(cell.x));
        }

        // The player's sector comes first, then the sectors that are not dimmed, and then those with the most space.
        let mut candidates = self.label_candidates(world.scene(), cell.y);
        candidates.sort_by_key(|&LabelCandidate { sector, opacity, lines_that_fit, .. }| {
            (sector != world.feet().sector, opacity < 1.0, Reverse(lines_that_fit as u32), sector)
        });
        for candidate in candidates.iter().take(MAX_SECTOR_LABELS) {
            self.label_sector(canvas, labels, world.scene(), candidate);
        }
    }

    /// Returns the sectors in the viewport that have space for at least one line of text.
    fn label_candidates(&self, Scene { level, .. }: Scene, line_height: f64) -> Vec<LabelCandidate> {
        let visible = self.viewport.visible_bounds();
        let in_lines = |units: f64| units * self.viewport.pixels_per_unit / line_height;
        let is_large = |extent: f64| in_lines(extent) > MIN_SECTOR_LINES;
        let found =
            level.sector_bvh.search(|bounds| is_large(bounds.size().max()) && bounds.intersects(&visible));

        let mut candidates = Vec::new();
        for sector in found.map(|item| SectorId(item as u32)) {
            if is_large(self.geometry.sectors[sector].extent)
                && let Some((anchor, clearance)) = self.geometry.label_anchor(level, sector)
            {
                let lines_that_fit = 2.0 * in_lines(clearance);
                if lines_that_fit > LINE_SPACING {
                    let opacity = self.sector_opacity(sector);
                    candidates.push(LabelCandidate { sector, opacity, anchor, lines_that_fit });
                }
            }
        }
        candidates
    }

    /// Draws both lines of a sector's label if there is space for them, or else only the first, or else nothing.
    fn label_sector(
        &self,
        canvas: &mut dyn Canvas,
        labels: &mut Labels,
        scene: Scene,
        label: &LabelCandidate,
    ) {
        let sector = label.sector;
        let mut title: String = scene.level.sectors[sector].id.chars().take(MAX_ID_CHARACTERS).collect();
        if let Some(depth) = self.stats.and_then(|stats| stats.portal_depths.get(&sector)) {
            title += &format!(" ({depth})");
        }
        let heights = scene.state.sectors[sector].heights_at(label.anchor);
        let heights = format!("{}..{}", tidy_number(heights.bottom), tidy_number(heights.top));
        let all_lines = [(title, Paint::TEXT), (heights, Paint::FAINT)];

        let cell = canvas.cell();
        let card_padding = Vector::new(2.0 * cell.x, 0.5 * cell.y);
        let sector_width = self.geometry.sectors[sector].extent * self.viewport.pixels_per_unit;
        for lines in [&all_lines[..], &all_lines[..1]] {
            let size = canvas.card_size(lines) - card_padding;
            if size.x < MAX_LABEL_OVERHANG * sector_width
                && lines.len() as f64 * LINE_SPACING < label.lines_that_fit
                && let Some(claimed) = self.claim_label_area(labels, scene, label, size)
            {
                return draw_centred_lines(canvas, claimed, lines, label.opacity.max(MIN_LABEL_OPACITY));
            }
        }
    }

    /// Claims a free area for a label at its anchor, just below it or just above it. The area must be inside the
    /// viewport, and its centre must be inside the sector.
    fn claim_label_area(
        &self,
        labels: &mut Labels,
        scene: Scene,
        label: &LabelCandidate,
        size: Vector,
    ) -> Option<Bounds> {
        for shift in [0.0, LINE_SPACING, -LINE_SPACING] {
            let offset = Vector::new(-size.x / 2.0, size.y * (shift - 0.5));
            let bounds = area(self.viewport.pixel(label.anchor) + offset, size);
            if self.viewport.area.contains(&bounds)
                && scene.level.contains(label.sector, self.viewport.point(bounds.centre()))
                && labels.claim(bounds)
            {
                return Some(bounds);
            }
        }
        None
    }
}

/// Draws lines of text from the top of an area, each centred and on its own dark background.
fn draw_centred_lines(canvas: &mut dyn Canvas, within: Bounds, lines: &[(String, Paint)], opacity: f32) {
    for (row, (text, paint)) in lines.iter().enumerate() {
        let size = canvas.text_size(text);
        let top_left = Point::new(within.centre().x - size.x / 2.0, within.min.y + row as f64 * size.y);
        canvas.rect(area(top_left, size), Paint::BACKGROUND.faded(0.45));
        canvas.text(top_left, text, paint.faded(opacity));
    }
}
