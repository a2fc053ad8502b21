//! Prefabs, which are parts of a map that are written once, and the instances that place them.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{
    Ambience, Decal, Id, MaterialName, Notes, Opening, Panel, Place, PointLight, PushWall, Repeat, Sector,
    Slab, Style, Thing, Trigger, Values,
};

/// A part of a map that instances can place any number of times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Prefab {
    /// The path of a map file that holds the prefab, relative to the file that names it.
    File(String),
    /// The prefab itself.
    Fragment(Box<Fragment>),
}

/// The contents of a prefab, drawn around its own origin. Its ids and trigger names are local to each instance.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fragment {
    /// The prefab's named triggers.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub triggers: IndexMap<String, Trigger>,
    /// Variables, of which each instance has its own.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub variables: Values,
    /// Default sector keys, which replace the map's own "defaults" inside the prefab.
    pub defaults: Option<Style>,
    /// The prefab's sectors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sectors: Vec<Sector>,
    /// The prefab's slabs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slabs: Vec<Slab>,
    /// The prefab's doorways and windows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub openings: Vec<Opening>,
    /// The prefab's panels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub panels: Vec<Panel>,
    /// The prefab's decals.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decals: Vec<Decal>,
    /// The prefab's point lights.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lights: Vec<PointLight>,
    /// The prefab's push walls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub push_walls: Vec<PushWall>,
    /// The prefab's things.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub things: Vec<Thing>,
    /// The prefab's looping sounds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ambience: Vec<Ambience>,
    /// Instances of other prefabs inside this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub instances: Vec<Instance>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// One use of a prefab. The prefab is first mirrored, then turned about its origin, and then moved.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Instance {
    /// The name of an entry of "prefabs", or of a built-in prefab: "stair", "spiral-stair", "archway", "column" or
    /// "wall-torch".
    pub prefab: String,
    /// The instance's name. If it is "north", the prefab's "door" is "north/door" from outside. Default: the prefab's
    /// name and the instance's index, as in "booth#0".
    pub id: Option<Id>,
    /// Where the prefab's origin goes: x and y, with an optional z that is added to all its heights. Default: 0, 0.
    pub at: Option<Place>,
    /// How far the prefab is turned, in degrees counter-clockwise. Default: 0.
    pub angle: Option<f64>,
    /// If true, each x in the prefab becomes -x. Default: false.
    pub mirror: Option<bool>,
    /// Replaces materials: each key is a material that the prefab names, and its value is the one to use instead.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub materials: IndexMap<String, MaterialName>,
    /// For the built-in "stair" and "archway": the width, in map units.
    #[schemars(range(min = 0.01))]
    pub width: Option<f64>,
    /// For the built-in "stair" and "archway": the length in the direction that one walks, in map units.
    #[schemars(range(min = 0.01))]
    pub length: Option<f64>,
    /// For the built-in "stair", "spiral-stair", "archway" and "column": the height, in map units.
    #[schemars(range(min = 0.01))]
    pub height: Option<f64>,
    /// For the built-in "spiral-stair" and "column": the radius, in map units.
    #[schemars(range(min = 0.01))]
    pub radius: Option<f64>,
    /// For the built-in "stair" and "spiral-stair": the number of steps.
    #[schemars(range(min = 1, max = 1000))]
    pub steps: Option<u32>,
    /// For the built-in "spiral-stair": the degrees through which it winds, counter-clockwise.
    #[schemars(range(min = 1, max = 36000))]
    pub sweep: Option<f64>,
    /// Makes copies of the instance. If its id is "north", the copies are "north.2", "north.3" and so on.
    pub repeat: Option<Box<Repeat>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}
