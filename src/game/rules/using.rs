//! The use action: finds the door, switch or thing that the player or a creature can reach.
//!
//! The reach is measured in 3D, from the nearest point of the body's axis between its knees and its eyes. A vertical
//! slice is swept ahead of the body, so it finds a switch in a niche at any height, but none behind a barrier.

use super::World;
use crate::geometry::{Point, Segment, heading};
use crate::level::{
    Action, Activation, HeightRange, Location, MovingPart, Opening, SectorId, ThingId, TriggerSite,
};
use crate::query::{Aim, Blocking, Slice, SlicePiece, has_clear_line};

const USE_REACH_METRES: f64 = 2.0;

/// The search for the nearest part of the level that has a `use` trigger.
struct UseSearch<'a> {
    world: &'a World,
    reach: f64,
    /// The heights of the body's axis that the reach is measured from.
    axis: HeightRange,
    nearest: Option<(f64, TriggerSite)>,
}

impl World {
    /// Queues an event for the nearest wall, sector, panel or thing ahead that has a `use` trigger, and returns whether
    /// there was one.
    pub(super) fn use_ahead(&mut self, body: ThingId, eye: Location, angle: f64) -> bool {
        let reach = USE_REACH_METRES * self.level.scale + self.level.tolerance();
        let feet = self.state.things[body].location.z;
        let axis = HeightRange { bottom: (feet + self.level.body.step).min(eye.z), top: eye.z };
        // A creature only uses what is in its way, so a door that has risen over its head no longer counts.
        let is_player = body == self.game.player.thing;
        let top = if is_player {
            eye.z + reach
        } else {
            feet + self.state.things[body].height + self.level.body.step
        };
        let heights = HeightRange { bottom: feet, top };
        let slice = Slice {
            from: eye,
            heights,
            direction: heading(angle),
            reach,
            blocking: Blocking::Shots,
            max_post_width: 0.0,
        };
        let mut search = UseSearch { world: self, reach, axis, nearest: None };
        slice.sweep(self.scene(), |piece| {
            search.try_panels(piece);
            search.try_things(piece);
            search.try_wall(piece);
        });

        // The body's own sector is used only if nothing ahead can be.
        let own_sector = Some(TriggerSite::Sector(eye.sector)).filter(|&site| self.is_usable(site));
        let Some(site) = search.nearest.map(|(_, site)| site).or(own_sector) else { return false };
        self.queue_event(site, Activation::Use, body);
        true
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
        let mut destinations = self.destinations_when_used(opening.sector).map(|z| z - z_offset).peekable();
        if now.height() <= 0.0 && destinations.peek().is_none() {
            // A closed sector that never opens is a solid block, and its whole side can be used.
            return opening.frame;
        }
        let include =
            |range: HeightRange, z: f64| HeightRange { bottom: range.bottom.min(z), top: range.top.max(z) };
        destinations.fold(include(now, now.bottom), include).intersection(opening.frame)
    }

    /// Yields the heights that a sector's floor or ceiling moves to because of the sector's own triggers.
    fn destinations_when_used(&self, sector: SectorId) -> impl Iterator<Item = f64> {
        let rules = &self.level.rules;
        let own_group = self.level.sectors[sector].mover_group;
        let actions =
            rules.triggers_at(TriggerSite::Sector(sector)).iter().flat_map(|&id| &rules.triggers[id].actions);
        let moves = actions.filter_map(move |action| match *action {
            Action::Move(group, plan) if Some(group) == own_group && plan.part != MovingPart::Panels => {
                Some((group, plan))
            }
            _ => None,
        });
        moves.flat_map(|(group, plan)| {
            [plan.to, plan.back].map(|target| self.resolve_height(group, plan, target))
        })
    }
}

impl UseSearch<'_> {
    /// Considers a site that is `distance` ahead and covers some heights, given in the coordinates of a piece's sector.
    fn offer(&mut self, site: TriggerSite, piece: &SlicePiece, distance: f64, heights: HeightRange) {
        let touched = piece.heights.intersection(heights.raised(-piece.z_offset));
        let vertical = (-touched.intersection(self.axis).height()).max(0.0);
        let distance = libm::hypot(distance, vertical);
        if touched.height() > 0.0
            && distance <= self.reach
            && self.nearest.is_none_or(|(nearest, _)| distance < nearest)
            && self.world.is_usable(site)
        {
            self.nearest = Some((distance, site));
        }
    }

    fn try_panels(&mut self, piece: &SlicePiece) {
        let scene = self.world.scene();
        let tolerance = scene.level.tolerance();
        for hit in piece.ray.panels_crossed(scene, (piece.near - tolerance).max(0.0), piece.far) {
            // The distance is shortened slightly, so that a panel which lies on a wall is chosen over that wall.
            let distance = (hit.distance - tolerance).max(0.0);
            self.offer(TriggerSite::Panel(hit.panel), piece, distance, scene.state.panels[hit.panel].heights);
        }
    }

    fn try_things(&mut self, piece: &SlicePiece) {
        let scene = self.world.scene();
        let line = Segment::new(piece.ray.xy_at(piece.near), piece.ray.xy_at(piece.far));
        for &id in &scene.state.sectors[piece.ray.sector].things {
            let thing = &scene.state.things[id];
            let site = TriggerSite::Thing(thing.original);
            if line.distance(thing.location.at) > scene.level.kinds[thing.kind].radius
                || scene.state.things[thing.original].document_index.is_none()
                || !self.world.is_usable(site)
            {
                continue;
            }
            // The part of the thing that the slice touches may be poking through a wall or a door.
            let distance = piece.near
                + line.fraction_at(thing.location.at).clamp(0.001, 0.999) * (piece.far - piece.near);
            let touched = piece.heights.raised(piece.z_offset).intersection(thing.body_heights());
            let hand =
                Location { z: touched.bottom.midpoint(touched.top), ..piece.ray.location_at(distance) };
            if has_clear_line(
                scene,
                Aim::between(hand, thing.location.at, hand.z),
                thing.original,
                Blocking::Shots,
            ) {
                self.offer(site, piece, distance, thing.body_heights());
            }
        }
    }

    fn try_wall(&mut self, piece: &SlicePiece) {
        let Some(wall) = piece.wall else { return };
        let scene = self.world.scene();
        let point = piece.ray.xy_at(piece.far);
        self.offer(TriggerSite::Wall(wall), piece, piece.far, scene.open_heights(piece.ray.sector, point));
        for opening in scene.level.walls[wall].openings.iter().rev() {
            let site = TriggerSite::Sector(opening.sector);
            if self.world.is_usable(site) {
                self.offer(site, piece, piece.far, self.world.usable_heights(opening, point));
            }
        }
    }
}
