//! Adds the reflection to a level floor, by walking and painting a second strip from the eye's mirror image.

use std::array::from_fn;

use super::fog::accumulate_fog;
use super::painter::{PaintBuffers, SpanPainter};
use crate::render::fast::paint::{self, IndexBuffer, Lanes, ReflectedSpan};
use crate::render::fast::walk::{STRIP_WIDTH, SpanRun, Step, Strip};
use crate::render::fog::RayFog;
use crate::render::frame::Columns;
use crate::render::reflection::{FloorMirror, Ripple};

/// A reflection that is no more than this fraction of a floor's colour shows no fine shadows.
const FAINT_AMOUNT: f32 = 0.25;

#[derive(Default)]
pub struct ReflectionBuffers {
    strip: Strip,
    paint: PaintBuffers,
    pixels: Vec<u32>,
    indices: IndexBuffer,
}

impl<L: Lanes> SpanPainter<'_, L> {
    /// Blends the reflection into a floor that has been painted, lit and fogged. `step` supplies the sector and the
    /// camera transform, and may come from any column of the floor.
    pub fn add_reflection(
        &mut self,
        mirror: &FloorMirror,
        step: &Step,
        floor: &SpanRun,
        buffers: &mut ReflectionBuffers,
    ) {
        let Self { lanes, scene, strip, lighting, fog, stride, .. } = *self;
        let ReflectionBuffers { strip: reflected, paint, pixels, indices } = buffers;
        reflected.walk_reflection(scene, strip, floor, mirror);

        let fog_at_start = (!fog.is_empty()).then(|| {
            let in_floor = floor.columns().range();
            let fog_of = |column| fog[strip.step_slot(floor.bundle, column)];
            from_fn(|column| if in_floor.contains(&column) { fog_of(column) } else { RayFog::CLEAR })
        });
        accumulate_fog(scene, reflected, fog_at_start.as_ref(), &mut paint.fog);
        pixels.resize(pixels.len().max(STRIP_WIDTH * stride), 0);
        paint.lights.knots.skips_detail = mirror.amount <= FAINT_AMOUNT || mirror.material.wave() > 0.0;
        let mut columns = Columns { pixels, stride, first: 0 };
        SpanPainter::new(lanes, scene, lighting, reflected, paint, &mut columns).paint_all(None);

        let view = strip.view(step);
        let plane = &scene.state.sectors[step.sector].floor.plane;
        lanes.run(
            #[inline(always)]
            || {
                for span in strip.spans_in(floor) {
                    let direction = view.direction(strip.k(span.column));
                    let (inverse_depth, per_row) =
                        strip.projection.inverse_depth(&view.eye, direction, plane, span.rows.top);
                    let reflected = ReflectedSpan {
                        reflection: columns.column(span.column),
                        projection: &strip.projection,
                        inverse_depth: inverse_depth as f32,
                        inverse_depth_per_row: per_row as f32,
                        ripple: Ripple::along(scene, mirror.material, view.eye.at, direction),
                        amount: mirror.amount,
                    };
                    paint::blend_reflection(lanes, self.column(&span), span.rows, &reflected, indices);
                }
            },
        );
    }
}
