//! Painters of upright surfaces, which show one column of a texture down one column of the frame.

use super::{FULL, LANES, Lanes, gains_of, in_eights};
use crate::assets::Mip;
use crate::cast::Rows;

/// One column of a mipmap. Positions on it have 32 bits of fraction.
pub struct Upright<'a> {
    pub mip: Mip<'a>,
    pub x: u32,
    pub first: u64,
    /// At most one texel, so eight pixels come from eight texels in a row: one load, and no gather.
    pub per_row: u64,
    /// The share of red, green and blue that is shown.
    pub gains: [f32; 3],
}

#[inline(always)]
pub fn wall<L: Lanes>(l: L, column: &mut [u32], rows: Rows, source: &Upright) {
    let gains = gains_of(l, l.splat_f(FULL), source.gains);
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
pub fn layer<L: Lanes>(l: L, column: &mut [u32], rows: Rows, source: &Upright, opacity: f32, added: u32) {
    let (gains, is_cutout) =
        (gains_of(l, l.splat_f(FULL), source.gains), source.mip.layout.is_cutout && opacity >= 1.0);
    let (opacity, added) = (l.gain(l.splat_f(opacity * FULL)), l.splat(added));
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
            |color, behind| l.cover_wholly(color, behind),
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
            l.with_alpha(l.add_bytes(l.tint(texels, gains), l.scale(added, l.cover(faded))), faded)
        },
        #[inline(always)]
        |color, behind| l.add_bytes(color, l.scale(behind, l.complement(l.cover(color)))),
    );
}

/// Lights eight texels at a time, and spreads them over as many eights of pixels as they are sure to cover. Most walls are
/// magnified, so most pixels cost only a shuffle and a store.
#[inline(always)]
fn stretch<L: Lanes>(
    l: L,
    column: &mut [u32],
    rows: Rows,
    source: &Upright,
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
    source: &Upright,
    light: impl Fn(L::Words) -> L::Words,
    lay: impl Fn(L::Words, L::Words) -> L::Words,
) {
    let (texels, height) = (source.mip.column(source.x), u64::from(source.mip.height()) << 32);
    let (mut position, mut advance) = (source.first, (EIGHTS * LANES) as u64 * source.per_row);
    if advance >= height {
        advance %= height;
    }
    let (per_row, stride) = ((source.per_row >> 8) as u32, column.len());
    let (offsets, per_eight) = (l.multiples(per_row), l.splat(per_row * LANES as u32));
    in_eights(
        column,
        rows,
        #[inline(always)]
        |eights| {
            let mut paint = std::convert::identity(
                #[inline(always)]
                |eights: &mut [[u32; LANES]]| {
                    let first = (position >> 32) as usize;
                    let window = texels[first..first + LANES].first_chunk().expect("the slice is that long");
                    let (window, mut places) =
                        (light(l.load(window)), l.add(l.splat(position as u32 >> 8), offsets));
                    for (index, eight) in eights.iter_mut().enumerate() {
                        l.store(eight, lay(l.pick(window, places), l.load(eight)));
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
