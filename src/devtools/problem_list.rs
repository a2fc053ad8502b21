//! Draws a map's problems as text.

use crate::geometry::Bounds;
use crate::map::Problem;
use crate::ui::{Canvas, Paint, wrap};

/// Where a problem is, what it is, and what to do, in lines of at most `width` characters.
pub fn describe_problem(number: usize, problem: &Problem, file: &str, width: usize) -> Vec<(String, Paint)> {
    let place = problem.line_and_column().map_or(String::new(), |(line, column)| format!(":{line}:{column}"));
    let severity = if problem.is_error() { "error" } else { "warning" };
    let parts = [
        (format!("{number} {severity}[{}] {file}{place}", problem.code()), Paint::ORANGE),
        (problem.message().to_owned(), Paint::TEXT),
        (problem.help().to_owned(), Paint::FAINT),
    ];
    parts
        .into_iter()
        .flat_map(|(text, ink)| wrap(&text, width).into_iter().take(3).map(move |line| (line, ink)))
        .collect()
}

/// As many as fit in the top of `within`, under a heading. Returns the area that they took.
pub fn draw_problems(
    canvas: &mut dyn Canvas,
    within: Bounds,
    heading: &str,
    file: &str,
    problems: &[Problem],
) -> Bounds {
    let width = canvas.characters_across(within);
    let room = (within.size().y / canvas.cell().y - 1.5) as usize;
    let mut lines = vec![(heading.to_owned(), Paint::YELLOW)];
    for (index, problem) in problems.iter().enumerate() {
        let entry = describe_problem(index + 1, problem, file, width);
        if index > 0 && lines.len() + entry.len() > room {
            lines.push((format!("and {} more", problems.len() - index), Paint::FAINT));
            break;
        }
        lines.extend(entry);
    }
    canvas.card(within.min, within, &lines)
}
