//! The fog that builds up along a ray as it crosses sectors.

use super::lighting::Rgb;
use super::limits::MAX_LINKS;
use crate::level::Fog;

/// The fog between the eye and a point. A colour at that point reaches the eye as `color * transmittance + inscatter`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayFog {
    /// The fraction of light that gets through the fog.
    pub transmittance: f32,
    /// The colour that the fog itself adds, from 0 to 255.
    pub inscatter: Rgb,
}

impl RayFog {
    pub const CLEAR: Self = Self { transmittance: 1.0, inscatter: Rgb::new(0.0, 0.0, 0.0) };

    /// Returns the fog after the ray has travelled a further `length` through a sector.
    pub fn after(self, sector_fog: Option<Fog>, length: f64) -> Self {
        let Some(fog) = sector_fog else { return self };
        let transmittance = self.transmittance * libm::exp2f((-length.max(0.0) / fog.distance) as f32);
        let color = Rgb::from(fog.color.0.map(f32::from));
        Self { transmittance, inscatter: self.inscatter + color * (self.transmittance - transmittance) }
    }

    /// Returns whether a ray has passed so many links and mirrors that it has begun to fade to black. The fade hides
    /// the point where the ray reaches its limit.
    pub fn is_fading(links_crossed: u32) -> bool {
        links_crossed > MAX_LINKS / 2
    }

    /// Returns the fog just beyond a link or mirror. `links_crossed` includes that link.
    pub fn after_link(self, links_crossed: u32) -> Self {
        if !Self::is_fading(links_crossed) {
            return self;
        }
        let links_left = (MAX_LINKS + 1).saturating_sub(links_crossed) as f32;
        Self { transmittance: self.transmittance * (links_left / (links_left + 1.0)), ..self }
    }

    /// Returns a colour as the eye sees it through the fog. The colour is already multiplied by `alpha`.
    pub fn apply(&self, color: Rgb, alpha: f32) -> Rgb {
        color * self.transmittance + self.inscatter * alpha
    }
}
