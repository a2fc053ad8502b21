//! Sprite sheets of pick-ups and of the weapons in the player's hand, modelled from capsules.

use super::capsules::{Figure, Finish, Position, render_sheet};
use super::creatures::{GOLD, LEATHER, STEEL, TIMBER};
use crate::assets::Image;

pub const RED: Finish = 0xa0e8_3424;
pub const BLUE: Finish = 0xa038_78f0;
pub const GREEN: Finish = 0xa048_e060;
pub const FIRE: Finish = 0xa0ff_8020;
pub const VIOLET: Finish = 0xa0b0_60f8;

/// The numbers of viewing directions and animation frames in a pick-up's sprite sheet. The item bobs up and down.
pub const PICKUP_GRID: [u32; 2] = [1, 8];
pub const PICKUP_CELL: [u32; 2] = [96, 120];
/// The numbers of viewing directions and animation frames in a held weapon's sprite sheet. The first frame is at rest,
/// and the others are an attack.
pub const HELD_GRID: [u32; 2] = [1, 4];
pub const HELD_CELL: [u32; 2] = [440, 320];

fn pickup_sheet(model: impl Fn(&mut Figure) + Sync) -> Image {
    render_sheet(PICKUP_CELL, 0.8, PICKUP_GRID, |figure, frame| {
        model(figure);
        figure.transform(
            [0.0; 2],
            [0.0, 0.0, 0.2 + 0.03 * libm::sinf(frame as f32 * std::f32::consts::FRAC_PI_4)],
        );
    })
}

pub fn key<const FINISH: Finish>() -> Image {
    pickup_sheet(|figure| {
        figure.ring([0.0, 0.0, 0.52], [[0.0, 0.1, 0.0], [0.0, 0.0, 0.1]], 0.032, FINISH);
        figure.capsule([0.0, 0.0, 0.41], [0.0, 0.0, 0.06], [0.03; 2], FINISH);
        for up in [0.08, 0.17] {
            figure.capsule([0.0, 0.0, up], [0.0, 0.11, up], [0.026; 2], FINISH);
        }
        figure.capsule([0.0, -0.04, 0.36], [0.0, 0.04, 0.36], [0.025; 2], GOLD);
    })
}

pub fn flask<const FINISH: Finish>() -> Image {
    pickup_sheet(|figure| {
        figure.sphere([0.0, 0.0, 0.15], 0.15, FINISH);
        figure.capsule([0.0, 0.0, 0.26], [0.0, 0.0, 0.37], [0.06, 0.04], 0xc0c8_dce4);
        figure.capsule([0.0, 0.0, 0.39], [0.0, 0.0, 0.43], [0.04, 0.045], TIMBER);
    })
}

pub fn coin() -> Image {
    pickup_sheet(|figure| {
        for radius in [0.03, 0.07, 0.115] {
            figure.ring([0.1 * radius, 0.0, 0.2], [[0.0, radius, 0.0], [0.0, 0.0, radius]], 0.03, GOLD);
        }
    })
}

pub fn bullets() -> Image {
    pickup_sheet(|figure| {
        for left in [-0.12, -0.04, 0.04, 0.12] {
            figure.capsule([0.0, left, 0.03], [0.0, left, 0.18], [0.037; 2], GOLD);
            figure.capsule([0.0, left, 0.19], [0.0, left, 0.28], [0.034, 0.014], STEEL);
        }
        figure.capsule([0.03, -0.15, 0.1], [0.03, 0.15, 0.1], [0.03; 2], LEATHER);
    })
}

/// Adds an upright sword to the figure, with its grip at the origin.
fn model_sword(figure: &mut Figure) {
    for left in [-0.016, 0.016] {
        figure.chain(
            &[[0.0, left, 0.1], [0.0, left, 0.52], [0.0, 0.0, 0.62]],
            [0.02, 0.008],
            STEEL + 0x30_3030,
        );
    }
    figure.chain(&[[0.0, -0.1, 0.11], [0.01, 0.0, 0.085], [0.0, 0.1, 0.11]], [0.018; 2], GOLD);
    figure.capsule([0.0, 0.0, 0.07], [0.0, 0.0, -0.06], [0.02; 2], LEATHER);
    figure.sphere([0.0, 0.0, -0.08], 0.03, GOLD);
}

fn model_wand(figure: &mut Figure, jewel: Finish) {
    figure.chain(&[[0.0, 0.0, -0.1], [0.0, 0.008, 0.15], [0.0, -0.004, 0.38]], [0.022, 0.016], TIMBER);
    for side in [-1.0, 1.0] {
        figure.chain(
            &[[0.0, 0.0, 0.36], [0.02, 0.06 * side, 0.43], [0.02, 0.035 * side, 0.52]],
            [0.018, 0.006],
            GOLD,
        );
    }
    figure.sphere([0.0, 0.0, 0.455], 0.052, jewel);
}

pub fn sword() -> Image {
    pickup_sheet(|figure| {
        model_sword(figure);
        figure.transform([-0.5, 0.0], [0.0, -0.12, 0.12]);
    })
}

pub fn wand<const JEWEL: Finish>() -> Image {
    pickup_sheet(|figure| {
        model_wand(figure, JEWEL);
        figure.transform([-0.5, 0.0], [0.0, -0.12, 0.12]);
    })
}

pub fn pistol() -> Image {
    pickup_sheet(|figure| {
        figure.chain(&[[0.0, -0.22, 0.08], [0.0, -0.15, 0.22], [0.0, 0.12, 0.265]], [0.05, 0.025], TIMBER);
        figure.capsule([0.01, -0.1, 0.29], [0.01, 0.26, 0.3], [0.025, 0.03], STEEL);
        figure.ring([0.0, -0.07, 0.19], [[0.0, 0.04, 0.0], [0.0, 0.0, 0.04]], 0.009, GOLD);
        figure.sphere([0.0, -0.23, 0.06], 0.05, GOLD);
    })
}

pub fn keg() -> Image {
    render_sheet([96, 128], 0.8, [1, 1], |figure, _| {
        for stave in 0..20 {
            let (sin, cos) = libm::sincosf(stave as f32 * std::f32::consts::TAU / 20.0);
            let at = |radius: f32, up: f32| [radius * cos, radius * sin, up];
            figure.chain(
                &[at(0.22, 0.03), at(0.27, 0.28), at(0.27, 0.54), at(0.22, 0.8)],
                [0.05; 2],
                0x20b0_3020,
            );
        }
        for up in [0.16, 0.66] {
            figure.ring([0.0, 0.0, up], [[0.29, 0.0, 0.0], [0.0, 0.29, 0.0]], 0.024, 0x8040_4448);
        }
        figure.capsule([0.31, 0.0, 0.55], [0.31, 0.0, 0.41], [0.035, 0.02], GOLD);
        figure.sphere([0.31, 0.0, 0.32], 0.028, GOLD);
        figure.chain(&[[0.0, 0.0, 0.8], [0.0, 0.02, 0.92], [0.0, 0.1, 0.96]], [0.015; 2], 0x00d8_c8a0);
    })
}

/// Renders a weapon in a gloved hand, in frames that are 1.1 m wide and 0.8 m high. Each frame's pose gives
/// the hand's roll and pitch, and its position.
fn held_sheet(poses: [([f32; 2], Position); 4], model: impl Fn(&mut Figure, u32) + Sync) -> Image {
    render_sheet(HELD_CELL, 1.1, HELD_GRID, |figure, frame| {
        const GLOVE: Finish = 0x2078_5030;
        model(figure, frame);

        for up in [-0.04, -0.01, 0.02] {
            figure.capsule([-0.01, 0.04, up], [0.0, -0.026, up + 0.008], [0.02, 0.018], GLOVE);
        }
        figure.capsule([0.05, 0.04, 0.025], [0.035, -0.012, 0.05], [0.024, 0.017], GLOVE);
        let (rotation, [_, x, y]) = poses[frame as usize];
        figure.transform(rotation, [0.0, x, y]);
        figure.capsule([0.03, x + 0.04, y], [0.07, x + 0.08, y - 0.07], [0.05, 0.045], GLOVE);
        figure.capsule([0.08, x + 0.095, y - 0.095], [0.25, 0.45, -0.3], [0.06, 0.095], 0x0098_3024);
    })
}

pub fn held_sword() -> Image {
    let poses = [
        ([0.25, -0.5], [0.0, 0.33, 0.1]),
        ([-0.15, -0.3], [0.0, 0.36, 0.18]),
        ([0.85, -0.6], [0.0, 0.14, 0.17]),
        ([1.45, -0.5], [0.0, 0.04, 0.06]),
    ];
    held_sheet(poses, |figure, _| model_sword(figure))
}

pub fn held_wand<const JEWEL: Finish>() -> Image {
    let poses = [
        ([0.3, -0.7], [0.0, 0.32, 0.07]),
        ([0.45, -0.9], [0.0, 0.25, 0.12]),
        ([0.4, -0.8], [0.0, 0.28, 0.1]),
        ([0.33, -0.72], [0.0, 0.31, 0.08]),
    ];
    held_sheet(poses, |figure, frame| {
        model_wand(figure, JEWEL);
        figure.sphere([0.0, 0.0, 0.455], [0.01, 0.075, 0.06, 0.01][frame as usize], JEWEL | 0xff80_8080);
    })
}

pub fn held_pistol() -> Image {
    let poses = [0.0, 0.03, 0.06, 0.02]
        .map(|recoil: f32| ([0.05, 3.0 * recoil], [0.0, 0.24 + 0.3 * recoil, 0.07 - 0.3 * recoil]));
    held_sheet(poses, |figure, frame| {
        figure.chain(&[[0.02, 0.01, -0.08], [0.0, 0.0, 0.06], [-0.25, -0.1, 0.14]], [0.034, 0.02], TIMBER);
        figure.capsule([0.0, -0.002, 0.1], [-0.36, -0.14, 0.2], [0.032, 0.017], STEEL - 0x28_2828);
        figure.chain(&[[0.03, 0.01, 0.1], [0.05, 0.02, 0.145]], [0.014, 0.01], GOLD);
        figure.sphere([-0.35, -0.137, 0.222], 0.006, GOLD);
        if frame == 1 {
            // The muzzle flash is a star of seven rays.
            for ray in 0..7 {
                let (sin, cos) = libm::sincosf(ray as f32 * 0.9);
                figure.capsule(
                    [-0.42, -0.155, 0.21],
                    [-0.42, 0.09 * cos - 0.155, 0.09 * sin + 0.21],
                    [0.035, 0.004],
                    0xffff_e090,
                );
            }
        }
    })
}
