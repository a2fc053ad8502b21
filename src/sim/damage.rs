//! Getting hurt, dying, and blasts.

use super::{Event, World};
use crate::assets::Sound;
use crate::cast::{Routes, Scene};
use crate::level::{Act, ItemId, Spot, ThingId, WeaponId};

impl World {
    pub(super) fn hurt(&mut self, id: ThingId, damage: f64) {
        let (level, is_player) = (self.level.clone(), id == self.player.thing);
        let thing = &mut self.state.things[id];
        let (kind, act, place) = (&level.kinds[thing.kind], thing.act, (!is_player).then_some(thing.spot));
        let health = if is_player { &mut self.items[ItemId::HEALTH] } else { &mut thing.health };
        if *health <= 0.0 || damage <= 0.0 {
            return;
        }
        *health = (*health - damage).max(0.0);
        self.events.push(Event::Hurt { kind: kind.name.clone(), damage, health: *health });
        self.status.hurt = if is_player { Some(self.age) } else { self.status.hurt };
        if *health <= 0.0 {
            return self.die(id);
        }
        if is_player || kind.is_creature {
            self.sounds.push((if is_player { Sound::Hurt } else { Sound::Pain }, place));
        }
        if kind.is_creature && act == Act::Wait {
            self.notice(id);
        }
        if kind.is_creature && self.random.share() < kind.flinch {
            self.begin(id, Act::Flinch);
        }
    }

    fn die(&mut self, id: ThingId) {
        let (level, thing) = (self.level.clone(), &mut self.state.things[id]);
        let (kind, spot) = (&level.kinds[thing.kind], thing.spot);
        (thing.health, thing.girth) = (0.0, 0.0);
        self.events.push(Event::Die { kind: kind.name.clone() });
        if id == self.player.thing {
            self.status.died = Some(self.age);
            return self.sounds.push((Sound::Die, None));
        }
        self.sounds.extend(kind.is_creature.then_some((Sound::Die, Some(spot))));
        self.blasts.extend(
            kind.explodes.map(|weapon| (weapon, Spot { z: spot.z + kind.height / 2.0, ..spot }, None)),
        );
        self.note_gone(id);
        self.begin(id, Act::Die);
        if kind.sprites[Act::Die as usize].is_none() {
            self.creatures.retain(|creature| creature.thing != id);
            self.fade(id);
        }
    }

    /// Hurts all that it can see, but the one that has had a direct hit. What that kills goes off in the next tick.
    pub(super) fn blast(&mut self, weapon: WeaponId, from: Spot, spared: Option<ThingId>) {
        let (level, mut routes) = (self.level.clone(), Routes::default());
        let weapon = &level.rules.weapons[weapon];
        routes.search_air(Scene { level: &level, state: &self.state }, from, 2.0 * weapon.blast);
        let mut near = Vec::new();
        for route in &routes.all {
            let back = route.warp.inverse();
            let things = self.state.rooms[route.sector].things.iter().map(|&id| &self.state.things[id]);
            for thing in things.filter(|thing| {
                self.state.things[thing.original].health > 0.0 && Some(thing.original) != spared
            }) {
                let body = thing.body().lifted(back.lift);
                let (at, z) = (back.point(thing.spot.at), from.z.min(body.top).max(body.bottom));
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
            if self.reaches(from, at, z, thing, crate::cast::Stops::Shots) {
                self.hurt(thing, (weapon.damage * (1.0 - distance / weapon.blast)).round());
            }
        }
        let burst = self.spawn(weapon.impact, from, 0.0);
        self.fade(burst);
        self.sounds.push((Sound::Blast, Some(from)));
    }
}
