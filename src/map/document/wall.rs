//! The corners of a sector's outline, and the keys of the wall that starts at each corner.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Hook, Id, MaterialName, Notes, Several, Skin};

/// A corner of an outline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Corner {
    /// The corner's x and y.
    At([f64; 2]),
    /// A corner, with keys for the wall that runs from this corner to the next.
    Wall(Box<Wall>),
}

/// A corner, with keys for the wall that runs from this corner to the next one in the list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Wall {
    /// The corner's x and y.
    pub at: [f64; 2],
    /// The keys of the wall that runs from this corner to the next.
    #[serde(flatten)]
    pub keys: WallKeys,
}

/// The settings that apply to all the walls of a sector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Walls {
    /// The material of all the sector's walls.
    Material(MaterialName),
    /// Wall keys that apply to all the sector's walls.
    Keys(Box<WallKeys>),
}

/// A wall's appearance, and what can pass through it.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct WallKeys {
    /// The id of the sector behind this wall, or a list of ids. Only one of the two sectors needs to name the
    /// other.
    pub portal: Option<Several<Id>>,
    /// The wall's material.
    pub material: Option<Skin>,
    /// The material of the part of the wall above a portal's opening. Default: "material".
    pub upper: Option<Skin>,
    /// The material of the part of the wall below a portal's opening. Default: "material".
    pub lower: Option<Skin>,
    /// For an island (a sector inside another) or an enclosed sector: the material of the wall's outer face.
    /// Default: "material".
    pub outside: Option<Skin>,
    /// A see-through material that fills the portal's opening, such as glass or a fence.
    pub pane: Option<Skin>,
    /// How far to shift the wall's textures to the right and upwards, in map units.
    pub offset: Option<[f64; 2]>,
    /// The absolute height above which the wall is drawn as sky, in map units. The wall still blocks movement
    /// above this height.
    pub top: Option<f64>,
    /// If true, the portal can be seen through but not walked through. Default: false.
    pub blocks: Option<bool>,
    /// If true, creatures cannot walk through the portal, although the player can. Default: false.
    pub blocks_creatures: Option<bool>,
    /// If true, the portal muffles noise, which passes through one such portal but not through a second. Default: false.
    pub muffles: Option<bool>,
    /// If true, the wall never becomes a portal, from either side. Default: false.
    pub solid: Option<bool>,
    /// Bends the wall into a true circular arc of this many degrees. A positive arc bulges to the right,
    /// looking from this corner to the next. Default: 0.
    #[schemars(range(min = -359, max = 359))]
    pub arc: Option<f64>,
    /// If true, the wall is a mirror. A translucent "pane", such as "#80c0ff30", tints the reflection.
    /// Default: false.
    pub mirror: Option<bool>,
    /// The name by which another wall's "link" refers to this wall.
    pub id: Option<Id>,
    /// The id of another wall of the same length. Whatever enters one wall comes out of the other, rotated to
    /// match and raised or lowered so that the floors meet.
    pub link: Option<Id>,
    /// If true, the "link" works only from this wall, and the other wall stays as it is. Default: false.
    pub one_way: Option<bool>,
    /// The triggers that fire when the wall is used, crossed or shot.
    pub trigger: Option<Several<Hook>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}
