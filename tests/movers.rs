//! Tests of movers: doors, lifts, push walls, and moving floors and ceilings.

use fastrand::Rng;
use sectorcast::{Map, World};
use serde_json::{Value, json};

use crate::support::*;

/// Builds three sectors in a row, with the player at x = 3 in the first. The middle sector has the id `it`
/// and the extra JSON `keys`, and runs from x = 4 to 6.
fn three_sectors(keys: Value, mut map: Value) -> World {
    map["player"] = json!({ "at": [3, 2] });
    map["sectors"] = json!([
        rect("near", [0.0, 0.0, 4.0, 4.0], json!({})),
        rect("it", [4.0, 0.0, 6.0, 4.0], keys),
        rect("far", [6.0, 0.0, 10.0, 4.0], json!({}))
    ]);
    world(map)
}

/// Casts a ray east from (1, `y`, `z`), and returns the x coordinate of its hit.
fn hit_x(world: &World, y: f64, z: f64) -> f64 {
    cast_ray(world, [1.0, y, z], 0.0, 0.0).point[0]
}

#[test]
fn a_door_opens_in_one_second_waits_four_and_closes() {
    let mut world = three_sectors(json!({ "door": true }), json!({}));
    assert_near([walk(&mut world, 30)[0]], [3.7]);
    assert_eq!(press_use(&mut world, 30), ["31 move it"]);
    assert_near([1.49, 1.51].map(|z| hit_x(&world, 2.0, z)), [10.0, 4.0]);
    assert_eq!(wait(&mut world, 400), ["90 rest it", "331 move it", "390 rest it"]);
    assert_near([hit_x(&world, 2.0, 0.01)], [4.0]);
}

#[test]
fn a_door_reopens_when_blocked_and_closes_when_used_again() {
    let mut world = three_sectors(json!({ "door": true }), json!({}));
    press_use(&mut world, 60);
    walk(&mut world, 30);
    assert_eq!(wait(&mut world, 300), ["301 move it", "326 move it", "351 rest it"]);
    assert_eq!(press_use(&mut world, 1), ["391 move it"]);
    assert_near(world.player_position(), [5.0, 2.0, 0.0]);
}

#[test]
fn a_door_in_an_opening_slides_aside_with_its_texture() {
    let sectors = [
        rect("near", [0.0, 0.0, 4.0, 4.0], json!({})),
        rect("far", [4.0, 0.0, 8.0, 4.0], json!({ "enclosed": true })),
    ];
    let opening = json!({
        "id": "it",
        "at": [4, 2],
        "width": 2,
        "door": { "slides": true, "speed": 1, "stays": true },
    });
    let mut world = world(json!({ "player": { "at": [3, 2] }, "sectors": sectors, "openings": [opening] }));
    let column = |world: &World, y: f64| {
        let mut camera = world.camera();
        camera.eye = [3.0, y, 1.0];
        camera.fov = 1.0;
        render(world, &camera, 1, 40)
    };
    let closed = column(&world, 2.601);
    press_use(&mut world, 60);
    assert_near([1.99, 2.01].map(|y| hit_x(&world, y, 1.0)), [4.0, 8.0]);
    assert!(column(&world, 1.601) == closed && column(&world, 1.301) != closed);
    assert_eq!(wait(&mut world, 600), ["120 rest it"]);
    assert_near(walk(&mut world, 100), [7.7, 2.0, 0.0]);
}

#[test]
fn a_locked_door_needs_its_key() {
    let mut world = three_sectors(
        json!({ "door": { "key": "red-key" } }),
        json!({ "things": [{ "kind": "red-key", "at": [1, 2] }] }),
    );
    assert_eq!(press_use(&mut world, 5), ["1 locked red-key"]);
    assert_eq!(record_events(&mut world, 25, |input| input.forward = -1.0), ["26 take red-key"]);
    walk(&mut world, 25);
    assert_eq!(press_use(&mut world, 1), ["56 move it"]);
}

#[test]
fn a_lift_comes_down_and_carries_the_player_and_a_thing_up() {
    let mut world = three_sectors(
        json!({ "floor": 4, "ceiling": 7, "lift": true }),
        json!({ "things": [{ "kind": "bush", "at": [5, 1] }] }),
    );
    assert_eq!(press_use(&mut world, 120), ["1 move it", "120 rest it"]);
    walk(&mut world, 30);
    wait(&mut world, 270);
    assert_near([world.player_position()[2], world.things().next().unwrap().at[2]], [2.0, 2.0]);
    assert_eq!(wait(&mut world, 300), ["480 rest it"]);
    assert_near(world.player_position(), [5.0, 2.0, 4.0]);
}

#[test]
fn a_lift_stops_level_with_the_edge_of_a_slope_and_its_trigger_gives_nothing_while_it_moves() {
    let ramp = json!({ "floor": { "height": 2, "slope": { "from": [4, 0], "to": [12, 0], "rise": -2 } } });
    let lift = json!({
        "ceiling": 6,
        "lift": { "remote": true, "stays": true },
        "trigger": { "on": "use", "open": "it", "give": { "coins": 1 } },
    });
    let mut world = world(json!({
        "sectors": [rect("it", [0.0, 0.0, 4.0, 4.0], lift), rect("ramp", [4.0, 0.0, 12.0, 4.0], ramp)],
    }));
    for _ in 0..3 {
        press_use(&mut world, 1);
        wait(&mut world, 9);
    }
    wait(&mut world, 100);
    assert_near([world.player_position()[2], world.count("coins")], [2.0, 1.0]);
}

#[test]
fn target_heights_are_resolved_from_neighbouring_sectors() {
    let final_height = |key: &str, to: Value| {
        let neighbours =
            [(-2, 9), (-1, 8), (1, 7), (2, 6)].into_iter().zip(0..).map(|((floor, ceiling), y)| {
                json!({
                    "outline": { "rect": [4, y, 5, y + 1] },
                    "floor": floor,
                    "ceiling": ceiling,
                })
            });
        let sectors: Vec<Value> = [rect("it", [0.0, 0.0, 4.0, 4.0], json!({ "ceiling": 5 }))]
            .into_iter()
            .chain(neighbours)
            .collect();
        let mut world = world(json!({
            "sectors": sectors,
            "triggers": { "go": { "on": "start", "move": { "target": "it", key: to, "speed": 9 } } },
        }));
        wait(&mut world, 60);
        cast_ray(&world, world.camera().eye, 0.0, if key == "floor" { -90.0 } else { 90.0 }).point[2]
    };
    let floors = [
        json!("lowest-floor"),
        json!("next-floor-down"),
        json!("next-floor-up"),
        json!("highest-floor"),
        json!(0.5),
        json!({ "plus": -3 }),
    ];
    assert_near(floors.map(|to| final_height("floor", to)), [-2.0, -1.0, 1.0, 2.0, 0.5, -3.0]);
    let ceilings = [json!("lowest-ceiling"), json!("highest-ceiling"), json!({ "of": "floor", "plus": 2 })];
    assert_near(ceilings.map(|to| final_height("ceiling", to)), [6.0, 9.0, 2.0]);
}

#[test]
fn a_lowering_ceiling_stops_at_the_player_or_crushes_them() {
    let lowered = |blocked: &str| {
        let trigger = json!({
            "on": "start",
            "move": { "target": "near", "ceiling": "floor", "speed": 3, "blocked": blocked },
        });
        let mut world = three_sectors(json!({}), json!({ "triggers": { "go": trigger } }));
        (wait(&mut world, 200).last().cloned().unwrap(), world)
    };
    let (last, world) = lowered("stop");
    assert_near(
        [cast_ray(&world, [1.0, 1.0, 1.0], 0.0, 90.0).point[2], world.count("health")],
        [1.75, 100.0],
    );
    assert_eq!(last, "1 trigger go");
    let (last, mut world) = lowered("crush");
    assert_eq!((&*last, world.count("health")), ("179 rest near", 0.0));
    assert_eq!(press_use(&mut world, 30)[0], "205 restart");
    assert_near([world.count("health")], [100.0]);
}

#[test]
fn a_push_wall_slides_diagonally_as_one_block_and_stops_at_a_creature() {
    let pushed = |things: Value| {
        let block = json!({ "id": "it", "outline": { "rect": [4, 1.5, 5, 2.5] }, "move": [4, 3] });
        let mut world = world(json!({
            "player": { "at": [3, 2] },
            "sectors": [rect("a", [0.0, 0.0, 12.0, 9.0], json!({}))],
            "push_walls": [block],
            "kinds": { "dummy": { "sprite": "guard", "health": 1, "speed": 0, "radius": 0.5 } },
            "things": things,
        }));
        (press_use(&mut world, 400), world)
    };
    let (events, world) = pushed(json!([]));
    assert_eq!(events, ["1 move it", "1 secret 1 1", "300 rest it"]);
    assert_near([2.0, 4.4, 4.6, 5.4].map(|y| hit_x(&world, y, 1.0)), [12.0, 12.0, 8.0, 8.0]);
    let (_, world) = pushed(json!([{ "kind": "dummy", "at": [7.5, 3.5] }]));
    assert_near([hit_x(&world, 3.5, 1.0)], [6.0]);
}

#[test]
fn random_input_among_movers_and_creatures_stays_in_the_world_and_is_deterministic() {
    let mut random = Rng::with_seed(5);
    let starts = [
        ("machines", [4.0, 7.0]),
        ("machines", [7.0, 4.0]),
        ("machines", [3.7, 1.0]),
        ("arena", [0.0, 0.0]),
        ("demo", [14.0, 45.0]),
        ("demo", [44.0, 16.0]),
        ("demo", [56.0, 16.0]),
        ("demo", [104.0, 1.5]),
    ];
    for (name, at) in starts {
        let mut world = World::new(&Map::open(root().join(format!("maps/{name}.json")))).unwrap();
        world.place(&pose(at, None, 90.0)).unwrap();
        let mut replica = world.clone();
        let mut replica_random = random.clone();
        crate::collision::run_random_input(&mut world, &mut random, 6000, |world| {
            let mut camera = world.camera();
            camera.pitch = -60.0;
            assert!(world.cast(&camera, 1)[0].hit != sectorcast::Hit::None, "{camera:?} in {name}");
        });
        crate::collision::run_random_input(&mut replica, &mut replica_random, 6000, |_| {});
        assert!(world.pose() == replica.pose() && world.things().eq(replica.things()));
    }
}
