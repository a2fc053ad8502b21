//! The state machine of a creature, which waits, notices the player, chases, attacks, flinches and dies.
//!
//! A creature thinks only once every few ticks, as in Doom. That moment is called its turn.

use super::perception::Target;
use super::state::Creature;
use super::{Event, World};
use crate::level::{Activity, Kind, Location, TICK_SECONDS, ThingId, ticks_in};
use crate::query::Aim;

const TURN_TICKS: u64 = 6;
pub const TURN_SECONDS: f64 = TURN_TICKS as f64 * TICK_SECONDS;
/// A line-of-sight test is costly, so a creature looks for the player only once in this many turns (AI updates).
const TURNS_PER_LOOK: u64 = 3;
const FLINCH_SECONDS: f64 = 0.25;
/// An attack lasts as long as its animation, but at least this long. The blow lands halfway through.
const MIN_ATTACK_SECONDS: f64 = 0.4;

impl Creature {
    pub fn new(thing: ThingId) -> Self {
        // Half of all creatures go round obstacles to the left, and half to the right.
        let wall_side = if thing.0.is_multiple_of(2) { 1.0 } else { -1.0 };
        Self { thing, sees_player: false, weapon: None, may_attack: 0, falling: 0.0, detour: None, wall_side }
    }
}

impl World {
    pub(super) fn run_creatures(&mut self) {
        if self.game.actors.creatures.is_empty() {
            return;
        }
        self.refresh_paths();
        // Updating a creature can add or remove creatures, so this loop cannot hold an iterator over them.
        let mut index = 0;
        while let Some(mut creature) = self.game.actors.creatures.get(index).copied() {
            // Adding each creature's id to the tick count spreads the creatures' updates evenly over the ticks.
            let phase = (self.game.age + u64::from(creature.thing.0)) % (TURN_TICKS * TURNS_PER_LOOK);
            let ticks_until_turn = (TURN_TICKS - phase % TURN_TICKS) % TURN_TICKS;
            self.state
                .scale_draw_offset(creature.thing, ticks_until_turn as f64 / (ticks_until_turn + 1) as f64);
            if ticks_until_turn == 0 {
                self.take_turn(&mut creature, phase == 0);
                self.store_creature(creature, index);
            }
            index += 1;
        }
    }

    /// Writes an updated creature back to the list. It is still at `index` unless its update removed a creature.
    fn store_creature(&mut self, creature: Creature, index: usize) {
        let creatures = &mut self.game.actors.creatures;
        if creatures.get(index).is_some_and(|stored| stored.thing == creature.thing) {
            creatures[index] = creature;
        } else if let Some(stored) = creatures.iter_mut().find(|stored| stored.thing == creature.thing) {
            *stored = creature;
        }
    }

    /// Makes a creature start to chase the player.
    pub(super) fn notice(&mut self, id: ThingId) {
        let kind = &self.level.kinds[self.state.things[id].kind];
        self.output.events.push(Event::Notice { kind: kind.name.clone(), thing: self.handle_of(id) });
        if let Some(sound) = kind.sound.clone() {
            self.output.sounds.push((sound, Some(self.state.things[id].location)));
        }
        self.set_activity(id, Activity::Chase);
    }

    fn take_turn(&mut self, creature: &mut Creature, looks: bool) {
        let level = self.level.clone();
        let id = creature.thing;
        let kind = &level.kinds[self.state.things[id].kind];
        let activity = self.state.things[id].activity;
        let can_fall = activity == Activity::Die || !(kind.flies || kind.hangs);
        if can_fall && activity != Activity::Chase {
            self.move_vertically(creature, kind, None);
        }
        if kind.is_controlled || activity == Activity::Die || (activity == Activity::Wait && !looks) {
            return;
        }
        let target = self.target_of(id);
        if looks {
            creature.sees_player = target.is_some_and(|target| self.sees_player(id, &target));
        }
        match activity {
            Activity::Wait if creature.sees_player => self.notice(id),
            Activity::Chase if self.game.status.died.is_some() => self.set_activity(id, Activity::Wait),
            Activity::Chase => self.chase_or_attack(creature, kind, target),
            Activity::Attack => self.continue_attack(creature, target),
            Activity::Flinch if self.seconds_in_activity(id) >= FLINCH_SECONDS => {
                self.set_activity(id, Activity::Chase);
            }
            _ => {}
        }
    }

    fn seconds_in_activity(&self, id: ThingId) -> f64 {
        self.state.seconds - self.state.things[id].activity_start
    }

    /// Returns the place that a creature's attacks come from.
    fn muzzle_of(&self, id: ThingId) -> Location {
        let eye = self.eye_of(id);
        Location { z: eye.z - 0.15 * self.state.things[id].height, ..eye }
    }

    fn chase_or_attack(&mut self, creature: &mut Creature, kind: &Kind, target: Option<Target>) {
        let level = self.level.clone();
        let id = creature.thing;
        let angle = target.map_or(self.state.things[id].angle, |target| target.angle);
        let distance = target.map_or(f64::INFINITY, |target| target.distance);
        let is_ready = creature.sees_player
            && self.game.age >= creature.may_attack
            && self.seconds_in_activity(id) >= MIN_ATTACK_SECONDS;
        let mut weapons = kind.weapons.iter().copied();
        let gap = target.map_or(f64::INFINITY, |target| target.gap(self.muzzle_of(id).z, level.body.radius));
        creature.weapon = weapons.find(|&weapon| is_ready && gap < level.rules.weapons[weapon].range);
        if creature.weapon.is_some() {
            self.state.things[id].angle = angle;
            return self.set_activity(id, Activity::Attack);
        }
        let is_close = creature.sees_player && distance < kind.radius + level.body.radius + 0.3 * level.scale;
        if is_close || kind.speed == 0.0 {
            self.state.things[id].angle = angle;
        } else {
            self.step_towards_player(creature, kind, target.map(|target| target.at));
        }
        self.move_vertically(creature, kind, target.map(|target| target.chest()));
    }

    /// Advances a creature's attack. The creature strikes halfway through the animation, and resumes
    /// the chase at its end.
    fn continue_attack(&mut self, creature: &mut Creature, target: Option<Target>) {
        let level = self.level.clone();
        let id = creature.thing;
        let elapsed = self.seconds_in_activity(id);
        let duration =
            self.scene().sprite(id).map_or(0.0, |sprite| sprite.duration()).max(MIN_ATTACK_SECONDS);
        let striking_with = if elapsed >= duration / 2.0 { creature.weapon.take() } else { None };
        if let Some(weapon_id) = striking_with
            && let Some(target) = target
        {
            let weapon = &level.rules.weapons[weapon_id];
            let delay = weapon.delay as f64 * (1.0 + 0.3 * self.game.random.triangular());
            creature.may_attack = self.game.age + (delay as u64).saturating_sub(ticks_in(duration / 2.0));
            self.state.things[id].angle = target.angle;
            let from = self.muzzle_of(id);
            let mut aim = Aim::between(from, target.at, target.chest());
            if aim.reach - level.body.radius > weapon.range {
                // The chest is out of reach, but a nearer part of the body may not be.
                aim = Aim::between(from, target.at, target.nearest_height(from.z));
            }
            let angle = aim.angle + self.aiming_error();
            self.attack(id, weapon_id, Aim { reach: weapon.range, angle, ..aim });
        } else if elapsed >= duration {
            self.set_activity(id, Activity::Chase);
        }
    }
}
