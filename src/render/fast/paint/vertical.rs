//! Paints vertical surfaces, which show one column of a texture down one column of the frame.

use super::common::{UNIT_GAIN, as_vectors, rgb_gains};
use super::lanes::{LANES, Lanes};
use super::lights::{GainColumn, splat_gains};
use crate::assets::Mip;
use crate::render::projection::Rows;

/// One column of a mipmap, and how a span moves down it. Positions are in texels, with 32 fractional bits.
#[derive(Clone, Copy)]
pub struct TexelColumn<'a> {
    pub mip: Mip<'a>,
    pub x: u32,
    /// The vertical texture position at the span's first row.
    pub start: u64,
    /// The change in texture position from row to row. It is at most one texel, so one load fetches the texels for
    /// eight pixels.
    pub per_row: u64,
    /// The factors for red, green and blue. Only a see-through span may have any above 1.
    pub gains: [f32; 3],
}

impl TexelColumn<'_> {
    /// Cuts off the rows of a span that show only the transparent texels above and below a sprite's figure.
    #[inline(always)]
    fn trimmed(self, rows: Rows) -> (Self, Rows) {
        let count = rows.range().len() as u64;
        let repeats =
            self.start + count.saturating_sub(1) * self.per_row >= u64::from(self.mip.height()) << 32;
        let Some(visible) = self.mip.visible_texels(self.x).filter(|_| !repeats && self.per_row > 0) else {
            return (self, rows);
        };
        let rows_above = |texel: u16| {
            (u64::from(texel) << 32).saturating_sub(self.start).div_ceil(self.per_row).min(count)
        };
        let [first, end] = visible.map(rows_above);
        let start = self.start + first * self.per_row;
        (Self { start, ..self }, Rows { top: rows.top + first as i32, bottom: rows.top + end as i32 })
    }
}

/// Paints an opaque span.
#[inline(always)]
pub fn wall<L: Lanes>(l: L, column: &mut [u32], rows: Rows, source: &TexelColumn) {
    let gains = rgb_gains(l, l.splat_f(UNIT_GAIN), source.gains);
    stretch(
        l,
        column,
        rows,
        source,
        #[inline(always)]
        |texels| l.tint(texels, gains),
        #[inline(always)]
        |color, _| color,
    );
}

/// Blends a see-through span over the column. `inscatter` is the colour that fog adds, as a pixel.
#[inline(always)]
pub fn layer<L: Lanes>(
    l: L,
    column: &mut [u32],
    rows: Rows,
    source: &TexelColumn,
    opacity: f32,
    inscatter: u32,
) {
    let (source, rows) = source.trimmed(rows);
    if rows.top == rows.bottom {
        return;
    }
    let source = &source;
    let gains = rgb_gains(l, l.splat_f(UNIT_GAIN), source.gains);
    let is_brightened = source.gains.iter().any(|&gain| gain > 1.0);
    let bright_gains = splat_gains(l, source.gains);
    let light = std::convert::identity(
        #[inline(always)]
        |texels| if is_brightened { l.brighten(texels, bright_gains) } else { l.tint(texels, gains) },
    );
    let is_cutout = source.mip.layout.is_cutout && opacity >= 1.0;
    let opacity = l.gain(l.splat_f(opacity * UNIT_GAIN));
    let inscatter = l.splat(inscatter);
    if is_cutout {
        return stretch(
            l,
            column,
            rows,
            source,
            #[inline(always)]
            |texels| {
                let shaded = l.with_alpha(l.add_bytes(light(texels), inscatter), texels);
                l.select(texels, shaded, l.splat(0))
            },
            #[inline(always)]
            |color, behind| l.blend_cutout(color, behind),
        );
    }
    stretch(
        l,
        column,
        rows,
        source,
        #[inline(always)]
        |texels| {
            let faded = l.scale(texels, opacity);
            l.with_alpha(l.add_bytes(light(texels), l.scale(inscatter, l.alpha_gain(faded))), faded)
        },
        #[inline(always)]
        |color, behind| l.add_bytes(color, l.scale(behind, l.complement(l.alpha_gain(color)))),
    );
}

/// Works like [`layer`], and also multiplies each row by its own gains.
#[inline(always)]
pub fn lit_layer<L: Lanes>(
    l: L,
    column: &mut [u32],
    rows: Rows,
    source: &TexelColumn,
    row_gains: &GainColumn,
    opacity: f32,
    inscatter: u32,
) {
    let gains = rgb_gains(l, l.splat_f(UNIT_GAIN), source.gains);
    let opacity = l.gain(l.splat_f(opacity * UNIT_GAIN));
    let inscatter = l.splat(inscatter);
    let mut row_gains = row_gains.vectors_from(rows.top).iter();
    stretch(
        l,
        column,
        rows,
        source,
        #[inline(always)]
        |texels| texels,
        #[inline(always)]
        |texels, behind| {
            let Some(row_gains) = row_gains.next() else { return behind };
            let alpha = l.alpha_gain(l.scale(texels, opacity));
            let color = l.add_bytes(
                l.tint(l.brighten(texels, l.load_gains(row_gains)), gains),
                l.scale(inscatter, alpha),
            );
            l.add_bytes(color, l.scale(behind, l.complement(alpha)))
        },
    );
}

/// Shades eight texels at a time, and spreads them over as many vectors of pixels as they are sure to cover. Most walls
/// are magnified, so most pixels cost only a shuffle and a store.
#[inline(always)]
fn stretch<L: Lanes>(
    l: L,
    column: &mut [u32],
    rows: Rows,
    source: &TexelColumn,
    shade: impl Fn(L::Words) -> L::Words,
    blend: impl FnMut(L::Words, L::Words) -> L::Words,
) {
    // The first pixel may be at the very end of the first texel, so the last may be at most seven texels further on.
    let eight_texels_cover = |vectors: u64| (vectors * LANES as u64 - 1) * source.per_row <= 7 << 32;
    if eight_texels_cover(8) {
        stretch_over::<L, 8>(l, column, rows, source, shade, blend);
    } else if eight_texels_cover(4) {
        stretch_over::<L, 4>(l, column, rows, source, shade, blend);
    } else if eight_texels_cover(2) {
        stretch_over::<L, 2>(l, column, rows, source, shade, blend);
    } else {
        stretch_over::<L, 1>(l, column, rows, source, shade, blend);
    }
}

/// Paints the rows in groups of `VECTORS` vectors, with one load of eight texels for each group.
#[inline(always)]
fn stretch_over<L: Lanes, const VECTORS: usize>(
    l: L,
    column: &mut [u32],
    rows: Rows,
    source: &TexelColumn,
    shade: impl Fn(L::Words) -> L::Words,
    mut blend: impl FnMut(L::Words, L::Words) -> L::Words,
) {
    let texels = source.mip.column(source.x);
    let height = u64::from(source.mip.height()) << 32;
    let mut position = source.start;
    let mut per_group = (VECTORS * LANES) as u64 * source.per_row;
    if per_group >= height {
        per_group %= height;
    }
    // Texture positions within one group of rows are fixed-point numbers with 24 fractional bits.
    let per_row = (source.per_row >> 8) as u32;
    let lane_offsets = l.multiples(per_row);
    let per_vector = l.splat(per_row * LANES as u32);
    let stride = column.len();
    as_vectors(
        column,
        rows,
        #[inline(always)]
        |vectors| {
            // The call to `identity` is there because Rust allows an attribute on a closure only where the closure is
            // an argument.
            let mut paint_group = std::convert::identity(
                #[inline(always)]
                |group: &mut [[u32; LANES]]| {
                    let first = (position >> 32) as usize;
                    let window = texels[first..first + LANES].first_chunk().expect("the slice is that long");
                    let shaded = shade(l.load(window));
                    let mut positions = l.splat(position as u32 >> 8) + lane_offsets;
                    for (index, pixels) in group.iter_mut().enumerate() {
                        l.store(pixels, blend(l.shuffle(shaded, positions), l.load(pixels)));
                        positions = positions + per_vector;
                        if index % 2 == 0 {
                            l.prefetch(pixels, stride);
                        }
                    }
                    // Wrap the position at the texture's height. Until the position has passed the end, the subtraction
                    // underflows to a huge number, which `min` discards.
                    position += per_group;
                    position = position.min(position.wrapping_sub(height));
                },
            );
            let (groups, remainder) = vectors.as_chunks_mut::<VECTORS>();
            for group in groups {
                paint_group(group);
            }
            if !remainder.is_empty() {
                paint_group(remainder);
            }
        },
    );
}
