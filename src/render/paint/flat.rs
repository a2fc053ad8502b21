//! The painter of floors and ceilings. It goes across a strip in bands of eight rows, because a level plane has one
//! depth, one brightness and one mipmap along each row.

use std::ops::Range;

use super::{LANES, Lanes, UNIT_GAIN, gains_of, level_for};
use crate::assets::{MipLayout, Texture};
use crate::render::STRIP_WIDTH;
use crate::render::light::SurfaceLight;

/// The rows that a surface covers in each column of a strip. Both are zero where it covers none.
pub struct RowCoverage {
    pub tops: [i32; STRIP_WIDTH],
    pub bottoms: [i32; STRIP_WIDTH],
    /// From the first that it covers to the last.
    pub columns: Range<usize>,
}

/// A plane as a strip has it. One over the depth, its nearness, is `(row - vanishing row) * per_row`.
pub struct FlatMapping<'a> {
    pub texture: &'a Texture,
    /// In the strip's first column, and its change from one to the next: none on a level plane.
    pub vanishing_row: f64,
    pub vanishing_row_per_column: f32,
    pub per_row: f32,
    /// The eye's place on the texture, the first ray's way across it, and the change of that from one column to the
    /// next; at 65,536 to a tile.
    pub origin: [f32; 2],
    pub direction: [f32; 2],
    pub direction_per_column: [f32; 2],
    /// At depth t a pixel covers `t * wide` texels across the view, and `t * t * long` along it.
    pub footprint_across: f32,
    pub footprint_along: f32,
    pub lighting: SurfaceLight,
}

#[inline(always)]
pub fn flat<L: Lanes>(l: L, pixels: &mut [u32], stride: usize, outline: &RowCoverage, flat: &FlatMapping) {
    let RowCoverage { tops, bottoms, columns } = outline;
    let mut highest = i32::MAX;
    let mut lowest = 0;
    let mut whole_rows = 0..i32::MAX;
    for (&top, &bottom) in tops[columns.clone()].iter().zip(&bottoms[columns.clone()]) {
        highest = highest.min(if top < bottom { top } else { i32::MAX });
        lowest = lowest.max(bottom);
        whole_rows = whole_rows.start.max(top)..whole_rows.end.min(bottom);
    }
    let mut indices = [[0; LANES]; STRIP_WIDTH];
    for top in (highest..lowest).step_by(LANES) {
        let mut columns = columns.clone();
        let bottom = top + LANES as i32;
        let is_whole = whole_rows.start <= top && bottom <= whole_rows.end;
        let is_missed = |column: usize| tops[column] >= bottom || bottoms[column] <= top;
        while !columns.is_empty() && is_missed(columns.start) {
            columns.start += 1;
        }
        while !columns.is_empty() && is_missed(columns.end - 1) {
            columns.end -= 1;
        }
        let band = Band { l, flat, outline, top, is_whole };
        if flat.vanishing_row_per_column == 0.0 {
            band.paint::<true>(pixels, stride, columns, &mut indices);
        } else {
            band.paint::<false>(pixels, stride, columns, &mut indices);
        }
    }
}

/// Eight rows of a surface.
struct Band<'a, L> {
    l: L,
    flat: &'a FlatMapping<'a>,
    outline: &'a RowCoverage,
    top: i32,
    /// Every column has all eight.
    is_whole: bool,
}

impl<L: Lanes> Band<'_, L> {
    /// What is the same all along a `LEVEL` row is worked out once.
    #[inline(always)]
    fn paint<const LEVEL: bool>(
        &self,
        pixels: &mut [u32],
        stride: usize,
        columns: Range<usize>,
        indices: &mut [[u32; LANES]; STRIP_WIDTH],
    ) {
        let Self { l, flat, outline, top, is_whole } = *self;
        let first = columns.start;
        let nearness = self.inverse_depth(columns.start.midpoint(columns.end));
        let depth = l.div_f(l.splat_f(1.0), nearness);
        let gains = self.gains(nearness);
        let mipmaps = self.mipmaps(depth);
        let mut place = self.texture_coordinates(0, depth);
        let mut drift = place;
        for axis in 0..2 {
            drift[axis] = l.truncate(l.mul_f(depth, l.splat_f(flat.direction_per_column[axis] * 65536.0)));
            place[axis] = l.add(place[axis], l.mul(drift[axis], l.splat(first as u32)));
        }
        let rows = l.add(l.splat(top as u32), l.multiples(1));
        let tops = &outline.tops[columns.clone()];
        let bottoms = &outline.bottoms[columns.clone()];
        let texels = l.gather(
            flat.texture.texels(),
            &mut indices[columns],
            #[inline(always)]
            |column| {
                let ([u, v], (start, shape)) = if LEVEL {
                    (place, &mipmaps)
                } else {
                    let depth = l.div_f(l.splat_f(1.0), self.inverse_depth(first + column));
                    (self.texture_coordinates(first + column, depth), &self.mipmaps(depth))
                };
                place = [l.add(u, drift[0]), l.add(v, drift[1])];
                // If the compiler sees that the sides stay the same, it widens them first, and takes five steps for one.
                l.add(*start, l.texel_indices([*std::hint::black_box(&shape[0]), shape[1]], u, v))
            },
        );
        let columns = pixels[first * stride..].chunks_exact_mut(stride).zip(tops.iter().zip(bottoms));
        for (column, (texels, (pixels, (&least, &beyond)))) in texels.zip(columns).enumerate() {
            let eight = pixels[top as usize..].first_chunk_mut().expect("a column has room to run over");
            let color =
                l.tint(texels, if LEVEL { gains } else { self.gains(self.inverse_depth(first + column)) });
            l.store(
                eight,
                if is_whole {
                    color
                } else {
                    l.select(l.is_within(rows, least, beyond), color, l.load(eight))
                },
            );
            l.prefetch(eight, 4 * LANES);
        }
    }

    #[inline(always)]
    fn inverse_depth(&self, column: usize) -> L::Floats {
        let Self { l, flat, top, .. } = *self;
        let below =
            (f64::from(top) - flat.vanishing_row) as f32 - flat.vanishing_row_per_column * column as f32;
        l.mul_f(l.ramp(below, 1.0), l.splat_f(flat.per_row))
    }

    /// On the texture, as fractions of a tile in 32 bits.
    #[inline(always)]
    fn texture_coordinates(&self, column: usize, depth: L::Floats) -> [L::Words; 2] {
        let Self {
            l, flat: FlatMapping { origin, direction: way, direction_per_column: way_drift, .. }, ..
        } = *self;
        let mut place = [l.splat(0); 2];
        for axis in 0..2 {
            let way = l.splat_f(way[axis] + way_drift[axis] * column as f32);
            place[axis] =
                l.mul(l.truncate(l.add_f(l.splat_f(origin[axis]), l.mul_f(way, depth))), l.splat(1 << 16));
        }
        place
    }

    #[inline(always)]
    fn gains(&self, nearness: L::Floats) -> [L::Gains; 3] {
        let l = self.l;
        let SurfaceLight { far, reach, min: least, max: most, tint } = self.flat.lighting;
        let level = l.add_f(l.splat_f(far * UNIT_GAIN), l.mul_f(l.splat_f(reach * UNIT_GAIN), nearness));
        let level = l.max_f(l.min_f(level, l.splat_f(most * UNIT_GAIN)), l.splat_f(least * UNIT_GAIN));
        match tint {
            None => [l.gain(level); 3],
            Some(tint) => gains_of(l, level, tint),
        }
    }

    /// For each row, where its mipmap starts and the shape of that.
    #[inline(always)]
    fn mipmaps(&self, depth: L::Floats) -> (L::Words, [L::Words; 2]) {
        let Self { l, flat, .. } = *self;
        let footprints = l.floats(l.mul_f(
            depth,
            l.max_f(l.mul_f(l.splat_f(flat.footprint_along), depth), l.splat_f(flat.footprint_across)),
        ));
        let words = |footprint: f32| {
            let layout @ MipLayout { start, width, height, .. } =
                flat.texture.mip(level_for(footprint)).layout;
            [start, width | height << 16, layout.stride() | 1 << 16]
        };
        if level_for(footprints[0]) == level_for(footprints[LANES - 1]) {
            let [start, sides, steps] = words(footprints[0]);
            return (l.splat(start), [l.splat(sides), l.splat(steps)]);
        }
        let [mut starts, mut sides, mut steps] = [[0; LANES]; 3];
        for lane in 0..LANES {
            [starts[lane], sides[lane], steps[lane]] = words(footprints[lane]);
        }
        (l.load(&starts), [l.load(&sides), l.load(&steps)])
    }
}
