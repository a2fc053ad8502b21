//! A dungeon crawler on the public API alone. Find the stairs on each floor, and beware of the lurkers: they move only
//! while you look away. R or the right button casts a flare, which stuns those that you can see.
//!
//! ```sh
//! cargo run --release --example crawler
//! ```

use std::collections::{BTreeMap, BTreeSet};

use sectorcast::{
    Canvas, Error, Event, FileSource, Game, GameResult, Image, Keys, Map, Sound, TICKS_PER_SECOND,
    ThingHandle, Window, World,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The number of rooms along each side of a floor, and the distance between their centres.
const ROOMS: i32 = 3;
const SPACING: f64 = 12.0;
const SECOND: u64 = TICKS_PER_SECOND as u64;
const LURKER_HEALTH: f64 = 40.0;
const FLARE_TICKS: u64 = SECOND;
const GOLD: [u8; 4] = [240, 192, 96, 255];
const SHADE: [u8; 4] = [10, 12, 20, 200];

type Cell = (i32, i32);

struct Crawler {
    progress: Progress,
    flare_sound: Sound,
    flare_icon: Image,
}

/// What a saved game holds beside the world.
#[derive(Default, Serialize, Deserialize)]
struct Progress {
    seed: u64,
    depth: u64,
    lurkers: BTreeMap<ThingHandle, Lurker>,
    visited: BTreeSet<String>,
    /// The room that a flare is lighting, its usual light, and the tick at which the flare goes out.
    flare: Option<(String, f64, u64)>,
}

#[derive(Default, Serialize, Deserialize)]
struct Lurker {
    is_awake: bool,
    /// The lurker does nothing before this tick.
    rests_until: u64,
    path: Vec<[f64; 2]>,
}

fn main() -> GameResult {
    let seed = std::env::args().nth(1).map_or(Ok(fastrand::u64(..1000)), |seed| seed.parse())?;
    let crawler = Crawler::new(seed)?;
    Window::new(floor(seed, 1))
        .key("flare", "R")
        .key("flare", "Mouse Right")
        .key("flare", "Pad Y")
        .run(crawler)
}

fn centre((x, y): Cell) -> [f64; 2] {
    [f64::from(x) * SPACING, f64::from(y) * SPACING]
}

/// Draws mossy flagstones.
fn moss() -> Image {
    let mut random = fastrand::Rng::with_seed(0);
    Image::from_fn(64, 64, |x, y| {
        let is_joint = y % 16 == 0 || (x + y / 16 * 8) % 32 == 0;
        let grey = 90 + random.u8(..24) + (y / 16 * 7 + (x + y / 16 * 8) / 32 * 11) as u8 % 20;
        if is_joint || random.u32(..16) > y % 16 + 11 {
            [40, 70 + random.u8(..30), 36, 255]
        } else {
            [grey, grey + 6, grey, 255]
        }
    })
}

/// Generates one floor: a maze of rooms, with the stairs in the room that is the longest walk from the start.
fn floor(seed: u64, depth: u64) -> Map {
    let mut random = fastrand::Rng::with_seed(seed + 1000 * depth);
    let mut sectors = Vec::new();
    let mut things = Vec::new();
    let mut seen = BTreeSet::from([(0, 0)]);
    let mut stack = vec![(0, 0)];
    let mut farthest = (0, (0, 0));
    let mut start_angle = None;
    while let Some(&(x, y)) = stack.last() {
        farthest = farthest.max((stack.len(), (x, y)));
        let is_new = |cell: &Cell| {
            (0..ROOMS).contains(&cell.0) && (0..ROOMS).contains(&cell.1) && !seen.contains(cell)
        };
        let neighbours: Vec<Cell> =
            [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(is_new).collect();
        let Some(next) = random.choice(neighbours) else {
            stack.pop();
            continue;
        };
        // The corridor runs from centre to centre, and `trim` cuts it back to the walls of the two rooms.
        let [[x0, y0], [x1, y1]] = [next.min((x, y)), next.max((x, y))].map(centre);
        let outline = json!({ "rect": [x0 - 1.0, y0 - 1.0, x1 + 1.0, y1 + 1.0] });
        sectors.push(json!({ "outline": outline, "trim": true, "ceiling": 2.4, "light": 0.2 }));
        start_angle.get_or_insert(if next.0 > x { 0 } else { 90 });
        seen.insert(next);
        stack.push(next);
    }

    for cell in seen {
        let [x, y] = centre(cell);
        let half = f64::from(random.u8(3..=5));
        let outline = json!({ "rect": [x - half, y - half, x + half, y + half] });
        let pillar = json!({ "circle": [x - half / 2.0, y + half / 2.0], "radius": 0.4 });
        sectors.push(
            json!({ "id": format!("room {} {}", cell.0, cell.1), "outline": outline, "holes": [pillar] }),
        );
        things.push(json!({ "kind": "brazier", "at": [x + half - 0.8, y + half - 0.8] }));
        things.push(json!({ "kind": random.choice(["coin", "coin", "potion"]), "at": [x + 2.0, y - 2.0] }));
    }
    sectors.push(json!({
        "id": "stairs", "outline": { "circle": centre(farthest.1), "radius": 0.8 },
        "floor": { "height": -0.3, "material": "portal" }, "trigger": { "exit": true },
    }));

    let map = json!({
        "name": format!("Floor {depth}"),
        "player": { "at": [0, 0], "angle": start_angle, "has": { "sword": 1 } },
        "hud": { "counters": "coins" },
        "materials": { "portal": { "texture": "water", "color": "#80c0ff", "glow": 1 } },
        "defaults": { "floor": "moss.png", "ceiling": { "height": 3.5, "material": "wood" }, "light": 0.3 },
        "kinds": {
            "brazier": { "light": { "color": "#ff9a48", "reach": 9, "effect": "flicker", "low": 0.8 } },
            "lurker": { "like": "spider", "controlled": true, "health": LURKER_HEALTH, "drops": "coin" },
        },
        "sectors": sectors,
        "things": things,
    });
    Map::from_json_with(map.to_string(), FileSource::default().with("moss.png", moss().to_png()))
}

impl Crawler {
    fn new(seed: u64) -> Result<Self, Error> {
        // The flare's sound is a rising whistle that fades out.
        let whistle = (0..11_025).map(|index| {
            let seconds = index as f32 / 22_050.0;
            (std::f32::consts::TAU * (500.0 + 900.0 * seconds) * seconds).sin()
                * (0.5 - seconds)
                * (seconds * 100.0).min(1.0)
        });
        Ok(Self {
            progress: Progress { seed, depth: 1, ..Progress::default() },
            flare_sound: Sound::from_samples(22_050, whistle)?,
            flare_icon: Image::built_in("fireball")?,
        })
    }

    fn cast_flare(&mut self, world: &mut World) -> Result<(), Error> {
        if self.progress.flare.is_some() || world.count("flares") < 1.0 {
            return Ok(());
        }
        world.set_count("flares", world.count("flares") - 1.0);
        world.play(&self.flare_sound);
        let room = world.player_sector().to_owned();
        self.progress.flare = Some((room.clone(), world.sector(&room)?.light, world.ticks() + FLARE_TICKS));
        for (&thing, lurker) in &mut self.progress.lurkers {
            if world.can_see(world.player(), thing)? {
                lurker.rests_until = world.ticks() + 4 * SECOND;
                world.set_sprite(thing, "spider-pain")?;
            }
        }
        Ok(())
    }

    fn fade_flare(&mut self, world: &mut World) -> Result<(), Error> {
        if let Some((room, usual, end)) = &self.progress.flare {
            let remaining = end.saturating_sub(world.ticks()) as f64 / FLARE_TICKS as f64;
            world.set_light(room, usual + (1.0 - usual) * remaining)?;
            self.progress.flare.take_if(|_| remaining == 0.0);
        }
        Ok(())
    }

    fn draw_map(&self, world: &World, canvas: &mut Canvas) {
        let cell = canvas.size()[1] / 24.0;
        let side = cell * f64::from(ROOMS);
        let corner = [canvas.size()[0] - side - cell, cell];
        let to_canvas = |[x, y]: [f64; 2]| {
            [corner[0] + (x / SPACING + 0.5) * cell, corner[1] + side - (y / SPACING + 0.5) * cell]
        };
        canvas.rect(corner, [side; 2], SHADE);
        for sector in world.sectors().filter(|sector| self.progress.visited.contains(sector.id)) {
            let [x, y] = to_canvas(sector.at);
            let size = cell * if sector.id.starts_with("room") { 0.7 } else { 0.3 };
            canvas.rect([x - size / 2.0, y - size / 2.0], [size; 2], [110, 120, 140, 255]);
        }
        let [x, y, _] = world.player_position();
        let [x, y] = to_canvas([x, y]);
        canvas.rect([x - cell / 10.0, y - cell / 10.0], [cell / 5.0; 2], GOLD);
    }
}

impl Lurker {
    fn act(&mut self, thing: ThingHandle, world: &mut World) -> Result<(), Error> {
        if world.ticks() < self.rests_until {
            return Ok(());
        }
        let [x, y, _] = world.thing(thing)?.at;
        let [player_x, player_y, _] = world.player_position();
        let from_player = (y - player_y).atan2(x - player_x).to_degrees();
        let is_in_sight = world.can_see(world.player(), thing)?;
        self.is_awake |= is_in_sight;

        if is_in_sight && (x - player_x).hypot(y - player_y) < 1.4 {
            self.rests_until = world.ticks() + SECOND;
            world.set_sprite(thing, "spider-attack")?;
            return world.hurt(world.player(), 8.0);
        }
        let is_watched = is_in_sight && (from_player - world.camera().angle).to_radians().cos() > 0.7;
        if is_watched || !self.is_awake {
            return world.set_sprite(thing, None);
        }

        if world.ticks().is_multiple_of(SECOND / 4) {
            self.path = world.path(thing, [player_x, player_y])?.unwrap_or_default();
        }
        if self.path.first().is_some_and(|next| (next[0] - x).hypot(next[1] - y) < 0.1) {
            self.path.remove(0);
        }
        if let Some(next) = self.path.first() {
            let heading = (next[1] - y).atan2(next[0] - x);
            let stride = 3.5 / SECOND as f64;
            world.face(thing, heading.to_degrees())?;
            world.move_thing(thing, [stride * heading.cos(), stride * heading.sin()])?;
            world.set_sprite(thing, "spider-walk")?;
        }
        Ok(())
    }
}

impl Game for Crawler {
    fn start(&mut self, world: &mut World) -> GameResult {
        let Progress { seed, depth, .. } = self.progress;
        self.progress = Progress { seed, depth, ..Progress::default() };
        let rooms = world
            .sectors()
            .filter(|sector| sector.id.starts_with("room") && sector.id != world.player_sector());
        let places: Vec<[f64; 2]> = rooms.map(|room| room.at).collect();
        for &[x, y] in places.iter().take(2 + depth as usize) {
            self.progress.lurkers.insert(world.spawn("lurker", [x + 1.5, y])?, Lurker::default());
        }
        Ok(world.apply(
            json!({ "give": { "flares": 2 }, "message": format!("Floor {depth}. Do not look away.") }),
        )?)
    }

    fn tick(&mut self, world: &mut World, keys: &Keys) -> GameResult {
        for event in &world.events() {
            if let Event::Die { thing, .. } = event {
                self.progress.lurkers.remove(thing);
            }
        }
        if world.has_ended() {
            return Ok(());
        }
        self.progress.visited.insert(world.player_sector().to_owned());
        if keys.pressed("flare") {
            self.cast_flare(world)?;
        }
        self.fade_flare(world)?;
        for (&thing, lurker) in &mut self.progress.lurkers {
            lurker.act(thing, world)?;
        }
        Ok(())
    }

    fn draw(&mut self, world: &World, canvas: &mut Canvas) {
        let size = canvas.size()[1] / 24.0;
        // Each lurker that is in view has a health bar over it.
        for lurker in self.progress.lurkers.keys().filter_map(|&thing| world.thing(thing).ok()) {
            let [x, y, z] = lurker.at;
            if let Some([x, y, depth]) = canvas.project([x, y, z + lurker.height + 0.3])
                && depth < canvas.depth([x, y]) + 0.1
            {
                canvas.rect([x - size, y], [2.0 * size, size / 5.0], SHADE);
                canvas.rect(
                    [x - size, y],
                    [2.0 * size * lurker.health / LURKER_HEALTH, size / 5.0],
                    [230, 70, 50, 255],
                );
            }
        }
        canvas.text([size, size], size, GOLD, &format!("Floor {}", self.progress.depth));
        for index in 0..world.count("flares") as u32 {
            canvas.image([size * (1.0 + 1.2 * f64::from(index)), 2.2 * size], [size; 2], &self.flare_icon);
        }
        self.draw_map(world, canvas);
    }

    fn next_map(&mut self, _: &World) -> GameResult<Option<Map>> {
        self.progress.depth += 1;
        Ok(Some(floor(self.progress.seed, self.progress.depth)))
    }

    fn save(&self) -> GameResult<Value> {
        Ok(serde_json::to_value(&self.progress)?)
    }

    fn load(&mut self, data: Value) -> GameResult {
        self.progress = serde_json::from_value(data)?;
        Ok(())
    }
}

#[test]
fn every_floor_is_valid_and_has_a_way_to_the_stairs() {
    for seed in 0..10 {
        let map = floor(seed, 1);
        assert_eq!(map.problems(), []);
        let world = World::new(&map).unwrap();
        assert!(world.path(world.player(), world.sector("stairs").unwrap().at).unwrap().is_some());
    }
}

#[test]
fn a_lurker_that_is_not_watched_comes_and_bites() -> GameResult {
    let mut crawler = Crawler::new(1)?;
    let mut world = World::new(&floor(1, 1))?;
    crawler.start(&mut world)?;
    crawler.progress.lurkers.values_mut().for_each(|lurker| lurker.is_awake = true);
    for _ in 0..20 * SECOND {
        world.tick(&sectorcast::Input::default().turn(2.0));
        crawler.tick(&mut world, &Keys::default())?;
    }
    assert!(world.count("health") < 100.0);
    Ok(())
}
