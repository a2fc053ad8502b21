//! Tiling textures of ground coverings, plants and liquids.

use super::noise::{fbm, smoothstep, value_noise, voronoi};
use super::paint::{bump_mapped, gradient, mix, rgb};
use crate::assets::Image;

pub fn cobbles() -> Image {
    bump_mapped(|u, v| {
        let stone = voronoi(u + 0.015 * fbm(u, v, [16, 16], 2, 3), v, [8, 8], 101);
        let face = gradient(&[0x9c9488, 0xb8ad98, 0xa5a29e, 0xc6b9a0], stone.random)
            * (1.04 - 0.2 * stone.to_centre + 0.25 * fbm(u, v, [32, 32], 3, 105));
        let earth = mix(rgb(0x5c5242), rgb(0x566636), 0.4 + 3.0 * fbm(u, v, [4, 4], 2, 107));
        (
            mix(earth, face, smoothstep(0.02, 0.055, stone.to_border)),
            0.45 * smoothstep(0.0, 0.18, stone.to_border),
        )
    })
}

pub fn grass() -> Image {
    bump_mapped(|u, v| {
        let blades = 0.5 * value_noise(u, v, [128, 128], 111) + 0.5 * value_noise(u, v, [256, 96], 112);
        let lawn =
            gradient(&[0x3c6a28, 0x5a8c34, 0x8aac48], 0.15 + 0.7 * blades + 0.55 * fbm(u, v, [4, 4], 4, 113));
        let flower = voronoi(u, v, [16, 16], 117);
        let petals = if flower.random > 0.93 { 0xf6f2dc } else { 0xf0d060 };
        (if flower.random > 0.88 && flower.to_centre < 0.06 { rgb(petals) } else { lawn }, 0.1 * blades)
    })
}

pub fn hedge() -> Image {
    bump_mapped(|u, v| {
        let leaf = voronoi(u, v, [36, 44], 121);
        let brightness = 0.25 + 0.55 * leaf.random - 0.35 * leaf.to_centre + 0.9 * fbm(u, v, [6, 6], 3, 125);
        (
            gradient(&[0x1c3a1c, 0x3a6c2c, 0x6c9c40, 0xa4c460], brightness + 0.1),
            0.2 * (leaf.random - leaf.to_centre),
        )
    })
}

pub fn carpet() -> Image {
    bump_mapped(|u, v| {
        let diamond = (u - 0.5).abs() + (v - 0.5).abs();
        let star = (u - 0.5).abs().sqrt() + (v - 0.5).abs().sqrt();
        let is_gold =
            (diamond - 0.5).abs() < 0.018 || (diamond - 0.43).abs() < 0.006 || star < 0.46 || diamond > 0.91;
        let color = rgb(if is_gold {
            0xd0a44c
        } else if diamond > 0.5 {
            0x7c1c24
        } else {
            0x9c2830
        });
        (color * (0.9 + 0.2 * value_noise(u, v, [128, 128], 131) + 0.15 * fbm(u, v, [3, 3], 3, 133)), 0.0)
    })
}

pub fn water() -> Image {
    bump_mapped(|u, v| {
        // Distorting the coordinates with noise bends the straight borders of the Voronoi cells.
        let (u, v) = (u + 0.09 * fbm(u, v, [6, 6], 2, 141), v + 0.09 * fbm(u, v, [6, 6], 2, 143));
        let caustics =
            |cells: i32, seed: u32| 1.0 - smoothstep(0.0, 0.11, voronoi(u, v, [cells; 2], seed).to_border);
        let deep = gradient(&[0x14608c, 0x2890b4, 0x48b8c8], 0.5 + 1.2 * fbm(u, v, [3, 3], 3, 145));
        (mix(deep, rgb(0xd0f4f4), 0.34 * caustics(7, 147) + 0.16 * caustics(13, 151)), 0.0)
    })
}

pub fn lava() -> Image {
    bump_mapped(|u, v| {
        let crust =
            voronoi(u + 0.06 * fbm(u, v, [8, 8], 3, 161), v + 0.06 * fbm(u, v, [8, 8], 3, 165), [6, 6], 169);
        let heat = 1.0 - smoothstep(-0.05, 0.24, crust.to_border) + 0.8 * fbm(u, v, [5, 5], 5, 173) + 0.1;
        (gradient(&[0x2c100c, 0x80200c, 0xe85414, 0xffb030, 0xfff0a0], heat), 0.0)
    })
}
