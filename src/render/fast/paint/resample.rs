//! The painters that look pixels up in another picture: the reflection in a floor, and the patches of a tilted frame.

use nalgebra::Vector3;

use super::common::{UNIT_GAIN, as_vectors};
use super::gather::gather;
use super::lanes::{LANES, Lanes};
use crate::render::projection::{Projection, Rows};
use crate::render::real::Real;
use crate::render::reflection::Ripple;
use crate::render::warp::Patch;

/// The number of vectors whose indices are computed before their pixels are fetched.
const BATCH: usize = 32;

/// Scratch space for the indices of the pixels that are about to be fetched.
#[derive(Default)]
pub struct IndexBuffer([[u32; LANES]; BATCH]);

pub struct ReflectedSpan<'a> {
    /// The upside-down column that the eye's mirror image sees.
    pub reflection: &'a [u32],
    pub projection: &'a Projection,
    /// `1 / depth` in the span's first row, and its change from row to row.
    pub inverse_depth: f32,
    pub inverse_depth_per_row: f32,
    pub ripple: Ripple,
    pub amount: f32,
}

/// Blends a reflection into a span of floor. The ripples shift it up and down, within the span's own rows.
#[inline(always)]
pub fn blend_reflection<L: Lanes>(
    l: L,
    column: &mut [u32],
    mut rows: Rows,
    span: &ReflectedSpan,
    indices: &mut IndexBuffer,
) {
    let amount = l.gain(l.splat_f(span.amount * UNIT_GAIN));
    let blend = std::convert::identity(
        #[inline(always)]
        |reflected, floor| l.add_bytes(l.scale(reflected, amount), l.scale(floor, l.complement(amount))),
    );
    if span.ripple.is_still() {
        // Without ripples the reflection is only upside down, so whole vectors need no lookups.
        let vectors = column[rows.range()].as_chunks_mut().0;
        let sources = span.reflection[..=span.projection.flip_row(rows.top) as usize].as_rchunks().1;
        for (pixels, &(mut reflected)) in vectors.iter_mut().zip(sources.iter().rev()) {
            reflected.reverse();
            l.store(pixels, blend(l.load(&reflected), l.load(pixels)));
            rows.top += LANES as i32;
        }
    }
    let [last, first] = [rows.top, rows.bottom - 1].map(|row| span.projection.flip_row(row) as f32 + 0.5);
    let rows_per_slope = span.projection.rows_per_slope as f32;
    resample(
        l,
        column,
        rows,
        span.reflection,
        indices,
        #[inline(always)]
        |offset| {
            let depth = l.splat_f(1.0) / (offset * span.inverse_depth_per_row + span.inverse_depth);
            let row = l.splat_f(last) - offset - span.ripple.slope_at(depth) * rows_per_slope;
            l.truncate(row.at_least(l.splat_f(first)).at_most(l.splat_f(last)))
        },
        blend,
    );
}

/// Fills a patch's rows of the frame's column `x` from the patch's upright picture.
#[inline(always)]
pub fn warp<L: Lanes>(
    l: L,
    column: &mut [u32],
    x: u32,
    patch: &Patch,
    picture: &[u32],
    indices: &mut IndexBuffer,
) {
    let rows = Rows { top: patch.area[1].start as i32, bottom: patch.area[1].end as i32 };
    let at_top = patch.homography * Vector3::new(f64::from(x) + 0.5, f64::from(rows.top) + 0.5, 1.0);
    let per_row = (patch.homography.column(1) / at_top.z).map(|value| value as f32);
    let at_top = (at_top / at_top.z).map(|value| value as f32);
    let [max_x, max_y] = patch.size.map(|side| side as f32 - 0.5);
    let stride = l.splat(patch.stride() as u32);
    resample(
        l,
        column,
        rows,
        picture,
        indices,
        #[inline(always)]
        |offset| {
            let scale = l.splat_f(1.0) / (offset * per_row.z + 1.0);
            let x =
                ((offset * per_row.x + at_top.x) * scale).at_least(l.splat_f(0.0)).at_most(l.splat_f(max_x));
            let y =
                ((offset * per_row.y + at_top.y) * scale).at_least(l.splat_f(0.0)).at_most(l.splat_f(max_y));
            l.truncate(x) * stride + l.truncate(y)
        },
        #[inline(always)]
        |fetched, _| fetched,
    );
}

/// Fetches a pixel of `source` for each row, and combines it with the column's own by `blend`. `index_of` receives
/// each row's distance from the first.
#[inline(always)]
fn resample<L: Lanes>(
    l: L,
    column: &mut [u32],
    rows: Rows,
    source: &[u32],
    indices: &mut IndexBuffer,
    index_of: impl Fn(L::Floats) -> L::Words,
    blend: impl Fn(L::Words, L::Words) -> L::Words,
) {
    let mut offsets = l.ramp(0.0, 1.0);
    as_vectors(
        column,
        rows,
        #[inline(always)]
        |vectors| {
            for batch in vectors.chunks_mut(BATCH) {
                let fetched = gather(
                    l,
                    source,
                    &mut indices.0[..batch.len()],
                    #[inline(always)]
                    |_| {
                        let indices = index_of(offsets);
                        offsets = offsets + LANES as f32;
                        indices
                    },
                );
                for (pixels, fetched) in batch.iter_mut().zip(fetched) {
                    l.store(pixels, blend(fetched, l.load(pixels)));
                }
            }
        },
    );
}
