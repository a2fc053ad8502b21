//! The SIMD operations that the painters need, on vectors of eight values.

use std::ops::{Add, Mul, Sub};

use crate::render::real::Real;

pub const LANES: usize = 8;

/// The factors for one pixel's red, green, blue and alpha, from 0 up to 8, with twelve fractional bits.
pub type PixelGain = [i16; 4];

/// An implementation of the SIMD operations for one instruction set. All implementations give the same bits.
pub trait Lanes: Copy {
    type Floats: Real
        + Add<f32, Output = Self::Floats>
        + Sub<f32, Output = Self::Floats>
        + Mul<f32, Output = Self::Floats>;
    /// Eight 32-bit integers or pixels. Arithmetic on them wraps around.
    type Words: Copy + Add<Output = Self::Words> + Mul<Output = Self::Words>;
    /// Eight factors for scaling colours, from 0 to 256, where 256 leaves a colour unchanged.
    type Gains: Copy;
    /// A gain for each channel of eight pixels, which may brighten them. See [`PixelGain`].
    type PixelGains: Copy;

    /// Runs a job in a function that is compiled for this instruction set. Only code that is inlined into the job can
    /// use the instructions, which is why the painters are marked `#[inline(always)]`.
    fn run(self, job: impl FnOnce());

    fn splat_f(self, value: f32) -> Self::Floats;
    /// Returns `first + step * lane` in each lane.
    fn ramp(self, first: f32, step: f32) -> Self::Floats;
    /// Converts to integers, rounding towards zero. The result is unspecified outside the range of `i32`.
    fn truncate(self, values: Self::Floats) -> Self::Words;
    fn to_array(self, values: Self::Floats) -> [f32; LANES];

    fn splat(self, value: u32) -> Self::Words;
    /// Returns `step * lane` in each lane.
    fn multiples(self, step: u32) -> Self::Words;
    /// Returns the lesser of two unsigned numbers in each lane. The safety of `gather` rests on this.
    fn min(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// Returns a mask of the values from `start` up to, but not including, `end`.
    fn is_within(self, values: Self::Words, start: i32, end: i32) -> Self::Words;
    /// Takes each lane from `a` where the mask's highest bit is set, and from `b` elsewhere.
    fn select(self, mask: Self::Words, a: Self::Words, b: Self::Words) -> Self::Words;
    /// Draws pixels that are each either opaque or all zero over the pixels `behind`. A `select` would do the same, but
    /// the compiler would turn it into a masked store, which is slow on AMD processors.
    fn blend_cutout(self, pixels: Self::Words, behind: Self::Words) -> Self::Words;
    /// Combines the red, green and blue of `colors` with the alpha of `alphas`.
    fn with_alpha(self, colors: Self::Words, alphas: Self::Words) -> Self::Words;
    /// Adds byte by byte, saturating at 255.
    fn add_bytes(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn load(self, pixels: &[u32; LANES]) -> Self::Words;
    fn store(self, pixels: &mut [u32; LANES], words: Self::Words);
    /// Hints to the cache that the pixel `ahead` positions further on will be written soon.
    fn prefetch(self, pixels: &[u32; LANES], ahead: usize);
    /// Picks one of eight texels for each lane. The positions are fixed-point numbers with 24 fractional bits. They
    /// must be less than eight, and must not decrease from one lane to the next.
    fn shuffle(self, texels: Self::Words, positions: Self::Words) -> Self::Words;
    /// Returns the indices of the texels at `u` and `v`, which are 32-bit fractions of the texture's width and height.
    /// `layout` holds the width and height, and then the index step along each, as pairs of 15-bit numbers.
    fn texel_indices(self, layout: [Self::Words; 2], u: Self::Words, v: Self::Words) -> Self::Words;

    /// Converts numbers from 0 up to 257 to fixed-point colour multipliers (gains), rounding down.
    fn gain(self, values: Self::Floats) -> Self::Gains;
    /// Converts each pixel's alpha to a colour multiplier, so that 255 becomes 256.
    fn alpha_gain(self, pixels: Self::Words) -> Self::Gains;
    /// Returns `256 - gain` in each lane.
    fn complement(self, gains: Self::Gains) -> Self::Gains;
    /// Scales red, green and blue each by its own gain. Alpha is scaled like green.
    fn tint(self, pixels: Self::Words, gains: [Self::Gains; 3]) -> Self::Words;

    fn load_gains(self, gains: &[PixelGain; LANES]) -> Self::PixelGains;
    fn store_gains(self, destination: &mut [PixelGain; LANES], gains: Self::PixelGains);
    /// Interpolates from `from` to `to` by a `fraction` that has fifteen fractional bits.
    fn mix_gains(self, from: Self::PixelGains, to: Self::PixelGains, fraction: i16) -> Self::PixelGains;
    /// Multiplies each channel by its own gain, rounding to the nearest value and saturating at 255.
    fn brighten(self, pixels: Self::Words, gains: Self::PixelGains) -> Self::Words;

    /// Scales all four channels by the same gain.
    #[inline(always)]
    fn scale(self, pixels: Self::Words, gains: Self::Gains) -> Self::Words {
        self.tint(pixels, [gains; 3])
    }
}
