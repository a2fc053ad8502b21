//! Works out, for each span, which texels it shows and how they are lit, and hands it to a painter.

mod effects;
mod flats;
mod uprights;

use flats::Patches;

use super::light::{Haze, gather_haze};
use super::paint::{Lanes, Painters, Portable};
use crate::cast::{Column, Part, Scene, Strip, View};
use crate::geometry::Vector;

pub const VOID: u32 = 0;

/// A surface seen at a slant has a footprint this many times too long before it takes a smaller mipmap.
/// Less would blur it; more would shimmer.
const SLANT: f64 = 3.0;

/// What painting a strip needs beside the strip. It keeps its memory from one to the next.
#[derive(Debug, Default)]
pub struct Easel {
    /// By step; empty where there is no fog.
    hazes: Vec<Haze>,
    patches: Patches,
}

/// Paints one column.
struct Brush<'a, L> {
    lanes: L,
    scene: Scene<'a>,
    strip: &'a Strip,
    hazes: &'a [Haze],
    k: f64,
    /// The view that a sky was last seen in, and the angle of this column's ray there.
    degrees: Option<(u32, f64)>,
    pixels: &'a mut [u32],
}

impl Easel {
    /// `pixels` are the strip's columns, each `stride` long.
    pub fn paint(
        &mut self,
        painters: Painters,
        scene: Scene,
        strip: &Strip,
        pixels: &mut [u32],
        stride: usize,
    ) {
        match painters {
            Painters::Portable => self.paint_with(Portable, scene, strip, pixels, stride),
            #[cfg(target_arch = "x86_64")]
            Painters::Avx2(avx2) => self.paint_with(avx2, scene, strip, pixels, stride),
        }
    }

    fn paint_with<L: Lanes>(
        &mut self,
        lanes: L,
        scene: Scene,
        strip: &Strip,
        pixels: &mut [u32],
        stride: usize,
    ) {
        let Self { hazes, patches } = self;
        gather_haze(scene, strip, hazes);
        patches.restart(strip);
        for (place, (column, pixels)) in strip.columns.iter().zip(pixels.chunks_exact_mut(stride)).enumerate()
        {
            let mut brush = Brush::new(lanes, scene, strip, hazes, column, pixels);
            for span in &strip.spans[column.spans.clone()] {
                match span.part {
                    Part::Floor | Part::Ceiling => patches.add(strip, place, span),
                    _ => brush.wall(span),
                }
            }
        }
        patches.paint(lanes, scene, strip, pixels, stride);
        for (column, pixels) in strip.columns.iter().zip(pixels.chunks_exact_mut(stride)) {
            let (mut brush, spans) =
                (Brush::new(lanes, scene, strip, hazes, column, pixels), &strip.spans[column.spans.clone()]);
            if !scene.level.point_lights.is_empty() {
                spans.iter().for_each(|span| brush.shine(span));
            }
            if !hazes.is_empty() {
                spans.iter().for_each(|span| brush.mist(span));
            }
            strip.layers[column.layers.clone()].iter().for_each(|layer| brush.layer(layer));
        }
    }
}

impl<'a, L: Lanes> Brush<'a, L> {
    #[inline(always)]
    fn new(
        lanes: L,
        scene: Scene<'a>,
        strip: &'a Strip,
        hazes: &'a [Haze],
        column: &Column,
        pixels: &'a mut [u32],
    ) -> Self {
        Self { lanes, scene, strip, hazes, k: column.k, degrees: None, pixels }
    }

    /// One of the strip's views, and this column's ray in it.
    #[inline(always)]
    fn ray(&self, view: u32) -> (&'a View, Vector) {
        let view = &self.strip.sights.views[view as usize];
        (view, view.direction(self.k))
    }
}

/// The fraction of a number, in 32 bits.
#[inline(always)]
fn fraction(tiles: f64) -> u32 {
    (tiles * 4_294_967_296.0) as i64 as u32
}
