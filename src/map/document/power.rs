//! Powers, which are items that do something while the player has them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::Notes;

/// What an item does while the player has it. A power ends with the map, unless it "absorbs".
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Power {
    /// If true, the item's count is the seconds that it has left, and runs down. Default: false.
    pub timed: Option<bool>,
    /// Makes the item armour: this fraction of any damage is taken from its count instead of from health.
    #[schemars(range(min = 0, max = 1))]
    pub absorbs: Option<f64>,
    /// The damage that the player is safe from.
    pub shields: Option<Shields>,
    /// The largest angle by which creatures misjudge their aim at the player, in degrees. Default: 0.
    #[schemars(range(min = 0, max = 180))]
    pub blurs: Option<f64>,
    /// The least brightness that any sector has, from 0 to 1. Default: 0.
    #[schemars(range(min = 0, max = 1))]
    pub brightens: Option<f64>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// The damage that a power keeps away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Shields {
    /// The "damage" of floors.
    Floors,
    /// All damage.
    All,
}
