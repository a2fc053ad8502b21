//! Applies sector light and point lights to a span that has been painted at full brightness.

use super::common::{UNIT_GAIN, as_vectors};
use super::lanes::{LANES, Lanes};
use crate::render::lighting::{SurfaceLight, point_light_falloff};
use crate::render::projection::Rows;
use crate::render::real::Real;

/// A point light's position relative to the vertical plane that contains one column's ray.
#[derive(Clone, Copy, Default)]
pub struct ColumnLight {
    /// The light's horizontal distance from the eye along the ray.
    pub ahead: f32,
    /// The light's height above the eye.
    pub above: f32,
    /// The square of the light's distance to the side of the ray.
    pub aside_squared: f32,
    /// The light's distance from the plane of the lit surface.
    pub plane_distance: f32,
    pub inverse_reach: f32,
    pub color: [f32; 3],
}

pub struct LitSpan<'a> {
    /// `1 / depth` in the span's first row, and its change from row to row.
    pub inverse_depth: f32,
    pub inverse_depth_per_row: f32,
    /// The slope of the first row's line of sight, and its change from row to row.
    pub slope: f32,
    pub slope_per_row: f32,
    /// The horizontal distance along the column's ray for each unit of depth.
    pub distance_per_depth: f32,
    pub sector_light: SurfaceLight,
    pub lights: &'a [ColumnLight],
}

#[inline(always)]
pub fn apply_lights<L: Lanes>(l: L, column: &mut [u32], rows: Rows, span: &LitSpan) {
    let one = l.splat_f(1.0);
    let sector_light = span.sector_light;
    let tint = sector_light.tint.unwrap_or([1.0; 3]);
    let mut inverse_depth = l.ramp(span.inverse_depth, span.inverse_depth_per_row);
    let mut slope = l.ramp(span.slope, span.slope_per_row);
    as_vectors(
        column,
        rows,
        #[inline(always)]
        |vectors| {
            for pixels in vectors {
                let depth = one / inverse_depth;
                let brightness = sector_light.at_inverse_depth(inverse_depth);
                let mut total = [brightness * tint[0], brightness * tint[1], brightness * tint[2]];
                for light in span.lights {
                    let ahead = depth * span.distance_per_depth - light.ahead;
                    let above = depth * slope - light.above;
                    let distance = l.sqrt(ahead * ahead + above * above + light.aside_squared);
                    let cosine = (l.splat_f(light.plane_distance) / distance).at_most(one);
                    let falloff = point_light_falloff(distance * light.inverse_reach, cosine);
                    for (total, channel) in total.iter_mut().zip(light.color) {
                        *total = *total + falloff * channel;
                    }
                }
                let [red, green, blue] = total;
                let gains = [
                    l.gain(red.at_most(one) * UNIT_GAIN),
                    l.gain(green.at_most(one) * UNIT_GAIN),
                    l.gain(blue.at_most(one) * UNIT_GAIN),
                ];
                l.store(pixels, l.tint(l.load(pixels), gains));
                inverse_depth = inverse_depth + span.inverse_depth_per_row * LANES as f32;
                slope = slope + span.slope_per_row * LANES as f32;
            }
        },
    );
}
