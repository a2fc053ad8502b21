//! Decodes sector specials: light effects, damaging floors and secrets.

use super::effects::NextLevel;
use super::level_index::LevelIndex;
use super::properties::SectorProperties;
use super::records::FLOOR;
use crate::geometry::Vector;
use crate::map::document::{Effect, Light, LightKeys};

/// The sector special for a light that blinks about once a second.
pub const SLOW_BLINK: i32 = 3;
const SECRET: i32 = 9;
/// The sector special for a door that closes 30 seconds after the level starts.
pub const TIMED_DOOR_CLOSE: i32 = 10;
/// The sector special with which Doom ends the level once the floor has almost killed the player.
const ENDS_THE_LEVEL: i32 = 11;
/// The sector special for a door that opens five minutes after the level starts.
pub const TIMED_DOOR_OPEN: i32 = 14;
/// Hexen's sector specials for a slippery floor and for a deadly one.
const ICE: i32 = 79;
const DEADLY: i32 = 115;
/// The value that stands for any sector special with no equivalent in Doom.
pub const UNSUPPORTED: i32 = -1;

/// The flags that Boom and MBF21 store above a special's number.
const DAMAGE_FLAGS: i32 = 3;
const SECRET_FLAG: i32 = 4;
const FRICTION_FLAG: i32 = 8;
const PUSHERS_FLAG: i32 = 16;
/// With this flag the floor kills at once, and the damage flags say whether that also ends the level.
const DEATH_FLAG: i32 = 128;
const KILLS_MONSTERS_FLAG: i32 = 256;

/// Returns a sector's special in Doom's numbering, or `UNSUPPORTED` if Doom has no such special.
pub fn special(index: &LevelIndex, sector: usize) -> i32 {
    let raw = index.level.sectors[sector].special;
    if index.level.is_hexen {
        // Hexen-format levels number Doom's sector specials 1 to 17 as 65 to 81.
        match raw & 255 {
            0 => 0,
            ICE | 87 | DEADLY | 195 | 201..=224 => 0,
            number @ 65..=81 => number - 64,
            // These are other games' damaging floors.
            82 | 83 | 85 | 105 => 5,
            104 => 4,
            116 => 16,
            _ => UNSUPPORTED,
        }
    } else {
        match raw & 31 {
            6 | 15 | 18.. => UNSUPPORTED,
            number => number,
        }
    }
}

/// Returns the flags that are stored above a sector special's number. In the Hexen format, the bits from `DEATH_FLAG` up
/// have other meanings, so they are masked out.
fn generalized_flags(index: &LevelIndex, sector: usize) -> i32 {
    let special = index.level.sectors[sector].special;
    if index.level.is_hexen { special >> 8 & (DEATH_FLAG - 1) } else { special >> 5 }
}

pub fn allows_friction(index: &LevelIndex, sector: usize) -> bool {
    index.level.is_hexen || generalized_flags(index, sector) & FRICTION_FLAG != 0
}

pub fn allows_pushers(index: &LevelIndex, sector: usize) -> bool {
    generalized_flags(index, sector) & PUSHERS_FLAG != 0
}

/// Returns the properties that a sector has before any linedef adds to them.
pub fn properties(index: &LevelIndex, sector: usize) -> SectorProperties {
    let record = &index.level.sectors[sector];
    let mut properties = SectorProperties { flat_lights: record.flat_lights, ..SectorProperties::default() };
    match record.special & 255 {
        ICE if index.level.is_hexen => properties.friction = Some(0.973),
        // Hexen has floors that flow in eight directions, at three speeds each.
        number @ 201..=224 if index.level.is_hexen => {
            let [direction, speed] = [(number - 201) / 3, (number - 201) % 3].map(|part| part as usize);
            let direction = [[0, 1], [1, 0], [0, -1], [-1, 0], [-1, 1], [1, 1], [1, -1], [-1, -1]][direction];
            properties.conveyor = Vector::from(direction.map(f64::from)) * [17.5, 35.0, 70.0][speed];
            properties.scroll[FLOOR] = properties.conveyor;
        }
        _ => {}
    }
    properties
}

pub fn is_secret(index: &LevelIndex, sector: usize) -> bool {
    special(index, sector) == SECRET || generalized_flags(index, sector) & SECRET_FLAG != 0
}

pub fn kills_monsters(index: &LevelIndex, sector: usize) -> bool {
    generalized_flags(index, sector) & KILLS_MONSTERS_FLAG != 0
}

/// Returns the level that entering a sector leads to, if that ends the present one.
pub fn exit(index: &LevelIndex, sector: usize) -> Option<NextLevel> {
    let flags = generalized_flags(index, sector);
    match (flags & DEATH_FLAG != 0, flags & DAMAGE_FLAGS) {
        (true, 2) => Some(NextLevel::Normal),
        (true, 3) => Some(NextLevel::Secret),
        _ => (special(index, sector) == ENDS_THE_LEVEL).then_some(NextLevel::Normal),
    }
}

/// Returns the damage that a sector's floor does, in health points per second.
pub fn damage(index: &LevelIndex, sector: usize) -> f64 {
    let is_deadly_in_hexen = index.level.is_hexen && index.level.sectors[sector].special & 255 == DEADLY;
    if is_deadly_in_hexen || generalized_flags(index, sector) & DEATH_FLAG != 0 {
        return if exit(index, sector).is_some() { 0.0 } else { 10_000.0 };
    }
    let severity = match special(index, sector) {
        7 => 1,
        5 => 2,
        4 | 16 => 3,
        _ => generalized_flags(index, sector) & DAMAGE_FLAGS,
    };
    index.level.sectors[sector].damage.max([0.0, 5.0, 10.0, 20.0][severity as usize])
}

/// Converts a Doom light level (0 to 255, which Doom draws in sixteen steps) to the map light level (0 to
/// 1) that looks equally bright.
pub fn convert_light_level(light: i32) -> f64 {
    let fraction = f64::from(light.clamp(0, 255) / 16) / 16.0;
    ((fraction / 0.85).powi(2).min(1.0) * 1000.0).round() / 1000.0
}

/// Returns a sector's light for a Doom light level and sector special. A light effect, such as blinking,
/// dims the sector towards the level of its darkest neighbour.
pub fn light(index: &LevelIndex, sector: usize, light: i32, special: i32) -> Light {
    let (effect, period) = match special {
        1 => (Some(Effect::Fail), 1.0),
        2 | 4 | 13 => (Some(Effect::Blink), 0.57),
        SLOW_BLINK | 12 => (Some(Effect::Blink), 1.14),
        8 => (Some(Effect::Pulse), 1.0),
        17 => (Some(Effect::Flicker), 1.0),
        _ => (None, 1.0),
    };
    let color = index.level.sectors[sector].light_color.map(|color| color.to_string());
    if effect.is_none() && color.is_none() {
        return Light::Level(convert_light_level(light));
    }
    let darkest =
        index.neighbours(sector).map(|other| index.level.sectors[other].light).fold(light, i32::min);
    let low = match effect {
        Some(Effect::Blink) if darkest == light => 0,
        Some(Effect::Flicker) => darkest.saturating_add(16).max(light.saturating_sub(48)).min(light),
        _ => darkest,
    };
    Light::Keys(
        LightKeys {
            level: Some(convert_light_level(light)),
            color,
            effect,
            low: effect.map(|_| convert_light_level(low)),
            period: Some(period).filter(|&period| period != 1.0),
            ..LightKeys::default()
        }
        .into(),
    )
}
