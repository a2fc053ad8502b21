//! Traces a shot or a line of sight through the level and its things.

use smallvec::SmallVec;

use super::World;
use crate::geometry::{Point, degrees_of};
use crate::level::{Activation, HeightRange, Location, Scene, Thing, ThingId, TriggerSite, WeaponId};
use crate::query::{Aim, Blocking, RayEnd, RayStep, SurfaceKind};

/// A shot ends this far short of what it hits, so that its impact sprite is not drawn inside the surface.
const IMPACT_OFFSET_METRES: f64 = 0.05;

/// The outcome of an instant shot, or of one tick of a projectile's flight.
pub struct Shot {
    /// Where the shot's ray would have ended if no creature or other thing were in its way.
    pub ray_end: RayEnd,
    pub victim: Option<ThingId>,
    /// Where the shot ended. `None` if that is outside the level.
    pub location: Option<Location>,
    /// The shot's direction at its end. A link (a portal to a distant wall) on the way may have rotated it.
    pub angle: f64,
}

impl Shot {
    /// Returns whether the shot hit a thing or a surface, as opposed to running out of range or flying into the sky.
    pub fn has_impact(&self) -> bool {
        self.victim.is_some() || self.ray_end.hit.is_some_and(|(surface, _)| surface != SurfaceKind::Sky)
    }
}

#[derive(Clone, Copy)]
struct BodyHit {
    thing: ThingId,
    distance: f64,
    /// The centre of the body, if this is a near miss that only the weapon's aim tolerance turns into a hit.
    near_miss_centre: Option<(Point, f64)>,
}

impl World {
    /// Follows a shot to the first body or surface, and queues an event for the `shoot` triggers on its way. A body
    /// that the shot misses by less than `aim_tolerance` counts as hit.
    pub(super) fn trace_shot(&mut self, attacker: ThingId, aim: Aim, aim_tolerance: f64) -> Shot {
        let level = self.level.clone();
        let ray_end = self.cache.ray.cast(Scene { level: &level, state: &self.state }, aim, Blocking::Shots);
        let body = self.first_body_hit(attacker, ray_end.distance, aim_tolerance);
        let distance = body.map_or(ray_end.distance, |body| body.distance);

        let portals_passed = self.cache.ray.steps.iter().filter(|step| step.far < distance);
        let mut sites: SmallVec<[TriggerSite; 8]> =
            portals_passed.filter_map(|step| step.wall.map(TriggerSite::Wall)).collect();
        match (body, ray_end.site) {
            (Some(body), _) if self.state.things[body.thing].document_index.is_some() => {
                sites.push(TriggerSite::Thing(body.thing));
            }
            (None, Some(site)) => {
                sites.push(site);
                // Shooting the side of a door or a lift counts as shooting its sector.
                if let TriggerSite::Wall(wall) = site {
                    sites.extend(
                        level.walls[wall].openings.iter().map(|opening| TriggerSite::Sector(opening.sector)),
                    );
                }
            }
            _ => {}
        }

        let offset =
            if body.is_some() || ray_end.hit.is_some() { IMPACT_OFFSET_METRES * level.scale } else { 0.0 };
        let (end, angle) = self.cache.ray.location_at((distance - offset).max(0.0));
        let location = level.nudge_inside(end.sector, end.at).map(|at| Location { at, ..end });
        // A near miss counts only if there is no wall between the shot and the body.
        if let Some(BodyHit { thing, near_miss_centre: Some((at, z)), .. }) = body
            && let Some(location) = location
            && !self.has_clear_line(location, at, z, thing, Blocking::Shots)
        {
            return self.trace_shot(attacker, aim, 0.0);
        }
        for site in sites {
            self.queue_event(site, Activation::Shoot, attacker);
        }
        Shot { ray_end, victim: body.map(|body| body.thing), location, angle }
    }

    /// Returns the nearest shootable body along the ray that was cast last.
    fn first_body_hit(&self, attacker: ThingId, reach: f64, aim_tolerance: f64) -> Option<BodyHit> {
        let mut nearest: Option<BodyHit> = None;
        for step in self.cache.ray.steps.iter().filter(|step| step.near <= reach) {
            for &id in &self.state.sectors[step.ray.sector].things {
                let thing = &self.state.things[id];
                if thing.original != attacker
                    && let Some(hit) = self.intersect_body(step, thing, reach, aim_tolerance)
                    && nearest.is_none_or(|nearest| hit.distance < nearest.distance)
                    && self.is_shootable(thing.original)
                {
                    nearest = Some(hit);
                }
            }
        }
        nearest
    }

    /// Returns where a ray hits a thing's cylinder within one sector, or `None` if it misses.
    fn intersect_body(
        &self,
        step: &RayStep,
        thing: &Thing,
        reach: f64,
        aim_tolerance: f64,
    ) -> Option<BodyHit> {
        let ray = &step.ray;
        let radius = self.level.kinds[thing.kind].radius;
        let offset = thing.drawn_at() - ray.xy_at(0.0);
        let sideways = offset.perp(&ray.direction.xy());
        let ahead = offset.dot(&ray.direction.xy());
        if sideways.abs() > radius + aim_tolerance || ahead < 0.0 {
            return None;
        }
        let half_chord = (radius * radius - sideways * sideways).max(0.0).sqrt();
        let distance = (ahead - half_chord).max(0.0);
        let entry_z = ray.at(distance).z;
        let exit_z = ray.at(ahead + half_chord).z;
        let ray_heights = HeightRange { bottom: entry_z.min(exit_z), top: entry_z.max(exit_z) };
        let vertical_miss = -ray_heights.intersection(thing.body_heights()).height();
        let is_in_step = ahead + radius >= step.near && ahead - half_chord <= reach.min(step.far);
        let is_near_miss = half_chord == 0.0 || vertical_miss > 0.0;
        (is_in_step && vertical_miss <= aim_tolerance).then(|| BodyHit {
            thing: thing.original,
            distance,
            near_miss_centre: is_near_miss
                .then(|| (thing.location.at, thing.location.z + thing.height / 2.0)),
        })
    }

    /// Returns whether a thing can be hurt, or has a `shoot` trigger.
    fn is_shootable(&self, id: ThingId) -> bool {
        let rules = &self.level.rules;
        let thing = &self.state.things[id];
        let has_shoot_trigger = || {
            let mut triggers = rules.triggers_at(TriggerSite::Thing(id)).iter();
            triggers.any(|&trigger| rules.triggers[trigger].activation == Some(Activation::Shoot))
        };
        thing.health > 0.0 || (thing.document_index.is_some() && has_shoot_trigger())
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
            self.hurt(victim, weapon.damage);
        }
    }

    /// Returns whether a straight line from `from` reaches a thing that appears to be at the point `at` and height `z`.
    pub(super) fn has_clear_line(
        &mut self,
        from: Location,
        at: Point,
        z: f64,
        thing: ThingId,
        blocking: Blocking,
    ) -> bool {
        let reach = (at - from.at).norm().max(self.level.tolerance());
        let aim = Aim { from, angle: degrees_of(at - from.at), slope: (z - from.z) / reach, reach };
        let scene = Scene { level: &self.level, state: &self.state };
        if self.cache.ray.cast(scene, aim, blocking).hit.is_some() {
            return false;
        }
        // The thing may appear at `at` only through a link that this line does not pass through. So check that the line
        // really ends at the thing, or at one of the copies that show it beyond a link.
        let (end, _) = self.cache.ray.location_at(reach);
        let mut copies = std::iter::once(&thing).chain(&self.state.things[thing].link_copies);
        copies.any(|&copy| {
            let copy = &self.state.things[copy];
            (copy.location.at - end.at).norm() < self.level.scale / 2.0 && copy.sectors.contains(&end.sector)
        })
    }
}
