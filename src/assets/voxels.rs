//! Voxel models: casting rays at a model, and baking it into a sprite sheet.

use nalgebra::Vector3;

use super::{Color, Image};
use crate::geometry::{Crossing, GridWalk, heading};

/// The number of viewing directions in a model's baked sprite sheet.
pub const DIRECTIONS: u32 = 16;

/// A voxel model. In its grid, x points to the model's left, y to its back, and z up.
#[derive(Debug)]
pub struct Voxels {
    pub size: [usize; 3],
    /// Each voxel's palette index plus one, or 0 if the voxel is empty. x varies fastest, then y, then z.
    cells: Vec<u8>,
    palette: Vec<Color>,
}

/// A ray's intersection with a voxel model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VoxelHit {
    /// The distance to the hit, in multiples of the ray's direction.
    pub time: f64,
    pub color: Color,
    /// The normal of the face that was hit, along the model's forward, left and up axes.
    pub normal: Vector3<f64>,
}

impl Voxels {
    /// Builds a model from a function that gives each voxel its palette index plus one, or 0 for empty.
    pub fn from_fn(size: [usize; 3], palette: &[u32], cell: impl Fn([usize; 3]) -> u8) -> Self {
        let cells = (0..size.iter().product())
            .map(|index| cell([index % size[0], index / size[0] % size[1], index / size[0] / size[1]]));
        Self { size, cells: cells.collect(), palette: palette.iter().copied().map(Color::hex).collect() }
    }

    /// Returns a model of some size whose voxels are all empty.
    pub(super) fn empty(size: [usize; 3], palette: Vec<Color>) -> Self {
        Self { size, cells: vec![0; size.iter().product()], palette }
    }

    /// Gives a voxel its palette index plus one, if it is inside the model.
    pub(super) fn set(&mut self, cell: [i64; 3], color: u8) {
        if let Some(index) = self.index(cell) {
            self.cells[index] = color;
        }
    }

    fn index(&self, cell: [i64; 3]) -> Option<usize> {
        let [x, y, z] = cell.map(|part| part as usize);
        (x < self.size[0] && y < self.size[1] && z < self.size[2])
            .then(|| x + self.size[0] * (y + self.size[1] * z))
    }

    /// Returns the model's greatest width from any side (the diagonal of its base) and its height, in voxels.
    pub fn extent(&self) -> [f64; 2] {
        [libm::hypot(self.size[0] as f64, self.size[1] as f64), self.size[2] as f64]
    }

    /// Returns the first voxel that a ray hits. The ray is given along the model's forward, left and up axes,
    /// in voxels from the centre of its base.
    pub fn hit(&self, origin: Vector3<f64>, direction: Vector3<f64>) -> Option<VoxelHit> {
        let size = self.size.map(|side| side as f64);
        let origin = [origin.y + size[0] / 2.0, size[1] / 2.0 - origin.x, origin.z];
        let direction = [direction.y, -direction.x, direction.z];
        // The slab test clips the ray to the model's bounding box.
        let mut enter_time = 0.0;
        let mut exit_time = f64::INFINITY;
        let mut entry_axis = 2;
        for axis in 0..3 {
            let [low, high] = [0.0, size[axis]].map(|face| (face - origin[axis]) / direction[axis]);
            if low.min(high) > enter_time {
                enter_time = low.min(high);
                entry_axis = axis;
            }
            exit_time = exit_time.min(low.max(high));
        }
        if enter_time >= exit_time || enter_time.is_infinite() {
            return None;
        }
        let cell = std::array::from_fn(|axis| {
            (origin[axis] + direction[axis] * enter_time).clamp(0.0, size[axis] - 0.5) as i64
        });
        let crossings = std::iter::once(Crossing { cell, time: enter_time, axis: entry_axis })
            .chain(GridWalk::new(cell, origin, direction));
        let (found, index) = crossings
            .map_while(|crossing| Some((crossing, self.cells[self.index(crossing.cell)?])))
            .find(|found| found.1 != 0)?;
        let normal =
            [Vector3::y(), -Vector3::x(), Vector3::z()][found.axis] * -direction[found.axis].signum();
        Some(VoxelHit { time: found.time, color: *self.palette.get(usize::from(index) - 1)?, normal })
    }

    /// Returns the size of the image that [`bake`](Self::bake) draws.
    pub fn sheet_size(&self) -> [u32; 2] {
        let extent = self.extent();
        let [width, height] =
            extent.map(|side| (side * (160.0 / extent[0].max(extent[1])).min(6.0)).ceil() as u32);
        [width * DIRECTIONS, height]
    }

    /// Renders the model into a sprite sheet, with a column for each of the [`DIRECTIONS`] viewing directions.
    pub fn bake(&self) -> Image {
        let [extent_width, extent_height] = self.extent();
        let [sheet_width, height] = self.sheet_size();
        let width = sheet_width / DIRECTIONS;
        // The rays are horizontal, so one row of rays is enough for a whole layer of voxels.
        let rows = height.min(self.size[2] as u32);
        let layers = Image::from_fn(width * DIRECTIONS, rows, |x, y| {
            let toward_eye = heading(360.0 * f64::from(x / width) / f64::from(DIRECTIONS));
            let right = crate::geometry::left_of(toward_eye);
            let origin = toward_eye * extent_width
                + right * extent_width * ((f64::from(x % width) + 0.5) / f64::from(width) - 0.5);
            let hit = self.hit(
                origin.push(extent_height * (1.0 - (f64::from(y) + 0.5) / f64::from(rows))),
                (-toward_eye).push(0.0),
            );
            hit.map_or([0; 4], |VoxelHit { color, normal, .. }| {
                let light = 0.68 + 0.32 * normal.xy().dot(&(toward_eye * 0.8 - right * 0.6));
                Color(color.0.map(|channel| (f64::from(channel) * light) as u8)).pixel().to_le_bytes()
            })
            .into()
        });
        Image::from_fn(layers.width(), height, |x, y| *layers.get_pixel(x, (2 * y + 1) * rows / (2 * height)))
    }
}
