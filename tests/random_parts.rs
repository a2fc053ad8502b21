//! Compares random maps of slabs, instances and trimmed rooms with the brute-force reference, for rays and for walking.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::brute_force::{self, Prism, Role, is_open, random_map};
use crate::collision::run_random_input;
use crate::support::*;

/// Returns a convex prism around a centre, whose sides may bulge. Its planes are level until they are replaced.
fn random_prism(random: &mut Rng, role: Role, [x, y]: [f64; 2], radius: f64, heights: [f64; 2]) -> Prism {
    let count = random.u32(3..7);
    let start = random_between(random, 0.0, 360.0);
    let corner = |index: u32| {
        let (sin, cos) = (start + 360.0 * f64::from(index) / f64::from(count)).to_radians().sin_cos();
        [x + radius * cos, y + radius * sin]
    };
    let arcs = (0..count).map(|_| if random.u8(..3) == 0 { random_between(random, 10.0, 60.0) } else { 0.0 });
    Prism {
        role,
        corners: (0..count).map(corner).collect(),
        arcs: arcs.collect(),
        pillar: None,
        planes: heights.map(|height| [height, 0.0, 0.0]),
        links: vec![],
    }
}

/// Returns a slab that may slope, may have a hole, and may lie across any others.
fn random_slab(random: &mut Rng, [x, y]: [f64; 2]) -> Prism {
    let bottom = random_between(random, -1.0, 4.0);
    let top = bottom + random_between(random, 0.1, 1.8);
    let radius = random_between(random, 1.0, 4.0);
    let mut slab = random_prism(random, Role::Slab, [x, y], radius, [bottom, top]);
    if random.u8(..3) == 0 {
        let rise = random_between(random, -0.4, 0.4);
        slab.planes = slab.planes.map(|[height, ..]| [height - rise * x, rise, 0.0]);
    }
    slab.pillar = (random.u8(..4) == 0).then_some([x, y, radius / 3.0]);
    slab
}

fn prism_json(prism: &Prism) -> Value {
    let corners = prism.corners.iter().zip(&prism.arcs).map(|(at, arc)| json!({ "at": at, "arc": arc }));
    let holes = prism.pillar.iter().map(|[x, y, radius]| json!({ "circle": [x, y], "radius": radius }));
    let [lower, upper] = prism
        .planes
        .map(|[height, rise, _]| json!({ "height": height, "slope": { "from": [0, 0], "to": [1, 0], "rise": rise } }));
    let mut keys = match prism.role {
        Role::Slab => json!({ "bottom": lower, "top": upper }),
        role => json!({ "floor": lower, "ceiling": upper, "trim": role == Role::Trimmed }),
    };
    keys["outline"] = corners.collect();
    keys["holes"] = holes.collect();
    keys
}

/// Generates separate rooms, and trimmed corridors that run from centre to centre across one another.
fn trimmed_rooms(random: &mut Rng) -> (Value, Vec<Prism>) {
    let centres = [[3.0, 3.0], [12.0, 3.0], [12.0, 12.0], [3.0, 12.0]]
        .map(|centre| centre.map(|value| value + random_between(random, -0.7, 0.7)));
    let heights = |random: &mut Rng| [random_between(random, 0.0, 0.35), random_between(random, 2.5, 6.0)];
    let mut prisms = Vec::new();
    for centre in centres {
        let heights = heights(random);
        prisms.push(random_prism(random, Role::Sector, centre, 3.0, heights));
    }
    for (from, to) in [(0, 1), (0, 2), (1, 3), (2, 3)].map(|(from, to)| (centres[from], centres[to])) {
        let scale = random_between(random, 0.5, 1.2) / (to[0] - from[0]).hypot(to[1] - from[1]);
        let left = [(from[1] - to[1]) * scale, (to[0] - from[0]) * scale];
        let corners = [(from, -1.0), (to, -1.0), (to, 1.0), (from, 1.0)]
            .map(|([x, y], side)| [x + side * left[0], y + side * left[1]]);
        let planes = heights(random).map(|height| [height, 0.0, 0.0]);
        prisms.push(Prism {
            role: Role::Trimmed,
            corners: corners.into(),
            arcs: vec![0.0; 4],
            planes,
            ..prisms[0].clone()
        });
    }
    (json!({ "sectors": Vec::from_iter(prisms.iter().map(prism_json)) }), prisms)
}

/// Generates one of three kinds of map, and adds slabs to it, both directly and through nested instances.
fn map_with_parts(random: &mut Rng, round: u32) -> (Value, Vec<Prism>) {
    let (mut map, mut prisms) = match round % 3 {
        0 => trimmed_rooms(random),
        kind => random_map(random, 1.0, kind == 2),
    };
    let point = |random: &mut Rng, min, max| [0, 1].map(|_| random_between(random, min, max));
    let mut slabs = |count, min, max| -> Vec<Prism> {
        let slab = |_| {
            let centre = point(random, min, max);
            random_slab(random, centre)
        };
        (0..count).map(slab).collect()
    };
    let own = slabs(4, 1.0, 14.0);
    let mut placed = slabs(2, -2.0, 2.0);
    map["slabs"] = own.iter().map(prism_json).collect();
    let mut prefab = json!({ "slabs": Vec::from_iter(placed.iter().map(prism_json)) });
    for (name, min, max) in [("inner", -1.0, 1.0), ("outer", 3.0, 12.0)] {
        let [x, y] = point(random, min, max);
        let at = [x, y, random_between(random, -0.5, 0.5)];
        let (mirror, angle) = (random.bool(), random_between(random, 0.0, 360.0));
        placed = placed.iter().map(|slab| slab.placed(mirror, angle, at)).collect();
        map["prefabs"][name] = prefab;
        prefab = json!({ "instances": [{ "prefab": name, "at": at, "angle": angle, "mirror": mirror }] });
    }
    map["instances"] = prefab["instances"].take();
    prisms.extend(own.into_iter().chain(placed));
    (map, prisms)
}

fn random_point(random: &mut Rng) -> [f64; 3] {
    [15.0, 15.0, 6.0].map(|max| random_between(random, 0.0, max))
}

#[test]
fn rays_among_slabs_and_trimmed_rooms_agree_with_the_reference() {
    let mut random = Rng::with_seed(11);
    let mut tried = 0;
    let mut inexact = 0;
    let mut stopped_by_slabs = 0;
    for round in 0..90 {
        let (map, prisms) = map_with_parts(&mut random, round);
        let sectors: Vec<Prism> = prisms.iter().filter(|prism| prism.role != Role::Slab).cloned().collect();
        let mut world = world(&map);
        for _ in 0..150 {
            let eye @ [x, y, z] = random_point(&mut random);
            let [angle, pitch] = [180.0, 35.0].map(|max| random_between(&mut random, -max, max));
            if is_open(&prisms, eye) {
                world.place(&pose([x, y], Some(z), 0.0)).unwrap();
                let actual = cast_ray(&world, eye, angle, pitch).distance;
                let (expected, _) = brute_force::distance(&prisms, eye, angle, pitch);
                // Welding moves a corner by up to a millimetre if it happens to lie that near another wall.
                inexact += u32::from((actual - expected).abs() > 1e-5);
                assert!(
                    (actual - expected).abs() < 0.01,
                    "{actual} is not {expected} from {eye:?} at {angle},{pitch} in {map}"
                );
                tried += 1;
                stopped_by_slabs +=
                    u32::from(expected < brute_force::distance(&sectors, eye, angle, pitch).0 - 1e-3);
            }
        }
    }
    assert!(
        tried > 5000 && stopped_by_slabs > 500 && inexact < tried / 200,
        "{tried} {stopped_by_slabs} {inexact}"
    );
}

/// Yields points on a level circle at a height above a body's feet.
fn ring([x, y, z]: [f64; 3], radius: f64, height: f64) -> impl Iterator<Item = [f64; 3]> {
    let directions = (0..24).map(|step| (15.0 * f64::from(step)).to_radians().sin_cos());
    directions.map(move |(sin, cos)| [x + radius * cos, y + radius * sin, z + height])
}

#[test]
fn a_player_among_slabs_and_trimmed_rooms_is_always_in_empty_space() {
    let mut random = Rng::with_seed(12);
    let mut distance_walked = 0.0;
    for round in 0..45 {
        let (mut map, prisms) = map_with_parts(&mut random, round);
        let has_room = |&feet: &[f64; 3]| {
            (0..10).all(|step| ring(feet, 0.4, 0.2 * f64::from(step)).all(|point| is_open(&prisms, point)))
        };
        let start = std::iter::repeat_with(|| random_point(&mut random)).find(has_room).unwrap();
        map["player"] = json!({ "at": start });
        let mut world = world(&map);
        for _ in 0..150 {
            let turn = random_between(&mut random, -8.0, 8.0);
            let jump = random.u8(..4) == 0;
            let before = world.player_position();
            let [x, y, z] = hold_input(&mut world, 8, |input| {
                (input.forward, input.turn, input.jump) = (1.0, turn, jump)
            });
            distance_walked += (x - before[0]).hypot(y - before[1]).min(1.0);
            // The reference knows nothing of a body that is part of the way through a link, so only its axis is tested then.
            let radius = if round % 3 == 2 { 0.0 } else { 0.29 };
            for point in [0.55, 0.75, 0.95].into_iter().flat_map(|height| ring([x, y, z], radius, height)) {
                assert!(is_open(&prisms, point), "a body at {x},{y},{z} covers {point:?} in {map}");
            }
        }
        run_random_input(&mut world, &mut random, 500, |world| {
            assert!(is_open(&prisms, world.camera().eye), "{:?} in {map}", world.camera());
        });
    }
    assert!(distance_walked > 1000.0, "{distance_walked}");
}
