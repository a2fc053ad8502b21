//! Sectors, with their floors and ceilings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Corner, Door, Flag, Hook, Id, Lift, Light, MaterialName, Notes, Several, Walls};
use crate::map::limits;

/// A room: an outline in the plan, with a floor and a ceiling.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Sector {
    /// A name or a number. Default: its index in "sectors".
    pub id: Option<Id>,
    /// Its corners, in either direction, or a shape.
    pub outline: Outline,
    /// Outlines of solid pillars inside it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::WALLS))]
    pub holes: Vec<Outline>,
    /// On an island: the storeys above its host that it is cut out of too, as a stair or a lift is. Left without a ceiling, it has the highest of theirs.
    pub through: Option<Several<Id>>,
    /// The keys that "defaults" may also give.
    #[serde(flatten)]
    pub style: Style,
    /// It starts closed, and opens to its "ceiling" when it is used.
    pub door: Option<Flag<Box<Door>>>,
    /// Its floor goes to another height and back when it is used or stepped on.
    pub lift: Option<Flag<Box<Lift>>>,
    /// What happens when it is entered, used or shot.
    pub trigger: Option<Several<Hook>>,
    /// Coming into it counts as finding a secret. Default: false.
    pub secret: Option<bool>,
    /// Makes copies, with the ids "step", "step.2" and so on.
    pub repeat: Option<Box<Repeat>>,
}

impl Sector {
    /// A sector that leaves all else to the defaults.
    pub fn new(id: impl Into<Id>, outline: Outline) -> Self {
        Self { id: Some(id.into()), outline, ..Self::default() }
    }
}

/// The keys of a sector that "defaults" may also give.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Style {
    /// A name shared by sectors that move and light as one.
    pub group: Option<Id>,
    /// A height, a material, or an object. Default: height 0.
    pub floor: Option<Surface>,
    /// A height, a material, or an object. Default: 3 m above the floor.
    pub ceiling: Option<Surface>,
    /// A material, or wall keys for all its walls.
    pub walls: Option<Walls>,
    /// Its walls are solid but for "openings" and named portals. Default: false.
    pub enclosed: Option<bool>,
    /// From 0 (black) to 1, or an object with a colour or an effect. Default: 1.
    pub light: Option<Light>,
    /// The health that its floor takes from the player each second. Default: 0.
    #[schemars(range(min = 0))]
    pub damage: Option<f64>,
    /// Fog that fills it. Default: none.
    pub fog: Option<Box<Fog>>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A closed shape in the plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Outline {
    /// Corners, in either direction, convex or not.
    Corners(#[schemars(length(max = limits::WALLS))] Vec<Corner>),
    /// A rectangle along the axes.
    Rect(Box<Rect>),
    /// A true circle.
    Circle(Box<Circle>),
}

impl Outline {
    /// The rectangle from (x0, y0) to (x1, y1).
    pub fn rect(x0: f64, y0: f64, x1: f64, y1: f64) -> Self {
        Self::Rect(Box::new(Rect { rect: [x0, y0, x1, y1], ..Rect::default() }))
    }

    /// The circle round (x, y).
    pub fn circle(x: f64, y: f64, radius: f64) -> Self {
        Self::Circle(Box::new(Circle { circle: [x, y], radius, ..Circle::default() }))
    }

    /// Plain corners.
    pub fn corners(corners: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::Corners(corners.into_iter().map(Corner::At).collect())
    }
}

impl Default for Outline {
    fn default() -> Self {
        Self::Corners(Vec::new())
    }
}

/// A rectangle along the axes.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rect {
    /// Two opposite corners: x0, y0, x1, y1.
    pub rect: [f64; 4],
    /// On a hole: makes copies of it.
    pub repeat: Option<Box<Repeat>>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A true circle, or a slice of one.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Circle {
    /// The x and y of its centre.
    pub circle: [f64; 2],
    /// From its centre to its edge.
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// On a slice: leaves out what is within this radius. Default: 0.
    #[schemars(range(min = 0))]
    pub inner: Option<f64>,
    /// Makes it a slice, which runs counter-clockwise from the first of these degrees to the second.
    pub slice: Option<[f64; 2]>,
    /// On a hole: makes copies of it.
    pub repeat: Option<Box<Repeat>>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// Copies, each turned and then moved from the one before.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Repeat {
    /// How many there are in all, the first included.
    #[schemars(range(min = 1, max = limits::SECTORS))]
    pub count: u32,
    /// `move`: the step from each to the next: x, y and perhaps z. Default: none.
    #[serde(rename = "move")]
    pub step: Option<super::Place>,
    /// The degrees, counter-clockwise, from each to the next. Default: 0.
    pub turn: Option<f64>,
    /// The x and y that they turn about. Default: 0, 0.
    pub about: Option<[f64; 2]>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A floor or a ceiling.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Surface {
    /// Its height.
    Height(f64),
    /// Its material.
    Material(MaterialName),
    /// All of its keys.
    Keys(Box<SurfaceKeys>),
}

impl Surface {
    /// A level surface of one material.
    pub fn new(height: f64, material: impl Into<MaterialName>) -> Self {
        let material = Some(material.into());
        Self::Keys(Box::new(SurfaceKeys { height: Some(height), material, ..SurfaceKeys::default() }))
    }
}

/// A floor or a ceiling in full.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SurfaceKeys {
    /// Its absolute height.
    pub height: Option<f64>,
    /// On a ceiling, in place of "height": how far it is over its floor's highest point.
    #[schemars(range(min = 0))]
    pub above: Option<f64>,
    /// What it is made of.
    pub material: Option<MaterialName>,
    /// Tilts it. Default: level.
    pub slope: Option<Slope>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// The plane that has its surface's height at "from", is "rise" higher at "to", and is level across that line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Slope {
    /// The x and y where the surface has its height.
    pub from: [f64; 2],
    /// The x and y where it is "rise" higher.
    pub to: [f64; 2],
    /// How much higher; negative for lower.
    pub rise: f64,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// Fog that fills a sector, and builds up along the line of sight.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fog {
    /// As "#rrggbb". Default: a pale grey.
    #[schemars(extend("format" = "color"))]
    pub color: Option<String>,
    /// Over this distance, half of what lies behind is lost; 0 for no fog. Default: 10 m.
    #[schemars(range(min = 0))]
    pub distance: Option<f64>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}
