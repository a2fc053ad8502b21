//! The perspective projection between directions and pixels.
//!
//! Picture a projection plane one unit in front of the eye. A column's `k` is its distance to the right of that plane's
//! centre, and a row's *slope* is its height above the horizon there. A point at some depth therefore appears at
//! `k = right / depth` and `slope = height above the eye / depth`.

use std::ops::Range;

use nalgebra::Vector3;

use super::Camera;
use super::facing::Facing;
use super::outline::Outline;
use crate::geometry::{Plane, Vector, heading};
use crate::level::Location;

/// Converts between view directions and screen columns and rows. Pixel centres are at whole column and row numbers, and
/// rows count downwards.
#[derive(Clone, Copy, Debug, Default)]
pub struct Projection {
    pub centre_column: f64,
    pub columns_per_k: f64,
    /// The row that is level with the eye. Moving this row shears the picture, which looks up or down.
    pub horizon_row: f64,
    pub rows_per_slope: f64,
    /// The width and height of a pixel on the projection plane, one unit in front of the eye.
    pub pixel_size: [f64; 2],
    /// All the rows of the picture.
    pub rows: Rows,
    /// The part of the picture that has to be drawn, if that is not all of it.
    pub outline: Option<Outline>,
    pub facing: Facing,
}

/// The screen rows from `top` up to, but not including, `bottom`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rows {
    pub top: i32,
    pub bottom: i32,
}

impl Rows {
    #[inline]
    pub fn iter(self) -> Range<i32> {
        self.top..self.bottom
    }

    /// Returns the smallest range of rows that includes both.
    #[inline(always)]
    pub fn hull(self, other: Self) -> Self {
        Self { top: self.top.min(other.top), bottom: self.bottom.max(other.bottom) }
    }

    /// Returns the rows as indices into a column of pixels.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.top as usize..self.bottom as usize
    }
}

impl Projection {
    /// Returns the distance in pixels from the eye to a picture whose width spans the camera's field of view.
    pub fn focal_length(camera: &Camera, width: u32) -> f64 {
        let half_fov = heading(camera.fov.clamp(0.01, 179.9) / 2.0);
        f64::from(width) / 2.0 * half_fov.x / half_fov.y
    }

    /// Returns the projection for a camera that does not roll, and looks up or down by shearing.
    pub fn new(camera: &Camera, [width, height]: [u32; 2], vertical_stretch: f64) -> Self {
        let columns_per_k = Self::focal_length(camera, width);
        let rows_per_slope = columns_per_k * vertical_stretch;
        Self {
            centre_column: f64::from(width - 1) / 2.0,
            columns_per_k,
            horizon_row: f64::from(height - 1) / 2.0 + camera.slope() * rows_per_slope,
            rows_per_slope,
            pixel_size: [1.0 / columns_per_k, 1.0 / rows_per_slope],
            rows: Rows { top: 0, bottom: height as i32 },
            outline: None,
            facing: Facing::default(),
        }
    }

    /// Returns the projection that shows the same picture upside down, when the eye is mirrored in a level floor.
    pub fn flipped(&self) -> Self {
        Self { horizon_row: f64::from(self.flip_row(0)) - self.horizon_row, ..*self }
    }

    /// Converts between a row of this picture and the same row of the [`flipped`](Self::flipped) one.
    #[inline]
    pub fn flip_row(&self, row: i32) -> i32 {
        self.rows.bottom - 1 - row
    }

    pub fn flip_rows(&self, rows: Rows) -> Rows {
        Rows { top: self.rows.bottom - rows.bottom, bottom: self.rows.bottom - rows.top }
    }

    /// Converts the depth of what a pixel shows to its depth along the camera's own axis.
    pub fn camera_depth(&self, depth: f64, k: f64, row: i32) -> f64 {
        depth * self.facing.to_camera_depth.dot(&Vector3::new(k, self.slope(row), 1.0))
    }

    #[inline]
    pub fn k(&self, column: u32) -> f64 {
        (f64::from(column) - self.centre_column) / self.columns_per_k
    }

    #[inline]
    pub fn slope(&self, row: i32) -> f64 {
        (self.horizon_row - f64::from(row)) / self.rows_per_slope
    }

    /// Returns the first row whose centre is not above a line of sight that rises by `slope` per unit of depth, clamped
    /// to `window`.
    pub fn row_below(&self, slope: f64, window: Rows) -> i32 {
        // The small bias keeps a pixel centre that is exactly on an edge from depending on rounding.
        let row = (self.horizon_row - slope * self.rows_per_slope - 1e-9).ceil();
        (row as i32).clamp(window.top, window.bottom)
    }

    /// Returns `1 / depth` for the point of a floor or ceiling plane that a pixel shows, and how much that changes
    /// from one row to the next. The inverse of the depth is linear in the row, whereas the depth itself is not.
    ///
    /// `direction` is the pixel's column's ray, scaled so that its forward component is 1.
    #[inline]
    pub fn inverse_depth(&self, eye: &Location, direction: Vector, plane: &Plane, row: i32) -> (f64, f64) {
        let per_row = 1.0 / ((eye.z - plane.at(eye.at)) * self.rows_per_slope);
        let vanishing_row = self.horizon_row - plane.gradient.dot(&direction) * self.rows_per_slope;
        ((f64::from(row) - vanishing_row) * per_row, per_row)
    }
}
