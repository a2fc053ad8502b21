//! Splits a text into rows of tokens, one token for each cell, and gives the value that a token stands for.

use super::FREE;
use crate::assets::MAX_IMAGE_SIDE;

pub const MAX_SIDE: usize = MAX_IMAGE_SIDE as usize;
const SEPARATORS: [char; 3] = [',', ';', '\t'];
pub const BRACKETS: [char; 4] = ['{', '}', '[', ']'];
/// The characters that can mark the player's start, each with an angle to face in degrees. The earliest entry
/// that the text contains wins, so a maze may have both an `S` for start and an `E` for end.
pub const MARKERS: [(&str, f64); 6] =
    [("@", 0.0), ("P", 0.0), ("S", 270.0), ("N", 90.0), ("W", 180.0), ("E", 0.0)];

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The line's number in the file, counted from 1.
    pub number: usize,
    pub text: &'a str,
}

/// The lines of a grid, and how to divide them into cells. A line is split each time that it is needed, because the
/// tokens of a large grid would take many times the memory of its text.
pub struct Table<'a> {
    pub rows: Vec<Line<'a>>,
    pub layout: Layout,
    /// The number of tokens at the start of each row that are not cells.
    pub skipped_columns: usize,
}

/// How a line of text is divided into cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Characters,
    Spaces,
    Separators,
}

/// Yields the lines of a text that are not comments. A line that is one quoted string loses its quotes.
pub fn lines_of(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let numbered =
        (1..).zip(lines).map(|(number, text)| Line { number, text: unquoted(text).unwrap_or(text) });
    numbered.filter(|line| !line.text.trim_start().starts_with("//"))
}

impl<'a> Table<'a> {
    /// Works out the layout of some lines, and drops those that are not rows: the blank lines around the grid, those
    /// between all the rows of a double-spaced text, and the declaration and brackets of a table from source code.
    pub fn new(mut rows: Vec<Line<'a>>) -> Self {
        let written = || rows.iter().map(|line| line.text.trim()).filter(|text| !text.is_empty());
        let layout = if written().any(|text| text.contains(SEPARATORS)) {
            Layout::Separators
        } else if written().all(is_space_separated) {
            Layout::Spaces
        } else {
            Layout::Characters
        };
        let is_source_code = layout == Layout::Separators && written().any(|text| text.contains(BRACKETS));
        let is_blank = |line: &Line| {
            line.text.trim().is_empty() && (layout != Layout::Separators || !line.text.contains('\t'))
        };
        rows.drain(..rows.iter().take_while(|line| is_blank(line)).count());
        rows.truncate(rows.len() - rows.iter().rev().take_while(|line| is_blank(line)).count());
        let is_double_spaced =
            rows.len() > 3 && rows.windows(2).all(|pair| pair.iter().any(|line| line.text.is_empty()));
        if is_source_code {
            rows.retain(|line| !line.text.trim().is_empty() && !layout.tokens(line.text).is_empty());
        } else if is_double_spaced {
            rows.retain(|line| !line.text.is_empty());
        }
        Self { rows, layout, skipped_columns: 0 }
    }

    /// Returns the tokens of a row's cells.
    pub fn tokens(&self, row: &Line<'a>) -> Vec<&'a str> {
        let mut tokens = self.layout.tokens(row.text);
        tokens.drain(..self.skipped_columns.min(tokens.len()));
        tokens
    }

    /// Returns the number of cells that a row needs. Spaces at the end of a line do not widen the grid, and nor does a
    /// separator after the last cell.
    pub fn width_of(&self, row: &Line<'a>) -> usize {
        let tokens = self.tokens(row);
        let blanks = tokens.iter().rev().take_while(|token| token.trim().is_empty()).count();
        tokens.len() - if self.layout == Layout::Separators { blanks.min(1) } else { blanks }
    }
}

impl Layout {
    /// Splits a line into one token per cell. Stops a little after `MAX_SIDE` tokens, so that the caller can detect a
    /// row that is too long. For a table copied from source code, the declaration and the brackets are dropped.
    fn tokens(self, line: &str) -> Vec<&str> {
        const MAX_TOKENS: usize = MAX_SIDE + 3;
        match self {
            Self::Characters => line.trim_matches('\t').split_inclusive(|_| true).take(MAX_TOKENS).collect(),
            Self::Spaces => line.split_whitespace().take(MAX_TOKENS).collect(),
            Self::Separators => {
                let mut values = line
                    .split_once('=')
                    .filter(|parts| !parts.0.contains(SEPARATORS) && parts.0.len() > 1)
                    .map_or(line, |parts| parts.1)
                    .trim_matches(' ');
                if values.contains(BRACKETS) {
                    values = values.trim_matches(|edge| {
                        edge == ' ' || BRACKETS.contains(&edge) || SEPARATORS.contains(&edge)
                    });
                }
                if values.is_empty() {
                    return Vec::new();
                }
                // Where semicolons separate the cells, a comma is a decimal point.
                let has_semicolons = values.trim_end_matches(';').contains(';');
                values
                    .split(if has_semicolons { &[';'][..] } else { &SEPARATORS[..] })
                    .map(|token| token.trim().trim_matches(['"', '\'']))
                    .take(MAX_TOKENS)
                    .collect()
            }
        }
    }
}

/// Returns the contents of a row that is written as a quoted string, or `None` for any other line.
fn unquoted(line: &str) -> Option<&str> {
    let row = line.trim().trim_end_matches(',').strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    (!row.contains(SEPARATORS)).then_some(row)
}

/// Returns whether spaces separate the cells of a line. Extra spaces may pad numbers, but between other
/// characters a second space is a free cell.
fn is_space_separated(line: &str) -> bool {
    let line = line.trim();
    let is_number = |token: &str| token.parse::<f64>().is_ok_and(|number| number < 100.0);
    let is_character = |token: &str| token.chars().count() == 1;
    let is_marker = |token: &str| MARKERS.iter().any(|marker| marker.0 == token);
    line.contains(' ')
        && (line.split(' ').all(|token| is_character(token) || is_number(token))
            || line.split_whitespace().all(|token| is_number(token) || is_marker(token)))
}

/// Returns the cell value that a token stands for, or `None` if the token is not a valid cell.
pub fn parse_cell(token: &str) -> Option<u8> {
    let mut characters = token.chars();
    match (
        token.strip_suffix(",0").or(token.strip_suffix(",00")).unwrap_or(token).parse::<f64>(),
        characters.next(),
        characters.next(),
    ) {
        (Ok(number), ..) if number.fract() == 0.0 => {
            Some(if number < 1.0 { FREE } else { ((number - 1.0) % 255.0) as u8 + 1 })
        }
        (_, None | Some(' ' | '.' | '_' | '\u{a0}'), None) => Some(FREE),
        (_, Some(letter), None) if letter.is_ascii_alphabetic() => {
            Some(letter.to_ascii_uppercase() as u8 - b'A' + 1)
        }
        (_, _, None) => Some(1),
        _ => None,
    }
}
