//! Shots that take their time: straight, bouncing and homing.

use super::World;
use super::state::Projectile;
use crate::assets::Sound;
use crate::geometry::{Point, degrees_of, heading};
use crate::level::{Location, TICK_SECONDS, ThingId, WeaponId};
use crate::query::{Aim, Blocking};

/// More are not launched, so that no map can fill the memory with them.
const MOST_PROJECTILES: usize = 4096;
const LONGEST_FLIGHT_TICKS: u64 = 60 * 60;
/// The player's homing shots pick their prey within so many degrees of the aim.
const HOMING_CONE: f64 = 60.0;

impl World {
    pub(super) fn launch(&mut self, attacker: ThingId, id: WeaponId, aim: Aim) {
        let level = self.level.clone();
        let weapon = &level.rules.weapons[id];
        let Some(kind) = weapon.projectile.filter(|_| self.game.actors.projectiles.len() < MOST_PROJECTILES)
        else {
            return;
        };
        let prey = if attacker == self.game.player.thing && weapon.homing > 0.0 {
            self.prey_for(aim)
        } else {
            Some(self.game.player.thing)
        };
        let thing = self.spawn(kind, aim.from, aim.angle);
        self.state.things[thing].collision_radius = 0.0;
        self.state.things[thing].health = 0.0;
        let pitch = libm::atan(aim.slope).to_degrees();
        self.game.actors.projectiles.push(Projectile {
            thing,
            attacker,
            weapon: id,
            prey,
            pitch,
            range: weapon.range,
            bounces: weapon.bounces,
            ends: self.game.age + LONGEST_FLIGHT_TICKS,
        });
    }

    pub(super) fn is_in_flight(&self, thing: ThingId) -> bool {
        self.game.actors.projectiles.iter().any(|projectile| projectile.thing == thing)
    }

    /// The creature in sight that is nearest to the aim.
    fn prey_for(&mut self, aim: Aim) -> Option<ThingId> {
        self.refresh_routes();
        let living = self
            .game
            .actors
            .creatures
            .iter()
            .map(|creature| creature.thing)
            .filter(|&thing| self.state.things[thing].health > 0.0);
        let placed = living.filter_map(|thing| Some((thing, self.as_seen_from(aim.from, thing)?)));
        let mut ahead: Vec<_> = placed
            .map(|(thing, (at, z))| (turn_to(aim.angle, degrees_of(at - aim.from.at)).abs(), thing, at, z))
            .filter(|found| found.0 <= HOMING_CONE)
            .collect();
        ahead.sort_by(|a, b| a.0.total_cmp(&b.0));
        ahead
            .into_iter()
            .find(|&(_, thing, at, z)| self.has_line_to(aim.from, at, z, thing, Blocking::Sight))
            .map(|found| found.1)
    }

    /// Where the middle of a thing lies in the space of a spot, by the links between each of them and the player.
    pub(super) fn as_seen_from(&self, spot: Location, thing: ThingId) -> Option<(Point, f64)> {
        let thing = &self.state.things[thing];
        let warp = self
            .game
            .paths
            .air
            .to(thing.location.sector)?
            .transform
            .inverse()
            .then(&self.game.paths.air.to(spot.sector)?.transform);
        Some((warp.point(thing.location.at), thing.location.z + 0.6 * thing.height + warp.z_offset))
    }

    pub(super) fn run_projectiles(&mut self) {
        for (weapon, spot, spared) in std::mem::take(&mut self.game.actors.blasts) {
            self.blast(weapon, spot, spared);
        }
        let mut projectiles = std::mem::take(&mut self.game.actors.projectiles);
        projectiles.retain_mut(|projectile| self.fly(projectile));
        self.game.actors.projectiles = projectiles;
        self.game
            .actors
            .despawns
            .extract_if(.., |(until, _)| *until <= self.game.age)
            .for_each(|(_, thing)| self.state.remove_thing(thing));
    }

    /// Returns whether it flies on.
    fn fly(&mut self, projectile: &mut Projectile) -> bool {
        let level = self.level.clone();
        let thing = projectile.thing;
        let weapon = &level.rules.weapons[projectile.weapon];
        let from = self.state.things[thing].location;
        let mut angle = self.state.things[thing].angle;
        projectile.prey =
            projectile.prey.filter(|&prey| weapon.homing > 0.0 && self.state.things[prey].health > 0.0);
        if let Some((at, z)) = projectile.prey.and_then(|prey| self.as_seen_from(from, prey)) {
            let most = weapon.homing * TICK_SECONDS;
            let pitch = libm::atan2(z - from.z, (at - from.at).norm()).to_degrees();
            angle += turn_to(angle, degrees_of(at - from.at)).clamp(-most, most);
            projectile.pitch += (pitch - projectile.pitch).clamp(-most, most);
        }
        let tilt = heading(projectile.pitch.clamp(-89.0, 89.0));
        let length = (weapon.speed * TICK_SECONDS).min(projectile.range);
        let strike = self.trace_shot(
            projectile.attacker,
            Aim { from, angle, slope: tilt.y / tilt.x, reach: length * tilt.x },
            weapon.aim_tolerance,
        );
        projectile.range -= length;
        self.state.things[thing].location = strike.spot.unwrap_or(from);
        self.state.things[thing].angle = strike.angle;
        self.state.update_sector_lists(&level.geometry, &level.kinds, thing);
        let flies_on = match strike.landing.hit {
            _ if strike.victim.is_some() || strike.spot.is_none() => false,
            None => projectile.range > 0.0 && self.game.age < projectile.ends,
            Some((_, normal)) if projectile.bounces > 0 && strike.is_seen_to_land() => {
                let way = (heading(strike.angle) * tilt.x).push(tilt.y);
                let way = way - normal * 2.0 * way.dot(&normal);
                self.state.things[thing].angle = degrees_of(way.xy());
                projectile.pitch = libm::atan2(way.z, way.xy().norm()).to_degrees();
                projectile.bounces -= 1;
                self.output.sounds.push((Sound::Click, strike.spot));
                true
            }
            Some(_) => false,
        };
        if !flies_on {
            self.apply_shot(projectile.attacker, projectile.weapon, &strike);
            self.despawn_after_animation(thing);
        }
        flies_on
    }
}

/// The shorter turn from one angle to another.
pub fn turn_to(from: f64, to: f64) -> f64 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}
