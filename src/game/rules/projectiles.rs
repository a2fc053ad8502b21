//! Launches and moves projectiles, which may fly straight, bounce, or home in on a target.

use super::World;
use super::perception::{SIGHT_METRES, Target};
use super::state::{Homing, Projectile};
use crate::assets::Sound;
use crate::geometry::{Transform, degrees_of};
use crate::level::{Location, Scene, TICK_SECONDS, ThingId, WeaponId};
use crate::query::{Aim, Blocking, Looking, has_clear_line};

/// While this many projectiles are in flight, no more are launched. That keeps a map from exhausting the memory.
const MAX_PROJECTILES: usize = 4096;
const MAX_FLIGHT_TICKS: u64 = 60 * 60;
/// The player's homing projectiles choose a target that is within this many degrees of the aim.
const HOMING_CONE_DEGREES: f64 = 60.0;
/// A target that moves further than this in one tick may have passed a link or a teleport.
const JUMP_METRES: f64 = 0.5;

impl World {
    pub(super) fn launch(&mut self, attacker: ThingId, id: WeaponId, aim: Aim) {
        let level = self.level.clone();
        let weapon = &level.rules.weapons[id];
        let Some(kind) = weapon.projectile else { return };
        if self.game.actors.projectiles.len() >= MAX_PROJECTILES {
            return;
        }
        let homing = if weapon.homing > 0.0 { self.choose_homing_target(attacker, aim) } else { None };
        let thing = self.create_thing(kind, aim.from, aim.angle);
        self.state.things[thing].collision_radius = 0.0;
        self.state.things[thing].health = 0.0;
        self.game.actors.projectiles.push(Projectile {
            thing,
            attacker,
            weapon: id,
            homing,
            pitch: aim.pitch,
            range: weapon.range,
            bounces: weapon.bounces,
            ends: self.game.age + MAX_FLIGHT_TICKS,
        });
    }

    pub(super) fn is_in_flight(&self, thing: ThingId) -> bool {
        self.game.actors.projectiles.iter().any(|projectile| projectile.thing == thing)
    }

    /// Returns the visible enemy of the attacker whose direction is closest to the aim.
    fn choose_homing_target(&mut self, attacker: ThingId, aim: Aim) -> Option<Homing> {
        let scene = Scene { level: &self.level, state: &self.state };
        self.cache.nearby.search(scene, aim.from, SIGHT_METRES * self.level.scale, Looking::Outwards);
        let player = self.game.player.thing;
        let is_player = attacker == player;
        let creatures =
            self.game.actors.creatures.iter().map(|creature| creature.thing).filter(|_| is_player);
        let mut candidates = Vec::new();
        for id in
            creatures.chain((!is_player).then_some(player)).filter(|&id| self.state.things[id].health > 0.0)
        {
            let thing = &self.state.things[id];
            for transform in self.cache.nearby.transforms_to(thing.location.sector).map(Transform::inverse) {
                let target = Target::new(thing, &transform, aim.from.at);
                let degrees_off = turn_to(aim.angle, target.angle).abs();
                if degrees_off <= HOMING_CONE_DEGREES || !is_player {
                    candidates.push((
                        degrees_off,
                        target,
                        Homing { target: id, transform, last_position: thing.location.at },
                    ));
                }
            }
        }
        // In a corridor that is linked to itself, ever more distant images of one creature lie ever nearer to the aim.
        // So only the nearest visible image of each creature competes.
        candidates.sort_by(|a, b| a.2.target.cmp(&b.2.target).then(a.1.distance.total_cmp(&b.1.distance)));
        let is_visible = |(_, target, homing): &&(f64, Target, Homing)| {
            has_clear_line(
                scene,
                Aim::between(aim.from, target.at, target.chest()),
                homing.target,
                Blocking::Sight,
            )
        };
        let nearest_images = candidates
            .chunk_by(|a, b| a.2.target == b.2.target)
            .filter_map(|images| images.iter().find(is_visible).or(images.first().filter(|_| !is_player)));
        nearest_images.min_by(|a, b| a.0.total_cmp(&b.0)).map(|&(_, _, homing)| homing)
    }

    /// Updates the way by which a projectile at `from` sees its target. Returns `None` if the target is lost.
    fn track(&mut self, homing: Homing, from: Location) -> Option<Homing> {
        let target = &self.state.things[homing.target];
        let position = target.location.at;
        if target.health <= 0.0 {
            return None;
        }
        let mut transform = homing.transform;
        if (position - homing.last_position).norm() > JUMP_METRES * self.level.scale {
            // The target has passed a link or a teleport. Follow the image that is nearest to where it last appeared.
            let expected = transform.point(homing.last_position);
            let error = |transform: &Transform| (transform.point(position) - expected).norm();
            let scene = Scene { level: &self.level, state: &self.state };
            self.cache.nearby.search(scene, from, SIGHT_METRES * self.level.scale, Looking::Outwards);
            let transforms = self.cache.nearby.transforms_to(target.location.sector).map(Transform::inverse);
            transform = transforms.min_by(|a, b| error(a).total_cmp(&error(b)))?;
        }
        Some(Homing { transform, last_position: position, ..homing })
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
        let from = self.state.things[projectile.thing].location;
        projectile.homing = projectile.homing.and_then(|homing| self.track(homing, from));
        let Some(homing) = projectile.homing else { return };
        let target = Target::new(&self.state.things[homing.target], &homing.transform, from.at);
        let angle = &mut self.state.things[projectile.thing].angle;
        *angle += turn_to(*angle, target.angle).clamp(-max_turn, max_turn);
        let pitch = Aim::between(from, target.at, target.chest()).pitch;
        projectile.pitch += (pitch - projectile.pitch).clamp(-max_turn, max_turn);
    }

    /// Advances a projectile by one tick, and returns whether it is still flying.
    fn move_projectile(&mut self, projectile: &mut Projectile) -> bool {
        self.steer(projectile);
        let level = self.level.clone();
        let thing = projectile.thing;
        let weapon = &level.rules.weapons[projectile.weapon];
        let from = self.state.things[thing].location;
        let length = (weapon.speed * TICK_SECONDS).min(projectile.range);
        let aim = Aim { from, angle: self.state.things[thing].angle, pitch: projectile.pitch, reach: length };
        let shot = self.trace_shot(projectile.attacker, aim, weapon.aim_tolerance);
        projectile.range -= length;
        self.state.things[thing].location = shot.location.unwrap_or(from);
        self.state.things[thing].angle = shot.transform.angle(aim.angle);
        if let Some(homing) = &mut projectile.homing {
            homing.transform = homing.transform.then(&shot.transform);
        }
        self.state.update_sector_lists(&level.geometry, &level.kinds, thing);

        let keeps_flying = match shot.ray_end.hit {
            _ if shot.victim.is_some() || shot.location.is_none() => false,
            None => projectile.range > 0.0 && self.game.age < projectile.ends,
            Some((_, normal)) if projectile.bounces > 0 && shot.has_impact() => {
                let incoming = Aim { angle: self.state.things[thing].angle, ..aim }.direction();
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
