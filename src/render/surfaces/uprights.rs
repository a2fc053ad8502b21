//! Walls, skies and layers: what shows one column of a texture.

use nalgebra::Vector3;

use super::{SLANT, SpanPainter, fraction, has_point_lights};
use crate::assets::Texture;
use crate::geometry::{Vector, degrees_of};
use crate::level::Material;
use crate::query::{Projection, Rows, Span, SpanRun, Step, Strip, TextureColumn, View};
use crate::render::light::{RayFog, SurfaceLight};
use crate::render::paint::{self, Lanes, TexelColumn, level_for};

impl<L: Lanes> SpanPainter<'_, L> {
    /// The step is any of the run's.
    pub fn wall(&mut self, step: &Step, run: &SpanRun) {
        let Self { lanes, scene, strip, .. } = *self;
        let Some(drape) = scene.texture_mapping(step, run.kind) else { return };
        let view = strip.view(step);
        let lighting = SurfaceLight::new(scene.sector_state(step), scene.level.scale, drape.material);
        let is_shone_on = has_point_lights(scene, step);
        lanes.run(
            #[inline(always)]
            || {
                for span in strip.spans_in(run) {
                    let span = &span;
                    let direction = view.direction(strip.k(span.column));
                    let hanging = drape.at(span.heights, view.eye.at + direction * span.depth);
                    let gains =
                        if is_shone_on { [1.0; 3] } else { lighting.gains(hanging.normal, span.depth) };
                    let source = TileCoordinates::of(&hanging, &strip.projection, view, direction, span)
                        .texel_column(hanging.texture, gains);
                    paint::wall(lanes, self.column(span), span.rows, &source);
                }
            },
        );
    }

    /// A pane, panel or sprite. Point lights light it as they do its middle, from either side.
    pub fn layer(&mut self, span: &Span) {
        let Self { lanes, scene, strip, fog: hazes, .. } = *self;
        let step = &strip.step(span);
        let Some(hanging @ TextureColumn { material, .. }) = scene.hanging(strip, step, span) else { return };
        if material.is_sky() {
            return self.sky(material, step.view, span);
        }
        let (view, direction) = self.ray(step.view, span);
        let mut gains = SurfaceLight::new(scene.sector_state(step), scene.level.scale, material)
            .gains(hanging.normal, span.depth);
        if let lights @ [_, ..] = scene.level.lights_in(step.sector) {
            let middle = (view.eye.at.coords + direction * span.depth)
                .push((span.heights.bottom + span.heights.top) / 2.0);
            let sum = lights.iter().fold(Vector3::from(gains), |sum, light| sum + light.on(middle, None));
            gains = sum.map(|gain| gain.min(1.0)).into();
        }
        let haze = hazes.get(strip.slot(span.bundle, span.column)).map_or(RayFog::CLEAR, |haze| {
            haze.after(scene.sector_state(step).fog, (span.depth - step.near) * direction.norm())
        });
        let gains = gains.map(|gain| gain * haze.transmittance * material.opacity);
        let source = TileCoordinates::of(&hanging, &strip.projection, view, direction, span)
            .texel_column(hanging.texture, gains);
        let column = self.column(span);
        let added = haze.inscatter_pixel();
        lanes.run(
            #[inline(always)]
            || paint::layer(lanes, column, span.rows, &source, material.opacity, added),
        );
    }

    /// A sky goes by the angle across and by the row up, as Doom's does, with plain colour beyond its image.
    pub fn sky(&mut self, material: &Material, view: u32, span: &Span) {
        let Self { lanes, scene, strip: Strip { projection: lens, .. }, .. } = *self;
        let direction = self.ray(view, span).1;
        let rows = span.rows;
        let [across, up] = material.tiles_per_unit;
        let (texture, [drift, _]) = material.texture_at(scene.state.seconds);
        let known = &mut self.degrees[span.column];
        let (_, degrees) = *known
            .insert(known.filter(|known| known.0 == view).unwrap_or_else(|| (view, degrees_of(direction))));
        let per_row = lens.pixel_size[1] * up;
        let top_row = lens.horizon_row - material.horizon.unwrap_or_default() / per_row;
        let row =
            |row: f64| rows.bottom - ((f64::from(rows.bottom) - row) as i32).clamp(0, rows.bottom - rows.top);
        let image = Rows { top: row(top_row), bottom: row(top_row + 1.0 / per_row) };
        let tiles = TileCoordinates {
            u: -(degrees + drift) * across,
            v: (f64::from(image.top) - top_row) * per_row,
            per_column: lens.pixel_size[0].to_degrees() * across / SLANT,
            per_row,
        };
        let column = self.column(span);
        lanes.run(
            #[inline(always)]
            || {
                column[rows.top as usize..image.top as usize].fill(texture.edge_colors[0]);
                column[image.bottom as usize..rows.bottom as usize].fill(texture.edge_colors[1]);
                paint::wall(lanes, column, image, &tiles.texel_column(texture, [1.0; 3]));
            },
        );
    }
}

/// Where a column of pixels starts on a texture and how fast it moves over it, in tiles.
pub struct TileCoordinates {
    pub u: f64,
    pub v: f64,
    pub per_column: f64,
    pub per_row: f64,
}

impl TileCoordinates {
    #[inline(always)]
    fn of(hanging: &TextureColumn, lens: &Projection, view: &View, direction: Vector, span: &Span) -> Self {
        let [across, up] = hanging.material.tiles_per_unit;
        let squareness = hanging.normal.map_or(1.0, |normal| normal.dot(&direction).abs() * SLANT);
        let per_row = span.depth * lens.pixel_size[1] * up;
        Self {
            u: hanging.along * across,
            v: (hanging.top - view.eye.z) * up + (f64::from(span.rows.top) - lens.horizon_row) * per_row,
            per_column: span.depth * lens.pixel_size[0] * across / squareness,
            per_row,
        }
    }

    /// On the largest mipmap that has no more than one texel to a row.
    #[inline(always)]
    pub fn texel_column<'a>(&self, texture: &'a Texture, gains: [f32; 3]) -> TexelColumn<'a> {
        let full = texture.mip(0);
        let wide = self.per_column * f64::from(full.width());
        let high = self.per_row * f64::from(full.height());
        let mip = texture.mip(level_for(if wide > high { wide } else { high } as f32));
        let x = (u64::from(fraction(self.u)) * u64::from(mip.width())) >> 32;
        let per_row =
            ((self.per_row * f64::from(mip.height()) * 4_294_967_296.0) as i64).clamp(0, 1 << 32) as u64;
        TexelColumn {
            mip,
            gains,
            x: x as u32,
            first: u64::from(fraction(self.v)) * u64::from(mip.height()),
            per_row,
        }
    }
}
