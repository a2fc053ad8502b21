//! Voxel models: reading MagicaVoxel's files, finding what a ray hits, and drawing them from all round.

use nalgebra::Vector3;

use super::{Color, Image};
use crate::geometry::{Crossing, GridWalk, heading};

const MOST_SIDE: usize = 256;
/// A model's sprite has so many views.
pub const DIRECTIONS: u32 = 16;

/// Its x runs to its left, y to its back and z up.
#[derive(Debug)]
pub struct Voxels {
    pub size: [usize; 3],
    /// Indices into the palette, x first; 0 is empty.
    cells: Vec<u8>,
    palette: Vec<Color>,
}

/// Where a ray meets a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VoxelHit {
    /// In multiples of the ray's direction.
    pub time: f64,
    pub color: Color,
    /// Forward, left and up.
    pub normal: Vector3<f64>,
}

impl Voxels {
    pub fn from_fn(size: [usize; 3], palette: &[u32], cell: impl Fn([usize; 3]) -> u8) -> Self {
        let cells = (0..size.iter().product())
            .map(|index| cell([index % size[0], index / size[0] % size[1], index / size[0] / size[1]]));
        Self { size, cells: cells.collect(), palette: palette.iter().copied().map(Color::hex).collect() }
    }

    /// A file with one model. An error says what is wrong.
    pub fn parse(bytes: &[u8]) -> Result<Self, &'static str> {
        const CUT_OFF: &str = "it is cut off";
        let number = |bytes: &[u8], at: usize| {
            bytes
                .get(at..)
                .and_then(<[u8]>::first_chunk)
                .map(|four| u32::from_le_bytes(*four) as usize)
                .ok_or(CUT_OFF)
        };
        let mut rest =
            bytes.strip_prefix(b"VOX ").ok_or("it is not a MagicaVoxel file")?.get(4..).ok_or(CUT_OFF)?;
        let mut sizes = Vec::new();
        let mut filled = &[][..];
        let mut palette = usual_palette();
        // A chunk's children follow its own content, so the tree can be read as a list.
        while !rest.is_empty() {
            let (content, after) = rest
                .get(12..)
                .and_then(|body| body.split_at_checked(number(rest, 4).ok()?))
                .ok_or(CUT_OFF)?;
            match &rest[..4] {
                b"SIZE" => sizes.push([number(content, 0)?, number(content, 4)?, number(content, 8)?]),
                b"XYZI" => {
                    filled = content
                        .get(4..)
                        .and_then(|list| list.as_chunks::<4>().0.get(..number(content, 0).ok()?))
                        .ok_or(CUT_OFF)?
                }
                b"RGBA" => palette
                    .iter_mut()
                    .zip(content.as_chunks().0)
                    .for_each(|(color, &[red, green, blue, _])| *color = Color([red, green, blue])),
                _ => {}
            }
            rest = after;
        }
        let [size] = sizes[..] else {
            return Err("it must hold exactly one model; merge its objects in MagicaVoxel");
        };
        if !size.iter().all(|side| (1..=MOST_SIDE).contains(side)) {
            return Err("its sides must be from 1 to 256");
        }
        let mut model = Self { size, cells: vec![0; size.iter().product()], palette };
        for &[x, y, z, color] in filled {
            model.index([x, y, z].map(i64::from)).into_iter().for_each(|index| model.cells[index] = color);
        }
        Ok(model)
    }

    fn index(&self, cell: [i64; 3]) -> Option<usize> {
        let [x, y, z] = cell.map(|part| part as usize);
        (x < self.size[0] && y < self.size[1] && z < self.size[2])
            .then(|| x + self.size[0] * (y + self.size[1] * z))
    }

    /// In voxels: how wide it can look from any side, and how high it is.
    pub fn extent(&self) -> [f64; 2] {
        [libm::hypot(self.size[0] as f64, self.size[1] as f64), self.size[2] as f64]
    }

    /// For a ray given as forward, left and up, in voxels from the middle of its base.
    pub fn hit(&self, origin: Vector3<f64>, direction: Vector3<f64>) -> Option<VoxelHit> {
        let size = self.size.map(|side| side as f64);
        let origin = [origin.y + size[0] / 2.0, size[1] / 2.0 - origin.x, origin.z];
        let direction = [direction.y, -direction.x, direction.z];
        let mut enters = 0.0;
        let mut leaves = f64::INFINITY;
        let mut axis = 2;
        for each in 0..3 {
            let [low, high] = [0.0, size[each]].map(|face| (face - origin[each]) / direction[each]);
            if low.min(high) > enters {
                enters = low.min(high);
                axis = each;
            }
            leaves = leaves.min(low.max(high));
        }
        if enters >= leaves || enters.is_infinite() {
            return None;
        }
        let cell = std::array::from_fn(|each| {
            (origin[each] + direction[each] * enters).clamp(0.0, size[each] - 0.5) as i64
        });
        let crossings = std::iter::once(Crossing { cell, time: enters, axis })
            .chain(GridWalk::new(cell, origin, direction));
        let (found, index) = crossings
            .map_while(|crossing| Some((crossing, self.cells[self.index(crossing.cell)?])))
            .find(|found| found.1 != 0)?;
        let normal =
            [Vector3::y(), -Vector3::x(), Vector3::z()][found.axis] * -direction[found.axis].signum();
        Some(VoxelHit { time: found.time, color: *self.palette.get(usize::from(index) - 1)?, normal })
    }

    /// A column for each of [`DIRECTIONS`], as a sprite has them.
    pub fn bake(&self) -> Image {
        let [wide, high] = self.extent();
        let [width, height] =
            [wide, high].map(|side| (side * (160.0 / wide.max(high)).min(6.0)).ceil() as u32);
        // The rays are level, so one row of them serves a whole layer of voxels.
        let rows = height.min(self.size[2] as u32);
        let layers = Image::from_fn(width * DIRECTIONS, rows, |x, y| {
            let toward_eye = heading(360.0 * f64::from(x / width) / f64::from(DIRECTIONS));
            let right = crate::geometry::left_of(toward_eye);
            let origin =
                toward_eye * wide + right * wide * ((f64::from(x % width) + 0.5) / f64::from(width) - 0.5);
            let hit = self.hit(
                origin.push(high * (1.0 - (f64::from(y) + 0.5) / f64::from(rows))),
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

/// That of a file without one: a cube of colours without its black, and then ramps of red, green, blue and grey.
fn usual_palette() -> Vec<Color> {
    let cube =
        (0..215).map(|index: u8| Color([index / 36, index / 6 % 6, index % 6].map(|step| 255 - 51 * step)));
    let ramp = |mask: [u8; 3]| {
        [14, 13, 11, 10, 8, 7, 5, 4, 2, 1].map(|step| Color(mask.map(|is_on| is_on * step * 17)))
    };
    cube.chain([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]].into_iter().flat_map(ramp)).collect()
}
