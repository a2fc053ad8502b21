//! Spawns and removes things (creatures, pick-ups and other objects), and lists them for users of the library.

use super::state::{Cause, Creature};
use super::{Event, World};
use crate::level::{
    Activation, Activity, KindId, Location, Spawn, SpawnId, Thing, ThingId, TriggerSite, ticks_in,
};
use crate::query::Cylinder;

/// A `spawn` adds nothing while this many of the things that it and others have added are still there.
const MAX_SPAWNED: u32 = 5000;

/// A read-only description of a creature, a pick-up or another object in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ThingView<'a> {
    /// The name of the thing's kind.
    pub kind: &'a str,
    /// The x, y and z of the thing's feet.
    pub at: [f64; 3],
    /// The id of the sector that the thing is in.
    pub sector: &'a str,
    /// The direction that the thing faces, in degrees counter-clockwise from east.
    pub angle: f64,
    /// The height of the thing's body.
    pub height: f64,
    /// The thing's health, which is zero if it is dead or cannot be hurt.
    pub health: f64,
    /// What a creature is doing: `waiting`, `chasing`, `attacking`, `flinching` or `dead`. `None` for other things.
    pub doing: Option<&'a str>,
    /// The thing's index in the map file's `things`. All copies that one entry's `repeat` makes have the same index.
    /// `None` if the thing was spawned during play, or comes from an included file or a prefab.
    pub index: Option<usize>,
}

impl World {
    /// Yields every thing in the world, including projectiles but not the player.
    pub fn things(&self) -> impl Iterator<Item = ThingView<'_>> {
        self.state.real_things().filter(|&id| id != self.game.player.thing).map(|id| {
            let thing = &self.state.things[id];
            let kind = &self.level.kinds[self.state.things[id].kind];
            ThingView {
                kind: &kind.name,
                at: [thing.drawn_at().x, thing.drawn_at().y, thing.location.z],
                sector: &self.level.sectors[thing.location.sector].id,
                angle: thing.angle,
                height: thing.height,
                health: thing.health,
                doing: kind.is_creature.then(|| thing.activity.name()),
                index: thing
                    .document_index
                    .map(|index| index as usize)
                    .filter(|&index| index < self.level.own_things),
            }
        })
    }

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
        let Spawn { kind, mut location, has_height, angle, is_deaf } = self.level.rules.spawns[entry];
        let room = self.state.sectors[location.sector].heights_at(location.at);
        let highest = (room.top - self.level.kinds[kind].height).max(room.bottom);
        location.z = match (has_height, self.level.kinds[kind].hangs) {
            (true, _) => location.z.clamp(room.bottom, highest),
            (false, true) => highest,
            (false, false) => room.bottom,
        };
        let id = self.spawn(kind, location, angle);
        self.state.things[id].spawn = Some(entry);
        self.state.things[id].is_deaf = is_deaf;
        self.game.logic.spawned_count += 1;
        self.game.triggers.things_left[kind] = self.game.triggers.things_left[kind].saturating_add(1);
        self.output.events.push(Event::Spawn { kind: self.level.kinds[kind].name.clone() });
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

    pub(super) fn spawn(&mut self, kind: KindId, location: Location, angle: f64) -> ThingId {
        let id = self.state.add_thing(Thing {
            activity_start: self.state.seconds,
            ..Thing::new(&self.level.kinds, kind, location, angle)
        });
        self.state.update_sector_lists(&self.level.geometry, &self.level.kinds, id);
        id
    }

    /// Puts a thing somewhere else, without firing any triggers.
    pub(super) fn move_thing(&mut self, id: ThingId, to: Location) {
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
        let Thing { kind, location, angle, spawn, .. } = self.state.things[id];
        // A thing that was dropped drops nothing itself. Otherwise a kind that drops itself could fill the world.
        let Some(site) = self.state.things[id].trigger_site() else { return };
        self.queue_event(site, Activation::Gone, self.game.player.thing);
        self.game.logic.spawned_count = self.game.logic.spawned_count.saturating_sub(spawn.is_some().into());
        self.game.triggers.things_left[kind] = self.game.triggers.things_left[kind].saturating_sub(1);
        if self.game.triggers.things_left[kind] == 0 {
            self.queue_event(TriggerSite::Last(kind), Activation::Gone, self.game.player.thing);
        }
        if let Some(dropped_kind) = self.level.kinds[kind].drops {
            let z = self.state.sectors[location.sector].floor.plane.at(location.at);
            let dropped = self.spawn(dropped_kind, Location { z, ..location }, angle);
            self.step_aside(dropped);
            self.activate(dropped);
        }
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
            thing: (!is_corpse).then_some(id),
            ..standard
        }
    }
}
