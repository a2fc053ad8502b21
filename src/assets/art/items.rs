//! Pick-ups, and weapons as the player holds them.

use super::clay::{Figure, Place, sheet};
use super::creatures::{GOLD, LEATHER, STEEL, TIMBER};
use crate::assets::Image;

pub const RED: u32 = 0xa0e8_3424;
pub const BLUE: u32 = 0xa038_78f0;
pub const GREEN: u32 = 0xa048_e060;
pub const FIRE: u32 = 0xa0ff_8020;
pub const VIOLET: u32 = 0xa0b0_60f8;

/// A pick-up bobs through so many frames.
pub const BOBBING: [u32; 2] = [1, 8];
/// At rest, and then an attack.
pub const HELD: [u32; 2] = [1, 4];

fn pick_up(model: impl Fn(&mut Figure) + Sync) -> Image {
    sheet([96, 120], 0.8, BOBBING, |figure, frame| {
        model(figure);
        figure.tip([0.0; 2], [0.0, 0.0, 0.2 + 0.03 * libm::sinf(frame as f32 * std::f32::consts::FRAC_PI_4)]);
    })
}

pub fn key<const FINISH: u32>() -> Image {
    pick_up(|figure| {
        figure.ring([0.0, 0.0, 0.52], [[0.0, 0.1, 0.0], [0.0, 0.0, 0.1]], 0.032, FINISH);
        figure.roll([0.0, 0.0, 0.41], [0.0, 0.0, 0.06], [0.03; 2], FINISH);
        [0.08, 0.17]
            .into_iter()
            .for_each(|up| figure.roll([0.0, 0.0, up], [0.0, 0.11, up], [0.026; 2], FINISH));
        figure.roll([0.0, -0.04, 0.36], [0.0, 0.04, 0.36], [0.025; 2], GOLD);
    })
}

pub fn flask<const FINISH: u32>() -> Image {
    pick_up(|figure| {
        figure.ball([0.0, 0.0, 0.15], 0.15, FINISH);
        figure.roll([0.0, 0.0, 0.26], [0.0, 0.0, 0.37], [0.06, 0.04], 0xc0c8_dce4);
        figure.roll([0.0, 0.0, 0.39], [0.0, 0.0, 0.43], [0.04, 0.045], TIMBER);
    })
}

pub fn coin() -> Image {
    pick_up(|figure| {
        [0.03, 0.07, 0.115].into_iter().for_each(|wide| {
            figure.ring([0.1 * wide, 0.0, 0.2], [[0.0, wide, 0.0], [0.0, 0.0, wide]], 0.03, GOLD)
        })
    })
}

pub fn bullets() -> Image {
    pick_up(|figure| {
        for left in [-0.12, -0.04, 0.04, 0.12] {
            figure.roll([0.0, left, 0.03], [0.0, left, 0.18], [0.037; 2], GOLD);
            figure.roll([0.0, left, 0.19], [0.0, left, 0.28], [0.034, 0.014], STEEL);
        }
        figure.roll([0.03, -0.15, 0.1], [0.03, 0.15, 0.1], [0.03; 2], LEATHER);
    })
}

/// Upright, with its grip at the origin.
fn model_sword(figure: &mut Figure) {
    [-0.016, 0.016].into_iter().for_each(|left| {
        figure.chain(
            &[[0.0, left, 0.1], [0.0, left, 0.52], [0.0, 0.0, 0.62]],
            [0.02, 0.008],
            STEEL + 0x30_3030,
        )
    });
    figure.chain(&[[0.0, -0.1, 0.11], [0.01, 0.0, 0.085], [0.0, 0.1, 0.11]], [0.018; 2], GOLD);
    figure.roll([0.0, 0.0, 0.07], [0.0, 0.0, -0.06], [0.02; 2], LEATHER);
    figure.ball([0.0, 0.0, -0.08], 0.03, GOLD);
}

fn model_wand(figure: &mut Figure, jewel: u32) {
    figure.chain(&[[0.0, 0.0, -0.1], [0.0, 0.008, 0.15], [0.0, -0.004, 0.38]], [0.022, 0.016], TIMBER);
    [-1.0, 1.0].into_iter().for_each(|side| {
        figure.chain(
            &[[0.0, 0.0, 0.36], [0.02, 0.06 * side, 0.43], [0.02, 0.035 * side, 0.52]],
            [0.018, 0.006],
            GOLD,
        )
    });
    figure.ball([0.0, 0.0, 0.455], 0.052, jewel);
}

pub fn sword() -> Image {
    pick_up(|figure| {
        model_sword(figure);
        figure.tip([-0.5, 0.0], [0.0, -0.12, 0.12]);
    })
}

pub fn wand<const JEWEL: u32>() -> Image {
    pick_up(|figure| {
        model_wand(figure, JEWEL);
        figure.tip([-0.5, 0.0], [0.0, -0.12, 0.12]);
    })
}

pub fn pistol() -> Image {
    pick_up(|figure| {
        figure.chain(&[[0.0, -0.22, 0.08], [0.0, -0.15, 0.22], [0.0, 0.12, 0.265]], [0.05, 0.025], TIMBER);
        figure.roll([0.01, -0.1, 0.29], [0.01, 0.26, 0.3], [0.025, 0.03], STEEL);
        figure.ring([0.0, -0.07, 0.19], [[0.0, 0.04, 0.0], [0.0, 0.0, 0.04]], 0.009, GOLD);
        figure.ball([0.0, -0.23, 0.06], 0.05, GOLD);
    })
}

pub fn keg() -> Image {
    sheet([96, 128], 0.8, [1, 1], |figure, _| {
        for stave in 0..20 {
            let (sin, cos) = libm::sincosf(stave as f32 * std::f32::consts::TAU / 20.0);
            let at = |wide: f32, up: f32| [wide * cos, wide * sin, up];
            figure.chain(
                &[at(0.22, 0.03), at(0.27, 0.28), at(0.27, 0.54), at(0.22, 0.8)],
                [0.05; 2],
                0x20b0_3020,
            );
        }
        [0.16, 0.66].into_iter().for_each(|up| {
            figure.ring([0.0, 0.0, up], [[0.29, 0.0, 0.0], [0.0, 0.29, 0.0]], 0.024, 0x8040_4448)
        });
        figure.roll([0.31, 0.0, 0.55], [0.31, 0.0, 0.41], [0.035, 0.02], GOLD);
        figure.ball([0.31, 0.0, 0.32], 0.028, GOLD);
        figure.chain(&[[0.0, 0.0, 0.8], [0.0, 0.02, 0.92], [0.0, 0.1, 0.96]], [0.015; 2], 0x00d8_c8a0);
    })
}

/// In a picture 1 m high. Each frame gives how the hand is turned, and where it is.
fn held(poses: [([f32; 2], Place); 4], model: impl Fn(&mut Figure, u32) + Sync) -> Image {
    sheet([440, 320], 1.1, HELD, |figure, frame| {
        const GLOVE: u32 = 0x2078_5030;
        model(figure, frame);

        [-0.04, -0.01, 0.02]
            .into_iter()
            .for_each(|up| figure.roll([-0.01, 0.04, up], [0.0, -0.026, up + 0.008], [0.02, 0.018], GLOVE));
        figure.roll([0.05, 0.04, 0.025], [0.035, -0.012, 0.05], [0.024, 0.017], GLOVE);
        let (turn, [_, x, y]) = poses[frame as usize];
        figure.tip(turn, [0.0, x, y]);
        figure.roll([0.03, x + 0.04, y], [0.07, x + 0.08, y - 0.07], [0.05, 0.045], GLOVE);
        figure.roll([0.08, x + 0.095, y - 0.095], [0.25, 0.45, -0.3], [0.06, 0.095], 0x0098_3024);
    })
}

pub fn held_sword() -> Image {
    let poses = [
        ([0.25, -0.5], [0.0, 0.33, 0.1]),
        ([-0.15, -0.3], [0.0, 0.36, 0.18]),
        ([0.85, -0.6], [0.0, 0.14, 0.17]),
        ([1.45, -0.5], [0.0, 0.04, 0.06]),
    ];
    held(poses, |figure, _| model_sword(figure))
}

pub fn held_wand<const JEWEL: u32>() -> Image {
    let poses = [
        ([0.3, -0.7], [0.0, 0.32, 0.07]),
        ([0.45, -0.9], [0.0, 0.25, 0.12]),
        ([0.4, -0.8], [0.0, 0.28, 0.1]),
        ([0.33, -0.72], [0.0, 0.31, 0.08]),
    ];
    held(poses, |figure, frame| {
        model_wand(figure, JEWEL);
        figure.ball([0.0, 0.0, 0.455], [0.01, 0.075, 0.06, 0.01][frame as usize], JEWEL | 0xff80_8080);
    })
}

pub fn held_pistol() -> Image {
    let poses = [0.0, 0.03, 0.06, 0.02]
        .map(|kick: f32| ([0.05, 3.0 * kick], [0.0, 0.24 + 0.3 * kick, 0.07 - 0.3 * kick]));
    held(poses, |figure, frame| {
        figure.chain(&[[0.02, 0.01, -0.08], [0.0, 0.0, 0.06], [-0.25, -0.1, 0.14]], [0.034, 0.02], TIMBER);
        figure.roll([0.0, -0.002, 0.1], [-0.36, -0.14, 0.2], [0.032, 0.017], STEEL - 0x28_2828);
        figure.chain(&[[0.03, 0.01, 0.1], [0.05, 0.02, 0.145]], [0.014, 0.01], GOLD);
        figure.ball([-0.35, -0.137, 0.222], 0.006, GOLD);
        if frame == 1 {
            (0..7).map(|ray| libm::sincosf(ray as f32 * 0.9)).for_each(|(sin, cos)| {
                figure.roll(
                    [-0.42, -0.155, 0.21],
                    [-0.42, 0.09 * cos - 0.155, 0.09 * sin + 0.21],
                    [0.035, 0.004],
                    0xffff_e090,
                )
            });
        }
    })
}
