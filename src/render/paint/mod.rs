//! The painters: each turns rows of the frame into pixels, eight at a time.
//!
//! They are written once, over [`Lanes`], so the AVX2 and the portable ones give the same pixels.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod effects;
mod flat;
mod lanes;
mod portable;
mod upright;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub use effects::{ColumnLight, FoggedSpan, LitSpan, apply_fog, apply_lights};
pub use flat::{FlatMapping, RowCoverage, flat};
pub use lanes::{LANES, Lanes};
pub use portable::Portable;
pub use upright::{TexelColumn, layer, wall};

use crate::query::Rows;

/// A gain that changes nothing.
const UNIT_GAIN: f32 = 256.0;

#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl InstructionSet {
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if std::env::var_os("SECTORCAST_SIMD").is_none_or(|choice| choice != "portable")
            && let Some(avx2) = Avx2::detect()
        {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }

    pub fn name(self) -> &'static str {
        if matches!(self, Self::Portable) { "portable" } else { "avx2" }
    }
}

/// Hands some rows of a column to `paint` in eights. The last eight may run over the end, and what they spoil is
/// put back: that is cheaper than a masked store.
#[inline(always)]
fn for_each_vector(column: &mut [u32], rows: Rows, paint: impl FnOnce(&mut [[u32; LANES]])) {
    let top = rows.top as usize;
    let bottom = rows.bottom as usize;
    let pixels = &mut column[top..bottom + LANES];
    let after: [u32; LANES] = *pixels.last_chunk().expect("the slice is at least that long");
    paint(pixels[..bottom - top + LANES - 1].as_chunks_mut().0);
    *pixels.last_chunk_mut().expect("the slice is at least that long") = after;
}

/// The first mipmap level at which a footprint of so many texels is at most one.
#[inline(always)]
pub fn level_for(texels: f32) -> usize {
    let exponent = (texels.to_bits().saturating_sub(1) >> 23) as usize;
    exponent.saturating_sub(126)
}

#[inline(always)]
fn gains_of<L: Lanes>(l: L, level: L::Floats, [red, green, blue]: [f32; 3]) -> [L::Gains; 3] {
    [
        l.gain(l.mul_f(level, l.splat_f(red))),
        l.gain(l.mul_f(level, l.splat_f(green))),
        l.gain(l.mul_f(level, l.splat_f(blue))),
    ]
}
