//! Parses a level in Doom's or Hexen's binary format.

use super::hexen;
use super::records::{
    Activation, Level, Linedef, MAX_RECORDS, Sector, Sidedef, Special, TextureRef, Thing, damaged,
};
use super::wad::{Lump, Name};
use crate::geometry::{Plane, Point, Segment};
use crate::map::Problem;

const LINEDEF_BLOCKS: u16 = 1;
const LINEDEF_BLOCKS_MONSTERS: u16 = 2;
const LINEDEF_BLOCKS_SOUND: u16 = 64;
const LINEDEF_UPPER_UNPEGGED: u16 = 8;
const LINEDEF_LOWER_UNPEGGED: u16 = 16;
/// Two linedef flags that exist only in the Hexen format: "block players" and "block everything".
const LINEDEF_BLOCKS_PLAYERS_OR_ALL: u16 = 0xc000;
/// The flags that Boom and MBF21 add to the Doom format.
const LINEDEF_PASSES_USE: u16 = 0x200;
const LINEDEF_BLOCKS_LAND_MONSTERS: u16 = 0x1000;
const LINEDEF_BLOCKS_PLAYERS: u16 = 0x2000;
/// Some old editors set every unused flag. So where this one is set, the added flags do not count.
const LINEDEF_RESERVED: u16 = 0x800;
const NO_SIDEDEF: u16 = u16::MAX;
/// The flag that makes a thing appear at each of the five skill levels.
const THING_SKILLS: [u16; 5] = [1, 1, 2, 4, 4];
const THING_AMBUSH: u16 = 8;

/// One fixed-size record of a level's lump. Fields are read by byte offset, and numbers are little-endian.
struct Record<'a>(&'a [u8]);

impl Record<'_> {
    fn unsigned(&self, offset: usize) -> u16 {
        u16::from_le_bytes([self.0[offset], self.0[offset + 1]])
    }

    fn signed(&self, offset: usize) -> f64 {
        f64::from(self.unsigned(offset) as i16)
    }

    fn name(&self, offset: usize) -> Name {
        Name::short(&self.0[offset..])
    }
}

/// Parses the lumps of the level called `name`. A `BEHAVIOR` lump marks the Hexen format.
pub fn parse(name: Name, lumps: &[Lump]) -> Result<Level, Box<Problem>> {
    let find = |lump_name: &str| lumps.iter().find(|lump| lump.name.is(lump_name));
    let is_hexen = find("BEHAVIOR").is_some();
    let records = |lump_name: &str, record_size: usize| match find(lump_name) {
        None => Err(damaged(name, format!("it has no {lump_name}"))),
        Some(lump) if lump.bytes.len() / record_size > MAX_RECORDS => {
            Err(damaged(name, format!("its {lump_name} pass the limit of {MAX_RECORDS}")))
        }
        Some(lump) => Ok(lump.bytes.chunks_exact(record_size).map(Record)),
    };
    let vertices: Vec<Point> =
        records("VERTEXES", 4)?.map(|record| Point::new(record.signed(0), record.signed(2))).collect();
    let sectors: Vec<Sector> = records("SECTORS", 26)?.map(sector).collect();
    let sidedefs: Vec<Sidedef> = records("SIDEDEFS", 30)?.map(sidedef).collect();
    let mut linedefs = Vec::new();
    for (index, record) in records("LINEDEFS", if is_hexen { 16 } else { 14 })?.enumerate() {
        let vertex_at = |offset| {
            vertices
                .get(usize::from(record.unsigned(offset)))
                .ok_or_else(|| damaged(name, format!("line {index} names a vertex that is not there")))
        };
        let sidedef_at = |offset| match record.unsigned(offset) {
            NO_SIDEDEF => None,
            number => sidedefs.get(usize::from(number)).filter(|side| side.sector < sectors.len()).copied(),
        };
        let has_flag = |mask: u16| record.unsigned(4) & mask != 0;
        let has_added_flag = |mask: u16| !is_hexen && has_flag(mask) && !has_flag(LINEDEF_RESERVED);
        let mut special = if is_hexen { hexen_special(&record) } else { doom_special(&record) };
        special.passes_use |= has_added_flag(LINEDEF_PASSES_USE);
        linedefs.push(Linedef {
            segment: Segment::new(*vertex_at(0)?, *vertex_at(2)?),
            blocks: has_flag(LINEDEF_BLOCKS)
                || has_added_flag(LINEDEF_BLOCKS_PLAYERS)
                || (is_hexen && has_flag(LINEDEF_BLOCKS_PLAYERS_OR_ALL)),
            blocks_monsters: has_flag(LINEDEF_BLOCKS_MONSTERS)
                || has_added_flag(LINEDEF_BLOCKS_LAND_MONSTERS),
            blocks_sound: has_flag(LINEDEF_BLOCKS_SOUND),
            upper_unpegged: has_flag(LINEDEF_UPPER_UNPEGGED),
            lower_unpegged: has_flag(LINEDEF_LOWER_UNPEGGED),
            sidedefs: if is_hexen { [12, 14] } else { [10, 12] }.map(sidedef_at),
            id: if is_hexen { hexen::line_id(&special) } else { special.arguments[0] },
            special,
            opacity: 1.0,
        });
    }
    let things = if is_hexen {
        records("THINGS", 20)?.map(hexen_thing).collect()
    } else {
        records("THINGS", 10)?.map(doom_thing).collect()
    };
    Ok(Level { is_hexen, linedefs, sectors, things, ..Level::default() })
}

fn sector(record: Record) -> Sector {
    Sector {
        planes: [0, 2].map(|offset| Plane::horizontal(record.signed(offset))),
        flats: [4, 12].map(|offset| TextureRef::new(record.name(offset), [0.0; 2])),
        light: record.signed(20) as i32,
        heights: [0, 2].map(|offset| record.signed(offset)),
        flat_lights: [None; 2],
        light_color: None,
        fade_color: None,
        special: record.unsigned(22).into(),
        damage: 0.0,
        tags: vec![record.unsigned(24).into()],
    }
}

fn sidedef(record: Record) -> Sidedef {
    let texture_offset = [record.signed(0), record.signed(2)];
    let [upper, lower, middle] =
        [4, 12, 20].map(|offset| TextureRef::new(record.name(offset), texture_offset));
    Sidedef { upper, lower, middle, sector: record.unsigned(28).into() }
}

fn doom_special(linedef: &Record) -> Special {
    let tag = linedef.unsigned(8).into();
    Special { number: linedef.unsigned(6).into(), arguments: [tag, 0, 0, 0, 0], ..Special::default() }
}

fn hexen_special(linedef: &Record) -> Special {
    const REPEATS: u16 = 0x200;
    const MONSTERS_CAN_ACTIVATE: u16 = 0x2000;
    // Bits 10 to 12 of a Hexen linedef's flags hold the activation type.
    const PLAYER_CROSSES: u16 = 0;
    const MONSTER_CROSSES: u16 = 2;
    const PROJECTILE_HITS: u16 = 3;
    const PROJECTILE_CROSSES: u16 = 5;
    const USED_THROUGH: u16 = 6;
    let flags = linedef.unsigned(4);
    let activation_type = flags >> 10 & 7;
    Special {
        number: linedef.0[6].into(),
        arguments: std::array::from_fn(|index| linedef.0[7 + index].into()),
        activation: Some(match activation_type {
            PLAYER_CROSSES | MONSTER_CROSSES => Activation::Cross,
            PROJECTILE_HITS | PROJECTILE_CROSSES => Activation::Shoot,
            _ => Activation::Use,
        }),
        repeats: flags & REPEATS != 0,
        by_player: activation_type != MONSTER_CROSSES,
        by_monsters: activation_type == MONSTER_CROSSES || flags & MONSTERS_CAN_ACTIVATE != 0,
        passes_use: activation_type == USED_THROUGH,
        ..Special::default()
    }
}

fn doom_thing(record: Record) -> Thing {
    const MULTIPLAYER_ONLY: u16 = 16;
    let flags = record.unsigned(8);
    Thing {
        position: [record.signed(0), record.signed(2)],
        angle: record.signed(4),
        type_number: record.unsigned(6).into(),
        skills: THING_SKILLS.map(|skill| flags & skill != 0 && flags & MULTIPLAYER_ONLY == 0),
        ambush: flags & THING_AMBUSH != 0,
        ..Thing::default()
    }
}

fn hexen_thing(record: Record) -> Thing {
    const SINGLE_PLAYER: u16 = 0x100;
    let flags = record.unsigned(12);
    Thing {
        id: record.unsigned(0).into(),
        position: [record.signed(2), record.signed(4)],
        height: record.signed(6),
        angle: record.signed(8),
        type_number: record.unsigned(10).into(),
        skills: THING_SKILLS.map(|skill| flags & skill != 0 && flags & SINGLE_PLAYER != 0),
        entrance: record.0[15].into(),
        ambush: flags & THING_AMBUSH != 0,
        has_special: record.0[14] != 0,
    }
}
