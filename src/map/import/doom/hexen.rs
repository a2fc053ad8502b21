//! Decodes line specials in Hexen's numbering, which most UDMF levels also use. Unlike Doom's specials,
//! these take their speeds and waits as arguments.

use super::line_specials::{
    DOOR_CLOSED, DOOR_OPEN, Effect, HIGHEST_FLOOR, KEYS, LOWEST_FLOOR, LightChange, LineAction,
    NEXT_HIGHER_FLOOR, NextLevel,
};
use super::records::{Activation, Special};
use super::units::TICS_PER_SECOND;
use crate::map::document::{By, Datum};

pub const LINE_SET_IDENTIFICATION: i32 = 121;
pub const LINE_SET_PORTAL: i32 = 156;
pub const SECTOR_SET_3D_FLOOR: i32 = 160;
pub const PLANE_ALIGN: i32 = 181;
pub const LINE_MIRROR: i32 = 182;
pub const TRANSLUCENT_LINE: i32 = 208;

/// The line specials that define the level's geometry or appearance at load time, and are never activated.
pub const STATIC_SPECIALS: [i32; 6] = [
    LINE_SET_IDENTIFICATION,
    LINE_SET_PORTAL,
    SECTOR_SET_3D_FLOOR,
    PLANE_ALIGN,
    LINE_MIRROR,
    TRANSLUCENT_LINE,
];

/// A speed, in map units per second, that is high enough to finish any move within one tick.
const INSTANT_SPEED: f64 = 1e6;

/// Returns the line ID that a special assigns to its linedef, or 0 if it assigns none. Hexen's binary
/// format has no field for the ID, so some specials take it as an argument.
pub fn line_id(special: &Special) -> i32 {
    match (special.number, special.arguments) {
        (LINE_SET_IDENTIFICATION, [low, .., high]) => low + 256 * high,
        (TRANSLUCENT_LINE, [id, ..]) | (LINE_SET_PORTAL, [_, id, ..]) | (PLANE_ALIGN, [_, _, id, ..]) => id,
        _ => 0,
    }
}

/// Decodes a line special in Hexen's numbering. Returns `None` if the special is static or unsupported, or
/// if nothing can activate it.
pub fn decode(special: &Special) -> Option<LineAction> {
    let [tag, second, third, fourth, fifth] = special.arguments;
    let [scroll_rate, speed, amount, extra_amount] =
        [tag, second, third, fourth].map(|argument| f64::from(argument.clamp(-100_000, 100_000)));
    // Hexen measures speeds in eighths of a map unit per tic, and scrolling in 64ths of a unit per tic.
    // Waits are in tics or in octics, which are eighths of a second.
    let speed = (speed * TICS_PER_SECOND / 8.0).max(1.0);
    let wait = (amount / TICS_PER_SECOND).max(0.0);
    let scroll = scroll_rate * TICS_PER_SECOND / 64.0;
    let octics_to_seconds = |octics: f64| (octics / 8.0).max(0.0);
    let effect = match special.number {
        10 | 254 => Effect::Ceiling(DOOR_CLOSED, speed, None),
        11 => Effect::Ceiling(DOOR_OPEN, speed, None),
        12 | 13 => Effect::Ceiling(DOOR_OPEN, speed, (third > 0).then_some(wait)),
        // The third argument of `Generic_Door` holds flags: 2 closes the door, and 1 makes it stay there.
        202 => Effect::Ceiling(
            if third & 2 == 0 { DOOR_OPEN } else { DOOR_CLOSED },
            speed,
            (third & 1 == 0).then(|| octics_to_seconds(extra_amount)),
        ),
        249 => Effect::Ceiling(DOOR_CLOSED, speed, Some(octics_to_seconds(amount))),
        40 => Effect::Ceiling((None, -amount), speed, None),
        41 => Effect::Ceiling((None, amount), speed, None),
        42 | 196 | 197 => Effect::Crusher(speed),
        104 => Effect::Crusher((amount * TICS_PER_SECOND / 8.0).max(1.0)),
        66 => Effect::Floor((None, -8.0 * amount), INSTANT_SPEED, None),
        67 => Effect::Floor((None, 8.0 * amount), INSTANT_SPEED, None),
        44 | 46 | 61 => Effect::Stop,
        20 => Effect::Floor((None, -amount), speed, None),
        21 => Effect::Floor(LOWEST_FLOOR, speed, None),
        22 => Effect::Floor((Some(Datum::NextFloorDown), 0.0), speed, None),
        23 => Effect::Floor((None, amount), speed, None),
        24 => Effect::Floor(HIGHEST_FLOOR, speed, None),
        25 | 228 => Effect::Floor(NEXT_HIGHER_FLOOR, speed, None),
        28 => Effect::CrushingFloor(speed),
        35 => Effect::Floor((None, 8.0 * amount), speed, None),
        36 => Effect::Floor((None, -8.0 * amount), speed, None),
        238 => Effect::Floor((Some(Datum::LowestCeiling), 0.0), speed, None),
        242 => Effect::Floor((HIGHEST_FLOOR.0, amount - 128.0), speed, None),
        60 | 207 => Effect::PerpetualLift(speed, wait),
        62 => Effect::Floor((LOWEST_FLOOR.0, 8.0), speed, Some(wait)),
        206 => Effect::Floor((LOWEST_FLOOR.0, extra_amount), speed, Some(wait)),
        63 => Effect::Floor((None, -8.0 * extra_amount), speed, Some(wait)),
        64 => Effect::Floor(HIGHEST_FLOOR, speed, Some(wait)),
        65 => Effect::Floor((None, 8.0 * extra_amount), speed, Some(wait)),
        172 => Effect::Floor(NEXT_HIGHER_FLOOR, speed, Some(wait)),
        217 => Effect::Stairs(amount, speed),
        70 | 71 | 154 => Effect::Teleport(tag),
        74 => Effect::Exit(NextLevel::Map(tag)),
        75 => Effect::Exit(NextLevel::EndGame),
        243 => Effect::Exit(NextLevel::Normal),
        244 => Effect::Exit(NextLevel::Secret),
        112 => Effect::Light(LightChange::To(second)),
        100 => Effect::Scroll([-scroll, 0.0]),
        101 => Effect::Scroll([scroll, 0.0]),
        102 => Effect::Scroll([0.0, scroll]),
        103 => Effect::Scroll([0.0, -scroll]),
        _ => return None,
    };
    let lock = match special.number {
        13 => fourth,
        202 => fifth,
        _ => special.lock,
    };
    Some(LineAction {
        effect,
        // A scrolling texture is always active, so its activation is an arbitrary placeholder.
        activation: special.activation.or(matches!(effect, Effect::Scroll(_)).then_some(Activation::Cross))?,
        repeats: special.repeats,
        by: match (special.by_player, special.by_monsters) {
            (true, true) => By::Anyone,
            (true, false) => By::Player,
            _ => By::Creatures,
        },
        // A teleport special's first argument is a thing ID, so its sector tag comes later.
        tag: match special.number {
            70 | 154 => Some(second),
            71 => Some(third),
            _ => (tag != 0).then_some(tag),
        },
        // Keycards and skull keys of one colour count as the same key. Any key opens any other lock.
        keys: match lock {
            0 => &[],
            1 | 4 | 129 | 132 => &KEYS[..1],
            2 | 5 | 130 | 133 => &KEYS[1..2],
            3 | 6 | 131 | 134 => &KEYS[2..],
            _ => &KEYS,
        },
    })
}
