//! Parses a grid that is written as lines of text, with north at the top.

use super::{FREE, Grid};
use crate::assets::MAX_IMAGE_SIDE;
use crate::map::Problem;
use crate::map::import::{too_much, unreadable};

const MAX_SIDE: usize = MAX_IMAGE_SIDE as usize;
const SEPARATORS: [char; 3] = [',', ';', '\t'];
const BRACKETS: [char; 4] = ['{', '}', '[', ']'];
/// The characters that can mark the player's start, each with an angle to face in degrees. The earliest entry
/// that the text contains wins, so a maze may have both an `S` for start and an `E` for end.
const MARKERS: [(&str, f64); 6] =
    [("@", 0.0), ("P", 0.0), ("S", 270.0), ("N", 90.0), ("W", 180.0), ("E", 0.0)];

/// How a line of text is divided into cells.
#[derive(Clone, Copy)]
enum Layout {
    Characters,
    Spaces,
    Separators,
}

pub fn from_text(text: &str) -> Result<Grid, Box<Problem>> {
    if text.contains("\"sectors\"") {
        return Err(unreadable(
            "this looks like a JSON map, but its name says that it is a grid",
            "end its name in .json",
        ));
    }
    let lines = || {
        text.split(['\n', '\r'])
            .map(|line| unquoted(line).unwrap_or(line.trim_end_matches([' ', '\u{a0}'])))
            .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with("//"))
    };
    let layout = if lines().any(|line| line.trim().contains(SEPARATORS)) {
        Layout::Separators
    } else if lines().all(is_space_separated) {
        Layout::Spaces
    } else {
        Layout::Characters
    };
    // A character that marks the player's start, such as `S`, is treated as a wall if it appears more than once.
    let appears_once = |marker: &str| {
        lines().flat_map(|line| layout.tokens(line)).filter(|&token| token == marker).take(2).count() == 1
    };
    let markers: Vec<_> =
        MARKERS.into_iter().filter(|marker| text.contains(marker.0) && appears_once(marker.0)).collect();
    let mut rows = Vec::<Vec<u8>>::new();
    let mut start = None;
    for tokens in lines().map(|line| layout.tokens(line)).filter(|tokens| !tokens.is_empty()) {
        if tokens.len() > MAX_SIDE || rows.len() == MAX_SIDE {
            return Err(too_much(
                format!("this grid passes the limit of {MAX_SIDE} × {MAX_SIDE} cells"),
                "crop it",
            ));
        }
        let start_here = markers.first().and_then(|&(marker, angle)| {
            Some((tokens.iter().position(|&token| token == marker)?, rows.len(), angle))
        });
        start = start.or(start_here);
        let parse_token = |&token: &&str| {
            let is_marker = markers.iter().any(|marker| marker.0 == token);
            if is_marker {
                return Ok(FREE);
            }
            parse_cell(token).ok_or_else(|| {
                unreadable(
                    format!("\"{token:.20}\", in row {}, is not a cell", rows.len() + 1),
                    "in a table, each cell is one character or a whole number, and the file holds nothing else",
                )
            })
        };
        rows.push(tokens.iter().map(parse_token).collect::<Result<_, _>>()?);
    }
    let size = [rows.iter().map(Vec::len).max().unwrap_or(0), rows.len()];
    let cells = rows
        .into_iter()
        .rev()
        .flat_map(|row| row.into_iter().chain(std::iter::repeat(1)).take(size[0]))
        .collect();
    let start =
        start.map(|(column, row, angle)| ([column as f64 + 0.5, (size[1] - row) as f64 - 0.5], angle));
    Ok(Grid { start, ..Grid::new(size, cells) })
}

impl Layout {
    /// Splits a line into one token per cell. Stops after `MAX_SIDE + 1` tokens, so that the caller can
    /// detect a row that is too long. For a table copied from source code, the declaration and the brackets
    /// are dropped.
    fn tokens(self, line: &str) -> Vec<&str> {
        match self {
            Self::Characters => {
                line.trim_matches('\t').split_inclusive(|_| true).take(MAX_SIDE + 1).collect()
            }
            Self::Spaces => line.split_whitespace().take(MAX_SIDE + 1).collect(),
            Self::Separators => {
                let values = line
                    .split_once('=')
                    .filter(|parts| !parts.0.contains(SEPARATORS) && parts.0.len() > 1)
                    .map_or(line, |parts| parts.1);
                let values = values.strip_suffix([',', ';']).unwrap_or(values);
                let is_bracketed = values.contains(BRACKETS);
                let values = values.trim_matches(|edge| {
                    edge == ' ' || BRACKETS.contains(&edge) || (is_bracketed && edge == '\t')
                });
                if values.is_empty() {
                    return Vec::new();
                }
                values
                    .split(SEPARATORS)
                    .map(|token| token.trim().trim_matches(['"', '\'']))
                    .take(MAX_SIDE + 1)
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
fn parse_cell(token: &str) -> Option<u8> {
    let mut characters = token.chars();
    match (token.parse::<f64>(), characters.next(), characters.next()) {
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
