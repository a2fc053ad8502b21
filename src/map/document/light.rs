//! The light of a sector, and point lights.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Id, Notes, Place, Repeat};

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

/// A light that shines from one point, on top of the sectors' own.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PointLight {
    /// x and y, and perhaps z. Without a z it is half way up to the ceiling, or 2 m if that is less.
    pub at: Place,
    /// As "#rrggbb". Default: white.
    #[schemars(extend("format" = "color"))]
    pub color: Option<String>,
    /// It fades to nothing over this distance. Default: 8 m.
    #[schemars(range(min = 0.0001))]
    pub reach: Option<f64>,
    /// At 1, it lights what is right beside it fully. Default: 1.
    #[schemars(range(min = 0, max = 100))]
    pub strength: Option<f64>,
    /// Where sectors overlap, the one that it is in. Default: by z, else the lowest.
    pub sector: Option<Id>,
    /// Makes copies.
    pub repeat: Option<Box<Repeat>>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}
