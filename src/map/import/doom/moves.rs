//! Converts the effects that move or change sectors to the keys of a trigger.

use std::collections::BTreeSet;

use super::effects::{
    DOWN, Damage, HIGHEST_FLOOR, LOWEST_FLOOR, LightChange, Model, PlaneMove, Stairs, Target, UP, ceiling,
    floor,
};
use super::flats::flat_material;
use super::level_index::LevelIndex;
use super::material_cache::MaterialCache;
use super::properties::Properties;
use super::records::{BACK, CEILING, FLOOR, FRONT};
use super::sector_specials;
use crate::geometry::{BudgetExceeded, Vector, WorkBudget};
use crate::map::document::{Blocked, Change, Datum, Height, Id, Move, Relative, Several};

/// Collects the moves and the changes of one trigger.
pub struct MoveWriter<'a, 'b> {
    pub index: &'a LevelIndex<'a>,
    pub properties: &'a Properties,
    pub cache: &'a mut MaterialCache<'b>,
    /// The sector in front of the linedef that has the special, if there is one.
    pub front: Option<usize>,
    pub moves: Vec<Move>,
    pub changes: Vec<Change>,
}

pub fn ids(sectors: &[usize]) -> Several<Id> {
    sectors.iter().map(|sector| Id(sector.to_string())).collect::<Vec<_>>().into()
}

/// Returns the cost of applying a line special to one sector, which counts against the import's limit on work.
pub fn move_cost(index: &LevelIndex, sector: usize) -> usize {
    8 * WorkBudget::ALLOCATION_COST + 4 * index.linedef_count(sector)
}

fn relative(of: Option<Datum>, plus: f64) -> Height {
    match of {
        Some(datum) if plus == 0.0 => Height::Of(datum),
        _ => Height::Relative(Relative { of, plus, ..Relative::default() }.into()),
    }
}

impl MoveWriter<'_, '_> {
    fn height_of(&self, sector: usize, plane: usize) -> f64 {
        self.index.level.sectors[sector].heights[plane]
    }

    /// Returns a move's target as a reference height and an offset above it. Without a reference, the offset is from the
    /// plane's present height. A target that the map format cannot express is worked out from the level as it starts.
    fn reference(&self, plan: &PlaneMove, sector: usize) -> (Option<Datum>, f64) {
        match plan.target {
            Target::Of(datum, offset) => (Some(datum), offset),
            Target::By(distance) => (None, plan.sign() * distance),
            Target::ByTexture => (None, plan.sign() * self.shortest_texture(sector, plan.plane)),
            Target::Next => {
                let by_plane_and_direction = [
                    [Datum::NextFloorDown, Datum::NextFloorUp],
                    [Datum::NextCeilingDown, Datum::NextCeilingUp],
                ];
                (Some(by_plane_and_direction[plan.plane][usize::from(plan.direction == UP)]), 0.0)
            }
            Target::AboveHighestFloor(offset) => {
                let is_level =
                    self.first_height(Datum::HighestFloor, sector) == self.height_of(sector, FLOOR);
                (Some(Datum::HighestFloor), if is_level { 0.0 } else { offset })
            }
            Target::At(height) => (None, height - self.height_of(sector, plan.plane)),
            Target::FrontFloor => {
                (None, self.height_of(self.front.unwrap_or(sector), FLOOR) - self.height_of(sector, FLOOR))
            }
        }
    }

    /// Returns the value that a reference height has when the level starts.
    fn first_height(&self, datum: Datum, sector: usize) -> f64 {
        let [floor, ceiling] = self.index.level.sectors[sector].heights;
        let around =
            |plane: usize| self.index.neighbours(sector).map(move |other| self.height_of(other, plane));
        match datum {
            Datum::Floor => floor,
            Datum::Ceiling => ceiling,
            Datum::LowestFloor => around(FLOOR).fold(floor, f64::min),
            Datum::HighestFloor => around(FLOOR).reduce(f64::max).unwrap_or(floor),
            Datum::NextFloorUp => {
                around(FLOOR).filter(|&other| other > floor).reduce(f64::min).unwrap_or(floor)
            }
            Datum::NextFloorDown => {
                around(FLOOR).filter(|&other| other < floor).reduce(f64::max).unwrap_or(floor)
            }
            Datum::LowestCeiling => around(CEILING).reduce(f64::min).unwrap_or(ceiling),
            Datum::HighestCeiling => around(CEILING).reduce(f64::max).unwrap_or(ceiling),
            Datum::NextCeilingUp => {
                around(CEILING).filter(|&other| other > ceiling).reduce(f64::min).unwrap_or(ceiling)
            }
            Datum::NextCeilingDown => {
                around(CEILING).filter(|&other| other < ceiling).reduce(f64::max).unwrap_or(ceiling)
            }
        }
    }

    /// Returns how far a move would raise its plane if it were made when the level starts.
    pub fn first_rise(&self, plan: &PlaneMove, sector: usize) -> f64 {
        let (datum, offset) = self.reference(plan, sector);
        offset
            + datum.map_or(0.0, |datum| self.first_height(datum, sector) - self.height_of(sector, plan.plane))
    }

    /// Returns the height that a plane moves to, plus `extra`.
    fn target_height(&self, plan: &PlaneMove, sector: usize, extra: f64) -> Height {
        match (plan.target, self.reference(plan, sector)) {
            (Target::At(_) | Target::FrontFloor, (_, rise)) => {
                Height::Absolute(self.height_of(sector, plan.plane) + rise + extra)
            }
            (_, (None, rise)) => relative(None, rise),
            (_, (datum, offset)) => relative(datum, offset + extra),
        }
    }

    /// Returns the height of the shortest lower texture around a floor, or upper one around a ceiling.
    fn shortest_texture(&self, sector: usize, plane: usize) -> f64 {
        let sidedefs = self
            .index
            .linedefs_of(sector)
            .filter(|linedef| linedef.is_two_sided())
            .flat_map(|linedef| linedef.sidedefs.iter().flatten());
        let heights = sidedefs.filter_map(|sidedef| {
            self.cache.graphics.texture_height([sidedef.lower, sidedef.upper][plane].name)
        });
        heights.reduce(f64::min).unwrap_or(64.0)
    }

    /// Returns the keys of a move. One that goes back after a wait also reverses when a body blocks it.
    fn keys(&self, plan: &PlaneMove, sector: usize) -> Move {
        let height = Some(self.target_height(plan, sector, 0.0));
        let [floor, ceiling] = if plan.plane == FLOOR { [height, None] } else { [None, height] };
        // Only a neighbour's height can lie the other way than the move goes. A lift then stays where it is.
        let is_lift = plan.plane == FLOOR && plan.wait.is_some();
        let may_be_instant = matches!(plan.target, Target::Of(..) | Target::AboveHighestFloor(_)) && !is_lift;
        Move {
            target: ids(&[sector]),
            floor,
            ceiling,
            speed: Some(plan.speed),
            wait: plan.wait,
            blocked: if plan.crushes { Some(Blocked::Crush) } else { plan.wait.map(|_| Blocked::Reopen) },
            direction: may_be_instant.then_some(plan.direction),
            interrupts: Some(false),
            ..Move::default()
        }
    }

    /// Adds a move. If it differs from the previous one only in its sector, the two are written as one.
    fn push(&mut self, keys: Move) {
        if let Some(last) = self.moves.last_mut() {
            let targets = std::mem::replace(&mut last.target, keys.target.clone());
            let is_alike = *last == keys;
            last.target = targets;
            if is_alike {
                let mut targets = match std::mem::take(&mut last.target) {
                    Several::One(target) => vec![target],
                    Several::Many(targets) => targets,
                };
                targets.extend_from_slice(keys.target.as_slice());
                last.target = targets.into();
                return;
            }
        }
        self.moves.push(keys);
    }

    pub fn add_move(&mut self, plan: &PlaneMove, sector: usize) {
        self.push(self.keys(plan, sector));
        if let Some((model, damage)) = plan.copies {
            // The texture comes from a neighbour that is level with the end of the move. If the move goes to the height of a
            // ceiling, the neighbours' ceilings are compared, and if to that of a floor, their floors.
            let measured = match plan.target {
                Target::Of(Datum::LowestCeiling | Datum::HighestCeiling | Datum::Ceiling, _) => CEILING,
                Target::Of(..) => FLOOR,
                _ => plan.plane,
            };
            let end = self.height_of(sector, plan.plane) + self.first_rise(plan, sector);
            if let Some(model) = self.model_sector(model, sector, measured, end) {
                self.copy_plane(model, sector, plan.plane, damage);
            }
        }
    }

    pub fn add_elevator(&mut self, plan: &PlaneMove, sector: usize) {
        let gap = self.height_of(sector, CEILING) - self.height_of(sector, FLOOR);
        self.push(Move { ceiling: Some(self.target_height(plan, sector, gap)), ..self.keys(plan, sector) });
    }

    pub fn add_perpetual_lift(&mut self, sector: usize, speed: f64, wait: f64) {
        let own = self.height_of(sector, FLOOR);
        let top = if self.first_height(Datum::HighestFloor, sector) <= own {
            Target::At(own)
        } else {
            HIGHEST_FLOOR
        };
        self.push(Move {
            back: Some(self.target_height(&floor(UP, top, speed), sector, 0.0)),
            forever: Some(true),
            ..self.keys(&floor(DOWN, LOWEST_FLOOR, speed).waiting(wait), sector)
        });
    }

    pub fn add_crusher(&mut self, sector: usize, speed: f64, repeats: bool) {
        let record = &self.index.level.sectors[sector];
        let is_horizontal = record.planes[CEILING].gradient == Vector::zeros();
        self.push(Move {
            back: is_horizontal.then(|| Height::Absolute(record.heights[CEILING])),
            forever: repeats.then_some(true),
            wait: (!repeats).then_some(0.0),
            direction: None,
            ..self.keys(&ceiling(DOWN, Target::Of(Datum::Floor, 8.0), speed).crushing(), sector)
        });
    }

    /// Adds the moves that take each step of a staircase to its place. With `reverses`, it is built in the other direction,
    /// starting from the place of the first step.
    pub fn add_stairs(
        &mut self,
        first_step: usize,
        stairs: Stairs,
        reverses: bool,
    ) -> Result<(), BudgetExceeded> {
        let index = self.index;
        let flat = |sector: usize| index.level.sectors[sector].flats[FLOOR].name;
        let mut visited = BTreeSet::from([first_step]);
        // Each next step is behind a linedef that faces the present one.
        let steps = std::iter::successors(Some(first_step), |&step| {
            let facing = index.linedefs_of(step).filter(|linedef| linedef.sector(FRONT) == Some(step));
            facing.filter_map(|linedef| linedef.sector(BACK)).find(|&next| {
                (stairs.ignores_flats || flat(next) == flat(first_step)) && visited.insert(next)
            })
        });
        for (number, step) in (1..).zip(steps) {
            index.budget.spend(move_cost(index, step))?;
            if index.has_area[step] {
                let steps_up = if reverses { 1 - number } else { number };
                let height = self.height_of(first_step, FLOOR) + stairs.step * f64::from(steps_up);
                // Stairs that are built many times get absolute heights, so that a blocked step cannot shift them for good.
                let target = if stairs.alternates {
                    Target::At(height)
                } else {
                    Target::By(height - self.height_of(step, FLOOR))
                };
                self.add_move(&floor(UP, target, stairs.speed), step);
            }
        }
        Ok(())
    }

    /// Adds Doom's "donut" special, if `pillar` has a ring around it with another sector outside.
    pub fn add_donut(&mut self, pillar: usize, speed: f64) -> Result<(), BudgetExceeded> {
        let index = self.index;
        let Some(ring) = index.neighbours(pillar).next().filter(|&ring| index.has_area[ring]) else {
            return Ok(());
        };
        index.budget.spend(move_cost(index, ring))?;
        if let Some(outside) = index.neighbours(ring).find(|&other| other != pillar) {
            let plan = floor(UP, Target::At(self.height_of(outside, FLOOR)), speed);
            self.add_move(&plan, pillar);
            self.add_move(&plan, ring);
            self.copy_plane(outside, ring, FLOOR, Damage::Cleared);
        }
        Ok(())
    }

    pub fn add_floor_change(&mut self, model: Model, sector: usize) {
        if let Some(model) = self.model_sector(model, sector, FLOOR, self.height_of(sector, FLOOR)) {
            self.copy_plane(model, sector, FLOOR, Damage::Copied);
        }
    }

    fn model_sector(&self, model: Model, sector: usize, plane: usize, height: f64) -> Option<usize> {
        match model {
            Model::FrontSector => self.front,
            Model::Neighbour => {
                self.index.neighbours(sector).find(|&other| self.height_of(other, plane) == height)
            }
        }
    }

    /// Adds a change that gives a plane of `sector` the texture of `model`.
    fn copy_plane(&mut self, model: usize, sector: usize, plane: usize, damage: Damage) {
        let flat = self.index.level.sectors[model].flats[plane];
        let light = self.index.level.sectors[sector].light;
        let material = Some(flat_material(self.cache, flat, plane, light, &self.properties.sectors[sector]));
        let [floor, ceiling] = if plane == FLOOR { [material, None] } else { [None, material] };
        let damage = match damage {
            Damage::Kept => None,
            Damage::Cleared => Some(0.0),
            Damage::Copied => Some(sector_specials::damage(self.index, model)),
        };
        self.changes.push(Change { target: ids(&[sector]), floor, ceiling, damage, ..Change::default() });
    }

    pub fn add_light_change(&mut self, sector: usize, change: LightChange) {
        let records = &self.index.level.sectors;
        let neighbour_levels = self.index.neighbours(sector).map(|other| records[other].light);
        let (level, special) = match change {
            LightChange::To(level) => (level, 0),
            LightChange::By(amount) => (records[sector].light.saturating_add(amount), 0),
            LightChange::BrightestNeighbour => (neighbour_levels.max().unwrap_or(0), 0),
            LightChange::DarkestNeighbour => (neighbour_levels.fold(records[sector].light, i32::min), 0),
            LightChange::StartBlinking => (records[sector].light, sector_specials::SLOW_BLINK),
        };
        let light = sector_specials::light(self.index, sector, level, special);
        self.changes.push(Change { target: ids(&[sector]), light: Some(light), ..Change::default() });
    }
}
