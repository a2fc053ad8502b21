//! Computes the gains down one knot column of a lit surface. This is the optimised twin of `FrameLighting::on_surface`.
//!
//! The light is sampled in some rows, and interpolated between them. Near the edge of a shadow the samples are a little
//! less than a lightmap texel apart. Everywhere else the light is smooth, and they are four times as far apart.

use nalgebra::Vector3;
use wide::f32x4;

use super::row_mask::RowMask;
use crate::geometry::{Plane, Point, Vector};
use crate::level::{Material, Scene};
use crate::query::SurfaceKind;
use crate::render::fast::paint::{GainColumn, Lanes};
use crate::render::fast::walk::{Span, Step, Strip, View};
use crate::render::lighting::{ContactShadow, Illumination, MovingLight, SurfaceResponse};
use crate::render::lightmap::{Chart, FrameLighting, Sample, Sampler};
use crate::render::projection::Rows;
use crate::render::real::Real;

/// The greatest distance between two samples, in texels.
const SAMPLE_SPACING: f64 = 0.8;
/// Where the light is smooth, samples are this many times as far apart.
const SMOOTH_FACTOR: f64 = 4.0;
/// The most columns, and the most rows, from one sample to the next.
const MAX_KNOT_WIDTH: usize = 32;
const MAX_KNOT_HEIGHT: usize = 64;

/// The number of pixels from one sample to the next. Both are powers of two.
#[derive(Clone, Copy)]
pub struct Spacing {
    pub fine: usize,
    pub coarse: usize,
}

#[derive(Default)]
pub struct KnotBuffers {
    /// Whether the edges of shadows are left soft, because the picture is too faint or too rippled to show them.
    pub skips_detail: bool,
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
    min_spacing: Spacing,
}

/// A column of gains that is being computed.
struct Knot<'a> {
    gains: &'a mut GainColumn,
    /// The gains are computed for those of the `rows` that are `wanted`.
    rows: Rows,
    wanted: RowMask,
    /// The rows in which fine detail has been found.
    detail: RowMask,
    skips_detail: bool,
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
            min_spacing: Spacing {
                fine: power_of_two_below(texel_pixels / 4.0, 1, MAX_KNOT_WIDTH),
                coarse: power_of_two_below(texel_pixels / 2.0, 1, MAX_KNOT_WIDTH),
            },
        })
    }

    /// Returns the number of columns from a knot to the next.
    #[inline(always)]
    pub fn knot_width(&self, span: &Span) -> Spacing {
        let direction = self.view.direction(self.strip.k(span.column));
        let normal = self.sampler.shape.normal_at(self.view.eye.at + direction * span.depth);
        let foreshortening = if self.flat.is_some() { 1.0 } else { normal.dot(&direction).abs() };
        let texel = self.sampler.texel_sizes().at(span.depth * direction.norm());
        let texel_pixels = texel * self.strip.projection.columns_per_k * foreshortening / span.depth;
        Spacing::new(texel_pixels, self.min_spacing, MAX_KNOT_WIDTH)
    }

    /// Computes the gains for the rows of a span, or `only` for some of them. They may reach a little beyond the surface.
    /// Returns the rows in which the light has fine detail.
    #[inline(never)]
    pub fn fill(
        &mut self,
        lanes: impl Lanes,
        span: Span,
        only: Option<RowMask>,
        gains: &mut GainColumn,
    ) -> RowMask {
        let no_rows = RowMask::empty(self.strip.projection.rows.bottom);
        let mut wanted = no_rows;
        wanted.add(span.rows.top, span.rows.bottom - 1);
        let mut knot = Knot {
            gains,
            rows: span.rows,
            wanted: only.unwrap_or(wanted),
            detail: no_rows,
            skips_detail: self.buffers.skips_detail,
        };
        lanes.run(
            #[inline(always)]
            || {
                let direction = self.view.direction(self.strip.k(span.column));
                self.find_nearby(direction);
                match self.flat {
                    Some((plane, normal)) => self.fill_flat(span, direction, plane, normal, &mut knot),
                    None => self.fill_vertical(span, direction, &mut knot),
                }
            },
        );
        knot.detail
    }

    /// Lists the moving lights and the contact shadows that a column's ray passes near, as seen from above.
    #[inline(always)]
    fn find_nearby(&mut self, direction: Vector) {
        let KnotBuffers { strip_shadows, shadows, lights, .. } = &mut *self.buffers;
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
        knot: &mut Knot,
    ) {
        let projection = &self.strip.projection;
        let eye = self.view.eye;
        let (at_first_row, per_row) = projection.inverse_depth(&eye, direction, &plane, 0);
        let min_inverse_depth = 0.5 / span.depth;
        let inverse_depth_at =
            |row: i32| (at_first_row + per_row * f64::from(row)).at_least(min_inverse_depth);
        let length = direction.norm();
        let depth_scale = 1.0 / projection.facing.depth_scale.at(self.strip.k(span.column));
        let texels = self.sampler.texel_sizes();
        let min_spacing = self.min_spacing;
        let inverse_length = 1.0 / length;
        let rows_per_angle = 1.0 / per_row.abs();
        knot.sample_rows(
            #[inline(always)]
            |row| {
                let inverse_depth = inverse_depth_at(row);
                let texel_rows =
                    texels.angle_at(inverse_depth * inverse_length) * inverse_depth * rows_per_angle;
                Spacing::new(texel_rows, min_spacing, MAX_KNOT_HEIGHT)
            },
            #[inline(always)]
            |row| {
                let inverse_depth = inverse_depth_at(row);
                let depth = 1.0 / inverse_depth;
                let point = eye.at + direction * depth;
                let z = plane.at(point);
                let distance = depth * length;
                let Sample { light, mut has_detail } =
                    self.sampler.at(point, distance * distance + (z - eye.z) * (z - eye.z));
                let mut light = self.with_moving_lights(light, point.coords.push(z), normal);
                for shadow in &self.buffers.shadows {
                    light = light.times(shadow.factor_at(point));
                    has_detail |= shadow.is_near(point, SMOOTH_FACTOR / 2.0 * texels.at(distance));
                }
                (self.response.gains(light, (inverse_depth * depth_scale) as f32), has_detail)
            },
        )
    }

    #[inline(always)]
    fn fill_vertical(&mut self, span: Span, direction: Vector, knot: &mut Knot) {
        let projection = &self.strip.projection;
        let eye = self.view.eye;
        let point = eye.at + direction * span.depth;
        let normal = self.sampler.shape.normal_at(point);
        let response = self.response.facing(Some(normal));
        let along = self.sampler.shape.coordinates(point, 0.0).x;
        let distance = span.depth * direction.norm();
        let rise_per_row = span.depth * projection.pixel_size[1];
        let spacing = Spacing::new(
            self.sampler.texel_sizes().at(distance) / rise_per_row,
            self.min_spacing,
            MAX_KNOT_HEIGHT,
        );
        let inverse_depth =
            1.0 / (span.depth * projection.facing.depth_scale.at(self.strip.k(span.column))) as f32;
        knot.sample_rows(
            #[inline(always)]
            |_| spacing,
            #[inline(always)]
            |row| {
                let z = eye.z + (projection.horizon_row - f64::from(row)) * rise_per_row;
                let z = z.at_most(span.heights.top).at_least(span.heights.bottom);
                let sample =
                    self.sampler.at(Point::new(along, z), distance * distance + (z - eye.z) * (z - eye.z));
                let light = self.with_moving_lights(sample.light, point.coords.push(z), normal.push(0.0));
                (response.gains(light, inverse_depth), sample.has_detail)
            },
        )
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

impl Knot<'_> {
    /// Fills the wanted rows by sampling and interpolating. `sample` returns the gains in a row, and whether the light
    /// has fine detail there.
    #[inline(always)]
    fn sample_rows(
        &mut self,
        spacing_at: impl Fn(i32) -> Spacing,
        mut sample: impl FnMut(i32) -> (f32x4, bool),
    ) {
        for rows in self.wanted.ranges(self.rows) {
            let last_row = rows.bottom - 1;
            let mut top = rows.top;
            let (mut top_gains, mut top_has_detail) = sample(top);
            while top < last_row {
                let spacing = spacing_at(top);
                let bottom = next_multiple(top, spacing.coarse).min(last_row);
                let (bottom_gains, bottom_has_detail) = sample(bottom);
                if (top_has_detail | bottom_has_detail) & !self.skips_detail {
                    self.detail.add(top, bottom - 1);
                    while next_multiple(top, spacing.fine) < bottom {
                        let middle = next_multiple(top, spacing.fine);
                        let (gains, _) = sample(middle);
                        self.gains.ramp(Rows { top, bottom: middle }, top_gains, gains);
                        top = middle;
                        top_gains = gains;
                    }
                }
                self.gains.ramp(Rows { top, bottom }, top_gains, bottom_gains);
                top = bottom;
                top_gains = bottom_gains;
                top_has_detail = bottom_has_detail;
            }
            self.gains.set(top, top_gains);
        }
    }
}

impl Spacing {
    /// Returns the spacing for texels that are some pixels in size, kept between two limits.
    #[inline(always)]
    fn new(texel_pixels: f64, min: Self, max: usize) -> Self {
        let coarse = power_of_two_below(
            SMOOTH_FACTOR * SAMPLE_SPACING * texel_pixels,
            min.coarse,
            SMOOTH_FACTOR as usize * max,
        );
        Self { fine: (coarse / SMOOTH_FACTOR as usize).max(min.fine), coarse: coarse.min(max) }
    }
}

/// Rounds a number of pixels down to a power of two between two others. Samples at multiples of powers of two line up
/// from one knot to the next, so the light does not shimmer between them.
#[inline(always)]
fn power_of_two_below(pixels: f64, min: usize, max: usize) -> usize {
    1 << (pixels.at_most(max as f64).at_least(min as f64) as u32 | 1).ilog2()
}

/// Returns the first multiple of a power of two that is greater than `row`.
#[inline(always)]
fn next_multiple(row: i32, power_of_two: usize) -> i32 {
    (row | (power_of_two as i32 - 1)) + 1
}
