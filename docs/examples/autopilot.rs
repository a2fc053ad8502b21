//! Plays a map along a given route, fights any creatures that it meets, and prints the inputs for `sectorcast
//! replay`.
//!
//! ```sh
//! cargo run --example autopilot maps/demo.json tests/recordings/demo.route.json > tests/recordings/demo.json
//! ```

use std::error::Error;

use sectorcast::{Event, Input, Map, ThingView, World};
use serde::Deserialize;
use serde_json::{Value, json};

/// One instruction in a route file.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    /// Walks to a point in the xy plane.
    Go([f64; 2]),
    /// Faces a point in the xy plane and presses the use key.
    Use([f64; 2]),
    /// Aims at a point and fires.
    Shoot([f64; 3]),
    /// Selects the weapon with this number.
    Weapon(u32),
    /// Stands still for this number of ticks.
    Wait(u32),
    /// Walks straight ahead for this number of ticks, for example through a link (a portal to
    /// a distant wall).
    Ahead(u32),
    /// Waits for an event whose text equals this string.
    Until(String),
}

const MAX_DEGREES_PER_TICK: f64 = 5.0;
/// The number of ticks after which an unfinished step counts as stuck.
const STEP_TIMEOUT_TICKS: u32 = 3600;

struct Pilot {
    world: World,
    /// The inputs recorded so far, run-length encoded.
    inputs: Vec<Value>,
    /// The events of the latest tick.
    events: Vec<Event>,
}

impl Pilot {
    /// Advances the world by one tick, and records the input.
    fn tick(&mut self, input: &Input) {
        self.events = self.world.tick(input).to_vec();
        let keys = json!({
            "forward": input.forward,
            "turn": input.turn,
            "pitch": input.pitch,
            "use": input.r#use,
            "fire": input.fire,
            "weapon": input.weapon,
        });
        let is_set = |value: &Value| ![json!(0.0), json!(false), Value::Null].contains(value);
        let mut entry: Value = keys
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| is_set(value))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        // If the input repeats the previous entry, merge the two by adding a tick to that entry.
        entry["ticks"] = self.inputs.last().map_or(json!(1), |last| last["ticks"].clone());
        let is_same = self.inputs.pop_if(|last| *last == entry).is_some();
        entry["ticks"] = json!(if is_same { entry["ticks"].as_u64().unwrap_or(0) + 1 } else { 1 });
        self.inputs.push(entry);
    }

    /// Returns the angle and pitch in degrees from the player's eye to a point, and the horizontal distance
    /// to it.
    fn bearing(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let [from_x, from_y, from_z] = self.world.camera().eye;
        let distance = (x - from_x).hypot(y - from_y);
        [(y - from_y).atan2(x - from_x).to_degrees(), (z - from_z).atan2(distance).to_degrees(), distance]
    }

    /// Returns an input that turns towards a point, and whether that turn is enough to face the point.
    fn face(&self, point: [f64; 3]) -> (Input, bool) {
        let [angle, pitch, _] = self.bearing(point);
        let camera = self.world.camera();
        let mut input = Input::default();
        let remaining = [(angle - camera.angle + 180.0).rem_euclid(360.0) - 180.0, pitch - camera.pitch];
        [input.turn, input.pitch] =
            remaining.map(|degrees| degrees.clamp(-MAX_DEGREES_PER_TICK, MAX_DEGREES_PER_TICK).round());
        (input, remaining.iter().all(|degrees| degrees.abs() <= MAX_DEGREES_PER_TICK))
    }

    /// Returns the aim point on the nearest creature that is awake, in range and visible, if there is one.
    fn nearest_enemy(&self) -> Option<[f64; 3]> {
        let is_awake =
            |thing: &ThingView| thing.health > 0.0 && thing.doing.is_some_and(|doing| doing != "waiting");
        let range = if self.world.weapon()? == "sword" { 2.0 } else { 14.0 };
        let aim_points = self
            .world
            .things()
            .filter(is_awake)
            .map(|thing| [thing.at[0], thing.at[1], thing.at[2] + 0.6 * thing.height]);
        let in_sight = aim_points.filter(|&point| {
            let [angle, pitch, distance] = self.bearing(point);
            let mut camera = self.world.camera();
            camera.angle = angle;
            camera.pitch = pitch;
            distance < range && self.world.cast(&camera, 1)[0].distance > distance
        });
        in_sight.min_by(|a, b| self.bearing(*a)[2].total_cmp(&self.bearing(*b)[2]))
    }

    /// Runs one step of the route, pausing to fight any enemy in sight. An exit or a teleport also ends the
    /// step.
    fn run_step(&mut self, step: &Step) -> Result<(), String> {
        for tick in 0..STEP_TIMEOUT_TICKS {
            let at_eye_height = |[x, y]: [f64; 2]| [x, y, self.world.camera().eye[2]];
            let enemy = self.nearest_enemy();
            let (mut input, is_facing) = match (enemy, step) {
                (Some(point), _) | (_, &Step::Shoot(point)) => self.face(point),
                (_, Step::Go(at) | Step::Use(at)) => self.face(at_eye_height(*at)),
                _ => (Input::default(), true),
            };
            let mut is_done = is_facing && enemy.is_none();
            match step {
                _ if enemy.is_some() => input.fire = is_facing,
                Step::Go(at) => {
                    input.forward = f64::from(is_facing);
                    is_done = self.bearing(at_eye_height(*at))[2] < 0.25;
                }
                Step::Use(_) => input.r#use = is_facing,
                Step::Shoot(_) => input.fire = is_facing,
                Step::Weapon(number) => input.weapon = Some(*number),
                Step::Wait(ticks) => is_done = tick >= *ticks,
                Step::Ahead(ticks) => {
                    input.forward = 1.0;
                    is_done = tick >= *ticks;
                }
                Step::Until(_) => is_done = false,
            }
            self.tick(&input);
            let is_awaited = |event: &Event| {
                matches!(event, Event::Exit { .. })
                    || matches!(step, Step::Until(text) if event.to_string() == *text)
            };
            if is_done
                || self.events.iter().any(is_awaited)
                || self.events.iter().any(|event| matches!(event, Event::Teleport { .. }))
            {
                return Ok(());
            }
        }
        Err(format!("stuck at {:?} with health {}", self.world.player_position(), self.world.count("health")))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, map, route] = <[String; 3]>::try_from(std::env::args().collect::<Vec<_>>())
        .map_err(|_| "name a map and a route")?;
    let mut pilot = Pilot { world: World::new(&Map::open(map))?, inputs: Vec::new(), events: Vec::new() };
    for (index, step) in serde_json::from_slice::<Vec<Step>>(&std::fs::read(route)?)?.iter().enumerate() {
        pilot.run_step(step).map_err(|reason| format!("step {index}: {reason}"))?;
    }
    let lines: Vec<String> = pilot.inputs.iter().map(Value::to_string).collect();
    println!("{{\"version\":1,\"inputs\":[\n{}\n]}}", lines.join(",\n"));
    Ok(())
}
