//! The few operations that the painters need, on eight values at once.

pub const LANES: usize = 8;

/// An instruction set. Every implementation gives the same bits.
pub trait Lanes: Copy {
    type Floats: Copy;
    /// Whole numbers, or pixels.
    type Words: Copy;
    /// Factors from 0 to 256, where 256 changes nothing.
    type Gains: Copy;

    fn splat_f(self, value: f32) -> Self::Floats;
    /// `first + step * lane`.
    fn ramp(self, first: f32, step: f32) -> Self::Floats;
    fn add_f(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn mul_f(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn div_f(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn sqrt_f(self, a: Self::Floats) -> Self::Floats;
    /// `b` unless `a` is less.
    fn min_f(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// `b` unless `a` is greater.
    fn max_f(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;

    fn splat(self, value: u32) -> Self::Words;
    /// `step * lane`.
    fn multiples(self, step: u32) -> Self::Words;
    fn or(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// Byte by byte, stopping at 255.
    fn add_bytes(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn load(self, pixels: &[u32; LANES]) -> Self::Words;
    /// Also hints that the pixels a column or two further on will be written soon.
    fn store(self, pixels: &mut [u32; LANES], words: Self::Words);
    /// By `first + offset`, which has 24 bits of fraction and is less than eight. The offsets rise from 0.
    fn pick(self, window: &[u32; LANES], first: u32, offsets: Self::Words) -> Self::Words;
    /// The indices of the texels at `u` and `v`, which repeat every 65,536; beyond 32 bits, they are any texel's.
    /// The `shape` is the image's sides, and the steps of an index along them, each as two halves below 32,768.
    fn locate(self, shape: [Self::Words; 2], u: Self::Floats, v: Self::Floats) -> Self::Words;
    fn fetch(self, texels: &[u32], indices: &[u32; LANES]) -> Self::Words;

    /// Rounds down values from 0 to below 257.
    fn gain(self, values: Self::Floats) -> Self::Gains;
    /// The pixels' alpha, with 255 as 256.
    fn cover(self, pixels: Self::Words) -> Self::Gains;
    fn complement(self, gains: Self::Gains) -> Self::Gains;
    /// Red, green and blue by their own gains. Alpha is left undefined.
    fn tint(self, pixels: Self::Words, gains: [Self::Gains; 3]) -> Self::Words;
    /// All four bytes of each pixel.
    fn scale(self, pixels: Self::Words, gains: Self::Gains) -> Self::Words;
}
