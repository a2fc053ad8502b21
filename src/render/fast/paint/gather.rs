//! Fetches the texels at some vectors of indices.

#![allow(unsafe_code)]

use super::lanes::{LANES, Lanes};

/// Fills each vector of `indices` by calling `index_of`, and then yields the texels at those indices. An index past the
/// end gives the last texel.
///
/// The processor overlaps two short loops better than one long one. Eight separate loads are faster than AVX2's gather
/// instruction, which many processors run as microcode.
#[inline(always)]
pub fn gather<L: Lanes>(
    l: L,
    texels: &[u32],
    indices: &mut [[u32; LANES]],
    mut index_of: impl FnMut(usize) -> L::Words,
) -> impl Iterator<Item = L::Words> {
    let last = l.splat(texels.len().checked_sub(1).expect("a texture has a texel") as u32);
    for (position, vector) in indices.iter_mut().enumerate() {
        l.store(vector, l.min(index_of(position), last));
    }
    indices.iter().map(
        #[inline(always)]
        move |vector| {
            // SAFETY: the loop above clamped every index to the last texel, and both slices are still borrowed.
            let texel = |lane: usize| unsafe { *texels.get_unchecked(vector[lane] as usize) };
            l.load(&[texel(0), texel(1), texel(2), texel(3), texel(4), texel(5), texel(6), texel(7)])
        },
    )
}
