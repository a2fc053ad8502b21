//! Imports grids of free and solid cells. Each connected region of free cells becomes one sector, with as few
//! walls as possible.

mod labels;
mod occupancy;
mod table;
mod text;

pub use occupancy::{Yaml, from_image};
pub use text::from_text;

use super::{Imported, too_much, unreadable};
use crate::geometry::{Point, Segment, Vector, heading, rotated, signed_area};
use crate::map::document::{self, Corner, Outline, Place, Player, Sector, Skin, Wall, WallKeys};
use crate::map::{Code, KeyPath, Problem, limits};

const FREE: u8 = 0;
/// The wall materials for the cell values 1, 2, 3 and so on. Everything outside the grid has the value 1.
const MATERIALS: [&str; 9] =
    ["stone", "brick", "wood", "metal", "sandstone", "marble", "hedge", "tiles", "plaster"];
/// The maximum number of walls in an imported grid. It is below a map's own limit, because each corner takes
/// several values in the document.
const MAX_WALLS: usize = limits::MAX_WALLS / 2;
/// The cell offsets for the directions 0 to 3: east, north, west and south. Adding 1 to a direction turns
/// left, and adding 3 turns right.
const STEPS: [[i64; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// A rectangular grid of free and solid cells, ready to be imported.
pub struct Grid {
    /// The number of cells along x and along y.
    size: [usize; 2],
    /// The cell values, row by row from the south. A value other than [`FREE`] selects a wall material.
    cells: Vec<u8>,
    /// The grid's cell size, origin and rotation in the map.
    placement: document::Grid,
    /// The number of map units per metre.
    scale: f64,
    /// The player's starting position in cells, and starting angle in degrees.
    start: Option<([f64; 2], f64)>,
    /// Messages about the parts of the file that were skipped, or that may not be meant as cells.
    doubts: Vec<String>,
}

impl Grid {
    /// Creates a grid whose cells are one map unit and 2 m wide, as in the classic grid-based games.
    fn new(size: [usize; 2], cells: Vec<u8>) -> Self {
        Self {
            size,
            cells,
            placement: document::Grid { cell: 1.0, ..Default::default() },
            scale: 0.5,
            start: None,
            doubts: Vec::new(),
        }
    }

    fn index(&self, [x, y]: [i64; 2]) -> Option<usize> {
        ((0..self.size[0] as i64).contains(&x) && (0..self.size[1] as i64).contains(&y))
            .then(|| y as usize * self.size[0] + x as usize)
    }

    fn at(&self, cell: [i64; 2]) -> u8 {
        self.index(cell).map_or(1, |index| self.cells[index])
    }

    /// Converts grid coordinates to map coordinates, rounded to nine decimal places.
    fn point(&self, cells: [f64; 2]) -> Point {
        let document::Grid { origin, cell, angle, .. } = self.placement;
        let point = Point::from(origin.unwrap_or_default())
            + rotated(Vector::from(cells) * cell, heading(angle.unwrap_or(0.0)));
        point.map(|value| (value * 1e9).round() / 1e9 + 0.0)
    }

    pub fn import(&self) -> Result<Imported, Box<Problem>> {
        let mut out = Imported::new(None, self.scale);
        let mut regions = Vec::new();
        // For each cell, bits 0 to 3 record which of its sides have been traced, and bit 4 that the flood
        // fill has reached it.
        let mut marks = vec![0_u8; self.cells.len()];
        let mut wall_count = 0;
        for first in (0..self.cells.len()).filter(|&index| self.cells[index] == FREE) {
            if marks[first] == 0 {
                regions.push(self.flood_fill(
                    [first % self.size[0], first / self.size[0]].map(|coordinate| coordinate as i64),
                    &mut marks,
                    &mut wall_count,
                )?);
            }
        }
        if regions.is_empty() {
            return Err(unreadable(
                "this grid has no free cell",
                "free cells are white in an image, and a space, . or 0 in a text",
            ));
        }
        regions.sort_by_key(|(cells, _)| std::cmp::Reverse(*cells));
        out.document.sectors = regions.into_iter().map(|region| region.1).collect();
        out.document.player = self.start.map(|(at, angle)| Player {
            at: Some(Place::Plan(self.point(at).into())),
            angle: Some(angle),
            ..Player::default()
        });
        let help = "if that is not what you meant, edit the file so that it holds only the grid's cells";
        out.warnings.extend(
            self.doubts.iter().map(|doubt| Problem::new(Code::Imported, KeyPath::default(), doubt, help)),
        );
        out.document.grid = Some(self.placement.clone());
        Ok(out)
    }

    /// Flood-fills the free region that contains the cell `first`, and returns its number of cells and its
    /// sector. Cells that touch only at a corner are not connected.
    fn flood_fill(
        &self,
        first: [i64; 2],
        marks: &mut [u8],
        wall_count: &mut usize,
    ) -> Result<(usize, Sector), Box<Problem>> {
        const FLOODED: u8 = 16;
        let mut pending = std::collections::VecDeque::from([first]);
        let mut count = 0;
        let mut sector = Sector::default();
        if let Some(index) = self.index(first) {
            marks[index] |= FLOODED;
        }
        while let Some(cell) = pending.pop_front() {
            count += 1;
            for direction in 0..4 {
                let neighbour = step(cell, direction + 3);
                match self.index(neighbour).filter(|&index| self.cells[index] == FREE) {
                    Some(index) if marks[index] & FLOODED == 0 => {
                        marks[index] |= FLOODED;
                        pending.push_back(neighbour);
                    }
                    None if self.index(cell).is_some_and(|index| marks[index] & 1 << direction == 0) => {
                        let ring = self.trace_boundary(cell, direction, marks, wall_count)?;
                        let sides = ring
                            .iter()
                            .zip(ring.iter().cycle().skip(1))
                            .map(|(from, to)| Segment::new(from.0, to.0));
                        let is_hole = signed_area(sides) < 0.0;
                        let outline = Outline::Corners(ring.into_iter().map(corner).collect());
                        if is_hole { sector.holes.push(outline) } else { sector.outline = outline }
                    }
                    _ => {}
                }
            }
        }
        Ok((count, sector))
    }

    /// Walks once round a boundary, keeping the solid cells on the right. Returns a corner wherever the
    /// direction or the material changes, with the cell value of the wall that starts there.
    fn trace_boundary(
        &self,
        first: [i64; 2],
        first_direction: usize,
        marks: &mut [u8],
        wall_count: &mut usize,
    ) -> Result<Vec<(Point, u8)>, Box<Problem>> {
        let mut ring = Vec::new();
        let mut cell = first;
        let mut direction = first_direction;
        loop {
            if let Some(index) = self.index(cell) {
                marks[index] |= 1 << direction;
            }
            let ahead = step(cell, direction);
            let before = (direction, self.at(step(cell, direction + 3)));
            let ahead_right = step(ahead, direction + 3);
            // Turn left at a solid cell, go straight while the wall continues, and turn right where it ends.
            if self.at(ahead) != FREE {
                direction = (direction + 1) % 4;
            } else if self.at(ahead_right) != FREE {
                cell = ahead;
            } else {
                cell = ahead_right;
                direction = (direction + 3) % 4;
            }
            let material = self.at(step(cell, direction + 3));
            if (direction, material) != before {
                let [east, north] = [[0, 0], [1, 0], [1, 1], [0, 1]][direction];
                ring.push((
                    self.point([cell[0] + east, cell[1] + north].map(|coordinate| coordinate as f64)),
                    material,
                ));
                *wall_count += 1;
            }
            if *wall_count > MAX_WALLS {
                return Err(too_much(
                    format!("this grid would have more than the limit of {MAX_WALLS} walls"),
                    "crop it, or clean away its specks",
                ));
            }
            if (cell, direction) == (first, first_direction) {
                return Ok(ring);
            }
        }
    }
}

fn step([x, y]: [i64; 2], direction: usize) -> [i64; 2] {
    [x + STEPS[direction % 4][0], y + STEPS[direction % 4][1]]
}

fn corner((at, cell): (Point, u8)) -> Corner {
    match usize::from(cell - 1) % MATERIALS.len() {
        0 => Corner::At(at.into()),
        material => Corner::Wall(
            Wall {
                at: at.into(),
                keys: WallKeys { material: Some(Skin::from(MATERIALS[material])), ..WallKeys::default() },
            }
            .into(),
        ),
    }
}

#[cfg(test)]
mod tests;
