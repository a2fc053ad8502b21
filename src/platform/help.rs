//! The help screen, which lists the keys as they are really bound, on as many pages as the window needs.

use std::collections::HashMap;

use crate::geometry::Bounds;
use crate::ui::{Canvas, Paint, columns_of};

/// The gap between a key and its meaning, and between two columns of the list, in characters.
const GAP: usize = 2;
/// The name of the key of an action that has none.
pub const NO_KEY: &str = "(no key)";

#[derive(Default)]
pub struct Help {
    /// The rows of the list. Each has some keys and what they do.
    pub rows: Vec<(String, &'static str)>,
    /// The name of the first key of each action, by the action's name in the settings file.
    pub first_keys: HashMap<&'static str, String>,
}

/// How the list is divided to fit an area.
struct Layout {
    key_width: usize,
    column_width: usize,
    rows_per_column: usize,
    rows_per_page: usize,
}

impl Help {
    pub fn key_for(&self, action: &str) -> &str {
        self.first_keys.get(action).map_or(NO_KEY, String::as_str)
    }

    pub fn page_count(&self, canvas: &dyn Canvas, within: Bounds) -> usize {
        self.rows.len().div_ceil(self.layout(canvas, within).rows_per_page)
    }

    fn layout(&self, canvas: &dyn Canvas, within: Bounds) -> Layout {
        let widest =
            |text: fn(&(String, &'static str)) -> usize| self.rows.iter().map(text).max().unwrap_or(0) + GAP;
        let key_width = widest(|row| columns_of(&row.0));
        let column_width = key_width + widest(|row| columns_of(row.1));
        let columns = ((canvas.characters_across(within) + GAP) / column_width).clamp(1, 2);
        // The card's padding takes half a line, and one line is kept for the page number.
        let max_rows = (within.size().y / canvas.cell().y - 1.5) as usize;
        let rows_per_column = self.rows.len().div_ceil(columns).min(max_rows).max(1);
        Layout { key_width, column_width, rows_per_column, rows_per_page: rows_per_column * columns }
    }

    /// Draws one page, counted from 0, in the centre of an area.
    pub fn draw(&self, canvas: &mut dyn Canvas, within: Bounds, page: usize) {
        let Layout { key_width, column_width, rows_per_column, rows_per_page } = self.layout(canvas, within);
        let pages = self.page_count(canvas, within);
        let page = page.min(pages.saturating_sub(1));
        let pad =
            |line: &mut String, width: usize| *line += &" ".repeat(width.saturating_sub(columns_of(line)));
        let mut lines = Vec::new();
        for (index, (keys, meaning)) in
            self.rows.iter().skip(page * rows_per_page).take(rows_per_page).enumerate()
        {
            if index < rows_per_column {
                lines.push((String::new(), Paint::TEXT));
            }
            let line = &mut lines[index % rows_per_column].0;
            let left = index / rows_per_column * column_width;
            pad(line, left);
            *line += keys;
            pad(line, left + key_width);
            *line += meaning;
        }
        if pages > 1 {
            lines.push((
                format!("page {} of {pages}; {} goes on", page + 1, self.key_for("help")),
                Paint::YELLOW,
            ));
        }
        canvas.clip(within);
        canvas.card(within.centre() - canvas.card_size(&lines) / 2.0, within, &lines);
    }
}
