//! Corners, and the walls that start at them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Hook, Id, MaterialName, Notes, Several, Skin};

/// A corner of an outline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Corner {
    /// Its x and y.
    At([f64; 2]),
    /// A corner with keys for the wall from it to the next.
    Wall(Box<Wall>),
}

/// A corner with keys for the wall from it to the next one as written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Wall {
    /// The corner's x and y.
    pub at: [f64; 2],
    /// The wall from here to the next corner.
    #[serde(flatten)]
    pub keys: WallKeys,
}

/// What holds for all the walls of a sector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Walls {
    /// Their material.
    Material(MaterialName),
    /// Wall keys.
    Keys(Box<WallKeys>),
}

/// What a wall looks like, and what it lets through.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct WallKeys {
    /// The sector behind, or a list of them. Naming it on one side is enough.
    pub portal: Option<Several<Id>>,
    /// What it is made of.
    pub material: Option<Skin>,
    /// The part above a portal's opening. Default: "material".
    pub upper: Option<Skin>,
    /// The part below a portal's opening. Default: "material".
    pub lower: Option<Skin>,
    /// On an island or an enclosed sector: its other face. Default: "material".
    pub outside: Option<Skin>,
    /// A masked or translucent material hung in the opening.
    pub pane: Option<Skin>,
    /// Shifts its textures to the right and up.
    pub offset: Option<[f64; 2]>,
    /// The height above which sky is drawn. The wall still blocks there.
    pub top: Option<f64>,
    /// Seen through, but not walked through. Default: false.
    pub blocks: Option<bool>,
    /// No portal here, from either side. Default: false.
    pub solid: Option<bool>,
    /// Degrees of a true circular arc in place of the straight line. Positive bulges to the right, going from this corner to the next. Default: 0.
    #[schemars(range(min = -359, max = 359))]
    pub arc: Option<f64>,
    /// It reflects. A translucent "pane", such as "#80c0ff30", tints it. Default: false.
    pub mirror: Option<bool>,
    /// A name for this wall, for a "link" to lead to.
    pub id: Option<Id>,
    /// The id of another wall of the same length. What goes into one comes out of the other, turned, and lifted so that the floors meet.
    pub link: Option<Id>,
    /// The other wall of the "link" stays as it is. Default: false.
    pub one_way: Option<bool>,
    /// What happens when it is used, crossed or shot.
    pub trigger: Option<Several<Hook>>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}
