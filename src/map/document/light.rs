//! The light of a sector.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::Notes;

/// How a sector is lit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Light {
    /// From 0 (black) to 1.
    Level(#[schemars(range(min = 0, max = 1))] f64),
    /// With a colour or an effect.
    Keys(Box<LightKeys>),
}

impl From<f64> for Light {
    fn from(level: f64) -> Self {
        Self::Level(level)
    }
}

/// A light in full.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LightKeys {
    /// From 0 (black) to 1. Default: 1.
    #[schemars(range(min = 0, max = 1))]
    pub level: Option<f64>,
    /// As "#rrggbb". Default: white.
    #[schemars(extend("format" = "color"))]
    pub color: Option<String>,
    /// How it changes with time. Default: it does not.
    pub effect: Option<Effect>,
    /// The level that the effect takes it to. Default: half its "level".
    #[schemars(range(min = 0, max = 1))]
    pub low: Option<f64>,
    /// The seconds of one round of the effect. Default: 1.
    #[schemars(range(min = 0.01))]
    pub period: Option<f64>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// How a light changes with time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Effect {
    /// It wavers at random, as a fire does.
    Flicker,
    /// It fades down and up.
    Pulse,
    /// It is on for a moment of each round.
    Blink,
    /// It drops out at random, as a failing lamp does.
    Fail,
}
