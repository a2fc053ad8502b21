//! The lanes as plain arrays, which the compiler turns into whatever vectors the target has.

use std::array::from_fn;

use super::{LANES, Lanes};
use crate::assets::Mip;

#[derive(Clone, Copy)]
pub struct Portable;

type Floats = [f32; LANES];
type Words = [u32; LANES];

#[inline(always)]
fn each<A: Copy, B: Copy, C>(a: [A; LANES], b: [B; LANES], operation: impl Fn(A, B) -> C) -> [C; LANES] {
    from_fn(|lane| operation(a[lane], b[lane]))
}

impl Lanes for Portable {
    type Floats = Floats;
    type Words = Words;
    type Gains = Words;

    #[inline(always)]
    fn splat_f(self, value: f32) -> Floats {
        [value; LANES]
    }

    #[inline(always)]
    fn ramp(self, first: f32, step: f32) -> Floats {
        from_fn(|lane| first + step * lane as f32)
    }

    #[inline(always)]
    fn add_f(self, a: Floats, b: Floats) -> Floats {
        each(a, b, |a, b| a + b)
    }

    #[inline(always)]
    fn mul_f(self, a: Floats, b: Floats) -> Floats {
        each(a, b, |a, b| a * b)
    }

    #[inline(always)]
    fn div_f(self, a: Floats, b: Floats) -> Floats {
        each(a, b, |a, b| a / b)
    }

    #[inline(always)]
    fn sqrt_f(self, a: Floats) -> Floats {
        a.map(f32::sqrt)
    }

    #[inline(always)]
    fn min_f(self, a: Floats, b: Floats) -> Floats {
        each(a, b, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    fn max_f(self, a: Floats, b: Floats) -> Floats {
        each(a, b, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    fn splat(self, value: u32) -> Words {
        [value; LANES]
    }

    #[inline(always)]
    fn multiples(self, step: u32) -> Words {
        from_fn(|lane| step.wrapping_mul(lane as u32))
    }

    #[inline(always)]
    fn add(self, a: Words, b: Words) -> Words {
        each(a, b, u32::wrapping_add)
    }

    #[inline(always)]
    fn or(self, a: Words, b: Words) -> Words {
        each(a, b, |a, b| a | b)
    }

    #[inline(always)]
    fn top_byte(self, words: Words) -> Words {
        from_fn(|lane| words[lane] >> 24)
    }

    #[inline(always)]
    fn add_bytes(self, a: Words, b: Words) -> Words {
        let [a, b]: [[u8; 4 * LANES]; 2] = bytemuck::cast([a, b]);
        bytemuck::cast::<[u8; 4 * LANES], _>(from_fn(|byte| a[byte].saturating_add(b[byte])))
    }

    #[inline(always)]
    fn load(self, pixels: &Words) -> Words {
        *pixels
    }

    #[inline(always)]
    fn store(self, pixels: &mut Words, words: Words) {
        *pixels = words;
    }

    #[inline(always)]
    fn pick(self, window: &Words, indices: Words) -> Words {
        from_fn(|lane| window[indices[lane] as usize % LANES])
    }

    #[inline(always)]
    fn sample(self, mip: &Mip, u: Floats, v: Floats) -> Words {
        let texel = |at: f32, side: u32| {
            let whole = if at.abs() < 2_147_483_648.0 { at as i32 } else { 0 };
            (u32::from(whole as u16) * side) >> 16
        };
        each(u, v, |u, v| {
            mip.texels()[(texel(u, mip.width()) * mip.stride() + texel(v, mip.height())) as usize]
        })
    }

    #[inline(always)]
    fn gain(self, values: Floats) -> Words {
        from_fn(|lane| u32::from(values[lane] as u16))
    }

    #[inline(always)]
    fn cover(self, pixels: Words) -> Words {
        from_fn(|lane| (pixels[lane] >> 24) + (pixels[lane] >> 31))
    }

    #[inline(always)]
    fn complement(self, gains: Words) -> Words {
        from_fn(|lane| 256 - gains[lane])
    }

    #[inline(always)]
    fn tint(self, pixels: Words, [red, green, blue]: [Words; 3]) -> Words {
        let channel = |lane: usize, shift: u32, gains: &Words| {
            ((pixels[lane] >> shift & 255).wrapping_mul(gains[lane]) >> 8) << shift
        };
        from_fn(|lane| channel(lane, 0, &red) | channel(lane, 8, &green) | channel(lane, 16, &blue))
    }

    #[inline(always)]
    fn scale(self, pixels: Words, gains: Words) -> Words {
        const EVEN: u32 = 0x00ff_00ff;
        each(pixels, gains, |pixel, gain| {
            ((pixel & EVEN).wrapping_mul(gain) >> 8) & EVEN | ((pixel >> 8) & EVEN).wrapping_mul(gain) & !EVEN
        })
    }
}
