//! Floors, ceilings and leaves on their way somewhere, and what they do to the bodies that they meet.

use smallvec::SmallVec;

use super::state::Mover;
use super::{Event, World};
use crate::assets::Sound;
use crate::geometry::Point;
use crate::level::{
    HeightRange, HeightReference, Location, Move, MoverGroupId, MovingPart, SectorId, TICK_SECONDS,
    TargetHeight, ThingId, WhenBlocked,
};
use crate::query::Cylinder;

/// A crusher takes so much health, once in so many ticks.
const CRUSH: (f64, u64) = (10.0, 12);

/// A living body that a mover can meet, as it was before the mover's step.
struct Rider {
    thing: ThingId,
    shape: Cylinder,
    gap: HeightRange,
    obstacles: usize,
}

impl World {
    /// Returns whether that changed anything. With `may_shut`, a door that stands open goes back at once.
    pub(super) fn start_mover(&mut self, unit: MoverGroupId, plan: Move, may_shut: bool) -> bool {
        let here = self.position(unit, plan.part);
        let [to, back] = [plan.to, plan.back].map(|goal| self.height_of(unit, plan, goal));
        let mut mover = Mover { plan, to, back, is_returning: false, rests_until: None, is_held: false };
        match self.game.movers.active.get(&(unit, plan.part)) {
            None if (to - here).abs() < self.level.tolerance()
                && (plan.wait.is_none() || (back - here).abs() < self.level.tolerance()) =>
            {
                return false;
            }
            None => {}
            // Only what gives way to a body gives way to a trigger.
            Some(busy)
                if busy.plan.blocked != WhenBlocked::Reopen
                    && self.level.rules.mover_groups[unit].default_move.is_none() =>
            {
                return false;
            }
            Some(busy) if busy.plan != plan => {
                mover.back = if plan.back.0 == HeightReference::Here { busy.back } else { back }
            }
            Some(&busy)
                if plan.part != MovingPart::Floor
                    && busy.is_returning != busy.rests_until.is_some()
                    && (may_shut || busy.rests_until.is_none()) =>
            {
                mover = Mover { is_returning: !busy.is_returning, rests_until: None, ..busy };
            }
            Some(_) => return false,
        }
        self.game.movers.active.insert((unit, plan.part), mover);
        self.announce(unit, plan.part);
        true
    }

    pub(super) fn is_busy(&self, unit: MoverGroupId, track: MovingPart) -> bool {
        self.game.movers.active.contains_key(&(unit, track))
    }

    pub(super) fn stop_movers(&mut self, unit: MoverGroupId) {
        [MovingPart::Floor, MovingPart::Ceiling, MovingPart::Panels]
            .into_iter()
            .for_each(|track| _ = self.game.movers.active.remove(&(unit, track)));
        self.game.status.movers_stopped += 1;
    }

    fn announce(&mut self, unit: MoverGroupId, track: MovingPart) {
        let unit = &self.level.rules.mover_groups[unit];
        self.output.events.push(Event::Move { target: unit.name.clone() });
        self.output
            .sounds
            .push((if track == MovingPart::Floor { Sound::Lift } else { Sound::Door }, Some(unit.centre)));
    }

    fn position(&self, unit: MoverGroupId, track: MovingPart) -> f64 {
        let middle = self.level.rules.mover_groups[unit].centre;
        match track {
            MovingPart::Floor => self.state.sectors[middle.sector].heights_at(middle.at).bottom,
            MovingPart::Ceiling => self.state.sectors[middle.sector].heights_at(middle.at).top,
            MovingPart::Panels => self.game.movers.panel_distances[unit],
        }
    }

    /// A floor stops at its ceiling, and a ceiling at its floor.
    fn height_of(&self, id: MoverGroupId, plan: Move, TargetHeight(datum, plus): TargetHeight) -> f64 {
        let unit = &self.level.rules.mover_groups[id];
        let near = self.level.tolerance();
        let gap = |&(sector, at): &(SectorId, Point)| self.state.sectors[sector].heights_at(at);
        let own = gap(&(unit.centre.sector, unit.centre.at));
        let around = unit.neighbours.iter().map(gap);
        let floors = around.clone().map(|gap| gap.bottom);
        let ceilings = around.map(|gap| gap.top);
        let height = plus
            + match datum {
                HeightReference::Zero => 0.0,
                HeightReference::Here => self.position(id, plan.part),
                HeightReference::Floor => own.bottom,
                HeightReference::Ceiling => own.top,
                HeightReference::LowestFloor => floors.fold(own.bottom, f64::min),
                HeightReference::HighestFloor => floors.reduce(f64::max).unwrap_or(own.bottom),
                HeightReference::NextFloorUp => {
                    floors.filter(|&floor| floor > own.bottom + near).reduce(f64::min).unwrap_or(own.bottom)
                }
                HeightReference::NextFloorDown => {
                    floors.filter(|&floor| floor < own.bottom - near).reduce(f64::max).unwrap_or(own.bottom)
                }
                HeightReference::LowestCeiling => ceilings.reduce(f64::min).unwrap_or(own.top),
                HeightReference::HighestCeiling => ceilings.reduce(f64::max).unwrap_or(own.top),
            };
        match plan.part {
            MovingPart::Floor if !plan.is_paired => height.min(own.top.max(own.bottom)),
            MovingPart::Ceiling if !plan.is_paired && unit.default_move.is_none() => {
                height.max(own.bottom.min(own.top))
            }
            _ => height,
        }
    }

    pub(super) fn run_movers(&mut self) {
        let mut movers = std::mem::take(&mut self.game.movers.active);
        // A floor and a ceiling that move together wait for each other.
        let held: SmallVec<[MoverGroupId; 2]> = movers
            .iter()
            .filter(|(_, mover)| mover.is_held && mover.plan.is_paired)
            .map(|(key, _)| key.0)
            .collect();
        movers.retain(|&(unit, _), mover| {
            (!mover.is_held && held.contains(&unit)) || self.run_mover(unit, mover)
        });
        self.game.movers.active = movers;
    }

    /// Returns whether it goes on.
    fn run_mover(&mut self, unit: MoverGroupId, mover: &mut Mover) -> bool {
        let Move { part: track, speed, wait, forever, blocked, .. } = mover.plan;
        if let Some(until) = mover.rests_until {
            if self.game.age <= until {
                return true;
            }
            mover.is_returning = !mover.is_returning;
            mover.rests_until = None;
            self.announce(unit, track);
        }
        let left = if mover.is_returning { mover.back } else { mover.to } - self.position(unit, track);
        let arrives = left.abs() <= speed * TICK_SECONDS * (1.0 + 1e-6);
        let in_the_way =
            self.try_step(unit, track, if arrives { left } else { (speed * TICK_SECONDS).copysign(left) });
        mover.is_held = !in_the_way.is_empty();
        match blocked {
            _ if in_the_way.is_empty() => {}
            WhenBlocked::Reopen if wait.is_some() => {
                mover.is_returning ^= true;
                self.announce(unit, track);
            }
            WhenBlocked::Crush if self.game.age.is_multiple_of(CRUSH.1) => {
                in_the_way.iter().for_each(|&thing| self.hurt(thing, CRUSH.0))
            }
            _ => {}
        }
        if !arrives || !in_the_way.is_empty() {
            return true;
        }
        let unit = &self.level.rules.mover_groups[unit];
        self.game.status.movers_stopped += 1;
        self.output.events.push(Event::Rest { target: unit.name.clone() });
        self.output.sounds.push((Sound::Thud, Some(unit.centre)));
        mover.rests_until = wait.filter(|_| forever || !mover.is_returning).map(|wait| self.game.age + wait);
        mover.rests_until.is_some()
    }

    /// Moves, and carries what stands on it; unless that would squeeze living bodies, which it returns.
    fn try_step(&mut self, id: MoverGroupId, track: MovingPart, by: f64) -> SmallVec<[ThingId; 2]> {
        let level = self.level.clone();
        let near = self.level.tolerance();
        let unit = &level.rules.mover_groups[id];
        let sectors = unit.sectors.iter().chain(unit.panels.iter().flat_map(|leaf| &leaf.sectors));
        let mut things: SmallVec<[ThingId; 16]> = sectors
            .flat_map(|&sector| &self.state.sectors[sector].things)
            .map(|&thing| self.state.things[thing].original)
            .collect();
        things.sort_unstable();
        things.dedup();
        let riders: SmallVec<[Rider; 4]> = things
            .iter()
            .filter(|&&thing| self.is_living_body(thing))
            .map(|&thing| {
                let shape = self.cylinder_of(thing);
                let (gap, obstacles) = shape.clearance(self.scene(), self.state.things[thing].location);
                Rider { thing, shape, gap, obstacles }
            })
            .collect();

        self.shift(id, track, by);
        let mut heights = SmallVec::<[(ThingId, f64); 16]>::new();
        let mut in_the_way = SmallVec::new();
        for Rider { thing, shape, gap: before, obstacles } in riders {
            let spot = self.state.things[thing].location;
            let lifted =
                Location { z: spot.z.max(self.state.sectors[spot.sector].floor.plane.at(spot.at)), ..spot };
            // One that hangs in the air is pushed down before it counts as squeezed.
            let lowered = Location { z: (lifted.z - by.abs()).max(before.bottom).min(lifted.z), ..spot };
            let (gap, now) =
                shape.clearance(self.scene(), if track == MovingPart::Floor { lifted } else { lowered });
            if now > obstacles || gap.height() < shape.height.min(before.height()) - near / 1000.0 {
                in_the_way.push(thing);
            }
            heights.push((
                thing,
                if spot.z <= before.bottom + near {
                    gap.bottom
                } else {
                    spot.z.min(gap.top - shape.height).max(gap.bottom)
                },
            ));
        }
        if !in_the_way.is_empty() {
            self.shift(id, track, -by);
            return in_the_way;
        }
        for thing in things.into_iter().filter(|&thing| !self.is_living_body(thing)) {
            let spot = self.state.things[thing].location;
            let hangs = level.kinds[self.state.things[thing].kind].hangs;
            let floor = self.state.sectors[spot.sector].floor.plane.at(spot.at);
            let is_carried = if track == MovingPart::Floor {
                !hangs && spot.z <= floor.max(floor - by) + near
            } else {
                hangs
            };
            if is_carried && level.sectors[spot.sector].mover_group == Some(id) {
                heights.push((thing, if hangs { spot.z + by } else { floor }));
            }
        }
        for (thing, z) in heights {
            self.state.things[thing].location.z = z;
            self.state.update_sector_lists(&level.geometry, &level.kinds, thing);
            if thing == self.game.player.thing {
                self.game.player.feet.z = z;
            }
        }
        in_the_way
    }

    fn shift(&mut self, id: MoverGroupId, track: MovingPart, by: f64) {
        let unit = &self.level.rules.mover_groups[id];
        let state = &mut self.state;
        match track {
            MovingPart::Floor => unit
                .sectors
                .iter()
                .for_each(|&sector| state.sectors[sector].floor.plane.height_at_origin += by),
            MovingPart::Ceiling => unit
                .sectors
                .iter()
                .for_each(|&sector| state.sectors[sector].ceiling.plane.height_at_origin += by),
            MovingPart::Panels => {
                self.game.movers.panel_distances[id] = (self.game.movers.panel_distances[id] + by).max(0.0);
                let distance = if self.game.movers.panel_distances[id] < self.level.epsilon() {
                    0.0
                } else {
                    self.game.movers.panel_distances[id]
                };
                unit.panels.iter().for_each(|leaf| leaf.place(&mut state.panels[leaf.id], distance));
            }
        }
    }
}
