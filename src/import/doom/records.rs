//! A level's records as they are on disk.

use super::unreadable;
use super::wad::{Lump, Name};
use crate::geometry::{Point, Segment};
use crate::map::Problem;

/// Records name each other with 16 bits; lines and things are not named, but no engine takes more.
const MOST_RECORDS: usize = 1 << 17;

pub struct Level {
    pub lines: Vec<Line>,
    pub sectors: Vec<Sector>,
    pub things: Vec<Thing>,
}

pub struct Line {
    pub segment: Segment,
    pub blocks: bool,
    pub upper_unpegged: bool,
    pub lower_unpegged: bool,
    /// The front, on its right, and the back.
    pub sides: [Option<Side>; 2],
}

#[derive(Clone, Copy)]
pub struct Side {
    pub offset: [f64; 2],
    pub upper: Name,
    pub lower: Name,
    pub middle: Name,
    pub sector: usize,
}

pub struct Sector {
    pub floor: f64,
    pub ceiling: f64,
    pub floor_flat: Name,
    pub ceiling_flat: Name,
    pub light: i16,
}

pub struct Thing {
    pub at: [f64; 2],
    pub angle: f64,
    pub number: u16,
    /// It is there for one player on the middle skill.
    pub is_usual: bool,
}

/// A record of 16-bit fields and names.
struct Record<'a>(&'a [u8]);

impl Record<'_> {
    fn word(&self, offset: usize) -> u16 {
        u16::from_le_bytes([self.0[offset], self.0[offset + 1]])
    }

    fn number(&self, offset: usize) -> f64 {
        f64::from(self.word(offset) as i16)
    }

    fn name(&self, offset: usize) -> Name {
        Name::new(&self.0[offset..offset + 8])
    }
}

impl Level {
    pub fn parse(name: Name, lumps: &[Lump]) -> Result<Self, Box<Problem>> {
        let find = |part: &str| lumps.iter().find(|lump| lump.name.is(part));
        for (part, format) in [("TEXTMAP", "UDMF"), ("BEHAVIOR", "Hexen's format")] {
            if find(part).is_some() {
                return Err(unreadable(
                    format!("{name} is in {format}, which is not read"),
                    "save it in Doom's format",
                ));
            }
        }
        let damaged = |why: String| {
            unreadable(format!("{name} is damaged: {why}"), "open it in a level editor, and save it again")
        };
        let records = |part: &str, size: usize| match find(part) {
            None => Err(damaged(format!("it has no {part}"))),
            Some(lump) if lump.bytes.len() / size > MOST_RECORDS => {
                Err(damaged(format!("its {part} pass the limit of {MOST_RECORDS}")))
            }
            Some(lump) => Ok(lump.bytes.chunks_exact(size).map(Record)),
        };
        let corners: Vec<Point> =
            records("VERTEXES", 4)?.map(|r| Point::new(r.number(0), r.number(2))).collect();
        let sector = |r: Record| Sector {
            floor: r.number(0),
            ceiling: r.number(2),
            floor_flat: r.name(4),
            ceiling_flat: r.name(12),
            light: r.word(20) as i16,
        };
        let sectors: Vec<Sector> = records("SECTORS", 26)?.map(sector).collect();
        let side = |r: Record| Side {
            offset: [r.number(0), r.number(2)],
            upper: r.name(4),
            lower: r.name(12),
            middle: r.name(20),
            sector: r.word(28).into(),
        };
        let sides: Vec<Side> = records("SIDEDEFS", 30)?.map(side).collect();
        let line = |(index, r): (usize, Record)| {
            let corner = |at| {
                corners
                    .get(usize::from(r.word(at)))
                    .ok_or_else(|| damaged(format!("line {index} names a vertex that is not there")))
            };
            let side = |at| {
                sides
                    .get(usize::from(r.word(at)))
                    .filter(|side| r.word(at) != u16::MAX && side.sector < sectors.len())
                    .copied()
            };
            let flag = |bit: u16| r.word(4) & bit != 0;
            let segment = Segment::new(*corner(0)?, *corner(2)?);
            Ok(Line {
                segment,
                blocks: flag(1),
                upper_unpegged: flag(8),
                lower_unpegged: flag(16),
                sides: [side(10), side(12)],
            })
        };
        let lines = records("LINEDEFS", 14)?.enumerate().map(line).collect::<Result<_, Box<Problem>>>()?;
        const MIDDLE_SKILL: u16 = 2;
        const MULTIPLAYER_ONLY: u16 = 16;
        let thing = |r: Record| {
            let is_usual = r.word(8) & (MIDDLE_SKILL | MULTIPLAYER_ONLY) == MIDDLE_SKILL;
            Thing { at: [r.number(0), r.number(2)], angle: r.number(4), number: r.word(6), is_usual }
        };
        Ok(Self { lines, sectors, things: records("THINGS", 10)?.map(thing).collect() })
    }
}
