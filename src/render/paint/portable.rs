//! The lanes in the vectors that every processor of the target has: SSE2, NEON, or at worst none.

use std::array::from_fn;

use bytemuck::cast;
use wide::{f32x8, i16x8, i32x8, u8x16, u16x8, u16x16, u32x8};

use super::{LANES, Lanes};

#[derive(Clone, Copy)]
pub struct Portable;

const LOW_HALF: u32x8 = u32x8::from_array([0xffff; LANES]);

/// Each lane's low half, in both halves.
#[inline(always)]
fn doubled(words: u32x8) -> u16x16 {
    cast(words | words << 16)
}

/// The even bytes by one gain, and the odd ones by another.
#[inline(always)]
fn scaled(pixels: u32x8, even: u16x16, odd: u16x16) -> u32x8 {
    let halves: u16x16 = cast(pixels);
    cast(
        ((halves & u16x16::splat(0x00ff)) * even) >> 8_u32
            | ((halves >> 8_u32) * odd) & u16x16::splat(0xff00),
    )
}

/// Methods that are always inlined.
macro_rules! inlined {
    ($($method:item)*) => {$( #[inline(always)] $method )*};
}

impl Lanes for Portable {
    type Floats = f32x8;
    type Words = u32x8;
    /// In both halves of each lane.
    type Gains = u16x16;

    inlined! {
        fn run(self, job: impl FnOnce()) { job() }

        fn floats(self, values: f32x8) -> [f32; LANES] { values.to_array() }
        fn splat_f(self, value: f32) -> f32x8 { f32x8::splat(value) }
        fn ramp(self, first: f32, step: f32) -> f32x8 {
            first + step * f32x8::from_array([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])
        }
        fn add_f(self, a: f32x8, b: f32x8) -> f32x8 { a + b }
        fn mul_f(self, a: f32x8, b: f32x8) -> f32x8 { a * b }
        fn div_f(self, a: f32x8, b: f32x8) -> f32x8 { a / b }
        fn sqrt_f(self, a: f32x8) -> f32x8 { a.sqrt() }
        fn min_f(self, a: f32x8, b: f32x8) -> f32x8 { a.fast_min(b) }
        fn max_f(self, a: f32x8, b: f32x8) -> f32x8 { a.fast_max(b) }

        fn splat(self, value: u32) -> u32x8 { u32x8::splat(value) }
        fn multiples(self, step: u32) -> u32x8 {
            u32x8::from_array(from_fn(|lane| step.wrapping_mul(lane as u32)))
        }
        fn add_bytes(self, a: u32x8, b: u32x8) -> u32x8 {
            let [a, b]: [[u8x16; 2]; 2] = cast([a, b]);
            cast([a[0].saturating_add(b[0]), a[1].saturating_add(b[1])])
        }
        fn load(self, pixels: &[u32; LANES]) -> u32x8 { cast(*pixels) }
        fn store(self, pixels: &mut [u32; LANES], words: u32x8) { *pixels = cast(words); }
        fn add(self, a: u32x8, b: u32x8) -> u32x8 { a + b }
        fn is_within(self, values: u32x8, least: i32, beyond: i32) -> u32x8 {
            let values: i32x8 = cast(values);
            cast(!i32x8::splat(least).simd_gt(values) & i32x8::splat(beyond).simd_gt(values))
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
        fn shuffle(self, window: u32x8, places: u32x8) -> u32x8 {
            let window = window.to_array();
            let indices = places >> 24_u32;
            let [first, .., last] = indices.to_array();
            // A near wall shows at most two texels in eight rows.
            if last - first <= 1 {
                let [one, other] = [first, last].map(|index| self.splat(window[index as usize % LANES]));
                return one ^ (one ^ other) & (self.splat(first) - indices);
            }
            cast(indices.to_array().map(|index| window[index as usize % LANES]))
        }
        fn mul(self, a: u32x8, b: u32x8) -> u32x8 { a * b }
        fn truncate(self, values: f32x8) -> u32x8 { cast(values.fast_trunc_int()) }
        fn prefetch(self, _: &[u32; LANES], _: usize) {}
        fn texel_indices(self, shape: [u32x8; 2], u: u32x8, v: u32x8) -> u32x8 {
            let [fractions, sides, steps]: [[u16x8; 2]; 3] =
                cast([u >> 16 | v & !LOW_HALF, shape[0], shape[1]]);
            let index = |half: usize| {
                cast::<_, i16x8>(fractions[half].mul_keep_high(sides[half])).dot(cast(steps[half]))
            };
            cast([index(0), index(1)])
        }
        fn gather(
            self,
            texels: &[u32],
            indices: &mut [[u32; LANES]],
            mut find: impl FnMut(usize) -> u32x8,
        ) -> impl Iterator<Item = u32x8> {
            let last = texels.last().expect("a texture has a texel");
            for (place, eight) in indices.iter_mut().enumerate() {
                *eight = find(place).to_array();
            }
            indices.iter().map(|eight| {
                u32x8::from_array(eight.map(|index| *texels.get(index as usize).unwrap_or(last)))
            })
        }

        fn gain(self, values: f32x8) -> u16x16 {
            doubled(cast::<_, u32x8>(values.fast_trunc_int()) & LOW_HALF)
        }
        fn alpha_gain(self, pixels: u32x8) -> u16x16 { doubled((pixels >> 24) + (pixels >> 31)) }
        fn complement(self, gains: u16x16) -> u16x16 { u16x16::splat(256) - gains }
        fn tint(self, pixels: u32x8, [red, green, blue]: [u16x16; 3]) -> u32x8 {
            scaled(pixels, cast(cast::<_, u32x8>(red) & LOW_HALF | cast::<_, u32x8>(blue) << 16), green)
        }
    }
}
