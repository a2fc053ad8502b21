//! Tests of curved walls: arcs and circles.

use fastrand::Rng;
use sectorcast::{Hit, Map, World};
use serde_json::{Value, json};

use crate::support::*;

/// Returns the JSON of a circular sector centred on the origin, with any further JSON `keys`.
fn round_room(radius: f64, keys: Value) -> Value {
    let mut sector = keys;
    sector["outline"] = json!({ "circle": [0, 0], "radius": radius });
    sector
}

#[test]
fn the_distance_to_a_circle_is_exact_from_inside_and_outside_at_any_size() {
    for radius in [0.5, 5.0, 5e5] {
        let room = round_room(3.0 * radius, json!({ "holes": [{ "circle": [0, 0], "radius": radius }] }));
        let world = world(json!({ "player": { "at": [-2.0 * radius, 0] }, "sectors": [room] }));
        let mut camera = world.camera();
        camera.fov = 360.0;
        for ray in world.cast(&camera, 719) {
            let (sin, cos) = ray.angle.to_radians().sin_cos();
            let half_chord = |radius: f64| (radius * radius - 4.0 * sin * sin).sqrt();
            let signed_half_chord =
                if cos > 0.0 && sin.abs() < 0.5 { -half_chord(1.0) } else { half_chord(3.0) };
            assert_near([ray.distance], [radius * (2.0 * cos + signed_half_chord)]);
        }
    }
}

#[test]
fn a_positive_arc_bulges_to_the_right_in_either_winding_order() {
    let hit_x = |outline: Value| {
        cast_ray(&world(json!({ "sectors": [{ "outline": outline }] })), [1.0, 0.0, 1.0], 0.0, 0.0).point[0]
    };
    let northward = |arc: i32| hit_x(json!([[0, -2], { "at": [4, -2], "arc": arc }, [4, 2], [0, 2]]));
    let southward = hit_x(json!([[0, 2], { "at": [4, 2], "arc": -180 }, [4, -2], [0, -2]]));
    assert_near([northward(180), northward(-90), southward], [6.0, 6.0 - 8_f64.sqrt(), 6.0]);
}

#[test]
fn a_ray_tangent_to_a_round_island_continues() {
    let pool = json!({ "outline": { "circle": [0, 0], "radius": 2 }, "floor": -1 });
    let world = world(json!({ "sectors": [rect("yard", [-9.0, -9.0, 9.0, 9.0], json!({})), pool] }));
    for y in [-2.0, 2.0]
        .into_iter()
        .flat_map(|y| [0.0, 1e-15, -1e-15, 1e-12, -1e-12, 1e-6, -1e-6].map(|offset| y + offset))
    {
        assert_near(
            [
                cast_ray(&world, [-5.0, y, 1.0], 0.0, 0.0).distance,
                cast_ray(&world, [y, 5.0, 1.0], 270.0, 0.0).distance,
            ],
            [14.0; 2],
        );
    }
}

#[test]
fn the_player_slides_along_a_curved_wall_and_stays_a_radius_from_wall_and_pillar() {
    let room = round_room(4.0, json!({ "holes": [{ "circle": [0, 0], "radius": 1 }] }));
    let mut world = world(json!({ "player": { "at": [2, 0] }, "sectors": [room] }));
    assert_near(walk(&mut world, 100), [3.7, 0.0, 0.0]);
    // A player who walks into the wall at 45° slides along it at cos 45° of full speed.
    let mut degrees = 0.0;
    for _ in 0..400 {
        let [x, y, _] = world.player_position();
        let turn = y.atan2(x).to_degrees() + 45.0 - world.camera().angle;
        let [next_x, next_y, _] =
            hold_input(&mut world, 1, |input| (input.forward, input.turn) = (1.0, turn));
        degrees += (x * next_y - y * next_x).atan2(x * next_x + y * next_y).to_degrees();
    }
    assert!((degrees / (400.0 / 15.0 * 0.5_f64.sqrt() / 3.7).to_degrees() - 1.0).abs() < 0.02, "{degrees}");
    let mut random = Rng::with_seed(4);
    for _ in 0..2000 {
        let turn = random_between(&mut random, -6.0, 6.0);
        let [x, y, _] =
            hold_input(&mut world, 9, |input| (input.forward, input.turn, input.run) = (1.0, turn, true));
        assert!((1.3 - 1e-5..3.7 + 1e-5).contains(&x.hypot(y)), "{x} {y}");
    }
}

#[test]
fn an_arc_within_a_millimetre_of_a_wall_counts_as_inside_it() {
    let diamond = json!({ "outline": [[4, 0], [0, 4], [-4, 0], [0, -4]] });
    let inscribed = world(json!({ "sectors": [diamond, round_room(2.829, json!({ "floor": 0.2 }))] }));
    assert_eq!(cast_ray(&inscribed, [-3.5, 0.1, 1.0], 15.0, 0.0).sectors, ["0", "1", "0"]);
    for turn in 15..40 {
        let step = json!({
            "outline": { "circle": [0, 0], "radius": 2, "slice": [0, turn] },
            "floor": 0.2,
            "repeat": { "count": 8, "turn": turn },
        });
        assert_eq!(
            problem_codes(json!({ "sectors": [rect("a", [-2.0, -2.0, 2.0, 2.0], json!({})), step] })),
            [""; 0],
            "{turn}"
        );
    }
}

#[test]
fn a_hole_in_an_island_is_a_pillar() {
    let dais = round_room(2.0, json!({ "floor": 0.2, "holes": [{ "circle": [0, 0], "radius": 0.5 }] }));
    let world = world(json!({ "sectors": [rect("a", [-5.0, -5.0, 5.0, 5.0], json!({})), dais] }));
    assert_near([cast_ray(&world, [-3.0, 0.0, 1.0], 0.0, 0.0).point[0]], [-0.5]);
}

#[test]
fn an_opening_is_cut_in_a_round_tower() {
    let tower = round_room(2.0, json!({ "id": "tower", "enclosed": true }));
    let sectors = [rect("yard", [-9.0, -9.0, 9.0, 9.0], json!({})), tower];
    let mut world = world(json!({
        "player": { "at": [5, 0], "angle": 180 },
        "sectors": sectors,
        "openings": [{ "at": [2, 0], "width": 2 }],
    }));
    let jamb = 2.0 * 0.5_f64.sin();
    assert_eq!(
        [jamb - 1e-4, jamb + 1e-4].map(|y| cast_ray(&world, [5.0, y, 1.0], 180.0, 0.0).sectors.len()),
        [2, 1]
    );
    assert_near(walk(&mut world, 200), [-1.7, 0.0, 0.0]);
}

#[test]
fn stacked_round_islands_may_overlap_in_the_xy_plane() {
    let low = json!({ "id": "low", "outline": { "circle": [-1, 0], "radius": 2 }, "ceiling": 1 });
    let high = json!({ "id": "high", "outline": { "circle": [1, 0], "radius": 2 }, "floor": 2 });
    let world = world(json!({ "sectors": [rect("yard", [-9.0, -9.0, 9.0, 9.0], json!({})), low, high] }));
    assert_near(
        [0.5, 1.5, 2.5].map(|z| cast_ray(&world, [-5.0, 0.0, z], 0.0, 0.0).point[0]),
        [1.0, -3.0, -3.0],
    );
    assert_near(
        [0.5, 1.5, 2.5].map(|z| cast_ray(&world, [5.0, 0.0, z], 180.0, 0.0).point[0]),
        [3.0, 3.0, -1.0],
    );
}

#[test]
fn a_curved_link_needs_a_target_wall_of_opposite_curvature() {
    let ring = |west_arc: i32| {
        let outline = json!([
            [0, 0],
            { "at": [10, 0], "arc": 90, "link": "west" },
            [10, 4],
            { "at": [0, 4], "arc": west_arc, "id": "west" },
        ]);
        json!({ "player": { "at": [5, 1] }, "sectors": [{ "outline": outline }] })
    };
    let mut world = world(ring(-90));
    let slanted = cast_ray(&world, [5.0, 1.0, 1.0], 0.1_f64.atan().to_degrees(), 0.0);
    assert_near([slanted.distance, slanted.point[0]], [909_f64.sqrt(), 5.0]);
    assert_near(walk(&mut world, 330), [7.0, 1.0, 0.0]);
    assert_eq!(problem_codes(ring(90)), ["bad-link"]);
}

#[test]
fn a_texture_wraps_evenly_around_a_circle_with_no_seam() {
    let folder = Folder::new();
    let halves = image::RgbImage::from_fn(64, 1, |x, _| image::Rgb([if x < 32 { 255 } else { 0 }; 3]));
    halves.save(folder.path("halves.png")).unwrap();
    let materials = json!({ "halves": { "texture": folder.path("halves.png"), "glow": 1, "size": 2 } });
    let world = world(json!({
        "player": { "at": [0, 0] },
        "materials": materials,
        "sectors": [round_room(4.0, json!({ "walls": "halves" }))],
    }));
    // The circumference is 25.1, so the nearest whole number of 2-unit texture repeats is 13.
    for quarter in 0..4 * 13 {
        let mut camera = world.camera();
        camera.angle = -(f64::from(quarter) + 0.5) * 360.0 / 52.0 + 180.0;
        camera.fov = 0.1;
        assert_eq!(render(&world, &camera, 1, 1).get_pixel(0, 0).0[0], if quarter % 4 < 2 { 255 } else { 0 });
    }
}

#[test]
fn the_player_climbs_the_spiral_stair_of_the_house_to_the_balcony() {
    let mut world = World::new(&Map::open(root().join("maps/house.json"))).unwrap();
    let stair = (-1..16)
        .map(|step| f64::from(step) * 22.5_f64.to_radians())
        .map(|turn| [7.0 + 1.2 * turn.cos(), 4.0 + 1.2 * turn.sin()]);
    walk_route(
        &mut world,
        [[-2.0, 4.0], [2.0, 4.0], [5.0, 1.2], [9.4, 1.2], [9.4, 3.6]]
            .into_iter()
            .chain(stair.skip(1).take(15)),
    );
    walk_route(&mut world, [[8.0, 3.2], [9.2, 2.5], [9.2, 1.2], [5.0, 1.2], [2.0, 4.0], [-1.0, 4.0]]);
    assert_eq!((world.player_sector(), world.player_position()[2]), ("balcony", 3.0));
    assert_eq!(world.cast(&world.camera(), 1)[0].hit, Hit::Sky);
}
