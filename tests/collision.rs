//! Tests of player movement and collision.

use fastrand::Rng;
use sectorcast::{Event, Map, World};
use serde_json::{Value, json};

use crate::brute_force::random_map;
use crate::support::*;

/// Builds two adjoining rooms. The player starts in the first, from x = 0 to 4, and the
/// second has the extra JSON `keys`.
fn two_rooms(keys: Value) -> World {
    let sectors = [rect("near", [0.0, 0.0, 4.0, 4.0], json!({})), rect("far", [4.0, 0.0, 8.0, 4.0], keys)];
    world(json!({ "player": { "at": [2, 2] }, "sectors": sectors }))
}

#[test]
fn walking_east_stops_one_radius_from_the_far_wall_of_the_alcove() {
    let mut world = world(TWO_ROOMS);
    assert_near(walk(&mut world, 300), [11.7, 3.0, 0.25]);
    assert_eq!(world.player_sector(), "alcove");
}

#[test]
fn a_second_of_walking_is_four_metres_in_any_direction_and_running_doubles_it() {
    let open_room = || {
        world(json!({
            "player": { "at": [0, 0] },
            "sectors": [rect("a", [-20.0, -20.0, 20.0, 20.0], json!({}))],
        }))
    };
    assert_near(hold_input(&mut open_room(), 60, |input| input.strafe = 1.0), [0.0, -4.0, 0.0]);
    assert_near(
        hold_input(&mut open_room(), 60, |input| (input.forward, input.run) = (1.0, true)),
        [8.0, 0.0, 0.0],
    );
    assert_near(
        hold_input(&mut open_room(), 60, |input| (input.forward, input.strafe) = (1.0, -1.0)),
        [8_f64.sqrt(), 8_f64.sqrt(), 0.0],
    );
}

#[test]
fn a_low_step_is_climbed_and_a_higher_one_needs_a_jump() {
    assert_near(walk(&mut two_rooms(json!({ "floor": 0.4 })), 120), [7.7, 2.0, 0.4]);
    let mut ledge = two_rooms(json!({ "floor": 0.8 }));
    assert_near(walk(&mut ledge, 120), [3.7, 2.0, 0.0]);
    hold_input(&mut ledge, 1, |input| input.jump = true);
    assert_near(walk(&mut ledge, 120), [7.7, 2.0, 0.8]);
}

#[test]
fn a_low_ceiling_needs_a_crouch_and_keeps_the_player_crouched() {
    let mut world = two_rooms(json!({ "ceiling": 1.2 }));
    assert_near(walk(&mut world, 120), [3.7, 2.0, 0.0]);
    hold_input(&mut world, 60, |input| (input.forward, input.crouch) = (1.0, true));
    hold_input(&mut world, 60, |input| input.jump = true);
    assert!(world.player_sector() == "far" && world.camera().eye[2] < 1.2);
}

#[test]
fn the_player_stands_on_the_highest_floor_within_their_radius_and_then_falls() {
    let mut world = two_rooms(json!({ "floor": -5, "ceiling": 3 }));
    assert_near(walk(&mut world, 33), [4.2, 2.0, 0.0]);
    assert_eq!(world.player_sector(), "far");
    assert_near(walk(&mut world, 120), [7.7, 2.0, -5.0]);
}

#[test]
fn the_player_walks_up_a_ramp_until_the_headroom_runs_out() {
    let ramp = |rise: f64| {
        json!({
            "floor": { "slope": { "from": [4, 0], "to": [8, 0], "rise": rise } },
            "ceiling": 3,
        })
    };
    assert_near(walk(&mut two_rooms(ramp(1.0)), 200), [7.7, 2.0, 1.0]);
    let [x, _, z] = walk(&mut two_rooms(ramp(4.0)), 200);
    assert!((4.85..=4.95).contains(&x) && 3.0 - z >= 1.75 - 1e-6, "{x} {z}");
}

#[test]
fn blocking_portals_and_panels_stop_the_player() {
    assert_near(walk(&mut two_rooms(json!({ "walls": { "blocks": true } })), 120), [3.7, 2.0, 0.0]);
    let final_x = |panel: Value| {
        walk(
            &mut world(json!({ "sectors": [rect("a", [0.0, 0.0, 8.0, 4.0], json!({}))], "panels": [panel] })),
            120,
        )[0]
    };
    let panels = [json!({}), json!({ "blocks": false }), json!({ "top": 0.3 }), json!({ "bottom": 2 })].map(
        |mut keys| {
            keys["from"] = json!([6, 0]);
            keys["to"] = json!([6, 4]);
            final_x(keys)
        },
    );
    assert_near(panels, [5.7, 7.7, 7.7, 7.7]);
}

#[test]
fn sliding_along_a_wall_keeps_its_speed_across_sector_boundaries() {
    let hall = rect("a", [0.0, 0.0, 1.0, 4.0], json!({ "repeat": { "count": 20, "move": [1, 0] } }));
    let mut world = world(json!({ "player": { "at": [0.5, 0.3], "angle": -60 }, "sectors": [hall] }));
    for tick in 1..400 {
        assert_near(walk(&mut world, 1), [0.5 + f64::from(tick) / 30.0, 0.3, 0.0]);
    }
}

#[test]
fn the_player_comes_to_rest_in_a_corner_of_any_angle() {
    for half_width in [0.5, 3.0, 10.0, 40.0] {
        let outline = json!([[0.0, -half_width], [10, 0], [0.0, half_width], [-5, 0]]);
        let mut world =
            world(json!({ "player": { "at": [0, 0.1], "angle": 1 }, "sectors": [{ "outline": outline }] }));
        let rest = walk(&mut world, 600);
        assert!(rest[1].abs() < 1e-3, "{rest:?}");
        for _ in 0..10 {
            assert_near(walk(&mut world, 1), rest);
        }
    }
}

#[test]
fn a_step_that_ends_exactly_on_a_portal_crosses_it_once() {
    let sectors =
        [rect("near", [0.0, 0.0, 4.0, 4.0], json!({})), rect("far", [4.0, 0.0, 8.0, 4.0], json!({}))];
    let mut world = world(json!({ "player": { "at": [2, 2], "speed": 7.5 }, "sectors": sectors }));
    let events: Vec<Event> =
        (0..40).flat_map(|_| world.tick(&input(|input| input.forward = 1.0)).to_vec()).collect();
    assert!(matches!(&events[..], [Event::Enter { sector, .. }] if sector == "far"), "{events:?}");
}

#[test]
fn the_player_cannot_tunnel_through_a_wall_at_any_speed() {
    for speed in [100.0, 1e4, 1e7] {
        let mut world = world(TWO_ROOMS.replace("[2, 3]", &format!("[2, 1], \"speed\": {speed}")));
        assert_near(walk(&mut world, 10), [7.7, 1.0, 0.0]);
    }
}

#[test]
fn the_player_stays_on_their_own_storey() {
    let storeys = [
        rect("hall", [0.0, 0.0, 4.0, 4.0], json!({ "ceiling": 6 })),
        rect("up", [4.0, 0.0, 8.0, 4.0], json!({ "floor": 3 })),
        rect("down", [4.0, 0.0, 8.0, 4.0], json!({ "ceiling": 2.7 })),
    ];
    let mut world = world(json!({ "sectors": storeys }));
    walk(&mut world, 100);
    assert_eq!(world.player_sector(), "down");
    world.place(&pose([6.0, 2.0], Some(3.0), 90.0)).unwrap();
    assert_near(walk(&mut world, 100), [6.0, 3.7, 3.0]);
    assert_eq!(world.player_sector(), "up");
}

#[test]
fn a_flying_player_passes_through_a_wall_only_into_another_sector() {
    let mut world = world(json!({
        "sectors": [
            rect("a", [0.0, 0.0, 4.0, 4.0], json!({})),
            rect("b", [5.0, 0.0, 9.0, 4.0], json!({})),
        ],
    }));
    let [x, ..] = hold_input(&mut world, 200, |input| (input.forward, input.fly) = (1.0, true));
    assert!(world.player_sector() == "b" && x < 9.0);
}

/// Runs `ticks` ticks of random input that changes every ten ticks, and calls `check` after each tick.
pub fn run_random_input(world: &mut World, random: &mut Rng, ticks: u32, mut check: impl FnMut(&World)) {
    for _ in 0..ticks / 10 {
        let input = input(|input| {
            [input.forward, input.strafe, input.turn, input.pitch] =
                [1.5, 1.0, 9.0, 3.0].map(|max| random_between(random, -max, max));
            [input.run, input.jump, input.crouch, input.fly] =
                [2, 4, 6, 12].map(|odds| random.u8(..odds) == 0);
            [input.r#use, input.fire, input.next_weapon] = [2, 3, 20].map(|odds| random.u8(..odds) == 0);
            if random.u8(..50) == 0 {
                input.turn = f64::NAN;
            }
        });
        for _ in 0..10 {
            world.tick(&input);
            check(world);
        }
    }
}

#[test]
fn random_input_from_any_start_never_leaves_the_world() {
    let mut random = Rng::with_seed(3);
    for round in 0..72 {
        let (mut map, prisms) = random_map(&mut random, f64::from(round % 2), round >= 24);
        map["player"] = json!({
            "at": prisms[random.usize(..prisms.len())].corners[0],
            "speed": ([4, 4, 40, 4000][round as usize % 4]),
        });
        run_random_input(&mut world(&map), &mut random, 2000, |world| {
            for mut camera in [world.camera(), world.camera_between_ticks(0.5)] {
                // The ray is tilted because a horizontal ray could loop for ever through links (portals to
                // distant walls).
                camera.pitch = camera.pitch.abs().max(1.0).copysign(camera.pitch);
                assert_ne!(world.cast(&camera, 1)[0].hit, sectorcast::Hit::None, "{camera:?} in {map}");
            }
            let sector: usize = world.player_sector().parse().unwrap();
            assert!(
                prisms[sector].contains(world.camera().eye),
                "{:?} is not in {sector} of {map}",
                world.camera()
            );
        });
    }
}

#[test]
fn a_walking_player_stays_a_radius_from_every_wall() {
    let mut random = Rng::with_seed(8);
    for _ in 0..10 {
        let outline: Vec<_> = (0..9)
            .map(|corner| {
                (f64::from(40 * corner).to_radians().sin_cos(), random_between(&mut random, 1.0, 4.0))
            })
            .map(|((sin, cos), radius)| [cos * radius, sin * radius])
            .collect();
        let mut world = world(json!({ "player": { "at": [0, 0] }, "sectors": [{ "outline": outline }] }));
        for _ in 0..300 {
            let turn = random_between(&mut random, -9.0, 9.0);
            hold_input(&mut world, 7, |input| (input.forward, input.turn, input.run) = (1.0, turn, true));
            let mut camera = world.camera();
            camera.fov = 360.0;
            assert!(
                world.cast(&camera, 48).iter().all(|ray| ray.distance > 0.3 - 1e-5),
                "{camera:?} in {outline:?}"
            );
        }
    }
}

#[test]
fn the_player_walks_from_the_demo_garden_to_the_locked_door() {
    let mut world = World::new(&Map::demo()).unwrap();
    world.place(&pose([2.0, 16.0], None, 0.0)).unwrap();
    walk(&mut world, 1200);
    assert_eq!(world.player_sector(), "porch");
}
