//! What is built: walls, floors and ceilings.

use super::noise::{hash, ramp, rough, smooth, split};
use super::paint::{Rgb, SIDE, gradient, mix, relief, rgb};
use crate::assets::Image;

/// One block of a bond.
struct Block {
    /// To its nearest edge, in texels.
    inset: f32,
    luck: f32,
    column: i32,
    row: i32,
}

/// Rows of blocks, each row shifted by `shift` of a block from the last, and by up to `jitter` more.
fn bond(u: f32, v: f32, [across, down]: [i32; 2], shift: f32, jitter: f32) -> Block {
    let (row, t) = split(v * down as f32);
    let (column, s) = split(u * across as f32 + shift * row as f32 + jitter * hash(row, 0, 5));
    let inset = (s.min(1.0 - s) / across as f32).min(t.min(1.0 - t) / down as f32) * SIDE as f32;
    Block { inset, luck: hash(column.rem_euclid(across), row, 9), column, row }
}

fn grit(u: f32, v: f32) -> f32 {
    smooth(u, v, [SIDE as i32 / 2; 2], 77) - 0.5
}

/// Blocks in mortar. `wear` chips their edges and pits their faces.
fn laid(u: f32, v: f32, block: &Block, face: Rgb, mortar: Rgb, joint: f32, wear: f32) -> (Rgb, f32) {
    let inset = block.inset + wear * 3.0 * rough(u, v, [24, 24], 2, 3);
    let pits = rough(u + block.luck, v, [12, 16], 4, 11);
    let stains = rough(u, v, [3, 2], 3, 21);
    let face = face
        * (1.0 + 0.3 * pits * wear + 0.22 * stains + 0.09 * grit(u, v))
        * (0.9 + 0.1 * ramp(joint, joint + 6.0, inset));
    let color =
        mix(mortar * (1.0 + 0.25 * grit(u, v) + 0.3 * stains), face, ramp(joint - 0.6, joint + 0.6, inset));
    (color, 0.3 * ramp(joint - 1.0, joint + 2.0, inset) + 0.5 * wear * pits)
}

pub fn brick() -> Image {
    relief(|u, v| {
        let block = bond(u, v, [6, 16], 0.5, 0.0);
        let face = gradient(&[0x7c3b2e, 0xa14e36, 0xb05c3e, 0xa9553b, 0xc47a52], block.luck);
        laid(u, v, &block, face, rgb(0xa89a86), 1.1, 0.7)
    })
}

pub fn stone() -> Image {
    relief(|u, v| {
        let block = bond(u, v, [3, 6], 0.5, 0.3);
        let face = gradient(&[0x85878a, 0x9a9892, 0x8f959a, 0xaaa59a], block.luck);
        laid(u, v, &block, face, rgb(0x55534f), 1.3, 1.1)
    })
}

pub fn sandstone() -> Image {
    relief(|u, v| {
        let block = bond(u, v, [2, 5], 0.4, 0.2);
        let face = gradient(&[0xd4b584, 0xe4cb9e, 0xdcbf90, 0xead6ae], block.luck)
            * (1.0 + 0.12 * rough(u, v + block.luck, [2, 40], 2, 6));
        laid(u, v, &block, face, rgb(0x9c8460), 0.9, 0.55)
    })
}

pub fn plaster() -> Image {
    relief(|u, v| {
        (
            rgb(0xded6c6) * (1.0 + 0.1 * rough(u, v, [3, 3], 4, 31) + 0.03 * grit(u, v)),
            0.3 * rough(u, v, [12, 12], 3, 35),
        )
    })
}

fn veined(u: f32, v: f32, ground: u32, vein: u32) -> Rgb {
    let streak = |seed: u32, width: f32| 1.0 - ramp(0.0, width, rough(u + v, v, [2, 2], 5, seed).abs());
    mix(
        rgb(ground) * (1.0 + 0.12 * rough(u, v, [4, 4], 3, 47)),
        rgb(vein),
        0.3 * streak(41, 0.02) + 0.25 * streak(53, 0.09),
    )
}

pub fn marble() -> Image {
    relief(|u, v| {
        (veined(u, v, 0xece8e0, 0x9a9ca4), 0.12 * ramp(0.0, 1.5, bond(u, v, [2, 2], 0.0, 0.0).inset))
    })
}

pub fn tiles() -> Image {
    relief(|u, v| {
        let block = bond(u, v, [4, 4], 0.0, 0.0);
        let (ground, vein) =
            if (block.column + block.row) % 2 == 0 { (0xd9cfba, 0xa39a88) } else { (0x5d6b72, 0x8b989c) };
        let face = veined(u + block.luck, v + 3.0 * block.luck, ground, vein) * (0.94 + 0.12 * block.luck);
        (mix(rgb(0x4a4640), face, ramp(0.3, 1.2, block.inset)), 0.15 * ramp(0.0, 2.5, block.inset))
    })
}

pub fn wood() -> Image {
    relief(|u, v| {
        let plank = bond(v, u, [1, 8], 0.375, 0.2);
        let along = v + 7.0 * plank.luck;
        let rings = split(9.0 * rough(u + plank.luck, along, [8, 1], 2, 61) + 24.0 * u).1;
        let grain = 0.16 * (rings - 0.5) + 0.22 * rough(u, along, [96, 3], 2, 63);
        let face = gradient(&[0x7a4e2c, 0x94643a, 0xa67646], plank.luck) * (1.0 + grain);
        (mix(rgb(0x2e1c10), face, ramp(0.2, 1.3, plank.inset)), 0.18 * ramp(0.0, 2.5, plank.inset))
    })
}

pub fn metal() -> Image {
    relief(|u, v| {
        let plate = bond(u, v, [2, 2], 0.0, 0.0);
        let from_stud = |at: f32| (split(at * 8.0).1 - 0.5) * SIDE as f32 / 8.0;
        let along = from_stud(u).abs().min(from_stud(v).abs());
        let stud = 1.0 - ramp(1.0, 3.4, libm::hypotf(along, plate.inset - 7.0));
        let steel = rgb(0x7d8893)
            * (0.92
                + 0.14 * plate.luck
                + 0.12 * rough(u, v, [2, 96], 2, 71)
                + 0.2 * rough(u, v, [4, 4], 3, 73));
        let rust = ramp(0.12, 0.4, rough(u, v, [8, 4], 4, 75) + 0.15 * (1.0 - ramp(0.0, 14.0, plate.inset)));
        (
            mix(steel, rgb(0x7a5238), 0.6 * rust) * (0.45 + 0.55 * ramp(0.2, 1.5, plate.inset)),
            0.25 * ramp(0.0, 3.0, plate.inset) + 0.4 * stud,
        )
    })
}
