//! The map format as Rust types, with one field for each JSON key.
//!
//! The JSON Schema and the validation of a map file are generated from these types, and their doc comments
//! become the tooltips in a map author's editor. A field that is `None` is left out of the JSON, and takes
//! its default. Defaults that are given in metres are multiplied by the map's `scale`.
//!
//! The format will gain keys, so start each value from its default and set the fields that you need:
//!
//! ```
//! use sectorcast::document::{Document, Outline, Sector, Surface, Thing};
//!
//! let mut pool = Sector::new("pool", Outline::circle(4.0, 3.0, 1.0));
//! pool.style.floor = Some(Surface::new(-0.3, "water"));
//! pool.style.walls = Some("marble".into()); // Plain values convert to most types.
//!
//! let mut document = Document::default();
//! document.sectors = vec![Sector::new("hall", Outline::rect(0.0, 0.0, 8.0, 6.0)), pool];
//! document.things.push(Thing::new("coin", [1.0, 1.0]));
//! assert_eq!(sectorcast::Map::from_document(&document).problems(), []);
//! assert!(document.to_json().contains(r#""id": "pool""#));
//! ```

mod common;
mod contents;
mod conversions;
mod kind;
mod light;
mod material;
mod mover;
mod power;
mod prefab;
mod presentation;
mod sector;
mod slab;
mod thing;
mod trigger;
mod wall;

pub use common::{Flag, Id, Notes, Place, Repeat, Several, Values};
pub use contents::{Decal, Opening, Panel, Player, PushWall};
#[doc(no_inline)]
pub use indexmap::IndexMap;
pub use kind::{Items, Kind, Weapon};
pub use light::{CarriedLight, Effect, Light, LightKeys, Lighting, PointLight, Sun};
pub use material::{Anchor, Frames, Material, MaterialName, Size, Skin, SkinKeys, TextureName};
pub use mover::{Blocked, Datum, Direction, Door, Drive, Height, Lift, Move, Relative};
pub use power::{Power, Shields};
pub use prefab::{Fragment, Instance, Prefab};
pub use presentation::{Ambience, Hud, HudImage};
use schemars::JsonSchema;
pub use sector::{Circle, Fog, Outline, Rect, Sector, Slope, Style, Surface, SurfaceKeys};
use serde::{Deserialize, Serialize};
#[doc(no_inline)]
pub use serde_json::Value;
use serde_with::skip_serializing_none;
pub use slab::Slab;
pub use thing::Thing;
pub use trigger::{By, Change, Choice, Hook, On, Teleport, Trigger};
pub use wall::{Corner, Wall, WallKeys, Walls};

use super::{Key, KeyPath, limits};

/// A Sectorcast map. x runs east, y north and z up. Angles are in degrees, counter-clockwise from east.
/// Lengths are in map units, which are metres unless "scale" is set.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "Sectorcast map")]
#[non_exhaustive]
pub struct Document {
    /// The path or URL of the JSON Schema that your text editor uses to complete and check keys.
    #[serde(rename = "$schema")]
    pub schema: Option<String>,
    /// The version of the map format. Default: 1.
    #[schemars(range(min = 1))]
    pub version: Option<u32>,
    /// The map's title.
    pub name: Option<String>,
    /// Other map files whose keys are merged into this one, by their paths relative to this file. Lists are joined.
    /// For a named entry, a single value, or one key of an object such as "player", this file wins.
    pub include: Option<Several<String>>,
    /// The number of map units in one metre. Every default that is given in metres is multiplied by this
    /// number. Default: 1.
    #[schemars(range(min = 0.001, max = 100_000))]
    pub scale: Option<f64>,
    /// The factor by which heights are stretched on screen. Doom uses 1.2. Default: 1.
    #[schemars(range(min = 0.01, max = 100))]
    pub vertical_stretch: Option<f64>,
    /// Whether portals between sectors are found automatically ("inferred") or must be named on walls
    /// ("explicit"). Default: "inferred".
    pub portals: Option<Portals>,
    /// The grid that the map was made from, so that `sectorcast cast` can report which cell a ray hits.
    pub grid: Option<Grid>,
    /// The author's own data, and the warnings to suppress in the whole map.
    #[serde(flatten)]
    pub notes: Notes,
    /// The player's starting position, body size and items. Default: standing in the first sector.
    pub player: Option<Player>,
    /// The sun, which casts shadows and shines in wherever sky is drawn. Default: no sun.
    pub sun: Option<Sun>,
    /// The settings for bounced light, and for the sharpness of shadows.
    pub lighting: Option<Lighting>,
    /// The sound to loop as music: a built-in name, or the path of a WAV, OGG or FLAC file. Default: none.
    #[schemars(extend("format" = "sound"))]
    pub music: Option<String>,
    /// Replacements for built-in sounds: the path of a WAV, OGG or FLAC file for each name, such as "door".
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[schemars(with = "IndexMap<String, presentation::SoundName>")]
    pub sounds: IndexMap<String, String>,
    /// The font, colours and images of the heads-up display and the menus.
    pub hud: Option<Hud>,
    /// Named numbers with their starting values, which triggers can change and test.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub variables: Values,
    /// The map's own materials, by name. An entry may redefine a built-in material.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub materials: IndexMap<String, Material>,
    /// The map's own kinds (types of thing, such as creatures and pick-ups), by name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub kinds: IndexMap<String, Kind>,
    /// The map's own weapons, by name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub weapons: IndexMap<String, Weapon>,
    /// Named triggers. Walls, sectors, panels and things can share one by giving its name. A named trigger
    /// can also fire when the map starts, or be fired by a program.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub triggers: IndexMap<String, Trigger>,
    /// Parts of a map that "instances" can place, by name. Each is written here, or is the path of a map file.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub prefabs: IndexMap<String, Prefab>,
    /// Default sector keys, which apply to every sector that leaves them out.
    pub defaults: Option<Style>,
    /// The sectors: the rooms and other areas that make up the map.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MAX_SECTORS))]
    pub sectors: Vec<Sector>,
    /// Solid matter inside the sectors, such as bridges, roofs and tables.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MAX_SECTORS))]
    pub slabs: Vec<Slab>,
    /// The places where prefabs are put.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MAX_SECTORS))]
    pub instances: Vec<Instance>,
    /// Doorways and windows, each cut through a solid wall between two sectors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MAX_SECTORS))]
    pub openings: Vec<Opening>,
    /// Free-standing thin walls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MAX_SECTORS))]
    pub panels: Vec<Panel>,
    /// Images that lie flat on walls, such as switches and signs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MAX_SECTORS))]
    pub decals: Vec<Decal>,
    /// Point lights, which add to the sectors' own light.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MAX_SECTORS))]
    pub lights: Vec<PointLight>,
    /// Push walls: blocks that slide away when the player uses them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MAX_SECTORS))]
    pub push_walls: Vec<PushWall>,
    /// The creatures, pick-ups and scenery in the sectors, which are drawn as sprites.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MAX_SECTORS))]
    pub things: Vec<Thing>,
    /// Sounds that loop, each from a place in the map.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::MAX_AMBIENCE))]
    pub ambience: Vec<Ambience>,
}

impl Document {
    /// Returns the map as JSON text, formatted for a person to edit.
    pub fn to_json(&self) -> String {
        super::tidy_json(self)
    }

    /// Names the part of an imported level that `path` refers to, such as `sector 3, line 12`.
    pub(crate) fn source_of(&self, path: &KeyPath) -> Option<String> {
        use Key::{Index, Name};
        let source_in = |notes: &Notes| Some(notes.data.as_ref()?.get("source")?.as_str()?.to_owned());
        let [Name(list), Index(index), rest @ ..] = &path.0[..] else { return None };
        let sector = match list.as_ref() {
            "panels" => return source_in(&self.panels.get(*index)?.notes),
            "slabs" => return source_in(&self.slabs.get(*index)?.notes),
            "sectors" => self.sectors.get(*index)?,
            _ => return None,
        };
        let corner = match rest {
            [_, Index(hole), Index(corner), ..] => sector.holes.get(*hole).zip(Some(corner)),
            [Name(key), Index(corner), ..] if key == "outline" => Some((&sector.outline, corner)),
            _ => None,
        };
        let line = corner.and_then(|(outline, corner)| {
            let Outline::Corners(corners) = outline else { return None };
            let Corner::Wall(wall) = corners.get(*corner)? else { return None };
            source_in(&wall.keys.notes)
        });
        let id = &sector.id.as_ref()?.0;
        Some(match line {
            Some(line) => format!("sector {id}, {line}"),
            None => format!("sector {id}"),
        })
    }
}

/// A grid of square cells, numbered from 0 along x and y.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Grid {
    /// The side length of one cell, in map units.
    #[schemars(range(min = 0.0001))]
    pub cell: f64,
    /// The x and y of the grid's origin, which is a corner of cell 0, 0. Default: 0, 0.
    pub origin: Option<[f64; 2]>,
    /// The grid's rotation about "origin", in degrees counter-clockwise. Default: 0.
    pub angle: Option<f64>,
    /// The author's own data, and the warnings to suppress for this object.
    #[serde(flatten)]
    pub notes: Notes,
}

/// How the map decides which walls are portals (open to the sector behind them).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Portals {
    /// A portal is made wherever two sectors share a stretch of wall. A sector inside another sector becomes
    /// an island.
    #[default]
    Inferred,
    /// A portal is made only where a wall has a "portal" key. There are no islands, and sectors may overlap.
    Explicit,
}
