//! The painters: each turns one span into pixels, eight at a time.
//!
//! They are written once, over [`Lanes`], so the AVX2 and the portable ones give the same pixels.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod lanes;
mod portable;

pub use lanes::{LANES, Lanes};

use super::light::{Haze, Lighting};
use super::surfaces::{self, Job};
use crate::assets::Mip;
use crate::cast::Rows;

const OPAQUE: u32 = 0xff00_0000;
/// A gain that changes nothing.
const FULL: f32 = 256.0;

#[derive(Clone, Copy, Debug)]
pub enum Painters {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Painters {
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if std::env::var_os("SECTORCAST_SIMD").is_none_or(|choice| choice != "portable")
            && let Some(avx2) = avx2::Avx2::detect()
        {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }

    pub fn name(self) -> &'static str {
        if matches!(self, Self::Portable) { "portable" } else { "avx2" }
    }

    pub fn paint(self, job: Job, pixels: &mut [u32], stride: usize) {
        match self {
            Self::Portable => surfaces::paint_strip(portable::Portable, job, pixels, stride),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.paint_strip(job, pixels, stride),
        }
    }
}

/// Runs each `$body` in turn on each eight pixels of some rows. The last eight may run over the end, and what they spoil is
/// put back: that is cheaper than a masked store. A macro, because a closure would not be compiled for AVX2.
macro_rules! for_each_eight {
    ($eight:ident in $column:ident[$rows:ident] $($body:block)then+) => {
        let (top, bottom) = ($rows.top as usize, $rows.bottom as usize);
        let pixels = &mut $column[top..bottom + LANES];
        let after: [u32; LANES] = *pixels.last_chunk().expect("the slice is at least that long");
        $(for $eight in pixels[..bottom - top + LANES - 1].as_chunks_mut::<LANES>().0 $body)+
        *pixels.last_chunk_mut().expect("the slice is at least that long") = after;
    };
}

#[inline(always)]
fn gains_of<L: Lanes>(l: L, level: L::Floats, [red, green, blue]: [f32; 3]) -> [L::Gains; 3] {
    [
        l.gain(l.mul_f(level, l.splat_f(red))),
        l.gain(l.mul_f(level, l.splat_f(green))),
        l.gain(l.mul_f(level, l.splat_f(blue))),
    ]
}

/// One column of a mipmap. Positions on it have 32 bits of fraction.
pub struct Upright<'a> {
    pub texels: &'a [u32],
    pub first: u64,
    /// At most one texel, so eight pixels come from eight texels in a row: one load, and no gather.
    pub per_row: u64,
}

/// Paints a wall; or with `over`, an opacity and a colour that fog adds, blends a layer over what is there.
#[inline(always)]
pub fn upright<L: Lanes>(
    l: L,
    column: &mut [u32],
    rows: Rows,
    source: Upright,
    gains: [f32; 3],
    over: Option<(f32, u32)>,
) {
    let height = ((source.texels.len() - Mip::WRAP as usize) as u64) << 32;
    let mut advance = LANES as u64 * source.per_row;
    if advance >= height {
        advance %= height;
    }
    let offsets = l.multiples((source.per_row >> 8) as u32);
    let gains = gains_of(l, l.splat_f(FULL), gains);
    let (opacity, added) = over.unwrap_or_default();
    let (opacity, added) = (l.gain(l.splat_f(opacity * FULL)), l.splat(added));
    let mut position = source.first;
    for_each_eight!(eight in column[rows] {
        let window = source.texels[(position >> 32) as usize..].first_chunk().expect("a column wraps on by eight");
        let texels = l.pick(window, position as u32 >> 8, offsets);
        let mut color = l.tint(texels, gains);
        if over.is_some() {
            let cover = l.cover(l.scale(texels, opacity));
            let behind = l.scale(l.load(eight), l.complement(cover));
            color = l.add_bytes(l.add_bytes(color, l.scale(added, cover)), behind);
        }
        l.store(eight, l.or(color, l.splat(OPAQUE)));
        position += advance;
        position = position.min(position.wrapping_sub(height));
    });
}

/// A plane down one column. One over the depth, its nearness, changes evenly from row to row.
pub struct Flat<'a> {
    pub mip: &'a Mip,
    pub nearness: f32,
    pub per_row: f32,
    /// The eye's place on the texture, and the ray's way across it, at 65,536 to a tile.
    pub origin: [f32; 2],
    pub per_depth: [f32; 2],
    pub lighting: Lighting,
}

#[inline(always)]
pub fn flat<L: Lanes>(l: L, column: &mut [u32], rows: Rows, flat: &Flat) {
    let Lighting { far, reach, least, most, tint } = flat.lighting;
    let (far, reach, least, most) =
        (l.splat_f(far * FULL), l.splat_f(reach * FULL), l.splat_f(least * FULL), l.splat_f(most * FULL));
    let (u, v, du, dv) = (
        l.splat_f(flat.origin[0]),
        l.splat_f(flat.origin[1]),
        l.splat_f(flat.per_depth[0]),
        l.splat_f(flat.per_depth[1]),
    );
    let mut nearness = l.ramp(flat.nearness, flat.per_row);
    let (mut ahead, advance) = (nearness, l.splat_f(flat.per_row * LANES as f32));
    let (mip, texels) = (flat.mip, flat.mip.texels());
    let shape = [l.splat(mip.width() | mip.height() << 16), l.splat(mip.stride() | 1 << 16)];
    // The pixels first hold their texels' indices. Two short chains of work overlap better than one long one.
    for_each_eight!(eight in column[rows] {
        let depth = l.div_f(l.splat_f(1.0), ahead);
        l.store(eight, l.locate(shape, l.add_f(u, l.mul_f(du, depth)), l.add_f(v, l.mul_f(dv, depth))));
        ahead = l.add_f(ahead, advance);
    } then {
        let texels = l.fetch(texels, eight);
        let level = l.max_f(l.min_f(l.add_f(far, l.mul_f(reach, nearness)), most), least);
        let lit = match tint {
            None => l.scale(texels, l.gain(level)),
            Some(tint) => l.tint(texels, gains_of(l, level, tint)),
        };
        l.store(eight, l.or(lit, l.splat(OPAQUE)));
        nearness = l.add_f(nearness, advance);
    });
}

/// A point light as one column has it: how far it is ahead of the eye in the plan, and above it; the square of how far
/// it is to the side; and its distance from the surface's plane.
#[derive(Clone, Copy, Default)]
pub struct Glow {
    pub ahead: f32,
    pub above: f32,
    pub aside_squared: f32,
    pub off_plane: f32,
    pub per_distance: f32,
    pub color: [f32; 3],
}

/// All the light on a span that was painted at full brightness.
pub struct Shine<'a> {
    pub nearness: f32,
    pub per_row: f32,
    /// Rise over depth, and its change from row to row; and the plan's distance over depth.
    pub slope: [f32; 2],
    pub stretch: f32,
    pub lighting: Lighting,
    pub glows: &'a [Glow],
}

#[inline(always)]
pub fn shine<L: Lanes>(l: L, column: &mut [u32], rows: Rows, shine: &Shine) {
    let (Lighting { far, reach, least, most, tint }, zero, one) =
        (shine.lighting, l.splat_f(0.0), l.splat_f(1.0));
    let (mut nearness, mut slope, tint) = (
        l.ramp(shine.nearness, shine.per_row),
        l.ramp(shine.slope[0], shine.slope[1]),
        tint.unwrap_or([1.0; 3]),
    );
    for_each_eight!(eight in column[rows] {
        let depth = l.div_f(one, nearness);
        let level = l.max_f(l.min_f(l.add_f(l.splat_f(far), l.mul_f(l.splat_f(reach), nearness)), l.splat_f(most)), l.splat_f(least));
        let mut light = [l.mul_f(level, l.splat_f(tint[0])), l.mul_f(level, l.splat_f(tint[1])), l.mul_f(level, l.splat_f(tint[2]))];
        for glow in shine.glows {
            let ahead = l.add_f(l.mul_f(depth, l.splat_f(shine.stretch)), l.splat_f(-glow.ahead));
            let above = l.add_f(l.mul_f(depth, slope), l.splat_f(-glow.above));
            let distance = l.sqrt_f(l.add_f(l.add_f(l.mul_f(ahead, ahead), l.mul_f(above, above)), l.splat_f(glow.aside_squared)));
            let left = l.max_f(l.add_f(one, l.mul_f(distance, l.splat_f(-glow.per_distance))), zero);
            let share = l.mul_f(l.mul_f(left, left), l.min_f(l.div_f(l.splat_f(glow.off_plane), distance), one));
            for (light, channel) in light.iter_mut().zip(glow.color) {
                *light = l.add_f(*light, l.mul_f(share, l.splat_f(channel)));
            }
        }
        let (full, [red, green, blue]) = (l.splat_f(FULL), light);
        let gains = [l.gain(l.mul_f(l.min_f(red, one), full)), l.gain(l.mul_f(l.min_f(green, one), full)), l.gain(l.mul_f(l.min_f(blue, one), full))];
        l.store(eight, l.or(l.tint(l.load(eight), gains), l.splat(OPAQUE)));
        (nearness, slope) = (l.add_f(nearness, l.splat_f(shine.per_row * LANES as f32)), l.add_f(slope, l.splat_f(shine.slope[1] * LANES as f32)));
    });
}

/// The fog before a span: that of the sectors on the way, and that of its own from where the ray `entered`.
pub struct Mist {
    pub nearness: f32,
    pub per_row: f32,
    pub entered: f32,
    pub halvings_per_depth: f32,
    pub color: u32,
    pub before: Haze,
}

#[inline(always)]
pub fn mist<L: Lanes>(l: L, column: &mut [u32], rows: Rows, mist: &Mist) {
    /// exp(-x) is taken as (1 - x / 2^n)^(2^n), which is within half a level of 255.
    const SQUARINGS: u32 = 7;
    let rate = -mist.halvings_per_depth * std::f32::consts::LN_2 / (1 << SQUARINGS) as f32;
    let (one, through) = (l.splat_f(1.0), l.splat_f(mist.before.through * FULL));
    let (color, added) = (l.splat(mist.color), l.splat(mist.before.added_pixel() | OPAQUE));
    let mut nearness = l.ramp(mist.nearness, mist.per_row);
    for_each_eight!(eight in column[rows] {
        let inside = l.add_f(l.div_f(one, nearness), l.splat_f(-mist.entered));
        // The floor under it keeps the squares clear of subnormal numbers, which are slow.
        let mut left = l.min_f(l.max_f(l.add_f(one, l.mul_f(inside, l.splat_f(rate))), l.splat_f(0.75)), one);
        for _ in 0..SQUARINGS {
            left = l.mul_f(left, left);
        }
        let kept = l.mul_f(through, left);
        let fog = l.scale(color, l.gain(l.add_f(through, l.mul_f(kept, l.splat_f(-1.0)))));
        let seen = l.scale(l.load(eight), l.gain(l.add_f(kept, l.splat_f(0.999))));
        l.store(eight, l.add_bytes(l.add_bytes(seen, fog), added));
        nearness = l.add_f(nearness, l.splat_f(mist.per_row * LANES as f32));
    });
}
