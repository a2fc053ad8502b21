//! Colours as numbers, and images from functions.

use nalgebra::Vector3;
use rayon::prelude::*;

use crate::assets::{Color, Image};

/// From 0 to 255.
pub type Rgb = Vector3<f32>;

/// The side of a tiling material, in texels.
pub const SIDE: u32 = 256;

pub fn rgb(hex: u32) -> Rgb {
    Color::hex(hex).0.map(f32::from).into()
}

pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    from.lerp(&to, share.clamp(0.0, 1.0))
}

pub fn gradient(stops: &[u32], share: f32) -> Rgb {
    Color::gradient(stops, share).0.map(f32::from).into()
}

/// `texel` at the middle of each pixel, with u and v from 0 to 1.
fn sample<T: Send>([width, height]: [u32; 2], texel: impl Fn(f32, f32) -> T + Sync) -> Vec<T> {
    let at = |index: u32| {
        texel(((index % width) as f32 + 0.5) / width as f32, ((index / width) as f32 + 0.5) / height as f32)
    };
    (0..width * height).into_par_iter().map(at).collect()
}

pub fn pixel(color: Rgb, alpha: f32) -> [u8; 4] {
    [color.x, color.y, color.z, alpha * 255.0].map(|channel| (channel + 0.5) as u8)
}

/// From a colour and an alpha at each point.
pub fn image(size: [u32; 2], texel: impl Fn(f32, f32) -> (Rgb, f32) + Sync) -> Image {
    let pixels = sample(size, |u, v| {
        let (color, alpha) = texel(u, v);
        pixel(color, alpha)
    });
    Image::from_raw(size[0], size[1], pixels.into_flattened()).expect("there is a pixel for each place")
}

/// A tile from a colour and a height at each point, lit from the upper left.
pub fn relief(texel: impl Fn(f32, f32) -> (Rgb, f32) + Sync) -> Image {
    let field = sample([SIDE; 2], texel);
    let at = |x: u32, y: u32| field[(y % SIDE * SIDE + x % SIDE) as usize];
    Image::from_fn(SIDE, SIDE, |x, y| {
        let rise = (at(x + 1, y).1 - at(x + SIDE - 1, y).1) * 0.5 + at(x, y + 1).1 - at(x, y + SIDE - 1).1;
        pixel(at(x, y).0 * (1.0 + rise.clamp(-0.5, 0.35)), 1.0).into()
    })
}
