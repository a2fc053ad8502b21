//! Painters of upright surfaces, which show one column of a texture down one column of the frame.

use super::{LANES, Lanes, UNIT_GAIN, for_each_vector, gains_of};
use crate::assets::Mip;
use crate::query::Rows;

/// One column of a mipmap. Positions on it have 32 bits of fraction.
pub struct TexelColumn<'a> {
    pub mip: Mip<'a>,
    pub x: u32,
    pub first: u64,
    /// At most one texel, so eight pixels come from eight texels in a row: one load, and no gather.
    pub per_row: u64,
    /// The share of red, green and blue that is shown.
    pub gains: [f32; 3],
}

#[inline(always)]
pub fn wall<L: Lanes>(l: L, column: &mut [u32], rows: Rows, source: &TexelColumn) {
    let gains = gains_of(l, l.splat_f(UNIT_GAIN), source.gains);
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

/// Blends over what is there, with the colour that fog adds.
#[inline(always)]
pub fn layer<L: Lanes>(l: L, column: &mut [u32], rows: Rows, source: &TexelColumn, opacity: f32, added: u32) {
    let gains = gains_of(l, l.splat_f(UNIT_GAIN), source.gains);
    let is_cutout = source.mip.layout.is_cutout && opacity >= 1.0;
    let opacity = l.gain(l.splat_f(opacity * UNIT_GAIN));
    let added = l.splat(added);
    if is_cutout {
        return stretch(
            l,
            column,
            rows,
            source,
            #[inline(always)]
            |texels| {
                l.select(texels, l.with_alpha(l.add_bytes(l.tint(texels, gains), added), texels), l.splat(0))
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
            l.with_alpha(l.add_bytes(l.tint(texels, gains), l.scale(added, l.alpha_gain(faded))), faded)
        },
        #[inline(always)]
        |color, behind| l.add_bytes(color, l.scale(behind, l.complement(l.alpha_gain(color)))),
    );
}

/// Lights eight texels at a time, and spreads them over as many eights of pixels as they are sure to cover. Most walls are
/// magnified, so most pixels cost only a shuffle and a store.
#[inline(always)]
fn stretch<L: Lanes>(
    l: L,
    column: &mut [u32],
    rows: Rows,
    source: &TexelColumn,
    light: impl Fn(L::Words) -> L::Words,
    lay: impl Fn(L::Words, L::Words) -> L::Words,
) {
    // The first row may be almost through the first texel, so the last may be seven texels further on.
    let covers = |eights: u64| (eights * LANES as u64 - 1) * source.per_row <= 7 << 32;
    match () {
        () if covers(8) => stretch_by::<L, 8>(l, column, rows, source, light, lay),
        () if covers(4) => stretch_by::<L, 4>(l, column, rows, source, light, lay),
        () if covers(2) => stretch_by::<L, 2>(l, column, rows, source, light, lay),
        () => stretch_by::<L, 1>(l, column, rows, source, light, lay),
    }
}

#[inline(always)]
fn stretch_by<L: Lanes, const EIGHTS: usize>(
    l: L,
    column: &mut [u32],
    rows: Rows,
    source: &TexelColumn,
    light: impl Fn(L::Words) -> L::Words,
    lay: impl Fn(L::Words, L::Words) -> L::Words,
) {
    let texels = source.mip.column(source.x);
    let height = u64::from(source.mip.height()) << 32;
    let mut position = source.first;
    let mut advance = (EIGHTS * LANES) as u64 * source.per_row;
    if advance >= height {
        advance %= height;
    }
    let per_row = (source.per_row >> 8) as u32;
    let stride = column.len();
    let offsets = l.multiples(per_row);
    let per_eight = l.splat(per_row * LANES as u32);
    for_each_vector(
        column,
        rows,
        #[inline(always)]
        |eights| {
            let mut paint = std::convert::identity(
                #[inline(always)]
                |eights: &mut [[u32; LANES]]| {
                    let first = (position >> 32) as usize;
                    let window = texels[first..first + LANES].first_chunk().expect("the slice is that long");
                    let window = light(l.load(window));
                    let mut places = l.add(l.splat(position as u32 >> 8), offsets);
                    for (index, eight) in eights.iter_mut().enumerate() {
                        l.store(eight, lay(l.shuffle(window, places), l.load(eight)));
                        places = l.add(places, per_eight);
                        if index % 2 == 0 {
                            l.prefetch(eight, stride);
                        }
                    }
                    position += advance;
                    position = position.min(position.wrapping_sub(height));
                },
            );
            let (whole, rest) = eights.as_chunks_mut::<EIGHTS>();
            for eights in whole {
                paint(eights);
            }
            if !rest.is_empty() {
                paint(rest);
            }
        },
    );
}
