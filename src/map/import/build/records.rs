//! Parses the binary records of a Build map. In Build's coordinates y points south and z points down, and a
//! unit of z is a sixteenth of a unit of x or y.

use crate::map::Problem;
use crate::map::import::unreadable;

pub struct Map {
    pub start: [f64; 2],
    /// The player's starting angle, clockwise, with 2048 units in a full turn.
    pub angle: f64,
    pub start_sector: usize,
    pub sectors: Vec<Sector>,
    pub walls: Vec<Wall>,
    pub sprite_count: usize,
}

pub struct Sector {
    pub walls: std::ops::Range<usize>,
    /// The sector's floor and ceiling, in that order.
    pub surfaces: [Surface; 2],
    /// Whether the sector has a non-zero `lotag`, which selects a special effect.
    pub has_effect: bool,
}

#[derive(Clone, Copy)]
pub struct Surface {
    pub z: f64,
    pub is_sky: bool,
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
}

impl Wall {
    pub const BLOCKS: u16 = 1;
    /// The flag for a wall whose lower section uses the tile of the wall on the other side.
    pub const SWAPPED: u16 = 2;
    pub const MASKED: u16 = 16;
    pub const ONE_WAY: u16 = 32;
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
            is_sky: record.u16_at(flags) & 1 != 0,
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
            has_effect: record.u16_at(34) != 0,
        }
    };
    let wall = |record: Record| Wall {
        at: [record.i32_at(0), record.i32_at(4)],
        next: record.u16_at(8).into(),
        twin: usize::try_from(record.u16_at(10) as i16).ok(),
        flags: record.u16_at(14),
        tile: record.u16_at(16),
        masked_tile: record.u16_at(18),
    };
    let sectors = rest.take_records(40)?.map(sector).collect();
    let walls = rest.take_records(32)?.map(wall).collect();
    Some(Map {
        start: [header.i32_at(4), header.i32_at(8)],
        angle: header.u16_at(16).into(),
        start_sector: header.u16_at(18).into(),
        sectors,
        walls,
        sprite_count: rest.take_records(44)?.count(),
    })
}
