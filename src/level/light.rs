//! The sources of light: sector lights, point lights and the sun, with the effects that animate them.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::{DimmerId, Location, WeaponId};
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
    /// The dimmer whose factors multiply `color`, if the light can change during play.
    pub dimmer: Option<DimmerId>,
}

/// The part of a point light that can change during play. Light is linear, so a change of a dimmer only scales light
/// that has already been computed, and no ray has to be traced again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dimmer {
    /// The fraction of the light's strength that is switched on.
    pub level: f32,
    pub color: Color,
    pub effect: Option<LightEffect>,
    /// The fraction of `level` that the effect dims the light to.
    pub low: f32,
    /// The duration of one cycle of the effect, in seconds.
    pub period: f32,
    pub seed: u32,
}

/// What a trigger changes of a dimmer. A field that is `None` stays as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct DimmerChange {
    pub level: Option<f32>,
    pub color: Option<Color>,
    pub effect: Option<LightEffect>,
    pub low: Option<f32>,
    pub period: Option<f32>,
}

/// The point light that each thing of a kind carries, or that a weapon flashes when it is fired.
#[derive(Clone, Copy, Debug)]
pub struct CarriedLight {
    /// The light's height above the thing's feet.
    pub height: f64,
    pub reach: f64,
    pub strength: f32,
    pub dimmer: Dimmer,
}

/// A muzzle flash: the brief light of a weapon that has just been fired.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Flash {
    pub location: Location,
    pub weapon: WeaponId,
    /// The value of `LevelState::seconds` when the weapon was fired.
    pub start: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Sun {
    /// The unit vector towards the sun.
    pub direction: Vector3<f64>,
    /// The intensity of red, green and blue, where 1 fully lights a surface that faces the sun.
    pub color: Vector3<f32>,
}

impl LightEffect {
    /// Returns how far the effect has dimmed a light after some cycles, from 0 to 1. Every effect starts undimmed.
    fn dimming(self, cycles: f64, seed: u32) -> f32 {
        let noise = |changes_per_cycle: f64| match (cycles * changes_per_cycle) as i32 {
            0 => 0.0,
            change => crate::assets::hash(change, 0, seed),
        };
        match self {
            Self::Flicker => noise(10.0),
            Self::Pulse => (0.5 - 0.5 * heading(360.0 * cycles).x) as f32,
            Self::Blink => f32::from(cycles.fract() >= 0.2),
            Self::Fail => f32::from(noise(8.0) > 0.85),
        }
    }

    /// Returns the mean of [`dimming`](Self::dimming) over a long time.
    fn mean_dimming(self) -> f32 {
        match self {
            Self::Flicker | Self::Pulse => 0.5,
            Self::Blink => 0.8,
            Self::Fail => 0.15,
        }
    }
}

impl SectorLight {
    /// Returns the light's brightness at a time, with its effect applied.
    pub fn brightness_at(&self, seconds: f64) -> f32 {
        let cycles = seconds / f64::from(self.period);
        let dimming = self.effect.map_or(0.0, |effect| effect.dimming(cycles, self.seed));
        self.level + (self.low - self.level) * dimming
    }
}

impl Dimmer {
    /// The dimmer that leaves a light unchanged.
    pub const FULL: Self =
        Self { level: 1.0, color: Color::hex(0xffffff), effect: None, low: 0.5, period: 1.0, seed: 0 };

    /// Returns the factors for red, green and blue at a time.
    pub fn factors_at(&self, seconds: f64) -> Vector3<f32> {
        let cycles = seconds / f64::from(self.period);
        self.factors(self.effect.map_or(0.0, |effect| effect.dimming(cycles, self.seed)))
    }

    /// Returns the mean of [`factors_at`](Self::factors_at) over a long time.
    pub fn mean_factors(&self) -> Vector3<f32> {
        self.factors(self.effect.map_or(0.0, LightEffect::mean_dimming))
    }

    fn factors(&self, dimming: f32) -> Vector3<f32> {
        self.color.factors() * self.level * (1.0 + (self.low - 1.0) * dimming)
    }

    pub fn changed(self, change: DimmerChange) -> Self {
        Self {
            level: change.level.unwrap_or(self.level),
            color: change.color.unwrap_or(self.color),
            effect: change.effect.or(self.effect),
            low: change.low.unwrap_or(self.low),
            period: change.period.unwrap_or(self.period),
            seed: self.seed,
        }
    }
}

impl Flash {
    pub const SECONDS: f64 = 0.12;
}

impl Sun {
    /// Returns the unit vector towards a sun, from its angle counter-clockwise from east and its elevation in degrees.
    pub fn direction_of(angle: f64, elevation: f64) -> Vector3<f64> {
        let tilt = heading(elevation);
        (heading(angle) * tilt.x).push(tilt.y)
    }
}
