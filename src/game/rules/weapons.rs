//! Chooses and fires weapons, for the player and for creatures.

use super::{Event, Input, World};
use crate::assets::Sound;
use crate::level::{Flash, ThingId, WeaponId};
use crate::query::Aim;

impl World {
    /// Returns the name of the weapon in the player's hand.
    pub fn weapon(&self) -> Option<&str> {
        let rules = &self.level.rules;
        let weapon = &rules.weapons[self.game.status.weapon?];
        Some(&rules.items[weapon.item].name)
    }

    fn owns(&self, weapon: WeaponId) -> bool {
        self.game.inventory.counts[self.level.rules.weapons[weapon].item] > 0.0
    }

    fn has_ammo_for(&self, weapon: WeaponId) -> bool {
        self.level.rules.weapons[weapon].ammo.is_none_or(|ammo| self.game.inventory.counts[ammo] >= 1.0)
    }

    /// Selects the player's weapon with the highest number, preferring those that have ammunition.
    pub(super) fn equip_best_weapon(&mut self) {
        let owned = self.level.rules.player_weapons.iter().copied().filter(|&weapon| self.owns(weapon));
        self.game.status.weapon = owned.max_by_key(|&weapon| self.has_ammo_for(weapon));
    }

    pub(super) fn handle_weapon(&mut self, input: &Input) {
        if let Some(weapon) = self.requested_weapon(input) {
            self.game.status.weapon = Some(weapon);
        }
        if input.fire
            && self.game.age >= self.game.status.next_attack
            && let Some(weapon) = self.game.status.weapon
        {
            self.fire_player_weapon(weapon);
        }
    }

    /// Returns the weapon that an input asks for, by its number or as the next one, if the player owns it.
    fn requested_weapon(&self, input: &Input) -> Option<WeaponId> {
        let weapons = &self.level.rules.player_weapons;
        let by_number = input.weapon.and_then(|number| weapons.get((number as usize).checked_sub(1)?));
        if let Some(&weapon) = by_number
            && self.owns(weapon)
        {
            return Some(weapon);
        }
        if !input.next_weapon {
            return None;
        }
        let after_held =
            weapons.iter().skip_while(|&&weapon| Some(weapon) != self.game.status.weapon).skip(1);
        after_held.chain(weapons).copied().find(|&weapon| self.owns(weapon))
    }

    fn fire_player_weapon(&mut self, id: WeaponId) {
        let level = self.level.clone();
        let weapon = &level.rules.weapons[id];
        self.game.status.attacked = Some(self.game.age);
        self.game.status.next_attack = self.game.age + weapon.delay;
        if !self.has_ammo_for(id) {
            self.output.sounds.push((Sound::Click, None));
            return self.equip_best_weapon();
        }
        if let Some(ammo) = weapon.ammo {
            self.add_item(ammo, -1.0);
        }
        let player = self.game.player;
        let aim = Aim { from: player.eye(), angle: player.angle, pitch: player.pitch, reach: weapon.range };
        self.attack(player.thing, id, aim);
        self.make_noise();
    }

    /// Fires a weapon once. Each of its shots either launches a projectile or hits instantly.
    pub(super) fn attack(&mut self, attacker: ThingId, id: WeaponId, aim: Aim) {
        let level = self.level.clone();
        let weapon = &level.rules.weapons[id];
        self.output.events.push(Event::Attack {
            by: level.kinds[self.state.things[attacker].kind].name.clone(),
            weapon: level.rules.items[weapon.item].name.clone(),
            thing: self.handle_of(attacker),
        });
        if let Some(sound) = weapon.sound.clone() {
            self.output.sounds.push((sound, (attacker != self.game.player.thing).then_some(aim.from)));
        }
        if weapon.light.is_some() && level.lighting.is_used {
            let start = self.state.seconds;
            self.state.flashes.push(Flash { location: aim.from, weapon: id, start });
        }
        for _ in 0..weapon.shots {
            let aim = Aim { angle: aim.angle + weapon.spread * self.game.random.triangular(), ..aim };
            if weapon.projectile.is_some() {
                self.launch(attacker, id, aim);
                continue;
            }
            let shot = self.trace_shot(attacker, aim, weapon.aim_tolerance);
            self.apply_shot(attacker, id, &shot);
            // A shot that explodes gets its impact sprite from the explosion, so only other shots spawn one here.
            if weapon.blast == 0.0
                && shot.has_impact()
                && let Some(location) = shot.location
            {
                let puff = self.create_thing(weapon.impact, location, 0.0);
                self.despawn_after_animation(puff);
            }
        }
    }
}
