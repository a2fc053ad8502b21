//! The text of a file, and problems shown in it.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::syntax;
use crate::map::{KeyPath, Problem};

/// A longer line was written by a program, and is not shown.
const LONGEST_SHOWN_LINE: usize = 4000;

#[derive(Debug, Default)]
pub struct SourceText {
    /// The file, as the user named it.
    pub name: String,
    /// Nothing for a file that is not JSON, whose problems have no lines.
    pub json: Option<String>,
}

/// A place in the text that only moves on, so that many problems take one pass.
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
    /// The line, from 1, on which the value at a path starts.
    pub fn line_of(&self, path: &KeyPath) -> Option<usize> {
        let json = self.json.as_deref()?;
        let span = syntax::spans(json, &[path]).pop()??;
        Some(json[..span.start].matches('\n').count() + 1)
    }

    /// Gives each problem its line, its column and its report, and puts them in the order of the file.
    pub fn annotate(&self, problems: &mut [Problem]) {
        let Some(json) = self.json.as_deref().filter(|_| !problems.is_empty()) else {
            return problems.iter_mut().for_each(|problem| problem.report = self.report(problem, None));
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
                &json[cursor.line_start..json.floor_char_boundary(cursor.line_start + LONGEST_SHOWN_LINE)];
            let line = window.lines().next().unwrap_or_default();
            let within = |offset: usize| (offset - cursor.line_start).min(line.len());
            let shown = line.len() + size_of::<char>() < LONGEST_SHOWN_LINE;
            problem.report =
                self.report(problem, shown.then(|| (line, within(span.start)..within(span.end))));
        }
    }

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
