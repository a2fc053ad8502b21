//! Decodes Boom's generalized line specials, whose numbers are made of bit fields.

use super::effects::{
    DOWN, Damage, Effect, HIGHEST_CEILING, HIGHEST_FLOOR, LOWEST_CEILING, LOWEST_FLOOR, LineAction, Lock,
    Model, OWN_CEILING, OWN_FLOOR, PlaneMove, Stairs, Target, UP, close_door, floor, open_door,
};
use super::line_specials::DOOR_WAIT;
use super::records::{Activation, CEILING, FLOOR};
use super::units::TICS_PER_SECOND;
use crate::map::document::By;

/// The targets of a floor and of a ceiling, by their numbers. Two more, by 24 and by 32, follow them.
pub const TARGETS: [[Target; 6]; 2] = [
    [HIGHEST_FLOOR, LOWEST_FLOOR, Target::Next, LOWEST_CEILING, OWN_CEILING, Target::ByTexture],
    [HIGHEST_CEILING, LOWEST_CEILING, Target::Next, HIGHEST_FLOOR, OWN_FLOOR, Target::ByTexture],
];
/// What a plane that changes its texture does with its damage, by the number of the change.
pub const CHANGES: [Option<Damage>; 4] =
    [None, Some(Damage::Cleared), Some(Damage::Kept), Some(Damage::Copied)];

/// Returns `None` if the number is not that of a generalized special.
pub fn decode(number: i32, tag: i32) -> Option<LineAction> {
    let field = |first_bit: u32, bits: u32| (number >> first_bit) as usize & ((1 << bits) - 1);
    let flag = |bit: u32| field(bit, 1) == 1;
    // Each step of the speed field doubles the speed of the step before.
    let speed = |slowest: f64| slowest * TICS_PER_SECOND * f64::from(1 << field(3, 2));
    let mut lock = Lock::None;
    let (effect, by_monsters) = match number {
        0x4000..0x8000 => {
            let plane = if number >= 0x6000 { FLOOR } else { CEILING };
            let distance = Target::By(if flag(7) { 32.0 } else { 24.0 });
            let target = TARGETS[plane].get(field(7, 3)).copied().unwrap_or(distance);
            // The bit that selects the model lets monsters activate a special that changes nothing.
            let model = if flag(5) { Model::Neighbour } else { Model::FrontSector };
            let copies = CHANGES[field(10, 2)].map(|damage| (model, damage));
            let plan = floor(if flag(6) { UP } else { DOWN }, target, speed(1.0));
            (
                Effect::Move(PlaneMove { plane, crushes: flag(12), copies, ..plan }),
                flag(5) && copies.is_none(),
            )
        }
        0x3c00..0x4000 => {
            let plan = if flag(6) { close_door(speed(2.0)) } else { open_door(speed(2.0)) };
            let wait = [1.0, DOOR_WAIT, 2.0 * DOOR_WAIT, 30.0][field(8, 2)];
            (Effect::Move(if flag(5) { plan } else { plan.waiting(wait) }), flag(7))
        }
        0x3800..0x3c00 => {
            lock = match field(6, 3) {
                0 => Lock::AnyKey,
                7 => Lock::AllKeys,
                key => Lock::Key((key - 1) % 3),
            };
            let plan = open_door(speed(2.0));
            (Effect::Move(if flag(5) { plan } else { plan.waiting(DOOR_WAIT) }), false)
        }
        0x3400..0x3800 => (lift(field(8, 2), speed(2.0), [1.0, 3.0, 5.0, 10.0][field(6, 2)]), flag(5)),
        0x3000..0x3400 => {
            let step = [4.0, 8.0, 16.0, 24.0][field(6, 2)] * if flag(8) { 1.0 } else { -1.0 };
            let speed = [0.25, 0.5, 2.0, 4.0][field(3, 2)] * TICS_PER_SECOND;
            (Effect::Stairs(Stairs { step, speed, ignores_flats: flag(9), alternates: true }), flag(5))
        }
        0x2f80..0x3000 => (Effect::Crusher { speed: speed(1.0), repeats: true }, flag(5)),
        _ => return None,
    };
    Some(LineAction {
        effect,
        activation: [Activation::Cross, Activation::Use, Activation::Shoot, Activation::Use][field(1, 2)],
        repeats: flag(0),
        by: if by_monsters { By::Anyone } else { By::Player },
        tag: (field(1, 2) != 3).then_some(tag),
        lock,
    })
}

/// Returns the effect of one of the four kinds of lift.
pub fn lift(kind: usize, speed: f64, wait: f64) -> Effect {
    match [LOWEST_FLOOR, Target::Next, LOWEST_CEILING].get(kind) {
        Some(&target) => Effect::Move(floor(DOWN, target, speed).waiting(wait)),
        None => Effect::PerpetualLift { speed, wait },
    }
}
