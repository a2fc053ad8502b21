//! Decodes the line specials of Doom, and the extended ones of Boom and MBF21, that something has to activate.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::effects::Effect::{
    self, Copy, Crusher, Donut, Elevator, Exit, Light, LineTeleport, Move, PerpetualLift, Teleport,
};
use super::effects::Model::{FrontSector, Neighbour};
use super::effects::Target::{self, By as Distance, Next};
use super::effects::{
    DOWN, Damage, HIGHEST_CEILING, HIGHEST_FLOOR, LOWEST_CEILING, LOWEST_FLOOR, LightChange, LineAction,
    Lock, NextLevel, TeleportStyle, UP, ceiling, close_door, floor, open_door, stairs,
};
use super::generalized;
use super::records::{Activation, Special};
use crate::map::document::{By, Datum};

pub const DOOR_WAIT: f64 = 4.3;

/// Each effect, with the line specials that have it. An entry such as `26DRb` consists of:
///
/// - the special's number;
/// - the activation: `W` (walk over), `S` (switch), `G` (gunshot) or `D` (use the door behind the linedef);
/// - `1` (once) or `R` (repeatable);
/// - optionally `r`, `b` or `y` (needs the red, blue or yellow key), `m` (monsters can also activate the
///   special) or `o` (only monsters can).
#[rustfmt::skip]
const SPECIALS: &[(Effect, &str)] = &[
    (Move(open_door(70.0).waiting(DOOR_WAIT)), "1DRm 26DRb 27DRy 28DRr 4W1m 90WR 29S1 63SR"),
    (Move(open_door(280.0).waiting(DOOR_WAIT)), "117DR 108W1 105WR 111S1 114SR"),
    (Move(open_door(70.0)), "31D1 32D1b 33D1r 34D1y 2W1 86WR 103S1 61SR 46GRm"),
    (Move(open_door(280.0)), "118D1 109W1 106WR 112S1 115SR 133S1b 99SRb 135S1r 134SRr 137S1y 136SRy"),
    (Move(close_door(70.0)), "3W1 75WR 50S1 42SR"),
    (Move(close_door(280.0)), "110W1 107WR 113S1 116SR"),
    (Move(close_door(70.0).waiting(30.0)), "16W1 76WR 175S1 196SR"),
    (Move(close_door(35.0)), "41S1 43SR 145W1 152WR"),
    (Move(ceiling(DOWN, Target::Of(Datum::Floor, 8.0), 35.0)), "44W1 72WR 167S1 187SR"),
    (Move(ceiling(UP, HIGHEST_CEILING, 35.0)), "40W1 166S1 186SR"),
    (Move(ceiling(DOWN, LOWEST_CEILING, 35.0)), "199W1 201WR 203S1 205SR"),
    (Move(ceiling(DOWN, HIGHEST_FLOOR, 35.0)), "200W1 202WR 204S1 206SR"),
    (Effect::Widen([35.0; 2]), "151WR"),
    (Crusher { speed: 35.0, repeats: true }, "25W1 73WR 49S1 141W1 150WR 165S1 184SR 185SR"),
    (Crusher { speed: 70.0, repeats: true }, "6W1 77WR 164S1 183SR"),
    (Effect::Stop, "57W1 74WR 54W1 89WR 163S1 182SR 168S1 188SR"),
    (Move(floor(DOWN, LOWEST_FLOOR, 140.0).waiting(3.0)), "10W1m 88WRm 21S1 62SR"),
    (Move(floor(DOWN, LOWEST_FLOOR, 280.0).waiting(3.0)), "121W1 120WR 122S1 123SR"),
    (PerpetualLift { speed: 35.0, wait: 3.0 }, "53W1 87WR 162S1 181SR"),
    (Effect::Toggle, "211SR 212WR"),
    (Move(floor(DOWN, LOWEST_FLOOR, 35.0)), "38W1 82WR 23S1 60SR"),
    (Move(floor(DOWN, HIGHEST_FLOOR, 35.0)), "19W1 83WR 102S1 45SR"),
    (Move(floor(DOWN, Target::AboveHighestFloor(8.0), 140.0)), "36W1 98WR 71S1 70SR"),
    (Move(floor(DOWN, Next, 35.0)), "219W1 220WR 221S1 222SR"),
    (Move(floor(UP, LOWEST_CEILING, 35.0)), "5W1 91WR 101S1 64SR 24G1"),
    (Move(floor(UP, Next, 35.0)), "119W1 128WR 18S1 69SR"),
    (Move(floor(UP, Next, 140.0)), "130W1 129WR 131S1 132SR"),
    (Move(floor(UP, Distance(24.0), 35.0)), "58W1 92WR 161S1 180SR"),
    (Move(floor(UP, Distance(512.0), 35.0)), "140S1 142W1 147WR 178SR"),
    (Move(floor(UP, Target::Of(Datum::LowestCeiling, -8.0), 35.0).crushing()), "56W1 94WR 55S1 65SR"),
    (Move(floor(UP, Target::ByTexture, 35.0)), "30W1 96WR 158S1 176SR"),
    (Move(floor(DOWN, LOWEST_FLOOR, 35.0).copying(Neighbour, Damage::Copied)), "37W1 84WR 159S1 177SR"),
    (Move(floor(UP, Distance(24.0), 35.0).copying(FrontSector, Damage::Copied)), "59W1 93WR 160S1 179SR"),
    (Move(floor(UP, Distance(24.0), 17.5).copying(FrontSector, Damage::Kept)), "15S1 66SR 143W1 148WR"),
    (Move(floor(UP, Distance(32.0), 17.5).copying(FrontSector, Damage::Kept)), "14S1 67SR 144W1 149WR"),
    (Move(floor(UP, Next, 17.5).copying(FrontSector, Damage::Cleared)), "22W1 95WR 20S1 68SR 47G1"),
    (Copy(FrontSector), "153W1 154WR 189S1 190SR"),
    (Copy(Neighbour), "239W1 240WR 241S1 78SR"),
    (Elevator(floor(UP, Next, 140.0)), "227W1 228WR 229S1 230SR"),
    (Elevator(floor(DOWN, Next, 140.0)), "231W1 232WR 233S1 234SR"),
    (Elevator(floor(UP, Target::FrontFloor, 140.0)), "235W1 236WR 237S1 238SR"),
    (Effect::Stairs(stairs(8.0, 8.75)), "8W1 7S1 256WR 258SR"),
    (Effect::Stairs(stairs(16.0, 140.0)), "100W1 127S1 257WR 259SR"),
    (Donut { speed: 17.5 }, "9S1 146W1 155WR 191SR"),
    (Light(LightChange::To(35)), "35W1 79WR 139SR 170S1"),
    (Light(LightChange::To(255)), "13W1 81WR 138SR 171S1"),
    (Light(LightChange::BrightestNeighbour), "12W1 80WR 169S1 192SR"),
    (Light(LightChange::DarkestNeighbour), "104W1 157WR 173S1 194SR"),
    (Light(LightChange::StartBlinking), "17W1 156WR 172S1 193SR"),
    (Teleport { thing_id: 0, style: TeleportStyle::Loud }, "39W1m 97WRm 125W1o 126WRo 174S1m 195SRm"),
    (Teleport { thing_id: 0, style: TeleportStyle::TurningAsBoom }, "207W1m 208WRm 209S1m 210SRm 268W1o 269WRo"),
    (LineTeleport { line_id: 0, is_reversed: false }, "243W1m 244WRm 266W1o 267WRo"),
    (LineTeleport { line_id: 0, is_reversed: true }, "262W1m 263WRm 264W1o 265WRo"),
    (Exit(NextLevel::Normal), "11S1 52W1 197G1 2069W1 2070S1 2071G1"),
    (Exit(NextLevel::Secret), "51S1 124W1 198G1 2072W1 2073S1 2074G1"),
];

/// The effect of each special, and the letters after its number.
static BY_NUMBER: LazyLock<FxHashMap<i32, (Effect, &str)>> = LazyLock::new(|| {
    let entries =
        SPECIALS.iter().flat_map(|(effect, entries)| entries.split(' ').map(move |entry| (*effect, entry)));
    let parse = |(effect, entry): (Effect, &'static str)| {
        let (number, code) = entry.split_at(entry.find(char::is_uppercase)?);
        Some((number.parse().ok()?, (effect, code)))
    };
    entries.filter_map(parse).collect()
});

/// Decodes a line special in Doom's numbering. Returns `None` if no special of that number can be activated.
pub fn decode(special: &Special) -> Option<LineAction> {
    let tag = special.arguments[0];
    let Some(&(effect, code)) = BY_NUMBER.get(&special.number) else {
        return generalized::decode(special.number, tag);
    };
    Some(LineAction {
        effect: match effect {
            LineTeleport { is_reversed, .. } => LineTeleport { line_id: tag, is_reversed },
            other => other,
        },
        activation: match &code[..1] {
            "W" => Activation::Cross,
            "G" => Activation::Shoot,
            _ => Activation::Use,
        },
        repeats: &code[1..2] == "R",
        by: match &code[2..] {
            "m" => By::Anyone,
            "o" => By::Creatures,
            _ => By::Player,
        },
        tag: (!code.starts_with('D')).then_some(tag),
        lock: ["r", "b", "y"].iter().position(|&key| key == &code[2..]).map_or(Lock::None, Lock::Key),
    })
}

#[cfg(test)]
mod tests {
    use super::super::properties;
    use super::*;

    #[test]
    fn each_special_of_doom_boom_and_mbf_is_decoded_once() {
        let is_known_once = |&number: &i32| {
            let special = Special { number, ..Special::default() };
            decode(&special).is_some() != properties::decode(&special, false).is_some()
        };
        // Nothing has the number 270, and the others are wall scrollers that follow a sector, and a point pusher.
        assert_eq!(
            (1..=272).filter(|number| !is_known_once(number)).collect::<Vec<_>>(),
            [218, 226, 249, 270]
        );
        assert_eq!(SPECIALS.iter().flat_map(|row| row.1.split(' ')).count(), BY_NUMBER.len());
    }
}
