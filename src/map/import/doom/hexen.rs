//! Decodes line specials in Hexen's numbering, which most UDMF levels also use. Unlike Doom's specials,
//! these take their speeds and waits as arguments.

use super::effects::{
    DOWN, Damage, Effect, HIGHEST_CEILING, HIGHEST_FLOOR, INSTANT, LOWEST_CEILING, LOWEST_FLOOR, LightChange,
    LineAction, Lock, Model, NextLevel, OWN_CEILING, OWN_FLOOR, PlaneMove, Stairs, Target, TeleportStyle, UP,
    ceiling, close_door, floor, open_door, stairs,
};
use super::generalized;
use super::records::{CEILING, FLOOR, Special};
use super::units::TICS_PER_SECOND;
use crate::map::document::{By, Datum};

pub const POLYOBJECT_START_LINE: i32 = 1;
pub const DOOR_SWING: i32 = 7;
pub const DOOR_SLIDE: i32 = 8;
pub const LINE_HORIZON: i32 = 9;
pub const LINE_SET_IDENTIFICATION: i32 = 121;
pub const LINE_SET_PORTAL: i32 = 156;
pub const SECTOR_SET_3D_FLOOR: i32 = 160;
pub const PLANE_ALIGN: i32 = 181;
pub const LINE_MIRROR: i32 = 182;
pub const TRANSLUCENT_LINE: i32 = 208;
const TELEPORT_LINE: i32 = 215;
const TELEPORT_NO_FOG: i32 = 71;
const SCROLL_TEXTURE_MODEL: i32 = 222;

/// The line specials that define the level's geometry at load time, and are never activated.
pub const GEOMETRY_SPECIALS: [i32; 6] = [
    POLYOBJECT_START_LINE,
    LINE_SET_IDENTIFICATION,
    LINE_SET_PORTAL,
    SECTOR_SET_3D_FLOOR,
    PLANE_ALIGN,
    LINE_MIRROR,
];

/// Returns the line ID that a special assigns to its linedef, or 0 if it assigns none. Hexen's binary
/// format has no field for the ID, so some specials take it as an argument.
pub fn line_id(special: &Special) -> i32 {
    match (special.number, special.arguments) {
        (LINE_SET_IDENTIFICATION, [low, .., high]) => low + 256 * high,
        (TRANSLUCENT_LINE | TELEPORT_LINE | SCROLL_TEXTURE_MODEL, [id, ..])
        | (LINE_SET_PORTAL, [_, id, ..])
        | (PLANE_ALIGN, [_, _, id, ..]) => id,
        _ => 0,
    }
}

/// Decodes a line special in Hexen's numbering. Returns `None` if the special is static or unsupported, or
/// if nothing can activate it.
pub fn decode(special: &Special) -> Option<LineAction> {
    let [tag, second, third, fourth, fifth] = special.arguments;
    let arguments = Arguments::new(special.arguments);
    let plan = floor_move(special.number, &arguments).or_else(|| ceiling_move(special.number, &arguments));
    let lock = match special.number {
        13 | 14 => fourth,
        202 => fifth,
        _ => special.lock,
    };
    Some(LineAction {
        effect: plan.map(Effect::Move).or_else(|| other_effect(special.number, &arguments))?,
        activation: special.activation?,
        repeats: special.repeats,
        by: match (special.by_player, special.by_monsters) {
            (true, true) => By::Anyone,
            (true, false) => By::Player,
            _ => By::Creatures,
        },
        // A teleport special's first argument is a thing ID, so its sector tag comes later.
        tag: match special.number {
            70 | 154 => Some(second),
            TELEPORT_NO_FOG => Some(third),
            // This flag of `Generic_Door` makes the tag that of a light, and the door the one behind the linedef.
            202 if third & 128 != 0 => None,
            _ => (tag != 0).then_some(tag),
        },
        lock: match lock {
            0 => Lock::None,
            1..=6 => Lock::Key((lock as usize - 1) % 3),
            129..=134 => Lock::Key((lock as usize - 129) % 3),
            101 | 229 => Lock::AllKeys,
            _ => Lock::AnyKey,
        },
    })
}

/// A special's arguments, and the ways in which they are usually read.
struct Arguments {
    raw: [i32; 5],
    /// The second argument as a speed, the third as a wait in tics, and the third and the fourth as they are.
    speed: f64,
    wait: f64,
    amount: f64,
    extra_amount: f64,
}

impl Arguments {
    fn new(raw: [i32; 5]) -> Self {
        let [_, speed, amount, extra_amount, _] =
            raw.map(|argument| f64::from(argument.clamp(-100_000, 100_000)));
        Self { raw, speed: to_speed(speed), wait: (amount / TICS_PER_SECOND).max(0.0), amount, extra_amount }
    }

    /// Returns the height of a `MoveToValue` special, whose fourth argument makes it negative.
    fn absolute(&self, factor: f64) -> Target {
        Target::At(factor * if self.raw[3] == 0 { self.amount } else { 0.0 - self.amount })
    }
}

/// Hexen measures speeds in eighths of a map unit per tic.
fn to_speed(argument: f64) -> f64 {
    (argument * TICS_PER_SECOND / 8.0).max(1.0)
}

/// Some waits are in octics, which are eighths of a second.
fn octics_to_seconds(octics: f64) -> f64 {
    (octics / 8.0).max(0.0)
}

fn floor_move(number: i32, arguments: &Arguments) -> Option<PlaneMove> {
    let &Arguments { speed, wait, amount, extra_amount, .. } = arguments;
    Some(match number {
        20 => floor(DOWN, Target::By(amount), speed),
        23 => floor(UP, Target::By(amount), speed),
        36 => floor(DOWN, Target::By(8.0 * amount), speed),
        35 => floor(UP, Target::By(8.0 * amount), speed),
        66 => floor(DOWN, Target::By(8.0 * amount), INSTANT),
        67 => floor(UP, Target::By(8.0 * amount), INSTANT),
        37 => floor(UP, arguments.absolute(1.0), speed),
        68 => floor(UP, arguments.absolute(8.0), speed),
        279 => floor(UP, Target::At(amount), speed).crushing(),
        21 => floor(DOWN, LOWEST_FLOOR, speed),
        257 => floor(UP, LOWEST_FLOOR, INSTANT),
        22 => floor(DOWN, Target::Next, speed),
        25 => floor(UP, Target::Next, speed),
        24 => floor(UP, HIGHEST_FLOOR, speed),
        256 => floor(DOWN, HIGHEST_FLOOR, speed),
        242 => floor(DOWN, Target::AboveHighestFloor(amount - 128.0), speed),
        28 => floor(UP, Target::Of(Datum::Ceiling, -8.0), speed).crushing(),
        99 => floor(UP, Target::Of(Datum::LowestCeiling, -8.0), speed).crushing(),
        238 => floor(UP, LOWEST_CEILING, speed),
        258 => floor(DOWN, LOWEST_CEILING, speed),
        259 => floor(UP, OWN_CEILING, speed),
        260 => floor(UP, OWN_CEILING, INSTANT),
        240 => floor(UP, Target::ByTexture, speed),
        261 => floor(DOWN, Target::ByTexture, speed),
        228 => floor(UP, Target::Next, speed).copying(Model::FrontSector, Damage::Cleared),
        230 => floor(UP, Target::By(8.0 * amount), speed).copying(Model::FrontSector, Damage::Kept),
        239 => floor(UP, Target::By(amount), speed).copying(Model::FrontSector, Damage::Copied),
        241 => floor(DOWN, LOWEST_FLOOR, speed).copying(Model::Neighbour, Damage::Copied),
        62 => floor(DOWN, Target::Of(Datum::LowestFloor, 8.0), speed).waiting(wait),
        206 => floor(DOWN, Target::Of(Datum::LowestFloor, extra_amount), speed).waiting(wait),
        63 => floor(DOWN, Target::By(8.0 * extra_amount), speed).waiting(wait),
        64 => floor(UP, HIGHEST_FLOOR, speed).waiting(wait),
        65 => floor(UP, Target::By(8.0 * extra_amount), speed).waiting(wait),
        172 => floor(UP, Target::Next, speed).waiting(wait),
        200 => generic_move(FLOOR, arguments),
        _ => return None,
    })
}

fn ceiling_move(number: i32, arguments: &Arguments) -> Option<PlaneMove> {
    let &Arguments { raw, speed, wait, amount, extra_amount } = arguments;
    Some(match number {
        10 | 254 => close_door(speed),
        11 => open_door(speed),
        12..=14 => PlaneMove { wait: (wait > 0.0).then_some(wait), ..open_door(speed) },
        // The third argument of `Generic_Door` holds flags: 2 closes the door, and 1 makes it stay there.
        202 => PlaneMove {
            wait: (raw[2] & 1 == 0).then(|| octics_to_seconds(extra_amount)),
            ..if raw[2] & 2 == 0 { open_door(speed) } else { close_door(speed) }
        },
        249 => close_door(speed).waiting(octics_to_seconds(amount)),
        40 => ceiling(DOWN, Target::By(amount), speed),
        41 => ceiling(UP, Target::By(amount), speed),
        199 => ceiling(DOWN, Target::By(8.0 * amount), speed),
        198 => ceiling(UP, Target::By(8.0 * amount), speed),
        193 => ceiling(DOWN, Target::By(8.0 * amount), INSTANT),
        194 => ceiling(UP, Target::By(8.0 * amount), INSTANT),
        47 => ceiling(DOWN, arguments.absolute(1.0), speed),
        69 => ceiling(DOWN, arguments.absolute(8.0), speed),
        280 => ceiling(DOWN, Target::At(amount), speed).crushing(),
        43 => ceiling(DOWN, Target::Of(Datum::Floor, 8.0), speed).crushing(),
        97 => ceiling(DOWN, Target::Of(Datum::Floor, extra_amount), speed).crushing(),
        192 => ceiling(DOWN, HIGHEST_FLOOR, speed),
        266 => ceiling(UP, HIGHEST_FLOOR, speed),
        252 => ceiling(UP, Target::Next, speed),
        264 => ceiling(DOWN, Target::Next, speed),
        253 => ceiling(DOWN, LOWEST_CEILING, speed),
        265 => ceiling(UP, LOWEST_CEILING, speed),
        262 => ceiling(UP, HIGHEST_CEILING, speed),
        263 => ceiling(UP, HIGHEST_CEILING, INSTANT),
        267 => ceiling(DOWN, OWN_FLOOR, INSTANT),
        268 => ceiling(UP, Target::ByTexture, speed),
        269 => ceiling(DOWN, Target::ByTexture, speed),
        201 => generic_move(CEILING, arguments),
        _ => return None,
    })
}

/// Decodes `Generic_Floor` or `Generic_Ceiling`, which stand for Boom's generalized specials.
fn generic_move(
    plane: usize,
    &Arguments { raw: [.., target, flags], speed, amount, .. }: &Arguments,
) -> PlaneMove {
    let target = (target as usize).checked_sub(1).and_then(|index| generalized::TARGETS[plane].get(index));
    let model = if flags & 4 == 0 { Model::FrontSector } else { Model::Neighbour };
    PlaneMove {
        plane,
        crushes: flags & 16 != 0,
        copies: generalized::CHANGES[flags as usize & 3].map(|damage| (model, damage)),
        ..floor(if flags & 8 == 0 { DOWN } else { UP }, target.copied().unwrap_or(Target::By(amount)), speed)
    }
}

fn other_effect(number: i32, arguments: &Arguments) -> Option<Effect> {
    let &Arguments { raw: [first, second, third, fourth, fifth], speed, wait, amount, .. } = arguments;
    Some(match number {
        42 | 169 | 196 | 197 | 205 => Effect::Crusher { speed, repeats: true },
        104 | 168 => Effect::Crusher { speed: to_speed(amount), repeats: true },
        45 | 195 | 255 => Effect::Crusher { speed, repeats: false },
        44 | 46 | 61 | 275 | 276 => Effect::Stop,
        60 | 207 => Effect::PerpetualLift { speed, wait },
        203 if (1..=4).contains(&fourth) => {
            generalized::lift(fourth as usize - 1, speed, octics_to_seconds(amount))
        }
        203 => Effect::Move(
            floor(UP, Target::By(8.0 * f64::from(fifth.clamp(0, 100_000))), speed)
                .waiting(octics_to_seconds(amount)),
        ),
        231 => Effect::Toggle,
        DOOR_SWING | DOOR_SLIDE => Effect::OpenPolyobject(first),
        95 => Effect::Elevator(floor(DOWN, Target::By(amount), speed)),
        96 => Effect::Elevator(floor(UP, Target::By(amount), speed)),
        245 => Effect::Elevator(floor(UP, Target::Next, speed)),
        246 => Effect::Elevator(floor(UP, Target::FrontFloor, speed)),
        247 => Effect::Elevator(floor(DOWN, Target::Next, speed)),
        251 => Effect::Widen([speed, to_speed(amount)]),
        217 | 271 | 273 => Effect::Stairs(stairs(amount, speed)),
        270 | 272 => Effect::Stairs(stairs(-amount, speed)),
        204 => {
            let step = if fourth & 1 == 0 { -amount } else { amount };
            Effect::Stairs(Stairs { step, speed, ignores_flats: fourth & 2 != 0, alternates: true })
        }
        250 => Effect::Donut { speed },
        235 => Effect::Copy(Model::FrontSector),
        236 => Effect::Copy(Model::Neighbour),
        70 | 154 => Effect::Teleport { thing_id: first, style: TeleportStyle::Loud },
        TELEPORT_NO_FOG => {
            let style = match second {
                0 => TeleportStyle::KeepingHeading,
                2 => TeleportStyle::TurningAsBoom,
                3 => TeleportStyle::Turning,
                _ => TeleportStyle::FacingDestination,
            };
            Effect::Teleport { thing_id: first, style }
        }
        TELEPORT_LINE => Effect::LineTeleport { line_id: second, is_reversed: third != 0 },
        74 => Effect::Exit(NextLevel::Map(first)),
        75 => Effect::Exit(NextLevel::EndGame),
        243 => Effect::Exit(NextLevel::Normal),
        244 => Effect::Exit(NextLevel::Secret),
        110 => Effect::Light(LightChange::By(second)),
        111 => Effect::Light(LightChange::By(second.saturating_neg())),
        112 | 113 => Effect::Light(LightChange::To(second)),
        232 => Effect::Light(LightChange::StartBlinking),
        233 => Effect::Light(LightChange::DarkestNeighbour),
        234 => Effect::Light(LightChange::BrightestNeighbour),
        _ => return None,
    })
}
