//! Tests of links (portals to distant walls) and mirrors.

use fastrand::Rng;
use sectorcast::{Hit, World};
use serde_json::{Value, json};

use crate::support::*;

/// Builds a corridor from x = 0 to 12. With `is_linked`, the corridor is split by a link at x = 6, and its
/// second half is rotated by 90°, raised and moved far away.
fn corridor(is_linked: bool, contents: Value) -> World {
    let near = json!({ "id": "near", "outline": [[0, 0], { "at": [6, 0], "link": "far" }, [6, 4], [0, 4]] });
    let far = json!({
        "id": "far",
        "outline": [{ "at": [96, 100], "id": "far" }, [100, 100], [100, 106], [96, 106]],
        "floor": 5,
    });
    let mut map = contents;
    map["sectors"] =
        if is_linked { json!([near, far]) } else { json!([rect("whole", [0.0, 0.0, 12.0, 4.0], json!({}))]) };
    map["player"] = json!({ "at": [2, 1] });
    map["materials"] = json!({ "a": glowing("#ff0000"), "b": glowing("#0000ff"), "c": glowing("#00ff00") });
    map["defaults"] = json!({ "walls": "a", "floor": "b", "ceiling": "b" });
    world(map)
}

/// Returns an endless corridor: a sector 10 units long whose east wall is linked to its west wall.
fn ring() -> Value {
    json!({
        "id": "ring",
        "outline": [[0, 0], { "at": [10, 0], "link": "west" }, [10, 4], { "at": [0, 4], "id": "west" }],
    })
}

#[test]
fn a_ray_through_a_link_is_rotated_and_raised() {
    let ray = cast_ray(&corridor(true, json!({})), [2.0, 1.0, 1.6], 0.0, 0.0);
    assert_near([ray.distance, ray.point[0], ray.point[1], ray.point[2]], [10.0, 99.0, 106.0, 6.6]);
    assert_eq!(ray.sectors, ["near", "far"]);
}

#[test]
fn a_link_renders_with_no_seam_and_does_not_clip_a_sprite_that_straddles_it() {
    let [whole, linked] = [false, true]
        .map(|is_linked| corridor(is_linked, json!({ "things": [{ "kind": "c", "at": [5.9, 2.5] }] })));
    for angle in [0.3, 20.3, 61.3] {
        let [a, b] = [&whole, &linked].map(|world| {
            let mut camera = world.camera();
            camera.angle = angle;
            render(world, &camera, 161, 97)
        });
        assert!(a == b, "at {angle}");
    }
}

#[test]
fn the_player_walks_through_a_link_and_back_and_collides_with_a_panel_beyond_it() {
    let mut world = corridor(true, json!({}));
    assert_near(walk(&mut world, 300), [99.0, 105.7, 5.0]);
    assert_near([world.camera().angle, world.camera().eye[2]], [90.0, 6.6]);
    assert_near(hold_input(&mut world, 300, |input| input.forward = -1.0), [0.3, 1.0, 0.0]);
    let mut fenced = corridor(true, json!({ "panels": [{ "from": [96, 100.1], "to": [100, 100.1] }] }));
    assert_near(walk(&mut fenced, 300), [5.8, 1.0, 0.0]);
}

#[test]
fn the_interpolated_camera_moves_smoothly_through_a_link() {
    let mut world = corridor(true, json!({}));
    for tick in 0..90 {
        walk(&mut world, 1);
        for fraction in [0.0, 0.3, 0.7, 1.0] {
            let ray = world.cast(&world.camera_between_ticks(fraction), 1).remove(0);
            assert_near([ray.distance, ray.point[2]], [10.0 - (f64::from(tick) + fraction) / 15.0, 6.6]);
        }
    }
}

#[test]
fn a_ray_in_a_loop_of_links_ends_at_a_wall_or_when_its_budget_runs_out() {
    let mut world = world(json!({ "player": { "at": [5, 1] }, "sectors": [ring()] }));
    let slanted = cast_ray(&world, [5.0, 1.0, 1.0], 0.1_f64.atan().to_degrees(), 0.0);
    assert_near(
        [slanted.distance, slanted.point[0], slanted.sectors.len() as f64],
        [909_f64.sqrt(), 5.0, 4.0],
    );
    assert_eq!(cast_ray(&world, [5.0, 1.0, 1.0], 0.0, 0.0).hit, Hit::None);
    assert_near(walk(&mut world, 330), [7.0, 1.0, 0.0]);
}

#[test]
fn a_one_way_link_is_a_solid_wall_from_the_other_side() {
    let mut sector = ring();
    sector["outline"][1]["one_way"] = json!(true);
    let mut world = world(json!({ "player": { "at": [5, 1] }, "sectors": [sector] }));
    assert_near(walk(&mut world, 120), [3.0, 1.0, 0.0]);
    assert_near(hold_input(&mut world, 120, |input| input.forward = -1.0), [0.3, 1.0, 0.0]);
}

#[test]
fn a_ray_returns_parallel_from_two_mirrors_and_mirrors_block_the_player() {
    let outline = json!([[0, 0], { "at": [8, 0], "mirror": true }, { "at": [8, 6], "mirror": true }, [0, 6]]);
    let mut world = world(json!({ "player": { "at": [4, 1] }, "sectors": [{ "outline": outline }] }));
    let ray = cast_ray(&world, [4.0, 1.0, 1.0], 45.0, 0.0);
    assert_near([ray.distance, ray.point[0], ray.point[1]], [11.0 * 2_f64.sqrt(), 1.0, 0.0]);
    assert_near(walk(&mut world, 100), [7.7, 1.0, 0.0]);
}

#[test]
fn a_mirror_shows_things_and_the_player_and_facing_mirrors_fade_out() {
    let materials = json!({
        "white": glowing("#ffffff"),
        "player": { "color": "#ff0000", "glow": 1, "size": [0.5, 1.75] },
        "post": glowing("#00ff00"),
    });
    let room = |has_west_mirror: bool| {
        let outline = json!([
            [0, -9],
            { "at": [4, -9], "mirror": true },
            [4, 9],
            { "at": [0, 9], "mirror": has_west_mirror },
        ]);
        let defaults = json!({ "walls": "white", "floor": "white", "ceiling": "white" });
        let things = [json!({ "kind": "post", "at": [1, 2.5] })];
        let world = world(json!({
            "player": { "at": [2, 0] },
            "materials": materials,
            "defaults": defaults,
            "sectors": [{ "outline": outline }],
            "things": things,
        }));
        render(&world, &world.camera(), 201, 201)
    };
    assert_eq!(
        [100, 50, 150].map(|x| room(false).get_pixel(x, 100).0),
        [[255, 0, 0, 255], [0, 255, 0, 255], [255; 4]]
    );
    let down_the_tunnel = [110, 102, 100].map(|y| room(true).get_pixel(108, y).0[2]);
    assert!(matches!(down_the_tunnel, [255, 1..200, 0]), "{down_the_tunnel:?}");
}

#[test]
fn the_demos_hut_is_bigger_inside() {
    let mut world = World::new(&sectorcast::Map::demo()).unwrap();
    world.place(&pose([4.5, 21.5], None, 90.0)).unwrap();
    assert_near(walk(&mut world, 60), [14.0, 39.5, 0.0]);
}

#[test]
fn random_input_among_links_and_mirrors_never_leaves_the_world() {
    let mut random = Rng::with_seed(9);
    for name in ["links", "mirrors", "arcs", "slopes", "house"] {
        for speed in [4, 4, 30, 3000] {
            let map = std::fs::read_to_string(root().join(format!("maps/{name}.json"))).unwrap();
            let mut world =
                world(map.replacen("\"player\": {", &format!("\"player\": {{ \"speed\": {speed},"), 1));
            crate::collision::run_random_input(&mut world, &mut random, 4000, |world| {
                for mut camera in [world.camera(), world.camera_between_ticks(0.5)] {
                    camera.pitch = -5.0;
                    camera.fov = 360.0;
                    assert!(
                        world.cast(&camera, 4).iter().all(|ray| ray.hit != Hit::None),
                        "{camera:?} in {name}"
                    );
                }
            });
        }
    }
}
