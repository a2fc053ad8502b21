//! Tests of prefabs and instances: their names, their placement, and their mistakes.

use sectorcast::Map;
use serde_json::{Value, json};

use crate::support::*;

/// A map of a hall whose north wall is at y = 0, with a prefab `cell` that has a door and the switch that opens it.
fn cells(instances: Value) -> Value {
    json!({
        "player": { "at": [0, -2] },
        "sectors": [rect("hall", [-10.0, -4.0, 10.0, 0.0], json!({}))],
        "prefabs": {
            "cell": {
                "triggers": { "pull": { "open": "door" } },
                "sectors": [
                    rect("door", [-0.5, 0.0, 0.5, 0.2], json!({ "door": { "remote": true } })),
                    rect("inside", [-1.0, 0.2, 1.0, 3.0], json!({ "walls": "brick" })),
                ],
                "decals": [{ "at": [1, 0], "size": 0.4, "material": "switch", "trigger": "pull" }],
            },
            "pair": { "instances": [
                { "prefab": "cell", "id": "east", "at": [2, 0] },
                { "prefab": "cell", "id": "west", "at": [-2, 0], "mirror": true },
            ] },
        },
        "instances": instances,
    })
}

#[test]
fn each_copy_of_a_switch_opens_its_own_door() {
    let map = cells(
        json!([{ "prefab": "pair", "id": "block", "at": [-4, 0], "repeat": { "count": 2, "move": [8, 0] } }]),
    );
    assert!(problem_codes(&map).is_empty());
    let doors = [-6.0, -2.0, 2.0, 6.0];
    let switches = [(-7.0, "block/west"), (-1.0, "block/east"), (1.0, "block.2/west"), (7.0, "block.2/east")];
    for (door, (switch, name)) in doors.into_iter().zip(switches) {
        let mut world = world(&map);
        world.place(&pose([switch, -1.0], None, 90.0)).unwrap();
        press_use(&mut world, 120);
        let is_open = doors.map(|x| cast_ray(&world, [x, -1.0, 1.0], 90.0, 0.0).distance > 3.0);
        assert_eq!(is_open, doors.map(|x| x == door));
        world.place(&pose([door, -1.0], None, 90.0)).unwrap();
        walk(&mut world, 60);
        assert_eq!(world.player_sector(), format!("{name}/inside"));
    }
}

#[test]
fn the_map_names_what_is_in_an_instance_and_a_prefab_names_what_is_in_the_map() {
    let mut map = cells(json!([{ "prefab": "cell", "id": "a" }]));
    map["triggers"] = json!({ "begin": { "on": "start", "open": "a/door" } });
    map["prefabs"]["cell"]["sectors"][1]["trigger"] =
        json!({ "teleport": { "sector": "hall" }, "message": "out" });
    let mut world = world(&map);
    wait(&mut world, 120);
    world.place(&pose([0.0, -0.5], None, 90.0)).unwrap();
    let events = record_events(&mut world, 15, |input| input.forward = 1.0);
    assert!(
        events.iter().any(|event| event.contains("out")) && world.player_sector() == "hall",
        "{events:?}"
    );
}

#[test]
fn an_instance_replaces_materials_in_the_prefabs_that_it_contains() {
    let map = json!({
        "materials": { "red": glowing("#ff0000"), "green": glowing("#00ff00") },
        "prefabs": {
            "room": { "sectors": [rect("a", [0.0, 0.0, 4.0, 4.0], json!({ "walls": "red" }))] },
            "house": { "instances": [{ "prefab": "room" }] },
        },
        "instances": [{ "prefab": "house" }, { "prefab": "house", "at": [10, 0], "materials": { "red": "green" } }],
    });
    let mut world = world(map);
    let colors = [2.0, 12.0].map(|x| {
        world.place(&pose([x, 2.0], None, 0.0)).unwrap();
        render(&world, &world.camera(), 20, 20).get_pixel(10, 10).0
    });
    assert_eq!(colors, [[255, 0, 0, 255], [0, 255, 0, 255]]);
}

#[test]
fn the_built_in_prefabs_have_the_sizes_that_they_are_given() {
    let hall_with = |instance: Value| {
        let hall = rect("hall", [-9.0, -9.0, 9.0, 9.0], json!({ "ceiling": 9 }));
        let map = json!({ "player": { "at": [-4, 0] }, "sectors": [hall], "instances": [instance] });
        assert!(problem_codes(&map).is_empty());
        world(map)
    };
    let mut stair = hall_with(json!({ "prefab": "stair", "length": 9, "height": 4 }));
    assert_near(walk(&mut stair, 400), [8.7, 0.0, 4.0]);
    let column = hall_with(json!({ "prefab": "column", "radius": 0.5, "height": 4 }));
    assert_near([2.0, 4.1].map(|z| cast_ray(&column, [-4.0, 0.0, z], 0.0, 0.0).distance), [3.5, 13.0]);
    let arch = hall_with(json!({ "prefab": "archway", "width": 3, "height": 4, "length": 1 }));
    assert_near([cast_ray(&arch, [0.0, 0.0, 1.0], 90.0, 0.0).distance], [1.5]);
    assert_near([3.99, 4.01].map(|z| cast_ray(&arch, [-4.0, 0.0, z], 0.0, 0.0).distance), [13.0, 3.5]);
    let torch = hall_with(json!({ "prefab": "wall-torch", "at": [9, 0], "angle": 180 }));
    assert_near(torch.things().next().unwrap().at, [8.7, 0.0, 1.7]);
}

#[test]
fn a_mistake_in_a_prefab_points_at_the_prefab_and_names_the_instance() {
    let map = Map::from_json(cells(json!([{ "prefab": "pair", "id": "block", "at": [0, -1] }])).to_string());
    let overlap = map.problems().iter().find(|problem| problem.code() == "overlap").unwrap();
    assert!(overlap.path().starts_with("prefabs.cell.sectors[1]"), "{}", overlap.path());
    assert!(overlap.message().ends_with(r#"in the instance "block/east" of "cell""#), "{overlap}");
    let twins = json!([{ "prefab": "column", "id": "c", "repeat": { "count": 2 } }, { "prefab": "column", "id": "c.2" }]);
    assert_eq!(problem_codes(cells(twins)), ["repeated-id"]);
    assert_eq!(problem_codes(cells(json!([{ "prefab": "cel" }])))[0], "unknown-name");
}

#[test]
fn cycles_and_runaway_expansion_are_refused_by_name() {
    let first_problem = |prefabs: Value| {
        let map =
            Map::from_json(json!({ "prefabs": prefabs, "instances": [{ "prefab": "p0" }] }).to_string());
        let problem = &map.problems()[0];
        format!("{}: {}", problem.code(), problem.message())
    };
    let places = |name: &str, count: u32| json!({ "instances": [{ "prefab": name, "repeat": { "count": count, "move": [1, 0] } }] });
    let cycle = first_problem(json!({ "p0": places("p1", 1), "p1": places("p0", 1) }));
    assert!(cycle.starts_with("cycle") && cycle.contains("p0") && cycle.contains("p1"), "{cycle}");
    for (depth, count) in [(20, 1000), (500, 1)] {
        let mut prefabs: Value =
            (0..depth).map(|n| (format!("p{n}"), places(&format!("p{}", n + 1), count))).collect();
        prefabs[format!("p{depth}")] = json!({});
        let limit = first_problem(prefabs);
        assert!(limit.starts_with("limit") && limit.contains("\"p"), "{limit}");
    }
}
