//! Floors, ceilings and leaves on their way somewhere, and what they do to the bodies that they meet.

use smallvec::SmallVec;

use super::{Event, Shape, TICK_SECONDS, World};
use crate::assets::Sound;
use crate::geometry::Point;
use crate::level::{Blocked, Datum, Gap, Goal, Move, SectorId, Spot, ThingId, Track, UnitId};

/// A crusher takes so much health, once in so many ticks.
const CRUSH: (f64, u64) = (10.0, 12);

#[derive(Clone, Copy, Debug)]
pub struct Mover {
    plan: Move,
    to: f64,
    back: f64,
    is_returning: bool,
    /// It is at one end, and sets off for the other then.
    rests_until: Option<u64>,
    /// A body was in its way in the last tick.
    is_held: bool,
}

/// A living body that a mover can meet, as it was before the mover's step.
struct Rider {
    thing: ThingId,
    shape: Shape,
    gap: Gap,
    obstacles: usize,
}

impl World {
    /// Returns whether that changed anything. With `may_shut`, a door that stands open goes back at once.
    pub(super) fn start_mover(&mut self, unit: UnitId, plan: Move, may_shut: bool) -> bool {
        let (here, [to, back]) = (
            self.position(unit, plan.track),
            [plan.to, plan.back].map(|goal| self.height_of(unit, plan, goal)),
        );
        let mut mover = Mover { plan, to, back, is_returning: false, rests_until: None, is_held: false };
        match self.movers.get(&(unit, plan.track)) {
            None if (to - here).abs() < self.level.tolerance()
                && (plan.wait.is_none() || (back - here).abs() < self.level.tolerance()) =>
            {
                return false;
            }
            None => {}
            // Only what gives way to a body gives way to a trigger.
            Some(busy)
                if busy.plan.blocked != Blocked::Reopen && self.level.rules.units[unit].own.is_none() =>
            {
                return false;
            }
            Some(busy) if busy.plan != plan => {
                mover.back = if plan.back.0 == Datum::Here { busy.back } else { back }
            }
            Some(&busy)
                if plan.track != Track::Floor
                    && busy.is_returning != busy.rests_until.is_some()
                    && (may_shut || busy.rests_until.is_none()) =>
            {
                mover = Mover { is_returning: !busy.is_returning, rests_until: None, ..busy };
            }
            Some(_) => return false,
        }
        self.movers.insert((unit, plan.track), mover);
        self.announce(unit, plan.track);
        true
    }

    pub(super) fn is_busy(&self, unit: UnitId, track: Track) -> bool {
        self.movers.contains_key(&(unit, track))
    }

    pub(super) fn stop_movers(&mut self, unit: UnitId) {
        [Track::Floor, Track::Ceiling, Track::Leaves]
            .into_iter()
            .for_each(|track| _ = self.movers.remove(&(unit, track)));
        self.status.rests += 1;
    }

    fn announce(&mut self, unit: UnitId, track: Track) {
        let unit = &self.level.rules.units[unit];
        self.events.push(Event::Move { target: unit.name.clone() });
        self.sounds.push((if track == Track::Floor { Sound::Lift } else { Sound::Door }, Some(unit.middle)));
    }

    fn position(&self, unit: UnitId, track: Track) -> f64 {
        let middle = self.level.rules.units[unit].middle;
        match track {
            Track::Floor => self.state.rooms[middle.sector].gap(middle.at).bottom,
            Track::Ceiling => self.state.rooms[middle.sector].gap(middle.at).top,
            Track::Leaves => self.travelled[unit],
        }
    }

    /// A floor stops at its ceiling, and a ceiling at its floor.
    fn height_of(&self, id: UnitId, plan: Move, Goal(datum, plus): Goal) -> f64 {
        let (unit, near) = (&self.level.rules.units[id], self.level.tolerance());
        let gap = |&(sector, at): &(SectorId, Point)| self.state.rooms[sector].gap(at);
        let (own, around) = (gap(&(unit.middle.sector, unit.middle.at)), unit.neighbours.iter().map(gap));
        let (floors, ceilings) = (around.clone().map(|gap| gap.bottom), around.map(|gap| gap.top));
        let height = plus
            + match datum {
                Datum::Zero => 0.0,
                Datum::Here => self.position(id, plan.track),
                Datum::Floor => own.bottom,
                Datum::Ceiling => own.top,
                Datum::LowestFloor => floors.fold(own.bottom, f64::min),
                Datum::HighestFloor => floors.reduce(f64::max).unwrap_or(own.bottom),
                Datum::NextFloorUp => {
                    floors.filter(|&floor| floor > own.bottom + near).reduce(f64::min).unwrap_or(own.bottom)
                }
                Datum::NextFloorDown => {
                    floors.filter(|&floor| floor < own.bottom - near).reduce(f64::max).unwrap_or(own.bottom)
                }
                Datum::LowestCeiling => ceilings.reduce(f64::min).unwrap_or(own.top),
                Datum::HighestCeiling => ceilings.reduce(f64::max).unwrap_or(own.top),
            };
        match plan.track {
            Track::Floor if !plan.is_paired => height.min(own.top.max(own.bottom)),
            Track::Ceiling if !plan.is_paired && unit.own.is_none() => height.max(own.bottom.min(own.top)),
            _ => height,
        }
    }

    pub(super) fn run_movers(&mut self) {
        let mut movers = std::mem::take(&mut self.movers);
        // A floor and a ceiling that move together wait for each other.
        let held: SmallVec<[UnitId; 2]> = movers
            .iter()
            .filter(|(_, mover)| mover.is_held && mover.plan.is_paired)
            .map(|(key, _)| key.0)
            .collect();
        movers.retain(|&(unit, _), mover| {
            (!mover.is_held && held.contains(&unit)) || self.run_mover(unit, mover)
        });
        self.movers = movers;
    }

    /// Returns whether it goes on.
    fn run_mover(&mut self, unit: UnitId, mover: &mut Mover) -> bool {
        let Move { track, speed, wait, forever, blocked, .. } = mover.plan;
        if let Some(until) = mover.rests_until {
            if self.age <= until {
                return true;
            }
            (mover.is_returning, mover.rests_until) = (!mover.is_returning, None);
            self.announce(unit, track);
        }
        let left = if mover.is_returning { mover.back } else { mover.to } - self.position(unit, track);
        let arrives = left.abs() <= speed * TICK_SECONDS * (1.0 + 1e-6);
        let in_the_way =
            self.try_step(unit, track, if arrives { left } else { (speed * TICK_SECONDS).copysign(left) });
        mover.is_held = !in_the_way.is_empty();
        match blocked {
            _ if in_the_way.is_empty() => {}
            Blocked::Reopen if wait.is_some() => {
                mover.is_returning ^= true;
                self.announce(unit, track);
            }
            Blocked::Crush if self.age.is_multiple_of(CRUSH.1) => {
                in_the_way.iter().for_each(|&thing| self.hurt(thing, CRUSH.0))
            }
            _ => {}
        }
        if !arrives || !in_the_way.is_empty() {
            return true;
        }
        let unit = &self.level.rules.units[unit];
        self.status.rests += 1;
        self.events.push(Event::Rest { target: unit.name.clone() });
        self.sounds.push((Sound::Thud, Some(unit.middle)));
        mover.rests_until = wait.filter(|_| forever || !mover.is_returning).map(|wait| self.age + wait);
        mover.rests_until.is_some()
    }

    /// Moves, and carries what stands on it; unless that would squeeze living bodies, which it returns.
    fn try_step(&mut self, id: UnitId, track: Track, by: f64) -> SmallVec<[ThingId; 2]> {
        let (level, near) = (self.level.clone(), self.level.tolerance());
        let unit = &level.rules.units[id];
        let sectors = unit.sectors.iter().chain(unit.leaves.iter().flat_map(|leaf| &leaf.sectors));
        let mut things: SmallVec<[ThingId; 16]> = sectors
            .flat_map(|&sector| &self.state.rooms[sector].things)
            .map(|&thing| self.state.things[thing].original)
            .collect();
        things.sort_unstable();
        things.dedup();
        let riders: SmallVec<[Rider; 4]> = things
            .iter()
            .filter(|&&thing| self.is_living_body(thing))
            .map(|&thing| {
                let shape = self.shape_of(thing);
                let (gap, obstacles) = shape.elbow_room(self.scene(), self.state.things[thing].spot);
                Rider { thing, shape, gap, obstacles }
            })
            .collect();

        self.shift(id, track, by);
        let (mut heights, mut in_the_way) = (SmallVec::<[(ThingId, f64); 16]>::new(), SmallVec::new());
        for Rider { thing, shape, gap: before, obstacles } in riders {
            let spot = self.state.things[thing].spot;
            let lifted =
                Spot { z: spot.z.max(self.state.rooms[spot.sector].floor.plane.at(spot.at)), ..spot };
            // One that hangs in the air is pushed down before it counts as squeezed.
            let lowered = Spot { z: (lifted.z - by.abs()).max(before.bottom).min(lifted.z), ..spot };
            let (gap, now) =
                shape.elbow_room(self.scene(), if track == Track::Floor { lifted } else { lowered });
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
            let (spot, hangs) =
                (self.state.things[thing].spot, level.kinds[self.state.things[thing].kind].hangs);
            let floor = self.state.rooms[spot.sector].floor.plane.at(spot.at);
            let is_carried =
                if track == Track::Floor { !hangs && spot.z <= floor.max(floor - by) + near } else { hangs };
            if is_carried && level.sectors[spot.sector].unit == Some(id) {
                heights.push((thing, if hangs { spot.z + by } else { floor }));
            }
        }
        for (thing, z) in heights {
            self.state.things[thing].spot.z = z;
            self.state.place(&level, thing);
            if thing == self.player.thing {
                self.player.feet.z = z;
            }
        }
        in_the_way
    }

    fn shift(&mut self, id: UnitId, track: Track, by: f64) {
        let (unit, state) = (&self.level.rules.units[id], &mut self.state);
        match track {
            Track::Floor => {
                unit.sectors.iter().for_each(|&sector| state.rooms[sector].floor.plane.height_at_origin += by)
            }
            Track::Ceiling => unit
                .sectors
                .iter()
                .for_each(|&sector| state.rooms[sector].ceiling.plane.height_at_origin += by),
            Track::Leaves => {
                self.travelled[id] = (self.travelled[id] + by).max(0.0);
                let distance = if self.travelled[id] < self.level.slack() { 0.0 } else { self.travelled[id] };
                unit.leaves.iter().for_each(|leaf| leaf.place(&mut state.panels[leaf.id], distance));
            }
        }
    }
}
