//! The keys that control movers: moving floors and ceilings, doors, lifts and push walls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Id, MaterialName, Notes, Several};

/// A trigger action that moves the floors or ceilings of sectors to a new height.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Move {
    /// The sectors or slabs to move, by id or group name. A slab moves as a whole, with its top as the "floor".
    pub target: Several<Id>,
    /// The height that the floors move to.
    pub floor: Option<Height>,
    /// The height that the ceilings move to.
    pub ceiling: Option<Height>,
    /// The speed of the move, in map units per second. Default: 1 m/s.
    #[schemars(range(min = 0.0001))]
    pub speed: Option<f64>,
    /// How long the floors or ceilings wait before they move back, in seconds. Default: they do not move
    /// back.
    #[schemars(range(min = 0))]
    pub wait: Option<f64>,
    /// The height that the floors or ceilings move back to. Default: the height that they started from.
    pub back: Option<Height>,
    /// If true, the floors or ceilings move back and forth until a trigger stops them. Default: false.
    pub forever: Option<bool>,
    /// What happens when the player or a creature is in the way. Default: "stop".
    pub blocked: Option<Blocked>,
    /// The way that the move is meant to go. If its height lies the other way, it arrives at once, as in Doom.
    pub direction: Option<Direction>,
    /// If false, the move does nothing to a floor or ceiling that is already moving or waiting. Default: true, so that
    /// a door which reopens when it is blocked can also be sent back early.
    pub interrupts: Option<bool>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// The way that a floor or ceiling is meant to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Direction {
    /// It rises.
    Up,
    /// It sinks.
    Down,
}

/// The height that a floor or ceiling moves to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Height {
    /// An absolute height, in map units.
    Absolute(f64),
    /// The height of a named floor or ceiling, measured when the move starts.
    Of(Datum),
    /// An offset from a named height or from the current height.
    Relative(Box<Relative>),
}

/// A height given as an offset from a reference height, which is measured when the move starts.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Relative {
    /// The reference height. Default: the current height of the floor or ceiling that moves.
    pub of: Option<Datum>,
    /// The offset above the reference height, in map units. A negative number is below it.
    pub plus: f64,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A reference height, taken from the moving sector or from its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Datum {
    /// The sector's own floor.
    Floor,
    /// The sector's own ceiling.
    Ceiling,
    /// The lowest floor among the sector and its neighbours.
    LowestFloor,
    /// The highest floor among the sector's neighbours.
    HighestFloor,
    /// The nearest neighbouring floor that is above the sector's own floor.
    NextFloorUp,
    /// The nearest neighbouring floor that is below the sector's own floor.
    NextFloorDown,
    /// The lowest ceiling among the sector's neighbours.
    LowestCeiling,
    /// The highest ceiling among the sector's neighbours.
    HighestCeiling,
    /// The nearest neighbouring ceiling that is above the sector's own ceiling.
    NextCeilingUp,
    /// The nearest neighbouring ceiling that is below the sector's own ceiling.
    NextCeilingDown,
}

/// What a door, lift or other mover does when the player or a creature is in its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Blocked {
    /// The mover waits until the way is clear.
    Stop,
    /// The mover reverses direction.
    Reopen,
    /// The mover keeps pressing, and damages whoever is in the way.
    Crush,
}

/// The settings of a door.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Door {
    /// The door's material. Default: "door".
    pub material: Option<MaterialName>,
    /// For a door in an opening or on a panel: if true, the door and its texture slide sideways instead of
    /// rising. Default: false.
    pub slides: Option<bool>,
    /// The door's lock, speed and timing.
    #[serde(flatten)]
    pub drive: Drive,
}

/// The settings of a lift.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Lift {
    /// The height that the lift's floor moves to. Default: the lowest neighbouring floor, or the highest one
    /// if the lift is already the lowest.
    pub to: Option<Height>,
    /// The lift's lock, speed and timing.
    #[serde(flatten)]
    pub drive: Drive,
}

/// The lock, speed and timing keys that doors, lifts and push walls share.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Drive {
    /// The item that the player needs in order to use this door, lift or push wall. Given a list, any one of
    /// the items is enough.
    pub key: Option<Several<String>>,
    /// If true, only a trigger's "open" action starts this door, lift or push wall. Default: false.
    pub remote: Option<bool>,
    /// What the HUD says while the player can use it. Default: "Open" or "Use", and nothing for a push wall or for a
    /// door with its own "material", which may be meant to be hidden.
    pub hint: Option<String>,
    /// The speed of movement, in map units per second. Default: 3 m/s for a door, 2 m/s for a lift, and 1 m/s
    /// for a push wall.
    #[schemars(range(min = 0.0001))]
    pub speed: Option<f64>,
    /// How long the door, lift or push wall waits before it moves back, in seconds. Default: 4, but push
    /// walls and remote doors do not move back.
    #[schemars(range(min = 0))]
    pub wait: Option<f64>,
    /// If true, the door, lift or push wall does not move back by itself.
    pub stays: Option<bool>,
    /// What happens when the player or a creature is in the way. Default: "reopen", or "stop" for a push
    /// wall.
    pub blocked: Option<Blocked>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}
