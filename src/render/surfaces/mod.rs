//! Works out, for each span, which texels it shows and how they are lit, and hands it to a painter.

mod effects;
mod flats;
mod uprights;

pub use uprights::TileCoordinates;

use super::STRIP_WIDTH;
use super::light::{RayFog, accumulate_fog};
use super::paint::{InstructionSet, Lanes, Portable};
use crate::geometry::Vector;
use crate::query::{Scene, Span, Step, Strip, SurfaceKind, View};

pub const VOID: u32 = 0;

/// A surface seen at a slant has a footprint this many times too long before it takes a smaller mipmap.
/// Less would blur it; more would shimmer.
const SLANT: f64 = 3.0;

/// Paints one strip.
struct SpanPainter<'a, L> {
    lanes: L,
    scene: Scene<'a>,
    strip: &'a Strip,
    /// By slot; empty where there is no fog.
    fog: &'a [RayFog],
    /// For each column: the view that a sky was last seen in, and the angle of its ray there.
    degrees: [Option<(u32, f64)>; STRIP_WIDTH],
    pixels: &'a mut [u32],
    stride: usize,
}

/// `pixels` are the strip's columns, each `stride` long. `hazes` only lends its memory.
pub fn paint(
    painters: InstructionSet,
    scene: Scene,
    strip: &Strip,
    hazes: &mut Vec<RayFog>,
    pixels: &mut [u32],
    stride: usize,
) {
    accumulate_fog(scene, strip, hazes);
    let degrees = [None; STRIP_WIDTH];
    match painters {
        InstructionSet::Portable => {
            SpanPainter { lanes: Portable, scene, strip, fog: hazes, degrees, pixels, stride }.paint()
        }
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2(lanes) => {
            SpanPainter { lanes, scene, strip, fog: hazes, degrees, pixels, stride }.paint()
        }
    }
}

impl<'a, L: Lanes> SpanPainter<'a, L> {
    fn paint(&mut self) {
        let Self { scene, strip, fog: hazes, .. } = *self;
        for run in &strip.runs {
            let step = &strip.step_at(run.bundle, run.columns().range().start);
            match scene.material(step, run.kind) {
                None => strip.spans_in(run).for_each(|span| self.column(&span)[span.rows.range()].fill(VOID)),
                Some(sky) if sky.is_sky() => {
                    strip.spans_in(run).for_each(|span| self.sky(sky, step.view, &span))
                }
                Some(material) if matches!(run.kind, SurfaceKind::Floor | SurfaceKind::Ceiling) => {
                    self.flat(material, step, run)
                }
                Some(_) => self.wall(step, run),
            }
            if has_point_lights(scene, step) {
                strip.spans_in(run).for_each(|span| self.apply_lights(step, &span));
            }
            if !hazes.is_empty() {
                strip.spans_in(run).for_each(|span| self.apply_fog(&span));
            }
        }
        strip.layers.iter().rev().for_each(|layer| self.layer(layer));
    }

    #[inline(always)]
    fn column(&mut self, span: &Span) -> &mut [u32] {
        &mut self.pixels[span.column * self.stride..][..self.stride]
    }

    /// One of the strip's views, and the ray of a span's column in it.
    #[inline(always)]
    fn ray(&self, view: u32, span: &Span) -> (&'a View, Vector) {
        let view = &self.strip.visibility.views[view as usize];
        (view, view.direction(self.strip.k(span.column)))
    }
}

/// Where point lights reach, a surface is painted at full brightness and lit afterwards.
#[inline]
fn has_point_lights(scene: Scene, step: &Step) -> bool {
    !scene.level.lights_in(step.sector).is_empty()
}

/// The fraction of a number, in 32 bits.
#[inline(always)]
fn fraction(tiles: f64) -> u32 {
    (tiles * 4_294_967_296.0) as i64 as u32
}
