//! Generates corridors in which storeys, slopes, arcs, movers and things meet, either whole or cut in two by a link.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::geometry::{Point, left_of};

/// The corridor runs east, and consists of this many bays of this length and width.
pub const BAYS: usize = 6;
pub const BAY_LENGTH: f64 = 4.0;
pub const WIDTH: f64 = 4.0;

/// Says where the corridor is cut, if it is. Everything east of the cut is turned, moved far away and raised.
#[derive(Clone, Copy)]
pub struct Cut(pub Option<f64>);

impl Cut {
    const ORIGIN: Point = Point::new(100.0, 50.0);
    const RISE: f64 = 7.0;

    /// Returns where a point and a height of the whole corridor are in the cut one.
    pub fn place(self, at: Point, z: f64) -> (Point, f64) {
        if self.is_beyond(at.x) { (Self::moved(at), z + Self::RISE) } else { (at, z) }
    }

    /// The inverse of [`place`](Self::place).
    pub fn restore(self, at: Point, z: f64) -> (Point, f64) {
        if at.y > Self::ORIGIN.y / 2.0 {
            ((-left_of(at - Self::ORIGIN)).into(), z - Self::RISE)
        } else {
            (at, z)
        }
    }

    pub fn turn(self, x: f64) -> f64 {
        if self.is_beyond(x) { 90.0 } else { 0.0 }
    }

    fn is_beyond(self, x: f64) -> bool {
        self.0.is_some_and(|cut| x > cut)
    }

    fn moved(at: Point) -> Point {
        Self::ORIGIN + left_of(at.coords)
    }
}

/// Builds the map's lists, one bay at a time. Its methods take coordinates within the current bay.
struct Builder {
    random: Rng,
    cut: Cut,
    /// The x of the current bay's west end in the whole corridor.
    west: f64,
    map: Value,
}

/// Returns a map, and the x at which it can be cut. The same seed gives the same corridor whether or not it is cut.
pub fn corridor(seed: u64, is_cut: bool, has_creatures: bool) -> (Value, Cut) {
    let mut random = Rng::with_seed(seed);
    let cut_x = BAY_LENGTH * random.usize(2..BAYS - 1) as f64;
    let map = json!({
        "player": { "at": [0.5, 0.5, 0], "health": 1e6, "has": { "pistol": 1, "bullets": 999 } },
        // Plain colours look the same however the corridor is turned.
        "materials": { "grey": { "color": "#808080", "glow": 1 }, "red": { "color": "#c02020", "glow": 1 }, "green": { "color": "#208020", "glow": 1 } },
        "kinds": { "crate": { "sprite": "barrel", "blocks": true, "height": 0.5 }, "target": { "sprite": "tree", "health": 1e6, "radius": 0.3 } },
        "sectors": [], "panels": [], "push_walls": [], "things": [], "triggers": {},
    });
    let mut builder = Builder { random, cut: Cut(is_cut.then_some(cut_x)), west: 0.0, map };
    for bay in 0..BAYS {
        builder.west = BAY_LENGTH * bay as f64;
        builder.add_bay(bay, has_creatures);
    }
    (builder.map, Cut(Some(cut_x)))
}

impl Builder {
    fn point(&self, x: f64, y: f64) -> [f64; 2] {
        let at = Point::new(self.west + x, y);
        if self.cut.is_beyond(self.west + 1.0) { Cut::moved(at).into() } else { at.into() }
    }

    fn height(&self, z: f64) -> f64 {
        self.cut.place(Point::new(self.west + 1.0, 0.0), z).1
    }

    fn between(&mut self, min: f64, max: f64) -> f64 {
        min + self.random.f64() * (max - min)
    }

    fn push(&mut self, list: &str, item: Value) {
        self.map[list].as_array_mut().unwrap().push(item);
    }

    fn rectangle(&self, [x0, y0, x1, y1]: [f64; 4]) -> Value {
        json!([self.point(x0, y0), self.point(x1, y0), self.point(x1, y1), self.point(x0, y1)])
    }

    /// Adds a sector, and returns it so that it can be given more keys.
    fn sector(&mut self, bounds: [f64; 4], floor: f64, ceiling: f64) -> &mut Value {
        let mut outline = self.rectangle(bounds);
        if self.cut.0 == Some(self.west + bounds[2]) {
            outline[1] = json!({ "at": outline[1], "link": "cut" });
        } else if self.cut.0 == Some(self.west + bounds[0]) {
            outline[3] = json!({ "at": outline[3], "id": "cut" });
        }
        let id = format!("s{}", self.map["sectors"].as_array().unwrap().len());
        let [floor, ceiling] = [(floor, "green"), (ceiling, "grey")]
            .map(|(z, material)| json!({ "height": self.height(z), "material": material }));
        self.push(
            "sectors",
            json!({ "id": id, "outline": outline, "floor": floor, "ceiling": ceiling, "walls": "red" }),
        );
        self.map["sectors"].as_array_mut().unwrap().last_mut().unwrap()
    }

    /// Adds a sector whose floor or ceiling moves back and forth for ever.
    fn machine(&mut self, bounds: [f64; 4], floor: f64, part: &str, to: f64) {
        let blocked = self.random.choice(["stop", "reopen", "crush"]).unwrap();
        let speed = self.between(1.0, 6.0);
        let id = self.sector(bounds, floor, 6.0)["id"].as_str().unwrap().to_owned();
        let movement = json!({ "target": id, part: self.height(to), "speed": speed, "wait": 0.5, "forever": true, "blocked": blocked });
        self.map["triggers"][&id] = json!({ "on": "start", "move": movement });
    }

    /// Adds a bay: a plain strip at each end, so that the corridor can be cut there, and a feature between them.
    fn add_bay(&mut self, bay: usize, has_creatures: bool) {
        let middle = [1.0, 0.0, 3.0, WIDTH];
        self.sector([0.0, 0.0, 1.0, WIDTH], 0.0, 6.0);
        self.sector([3.0, 0.0, 4.0, WIDTH], 0.0, 6.0);
        let mut floor = 0.0;
        let mut has_room = true;
        match self.random.u8(..9) {
            0 => {
                floor = self.between(-0.3, 0.3);
                self.sector(middle, floor, 4.0);
            }
            1 => {
                let slope =
                    json!({ "from": self.point(1.0, 0.0), "to": self.point(1.0, WIDTH), "rise": 0.9 });
                self.sector(middle, 0.0, 6.0)["floor"]["slope"] = slope;
                has_room = false;
            }
            2 => {
                self.sector(middle, 0.0, 2.2);
                self.sector(middle, 2.5, 6.0);
            }
            3 => self.machine(middle, 0.0, "floor", 2.5),
            4 => {
                floor = 2.5;
                self.machine(middle, floor, "floor", 0.0);
            }
            5 => self.machine(middle, 0.0, "ceiling", 0.0),
            6 => {
                self.sector(middle, 0.0, 3.0);
                let door = json!({ "wait": 0.5, "slides": self.random.bool(), "material": "grey" });
                self.push(
                    "panels",
                    json!({ "from": self.point(2.0, 0.0), "to": self.point(2.0, WIDTH), "door": door }),
                );
                has_room = false;
            }
            7 => {
                self.sector(middle, 0.0, 6.0);
                let travel = Point::from(self.point(0.0, 5.0)) - Point::from(self.point(0.0, 0.0));
                let id = format!("block{bay}");
                let outline = self.rectangle([1.5, 0.0, 2.5, 1.0]);
                self.push("push_walls", json!({ "id": id, "outline": outline, "move": [travel.x, travel.y], "material": "grey", "secret": false }));
                self.map["triggers"][&id] = json!({ "on": "start", "open": id });
            }
            _ => {
                let pillar = json!([{ "circle": self.point(2.0, 2.0), "radius": 0.5 }]);
                self.sector(middle, 0.0, 6.0)["holes"] = pillar;
                has_room = false;
            }
        }

        // The things stand where they overlap the strips' edges, and so the link, but never each other or a step.
        let mut spots = vec![
            (self.between(0.05, 0.5), self.between(1.4, 1.8), 0.0),
            (self.between(3.5, 3.95), self.between(2.8, 3.4), 0.0),
        ];
        if has_room {
            spots.push((self.between(1.5, 2.5), self.between(1.6, 3.4), floor));
        }
        let kinds = ["barrel", "crate", "coin", "target", "guard", "spider", "wisp"];
        for (x, y, z) in
            spots.into_iter().skip(usize::from(bay == 0)).filter(|spot| bay + 1 < BAYS || spot.0 < 3.0)
        {
            let kind = kinds[self.random.usize(..if has_creatures { kinds.len() } else { 4 })];
            // A target is a tall tree, which does not fit under every ceiling.
            let kind = if kind == "target" && (1.0..3.0).contains(&x) { "crate" } else { kind };
            let [east, north] = self.point(x, y);
            self.push("things", json!({ "kind": kind, "at": [east, north, self.height(z)], "angle": self.cut.turn(self.west + 1.0) }));
        }
        let x = self.random.choice([0.0, 0.01, 0.3]).unwrap();
        if bay > 0 {
            let trigger = json!({ "on": "cross", "message": format!("line {bay}") });
            let line = json!({ "from": self.point(x, 0.1), "to": self.point(x, WIDTH - 0.1), "blocks": false, "material": "#00000000", "trigger": trigger });
            self.push("panels", line);
        }
    }
}
