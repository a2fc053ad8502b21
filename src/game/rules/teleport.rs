//! Teleports the player or a creature, and makes sure that it never arrives inside anything.

use smallvec::SmallVec;

use super::placing::SIDESTEP_METRES;
use super::player::CROUCH_FACTOR;
use super::state::Cause;
use super::{Event, World};
use crate::assets::Sound;
use crate::geometry::{Vector, heading, rotated};
use crate::level::{Activation, ItemId, Location, TeleportStyle, ThingId};
use crate::query::{Cylinder, NearbyBody, Position, move_point};

impl World {
    /// Sends a body to a destination or to a free place beside it, and returns whether there was room for it.
    pub(super) fn teleport(&mut self, body: ThingId, to: Location, style: TeleportStyle) -> bool {
        let from = self.state.things[body].location;
        let to = self.aim_teleport(from, to, style);
        let is_player = body == self.game.player.thing;
        let arrival = if is_player {
            self.make_room_for_player(to, style.kills)
        } else {
            self.room_beside(&self.cylinder_of(body), to)
        };
        let Some(to) = arrival else { return false };

        // The teleport cuts the body's move short, so drop its events for the lines and sectors further
        // along that move.
        self.game.triggers.queue.retain(|later| {
            later.by != body || !matches!(later.activation, Activation::Cross | Activation::Enter)
        });
        let facing = if is_player { self.game.player.angle } else { self.state.things[body].angle };
        let angle = style.angle.unwrap_or((facing + style.turn).rem_euclid(360.0));
        if is_player {
            let before = self.game.player;
            self.put_player(to, angle, before.pitch);
            if style.is_silent {
                self.game.player.keep_moving_like(&before, angle - facing);
                self.game.last_move.previous_eye = self.game.player.eye();
            }
            self.output.events.push(Event::Teleport {});
        } else {
            let thing = &mut self.state.things[body];
            thing.draw_offset = Vector::zeros();
            thing.angle = angle;
            self.relocate(body, to);
            if style.is_silent {
                self.start_falling(body);
            }
        }
        if !style.is_silent {
            self.output.sounds.extend([(Sound::Teleport, Some(from)), (Sound::Teleport, Some(to))]);
        }
        self.with_cause(Cause::TeleportArrival, |world| world.enter(body, None, to.sector));
        true
    }

    /// Returns where a body that is at `from` arrives if nothing is in its way.
    fn aim_teleport(&self, from: Location, to: Location, style: TeleportStyle) -> Location {
        let floor_under = |place: Location| self.state.sectors[place.sector].floor.plane.at(place.at);
        let offset_from = |entrance| {
            let target = to.at + rotated(from.at - entrance, heading(style.turn));
            Some(move_point(self.scene(), to, target, floor_under(to) + self.level.body.step)?.location)
        };
        let to = style.from.and_then(offset_from).unwrap_or(to);
        let height = if style.is_silent { from.z - floor_under(from) } else { 0.0 };
        Location { z: floor_under(to) + height, ..to }
    }

    fn room_beside(&self, cylinder: &Cylinder, to: Location) -> Option<Location> {
        cylinder.free_place_beside(self.scene(), to, SIDESTEP_METRES * self.level.scale)
    }

    /// Returns where the player can arrive, standing or else crouching. If only bodies that can be killed are in the
    /// way, they die if the teleport `kills`, or if there is no room beside them.
    fn make_room_for_player(&mut self, to: Location, kills: bool) -> Option<Location> {
        let standing =
            Cylinder { height: self.level.body.height, ..self.cylinder_of(self.game.player.thing) };
        let crouching = Cylinder { height: standing.height * CROUCH_FACTOR, ..standing };
        let around = standing.clearance(self.scene(), to);
        let is_mortal = |body: &NearbyBody| self.state.things[body.thing].health > 0.0;
        let is_telefrag = kills
            && around.bodies_at(Position::Beside).any(is_mortal)
            && around.bodies_at(Position::Beside).all(is_mortal);
        if !is_telefrag
            && let Some(free) = self.room_beside(&standing, to).or_else(|| self.room_beside(&crouching, to))
        {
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
            // Twice the player's health is enough to kill them through a doll, unless their armour takes more than half.
            let health = if self.stands_for_player(thing) {
                2.0 * self.count_of(ItemId::HEALTH)
            } else {
                self.state.things[thing].health
            };
            self.deal_damage(thing, health);
        }
        Some(to)
    }
}
