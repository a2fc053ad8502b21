//! Lets conveyors carry the things that stand on them. The player's own step takes care of the player.

use super::World;
use crate::level::{TICK_SECONDS, ThingId};
use crate::query::Cylinder;

impl World {
    pub(super) fn run_conveyors(&mut self) {
        let mut riders = std::mem::take(&mut self.cache.riders);
        let state = &*self.state;
        let things = self.cache.conveyors.iter().flat_map(|&sector| &state.sectors[sector].things);
        riders.extend(things.filter(|&&id| state.things[id].original == id && id != self.game.player.thing));
        riders.sort_unstable();
        riders.dedup();
        for id in riders.drain(..) {
            self.carry(id);
        }
        self.cache.riders = riders;
    }

    fn carry(&mut self, id: ThingId) {
        let level = self.level.clone();
        let thing = &self.state.things[id];
        let kind = &level.kinds[thing.kind];
        // A doll may have picked up a later rider, and its slot may then be empty or hold a copy beyond a link.
        let is_gone = thing.sectors.is_empty() || thing.original != id;
        if is_gone
            || thing.is_fixed
            || kind.hangs
            || (kind.flies && thing.health > 0.0)
            || self.is_in_flight(id)
        {
            return;
        }
        let Some(velocity) = self.scene().conveyor_under(thing.location, kind.radius, &thing.sectors) else {
            return;
        };
        let is_solid = thing.collision_radius > 0.0;
        let cylinder =
            Cylinder { max_drop: f64::INFINITY, thing: is_solid.then_some(id), ..self.cylinder_of(id) };
        if kind.is_doll && cylinder.is_wedged(self.scene(), thing.location) {
            return;
        }
        let mut feet = thing.location;
        let movement = cylinder.slide(self.scene(), &mut feet, velocity * TICK_SECONDS);
        if feet == thing.location {
            return;
        }
        // Only solid things fall by gravity, so the others are put on the ground. So is anything on a ramp.
        let ground = cylinder.support(self.scene(), feet).bottom;
        if !is_solid || feet.z - ground <= velocity.norm() * TICK_SECONDS {
            feet.z = ground;
        }
        self.state.things[id].angle = movement.transform.angle(self.state.things[id].angle);
        self.relocate(id, feet);
        if feet.z > ground {
            self.start_falling(id);
        }
        self.report_movement(id, &movement);
        if kind.is_doll {
            self.pick_up(&movement, feet);
        }
    }
}
