//! Computes the gains down one knot column of a lit surface. This is the optimised twin of `FrameLighting::on_surface`.
//!
//! The light is sampled at rows that are a little less than a lightmap texel apart, and interpolated between them.

use nalgebra::Vector3;

use crate::geometry::{Plane, Point, Vector};
use crate::level::{Material, Scene};
use crate::query::SurfaceKind;
use crate::render::fast::paint::GainColumn;
use crate::render::fast::walk::{Span, Step, Strip, View};
use crate::render::lighting::{ContactShadow, Illumination, MovingLight, SurfaceResponse};
use crate::render::lightmap::{Chart, FrameLighting, Sampler};
use crate::render::real::Real;

/// The greatest distance between two samples, in texels.
const SAMPLE_SPACING: f64 = 0.8;
/// The most columns, and the most rows, from one sample to the next.
const MAX_KNOT_WIDTH: usize = 16;
const MAX_KNOT_HEIGHT: usize = 32;

#[derive(Default)]
pub struct KnotBuffers {
    /// The contact shadows that the strip can see on the current floor.
    strip_shadows: Vec<ContactShadow>,
    /// The contact shadows and the moving lights that the current column passes near.
    shadows: Vec<ContactShadow>,
    lights: Vec<MovingLight>,
}

/// One surface in one sector, as one strip sees it.
pub struct LitSurface<'a> {
    strip: &'a Strip,
    view: &'a View,
    sampler: Sampler<'a>,
    response: SurfaceResponse,
    /// The plane and the normal of a floor or ceiling.
    flat: Option<(Plane, Vector3<f64>)>,
    moving_lights: &'a [MovingLight],
    buffers: &'a mut KnotBuffers,
    /// However much a surface is foreshortened, samples are at least this many pixels apart.
    min_spacing: usize,
}

impl<'a> LitSurface<'a> {
    /// Returns `None` for a surface that has no lightmap.
    pub fn new(
        scene: Scene<'a>,
        lighting: FrameLighting<'a>,
        strip: &'a Strip,
        step: &Step,
        kind: SurfaceKind,
        material: &Material,
        buffers: &'a mut KnotBuffers,
    ) -> Option<Self> {
        let view = strip.view(step);
        let sector = &scene.state.sectors[step.sector];
        buffers.strip_shadows.clear();
        if kind == SurfaceKind::Floor && !sector.things.is_empty() {
            let [left, right] =
                [0, strip.columns.len() - 1].map(|column| view.direction(strip.k(column)).normalize());
            let is_in_strip = |shadow: &ContactShadow| {
                let [left, right] = [left, right].map(|edge| edge.perp(&(shadow.centre - view.eye.at)));
                left.min(right) < shadow.radius && left.max(right) > -shadow.radius
            };
            buffers.strip_shadows.extend(ContactShadow::on_floor(scene, step.sector).filter(is_in_strip));
        }
        let texel_pixels = lighting.texel_angle() * strip.projection.columns_per_k;
        Some(Self {
            strip,
            view,
            sampler: lighting.sampler(scene, Chart::of(scene, step.surface(kind), view.eye.at)?),
            response: SurfaceResponse::new(sector, scene.level.scale, material),
            flat: match kind {
                SurfaceKind::Floor => Some((sector.floor.plane, sector.floor.plane.normal())),
                SurfaceKind::Ceiling => Some((sector.ceiling.plane, -sector.ceiling.plane.normal())),
                _ => None,
            },
            moving_lights: lighting.moving.in_sector(step.sector),
            buffers,
            min_spacing: power_of_two_spacing(texel_pixels / 3.0, 1, MAX_KNOT_WIDTH),
        })
    }

    /// Returns the number of columns from a knot to the next, which is a power of two.
    #[inline(always)]
    pub fn knot_width(&self, span: &Span) -> usize {
        let direction = self.view.direction(self.strip.k(span.column));
        let foreshortening = match &self.sampler.shape.curve {
            Some(curve) => curve.normal_at(self.view.eye.at + direction * span.depth).dot(&direction).abs(),
            None => 1.0,
        };
        let texel = self.sampler.texel_size_at(span.depth * direction.norm());
        let texel_pixels = texel * self.strip.projection.columns_per_k * foreshortening / span.depth;
        power_of_two_spacing(SAMPLE_SPACING * texel_pixels, self.min_spacing, MAX_KNOT_WIDTH)
    }

    /// Computes the gains for the rows of a span. They may reach a little beyond the surface.
    #[inline(always)]
    pub fn fill(&mut self, span: Span, gains: &mut GainColumn) {
        let direction = self.view.direction(self.strip.k(span.column));
        self.find_nearby(direction);
        match self.flat {
            Some((plane, normal)) => self.fill_flat(span, direction, plane, normal, gains),
            None => self.fill_vertical(span, direction, gains),
        }
    }

    /// Lists the moving lights and the contact shadows that a column's ray passes near, as seen from above.
    #[inline(always)]
    fn find_nearby(&mut self, direction: Vector) {
        let KnotBuffers { strip_shadows, shadows, lights } = &mut *self.buffers;
        let is_near = |centre: Point, radius: f64| {
            direction.perp(&(centre - self.view.eye.at)).powi(2) < radius * radius * direction.norm_squared()
        };
        shadows.clear();
        shadows.extend(strip_shadows.iter().filter(|shadow| is_near(shadow.centre, shadow.radius)));
        lights.clear();
        lights.extend(
            self.moving_lights
                .iter()
                .filter(|moving| is_near(moving.light.position.xy().into(), moving.light.reach)),
        );
    }

    #[inline(always)]
    fn fill_flat(
        &mut self,
        span: Span,
        direction: Vector,
        plane: Plane,
        normal: Vector3<f64>,
        gains: &mut GainColumn,
    ) {
        let projection = &self.strip.projection;
        let eye = self.view.eye;
        let (at_first_row, per_row) = projection.inverse_depth(&eye, direction, &plane, 0);
        let min_inverse_depth = 0.5 / span.depth;
        let length = direction.norm();
        let rows_per_texel = SAMPLE_SPACING / (per_row.abs() * length);
        let depth_scale = 1.0 / projection.facing.depth_scale.at(self.strip.k(span.column));
        gains.fill(
            span.rows,
            #[inline(always)]
            |row| {
                let inverse_depth = (at_first_row + per_row * f64::from(row)).at_least(min_inverse_depth);
                let depth = 1.0 / inverse_depth;
                let point = eye.at + direction * depth;
                let z = plane.at(point);
                let distance = depth * length;
                let mut light = self.sampler.at(point, distance * distance + (z - eye.z) * (z - eye.z));
                light = self.with_moving_lights(light, point.coords.push(z), normal);
                for shadow in &self.buffers.shadows {
                    light = light.times(shadow.factor_at(point));
                }
                let spacing =
                    self.sampler.texel_size_at(distance) * rows_per_texel * inverse_depth * inverse_depth;
                let height = power_of_two_spacing(spacing, self.min_spacing, MAX_KNOT_HEIGHT);
                (self.response.gains(light, (inverse_depth * depth_scale) as f32), next_multiple(row, height))
            },
        );
    }

    #[inline(always)]
    fn fill_vertical(&mut self, span: Span, direction: Vector, gains: &mut GainColumn) {
        let projection = &self.strip.projection;
        let eye = self.view.eye;
        let point = eye.at + direction * span.depth;
        let normal = self.sampler.shape.curve.map_or(Vector::zeros(), |curve| curve.normal_at(point));
        let response = self.response.facing(Some(normal));
        let along = self.sampler.shape.coordinates(point, 0.0).x;
        let distance = span.depth * direction.norm();
        let rise_per_row = span.depth * projection.pixel_size[1];
        let spacing = SAMPLE_SPACING * self.sampler.texel_size_at(distance) / rise_per_row;
        let height = power_of_two_spacing(spacing, self.min_spacing, MAX_KNOT_HEIGHT);
        let inverse_depth =
            1.0 / (span.depth * projection.facing.depth_scale.at(self.strip.k(span.column))) as f32;
        gains.fill(
            span.rows,
            #[inline(always)]
            |row| {
                let z = eye.z + (projection.horizon_row - f64::from(row)) * rise_per_row;
                let z = z.at_most(span.heights.top).at_least(span.heights.bottom);
                let light =
                    self.sampler.at(Point::new(along, z), distance * distance + (z - eye.z) * (z - eye.z));
                let light = self.with_moving_lights(light, point.coords.push(z), normal.push(0.0));
                (response.gains(light, inverse_depth), next_multiple(row, height))
            },
        );
    }

    #[inline(always)]
    fn with_moving_lights(
        &self,
        mut light: Illumination,
        point: Vector3<f64>,
        normal: Vector3<f64>,
    ) -> Illumination {
        for moving in &self.buffers.lights {
            light = light.plus(moving.at(point, Some(normal)));
        }
        light
    }
}

/// Rounds a number of pixels down to a power of two between two others. Samples at multiples of powers of two line up
/// from one knot to the next, so the light does not shimmer between them.
#[inline(always)]
fn power_of_two_spacing(pixels: f64, min: usize, max: usize) -> usize {
    1 << (pixels.at_most(max as f64).at_least(min as f64) as u32 | 1).ilog2()
}

/// Returns the first multiple of a power of two that is greater than `row`.
#[inline(always)]
fn next_multiple(row: i32, power_of_two: usize) -> i32 {
    (row | (power_of_two as i32 - 1)) + 1
}
