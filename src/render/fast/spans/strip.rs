//! The order in which a strip is painted: the opaque surfaces first, and then the see-through ones from far to near.

use super::fog::accumulate_fog;
use super::painter::SpanPainter;
use crate::level::Scene;
use crate::query::SurfaceKind;
use crate::render::fast::paint::{InstructionSet, Lanes, Portable};
use crate::render::fast::walk::{STRIP_WIDTH, Strip};
use crate::render::fog::RayFog;
use crate::render::frame::Columns;

/// Paints a strip of columns from the spans that the portal traversal found. `fog` is scratch space.
pub fn paint_strip(
    instruction_set: InstructionSet,
    scene: Scene,
    strip: &Strip,
    fog: &mut Vec<RayFog>,
    columns: &mut Columns,
) {
    accumulate_fog(scene, strip, fog);
    let sky_angles = [None; STRIP_WIDTH];
    let Columns { ref mut pixels, stride, .. } = *columns;
    match instruction_set {
        InstructionSet::Portable => {
            SpanPainter { lanes: Portable, scene, strip, fog, sky_angles, pixels, stride }.paint_all();
        }
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2(lanes) => {
            SpanPainter { lanes, scene, strip, fog, sky_angles, pixels, stride }.paint_all()
        }
    }
}

impl<L: Lanes> SpanPainter<'_, L> {
    fn paint_all(&mut self) {
        let Self { scene, strip, fog, .. } = *self;
        for run in &strip.runs {
            // All the columns of a `SpanRun` share the sector, camera transform and wall that painting needs, so these
            // are read from the first column.
            let step = &strip.step_at(run.bundle, run.columns().range().start);
            match step.surface(run.kind).material(scene) {
                None => strip.spans_in(run).for_each(|span| self.column(&span)[span.rows.range()].fill(0)),
                Some(sky) if sky.is_sky() => strip.spans_in(run).for_each(|span| self.paint_sky(sky, &span)),
                Some(material) if matches!(run.kind, SurfaceKind::Floor | SurfaceKind::Ceiling) => {
                    self.paint_flat(material, step, run);
                }
                Some(_) => self.paint_wall(step, run),
            }
            if self.has_point_lights(step) {
                strip.spans_in(run).for_each(|span| self.apply_lights(step, &span));
            }
            if !fog.is_empty() {
                strip.spans_in(run).for_each(|span| self.apply_fog(&span));
            }
        }
        for layer in strip.layers.iter().rev() {
            self.paint_layer(layer);
        }
    }
}
