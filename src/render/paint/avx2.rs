//! The lanes in AVX2.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{LANES, Lanes};

/// Proof that this processor has AVX2.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    /// Each lane's low half, in both halves.
    #[inline(always)]
    fn doubled(self, words: __m256i) -> __m256i {
        // SAFETY: `self` exists, so the processor has AVX2.
        unsafe { _mm256_shufflehi_epi16::<0xa0>(_mm256_shufflelo_epi16::<0xa0>(words)) }
    }
}

/// Methods that work on registers alone.
macro_rules! on_registers {
    ($(fn $name:ident($this:ident $(, $argument:ident: $kind:ty)*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($this $(, $argument: $kind)*) -> $result {
            // SAFETY: `self` exists, so the processor has AVX2; and no memory is touched.
            unsafe { $body }
        }
    )*};
}

impl Lanes for Avx2 {
    type Floats = __m256;
    type Words = __m256i;
    /// In both halves of each lane.
    type Gains = __m256i;

    #[inline(always)]
    fn run(self, job: impl FnOnce()) {
        #[target_feature(enable = "avx2")]
        fn compiled_for_avx2(job: impl FnOnce()) {
            job();
        }
        // SAFETY: `self` exists, so the processor has AVX2.
        unsafe { compiled_for_avx2(job) }
    }

    on_registers! {
        fn splat_f(self, value: f32) -> __m256 { _mm256_set1_ps(value) }
        fn ramp(self, first: f32, step: f32) -> __m256 {
            let lanes = _mm256_setr_ps(0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0);
            _mm256_add_ps(_mm256_set1_ps(first), _mm256_mul_ps(_mm256_set1_ps(step), lanes))
        }
        fn add_f(self, a: __m256, b: __m256) -> __m256 { _mm256_add_ps(a, b) }
        fn mul_f(self, a: __m256, b: __m256) -> __m256 { _mm256_mul_ps(a, b) }
        fn div_f(self, a: __m256, b: __m256) -> __m256 { _mm256_div_ps(a, b) }
        fn sqrt_f(self, a: __m256) -> __m256 { _mm256_sqrt_ps(a) }
        fn min_f(self, a: __m256, b: __m256) -> __m256 { _mm256_min_ps(a, b) }
        fn max_f(self, a: __m256, b: __m256) -> __m256 { _mm256_max_ps(a, b) }

        fn splat(self, value: u32) -> __m256i { _mm256_set1_epi32(value as i32) }
        fn multiples(self, step: u32) -> __m256i {
            _mm256_mullo_epi32(self.splat(step), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7))
        }
        fn add_bytes(self, a: __m256i, b: __m256i) -> __m256i { _mm256_adds_epu8(a, b) }
        fn add(self, a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi32(a, b) }
        fn is_within(self, values: __m256i, least: i32, beyond: i32) -> __m256i {
            _mm256_andnot_si256(
                _mm256_cmpgt_epi32(_mm256_set1_epi32(least), values),
                _mm256_cmpgt_epi32(_mm256_set1_epi32(beyond), values),
            )
        }
        fn select(self, mask: __m256i, a: __m256i, b: __m256i) -> __m256i {
            cast(_mm256_blendv_ps(cast(b), cast(a), cast(mask)))
        }
        fn blend_cutout(self, pixels: __m256i, behind: __m256i) -> __m256i {
            _mm256_or_si256(pixels, _mm256_andnot_si256(_mm256_srai_epi32::<31>(pixels), behind))
        }
        fn with_alpha(self, colors: __m256i, alphas: __m256i) -> __m256i {
            _mm256_blendv_epi8(colors, alphas, self.splat(0xff00_0000))
        }
        fn shuffle(self, window: __m256i, places: __m256i) -> __m256i {
            _mm256_permutevar8x32_epi32(window, _mm256_srli_epi32::<24>(places))
        }
        fn mul(self, a: __m256i, b: __m256i) -> __m256i { _mm256_mullo_epi32(a, b) }
        fn truncate(self, values: __m256) -> __m256i { _mm256_cvttps_epi32(values) }
        fn prefetch(self, pixels: &[u32; LANES], ahead: usize) -> () {
            _mm_prefetch::<_MM_HINT_T0>(pixels.as_ptr().wrapping_add(ahead).cast())
        }
        fn texel_indices(self, shape: [__m256i; 2], u: __m256i, v: __m256i) -> __m256i {
            let fractions = _mm256_blend_epi16::<0xaa>(_mm256_srli_epi32::<16>(u), v);
            _mm256_madd_epi16(_mm256_mulhi_epu16(fractions, shape[0]), shape[1])
        }

        fn gain(self, values: __m256) -> __m256i { self.doubled(_mm256_cvttps_epi32(values)) }
        fn alpha_gain(self, pixels: __m256i) -> __m256i {
            self.doubled(_mm256_add_epi32(_mm256_srli_epi32::<24>(pixels), _mm256_srli_epi32::<31>(pixels)))
        }
        fn complement(self, gains: __m256i) -> __m256i { _mm256_sub_epi16(_mm256_set1_epi16(256), gains) }
    }

    #[inline(always)]
    fn tint(self, pixels: __m256i, [red, green, blue]: [__m256i; 3]) -> __m256i {
        // SAFETY: `self` exists, so the processor has AVX2.
        unsafe {
            let even = _mm256_mullo_epi16(
                _mm256_and_si256(pixels, self.splat(0x00ff_00ff)),
                _mm256_blend_epi16::<0xaa>(red, blue),
            );
            let odd = _mm256_mullo_epi16(_mm256_srli_epi16::<8>(pixels), green);
            _mm256_blendv_epi8(_mm256_srli_epi16::<8>(even), odd, self.splat(0xff00_ff00))
        }
    }

    #[inline(always)]
    fn load(self, pixels: &[u32; LANES]) -> __m256i {
        cast(*pixels)
    }

    #[inline(always)]
    fn store(self, pixels: &mut [u32; LANES], words: __m256i) {
        *pixels = cast(words);
    }

    #[inline(always)]
    fn floats(self, values: __m256) -> [f32; LANES] {
        cast(values)
    }

    /// Separate loads are quicker than a gather, which many processors run as microcode.
    #[inline(always)]
    fn gather(
        self,
        texels: &[u32],
        indices: &mut [[u32; LANES]],
        mut find: impl FnMut(usize) -> __m256i,
    ) -> impl Iterator<Item = __m256i> {
        let last = self.splat(texels.len().checked_sub(1).expect("a texture has a texel") as u32);
        for (place, eight) in indices.iter_mut().enumerate() {
            // SAFETY: `self` exists, so the processor has AVX2.
            *eight = cast(unsafe { _mm256_min_epu32(find(place), last) });
        }
        indices.iter().map(
            #[inline(always)]
            |eight| {
                // SAFETY: no index is past the last texel, and they stay borrowed.
                let texel = |lane: usize| unsafe { *texels.get_unchecked(eight[lane] as usize) };
                cast([texel(0), texel(1), texel(2), texel(3), texel(4), texel(5), texel(6), texel(7)])
            },
        )
    }
}
