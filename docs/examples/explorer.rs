//! Searches for a route to a map's exit by trying moves on copies of the world, and prints the inputs for
//! `sectorcast replay`. The search plays without creatures.
//!
//! ```sh
//! cargo run --release --example explorer freedoom1.wad E1M1 > tests/recordings/E1M1.json
//! ```

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::error::Error;
use std::rc::Rc;

use sectorcast::{Event, Input, Map, OpenOptions, PlayOptions, World};
use serde_json::{Value, json};

/// The duration of one move in the search, in ticks.
const STRIDE_TICKS: u32 = 4;
const MAX_WAIT_TICKS: u32 = 600;
/// The limit on queued copies of the world. Above the limit, the copies with the least progress are dropped
/// first.
const MAX_COPIES: usize = 1500;

/// A linked list of the inputs so far, newest first. Search nodes share their common history.
struct History {
    input: Value,
    previous: Option<Rc<History>>,
}

/// One state in the search: a copy of the world, and the inputs that led to it.
#[derive(Clone)]
struct SearchNode {
    world: World,
    history: Option<Rc<History>>,
    /// The names of the triggers fired and the keys collected. Nodes with more progress are expanded first.
    progress: Rc<BTreeSet<String>>,
    /// The number of times in a row that the player has waited at this position.
    waits: u8,
    /// The tick at which a door, a lift or another mover last started to move.
    last_move_tick: u64,
    has_won: bool,
}

impl SearchNode {
    /// Holds an input for `ticks` ticks and records it. With `until_rest`, stops early when a mover comes to
    /// rest.
    fn hold(&mut self, input: &Input, ticks: u32, until_rest: bool) {
        let mut held = 0;
        while held < ticks && !self.has_won {
            held += 1;
            let events = self.world.tick(input).to_vec();
            for event in &events {
                match event {
                    Event::Trigger { name, .. } => _ = Rc::make_mut(&mut self.progress).insert(name.clone()),
                    Event::Take { kind, .. } if kind.contains("key") => {
                        _ = Rc::make_mut(&mut self.progress).insert(kind.clone())
                    }
                    Event::Move { .. } => self.last_move_tick = self.world.ticks(),
                    _ => self.has_won |= matches!(event, Event::Exit { .. }),
                }
            }
            if until_rest && events.iter().any(|event| matches!(event, Event::Rest { .. })) {
                break;
            }
        }
        let mut entry = json!({
            "ticks": held,
            "forward": input.forward,
            "turn": input.turn,
            "run": input.run,
            "use": input.r#use,
        });
        if let Some(keys) = entry.as_object_mut() {
            keys.retain(|_, value| *value != json!(0.0) && *value != json!(false));
        }
        self.history = Some(Rc::new(History { input: entry, previous: self.history.take() }));
    }

    /// Returns the successor nodes: a short run in each of eight directions, using whatever is in reach, and
    /// also a wait if a mover may still be moving.
    fn successors(&self) -> impl Iterator<Item = Self> {
        let strides = [0, 45, -45, 90, -90, 135, -135, 180].map(|turn| {
            let mut next = Self { waits: 0, ..self.clone() };
            let mut input = Input::default();
            input.forward = 1.0;
            input.run = true;
            input.turn = turn.into();
            next.hold(&input, 1, false);
            input.turn = 0.0;
            input.r#use = self.last_move_tick + 60 < self.world.ticks();
            next.hold(&input, STRIDE_TICKS - 1, false);
            next
        });
        let may_be_moving = self.world.ticks() < self.last_move_tick + u64::from(MAX_WAIT_TICKS);
        let wait = (self.waits < 2 && may_be_moving).then(|| {
            let mut next = Self { waits: self.waits + 1, ..self.clone() };
            next.hold(&Input::default(), MAX_WAIT_TICKS, true);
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
    let cell_size = 0.75 * map.document().and_then(|document| document.scale).unwrap_or(1.0);
    let first = SearchNode {
        world: World::with_options(&map, &play)?,
        history: None,
        progress: Rc::default(),
        waits: 0,
        last_move_tick: 0,
        has_won: false,
    };
    // There is one breadth-first queue for each count of fired triggers and collected keys. The queue with
    // the highest count is always served first.
    let mut queues = BTreeMap::from([(0, VecDeque::from([first]))]);
    let mut visited = HashSet::new();
    while let Some(mut queue) = queues.last_entry() {
        let Some(node) = queue.get_mut().pop_front() else {
            queue.remove();
            continue;
        };
        for next in node.successors().filter(|next| next.world.count("health") > 0.0) {
            if next.has_won {
                let mut lines: Vec<String> =
                    std::iter::successors(next.history.as_deref(), |history| history.previous.as_deref())
                        .map(|history| history.input.to_string())
                        .collect();
                lines.reverse();
                println!("{{\"version\":1,\"peaceful\":true,\"inputs\":[\n{}\n]}}", lines.join(",\n"));
                return Ok(());
            }
            let mover_just_started = next.world.ticks() < next.last_move_tick + 60;
            let grid_cell =
                next.world.player_position().map(|coordinate| (coordinate / cell_size).floor() as i64);
            if visited.insert((grid_cell, next.progress.len(), next.waits, mover_just_started)) {
                queues.entry(next.progress.len()).or_default().push_back(next);
            }
        }
        while queues.len() > 1 && queues.values().map(VecDeque::len).sum::<usize>() > MAX_COPIES {
            queues.pop_first();
        }
    }
    Err("it found no way to an exit".into())
}
