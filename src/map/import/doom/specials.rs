//! What each of Doom's line specials does. Speeds are units a second, and waits are seconds.

use super::records::{Special, Way};
use crate::map::document::{By, Datum};

/// A special, in whichever numbering it was written.
#[derive(Clone, Copy)]
pub struct Meaning {
    pub effect: Effect,
    pub way: Way,
    pub repeats: bool,
    pub by: By,
    /// Of the sectors; nothing for the one behind the line.
    pub tag: Option<i32>,
    /// Any of these will do.
    pub keys: &'static [&'static str],
}

/// So much above a height, or above where it is.
pub type Goal = (Option<Datum>, f64);

#[derive(Clone, Copy)]
pub enum Effect {
    /// Each move has its goal and its speed; then perhaps a wait, after which it goes back.
    Ceiling(Goal, f64, Option<f64>),
    Floor(Goal, f64, Option<f64>),
    CrushingFloor(f64),
    /// A floor that also takes on the look of another sector's.
    ChangingFloor(Goal, f64, Model),
    /// By the height of the shortest lower texture round it.
    FloorByTexture,
    /// To and fro between the lowest and the highest floor.
    Paternoster(f64, f64),
    Crusher(f64),
    Stop,
    /// The height of each step, and the speed.
    Stairs(f64, f64),
    Donut,
    Light(Level),
    /// To the thing with this id, or with 0, to any landing spot in the tagged sectors.
    Teleport(i32),
    Exit(Next),
    /// To the right and up.
    Scroll([f64; 2]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Model {
    /// The sector in front of the line.
    Front,
    /// The neighbour whose floor it comes down to.
    Lowest,
}

#[derive(Clone, Copy)]
pub enum Level {
    To(i32),
    Brightest,
    Darkest,
    Blinking,
}

#[derive(Clone, Copy)]
pub enum Next {
    Usual,
    Secret,
    Map(i32),
    None,
}

pub const TICS_PER_SECOND: f64 = 35.0;
pub const OPEN: Goal = (Some(Datum::LowestCeiling), -4.0);
pub const SHUT: Goal = (Some(Datum::Floor), 0.0);
pub const LOWEST: Goal = (Some(Datum::LowestFloor), 0.0);
pub const HIGHEST: Goal = (Some(Datum::HighestFloor), 0.0);
pub const NEXT_UP: Goal = (Some(Datum::NextFloorUp), 0.0);
pub const KEYS: [&str; 3] = ["red-key", "blue-key", "yellow-key"];
const DOOR_WAIT: Option<f64> = Some(4.3);

/// Each effect, and the specials that have it. After a number comes how it is set off: by Walking, by a Switch, by a Gun,
/// or as the Door behind the line; 1 time or Repeatedly; and with a red, blue or yellow key, by monsters too, or only by them.
#[rustfmt::skip]
const TABLE: &[(Effect, &str)] = &[
    (Effect::Ceiling(OPEN, 70.0, DOOR_WAIT), "1DRm 26DRb 27DRy 28DRr 4W1m 90WR 29S1 63SR"),
    (Effect::Ceiling(OPEN, 280.0, DOOR_WAIT), "117DR 108W1 105WR 111S1 114SR"),
    (Effect::Ceiling(OPEN, 70.0, None), "31D1 32D1b 33D1r 34D1y 2W1 86WR 103S1 61SR 46GRm"),
    (Effect::Ceiling(OPEN, 280.0, None), "118D1 109W1 106WR 112S1 115SR 133S1b 99SRb 135S1r 134SRr 137S1y 136SRy"),
    (Effect::Ceiling(SHUT, 70.0, None), "3W1 75WR 50S1 42SR"),
    (Effect::Ceiling(SHUT, 280.0, None), "110W1 107WR 113S1 116SR"),
    (Effect::Ceiling(SHUT, 70.0, Some(30.0)), "16W1 76WR"),
    (Effect::Ceiling(SHUT, 35.0, None), "41S1 43SR"),
    (Effect::Ceiling((Some(Datum::Floor), 8.0), 35.0, None), "44W1 72WR"),
    (Effect::Ceiling((Some(Datum::HighestCeiling), 0.0), 35.0, None), "40W1"),
    (Effect::Crusher(35.0), "25W1 73WR 49S1 141W1"),
    (Effect::Crusher(70.0), "6W1 77WR"),
    (Effect::Stop, "57W1 74WR 54W1 89WR"),
    (Effect::Floor(LOWEST, 140.0, Some(3.0)), "10W1m 88WRm 21S1 62SR"),
    (Effect::Floor(LOWEST, 280.0, Some(3.0)), "121W1 120WR 122S1 123SR"),
    (Effect::Paternoster(35.0, 3.0), "53W1 87WR"),
    (Effect::Floor(LOWEST, 35.0, None), "38W1 82WR 23S1 60SR"),
    (Effect::Floor(HIGHEST, 35.0, None), "19W1 83WR 102S1 45SR"),
    (Effect::Floor((Some(Datum::HighestFloor), 8.0), 140.0, None), "36W1 98WR 71S1 70SR"),
    (Effect::Floor((Some(Datum::LowestCeiling), 0.0), 35.0, None), "5W1 91WR 101S1 64SR 24G1"),
    (Effect::Floor(NEXT_UP, 35.0, None), "119W1 128WR 18S1 69SR"),
    (Effect::Floor(NEXT_UP, 140.0, None), "130W1 129WR 131S1 132SR"),
    (Effect::Floor((None, 24.0), 35.0, None), "58W1 92WR"),
    (Effect::Floor((None, 512.0), 35.0, None), "140S1"),
    (Effect::CrushingFloor(35.0), "56W1 94WR 55S1 65SR"),
    (Effect::FloorByTexture, "30W1 96WR"),
    (Effect::ChangingFloor(LOWEST, 35.0, Model::Lowest), "37W1 84WR"),
    (Effect::ChangingFloor((None, 24.0), 35.0, Model::Front), "59W1 93WR"),
    (Effect::ChangingFloor((None, 24.0), 17.5, Model::Front), "15S1 66SR"),
    (Effect::ChangingFloor((None, 32.0), 17.5, Model::Front), "14S1 67SR"),
    (Effect::ChangingFloor(NEXT_UP, 17.5, Model::Front), "22W1 95WR 20S1 68SR 47G1"),
    (Effect::Stairs(8.0, 8.75), "8W1 7S1"),
    (Effect::Stairs(16.0, 140.0), "100W1 127S1"),
    (Effect::Donut, "9S1"),
    (Effect::Light(Level::To(35)), "35W1 79WR 139SR"),
    (Effect::Light(Level::To(255)), "13W1 81WR 138SR"),
    (Effect::Light(Level::Brightest), "12W1 80WR"),
    (Effect::Light(Level::Darkest), "104W1"),
    (Effect::Light(Level::Blinking), "17W1"),
    (Effect::Teleport(0), "39W1m 97WRm 125W1o 126WRo"),
    (Effect::Exit(Next::Usual), "11S1 52W1"),
    (Effect::Exit(Next::Secret), "51S1 124W1"),
    (Effect::Scroll([-35.0, 0.0]), "48WR"),
];

pub fn meaning(special: &Special) -> Option<Meaning> {
    let number = special.number.to_string();
    let mut entries =
        TABLE.iter().flat_map(|(effect, entries)| entries.split(' ').map(move |entry| (*effect, entry)));
    let (effect, how) = entries.find_map(|(effect, entry)| {
        Some((effect, entry.strip_prefix(&number).filter(|how| how.starts_with(char::is_uppercase))?))
    })?;
    Some(Meaning {
        effect,
        way: match &how[..1] {
            "W" => Way::Cross,
            "G" => Way::Shoot,
            _ => Way::Use,
        },
        repeats: &how[1..2] == "R",
        by: match &how[2..] {
            "m" => By::Anyone,
            "o" => By::Creatures,
            _ => By::Player,
        },
        tag: (!how.starts_with('D')).then_some(special.arguments[0]),
        keys: match &how[2..] {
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
        let unknown: Vec<i32> = (1..=141)
            .filter(|&number| meaning(&Special { number, ..Special::default() }).is_none())
            .collect();
        assert_eq!((unknown, TABLE.iter().flat_map(|row| row.1.split(' ')).count()), (vec![78, 85], 139));
    }
}
