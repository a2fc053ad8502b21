//! Decodes Doom's line specials. Speeds are in map units per second, and waits are in seconds.

use super::records::{Activation, Special};
use crate::map::document::{By, Datum};

/// A decoded line special, in a form that is the same for Doom's numbering and Hexen's.
#[derive(Clone, Copy)]
pub struct LineAction {
    pub effect: Effect,
    pub activation: Activation,
    pub repeats: bool,
    pub by: By,
    /// The tag of the affected sectors, or `None` if the special affects the sector behind the linedef.
    pub tag: Option<i32>,
    /// The keys that unlock the special, any one of which is enough. An empty list means no lock.
    pub keys: &'static [&'static str],
}

/// The height that a floor or ceiling moves to: a reference height, and an offset above it in map units. A
/// reference of `None` means the current height.
pub type TargetHeight = (Option<Datum>, f64);

/// What a line special does.
#[derive(Clone, Copy)]
pub enum Effect {
    /// Moves a ceiling or door. The fields are the target, the speed, and an optional wait after which the
    /// ceiling goes back.
    Ceiling(TargetHeight, f64, Option<f64>),
    /// Moves a floor or lift. The fields are the target, the speed, and an optional wait after which the
    /// floor goes back.
    Floor(TargetHeight, f64, Option<f64>),
    /// Raises a floor almost to the lowest neighbouring ceiling at the given speed, crushing any body.
    CrushingFloor(f64),
    /// Moves a floor to a target at the given speed, and copies another sector's floor texture and damage.
    ChangingFloor(TargetHeight, f64, FloorModel),
    /// Raises a floor by the height of the shortest lower texture around its sector.
    FloorByTexture,
    /// Moves a floor back and forth between the lowest and highest neighbouring floors. The fields are the
    /// speed and the wait.
    PerpetualLift(f64, f64),
    /// Moves a crushing ceiling down and up at the given speed until it is stopped.
    Crusher(f64),
    /// Stops a crusher or a perpetual lift.
    Stop,
    /// Raises a chain of sectors into a staircase. The fields are the height of each step and the speed.
    Stairs(f64, f64),
    /// Moves the floors of a pillar and of the ring around it to the height of the floor outside the ring.
    Donut,
    Light(LightChange),
    /// Teleports to the thing with the given ID, or, if the ID is 0, to any teleport destination in the
    /// tagged sectors.
    Teleport(i32),
    Exit(NextLevel),
    /// Scrolls a wall's textures right and up at the given velocity.
    Scroll([f64; 2]),
}

/// The sector from which a moving floor copies its texture and damage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FloorModel {
    /// The sector in front of the linedef that has the special.
    FrontSector,
    /// The neighbouring sector with the lowest floor, which the moving floor descends to.
    LowestNeighbour,
}

/// How a line special changes a sector's light.
#[derive(Clone, Copy)]
pub enum LightChange {
    /// Sets a Doom light level, from 0 to 255.
    To(i32),
    BrightestNeighbour,
    DarkestNeighbour,
    StartBlinking,
}

/// Where an exit leads.
#[derive(Clone, Copy)]
pub enum NextLevel {
    Normal,
    Secret,
    /// The level with the given number, such as 7 for `MAP07`.
    Map(i32),
    EndGame,
}

pub const DOOR_OPEN: TargetHeight = (Some(Datum::LowestCeiling), -4.0);
pub const DOOR_CLOSED: TargetHeight = (Some(Datum::Floor), 0.0);
pub const LOWEST_FLOOR: TargetHeight = (Some(Datum::LowestFloor), 0.0);
pub const HIGHEST_FLOOR: TargetHeight = (Some(Datum::HighestFloor), 0.0);
pub const NEXT_HIGHER_FLOOR: TargetHeight = (Some(Datum::NextFloorUp), 0.0);
pub const KEYS: [&str; 3] = ["red-key", "blue-key", "yellow-key"];
const DOOR_WAIT: Option<f64> = Some(4.3);

/// Each effect, with the Doom line specials that have it. An entry such as `26DRb` consists of:
///
/// - the special's number;
/// - the activation: `W` (walk over), `S` (switch), `G` (gunshot) or `D` (use the door behind the linedef);
/// - `1` (once) or `R` (repeatable);
/// - optionally `r`, `b` or `y` (needs the red, blue or yellow key), `m` (monsters can also activate the
///   special) or `o` (only monsters can).
#[rustfmt::skip]
const SPECIALS: &[(Effect, &str)] = &[
    (Effect::Ceiling(DOOR_OPEN, 70.0, DOOR_WAIT), "1DRm 26DRb 27DRy 28DRr 4W1m 90WR 29S1 63SR"),
    (Effect::Ceiling(DOOR_OPEN, 280.0, DOOR_WAIT), "117DR 108W1 105WR 111S1 114SR"),
    (Effect::Ceiling(DOOR_OPEN, 70.0, None), "31D1 32D1b 33D1r 34D1y 2W1 86WR 103S1 61SR 46GRm"),
    (Effect::Ceiling(DOOR_OPEN, 280.0, None),
        "118D1 109W1 106WR 112S1 115SR 133S1b 99SRb 135S1r 134SRr 137S1y 136SRy"),
    (Effect::Ceiling(DOOR_CLOSED, 70.0, None), "3W1 75WR 50S1 42SR"),
    (Effect::Ceiling(DOOR_CLOSED, 280.0, None), "110W1 107WR 113S1 116SR"),
    (Effect::Ceiling(DOOR_CLOSED, 70.0, Some(30.0)), "16W1 76WR"),
    (Effect::Ceiling(DOOR_CLOSED, 35.0, None), "41S1 43SR"),
    (Effect::Ceiling((Some(Datum::Floor), 8.0), 35.0, None), "44W1 72WR"),
    (Effect::Ceiling((Some(Datum::HighestCeiling), 0.0), 35.0, None), "40W1"),
    (Effect::Crusher(35.0), "25W1 73WR 49S1 141W1"),
    (Effect::Crusher(70.0), "6W1 77WR"),
    (Effect::Stop, "57W1 74WR 54W1 89WR"),
    (Effect::Floor(LOWEST_FLOOR, 140.0, Some(3.0)), "10W1m 88WRm 21S1 62SR"),
    (Effect::Floor(LOWEST_FLOOR, 280.0, Some(3.0)), "121W1 120WR 122S1 123SR"),
    (Effect::PerpetualLift(35.0, 3.0), "53W1 87WR"),
    (Effect::Floor(LOWEST_FLOOR, 35.0, None), "38W1 82WR 23S1 60SR"),
    (Effect::Floor(HIGHEST_FLOOR, 35.0, None), "19W1 83WR 102S1 45SR"),
    (Effect::Floor((Some(Datum::HighestFloor), 8.0), 140.0, None), "36W1 98WR 71S1 70SR"),
    (Effect::Floor((Some(Datum::LowestCeiling), 0.0), 35.0, None), "5W1 91WR 101S1 64SR 24G1"),
    (Effect::Floor(NEXT_HIGHER_FLOOR, 35.0, None), "119W1 128WR 18S1 69SR"),
    (Effect::Floor(NEXT_HIGHER_FLOOR, 140.0, None), "130W1 129WR 131S1 132SR"),
    (Effect::Floor((None, 24.0), 35.0, None), "58W1 92WR"),
    (Effect::Floor((None, 512.0), 35.0, None), "140S1"),
    (Effect::CrushingFloor(35.0), "56W1 94WR 55S1 65SR"),
    (Effect::FloorByTexture, "30W1 96WR"),
    (Effect::ChangingFloor(LOWEST_FLOOR, 35.0, FloorModel::LowestNeighbour), "37W1 84WR"),
    (Effect::ChangingFloor((None, 24.0), 35.0, FloorModel::FrontSector), "59W1 93WR"),
    (Effect::ChangingFloor((None, 24.0), 17.5, FloorModel::FrontSector), "15S1 66SR"),
    (Effect::ChangingFloor((None, 32.0), 17.5, FloorModel::FrontSector), "14S1 67SR"),
    (Effect::ChangingFloor(NEXT_HIGHER_FLOOR, 17.5, FloorModel::FrontSector), "22W1 95WR 20S1 68SR 47G1"),
    (Effect::Stairs(8.0, 8.75), "8W1 7S1"),
    (Effect::Stairs(16.0, 140.0), "100W1 127S1"),
    (Effect::Donut, "9S1"),
    (Effect::Light(LightChange::To(35)), "35W1 79WR 139SR"),
    (Effect::Light(LightChange::To(255)), "13W1 81WR 138SR"),
    (Effect::Light(LightChange::BrightestNeighbour), "12W1 80WR"),
    (Effect::Light(LightChange::DarkestNeighbour), "104W1"),
    (Effect::Light(LightChange::StartBlinking), "17W1"),
    (Effect::Teleport(0), "39W1m 97WRm 125W1o 126WRo"),
    (Effect::Exit(NextLevel::Normal), "11S1 52W1"),
    (Effect::Exit(NextLevel::Secret), "51S1 124W1"),
    (Effect::Scroll([-35.0, 0.0]), "48WR"),
];

/// Decodes a line special in Doom's numbering. Returns `None` if Doom has no special with that number.
pub fn decode(special: &Special) -> Option<LineAction> {
    let number = special.number.to_string();
    let mut entries =
        SPECIALS.iter().flat_map(|(effect, entries)| entries.split(' ').map(move |entry| (*effect, entry)));
    let (effect, code) = entries.find_map(|(effect, entry)| {
        Some((effect, entry.strip_prefix(&number).filter(|code| code.starts_with(char::is_uppercase))?))
    })?;
    Some(LineAction {
        effect,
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
        tag: (!code.starts_with('D')).then_some(special.arguments[0]),
        keys: match &code[2..] {
            "r" => &KEYS[..1],
            "b" => &KEYS[1..2],
            "y" => &KEYS[2..],
            _ => &[],
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_each_of_dooms_specials_once() {
        let unknown: Vec<i32> =
            (1..=141).filter(|&number| decode(&Special { number, ..Special::default() }).is_none()).collect();
        assert_eq!((unknown, SPECIALS.iter().flat_map(|row| row.1.split(' ')).count()), (vec![78, 85], 139));
    }
}
