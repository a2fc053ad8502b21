//! A sector's own light, which is the same all over the sector and dims with distance from the viewer.

use super::Rgb;
use crate::geometry::Vector;
use crate::level::{Material, SectorState};
use crate::render::real::Real;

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
    pub const FULL: Self = Self::constant(1.0);
    const REACH_METRES: f32 = 1.25;
    /// The most that a surface brightens as the viewer comes close to it.
    const MAX_NEAR_GAIN: f32 = 0.73;

    /// Returns white light that has the same brightness at any depth.
    pub const fn constant(brightness: f32) -> Self {
        Self { far: brightness, reach: 0.0, min: brightness, max: brightness, tint: None }
    }

    #[inline]
    pub fn new(sector: &SectorState, units_per_metre: f64, material: &Material) -> Self {
        Self::with_brightness(sector.brightness, sector, units_per_metre, material)
    }

    /// Works like [`new`](Self::new), with another brightness than the one that the sector has at this moment.
    #[inline]
    pub fn with_brightness(
        brightness: f32,
        sector: &SectorState,
        units_per_metre: f64,
        material: &Material,
    ) -> Self {
        let far = 1.7 * brightness.sqrt() - 0.83;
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

    /// Adjusts the light for a view whose depths have to be multiplied by `scale`. See `DepthScale`.
    #[inline]
    pub fn with_depth_scale(self, scale: f64) -> Self {
        Self { reach: self.reach / scale as f32, ..self }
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
