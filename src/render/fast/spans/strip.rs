//! The order in which a strip is painted: the opaque surfaces first, and then the see-through ones from far to near.

use super::fog::accumulate_fog;
use super::painter::{PaintBuffers, SpanPainter};
use super::reflection::ReflectionBuffers;
use crate::level::Scene;
use crate::query::SurfaceKind;
use crate::render::fast::paint::{InstructionSet, Lanes, Portable};
use crate::render::fast::walk::{STRIP_WIDTH, Strip};
use crate::render::frame::Columns;
use crate::render::lightmap::FrameLighting;
use crate::render::reflection::FloorMirror;

/// Paints a strip of columns from the spans that the portal traversal found.
pub fn paint_strip(
    instruction_set: InstructionSet,
    scene: Scene,
    lighting: Option<FrameLighting>,
    strip: &Strip,
    buffers: &mut PaintBuffers,
    reflection: &mut ReflectionBuffers,
    columns: &mut Columns,
) {
    accumulate_fog(scene, strip, None, &mut buffers.fog);
    match instruction_set {
        InstructionSet::Portable => {
            SpanPainter::new(Portable, scene, lighting, strip, buffers, columns).paint_all(Some(reflection));
        }
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2(lanes) => {
            SpanPainter::new(lanes, scene, lighting, strip, buffers, columns).paint_all(Some(reflection));
        }
    }
}

impl<'a, L: Lanes> SpanPainter<'a, L> {
    /// Creates the painter for a strip whose fog is already in `buffers`.
    pub fn new(
        lanes: L,
        scene: Scene<'a>,
        lighting: Option<FrameLighting<'a>>,
        strip: &'a Strip,
        PaintBuffers { fog, lights }: &'a mut PaintBuffers,
        columns: &'a mut Columns,
    ) -> Self {
        if lighting.is_some() {
            lights.begin_strip(strip.projection.rows.bottom);
        }
        let stride = columns.stride;
        Self {
            lanes,
            scene,
            strip,
            lighting,
            lights,
            fog,
            sky_angles: [None; STRIP_WIDTH],
            pixels: columns.pixels,
            stride,
        }
    }

    /// Paints the whole strip. Floors show their reflections only if there are buffers for them.
    pub fn paint_all(&mut self, mut reflection: Option<&mut ReflectionBuffers>) {
        let Self { scene, strip, fog, .. } = *self;
        for run in &strip.runs {
            // All the columns of a `SpanRun` share the sector, camera transform and wall that painting needs, so these
            // are read from the first column.
            let step = &strip.step_at(run.bundle, run.columns().range().start);
            match step.surface(run.kind).material(scene) {
                None => strip.spans_in(run).for_each(|span| self.column(&span)[span.rows.range()].fill(0)),
                Some(sky) if sky.is_sky() => strip.spans_in(run).for_each(|span| self.paint_sky(sky, &span)),
                Some(material) => {
                    if matches!(run.kind, SurfaceKind::Floor | SurfaceKind::Ceiling) {
                        self.paint_flat(material, step, run);
                    } else {
                        self.paint_wall(step, run);
                    }
                    if let Some(lighting) = self.lighting_for(material) {
                        self.apply_lights(lighting, material, step, run);
                    }
                }
            }
            if !fog.is_empty() {
                strip.spans_in(run).for_each(|span| self.apply_fog(&span));
            }
            if run.kind == SurfaceKind::Floor
                && let Some(buffers) = &mut reflection
                && let Some(mirror) = FloorMirror::of(scene, step.sector)
            {
                self.add_reflection(&mirror, step, run, buffers);
            }
        }
        for layer in strip.layers.iter().rev() {
            self.paint_layer(layer);
        }
    }
}
