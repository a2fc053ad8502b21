//! A brute-force reference ray caster that shares no code with the engine, and a generator of random maps on
//! which to compare the two.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::random_between;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The prism is empty space.
    Sector,
    /// The prism is empty space, except within the outline of any earlier prism that is not a slab.
    Trimmed,
    /// The prism is solid, whatever else is there.
    Slab,
}

/// A sector or a slab in the reference model: the space inside an outline, outside an optional pillar, and
/// between a floor and a ceiling.
#[derive(Clone)]
pub struct Prism {
    pub role: Role,
    pub corners: Vec<[f64; 2]>,
    /// The arc angle in degrees from each corner to the next, or 0 for a straight side.
    pub arcs: Vec<f64>,
    /// The centre x, centre y and radius of the sector's round pillar, if it has one.
    pub pillar: Option<[f64; 3]>,
    /// The floor and ceiling planes, each as `[a, b, c]` in `z = a + b x + c y`.
    pub planes: [[f64; 3]; 2],
    /// The sides that are links (portals to distant walls) or mirrors, each as (side, target prism, target
    /// side). A mirror is its own target.
    pub links: Vec<(usize, usize, usize)>,
}

/// Returns the `t` at which the ray `from + t * direction` crosses the segment from `a` to `b`, or `None` if
/// it misses.
pub fn crossing(from: [f64; 2], direction: [f64; 2], a: [f64; 2], b: [f64; 2]) -> Option<f64> {
    let cross = |u: [f64; 2], v: [f64; 2]| u[0] * v[1] - u[1] * v[0];
    let along = [b[0] - a[0], b[1] - a[1]];
    let offset = [a[0] - from[0], a[1] - from[1]];
    let t = cross(offset, along) / cross(direction, along);
    let fraction = cross(offset, direction) / cross(direction, along);
    (t > 0.0 && (0.0..=1.0).contains(&fraction)).then_some(t)
}

/// Returns each positive `t` at which the ray `from + t * direction` crosses a circle.
fn circle_crossings(from: [f64; 2], direction: [f64; 2], [x, y, radius]: [f64; 3]) -> Vec<f64> {
    let dx = x - from[0];
    let dy = y - from[1];
    let length_squared = direction[0].powi(2) + direction[1].powi(2);
    let t_closest = (dx * direction[0] + dy * direction[1]) / length_squared;
    let half_chord = (t_closest * t_closest - (dx * dx + dy * dy - radius * radius) / length_squared).sqrt();
    [t_closest - half_chord, t_closest + half_chord].into_iter().filter(|&t| t > 0.0).collect()
}

impl Prism {
    fn side(&self, side: usize) -> [[f64; 2]; 2] {
        [self.corners[side], self.corners[(side + 1) % self.corners.len()]]
    }

    /// Returns the ray parameter of every crossing of the prism's outline and pillar, in the xy plane.
    fn crossings(&self, from: [f64; 2], direction: [f64; 2]) -> Vec<f64> {
        let mut found = self.pillar.map_or(vec![], |pillar| circle_crossings(from, direction, pillar));
        for (side, arc) in self.arcs.iter().map(|arc| arc.to_radians()).enumerate() {
            let [a, b] = self.side(side);
            if arc == 0.0 {
                found.extend(crossing(from, direction, a, b));
                continue;
            }
            let dx = b[0] - a[0];
            let dy = b[1] - a[1];
            // The arc's centre lies `left` chord lengths to the left of the chord's midpoint.
            let left = 0.5 / (arc / 2.0).tan();
            let x = a[0] + dx / 2.0 - dy * left;
            let y = a[1] + dy / 2.0 + dx * left;
            let is_on_arc = |t: &f64| {
                arc * (dx * (from[1] + direction[1] * t - a[1]) - dy * (from[0] + direction[0] * t - a[0]))
                    < 0.0
            };
            found.extend(
                circle_crossings(from, direction, [x, y, (a[0] - x).hypot(a[1] - y)])
                    .into_iter()
                    .filter(is_on_arc),
            );
        }
        found
    }

    fn heights(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.planes.map(|[a, b, c]| a + b * x + c * y)
    }

    /// Returns whether a point is inside the outline, by the even-odd rule along a ray in an arbitrary direction.
    fn covers(&self, point: [f64; 2]) -> bool {
        self.crossings(point, [0.8137, 0.5813]).len() % 2 == 1
    }

    pub fn contains(&self, [x, y, z]: [f64; 3]) -> bool {
        let [floor, ceiling] = self.heights([x, y]);
        floor < z && z < ceiling && self.covers([x, y])
    }

    /// Returns the prism as an instance places it: mirrored if asked, then turned by `angle` degrees, and then moved.
    pub fn placed(&self, mirror: bool, angle: f64, [dx, dy, dz]: [f64; 3]) -> Self {
        let sign = if mirror { -1.0 } else { 1.0 };
        let (sin, cos) = angle.to_radians().sin_cos();
        let turn = |[x, y]: [f64; 2]| [sign * x * cos - y * sin, sign * x * sin + y * cos];
        let place = |point: [f64; 2]| [turn(point)[0] + dx, turn(point)[1] + dy];
        Self {
            corners: self.corners.iter().copied().map(place).collect(),
            arcs: self.arcs.iter().map(|arc| sign * arc).collect(),
            pillar: self.pillar.map(|[x, y, radius]| [place([x, y])[0], place([x, y])[1], radius]),
            planes: self.planes.map(|[a, b, c]| {
                let [b, c] = turn([b, c]);
                [a + dz - b * dx - c * dy, b, c]
            }),
            ..self.clone()
        }
    }

    /// Returns a side's local frame: its midpoint at floor height, its unit tangent, and its inward unit
    /// normal.
    fn frame(&self, side: usize) -> [[f64; 3]; 3] {
        let [a, b] = self.side(side);
        let [x, y] = [0, 1].map(|axis| (a[axis] + b[axis]) / 2.0);
        let length = (b[0] - a[0]).hypot(b[1] - a[1]);
        let floor = self.heights([x, y])[0];
        let [dx, dy] = [0, 1].map(|axis| (b[axis] - a[axis]) / length);
        let sign = if self.contains([x - dy * 1e-3, y + dx * 1e-3, floor + 1.0]) { 1.0 } else { -1.0 };
        [[x, y, floor], [dx * sign, dy * sign, 0.0], [-dy * sign, dx * sign, 0.0]]
    }
}

/// Returns whether a point is in empty space.
pub fn is_open(prisms: &[Prism], point: [f64; 3]) -> bool {
    let is_cut_away = |index: usize| {
        let mut earlier = prisms[..index].iter().filter(|prism| prism.role != Role::Slab);
        prisms[index].role == Role::Trimmed && earlier.any(|prism| prism.covers([point[0], point[1]]))
    };
    let around: Vec<usize> = (0..prisms.len()).filter(|&index| prisms[index].contains(point)).collect();
    around.iter().all(|&index| prisms[index].role != Role::Slab)
        && around.iter().any(|&index| !is_cut_away(index))
}

/// Returns how far a ray travels before it hits a solid, and the number of links and mirrors that it passes
/// through.
pub fn distance(prisms: &[Prism], mut eye: [f64; 3], angle: f64, pitch: f64) -> (f64, usize) {
    const EPSILON: f64 = 1e-7;
    let angle = angle.to_radians();
    let pitch = pitch.to_radians();
    let mut direction = [angle.cos() * pitch.cos(), angle.sin() * pitch.cos(), pitch.sin()];
    let mut travelled = 0.0;
    for link_count in 0.. {
        // The ray ends at the first wall or plane crossing that has no empty space just beyond it.
        let from = [eye[0], eye[1]];
        let direction_xy = [direction[0], direction[1]];
        let point_at = |t: f64| [0, 1, 2].map(|axis| eye[axis] + direction[axis] * t);
        let on_plane = |[a, b, c]: [f64; 3]| {
            (a + b * eye[0] + c * eye[1] - eye[2]) / (direction[2] - b * direction[0] - c * direction[1])
        };
        let stops = prisms.iter().flat_map(|prism| {
            prism.crossings(from, direction_xy).into_iter().chain(prism.planes.map(on_plane))
        });
        let mut stops: Vec<f64> = stops.filter(|&t| t > 0.0 && t.is_finite()).collect();
        stops.sort_by(f64::total_cmp);
        let end = stops.into_iter().find(|&t| !is_open(prisms, point_at(t + EPSILON))).unwrap();
        travelled += end;
        // If the ray ended on a link or a mirror, transform it into the target side's frame and continue.
        let links = prisms
            .iter()
            .enumerate()
            .flat_map(|(index, prism)| prism.links.iter().map(move |&link| (index, link)));
        let mut hit_links = links.filter(|&(index, (side, ..))| {
            let [a, b] = prisms[index].side(side);
            prisms[index].contains(point_at(end - EPSILON)) && crossing(from, direction_xy, a, b) == Some(end)
        });
        let Some((index, (side, other, exit))) = hit_links.next() else { return (travelled, link_count) };
        let [entry_origin, entry_tangent, entry_normal] = prisms[index].frame(side);
        let [exit_origin, exit_tangent, exit_normal] = prisms[other].frame(exit);
        let handedness = if (index, side) == (other, exit) { 1.0 } else { -1.0 };
        let transform = |[x, y, z]: [f64; 3]| {
            let along = handedness * (x * entry_tangent[0] + y * entry_tangent[1]);
            let across = -x * entry_normal[0] - y * entry_normal[1];
            [
                exit_tangent[0] * along + exit_normal[0] * across,
                exit_tangent[1] * along + exit_normal[1] * across,
                z,
            ]
        };
        let offset = transform([0, 1, 2].map(|axis| point_at(end + EPSILON)[axis] - entry_origin[axis]));
        eye = [0, 1, 2].map(|axis| exit_origin[axis] + offset[axis]);
        direction = transform(direction);
        travelled += EPSILON;
        if !prisms[other].contains(eye) || !is_open(prisms, eye) {
            return (travelled, link_count);
        }
    }
    unreachable!()
}

/// The number of grid cells along each side of a random map.
pub const CELLS: usize = 5;
/// The width of a grid cell in map units.
pub const CELL: f64 = 3.0;

/// Generates a grid of rooms whose corners are displaced by up to `jitter`. Some rooms are missing, some are
/// sloped and some have two storeys. With `is_complex`, the map also has arcs, round pillars, and links and
/// mirrors around its boundary. Returns the map's JSON and the same geometry as prisms.
pub fn random_map(random: &mut Rng, jitter: f64, is_complex: bool) -> (Value, Vec<Prism>) {
    let is_edge = |index: usize| index.is_multiple_of(CELLS);
    let mut jittered = |i: usize, j: usize| {
        let jitter = if !is_complex {
            jitter
        } else if is_edge(i) || is_edge(j) {
            0.0
        } else {
            0.4 * jitter
        };
        [i, j].map(|index| index as f64 * CELL + random_between(random, -jitter, jitter))
    };
    let grid: Vec<Vec<[f64; 2]>> =
        (0..=CELLS).map(|i| (0..=CELLS).map(|j| jittered(i, j)).collect()).collect();
    let mut prisms = Vec::new();
    let mut shared_arcs = HashMap::new();
    let mut boundary_sides = Vec::new();
    for (i, j) in (0..CELLS * CELLS).map(|cell| (cell / CELLS, cell % CELLS)) {
        let mut vertices = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)];
        if random.bool() {
            vertices.reverse();
        }
        let sides = [0, 1, 2, 3].map(|side| (vertices[side], vertices[(side + 1) % 4]));
        let is_on_boundary = |(a, b): ((usize, usize), (usize, usize))| {
            (a.0 == b.0 && is_edge(a.0)) || (a.1 == b.1 && is_edge(a.1))
        };
        // Two cells that share a side must agree on its arc, so each arc is stored by its pair of vertices.
        let arcs = sides.map(|(a, b)| {
            let is_curved = is_complex && !is_on_boundary((a, b)) && random.bool();
            *shared_arcs.entry((a.min(b), a.max(b))).or_insert(if is_curved {
                random_between(random, -45.0, 45.0)
            } else {
                0.0
            }) * if a < b { 1.0 } else { -1.0 }
        });
        let floor = f64::from(random.u8(0..4)) * 0.2;
        let storeys = match random.u8(0..8) {
            0 if i + j > 0 => vec![],
            1 | 2 => vec![(floor, 2.6, 0.0), (2.9, 6.0, 0.0)],
            3 => vec![(floor, 5.0, 0.3)],
            _ => vec![(floor, random_between(random, 2.5, 6.0), 0.0)],
        };
        for (floor, ceiling, rise) in storeys {
            let [x, y] = [i, j].map(|index| (index as f64 + 0.5) * CELL);
            boundary_sides.extend(
                (0..4)
                    .filter(|&side| is_complex && is_on_boundary(sides[side]))
                    .map(|side| (prisms.len(), side)),
            );
            prisms.push(Prism {
                role: Role::Sector,
                corners: vertices.map(|(i, j)| grid[i][j]).into(),
                arcs: arcs.into(),
                pillar: (is_complex && random.u8(..3) == 0)
                    .then(|| [x, y, random_between(random, 0.05, 0.6)]),
                planes: [[floor - rise * grid[i][j][0], rise, 0.0], [ceiling, 0.0, 0.0]],
                links: vec![],
            });
        }
    }
    random.shuffle(&mut boundary_sides);
    // Of every four boundary sides, two are linked to each other, one becomes a mirror and one stays a wall.
    for &[(one, side), (other, exit), (mirror, face), _] in boundary_sides.as_chunks().0 {
        prisms[one].links.push((side, other, exit));
        prisms[other].links.push((exit, one, side));
        prisms[mirror].links.push((face, mirror, face));
    }
    let defaults = json!({ "floor": "#808080", "ceiling": "#808080", "walls": "#808080" });
    let sectors: Vec<Value> =
        prisms.iter().enumerate().map(|(index, prism)| sector_json(index, prism)).collect();
    (json!({ "defaults": defaults, "sectors": sectors }), prisms)
}

fn sector_json(index: usize, prism: &Prism) -> Value {
    let corner = |(side, at)| json!({ "at": at, "arc": prism.arcs[side], "id": format!("{index}/{side}") });
    let mut outline: Vec<Value> = prism.corners.iter().enumerate().map(corner).collect();
    for &(side, other, exit) in &prism.links {
        if (index, side) == (other, exit) {
            outline[side]["mirror"] = json!(true);
        } else {
            outline[side]["link"] = json!(format!("{other}/{exit}"));
        }
    }
    let [[floor, rise, _], [ceiling, ..]] = prism.planes;
    let holes: Vec<Value> =
        prism.pillar.iter().map(|[x, y, radius]| json!({ "circle": [x, y], "radius": radius })).collect();
    let floor = json!({ "height": floor, "slope": { "from": [0, 0], "to": [1, 0], "rise": rise } });
    json!({ "outline": outline, "holes": holes, "floor": floor, "ceiling": ceiling })
}
