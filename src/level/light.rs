//! A sector's light at each moment.

use crate::assets::Color;
use crate::geometry::heading;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub level: f32,
    /// Nothing for white.
    pub color: Option<Color>,
    pub effect: Option<Effect>,
    pub low: f32,
    /// In seconds.
    pub period: f32,
    /// Lights with the same seed waver alike.
    pub seed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Flicker,
    Pulse,
    Blink,
    Fail,
}

impl Light {
    /// Every effect starts at the full level.
    pub fn at(&self, seconds: f64) -> f32 {
        let rounds = seconds / f64::from(self.period);
        let luck = |per_round: f64| match (rounds * per_round) as i32 {
            0 => 0.0,
            moment => crate::assets::hash(moment, 0, self.seed),
        };
        let dimming = match self.effect {
            None => 0.0,
            Some(Effect::Flicker) => luck(10.0),
            Some(Effect::Pulse) => (0.5 - 0.5 * heading(360.0 * rounds).x) as f32,
            Some(Effect::Blink) => f32::from(rounds.fract() >= 0.2),
            Some(Effect::Fail) => f32::from(luck(8.0) > 0.85),
        };
        self.level + (self.low - self.level) * dimming
    }
}
