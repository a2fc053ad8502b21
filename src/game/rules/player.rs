//! Moves the player's body in response to input: walking, jumping, crouching, falling and flying.

use serde::{Deserialize, Serialize};

use super::Input;
use crate::geometry::{Transform, Vector, heading, left_of, rotated};
use crate::level::{JUMP_METRES, Level, Location, Scene, SectorMotion, TICK_SECONDS, ThingId};
use crate::query::{Cylinder, Movement};

/// The acceleration of gravity in metres per second squared.
pub const GRAVITY: f64 = 16.0;
/// The terminal velocity of a fall, in metres per second.
const MAX_FALL_SPEED: f64 = 50.0;
/// Running multiplies the player's speed by this factor.
const RUN_FACTOR: f64 = 2.0;
/// Crouching multiplies both the player's height and their speed by this factor.
pub const CROUCH_FACTOR: f64 = 0.55;
/// After a step or a crouch, the eye covers this fraction of the distance to its resting height in each tick.
const EYE_EASING: f64 = 0.22;
/// A sheared view looks wrong at steep angles, so with one the player cannot look further up or down than this.
const MAX_SHEARED_PITCH: f64 = 60.0;
/// A flying player can pass through a wall that is up to this thick.
const MAX_WALL_SKIP_METRES: f64 = 4.0;
/// The speed at which a dead player sinks to the floor, in metres per second.
const COLLAPSE_SPEED: f64 = 3.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Player {
    /// The player's entry in the level's list of things, which creatures, shots and movers interact with.
    pub thing: ThingId,
    pub feet: Location,
    pub angle: f64,
    pub pitch: f64,
    /// The upward speed in map units per second.
    vertical_speed: f64,
    /// The velocity of the player's own movement as seen from above, which a slippery floor keeps up.
    velocity: Vector,
    /// The body's current height, which is less than its full height while the player crouches.
    pub height: f64,
    /// The height of the eye above the feet. It follows steps and crouches gradually, so that the view does not jump.
    eye_height: f64,
    /// Whether the player got here without walking, and so may be inside something.
    pub may_be_embedded: bool,
}

fn finite_or_zero(value: f64) -> f64 {
    if value.is_finite() { value } else { 0.0 }
}

/// Returns the angle and the pitch that result from turning by an input.
pub fn look_direction(angle: f64, pitch: f64, input: &Input, is_sheared: bool) -> (f64, f64) {
    let max_pitch = if is_sheared { MAX_SHEARED_PITCH } else { 90.0 };
    // `rem_euclid` rounds a tiny negative angle up to 360, which the second remainder turns into 0.
    let angle = (angle + finite_or_zero(input.turn)).rem_euclid(360.0) % 360.0;
    let pitch = (pitch + finite_or_zero(input.pitch)).clamp(-max_pitch, max_pitch);
    (angle, pitch)
}

impl Player {
    pub fn new(level: &Level, thing: ThingId, feet: Location, angle: f64, pitch: f64) -> Self {
        let body = level.body;
        Self {
            thing,
            feet,
            angle,
            pitch,
            vertical_speed: 0.0,
            velocity: Vector::zeros(),
            height: body.height,
            eye_height: body.eye,
            may_be_embedded: true,
        }
    }

    pub fn eye(&self) -> Location {
        Location { z: self.feet.z + self.eye_height, ..self.feet }
    }

    pub fn look(&mut self, input: &Input, is_sheared: bool) {
        (self.angle, self.pitch) = look_direction(self.angle, self.pitch, input, is_sheared);
    }

    pub fn tick(&mut self, scene: Scene, input: &Input) -> Movement {
        let axes = Vector::new(input.forward, input.strafe).map(|axis| finite_or_zero(axis).clamp(-1.0, 1.0));
        // Moving diagonally is no faster than moving straight.
        let axes = axes.cap_magnitude(1.0);
        let speed = scene.level.body.speed * if input.run { RUN_FACTOR } else { 1.0 };
        let distance = speed * TICK_SECONDS;
        let movement = if input.fly {
            self.fly(scene, input, axes, distance)
        } else {
            self.walk(scene, input, axes * distance)
        };
        self.angle = movement.transform.angle(self.angle);
        movement
    }

    /// Runs a tick for a dead player, who sinks to the floor.
    pub fn tick_while_dead(&mut self, scene: Scene) {
        let heights = scene.state.sectors[self.feet.sector].heights_at(self.feet.at);
        let drop = COLLAPSE_SPEED * scene.level.scale * TICK_SECONDS;
        self.feet.z = (self.feet.z - drop).max(heights.bottom);
        let lowest_eye = scene.level.body.eye / 6.0;
        self.eye_height = (self.eye_height - drop).max(lowest_eye).min(heights.top - self.feet.z).max(0.0);
    }

    /// Converts a vector from the player's axes (forward, right) to the map's axes (east, north).
    fn on_map_axes(&self, local: Vector) -> Vector {
        let forward = heading(self.angle);
        forward * local.x - left_of(forward) * local.y
    }

    fn cylinder(&self, level: &Level) -> Cylinder {
        Cylinder { height: self.height, thing: Some(self.thing), ..Cylinder::of(&level.body) }
    }

    fn walk(&mut self, scene: Scene, input: &Input, local_travel: Vector) -> Movement {
        let level = scene.level;
        let body = level.body;
        let tolerance = level.tolerance();
        let before = self.cylinder(level).support(scene, self.feet);
        let z_before = self.feet.z;
        self.feet.z = self.feet.z.max(before.bottom);
        let is_on_ground = self.feet.z <= before.bottom + tolerance && self.vertical_speed <= 0.0;
        // Under a low ceiling the player stays crouched, so they can always move back out.
        let wanted_height = body.height * if input.crouch { CROUCH_FACTOR } else { 1.0 };
        self.height = wanted_height.min(before.top - self.feet.z).max(0.0);
        let is_crouched = self.height <= body.height * CROUCH_FACTOR;

        let cylinder = self.cylinder(level);
        let travel = self.on_map_axes(local_travel) * if is_crouched { CROUCH_FACTOR } else { 1.0 };
        let movement = self.travel_in_sector(scene, &cylinder, travel);
        let after = cylinder.support(scene, self.feet);
        if is_on_ground && input.jump {
            self.vertical_speed = (2.0 * GRAVITY * JUMP_METRES).sqrt() * level.scale;
        } else if is_on_ground && self.feet.z - after.bottom <= body.step + tolerance {
            // The player walks down stairs instead of falling from each step.
            self.feet.z = after.bottom;
        }
        // A stair moves the feet at once. The eye is held at its old height here, and `ease_eye` then lets it catch up.
        self.eye_height -= self.feet.z - z_before - movement.transform.z_offset;

        let new_speed =
            (self.vertical_speed - GRAVITY * level.scale * TICK_SECONDS).max(-MAX_FALL_SPEED * level.scale);
        let free_fall_z = self.feet.z + (self.vertical_speed + new_speed) / 2.0 * TICK_SECONDS;
        self.feet.z = free_fall_z.min(after.top - self.height).max(after.bottom);
        self.vertical_speed = if self.feet.z == free_fall_z { new_speed } else { 0.0 };

        self.ease_eye(level, after.top);
        movement
    }

    /// Moves the feet by `wanted`, as the sector's ice, mud, wind and conveyor change it.
    fn travel_in_sector(&mut self, scene: Scene, cylinder: &Cylinder, wanted: Vector) -> Movement {
        let motion = *scene.state.sectors[self.feet.sector].motion.as_deref().unwrap_or(&SectorMotion::NONE);
        let kept = libm::exp2(-TICK_SECONDS / motion.inertia);
        let own = wanted * motion.pace * (1.0 - kept) + self.velocity * TICK_SECONDS * kept;
        let travel = own + self.drift(scene) * TICK_SECONDS;
        let from = self.feet.at;
        let movement = cylinder.slide(scene, &mut self.feet, travel);

        // The player loses the part of their velocity that points into an obstacle.
        let [own, travel] = [own, travel].map(|vector| movement.transform.vector(vector));
        let refused = travel - (self.feet.at - movement.transform.point(from));
        let into_obstacle = refused.try_normalize(scene.level.tolerance() / 1000.0).unwrap_or_default();
        self.velocity = (own - into_obstacle * own.dot(&into_obstacle).max(0.0)) / TICK_SECONDS;
        movement
    }

    /// Returns the velocity at which wind and conveyors move the player.
    pub fn drift(&self, scene: Scene) -> Vector {
        let wind = scene.state.sectors[self.feet.sector].motion.as_ref().map(|motion| motion.wind);
        let conveyor =
            scene.conveyor_under(self.feet, scene.level.body.radius, &scene.state.things[self.thing].sectors);
        wind.unwrap_or_default() + conveyor.unwrap_or_default()
    }

    /// Takes over the movement of the player as they were before a silent teleport that has turned them by some degrees.
    pub fn keep_moving_like(&mut self, before: &Self, turn: f64) {
        let velocity = rotated(before.velocity, heading(turn));
        *self = Self { feet: self.feet, angle: self.angle, velocity, may_be_embedded: true, ..*before };
    }

    /// Moves the eye towards its resting height, and keeps it between the feet and the ceiling.
    fn ease_eye(&mut self, level: &Level, ceiling: f64) {
        let resting = level.body.eye * self.height / level.body.height;
        if (resting - self.eye_height).abs() < level.tolerance() / 10.0 {
            self.eye_height = resting;
        } else {
            self.eye_height += (resting - self.eye_height) * EYE_EASING;
        }
        let margin = (0.05 * level.scale).min(self.height / 20.0);
        self.eye_height = self.eye_height.min(ceiling - self.feet.z - margin).max(margin);
    }

    /// Moves a flying player in the direction that they look. Only a small cylinder around the eye collides, and the
    /// feet hang below the eye as far as the floor allows.
    fn fly(&mut self, scene: Scene, input: &Input, axes: Vector, distance: f64) -> Movement {
        let Scene { level, state } = scene;
        let radius = level.body.radius / 2.0;
        let cylinder = Cylinder { radius, height: 2.0 * radius, is_ghost: true, ..Cylinder::of(&level.body) };
        let start = self.eye();
        let pitch = heading(self.pitch);
        let heights = state.sectors[start.sector].heights_at(start.at);
        let z = (start.z - radius).min(heights.top - cylinder.height).max(heights.bottom);
        let mut base = Location { z, ..start };
        let travel = self.on_map_axes(Vector::new(axes.x * pitch.x, axes.y)) * distance;
        let mut movement = cylinder.slide(scene, &mut base, travel);

        let is_blocked = movement.transform == Transform::IDENTITY
            && (base.at - start.at).dot(&travel) < 0.25 * travel.norm_squared();
        if is_blocked && let Some(beyond) = find_room_beyond_wall(scene, &cylinder, base, travel) {
            movement.skipped = (beyond.sector != base.sector).then_some([base.sector, beyond.sector]);
            base = beyond;
        }

        let heights = cylinder.support(scene, base);
        let climb = (axes.x * pitch.y + f64::from(i8::from(input.jump) - i8::from(input.crouch))) * distance;
        let eye_z = (base.z + climb).min(heights.top - cylinder.height).max(heights.bottom) + radius;
        self.feet = Location { z: (eye_z - level.body.eye).max(heights.bottom), ..base };
        self.eye_height = eye_z - self.feet.z;
        self.vertical_speed = 0.0;
        self.may_be_embedded = true;
        self.height = self.height.min(heights.top - self.feet.z);
        movement
    }
}

/// Returns where a flying player comes out of a wall: the nearest place in the direction of `travel` where their
/// cylinder is clear of all walls.
fn find_room_beyond_wall(
    scene: Scene,
    cylinder: &Cylinder,
    from: Location,
    travel: Vector,
) -> Option<Location> {
    const SAMPLES: u32 = 32;
    let Scene { level, state } = scene;
    (1..=SAMPLES).find_map(|sample| {
        let offset =
            travel.normalize() * MAX_WALL_SKIP_METRES * level.scale * f64::from(sample) / f64::from(SAMPLES);
        let found = level.locate(state, from.at + offset, Some(from.z), None)?;
        let ceiling = state.sectors[found.sector].heights_at(found.at).top;
        let location = Location { z: found.z.min(ceiling - cylinder.height), ..found };
        cylinder.is_clear(scene, location).then_some(location)
    })
}
