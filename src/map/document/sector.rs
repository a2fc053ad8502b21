//! Sectors, with their outlines, floors, ceilings and fog.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Corner, Door, Flag, Hook, Id, Lift, Light, MaterialName, Notes, Repeat, Several, Walls};
use crate::map::limits;

/// A room or other area: a 2D outline with a floor and a ceiling.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Sector {
    /// The name or number by which other keys refer to this sector. Default: the sector's index in "sectors".
    pub id: Option<Id>,
    /// The sector's shape seen from above: a list of corners (clockwise or counter-clockwise), a "rect" or a
    /// "circle".
    pub outline: Outline,
    /// The outlines of solid pillars inside the sector.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MAX_WALLS))]
    pub holes: Vec<Outline>,
    /// For a stair or lift that stands inside another sector: the ids of the storeys above that it also cuts
    /// through. If this sector gives no ceiling height, it takes the highest ceiling of those storeys.
    pub through: Option<Several<Id>>,
    /// If true, the sector gives way wherever it partly overlaps another at the same height: its outline is cut back to
    /// the other's, and the two are joined by a portal. Default: false.
    pub trim: Option<bool>,
    /// The sector's floor, ceiling, walls, light and other keys that "defaults" can also set.
    #[serde(flatten)]
    pub style: Style,
    /// Makes the sector a door, which starts closed and opens up to its "ceiling" when it is used. Write
    /// true, or an object of door settings.
    pub door: Option<Flag<Box<Door>>>,
    /// Makes the sector a lift, whose floor moves to another height and back when it is used or stepped on.
    /// Write true, or an object of lift settings.
    pub lift: Option<Flag<Box<Lift>>>,
    /// The triggers that fire when the sector is entered, used or shot.
    pub trigger: Option<Several<Hook>>,
    /// If true, entering the sector counts as finding a secret. Default: false.
    pub secret: Option<bool>,
    /// Makes copies of the sector. If the sector's id is "step", the copies are "step.2", "step.3" and so on.
    pub repeat: Option<Box<Repeat>>,
}

impl Sector {
    /// Creates a sector with an id and an outline. All other keys take their defaults.
    pub fn new(id: impl Into<Id>, outline: Outline) -> Self {
        Self { id: Some(id.into()), outline, ..Self::default() }
    }
}

/// The sector keys that can be set on one sector, or for all sectors in "defaults".
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Style {
    /// A group name. Sectors in the same group move together and share their lighting.
    pub group: Option<Id>,
    /// The floor: a height, a material, or an object with both and a slope. Default: height 0.
    pub floor: Option<Surface>,
    /// The ceiling: a height, a material, or an object with both and a slope. Default: 3 m above the floor.
    pub ceiling: Option<Surface>,
    /// The material of all the sector's walls, or an object of wall keys that apply to them all.
    pub walls: Option<Walls>,
    /// If true, the sector's walls stay solid where they touch other sectors, except at "openings" and at
    /// walls with a "portal" key. Default: false.
    pub enclosed: Option<bool>,
    /// The sector's brightness, from 0 (black) to 1, or an object with a colour or an effect. Default: 1.
    pub light: Option<Light>,
    /// The health that the player loses each second while standing on the sector's floor. Default: 0.
    #[schemars(range(min = 0))]
    pub damage: Option<f64>,
    /// Makes the floor carry whatever stands on it, at this velocity east and north in map units per second. Give the
    /// floor's material a "scroll" to show it.
    pub conveyor: Option<[f64; 2]>,
    /// The velocity east and north at which the player drifts in this sector, on the floor or in the air, in map units
    /// per second.
    pub wind: Option<[f64; 2]>,
    /// Makes the floor slippery: the seconds in which a sliding player loses half their speed. Ice has about 0.7.
    /// Default: 0.
    #[schemars(range(min = 0))]
    pub inertia: Option<f64>,
    /// The factor by which the player's speed is multiplied in this sector, such as 0.5 for mud. Default: 1.
    #[schemars(range(min = 0, max = 10))]
    pub pace: Option<f64>,
    /// The fog that fills the sector. Default: none.
    pub fog: Option<Box<Fog>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A closed 2D shape, seen from above.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Outline {
    /// The corners of a polygon, clockwise or counter-clockwise. The polygon may be concave.
    Corners(#[schemars(length(max = limits::MAX_WALLS))] Vec<Corner>),
    /// An axis-aligned rectangle.
    Rect(Box<Rect>),
    /// A true circle, or a slice of one.
    Circle(Box<Circle>),
}

impl Outline {
    /// Returns the axis-aligned rectangle with opposite corners (x0, y0) and (x1, y1).
    pub fn rect(x0: f64, y0: f64, x1: f64, y1: f64) -> Self {
        Self::Rect(Box::new(Rect { rect: [x0, y0, x1, y1], ..Rect::default() }))
    }

    /// Returns the circle with its centre at (x, y).
    pub fn circle(x: f64, y: f64, radius: f64) -> Self {
        Self::Circle(Box::new(Circle { circle: [x, y], radius, ..Circle::default() }))
    }

    /// Returns the polygon with the given corners, whose walls have no keys of their own.
    pub fn corners(corners: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::Corners(corners.into_iter().map(Corner::At).collect())
    }
}

impl Default for Outline {
    fn default() -> Self {
        Self::Corners(Vec::new())
    }
}

/// An axis-aligned rectangle.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rect {
    /// Two opposite corners of the rectangle: x0, y0, x1, y1.
    pub rect: [f64; 4],
    /// For a rectangle in "holes": makes copies of the hole.
    pub repeat: Option<Box<Repeat>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A true circle, or a slice of one.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Circle {
    /// The x and y of the circle's centre.
    pub circle: [f64; 2],
    /// The circle's radius, in map units.
    #[schemars(range(min = 0))]
    pub radius: f64,
    /// For a "slice": the inner radius in map units, which makes the slice part of a ring. Default: 0.
    #[schemars(range(min = 0))]
    pub inner: Option<f64>,
    /// Keeps only the slice of the circle that runs counter-clockwise from the first angle to the second, in
    /// degrees.
    pub slice: Option<[f64; 2]>,
    /// For a circle in "holes": makes copies of the hole.
    pub repeat: Option<Box<Repeat>>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// A floor or a ceiling.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Surface {
    /// The surface's absolute height, in map units.
    Height(f64),
    /// The surface's material.
    Material(MaterialName),
    /// An object with the surface's height, material and slope.
    Keys(Box<SurfaceKeys>),
}

impl Surface {
    /// Creates a horizontal floor or ceiling with the given height and material.
    pub fn new(height: f64, material: impl Into<MaterialName>) -> Self {
        let material = Some(material.into());
        Self::Keys(Box::new(SurfaceKeys { height: Some(height), material, ..SurfaceKeys::default() }))
    }
}

/// The height, material and slope of a floor or ceiling.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SurfaceKeys {
    /// The surface's absolute height, in map units.
    pub height: Option<f64>,
    /// For a ceiling, instead of "height": the distance above the highest point of the floor, in map units.
    #[schemars(range(min = 0))]
    pub above: Option<f64>,
    /// The surface's material.
    pub material: Option<MaterialName>,
    /// Tilts the surface. Default: the surface is horizontal.
    pub slope: Option<Slope>,
    /// For a sector's own floor or ceiling: the absolute height at which it is drawn, while bodies and shots still meet
    /// it at "height". A floor that is drawn higher is deep water, and one that is drawn lower is an invisible bridge.
    pub drawn_at: Option<f64>,
    /// Instead of "drawn_at": the id of the sector whose floor or ceiling this one is drawn level with, however that moves.
    pub drawn_like: Option<Id>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// The tilt of a floor or ceiling. The surface is at its given height at "from", is "rise" higher at "to",
/// and is level at right angles to the line between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Slope {
    /// The x and y of the point where the surface is at its given height.
    pub from: [f64; 2],
    /// The x and y of the point where the surface is "rise" higher.
    pub to: [f64; 2],
    /// How much higher the surface is at "to" than at "from", in map units. A negative number slopes down.
    pub rise: f64,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// Fog that fills a sector. The further a line of sight runs through the fog, the more is hidden.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fog {
    /// The fog's colour, as "#rrggbb". Default: a pale grey.
    #[schemars(extend("format" = "color"))]
    pub color: Option<String>,
    /// The distance over which the fog hides half of what lies behind it, in map units. 0 means no fog.
    /// Default: 10 m.
    #[schemars(range(min = 0))]
    pub distance: Option<f64>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}
