//! Traces a shot through the level and its things.

use smallvec::SmallVec;

use super::World;
use crate::geometry::{Point, Transform};
use crate::level::{
    Activation, HeightRange, Location, PrismId, Scene, Thing, ThingId, TriggerSite, WeaponId,
};
use crate::query::{Aim, Blocking, RayEnd, RayPath, RayStep, SectorRay, SurfaceKind, has_clear_line};

/// A shot ends this far short of what it hits, so that its impact sprite is not drawn inside the surface.
const IMPACT_OFFSET_METRES: f64 = 0.05;

/// The outcome of an instant shot, or of one tick of a projectile's flight.
pub struct Shot {
    /// Where the shot's ray would have ended if no creature or other thing were in its way.
    pub ray_end: RayEnd,
    pub victim: Option<ThingId>,
    /// Where the shot ended. `None` if that is outside the level.
    pub location: Option<Location>,
    /// The combined coordinate transform of the links (portals to distant walls) that the shot passed.
    pub transform: Transform,
}

impl Shot {
    /// Returns whether the shot hit a thing or a surface, as opposed to running out of range or flying into the sky.
    pub fn has_impact(&self) -> bool {
        self.victim.is_some() || self.ray_end.hit.is_some_and(|(surface, _)| surface != SurfaceKind::Sky)
    }
}

#[derive(Clone, Copy)]
pub struct BodyHit {
    pub thing: ThingId,
    pub distance: f64,
}

impl World {
    /// Follows a shot to the first body or surface, and queues an event for the `shoot` triggers on its way. A body
    /// that the shot misses by less than `aim_tolerance` counts as hit.
    pub(super) fn trace_shot(&mut self, attacker: ThingId, aim: Aim, aim_tolerance: f64) -> Shot {
        let level = self.level.clone();
        let ray_end = self.cache.ray.cast(Scene { level: &level, state: &self.state }, aim, Blocking::Shots);
        let is_target = |id| id != attacker && self.is_shootable(id);
        let body = self.first_body_hit(&self.cache.ray, ray_end.distance, aim_tolerance, is_target);
        let distance = body.map_or(ray_end.distance, |body| body.distance);

        let portals_passed = self.cache.ray.steps.iter().filter(|step| step.far < distance);
        let mut sites: SmallVec<[TriggerSite; 8]> =
            portals_passed.filter_map(|step| step.wall.map(TriggerSite::Wall)).collect();
        match (body, ray_end.site) {
            (Some(body), _) => sites.extend(self.state.things[body.thing].trigger_site()),
            (None, Some(site)) => {
                sites.push(site);
                // Shooting the side of a slab, a door or a lift counts as shooting that slab or sector.
                if let TriggerSite::Wall(wall) = site {
                    let (end, _) = self.cache.ray.location_at(self.scene(), distance);
                    let is_hit =
                        |&&slab: &&PrismId| self.state.prisms[slab].heights_at(end.at).contains(end.z);
                    match level.rules.slabs_behind(wall).iter().find(is_hit) {
                        Some(&slab) => sites.push(TriggerSite::Slab(slab)),
                        None if level.walls[wall].is_slab_side => {}
                        None => {
                            let behind = level.walls[wall]
                                .openings
                                .chunk_by(|a, b| level.are_one_sector(a.sector, b.sector));
                            sites
                                .extend(behind.map(|pieces| {
                                    TriggerSite::Sector(level.sectors[pieces[0].sector].whole)
                                }));
                        }
                    }
                }
            }
            _ => {}
        }

        let offset =
            if body.is_some() || ray_end.hit.is_some() { IMPACT_OFFSET_METRES * level.scale } else { 0.0 };
        let (end, transform) = self.cache.ray.location_at(self.scene(), (distance - offset).max(0.0));
        let location = level.nudge_inside(end.sector, end.at).map(|at| Location { at, ..end });
        for site in sites {
            self.queue_event(site, Activation::Shoot, attacker);
        }
        Shot { ray_end, victim: body.map(|body| body.thing), location, transform }
    }

    /// Returns the nearest body along a ray, of those that pass `is_target`.
    pub(super) fn first_body_hit(
        &self,
        ray: &RayPath,
        reach: f64,
        aim_tolerance: f64,
        is_target: impl Fn(ThingId) -> bool,
    ) -> Option<BodyHit> {
        let mut nearest: Option<BodyHit> = None;
        for step in ray.steps.iter().filter(|step| step.near <= reach) {
            for &id in &self.state.sectors[step.ray.sector].things {
                let thing = &self.state.things[id];
                if is_target(thing.original)
                    && let Some(distance) = self.intersect_body(step, thing, reach, aim_tolerance)
                    && nearest.is_none_or(|nearest| distance < nearest.distance)
                {
                    nearest = Some(BodyHit { thing: thing.original, distance });
                }
            }
        }
        nearest
    }

    /// Returns the distance at which a ray hits a thing's cylinder within one sector, or `None` if it misses.
    pub(super) fn intersect_body(
        &self,
        step: &RayStep,
        thing: &Thing,
        reach: f64,
        aim_tolerance: f64,
    ) -> Option<f64> {
        let ray = &step.ray;
        let radius = self.level.kinds[thing.kind].radius;
        let centre = thing.drawn_at();
        let heights = thing.body_heights();
        let distance = if let Some((entry, exit)) = span_in_cylinder(ray, centre, radius, heights)
            && exit >= step.near
        {
            entry
        } else {
            // A near miss counts where the ray comes nearest to the body, if the body is ahead.
            let grown =
                HeightRange { bottom: heights.bottom - aim_tolerance, top: heights.top + aim_tolerance };
            let (entry, exit) = span_in_cylinder(ray, centre, radius + aim_tolerance, grown)?;
            let nearest = centre.coords.push(ray.at(entry.max(0.0)).z.clamp(heights.bottom, heights.top));
            let ahead = (nearest - ray.origin).dot(&ray.direction);
            (ahead >= 0.0 && exit >= step.near).then(|| ahead.clamp(entry, exit))?
        };
        let distance = distance.max(step.near);
        if distance > reach.min(step.far) {
            return None;
        }
        // The part of the cylinder that was hit may be poking through a wall, a shut door or a floor. A body's
        // own axis never does, so the hit counts only if nothing is between it and that axis.
        let hit = ray.location_at((distance - self.level.tolerance()).max(step.near));
        let z = hit.z.clamp(heights.bottom + self.level.tolerance().min(heights.height()), heights.top);
        has_clear_line(self.scene(), Aim::between(hit, thing.location.at, z), thing.original, Blocking::Shots)
            .then_some(distance)
    }

    /// Returns whether a thing can be hurt, or has a `shoot` trigger.
    fn is_shootable(&self, id: ThingId) -> bool {
        let rules = &self.level.rules;
        let thing = &self.state.things[id];
        let has_shoot_trigger = |site| {
            let mut triggers = rules.triggers_at(site).iter();
            triggers.any(|&trigger| rules.triggers[trigger].activation == Some(Activation::Shoot))
        };
        thing.health > 0.0 || thing.trigger_site().is_some_and(has_shoot_trigger)
    }

    /// Deals a shot's damage, and queues its explosion. A shot never hurts a thing of its attacker's own kind.
    pub(super) fn apply_shot(&mut self, attacker: ThingId, id: WeaponId, shot: &Shot) {
        let weapon = &self.level.rules.weapons[id];
        if weapon.blast > 0.0
            && shot.has_impact()
            && let Some(location) = shot.location
        {
            self.game.actors.blasts.push((id, location, shot.victim));
        }
        if let Some(victim) = shot.victim
            && self.state.things[victim].kind != self.state.things[attacker].kind
        {
            self.deal_damage(victim, weapon.damage);
        }
    }
}

/// Returns the distances at which a ray's line enters and leaves an upright cylinder, or `None` if it misses.
fn span_in_cylinder(ray: &SectorRay, centre: Point, radius: f64, heights: HeightRange) -> Option<(f64, f64)> {
    const EVERYWHERE: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);
    let offset = centre - ray.xy_at(0.0);
    let horizontal = ray.direction.xy();
    let speed = horizontal.norm();
    let in_disc = if speed == 0.0 {
        (offset.norm() <= radius).then_some(EVERYWHERE)?
    } else {
        let sideways = offset.perp(&horizontal) / speed;
        let ahead = offset.dot(&horizontal) / speed;
        let half_chord =
            (sideways.abs() <= radius).then(|| (radius * radius - sideways * sideways).sqrt())?;
        ((ahead - half_chord) / speed, (ahead + half_chord) / speed)
    };
    let in_heights = if ray.direction.z == 0.0 {
        (heights.bottom..=heights.top).contains(&ray.origin.z).then_some(EVERYWHERE)?
    } else {
        let [a, b] = [heights.bottom, heights.top].map(|z| (z - ray.origin.z) / ray.direction.z);
        (a.min(b), a.max(b))
    };
    let entry = in_disc.0.max(in_heights.0);
    let exit = in_disc.1.min(in_heights.1);
    (entry <= exit).then_some((entry, exit))
}
