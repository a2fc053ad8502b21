//! Lets scenery fall when it loses what it stood on. Scenery that the map places in mid-air stays there.

use smallvec::SmallVec;

use super::World;
use super::player::GRAVITY;
use crate::level::{Location, TICK_SECONDS, ThingId};
use crate::query::Position;

impl World {
    /// Makes a piece of scenery fall until it lands. The player and creatures have gravity of their own.
    pub(super) fn start_falling(&mut self, id: ThingId) {
        let kind = &self.level.kinds[self.state.things[id].kind];
        let falls = id != self.game.player.thing && !kind.is_creature && !kind.hangs;
        if falls && self.game.actors.falling.iter().all(|&(other, _)| other != id) {
            self.game.actors.falling.push((id, 0.0));
        }
    }

    /// Makes the scenery that stands on a thing fall, because that thing is about to sink or vanish.
    pub(super) fn drop_what_stands_on(&mut self, id: ThingId) {
        let thing = &self.state.things[id];
        if thing.collision_radius == 0.0 {
            return;
        }
        let top = thing.body_heights().top + 0.05 * self.level.scale;
        let around = self.cylinder_of(id).clearance(self.scene(), thing.location);
        let resting = around.bodies_at(Position::Above).filter(|body| body.heights.bottom <= top);
        for above in resting.map(|body| body.thing).collect::<SmallVec<[ThingId; 2]>>() {
            self.start_falling(above);
        }
    }

    pub(super) fn run_falling(&mut self) {
        for (id, speed) in std::mem::take(&mut self.game.actors.falling) {
            let feet = self.state.things[id].location;
            let ground = self.cylinder_of(id).support(self.scene(), feet).bottom;
            if self.state.things[id].collision_radius == 0.0 || feet.z <= ground {
                continue;
            }
            let speed = speed + GRAVITY * self.level.scale * TICK_SECONDS;
            self.game.actors.falling.retain(|&(other, _)| other != id);
            self.game.actors.falling.push((id, speed));
            self.drop_what_stands_on(id);
            self.relocate(id, Location { z: (feet.z - speed * TICK_SECONDS).max(ground), ..feet });
        }
    }
}
