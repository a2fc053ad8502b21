//! Finds the point lights that reach an opaque span, and applies them.

use nalgebra::Vector3;

use super::painter::SpanPainter;
use crate::geometry::Vector;
use crate::level::{Location, PointLight};
use crate::query::SurfaceKind;
use crate::render::fast::paint::{self, ColumnLight, Lanes, LitSpan};
use crate::render::fast::walk::{Span, Step};
use crate::render::lighting::SurfaceLight;

/// The most point lights that light one span. Any others are ignored.
const MAX_LIGHTS_PER_SPAN: usize = 12;

/// The plane of a lit surface.
struct SurfacePlane {
    point: Vector3<f64>,
    normal: Vector3<f64>,
}

impl<L: Lanes> SpanPainter<'_, L> {
    /// Applies sector light and point lights to a span that was painted at full brightness. `step` supplies the sector,
    /// the wall and the camera transform, and may come from any column of the same `SpanRun`.
    pub fn apply_lights(&mut self, step: &Step, span: &Span) {
        let Self { scene, strip, .. } = *self;
        let Some(material) = step.surface(span.kind).material(scene).filter(|material| !material.is_sky())
        else {
            return;
        };
        let sector = &scene.state.sectors[step.sector];
        let eye = &strip.view(step).eye;
        let direction = strip.view(step).direction(strip.k(span.column));
        let point = eye.at + direction * span.depth;
        let mut sector_light = SurfaceLight::new(sector, scene.level.scale, material);
        let (plane, (inverse_depth, per_row)) = match (span.kind, step.wall) {
            (SurfaceKind::Floor | SurfaceKind::Ceiling, _) | (_, None) => {
                let is_floor = span.kind == SurfaceKind::Floor;
                let (flat, facing) =
                    if is_floor { (&sector.floor.plane, 1.0) } else { (&sector.ceiling.plane, -1.0) };
                let plane =
                    SurfacePlane { point: point.coords.push(flat.at(point)), normal: flat.normal() * facing };
                (plane, strip.projection.inverse_depth(eye, direction, flat, span.rows.top))
            }
            (_, Some(wall)) => {
                let normal = scene.level.walls[wall].curve.normal_at(point);
                sector_light = sector_light.on_wall(normal);
                (
                    SurfacePlane { point: point.coords.push(0.0), normal: normal.push(0.0) },
                    (1.0 / span.depth, 0.0),
                )
            }
        };
        let mut lights = [ColumnLight::default(); MAX_LIGHTS_PER_SPAN];
        let count = find_lights(scene.level.lights_in(step.sector), eye, direction, plane, &mut lights);
        let lit = LitSpan {
            inverse_depth: inverse_depth as f32,
            inverse_depth_per_row: per_row as f32,
            slope: strip.projection.slope(span.rows.top) as f32,
            slope_per_row: -strip.projection.pixel_size[1] as f32,
            distance_per_depth: direction.norm() as f32,
            sector_light,
            lights: &lights[..count],
        };
        self.lanes.run(
            #[inline(always)]
            || paint::apply_lights(self.lanes, self.column(span), span.rows, &lit),
        );
    }
}

/// Fills `found` with the first lights that are in front of a plane and within reach of both the plane and a column's
/// ray. Returns how many it found.
#[inline(never)]
fn find_lights(
    lights: &[PointLight],
    eye: &Location,
    direction: Vector,
    plane: SurfacePlane,
    found: &mut [ColumnLight],
) -> usize {
    let direction = direction.normalize();
    let in_reach = lights.iter().filter_map(|light| {
        let offset = light.position.xy() - eye.at.coords;
        let aside = direction.perp(&offset);
        let plane_distance = plane.normal.dot(&(light.position - plane.point));
        (aside.abs() < light.reach && (0.0..light.reach).contains(&plane_distance)).then(|| ColumnLight {
            ahead: direction.dot(&offset) as f32,
            above: (light.position.z - eye.z) as f32,
            aside_squared: aside.powi(2) as f32,
            plane_distance: plane_distance as f32,
            inverse_reach: 1.0 / light.reach as f32,
            color: light.color.into(),
        })
    });
    found.iter_mut().zip(in_reach).map(|(slot, light)| *slot = light).count()
}
