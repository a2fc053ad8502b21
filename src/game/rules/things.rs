//! Spawns and removes things (creatures, pick-ups and other objects).

use super::state::{Cause, Creature};
use super::{Event, World};
use crate::level::{
    Activation, Activity, KindId, Location, Spawn, SpawnId, Thing, ThingId, TriggerSite, ticks_in,
};
use crate::query::Cylinder;

/// A `spawn` adds nothing while this many of the things that it and others have added are still there.
const MAX_SPAWNED: u32 = 5000;

impl World {
    /// Counts the map's things by kind, and starts its creatures.
    pub(super) fn spawn_things(&mut self) {
        let things: Vec<ThingId> =
            self.state.real_things().filter(|&id| id != self.game.player.thing).collect();
        for &id in &things {
            self.game.triggers.things_left[self.state.things[id].kind] += 1;
        }
        for id in things {
            self.apply_peaceful(id, Cause::PeacefulStart);
            if self.cylinder_of(id).is_in_push_wall(self.scene(), self.state.things[id].location) {
                self.step_aside(id);
            }
            self.activate(id);
        }
    }

    /// Adds the thing of one entry of a trigger's `spawn`, beside whatever is in its way.
    pub(super) fn spawn_entry(&mut self, entry: SpawnId) {
        if self.game.logic.spawned_count >= MAX_SPAWNED {
            return;
        }
        let id = self.add_spawn(self.level.rules.spawns[entry], TriggerSite::Spawn(entry));
        self.game.logic.spawned_count += 1;
        self.output.events.push(Event::Spawn {
            kind: self.level.kinds[self.level.rules.spawns[entry].kind].name.clone(),
            thing: self.handle_of(id),
        });
        self.start_spawned(id);
    }

    /// Adds a thing that counts like those that the map places. It does nothing until [`start_spawned`](Self::start_spawned).
    pub(super) fn add_spawn(
        &mut self,
        Spawn { kind, mut location, has_height, angle, is_deaf }: Spawn,
        site: TriggerSite,
    ) -> ThingId {
        let room = self.state.sectors[location.sector].heights_at(location.at);
        let highest = (room.top - self.level.kinds[kind].height).max(room.bottom);
        location.z = match (has_height, self.level.kinds[kind].hangs) {
            (true, _) => location.z.clamp(room.bottom, highest),
            (false, true) => highest,
            (false, false) => room.bottom,
        };
        let id = self.create_thing(kind, location, angle);
        self.state.things[id].spawned_by = Some(site);
        self.state.things[id].is_deaf = is_deaf;
        self.game.triggers.things_left[kind] = self.game.triggers.things_left[kind].saturating_add(1);
        id
    }

    pub(super) fn start_spawned(&mut self, id: ThingId) {
        self.apply_peaceful(id, Cause::Play);
        self.step_aside(id);
        self.activate(id);
    }

    /// Treats a creature as killed, if the game is played without creatures.
    fn apply_peaceful(&mut self, id: ThingId, cause: Cause) {
        if self.is_removed_by_peaceful(id) {
            self.state.things[id].collision_radius = 0.0;
            self.with_cause(cause, |world| world.on_thing_gone(id));
        }
    }

    fn is_removed_by_peaceful(&self, id: ThingId) -> bool {
        self.game.options.peaceful && self.level.kinds[self.state.things[id].kind].is_creature
    }

    /// Adds a new creature to those that the AI updates, or removes it if the game is played without creatures. Does
    /// nothing to a thing that is not a creature.
    fn activate(&mut self, id: ThingId) {
        if self.is_removed_by_peaceful(id) {
            self.state.remove_thing(id);
        } else if self.level.kinds[self.state.things[id].kind].is_creature {
            self.game.actors.creatures.push(Creature::new(id));
            self.game.status.kills[1] = self.game.status.kills[1].saturating_add(1);
        }
    }

    pub(super) fn create_thing(&mut self, kind: KindId, location: Location, angle: f64) -> ThingId {
        let state = &mut *self.state;
        state.last_serial = state.last_serial.wrapping_add(1);
        let id = state.add_thing(Thing {
            serial: state.last_serial,
            activity_start: state.seconds,
            ..Thing::new(&self.level.kinds, kind, location, angle)
        });
        self.state.update_sector_lists(&self.level.geometry, &self.level.kinds, id);
        id
    }

    /// Puts a thing somewhere else, without firing any triggers.
    pub(super) fn relocate(&mut self, id: ThingId, to: Location) {
        if id == self.game.player.thing {
            self.game.player.feet = to;
        }
        if self.state.things[id].location != to {
            self.state.things[id].location = to;
            self.state.update_sector_lists(&self.level.geometry, &self.level.kinds, id);
        }
    }

    pub(super) fn set_activity(&mut self, thing: ThingId, activity: Activity) {
        self.state.things[thing].activity = activity;
        self.state.things[thing].activity_start = self.state.seconds;
    }

    /// Plays a thing's death animation, and removes the thing when that ends.
    pub(super) fn despawn_after_animation(&mut self, thing: ThingId) {
        self.set_activity(thing, Activity::Die);
        let seconds = self.scene().sprite(thing).map_or(0.0, |sprite| sprite.duration());
        self.game.actors.despawns.push((self.game.age + ticks_in(seconds), thing));
    }

    /// Queues the events for the `gone` triggers of a thing that has been picked up or killed, and
    /// spawns what it drops.
    pub(super) fn on_thing_gone(&mut self, id: ThingId) {
        let Thing { kind, location, angle, .. } = self.state.things[id];
        // A thing that was dropped drops nothing itself. Otherwise a kind that drops itself could fill the world.
        let Some(site) = self.state.things[id].trigger_site() else { return };
        self.queue_event(site, Activation::Gone, self.game.player.thing);
        self.uncount(kind, site);
        if self.game.triggers.things_left[kind] == 0 {
            self.queue_event(TriggerSite::Last(kind), Activation::Gone, self.game.player.thing);
        }
        if let Some(dropped_kind) = self.level.kinds[kind].drops {
            let z = self.state.sectors[location.sector].floor.plane.at(location.at);
            let dropped = self.create_thing(dropped_kind, Location { z, ..location }, angle);
            self.step_aside(dropped);
            self.activate(dropped);
        }
    }

    /// Takes a thing that is gone out of the counts of things.
    pub(super) fn uncount(&mut self, kind: KindId, site: TriggerSite) {
        let is_from_trigger = matches!(site, TriggerSite::Spawn(_));
        self.game.logic.spawned_count = self.game.logic.spawned_count.saturating_sub(is_from_trigger.into());
        self.game.triggers.things_left[kind] = self.game.triggers.things_left[kind].saturating_sub(1);
    }

    /// Returns whether a thing is the player, or a voodoo doll of theirs.
    pub(super) fn stands_for_player(&self, id: ThingId) -> bool {
        id == self.game.player.thing || self.level.kinds[self.state.things[id].kind].is_doll
    }

    pub(super) fn is_living_body(&self, thing: ThingId) -> bool {
        let thing = &self.state.things[thing];
        thing.health > 0.0
            && (thing.original == self.game.player.thing || self.level.kinds[thing.kind].is_creature)
    }

    pub(super) fn cylinder_of(&self, id: ThingId) -> Cylinder {
        let thing = &self.state.things[id];
        let standard = Cylinder::of(&self.level.body);
        let kind = &self.level.kinds[thing.kind];
        let max_drop = if kind.flies { f64::INFINITY } else { 2.0 * standard.step };
        let is_corpse = thing.activity == Activity::Die;
        Cylinder {
            radius: kind.radius,
            height: thing.height,
            max_drop,
            is_creature: kind.is_creature && !is_corpse,
            thing: (!is_corpse).then_some(id),
            ..standard
        }
    }
}
