//! Walls, skies and layers: what shows one column of a texture.

use nalgebra::Vector3;

use super::{Brush, SLANT, fraction, is_shone_on};
use crate::assets::Texture;
use crate::cast::{Hanging, Lens, Rows, Run, Span, Step, Strip, View};
use crate::geometry::{Vector, degrees_of};
use crate::level::Material;
use crate::render::light::{Haze, Lighting};
use crate::render::paint::{self, Lanes, Upright, level_for};

impl<L: Lanes> Brush<'_, L> {
    /// The step is any of the run's.
    pub fn wall(&mut self, step: &Step, run: &Run) {
        let Self { lanes, scene, strip, .. } = *self;
        let Some(drape) = scene.drape(step, run.part) else { return };
        let (view, lighting) =
            (strip.view(step), Lighting::new(scene.room(step), scene.level.scale, drape.material));
        let is_shone_on = is_shone_on(scene, step);
        lanes.run(
            #[inline(always)]
            || {
                for span in strip.spans_in(run) {
                    let span = &span;
                    let direction = view.direction(strip.k(span.column));
                    let hanging = drape.at(span.heights, view.eye.at + direction * span.depth);
                    let gains =
                        if is_shone_on { [1.0; 3] } else { lighting.gains(hanging.normal, span.depth) };
                    let source =
                        Tiles::of(&hanging, &strip.lens, view, direction, span).on(hanging.texture, gains);
                    paint::wall(lanes, self.column(span), span.rows, &source);
                }
            },
        );
    }

    /// A pane, panel or sprite. Point lights light it as they do its middle, from either side.
    pub fn layer(&mut self, span: &Span) {
        let Self { lanes, scene, strip, hazes, .. } = *self;
        let step = &strip.step(span);
        let Some(hanging @ Hanging { material, .. }) = scene.hanging(strip, step, span) else { return };
        if material.is_sky() {
            return self.sky(material, step.view, span);
        }
        let (view, direction) = self.ray(step.view, span);
        let mut gains =
            Lighting::new(scene.room(step), scene.level.scale, material).gains(hanging.normal, span.depth);
        if let lights @ [_, ..] = scene.level.lights_in(step.sector) {
            let middle = (view.eye.at.coords + direction * span.depth)
                .push((span.heights.bottom + span.heights.top) / 2.0);
            let sum = lights.iter().fold(Vector3::from(gains), |sum, light| sum + light.on(middle, None));
            gains = sum.map(|gain| gain.min(1.0)).into();
        }
        let haze = hazes.get(strip.slot(span.bundle, span.column)).map_or(Haze::CLEAR, |haze| {
            haze.beyond(scene.room(step).fog, (span.depth - step.near) * direction.norm())
        });
        let gains = gains.map(|gain| gain * haze.through * material.opacity);
        let source = Tiles::of(&hanging, &strip.lens, view, direction, span).on(hanging.texture, gains);
        let (column, added) = (self.column(span), haze.added_pixel());
        lanes.run(
            #[inline(always)]
            || paint::layer(lanes, column, span.rows, &source, material.opacity, added),
        );
    }

    /// A sky goes by the angle across and by the row up, as Doom's does, with plain colour beyond its image.
    pub fn sky(&mut self, material: &Material, view: u32, span: &Span) {
        let Self { lanes, scene, strip: Strip { lens, .. }, .. } = *self;
        let (direction, rows) = (self.ray(view, span).1, span.rows);
        let ([across, up], (texture, [drift, _])) =
            (material.tiles_per_unit, material.at(scene.state.seconds));
        let known = &mut self.degrees[span.column];
        let (_, degrees) = *known
            .insert(known.filter(|known| known.0 == view).unwrap_or_else(|| (view, degrees_of(direction))));
        let per_row = lens.pixel[1] * up;
        let top_row = lens.horizon_row - material.horizon.unwrap_or_default() / per_row;
        let row =
            |row: f64| rows.bottom - ((f64::from(rows.bottom) - row) as i32).clamp(0, rows.bottom - rows.top);
        let image = Rows { top: row(top_row), bottom: row(top_row + 1.0 / per_row) };
        let tiles = Tiles {
            u: -(degrees + drift) * across,
            v: (f64::from(image.top) - top_row) * per_row,
            per_column: lens.pixel[0].to_degrees() * across / SLANT,
            per_row,
        };
        let column = self.column(span);
        lanes.run(
            #[inline(always)]
            || {
                column[rows.top as usize..image.top as usize].fill(texture.rim[0]);
                column[image.bottom as usize..rows.bottom as usize].fill(texture.rim[1]);
                paint::wall(lanes, column, image, &tiles.on(texture, [1.0; 3]));
            },
        );
    }
}

/// Where a column of pixels starts on a texture and how fast it moves over it, in tiles.
pub struct Tiles {
    pub u: f64,
    pub v: f64,
    pub per_column: f64,
    pub per_row: f64,
}

impl Tiles {
    #[inline(always)]
    fn of(hanging: &Hanging, lens: &Lens, view: &View, direction: Vector, span: &Span) -> Self {
        let [across, up] = hanging.material.tiles_per_unit;
        let squareness = hanging.normal.map_or(1.0, |normal| normal.dot(&direction).abs() * SLANT);
        let per_row = span.depth * lens.pixel[1] * up;
        Self {
            u: hanging.along * across,
            v: (hanging.base - view.eye.z) * up + (f64::from(span.rows.top) - lens.horizon_row) * per_row,
            per_column: span.depth * lens.pixel[0] * across / squareness,
            per_row,
        }
    }

    /// On the largest mipmap that has no more than one texel to a row.
    #[inline(always)]
    pub fn on<'a>(&self, texture: &'a Texture, gains: [f32; 3]) -> Upright<'a> {
        let full = texture.mip(0);
        let (wide, high) =
            (self.per_column * f64::from(full.width()), self.per_row * f64::from(full.height()));
        let mip = texture.mip(level_for(if wide > high { wide } else { high } as f32));
        let x = (u64::from(fraction(self.u)) * u64::from(mip.width())) >> 32;
        let per_row =
            ((self.per_row * f64::from(mip.height()) * 4_294_967_296.0) as i64).clamp(0, 1 << 32) as u64;
        Upright {
            mip,
            gains,
            x: x as u32,
            first: u64::from(fraction(self.v)) * u64::from(mip.height()),
            per_row,
        }
    }
}
