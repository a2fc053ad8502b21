//! Floors and ceilings, which are set up once for a run of spans.

use super::{Brush, SLANT, fraction, is_shone_on};
use crate::cast::{Part, Run, Scene, Span, Step, Strip};
use crate::geometry::Vector;
use crate::level::{Material, Surface};
use crate::render::STRIP_WIDTH;
use crate::render::light::Lighting;
use crate::render::paint::{self, Flat, Lanes, Outline};

impl<L: Lanes> Brush<'_, L> {
    /// The step is any of the run's.
    pub fn flat(&mut self, material: &Material, step: &Step, run: &Run) {
        let Self { lanes, scene, strip, stride, .. } = *self;
        let surface =
            if run.part == Part::Floor { &scene.room(step).floor } else { &scene.room(step).ceiling };
        let mut outline =
            Outline { tops: [0; STRIP_WIDTH], bottoms: [0; STRIP_WIDTH], columns: run.columns().range() };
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
    Surface { plane, .. }: &Surface,
    material: &'a Material,
) -> Flat<'a> {
    let (view, lens) = (strip.view(step), &strip.lens);
    let (direction, per_column) = (view.direction(strip.k(0)), view.right * lens.pixel[0]);
    let (at_top, per_row) = lens.nearness(&view.eye, direction, plane, 0);
    let ([across, up], (texture, [east, north])) =
        (material.tiles_per_unit, material.at(scene.state.seconds));
    let on_texture = |way: Vector| [(way.x * across * 65536.0) as f32, (-way.y * up * 65536.0) as f32];

    Flat {
        texture,
        vanishing_row: -at_top / per_row,
        vanishing_drift: (-plane.gradient.dot(&per_column) * lens.rows_per_slope) as f32,
        per_row: per_row as f32,
        origin: [fraction((view.eye.at.x - east) * across), fraction((north - view.eye.at.y) * up)]
            .map(|part| (part >> 16) as f32),
        way: on_texture(direction),
        way_drift: on_texture(per_column),
        wide: (material.texels_per_unit * lens.pixel[0]) as f32,
        long: (material.texels_per_unit * per_row.abs() / SLANT) as f32,
        lighting: if is_shone_on(scene, step) {
            Lighting::FULL
        } else {
            Lighting::new(scene.room(step), scene.level.scale, material)
        },
    }
}
