//! Grids of cells. Each connected region of free cells becomes one sector, with as few walls as will do.

mod picture;
mod text;

pub use picture::{Yaml, from_image};
pub use text::from_text;

use super::{Imported, too_much, unreadable};
use crate::geometry::{Point, Segment, Vector, heading, rotated, signed_area};
use crate::map::document::{self, Corner, Outline, Place, Player, Sector, Skin, Wall, WallKeys};
use crate::map::{Problem, limits};

const FREE: u8 = 0;
/// By cell, less one. What lies outside the grid is the first.
const MATERIALS: [&str; 9] =
    ["stone", "brick", "wood", "metal", "sandstone", "marble", "hedge", "tiles", "plaster"];
/// Each corner takes several values in the document, so fewer are allowed than a map's walls.
const MOST_WALLS: usize = limits::WALLS / 2;
/// East, north, west and south.
const STEPS: [[i64; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

pub struct Grid {
    /// Cells along x and y.
    size: [usize; 2],
    /// Row after row, from the south.
    cells: Vec<u8>,
    placing: document::Grid,
    scale: f64,
    /// In cells, with its angle.
    start: Option<([f64; 2], f64)>,
}

impl Grid {
    /// One unit to a cell, which is 2 m wide, as in the classic games.
    fn new(size: [usize; 2], cells: Vec<u8>) -> Self {
        Self {
            size,
            cells,
            placing: document::Grid { cell: 1.0, ..Default::default() },
            scale: 0.5,
            start: None,
        }
    }

    fn index(&self, [x, y]: [i64; 2]) -> Option<usize> {
        ((0..self.size[0] as i64).contains(&x) && (0..self.size[1] as i64).contains(&y))
            .then(|| y as usize * self.size[0] + x as usize)
    }

    fn at(&self, cell: [i64; 2]) -> u8 {
        self.index(cell).map_or(1, |index| self.cells[index])
    }

    fn point(&self, cells: [f64; 2]) -> Point {
        let document::Grid { origin, cell, angle, .. } = self.placing;
        let point = Point::from(origin.unwrap_or_default())
            + rotated(Vector::from(cells) * cell, heading(angle.unwrap_or(0.0)));
        point.map(|value| (value * 1e9).round() / 1e9 + 0.0)
    }

    pub fn import(&self) -> Result<Imported, Box<Problem>> {
        let mut out = Imported::new(None, self.scale);
        let mut regions = Vec::new();
        // For each cell, a bit for each side that has been followed, and one for having been flooded.
        let mut marks = vec![0_u8; self.cells.len()];
        let mut walls = 0;
        for first in (0..self.cells.len()).filter(|&index| self.cells[index] == FREE) {
            if marks[first] == 0 {
                regions.push(self.flood(
                    [first % self.size[0], first / self.size[0]].map(|part| part as i64),
                    &mut marks,
                    &mut walls,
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
        out.document.grid = Some(self.placing.clone());
        Ok(out)
    }

    /// The region round a cell, and how many cells it has. Cells that touch only at a corner are not joined.
    fn flood(
        &self,
        first: [i64; 2],
        marks: &mut [u8],
        walls: &mut usize,
    ) -> Result<(usize, Sector), Box<Problem>> {
        const FLOODED: u8 = 16;
        let mut pending = std::collections::VecDeque::from([first]);
        let mut count = 0;
        let mut sector = Sector::default();
        self.index(first).into_iter().for_each(|index| marks[index] |= FLOODED);
        while let Some(cell) = pending.pop_front() {
            count += 1;
            for way in 0..4 {
                let beside = step(cell, way + 3);
                match self.index(beside).filter(|&index| self.cells[index] == FREE) {
                    Some(index) if marks[index] & FLOODED == 0 => {
                        marks[index] |= FLOODED;
                        pending.push_back(beside);
                    }
                    None if self.index(cell).is_some_and(|index| marks[index] & 1 << way == 0) => {
                        let ring = self.follow(cell, way, marks, walls)?;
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

    /// Goes round with the solid cells on its right, and notes each corner where the way or the material changes.
    fn follow(
        &self,
        first: [i64; 2],
        first_way: usize,
        marks: &mut [u8],
        walls: &mut usize,
    ) -> Result<Vec<(Point, u8)>, Box<Problem>> {
        let mut ring = Vec::new();
        let mut cell = first;
        let mut way = first_way;
        loop {
            self.index(cell).into_iter().for_each(|index| marks[index] |= 1 << way);
            let ahead = step(cell, way);
            let before = (way, self.at(step(cell, way + 3)));
            (cell, way) = match () {
                () if self.at(ahead) != FREE => (cell, (way + 1) % 4),
                () if self.at(step(ahead, way + 3)) != FREE => (ahead, way),
                () => (step(ahead, way + 3), (way + 3) % 4),
            };
            let material = self.at(step(cell, way + 3));
            if (way, material) != before {
                let [east, north] = [[0, 0], [1, 0], [1, 1], [0, 1]][way];
                ring.push((self.point([cell[0] + east, cell[1] + north].map(|part| part as f64)), material));
                *walls += 1;
            }
            if *walls > MOST_WALLS {
                return Err(too_much(
                    format!("this grid would have more than the limit of {MOST_WALLS} walls"),
                    "crop it, or clean away its specks",
                ));
            }
            if (cell, way) == (first, first_way) {
                return Ok(ring);
            }
        }
    }
}

fn step([x, y]: [i64; 2], way: usize) -> [i64; 2] {
    [x + STEPS[way % 4][0], y + STEPS[way % 4][1]]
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
