//! Applies fog to a span that has been painted.

use super::common::{UNIT_GAIN, as_vectors};
use super::lanes::{LANES, Lanes};
use crate::render::fog::RayFog;
use crate::render::projection::Rows;
use crate::render::real::Real;

pub struct FoggedSpan {
    /// `1 / depth` in the span's first row, and its change from row to row.
    pub inverse_depth: f32,
    pub inverse_depth_per_row: f32,
    /// The depth at which the ray entered the span's sector, and the fog up to there.
    pub entry_depth: f32,
    pub fog_at_entry: RayFog,
    /// How many times the sector's own fog halves the light in each unit of depth.
    pub halvings_per_depth: f32,
    /// The colour of the sector's own fog, as a pixel.
    pub color: u32,
}

/// Returns the colour that fog adds, as a pixel.
pub fn inscatter_pixel(fog: &RayFog) -> u32 {
    let [red, green, blue] = fog.inscatter.map(|channel| (channel + 0.5) as u8).into();
    u32::from_le_bytes([red, green, blue, 0])
}

#[inline(always)]
pub fn apply_fog<L: Lanes>(l: L, column: &mut [u32], rows: Rows, span: &FoggedSpan) {
    /// exp(-x) is approximated as (1 - x / 2^n)^(2^n) with this n, which is accurate to half of an 8-bit level.
    const SQUARINGS: u32 = 7;
    let rate = -span.halvings_per_depth * std::f32::consts::LN_2 / (1 << SQUARINGS) as f32;
    let one = l.splat_f(1.0);
    let gain_at_entry = l.splat_f(span.fog_at_entry.transmittance * UNIT_GAIN);
    let color = l.splat(span.color);
    let inscatter_at_entry = l.splat(inscatter_pixel(&span.fog_at_entry));
    let mut inverse_depth = l.ramp(span.inverse_depth, span.inverse_depth_per_row);
    let mut transmittance = l.gain(one);
    let mut inscatter = inscatter_at_entry;
    as_vectors(
        column,
        rows,
        #[inline(always)]
        |vectors| {
            for (index, pixels) in vectors.iter_mut().enumerate() {
                // A wall has the same depth in every row, so its fog is computed only once.
                if index == 0 || span.inverse_depth_per_row != 0.0 {
                    let depth_in_sector = one / inverse_depth - span.entry_depth;
                    // The lower limit keeps the repeated squaring below from producing subnormal numbers, which are
                    // slow.
                    let mut remaining = (depth_in_sector * rate + 1.0).at_least(l.splat_f(0.75)).at_most(one);
                    for _ in 0..SQUARINGS {
                        remaining = remaining * remaining;
                    }
                    let gain = gain_at_entry * remaining;
                    inscatter = l.add_bytes(l.scale(color, l.gain(gain_at_entry - gain)), inscatter_at_entry);
                    transmittance = l.gain(gain + 0.999);
                    inverse_depth = inverse_depth + span.inverse_depth_per_row * LANES as f32;
                }
                l.store(pixels, l.add_bytes(l.scale(l.load(pixels), transmittance), inscatter));
            }
        },
    );
}
