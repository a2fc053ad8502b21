//! A brute-force ray caster that shares no code with the engine, and random maps to try it on.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::between;

/// A sector: air inside an outline and outside its pillar, between two planes given as `z = a + b x + c y`.
#[derive(Clone)]
pub struct Prism {
    pub corners: Vec<[f64; 2]>,
    /// The degrees of the arc from each corner to the next.
    pub arcs: Vec<f64>,
    /// Its x, y and radius.
    pub pillar: Option<[f64; 3]>,
    pub planes: [[f64; 3]; 2],
    /// Each side that is a link or a mirror, with the prism and the side that it leads to.
    pub gates: Vec<(usize, usize, usize)>,
}

/// The multiple of `direction` at which a ray from `from` crosses the segment from `a` to `b`.
pub fn crossing(from: [f64; 2], direction: [f64; 2], a: [f64; 2], b: [f64; 2]) -> Option<f64> {
    let cross = |u: [f64; 2], v: [f64; 2]| u[0] * v[1] - u[1] * v[0];
    let along = [b[0] - a[0], b[1] - a[1]];
    let offset = [a[0] - from[0], a[1] - from[1]];
    let t = cross(offset, along) / cross(direction, along);
    let share = cross(offset, direction) / cross(direction, along);
    (t > 0.0 && (0.0..=1.0).contains(&share)).then_some(t)
}

/// The multiples of `direction` at which a ray crosses a circle.
fn through_circle(from: [f64; 2], direction: [f64; 2], [x, y, radius]: [f64; 3]) -> Vec<f64> {
    let dx = x - from[0];
    let dy = y - from[1];
    let speed = direction[0].powi(2) + direction[1].powi(2);
    let middle = (dx * direction[0] + dy * direction[1]) / speed;
    let half = (middle * middle - (dx * dx + dy * dy - radius * radius) / speed).sqrt();
    [middle - half, middle + half].into_iter().filter(|&t| t > 0.0).collect()
}

impl Prism {
    fn side(&self, side: usize) -> [[f64; 2]; 2] {
        [self.corners[side], self.corners[(side + 1) % self.corners.len()]]
    }

    fn crossings(&self, from: [f64; 2], direction: [f64; 2]) -> Vec<f64> {
        let mut found = self.pillar.map_or(vec![], |pillar| through_circle(from, direction, pillar));
        for (side, arc) in self.arcs.iter().map(|arc| arc.to_radians()).enumerate() {
            let [a, b] = self.side(side);
            if arc == 0.0 {
                found.extend(crossing(from, direction, a, b));
                continue;
            }
            let dx = b[0] - a[0];
            let dy = b[1] - a[1];
            let left = 0.5 / (arc / 2.0).tan();
            let (x, y) = (a[0] + dx / 2.0 - dy * left, a[1] + dy / 2.0 + dx * left);
            let is_on_arc = |t: &f64| {
                arc * (dx * (from[1] + direction[1] * t - a[1]) - dy * (from[0] + direction[0] * t - a[0]))
                    < 0.0
            };
            found.extend(
                through_circle(from, direction, [x, y, (a[0] - x).hypot(a[1] - y)])
                    .into_iter()
                    .filter(is_on_arc),
            );
        }
        found
    }

    fn heights(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.planes.map(|[a, b, c]| a + b * x + c * y)
    }

    pub fn holds(&self, [x, y, z]: [f64; 3]) -> bool {
        let [floor, ceiling] = self.heights([x, y]);
        floor < z && z < ceiling && self.crossings([x, y], [0.8137, 0.5813]).len() % 2 == 1
    }

    /// The middle of a side at the floor, and the unit vectors along the side and into the prism.
    fn frame(&self, side: usize) -> [[f64; 3]; 3] {
        let [a, b] = self.side(side);
        let [x, y] = [0, 1].map(|axis| (a[axis] + b[axis]) / 2.0);
        let length = (b[0] - a[0]).hypot(b[1] - a[1]);
        let floor = self.heights([x, y])[0];
        let [dx, dy] = [0, 1].map(|axis| (b[axis] - a[axis]) / length);
        let sign = if self.holds([x - dy * 1e-3, y + dx * 1e-3, floor + 1.0]) { 1.0 } else { -1.0 };
        [[x, y, floor], [dx * sign, dy * sign, 0.0], [-dy * sign, dx * sign, 0.0]]
    }
}

/// How far a ray goes before it leaves the air, and through how many links and mirrors.
pub fn distance(prisms: &[Prism], mut eye: [f64; 3], angle: f64, pitch: f64) -> (f64, usize) {
    const HAIR: f64 = 1e-7;
    let angle = angle.to_radians();
    let pitch = pitch.to_radians();
    let mut way = [angle.cos() * pitch.cos(), angle.sin() * pitch.cos(), pitch.sin()];
    let mut gone = 0.0;
    for warps in 0.. {
        // Try the gap after every wall and plane there is.
        let from = [eye[0], eye[1]];
        let direction = [way[0], way[1]];
        let at = |t: f64| [0, 1, 2].map(|axis| eye[axis] + way[axis] * t);
        let on_plane =
            |[a, b, c]: [f64; 3]| (a + b * eye[0] + c * eye[1] - eye[2]) / (way[2] - b * way[0] - c * way[1]);
        let stops = prisms
            .iter()
            .flat_map(|prism| prism.crossings(from, direction).into_iter().chain(prism.planes.map(on_plane)));
        let mut stops: Vec<f64> = stops.filter(|&t| t > 0.0 && t.is_finite()).collect();
        stops.sort_by(f64::total_cmp);
        let end = stops.into_iter().find(|&t| !prisms.iter().any(|prism| prism.holds(at(t + HAIR)))).unwrap();
        gone += end;
        let gates = prisms
            .iter()
            .enumerate()
            .flat_map(|(index, prism)| prism.gates.iter().map(move |&gate| (index, gate)));
        let mut met = gates.filter(|&(index, (side, ..))| {
            let [a, b] = prisms[index].side(side);
            prisms[index].holds(at(end - HAIR)) && crossing(from, direction, a, b) == Some(end)
        });
        let Some((index, (side, other, exit))) = met.next() else { return (gone, warps) };
        let [start, along, inward] = prisms[index].frame(side);
        let [there, onward, out] = prisms[other].frame(exit);
        let hand = if (index, side) == (other, exit) { 1.0 } else { -1.0 };
        let carry = |[x, y, z]: [f64; 3]| {
            let ahead = hand * (x * along[0] + y * along[1]);
            let deep = -x * inward[0] - y * inward[1];
            [onward[0] * ahead + out[0] * deep, onward[1] * ahead + out[1] * deep, z]
        };
        let offset = carry([0, 1, 2].map(|axis| at(end + HAIR)[axis] - start[axis]));
        eye = [0, 1, 2].map(|axis| there[axis] + offset[axis]);
        way = carry(way);
        gone = gone + HAIR;
        if !prisms[other].holds(eye) {
            return (gone, warps);
        }
    }
    unreachable!()
}

pub const CELLS: usize = 5;
pub const CELL: f64 = 3.0;

/// A grid of rooms with its corners moved by up to `jitter`: some missing, some sloped, some in two storeys.
/// One that `is_warped` also has arcs and round pillars, and links and mirrors round its edge.
pub fn random_map(random: &mut Rng, jitter: f64, is_warped: bool) -> (Value, Vec<Prism>) {
    let is_edge = |index: usize| index.is_multiple_of(CELLS);
    let mut moved = |i: usize, j: usize| {
        let jitter = if !is_warped {
            jitter
        } else if is_edge(i) || is_edge(j) {
            0.0
        } else {
            0.4 * jitter
        };
        [i, j].map(|index| index as f64 * CELL + between(random, -jitter, jitter))
    };
    let grid: Vec<Vec<[f64; 2]>> = (0..=CELLS).map(|i| (0..=CELLS).map(|j| moved(i, j)).collect()).collect();
    let mut prisms = Vec::new();
    let mut arcs = HashMap::new();
    let mut rim = Vec::new();
    for (i, j) in (0..CELLS * CELLS).map(|cell| (cell / CELLS, cell % CELLS)) {
        let mut knots = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)];
        if random.bool() {
            knots.reverse();
        }
        let sides = [0, 1, 2, 3].map(|side| (knots[side], knots[(side + 1) % 4]));
        let is_rim = |(a, b): ((usize, usize), (usize, usize))| {
            (a.0 == b.0 && is_edge(a.0)) || (a.1 == b.1 && is_edge(a.1))
        };
        let arcs = sides.map(|(a, b)| {
            let is_bent = is_warped && !is_rim((a, b)) && random.bool();
            *arcs.entry((a.min(b), a.max(b))).or_insert(if is_bent {
                between(random, -45.0, 45.0)
            } else {
                0.0
            }) * if a < b { 1.0 } else { -1.0 }
        });
        let floor = f64::from(random.u8(0..4)) * 0.2;
        let storeys = match random.u8(0..8) {
            0 if i + j > 0 => vec![],
            1 | 2 => vec![(floor, 2.6, 0.0), (2.9, 6.0, 0.0)],
            3 => vec![(floor, 5.0, 0.3)],
            _ => vec![(floor, between(random, 2.5, 6.0), 0.0)],
        };
        for (floor, ceiling, rise) in storeys {
            let [x, y] = [i, j].map(|index| (index as f64 + 0.5) * CELL);
            rim.extend(
                (0..4).filter(|&side| is_warped && is_rim(sides[side])).map(|side| (prisms.len(), side)),
            );
            prisms.push(Prism {
                corners: knots.map(|(i, j)| grid[i][j]).into(),
                arcs: arcs.into(),
                pillar: (is_warped && random.u8(..3) == 0).then(|| [x, y, between(random, 0.05, 0.6)]),
                planes: [[floor - rise * grid[i][j][0], rise, 0.0], [ceiling, 0.0, 0.0]],
                gates: vec![],
            });
        }
    }
    random.shuffle(&mut rim);
    for &[(one, side), (other, exit), (mirror, face), _] in rim.as_chunks().0 {
        prisms[one].gates.push((side, other, exit));
        prisms[other].gates.push((exit, one, side));
        prisms[mirror].gates.push((face, mirror, face));
    }
    let defaults = json!({ "floor": "#808080", "ceiling": "#808080", "walls": "#808080" });
    let sectors: Vec<Value> = prisms.iter().enumerate().map(|(index, prism)| sector(index, prism)).collect();
    (json!({ "defaults": defaults, "sectors": sectors }), prisms)
}

fn sector(index: usize, prism: &Prism) -> Value {
    let corner = |(side, at)| json!({ "at": at, "arc": prism.arcs[side], "id": format!("{index}/{side}") });
    let mut outline: Vec<Value> = prism.corners.iter().enumerate().map(corner).collect();
    for &(side, other, exit) in &prism.gates {
        match (index, side) == (other, exit) {
            true => outline[side]["mirror"] = json!(true),
            false => outline[side]["link"] = json!(format!("{other}/{exit}")),
        }
    }
    let [[floor, rise, _], [ceiling, ..]] = prism.planes;
    let holes: Vec<Value> =
        prism.pillar.iter().map(|[x, y, radius]| json!({ "circle": [x, y], "radius": radius })).collect();
    let floor = json!({ "height": floor, "slope": { "from": [0, 0], "to": [1, 0], "rise": rise } });
    json!({ "outline": outline, "holes": holes, "floor": floor, "ceiling": ceiling })
}
