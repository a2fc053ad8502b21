//! Triggers, and what they do.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Id, Items, Light, MaterialName, Move, Notes, Place, Several};

/// A trigger, or the name of one in "triggers".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Hook {
    /// A name from "triggers". All the places that name it share it, so "once" is once for them all.
    Name(String),
    /// One of its own.
    Keys(Box<Trigger>),
}

/// When something happens, and what. It may have any number of the keys that do something.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Trigger {
    /// What sets it off. Default: "use" on a wall or panel, "enter" on a sector, "gone" on a thing.
    pub on: Option<On>,
    /// Who sets it off. Default: "player".
    pub by: Option<By>,
    /// It works one time only. Default: false.
    pub once: Option<bool>,
    /// On "cross": only out of the sector that it is written in, or from a panel's left. Default: false.
    pub one_way: Option<bool>,
    /// The item that the player must have, or a list of which any will do.
    pub key: Option<Several<String>>,
    /// On "gone", in "triggers": it goes off when the last thing of this kind is gone.
    #[schemars(extend("format" = "kind"))]
    pub kind: Option<String>,
    /// Starts these doors, lifts or push walls.
    pub open: Option<Several<Id>>,
    /// Sends these doors, lifts or push walls back.
    pub close: Option<Several<Id>>,
    /// Halts whatever these are doing.
    pub stop: Option<Several<Id>>,
    /// `move`: moves floors or ceilings.
    #[serde(rename = "move")]
    pub moves: Option<Several<Move>>,
    /// Changes the light, the materials or the damage of sectors.
    pub change: Option<Several<Change>>,
    /// Sends whoever set it off somewhere else.
    pub teleport: Option<Teleport>,
    /// Gives the player so many of each item, or takes them away.
    pub give: Option<Items>,
    /// Shows this.
    pub message: Option<String>,
    /// Plays this built-in sound.
    pub sound: Option<String>,
    /// Ends the map. It may name the next: a file from this map's folder, or a level of the same WAD.
    pub exit: Option<Flag<String>>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// Yes or no, or yes with details.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
#[non_exhaustive]
pub enum Flag<T> {
    /// With the defaults, or not at all.
    Is(bool),
    /// With these.
    With(T),
}

impl<T: Clone + Default> Flag<T> {
    pub(crate) fn details(flag: &Option<Self>) -> Option<std::borrow::Cow<'_, T>> {
        match flag.as_ref()? {
            Self::Is(is_on) => is_on.then(Default::default),
            Self::With(details) => Some(std::borrow::Cow::Borrowed(details)),
        }
    }
}

/// What sets a trigger off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum On {
    /// Using the wall, panel or thing, or any side of the sector.
    Use,
    /// Going through the wall or panel.
    Cross,
    /// Coming into the sector.
    Enter,
    /// Hitting the wall, panel or thing, or any side of the sector, with a weapon.
    Shoot,
    /// Taking or killing the thing.
    Gone,
    /// The start of the map.
    Start,
}

/// Who sets a trigger off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum By {
    /// The player alone.
    Player,
    /// Creatures alone.
    Creatures,
    /// Both.
    Anyone,
}

/// What becomes of some sectors. What it leaves out stays as it is.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// The ids or groups of the sectors. For "walls", the id of a panel will do too.
    pub target: Several<Id>,
    /// Their new light.
    pub light: Option<Light>,
    /// The new material of their floors.
    pub floor: Option<MaterialName>,
    /// The new material of their ceilings.
    pub ceiling: Option<MaterialName>,
    /// The new material of their walls.
    pub walls: Option<MaterialName>,
    /// The health that their floors now take each second.
    #[schemars(range(min = 0))]
    pub damage: Option<f64>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// Where a teleport leads.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Teleport {
    /// x and y, and perhaps a z that picks the storey. Default: an open spot in "sector".
    pub at: Option<Place>,
    /// The sector to land in. Default: by z, else the lowest.
    pub sector: Option<Id>,
    /// The way to face. Default: as before.
    pub angle: Option<f64>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}
