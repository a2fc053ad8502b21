//! Damage, death and explosions.

use super::{Event, World};
use crate::assets::Sound;
use crate::geometry::Point;
use crate::level::{Activity, ItemId, Location, ThingId, WeaponId};
use crate::query::{Blocking, PathTree};

/// A thing within an explosion's radius.
struct BlastVictim {
    thing: ThingId,
    /// The distance from the explosion to the nearest point of the thing's body.
    distance: f64,
    /// The middle of the victim's body, in the coordinates of the sector that the explosion is in.
    at: Point,
    z: f64,
}

impl World {
    pub(super) fn hurt(&mut self, id: ThingId, damage: f64) {
        let level = self.level.clone();
        let is_player = id == self.game.player.thing;
        let thing = &mut self.state.things[id];
        let kind = &level.kinds[thing.kind];
        let health =
            if is_player { &mut self.game.inventory.counts[ItemId::HEALTH] } else { &mut thing.health };
        if *health <= 0.0 || damage <= 0.0 {
            return;
        }
        *health = (*health - damage).max(0.0);
        self.output.events.push(Event::Hurt { kind: kind.name.clone(), damage, health: *health });
        if is_player {
            self.game.status.hurt = Some(self.game.age);
        }
        if *health <= 0.0 {
            self.die(id);
        } else if is_player {
            self.output.sounds.push((Sound::Hurt, None));
        } else if kind.is_creature {
            self.output.sounds.push((Sound::Pain, Some(thing.location)));
            if thing.activity == Activity::Wait {
                self.notice(id);
            }
            if self.game.random.fraction() < kind.flinch_chance {
                self.set_activity(id, Activity::Flinch);
            }
        }
    }

    fn die(&mut self, id: ThingId) {
        let level = self.level.clone();
        let thing = &mut self.state.things[id];
        let kind = &level.kinds[thing.kind];
        let feet = thing.location;
        thing.health = 0.0;
        thing.collision_radius = 0.0;
        self.output.events.push(Event::Die { kind: kind.name.clone() });
        if id == self.game.player.thing {
            self.game.status.died = Some(self.game.age);
            self.output.sounds.push((Sound::Die, None));
            return;
        }
        if kind.is_creature {
            self.output.sounds.push((Sound::Die, Some(feet)));
        }
        if let Some(weapon) = kind.explodes {
            self.game.actors.blasts.push((weapon, Location { z: feet.z + kind.height / 2.0, ..feet }, None));
        }
        self.on_thing_gone(id);
        self.set_activity(id, Activity::Die);
        let leaves_corpse = kind.sprites[Activity::Die as usize].is_some();
        if !leaves_corpse {
            self.game.actors.creatures.retain(|creature| creature.thing != id);
            self.despawn_after_animation(id);
        }
    }

    /// Hurts every thing within the weapon's blast radius that has a clear line to the centre. The `spared` thing is
    /// left out because it has taken a direct hit. A barrel that this destroys explodes in the next tick.
    pub(super) fn explode(&mut self, weapon: WeaponId, centre: Location, spared: Option<ThingId>) {
        let level = self.level.clone();
        let weapon = &level.rules.weapons[weapon];
        for BlastVictim { thing, distance, at, z } in self.things_within(centre, weapon.blast) {
            if Some(thing) != spared && self.has_clear_line(centre, at, z, thing, Blocking::Shots) {
                self.hurt(thing, (weapon.damage * (1.0 - distance / weapon.blast)).round());
            }
        }
        let explosion = self.spawn(weapon.impact, centre, 0.0);
        self.despawn_after_animation(explosion);
        self.output.sounds.push((Sound::Blast, Some(centre)));
    }

    /// Returns each thing that can be hurt and is within `radius` of a point, once.
    fn things_within(&self, centre: Location, radius: f64) -> Vec<BlastVictim> {
        let mut tree = PathTree::default();
        tree.search_open_air(self.scene(), centre, 2.0 * radius);
        let mut victims = Vec::new();
        for path in &tree.paths {
            let to_centre = path.transform.inverse();
            for &id in &self.state.sectors[path.sector].things {
                let thing = &self.state.things[id];
                let heights = thing.body_heights().raised(to_centre.z_offset);
                let at = to_centre.point(thing.location.at);
                let horizontal = ((at - centre.at).norm() - self.level.kinds[thing.kind].radius).max(0.0);
                let vertical = centre.z.min(heights.top).max(heights.bottom) - centre.z;
                let distance = libm::hypot(horizontal, vertical);
                if distance < radius && self.state.things[thing.original].health > 0.0 {
                    let z = (heights.bottom + heights.top) / 2.0;
                    victims.push(BlastVictim { thing: thing.original, distance, at, z });
                }
            }
        }
        victims.sort_by(|a, b| a.thing.cmp(&b.thing).then(a.distance.total_cmp(&b.distance)));
        victims.dedup_by_key(|victim| victim.thing);
        victims
    }
}
