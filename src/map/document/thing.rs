//! The things that a map places, or that a trigger spawns.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Hook, Id, Notes, Place, Repeat, Several};

/// A creature, pick-up or piece of scenery that stands in a sector and is drawn as a sprite.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Thing {
    /// The type of thing: a name from "kinds", a built-in kind, or any material to draw as a plain sprite.
    #[schemars(extend("format" = "kind"))]
    pub kind: String,
    /// The thing's position: x and y, with an optional z for its feet. Without a z, the thing stands on the
    /// floor.
    pub at: Place,
    /// The direction that the thing faces, in degrees counter-clockwise from east. Default: 0.
    pub angle: Option<f64>,
    /// If true, this creature ignores noise and waits until it sees the player. Default: false.
    pub ambush: Option<bool>,
    /// The triggers that fire when the thing is picked up, killed, used or shot.
    pub trigger: Option<Several<Hook>>,
    /// The id of the sector that contains the thing, for places where sectors overlap. Default: the sector at
    /// the z of "at", or else the lowest.
    pub sector: Option<Id>,
    /// Makes copies of the thing.
    pub repeat: Option<Box<Repeat>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}
