//! The help screen, which lists the keys as they are really bound, on as many pages as the window needs.

use std::collections::HashMap;

use crate::geometry::Bounds;
use crate::ui::{Canvas, Paint};

/// The name of the key of an action that has none.
pub const NO_KEY: &str = "(no key)";

#[derive(Default)]
pub struct Help {
    /// The rows of the list. Each has some keys and what they do.
    pub rows: Vec<(String, &'static str)>,
    /// The name of the first key of each action, by the action's name in the settings file.
    pub first_keys: HashMap<&'static str, String>,
    /// The actions that the options menu offers, each with all its keys and buttons.
    pub rebindable: Vec<(&'static str, String)>,
}

/// How the list is divided to fit an area.
struct Layout {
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
        let lines: Vec<_> =
            self.rows.iter().map(|(keys, meaning)| (format!("{keys}\t{meaning}"), Paint::TEXT)).collect();
        let columns = ((within.size().x / canvas.card_size(&lines).x) as usize).clamp(1, 2);
        // The card's padding takes half a line, and one line is kept for the page number.
        let max_rows = (within.size().y / canvas.cell().y - 1.5) as usize;
        let rows_per_column = self.rows.len().div_ceil(columns).min(max_rows).max(1);
        Layout { rows_per_column, rows_per_page: rows_per_column * columns }
    }

    /// Draws one page, counted from 0, in the centre of an area.
    pub fn draw(&self, canvas: &mut dyn Canvas, within: Bounds, page: usize) {
        let Layout { rows_per_column, rows_per_page } = self.layout(canvas, within);
        let pages = self.page_count(canvas, within);
        let page = page.min(pages.saturating_sub(1));
        let mut lines = Vec::new();
        for (index, (keys, meaning)) in
            self.rows.iter().skip(page * rows_per_page).take(rows_per_page).enumerate()
        {
            if index < rows_per_column {
                lines.push((String::new(), Paint::TEXT));
            }
            let line = &mut lines[index % rows_per_column].0;
            let separator = if index < rows_per_column { "" } else { "\t" };
            *line += &format!("{separator}{keys}\t{meaning}");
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
