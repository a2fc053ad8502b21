//! How the player's body answers to input: walking, jumping, crouching, falling and flying.

use serde::{Deserialize, Serialize};
use smallvec::smallvec;

use super::Input;
use crate::geometry::{Transform, Vector, heading, left_of};
use crate::level::{JUMP_METRES, Level, Location, Scene, TICK_SECONDS, ThingId};
use crate::query::{Cylinder, Movement};

/// The acceleration of gravity in metres per second squared.
pub const GRAVITY: f64 = 16.0;
/// In metres a second.
const FASTEST_FALL: f64 = 50.0;

const RUN: f64 = 2.0;
/// Of the body's height, and of its speed.
const CROUCH: f64 = 0.55;
/// The share of the way that the eye catches up each tick, after a step or a crouch.
const EYE_EASING: f64 = 0.22;
/// The picture is sheared, not turned, and looks wrong beyond this.
const STEEPEST_PITCH: f64 = 60.0;
/// The thickest wall that a flyer hops through, in metres.
const HOP_METRES: f64 = 4.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Player {
    /// What stands for the player among the things.
    pub thing: ThingId,
    pub feet: Location,
    pub angle: f64,
    pub pitch: f64,
    /// Units a second.
    rising: f64,
    /// As the body is now: less than the level's when it crouches.
    pub height: f64,
    /// Above the feet. It lags behind steps and crouches.
    eye: f64,
}

/// A number that is not finite counts as none.
fn finite(value: f64) -> f64 {
    if value.is_finite() { value } else { 0.0 }
}

/// The angle and pitch after an input.
pub fn look_direction(angle: f64, pitch: f64, input: &Input) -> (f64, f64) {
    let pitch = (pitch + finite(input.pitch)).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    ((angle + finite(input.turn)).rem_euclid(360.0) % 360.0, pitch)
}

impl Player {
    pub fn new(level: &Level, thing: ThingId, feet: Location, angle: f64, pitch: f64) -> Self {
        Self { thing, feet, angle, pitch, rising: 0.0, height: level.body.height, eye: level.body.eye }
    }

    pub fn eye(&self) -> Location {
        Location { z: self.feet.z + self.eye, ..self.feet }
    }

    pub fn tick(&mut self, scene: Scene, input: &Input) -> Movement {
        (self.angle, self.pitch) = look_direction(self.angle, self.pitch, input);
        let wish = Vector::new(finite(input.forward), finite(input.strafe)).map(|part| part.clamp(-1.0, 1.0));
        let speed = scene.level.body.speed * if input.run { RUN } else { 1.0 };
        let wish = wish.cap_magnitude(1.0);
        let pace = speed * TICK_SECONDS;
        let journey =
            if input.fly { self.fly(scene, input, wish, pace) } else { self.walk(scene, input, wish * pace) };
        self.angle = journey.transform.angle(self.angle);
        journey
    }

    /// The dead sink to the floor, and can only look round.
    pub fn slump(&mut self, scene: Scene, input: &Input) {
        (self.angle, self.pitch) = look_direction(self.angle, self.pitch, input);
        let gap = scene.state.sectors[self.feet.sector].heights_at(self.feet.at);
        let sinking = 3.0 * scene.level.scale * TICK_SECONDS;
        self.feet.z = (self.feet.z - sinking).max(gap.bottom);
        self.eye = (self.eye - sinking).max(scene.level.body.eye / 6.0).min(gap.top - self.feet.z).max(0.0);
    }

    /// From forward and rightward to east and north.
    fn on_map(&self, wish: Vector) -> Vector {
        heading(self.angle) * wish.x - left_of(heading(self.angle)) * wish.y
    }

    fn walk(&mut self, scene: Scene, input: &Input, wish: Vector) -> Movement {
        let body = scene.level.body;
        let scale = scene.level.scale;
        let near = scene.level.tolerance();
        let thing = self.thing;
        let shape = |height: f64| Cylinder { height, thing: Some(thing), ..Cylinder::of(&body) };
        let before = shape(self.height).support(scene, self.feet);
        let z_before = self.feet.z;
        self.feet.z = self.feet.z.max(before.bottom);
        let stands = self.feet.z <= before.bottom + near && self.rising <= 0.0;
        // A body stays as low as the ceiling makes it, so it can always get out of where it is.
        self.height =
            (body.height * if input.crouch { CROUCH } else { 1.0 }).min(before.top - self.feet.z).max(0.0);
        let is_crouched = self.height <= body.height * CROUCH;

        let travel = self.on_map(wish) * if is_crouched { CROUCH } else { 1.0 };
        let journey = shape(self.height).slide(scene, &mut self.feet, travel);
        let after = shape(self.height).support(scene, self.feet);
        if stands && input.jump {
            self.rising = (2.0 * GRAVITY * JUMP_METRES).sqrt() * scale;
        } else if stands && self.feet.z - after.bottom <= body.step + near {
            // Going down stairs, the feet stay on them.
            self.feet.z = after.bottom;
        }
        self.eye -= self.feet.z - z_before - journey.transform.z_offset;

        let slowed = (self.rising - GRAVITY * scale * TICK_SECONDS).max(-FASTEST_FALL * scale);
        let free = self.feet.z + (self.rising + slowed) / 2.0 * TICK_SECONDS;
        self.feet.z = free.min(after.top - self.height).max(after.bottom);
        self.rising = if self.feet.z == free { slowed } else { 0.0 };

        let resting = body.eye * self.height / body.height;
        self.eye = if (resting - self.eye).abs() < near / 10.0 {
            resting
        } else {
            self.eye + (resting - self.eye) * EYE_EASING
        };
        let margin = (0.05 * scale).min(self.height / 20.0);
        self.eye = self.eye.min(after.top - self.feet.z - margin).max(margin);
        journey
    }

    /// In flight the body is a small ball round the eye, and its feet trail as far below as there is room.
    fn fly(&mut self, scene: Scene, input: &Input, wish: Vector, pace: f64) -> Movement {
        let Scene { level, state } = scene;
        let size = level.body.radius / 2.0;
        let shape =
            Cylinder { radius: size, height: 2.0 * size, is_ghost: true, ..Cylinder::of(&level.body) };
        let start = self.eye();
        let tilt = heading(self.pitch);
        let gap = state.sectors[start.sector].heights_at(start.at);
        let mut ball = Location { z: (start.z - size).min(gap.top - shape.height).max(gap.bottom), ..start };
        let travel = self.on_map(Vector::new(wish.x * tilt.x, wish.y)) * pace;
        let mut journey = shape.slide(scene, &mut ball, travel);

        if journey.transform == Transform::IDENTITY
            && (ball.at - start.at).dot(&travel) < 0.25 * travel.norm_squared()
        {
            let beyond = (1..=32)
                .map(|part| ball.at + travel.normalize() * HOP_METRES * level.scale * f64::from(part) / 32.0);
            let landings = beyond.filter_map(|at| level.locate(state, at, Some(ball.z), None));
            let under_ceiling = |spot: Location| Location {
                z: spot.z.min(state.sectors[spot.sector].heights_at(spot.at).top - shape.height),
                ..spot
            };
            if let Some(landing) = landings.map(under_ceiling).find(|&spot| shape.is_clear(scene, spot)) {
                journey.entered = if landing.sector == start.sector {
                    smallvec![]
                } else {
                    smallvec![(None, landing.sector)]
                };
                ball = landing;
            }
        }
        let gap = shape.support(scene, ball);
        let climb = (wish.x * tilt.y + f64::from(i8::from(input.jump) - i8::from(input.crouch))) * pace;
        let eye = (ball.z + climb).min(gap.top - shape.height).max(gap.bottom) + size;
        self.feet = Location { z: (eye - level.body.eye).max(gap.bottom), ..ball };
        self.eye = eye - self.feet.z;
        self.rising = 0.0;
        self.height = self.height.min(gap.top - self.feet.z);
        journey
    }
}
