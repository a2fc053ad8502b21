//! A grid as lines of text, with north at the top.

use super::{FREE, Grid};
use crate::assets::MAX_IMAGE_SIDE;
use crate::map::Problem;
use crate::map::import::{too_much, unreadable};

const MOST: usize = MAX_IMAGE_SIDE as usize;
const SEPARATORS: [char; 3] = [',', ';', '\t'];
const BRACKETS: [char; 4] = ['{', '}', '[', ']'];
/// With the way to face. The first that the text has is the start, so a maze may have its `S` and its `E`.
const MARKERS: [(&str, f64); 6] =
    [("@", 0.0), ("P", 0.0), ("S", 270.0), ("N", 90.0), ("W", 180.0), ("E", 0.0)];

/// What divides a line into cells.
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
    } else if lines().all(is_spaced) {
        Layout::Spaces
    } else {
        Layout::Characters
    };
    // A letter that is written more than once is a wall.
    let is_once = |marker: &str| {
        lines().flat_map(|line| layout.words(line)).filter(|&word| word == marker).take(2).count() == 1
    };
    let markers: Vec<_> =
        MARKERS.into_iter().filter(|marker| text.contains(marker.0) && is_once(marker.0)).collect();
    let mut rows = Vec::<Vec<u8>>::new();
    let mut start = None;
    for words in lines().map(|line| layout.words(line)).filter(|words| !words.is_empty()) {
        if words.len() > MOST || rows.len() == MOST {
            return Err(too_much(format!("this grid passes the limit of {MOST} × {MOST} cells"), "crop it"));
        }
        let start_here = markers.first().and_then(|&(marker, angle)| {
            Some((words.iter().position(|&word| word == marker)?, rows.len(), angle))
        });
        start = start.or(start_here);
        let read = |&word: &&str| {
            let is_marker = markers.iter().any(|marker| marker.0 == word);
            is_marker.then_some(FREE).or_else(|| cell(word)).ok_or_else(|| {
                unreadable(
                    format!("\"{word:.20}\", in row {}, is not a cell", rows.len() + 1),
                    "in a table, each cell is one character or a whole number, and the file holds nothing else",
                )
            })
        };
        rows.push(words.iter().map(read).collect::<Result<_, _>>()?);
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
    /// At most one more than a row may have. A program's declaration and brackets round them are left out.
    fn words(self, line: &str) -> Vec<&str> {
        match self {
            Self::Characters => line.trim_matches('\t').split_inclusive(|_| true).take(MOST + 1).collect(),
            Self::Spaces => line.split_whitespace().take(MOST + 1).collect(),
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
                values
                    .split(SEPARATORS)
                    .filter(|_| !values.is_empty())
                    .map(|word| word.trim().trim_matches(['"', '\'']))
                    .take(MOST + 1)
                    .collect()
            }
        }
    }
}

/// A row that is written as one of a program's strings.
fn unquoted(line: &str) -> Option<&str> {
    let row = line.trim().trim_end_matches(',').strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    (!row.contains(SEPARATORS)).then_some(row)
}

/// Spaces may pad numbers, but between other characters a second space is a free cell.
fn is_spaced(line: &str) -> bool {
    let line = line.trim();
    let is_number = |word: &str| word.parse::<f64>().is_ok_and(|number| number < 100.0);
    let is_character = |word: &str| word.chars().count() == 1;
    let is_marker = |word: &str| MARKERS.iter().any(|marker| marker.0 == word);
    line.contains(' ')
        && (line.split(' ').all(|word| is_character(word) || is_number(word))
            || line.split_whitespace().all(|word| is_number(word) || is_marker(word)))
}

fn cell(word: &str) -> Option<u8> {
    let mut characters = word.chars();
    match (word.parse::<f64>(), characters.next(), characters.next()) {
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
