//! Locates problems in a file's text, and formats each one with the line that it refers to.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::syntax;
use crate::map::{KeyPath, Problem};

/// Reports do not quote lines longer than this, which a program must have generated.
const MAX_SHOWN_LINE_BYTES: usize = 4000;

#[derive(Debug, Default)]
pub struct SourceText {
    /// The file's name, as the user gave it.
    pub name: String,
    /// The file's text. `None` if the file is not JSON, in which case its problems have no line numbers.
    pub json: Option<String>,
}

/// A position in the text that only moves forwards, so that one pass finds the lines of all the problems.
#[derive(Default)]
struct Cursor {
    offset: usize,
    line_start: usize,
    lines_before: usize,
    columns_before: usize,
}

impl Cursor {
    fn advance(&mut self, json: &str, offset: usize) {
        for (index, character) in json[self.offset..offset].char_indices() {
            self.columns_before += 1;
            if character == '\n' {
                self.line_start = self.offset + index + 1;
                self.columns_before = 0;
                self.lines_before += 1;
            }
        }
        self.offset = offset;
    }
}

impl SourceText {
    /// Returns the number of the line on which the value at `path` starts, counting from 1.
    pub fn line_of(&self, path: &KeyPath) -> Option<usize> {
        let json = self.json.as_deref()?;
        let span = syntax::spans(json, &[path]).pop()??;
        Some(json[..span.start].matches('\n').count() + 1)
    }

    /// Fills in each problem's line, column and formatted report, and sorts the problems into file order.
    pub fn annotate(&self, problems: &mut [Problem]) {
        let Some(json) = self.json.as_deref().filter(|_| !problems.is_empty()) else {
            for problem in problems {
                problem.report = self.report(problem, None);
            }
            return;
        };
        let spans = syntax::spans(json, &problems.iter().map(|problem| &problem.path).collect::<Vec<_>>());
        for (problem, span) in problems.iter_mut().zip(spans) {
            problem.span = problem.span.take().or(span).or(Some(0..0));
        }
        problems.sort_by_key(|problem| problem.span.as_ref().map(|span| span.start));
        let mut cursor = Cursor::default();
        for problem in problems {
            let span = problem.span.clone().unwrap_or_default();
            cursor.advance(json, span.start);
            problem.line_and_column = Some((cursor.lines_before + 1, cursor.columns_before + 1));
            let window =
                &json[cursor.line_start..json.floor_char_boundary(cursor.line_start + MAX_SHOWN_LINE_BYTES)];
            let line = window.lines().next().unwrap_or_default();
            let offset_in_line = |offset: usize| (offset - cursor.line_start).min(line.len());
            let is_shown = line.len() + size_of::<char>() < MAX_SHOWN_LINE_BYTES;
            problem.report = self.report(
                problem,
                is_shown.then(|| (line, offset_in_line(span.start)..offset_in_line(span.end))),
            );
        }
    }

    /// Formats a problem like a compiler diagnostic. `line` is the text to quote, with the bytes to
    /// underline.
    fn report(&self, problem: &Problem, line: Option<(&str, Range<usize>)>) -> String {
        let level = if problem.is_error() { Level::ERROR } else { Level::WARNING };
        let group = Group::with_title(level.primary_title(&problem.message).id(problem.code()));
        let help = Level::HELP.message(&problem.help);
        let group = match (problem.line_and_column, line) {
            (Some((number, _)), Some((line, span))) => {
                let mark = AnnotationKind::Primary.span(span).label(&problem.help);
                group.element(Snippet::source(line).path(&self.name).line_start(number).annotation(mark))
            }
            (Some((number, column)), None) => {
                group.element(Origin::path(&self.name).line(number).char_column(column)).element(help)
            }
            (None, _) => group.element(Origin::path(&self.name)).element(help),
        };
        Renderer::plain().render(&[group])
    }
}
