//! Sprite sheets of the built-in creatures, modelled from capsules.

use std::f32::consts::FRAC_PI_2;

use super::capsules::{Figure, Finish, render_sheet};
use crate::assets::Image;

/// The sizes of one cell of each creature's sprite sheets, in pixels.
pub const GUARD_CELL: [u32; 2] = [140, 154];
pub const SPIDER_CELL: [u32; 2] = [150, 114];
pub const WISP_CELL: [u32; 2] = [100, 116];

pub const STEEL: Finish = 0xc098_a4b4;
pub const GOLD: Finish = 0xb0e0_ac3c;
pub const LEATHER: Finish = 0x1054_3820;
pub const TIMBER: Finish = 0x2088_5428;

/// Identifies one of a creature's animations. The type is an integer because an enum cannot be a const
/// generic parameter.
pub type Animation = u8;
pub const REST: Animation = 0;
pub const WALK: Animation = 1;
pub const ATTACK: Animation = 2;
pub const PAIN: Animation = 3;
pub const DIE: Animation = 4;

/// A creature's pose in one animation frame.
#[derive(Clone, Copy, Default)]
struct Pose {
    /// The swing of the legs in the walk cycle, from -1 to 1.
    stride: f32,
    /// The progress of an attack, from 0 to 1.
    attack: f32,
    /// How far the creature recoils in pain, from 0 to 1.
    flinch: f32,
    /// How far the dying creature has fallen, from 0 to 1.
    fall: f32,
}

fn pose<const ANIMATION: Animation>(frame: u32) -> Pose {
    match ANIMATION {
        WALK => Pose { stride: [1.0, 0.0, -1.0, 0.0][frame as usize], ..Pose::default() },
        ATTACK => Pose { attack: [0.7, 1.0][frame as usize], ..Pose::default() },
        PAIN => Pose { flinch: 1.0, ..Pose::default() },
        DIE => Pose {
            flinch: 1.0 - frame as f32 / 4.0,
            fall: ((frame + 1) as f32 / 5.0).powi(2),
            ..Pose::default()
        },
        _ => Pose::default(),
    }
}

/// Returns the number of viewing directions and the number of frames in an animation's sprite sheet.
pub const fn sheet_grid(animation: Animation) -> [u32; 2] {
    match animation {
        WALK => [8, 4],
        ATTACK => [8, 2],
        DIE => [1, 5],
        _ => [8, 1],
    }
}

pub fn guard<const ANIMATION: Animation>() -> Image {
    render_sheet(GUARD_CELL, 2.0, sheet_grid(ANIMATION), |figure, frame| {
        model_guard(figure, pose::<ANIMATION>(frame))
    })
}

fn model_guard(figure: &mut Figure, Pose { stride, attack, flinch, fall }: Pose) {
    const COAT: Finish = 0x0028_4898;
    // The guard's paired parts are the legs, boots, coat, armour, shoulders, eyes and moustache.
    for side in [-1.0_f32, 1.0] {
        let swing = 0.24 * stride * side;
        let y = 0.11 * side;
        figure.capsule([0.0, y, 0.92], [0.06 + 0.7 * swing, y * 1.1, 0.52], [0.105, 0.08], 0x0044_3c48);
        figure.capsule([0.06 + 0.7 * swing, y * 1.1, 0.5], [swing, y * 1.2, 0.1], [0.088, 0.06], LEATHER);
        figure.capsule([swing, y * 1.2, 0.06], [swing + 0.14, y * 1.4, 0.05], [0.065, 0.05], LEATHER);
        figure.capsule([0.0, y * 0.5, 1.02], [0.2 * swing, y * 0.9, 0.8], [0.15, 0.15], COAT);
        figure.capsule([0.0, y * 0.3, 1.12], [0.02, y * 0.65, 1.33], [0.14, 0.16], STEEL);
        figure.sphere([0.0, 0.23 * side, 1.43], 0.095, STEEL);
        figure.sphere([0.1, 0.04 * side, 1.66], 0.016, 0x0018_1010);
        figure.capsule([0.105, 0.01 * side, 1.6], [0.085, 0.075 * side, 1.585], [0.018, 0.01], LEATHER);
    }
    // The guard's belt and buckle come next, then the head and nose, and the helmet with its plume.
    figure.ring([0.0, 0.0, 1.03], [[0.15, 0.0, 0.0], [0.0, 0.19, 0.0]], 0.033, LEATHER);
    figure.sphere([0.18, 0.0, 1.03], 0.035, GOLD);
    figure.sphere([0.0, 0.0, 1.63], 0.112, 0x10dc_a880);
    figure.sphere([0.112, 0.0, 1.632], 0.02, 0x10d0_9470);
    figure.capsule([-0.015, 0.0, 1.715], [-0.015, 0.0, 1.76], [0.112, 0.09], STEEL);
    figure.ring([0.0, 0.0, 1.71], [[0.16, 0.0, 0.012], [0.0, 0.135, 0.0]], 0.02, STEEL);
    figure.chain(
        &[[0.02, 0.0, 1.86], [-0.08, 0.0, 1.93], [-0.2, 0.0, 1.87], [-0.25, 0.0, 1.72]],
        [0.045, 0.025],
        0x00d0_3028,
    );
    // The guard aims the gun when attacking, and otherwise carries it across the chest.
    let (butt, muzzle) = if attack > 0.0 {
        ([0.1, -0.13, 1.4], [0.88, -0.04, 1.36 + 0.08 * attack])
    } else {
        ([0.2, -0.24, 0.98], [0.24, 0.4, 1.75 + 0.1 * flinch])
    };
    let along =
        |fraction: f32| std::array::from_fn(|axis| butt[axis] + (muzzle[axis] - butt[axis]) * fraction);
    figure.capsule(butt, along(0.6), [0.05, 0.028], TIMBER);
    figure.capsule(along(0.3), muzzle, [0.018, 0.026], STEEL);
    for (side, grip) in [(-1.0, along(0.16)), (1.0, along(0.5))] {
        figure.chain(
            &[
                [0.0, 0.24 * side, 1.4],
                [0.1, (0.3 + 0.12 * flinch) * side, 1.17 + 0.12 * attack + 0.15 * flinch],
                grip,
            ],
            [0.075, 0.048],
            COAT,
        );
        figure.sphere(grip, 0.055, LEATHER);
    }
    if attack == 1.0 {
        figure.sphere(muzzle, 0.12, 0xffff_d870);
    }
    figure
        .transform([(FRAC_PI_2 - 0.05) * fall + 0.1 * flinch, -0.25 * flinch], [0.0, 0.9 * fall, 0.2 * fall]);
}

pub fn spider<const ANIMATION: Animation>() -> Image {
    render_sheet(SPIDER_CELL, 2.0, sheet_grid(ANIMATION), |figure, frame| {
        model_spider(figure, pose::<ANIMATION>(frame))
    })
}

fn model_spider(figure: &mut Figure, Pose { stride, attack, flinch, fall }: Pose) {
    const SHELL: Finish = 0x7044_3450;
    let body_height = 0.62 - 0.4 * fall;
    let spread = 1.0 - 0.2 * fall;
    figure.capsule([-0.25, 0.0, body_height + 0.16], [-0.42, 0.0, body_height + 0.22], [0.27, 0.29], SHELL);
    figure.capsule([0.05, 0.0, body_height], [0.24, 0.0, body_height + 0.02], [0.19, 0.15], SHELL);
    for back in [0.0, 0.13, 0.26] {
        figure.sphere([-0.17 - back, 0.0, body_height + 0.36 + 0.35 * back], 0.075, 0x40f0_6820);
    }
    for side in [-1.0_f32, 1.0] {
        let eye = if fall < 1.0 { 0xffff_3020 } else { SHELL };
        figure.sphere([0.365, 0.055 * side, body_height + 0.06], 0.04, eye);
        figure.sphere([0.32, 0.11 * side, body_height + 0.11], 0.025, eye);
        figure.chain(
            &[
                [0.34, 0.06 * side, body_height - 0.06],
                [0.44, (0.09 + 0.08 * attack) * side, body_height - 0.14],
                [0.43, 0.04 * side, body_height - 0.27],
            ],
            [0.04, 0.008],
            0x60e8_dcc0,
        );
        for (leg, ahead) in [0.55, 0.2, -0.15, -0.55].into_iter().enumerate() {
            let step = stride * side * if leg % 2 == 0 { 1.0 } else { -1.0 };
            let raised = if leg == 0 { 0.55 * attack } else { 0.0 }
                + 0.1 * step.max(0.0)
                + 0.25 * flinch * (leg % 2) as f32;
            let knee = [
                0.05 + 0.75 * ahead + 0.06 * step,
                (0.52 - 0.2 * ahead.abs()) * side * spread,
                body_height + 0.3 + 0.3 * raised,
            ];
            let foot = [
                (0.05 + 1.25 * ahead + 0.14 * step) * spread,
                (0.85 - 0.5 * ahead.abs()) * side * spread * spread,
                raised + 0.35 * fall,
            ];
            figure.chain(
                &[[0.1 + 0.15 * ahead, 0.12 * side, body_height], knee, foot],
                [0.055, 0.016],
                SHELL,
            );
            figure.sphere(knee, 0.045, 0x40c0_5020);
        }
    }
    figure.transform([0.15 * flinch, -0.22 * attack - 0.15 * flinch], [0.08 * attack, 0.0, 0.06 * attack]);
}

/// Draws one of the wisp's sprite sheets. The wisp has no rest sheet: at rest it sways with its walk
/// animation.
pub fn wisp<const ANIMATION: Animation>() -> Image {
    render_sheet(WISP_CELL, 1.3, sheet_grid(ANIMATION), |figure, frame| {
        model_wisp(figure, pose::<ANIMATION>(frame))
    })
}

fn model_wisp(figure: &mut Figure, Pose { stride, attack, flinch, fall }: Pose) {
    let mist = if flinch > 0.9 { 0x60ff_ffff } else { 0x60a0_f0e0 };
    let size = 1.0 - 0.7 * fall;
    let at = |forward: f32, left: f32, up: f32| {
        [forward * size, left * size, (up + 0.03 * stride) * (1.0 - 0.93 * fall)]
    };
    figure.capsule(at(0.0, 0.0, 1.02), at(-0.03, 0.0, 0.72), [0.22 * size, 0.25 * size], mist);
    for side in [-1.0_f32, 1.0] {
        figure.capsule(
            at(0.175, 0.075 * side, 1.02),
            at(0.15, 0.115 * side, 1.08),
            [0.05 * size, 0.035 * size],
            0x0010_2838,
        );
        figure.chain(
            &[
                at(0.0, 0.2 * side, 0.82),
                at(0.12, 0.38 * side, 0.7 + 0.25 * attack),
                at(0.25, 0.5 * side, 0.6 + 0.5 * (attack + flinch)),
            ],
            [0.09 * size, 0.02],
            mist,
        );
    }
    figure.capsule(
        at(0.2, 0.0, 0.88),
        at(0.2, 0.0, 0.86 - 0.08 * (attack + flinch)),
        [0.05 * size; 2],
        0x0010_2838,
    );
    for tail in 0..6 {
        let (sin, cos) = libm::sincosf(tail as f32);
        let sway = 0.06 * stride * if tail % 2 == 0 { 1.0 } else { -1.0 };
        figure.chain(
            &[
                at(0.12 * cos, 0.14 * sin, 0.66),
                at(0.15 * cos - 0.06, 0.17 * sin + sway, 0.4),
                at(0.1 * cos - 0.2, 0.13 * sin - sway, 0.14),
            ],
            [0.12 * size, 0.012],
            mist - 0x30_2008,
        );
    }
}
