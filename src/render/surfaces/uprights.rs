//! Walls, skies and layers: what shows one column of a texture.

use nalgebra::Vector3;

use super::{Brush, SLANT, VOID, fraction};
use crate::assets::Texture;
use crate::cast::{Hanging, Rows, Span, Step};
use crate::geometry::degrees_of;
use crate::level::Material;
use crate::render::light::{Haze, Lighting};
use crate::render::paint::{self, Lanes, Upright, level_for};

impl<'a, L: Lanes> Brush<'a, L> {
    #[inline(always)]
    pub fn wall(&mut self, span: &Span) {
        self.lanes.run(
            #[inline(always)]
            || {
                let step = &self.strip.steps[span.step as usize];
                let Some((_, mut source)) = self.upright(span, step) else { return };
                if !self.scene.level.lights_in(step.sector).is_empty() {
                    source.gains = [1.0; 3];
                }
                paint::wall(self.lanes, self.pixels, span.rows, &source);
            },
        );
    }

    /// A pane, panel or sprite. Point lights light it as they do its middle, from either side.
    #[inline(always)]
    pub fn layer(&mut self, span: &Span) {
        self.lanes.run(
            #[inline(always)]
            || {
                let step = &self.strip.steps[span.step as usize];
                let Some((material, mut source)) = self.upright(span, step) else { return };
                let (view, direction) = self.ray(step.view);
                if let lights @ [_, ..] = self.scene.level.lights_in(step.sector) {
                    let middle = (view.eye.at.coords + direction * span.depth)
                        .push((span.heights.bottom + span.heights.top) / 2.0);
                    let sum = lights
                        .iter()
                        .fold(Vector3::from(source.gains), |sum, light| sum + light.on(middle, None));
                    source.gains = sum.map(|gain| gain.min(1.0)).into();
                }
                let haze = self.hazes.get(span.step as usize).map_or(Haze::CLEAR, |haze| {
                    haze.beyond(self.scene.room(step).fog, (span.depth - step.near) * direction.norm())
                });
                source.gains.iter_mut().for_each(|gain| *gain = *gain * haze.through * material.opacity);
                paint::layer(
                    self.lanes,
                    self.pixels,
                    span.rows,
                    &source,
                    material.opacity,
                    haze.added_pixel(),
                );
            },
        );
    }

    /// The texels of a span, in its sector's own light. The sky and the void have none: they are painted here.
    #[inline(always)]
    fn upright(&mut self, span: &Span, step: &Step) -> Option<(&'a Material, Upright<'a>)> {
        let Self { scene, strip, .. } = *self;
        let hanging = scene.hanging(strip, self.k, step, span).filter(|hanging| !hanging.material.is_sky());
        let Some(Hanging { material, texture, along, base, normal }) = hanging else {
            match scene.material(step, span.part) {
                Some(sky) => self.sky(sky, step.view, span.rows),
                None => self.pixels[span.rows.range()].fill(VOID),
            }
            return None;
        };
        let lighting = Lighting::new(scene.room(step), scene.level.scale, material);
        let level = normal.map_or(lighting, |normal| lighting.facing(normal)).at(span.depth);
        let [red, green, blue] = lighting.tint.unwrap_or([1.0; 3]);

        let ((view, direction), [across, up]) = (self.ray(step.view), material.tiles_per_unit);
        let squareness = normal.map_or(1.0, |normal| normal.dot(&direction).abs() * SLANT);
        let per_row = span.depth * strip.lens.pixel[1] * up;
        let tiles = Tiles {
            u: along * across,
            v: (base - view.eye.z) * up + (f64::from(span.rows.top) - strip.lens.horizon_row) * per_row,
            per_column: span.depth * strip.lens.pixel[0] * across / squareness,
            per_row,
        };
        Some((material, tiles.on(texture, [red * level, green * level, blue * level])))
    }

    /// A sky goes by the angle across and by the row up, as Doom's does, with plain colour beyond its image.
    #[inline(always)]
    pub fn sky(&mut self, material: &Material, view: u32, rows: Rows) {
        self.lanes.run(
            #[inline(always)]
            || {
                let known = self.degrees.filter(|&(known, _)| known == view);
                let (_, degrees) = *self.degrees.insert(known.unwrap_or_else(|| {
                    (view, degrees_of(self.strip.sights.views[view as usize].direction(self.k)))
                }));
                let ([across, up], (texture, [drift, _])) =
                    (material.tiles_per_unit, material.at(self.scene.state.seconds));
                let lens = &self.strip.lens;
                let per_row = lens.pixel[1] * up;
                let top_row = lens.horizon_row - material.horizon.unwrap_or_default() / per_row;
                let row = |row: f64| (row.ceil() as i32).clamp(rows.top, rows.bottom);
                let image = Rows { top: row(top_row), bottom: row(top_row + 1.0 / per_row) };
                self.pixels[rows.top as usize..image.top as usize].fill(texture.rim[0]);
                self.pixels[image.bottom as usize..rows.bottom as usize].fill(texture.rim[1]);
                let tiles = Tiles {
                    u: -(degrees + drift) * across,
                    v: (f64::from(image.top) - top_row) * per_row,
                    per_column: lens.pixel[0].to_degrees() * across / SLANT,
                    per_row,
                };
                paint::wall(self.lanes, self.pixels, image, &tiles.on(texture, [1.0; 3]));
            },
        );
    }
}

/// Where a column of pixels starts on a texture and how fast it moves over it, in tiles.
struct Tiles {
    u: f64,
    v: f64,
    per_column: f64,
    per_row: f64,
}

impl Tiles {
    /// On the largest mipmap that has no more than one texel to a row.
    #[inline(always)]
    fn on<'a>(&self, texture: &'a Texture, gains: [f32; 3]) -> Upright<'a> {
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
