//! Voxel models: parsing MagicaVoxel files, casting rays at a model, and baking it into a sprite sheet.

use nalgebra::Vector3;

use super::{Color, Image};
use crate::geometry::{Crossing, GridWalk, heading};

const MAX_SIDE: usize = 256;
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

    /// Parses a MagicaVoxel `.vox` file that holds exactly one model. The error says what is wrong with the
    /// file.
    pub fn parse(bytes: &[u8]) -> Result<Self, &'static str> {
        const TRUNCATED: &str = "it is cut off";
        let read_u32 = |bytes: &[u8], at: usize| {
            bytes
                .get(at..)
                .and_then(<[u8]>::first_chunk)
                .map(|four| u32::from_le_bytes(*four) as usize)
                .ok_or(TRUNCATED)
        };
        let mut rest =
            bytes.strip_prefix(b"VOX ").ok_or("it is not a MagicaVoxel file")?.get(4..).ok_or(TRUNCATED)?;
        let mut sizes = Vec::new();
        let mut filled = &[][..];
        let mut palette = default_palette();
        // A chunk's children follow its own content, so the tree can be read as a list.
        while !rest.is_empty() {
            let (content, after) = rest
                .get(12..)
                .and_then(|body| body.split_at_checked(read_u32(rest, 4).ok()?))
                .ok_or(TRUNCATED)?;
            match &rest[..4] {
                b"SIZE" => sizes.push([read_u32(content, 0)?, read_u32(content, 4)?, read_u32(content, 8)?]),
                b"XYZI" => {
                    filled = content
                        .get(4..)
                        .and_then(|list| list.as_chunks::<4>().0.get(..read_u32(content, 0).ok()?))
                        .ok_or(TRUNCATED)?
                }
                b"RGBA" => {
                    for (color, &[red, green, blue, _]) in palette.iter_mut().zip(content.as_chunks().0) {
                        *color = Color([red, green, blue]);
                    }
                }
                _ => {}
            }
            rest = after;
        }
        let [size] = sizes[..] else {
            return Err("it must hold exactly one model; merge its objects in MagicaVoxel");
        };
        if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err("its sides must be from 1 to 256");
        }
        let mut model = Self { size, cells: vec![0; size.iter().product()], palette };
        for &[x, y, z, color] in filled {
            if let Some(index) = model.index([x, y, z].map(i64::from)) {
                model.cells[index] = color;
            }
        }
        Ok(model)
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

/// Returns the palette for a file that has none: a 6×6×6 colour cube without black, followed by ramps of red,
/// green, blue and grey.
fn default_palette() -> Vec<Color> {
    let cube =
        (0..215).map(|index: u8| Color([index / 36, index / 6 % 6, index % 6].map(|step| 255 - 51 * step)));
    let ramp = |mask: [u8; 3]| {
        [14, 13, 11, 10, 8, 7, 5, 4, 2, 1].map(|step| Color(mask.map(|is_on| is_on * step * 17)))
    };
    cube.chain([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]].into_iter().flat_map(ramp)).collect()
}
