//! Point lights and fog, on spans that are painted.

use super::SpanPainter;
use crate::level::Flat;
use crate::query::{Span, Step, SurfaceKind, View};
use crate::render::light::{RayFog, SurfaceLight, lights_on_span};
use crate::render::paint::{self, ColumnLight, FoggedSpan, Lanes, LitSpan};

impl<L: Lanes> SpanPainter<'_, L> {
    /// Lights a span in a sector that point lights reach. The step is any of its run.
    pub fn apply_lights(&mut self, step: &Step, span: &Span) {
        /// Of those that touch one span.
        const MOST_LIGHTS: usize = 12;
        let Self { scene, strip, .. } = *self;
        let room = scene.sector_state(step);
        let lights = scene.level.lights_in(step.sector);
        let Some(material) = scene.material(step, span.kind).filter(|material| !material.is_sky()) else {
            return;
        };
        let (View { eye, .. }, direction) = self.ray(step.view, span);
        let point = eye.at + direction * span.depth;
        let mut lighting = SurfaceLight::new(room, scene.level.scale, material);
        let (plane, (nearness, per_row)) = match (span.kind, step.wall) {
            (SurfaceKind::Floor | SurfaceKind::Ceiling, _) | (_, None) => {
                let (plane, up) = if span.kind == SurfaceKind::Floor {
                    (&room.floor.plane, 1.0)
                } else {
                    (&room.ceiling.plane, -1.0)
                };
                (
                    (point.coords.push(plane.at(point)), plane.normal() * up),
                    strip.projection.inverse_depth(eye, direction, plane, span.rows.top),
                )
            }
            (_, Some(wall)) => {
                let normal = scene.level.walls[wall].curve.normal_at(point);
                lighting = lighting.facing(normal);
                ((point.coords.push(0.0), normal.push(0.0)), (1.0 / span.depth, 0.0))
            }
        };
        let mut glows = [ColumnLight::default(); MOST_LIGHTS];
        let count = lights_on_span(lights, eye, direction, plane, &mut glows);
        let slope = [strip.projection.slope(span.rows.top) as f32, -strip.projection.pixel_size[1] as f32];
        let stretch = direction.norm() as f32;
        let shine = LitSpan {
            inverse_depth: nearness as f32,
            per_row: per_row as f32,
            slope,
            stretch,
            lighting,
            lights: &glows[..count],
        };
        self.lanes.run(
            #[inline(always)]
            || paint::apply_lights(self.lanes, self.column(span), span.rows, &shine),
        );
    }

    /// Lays the fog over a span that is painted.
    pub fn apply_fog(&mut self, span: &Span) {
        let Self { scene, strip, fog: hazes, .. } = *self;
        let step = &strip.step(span);
        let haze = hazes[strip.slot(span.bundle, span.column)];
        let room = scene.sector_state(step);
        if room.fog.is_none() && haze == RayFog::CLEAR {
            return;
        }
        let (View { eye, .. }, direction) = self.ray(step.view, span);
        let on =
            |surface: &Flat| strip.projection.inverse_depth(eye, direction, &surface.plane, span.rows.top);
        let (nearness, per_row) = match span.kind {
            SurfaceKind::Floor => on(&room.floor),
            SurfaceKind::Ceiling => on(&room.ceiling),
            _ => (1.0 / span.depth, 0.0),
        };
        let mist = FoggedSpan {
            inverse_depth: nearness as f32,
            per_row: per_row as f32,
            entered: step.near as f32,
            halvings_per_depth: room.fog.map_or(0.0, |fog| (direction.norm() / fog.distance).min(1e9) as f32),
            color: room.fog.map_or(0, |fog| fog.color.pixel()),
            before: haze,
        };
        self.lanes.run(
            #[inline(always)]
            || paint::apply_fog(self.lanes, self.column(span), span.rows, &mist),
        );
    }
}
