//! Tests of slabs and trimmed sectors where they meet the other features. `random_parts` tests their geometry.

use serde_json::{Value, json};

use crate::support::*;

/// Builds a hall from 0, 0 to 12, 4 with a ceiling at 6, and adds the top-level `keys`. The player faces east.
fn hall_with(mut keys: Value) -> Value {
    let mut sectors = vec![rect("hall", [0.0, 0.0, 12.0, 4.0], json!({ "ceiling": 6 }))];
    sectors.extend(keys["sectors"].as_array().into_iter().flatten().cloned());
    keys["sectors"] = sectors.into();
    if keys["player"].is_null() {
        keys["player"] = json!({ "at": [1, 2] });
    }
    keys
}

#[test]
fn a_slab_looks_the_same_as_two_storeys() {
    let bounds = [4.0, 1.0, 7.0, 3.0];
    let [bottom, top] = [0.6, 1.0].map(|height| json!({ "height": height, "material": "wood" }));
    let storeys =
        [rect("under", bounds, json!({ "ceiling": bottom })), rect("over", bounds, json!({ "floor": top }))];
    let slab = rect("table", bounds, json!({ "bottom": bottom, "top": top }));
    let [as_storeys, as_slab] = [json!({ "sectors": storeys }), json!({ "slabs": [slab] })].map(|keys| {
        let world = world(hall_with(keys));
        render(&world, &world.camera(), 160, 90)
    });
    assert!(as_storeys == as_slab);
}

#[test]
fn the_pieces_of_a_sector_are_never_seen() {
    let room =
        rect("room", [12.0, 0.0, 20.0, 4.0], json!({ "secret": true, "trigger": { "message": "in" } }));
    let slabs = [
        rect("mat", [14.0, 0.0, 16.0, 4.0], json!({ "top": 0.2 })),
        rect("beam", [3.0, 0.0, 18.0, 4.0], json!({ "bottom": 2.4, "top": 2.6 })),
    ];
    let mut world = world(hall_with(json!({ "sectors": [room], "slabs": slabs })));
    assert_eq!(cast_ray(&world, [1.0, 2.0, 1.0], 0.0, 0.0).sectors, ["hall", "room"]);
    let events = record_events(&mut world, 400, |input| input.forward = 1.0);
    assert_eq!(events.iter().filter(|event| event.contains("message")).count(), 1, "{events:?}");
    assert_eq!((world.player_sector(), world.secrets()), ("room", (1, 1)));
}

#[test]
fn a_slab_lift_carries_the_player_up_and_leaves_room_beneath_it() {
    let lift = rect(
        "lift",
        [3.0, 0.0, 5.0, 4.0],
        json!({ "bottom": 0, "top": 0.2, "lift": { "to": 3, "stays": true } }),
    );
    let balcony = rect("balcony", [5.0, 0.0, 12.0, 4.0], json!({ "bottom": 2.8, "top": 3 }));
    let mut world = world(hall_with(json!({ "slabs": [lift, balcony] })));
    walk(&mut world, 45);
    wait(&mut world, 200);
    assert_near(walk(&mut world, 200), [11.7, 2.0, 3.0]);
    world.place(&pose([1.0, 2.0], Some(0.0), 0.0)).unwrap();
    assert_near(walk(&mut world, 300), [11.7, 2.0, 0.0]);
    assert_near([cast_ray(&world, [4.0, 2.0, 1.0], 0.0, 89.999).point[2]], [2.8]);
}

#[test]
fn a_sinking_slab_stops_on_the_player() {
    let keys = json!({
        "slabs": [rect("block", [0.0, 0.0, 3.0, 4.0], json!({ "bottom": 3, "top": 4 }))],
        "triggers": { "fall": { "on": "start", "move": { "target": "block", "floor": 1 } } },
    });
    let mut world = world(hall_with(keys));
    wait(&mut world, 400);
    let underside = cast_ray(&world, [2.5, 2.0, 0.5], 0.0, 89.999).point[2];
    assert!((1.75..1.8).contains(&underside), "{underside}");
}

#[test]
fn a_floor_rises_through_a_slab_and_a_door_opens_behind_one() {
    let keys = json!({
        "sectors": [
            rect("riser", [0.0, 0.0, 8.0, 4.0], json!({})),
            rect("door", [12.0, 1.0, 12.3, 3.0], json!({ "ceiling": 4, "door": { "remote": true } })),
            rect("beyond", [12.3, 0.0, 15.0, 4.0], json!({ "ceiling": 4 })),
        ],
        "slabs": [rect("deck", [4.0, 0.0, 15.0, 4.0], json!({ "bottom": 0.8, "top": 1 }))],
        "triggers": { "go": { "on": "start", "open": "door", "move": { "target": "riser", "floor": 2 } } },
    });
    let mut world = world(hall_with(keys));
    assert_near([cast_ray(&world, [1.0, 2.0, 1.5], 0.0, 0.0).point[0]], [12.0]);
    wait(&mut world, 200);
    assert_near(walk(&mut world, 75), [6.0, 2.0, 2.0]);
    assert_near(walk(&mut world, 300), [14.7, 2.0, 1.0]);
}

#[test]
fn thin_doors_and_push_walls_move_in_a_sector_that_a_slab_has_cut() {
    let movers = [
        ("openings", json!({ "id": "mover", "at": [12, 2], "door": { "remote": true } })),
        ("panels", json!({ "id": "mover", "from": [8, 0], "to": [8, 4], "door": { "remote": true } })),
        ("push_walls", rect("mover", [8.0, 1.5, 9.0, 2.5], json!({ "move": [0, 1.4] }))),
    ];
    for (list, mover) in movers {
        let mut world = world(hall_with(json!({
            "sectors": [rect("next", [12.0, 0.0, 16.0, 4.0], json!({ "enclosed": list == "openings" }))],
            "slabs": [rect("beam", [7.0, 0.0, 14.0, 4.0], json!({ "bottom": 2.5, "top": 2.7 }))],
            "triggers": { "go": { "on": "start", "open": "mover" } },
            list: [mover],
        })));
        wait(&mut world, 200);
        assert_near(walk(&mut world, 300), [15.7, 2.0, 0.0]);
    }
}

#[test]
fn a_slab_has_triggers_of_its_own_and_can_be_kept_to_one_sector() {
    let slabs = [
        rect("mat", [3.0, 0.0, 4.0, 4.0], json!({ "top": 0.1, "trigger": { "message": "stepped" } })),
        rect(
            "wall",
            [6.0, 0.0, 14.0, 4.0],
            json!({ "sector": "hall", "trigger": { "on": "use", "message": "used" } }),
        ),
    ];
    let mut world = world(hall_with(
        json!({ "sectors": [rect("next", [12.0, 0.0, 16.0, 4.0], json!({}))], "slabs": slabs }),
    ));
    let mut events = record_events(&mut world, 200, |input| input.forward = 1.0);
    events.extend(press_use(&mut world, 1));
    assert_eq!(
        ["stepped", "used"].map(|text| events.iter().filter(|event| event.contains(text)).count()),
        [1, 1]
    );
    world.place(&pose([15.0, 2.0], None, 180.0)).unwrap();
    assert_near(walk(&mut world, 200), [12.3, 2.0, 0.0]);
}

#[test]
fn a_slab_casts_a_shadow() {
    let brightness = |slabs: Value| {
        let keys = json!({ "defaults": { "light": 0.1 }, "lights": [{ "at": [5, 2, 5], "reach": 12 }], "slabs": slabs });
        let world = world(hall_with(keys));
        let mut camera = world.camera();
        camera.pitch = -22.0;
        render(&world, &camera, 80, 60).get_pixel(40, 30).0[1]
    };
    let roof = rect("roof", [3.0, 0.0, 7.0, 4.0], json!({ "bottom": 3, "top": 3.2 }));
    assert!(brightness(json!([roof])) < brightness(json!([])) / 2);
}

#[test]
fn a_trimmed_corridor_ends_on_the_arc_of_a_round_room() {
    let map = |trim: bool| {
        let corridor = rect("corridor", [3.0, -1.0, 12.0, 1.0], json!({ "floor": 0.3, "trim": trim }));
        json!({ "player": { "at": [0, 0] }, "sectors": [corridor, { "id": "round", "outline": { "circle": [0, 0], "radius": 5 } }] })
    };
    assert_eq!(problem_codes(map(false)), ["overlap"]);
    assert!(problem_codes(map(true)).is_empty());
    let mut world = world(map(true));
    assert_near([0.0, 8.0].map(|angle| cast_ray(&world, [0.0, 0.0, 0.1], angle, 0.0).distance), [5.0, 5.0]);
    assert_near(walk(&mut world, 300), [11.7, 0.0, 0.3]);
}

#[test]
fn a_slab_that_is_nowhere_or_upside_down_is_reported() {
    let codes = |bounds, keys| problem_codes(hall_with(json!({ "slabs": [rect("slab", bounds, keys)] })));
    assert_eq!(codes([20.0, 0.0, 21.0, 1.0], json!({ "top": 1 })), ["outside"]);
    assert_eq!(codes([5.0, 0.0, 6.0, 1.0], json!({ "bottom": 2, "top": 1 })), ["bad-value"]);
    assert_eq!(codes([5.0, 0.0, 6.0, 1.0], json!({ "sector": "hal" })), ["unknown-name"]);
}
