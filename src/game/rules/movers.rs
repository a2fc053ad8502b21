//! Starts, runs and stops the movers: floors, ceilings and panels that travel from one position to another.

use smallvec::SmallVec;

use super::state::{Mover, Origin};
use super::{Event, World};
use crate::assets::Sound;
use crate::geometry::Point;
use crate::level::{
    HeightReference, Move, MoverGroupId, MovingPart, SectorId, TICK_SECONDS, TargetHeight, WhenBlocked,
};

/// A crusher deals this much damage to each body that blocks it, once in every `CRUSH_INTERVAL_TICKS`.
const CRUSH_DAMAGE: f64 = 10.0;
const CRUSH_INTERVAL_TICKS: u64 = 12;

impl World {
    /// Starts to move a group's floors, ceilings or panels, and returns whether that changed anything.
    pub(super) fn start_mover(&mut self, group: MoverGroupId, plan: Move, origin: Origin) -> bool {
        let tolerance = self.level.tolerance();
        let position = self.position(group, plan.part);
        let to = self.resolve_height(group, plan, plan.to);
        let back = self.resolve_height(group, plan, plan.back);
        let mut mover = Mover { plan, to, back, is_returning: false, rests_until: None, is_held: false };

        if let Some(&running) = self.game.movers.active.get(&(group, plan.part)) {
            let can_be_interrupted = origin == Origin::Logic
                || running.plan.blocked == WhenBlocked::Reopen
                || self.level.rules.mover_groups[group].default_move.is_some();
            if !can_be_interrupted || !plan.interrupts {
                return false;
            }
            if running.plan != plan {
                // This move interrupts another, so it must return to where that move began, and not to
                // the current position.
                if plan.back.0 == HeightReference::Here {
                    mover.back = running.back;
                }
            } else {
                let is_resting = running.rests_until.is_some();
                let is_closing = running.is_returning && !is_resting;
                let stands_open = !running.is_returning && is_resting;
                if plan.part == MovingPart::Floor || !(is_closing || (stands_open && origin == Origin::Use)) {
                    return false;
                }
                mover = Mover { is_returning: !running.is_returning, rests_until: None, ..running };
            }
        } else {
            let has_no_way_back = plan.wait.is_none() || (back - position).abs() < tolerance;
            if (to - position).abs() < tolerance && has_no_way_back {
                return false;
            }
        }
        self.game.movers.active.insert((group, plan.part), mover);
        self.report_start(group, plan.part);
        true
    }

    pub(super) fn is_busy(&self, group: MoverGroupId, part: MovingPart) -> bool {
        self.game.movers.active.contains_key(&(group, part))
    }

    pub(super) fn stop_movers(&mut self, group: MoverGroupId) {
        for part in [MovingPart::Floor, MovingPart::Ceiling, MovingPart::Panels] {
            self.game.movers.active.remove(&(group, part));
        }
        self.game.status.movers_stopped += 1;
    }

    fn report_start(&mut self, group: MoverGroupId, part: MovingPart) {
        let group = &self.level.rules.mover_groups[group];
        let sound = if part == MovingPart::Floor { Sound::Lift } else { Sound::Door };
        self.output.events.push(Event::Move { target: group.name.clone() });
        self.output.sounds.push((sound, Some(group.centre)));
    }

    /// Returns the height of a group's floor or ceiling, or the distance that its panels have moved.
    fn position(&self, group: MoverGroupId, part: MovingPart) -> f64 {
        let heights = || self.level.rules.mover_groups[group].heights(&self.level, &self.state);
        match part {
            MovingPart::Floor => heights().bottom,
            MovingPart::Ceiling => heights().top,
            MovingPart::Panels => self.game.movers.panel_distances[group],
        }
    }

    /// Turns a target such as "the lowest neighbouring floor" into a height. A floor stops at its own ceiling and a
    /// ceiling at its own floor, unless both move together or the ceiling is that of a door or a lift.
    pub(super) fn resolve_height(
        &self,
        id: MoverGroupId,
        plan: Move,
        TargetHeight(reference, offset): TargetHeight,
    ) -> f64 {
        let group = &self.level.rules.mover_groups[id];
        let tolerance = self.level.tolerance();
        let heights_at = |&(sector, at): &(SectorId, Point)| self.state.sectors[sector].heights_at(at);
        let own = group.heights(&self.level, &self.state);
        let floors = group.neighbours.iter().map(|neighbour| heights_at(neighbour).bottom);
        let ceilings = group.neighbours.iter().map(|neighbour| heights_at(neighbour).top);
        let base = match reference {
            HeightReference::Zero => 0.0,
            HeightReference::Here => self.position(id, plan.part),
            HeightReference::Floor => own.bottom,
            HeightReference::Ceiling => heights_at(&(group.centre.sector, group.centre.at)).top.min(own.top),
            HeightReference::LowestFloor => floors.fold(own.bottom, f64::min),
            HeightReference::HighestFloor => floors.reduce(f64::max).unwrap_or(own.bottom),
            HeightReference::NextFloorUp => {
                floors.filter(|&floor| floor > own.bottom + tolerance).reduce(f64::min).unwrap_or(own.bottom)
            }
            HeightReference::NextFloorDown => {
                floors.filter(|&floor| floor < own.bottom - tolerance).reduce(f64::max).unwrap_or(own.bottom)
            }
            HeightReference::LowestCeiling => ceilings.reduce(f64::min).unwrap_or(own.top),
            HeightReference::HighestCeiling => ceilings.reduce(f64::max).unwrap_or(own.top),
            HeightReference::NextCeilingUp => {
                ceilings.filter(|&ceiling| ceiling > own.top + tolerance).reduce(f64::min).unwrap_or(own.top)
            }
            HeightReference::NextCeilingDown => {
                ceilings.filter(|&ceiling| ceiling < own.top - tolerance).reduce(f64::max).unwrap_or(own.top)
            }
        };
        let height = offset + base;
        match plan.part {
            MovingPart::Floor if !plan.is_paired => height.min(own.top.max(own.bottom)),
            MovingPart::Ceiling if !plan.is_paired && group.default_move.is_none() => {
                height.max(own.bottom.min(own.top))
            }
            _ => height,
        }
    }

    pub(super) fn run_movers(&mut self) {
        let mut movers = std::mem::take(&mut self.game.movers.active);
        // When a floor and a ceiling move together and a body blocks one of them, the other waits too.
        let held_groups: SmallVec<[MoverGroupId; 2]> = movers
            .iter()
            .filter(|(_, mover)| mover.is_held && mover.plan.is_paired)
            .map(|(&(group, _), _)| group)
            .collect();
        movers.retain(|&(group, _), mover| {
            let waits_for_partner = !mover.is_held && held_groups.contains(&group);
            waits_for_partner || self.run_mover(group, mover)
        });
        self.game.movers.active = movers;
    }

    /// Advances one mover by a tick, and returns whether it is still active afterwards.
    fn run_mover(&mut self, group: MoverGroupId, mover: &mut Mover) -> bool {
        let Move { part, speed, wait, forever, blocked, .. } = mover.plan;
        if let Some(until) = mover.rests_until {
            if self.game.age <= until {
                return true;
            }
            mover.is_returning = !mover.is_returning;
            mover.rests_until = None;
            self.report_start(group, part);
        }
        let goal = if mover.is_returning { mover.back } else { mover.to };
        let remaining = goal - self.position(group, part);
        let is_instant = !mover.is_returning && remaining * f64::from(mover.plan.direction) < 0.0;
        let reaches_goal = is_instant || remaining.abs() <= speed * TICK_SECONDS * (1.0 + 1e-6);
        let wanted_step = if reaches_goal { remaining } else { (speed * TICK_SECONDS).copysign(remaining) };
        let step = self.limit_push_wall_step(group, wanted_step);
        let blockers = self.try_mover_step(group, mover.plan.part, mover.plan.blocked, step);
        // A push wall that has pinned a pick-up against a wall has gone as far as it ever can.
        let is_jammed = blockers.iter().any(|&thing| !self.is_in_way_of_movers(thing));
        let arrives = reaches_goal || step != wanted_step || is_jammed;
        mover.is_held = !blockers.is_empty() && !is_jammed;
        if mover.is_held {
            if blocked == WhenBlocked::Reopen && wait.is_some() {
                mover.is_returning = !mover.is_returning;
                self.report_start(group, part);
            } else if blocked == WhenBlocked::Crush && self.game.age.is_multiple_of(CRUSH_INTERVAL_TICKS) {
                for thing in blockers {
                    self.deal_damage(thing, CRUSH_DAMAGE);
                }
            }
            return true;
        }
        if !arrives {
            return true;
        }

        let group = &self.level.rules.mover_groups[group];
        self.game.status.movers_stopped += 1;
        self.output.events.push(Event::Rest { target: group.name.clone() });
        self.output.sounds.push((Sound::Thud, Some(group.centre)));
        let moves_again = forever || !mover.is_returning;
        mover.rests_until = if moves_again { wait.map(|wait| self.game.age + wait) } else { None };
        mover.rests_until.is_some()
    }
}
