//! Damage, death and explosions.

use super::perception::Target;
use super::{Event, World};
use crate::assets::Sound;
use crate::level::{Activity, ItemId, Location, Scene, ThingId, WeaponId};
use crate::query::{Aim, Blocking, Looking, has_clear_line};

impl World {
    pub(super) fn deal_damage(&mut self, id: ThingId, damage: f64) {
        let level = self.level.clone();
        let is_player = self.stands_for_player(id);
        let (id, damage) =
            if is_player { (self.game.player.thing, self.absorb(damage)) } else { (id, damage) };
        let handle = self.handle_of(id);
        let thing = &mut self.state.things[id];
        let kind = &level.kinds[thing.kind];
        let health =
            if is_player { &mut self.game.inventory.counts[ItemId::HEALTH] } else { &mut thing.health };
        if *health <= 0.0 || damage <= 0.0 {
            return;
        }
        *health = (*health - damage).max(0.0);
        self.output.events.push(Event::Hurt {
            kind: kind.name.clone(),
            thing: handle,
            damage,
            health: *health,
        });
        if is_player {
            self.game.status.hurt = Some(self.game.age);
        }
        if *health <= 0.0 {
            self.die(id);
        } else if is_player {
            self.output.sounds.push((Sound::Hurt, None));
        } else if kind.is_creature {
            self.output.sounds.push((kind.pain_sound.clone().unwrap_or(Sound::Pain), Some(thing.location)));
            if kind.is_controlled {
                return;
            }
            if thing.activity == Activity::Wait {
                self.notice(id);
            }
            if self.game.random.fraction() < kind.flinch_chance {
                self.set_activity(id, Activity::Flinch);
            }
        }
    }

    fn die(&mut self, id: ThingId) {
        self.drop_what_stands_on(id);
        let handle = self.handle_of(id);
        let level = self.level.clone();
        let thing = &mut self.state.things[id];
        let kind = &level.kinds[thing.kind];
        let feet = thing.location;
        thing.health = 0.0;
        thing.collision_radius = 0.0;
        thing.own_sprite = None;
        self.output.events.push(Event::Die { kind: kind.name.clone(), thing: handle });
        if id == self.game.player.thing {
            self.game.status.died = Some(self.game.age);
            self.output.sounds.push((Sound::Die, None));
            return;
        }
        if kind.is_creature {
            self.game.status.kills[0] = self.game.status.kills[0].saturating_add(1);
            self.output.sounds.push((kind.die_sound.clone().unwrap_or(Sound::Die), Some(feet)));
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
        for (thing, distance) in self.things_exposed_to(centre, weapon.blast) {
            if Some(thing) != spared {
                self.deal_damage(thing, (weapon.damage * (1.0 - distance / weapon.blast)).round());
            }
        }
        let explosion = self.create_thing(weapon.impact, centre, 0.0);
        self.despawn_after_animation(explosion);
        self.output.sounds.push((Sound::Blast, Some(centre)));
    }

    /// Returns each thing that can be hurt and has a clear line to a point within `radius`, once, with the distance to
    /// the nearest point of its body.
    fn things_exposed_to(&mut self, centre: Location, radius: f64) -> Vec<(ThingId, f64)> {
        let scene = Scene { level: &self.level, state: &self.state };
        let Scene { level, state } = scene;
        self.cache.nearby.search(scene, centre, radius, Looking::Outwards);
        let mut victims = Vec::new();
        for (sector, transform) in self.cache.nearby.sectors() {
            let to_centre = transform.inverse();
            for thing in state.sectors[sector].things.iter().map(|&id| &state.things[id]) {
                let target = Target::new(thing, &to_centre, centre.at);
                let distance = target.gap(centre.z, level.kinds[thing.kind].radius);
                let aim = Aim::between(centre, target.at, target.heights.bottom.midpoint(target.heights.top));
                if distance < radius
                    && state.things[thing.original].health > 0.0
                    && has_clear_line(scene, aim, thing.original, Blocking::Shots)
                {
                    victims.push((thing.original, distance));
                }
            }
        }
        victims.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        victims.dedup_by_key(|victim| victim.0);
        victims
    }
}
