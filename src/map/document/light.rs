//! Sector lighting, point lights, the sun, and the settings of the lighting.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Id, Notes, Place, Repeat};

/// A sector's lighting: a brightness, or an object with a colour or an effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Light {
    /// The brightness, from 0 (black) to 1.
    Level(#[schemars(range(min = 0, max = 1))] f64),
    /// A brightness with a colour or an effect.
    Keys(Box<LightKeys>),
}

impl From<f64> for Light {
    fn from(level: f64) -> Self {
        Self::Level(level)
    }
}

/// A sector's brightness, light colour and lighting effect.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LightKeys {
    /// The brightness, from 0 (black) to 1. Default: 1.
    #[schemars(range(min = 0, max = 1))]
    pub level: Option<f64>,
    /// The light's colour, as "#rrggbb". Default: white.
    #[schemars(extend("format" = "color"))]
    pub color: Option<String>,
    /// How the brightness changes over time. Default: the light is steady.
    pub effect: Option<Effect>,
    /// The brightness that the effect dims the light to, from 0 to 1. Default: half of "level".
    #[schemars(range(min = 0, max = 1))]
    pub low: Option<f64>,
    /// The length of one cycle of the effect, in seconds. Default: 1.
    #[schemars(range(min = 0.01))]
    pub period: Option<f64>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// How a light's brightness changes over time, between its "level" and its "low".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Effect {
    /// The light wavers at random, like a fire.
    Flicker,
    /// The light fades smoothly down and up.
    Pulse,
    /// The light is bright for the first fifth of each period, and dim for the rest.
    Blink,
    /// The light cuts out at random, like a failing lamp.
    Fail,
}

/// A light that shines from one point, and adds to the sectors' own light.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PointLight {
    /// The name by which a trigger's "change" can switch, dim or recolour the light, with all its copies.
    pub id: Option<Id>,
    /// The light's position: x and y, with an optional z. Without a z, the light is halfway between the floor
    /// and the ceiling, but at most 2 m above the floor.
    pub at: Place,
    /// The light's colour, as "#rrggbb". Default: white.
    #[schemars(extend("format" = "color"))]
    pub color: Option<String>,
    /// The distance at which the light has faded to nothing, in map units. Default: 8 m.
    #[schemars(range(min = 0.0001))]
    pub reach: Option<f64>,
    /// The light's intensity. At 1, a surface right beside the light is fully lit. Default: 1.
    #[schemars(range(min = 0, max = 100))]
    pub strength: Option<f64>,
    /// How the intensity changes over time. Default: the light is steady.
    pub effect: Option<Effect>,
    /// The fraction of its intensity that the effect dims the light to, from 0 to 1. Default: 0.5.
    #[schemars(range(min = 0, max = 1))]
    pub low: Option<f64>,
    /// The length of one cycle of the effect, in seconds. Default: 1.
    #[schemars(range(min = 0.01))]
    pub period: Option<f64>,
    /// The id of the sector that contains the light, for places where sectors overlap. Default: the sector at
    /// the z of "at", or else the lowest.
    pub sector: Option<Id>,
    /// Makes copies of the light.
    pub repeat: Option<Box<Repeat>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A point light that each thing of a kind carries, or that a weapon flashes when it is fired.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CarriedLight {
    /// The light's height above the thing's feet, in map units. Default: four fifths of the way up its sprite.
    pub height: Option<f64>,
    /// The light's colour, as "#rrggbb". Default: white.
    #[schemars(extend("format" = "color"))]
    pub color: Option<String>,
    /// The distance at which the light has faded to nothing, in map units. Default: 8 m.
    #[schemars(range(min = 0.0001))]
    pub reach: Option<f64>,
    /// The light's intensity. At 1, a surface right beside the light is fully lit. Default: 1.
    #[schemars(range(min = 0, max = 100))]
    pub strength: Option<f64>,
    /// How the intensity changes over time. Default: the light is steady.
    pub effect: Option<Effect>,
    /// The fraction of its intensity that the effect dims the light to, from 0 to 1. Default: 0.5.
    #[schemars(range(min = 0, max = 1))]
    pub low: Option<f64>,
    /// The length of one cycle of the effect, in seconds. Default: 1.
    #[schemars(range(min = 0.01))]
    pub period: Option<f64>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// The sun, which shines in wherever sky is drawn, and adds to the sectors' own light.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Sun {
    /// The direction towards the sun, in degrees counter-clockwise from east. Default: 135.
    pub angle: Option<f64>,
    /// The sun's height above the horizon, in degrees. Default: 40.
    #[schemars(range(min = 0, max = 90))]
    pub elevation: Option<f64>,
    /// The sunlight's colour, as "#rrggbb". Default: white.
    #[schemars(extend("format" = "color"))]
    pub color: Option<String>,
    /// The sunlight's intensity. At 1, a surface that faces the sun is fully lit. Default: 1.
    #[schemars(range(min = 0, max = 100))]
    pub strength: Option<f64>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// The settings for bounced light, and for the sharpness of shadows.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Lighting {
    /// The number of times that light bounces between surfaces. From 1 up, the sky and glowing materials
    /// light their surroundings, and corners darken. Default: 0.
    #[schemars(range(min = 0, max = 16))]
    pub bounces: Option<u32>,
    /// The size of a lightmap texel near the eye, in map units. Smaller texels give sharper shadows, and take
    /// longer to appear. Sizes below 0.01 m or above 4 m act as those limits. Default: 0.0625 m.
    #[schemars(range(min = 0.0001))]
    pub detail: Option<f64>,
    /// With bounces, the factor on the light that the sky gives. Default: 1.
    #[schemars(range(min = 0, max = 100))]
    pub sky: Option<f64>,
    /// With bounces, the factor on the light that glowing materials give. Default: 1.
    #[schemars(range(min = 0, max = 100))]
    pub glow: Option<f64>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}
