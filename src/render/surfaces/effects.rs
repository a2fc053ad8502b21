//! Point lights and fog, on spans that are painted.

use super::Brush;
use crate::cast::{Part, Span, Step, View};
use crate::level::Surface;
use crate::render::light::{Haze, Lighting, gather_glows};
use crate::render::paint::{self, Glow, Lanes, Mist, Shine};

impl<L: Lanes> Brush<'_, L> {
    /// Lights a span in a sector that point lights reach. The step is any of its run.
    pub fn shine(&mut self, step: &Step, span: &Span) {
        /// Of those that touch one span.
        const MOST_LIGHTS: usize = 12;
        let Self { scene, strip, .. } = *self;
        let (room, lights) = (scene.room(step), scene.level.lights_in(step.sector));
        let Some(material) = scene.material(step, span.part).filter(|material| !material.is_sky()) else {
            return;
        };
        let (View { eye, .. }, direction) = self.ray(step.view, span);
        let (point, mut lighting) =
            (eye.at + direction * span.depth, Lighting::new(room, scene.level.scale, material));
        let (plane, (nearness, per_row)) = match (span.part, step.wall) {
            (Part::Floor | Part::Ceiling, _) | (_, None) => {
                let (plane, up) = if span.part == Part::Floor {
                    (&room.floor.plane, 1.0)
                } else {
                    (&room.ceiling.plane, -1.0)
                };
                (
                    (point.coords.push(plane.at(point)), plane.normal() * up),
                    strip.lens.nearness(eye, direction, plane, span.rows.top),
                )
            }
            (_, Some(wall)) => {
                let normal = scene.level.walls[wall].curve.normal_at(point);
                lighting = lighting.facing(normal);
                ((point.coords.push(0.0), normal.push(0.0)), (1.0 / span.depth, 0.0))
            }
        };
        let mut glows = [Glow::default(); MOST_LIGHTS];
        let count = gather_glows(lights, eye, direction, plane, &mut glows);
        let (slope, stretch) =
            ([strip.lens.slope(span.rows.top) as f32, -strip.lens.pixel[1] as f32], direction.norm() as f32);
        let shine = Shine {
            nearness: nearness as f32,
            per_row: per_row as f32,
            slope,
            stretch,
            lighting,
            glows: &glows[..count],
        };
        self.lanes.run(
            #[inline(always)]
            || paint::shine(self.lanes, self.column(span), span.rows, &shine),
        );
    }

    /// Lays the fog over a span that is painted.
    pub fn mist(&mut self, span: &Span) {
        let Self { scene, strip, hazes, .. } = *self;
        let (step, haze) = (&strip.step(span), hazes[strip.slot(span.bundle, span.column)]);
        let room = scene.room(step);
        if room.fog.is_none() && haze == Haze::CLEAR {
            return;
        }
        let (View { eye, .. }, direction) = self.ray(step.view, span);
        let on = |surface: &Surface| strip.lens.nearness(eye, direction, &surface.plane, span.rows.top);
        let (nearness, per_row) = match span.part {
            Part::Floor => on(&room.floor),
            Part::Ceiling => on(&room.ceiling),
            _ => (1.0 / span.depth, 0.0),
        };
        let mist = Mist {
            nearness: nearness as f32,
            per_row: per_row as f32,
            entered: step.near as f32,
            halvings_per_depth: room.fog.map_or(0.0, |fog| (direction.norm() / fog.distance).min(1e9) as f32),
            color: room.fog.map_or(0, |fog| fog.color.pixel()),
            before: haze,
        };
        self.lanes.run(
            #[inline(always)]
            || paint::mist(self.lanes, self.column(span), span.rows, &mist),
        );
    }
}
