//! A level's linedefs, sidedefs, sectors and things, in one form for the Doom, Hexen and UDMF formats.

use std::collections::BTreeMap;

use super::wad::Name;
use crate::assets::Color;
use crate::geometry::{Plane, Segment};
use crate::map::Problem;
use crate::map::import::unreadable;

/// The limit on the number of records of one type in a level. Binary records refer to each other by 16-bit
/// indices. No record refers to a linedef or a thing, but no Doom engine accepts more of those either.
pub const MAX_RECORDS: usize = 1 << 17;

/// The index of the floor in a `[floor, ceiling]` pair.
pub const FLOOR: usize = 0;
/// The index of the ceiling in a `[floor, ceiling]` pair.
pub const CEILING: usize = 1;
/// The index of a linedef's front side, which is on the right when going from its start to its end.
pub const FRONT: usize = 0;
/// The index of a linedef's back side, which is on the left when going from its start to its end.
pub const BACK: usize = 1;

/// A Doom level as parsed from a WAD, before conversion to a map document.
#[derive(Default)]
pub struct Level {
    /// Whether the level's specials use Hexen's numbers and arguments instead of Doom's.
    pub is_hexen: bool,
    pub is_heretic: bool,
    pub linedefs: Vec<Linedef>,
    pub sectors: Vec<Sector>,
    pub things: Vec<Thing>,
    /// The floor and ceiling heights that UDMF vertices specify, keyed by the bit patterns of x and y.
    pub vertex_heights: BTreeMap<[u64; 2], [Option<f64>; 2]>,
    /// The number of occurrences of each UDMF key that the importer does not support.
    pub unsupported_keys: BTreeMap<String, usize>,
}

/// A line between two vertices, with a sidedef on one or both sides.
#[derive(Clone)]
pub struct Linedef {
    pub segment: Segment,
    /// Whether the linedef is impassable even if it has two sides.
    pub blocks: bool,
    pub blocks_monsters: bool,
    pub blocks_sound: bool,
    pub upper_unpegged: bool,
    pub lower_unpegged: bool,
    /// The front (right) and back (left) sidedefs.
    pub sidedefs: [Option<Sidedef>; 2],
    pub special: Special,
    /// The line ID by which specials refer to this linedef, or 0 if it has no ID.
    pub id: i32,
    /// The opacity of the middle texture, from 0 to 1.
    pub opacity: f64,
}

/// A linedef's special: the number of an action, with the action's arguments and activation rules.
#[derive(Clone, Copy, Default)]
pub struct Special {
    pub number: i32,
    /// The special's arguments. The Doom format has only the first, which is the sector tag.
    pub arguments: [i32; 5],
    /// How the special is activated. In the Doom format, the special's number determines this field and
    /// the fields after it.
    pub activation: Option<Activation>,
    pub repeats: bool,
    pub by_player: bool,
    pub by_monsters: bool,
    /// Whether the special can also be used from the linedef's back, or crossed only from its front.
    pub works_from_back: bool,
    pub is_front_only: bool,
    /// Whether using the linedef also uses the one behind it.
    pub passes_use: bool,
    /// The UDMF lock number, which selects the key that the player needs, or 0 for no lock.
    pub lock: i32,
}

/// What the player or a monster does to a linedef to activate its special.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activation {
    Cross,
    Use,
    Shoot,
}

/// One side of a linedef: three wall textures, and the sector that the side faces.
#[derive(Clone, Copy)]
pub struct Sidedef {
    pub upper: TextureRef,
    pub lower: TextureRef,
    pub middle: TextureRef,
    pub sector: usize,
}

/// The name of a wall texture or flat, with its offset and scale on one surface.
#[derive(Clone, Copy)]
pub struct TextureRef {
    pub name: Name,
    /// The distance in map units by which the texture is shifted left and up.
    pub offset: [f64; 2],
    /// The texture's horizontal and vertical scale in texels per map unit. A negative scale mirrors it.
    pub scale: [f64; 2],
    /// The degrees by which a flat is turned counter-clockwise.
    pub turn: f64,
}

#[derive(Clone)]
pub struct Sector {
    /// The floor plane and the ceiling plane.
    pub planes: [Plane; 2],
    /// The heights that the level gives the floor and the ceiling, whatever their planes are.
    pub heights: [f64; 2],
    /// The floor texture and the ceiling texture.
    pub flats: [TextureRef; 2],
    /// Doom's light level, normally from 0 to 255.
    pub light: i32,
    /// The light levels of the floor and the ceiling, if they have their own.
    pub flat_lights: [Option<i32>; 2],
    pub light_color: Option<Color>,
    /// The colour of the sector's fog.
    pub fade_color: Option<Color>,
    pub special: i32,
    /// The floor's damage in health points per second.
    pub damage: f64,
    pub tags: Vec<i32>,
}

#[derive(Clone, Default)]
pub struct Thing {
    pub position: [f64; 2],
    /// The thing's height above the floor in map units.
    pub height: f64,
    /// The direction that the thing faces, in degrees.
    pub angle: f64,
    /// The editor number that identifies the thing's type.
    pub type_number: i32,
    /// The thing ID (TID) by which specials refer to this thing, or 0 if it has no ID.
    pub id: i32,
    /// For each of the five skill levels, whether the thing appears in a single-player game.
    pub skills: [bool; 5],
    /// For a player's start, the entrance of a hub level that it belongs to. A new game starts at 0.
    pub entrance: i32,
    pub ambush: bool,
    pub has_special: bool,
}

impl TextureRef {
    pub fn new(name: Name, offset: [f64; 2]) -> Self {
        Self { name, offset, scale: [1.0; 2], turn: 0.0 }
    }

    /// Returns whether this is the flat that Doom or Hexen draws as sky.
    pub fn is_sky(&self) -> bool {
        self.name.is("F_SKY1") || self.name.is("F_SKY")
    }
}

impl Linedef {
    /// Returns the sector on the `FRONT` or `BACK` side, or `None` if that side has no sidedef.
    pub fn sector(&self, side: usize) -> Option<usize> {
        self.sidedefs[side].map(|sidedef| sidedef.sector)
    }

    pub fn is_two_sided(&self) -> bool {
        self.sidedefs.iter().all(Option::is_some)
    }
}

impl Level {
    /// Makes every sidedef that names a texture show no texture instead.
    pub fn blank_out(&mut self, name: Name) {
        let sidedefs = self.linedefs.iter_mut().flat_map(|linedef| linedef.sidedefs.iter_mut().flatten());
        for texture in sidedefs.flat_map(|side| [&mut side.upper, &mut side.lower, &mut side.middle]) {
            if texture.name == name {
                texture.name = Name::new("-");
            }
        }
    }
}

/// Returns the error for a level whose lumps are missing or malformed.
pub fn damaged(level: Name, reason: String) -> Box<Problem> {
    unreadable(format!("{level} is damaged: {reason}"), "open it in a level editor, and save it again")
}

/// Returns the name, such as `line 12`, that a linedef's trigger and wall have in the map document.
pub fn linedef_name(number: usize) -> String {
    format!("line {number}")
}
