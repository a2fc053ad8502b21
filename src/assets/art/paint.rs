//! Colour arithmetic, and helpers that build an image from a function of the texture coordinates.

use nalgebra::Vector3;
use rayon::prelude::*;

use crate::assets::{Color, Image};

/// A colour whose red, green and blue are each from 0 to 255.
pub type Rgb = Vector3<f32>;

/// The width and height of a tiling texture, in texels.
pub const TILE_SIZE: u32 = 256;

pub fn rgb(hex: u32) -> Rgb {
    Color::hex(hex).0.map(f32::from).into()
}

pub fn mix(from: Rgb, to: Rgb, fraction: f32) -> Rgb {
    from.lerp(&to, fraction.clamp(0.0, 1.0))
}

pub fn gradient(stops: &[u32], fraction: f32) -> Rgb {
    Color::gradient(stops, fraction).0.map(f32::from).into()
}

/// Returns `item(index)` for each index below `count`. `item` is not generic, because each copy of the parallel loop is
/// large and slow to compile.
pub fn in_parallel<T: Send>(count: u32, item: &(dyn Fn(u32) -> T + Sync)) -> Vec<T> {
    (0..count).into_par_iter().map(item).collect()
}

/// Evaluates `texel(u, v)` at the centre of each pixel, row by row. u and v run from 0 to 1.
fn sample<T: Send>([width, height]: [u32; 2], texel: impl Fn(f32, f32) -> T + Sync) -> Vec<T> {
    let at = |index: u32| {
        texel(((index % width) as f32 + 0.5) / width as f32, ((index / width) as f32 + 0.5) / height as f32)
    };
    in_parallel(width * height, &at)
}

pub fn pixel(color: Rgb, alpha: f32) -> [u8; 4] {
    [color.x, color.y, color.z, alpha * 255.0].map(|channel| (channel + 0.5) as u8)
}

/// Builds an image from a function that returns the colour and the alpha (0 to 1) at each `(u, v)`.
pub fn image(size: [u32; 2], texel: impl Fn(f32, f32) -> (Rgb, f32) + Sync) -> Image {
    let pixels = sample(size, |u, v| {
        let (color, alpha) = texel(u, v);
        pixel(color, alpha)
    });
    Image::from_raw(size[0], size[1], pixels.into_flattened()).expect("there is a pixel for each place")
}

/// Builds a tiling texture from a function that returns the colour and the surface height at each `(u, v)`.
/// The bumps are lit from the upper left.
pub fn bump_mapped(texel: impl Fn(f32, f32) -> (Rgb, f32) + Sync) -> Image {
    let field = sample([TILE_SIZE; 2], texel);
    let at = |x: u32, y: u32| field[(y % TILE_SIZE * TILE_SIZE + x % TILE_SIZE) as usize];
    Image::from_fn(TILE_SIZE, TILE_SIZE, |x, y| {
        let slope =
            (at(x + 1, y).1 - at(x + TILE_SIZE - 1, y).1) * 0.5 + at(x, y + 1).1 - at(x, y + TILE_SIZE - 1).1;
        pixel(at(x, y).0 * (1.0 + slope.clamp(-0.5, 0.35)), 1.0).into()
    })
}
