//! A Build map's records as they are on disk. In them y and z point down, and z is sixteen times as fine.

use crate::map::Problem;
use crate::map::import::unreadable;

pub struct Map {
    pub start: [f64; 2],
    /// Clockwise, 2048 to the turn.
    pub angle: f64,
    pub start_sector: usize,
    pub sectors: Vec<Sector>,
    pub walls: Vec<Wall>,
    pub sprites: usize,
}

pub struct Sector {
    pub walls: std::ops::Range<usize>,
    /// The floor, and the ceiling.
    pub surfaces: [Surface; 2],
    pub has_effect: bool,
}

#[derive(Clone, Copy)]
pub struct Surface {
    pub z: f64,
    pub is_sky: bool,
    /// 4096 is 45°, downwards away from the sector's first wall.
    pub slope: f64,
    /// Another sector lies on it, in version 9.
    pub is_joined: bool,
    pub tile: u16,
    pub shade: i8,
}

pub struct Wall {
    pub at: [f64; 2],
    pub next: usize,
    pub behind: Option<usize>,
    pub flags: u16,
    pub tile: u16,
    pub masked_tile: u16,
}

impl Wall {
    pub const BLOCKS: u16 = 1;
    /// Its lower part has the tile of the wall behind.
    pub const SWAPPED: u16 = 2;
    pub const MASKED: u16 = 16;
    pub const ONE_WAY: u16 = 32;
}

struct Record<'a>(&'a [u8]);

impl<'a> Record<'a> {
    fn word(&self, at: usize) -> u16 {
        u16::from_le_bytes([self.0[at], self.0[at + 1]])
    }

    fn long(&self, at: usize) -> f64 {
        f64::from(i32::from(self.word(at + 2)) << 16 | i32::from(self.word(at)))
    }

    fn take(&mut self, size: usize) -> Option<Record<'a>> {
        self.0.split_off(..size).map(Record)
    }

    /// A count, and then so many records.
    fn list(&mut self, size: usize) -> Option<impl Iterator<Item = Record<'a>> + use<'a>> {
        let count = usize::from(self.take(2)?.word(0));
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
    let sector = |r: Record| {
        let surface = |[z, flags, tile]: [usize; 3]| Surface {
            z: r.long(z),
            is_sky: r.word(flags) & 1 != 0,
            is_joined: r.word(flags) & 1024 != 0 && header.word(0) == 9,
            slope: if r.word(flags) & 2 != 0 { f64::from(r.word(tile + 2) as i16) } else { 0.0 },
            tile: r.word(tile),
            shade: r.0[tile + 4] as i8,
        };
        let first = usize::from(r.word(0));
        Sector {
            walls: first..first + usize::from(r.word(2)),
            surfaces: [[8, 14, 24], [4, 12, 16]].map(surface),
            has_effect: r.word(34) != 0,
        }
    };
    let wall = |r: Record| Wall {
        at: [r.long(0), r.long(4)],
        next: r.word(8).into(),
        behind: usize::try_from(r.word(10) as i16).ok(),
        flags: r.word(14),
        tile: r.word(16),
        masked_tile: r.word(18),
    };
    let sectors = rest.list(40)?.map(sector).collect();
    let walls = rest.list(32)?.map(wall).collect();
    Some(Map {
        start: [header.long(4), header.long(8)],
        angle: header.word(16).into(),
        start_sector: header.word(18).into(),
        sectors,
        walls,
        sprites: rest.list(44)?.count(),
    })
}
