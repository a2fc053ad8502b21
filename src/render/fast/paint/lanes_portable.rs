//! The SIMD operations for any processor. The `wide` crate maps them to SSE2, to NEON, to WebAssembly's or to scalar code.

use std::array::from_fn;

use bytemuck::cast;
use wide::{f32x8, i16x8, i32x8, u8x16, u16x8, u16x16, u32x8};

use super::lanes::{LANES, Lanes, PixelGain};
use crate::render::real::Real;

#[derive(Clone, Copy)]
pub struct Portable;

const LOW_HALF: u32x8 = u32x8::from_array([0xffff; LANES]);

/// Copies the low 16 bits of each lane into its high 16 bits.
#[inline(always)]
fn duplicate_low_half(words: u32x8) -> u16x16 {
    cast(words | words << 16)
}

/// Scales each pixel's even bytes (red and blue) by one pair of gains, and its odd bytes by another.
#[inline(always)]
fn scaled(pixels: u32x8, even: u16x16, odd: u16x16) -> u32x8 {
    let halves: u16x16 = cast(pixels);
    cast(
        ((halves & u16x16::splat(0x00ff)) * even) >> 8_u32
            | ((halves >> 8_u32) * odd) & u16x16::splat(0xff00),
    )
}

/// Marks every method in the macro's body `#[inline(always)]`.
macro_rules! inlined {
    ($($method:item)*) => {$( #[inline(always)] $method )*};
}

impl Real for f32x8 {
    inlined! {
        fn constant(self, value: f32) -> Self { Self::splat(value) }
        fn at_most(self, max: Self) -> Self { self.fast_min(max) }
        fn at_least(self, min: Self) -> Self { self.fast_max(min) }
    }
}

impl Lanes for Portable {
    type Floats = f32x8;
    type Words = u32x8;
    /// Each colour multiplier is stored in both 16-bit halves of its 32-bit lane.
    type Gains = u16x16;
    type PixelGains = [i16x8; 4];

    inlined! {
        fn run(self, job: impl FnOnce()) { job() }

        fn to_array(self, values: f32x8) -> [f32; LANES] { values.to_array() }
        fn splat_f(self, value: f32) -> f32x8 { f32x8::splat(value) }
        fn ramp(self, first: f32, step: f32) -> f32x8 {
            first + step * f32x8::from_array([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])
        }

        fn splat(self, value: u32) -> u32x8 { u32x8::splat(value) }
        fn multiples(self, step: u32) -> u32x8 {
            u32x8::from_array(from_fn(|lane| step.wrapping_mul(lane as u32)))
        }
        fn min(self, a: u32x8, b: u32x8) -> u32x8 { a.min(b) }
        fn add_bytes(self, a: u32x8, b: u32x8) -> u32x8 {
            let [a, b]: [[u8x16; 2]; 2] = cast([a, b]);
            cast([a[0].saturating_add(b[0]), a[1].saturating_add(b[1])])
        }
        fn load(self, pixels: &[u32; LANES]) -> u32x8 { cast(*pixels) }
        fn store(self, pixels: &mut [u32; LANES], words: u32x8) { *pixels = cast(words); }
        fn is_within(self, values: u32x8, start: i32, end: i32) -> u32x8 {
            let values: i32x8 = cast(values);
            cast(!i32x8::splat(start).simd_gt(values) & i32x8::splat(end).simd_gt(values))
        }
        fn select(self, mask: u32x8, a: u32x8, b: u32x8) -> u32x8 {
            b ^ (a ^ b) & cast::<_, u32x8>(cast::<_, i32x8>(mask) >> 31)
        }
        fn blend_cutout(self, pixels: u32x8, behind: u32x8) -> u32x8 {
            pixels | self.select(pixels, self.splat(0), behind)
        }
        fn with_alpha(self, colors: u32x8, alphas: u32x8) -> u32x8 {
            colors ^ (colors ^ alphas) & self.splat(0xff00_0000)
        }
        fn shuffle(self, texels: u32x8, positions: u32x8) -> u32x8 {
            let texels = texels.to_array();
            let indices = positions >> 24_u32;
            let [first, .., last] = indices.to_array();
            // On a nearby wall, eight rows show at most two texels, which a mask can choose between.
            if last - first <= 1 {
                let [one, other] = [first, last].map(|index| self.splat(texels[index as usize % LANES]));
                return one ^ (one ^ other) & (self.splat(first) - indices);
            }
            cast(indices.to_array().map(|index| texels[index as usize % LANES]))
        }
        fn truncate(self, values: f32x8) -> u32x8 { cast(values.fast_trunc_int()) }
        fn prefetch(self, _: &[u32; LANES], _: usize) {}
        fn texel_indices(self, layout: [u32x8; 2], u: u32x8, v: u32x8) -> u32x8 {
            let [fractions, sizes, steps]: [[u16x8; 2]; 3] =
                cast([u >> 16 | v & !LOW_HALF, layout[0], layout[1]]);
            let index = |half: usize| {
                cast::<_, i16x8>(fractions[half].mul_keep_high(sizes[half])).dot(cast(steps[half]))
            };
            cast([index(0), index(1)])
        }

        fn gain(self, values: f32x8) -> u16x16 {
            duplicate_low_half(cast::<_, u32x8>(values.fast_trunc_int()) & LOW_HALF)
        }
        fn alpha_gain(self, pixels: u32x8) -> u16x16 { duplicate_low_half((pixels >> 24) + (pixels >> 31)) }
        fn complement(self, gains: u16x16) -> u16x16 { u16x16::splat(256) - gains }
        fn tint(self, pixels: u32x8, [red, green, blue]: [u16x16; 3]) -> u32x8 {
            scaled(pixels, cast(cast::<_, u32x8>(red) & LOW_HALF | cast::<_, u32x8>(blue) << 16), green)
        }

        fn store_gains(self, destination: &mut [PixelGain; LANES], gains: [i16x8; 4]) { *destination = cast(gains); }
        fn load_gains(self, gains: &[PixelGain; LANES]) -> [i16x8; 4] { cast(*gains) }
        fn mix_gains(self, from: [i16x8; 4], to: [i16x8; 4], fraction: i16) -> [i16x8; 4] {
            from_fn(|pair| from[pair] + (to[pair] - from[pair]).mul_scale_round(i16x8::splat(fraction)))
        }
        fn brighten(self, pixels: u32x8, gains: [i16x8; 4]) -> u32x8 {
            let halves: [u8x16; 2] = cast(pixels);
            cast::<[u8x16; 2], _>(from_fn(|half| {
                let first = (i16x8::from_u8x16_low(halves[half]) << 3_u32).mul_scale_round(gains[2 * half]);
                let second = (i16x8::from_u8x16_high(halves[half]) << 3_u32).mul_scale_round(gains[2 * half + 1]);
                u8x16::narrow_i16x8(first, second)
            }))
        }
    }
}
