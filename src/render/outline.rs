//! Limits a picture to the pixels that one patch of a tilted frame will look up.

use super::projection::Rows;
use super::real::Real;
use crate::geometry::Point;

/// The pixels that a convex quadrilateral touches. Each of its edges is a line that limits the rows of every column.
#[derive(Clone, Copy, Debug)]
pub struct Outline {
    /// For the top and for the bottom, the row of each limit in column 0, and its change from column to column.
    limits: [[(f64, f64); 4]; 2],
}

impl Outline {
    /// Returns the outline of a quadrilateral whose corners are given in order, in pixels from the top left corner.
    pub fn around(corners: [Point; 4]) -> Self {
        /// A little more than the distance from a pixel's centre to its edge.
        const MARGIN: f64 = 0.55;
        let mut limits = [[(f64::MIN, 0.0); 4], [(f64::MAX, 0.0); 4]];
        let winding = (corners[2] - corners[0]).perp(&(corners[3] - corners[1]));
        for (index, start) in corners.iter().enumerate() {
            let edge = corners[(index + 1) % 4] - start;
            // A vertical edge limits no rows, and the edges of a quadrilateral without area have no inner side.
            if edge.x.abs() > 1e-3 && winding.abs() > 1e-3 {
                let per_column = edge.y / edge.x;
                let row = start.y - 0.5 + (0.5 - start.x) * per_column;
                let is_bottom = edge.x * winding < 0.0;
                let margin = MARGIN * (1.0 + per_column.abs());
                limits[usize::from(is_bottom)][index] =
                    (if is_bottom { row + margin } else { row - margin }, per_column);
            }
        }
        Self { limits }
    }

    /// Returns the rows of a column that are within the outline and within `all`. There is always at least one.
    #[inline]
    pub fn rows(&self, column: u32, all: Rows) -> Rows {
        let [tops, bottoms] =
            self.limits.map(|limits| limits.map(|(row, per_column)| row + per_column * f64::from(column)));
        let top = tops.into_iter().fold(f64::from(all.top), Real::at_least).at_most(f64::from(all.bottom - 1))
            as i32;
        let last = bottoms.into_iter().fold(f64::from(all.bottom - 1), Real::at_most) as i32;
        Rows { top, bottom: last.max(top) + 1 }
    }
}
