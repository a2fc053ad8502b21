//! Converts the common doors and lifts, which a sector's low tag selects: those of Ken's own test game, and of Duke Nukem 3D.

use super::door_leaves::has_leaves;
use super::records::{Map, Sector};
use crate::map::document::{Blocked, Datum, Height, Id, Move, On, Relative, Several, Trigger};

const SPEED: f64 = 1500.0;
const WAIT_SECONDS: f64 = 4.0;

#[derive(Clone, Copy)]
enum Mover {
    /// A door whose ceiling rises, whose floor sinks, or both.
    Door { floor: bool, ceiling: bool },
    /// A lift, which may take its ceiling along.
    Lift { has_roof: bool },
}

/// Returns the trigger by which a sector is used, or what kind of effect it has if that is not imported.
pub fn trigger(map: &Map, number: usize, is_duke: bool) -> Result<Option<Trigger>, &'static str> {
    let sector = &map.sectors[number];
    let mover = match (is_duke, sector.low_tag) {
        (_, tag) if tag == 0 || has_leaves(tag, is_duke) => return Ok(None),
        (true, u16::MAX) => return Ok(Some(Trigger { exit: Some(true.into()), ..Trigger::default() })),
        (false, 6) | (_, 20) => Mover::Door { floor: false, ceiling: true },
        // In Duke Nukem 3D, the leaf of a door that slides or swings is a sector of its own. Here it sinks instead.
        (false, 7) | (_, 21) | (true, 23 | 25) => Mover::Door { floor: true, ceiling: false },
        (false, 8) | (_, 22) => Mover::Door { floor: true, ceiling: true },
        (true, 16 | 17) => Mover::Lift { has_roof: false },
        (true, 18 | 19) => Mover::Lift { has_roof: true },
        _ => return Err("sector effects other than doors and lifts"),
    };
    let (floor, ceiling) = match mover {
        Mover::Door { floor, ceiling } => (
            floor.then_some(Height::Of(Datum::NextFloorDown)),
            ceiling.then_some(Height::Of(Datum::NextCeilingUp)),
        ),
        Mover::Lift { has_roof } => {
            let by =
                Height::Relative(Relative { plus: lift_travel(map, sector), ..Relative::default() }.into());
            (Some(by.clone()), has_roof.then_some(by))
        }
    };
    let keys = Move {
        target: Several::One(Id(number.to_string())),
        floor,
        ceiling,
        speed: Some(SPEED),
        wait: Some(WAIT_SECONDS),
        blocked: Some(Blocked::Reopen),
        ..Move::default()
    };
    Ok(Some(Trigger { on: Some(On::Use), moves: Some(Several::One(keys)), ..Trigger::default() }))
}

/// Returns how far a lift rises to the neighbouring floor that is farthest from its own.
fn lift_travel(map: &Map, sector: &Sector) -> f64 {
    let neighbours =
        sector.walls.clone().filter_map(|wall| map.sectors.get(map.walls.get(wall)?.sector_behind?));
    let rises = neighbours.map(|other| other.surfaces[0].height() - sector.surfaces[0].height());
    rises.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
}
