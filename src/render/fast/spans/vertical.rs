//! Sets up the spans that show one column of a texture: walls, panes, panels, sprites and the sky.

use super::painter::{SpanPainter, fixed_fraction};
use crate::assets::Mipmaps;
use crate::geometry::{Vector, degrees_of};
use crate::level::Material;
use crate::render::fast::paint::{self, Lanes, TexelColumn, inscatter_pixel, mip_level};
use crate::render::fast::walk::{Span, SpanRun, Step, View};
use crate::render::fog::RayFog;
use crate::render::lighting::{Rgb, SurfaceLight};
use crate::render::projection::{Projection, Rows};
use crate::render::texturing::{MAX_ANISOTROPY, TextureColumn, TextureMapping};

/// The texture coordinates of a span's first pixel, and their steps between pixels. All are measured in tiles.
pub struct TileCoordinates {
    pub u: f64,
    pub v: f64,
    pub per_column: f64,
    pub per_row: f64,
}

impl<L: Lanes> SpanPainter<'_, L> {
    /// Paints one opaque wall section across several columns. `step` supplies the sector, the wall and the camera
    /// transform, and may come from any of those columns.
    pub fn paint_wall(&mut self, step: &Step, run: &SpanRun) {
        let Self { lanes, scene, strip, .. } = *self;
        let Some(mapping) = TextureMapping::new(scene, step.surface(run.kind)) else { return };
        let view = strip.view(step);
        let light = SurfaceLight::new(&scene.state.sectors[step.sector], scene.level.scale, mapping.material);
        let is_lit_later = self.lighting_for(mapping.material).is_some();
        lanes.run(
            #[inline(always)]
            || {
                for span in strip.spans_in(run) {
                    let direction = view.direction(strip.k(span.column));
                    let texture = mapping.column_at(view.eye.at + direction * span.depth, span.heights);
                    let gains = if is_lit_later {
                        [1.0; 3]
                    } else {
                        light.rgb(texture.normal, span.depth * self.depth_scale(span.column)).into()
                    };
                    let tiles = TileCoordinates::of_span(&texture, &strip.projection, view, direction, &span);
                    paint::wall(
                        lanes,
                        self.column(&span),
                        span.rows,
                        &tiles.texel_column(texture.texture, gains),
                    );
                }
            },
        );
    }

    /// Blends a span of a pane, a panel or a sprite over the picture.
    pub fn paint_layer(&mut self, span: &Span) {
        let Self { lanes, scene, strip, fog, .. } = *self;
        let step = &strip.step(span);
        let Some(texture) = strip.layer_texture(scene, step, span) else { return };
        let material = texture.material;
        if material.is_sky() {
            return self.paint_sky(material, span);
        }
        let sector = &scene.state.sectors[step.sector];
        let view = strip.view(step);
        let direction = view.direction(strip.k(span.column));

        let shading_depth = span.depth * self.depth_scale(span.column);
        let lighting = self.lighting_for(material);
        // A sprite has one light all over, while a pane or a panel has a lightmap like a wall's.
        let has_lightmap = lighting.is_some() && texture.normal.is_some();
        let light = match lighting {
            None => SurfaceLight::new(sector, scene.level.scale, material).rgb(texture.normal, shading_depth),
            Some(lighting) if has_lightmap => {
                self.prepare_layer_gains(lighting, material, step, span);
                Rgb::repeat(1.0)
            }
            Some(lighting) => self.sprite_gains(lighting, material, step, span, shading_depth),
        };
        let fog = fog.get(strip.step_slot(span.bundle, span.column)).map_or(RayFog::CLEAR, |at_entry| {
            at_entry.after(sector.fog, (span.depth - step.near) * direction.norm())
        });
        let gains = light * fog.transmittance * material.opacity;

        let tiles = TileCoordinates::of_span(&texture, &strip.projection, view, direction, span);
        let source = tiles.texel_column(texture.texture, gains.into());
        let inscatter = inscatter_pixel(&fog);
        let column = &mut self.pixels[span.column * self.stride..][..self.stride];
        if has_lightmap {
            let row_gains = self.lights.layer_gains();
            return lanes.run(
                #[inline(always)]
                || {
                    paint::lit_layer(
                        lanes,
                        column,
                        span.rows,
                        &source,
                        row_gains,
                        material.opacity,
                        inscatter,
                    )
                },
            );
        }
        lanes.run(
            #[inline(always)]
            || paint::layer(lanes, column, span.rows, &source, material.opacity, inscatter),
        );
    }

    /// Paints a span of sky. As in Doom, u follows the ray's angle and v follows the screen row. The rows above and
    /// below the sky's image get the average colour of its top and bottom edges.
    pub fn paint_sky(&mut self, material: &Material, span: &Span) {
        let Self { lanes, scene, strip, .. } = *self;
        let projection = &strip.projection;
        let rows = span.rows;
        let [tiles_per_degree, tiles_per_slope] = material.tiles_per_unit;
        let (texture, [drift, _]) = material.texture_at(scene.state.seconds);
        let per_row = projection.pixel_size[1] * tiles_per_slope / self.depth_scale(span.column);
        let image_top = projection.horizon_row - material.horizon.unwrap_or_default() / per_row;
        let round_up_within_span =
            |row: f64| rows.bottom - ((f64::from(rows.bottom) - row) as i32).clamp(0, rows.bottom - rows.top);
        let image_rows = Rows {
            top: round_up_within_span(image_top),
            bottom: round_up_within_span(image_top + 1.0 / per_row),
        };
        let tiles = TileCoordinates {
            u: -(self.ray_angle(span) + drift) * tiles_per_degree,
            v: (f64::from(image_rows.top) - image_top) * per_row,
            per_column: projection.pixel_size[0].to_degrees() * tiles_per_degree / MAX_ANISOTROPY,
            per_row,
        };
        let column = self.column(span);
        lanes.run(
            #[inline(always)]
            || {
                column[rows.top as usize..image_rows.top as usize].fill(texture.edge_colors[0]);
                column[image_rows.bottom as usize..rows.bottom as usize].fill(texture.edge_colors[1]);
                paint::wall(lanes, column, image_rows, &tiles.texel_column(texture, [1.0; 3]));
            },
        );
    }

    /// Returns the angle of a span's ray in degrees. It is cached, because one column often has many spans of sky.
    fn ray_angle(&mut self, span: &Span) -> f64 {
        let view = self.strip.bundles[span.bundle as usize].view;
        if let Some((cached_view, degrees)) = self.sky_angles[span.column]
            && cached_view == view
        {
            return degrees;
        }
        let degrees =
            degrees_of(self.strip.visibility.views[view as usize].direction(self.strip.k(span.column)));
        self.sky_angles[span.column] = Some((view, degrees));
        degrees
    }
}

impl TileCoordinates {
    #[inline(always)]
    fn of_span(
        texture: &TextureColumn,
        projection: &Projection,
        view: &View,
        direction: Vector,
        span: &Span,
    ) -> Self {
        let [tiles_across, tiles_up] = texture.material.tiles_per_unit;
        let per_row = span.depth * projection.pixel_size[1] * tiles_up;
        let v_at_horizon = (texture.top - view.eye.z) * tiles_up;
        Self {
            u: texture.u * tiles_across,
            v: v_at_horizon + (f64::from(span.rows.top) - projection.horizon_row) * per_row,
            per_column: span.depth * projection.pixel_size[0] * tiles_across
                / texture.foreshortening(direction),
            per_row,
        }
    }

    /// Converts texture coordinates to fixed-point texel positions, on the largest mipmap that has at most one texel
    /// for each pixel.
    #[inline(always)]
    pub fn texel_column<'a>(&self, texture: &'a Mipmaps, gains: [f32; 3]) -> TexelColumn<'a> {
        let full_size = texture.mip(0);
        let across = self.per_column * f64::from(full_size.width());
        let down = self.per_row * f64::from(full_size.height());
        let mip = texture.mip(mip_level(if across > down { across } else { down } as f32));
        let x = (u64::from(fixed_fraction(self.u)) * u64::from(mip.width())) >> 32;
        let start = u64::from(fixed_fraction(self.v)) * u64::from(mip.height());
        let per_row =
            ((self.per_row * f64::from(mip.height()) * 4_294_967_296.0) as i64).clamp(0, 1 << 32) as u64;
        TexelColumn { mip, x: x as u32, start, per_row, gains }
    }
}
