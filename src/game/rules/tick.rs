//! Runs one tick of the simulation: calls each subsystem in order, and applies the player's input.

use std::sync::Arc;

use super::player::CROUCH_FACTOR;
use super::state::LastMove;
use super::{Event, Input, Pose, World};
use crate::assets::Sound;
use crate::geometry::Transform;
use crate::level::{Flash, Location, Scene, SectorState, TICK_SECONDS, TICKS_PER_SECOND};

/// The wait after a death or an exit, so that a button which is still held down does not restart the map at once.
const RESTART_DELAY_TICKS: u64 = 60;
const STRIDE_METRES: f64 = 1.7;
/// A harmful floor deals its damage in portions, this many ticks apart.
const FLOOR_DAMAGE_TICKS: u64 = 30;

impl World {
    /// Advances the world by a sixtieth of a second. The same inputs always give the same states.
    pub fn tick(&mut self, input: &Input) -> &[Event] {
        self.begin_tick(input);
        if self.is_in_dialogue() {
            self.run_dialogue(input);
        } else if self.game.status.exited.is_none() {
            self.run_player(input);
            self.drain_powers();
            self.run_conveyors();
            self.run_creatures();
            self.run_projectiles();
            self.fire_triggers();
            self.run_movers();
            self.run_falling();
        }
        self.animate_lights();
        self.report_output();
        &self.output.reported_events
    }

    /// Reports the events and sounds since the previous tick, and reuses that tick's lists unless they are still shared.
    fn report_output(&mut self) {
        let output = &mut self.output;
        for (sound, _) in &mut output.sounds {
            if let Some(replacement) = self.level.presentation.replacement_for(sound) {
                *sound = replacement;
            }
        }
        std::mem::swap(Arc::make_mut(&mut output.reported_events), &mut output.events);
        std::mem::swap(&mut output.reported_sounds, &mut output.sounds);
        output.events.clear();
        output.sounds.clear();
    }

    /// Restarts the map if the player asks for that, and advances the clocks.
    fn begin_tick(&mut self, input: &Input) {
        self.game.ticks += 1;
        let ended_at = self.game.status.died.or(self.game.status.exited);
        let may_restart = ended_at.is_some_and(|ended_at| self.game.age >= ended_at + RESTART_DELAY_TICKS);
        if may_restart && (input.r#use || input.fire) {
            self.restart();
        }
        self.game.age += u64::from(!self.is_in_dialogue());
        self.state.seconds = self.game.age as f64 / f64::from(TICKS_PER_SECOND);
        self.game.last_move =
            LastMove { previous_eye: self.game.player.eye(), transform: Transform::IDENTITY };
    }

    fn run_player(&mut self, input: &Input) {
        if let Some(pose) = &input.go_to {
            self.go_to(pose);
        }
        self.game.player.look(input, self.game.options.shear);
        if self.game.status.died.is_some() {
            return self.game.player.tick_while_dead(Scene { level: &self.level, state: &self.state });
        }
        if self.game.player.may_be_embedded && !input.fly {
            self.free_player(self.level.body.height * CROUCH_FACTOR);
        }
        let thing = self.game.player.thing;
        let from = self.game.player.feet;
        let scene = Scene { level: &self.level, state: &self.state };
        let movement = self.game.player.tick(scene, input);
        self.game.last_move.transform = movement.transform;
        self.place_player_thing();
        self.report_movement(thing, &movement);
        if !input.fly {
            self.touch_floor(from);
        }
        self.pick_up(&movement, self.game.player.feet);
        if self.game.status.died.is_some() {
            return;
        }
        self.game.status.has_used = input.r#use
            && (self.game.status.has_used
                || self.use_ahead(thing, self.game.player.eye(), self.game.player.angle));
        self.handle_weapon(input);
    }

    fn go_to(&mut self, pose: &Pose) {
        let sector_before = self.game.player.feet.sector;
        if let Err(error) = self.place(pose) {
            log::warn!("tick {}: {error}", self.game.ticks);
        } else if self.game.player.feet.sector != sector_before {
            self.enter(self.game.player.thing, Some(sector_before), self.game.player.feet.sector);
        }
    }

    /// Plays footsteps and applies the floor's damage, if the player is standing on the floor.
    fn touch_floor(&mut self, from: Location) {
        let feet = self.game.player.feet;
        let sector = &self.state.sectors[feet.sector];
        let damage = sector.damage * FLOOR_DAMAGE_TICKS as f64 / f64::from(TICKS_PER_SECOND);
        // On a slope, the body rests on the uphill edge of its base, so its centre is above the floor.
        let floor = sector.floor.plane;
        let height_above_floor = feet.z - floor.at(feet.at) - floor.gradient.norm() * self.level.body.radius;
        if height_above_floor > self.level.tolerance() {
            return;
        }
        let carried = self.game.player.drift(self.scene()) * TICK_SECONDS;
        let distance = (feet.at - self.game.last_move.transform.point(from.at)).norm();
        let distance = distance.min((distance - carried.norm()).abs());
        let strides_before = self.game.status.walked;
        self.game.status.walked += distance / (STRIDE_METRES * self.level.scale);
        if self.game.status.walked.floor() > strides_before.floor() {
            self.output.sounds.push((Sound::Step, None));
        }
        let is_shielded = self.active_powers().any(|power| power.shields_from_floors);
        if damage > 0.0 && !is_shielded && self.game.age.is_multiple_of(FLOOR_DAMAGE_TICKS) {
            self.deal_damage(self.game.player.thing, damage);
        }
    }

    fn animate_lights(&mut self) {
        let min_brightness = self.min_brightness();
        let state = &mut *self.state;
        state.flashes.retain(|flash| state.seconds < flash.start + Flash::SECONDS);
        let update = |sector: &mut SectorState| {
            sector.brightness = sector.light.brightness_at(state.seconds).max(min_brightness);
        };
        let was_brightened = std::mem::replace(&mut self.game.status.is_brightened, min_brightness > 0.0);
        if was_brightened || min_brightness > 0.0 {
            state.sectors.iter_mut().for_each(update);
        } else {
            self.cache.animated_lights.iter().for_each(|&sector| update(&mut state.sectors[sector]));
        }
    }
}
