//! Sets up the texture mapping of a floor or ceiling, once for all the columns of a strip that show it.

use super::painter::{SpanPainter, fixed_fraction};
use crate::geometry::{Plane, Vector};
use crate::level::Material;
use crate::query::SurfaceKind;
use crate::render::fast::paint::{self, FlatMapping, Lanes, RowCoverage};
use crate::render::fast::walk::{STRIP_WIDTH, Span, SpanRun, Step};
use crate::render::lighting::SurfaceLight;
use crate::render::texturing::MAX_ANISOTROPY;

impl<L: Lanes> SpanPainter<'_, L> {
    /// Paints one floor or ceiling across several columns. `step` supplies the sector and the camera transform, and may
    /// come from any of those columns.
    pub fn paint_flat(&mut self, material: &Material, step: &Step, run: &SpanRun) {
        let Self { lanes, scene, strip, stride, .. } = *self;
        let mut coverage =
            RowCoverage { tops: [0; STRIP_WIDTH], bottoms: [0; STRIP_WIDTH], columns: run.columns().range() };
        for Span { column, rows, .. } in strip.spans_in(run) {
            coverage.tops[column] = rows.top;
            coverage.bottoms[column] = rows.bottom;
        }
        let sector = &scene.state.sectors[step.sector];
        let flat = if run.kind == SurfaceKind::Floor { &sector.floor } else { &sector.ceiling };
        let mapping = self.flat_mapping(step, &flat.plane, material);
        lanes.run(
            #[inline(always)]
            || paint::flat(lanes, self.pixels, stride, &coverage, &mapping),
        );
    }

    fn flat_mapping<'m>(&self, step: &Step, plane: &Plane, material: &'m Material) -> FlatMapping<'m> {
        let Self { scene, strip, .. } = *self;
        let view = strip.view(step);
        let projection = &strip.projection;
        let direction = view.direction(strip.k(0));
        let direction_per_column = view.right * projection.pixel_size[0];
        let (inverse_depth_at_top, per_row) = projection.inverse_depth(&view.eye, direction, plane, 0);

        // The texture of a floor or ceiling has u running east and v running south.
        let [tiles_east, tiles_south] = material.tiles_per_unit;
        let (texture, [east_shift, north_shift]) = material.texture_at(scene.state.seconds);
        let to_texture_space = |vector: Vector| {
            let vector = material.on_flat_axes(vector);
            [(vector.x * tiles_east * 65536.0) as f32, (-vector.y * tiles_south * 65536.0) as f32]
        };
        let eye = material.on_flat_axes(view.eye.at.coords);
        let origin = [(eye.x - east_shift) * tiles_east, (north_shift - eye.y) * tiles_south];
        let light = self.lighting_for(material).is_none().then(|| {
            SurfaceLight::new(&scene.state.sectors[step.sector], scene.level.scale, material)
                .with_depth_scale(self.depth_scale(strip.columns.len() / 2))
        });
        FlatMapping {
            texture,
            vanishing_row: -inverse_depth_at_top / per_row,
            vanishing_row_per_column: (-plane.gradient.dot(&direction_per_column) * projection.rows_per_slope)
                as f32,
            inverse_depth_per_row: per_row as f32,
            origin: origin.map(|tiles| (fixed_fraction(tiles) >> 16) as f32),
            direction: to_texture_space(direction),
            direction_per_column: to_texture_space(direction_per_column),
            footprint_across: (material.texels_per_unit * projection.pixel_size[0]) as f32,
            footprint_along: (material.texels_per_unit * per_row.abs() / MAX_ANISOTROPY) as f32,
            light,
        }
    }
}
