//! Helpers that several painters use.

use super::lanes::{LANES, Lanes};
use crate::render::frame::COLUMN_PADDING;
use crate::render::projection::Rows;

const _: () = assert!(LANES <= COLUMN_PADDING);

/// The fixed-point colour multiplier (gain) that leaves a colour unchanged.
pub const UNIT_GAIN: f32 = 256.0;

/// Passes some rows of a column to `paint` as whole vectors. The last vector may overrun the rows, so the pixels after
/// them are saved and restored, which is cheaper than a masked store.
#[inline(always)]
pub fn as_vectors(column: &mut [u32], rows: Rows, paint: impl FnOnce(&mut [[u32; LANES]])) {
    let top = rows.top as usize;
    let bottom = rows.bottom as usize;
    let pixels = &mut column[top..bottom + LANES];
    let saved: [u32; LANES] = *pixels.last_chunk().expect("the slice is at least that long");
    paint(pixels[..bottom - top + LANES - 1].as_chunks_mut().0);
    *pixels.last_chunk_mut().expect("the slice is at least that long") = saved;
}

/// Returns the first mipmap level on which a footprint of this many full-size texels covers at most one texel. That is
/// its base-2 logarithm rounded up, which is read from the float's exponent.
#[inline(always)]
pub fn mip_level(footprint: f32) -> usize {
    let exponent = (footprint.to_bits().saturating_sub(1) >> 23) as usize;
    exponent.saturating_sub(126)
}

/// Returns the multipliers for red, green and blue: a brightness, on the scale of [`UNIT_GAIN`], times a light's
/// colour.
#[inline(always)]
pub fn rgb_gains<L: Lanes>(l: L, brightness: L::Floats, [red, green, blue]: [f32; 3]) -> [L::Gains; 3] {
    [l.gain(brightness * red), l.gain(brightness * green), l.gain(brightness * blue)]
}
