//! Tests of triggers and their actions, pick-ups, and animation.

use sectorcast::World;
use serde_json::{Value, json};

use crate::support::*;

/// Builds two adjoining rooms, with the player near x = 2 in the first. The second runs from x = 4 to 8 and
/// has the extra JSON `keys`.
fn two_rooms(keys: Value, mut map: Value) -> World {
    map["player"] = json!({ "at": [2.01, 2] });
    map["sectors"] =
        json!([rect("near", [0.0, 0.0, 4.0, 4.0], json!({})), rect("far", [4.0, 0.0, 8.0, 4.0], keys)]);
    world(map)
}

/// Walks into the second room, back out and in again, and returns all the events except `enter`.
fn walk_in_out_and_in(mut world: World) -> Vec<String> {
    let events =
        [1.0, -1.0, 1.0].map(|direction| record_events(&mut world, 60, |input| input.forward = direction));
    events.concat().into_iter().filter(|event| !event.contains("enter")).collect()
}

fn center_pixel(world: &World) -> [u8; 4] {
    render(world, &world.camera(), 1, 1).get_pixel(0, 0).0
}

#[test]
fn a_trigger_fires_on_entering_or_crossing_once_or_repeatedly() {
    let on_sector = |once: bool| {
        walk_in_out_and_in(two_rooms(json!({ "trigger": { "once": once, "message": "hi" } }), json!({})))
    };
    assert_eq!(
        [on_sector(false), on_sector(true)],
        [vec!["30 message hi", "150 message hi"], vec!["30 message hi"]]
    );
    for (one_way, expected) in
        [(false, vec!["30 message hi", "91 message hi", "150 message hi"]), (true, vec!["91 message hi"])]
    {
        let trigger = json!({ "on": "cross", "one_way": one_way, "message": "hi" });
        let panel = json!({ "from": [4, 4], "to": [4, 0], "blocks": false, "trigger": trigger });
        assert_eq!(
            walk_in_out_and_in(two_rooms(json!({ "walls": { "trigger": trigger } }), json!({}))),
            expected
        );
        assert_eq!(walk_in_out_and_in(two_rooms(json!({}), json!({ "panels": [panel] }))), expected);
    }
}

#[test]
fn a_switch_changes_texture_for_a_second_and_changes_a_light() {
    let materials =
        json!({ "off": { "color": "#ff0000", "glow": 1, "switch": "on" }, "on": glowing("#00ff00") });
    let trigger =
        json!({ "change": { "target": "near", "walls": "#ffffff", "light": { "color": "#ff8000" } } });
    let mut world = two_rooms(
        json!({}),
        json!({
            "materials": materials,
            "panels": [{ "from": [3, 1], "to": [3, 3], "material": "off", "trigger": trigger }],
        }),
    );
    let samples = [(); 3].map(|()| {
        let pixel = center_pixel(&world);
        press_use(&mut world, 40);
        pixel
    });
    assert_eq!(samples, [[255, 0, 0, 255], [0, 255, 0, 255], [255, 0, 0, 255]]);
    hold_input(&mut world, 1, |input| input.turn = 180.0);
    assert_eq!(center_pixel(&world), [255, 127, 0, 255]);
}

#[test]
fn two_teleports_that_lead_to_each_other_move_the_player_only_once() {
    let teleport_to = |x: u8| json!({ "trigger": { "teleport": { "at": [x, 2], "angle": 90 } } });
    let sectors = [
        rect("a", [0.0, 0.0, 4.0, 4.0], json!({})),
        rect("b", [4.0, 0.0, 6.0, 4.0], teleport_to(21)),
        rect("c", [20.0, 0.0, 22.0, 4.0], teleport_to(5)),
    ];
    let mut world = world(json!({ "player": { "at": [2.01, 2] }, "sectors": sectors }));
    assert_eq!(
        record_events(&mut world, 90, |input| input.forward = 1.0),
        ["30 enter b", "30 teleport", "30 enter c"]
    );
    assert_near(world.player_position(), [21.0, 3.7, 0.0]);
}

#[test]
fn a_damaging_floor_hurts_every_second_and_a_secret_counts_once() {
    let mut world = two_rooms(
        json!({ "damage": 10, "secret": true }),
        json!({ "things": [{ "kind": "potion", "at": [1, 2] }] }),
    );
    hold_input(&mut world, 30, |input| input.forward = -1.0);
    assert_eq!(world.things().count(), 1, "a player in full health leaves a potion lying");
    walk(&mut world, 80);
    wait(&mut world, 110);
    assert_eq!((world.count("health"), world.secrets()), (75.0, (1, 1)));
    hold_input(&mut world, 90, |input| input.forward = -1.0);
    assert_eq!((world.count("health"), world.things().count()), (95.0, 0));
}

#[test]
fn an_exit_leads_to_the_next_map_and_the_player_keeps_all_items_but_keys() {
    let folder = Folder::new();
    let sectors = [
        rect("a", [0.0, 0.0, 4.0, 4.0], json!({})),
        rect(
            "b",
            [4.0, 0.0, 8.0, 4.0],
            json!({ "trigger": { "key": "red-key", "exit": "maps/second.json" } }),
        ),
    ];
    let things = ["red-key", "pistol"].map(|kind| json!({ "kind": kind, "at": [3, 2] }));
    folder.write("first.json", json!({ "sectors": sectors, "things": things }).to_string());
    folder.write("maps/second.json", TWO_ROOMS);
    folder.write("in.json", r#"{"inputs": [{"ticks": 300, "forward": 1}, {"fire": true}]}"#);
    let end = folder.json("sectorcast replay first.json in.json --json").remove(0);
    assert_eq!((&end["tick"], &end["player_sector"]), (&json!(301), &json!("alcove")));
    assert_eq!(end["items"], json!({ "health": 100.0, "pistol": 1.0, "bullets": 11.0 }));
}

#[test]
fn an_exit_to_a_missing_map_is_a_warning_and_fails_a_replay() {
    let folder = Folder::new();
    folder.write("second.json", TWO_ROOMS);
    folder.write("in.json", r#"{"inputs": [{"ticks": 5}]}"#);
    for (next, help) in
        [("secnd.json", "second.json"), ("second", "second.json"), ("second.json", ""), ("MAP02", "")]
    {
        let triggers = json!({ "go": { "on": "start", "exit": next } });
        folder.write(
            "a.json",
            json!({ "sectors": [rect("a", [0.0, 0.0, 4.0, 4.0], json!({}))], "triggers": triggers })
                .to_string(),
        );
        let map = sectorcast::Map::open(folder.path("a.json"));
        let found: Vec<_> =
            map.problems().iter().map(|problem| (problem.code(), problem.help().contains(help))).collect();
        assert_eq!(found, if help.is_empty() { vec![] } else { vec![("no-exit", true)] }, "{next}");
        assert_eq!(
            folder.run("sectorcast replay a.json in.json").status,
            Some((next == "secnd.json").into()),
            "{next}"
        );
    }
}

#[test]
fn a_trigger_fired_from_code_is_reported_once_by_the_next_tick() {
    let mut world = two_rooms(json!({}), json!({ "triggers": { "bye": { "exit": true } } }));
    wait(&mut world, 1);
    assert!(world.set_off("bye") && world.has_ended());
    let mut tick = || world.tick(&Default::default()).iter().map(ToString::to_string).collect::<Vec<_>>();
    assert_eq!([tick(), tick()], [vec!["exit", "trigger bye"], vec![]]);
}

#[test]
fn texture_frames_scrolling_and_light_effects_animate_over_time() {
    let folder = Folder::new();
    let pixels = image::RgbImage::from_fn(2, 2, |x, y| image::Rgb([255 * x as u8, 255 * y as u8, 0]));
    pixels.save(folder.path("four.png")).unwrap();
    let samples = |mut material: Value, light: Value| {
        material["texture"] = json!(folder.path("four.png"));
        material["size"] = json!([8, 100]);
        let mut world =
            two_rooms(json!({ "walls": "it", "light": light }), json!({ "materials": { "it": material } }));
        world.place(&pose([7.0, 2.0], None, 0.0)).unwrap();
        [(); 3].map(|()| {
            let pixel = center_pixel(&world);
            wait(&mut world, 30);
            pixel
        })
    };
    assert_eq!(samples(json!({ "frames": 2, "fps": 2 }), json!(1)).map(|pixel| pixel[1]), [0, 255, 0]);
    assert_eq!(samples(json!({ "scroll": [8, 0] }), json!(1)).map(|pixel| pixel[0]), [255, 0, 255]);
    let pulsing = samples(json!({}), json!({ "effect": "pulse", "low": 0 })).map(|pixel| pixel[0]);
    assert_eq!(pulsing, [255, 0, 255]);
}

#[test]
fn a_directional_sprite_shows_the_side_that_faces_the_camera() {
    let folder = Folder::new();
    image::RgbImage::from_fn(8, 1, |x, _| image::Rgb([x as u8, 0, 0]))
        .save(folder.path("sides.png"))
        .unwrap();
    let materials = json!({ "sides": { "texture": folder.path("sides.png"), "directions": 8, "glow": 1 } });
    let side = |angle: i32| {
        center_pixel(&two_rooms(
            json!({}),
            json!({ "materials": materials, "things": [{ "kind": "sides", "at": [5, 2], "angle": angle }] }),
        ))[0]
    };
    assert_eq!([180, 160, 155, 90, 0, 225].map(side), [0, 0, 1, 2, 4, 7]);
}

#[test]
fn the_recorded_playthrough_of_the_demo_reaches_its_exit() {
    let recording = root().join("tests/recordings/demo.json");
    let end =
        Folder::new().json(&format!("sectorcast replay demo '{}' --json", recording.display())).remove(0);
    let events: Vec<&str> =
        end["events"].as_array().unwrap().iter().map(|event| event["event"].as_str().unwrap()).collect();
    for kind in ["exit", "teleport", "secret", "take", "notice", "attack", "die", "move", "message"] {
        assert!(events.contains(&kind), "no {kind}");
    }
    assert!(!events.contains(&"restart") && end["player_sector"] == "rotunda/shrine");
}
