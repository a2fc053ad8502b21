//! A map as it is written, key for key.
//!
//! These types are the map format: the JSON Schema and the checks on a file are generated from them, and
//! their doc comments are what an editor shows. A key that is `None` is left out, and takes its default.
//! The format will gain keys, so start each value from its default and set what you need:
//!
//! ```
//! use sectorcast::document::{Document, Outline, Place, Sector, Surface, Thing};
//!
//! let mut pool = Sector::new("pool", Outline::circle(4.0, 3.0, 1.0));
//! pool.style.floor = Some(Surface::new(-0.3, "water"));
//! let mut coin = Thing::default();
//! (coin.kind, coin.at) = ("coin".into(), Place::Plan([1.0, 1.0]));
//!
//! let mut document = Document::default();
//! document.sectors = vec![Sector::new("hall", Outline::rect(0.0, 0.0, 8.0, 6.0)), pool];
//! document.things.push(coin);
//! assert_eq!(sectorcast::Map::from_document(&document).problems(), []);
//! assert!(document.to_json().contains(r#""id": "pool""#));
//! ```

mod contents;
mod kind;
mod light;
mod material;
mod mover;
mod sector;
mod trigger;
mod wall;

pub use contents::{Opening, Panel, Place, Player, Thing};
#[doc(no_inline)]
pub use indexmap::IndexMap;
pub use kind::{Items, Kind, Weapon};
pub use light::{Effect, Light, LightKeys, PointLight};
pub use material::{Anchor, Frames, Material, MaterialName, Size, Skin, SkinKeys, TextureName};
pub use mover::{Blocked, Datum, Door, Drive, Height, Lift, Move, PushWall, Relative};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
pub use sector::{Circle, Fog, Outline, Rect, Repeat, Sector, Slope, Style, Surface, SurfaceKeys};
use serde::{Deserialize, Serialize};
#[doc(no_inline)]
pub use serde_json::Value;
use serde_with::skip_serializing_none;
pub use trigger::{By, Change, Flag, Hook, On, Teleport, Trigger};
pub use wall::{Corner, Wall, WallKeys, Walls};

use super::{Code, Severity, limits};

/// A Sectorcast map. x runs east, y north and z up; angles are degrees, counter-clockwise from east.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "Sectorcast map")]
#[non_exhaustive]
pub struct Document {
    /// A schema for the text editor.
    #[serde(rename = "$schema")]
    pub schema: Option<String>,
    /// The version of the map format. Default: 1.
    #[schemars(range(min = 1))]
    pub version: Option<u32>,
    /// A title.
    pub name: Option<String>,
    /// Map units to the metre. It scales every default that is given in metres. Default: 1.
    #[schemars(range(min = 0.001, max = 100_000))]
    pub scale: Option<f64>,
    /// How much taller the picture draws z. Default: 1; Doom's is 1.2.
    #[schemars(range(min = 0.01, max = 100))]
    pub vertical_stretch: Option<f64>,
    /// How portals come about. Default: "inferred".
    pub portals: Option<Portals>,
    /// The grid that the map was made from, so that `cast` can say which cell a ray hits.
    pub grid: Option<Grid>,
    /// The author's data, and warnings to keep quiet in the whole map.
    #[serde(flatten)]
    pub notes: Notes,
    /// Where the player starts, and their body. Default: standing in the first sector.
    pub player: Option<Player>,
    /// Materials by name. A built-in name may be redefined.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub materials: IndexMap<String, Material>,
    /// Kinds of thing by name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub kinds: IndexMap<String, Kind>,
    /// Weapons by name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub weapons: IndexMap<String, Weapon>,
    /// Triggers by name: for walls, sectors, panels and things to share, for the start, and for a program to set off.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub triggers: IndexMap<String, Trigger>,
    /// Sector keys that hold wherever a sector is silent.
    pub defaults: Option<Style>,
    /// The rooms.
    #[schemars(length(min = 1, max = limits::SECTORS))]
    pub sectors: Vec<Sector>,
    /// Doorways and windows, each cut through a solid wall between two sectors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::SECTORS))]
    pub openings: Vec<Opening>,
    /// Free-standing thin walls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::SECTORS))]
    pub panels: Vec<Panel>,
    /// Point lights.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::SECTORS))]
    pub lights: Vec<PointLight>,
    /// Blocks that slide away when they are used.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::SECTORS))]
    pub push_walls: Vec<PushWall>,
    /// What stands in the rooms, drawn as sprites.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::SECTORS))]
    pub things: Vec<Thing>,
}

impl Document {
    /// The map as tidy JSON that a person can go on editing.
    pub fn to_json(&self) -> String {
        super::tidy_json(self)
    }

    /// For a map that was imported: the sector and the line of its source that a path leads to.
    pub(crate) fn source_of(&self, path: &super::KeyPath) -> Option<String> {
        use super::Key::{Index, Name};
        let said = |notes: &Notes| Some(notes.data.as_ref()?.get("source")?.as_str()?.to_owned());
        let [Name(list), Index(index), rest @ ..] = &path.0[..] else { return None };
        if list == "panels" {
            return said(&self.panels.get(*index)?.notes);
        }
        let sector = self.sectors.get(*index).filter(|_| list == "sectors")?;
        let corner = match rest {
            [_, Index(hole), Index(corner), ..] => sector.holes.get(*hole).zip(Some(corner)),
            [Name(key), Index(corner), ..] if key == "outline" => Some((&sector.outline, corner)),
            _ => None,
        };
        let line = corner.and_then(|(outline, corner)| match outline {
            Outline::Corners(corners) => {
                if let Corner::Wall(wall) = corners.get(*corner)? {
                    said(&wall.keys.notes)
                } else {
                    None
                }
            }
            _ => None,
        });
        Some(format!(
            "sector {}{}",
            sector.id.as_ref()?.0,
            line.map_or(String::new(), |line| format!(", {line}"))
        ))
    }
}

/// Square cells, counted from 0 along x and y.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Grid {
    /// The side of one.
    #[schemars(range(min = 0.0001))]
    pub cell: f64,
    /// The x and y of the corner of cell 0, 0. Default: 0, 0.
    pub origin: Option<[f64; 2]>,
    /// The degrees that the grid is turned about that, counter-clockwise. Default: 0.
    pub angle: Option<f64>,
    /// The author's data, and warnings to keep quiet.
    #[serde(flatten)]
    pub notes: Notes,
}

/// How portals come about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Portals {
    /// Wherever two sectors share a stretch of wall; a sector inside another is an island.
    #[default]
    Inferred,
    /// Only where a wall names one. There are no islands, and sectors may overlap.
    Explicit,
}

/// The keys that any object may carry.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Notes {
    /// Your own JSON, which the library hands back untouched.
    pub data: Option<Box<Value>>,
    /// Codes of warnings to keep quiet here, and in all that this object holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "warning_codes")]
    pub allow: Vec<String>,
}

/// One, or a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
#[non_exhaustive]
pub enum Several<T> {
    /// A list.
    Many(Vec<T>),
    /// One.
    One(T),
}

impl<T> Several<T> {
    /// However many there are.
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }

    /// Of a key that may be left out.
    pub(crate) fn of(key: &Option<Self>) -> &[T] {
        key.as_ref().map_or(&[], Self::as_slice)
    }
}

impl<T> Default for Several<T> {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl<T> From<Vec<T>> for Several<T> {
    /// In the shorter form.
    fn from(many: Vec<T>) -> Self {
        <[T; 1]>::try_from(many).map_or_else(Self::Many, |[one]| Self::One(one))
    }
}

/// A name or a number. The number 7 and the name "7" are the same id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(from = "WrittenId")]
pub struct Id(pub String);

/// A name or a number.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum WrittenId {
    Name(String),
    Number(f64),
}

impl From<WrittenId> for Id {
    fn from(written: WrittenId) -> Self {
        match written {
            WrittenId::Name(name) => Self(name),
            WrittenId::Number(number) => Self(number.to_string()),
        }
    }
}

impl From<&str> for Id {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl From<String> for Id {
    fn from(name: String) -> Self {
        Self(name)
    }
}

fn warning_codes(_: &mut SchemaGenerator) -> Schema {
    let warnings = Code::ALL.iter().filter(|code| code.severity() == Severity::Warning);
    let names: Vec<_> = warnings.map(|code| code.name()).collect();
    json_schema!({ "type": "array", "items": { "type": "string", "enum": names } })
}
