//! Sprites that are painted in 2D: plants, props and the player.

use super::noise::{fbm, hash, smoothstep};
use super::paint::{Rgb, gradient, image, mix, pixel, rgb};
use crate::assets::Image;

const TRANSPARENT: (Rgb, f32) = (Rgb::new(0.0, 0.0, 0.0), 0.0);
const LEAVES: [u32; 5] = [0x16301c, 0x2c5826, 0x4c8432, 0x84b044, 0xc4d868];

/// Returns the colour and alpha of an upright round shape that is lit from the left. `across` runs from -1 at
/// its left edge to 1 at its right edge; beyond those the result is transparent.
fn shade_cylinder(hex: u32, across: f32) -> (Rgb, f32) {
    if across.abs() > 1.0 { TRANSPARENT } else { (rgb(hex) * (1.2 - 0.42 * (across + 0.35).powi(2)), 1.0) }
}

/// Paints a round clump of small leaves centred on the pixel `(x, y)`, lighter towards its upper left.
fn foliage(canvas: &mut Image, [x, y, radius]: [f32; 3], light: f32, colors: &[u32], seed: u32) {
    for leaf in 0..(radius * radius * 1.3) as i32 {
        let dx = 2.0 * hash(leaf, 0, seed) - 1.0;
        let dy = 2.0 * hash(leaf, 1, seed) - 1.0;
        if dx * dx + dy * dy > 1.0 {
            continue;
        }
        let color = gradient(colors, light - 0.16 * dx - 0.27 * dy + 0.26 * (hash(leaf, 2, seed) - 0.5));
        for (ox, oy) in [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (-1, 1), (1, -1)] {
            let px = (x + dx * radius) as i32 + ox;
            let py = (y + dy * radius) as i32 + oy;
            if let Some(texel) = canvas.get_pixel_mut_checked(px as u32, py as u32) {
                texel.0 = pixel(color, 1.0);
            }
        }
    }
}

/// Paints a plant's crown: `count` clumps of foliage in an ellipse, spiralling in from its edge.
fn crown(
    canvas: &mut Image,
    [x, y]: [f32; 2],
    [half_width, half_height]: [f32; 2],
    clump_radius: f32,
    count: i32,
    seed: u32,
) {
    for index in 0..count {
        let distance = (1.0 - index as f32 / count as f32).sqrt();
        let (sin, cos) = libm::sincosf(index as f32 * 2.4 + seed as f32);
        let dx = cos * distance;
        let dy = sin * distance;
        let size = 0.75 + 0.4 * hash(index, 7, seed);
        foliage(
            canvas,
            [x + dx * half_width, y + dy * half_height, clump_radius * size],
            0.52 - 0.12 * dx - 0.2 * dy - 0.08 * distance,
            &LEAVES,
            seed + index as u32,
        );
    }
}

fn trunk(size: [u32; 2], thickness: f32) -> Image {
    image(size, |u, v| {
        let width = thickness * (0.7 + 0.3 * v + 0.8 * smoothstep(0.9, 1.05, v));
        let fork = 0.5 * (0.74 - v).max(0.0) * smoothstep(0.03, 0.04, thickness);
        let (color, alpha) = shade_cylinder(
            0x5c4430,
            ((u - 0.5 + 0.05 * fbm(0.0, v, [1, 4], 1, 5)).abs() - fork).copysign(u - 0.5) / width,
        );
        (
            color * (0.5 + 0.5 * smoothstep(0.68, 0.85, v) + 0.7 * fbm(u, v, [96, 12], 2, 7)),
            if v > 0.5 { alpha } else { 0.0 },
        )
    })
}

pub fn tree() -> Image {
    let mut canvas = trunk([288, 360], 0.042);
    crown(&mut canvas, [144.0, 136.0], [108.0, 98.0], 29.0, 46, 3);
    canvas
}

pub fn cypress() -> Image {
    let mut canvas = trunk([112, 420], 0.07);
    for index in 0..150 {
        let height = index as f32 / 150.0;
        let across = 2.0 * hash(index, 0, 9) - 1.0;
        let thickness = 38.0 * (smoothstep(-0.2, 0.25, height) * (1.0 - height * height)).max(0.0);
        let clump = [56.0 + across * thickness, 378.0 - 366.0 * height, 15.0 - 8.0 * height];
        foliage(&mut canvas, clump, 0.33 - 0.2 * across + 0.08 * height, &LEAVES, index as u32);
    }
    canvas
}

pub fn bush() -> Image {
    let mut canvas = Image::new(112, 84);
    crown(&mut canvas, [56.0, 50.0], [36.0, 27.0], 16.0, 16, 11);
    for index in 0..26 {
        let clump = [18.0 + 76.0 * hash(index, 0, 13), 22.0 + 44.0 * hash(index, 1, 13), 2.4];
        foliage(&mut canvas, clump, 0.6, &[0xa82858, 0xe8608c, 0xffd0dc], index as u32);
    }
    canvas
}

pub fn barrel() -> Image {
    image([80, 104], |u, v| {
        let across = (u - 0.5) / (0.49 - 0.36 * (v - 0.5).powi(2));
        let stave = libm::asinf(across.clamp(-1.0, 1.0)) * 2.6 + 8.0;
        if [0.06, 0.3, 0.7, 0.94].iter().any(|hoop| (v - hoop).abs() < 0.032) {
            return shade_cylinder(0x50565c, across);
        }
        let (color, alpha) = shade_cylinder(0x8c6038, across);
        (
            color
                * (0.55
                    + 0.4 * smoothstep(0.0, 0.14, stave.fract())
                    + 0.14 * hash(stave as i32, 0, 1)
                    + 0.3 * fbm(u, v, [40, 3], 2, 3)),
            alpha,
        )
    })
}

pub fn lamp() -> Image {
    image([72, 288], |u, v| {
        let x = u - 0.5;
        let y = v * 4.0;
        let width = match y {
            ..0.1 => 0.0,
            ..0.36 => 0.03 + 1.2 * (y - 0.18).max(0.0),
            ..0.82 => 0.21 - 0.16 * (y - 0.36),
            ..0.9 => 0.16,
            ..3.2 => 0.045 + 0.035 * smoothstep(0.06, 0.0, (y - 1.1).abs()),
            _ => 0.075 + 0.1 * smoothstep(3.7, 4.0, y),
        };
        let halo = smoothstep(0.5, 0.05, libm::hypotf(x, y - 0.6));
        match (x / width).abs() {
            ..0.84 if (0.38..0.8).contains(&y) && x.abs() > 0.012 => {
                (gradient(&[0xffb040, 0xffe8a0, 0xfffff0], halo * halo), 1.0)
            }
            ..1.0 => shade_cylinder(0x2c3034, x / width),
            _ => (rgb(0xffd890), 0.4 * halo),
        }
    })
}

pub fn brazier() -> Image {
    image([80, 160], |u, v| {
        let x = u - 0.5;
        let y = v * 2.0;
        let width = match y {
            ..0.85 => 0.0,
            ..1.15 => 0.4 * (1.0 - ((y - 0.85) / 0.31).powi(2)).sqrt(),
            _ => 0.05 + 0.04 * smoothstep(0.07, 0.0, (y - 1.45).abs()) + 0.22 * smoothstep(1.75, 2.05, y),
        };
        if x.abs() < width {
            let (color, alpha) = shade_cylinder(0x5c4424, x / width);
            return (color * (0.7 + 0.8 * smoothstep(0.98, 0.85, y)), alpha);
        }
        let heat = 1.0 - libm::hypotf(x * 2.7, (0.88 - y) * 1.15) + 1.1 * fbm(u, v, [9, 5], 3, 17);
        let halo = 0.3 * smoothstep(0.5, 0.1, libm::hypotf(x, y - 0.6));
        let flame = if y < 0.85 { smoothstep(0.05, 0.2, heat - 2.0 * (0.3 - y).max(0.0)) } else { 0.0 };
        (
            mix(rgb(0xff9838), gradient(&[0xd83810, 0xff8820, 0xffd858, 0xfffce0], heat), flame),
            flame.max(halo),
        )
    })
}

pub fn crystal() -> Image {
    image([96, 128], |u, v| {
        let shard = |&(foot, lean, height, thickness): &(f32, f32, f32, f32)| {
            let up = 1.0 - v;
            let across = (u - foot - lean * (1.0 - v)) / thickness;
            let to_tip = height - up - across.abs() * thickness * 1.2;
            let facet = if to_tip < 0.07 {
                0.3
            } else if across < -0.35 {
                0.18
            } else if across < 0.4 {
                0.0
            } else {
                -0.2
            };
            (across.abs() < 1.0 && to_tip > 0.0).then(|| {
                (gradient(&[0x143880, 0x2890d8, 0x78e8f0, 0xf0ffff], 0.25 + 0.45 * up / height + facet), 0.95)
            })
        };
        let shards = [(0.4, -0.55, 0.42, 0.08), (0.6, 0.45, 0.55, 0.09), (0.5, -0.04, 0.92, 0.13)];
        shards
            .iter()
            .find_map(shard)
            .unwrap_or((rgb(0x60d0ff), 0.28 * smoothstep(0.5, 0.1, libm::hypotf(u - 0.5, v - 0.52))))
    })
}

/// The player's sprite sheet has this many viewing directions.
pub const PLAYER_DIRECTIONS: u32 = 8;

/// Draws the player: a traveller in a hooded cloak. A satchel on one side lets a viewer tell a mirror image
/// from a view through a link.
pub fn player() -> Image {
    image([80 * PLAYER_DIRECTIONS, 200], |across_sheet, v| {
        let cells = across_sheet * PLAYER_DIRECTIONS as f32;
        let x = cells.fract() - 0.5;
        let y = v * 2.5;
        // `frontal` is 1 from the front and -1 from behind. `turned` is 1 from the figure's left, where the satchel is.
        let (turned, frontal) =
            libm::sincosf(cells.floor() / PLAYER_DIRECTIONS as f32 * std::f32::consts::TAU);
        let face_x = x + 0.13 * turned;
        let face_width = 0.05 + 0.055 * frontal;
        let face =
            if frontal > -0.1 { libm::hypotf(face_x / face_width, (y - 0.25) / 0.135) } else { f32::MAX };
        let hood = libm::hypotf(x / 0.19, (y - 0.22) / 0.22);
        let satchel_x = x - 0.3 * frontal;
        let is_on_seam = frontal > 0.1 && (x + 0.3 * turned).abs() < 0.012;
        let cloak = 0.12 + 0.22 * smoothstep(0.38, 0.62, y) + 0.1 * smoothstep(0.6, 2.1, y);
        let folds = 0.92 + 0.6 * fbm(0.5 + x / (0.6 + y), v, [24, 2], 2, 23);
        match y {
            _ if face < 1.0 && libm::hypotf(face_x.abs() - 0.042 * frontal, y - 0.225) < 0.016 => {
                (rgb(0x302018), 1.0)
            }
            _ if face < 1.0 => shade_cylinder(0xd8a880, face_x / face_width),
            _ if face < 1.25 && hood < 1.0 => (rgb(0x381410), 1.0),
            _ if hood < 1.0 => shade_cylinder(0xa83828, x / 0.19),
            1.2..1.48 if turned > -0.1 && satchel_x.abs() < 0.14 => {
                shade_cylinder(if y < 1.32 { 0x8c6038 } else { 0x6c4828 }, satchel_x / 0.14)
            }
            0.5..1.2 if (x + (0.22 - (y - 0.5) * 0.7) * frontal).abs() < 0.03 && turned > -0.9 => {
                (rgb(0x4c3018), 1.0)
            }
            0.4..2.1 => {
                let (color, alpha) =
                    shade_cylinder(if y > 2.03 || is_on_seam { 0xd0a44c } else { 0x983024 }, x / cloak);
                (color * folds, alpha)
            }
            2.1.. => shade_cylinder(
                0x403028,
                (x.abs() - 0.13 * frontal.abs()) / (0.07 + 0.04 * smoothstep(2.36, 2.46, y)),
            ),
            _ => TRANSPARENT,
        }
    })
}
