//! The lighting model of all three renderers: a sector's light, which dims with distance, and point lights.

use nalgebra::Vector3;

use super::real::Real;
use crate::geometry::Vector;
use crate::level::{Material, PointLight, SectorState};

/// Red, green and blue: either a colour from 0 to 255, or factors that multiply a colour.
pub type Rgb = Vector3<f32>;

/// How a sector's light falls on one surface.
///
/// The brightness at some depth is `far + reach / depth`, clamped between `min` and `max`. This is the curve that Doom's
/// light tables follow, so imported levels look as their authors lit them.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceLight {
    far: f32,
    reach: f32,
    min: f32,
    max: f32,
    /// The factors for red, green and blue. `None` for white light.
    pub tint: Option<[f32; 3]>,
}

impl SurfaceLight {
    /// The light that leaves a surface exactly as bright as its texture.
    pub const FULL: Self = Self { far: 1.0, reach: 0.0, min: 1.0, max: 1.0, tint: None };
    const REACH_METRES: f32 = 1.25;
    /// The most that a surface brightens as the viewer comes close to it.
    const MAX_NEAR_GAIN: f32 = 0.73;

    #[inline]
    pub fn new(sector: &SectorState, units_per_metre: f64, material: &Material) -> Self {
        let far = 1.7 * sector.brightness.sqrt() - 0.83;
        // A glowing material keeps its own colour under coloured light.
        let tint = sector.light.color.map(|color| {
            color.0.map(|channel| material.glow + (1.0 - material.glow) * f32::from(channel) / 255.0)
        });
        Self {
            far,
            reach: Self::REACH_METRES * units_per_metre as f32,
            min: material.glow,
            max: (far + Self::MAX_NEAR_GAIN).at_most(1.0),
            tint,
        }
    }

    /// Adjusts the light for a wall's direction. As in Doom, walls that face east or west are brighter than those that
    /// face north or south, which makes corners visible.
    #[inline]
    pub fn on_wall(self, normal: Vector) -> Self {
        let north_south = (normal.y * normal.y) as f32;
        Self { far: self.far + 0.11 - 0.22 * north_south, max: self.max * (1.0 - 0.11 * north_south), ..self }
    }

    /// Returns the factors for red, green and blue at a depth. `wall_normal` is `None` for a floor, a ceiling or a sprite.
    #[inline]
    pub fn rgb(self, wall_normal: Option<Vector>, depth: f64) -> Rgb {
        let light = wall_normal.map_or(self, |normal| self.on_wall(normal));
        Rgb::from(self.tint.unwrap_or([1.0; 3])) * light.distance_curve(light.reach / depth as f32)
    }

    /// Returns the brightness from `1 / depth`, which is what the SIMD painters have at hand.
    #[inline(always)]
    pub fn at_inverse_depth<R: Real>(&self, inverse_depth: R) -> R {
        self.distance_curve(inverse_depth.constant(self.reach) * inverse_depth)
    }

    #[inline(always)]
    fn distance_curve<R: Real>(&self, reach_over_depth: R) -> R {
        let far = reach_over_depth.constant(self.far);
        (far + reach_over_depth).at_most(far.constant(self.max)).at_least(far.constant(self.min))
    }
}

/// Returns the fraction of a point light's strength that arrives at a surface. `relative_distance` is the distance to
/// the light divided by its reach, and `cosine` is that of the angle between the surface's normal and the light.
#[inline(always)]
pub fn point_light_falloff<R: Real>(relative_distance: R, cosine: R) -> R {
    let remaining = (cosine.constant(1.0) - relative_distance).at_least(cosine.constant(0.0));
    remaining * remaining * cosine
}

/// Returns the light that a point receives from a point light, ignoring shadows. Without a normal, the point is lit
/// equally from all sides, as a sprite is.
pub fn point_light_at(light: &PointLight, point: Vector3<f64>, normal: Option<Vector3<f64>>) -> Rgb {
    let offset = light.position - point;
    let distance = offset.norm();
    let cosine = normal.map_or(1.0, |normal| (normal.dot(&offset) / distance).max(0.0));
    light.color * point_light_falloff(distance / light.reach, cosine) as f32
}

/// Adds point lights, without shadows, to a sector's light. The sum is capped at the texture's own brightness.
pub fn add_point_lights(
    light: Rgb,
    lights: &[PointLight],
    point: Vector3<f64>,
    normal: Option<Vector3<f64>>,
) -> Rgb {
    lights
        .iter()
        .fold(light, |sum, light| sum + point_light_at(light, point, normal))
        .map(|gain| gain.min(1.0))
}
