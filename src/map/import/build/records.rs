//! Parses the binary records of a Build map. In Build's coordinates y points south and z points down, and a
//! unit of z is a sixteenth of a unit of x or y.

use crate::geometry::{Point, Vector, heading};
use crate::map::Problem;
use crate::map::import::unreadable;

pub const Z_PER_UNIT: f64 = 16.0;

pub struct Map {
    pub start: [f64; 2],
    /// The player's starting angle, clockwise, with 2048 units in a full turn.
    pub angle: f64,
    pub start_sector: usize,
    pub sectors: Vec<Sector>,
    pub walls: Vec<Wall>,
    pub sprites: Vec<Sprite>,
}

pub struct Sector {
    pub walls: std::ops::Range<usize>,
    /// The sector's floor and ceiling, in that order.
    pub surfaces: [Surface; 2],
    /// Build's `lotag`, which selects a special effect.
    pub low_tag: u16,
}

#[derive(Clone, Copy)]
pub struct Surface {
    pub z: f64,
    pub flags: u16,
    /// How far the tile is shifted, in 256ths of its size.
    pub panning: [u8; 2],
    /// The surface's slope. 4096 is 45°, descending into the sector from its first wall.
    pub slope: f64,
    /// Whether another sector is stacked against this surface. Only version 9 supports this.
    pub is_joined: bool,
    pub tile: u16,
    pub shade: i8,
}

pub struct Wall {
    pub at: [f64; 2],
    /// The index of the next wall in the loop, which starts where this wall ends (Build's `point2`).
    pub next: usize,
    /// The index of the wall on the other side of a portal (Build's `nextwall`), or `None` for a solid wall.
    pub twin: Option<usize>,
    pub flags: u16,
    pub tile: u16,
    pub masked_tile: u16,
    pub sector_behind: Option<usize>,
    pub shade: i8,
    pub repeats: [u8; 2],
    pub panning: [u8; 2],
}

pub struct Sprite {
    pub at: [f64; 2],
    pub z: f64,
    pub flags: u16,
    pub tile: u16,
    pub repeats: [u8; 2],
    /// How far the tile is shifted left and up, in texels.
    pub offset: [i8; 2],
    pub sector: usize,
    pub angle: f64,
}

/// Converts a position to the map's axes.
pub fn point([x, y]: [f64; 2]) -> Point {
    Point::new(x, 0.0 - y)
}

/// Converts an angle, which is clockwise with 2048 units in a full turn, to degrees counter-clockwise.
pub fn degrees(angle: f64) -> f64 {
    (-angle * 360.0 / 2048.0).rem_euclid(360.0)
}

pub fn direction(angle: f64) -> Vector {
    heading(degrees(angle))
}

impl Surface {
    pub const SWAPPED_AXES: u16 = 4;
    pub const HALVED: u16 = 8;
    pub const FLIPPED_X: u16 = 16;
    pub const FLIPPED_Y: u16 = 32;
    pub const ALIGNED_TO_WALL: u16 = 64;

    pub fn is_sky(&self) -> bool {
        self.flags & 1 != 0
    }

    /// Returns the height along the sector's first wall, in map units.
    pub fn height(&self) -> f64 {
        0.0 - self.z / Z_PER_UNIT
    }
}

impl Sprite {
    pub const BLOCKS: u16 = 1;
    pub const TRANSLUCENT: u16 = 2;
    pub const FLIPPED_X: u16 = 4;
    pub const FLIPPED_Y: u16 = 8;
    pub const ON_WALL: u16 = 16;
    pub const ON_FLOOR: u16 = 32;
    pub const CENTRED: u16 = 128;
    pub const INVISIBLE: u16 = 0x8000;

    /// Returns whether this is one of the sprites that Duke Nukem 3D hides, and reads its sector effects from.
    pub fn is_effector(&self) -> bool {
        (1..=10).contains(&self.tile) && self.flags & (Self::ON_WALL | Self::ON_FLOOR) == 0
    }
}

impl Wall {
    pub const BLOCKS: u16 = 1;
    /// The flag for a wall whose lower section uses the tile of the wall on the other side.
    pub const SWAPPED: u16 = 2;
    pub const ALIGNED_TO_BOTTOM: u16 = 4;
    pub const FLIPPED_X: u16 = 8;
    pub const MASKED: u16 = 16;
    pub const ONE_WAY: u16 = 32;
    pub const TRANSLUCENT: u16 = 128;
    pub const FLIPPED_Y: u16 = 256;
}

/// A slice of the file, with methods that read little-endian fields at byte offsets.
struct Record<'a>(&'a [u8]);

impl<'a> Record<'a> {
    fn u16_at(&self, at: usize) -> u16 {
        u16::from_le_bytes([self.0[at], self.0[at + 1]])
    }

    fn i32_at(&self, at: usize) -> f64 {
        f64::from(i32::from(self.u16_at(at + 2)) << 16 | i32::from(self.u16_at(at)))
    }

    /// Removes and returns the first `size` bytes, or returns `None` if too few remain.
    fn take(&mut self, size: usize) -> Option<Record<'a>> {
        self.0.split_off(..size).map(Record)
    }

    /// Removes a 16-bit count and then that many records of `size` bytes each, and returns the records.
    fn take_records(&mut self, size: usize) -> Option<impl Iterator<Item = Record<'a>> + use<'a>> {
        let count = usize::from(self.take(2)?.u16_at(0));
        Some(self.take(count * size)?.0.chunks_exact(size).map(Record))
    }
}

pub fn parse(bytes: &[u8]) -> Result<Map, Box<Problem>> {
    let version = bytes.first_chunk().map(|bytes| u32::from_le_bytes(*bytes));
    if !matches!(version, Some(7..=9)) {
        let what = version
            .filter(|&version| version < 100)
            .map_or("not a Build map".into(), |version| format!("a Build map of version {version}"));
        return Err(unreadable(
            format!("this is {what}"),
            "only versions 7 to 9 are read; Mapster32 saves those",
        ));
    }
    read(Record(bytes)).ok_or_else(|| unreadable("this Build map is cut off", "save or download it again"))
}

fn read(mut rest: Record) -> Option<Map> {
    let header = rest.take(20)?;
    let sector = |record: Record| {
        let surface = |[z, flags, tile]: [usize; 3]| Surface {
            z: record.i32_at(z),
            flags: record.u16_at(flags),
            panning: [record.0[tile + 6], record.0[tile + 7]],
            is_joined: record.u16_at(flags) & 1024 != 0 && header.u16_at(0) == 9,
            slope: if record.u16_at(flags) & 2 != 0 {
                f64::from(record.u16_at(tile + 2) as i16)
            } else {
                0.0
            },
            tile: record.u16_at(tile),
            shade: record.0[tile + 4] as i8,
        };
        let first = usize::from(record.u16_at(0));
        Sector {
            walls: first..first + usize::from(record.u16_at(2)),
            surfaces: [[8, 14, 24], [4, 12, 16]].map(surface),
            low_tag: record.u16_at(34),
        }
    };
    let wall = |record: Record| Wall {
        at: [record.i32_at(0), record.i32_at(4)],
        next: record.u16_at(8).into(),
        twin: usize::try_from(record.u16_at(10) as i16).ok(),
        flags: record.u16_at(14),
        tile: record.u16_at(16),
        masked_tile: record.u16_at(18),
        sector_behind: usize::try_from(record.u16_at(12) as i16).ok(),
        shade: record.0[20] as i8,
        repeats: [record.0[22], record.0[23]],
        panning: [record.0[24], record.0[25]],
    };
    let sprite = |record: Record| Sprite {
        at: [record.i32_at(0), record.i32_at(4)],
        z: record.i32_at(8),
        flags: record.u16_at(12),
        tile: record.u16_at(14),
        repeats: [record.0[20], record.0[21]],
        offset: [record.0[22] as i8, record.0[23] as i8],
        sector: record.u16_at(24).into(),
        angle: record.u16_at(28).into(),
    };
    let sectors = rest.take_records(40)?.map(sector).collect();
    let walls = rest.take_records(32)?.map(wall).collect();
    Some(Map {
        start: [header.i32_at(4), header.i32_at(8)],
        angle: header.u16_at(16).into(),
        start_sector: header.u16_at(18).into(),
        sectors,
        walls,
        sprites: rest.take_records(44)?.map(sprite).collect(),
    })
}
