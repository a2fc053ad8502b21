//! Turns the light that arrives at a surface into the gains that multiply its texture.

use wide::f32x4;

use super::{Rgb, SurfaceLight};
use crate::geometry::Vector;
use crate::level::{Material, SectorState};
use crate::render::real::Real;

/// The brightness, as a fraction of white, above which a dark texture begins to roll off.
const MIN_KNEE: f32 = 0.75;
/// No gain exceeds this, because the fast renderer's fixed-point gains must be less than 8.
const MAX_GAIN: f32 = 7.9;

/// The light that arrives at a point. The first three lanes are red, green and blue, which add to the sector's light.
/// The fourth is the *ambient* term: the fraction of the sector's own light that is not occluded.
#[derive(Clone, Copy, Debug)]
pub struct Illumination(pub f32x4);

/// How one material in one sector responds to light.
#[derive(Clone, Copy)]
pub struct SurfaceResponse {
    sector_light: SurfaceLight,
    sector_tint: f32x4,
    /// The fraction of the surface's colour that is its own glow, and so ignores lights and shadows.
    glow: f32,
    /// The texture's brightest red, green and blue, from 0 to 1.
    highlight: f32x4,
    /// The brightness of the highlight above which the gain rolls off.
    knee: f32,
}

impl Illumination {
    /// The illumination that leaves only the sector's own light.
    pub const SECTOR_ONLY: Self = Self(f32x4::from_array([0.0, 0.0, 0.0, 1.0]));

    #[inline(always)]
    pub fn new(light: Rgb, ambient: f32) -> Self {
        Self(f32x4::from_array([light.x, light.y, light.z, ambient]))
    }

    #[inline(always)]
    pub fn plus(self, light: Rgb) -> Self {
        Self(self.0 + Self::new(light, 0.0).0)
    }

    #[inline(always)]
    pub fn times(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}

impl SurfaceResponse {
    #[inline]
    pub fn new(sector: &SectorState, units_per_metre: f64, material: &Material) -> Self {
        Self::with_light(SurfaceLight::new(sector, units_per_metre, material), material)
    }

    #[inline]
    pub fn with_light(sector_light: SurfaceLight, material: &Material) -> Self {
        let highlight = material.texture.highlight.factors().map(|channel| channel.max(1.0 / MAX_GAIN));
        Self {
            sector_light,
            sector_tint: Illumination::new(sector_light.tint.unwrap_or([1.0; 3]).into(), 0.0).0,
            glow: material.glow,
            highlight: Illumination::new(highlight, 0.0).0,
            knee: highlight.max().max(MIN_KNEE),
        }
    }

    /// Adjusts the sector's light for a wall's direction. `normal` is `None` for a floor, a ceiling or a sprite.
    #[inline]
    pub fn facing(self, normal: Option<Vector>) -> Self {
        Self {
            sector_light: normal.map_or(self.sector_light, |normal| self.sector_light.on_wall(normal)),
            ..self
        }
    }

    /// Returns the gains for red, green and blue at a depth.
    #[inline]
    pub fn rgb(&self, light: Illumination, depth: f64) -> Rgb {
        let [red, green, blue, _] = self.gains(light, 1.0 / depth as f32).to_array();
        Rgb::new(red, green, blue)
    }

    /// Returns the gains for red, green and blue in the first three lanes.
    ///
    /// Bright light would saturate one channel before the others, and so change the hue. Instead, all three gains are
    /// scaled down together, along a curve that starts at the knee and never quite brings the highlight to white.
    #[inline(always)]
    pub fn gains(&self, light: Illumination, inverse_depth: f32) -> f32x4 {
        let lit = 1.0 - self.glow;
        let ambient = self.glow + lit * light.0.as_array()[3];
        let gains =
            self.sector_tint * (self.sector_light.at_inverse_depth(inverse_depth) * ambient) + light.0 * lit;
        let [red, green, blue, _] = (gains * self.highlight).to_array();
        let peak = red.at_least(green).at_least(blue);
        if peak <= self.knee {
            return gains;
        }
        let excess = peak - self.knee;
        let headroom = 1.0 - self.knee;
        gains * ((self.knee * (excess + headroom) + headroom * excess) / ((excess + headroom) * peak))
    }
}

/// Multiplies a colour by its gains. A texel that is brighter than its texture's highlight may still saturate.
pub fn lit(color: Rgb, gains: Rgb) -> Rgb {
    color.component_mul(&gains).map(|channel| channel.min(255.0))
}
