//! Draws the legend, which explains the plan's colours.

use super::Plan;
use super::contents::{CREATURE, TRIGGER};
use super::drawing::{
    DRAWN, FACES_AWAY, IMPASSABLE, LINK, MIRROR, PANEL, PLAYER_SECTOR, PORTAL, SOLID, draw_dashed_line,
};
use super::splitters::SPLITTER;
use crate::geometry::{Bounds, Point, Segment, Vector};
use crate::ui::{Canvas, Paint};

/// The sample that is drawn in front of an entry's text.
#[derive(Clone, Copy, PartialEq)]
enum Swatch {
    /// A solid line with a width. A wide line stands for a filled area.
    Line(Paint, f64),
    Dashed(Paint),
    /// The entry explains a label, so it has only text.
    Blank,
}

impl Plan<'_> {
    /// Draws the legend along the bottom of the viewport, and returns the area that it covers.
    pub fn draw_legend(&self, canvas: &mut dyn Canvas) -> Bounds {
        let cell = canvas.cell();
        let within = self.viewport.area;

        // The entries flow from left to right, and wrap like words.
        let mut cursor = Vector::zeros();
        let mut layout = Vec::new();
        for (text, swatch) in self.legend_entries() {
            let extra_cells = if swatch == Swatch::Blank { 1.0 } else { 4.5 };
            let width = canvas.text_size(text).x + extra_cells * cell.x;
            if cursor.x + width > within.size().x && cursor.x > 0.0 {
                cursor = Vector::new(0.0, cursor.y + cell.y);
            }
            layout.push((cursor, text, swatch));
            cursor.x += width;
        }

        let top = within.max.y - cursor.y - 1.25 * cell.y;
        let legend = Bounds { min: Point::new(within.min.x, top), max: within.max };
        canvas.rect(legend, Paint::BACKGROUND.faded(0.9));
        for (offset, text, swatch) in layout {
            let top_left = legend.min + offset + Vector::new(cell.x, 0.125 * cell.y);
            self.draw_legend_entry(canvas, top_left, text, swatch);
        }
        legend
    }

    fn draw_legend_entry(&self, canvas: &mut dyn Canvas, top_left: Point, text: &str, swatch: Swatch) {
        let cell = canvas.cell();
        let sample = Segment::new(
            top_left + Vector::new(0.3 * cell.x, cell.y / 2.0),
            top_left + Vector::new(2.0 * cell.x, cell.y / 2.0),
        );
        match swatch {
            Swatch::Line(paint, width) => canvas.line(sample, width * canvas.weight(), paint),
            Swatch::Dashed(paint) => draw_dashed_line(canvas, sample, &self.viewport, paint),
            Swatch::Blank => {}
        }
        let indent = if swatch == Swatch::Blank { 0.0 } else { 3.0 * cell.x };
        canvas.text(top_left + Vector::new(indent, 0.0), text, Paint::FAINT);
    }

    /// Returns the entries of the legend, without those for features that this plan lacks.
    fn legend_entries(&self) -> Vec<(&'static str, Swatch)> {
        let mut entries = vec![
            ("wall", Swatch::Line(SOLID, 2.0)),
            ("portal", Swatch::Line(PORTAL, 1.0)),
            ("can't pass", Swatch::Line(IMPASSABLE, 2.0)),
            ("panel, thing", Swatch::Line(PANEL, 2.0)),
            ("player_sector", Swatch::Line(PLAYER_SECTOR, 10.0)),
        ];
        if let Some(level) = self.subject.map.level() {
            // A level has a sprite for the player only if it has a link or a mirror to see the player through.
            if level.player_sprite.is_some() {
                entries.push(("link", Swatch::Line(LINK, 3.6)));
                entries.push(("mirror", Swatch::Line(MIRROR, 3.6)));
            }
            if level.kinds.iter().any(|kind| kind.is_in_use && kind.is_creature) {
                entries.push(("creature", Swatch::Line(CREATURE, 4.0)));
            }
        }
        if !self.geometry.trigger_marks.is_empty() {
            entries.push(("trigger, target", Swatch::Line(TRIGGER, 1.0)));
        }
        if let Some(world) = self.subject.world.filter(|_| self.has_splitters) {
            let is_divided = !world.scene().level.sectors[world.feet().sector].bsp.is_one_leaf();
            let text = if is_divided { "splitter" } else { "no splitters: too few walls" };
            entries.push((text, Swatch::Line(SPLITTER, 2.0)));
        }
        if self.stats.is_some() {
            entries.extend([
                ("floor seen", Swatch::Line(Paint::YELLOW.faded(0.35), 10.0)),
                ("drawn", Swatch::Line(DRAWN, 1.0)),
                ("faces away", Swatch::Dashed(FACES_AWAY)),
                ("id (portal depth), floor..ceiling", Swatch::Blank),
            ]);
        } else {
            entries.push(("id, floor..ceiling", Swatch::Blank));
        }
        entries
    }
}
