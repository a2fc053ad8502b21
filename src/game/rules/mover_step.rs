//! Advances a moving floor, ceiling or door panel by one step, and works out what that does to the
//! things on it or in its way.

use smallvec::SmallVec;

use super::World;
use crate::level::{HeightRange, Location, MoverGroupId, MovingPart, ThingId};
use crate::query::Cylinder;

/// The player or a living creature near a mover, as measured before the mover's step: the floor-to-ceiling range around
/// its body, and the number of obstacles that it penetrated.
struct BodyBeforeStep {
    thing: ThingId,
    cylinder: Cylinder,
    support: HeightRange,
    obstacles: usize,
}

impl World {
    /// Moves a mover group's floors, ceilings or panels by `step`, together with the things that stand on them or hang
    /// from them. If that would squeeze the player or any living creatures, nothing moves, and their ids are returned.
    pub(super) fn try_mover_step(
        &mut self,
        group: MoverGroupId,
        part: MovingPart,
        step: f64,
    ) -> SmallVec<[ThingId; 2]> {
        let level = self.level.clone();
        let mut bodies = SmallVec::<[BodyBeforeStep; 4]>::new();
        let mut objects = SmallVec::<[ThingId; 16]>::new();
        for thing in self.things_near_group(group) {
            if self.is_living_body(thing) {
                let cylinder = self.cylinder_of(thing);
                let (support, obstacles) =
                    cylinder.clearance(self.scene(), self.state.things[thing].location);
                bodies.push(BodyBeforeStep { thing, cylinder, support, obstacles });
            } else {
                objects.push(thing);
            }
        }

        self.shift_part(group, part, step);
        let mut new_heights = SmallVec::<[(ThingId, f64); 16]>::new();
        let mut blockers = SmallVec::new();
        for body in &bodies {
            match self.body_height_after_step(body, part, step) {
                Some(z) => new_heights.push((body.thing, z)),
                None => blockers.push(body.thing),
            }
        }
        if !blockers.is_empty() {
            self.shift_part(group, part, -step);
            return blockers;
        }
        for thing in objects {
            if let Some(z) = self.object_height_after_step(thing, group, part, step) {
                new_heights.push((thing, z));
            }
        }
        for (thing, z) in new_heights {
            self.state.things[thing].location.z = z;
            self.state.update_sector_lists(&level.geometry, &level.kinds, thing);
            if thing == self.game.player.thing {
                self.game.player.feet.z = z;
            }
        }
        blockers
    }

    /// Returns the things in a mover group's sectors, and in the sectors that the group's panels can move through.
    fn things_near_group(&self, group: MoverGroupId) -> SmallVec<[ThingId; 16]> {
        let group = &self.level.rules.mover_groups[group];
        let sectors = group.sectors.iter().chain(group.panels.iter().flat_map(|panel| &panel.sectors));
        let mut things: SmallVec<[ThingId; 16]> = sectors
            .flat_map(|&sector| &self.state.sectors[sector].things)
            .map(|&thing| self.state.things[thing].original)
            .collect();
        things.sort_unstable();
        things.dedup();
        things
    }

    /// Returns the height of a body's feet once a mover has made its step, or `None` if the step squeezes the body.
    fn body_height_after_step(&self, body: &BodyBeforeStep, part: MovingPart, step: f64) -> Option<f64> {
        let tolerance = self.level.tolerance();
        let feet = self.state.things[body.thing].location;
        let mut z = feet.z.max(self.state.sectors[feet.sector].floor.plane.at(feet.at));
        if part != MovingPart::Floor {
            // A body in mid-air is pushed down, and counts as squeezed only once it is on the floor.
            z = (z - step.abs()).max(body.support.bottom).min(z);
        }
        let (support, obstacles) = body.cylinder.clearance(self.scene(), Location { z, ..feet });
        let needed_height = body.cylinder.height.min(body.support.height()) - tolerance / 1000.0;
        if obstacles > body.obstacles || support.height() < needed_height {
            return None;
        }
        let was_standing = feet.z <= body.support.bottom + tolerance;
        if was_standing {
            Some(support.bottom)
        } else {
            Some(feet.z.min(support.top - body.cylinder.height).max(support.bottom))
        }
    }

    /// Returns the new height of an object such as a pick-up or a corpse, or `None` if the mover does not carry it. A
    /// floor carries what stands on it, and a ceiling carries what hangs from it.
    fn object_height_after_step(
        &self,
        thing: ThingId,
        group: MoverGroupId,
        part: MovingPart,
        step: f64,
    ) -> Option<f64> {
        let thing = &self.state.things[thing];
        let feet = thing.location;
        if self.level.sectors[feet.sector].mover_group != Some(group) {
            return None;
        }
        if self.level.kinds[thing.kind].hangs {
            return (part != MovingPart::Floor).then_some(feet.z + step);
        }
        let floor = self.state.sectors[feet.sector].floor.plane.at(feet.at);
        let touches_floor = feet.z <= floor.max(floor - step) + self.level.tolerance();
        (part == MovingPart::Floor && touches_floor).then_some(floor)
    }

    /// Moves a mover group's floors, ceilings or panels by `step`, without carrying or colliding with any things.
    fn shift_part(&mut self, id: MoverGroupId, part: MovingPart, step: f64) {
        let group = &self.level.rules.mover_groups[id];
        match part {
            MovingPart::Floor => {
                for &sector in &group.sectors {
                    self.state.sectors[sector].floor.plane.height_at_origin += step;
                }
            }
            MovingPart::Ceiling => {
                for &sector in &group.sectors {
                    self.state.sectors[sector].ceiling.plane.height_at_origin += step;
                }
            }
            MovingPart::Panels => {
                let stored = &mut self.game.movers.panel_distances[id];
                *stored = (*stored + step).max(0.0);
                // Rounding errors must not leave a crack under a closed door.
                let distance = if *stored < self.level.epsilon() { 0.0 } else { *stored };
                for panel in &group.panels {
                    panel.place(&mut self.state.panels[panel.id], distance);
                }
            }
        }
    }
}
