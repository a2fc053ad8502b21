//! The state that is shared while the spans of one strip are painted.

use crate::level::Scene;
use crate::render::fast::walk::{STRIP_WIDTH, Span, Step, Strip};
use crate::render::fog::RayFog;

pub struct SpanPainter<'a, L> {
    pub lanes: L,
    pub scene: Scene<'a>,
    pub strip: &'a Strip,
    /// The fog that each column's ray has gathered when it enters each sector, indexed by `Strip::step_slot`. Empty if
    /// the strip has no fog.
    pub fog: &'a [RayFog],
    /// For each column, the cached angle of the ray that last showed sky. Links and mirrors turn a ray, so the angle is
    /// stored with the index of the camera transform that it is valid for.
    pub sky_angles: [Option<(u32, f64)>; STRIP_WIDTH],
    /// The strip's columns, each `stride` pixels long.
    pub pixels: &'a mut [u32],
    pub stride: usize,
}

impl<L> SpanPainter<'_, L> {
    #[inline(always)]
    pub fn column(&mut self, span: &Span) -> &mut [u32] {
        &mut self.pixels[span.column * self.stride..][..self.stride]
    }

    /// Returns whether point lights reach the sector that a ray is crossing. If so, the sector's opaque surfaces are
    /// painted at full brightness first, and lit in a second pass.
    #[inline]
    pub fn has_point_lights(&self, step: &Step) -> bool {
        !self.scene.level.lights_in(step.sector).is_empty()
    }
}

/// Returns the fractional part of a texture coordinate as a 32-bit fixed-point number.
#[inline(always)]
pub fn fixed_fraction(tiles: f64) -> u32 {
    (tiles * 4_294_967_296.0) as i64 as u32
}
