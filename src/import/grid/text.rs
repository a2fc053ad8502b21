//! A grid as lines of text, with north at the top.

use super::{FREE, Grid};
use crate::assets::MAX_IMAGE_SIDE;
use crate::import::{too_much, unreadable};
use crate::map::Problem;

/// Each character is a cell; unless commas, tabs or single spaces stand between all the cells, as in a program's table.
pub fn from_text(text: &str) -> Result<Grid, Box<Problem>> {
    if text.contains("\"sectors\"") {
        return Err(unreadable(
            "this looks like a JSON map, but its name says that it is a grid",
            "end its name in .json",
        ));
    }
    let lines = || {
        text.split(['\n', '\r'])
            .map(str::trim_end)
            .filter(|line| !line.is_empty() && !line.trim_start().starts_with("//"))
    };
    let is_spaced = |line: &str| {
        line.trim_start()
            .split(' ')
            .all(|word| word.chars().count() == 1 || word.parse::<u32>().is_ok_and(|number| number < 100))
            && line.trim_start().contains(' ')
    };
    let is_table = lines().any(|line| line.contains([',', '\t', ';'])) || lines().all(is_spaced);
    // A letter that is written more than once is a wall.
    let markers: Vec<&str> = ["@", "P", "E", "N", "W", "S"]
        .into_iter()
        .filter(|marker| lines().flat_map(|line| line.matches(marker)).nth(1).is_none())
        .collect();
    let (mut rows, mut start, most) = (Vec::<Vec<u8>>::new(), None, MAX_IMAGE_SIDE as usize);
    for line in lines() {
        let words: Vec<&str> = match is_table {
            true => line
                .split([',', ';', '\t', ' ', '{', '}', '[', ']'])
                .filter(|word| !word.is_empty())
                .take(most + 1)
                .collect(),
            false => line.split_inclusive(|_| true).take(most + 1).collect(),
        };
        if words.len() > most || rows.len() == most {
            return Err(too_much(format!("this grid passes the limit of {most} × {most} cells"), "crop it"));
        }
        let row = words.iter().enumerate().map(|(column, &word)| {
            let facing = match word {
                "@" | "P" | "E" => Some(0.0),
                "N" => Some(90.0),
                "W" => Some(180.0),
                "S" => Some(270.0),
                _ => None,
            };
            match (facing.filter(|_| markers.contains(&word)), word.parse::<u32>()) {
                (Some(angle), _) => {
                    start = Some((column, rows.len(), angle));
                    FREE
                }
                (_, Ok(number)) => number.checked_sub(1).map_or(FREE, |number| (number % 255) as u8 + 1),
                _ if [" ", ".", "\u{a0}"].contains(&word) => FREE,
                _ => word
                    .bytes()
                    .next()
                    .filter(u8::is_ascii_alphabetic)
                    .map_or(1, |letter| letter.to_ascii_uppercase() - b'A' + 1),
            }
        });
        let row: Vec<u8> = row.collect();
        rows.extend((!row.is_empty()).then_some(row));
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
