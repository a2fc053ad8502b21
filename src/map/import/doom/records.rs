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
    /// The texture's horizontal and vertical scale in texels per map unit.
    pub scale: [f64; 2],
}

#[derive(Clone)]
pub struct Sector {
    /// The floor plane and the ceiling plane.
    pub planes: [Plane; 2],
    /// The floor texture and the ceiling texture.
    pub flats: [TextureRef; 2],
    /// Doom's light level, normally from 0 to 255.
    pub light: i32,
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
    /// Whether the thing appears in a single-player game at the medium skill level.
    pub spawns_by_default: bool,
    pub ambush: bool,
    pub has_special: bool,
}

impl TextureRef {
    pub fn new(name: Name, offset: [f64; 2]) -> Self {
        Self { name, offset, scale: [1.0; 2] }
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

impl Sector {
    /// Returns the floor's height. A sloped floor is measured at the map's origin.
    pub fn floor(&self) -> f64 {
        self.planes[FLOOR].height_at_origin
    }

    /// Returns the ceiling's height. A sloped ceiling is measured at the map's origin.
    pub fn ceiling(&self) -> f64 {
        self.planes[CEILING].height_at_origin
    }
}

/// Returns the error for a level whose lumps are missing or malformed.
pub fn damaged(level: Name, reason: String) -> Box<Problem> {
    unreadable(format!("{level} is damaged: {reason}"), "open it in a level editor, and save it again")
}
