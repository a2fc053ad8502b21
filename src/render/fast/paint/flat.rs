//! Paints floors and ceilings.
//!
//! Along one screen row, a horizontal plane has a constant depth, and so a constant brightness and mipmap. The painter
//! therefore moves across the strip, in bands of eight rows, instead of down each column.

use std::ops::Range;

use super::common::{UNIT_GAIN, mip_level, rgb_gains};
use super::gather::gather;
use super::lanes::{LANES, Lanes};
use crate::assets::{MipLayout, Mipmaps};
use crate::render::fast::walk::STRIP_WIDTH;
use crate::render::lighting::SurfaceLight;
use crate::render::real::Real;

/// The rows that a surface covers in each column of a strip. Both limits are zero in a column where it covers none.
pub struct RowCoverage {
    pub tops: [i32; STRIP_WIDTH],
    pub bottoms: [i32; STRIP_WIDTH],
    /// The range from the first covered column to the last.
    pub columns: Range<usize>,
}

/// The mapping from a strip's pixels to the texture of one floor or ceiling.
///
/// A pixel has `1 / depth = (row - vanishing_row) * inverse_depth_per_row`, and the texture coordinates
/// `origin + direction * depth`. Texture coordinates have 65,536 units to a tile.
pub struct FlatMapping<'a> {
    pub texture: &'a Mipmaps,
    /// The row at which the plane is infinitely far away, in the strip's first column.
    pub vanishing_row: f64,
    /// The change of `vanishing_row` from column to column, which is zero unless the plane slopes sideways.
    pub vanishing_row_per_column: f32,
    pub inverse_depth_per_row: f32,
    /// The texture coordinates of the point under the eye.
    pub origin: [f32; 2],
    /// The first column's ray in texture coordinates, and its change from column to column.
    pub direction: [f32; 2],
    pub direction_per_column: [f32; 2],
    /// A pixel covers `depth * footprint_across` texels across the view, and `depth² * footprint_along` along it.
    pub footprint_across: f32,
    pub footprint_along: f32,
    /// `None` for a surface that is painted at full brightness, and lit afterwards.
    pub light: Option<SurfaceLight>,
}

/// Eight rows of a floor or ceiling, across a strip.
struct Band<'a, L> {
    l: L,
    flat: &'a FlatMapping<'a>,
    coverage: &'a RowCoverage,
    top: i32,
    /// Whether the surface covers all eight rows in every column, so that no pixel needs masking.
    is_fully_covered: bool,
}

#[inline(always)]
pub fn flat<L: Lanes>(l: L, pixels: &mut [u32], stride: usize, coverage: &RowCoverage, flat: &FlatMapping) {
    let RowCoverage { tops, bottoms, columns } = coverage;
    let mut first_row = i32::MAX;
    let mut end_row = 0;
    let mut fully_covered_rows = 0..i32::MAX;
    for (&top, &bottom) in tops[columns.clone()].iter().zip(&bottoms[columns.clone()]) {
        first_row = first_row.min(if top < bottom { top } else { i32::MAX });
        end_row = end_row.max(bottom);
        fully_covered_rows = fully_covered_rows.start.max(top)..fully_covered_rows.end.min(bottom);
    }
    let mut indices = [[0; LANES]; STRIP_WIDTH];
    for top in (first_row..end_row).step_by(LANES) {
        let bottom = top + LANES as i32;
        let is_uncovered = |column: usize| tops[column] >= bottom || bottoms[column] <= top;
        let mut columns = columns.clone();
        while !columns.is_empty() && is_uncovered(columns.start) {
            columns.start += 1;
        }
        while !columns.is_empty() && is_uncovered(columns.end - 1) {
            columns.end -= 1;
        }
        let is_fully_covered = fully_covered_rows.start <= top && bottom <= fully_covered_rows.end;
        let band = Band { l, flat, coverage, top, is_fully_covered };
        if flat.vanishing_row_per_column == 0.0 {
            band.paint::<true>(pixels, stride, columns, &mut indices);
        } else {
            band.paint::<false>(pixels, stride, columns, &mut indices);
        }
    }
}

impl<L: Lanes> Band<'_, L> {
    /// Paints a band of eight rows. If each row has a `CONSTANT_DEPTH`, its light and its mipmap are computed only
    /// once.
    #[inline(always)]
    fn paint<const CONSTANT_DEPTH: bool>(
        &self,
        pixels: &mut [u32],
        stride: usize,
        columns: Range<usize>,
        indices: &mut [[u32; LANES]; STRIP_WIDTH],
    ) {
        let Self { l, flat, coverage, top, is_fully_covered } = *self;
        let first = columns.start;
        let inverse_depth = self.inverse_depth(columns.start.midpoint(columns.end));
        let depth = l.splat_f(1.0) / inverse_depth;
        let gains = self.gains(inverse_depth);
        let mipmaps = self.mipmaps(depth);
        let has_one_mipmap = CONSTANT_DEPTH || self.has_one_mipmap(&columns);
        let mut uv = self.texture_coordinates(0, depth);
        let mut uv_per_column = uv;
        for axis in 0..2 {
            uv_per_column[axis] = l.truncate(depth * (flat.direction_per_column[axis] * 65536.0));
            uv[axis] = uv[axis] + uv_per_column[axis] * l.splat(first as u32);
        }
        let rows = l.splat(top as u32) + l.multiples(1);
        let tops = &coverage.tops[columns.clone()];
        let bottoms = &coverage.bottoms[columns.clone()];
        let texels = gather(
            l,
            flat.texture.texels(),
            &mut indices[columns],
            #[inline(always)]
            |column| {
                let depth =
                    if CONSTANT_DEPTH { depth } else { l.splat_f(1.0) / self.inverse_depth(first + column) };
                let [u, v] =
                    if CONSTANT_DEPTH { uv } else { self.texture_coordinates(first + column, depth) };
                let (mip_start, layout) = if has_one_mipmap { &mipmaps } else { &self.mipmaps(depth) };
                uv = [u + uv_per_column[0], v + uv_per_column[1]];
                // `black_box` hides that the mipmap's size is constant, or the compiler would replace one instruction
                // here with five.
                *mip_start + l.texel_indices([*std::hint::black_box(&layout[0]), layout[1]], u, v)
            },
        );
        let is_shaded = flat.light.is_some();
        let columns = pixels[first * stride..].chunks_exact_mut(stride).zip(tops.iter().zip(bottoms));
        for (column, (texels, (pixels, (&start, &end)))) in texels.zip(columns).enumerate() {
            let pixels = pixels[top as usize..].first_chunk_mut().expect("a column is padded at its end");
            let mut color = texels;
            if is_shaded {
                let gains =
                    if CONSTANT_DEPTH { gains } else { self.gains(self.inverse_depth(first + column)) };
                color = l.tint(texels, gains);
            }
            if !is_fully_covered {
                color = l.select(l.is_within(rows, start, end), color, l.load(pixels));
            }
            l.store(pixels, color);
            l.prefetch(pixels, 4 * LANES);
        }
    }

    #[inline(always)]
    fn inverse_depth(&self, column: usize) -> L::Floats {
        let Self { l, flat, top, .. } = *self;
        let rows_below_vanishing_row =
            (f64::from(top) - flat.vanishing_row) as f32 - flat.vanishing_row_per_column * column as f32;
        l.ramp(rows_below_vanishing_row, 1.0) * flat.inverse_depth_per_row
    }

    /// Returns u and v as 32-bit fractions of a tile, so that the texture repeats by overflow.
    #[inline(always)]
    fn texture_coordinates(&self, column: usize, depth: L::Floats) -> [L::Words; 2] {
        let Self { l, flat: FlatMapping { origin, direction, direction_per_column, .. }, .. } = *self;
        let mut uv = [l.splat(0); 2];
        for axis in 0..2 {
            let direction = direction[axis] + direction_per_column[axis] * column as f32;
            uv[axis] = l.truncate(depth * direction + origin[axis]) * l.splat(1 << 16);
        }
        uv
    }

    #[inline(always)]
    fn gains(&self, inverse_depth: L::Floats) -> [L::Gains; 3] {
        let light = self.flat.light.as_ref().unwrap_or(&SurfaceLight::FULL);
        let brightness = light.at_inverse_depth(inverse_depth) * UNIT_GAIN;
        match light.tint {
            None => [self.l.gain(brightness); 3],
            Some(tint) => rgb_gains(self.l, brightness, tint),
        }
    }

    /// Returns how many full-size texels a pixel covers in each row.
    #[inline(always)]
    fn footprints(&self, depth: L::Floats) -> [f32; LANES] {
        let Self { l, flat, .. } = *self;
        l.to_array(depth * (depth * flat.footprint_along).at_least(l.splat_f(flat.footprint_across)))
    }

    /// Returns whether the band's four corners, and so all of its pixels, use the same mipmap.
    #[inline(always)]
    fn has_one_mipmap(&self, columns: &Range<usize>) -> bool {
        let left = self.footprints(self.l.splat_f(1.0) / self.inverse_depth(columns.start));
        let right = self.footprints(self.l.splat_f(1.0) / self.inverse_depth(columns.end));
        let corners = [left[0], left[LANES - 1], right[0], right[LANES - 1]];
        corners.iter().all(|&corner| corner > 0.0 && mip_level(corner) == mip_level(left[0]))
    }

    /// Returns, for each row, the index of its mipmap's first texel and that mipmap's layout for `texel_indices`.
    #[inline(always)]
    fn mipmaps(&self, depth: L::Floats) -> (L::Words, [L::Words; 2]) {
        let Self { l, flat, .. } = *self;
        let footprints = self.footprints(depth);
        let packed_layout = |footprint: f32| {
            let layout @ MipLayout { start, width, height, .. } =
                flat.texture.mip(mip_level(footprint)).layout;
            [start, width | height << 16, layout.stride() | 1 << 16]
        };
        if mip_level(footprints[0]) == mip_level(footprints[LANES - 1]) {
            let [start, size, steps] = packed_layout(footprints[0]);
            return (l.splat(start), [l.splat(size), l.splat(steps)]);
        }
        let [mut starts, mut sizes, mut steps] = [[0; LANES]; 3];
        for lane in 0..LANES {
            [starts[lane], sizes[lane], steps[lane]] = packed_layout(footprints[lane]);
        }
        (l.load(&starts), [l.load(&sizes), l.load(&steps)])
    }
}
