//! Tests of how creatures notice, chase and attack the player.

use sectorcast::{Map, PlayOptions, World};
use serde_json::{Value, json};

use crate::support::*;

/// Adds the sectors, one spider and a player with a sword to `map`.
fn with_spider(sectors: Value, spider: Value, mut map: Value) -> Value {
    map["things"] = json!([spider]);
    map["things"][0]["kind"] = json!("spider");
    map["player"] = json!({ "at": [1, 1], "angle": 225, "has": { "sword": 1 } });
    map["sectors"] = sectors;
    map
}

fn has_event(events: &[String], text: &str) -> bool {
    events.iter().any(|event| event.contains(text))
}

/// Swings the sword to make a noise, and returns whether the player is hurt within 30 seconds.
fn is_bitten_after_a_noise(map: Value) -> bool {
    let mut world = world(map);
    record_events(&mut world, 1, |input| input.fire = true);
    has_event(&wait(&mut world, 1800), "hurt player")
}

#[test]
fn a_creature_notices_a_player_that_it_sees_or_hears() {
    let notices = |spider: Value, fire: bool| {
        let mut world =
            world(with_spider(json!([rect("a", [0.0, 0.0, 12.0, 4.0], json!({}))]), spider, json!({})));
        has_event(&record_events(&mut world, 60, |input| input.fire = fire), "notice spider")
    };
    let facing = |angle: u8, ambush: bool| json!({ "at": [9, 1], "angle": angle, "ambush": ambush });
    assert!(notices(facing(180, true), false) && notices(facing(0, false), true));
    assert!(!notices(facing(0, false), false) && !notices(facing(0, true), true));
}

#[test]
fn a_creature_finds_a_path_around_corners_up_steps_and_through_a_link() {
    let bend = json!([
        rect("a", [0.0, 0.0, 12.0, 2.0], json!({})),
        rect("b", [10.0, 2.0, 12.0, 4.0], json!({ "floor": -0.3 })),
        rect("c", [0.0, 4.0, 12.0, 6.0], json!({ "floor": -0.6 }))
    ]);
    let horseshoe =
        json!([{ "outline": [[0, 0], [12, 0], [12, 6], [0, 6], [0, 4], [10, 4], [10, 2], [0, 2]] }]);
    let linked = json!([
        { "outline": [[0, 0], { "at": [6, 0], "link": "far" }, [6, 2], [0, 2]] },
        { "outline": [[0, 4], { "at": [2, 4] }, { "at": [2, 12], "id": "far" }, [0, 12]], "floor": 5 },
    ]);
    for sectors in [bend, horseshoe, linked] {
        assert!(
            is_bitten_after_a_noise(with_spider(sectors.clone(), json!({ "at": [1, 5] }), json!({}))),
            "{sectors}"
        );
    }
}

#[test]
fn a_creature_opens_a_door_but_not_a_locked_one() {
    for (door, expected) in [(json!(true), true), (json!({ "key": "red-key" }), false)] {
        let rooms = |keys: Value| {
            json!([rect("a", [0.0, 0.0, 4.0, 6.0], json!({})), rect("b", [4.0, 0.0, 9.0, 6.0], keys)])
        };
        let slit = json!({ "at": [4, 1], "bottom": 2.5, "top": 2.8 });
        let in_opening = with_spider(
            rooms(json!({ "enclosed": true })),
            json!({ "at": [8, 1] }),
            json!({ "openings": [slit, { "at": [4, 5], "door": door }] }),
        );
        assert_eq!(is_bitten_after_a_noise(in_opening), expected);
        let sectors = json!([
            rect("a", [0.0, 0.0, 4.0, 6.0], json!({})),
            rect("slit", [4.0, 0.0, 4.3, 1.0], json!({ "floor": 2.5 })),
            rect("door", [4.0, 4.0, 4.3, 5.5], json!({ "door": door })),
            rect("b", [4.3, 0.0, 9.0, 6.0], json!({}))
        ]);
        assert_eq!(
            is_bitten_after_a_noise(with_spider(sectors, json!({ "at": [8, 1] }), json!({}))),
            expected
        );
    }
}

#[test]
fn a_creature_flinches_and_dies_and_peaceful_mode_still_fires_its_triggers_and_drops_its_item() {
    let map = Map::from_json(json!({
        "player": {
            "at": [1, 1],
            "has": { "pistol": 1, "bullets": 9 },
        }, "sectors": [rect("a", [0.0, 0.0, 12.0, 2.0], json!({}))],
        "kinds": { "guard": { "flinch": 1 } }, "triggers": { "all": { "kind": "guard", "message": "clear" } },
        "things": [{ "kind": "guard", "at": [9, 1], "trigger": { "message": "one" } }],
    }).to_string());
    let mut world = World::new(&map).unwrap();
    record_events(&mut world, 1, |input| input.fire = true);
    assert_eq!(world.things().next().unwrap().doing, Some("flinching"));
    let events = record_events(&mut world, 50, |input| input.fire = true);
    assert_eq!(
        events[events.len() - 4..],
        ["49 die guard", "49 message one", "49 message clear", "49 trigger all"]
    );
    let mut options = PlayOptions::default();
    options.peaceful = true;
    let mut world = World::with_options(&map, &options).unwrap();
    assert_eq!(wait(&mut world, 1), ["1 message one", "1 message clear", "1 trigger all"]);
    assert_eq!(world.things().map(|thing| thing.kind).collect::<Vec<_>>(), ["bullets"]);
}

#[test]
fn an_obstacle_blocks_the_player_from_the_far_side_of_a_link() {
    let ring = json!({
        "outline": [[0, 0], { "at": [10, 0], "link": "west" }, [10, 4], { "at": [0, 4], "id": "west" }],
    });
    let mut world = world(json!({
        "player": { "at": [5, 2] },
        "sectors": [ring],
        "things": [{ "kind": "barrel", "at": [0.2, 2] }],
    }));
    assert_near(walk(&mut world, 200), [10.2 - 0.35 - 0.3, 2.0, 0.0]);
}

#[test]
fn every_built_in_kind_and_weapon_is_valid() {
    let built_in: Value = serde_json::from_str(include_str!("../src/map/built_in.json")).unwrap();
    let names = built_in["kinds"].as_object().unwrap().keys();
    let things: Vec<Value> = names.map(|kind| json!({ "kind": kind, "at": [2, 2] })).collect();
    let map = json!({
        "kinds": built_in["kinds"],
        "weapons": built_in["weapons"],
        "things": things,
        "sectors": [rect("a", [-9.0, -9.0, 9.0, 9.0], json!({}))],
    });
    assert_eq!(problem_codes(map), [""; 0]);
}
