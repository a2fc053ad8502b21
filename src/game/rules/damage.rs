//! Getting hurt, dying, and blasts.

use super::{Event, World};
use crate::assets::Sound;
use crate::level::{Activity, ItemId, Location, Scene, ThingId, WeaponId};
use crate::query::PathTree;

impl World {
    pub(super) fn hurt(&mut self, id: ThingId, damage: f64) {
        let level = self.level.clone();
        let is_player = id == self.game.player.thing;
        let thing = &mut self.state.things[id];
        let kind = &level.kinds[thing.kind];
        let act = thing.activity;
        let place = (!is_player).then_some(thing.location);
        let health =
            if is_player { &mut self.game.inventory.counts[ItemId::HEALTH] } else { &mut thing.health };
        if *health <= 0.0 || damage <= 0.0 {
            return;
        }
        *health = (*health - damage).max(0.0);
        self.output.events.push(Event::Hurt { kind: kind.name.clone(), damage, health: *health });
        self.game.status.hurt = if is_player { Some(self.game.age) } else { self.game.status.hurt };
        if *health <= 0.0 {
            return self.die(id);
        }
        if is_player || kind.is_creature {
            self.output.sounds.push((if is_player { Sound::Hurt } else { Sound::Pain }, place));
        }
        if kind.is_creature && act == Activity::Wait {
            self.notice(id);
        }
        if kind.is_creature && self.game.random.fraction() < kind.flinch_chance {
            self.set_activity(id, Activity::Flinch);
        }
    }

    fn die(&mut self, id: ThingId) {
        let level = self.level.clone();
        let thing = &mut self.state.things[id];
        let kind = &level.kinds[thing.kind];
        let spot = thing.location;
        thing.health = 0.0;
        thing.collision_radius = 0.0;
        self.output.events.push(Event::Die { kind: kind.name.clone() });
        if id == self.game.player.thing {
            self.game.status.died = Some(self.game.age);
            return self.output.sounds.push((Sound::Die, None));
        }
        self.output.sounds.extend(kind.is_creature.then_some((Sound::Die, Some(spot))));
        self.game.actors.blasts.extend(
            kind.explodes.map(|weapon| (weapon, Location { z: spot.z + kind.height / 2.0, ..spot }, None)),
        );
        self.on_thing_gone(id);
        self.set_activity(id, Activity::Die);
        if kind.sprites[Activity::Die as usize].is_none() {
            self.game.actors.creatures.retain(|creature| creature.thing != id);
            self.despawn_after_animation(id);
        }
    }

    /// Hurts all that it can see, but the one that has had a direct hit. What that kills goes off in the next tick.
    pub(super) fn blast(&mut self, weapon: WeaponId, from: Location, spared: Option<ThingId>) {
        let level = self.level.clone();
        let mut routes = PathTree::default();
        let weapon = &level.rules.weapons[weapon];
        routes.search_open_air(Scene { level: &level, state: &self.state }, from, 2.0 * weapon.blast);
        let mut near = Vec::new();
        for route in &routes.paths {
            let back = route.transform.inverse();
            let things = self.state.sectors[route.sector].things.iter().map(|&id| &self.state.things[id]);
            for thing in things.filter(|thing| {
                self.state.things[thing.original].health > 0.0 && Some(thing.original) != spared
            }) {
                let body = thing.body_heights().raised(back.z_offset);
                let at = back.point(thing.location.at);
                let z = from.z.min(body.top).max(body.bottom);
                let distance = libm::hypot(
                    ((at - from.at).norm() - level.kinds[thing.kind].radius).max(0.0),
                    z - from.z,
                );
                near.extend((distance < weapon.blast).then_some((
                    thing.original,
                    distance,
                    at,
                    (body.bottom + body.top) / 2.0,
                )));
            }
        }
        near.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        near.dedup_by_key(|found| found.0);
        for (thing, distance, at, z) in near {
            if self.has_line_to(from, at, z, thing, crate::query::Blocking::Shots) {
                self.hurt(thing, (weapon.damage * (1.0 - distance / weapon.blast)).round());
            }
        }
        let burst = self.spawn(weapon.impact, from, 0.0);
        self.despawn_after_animation(burst);
        self.output.sounds.push((Sound::Blast, Some(from)));
    }
}
