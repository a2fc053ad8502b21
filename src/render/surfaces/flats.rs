//! Floors and ceilings, which are set up once for a run of spans.

use super::{SLANT, SpanPainter, fraction, has_point_lights};
use crate::geometry::Vector;
use crate::level::{Flat, Material};
use crate::query::{Scene, Span, SpanRun, Step, Strip, SurfaceKind};
use crate::render::STRIP_WIDTH;
use crate::render::light::SurfaceLight;
use crate::render::paint::{self, FlatMapping, Lanes, RowCoverage};

impl<L: Lanes> SpanPainter<'_, L> {
    /// The step is any of the run's.
    pub fn flat(&mut self, material: &Material, step: &Step, run: &SpanRun) {
        let Self { lanes, scene, strip, stride, .. } = *self;
        let surface = if run.kind == SurfaceKind::Floor {
            &scene.sector_state(step).floor
        } else {
            &scene.sector_state(step).ceiling
        };
        let mut outline =
            RowCoverage { tops: [0; STRIP_WIDTH], bottoms: [0; STRIP_WIDTH], columns: run.columns().range() };
        for Span { column, rows, .. } in strip.spans_in(run) {
            (outline.tops[column], outline.bottoms[column]) = (rows.top, rows.bottom);
        }
        let flat = flat(scene, strip, step, surface, material);
        lanes.run(
            #[inline(always)]
            || paint::flat(lanes, self.pixels, stride, &outline, &flat),
        );
    }
}

fn flat<'a>(
    scene: Scene,
    strip: &Strip,
    step: &Step,
    Flat { plane, .. }: &Flat,
    material: &'a Material,
) -> FlatMapping<'a> {
    let view = strip.view(step);
    let lens = &strip.projection;
    let direction = view.direction(strip.k(0));
    let per_column = view.right * lens.pixel_size[0];
    let (at_top, per_row) = lens.inverse_depth(&view.eye, direction, plane, 0);
    let [across, up] = material.tiles_per_unit;
    let (texture, [east, north]) = material.texture_at(scene.state.seconds);
    let on_texture = |way: Vector| [(way.x * across * 65536.0) as f32, (-way.y * up * 65536.0) as f32];

    FlatMapping {
        texture,
        vanishing_row: -at_top / per_row,
        vanishing_row_per_column: (-plane.gradient.dot(&per_column) * lens.rows_per_slope) as f32,
        per_row: per_row as f32,
        origin: [fraction((view.eye.at.x - east) * across), fraction((north - view.eye.at.y) * up)]
            .map(|part| (part >> 16) as f32),
        direction: on_texture(direction),
        direction_per_column: on_texture(per_column),
        footprint_across: (material.texels_per_unit * lens.pixel_size[0]) as f32,
        footprint_along: (material.texels_per_unit * per_row.abs() / SLANT) as f32,
        lighting: if has_point_lights(scene, step) {
            SurfaceLight::FULL
        } else {
            SurfaceLight::new(scene.sector_state(step), scene.level.scale, material)
        },
    }
}
