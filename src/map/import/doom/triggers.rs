//! Converts line specials, boss deaths and timed doors to the map document's triggers.

use std::collections::BTreeSet;

use super::level_index::LevelIndex;
use super::line_specials::{
    DOOR_CLOSED, DOOR_OPEN, Effect, FloorModel, HIGHEST_FLOOR, LOWEST_FLOOR, LightChange, NextLevel,
    TargetHeight,
};
use super::material_cache::MaterialCache;
use super::records::{Activation, BACK, CEILING, FLOOR, FRONT, Linedef};
use super::wad::Name;
use super::{hexen, sector_specials, things};
use crate::geometry::{BudgetExceeded, Vector, WorkBudget};
use crate::map::document::{
    Blocked, By, Change, Datum, Flag, Height, Id, Move, On, Relative, Several, Teleport, Trigger,
};

/// The thing type that marks where a teleporter leads.
const TELEPORT_DESTINATION: i32 = 14;

/// The effects that Doom runs when the last monster of a type dies. Each row holds the level's name (empty
/// for any level), the monster's thing type, the tag of the affected sectors, and the effect.
#[rustfmt::skip]
const BOSS_DEATHS: [(&str, i32, i32, Effect); 9] = [
    ("E1M8", 3003, 666, Effect::Floor(LOWEST_FLOOR, 35.0, None)),
    ("E2M8", 16, 0, Effect::Exit(NextLevel::Normal)),
    ("E3M8", 7, 0, Effect::Exit(NextLevel::Normal)),
    ("E4M6", 16, 666, Effect::Ceiling(DOOR_OPEN, 280.0, None)),
    ("E4M8", 7, 666, Effect::Floor(LOWEST_FLOOR, 35.0, None)),
    ("MAP07", 67, 666, Effect::Floor(LOWEST_FLOOR, 35.0, None)),
    ("MAP07", 68, 667, Effect::FloorByTexture),
    ("", 72, 666, Effect::Ceiling(DOOR_OPEN, 70.0, None)),
    ("", 88, 0, Effect::Exit(NextLevel::Normal)),
];

/// Returns the name, such as `line 12`, that a linedef's trigger and wall have in the map document.
pub fn linedef_name(number: usize) -> String {
    format!("line {number}")
}

/// Adds all the level's named triggers to the map document.
pub fn write(index: &LevelIndex, cache: &mut MaterialCache) -> Result<(), BudgetExceeded> {
    let mut writer = TriggerWriter { index, cache };
    writer.write_line_specials()?;
    writer.write_boss_deaths()?;
    writer.write_timed_doors();
    Ok(())
}

struct TriggerWriter<'a, 'b, 'c> {
    index: &'a LevelIndex<'a>,
    cache: &'b mut MaterialCache<'c>,
}

impl TriggerWriter<'_, '_, '_> {
    fn write_line_specials(&mut self) -> Result<(), BudgetExceeded> {
        let index = self.index;
        for (number, linedef) in index.level.linedefs.iter().enumerate() {
            let special = linedef.special.number;
            let is_static = index.level.is_hexen && hexen::STATIC_SPECIALS.contains(&special);
            if special == 0 || is_static {
                continue;
            }
            let Some(action) = index.action(linedef) else {
                self.cache.output.leave_out(format!("line special {special}"), 1);
                continue;
            };
            let back_sector = linedef.sector(BACK).filter(|&sector| index.has_area[sector]);
            let sectors = action.tag.map_or(back_sector.as_slice(), |tag| index.tagged_sectors(tag));
            let Some(mut trigger) = self.trigger_for(action.effect, sectors, Some(linedef))? else {
                continue;
            };
            trigger.on = Some(match action.activation {
                Activation::Cross => On::Cross,
                Activation::Use => On::Use,
                Activation::Shoot => On::Shoot,
            });
            trigger.one_way =
                (action.activation == Activation::Cross && trigger.teleport.is_some()).then_some(true);
            trigger.once = (!action.repeats).then_some(true);
            trigger.by = Some(action.by).filter(|&by| by != By::Player);
            trigger.key = (!action.keys.is_empty())
                .then(|| action.keys.iter().map(|&key| key.to_owned()).collect::<Vec<_>>().into());
            self.cache.output.document.triggers.insert(linedef_name(number), trigger);
        }
        Ok(())
    }

    fn write_boss_deaths(&mut self) -> Result<(), BudgetExceeded> {
        let index = self.index;
        for (level_name, type_number, tag, effect) in BOSS_DEATHS {
            if (level_name.is_empty() || self.cache.level_name.is(level_name))
                && let Some(kind) = things::kind_name(type_number)
                && self.cache.output.document.kinds.contains_key(&kind)
                && let Some(trigger) = self.trigger_for(effect, index.tagged_sectors(tag), None)?
            {
                let name = format!("last {kind}");
                self.cache.output.document.triggers.insert(name, Trigger { kind: Some(kind), ..trigger });
            }
        }
        Ok(())
    }

    /// Adds triggers for the doors that close or open a fixed time after the level starts.
    fn write_timed_doors(&mut self) {
        let index = self.index;
        for sector in (0..index.has_area.len()).filter(|&sector| index.has_area[sector]) {
            let (delay, target) = match sector_specials::special(index, sector) {
                sector_specials::TIMED_DOOR_CLOSE => (30.0, DOOR_CLOSED),
                sector_specials::TIMED_DOOR_OPEN => (300.0, DOOR_OPEN),
                _ => continue,
            };
            // To delay the door, its ceiling moves by zero, waits, and then "goes back" to the real target.
            let delayed_move = Move {
                ceiling: Some(height((None, 0.0))),
                back: Some(height(target)),
                blocked: None,
                ..base_move(&[sector], 70.0, Some(delay))
            };
            let trigger = Trigger {
                on: Some(On::Start),
                moves: Some(Several::One(delayed_move)),
                ..Trigger::default()
            };
            self.cache.output.document.triggers.insert(format!("sector {sector}"), trigger);
        }
    }

    /// Returns a trigger that applies `effect` to `sectors`, or `None` if the trigger would do nothing. The
    /// caller fills in what fires the trigger.
    fn trigger_for(
        &mut self,
        effect: Effect,
        sectors: &[usize],
        linedef: Option<&Linedef>,
    ) -> Result<Option<Trigger>, BudgetExceeded> {
        let index = self.index;
        index.budget.spend(sectors.iter().map(|&sector| self.move_cost(sector)).sum())?;
        let mut trigger = Trigger::default();
        let mut moves = Vec::new();
        let mut changes = Vec::new();
        match effect {
            // A scrolling texture is a property of the wall's material, and needs no trigger.
            Effect::Scroll(_) => return Ok(None),
            Effect::Exit(next) => trigger.exit = Some(exit_to(self.cache.level_name, next)),
            Effect::Teleport(thing_id) => trigger.teleport = self.teleport(thing_id, sectors)?,
            _ if sectors.is_empty() => {}
            Effect::Ceiling(target, speed, wait) => {
                moves.push(Move { ceiling: Some(height(target)), ..base_move(sectors, speed, wait) })
            }
            Effect::Floor(target, speed, wait) => {
                moves.push(Move { floor: Some(height(target)), ..base_move(sectors, speed, wait) })
            }
            Effect::CrushingFloor(speed) => moves.push(Move {
                blocked: Some(Blocked::Crush),
                ..floor_move(sectors, (Some(Datum::LowestCeiling), -8.0), speed)
            }),
            Effect::PerpetualLift(speed, wait) => {
                moves.extend(sectors.iter().map(|&sector| self.perpetual_lift(sector, speed, wait)))
            }
            Effect::Crusher(speed) => moves.extend(sectors.iter().map(|&sector| self.crusher(sector, speed))),
            Effect::Stop => trigger.stop = Some(ids(sectors)),
            Effect::FloorByTexture => {
                moves.extend(sectors.iter().map(|&sector| self.raise_by_texture(sector)))
            }
            Effect::ChangingFloor(target, speed, model) => {
                moves.push(floor_move(sectors, target, speed));
                for &sector in sectors {
                    let model_sector = match model {
                        FloorModel::FrontSector => linedef.and_then(|linedef| linedef.sector(FRONT)),
                        FloorModel::LowestNeighbour => self.lowest_neighbour(sector),
                    };
                    if let Some(model_sector) = model_sector {
                        changes.push(self.copy_floor(model_sector, sector));
                    }
                }
            }
            Effect::Stairs(step_height, speed) => {
                for &first_step in sectors {
                    moves.extend(self.build_stairs(first_step, step_height, speed)?);
                }
            }
            Effect::Donut => {
                for &pillar in sectors {
                    if let Some((floors, change)) = self.donut(pillar)? {
                        moves.push(floors);
                        changes.push(change);
                    }
                }
            }
            Effect::Light(change) => {
                changes.extend(sectors.iter().map(|&sector| self.change_light(sector, change)))
            }
        }
        trigger.moves = (!moves.is_empty()).then(|| moves.into());
        trigger.change = (!changes.is_empty()).then(|| changes.into());
        Ok(Some(trigger).filter(|trigger| *trigger != Trigger::default()))
    }

    /// Returns the cost of applying a line special to one sector, which counts against the import's limit on work.
    fn move_cost(&self, sector: usize) -> usize {
        8 * WorkBudget::ALLOCATION_COST + self.index.linedef_count(sector)
    }

    fn floor_height(&self, sector: usize) -> f64 {
        self.index.level.sectors[sector].floor()
    }

    fn lowest_neighbour(&self, sector: usize) -> Option<usize> {
        self.index.neighbours(sector).min_by(|&a, &b| self.floor_height(a).total_cmp(&self.floor_height(b)))
    }

    fn perpetual_lift(&self, sector: usize, speed: f64, wait: f64) -> Move {
        let floor = self.floor_height(sector);
        let is_highest = self.index.neighbours(sector).all(|other| self.floor_height(other) <= floor);
        Move {
            floor: Some(height(LOWEST_FLOOR)),
            back: Some(if is_highest { Height::Absolute(floor) } else { height(HIGHEST_FLOOR) }),
            forever: Some(true),
            ..base_move(&[sector], speed, Some(wait))
        }
    }

    fn crusher(&self, sector: usize, speed: f64) -> Move {
        let record = &self.index.level.sectors[sector];
        let is_horizontal = record.planes[CEILING].gradient == Vector::zeros();
        Move {
            ceiling: Some(height((Some(Datum::Floor), 8.0))),
            back: is_horizontal.then(|| Height::Absolute(record.ceiling())),
            forever: Some(true),
            blocked: Some(Blocked::Crush),
            ..base_move(&[sector], speed, None)
        }
    }

    /// Returns a move that raises a sector's floor by the height of the shortest lower texture around it.
    fn raise_by_texture(&self, sector: usize) -> Move {
        let shortest = self
            .index
            .linedefs_of(sector)
            .filter(|linedef| linedef.sidedefs[BACK].is_some())
            .flat_map(|linedef| linedef.sidedefs.iter().flatten())
            .filter_map(|sidedef| self.cache.graphics.texture_height(sidedef.lower.name))
            .reduce(f64::min);
        floor_move(&[sector], (None, shortest.unwrap_or(64.0)), 35.0)
    }

    /// Returns a change that gives `sector` the floor texture and the damage of `model_sector`.
    fn copy_floor(&mut self, model_sector: usize, sector: usize) -> Change {
        let floor = self.cache.flat(self.index.level.sectors[model_sector].flats[FLOOR]);
        let damage = sector_specials::damage(self.index, model_sector);
        Change { target: ids(&[sector]), floor: Some(floor), damage: Some(damage), ..Change::default() }
    }

    /// Returns the moves that raise each step of a staircase to `step_height` above the step before it.
    fn build_stairs(
        &self,
        first_step: usize,
        step_height: f64,
        speed: f64,
    ) -> Result<Vec<Move>, BudgetExceeded> {
        let mut moves = Vec::new();
        for (number, step) in (1..).zip(self.stair_sectors(first_step)) {
            if self.index.has_area[step] {
                self.index.budget.spend(self.move_cost(step))?;
                let target = self.floor_height(first_step) + step_height * f64::from(number);
                moves.push(floor_move(&[step], (None, target - self.floor_height(step)), speed));
            }
        }
        Ok(moves)
    }

    /// Returns the sectors of a staircase in order. Each next step is behind a linedef that faces the
    /// current step, and has the same floor texture.
    fn stair_sectors(&self, first_step: usize) -> impl Iterator<Item = usize> {
        let index = self.index;
        let mut visited = BTreeSet::from([first_step]);
        let flat = move |sector: usize| index.level.sectors[sector].flats[FLOOR].name;
        std::iter::successors(Some(first_step), move |&step| {
            let mut back_sectors = index
                .linedefs_of(step)
                .filter(|linedef| linedef.sector(FRONT) == Some(step))
                .filter_map(|linedef| linedef.sector(BACK));
            back_sectors.find(|&next| flat(next) == flat(first_step) && visited.insert(next))
        })
    }

    /// Returns the floor move and the texture change of Doom's "donut" special, or `None` if `pillar` has
    /// no ring around it with another sector outside.
    fn donut(&mut self, pillar: usize) -> Result<Option<(Move, Change)>, BudgetExceeded> {
        let index = self.index;
        let Some(ring) = index.neighbours(pillar).next().filter(|&ring| index.has_area[ring]) else {
            return Ok(None);
        };
        index.budget.spend(index.linedef_count(ring))?;
        let Some(outside) = index.neighbours(ring).find(|&other| other != pillar) else { return Ok(None) };
        let floors = Move {
            floor: Some(Height::Absolute(self.floor_height(outside))),
            ..base_move(&[pillar, ring], 17.5, None)
        };
        Ok(Some((floors, self.copy_floor(outside, ring))))
    }

    fn change_light(&self, sector: usize, change: LightChange) -> Change {
        let records = &self.index.level.sectors;
        let neighbour_levels = self.index.neighbours(sector).map(|other| records[other].light);
        let (level, special) = match change {
            LightChange::To(level) => (level, 0),
            LightChange::BrightestNeighbour => (neighbour_levels.max().unwrap_or(0), 0),
            LightChange::DarkestNeighbour => (neighbour_levels.fold(records[sector].light, i32::min), 0),
            LightChange::StartBlinking => (records[sector].light, sector_specials::SLOW_BLINK),
        };
        let light = sector_specials::light(self.index, sector, level, special);
        Change { target: ids(&[sector]), light: Some(light), ..Change::default() }
    }

    /// Returns a teleport to the first thing in `sectors` that has the ID `thing_id`, or `None` if there
    /// is no such thing. An ID of 0 matches any teleport destination. With any other ID, an empty `sectors`
    /// matches every sector.
    fn teleport(&self, thing_id: i32, sectors: &[usize]) -> Result<Option<Teleport>, BudgetExceeded> {
        let index = self.index;
        index.budget.spend(index.level.things.len() / 8)?;
        let destinations = index.level.things.iter().filter(|thing| {
            if thing_id == 0 { thing.type_number == TELEPORT_DESTINATION } else { thing.id == thing_id }
        });
        for destination in destinations {
            let Some(part) = index.regions.part_at(destination.position.into()) else { continue };
            index.budget.spend(index.linedef_count(part.sector) + sectors.len())?;
            if sectors.contains(&part.sector) || (thing_id != 0 && sectors.is_empty()) {
                return Ok(Some(Teleport {
                    at: Some(things::position(index, destination)),
                    angle: Some(destination.angle),
                    ..Teleport::default()
                }));
            }
        }
        Ok(None)
    }
}

fn ids(sectors: &[usize]) -> Several<Id> {
    sectors.iter().map(|sector| Id(sector.to_string())).collect::<Vec<_>>().into()
}

fn height((datum, offset): TargetHeight) -> Height {
    match datum {
        Some(datum) if offset == 0.0 => Height::Of(datum),
        _ => Height::Relative(Relative { of: datum, plus: offset, ..Relative::default() }.into()),
    }
}

/// Returns a move with no target height yet. A move that goes back after a wait also reverses when a body
/// blocks it.
fn base_move(sectors: &[usize], speed: f64, wait: Option<f64>) -> Move {
    Move {
        target: ids(sectors),
        speed: Some(speed),
        wait,
        blocked: wait.map(|_| Blocked::Reopen),
        ..Move::default()
    }
}

fn floor_move(sectors: &[usize], target: TargetHeight, speed: f64) -> Move {
    Move { floor: Some(height(target)), ..base_move(sectors, speed, None) }
}

/// Returns the value of a trigger's `exit` key, which names the level after `level` if there is one.
pub fn exit_to(level: Name, next: NextLevel) -> Flag<String> {
    next_level_name(level, next).map_or(Flag::Is(true), Flag::With)
}

/// Returns the name of the level that an exit from `level` leads to. Returns `None` after the last level of
/// an episode or game, and if the name has neither the form `E1M1` nor the form `MAP01`.
fn next_level_name(level: Name, next: NextLevel) -> Option<String> {
    /// The map that follows the secret level (map 9) in each of Doom's four episodes.
    const AFTER_SECRET_LEVEL: [u8; 4] = [4, 6, 7, 3];
    let name = level.to_string();
    if let [b'E', episode @ b'1'..=b'9', b'M', map @ b'1'..=b'9'] = *name.as_bytes() {
        let map = match (map - b'0', next) {
            (8, _) | (_, NextLevel::EndGame) => return None,
            (9, _) => *AFTER_SECRET_LEVEL.get(usize::from(episode - b'1'))?,
            (_, NextLevel::Secret) => 9,
            (map, _) => map + 1,
        };
        return Some(format!("E{}M{map}", char::from(episode)));
    }
    let map = match (name.strip_prefix("MAP")?.parse::<i32>().ok()?, next) {
        (_, NextLevel::Map(map)) => map,
        (30, _) | (_, NextLevel::EndGame) => return None,
        (15, NextLevel::Secret) => 31,
        (31, NextLevel::Secret) => 32,
        (31 | 32, _) => 16,
        (map, _) => map + 1,
    };
    Some(format!("MAP{map:02}"))
}
