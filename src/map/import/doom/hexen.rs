//! The specials of Hexen's numbering, which UDMF levels mostly use too. Their arguments say the speeds and the waits.

use super::records::{Special, Way};
use super::specials::{
    Effect, HIGHEST, KEYS, LOWEST, Level, Meaning, NEXT_UP, Next, OPEN, SHUT, TICS_PER_SECOND,
};
use crate::map::document::{By, Datum};

/// These shape the level, and are never set off.
pub const SET_LINE_ID: i32 = 121;
pub const PORTAL: i32 = 156;
pub const SLAB: i32 = 160;
pub const SLOPE: i32 = 181;
pub const MIRROR: i32 = 182;
pub const TRANSLUCENT: i32 = 208;

/// A speed that ends any move within a tick.
const AT_ONCE: f64 = 1e6;

/// The binary format has no field for it, so some specials give it as an argument.
pub fn line_id(special: &Special) -> i32 {
    match (special.number, special.arguments) {
        (SET_LINE_ID, [low, .., high]) => low + 256 * high,
        (TRANSLUCENT, [id, ..]) | (PORTAL, [_, id, ..]) | (SLOPE, [_, _, id, ..]) => id,
        _ => 0,
    }
}

pub fn meaning(special: &Special) -> Option<Meaning> {
    let [tag, second, third, fourth, fifth] = special.arguments;
    let [first, speed, amount, other] =
        [tag, second, third, fourth].map(|argument| f64::from(argument.clamp(-100_000, 100_000)));
    let speed = (speed * TICS_PER_SECOND / 8.0).max(1.0);
    let tics = (amount / TICS_PER_SECOND).max(0.0);
    let scroll = first * TICS_PER_SECOND / 64.0;
    let eighths = |count: f64| Some((count / 8.0).max(0.0));
    let effect = match special.number {
        10 | 254 => Effect::Ceiling(SHUT, speed, None),
        11 => Effect::Ceiling(OPEN, speed, None),
        12 | 13 => Effect::Ceiling(OPEN, speed, (third > 0).then_some(tics)),
        202 => Effect::Ceiling(
            if third & 2 == 0 { OPEN } else { SHUT },
            speed,
            eighths(other).filter(|_| third & 1 == 0),
        ),
        249 => Effect::Ceiling(SHUT, speed, eighths(amount)),
        40 => Effect::Ceiling((None, -amount), speed, None),
        41 => Effect::Ceiling((None, amount), speed, None),
        42 | 196 | 197 => Effect::Crusher(speed),
        104 => Effect::Crusher((amount * TICS_PER_SECOND / 8.0).max(1.0)),
        66 => Effect::Floor((None, -8.0 * amount), AT_ONCE, None),
        67 => Effect::Floor((None, 8.0 * amount), AT_ONCE, None),
        44 | 46 | 61 => Effect::Stop,
        20 => Effect::Floor((None, -amount), speed, None),
        21 => Effect::Floor(LOWEST, speed, None),
        22 => Effect::Floor((Some(Datum::NextFloorDown), 0.0), speed, None),
        23 => Effect::Floor((None, amount), speed, None),
        24 => Effect::Floor(HIGHEST, speed, None),
        25 | 228 => Effect::Floor(NEXT_UP, speed, None),
        28 => Effect::CrushingFloor(speed),
        35 => Effect::Floor((None, 8.0 * amount), speed, None),
        36 => Effect::Floor((None, -8.0 * amount), speed, None),
        238 => Effect::Floor((Some(Datum::LowestCeiling), 0.0), speed, None),
        242 => Effect::Floor((HIGHEST.0, amount - 128.0), speed, None),
        60 | 207 => Effect::Paternoster(speed, tics),
        62 => Effect::Floor((LOWEST.0, 8.0), speed, Some(tics)),
        206 => Effect::Floor((LOWEST.0, other), speed, Some(tics)),
        63 => Effect::Floor((None, -8.0 * other), speed, Some(tics)),
        64 => Effect::Floor(HIGHEST, speed, Some(tics)),
        65 => Effect::Floor((None, 8.0 * other), speed, Some(tics)),
        172 => Effect::Floor(NEXT_UP, speed, Some(tics)),
        217 => Effect::Stairs(amount, speed),
        70 | 71 | 154 => Effect::Teleport(tag),
        74 => Effect::Exit(Next::Map(tag)),
        75 => Effect::Exit(Next::None),
        243 => Effect::Exit(Next::Usual),
        244 => Effect::Exit(Next::Secret),
        112 => Effect::Light(Level::To(second)),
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
    Some(Meaning {
        effect,
        way: special.way.or(matches!(effect, Effect::Scroll(_)).then_some(Way::Cross))?,
        repeats: special.repeats,
        by: match (special.by_player, special.by_monsters) {
            (true, true) => By::Anyone,
            (true, false) => By::Player,
            _ => By::Creatures,
        },
        tag: match special.number {
            70 | 154 => Some(second),
            71 => Some(third),
            _ => (tag != 0).then_some(tag),
        },
        keys: match lock {
            0 => &[],
            1 | 4 | 129 | 132 => &KEYS[..1],
            2 | 5 | 130 | 133 => &KEYS[1..2],
            3 | 6 | 131 | 134 => &KEYS[2..],
            _ => &KEYS,
        },
    })
}
