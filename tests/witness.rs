//! A brute-force ray caster that shares no code with the engine, and random maps to try it on.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::between;

/// A sector: air over a polygon, between two planes given as `z = a + b x + c y`.
pub struct Prism {
    pub corners: Vec<[f64; 2]>,
    pub planes: [[f64; 3]; 2],
}

/// The multiple of `direction` at which a ray from `from` crosses the segment from `a` to `b`.
pub fn crossing(from: [f64; 2], direction: [f64; 2], a: [f64; 2], b: [f64; 2]) -> Option<f64> {
    let cross = |u: [f64; 2], v: [f64; 2]| u[0] * v[1] - u[1] * v[0];
    let (along, offset) = ([b[0] - a[0], b[1] - a[1]], [a[0] - from[0], a[1] - from[1]]);
    let (t, share) =
        (cross(offset, along) / cross(direction, along), cross(offset, direction) / cross(direction, along));
    (t > 0.0 && (0.0..=1.0).contains(&share)).then_some(t)
}

impl Prism {
    fn crossings(&self, from: [f64; 2], direction: [f64; 2]) -> impl Iterator<Item = f64> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).filter_map(move |(&a, &b)| crossing(from, direction, a, b))
    }

    pub fn holds(&self, [x, y, z]: [f64; 3]) -> bool {
        let [floor, ceiling] = self.planes.map(|[a, b, c]| a + b * x + c * y);
        floor < z && z < ceiling && self.crossings([x, y], [0.8137, 0.5813]).count() % 2 == 1
    }
}

/// How far a ray goes before it leaves the air: tries the gap after every wall and plane there is.
pub fn distance(prisms: &[Prism], eye: [f64; 3], angle: f64, pitch: f64) -> f64 {
    let (angle, pitch) = (angle.to_radians(), pitch.to_radians());
    let way = [angle.cos() * pitch.cos(), angle.sin() * pitch.cos(), pitch.sin()];
    let on_plane =
        |[a, b, c]: [f64; 3]| (a + b * eye[0] + c * eye[1] - eye[2]) / (way[2] - b * way[0] - c * way[1]);
    let stops = prisms.iter().flat_map(|prism| {
        prism.crossings([eye[0], eye[1]], [way[0], way[1]]).chain(prism.planes.map(on_plane))
    });
    let mut stops: Vec<f64> = stops.filter(|&t| t > 0.0 && t.is_finite()).collect();
    stops.sort_by(f64::total_cmp);
    let is_air =
        |t: f64| prisms.iter().any(|prism| prism.holds([0, 1, 2].map(|axis| eye[axis] + way[axis] * t)));
    stops.into_iter().find(|&t| !is_air(t + 1e-7)).unwrap()
}

pub const CELLS: usize = 5;
pub const CELL: f64 = 3.0;

/// A grid of rooms with its corners moved by up to `jitter`: some missing, some sloped, some in two storeys.
pub fn random_map(random: &mut Rng, jitter: f64) -> (Value, Vec<Prism>) {
    let mut moved = |index: usize| index as f64 * CELL + between(random, -jitter, jitter);
    let grid: Vec<Vec<[f64; 2]>> =
        (0..=CELLS).map(|i| (0..=CELLS).map(|j| [moved(i), moved(j)]).collect()).collect();
    let (mut sectors, mut prisms) = (Vec::new(), Vec::new());
    for (i, j) in (0..CELLS * CELLS).map(|cell| (cell / CELLS, cell % CELLS)) {
        let mut corners = vec![grid[i][j], grid[i + 1][j], grid[i + 1][j + 1], grid[i][j + 1]];
        if random.bool() {
            corners.reverse();
        }
        let floor = f64::from(random.u8(0..4)) * 0.2;
        let storeys = match random.u8(0..8) {
            0 if i + j > 0 => vec![],
            1 | 2 => vec![(floor, 2.6, 0.0), (2.9, 6.0, 0.0)],
            3 => vec![(floor, 5.0, 0.3)],
            _ => vec![(floor, between(random, 2.5, 6.0), 0.0)],
        };
        for (floor, ceiling, rise) in storeys {
            let from = grid[i][j];
            let slope = json!({ "from": from, "to": [from[0] + 1.0, from[1]], "rise": rise });
            sectors.push(json!({ "outline": corners, "floor": { "height": floor, "slope": slope }, "ceiling": ceiling }));
            prisms.push(Prism {
                corners: corners.clone(),
                planes: [[floor - rise * from[0], rise, 0.0], [ceiling, 0.0, 0.0]],
            });
        }
    }
    let defaults = json!({ "floor": "#808080", "ceiling": "#808080", "walls": "#808080" });
    (json!({ "defaults": defaults, "sectors": sectors }), prisms)
}
