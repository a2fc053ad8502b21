//! The objects that are placed in sectors: the player, openings, panels, decals and push walls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{
    Door, Drive, Flag, Hook, Id, Items, MaterialName, Notes, Outline, Place, Power, Repeat, Several, Size,
    Skin,
};

/// The player's starting position, body size and items.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Player {
    /// The starting position: x and y, with an optional z for the feet. Default: an open place in "sector",
    /// or in the first sector.
    pub at: Option<Place>,
    /// The direction that the player faces at the start, in degrees counter-clockwise from east. Default: 0.
    pub angle: Option<f64>,
    /// The id of the sector to start in, for places where sectors overlap. Default: the sector at the z of
    /// "at", or else the lowest.
    pub sector: Option<Id>,
    /// The radius of the player's body, in map units. Default: 0.3 m.
    #[schemars(range(min = 0.0001))]
    pub radius: Option<f64>,
    /// The height of the player's body, in map units. Default: 1.75 m.
    #[schemars(range(min = 0.0001))]
    pub height: Option<f64>,
    /// The height of the player's eye above the feet, in map units. Default: 1.6 m.
    #[schemars(range(min = 0))]
    pub eye: Option<f64>,
    /// The highest step that the player can walk up, in map units. Default: 0.4 m.
    #[schemars(range(min = 0))]
    pub step: Option<f64>,
    /// The player's walking speed, in map units per second. Running doubles it. Default: 4 m/s.
    #[schemars(range(min = 0))]
    pub speed: Option<f64>,
    /// The player's starting health, which is also the default limit for health from pick-ups. Default: 100.
    #[schemars(range(min = 0.0001))]
    pub health: Option<f64>,
    /// The items that the player starts with, including weapons, as a count for each item name.
    pub has: Option<Items>,
    /// What some items do while the player has them, by the item's name.
    pub powers: Option<indexmap::IndexMap<String, Power>>,
    /// How far creatures hear the player's weapons, in map units. If true, they hear them at any distance, a noise fills
    /// all the sectors of a "group" at once, and a woken creature always knows which way the player is. Default: 30 m.
    pub noise: Option<Flag<f64>>,
    /// If true, the player can use a wall ahead however far above or below them it is, as in Doom. Default: false.
    pub uses_at_any_height: Option<bool>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A doorway or a window, cut through a solid wall between two sectors.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Opening {
    /// The name by which triggers refer to this opening's "door".
    pub id: Option<Id>,
    /// The x and y of the opening's centre, which must lie on the wall. An optional z selects the storey.
    pub at: Place,
    /// The opening's width along the wall, in map units. Default: 1.2 m.
    #[schemars(range(min = 0.0001))]
    pub width: Option<f64>,
    /// The absolute height of the opening's bottom edge (the sill), in map units. Default: the higher of the
    /// two floors.
    pub bottom: Option<f64>,
    /// The absolute height of the opening's top edge (the lintel), in map units. Default: 2.1 m above
    /// "bottom".
    pub top: Option<f64>,
    /// The id of either sector that the opening joins, for places where sectors overlap. Default: the sector
    /// at the z of "at" or at "bottom", or else the lowest.
    pub sector: Option<Id>,
    /// A see-through material that fills the opening, such as glass or a fence.
    pub pane: Option<Skin>,
    /// If true, the opening can be seen through but not walked through. Default: false.
    pub blocks: Option<bool>,
    /// Puts a door in the opening, which opens when it is used. Write true, or an object of door settings.
    pub door: Option<Flag<Box<Door>>>,
    /// Makes copies of the opening.
    pub repeat: Option<Box<Repeat>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A free-standing thin wall, such as a fence or a screen.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Panel {
    /// The name by which triggers refer to this panel.
    pub id: Option<Id>,
    /// The x and y of one end of the panel. Seen from the panel's front, this end is on the right.
    pub from: [f64; 2],
    /// The x and y of the other end of the panel.
    pub to: [f64; 2],
    /// The panel's material. Default: "wood".
    pub material: Option<Skin>,
    /// The absolute height of the panel's bottom edge, in map units. Default: the floor.
    pub bottom: Option<f64>,
    /// The absolute height of the panel's top edge, in map units. Default: the ceiling.
    pub top: Option<f64>,
    /// The id of the sector that contains the panel's midpoint, for places where sectors overlap. Default:
    /// the sector at the height of "bottom", or else the lowest.
    pub sector: Option<Id>,
    /// Whether the panel stops the player and creatures. Default: true.
    pub blocks: Option<bool>,
    /// If true, the panel stops creatures even if "blocks" is false. Default: false.
    pub blocks_creatures: Option<bool>,
    /// Makes the panel a door, which opens when it is used. Write true, or an object of door settings.
    pub door: Option<Flag<Box<Door>>>,
    /// The triggers that fire when the panel is used, crossed or shot.
    pub trigger: Option<Several<Hook>>,
    /// Makes copies of the panel.
    pub repeat: Option<Box<Repeat>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// An image that lies flat on a wall, such as a switch, a sign or a picture.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Decal {
    /// A point near the decal's centre: x and y, with an optional z. The decal goes on the nearest wall, on the side
    /// where this point is. Without a z, it is 1.4 m above the floor.
    pub at: Place,
    /// The decal's width, or its width and height, in map units. Default: the size of its material.
    pub size: Option<Size>,
    /// The decal's material, of which one tile covers it.
    pub material: MaterialName,
    /// The id of the sector that the decal is seen from, for a point that lies on the wall between two.
    pub sector: Option<Id>,
    /// The triggers that fire when the decal is used or shot.
    pub trigger: Option<Several<Hook>>,
    /// Makes copies of the decal.
    pub repeat: Option<Box<Repeat>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A floor-to-ceiling block that slides away when the player uses it.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PushWall {
    /// The name by which triggers refer to this push wall.
    pub id: Option<Id>,
    /// The block's shape seen from above: a list of corners, or a "rect".
    pub outline: Outline,
    /// How far the block slides along x and y, in map units. The JSON key is `move`.
    #[serde(rename = "move")]
    pub travel: [f64; 2],
    /// The block's material. Default: the wall material of the sector that it stands in.
    pub material: Option<Skin>,
    /// The id of the sector that the block stands in, for places where sectors overlap. Default: the lowest.
    pub sector: Option<Id>,
    /// Whether moving the block counts as finding a secret. Default: true.
    pub secret: Option<bool>,
    /// The push wall's lock, speed and timing.
    #[serde(flatten)]
    pub drive: Drive,
}
