//! Teleports the player or a creature, and makes sure that it never arrives inside anything.

use smallvec::SmallVec;

use super::placing::SIDESTEP_METRES;
use super::player::CROUCH_FACTOR;
use super::state::Cause;
use super::{Event, World};
use crate::assets::Sound;
use crate::geometry::Vector;
use crate::level::{Activation, Location, ThingId};
use crate::query::{Cylinder, Position};

impl World {
    /// Sends a body to a destination or to a free place beside it, and returns whether there was room for it.
    pub(super) fn teleport(&mut self, body: ThingId, to: Location, angle: Option<f64>) -> bool {
        let from = self.state.things[body].location;
        let to = Location { z: self.state.sectors[to.sector].floor.plane.at(to.at), ..to };
        let is_player = body == self.game.player.thing;
        let arrival = if is_player {
            self.make_room_for_player(to)
        } else {
            self.room_beside(&self.cylinder_of(body), to)
        };
        let Some(to) = arrival else { return false };

        // The teleport cuts the body's move short, so drop its events for the lines and sectors further
        // along that move.
        self.game.triggers.queue.retain(|later| {
            later.by != body || !matches!(later.activation, Activation::Cross | Activation::Enter)
        });
        if is_player {
            self.put_player(to, angle.unwrap_or(self.game.player.angle), self.game.player.pitch);
            self.output.events.push(Event::Teleport {});
        } else {
            let thing = &mut self.state.things[body];
            thing.draw_offset = Vector::zeros();
            thing.angle = angle.unwrap_or(thing.angle);
            self.relocate(body, to);
        }
        self.output.sounds.extend([(Sound::Teleport, Some(from)), (Sound::Teleport, Some(to))]);
        self.with_cause(Cause::TeleportArrival, |world| world.enter(body, None, to.sector));
        true
    }

    fn room_beside(&self, cylinder: &Cylinder, to: Location) -> Option<Location> {
        cylinder.free_place_beside(self.scene(), to, SIDESTEP_METRES * self.level.scale)
    }

    /// Returns where the player can arrive, standing or else crouching. If only bodies that can be killed are in the
    /// way and there is no room beside them, they die.
    fn make_room_for_player(&mut self, to: Location) -> Option<Location> {
        let standing =
            Cylinder { height: self.level.body.height, ..self.cylinder_of(self.game.player.thing) };
        let crouching = Cylinder { height: standing.height * CROUCH_FACTOR, ..standing };
        if let Some(free) = self.room_beside(&standing, to).or_else(|| self.room_beside(&crouching, to)) {
            return Some(free);
        }
        // In a space that is narrower than the player, overlapping its walls is the best that can be done.
        let without_things = standing.ignoring_things();
        let fallback = (!without_things.is_embedded(self.scene(), to)).then_some(to);
        let to = self.room_beside(&without_things, to).or(fallback)?;
        let around = standing.clearance(self.scene(), to);
        let in_the_way: SmallVec<[ThingId; 2]> =
            around.bodies_at(Position::Beside).map(|body| body.thing).collect();
        if in_the_way.iter().any(|&thing| self.state.things[thing].health <= 0.0) {
            return None;
        }
        for thing in in_the_way {
            self.deal_damage(thing, self.state.things[thing].health);
        }
        Some(to)
    }
}
