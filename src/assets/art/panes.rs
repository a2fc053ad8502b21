//! Textures with transparency, for panes and panels: glass, a fence and a banner.

use super::noise::{fbm, smoothstep, split_fraction, voronoi};
use super::paint::{gradient, image, mix, rgb};
use crate::assets::Image;

/// Divides the range 0 to 1 into `cells` equal cells, and returns the distance from `at` to the centre of its
/// cell, as a fraction of a cell.
fn off_centre(at: f32, cells: f32) -> f32 {
    (split_fraction(at * cells).1 - 0.5).abs()
}

pub fn glass() -> Image {
    image([128, 128], |u, v| {
        let edge = off_centre(u, 2.0).max(off_centre(v, 2.0));
        let highlight = smoothstep(0.12, 0.0, off_centre(u + v, 1.0))
            + 0.5 * smoothstep(0.04, 0.0, off_centre(u + v + 0.2, 1.0));
        if edge > 0.475 {
            (rgb(0x3c4248), 1.0)
        } else {
            (mix(rgb(0xa8d4e8), rgb(0xffffff), highlight), 0.2 + 0.14 * highlight)
        }
    })
}

pub fn stained_glass() -> Image {
    const JEWELS: [u32; 6] = [0x2850c0, 0x3878d8, 0xc83030, 0x2858b8, 0x30985c, 0x7840b0];
    image([128, 128], |u, v| {
        let x = u - 0.5;
        let y = v - 0.5;
        let radius = libm::hypotf(x, y);
        let turn = libm::atan2f(y, x) / std::f32::consts::TAU;
        let shard = voronoi(u, v, [6, 6], 201);
        let petal = 0.31 - 0.36 * off_centre(turn, 8.0).powi(2) - radius;
        let (color, to_lead) = match radius {
            ..0.08 => (0xfff0b0, 0.08 - radius),
            _ if petal > 0.0 => {
                (0xf0b030, petal.min(radius - 0.08).min((0.5 - off_centre(turn, 8.0)) * radius))
            }
            ..0.37 => (0xc02838, (-petal).min(0.37 - radius)),
            _ => (
                JEWELS[(shard.random * 6.0) as usize],
                (shard.to_border / 6.0).min(radius - 0.37).min(0.485 - x.abs()),
            ),
        };
        if to_lead < 0.007 {
            (rgb(0x1c1a1c), 1.0)
        } else {
            (rgb(color) * (1.05 + 0.6 * fbm(u, v, [12, 12], 2, 205)), 0.86)
        }
    })
}

pub fn fence() -> Image {
    image([128, 128], |u, v| {
        let bar = off_centre(u, 6.0) / 6.0;
        let ring = (libm::hypotf(1.0 / 12.0 - bar, v - 0.16) - 0.066).abs();
        let rail = [0.022, 0.07, 0.25, 0.92].map(|height| (v - height).abs()).into_iter().fold(1.0, f32::min);
        let rounding = (bar / 0.014).min(ring / 0.009).min(rail / if v < 0.05 { 0.024 } else { 0.012 });
        (mix(rgb(0x5c626c), rgb(0x22242a), rounding), if rounding < 1.0 { 1.0 } else { 0.0 })
    })
}

pub fn banner() -> Image {
    image([128, 320], |u, v| {
        let x = u - 0.5;
        let y = v * 2.5;
        let inset = (0.44 - x.abs()).min((2.14 + 0.8 * x.abs() - y) * 0.78);
        // The banner shows the engine's emblem, a fan of rays from an eye.
        let below = 1.45 - y;
        let spread = x / (1.45 - y);
        let is_ray = (0.2..0.95).contains(&libm::hypotf(x, below))
            && below > 0.0
            && spread.abs() < 0.34
            && off_centre(spread + 0.07, 7.0) < 0.3;
        let is_gold = (0.04..0.07).contains(&inset) || is_ray || libm::hypotf(x, below) < 0.1;
        let folds = 1.0 + 0.5 * fbm(u, v, [6, 1], 2, 211);
        let is_pole = y < 0.06;
        if is_pole {
            (gradient(&[0xd8b060, 0x6c5020], y / 0.06), 1.0)
        } else {
            (rgb(if is_gold { 0xe0b454 } else { 0x24407c }) * folds, if inset > 0.0 { 1.0 } else { 0.0 })
        }
    })
}
