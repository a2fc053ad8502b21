//! Tests of conveyors, ice, wind, powers and surfaces that are drawn at other heights, where they meet other features.

use sectorcast::{Input, Map, Session};
use serde_json::{Value, json};

use crate::support::*;

fn hall(keys: Value, mut map: Value) -> Value {
    map["player"]["at"] = json!([2, 2]);
    map["sectors"] = json!([rect("hall", [0.0, 0.0, 40.0, 4.0], keys)]);
    map
}

#[test]
fn ice_keeps_the_player_sliding_and_mud_slows_them() {
    let mut ice = world(hall(json!({ "inertia": 0.5 }), json!({})));
    let stopped_at = walk(&mut ice, 300)[0];
    wait(&mut ice, 600);
    let slide = ice.player_position()[0] - stopped_at;
    assert!((slide - 4.0 * 0.5 / std::f64::consts::LN_2).abs() < 0.05, "{slide}");
    assert_near(walk(&mut world(hall(json!({ "pace": 0.5 }), json!({}))), 60), [4.0, 2.0, 0.0]);
}

#[test]
fn a_conveyor_carries_things_up_a_slope_but_not_on_a_slab_and_a_trigger_stops_it() {
    let things = json!([{ "kind": "barrel", "at": [6, 2] }, { "kind": "coin", "at": [10, 2] }, { "kind": "keg", "at": [30, 2, 5] }]);
    let slab = json!({ "outline": { "rect": [28, 0, 34, 4] }, "top": 5 });
    let belt = json!({ "conveyor": [1, 0], "ceiling": 9, "floor": { "slope": { "from": [0, 0], "to": [10, 0], "rise": 1 } } });
    let mut world = world(hall(belt, json!({ "things": things, "slabs": [slab] })));
    wait(&mut world, 120);
    world.apply(json!({ "change": { "target": "hall", "conveyor": [0, 0] } })).unwrap();
    wait(&mut world, 60);
    let places: Vec<f64> =
        world.things().map(|thing| thing.at[0]).chain([world.player_position()[0]]).collect();
    assert!(
        places.iter().zip([8.0, 12.0, 30.0, 4.0]).all(|(x, expected)| (x - expected).abs() < 0.05),
        "{places:?}"
    );
}

#[test]
fn a_conveyor_turns_with_its_instance_and_drops_its_load_off_the_end() {
    let belt = json!({ "sectors": [{ "outline": { "rect": [0, -1, 3, 1] }, "floor": 1, "conveyor": [2, 0] }], "things": [{ "kind": "barrel", "at": [1, 0] }] });
    let mut world = world(json!({
        "prefabs": { "belt": belt }, "instances": [{ "prefab": "belt", "at": [5, 2], "angle": 90 }],
        "player": { "at": [1, 1] }, "sectors": [{ "outline": { "rect": [0, 0, 10, 10] } }],
    }));
    wait(&mut world, 180);
    let [x, y, z] = world.things().next().unwrap().at;
    assert!((x - 5.0).abs() < 1e-6 && y > 5.0 && z == 0.0, "{x} {y} {z}");
}

#[test]
fn a_doll_rides_through_a_link_fetches_a_key_and_passes_on_its_damage() {
    let belt = |y: f64, west: Value, east: Value| {
        let corner = |mut keys: Value, at: [f64; 2]| {
            keys["at"] = json!(at);
            keys
        };
        json!({ "outline": [[0, y], corner(east, [4.0, y]), [4, y + 2.0], corner(west, [0.0, y + 2.0])], "conveyor": [2, 0] })
    };
    let mut world = world(json!({
        "player": { "at": [1, 21] }, "kinds": { "doll": { "sprite": "barrel", "doll": true } },
        "sectors": [belt(0.0, json!({}), json!({ "link": "in" })), belt(10.0, json!({ "id": "in" }), json!({})), { "outline": { "rect": [0, 20, 2, 22] } }],
        "things": [{ "kind": "doll", "at": [1, 1] }, { "kind": "red-key", "at": [3, 11] }],
    }));
    wait(&mut world, 240);
    let doll = world.things().next().unwrap().handle;
    world.hurt(doll, 30.0).unwrap();
    assert_eq!([world.count("red-key"), world.count("health")], [1.0, 70.0]);
}

#[test]
fn a_timed_power_runs_out_and_a_save_resumes_it_and_a_slide() {
    let player = json!({ "has": { "boots": 3 }, "powers": { "boots": { "timed": true, "shields": "floors", "brightens": 1 } } });
    let map = hall(
        json!({ "inertia": 1, "wind": [0.5, 0], "damage": 10, "light": 0.1 }),
        json!({ "player": player }),
    );
    let start = || Session::new(Map::from_json(map.to_string()), &Default::default()).unwrap();
    let [mut played, mut loaded] = [start(), start()];
    walk(played.world_mut(), 100);
    loaded.load::<()>(&played.save(&()).unwrap()).unwrap();
    let ends = [&mut played, &mut loaded].map(|session| {
        let world = session.world_mut();
        let brightness = |world: &sectorcast::World| {
            render(world, &world.camera(), 16, 9).iter().map(|&value| u32::from(value)).sum::<u32>()
        };
        let bright = brightness(world);
        (0..110).for_each(|_| _ = world.tick(&Input::default()));
        assert!(brightness(world) < bright);
        (world.player_position(), world.count("health"), world.count("boots"))
    });
    assert_eq!((ends[0], ends[0].1, ends[0].2), (ends[1], 95.0, 0.0));
}

#[test]
fn water_is_drawn_at_its_surface_from_above_and_as_a_ceiling_from_below() {
    let materials = json!({ "blue": glowing("#0000ff") });
    let seen = |surface: f64, pitch: f64| {
        let world = world(hall(
            json!({ "floor": { "material": "blue", "drawn_at": surface } }),
            json!({ "materials": materials }),
        ));
        let mut camera = world.camera();
        camera.pitch = pitch;
        assert_eq!(world.player_position()[2], 0.0);
        render(&world, &camera, 201, 201).get_pixel(100, 100).0 == [0, 0, 255, 255]
    };
    assert_eq!(
        [seen(0.0, -1.0), seen(1.4, -1.0), seen(1.4, 60.0), seen(2.0, 60.0)],
        [false, true, false, true]
    );
}

#[test]
fn replay_resumes_a_slide_from_a_save() {
    let folder = Folder::new();
    folder.write("a.json", hall(json!({ "inertia": 1 }), json!({})).to_string());
    folder.write("walk.json", r#"{ "inputs": [{ "forward": 1, "ticks": 60 }] }"#);
    folder.write("rest.json", r#"{ "inputs": [{ "ticks": 60 }] }"#);
    folder.write("both.json", r#"{ "inputs": [{ "forward": 1, "ticks": 60 }, { "ticks": 60 }] }"#);
    folder.ok("sectorcast replay a.json walk.json --save a.save");
    let end =
        |arguments: &str| folder.json(&format!("sectorcast replay a.json {arguments} --json")).remove(0);
    assert_eq!(end("rest.json --load a.save")["at"], end("both.json")["at"]);
}

#[test]
fn a_sector_that_only_sets_a_water_level_is_not_called_unreachable() {
    let mut map = hall(json!({ "floor": { "drawn_like": "level" } }), json!({}));
    map["sectors"].as_array_mut().unwrap().push(rect("level", [0.0, 10.0, 2.0, 12.0], json!({})));
    assert_eq!(problem_codes(map), [""; 0]);
}
