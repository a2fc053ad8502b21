//! Searches for a way to a map's exit by trying moves on copies of the world, and prints the inputs for `sectorcast replay`.
//! It plays without creatures.
//!
//! ```sh
//! cargo run --release --example explorer freedoom1.wad E1M1 > tests/recordings/E1M1.json
//! ```

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::error::Error;
use std::rc::Rc;

use sectorcast::{Event, Input, Map, OpenOptions, PlayOptions, World};
use serde_json::{Value, json};

const STRIDE_TICKS: u32 = 4;
const LONGEST_WAIT_TICKS: u32 = 600;
/// More copies of the world than this are not kept; those that have done least go first.
const MOST_COPIES: usize = 1500;

/// The inputs so far, the last first.
struct Trail(Value, Option<Rc<Trail>>);

#[derive(Clone)]
struct Attempt {
    world: World,
    trail: Option<Rc<Trail>>,
    /// The triggers that have gone off and the keys that it has. The more, the sooner it is tried.
    deeds: Rc<BTreeSet<String>>,
    /// How often it has waited on this spot.
    waits: u8,
    moved_at: u64,
    has_won: bool,
}

impl Attempt {
    /// Holds an input for some ticks, or with `is_waiting` until a mover comes to rest.
    fn hold(&mut self, input: &Input, ticks: u32, is_waiting: bool) {
        let mut held = 0;
        while held < ticks && !self.has_won {
            held += 1;
            let events = self.world.tick(input).to_vec();
            for event in &events {
                match event {
                    Event::Trigger { name, .. } => _ = Rc::make_mut(&mut self.deeds).insert(name.clone()),
                    Event::Take { kind, .. } if kind.contains("key") => {
                        _ = Rc::make_mut(&mut self.deeds).insert(kind.clone())
                    }
                    Event::Move { .. } => self.moved_at = self.world.ticks(),
                    _ => self.has_won |= matches!(event, Event::Exit { .. }),
                }
            }
            if is_waiting && events.iter().any(|event| matches!(event, Event::Rest { .. })) {
                break;
            }
        }
        let mut entry = json!({ "ticks": held, "forward": input.forward, "turn": input.turn, "run": input.run, "use": input.r#use });
        entry
            .as_object_mut()
            .into_iter()
            .for_each(|keys| keys.retain(|_, value| *value != json!(0.0) && *value != json!(false)));
        self.trail = Some(Rc::new(Trail(entry, self.trail.take())));
    }

    /// A stride each way, using what is there; and if anything is on the move, waiting for it.
    fn onward(&self) -> impl Iterator<Item = Self> {
        let strides = [0, 45, -45, 90, -90, 135, -135, 180].map(|turn| {
            let mut next = Self { waits: 0, ..self.clone() };
            let mut input = Input::default();
            input.forward = 1.0;
            input.run = true;
            input.turn = turn.into();
            next.hold(&input, 1, false);
            input.turn = 0.0;
            input.r#use = self.moved_at + 60 < self.world.ticks();
            next.hold(&input, STRIDE_TICKS - 1, false);
            next
        });
        let wait = (self.waits < 2 && self.world.ticks() < self.moved_at + u64::from(LONGEST_WAIT_TICKS))
            .then(|| {
                let mut next = Self { waits: self.waits + 1, ..self.clone() };
                next.hold(&Input::default(), LONGEST_WAIT_TICKS, true);
                next
            });
        strides.into_iter().chain(wait)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut options = OpenOptions::default();
    let mut play = PlayOptions::default();
    let path = arguments.next().ok_or("name a map, and for a WAD its level")?;
    options.level = arguments.next();
    play.peaceful = true;
    let map = Map::open_with(path, &options);
    let cell = 0.75 * map.document().and_then(|document| document.scale).unwrap_or(1.0);
    let first = Attempt {
        world: World::with_options(&map, &play)?,
        trail: None,
        deeds: Rc::default(),
        waits: 0,
        moved_at: 0,
        has_won: false,
    };
    let mut queues = BTreeMap::from([(0, VecDeque::from([first]))]);
    let mut seen = HashSet::new();
    while let Some(mut queue) = queues.last_entry() {
        let Some(attempt) = queue.get_mut().pop_front() else {
            queue.remove();
            continue;
        };
        for next in attempt.onward().filter(|next| next.world.count("health") > 0.0) {
            if next.has_won {
                let mut lines: Vec<String> =
                    std::iter::successors(next.trail.as_deref(), |trail| trail.1.as_deref())
                        .map(|trail| trail.0.to_string())
                        .collect();
                lines.reverse();
                println!("{{\"version\":1,\"peaceful\":true,\"inputs\":[\n{}\n]}}", lines.join(",\n"));
                return Ok(());
            }
            let is_timed = next.world.ticks() < next.moved_at + 60;
            if seen.insert((
                next.world.player_position().map(|part| (part / cell).floor() as i64),
                next.deeds.len(),
                next.waits,
                is_timed,
            )) {
                queues.entry(next.deeds.len()).or_default().push_back(next);
            }
        }
        while queues.len() > 1 && queues.values().map(VecDeque::len).sum::<usize>() > MOST_COPIES {
            queues.pop_first();
        }
    }
    Err("it found no way to an exit".into())
}
