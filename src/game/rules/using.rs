//! The use action: finds the door, switch or thing that the player or a creature can reach.
//!
//! The reach is measured in 3D, from the nearest point of the body's axis between its knees and its eyes. Fans of rays
//! are cast ahead from that axis, so they find a switch in a niche at any height, but none behind a barrier.

use super::World;
use crate::geometry::{Point, heading};
use crate::level::{
    Action, Activation, HeightRange, Location, MoverGroup, MovingPart, Opening, Side, ThingId, TriggerSite,
    USE_REACH_METRES,
};
use crate::query::{Aim, Blocking, PortalWalk, RayPath, RayStep, SectorRay};

/// A fan has one ray for each degree, up to this many degrees above and below the horizon.
const MAX_PITCH: i32 = 85;

/// The search for the nearest part of the level that has a `use` trigger.
struct UseSearch {
    reach: f64,
    /// The heights of the body's axis that the reach is measured from.
    axis: HeightRange,
    nearest: Option<(f64, TriggerSite)>,
}

impl World {
    /// Queues an event for the nearest wall, sector, panel or thing ahead that has a `use` trigger, and returns whether
    /// there was one.
    pub(super) fn use_ahead(&mut self, body: ThingId, eye: Location, angle: f64) -> bool {
        let mut ray = std::mem::take(&mut self.cache.ray);
        let site = self.site_ahead(&mut ray, body, eye, angle);
        self.cache.ray = ray;
        site.inspect(|&site| self.queue_event(site, Activation::Use, body)).is_some()
    }

    /// Returns the words that tell the player what the use key would do now, if it would do anything.
    pub(crate) fn use_hint(&self, ray: &mut RayPath) -> Option<&str> {
        let rules = &self.level.rules;
        let player = &self.game.player;
        let site = self.site_ahead(ray, player.thing, player.eye(), player.angle)?;
        let triggers = rules
            .triggers_at(site)
            .iter()
            .filter(|&&id| !self.game.triggers.spent[id])
            .map(|&id| &rules.triggers[id]);
        let mut responding = triggers.filter(|trigger| {
            let does_something = trigger.otherwise.is_some() || self.all_hold(&trigger.conditions);
            trigger.activation == Some(Activation::Use) && trigger.by_player && does_something
        });
        let trigger = responding.next()?;
        let is_door =
            |action: &Action| matches!(action, Action::Move(_, plan) if plan.part != MovingPart::Floor);
        let is_thing = matches!(site, TriggerSite::Thing(_) | TriggerSite::Spawn(_));
        let hint = match &trigger.hint {
            Some(hint) => hint,
            None if trigger.dialogue().is_some() => {
                if is_thing {
                    "Talk"
                } else {
                    "Read"
                }
            }
            None if trigger.actions.len() == 1 && trigger.actions.iter().all(is_door) => "Open",
            None => "Use",
        };
        Some(hint).filter(|hint| !hint.is_empty())
    }

    fn site_ahead(&self, ray: &mut RayPath, body: ThingId, eye: Location, angle: f64) -> Option<TriggerSite> {
        let reach = USE_REACH_METRES * self.level.scale + self.level.tolerance();
        let heights = self.state.things[body].body_heights();
        let axis = HeightRange { bottom: (heights.bottom + self.level.body.step).min(eye.z), top: eye.z };
        // A creature only uses what is in its way, so its rays are level, and the highest starts at the top of its head.
        let is_player = body == self.game.player.thing;
        let (max_pitch, top) = if is_player { (MAX_PITCH, eye.z) } else { (0, heights.top) };
        let mut search = UseSearch { reach, axis, nearest: None };
        for z in [top, axis.bottom.midpoint(top), axis.bottom] {
            for pitch in -max_pitch..=max_pitch {
                let from = Location { z, ..eye };
                let aim = Aim { from, angle, pitch: pitch.into(), reach: reach + axis.height() };
                let length = ray.cast(self.scene(), aim, Blocking::Shots).distance;
                for step in &ray.steps {
                    self.find_usable(step, length, |site, distance| search.offer(site, aim, distance));
                }
            }
        }

        // The slab or the sector that the body stands on is used only if nothing ahead can be.
        let slab = self.scene().slab_at(eye.sector, Side::Floor).map(TriggerSite::Slab);
        let sector = TriggerSite::Sector(self.level.sectors[eye.sector].whole);
        let own_sector = slab.into_iter().chain([sector]).find(|&site| self.is_usable(site));
        let at_any_height = || {
            (is_player && self.level.rules.uses_at_any_height).then(|| self.wall_ahead(eye, angle, reach))?
        };
        search.nearest.map(|(_, site)| site).or_else(at_any_height).or(own_sector)
    }

    /// Returns the first usable wall ahead as seen from above, looking through every opening that is not closed.
    fn wall_ahead(&self, eye: Location, angle: f64, reach: f64) -> Option<TriggerSite> {
        const MAX_PORTALS: usize = 64;
        let scene = self.scene();
        let mut walk = PortalWalk::new(scene.level, SectorRay::new(eye, heading(angle).push(0.0)));
        for _ in 0..MAX_PORTALS {
            let hit = walk.nearest_wall_ahead(scene.level, reach).filter(|hit| hit.distance <= reach)?;
            if self.is_usable(TriggerSite::Wall(hit.wall)) {
                return Some(TriggerSite::Wall(hit.wall));
            }
            let is_open = |opening: &&Opening| {
                !opening.is_mirror()
                    && scene.is_open_to_air(walk.ray.sector, opening, walk.ray.xy_at(hit.distance))
            };
            walk = walk.through(hit, scene.level.walls[hit.wall].openings.iter().find(is_open)?);
        }
        None
    }

    /// Passes each usable site that a ray touches in one sector to `found`, with its distance along the ray. The ray
    /// ends at `length`.
    fn find_usable(&self, step: &RayStep, length: f64, mut found: impl FnMut(TriggerSite, f64)) {
        let scene = self.scene();
        let tolerance = scene.level.tolerance();
        let far = step.far.min(length) + tolerance;
        for hit in step.ray.panels_crossed(scene, (step.near - tolerance).max(0.0), far) {
            let site = TriggerSite::Panel(hit.panel);
            if self.is_usable(site)
                && scene.state.panels[hit.panel].heights.contains(step.ray.at(hit.distance).z)
            {
                // The distance is shortened slightly, so that a panel which lies on a wall is chosen over that wall.
                found(site, (hit.distance - tolerance).max(0.0));
            }
        }
        for thing in scene.state.sectors[step.ray.sector].things.iter().map(|&id| &scene.state.things[id]) {
            if let Some(site) = scene.state.things[thing.original].trigger_site()
                && self.is_usable(site)
                && let Some(distance) = self.intersect_body(step, thing, length, 0.0)
            {
                found(site, distance);
            }
        }
        let Some(wall) = step.wall.filter(|_| step.far <= far) else { return };
        let Location { at, z, .. } = step.ray.location_at(step.far);
        if self.is_usable(TriggerSite::Wall(wall)) {
            found(TriggerSite::Wall(wall), step.far);
        }
        for &slab in scene.level.rules.slabs_behind(wall) {
            let site = TriggerSite::Slab(slab);
            let heights =
                self.destinations_when_used(site).fold(scene.state.prisms[slab].heights_at(at), include);
            if self.is_usable(site) && heights.contains(z) {
                found(site, step.far);
            }
        }
        if scene.level.walls[wall].is_slab_side {
            return;
        }
        for opening in scene.level.walls[wall].openings.iter().rev() {
            let site = TriggerSite::Sector(scene.level.sectors[opening.sector].whole);
            if self.is_usable(site) && self.usable_heights(opening, at).contains(z) {
                found(site, step.far);
            }
        }
    }

    fn is_usable(&self, site: TriggerSite) -> bool {
        let rules = &self.level.rules;
        let mut triggers = rules.triggers_at(site).iter();
        triggers.any(|&id| {
            rules.triggers[id].activation == Some(Activation::Use) && !self.game.triggers.spent[id]
        })
    }

    /// Returns the heights at which the sector behind an opening can be used: those that it occupies, and those that
    /// using it makes it move to. So a door is used by its face, and a lift is called from any storey that it serves.
    fn usable_heights(&self, opening: &Opening, point: Point) -> HeightRange {
        let now = self.state.heights_behind(opening, point);
        let z_offset = opening.link.as_ref().map_or(0.0, |link| link.transform.z_offset);
        let mut destinations = self
            .destinations_when_used(TriggerSite::Sector(self.level.sectors[opening.sector].whole))
            .map(|z| z - z_offset)
            .peekable();
        if now.height() <= 0.0 && destinations.peek().is_none() {
            // A closed sector that never opens is a solid block, and its whole side can be used.
            return opening.frame;
        }
        destinations.fold(include(now, now.bottom), include).intersection(opening.frame)
    }

    /// Yields the heights that a sector or a slab moves to because of its own triggers.
    fn destinations_when_used(&self, site: TriggerSite) -> impl Iterator<Item = f64> {
        let rules = &self.level.rules;
        let is_own = move |group: &MoverGroup| match site {
            TriggerSite::Slab(slab) => group.prisms == [slab],
            TriggerSite::Sector(sector) => !group.is_slab && group.sectors.binary_search(&sector).is_ok(),
            _ => false,
        };
        let actions = rules.triggers_at(site).iter().flat_map(|&id| &rules.triggers[id].actions);
        let moves = actions.filter_map(move |action| match *action {
            Action::Move(group, plan)
                if is_own(&rules.mover_groups[group]) && plan.part != MovingPart::Panels =>
            {
                Some((group, plan))
            }
            _ => None,
        });
        moves.flat_map(|(group, plan)| {
            [plan.to, plan.back].map(|target| self.resolve_height(group, plan, target))
        })
    }
}

/// Extends a range to a height.
fn include(range: HeightRange, z: f64) -> HeightRange {
    range.hull(HeightRange { bottom: z, top: z })
}

impl UseSearch {
    /// Considers a site that a ray touches at some distance along it.
    fn offer(&mut self, site: TriggerSite, aim: Aim, distance: f64) {
        let offset = aim.direction() * distance;
        let z = aim.from.z + offset.z;
        let beyond_axis = z - z.clamp(self.axis.bottom, self.axis.top);
        let distance = libm::hypot(offset.xy().norm(), beyond_axis);
        // Rounding differs from ray to ray, and must not decide between two sites that are equally near.
        if distance <= self.reach && self.nearest.is_none_or(|(nearest, _)| distance < nearest * (1.0 - 1e-9))
        {
            self.nearest = Some((distance, site));
        }
    }
}
