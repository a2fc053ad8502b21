//! The SIMD operations in AVX2.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::cast;

use super::lanes::{LANES, Lanes, PixelGain};
use crate::render::real::Real;

/// A token that proves that this processor has AVX2. The two vector types below can only be made from a token, so they
/// prove it too.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

#[derive(Clone, Copy)]
pub struct F32x8(__m256);

#[derive(Clone, Copy)]
pub struct U32x8(__m256i);

/// Defines methods whose bodies use AVX2 instructions, and access no memory.
macro_rules! avx2_methods {
    ($($(#[$doc:meta])* fn $name:ident($this:ident $(, $argument:ident: $kind:ty)*) -> $result:ty $body:block)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        fn $name($this $(, $argument: $kind)*) -> $result {
            // SAFETY: `self` proves that the processor has AVX2, and no memory is accessed.
            unsafe { $body }
        }
    )*};
}

/// Implements an arithmetic operator between two float vectors, and between a float vector and one number.
macro_rules! float_operator {
    ($operator:ident, $method:ident, $instruction:ident) => {
        impl $operator for F32x8 {
            type Output = Self;
            avx2_methods! { fn $method(self, other: Self) -> Self { Self($instruction(self.0, other.0)) } }
        }

        impl $operator<f32> for F32x8 {
            type Output = Self;
            avx2_methods! {
                fn $method(self, other: f32) -> Self { Self($instruction(self.0, _mm256_set1_ps(other))) }
            }
        }
    };
}

float_operator!(Add, add, _mm256_add_ps);
float_operator!(Sub, sub, _mm256_sub_ps);
float_operator!(Mul, mul, _mm256_mul_ps);
float_operator!(Div, div, _mm256_div_ps);

impl Real for F32x8 {
    avx2_methods! {
        fn constant(self, value: f32) -> Self { Self(_mm256_set1_ps(value)) }
        fn at_most(self, max: Self) -> Self { Self(_mm256_min_ps(self.0, max.0)) }
        fn at_least(self, min: Self) -> Self { Self(_mm256_max_ps(self.0, min.0)) }
    }
}

impl Add for U32x8 {
    type Output = Self;
    avx2_methods! { fn add(self, other: Self) -> Self { Self(_mm256_add_epi32(self.0, other.0)) } }
}

impl Mul for U32x8 {
    type Output = Self;
    avx2_methods! { fn mul(self, other: Self) -> Self { Self(_mm256_mullo_epi32(self.0, other.0)) } }
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    avx2_methods! {
        /// Copies the low 16 bits of each lane into its high 16 bits.
        fn duplicate_low_half(self, words: __m256i) -> __m256i {
            _mm256_shufflehi_epi16::<0xa0>(_mm256_shufflelo_epi16::<0xa0>(words))
        }
    }
}

impl Lanes for Avx2 {
    type Floats = F32x8;
    type Words = U32x8;
    /// Each colour multiplier is stored in both 16-bit halves of its 32-bit lane.
    type Gains = __m256i;
    type PixelGains = [__m256i; 2];

    #[inline(always)]
    fn run(self, job: impl FnOnce()) {
        #[target_feature(enable = "avx2")]
        fn compiled_for_avx2(job: impl FnOnce()) {
            job();
        }
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { compiled_for_avx2(job) }
    }

    avx2_methods! {
        fn splat_f(self, value: f32) -> F32x8 { F32x8(_mm256_set1_ps(value)) }
        fn ramp(self, first: f32, step: f32) -> F32x8 {
            F32x8(_mm256_setr_ps(0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0)) * step + first
        }
        fn truncate(self, values: F32x8) -> U32x8 { U32x8(_mm256_cvttps_epi32(values.0)) }

        fn splat(self, value: u32) -> U32x8 { U32x8(_mm256_set1_epi32(value as i32)) }
        fn multiples(self, step: u32) -> U32x8 {
            self.splat(step) * U32x8(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7))
        }
        fn min(self, a: U32x8, b: U32x8) -> U32x8 { U32x8(_mm256_min_epu32(a.0, b.0)) }
        fn add_bytes(self, a: U32x8, b: U32x8) -> U32x8 { U32x8(_mm256_adds_epu8(a.0, b.0)) }
        fn is_within(self, values: U32x8, start: i32, end: i32) -> U32x8 {
            let is_before_start = _mm256_cmpgt_epi32(_mm256_set1_epi32(start), values.0);
            let is_before_end = _mm256_cmpgt_epi32(_mm256_set1_epi32(end), values.0);
            U32x8(_mm256_andnot_si256(is_before_start, is_before_end))
        }
        fn select(self, mask: U32x8, a: U32x8, b: U32x8) -> U32x8 {
            U32x8(cast(_mm256_blendv_ps(cast(b.0), cast(a.0), cast(mask.0))))
        }
        fn blend_cutout(self, pixels: U32x8, behind: U32x8) -> U32x8 {
            let is_opaque = _mm256_srai_epi32::<31>(pixels.0);
            U32x8(_mm256_or_si256(pixels.0, _mm256_andnot_si256(is_opaque, behind.0)))
        }
        fn with_alpha(self, colors: U32x8, alphas: U32x8) -> U32x8 {
            U32x8(_mm256_blendv_epi8(colors.0, alphas.0, self.splat(0xff00_0000).0))
        }
        fn shuffle(self, texels: U32x8, positions: U32x8) -> U32x8 {
            U32x8(_mm256_permutevar8x32_epi32(texels.0, _mm256_srli_epi32::<24>(positions.0)))
        }
        fn prefetch(self, pixels: &[u32; LANES], ahead: usize) -> () {
            _mm_prefetch::<_MM_HINT_T0>(pixels.as_ptr().wrapping_add(ahead).cast())
        }
        fn texel_indices(self, layout: [U32x8; 2], u: U32x8, v: U32x8) -> U32x8 {
            let fractions = _mm256_blend_epi16::<0xaa>(_mm256_srli_epi32::<16>(u.0), v.0);
            U32x8(_mm256_madd_epi16(_mm256_mulhi_epu16(fractions, layout[0].0), layout[1].0))
        }

        fn gain(self, values: F32x8) -> __m256i { self.duplicate_low_half(_mm256_cvttps_epi32(values.0)) }
        fn alpha_gain(self, pixels: U32x8) -> __m256i {
            let alpha = _mm256_srli_epi32::<24>(pixels.0);
            self.duplicate_low_half(_mm256_add_epi32(alpha, _mm256_srli_epi32::<31>(pixels.0)))
        }
        fn complement(self, gains: __m256i) -> __m256i { _mm256_sub_epi16(_mm256_set1_epi16(256), gains) }
        fn tint(self, pixels: U32x8, gains: [__m256i; 3]) -> U32x8 {
            let [red, green, blue] = gains;
            let red_and_blue = _mm256_mullo_epi16(
                _mm256_and_si256(pixels.0, self.splat(0x00ff_00ff).0),
                _mm256_blend_epi16::<0xaa>(red, blue),
            );
            let green_and_alpha = _mm256_mullo_epi16(_mm256_srli_epi16::<8>(pixels.0), green);
            let odd_bytes = self.splat(0xff00_ff00).0;
            U32x8(_mm256_blendv_epi8(_mm256_srli_epi16::<8>(red_and_blue), green_and_alpha, odd_bytes))
        }

        fn mix_gains(self, from: [__m256i; 2], to: [__m256i; 2], fraction: i16) -> [__m256i; 2] {
            let fraction = _mm256_set1_epi16(fraction);
            [
                _mm256_add_epi16(from[0], _mm256_mulhrs_epi16(_mm256_sub_epi16(to[0], from[0]), fraction)),
                _mm256_add_epi16(from[1], _mm256_mulhrs_epi16(_mm256_sub_epi16(to[1], from[1]), fraction)),
            ]
        }
        fn brighten(self, pixels: U32x8, gains: [__m256i; 2]) -> U32x8 {
            // Unpacking and packing work within each half of a vector, so the middle quarters are exchanged around them.
            let pixels = _mm256_permute4x64_epi64::<0xd8>(pixels.0);
            let first = _mm256_slli_epi16::<3>(_mm256_unpacklo_epi8(pixels, _mm256_setzero_si256()));
            let second = _mm256_slli_epi16::<3>(_mm256_unpackhi_epi8(pixels, _mm256_setzero_si256()));
            let [first, second] = [_mm256_mulhrs_epi16(first, gains[0]), _mm256_mulhrs_epi16(second, gains[1])];
            U32x8(_mm256_permute4x64_epi64::<0xd8>(_mm256_packus_epi16(first, second)))
        }
    }

    #[inline(always)]
    fn store_gains(self, destination: &mut [PixelGain; LANES], gains: Self::PixelGains) {
        *destination = cast(gains);
    }

    #[inline(always)]
    fn load_gains(self, gains: &[PixelGain; LANES]) -> [__m256i; 2] {
        cast(*gains)
    }

    #[inline(always)]
    fn load(self, pixels: &[u32; LANES]) -> U32x8 {
        U32x8(cast(*pixels))
    }

    #[inline(always)]
    fn store(self, pixels: &mut [u32; LANES], words: U32x8) {
        *pixels = cast(words.0);
    }

    #[inline(always)]
    fn to_array(self, values: F32x8) -> [f32; LANES] {
        cast(values.0)
    }
}
