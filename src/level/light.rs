//! Sector lights with their animated effects, and point lights.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use crate::assets::Color;
use crate::geometry::heading;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SectorLight {
    pub level: f32,
    /// The colour of the light. `None` means white.
    pub color: Option<Color>,
    pub effect: Option<LightEffect>,
    /// The lowest brightness that an effect such as flickering dims the light to.
    pub low: f32,
    /// The duration of one cycle of the effect, in seconds.
    pub period: f32,
    /// Lights with the same seed flicker in step with each other.
    pub seed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LightEffect {
    Flicker,
    Pulse,
    Blink,
    Fail,
}

impl SectorLight {
    /// Returns the light's brightness at a time, with its effect applied. Every effect starts undimmed.
    pub fn brightness_at(&self, seconds: f64) -> f32 {
        let cycles = seconds / f64::from(self.period);
        let noise = |changes_per_cycle: f64| match (cycles * changes_per_cycle) as i32 {
            0 => 0.0,
            change => crate::assets::hash(change, 0, self.seed),
        };
        let dimming = match self.effect {
            None => 0.0,
            Some(LightEffect::Flicker) => noise(10.0),
            Some(LightEffect::Pulse) => (0.5 - 0.5 * heading(360.0 * cycles).x) as f32,
            Some(LightEffect::Blink) => f32::from(cycles.fract() >= 0.2),
            Some(LightEffect::Fail) => f32::from(noise(8.0) > 0.85),
        };
        self.level + (self.low - self.level) * dimming
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    /// The light's position in the coordinates of the sector that it lights.
    pub position: Vector3<f64>,
    /// Where the map puts the light. This differs from `position` if the light shines through a link (a
    /// portal to a distant wall).
    pub real_position: Vector3<f64>,
    pub reach: f64,
    /// The intensity of red, green and blue, where 1 lights a surface fully.
    pub color: Vector3<f32>,
}
