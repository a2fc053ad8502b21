//! Parses a grid that is written as lines of text, with north at the top.

use super::labels::{skip_captions, skip_header_and_index};
use super::table::{Line, MARKERS, MAX_SIDE, Table, lines_of, parse_cell};
use super::{FREE, Grid, step};
use crate::map::Problem;
use crate::map::import::{too_much, unreadable};

pub fn from_text(text: &str) -> Result<Grid, Box<Problem>> {
    if text.contains("\"sectors\"") {
        return Err(unreadable(
            "this looks like a JSON map, but its name says that it is a grid",
            "end its name in .json",
        ));
    }
    let too_large =
        || too_much(format!("this grid passes the limit of {MAX_SIDE} × {MAX_SIDE} cells"), "crop it");
    // Even double-spaced and with a title, a grid within the limit has fewer lines than this.
    const MAX_LINES: usize = 3 * MAX_SIDE;
    let mut lines: Vec<Line> = lines_of(text.trim_end_matches(['\r', '\n'])).take(MAX_LINES).collect();
    if lines.len() == MAX_LINES {
        return Err(too_large());
    }
    let mut doubts = Vec::new();
    skip_captions(&mut lines, &mut doubts);
    let mut table = Table::new(lines);
    skip_header_and_index(&mut table, &mut doubts);
    let size = [table.rows.iter().map(|row| table.width_of(row)).max().unwrap_or(0), table.rows.len()];
    if size[0].max(size[1]) > MAX_SIDE {
        return Err(too_large());
    }
    if let Some(empty) = table.rows.iter().find(|row| row.text.is_empty()) {
        doubts.push(format!("line {} is empty, and was read as a row of free cells", empty.number));
    }
    Ok(Grid { doubts, ..read_cells(&table, size)? })
}

fn read_cells(table: &Table, [width, height]: [usize; 2]) -> Result<Grid, Box<Problem>> {
    // A character that marks the player's start, such as `S`, is treated as a wall if it appears more than once.
    let appears_once = |marker: &str| {
        let rows = table.rows.iter().filter(|row| row.text.contains(marker));
        rows.flat_map(|row| table.tokens(row)).filter(|&token| token == marker).take(2).count() == 1
    };
    let markers: Vec<_> = MARKERS.into_iter().filter(|marker| appears_once(marker.0)).collect();

    let mut grid = Grid::new([width, height], vec![1; width * height]);
    let mut row_lengths = vec![0; height];
    for (y, row) in (0..height).rev().zip(&table.rows) {
        let tokens = table.tokens(row);
        row_lengths[y] = tokens.len();
        for (x, &token) in tokens.iter().take(width).enumerate() {
            let marker = markers.iter().position(|marker| marker.0 == token);
            if marker == Some(0) {
                grid.start = Some(([x as f64 + 0.5, y as f64 + 0.5], markers[0].1));
            }
            grid.cells[y * width + x] =
                marker.map(|_| FREE).or_else(|| parse_cell(token)).ok_or_else(|| {
                    unreadable(
                        format!("\"{token:.20}\", in line {}, is not a cell", row.number),
                        "in a table, each cell is one character or a whole number",
                    )
                })?;
        }
    }
    open_missing_cells(&mut grid, &row_lengths);
    Ok(grid)
}

/// Frees the cells that short rows leave out, if a free cell adjoins them. Editors remove the spaces at the end of a
/// line, so such cells count as spaces. Those outside the walls of a ragged map stay solid, and so make no sector.
fn open_missing_cells(grid: &mut Grid, row_lengths: &[usize]) {
    let width = grid.size[0];
    let rows = row_lengths.iter().enumerate();
    for first in rows.flat_map(|(y, &length)| (length..width).map(move |x| [x as i64, y as i64])) {
        if grid.at(first) == FREE || (0..4).all(|direction| grid.at(step(first, direction)) != FREE) {
            continue;
        }
        let mut pending = std::collections::VecDeque::from([first]);
        while let Some(cell) = pending.pop_front() {
            let is_missing =
                |&index: &usize| index % width >= row_lengths[index / width] && grid.cells[index] != FREE;
            if let Some(index) = grid.index(cell).filter(is_missing) {
                grid.cells[index] = FREE;
                pending.extend((0..4).map(|direction| step(cell, direction)));
            }
        }
    }
}
