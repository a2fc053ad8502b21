//! Draws a map's problems, which are its errors and warnings, as text.

use crate::geometry::Bounds;
use crate::map::Problem;
use crate::ui::{Canvas, Paint};

/// A problem's location, message and advice are each cut off after this many lines.
const MAX_LINES_PER_PART: usize = 3;

/// Returns a problem's location, message and advice, wrapped to fit on a card of some width.
pub fn describe_problem(
    canvas: &dyn Canvas,
    number: usize,
    problem: &Problem,
    width: f64,
) -> Vec<(String, Paint)> {
    let position =
        problem.line_and_column().map_or(String::new(), |(line, column)| format!(":{line}:{column}"));
    let severity = if problem.is_error() { "error" } else { "warning" };
    let location = format!("{number} {severity}[{}] {}{position}", problem.code(), problem.file());
    let parts =
        [(&*location, Paint::ORANGE), (problem.message(), Paint::TEXT), (problem.help(), Paint::FAINT)];
    parts.into_iter().flat_map(|(text, paint)| canvas.wrap(text, width, MAX_LINES_PER_PART, paint)).collect()
}

/// Draws a heading and as many problems as fit at the top of `within`. Returns the area that they cover.
pub fn draw_problems(canvas: &mut dyn Canvas, within: Bounds, heading: &str, problems: &[Problem]) -> Bounds {
    let width = within.size().x;
    // The card's padding takes half a line, and one line is kept for the count of the problems that do not fit.
    let max_lines = (within.size().y / canvas.cell().y - 1.5) as usize;
    let mut lines = canvas.wrap(heading, width, MAX_LINES_PER_PART, Paint::YELLOW);
    for (index, problem) in problems.iter().enumerate() {
        let entry = describe_problem(canvas, index + 1, problem, width);
        if index > 0 && lines.len() + entry.len() > max_lines {
            lines.push((format!("and {} more", problems.len() - index), Paint::FAINT));
            break;
        }
        lines.extend(entry);
    }
    canvas.card(within.min, within, &lines)
}
