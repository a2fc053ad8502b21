//! What is placed in the sectors: the player, openings, panels and things.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Door, Flag, Hook, Id, Items, Notes, Repeat, Several, Skin};

/// An x and a y, and perhaps a z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Place {
    /// x and y.
    Plan([f64; 2]),
    /// x, y and z.
    Space([f64; 3]),
}

impl Place {
    pub(crate) fn plan(self) -> crate::geometry::Point {
        let (Self::Plan([x, y]) | Self::Space([x, y, _])) = self;
        [x, y].into()
    }

    pub(crate) fn z(self) -> Option<f64> {
        if let Self::Space([_, _, z]) = self { Some(z) } else { None }
    }
}

impl Default for Place {
    fn default() -> Self {
        Self::Plan([0.0; 2])
    }
}

/// Where the player starts, and their body.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Player {
    /// x and y, and perhaps the z of the feet. Default: an open spot in "sector", or in the first sector.
    pub at: Option<Place>,
    /// Degrees counter-clockwise from east. Default: 0.
    pub angle: Option<f64>,
    /// Where sectors overlap, the one to start in. Default: by z, else the lowest.
    pub sector: Option<Id>,
    /// Of the body. Default: 0.3 m.
    #[schemars(range(min = 0.0001))]
    pub radius: Option<f64>,
    /// Of the body. Default: 1.75 m.
    #[schemars(range(min = 0.0001))]
    pub height: Option<f64>,
    /// How far the eye is above the feet. Default: 1.6 m.
    #[schemars(range(min = 0))]
    pub eye: Option<f64>,
    /// The highest step that the body walks up. Default: 0.4 m.
    #[schemars(range(min = 0))]
    pub step: Option<f64>,
    /// Units a second when walking; running doubles it. Default: 4 m/s.
    #[schemars(range(min = 0))]
    pub speed: Option<f64>,
    /// At the start, and the most that pick-ups give. Default: 100.
    #[schemars(range(min = 0.0001))]
    pub health: Option<f64>,
    /// So many of each item, weapons included, at the start.
    pub has: Option<Items>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A doorway or a window, cut through a solid wall between two sectors.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Opening {
    /// A name for triggers to use, if it has a "door".
    pub id: Option<Id>,
    /// Its middle, on the wall. A z picks the storey.
    pub at: Place,
    /// How wide it is. Default: 1.2 m.
    #[schemars(range(min = 0.0001))]
    pub width: Option<f64>,
    /// The absolute height of its sill. Default: the higher floor.
    pub bottom: Option<f64>,
    /// The absolute height of its lintel. Default: 2.1 m above "bottom".
    pub top: Option<f64>,
    /// Where sectors overlap, one of the two that it joins. Default: by z or "bottom", else the lowest.
    pub sector: Option<Id>,
    /// A masked or translucent material hung in it.
    pub pane: Option<Skin>,
    /// Seen through, but not walked through. Default: false.
    pub blocks: Option<bool>,
    /// A door fills it, and opens when it is used.
    pub door: Option<Flag<Box<Door>>>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A free-standing thin wall.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Panel {
    /// A name for triggers to use.
    pub id: Option<Id>,
    /// The x and y of one end.
    pub from: [f64; 2],
    /// The x and y of the other end.
    pub to: [f64; 2],
    /// What it is made of. Default: "wood".
    pub material: Option<Skin>,
    /// The absolute height of its bottom edge. Default: the floor.
    pub bottom: Option<f64>,
    /// The absolute height of its top edge. Default: the ceiling.
    pub top: Option<f64>,
    /// Where sectors overlap, the one that its middle is in. Default: by "bottom", else the lowest.
    pub sector: Option<Id>,
    /// Whether it stops bodies. Default: true.
    pub blocks: Option<bool>,
    /// It is a door, and opens when it is used.
    pub door: Option<Flag<Box<Door>>>,
    /// What happens when it is used, crossed or shot.
    pub trigger: Option<Several<Hook>>,
    /// Makes copies.
    pub repeat: Option<Box<Repeat>>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// Something that stands in a sector, drawn as a sprite.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Thing {
    /// A name from "kinds" or a built-in one, or any material to draw as a plain sprite.
    #[schemars(extend("format" = "kind"))]
    pub kind: String,
    /// x and y, and perhaps the z of its feet. Without a z it stands on the floor.
    pub at: Place,
    /// The way it faces, in degrees counter-clockwise from east. Default: 0.
    pub angle: Option<f64>,
    /// A creature that waits until it sees the player, whatever it hears. Default: false.
    pub ambush: Option<bool>,
    /// What happens when it is taken, killed, used or shot.
    pub trigger: Option<Several<Hook>>,
    /// Where sectors overlap, the one that it is in. Default: by z, else the lowest.
    pub sector: Option<Id>,
    /// Makes copies.
    pub repeat: Option<Box<Repeat>>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}
