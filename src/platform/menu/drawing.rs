//! Lays out and draws the page of a menu.

use super::screens::Screen;
use super::{Choice, Menu, Row};
use crate::game::hud::painter::{CENTRE, LEFT, Painter, RIGHT, opaque};
use crate::geometry::{Bounds, Point, Vector};
use crate::level::HudStyle;
use crate::render::fast::Blit;
use crate::ui::{Canvas, area};
use crate::{Frame, Renderer};

/// These sizes are in the painter's units.
const TITLE_SIZE: f64 = 92.0;
const HEADING_SIZE: f64 = 56.0;
const TEXT_SIZE: f64 = 30.0;
const SMALL_SIZE: f64 = 24.0;
const ROW_HEIGHT: f64 = 44.0;
const THUMBNAIL_ROW_HEIGHT: f64 = 66.0;
const PLAIN_WIDTH: f64 = 380.0;
const TABLE_WIDTH: f64 = 760.0;
const GAP: f64 = 20.0;
/// A setting's value and its arrows take this fraction of the row's width.
const VALUE_FRACTION: f64 = 0.36;

/// Returns the x left of which a click lowers a setting.
pub fn middle_of_value(row: Bounds) -> f64 {
    row.max.x - VALUE_FRACTION * row.size().x / 2.0
}

impl Menu {
    pub fn draw(&mut self, style: &HudStyle, frame: &mut Frame, renderer: &mut Renderer) {
        let is_title = self.screen() == Some(&Screen::Title);
        let selected = self.selected();
        let Self { page, layer, message, first_row, row_areas, .. } = self;
        let width = frame.size()[0];
        let mut painter = layer.begin(style, frame.size(), width);
        let view = painter.view;
        let gap = GAP * painter.unit;
        if let Some(texture) = &page.background {
            // The image covers the window, and whatever sticks out is cut off.
            let texels = Vector::from(texture.size.map(f64::from));
            let size = texels * view.size().component_div(&texels).max();
            renderer.blit(
                frame,
                width,
                &Blit { texture, area: area(view.centre() - size / 2.0, size), gains: [1.0; 3] },
            );
        } else {
            painter.shapes().rect(view, opaque(style.background).faded(if is_title { 0.45 } else { 0.8 }));
        }

        let text_width = (900.0 * painter.unit).min(view.size().x - 2.0 * gap);
        let room = |fraction: f64| Vector::new(text_width, fraction * view.size().y);
        let blocks = [
            (
                painter.fit(&page.heading, if is_title { TITLE_SIZE } else { HEADING_SIZE }, room(0.3)),
                style.accent,
            ),
            (painter.fit(&page.text, TEXT_SIZE, room(0.48)), style.text),
            (painter.fit(&page.footnote, SMALL_SIZE, room(0.1)), style.accent),
        ];
        let blocks = blocks.iter().filter(|(block, _)| block.size.y > 0.0);
        let text_height: f64 = blocks.clone().map(|(block, _)| block.size.y + gap).sum();
        let has_thumbnails = page.rows.iter().any(|row| row.thumbnail.is_some());
        let row_height = painter.unit * if has_thumbnails { THUMBNAIL_ROW_HEIGHT } else { ROW_HEIGHT };
        let is_table = page.rows.iter().any(|row| row.value.is_some());
        let row_width =
            (painter.unit * if is_table { TABLE_WIDTH } else { PLAIN_WIDTH }).min(view.size().x - gap);
        let count = (((view.size().y - text_height - 4.0 * gap) / row_height) as usize)
            .clamp(1, page.rows.len().max(1));
        // A row on either side of the selected one stays in view, so that the mouse can reach them all.
        let margin = usize::from(count > 2);
        *first_row = (*first_row)
            .min(selected.saturating_sub(margin))
            .max((selected + 1 + margin).saturating_sub(count));
        *first_row = (*first_row).min(page.rows.len().saturating_sub(count));

        let free = view.size().y - text_height - count as f64 * row_height;
        let mut at = Point::new(view.centre().x, free * if page.background.is_some() { 0.88 } else { 0.42 });
        for (block, color) in blocks {
            painter.paragraph(at, CENTRE, block, opaque(*color));
            at.y += block.size.y + gap;
        }
        let list =
            area(at - Vector::x() * row_width / 2.0, Vector::new(row_width, count as f64 * row_height));
        painter.panel(list);
        row_areas.clear();
        for (index, row) in page.rows.iter().enumerate().skip(*first_row).take(count) {
            let place = area(
                list.min + Vector::y() * row_areas.len() as f64 * row_height,
                Vector::new(row_width, row_height),
            );
            draw_row(&mut painter, row, place, index == selected, is_table, has_thumbnails);
            row_areas.push(place);
        }
        if count < page.rows.len() {
            let per_row = list.size().y / page.rows.len() as f64;
            let bar_width = 4.0 * painter.unit;
            let bar = area(
                Point::new(list.max.x - bar_width, list.min.y + *first_row as f64 * per_row),
                Vector::new(bar_width, count as f64 * per_row),
            );
            painter.shapes().rect(bar, opaque(style.accent));
        }
        if let Some(message) = message {
            let block = painter.fit(
                message,
                SMALL_SIZE,
                Vector::new(text_width, view.max.y - list.max.y - gap / 2.0),
            );
            let top = Point::new(view.centre().x, list.max.y + gap / 4.0);
            painter.panel(area(top - Vector::x() * block.size.x / 2.0, block.size).expanded(gap / 4.0));
            painter.paragraph(top, CENTRE, &block, opaque(style.accent));
        }
        layer.draw(frame, width, renderer);
    }
}

fn draw_row(
    painter: &mut Painter,
    row: &Row,
    place: Bounds,
    is_selected: bool,
    is_table: bool,
    has_thumbnails: bool,
) {
    let accent = opaque(painter.style.accent);
    let paint = if is_selected { accent } else { opaque(painter.style.text) };
    if is_selected {
        painter.shapes().rect(place, accent.faded(0.18));
    }
    let gap = GAP * painter.unit;
    let top_for = |size: f64| place.centre().y - size * painter.unit / 2.0;
    let [top, small_top] = [TEXT_SIZE, SMALL_SIZE].map(top_for);
    let width = place.size().x;
    if !is_table {
        return painter.label(
            Point::new(place.centre().x, top),
            CENTRE,
            &row.label,
            TEXT_SIZE,
            width - gap,
            paint,
        );
    }
    let thumbnail = area(place.min, Vector::new(16.0 / 9.0, 1.0) * place.size().y);
    if let Some(texture) = &row.thumbnail {
        painter.image(texture, thumbnail.expanded(-3.0 * painter.unit));
    }
    let left = if has_thumbnails { thumbnail.max.x + gap / 2.0 } else { place.min.x + gap };
    painter.label(Point::new(left, top), LEFT, &row.label, TEXT_SIZE, width / 2.0, paint);
    let Some(value) = &row.value else { return };
    if matches!(row.choice, Some(Choice::Adjust(..))) {
        let middle = middle_of_value(place);
        let reach = place.max.x - gap - middle;
        painter.label(Point::new(middle, top), CENTRE, value, TEXT_SIZE, 2.0 * (reach - gap), paint);
        for (arrow, x) in [("◂", middle - reach), ("▸", middle + reach)] {
            painter.label(Point::new(x, top), CENTRE, arrow, TEXT_SIZE, gap, paint.faded(0.7));
        }
    } else {
        let room = place.max.x - left - painter.width_of(&row.label, TEXT_SIZE).min(width / 2.0) - 2.0 * gap;
        painter.label(
            Point::new(place.max.x - gap, small_top),
            RIGHT,
            value,
            SMALL_SIZE,
            room,
            paint.faded(0.85),
        );
    }
}
