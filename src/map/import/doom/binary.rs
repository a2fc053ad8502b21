//! A level in Doom's or in Hexen's binary format.

use super::damaged;
use super::records::{Level, Line, Patch, Sector, Side, Special, Thing, Way};
use super::wad::{Lump, Name};
use crate::geometry::{Plane, Point, Segment};
use crate::map::Problem;

/// Records name each other with 16 bits; lines and things are not named, but no engine takes more.
pub const MOST_RECORDS: usize = 1 << 17;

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

pub fn parse(name: Name, lumps: &[Lump]) -> Result<Level, Box<Problem>> {
    let find = |part: &str| lumps.iter().find(|lump| lump.name.is(part));
    let is_hexen = find("BEHAVIOR").is_some();
    let records = |part: &str, size: usize| match find(part) {
        None => Err(damaged(name, format!("it has no {part}"))),
        Some(lump) if lump.bytes.len() / size > MOST_RECORDS => {
            Err(damaged(name, format!("its {part} pass the limit of {MOST_RECORDS}")))
        }
        Some(lump) => Ok(lump.bytes.chunks_exact(size).map(Record)),
    };
    let corners: Vec<Point> = records("VERTEXES", 4)?.map(|r| Point::new(r.number(0), r.number(2))).collect();
    let sectors: Vec<Sector> = records("SECTORS", 26)?.map(sector).collect();
    let sides: Vec<Side> = records("SIDEDEFS", 30)?.map(side).collect();
    let line = |(index, r): (usize, Record)| {
        let corner = |at| {
            corners
                .get(usize::from(r.word(at)))
                .ok_or_else(|| damaged(name, format!("line {index} names a vertex that is not there")))
        };
        let side = |at| {
            sides
                .get(usize::from(r.word(at)))
                .filter(|side| r.word(at) != u16::MAX && side.sector < sectors.len())
                .copied()
        };
        let flag = |bit: u16| r.word(4) & bit != 0;
        let special = if is_hexen {
            hexen_special(&r)
        } else {
            Special {
                number: r.word(6).into(),
                arguments: [r.word(8).into(), 0, 0, 0, 0],
                ..Special::default()
            }
        };
        Ok(Line {
            segment: Segment::new(*corner(0)?, *corner(2)?),
            blocks: flag(1) || (is_hexen && flag(BLOCKS_PLAYERS_OR_ALL)),
            upper_unpegged: flag(8),
            lower_unpegged: flag(16),
            sides: if is_hexen { [12, 14] } else { [10, 12] }.map(side),
            id: if is_hexen { super::hexen::line_id(&special) } else { 0 },
            special,
            opacity: 1.0,
        })
    };
    let lines = records("LINEDEFS", if is_hexen { 16 } else { 14 })?
        .enumerate()
        .map(line)
        .collect::<Result<_, Box<Problem>>>()?;
    let things = if is_hexen {
        records("THINGS", 20)?.map(hexen_thing).collect()
    } else {
        records("THINGS", 10)?.map(doom_thing).collect()
    };
    Ok(Level { is_hexen, lines, sectors, things, ..Level::default() })
}

fn sector(r: Record) -> Sector {
    Sector {
        planes: [0, 2].map(|at| Plane::horizontal(r.number(at))),
        flats: [4, 12].map(|at| Patch::new(r.name(at), [0.0; 2])),
        light: r.number(20) as i32,
        color: None,
        fade: None,
        special: r.word(22).into(),
        damage: 0.0,
        tags: vec![r.word(24).into()],
    }
}

fn side(r: Record) -> Side {
    let [upper, lower, middle] = [4, 12, 20].map(|at| Patch::new(r.name(at), [r.number(0), r.number(2)]));
    Side { upper, lower, middle, sector: r.word(28).into() }
}

fn hexen_special(r: &Record) -> Special {
    const REPEATS: u16 = 0x200;
    const BY_MONSTERS_TOO: u16 = 0x2000;
    const MONSTER_CROSSES: u16 = 2;
    let flags = r.word(4);
    let activation = r.word(4) >> 10 & 7;
    Special {
        number: r.0[6].into(),
        arguments: std::array::from_fn(|index| r.0[7 + index].into()),
        way: Some(match activation {
            0 | MONSTER_CROSSES => Way::Cross,
            3 | 5 => Way::Shoot,
            _ => Way::Use,
        }),
        repeats: flags & REPEATS != 0,
        by_player: activation != MONSTER_CROSSES,
        by_monsters: activation == MONSTER_CROSSES || flags & BY_MONSTERS_TOO != 0,
        lock: 0,
    }
}

const BLOCKS_PLAYERS_OR_ALL: u16 = 0xc000;
const MIDDLE_SKILL: u16 = 2;
const AMBUSH: u16 = 8;

fn doom_thing(r: Record) -> Thing {
    const MULTIPLAYER_ONLY: u16 = 16;
    let is_usual = r.word(8) & (MIDDLE_SKILL | MULTIPLAYER_ONLY) == MIDDLE_SKILL;
    Thing {
        at: [r.number(0), r.number(2)],
        angle: r.number(4),
        number: r.word(6).into(),
        is_usual,
        ambush: r.word(8) & AMBUSH != 0,
        ..Thing::default()
    }
}

fn hexen_thing(r: Record) -> Thing {
    const USUAL: u16 = MIDDLE_SKILL | 0x100;
    Thing {
        id: r.word(0).into(),
        at: [r.number(2), r.number(4)],
        height: r.number(6),
        angle: r.number(8),
        number: r.word(10).into(),
        is_usual: r.word(12) & USUAL == USUAL,
        ambush: r.word(12) & AMBUSH != 0,
        has_special: r.0[14] != 0,
    }
}
