//! What moves: floors, ceilings, doors, lifts and push walls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Id, MaterialName, Notes, Outline, Several, Skin};

/// Sends the floors or the ceilings of some sectors to a height.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Move {
    /// The ids or groups of the sectors.
    pub target: Several<Id>,
    /// Where their floors go.
    pub floor: Option<Height>,
    /// Where their ceilings go.
    pub ceiling: Option<Height>,
    /// Units a second. Default: 1 m/s.
    #[schemars(range(min = 0.0001))]
    pub speed: Option<f64>,
    /// The seconds after which they go back. Default: they stay.
    #[schemars(range(min = 0))]
    pub wait: Option<f64>,
    /// Where they go back to. Default: where they started.
    pub back: Option<Height>,
    /// They go to and fro until they are stopped. Default: false.
    pub forever: Option<bool>,
    /// What they do about a body in the way. Default: "stop".
    pub blocked: Option<Blocked>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A height to move to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Height {
    /// An absolute height.
    Absolute(f64),
    /// The height of something, as it is when the move starts.
    Of(Datum),
    /// So much above the height of something.
    Relative(Box<Relative>),
}

/// So much above the height of something, as it is when the move starts.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Relative {
    /// What it is measured from. Default: where it is.
    pub of: Option<Datum>,
    /// How much higher; negative for lower.
    pub plus: f64,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A height of a sector, or of its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Datum {
    /// Its own floor.
    Floor,
    /// Its own ceiling.
    Ceiling,
    /// The lowest of its neighbours' floors and its own.
    LowestFloor,
    /// The highest of its neighbours' floors.
    HighestFloor,
    /// The nearest neighbouring floor above its own.
    NextFloorUp,
    /// The nearest neighbouring floor below its own.
    NextFloorDown,
    /// The lowest of its neighbours' ceilings.
    LowestCeiling,
    /// The highest of its neighbours' ceilings.
    HighestCeiling,
}

/// What a mover does about a body in its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Blocked {
    /// It waits for the body to leave.
    Stop,
    /// It turns round.
    Reopen,
    /// It presses, and hurts.
    Crush,
}

/// How a door works.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Door {
    /// What it is made of. Default: "door".
    pub material: Option<MaterialName>,
    /// In an opening or on a panel: it slides aside with its texture, and does not rise. Default: false.
    pub slides: Option<bool>,
    /// How it is worked.
    #[serde(flatten)]
    pub drive: Drive,
}

/// How a lift works.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Lift {
    /// Where its floor goes. Default: to the lowest floor beside it; or if it is the lowest, to the highest.
    pub to: Option<Height>,
    /// How it is worked.
    #[serde(flatten)]
    pub drive: Drive,
}

/// The keys that doors, lifts and push walls share.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Drive {
    /// The item that the player must have to use it, or a list of which any will do.
    pub key: Option<Several<String>>,
    /// Only a trigger's "open" starts it. Default: false.
    pub remote: Option<bool>,
    /// Units a second. Default: 3 m/s for a door, 2 for a lift, and 1 for a push wall.
    #[schemars(range(min = 0.0001))]
    pub speed: Option<f64>,
    /// The seconds after which it goes back. Default: 4; a push wall and a remote door stay.
    #[schemars(range(min = 0))]
    pub wait: Option<f64>,
    /// It does not go back by itself.
    pub stays: Option<bool>,
    /// What it does about a body in the way. Default: "reopen"; "stop" for a push wall.
    pub blocked: Option<Blocked>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A block from floor to ceiling that slides away when it is used.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PushWall {
    /// A name for triggers to use.
    pub id: Option<Id>,
    /// Its corners, or a "rect".
    pub outline: Outline,
    /// `move`: how far it goes, in x and y.
    #[serde(rename = "move")]
    pub travel: [f64; 2],
    /// What it is made of. Default: the material of its sector's walls.
    pub material: Option<Skin>,
    /// Where sectors overlap, the one that it stands in. Default: the lowest.
    pub sector: Option<Id>,
    /// Moving it counts as finding a secret. Default: true.
    pub secret: Option<bool>,
    /// How it is worked.
    #[serde(flatten)]
    pub drive: Drive,
}
