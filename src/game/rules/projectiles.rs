//! Launches and moves projectiles, which may fly straight, bounce, or home in on a target.

use super::World;
use super::state::Projectile;
use crate::assets::Sound;
use crate::geometry::{Point, degrees_of, heading};
use crate::level::{Location, TICK_SECONDS, ThingId, WeaponId};
use crate::query::{Aim, Blocking};

/// While this many projectiles are in flight, no more are launched. That keeps a map from exhausting the memory.
const MAX_PROJECTILES: usize = 4096;
const MAX_FLIGHT_TICKS: u64 = 60 * 60;
/// The player's homing projectiles choose a target that is within this many degrees of the aim.
const HOMING_CONE_DEGREES: f64 = 60.0;

impl World {
    pub(super) fn launch(&mut self, attacker: ThingId, id: WeaponId, aim: Aim) {
        let level = self.level.clone();
        let weapon = &level.rules.weapons[id];
        let Some(kind) = weapon.projectile else { return };
        if self.game.actors.projectiles.len() >= MAX_PROJECTILES {
            return;
        }
        let target = if attacker == self.game.player.thing && weapon.homing > 0.0 {
            self.choose_homing_target(aim)
        } else {
            Some(self.game.player.thing)
        };
        let thing = self.spawn(kind, aim.from, aim.angle);
        self.state.things[thing].collision_radius = 0.0;
        self.state.things[thing].health = 0.0;
        self.game.actors.projectiles.push(Projectile {
            thing,
            attacker,
            weapon: id,
            target,
            pitch: libm::atan(aim.slope).to_degrees(),
            range: weapon.range,
            bounces: weapon.bounces,
            ends: self.game.age + MAX_FLIGHT_TICKS,
        });
    }

    pub(super) fn is_in_flight(&self, thing: ThingId) -> bool {
        self.game.actors.projectiles.iter().any(|projectile| projectile.thing == thing)
    }

    /// Returns the visible living creature whose direction is closest to the aim.
    fn choose_homing_target(&mut self, aim: Aim) -> Option<ThingId> {
        self.refresh_paths();
        let mut candidates = Vec::new();
        for creature in &self.game.actors.creatures {
            if self.state.things[creature.thing].health > 0.0
                && let Some((at, z)) = self.apparent_position(aim.from, creature.thing)
            {
                let degrees_off = turn_to(aim.angle, degrees_of(at - aim.from.at)).abs();
                if degrees_off <= HOMING_CONE_DEGREES {
                    candidates.push((degrees_off, creature.thing, at, z));
                }
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        candidates.into_iter().find_map(|(_, thing, at, z)| {
            self.has_clear_line(aim.from, at, z, thing, Blocking::Sight).then_some(thing)
        })
    }

    /// Returns the point and the height to aim at from `viewer` to hit a thing. A link (a portal to a distant wall) can
    /// put that far from the thing's real position. The links between the two are taken from the shortest paths that
    /// lead from the player to each of them.
    pub(super) fn apparent_position(&self, viewer: Location, thing: ThingId) -> Option<(Point, f64)> {
        let thing = &self.state.things[thing];
        let player_to_thing = self.game.paths.air.to(thing.location.sector)?.transform;
        let player_to_viewer = self.game.paths.air.to(viewer.sector)?.transform;
        let transform = player_to_thing.inverse().then(&player_to_viewer);
        Some((transform.point(thing.location.at), thing.location.z + 0.6 * thing.height + transform.z_offset))
    }

    /// Detonates the queued explosions, moves the projectiles, and removes the things whose last animation has ended.
    pub(super) fn run_projectiles(&mut self) {
        for (weapon, centre, spared) in std::mem::take(&mut self.game.actors.blasts) {
            self.explode(weapon, centre, spared);
        }
        let mut projectiles = std::mem::take(&mut self.game.actors.projectiles);
        projectiles.retain_mut(|projectile| self.move_projectile(projectile));
        self.game.actors.projectiles = projectiles;
        for (_, thing) in self.game.actors.despawns.extract_if(.., |(when, _)| *when <= self.game.age) {
            self.state.remove_thing(thing);
        }
    }

    /// Turns a homing projectile towards its target, as far as its weapon allows in one tick.
    fn steer(&mut self, projectile: &mut Projectile) {
        let max_turn = self.level.rules.weapons[projectile.weapon].homing * TICK_SECONDS;
        projectile.target =
            projectile.target.filter(|&target| max_turn > 0.0 && self.state.things[target].health > 0.0);
        let from = self.state.things[projectile.thing].location;
        let Some((at, z)) = projectile.target.and_then(|target| self.apparent_position(from, target)) else {
            return;
        };
        let angle = &mut self.state.things[projectile.thing].angle;
        *angle += turn_to(*angle, degrees_of(at - from.at)).clamp(-max_turn, max_turn);
        let pitch = libm::atan2(z - from.z, (at - from.at).norm()).to_degrees();
        projectile.pitch += (pitch - projectile.pitch).clamp(-max_turn, max_turn);
    }

    /// Advances a projectile by one tick, and returns whether it is still flying.
    fn move_projectile(&mut self, projectile: &mut Projectile) -> bool {
        self.steer(projectile);
        let level = self.level.clone();
        let thing = projectile.thing;
        let weapon = &level.rules.weapons[projectile.weapon];
        let from = self.state.things[thing].location;
        let pitch = heading(projectile.pitch.clamp(-89.0, 89.0));
        let length = (weapon.speed * TICK_SECONDS).min(projectile.range);
        let aim = Aim {
            from,
            angle: self.state.things[thing].angle,
            slope: pitch.y / pitch.x,
            reach: length * pitch.x,
        };
        let shot = self.trace_shot(projectile.attacker, aim, weapon.aim_tolerance);
        projectile.range -= length;
        self.state.things[thing].location = shot.location.unwrap_or(from);
        self.state.things[thing].angle = shot.angle;
        self.state.update_sector_lists(&level.geometry, &level.kinds, thing);

        let keeps_flying = match shot.ray_end.hit {
            _ if shot.victim.is_some() || shot.location.is_none() => false,
            None => projectile.range > 0.0 && self.game.age < projectile.ends,
            Some((_, normal)) if projectile.bounces > 0 && shot.has_impact() => {
                let incoming = (heading(shot.angle) * pitch.x).push(pitch.y);
                let reflected = incoming - normal * 2.0 * incoming.dot(&normal);
                self.state.things[thing].angle = degrees_of(reflected.xy());
                projectile.pitch = libm::atan2(reflected.z, reflected.xy().norm()).to_degrees();
                projectile.bounces -= 1;
                self.output.sounds.push((Sound::Click, shot.location));
                true
            }
            Some(_) => false,
        };
        if !keeps_flying {
            self.apply_shot(projectile.attacker, projectile.weapon, &shot);
            self.despawn_after_animation(thing);
        }
        keeps_flying
    }
}

/// Returns the shorter turn from one angle to another, in degrees from -180 to 180.
pub fn turn_to(from: f64, to: f64) -> f64 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}
