//! Advances a moving floor, ceiling or door panel by one step, and works out what that does to the
//! things on it or in its way.

use smallvec::SmallVec;

use super::World;
use crate::level::{HeightRange, Location, MoverGroupId, MovingPart, Side, ThingId, WhenBlocked};
use crate::query::{Cylinder, Position};

/// A solid thing near a mover, as measured before the mover's step.
struct BodyBeforeStep {
    thing: ThingId,
    feet: Location,
    cylinder: Cylinder,
    /// The free range of heights around the body, between floors, ceilings and other bodies.
    support: HeightRange,
    /// The number of walls, panels and other bodies that the body penetrated.
    obstacles: usize,
    /// The bodies underneath, each with the height of its top in this body's coordinates, and that of its feet.
    bodies_below: SmallVec<[(ThingId, f64, f64); 1]>,
}

impl World {
    /// Moves a mover group's floors, ceilings or panels by `step`, together with the things that stand on them or hang
    /// from them. If that would squeeze any bodies, nothing moves, and their ids are returned.
    pub(super) fn try_mover_step(
        &mut self,
        group: MoverGroupId,
        part: MovingPart,
        blocked: WhenBlocked,
        step: f64,
    ) -> SmallVec<[ThingId; 2]> {
        let (solid, objects): (SmallVec<[ThingId; 16]>, SmallVec<[ThingId; 16]>) = self
            .things_near_group(group, step)
            .into_iter()
            .partition(|&thing| self.is_in_way_of_movers(thing));
        let bodies = self.measure_stacks(solid, step);

        // The lowest body moves first, so that each of the others can rest on what is under it.
        self.shift_part(group, part, step);
        for body in &bodies {
            let z = self.body_height_after_step(body, group, part, step);
            self.relocate(body.thing, Location { z, ..body.feet });
        }
        let mut blockers = SmallVec::new();
        let is_rising_floor = part == MovingPart::Floor && step > 0.0 && blocked != WhenBlocked::Crush;
        for body in &bodies {
            if self.is_squeezed(body) && !(is_rising_floor && self.push_clear_of_ledge(body)) {
                blockers.push(body.thing);
            }
        }
        let shoved = self.shove_pick_ups(group, step, &objects).unwrap_or_else(|jammed| {
            blockers.push(jammed);
            SmallVec::new()
        });
        if !blockers.is_empty() {
            self.shift_part(group, part, -step);
            for body in &bodies {
                self.relocate(body.thing, body.feet);
            }
            return blockers;
        }

        for thing in objects {
            if let Some(z) = self.object_height_after_step(thing, group, part, step) {
                self.relocate(thing, Location { z, ..self.state.things[thing].location });
            }
        }
        for (thing, to) in shoved {
            self.relocate(thing, to);
        }
        blockers
    }

    pub(super) fn is_in_way_of_movers(&self, id: ThingId) -> bool {
        let thing = &self.state.things[id];
        self.is_living_body(id) || (thing.collision_radius > 0.0 && self.level.kinds[thing.kind].stops_movers)
    }

    /// Returns the things in a mover group's sectors, and those that the group's panels could touch after a step.
    fn things_near_group(&self, group: MoverGroupId, step: f64) -> SmallVec<[ThingId; 16]> {
        let group = &self.level.rules.mover_groups[group];
        let things_in =
            |&sector: &_| self.state.sectors[sector].things.iter().map(|&id| &self.state.things[id]);
        let mut things: SmallVec<[ThingId; 16]> =
            group.sectors.iter().flat_map(things_in).map(|thing| thing.original).collect();
        for panel in &group.panels {
            let segment = self.state.panels[panel.id].segment;
            for thing in panel.sectors.iter().flat_map(things_in) {
                if segment.distance(thing.location.at) <= self.level.kinds[thing.kind].radius + step.abs() {
                    things.push(thing.original);
                }
            }
        }
        things.sort_unstable();
        things.dedup();
        things
    }

    /// Measures some bodies and all that are stacked above them, and sorts them from the lowest up.
    fn measure_stacks(
        &self,
        mut things: SmallVec<[ThingId; 16]>,
        step: f64,
    ) -> SmallVec<[BodyBeforeStep; 4]> {
        let mut bodies = SmallVec::<[BodyBeforeStep; 4]>::new();
        while let Some(&thing) = things.get(bodies.len()) {
            let feet = self.state.things[thing].location;
            let mut cylinder = self.cylinder_of(thing);
            if !self.is_living_body(thing) {
                // Scenery climbs no stairs. It only needs to follow a floor that rises under its rim.
                cylinder.step = step.abs() + self.level.tolerance();
            }
            let around = cylinder.clearance(self.scene(), feet);
            for above in around.bodies_at(Position::Above) {
                if self.is_in_way_of_movers(above.thing) && !things.contains(&above.thing) {
                    things.push(above.thing);
                }
            }
            let below = around.bodies_at(Position::Below);
            let bodies_below = below
                .map(|body| (body.thing, body.heights.top, self.state.things[body.thing].location.z))
                .collect();
            let obstacles = around.obstacles.len();
            bodies.push(BodyBeforeStep {
                thing,
                feet,
                cylinder,
                support: around.support(),
                obstacles,
                bodies_below,
            });
        }
        bodies.sort_by(|a, b| a.feet.z.total_cmp(&b.feet.z));
        bodies
    }

    /// Returns the height of a body's feet once a mover has made its step.
    fn body_height_after_step(
        &self,
        body: &BodyBeforeStep,
        group: MoverGroupId,
        part: MovingPart,
        step: f64,
    ) -> f64 {
        let BodyBeforeStep { thing, feet, cylinder, .. } = *body;
        let is_living = self.is_living_body(thing);
        if !is_living && self.level.kinds[self.state.things[thing].kind].hangs {
            return self.object_height_after_step(thing, group, part, step).unwrap_or(feet.z);
        }
        let own_floor = self.state.sectors[feet.sector].floor.plane.at(feet.at);
        let mut z = feet.z.max(own_floor);
        if is_living && part != MovingPart::Floor {
            // A body in mid-air is pushed down, and counts as squeezed only once it is on the floor.
            z = (z - step.abs()).max(body.support.bottom).min(z);
        }
        let support = cylinder.ignoring_things().support(self.scene(), Location { z, ..feet });
        let tops =
            body.bodies_below.iter().map(|&(other, top, z)| top + self.state.things[other].location.z - z);
        let top_of_bodies = tops.fold(f64::NEG_INFINITY, f64::max);
        let ground = support.bottom.max(top_of_bodies);
        let was_standing = feet.z <= body.support.bottom + self.level.tolerance();
        match (is_living, was_standing) {
            (true, true) => ground,
            (true, false) => feet.z.min(support.top - cylinder.height).max(ground),
            // Scenery must not come to rest on a creature, which could walk away from under it. When a lift lowers
            // scenery onto a creature, the scenery keeps descending, so the two overlap and that blocks the lift.
            (false, true)
                if step < 0.0 && body.bodies_below.iter().any(|below| self.is_living_body(below.0)) =>
            {
                (feet.z + support.bottom.max(body.support.bottom + step) - body.support.bottom).max(own_floor)
            }
            (false, true) => (feet.z + ground - body.support.bottom).max(own_floor),
            (false, false) => feet.z.max(own_floor),
        }
    }

    /// Returns whether a mover's step has left a body in more obstacles than before, or with too little headroom.
    fn is_squeezed(&self, body: &BodyBeforeStep) -> bool {
        let feet = self.state.things[body.thing].location;
        let around = body.cylinder.clearance(self.scene(), feet);
        let headroom = |support: HeightRange, z: f64| support.top - support.bottom.min(z);
        let needed =
            body.cylinder.height.min(headroom(body.support, body.feet.z)) - self.level.tolerance() / 1000.0;
        around.obstacles.len() > body.obstacles || headroom(around.support(), feet.z) < needed
    }

    /// Moves a body sideways if a rising floor would catch only its rim under a neighbouring ceiling. Returns
    /// whether the body now fits.
    fn push_clear_of_ledge(&mut self, body: &BodyBeforeStep) -> bool {
        let feet = self.state.things[body.thing].location;
        let around = body.cylinder.clearance(self.scene(), feet);
        let is_caught_by_level = around.bodies.iter().all(|other| other.position == Position::Below);
        let beside = is_caught_by_level
            .then(|| body.cylinder.free_place_beside(self.scene(), feet, body.cylinder.radius))
            .flatten();
        let Some(beside) = beside.filter(|beside| beside.sector == feet.sector) else { return false };
        self.relocate(body.thing, beside);
        self.start_falling(body.thing);
        true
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
        if self.level.rules.mover_groups[group].sectors.binary_search(&feet.sector).is_err() {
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
            MovingPart::Floor => group.raise(&self.level, &mut self.state, Side::Floor, step),
            MovingPart::Ceiling => group.raise(&self.level, &mut self.state, Side::Ceiling, step),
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
