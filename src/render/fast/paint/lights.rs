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

impl GainColumn {
    /// Fills some rows by linear interpolation. `sample` returns the gains at a row, and the next row to sample.
    #[inline(always)]
    pub fn fill(&mut self, rows: Rows, mut sample: impl FnMut(i32) -> (f32x4, i32)) {
        let length = rows.bottom as usize + LANES;
        if self.0.len() < length {
            self.0.resize(length, [0; 4]);
        }
        let (gains, mut next_row) = sample(rows.top);
        let mut gains = scaled(gains);
        let mut row = rows.top;
        let last_row = rows.bottom - 1;
        while row < last_row {
            let end = next_row.min(last_row);
            let (end_gains, after_end) = sample(end);
            let end_gains = scaled(end_gains);
            self.ramp(row as usize, end as usize, gains, (end_gains - gains) / (end - row) as f32);
            gains = end_gains;
            row = end;
            next_row = after_end;
        }
        self.ramp(row as usize, row as usize + 1, gains, f32x4::ZERO);
    }

    /// Writes two rows at a time, and so may also write the row `end`.
    #[inline(always)]
    fn ramp(&mut self, start: usize, end: usize, first: f32x4, step: f32x4) {
        let mut pair: f32x8 = cast([first, first + step]);
        let pair_step: f32x8 = cast([step + step, step + step]);
        for gains in self.0[start..end + 1].as_chunks_mut::<2>().0 {
            *gains = to_fixed_point(pair);
            pair += pair_step;
        }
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
    let fraction = (fraction * 32768.0) as i16;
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
