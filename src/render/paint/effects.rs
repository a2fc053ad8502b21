//! Painters that change what is already painted: point lights and fog.

use super::{LANES, Lanes, UNIT_GAIN, for_each_vector};
use crate::query::Rows;
use crate::render::light::{RayFog, SurfaceLight};

/// A point light as one column has it: how far it is ahead of the eye in the plan, and above it; the square of how far
/// it is to the side; and its distance from the surface's plane.
#[derive(Clone, Copy, Default)]
pub struct ColumnLight {
    pub ahead: f32,
    pub above: f32,
    pub aside_squared: f32,
    pub plane_distance: f32,
    pub inverse_reach: f32,
    pub color: [f32; 3],
}

/// All the light on a span that was painted at full brightness.
pub struct LitSpan<'a> {
    pub inverse_depth: f32,
    pub per_row: f32,
    /// Rise over depth, and its change from row to row; and the plan's distance over depth.
    pub slope: [f32; 2],
    pub stretch: f32,
    pub lighting: SurfaceLight,
    pub lights: &'a [ColumnLight],
}

#[inline(always)]
pub fn apply_lights<L: Lanes>(l: L, column: &mut [u32], rows: Rows, shine: &LitSpan) {
    let SurfaceLight { far, reach, min: least, max: most, tint } = shine.lighting;
    let zero = l.splat_f(0.0);
    let one = l.splat_f(1.0);
    let mut nearness = l.ramp(shine.inverse_depth, shine.per_row);
    let mut slope = l.ramp(shine.slope[0], shine.slope[1]);
    let tint = tint.unwrap_or([1.0; 3]);
    for_each_vector(
        column,
        rows,
        #[inline(always)]
        |eights| {
            for eight in eights {
                let depth = l.div_f(one, nearness);
                let level = l.max_f(
                    l.min_f(l.add_f(l.splat_f(far), l.mul_f(l.splat_f(reach), nearness)), l.splat_f(most)),
                    l.splat_f(least),
                );
                let mut light = [
                    l.mul_f(level, l.splat_f(tint[0])),
                    l.mul_f(level, l.splat_f(tint[1])),
                    l.mul_f(level, l.splat_f(tint[2])),
                ];
                for glow in shine.lights {
                    let ahead = l.add_f(l.mul_f(depth, l.splat_f(shine.stretch)), l.splat_f(-glow.ahead));
                    let above = l.add_f(l.mul_f(depth, slope), l.splat_f(-glow.above));
                    let distance = l.sqrt_f(l.add_f(
                        l.add_f(l.mul_f(ahead, ahead), l.mul_f(above, above)),
                        l.splat_f(glow.aside_squared),
                    ));
                    let left = l.max_f(l.add_f(one, l.mul_f(distance, l.splat_f(-glow.inverse_reach))), zero);
                    let share = l.mul_f(
                        l.mul_f(left, left),
                        l.min_f(l.div_f(l.splat_f(glow.plane_distance), distance), one),
                    );
                    for (light, channel) in light.iter_mut().zip(glow.color) {
                        *light = l.add_f(*light, l.mul_f(share, l.splat_f(channel)));
                    }
                }
                let full = l.splat_f(UNIT_GAIN);
                let [red, green, blue] = light;
                let gains = [
                    l.gain(l.mul_f(l.min_f(red, one), full)),
                    l.gain(l.mul_f(l.min_f(green, one), full)),
                    l.gain(l.mul_f(l.min_f(blue, one), full)),
                ];
                l.store(eight, l.tint(l.load(eight), gains));
                nearness = l.add_f(nearness, l.splat_f(shine.per_row * LANES as f32));
                slope = l.add_f(slope, l.splat_f(shine.slope[1] * LANES as f32));
            }
        },
    );
}

/// The fog before a span: that of the sectors on the way, and that of its own from where the ray `entered`.
pub struct FoggedSpan {
    pub inverse_depth: f32,
    pub per_row: f32,
    pub entered: f32,
    pub halvings_per_depth: f32,
    pub color: u32,
    pub before: RayFog,
}

#[inline(always)]
pub fn apply_fog<L: Lanes>(l: L, column: &mut [u32], rows: Rows, mist: &FoggedSpan) {
    /// exp(-x) is taken as (1 - x / 2^n)^(2^n), which is within half a level of 255.
    const SQUARINGS: u32 = 7;
    let rate = -mist.halvings_per_depth * std::f32::consts::LN_2 / (1 << SQUARINGS) as f32;
    let one = l.splat_f(1.0);
    let through = l.splat_f(mist.before.transmittance * UNIT_GAIN);
    let color = l.splat(mist.color);
    let added = l.splat(mist.before.inscatter_pixel());
    let mut nearness = l.ramp(mist.inverse_depth, mist.per_row);
    let mut kept = l.gain(one);
    let mut fog = added;
    for_each_vector(
        column,
        rows,
        #[inline(always)]
        |eights| {
            for (index, eight) in eights.iter_mut().enumerate() {
                // A wall is as far away at every row.
                if index == 0 || mist.per_row != 0.0 {
                    let inside = l.add_f(l.div_f(one, nearness), l.splat_f(-mist.entered));
                    // The floor under it keeps the squares clear of subnormal numbers, which are slow.
                    let mut left = l
                        .min_f(l.max_f(l.add_f(one, l.mul_f(inside, l.splat_f(rate))), l.splat_f(0.75)), one);
                    for _ in 0..SQUARINGS {
                        left = l.mul_f(left, left);
                    }
                    let share = l.mul_f(through, left);
                    fog = l.add_bytes(
                        l.scale(color, l.gain(l.add_f(through, l.mul_f(share, l.splat_f(-1.0))))),
                        added,
                    );
                    kept = l.gain(l.add_f(share, l.splat_f(0.999)));
                    nearness = l.add_f(nearness, l.splat_f(mist.per_row * LANES as f32));
                }
                l.store(eight, l.add_bytes(l.scale(l.load(eight), kept), fog));
            }
        },
    );
}
