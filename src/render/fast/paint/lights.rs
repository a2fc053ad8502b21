//! Multiplies a span that has been painted at full brightness by a gain for each of its pixels.

use bytemuck::cast;
use wide::{f32x4, f32x8, i16x8};

use super::common::as_vectors;
use super::lanes::{LANES, Lanes, PixelGain};
use crate::render::projection::Rows;

/// The fixed-point value of a `PixelGain` that leaves a channel unchanged.
const UNIT: f32 = 4096.0;

/// The gains of one screen column, indexed by row.
#[derive(Default)]
pub struct GainColumn(Vec<PixelGain>);

/// Converts the gains for red, green and blue in the first three lanes to the scale of a `PixelGain`, which leaves
/// alpha unchanged.
#[inline(always)]
fn scaled(gains: f32x4) -> f32x4 {
    gains * f32x4::from_array([UNIT, UNIT, UNIT, 0.0]) + f32x4::from_array([0.5, 0.5, 0.5, UNIT])
}

/// Returns the same gains for all eight pixels of a vector.
#[inline(always)]
pub fn splat_gains<L: Lanes>(l: L, [red, green, blue]: [f32; 3]) -> L::PixelGains {
    l.load_gains(&cast(
        [to_fixed_point(cast([scaled(f32x4::from_array([red, green, blue, 0.0])); 2])); LANES / 2],
    ))
}

/// Converts the scaled gains of two pixels to integers.
#[inline(always)]
fn to_fixed_point(pair: f32x8) -> [PixelGain; 2] {
    cast(i16x8::from_i32x8_saturate(pair.fast_trunc_int()))
}

/// Converts a fraction that is less than 1 to the form that `Lanes::mix_gains` takes.
#[inline(always)]
fn fixed_fraction(fraction: f32) -> i16 {
    (fraction * 32768.0) as i16
}

impl GainColumn {
    /// Makes room for the rows above `bottom`, and for a vector that overruns them.
    #[inline(always)]
    pub fn reserve(&mut self, bottom: i32) {
        let length = bottom as usize + LANES;
        if self.0.len() < length {
            self.0.resize(length, [0; 4]);
        }
    }

    /// Fills some rows with a linear ramp that would reach `end` in the row after them. It writes two rows at a time, and
    /// so may also write that row.
    #[inline(always)]
    pub fn ramp(&mut self, rows: Rows, start: f32x4, end: f32x4) {
        let first = scaled(start);
        let step = (scaled(end) - first) * (1.0 / (rows.bottom - rows.top) as f32);
        let mut pair: f32x8 = cast([first, first + step]);
        let pair_step: f32x8 = cast([step + step, step + step]);
        for gains in self.0[rows.top as usize..rows.bottom as usize + 1].as_chunks_mut::<2>().0 {
            *gains = to_fixed_point(pair);
            pair += pair_step;
        }
    }

    #[inline(always)]
    pub fn set(&mut self, row: i32, gains: f32x4) {
        self.0[row as usize] = to_fixed_point(cast([scaled(gains); 2]))[0];
    }

    /// Fills some rows with gains that lie `fraction` of the way from those of one column to those of another.
    pub fn interpolate(&mut self, l: impl Lanes, rows: Rows, [from, to]: [&Self; 2], fraction: f32) {
        let vectors = self.0[rows.top as usize..rows.bottom as usize + LANES - 1].as_chunks_mut().0;
        let sources = from.vectors_from(rows.top).iter().zip(to.vectors_from(rows.top));
        l.run(
            #[inline(always)]
            || {
                for (gains, (from, to)) in vectors.iter_mut().zip(sources) {
                    l.store_gains(
                        gains,
                        l.mix_gains(l.load_gains(from), l.load_gains(to), fixed_fraction(fraction)),
                    );
                }
            },
        );
    }

    /// Returns the gains from a row down, in groups of eight.
    #[inline(always)]
    pub fn vectors_from(&self, row: i32) -> &[[PixelGain; LANES]] {
        self.0[row as usize..].as_chunks().0
    }
}

/// Applies gains that lie `fraction` of the way from those of one column to those of another, which is less than 1.
#[inline(always)]
pub fn apply_gains<L: Lanes>(
    l: L,
    column: &mut [u32],
    rows: Rows,
    [from, to]: [&GainColumn; 2],
    fraction: f32,
) {
    let fraction = fixed_fraction(fraction);
    as_vectors(
        column,
        rows,
        #[inline(always)]
        |vectors| {
            for ((pixels, from), to) in
                vectors.iter_mut().zip(from.vectors_from(rows.top)).zip(to.vectors_from(rows.top))
            {
                let gains = l.mix_gains(l.load_gains(from), l.load_gains(to), fraction);
                l.store(pixels, l.brighten(l.load(pixels), gains));
            }
        },
    );
}
