//! Things coming, going and changing what they do; and what a program is told of them.

use super::World;
use super::state::Creature;
use crate::level::{Activation, Activity, KindId, Location, Thing, ThingId, TriggerSite, ticks_in};
use crate::query::Cylinder;

/// A thing as it is at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ThingView<'a> {
    /// The name of its kind.
    pub kind: &'a str,
    /// The x, y and z of its feet.
    pub at: [f64; 3],
    /// The id of the sector that it is in.
    pub sector: &'a str,
    /// The way it faces, in degrees counter-clockwise from east.
    pub angle: f64,
    /// Of its body.
    pub height: f64,
    /// Zero if it is dead, or cannot be hurt.
    pub health: f64,
    /// For a creature: `waiting`, `chasing`, `attacking`, `flinching` or `dead`.
    pub doing: Option<&'a str>,
    /// Its place in the document's `things`, which the copies of a `repeat` share; none if it came later.
    pub index: Option<usize>,
}

impl World {
    /// All that are in the world now, projectiles too.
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
                index: thing.document_index.map(|index| index as usize),
            }
        })
    }

    /// Counts the map's things, and brings its creatures to life.
    pub(super) fn spawn_things(&mut self) {
        let written: Vec<ThingId> =
            self.state.real_things().filter(|&id| id != self.game.player.thing).collect();
        written.iter().for_each(|&id| self.game.triggers.things_left[self.state.things[id].kind] += 1);
        for id in written {
            if self.is_banned(id) {
                self.on_thing_gone(id);
            }
            self.bring_to_life(id);
        }
    }

    fn is_banned(&self, id: ThingId) -> bool {
        self.game.options.peaceful && self.level.kinds[self.state.things[id].kind].is_creature
    }

    /// A creature starts to take its turns; or in peace, is taken away.
    fn bring_to_life(&mut self, id: ThingId) {
        if self.is_banned(id) {
            self.state.remove_thing(id);
        } else if self.level.kinds[self.state.things[id].kind].is_creature {
            self.game.actors.creatures.push(Creature::new(id));
        }
    }

    pub(super) fn spawn(&mut self, kind: KindId, spot: Location, angle: f64) -> ThingId {
        let id = self.state.add_thing(Thing {
            activity_start: self.state.seconds,
            ..Thing::new(&self.level.kinds, kind, spot, angle)
        });
        self.state.update_sector_lists(&self.level.geometry, &self.level.kinds, id);
        id
    }

    pub(super) fn set_activity(&mut self, thing: ThingId, act: Activity) {
        self.state.things[thing].activity = act;
        self.state.things[thing].activity_start = self.state.seconds;
    }

    /// It plays its death, and then is gone.
    pub(super) fn despawn_after_animation(&mut self, thing: ThingId) {
        self.set_activity(thing, Activity::Die);
        let seconds = self.scene().sprite(thing).map_or(0.0, |sprite| sprite.duration());
        self.game.actors.despawns.push((self.game.age + ticks_in(seconds), thing));
    }

    /// It has been taken or killed.
    pub(super) fn on_thing_gone(&mut self, id: ThingId) {
        let Thing { kind, location: spot, angle, document_index: written, .. } = self.state.things[id];
        if written.is_some() {
            self.queue_event(TriggerSite::Thing(id), Activation::Gone, self.game.player.thing);
            self.game.triggers.things_left[kind] -= 1;
            if self.game.triggers.things_left[kind] == 0 {
                self.queue_event(TriggerSite::Last(kind), Activation::Gone, self.game.player.thing);
            }
        }
        // What is dropped drops nothing in turn, or one kind could fill the world.
        if let Some(dropped) = self.level.kinds[kind].drops.filter(|_| written.is_some()) {
            let thing = self.spawn(
                dropped,
                Location { z: self.state.sectors[spot.sector].floor.plane.at(spot.at), ..spot },
                angle,
            );
            self.bring_to_life(thing);
        }
    }

    pub(super) fn is_living_body(&self, thing: ThingId) -> bool {
        let thing = &self.state.things[thing];
        thing.health > 0.0
            && (thing.original == self.game.player.thing || self.level.kinds[thing.kind].is_creature)
    }

    pub(super) fn cylinder_of(&self, id: ThingId) -> Cylinder {
        let thing = &self.state.things[id];
        let usual = Cylinder::of(&self.level.body);
        let kind = &self.level.kinds[thing.kind];
        let drop = if kind.flies { f64::INFINITY } else { 2.0 * usual.step };
        Cylinder { radius: kind.radius, height: thing.height, max_drop: drop, thing: Some(id), ..usual }
    }
}
