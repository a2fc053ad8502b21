//! The state that is shared while the spans of one strip are painted.

use super::lights::LightBuffers;
use crate::level::{Material, Scene};
use crate::render::fast::walk::{STRIP_WIDTH, Span, Strip};
use crate::render::fog::RayFog;
use crate::render::lightmap::FrameLighting;

/// The scratch space for painting one strip, which is reused so that a steady frame allocates nothing.
#[derive(Default)]
pub struct PaintBuffers {
    pub fog: Vec<RayFog>,
    pub lights: LightBuffers,
}

pub struct SpanPainter<'a, L> {
    pub lanes: L,
    pub scene: Scene<'a>,
    pub strip: &'a Strip,
    pub lighting: Option<FrameLighting<'a>>,
    pub lights: &'a mut LightBuffers,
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

impl<'a, L> SpanPainter<'a, L> {
    #[inline(always)]
    pub fn column(&mut self, span: &Span) -> &mut [u32] {
        &mut self.pixels[span.column * self.stride..][..self.stride]
    }

    /// Returns the frame's lighting, if the level has any and a material responds to it. Such a material is painted at
    /// full brightness first, and lit in a second pass.
    #[inline]
    pub fn lighting_for(&self, material: &Material) -> Option<FrameLighting<'a>> {
        self.lighting.filter(|_| material.glow < 1.0)
    }

    /// Returns the factor from a column's depths to its shading depths. It is 1 unless the camera is tilted.
    #[inline(always)]
    pub fn depth_scale(&self, column: usize) -> f64 {
        self.strip.projection.facing.depth_scale.at(self.strip.k(column))
    }
}

/// Returns the fractional part of a texture coordinate as a 32-bit fixed-point number.
#[inline(always)]
pub fn fixed_fraction(tiles: f64) -> u32 {
    (tiles * 4_294_967_296.0) as i64 as u32
}
