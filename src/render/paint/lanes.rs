//! The few operations that the painters need, on eight values at once.

pub const LANES: usize = 8;

/// An instruction set. Every implementation gives the same bits.
pub trait Lanes: Copy {
    type Floats: Copy;
    /// Whole numbers, or pixels.
    type Words: Copy;
    /// Factors from 0 to 256, where 256 changes nothing.
    type Gains: Copy;

    /// Runs a job that is compiled for this instruction set, as is all that is inlined into it.
    fn run(self, job: impl FnOnce());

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

    /// Towards zero. Beyond 32 bits with a sign, it gives any number.
    fn truncate(self, values: Self::Floats) -> Self::Words;
    fn floats(self, values: Self::Floats) -> [f32; LANES];

    fn splat(self, value: u32) -> Self::Words;
    /// `step * lane`.
    fn multiples(self, step: u32) -> Self::Words;
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn mul(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// A mask of the values from `least` up to but not including `beyond`.
    fn is_within(self, values: Self::Words, least: i32, beyond: i32) -> Self::Words;
    /// `a` where the mask's highest bit is set, and `b` elsewhere.
    fn select(self, mask: Self::Words, a: Self::Words, b: Self::Words) -> Self::Words;
    /// Pixels that are each opaque or all zero, over others. As a `select` and a store, it would be compiled to a
    /// masked store, which is slow on AMD's processors.
    fn blend_cutout(self, pixels: Self::Words, behind: Self::Words) -> Self::Words;
    /// The colours of the first with the alpha of the second.
    fn with_alpha(self, colors: Self::Words, alphas: Self::Words) -> Self::Words;
    /// Byte by byte, stopping at 255.
    fn add_bytes(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn load(self, pixels: &[u32; LANES]) -> Self::Words;
    fn store(self, pixels: &mut [u32; LANES], words: Self::Words);
    /// Hints that the pixel so many further on will be written soon.
    fn prefetch(self, pixels: &[u32; LANES], ahead: usize);
    /// The places have 24 bits of fraction, are less than eight, and do not fall from lane to lane.
    fn shuffle(self, window: Self::Words, places: Self::Words) -> Self::Words;
    /// The indices of the texels at `u` and `v`, which are fractions of the sides in 32 bits.
    /// The `shape` is the image's sides, and the steps of an index along them, each as two halves below 32,768.
    fn texel_indices(self, shape: [Self::Words; 2], u: Self::Words, v: Self::Words) -> Self::Words;
    /// Fills each eight of `indices` by `find`, and then yields the texels at each. Two short chains of work overlap
    /// better than one long one. An index past the last texel gives the last; there must be one.
    fn gather(
        self,
        texels: &[u32],
        indices: &mut [[u32; LANES]],
        find: impl FnMut(usize) -> Self::Words,
    ) -> impl Iterator<Item = Self::Words>;

    /// Rounds down values from 0 to below 257.
    fn gain(self, values: Self::Floats) -> Self::Gains;
    /// The pixels' alpha, with 255 as 256.
    fn alpha_gain(self, pixels: Self::Words) -> Self::Gains;
    fn complement(self, gains: Self::Gains) -> Self::Gains;
    /// Red, green and blue by their own gains, and alpha by green's.
    fn tint(self, pixels: Self::Words, gains: [Self::Gains; 3]) -> Self::Words;

    #[inline(always)]
    fn scale(self, pixels: Self::Words, gains: Self::Gains) -> Self::Words {
        self.tint(pixels, [gains; 3])
    }
}
