//! Tiling textures of building materials, for walls, floors and ceilings.

use super::noise::{fbm, hash, smoothstep, split_fraction, value_noise};
use super::paint::{Rgb, TILE_SIZE, bump_mapped, gradient, mix, rgb};
use crate::assets::Image;

/// The brick, tile or plank that contains a sample point.
struct Block {
    /// The distance from the point to the block's nearest edge, in texels.
    inset: f32,
    /// A random number from 0 to 1 that is constant over the block.
    random: f32,
    column: i32,
    row: i32,
}

/// Returns the block at `(u, v)` in a pattern of `across` by `down` blocks. Each row is offset from the row
/// before by `shift` blocks, and by a random amount of up to `jitter` blocks.
fn block_at(u: f32, v: f32, [across, down]: [i32; 2], shift: f32, jitter: f32) -> Block {
    let (row, t) = split_fraction(v * down as f32);
    let (column, s) = split_fraction(u * across as f32 + shift * row as f32 + jitter * hash(row, 0, 5));
    let inset = (s.min(1.0 - s) / across as f32).min(t.min(1.0 - t) / down as f32) * TILE_SIZE as f32;
    Block { inset, random: hash(column.rem_euclid(across), row, 9), column, row }
}

fn fine_noise(u: f32, v: f32) -> f32 {
    value_noise(u, v, [TILE_SIZE as i32 / 2; 2], 77) - 0.5
}

/// Returns the colour and height at a point on blocks set in mortar. `joint` is half the mortar's width in
/// texels, and `wear` chips the blocks' edges and pits their faces.
fn mortared(u: f32, v: f32, block: &Block, face: Rgb, mortar: Rgb, joint: f32, wear: f32) -> (Rgb, f32) {
    let inset = block.inset + wear * 3.0 * fbm(u, v, [24, 24], 2, 3);
    let pits = fbm(u + block.random, v, [12, 16], 4, 11);
    let stains = fbm(u, v, [3, 2], 3, 21);
    let face = face
        * (1.0 + 0.3 * pits * wear + 0.22 * stains + 0.09 * fine_noise(u, v))
        * (0.9 + 0.1 * smoothstep(joint, joint + 6.0, inset));
    let color = mix(
        mortar * (1.0 + 0.25 * fine_noise(u, v) + 0.3 * stains),
        face,
        smoothstep(joint - 0.6, joint + 0.6, inset),
    );
    (color, 0.3 * smoothstep(joint - 1.0, joint + 2.0, inset) + 0.5 * wear * pits)
}

pub fn brick() -> Image {
    bump_mapped(|u, v| {
        let block = block_at(u, v, [6, 16], 0.5, 0.0);
        let face = gradient(&[0x7c3b2e, 0xa14e36, 0xb05c3e, 0xa9553b, 0xc47a52], block.random);
        mortared(u, v, &block, face, rgb(0xa89a86), 1.1, 0.7)
    })
}

pub fn stone() -> Image {
    bump_mapped(|u, v| {
        let block = block_at(u, v, [3, 6], 0.5, 0.3);
        let face = gradient(&[0x85878a, 0x9a9892, 0x8f959a, 0xaaa59a], block.random);
        mortared(u, v, &block, face, rgb(0x55534f), 1.3, 1.1)
    })
}

pub fn sandstone() -> Image {
    bump_mapped(|u, v| {
        let block = block_at(u, v, [2, 5], 0.4, 0.2);
        let face = gradient(&[0xd4b584, 0xe4cb9e, 0xdcbf90, 0xead6ae], block.random)
            * (1.0 + 0.12 * fbm(u, v + block.random, [2, 40], 2, 6));
        mortared(u, v, &block, face, rgb(0x9c8460), 0.9, 0.55)
    })
}

pub fn plaster() -> Image {
    bump_mapped(|u, v| {
        (
            rgb(0xded6c6) * (1.0 + 0.1 * fbm(u, v, [3, 3], 4, 31) + 0.03 * fine_noise(u, v)),
            0.3 * fbm(u, v, [12, 12], 3, 35),
        )
    })
}

fn veined_marble(u: f32, v: f32, base: u32, vein: u32) -> Rgb {
    let streak = |seed: u32, width: f32| 1.0 - smoothstep(0.0, width, fbm(u + v, v, [2, 2], 5, seed).abs());
    mix(
        rgb(base) * (1.0 + 0.12 * fbm(u, v, [4, 4], 3, 47)),
        rgb(vein),
        0.3 * streak(41, 0.02) + 0.25 * streak(53, 0.09),
    )
}

pub fn marble() -> Image {
    bump_mapped(|u, v| {
        (
            veined_marble(u, v, 0xece8e0, 0x9a9ca4),
            0.12 * smoothstep(0.0, 1.5, block_at(u, v, [2, 2], 0.0, 0.0).inset),
        )
    })
}

pub fn tiles() -> Image {
    bump_mapped(|u, v| {
        let block = block_at(u, v, [4, 4], 0.0, 0.0);
        let (base, vein) =
            if (block.column + block.row) % 2 == 0 { (0xd9cfba, 0xa39a88) } else { (0x5d6b72, 0x8b989c) };
        let face = veined_marble(u + block.random, v + 3.0 * block.random, base, vein)
            * (0.94 + 0.12 * block.random);
        (
            mix(rgb(0x4a4640), face, smoothstep(0.3, 1.2, block.inset)),
            0.15 * smoothstep(0.0, 2.5, block.inset),
        )
    })
}

pub fn wood() -> Image {
    bump_mapped(|u, v| {
        let plank = block_at(v, u, [1, 8], 0.375, 0.2);
        let along = v + 7.0 * plank.random;
        let rings = split_fraction(9.0 * fbm(u + plank.random, along, [8, 1], 2, 61) + 24.0 * u).1;
        let grain = 0.16 * (rings - 0.5) + 0.22 * fbm(u, along, [96, 3], 2, 63);
        let face = gradient(&[0x7a4e2c, 0x94643a, 0xa67646], plank.random) * (1.0 + grain);
        (
            mix(rgb(0x2e1c10), face, smoothstep(0.2, 1.3, plank.inset)),
            0.18 * smoothstep(0.0, 2.5, plank.inset),
        )
    })
}

pub fn metal() -> Image {
    bump_mapped(|u, v| {
        let plate = block_at(u, v, [2, 2], 0.0, 0.0);
        let from_stud = |at: f32| (split_fraction(at * 8.0).1 - 0.5) * TILE_SIZE as f32 / 8.0;
        let along = from_stud(u).abs().min(from_stud(v).abs());
        let stud = 1.0 - smoothstep(1.0, 3.4, libm::hypotf(along, plate.inset - 7.0));
        let steel = rgb(0x7d8893)
            * (0.92
                + 0.14 * plate.random
                + 0.12 * fbm(u, v, [2, 96], 2, 71)
                + 0.2 * fbm(u, v, [4, 4], 3, 73));
        let rust = smoothstep(
            0.12,
            0.4,
            fbm(u, v, [8, 4], 4, 75) + 0.15 * (1.0 - smoothstep(0.0, 14.0, plate.inset)),
        );
        (
            mix(steel, rgb(0x7a5238), 0.6 * rust) * (0.45 + 0.55 * smoothstep(0.2, 1.5, plate.inset)),
            0.25 * smoothstep(0.0, 3.0, plate.inset) + 0.4 * stud,
        )
    })
}
