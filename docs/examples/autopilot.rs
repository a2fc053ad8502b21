//! Plays a map along a route, fights what it meets, and prints the inputs for `sectorcast replay`.
//!
//! ```sh
//! cargo run --example autopilot maps/demo.json tests/recordings/demo.route.json > tests/recordings/demo.json
//! ```

use std::error::Error;

use sectorcast::{Event, Input, Map, ThingView, World};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    Go([f64; 2]),
    Use([f64; 2]),
    Shoot([f64; 3]),
    Weapon(u32),
    /// Ticks.
    Wait(u32),
    /// Walks straight on for so many ticks, as through a link.
    Ahead(u32),
    /// Until an event reads so.
    Until(String),
}

const MOST_DEGREES_A_TICK: f64 = 5.0;
const PATIENCE_TICKS: u32 = 3600;

struct Pilot {
    world: World,
    inputs: Vec<Value>,
    events: Vec<Event>,
}

impl Pilot {
    fn tick(&mut self, input: &Input) {
        self.events = self.world.tick(input).to_vec();
        let keys = json!({ "forward": input.forward, "turn": input.turn, "pitch": input.pitch, "use": input.r#use, "fire": input.fire, "weapon": input.weapon });
        let is_said = |value: &Value| ![json!(0.0), json!(false), Value::Null].contains(value);
        let mut entry: Value = keys
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| is_said(value))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        entry["ticks"] = self.inputs.last().map_or(json!(1), |last| last["ticks"].clone());
        let is_same = self.inputs.pop_if(|last| *last == entry).is_some();
        entry["ticks"] = json!(if is_same { entry["ticks"].as_u64().unwrap_or(0) + 1 } else { 1 });
        self.inputs.push(entry);
    }

    /// The angle, the pitch and the distance of a point.
    fn bearing(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let [from_x, from_y, from_z] = self.world.camera().eye;
        let distance = (x - from_x).hypot(y - from_y);
        [(y - from_y).atan2(x - from_x).to_degrees(), (z - from_z).atan2(distance).to_degrees(), distance]
    }

    /// An input that turns towards a point, and whether it then faces it.
    fn face(&self, point: [f64; 3]) -> (Input, bool) {
        let [angle, pitch, _] = self.bearing(point);
        let camera = self.world.camera();
        let mut input = Input::default();
        let wanted = [(angle - camera.angle + 180.0).rem_euclid(360.0) - 180.0, pitch - camera.pitch];
        [input.turn, input.pitch] =
            wanted.map(|degrees| degrees.clamp(-MOST_DEGREES_A_TICK, MOST_DEGREES_A_TICK).round());
        (input, wanted.iter().all(|degrees| degrees.abs() <= MOST_DEGREES_A_TICK))
    }

    /// The middle of the nearest creature that is awake and in sight.
    fn foe(&self) -> Option<[f64; 3]> {
        let is_awake =
            |thing: &ThingView| thing.health > 0.0 && thing.doing.is_some_and(|doing| doing != "waiting");
        let reach = if self.world.weapon()? == "sword" { 2.0 } else { 14.0 };
        let middles = self
            .world
            .things()
            .filter(is_awake)
            .map(|thing| [thing.at[0], thing.at[1], thing.at[2] + 0.6 * thing.height]);
        let in_sight = middles.filter(|&middle| {
            let [angle, pitch, distance] = self.bearing(middle);
            let mut camera = self.world.camera();
            camera.angle = angle;
            camera.pitch = pitch;
            distance < reach && self.world.cast(&camera, 1)[0].distance > distance
        });
        in_sight.min_by(|a, b| self.bearing(*a)[2].total_cmp(&self.bearing(*b)[2]))
    }

    fn follow(&mut self, step: &Step) -> Result<(), String> {
        for tick in 0..PATIENCE_TICKS {
            let level = |[x, y]: [f64; 2]| [x, y, self.world.camera().eye[2]];
            let foe = self.foe();
            let (mut input, faces) = match (foe, step) {
                (Some(point), _) | (_, &Step::Shoot(point)) => self.face(point),
                (_, Step::Go(at) | Step::Use(at)) => self.face(level(*at)),
                _ => (Input::default(), true),
            };
            let mut is_done = faces && foe.is_none();
            match step {
                _ if foe.is_some() => input.fire = faces,
                Step::Go(at) => {
                    (input.forward, is_done) = (f64::from(faces), self.bearing(level(*at))[2] < 0.25)
                }
                Step::Use(_) => input.r#use = faces,
                Step::Shoot(_) => input.fire = faces,
                Step::Weapon(number) => input.weapon = Some(*number),
                Step::Wait(ticks) => is_done = tick >= *ticks,
                Step::Ahead(ticks) => (input.forward, is_done) = (1.0, tick >= *ticks),
                Step::Until(_) => is_done = false,
            }
            self.tick(&input);
            let is_awaited = |event: &Event| {
                matches!(event, Event::Exit { .. })
                    || matches!(step, Step::Until(words) if event.to_string() == *words)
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
        pilot.follow(step).map_err(|why| format!("step {index}: {why}"))?;
    }
    let lines: Vec<String> = pilot.inputs.iter().map(Value::to_string).collect();
    println!("{{\"version\":1,\"inputs\":[\n{}\n]}}", lines.join(",\n"));
    Ok(())
}
