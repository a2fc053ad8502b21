//! Slabs, which are solid matter inside sectors.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Flag, Hook, Id, Lift, Light, Notes, Outline, Repeat, Several, Skin, Surface};
use crate::map::limits;

/// Solid matter between two heights, such as a bridge, a roof or a table. It may cross any sectors and other slabs.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Slab {
    /// The name by which triggers refer to this slab.
    pub id: Option<Id>,
    /// The slab's shape seen from above: a list of corners, a "rect" or a "circle". A corner may give the "arc",
    /// the "material" and the "offset" of the side that starts there.
    pub outline: Outline,
    /// The outlines of holes that go through the slab.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MAX_WALLS))]
    pub holes: Vec<Outline>,
    /// The underside: a height, or an object with a height, a material and a slope. Without a height, the slab rises
    /// from the floor.
    pub bottom: Option<Surface>,
    /// The upper face: a height, or an object with a height, a material and a slope. Without a height, the slab
    /// reaches the ceiling.
    pub top: Option<Surface>,
    /// The material of every face that does not give its own. Default: the walls in "defaults", or "stone".
    pub material: Option<Skin>,
    /// The light in the space under the slab. Default: that of the sector.
    pub light: Option<Light>,
    /// The id of the only sector that the slab is in, for places where sectors overlap. Default: it is in them all.
    pub sector: Option<Id>,
    /// Makes the slab a lift, which moves up or down when it is used or stepped on. Write true, or an object of lift
    /// settings, whose "to" is the height that the top moves to.
    pub lift: Option<Flag<Box<Lift>>>,
    /// The triggers that fire when the slab's top is entered, or when its sides are used or shot.
    pub trigger: Option<Several<Hook>>,
    /// Makes copies of the slab. If its id is "step", the copies are "step.2", "step.3" and so on.
    pub repeat: Option<Box<Repeat>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}
