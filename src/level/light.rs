//! A sector's light at each moment, and point lights.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use crate::assets::Color;
use crate::geometry::heading;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SectorLight {
    pub level: f32,
    /// Nothing for white.
    pub color: Option<Color>,
    pub effect: Option<LightEffect>,
    pub low: f32,
    /// In seconds.
    pub period: f32,
    /// Lights with the same seed waver alike.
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
    /// Every effect starts at the full level.
    pub fn brightness_at(&self, seconds: f64) -> f32 {
        let rounds = seconds / f64::from(self.period);
        let luck = |per_round: f64| match (rounds * per_round) as i32 {
            0 => 0.0,
            moment => crate::assets::hash(moment, 0, self.seed),
        };
        let dimming = match self.effect {
            None => 0.0,
            Some(LightEffect::Flicker) => luck(10.0),
            Some(LightEffect::Pulse) => (0.5 - 0.5 * heading(360.0 * rounds).x) as f32,
            Some(LightEffect::Blink) => f32::from(rounds.fract() >= 0.2),
            Some(LightEffect::Fail) => f32::from(luck(8.0) > 0.85),
        };
        self.level + (self.low - self.level) * dimming
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    pub position: Vector3<f64>,
    /// Where it really is, which beyond a link is elsewhere.
    pub real_position: Vector3<f64>,
    pub reach: f64,
    /// Red, green and blue; 1 lights a surface fully.
    pub color: Vector3<f32>,
}
