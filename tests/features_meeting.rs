//! Tests of the rules of play where two features meet. The longer maps are in `tests/faults`.

use serde_json::{Value, json};

use crate::support::*;

/// Replays a folder of `tests/faults`, and returns the final state.
fn replay(name: &str, map: &str) -> Value {
    let folder = root().join("tests/faults").join(name);
    Folder::new()
        .json(&format!("cd '{}' && sectorcast replay {map}.json inputs.json --json", folder.display()))
        .remove(0)
}

/// Returns the names of a replay's events, in order.
fn event_names(end: &Value) -> Vec<&str> {
    end["events"].as_array().unwrap().iter().map(|event| event["event"].as_str().unwrap()).collect()
}

fn position(end: &Value) -> [f64; 3] {
    [0, 1, 2].map(|axis| end["at"][axis].as_f64().unwrap())
}

fn has_event(events: &[String], text: &str) -> bool {
    events.iter().any(|event| event.contains(text))
}

fn thing_at(world: &sectorcast::World, kind: &str) -> [f64; 3] {
    world.things().find(|thing| thing.kind == kind).unwrap().at
}

#[test]
fn sight_hearing_and_homing_work_through_a_link_as_they_do_in_one_room() {
    for name in ["link-loop-sight", "link-loop-noise", "link-loop-seeker"] {
        assert_eq!(replay(name, "map")["events"], replay(name, "control")["events"], "{name}");
    }
}

fn looped_hall(mut keys: Value) -> Value {
    keys["sectors"] = json!([{ "outline": [[0, 0], { "at": [40, 0], "link": "west" }, [40, 4], { "at": [0, 4], "id": "west" }] }]);
    keys
}

#[test]
fn a_blast_reaches_through_a_link_into_its_own_sector() {
    let mut world = world(looped_hall(json!({
        "player": { "at": [30, 1], "has": { "pistol": 1, "bullets": 1 } },
        "kinds": { "post": { "sprite": "barrel", "health": 100, "height": 2 }, "keg": { "height": 2 } },
        "things": [{ "kind": "keg", "at": [39, 1] }, { "kind": "post", "at": [1.1, 1] }],
    })));
    // The post's edge is 1.75 from the keg, which is half of the blast's radius.
    assert!(has_event(&record_events(&mut world, 3, |input| input.fire = true), "hurt post 40"));
}

#[test]
fn a_creature_sees_through_a_one_way_link_only_in_its_direction() {
    for (player, guard, angle, notices) in [(22, 2, 0, true), (2, 22, 180, false)] {
        let mut world = world(json!({
            "player": { "at": [player, 2] },
            "sectors": [
                { "outline": [[0, 0], { "at": [4, 0], "link": "in", "one_way": true }, [4, 4], [0, 4]] },
                { "outline": [[20, 0], [24, 0], [24, 4], { "at": [20, 4], "id": "in" }] },
            ],
            "things": [{ "kind": "guard", "at": [guard, 2], "angle": angle }],
        }));
        assert_eq!(has_event(&wait(&mut world, 40), "notice"), notices);
    }
}

#[test]
fn a_noise_takes_the_way_that_is_shortest_to_the_creature() {
    // The nearer door into the long hall is 44 m from the guard, and the farther one leads right to it.
    let mut world = world(json!({
        "player": { "at": [1, 1], "has": { "sword": 1 } },
        "sectors": [
            { "outline": [[0, 0], { "at": [6, 0], "link": "far" }, [6, 2], [0, 2]] },
            { "outline": [[0, 2], [2, 2], [2, 4], [44, 4], { "at": [44, 6], "id": "far" }, [42, 6], [0, 6]] },
        ],
        "things": [{ "kind": "guard", "at": [41, 5], "angle": 180 }],
    }));
    assert!(has_event(&record_events(&mut world, 1, |input| input.fire = true), "notice"));
}

#[test]
fn a_shot_that_bounces_straight_up_hits_what_hangs_there() {
    assert_eq!(event_names(&replay("bounce-straight-up", "map")), ["attack", "hurt"]);
}

#[test]
fn a_panel_in_a_thin_sector_fires_once_from_every_starting_point() {
    let map =
        std::fs::read_to_string(root().join("tests/faults/cross-skipped-thin-sector/map.json")).unwrap();
    for start in 0..20 {
        let mut world = world(&map);
        world.place(&pose([1.0 + 0.01 * f64::from(start), 2.0], None, 0.0)).unwrap();
        let events = record_events(&mut world, 40, |input| (input.forward, input.run) = (1.0, true));
        assert_eq!(events.iter().filter(|event| event.ends_with("crossed")).count(), 1);
    }
    assert!(event_names(&replay("cross-skipped-thin-sector", "map")).contains(&"message"));
}

#[test]
fn a_cross_trigger_on_a_linked_wall_fires_in_both_directions() {
    for (x, angle) in [(39.0, 0.0), (1.0, 180.0)] {
        let mut map = looped_hall(json!({ "player": { "at": [x, 2], "angle": angle } }));
        map["sectors"][0]["outline"][1]["trigger"] = json!({ "on": "cross", "message": "over" });
        let events = record_events(&mut world(map), 30, |input| input.forward = 1.0);
        assert_eq!(events.iter().filter(|event| event.ends_with("over")).count(), 1);
    }
}

#[test]
fn the_dead_pick_nothing_up() {
    assert_eq!(event_names(&replay("dead-takes-potion", "map")), ["hurt", "die"]);
}

#[test]
fn nothing_is_picked_up_through_a_door_a_pane_or_a_panel() {
    assert_eq!(event_names(&replay("take-through-door", "map")), [""; 0]);
    for (barrier, is_taken) in [("glass", false), ("brick", false), ("#00000000", true)] {
        let mut world = world(json!({
            "player": { "at": [2, 2] },
            "sectors": [rect("a", [0.0, 0.0, 8.0, 4.0], json!({}))],
            "panels": [{ "from": [4, 0], "to": [4, 4], "material": barrier }],
            "things": [{ "kind": "coin", "at": [4.3, 2] }],
        }));
        walk(&mut world, 60);
        assert_eq!(world.count("coins") == 1.0, is_taken, "{barrier}");
    }
}

#[test]
fn a_very_fast_player_picks_up_what_they_pass() {
    let mut world = world(json!({
        "player": { "at": [1, 2], "speed": 240 },
        "sectors": [rect("a", [0.0, 0.0, 8.0, 4.0], json!({}))],
        "things": [{ "kind": "coin", "at": [3, 2] }],
    }));
    assert_near(walk(&mut world, 1), [5.0, 2.0, 0.0]);
    assert_eq!(world.count("coins"), 1.0);
}

#[test]
fn use_reaches_two_metres_in_three_dimensions() {
    assert_eq!(event_names(&replay("use-far-above", "map")), [""; 0]);
    // The back of the niche is 1.5 m ahead, so it can be reached up to 1.32 m above the eye.
    for (bottom, is_used) in [(0.1, true), (2.2, true), (2.8, true), (3.0, false)] {
        let back = json!({ "at": [4.5, 1], "trigger": { "message": "used" } });
        let mut world = world(json!({
            "player": { "at": [3, 2] },
            "sectors": [
                rect("hall", [0.0, 0.0, 4.45, 4.0], json!({ "ceiling": 9 })),
                { "outline": [[4.45, 1], back, [4.5, 3], [4.45, 3]], "floor": bottom, "ceiling": bottom + 0.4 },
            ],
        }));
        assert_eq!(has_event(&press_use(&mut world, 1), "used"), is_used, "{bottom}");
    }
}

#[test]
fn a_creature_cannot_bite_a_player_on_a_high_ledge() {
    for (ledge, is_bitten) in [(0.5, true), (3.0, false)] {
        let mut world = world(json!({
            "player": { "at": [3.9, 2] },
            "sectors": [rect("ledge", [0.0, 0.0, 4.0, 4.0], json!({ "floor": ledge, "ceiling": 9 })), rect("pit", [4.0, 0.0, 9.0, 4.0], json!({ "ceiling": 9 }))],
            "things": [{ "kind": "spider", "at": [6, 2], "angle": 180 }],
        }));
        let events = wait(&mut world, 200);
        assert!(has_event(&events, "notice"));
        assert_eq!([has_event(&events, "attack"), has_event(&events, "hurt")], [is_bitten; 2]);
    }
}

#[test]
fn a_player_who_falls_on_barrels_stands_on_them_and_can_walk_off() {
    let map = std::fs::read_to_string(root().join("tests/faults/fall-into-barrels/map.json")).unwrap();
    let mut world = world(map);
    walk(&mut world, 30);
    wait(&mut world, 60);
    assert_near(world.player_position(), [4.0, 2.0, world.things().next().unwrap().height]);
    assert_near(walk(&mut world, 60), [8.0, 2.0, 0.0]);
}

#[test]
fn a_creature_on_a_descending_lift_comes_to_rest_on_the_player() {
    let mut world =
        world(std::fs::read_to_string(root().join("tests/faults/lift-into-player/map.json")).unwrap());
    press_use(&mut world, 1);
    wait(&mut world, 80);
    assert_near(thing_at(&world, "post"), [4.05, 2.0, 1.75]);
    hold_input(&mut world, 60, |input| input.forward = -1.0);
    assert_near(thing_at(&world, "post"), [4.05, 2.0, 0.0]);
}

#[test]
fn a_ceiling_stops_at_a_barrel_and_a_crusher_breaks_a_keg() {
    for (kind, stops_movers, rests) in [("barrel", true, false), ("barrel", false, true), ("keg", true, true)]
    {
        let mut world = world(json!({
            "player": { "at": [1, 2] },
            "kinds": { kind: { "stops_movers": stops_movers } },
            "sectors": [rect("a", [0.0, 0.0, 8.0, 4.0], json!({})), rect("press", [8.0, 0.0, 12.0, 4.0], json!({}))],
            "triggers": { "go": { "on": "start", "move": { "target": "press", "ceiling": "floor", "blocked": "crush" } } },
            "things": [{ "kind": kind, "at": [10, 2] }],
        }));
        let events = wait(&mut world, 400);
        assert_eq!([has_event(&events, "rest press"), has_event(&events, "die keg")], [rests, kind == "keg"]);
    }
}

#[test]
fn a_lift_carries_a_player_who_overhangs_the_lower_storey() {
    let mut world = world(json!({
        "player": { "at": [3.5, 2, 0] },
        "sectors": [
            rect("low", [0.0, 0.0, 4.0, 4.0], json!({ "ceiling": 2.8 })),
            rect("high", [0.0, 0.0, 4.0, 4.0], json!({ "floor": 3, "ceiling": 6 })),
            rect("shaft", [4.0, 0.0, 6.0, 4.0], json!({ "ceiling": 6, "lift": true })),
        ],
    }));
    walk(&mut world, 9);
    let events = wait(&mut world, 100);
    assert!(has_event(&events, "rest shaft") && !has_event(&events, "move shaft"), "{events:?}");
    assert_near([world.player_position()[2]], [3.0]);
}

fn push_wall_map(things: Value, travel: f64) -> Value {
    json!({
        "player": { "at": [2, 1] },
        "sectors": [rect("a", [0.0, 0.0, 8.0, 2.0], json!({}))],
        "push_walls": [{ "id": "block", "outline": { "rect": [3, 0, 4, 2] }, "move": [travel, 0], "speed": 6 }],
        "things": things,
    })
}

#[test]
fn a_push_wall_stops_for_a_barrel_shoves_a_key_and_stays_in_its_room() {
    assert!(!event_names(&replay("push-wall-swallows", "map")).contains(&"rest"));

    let mut with_key = world(push_wall_map(json!([{ "kind": "gold-key", "at": [5, 1] }]), 2.0));
    press_use(&mut with_key, 60);
    assert!(thing_at(&with_key, "gold-key")[0] > 6.2);

    let mut too_far = world(push_wall_map(json!([]), 9.0));
    assert!(has_event(&press_use(&mut too_far, 60), "rest block"));
    assert_near(walk(&mut too_far, 200), [6.7, 1.0, 0.0]);
}

#[test]
fn no_start_is_inside_a_push_wall_a_thing_or_a_low_sector() {
    let [x, ..] = position(&replay("reload-in-push-wall", "map"));
    assert!(!(2.8..6.2).contains(&x), "{x}");

    let mut in_block = push_wall_map(json!([]), 2.0);
    in_block["player"]["at"] = json!([3.4, 1]);
    let in_barrel = push_wall_map(json!([{ "kind": "barrel", "at": [2.1, 1] }]), 2.0);
    let in_crawlway = json!({
        "player": { "at": [3.4, 1] },
        "sectors": [rect("a", [0.0, 0.0, 3.0, 2.0], json!({})), rect("low", [3.0, 0.0, 8.0, 2.0], json!({ "ceiling": 0.5 }))],
    });
    for (map, max_x) in [(in_block, 2.7), (in_barrel, 1.5), (in_crawlway, 2.7)] {
        assert!(problem_codes(&map).contains(&"stuck".to_owned()));
        let [x, y, _] = world(&map).player_position();
        assert!(x <= max_x + 1e-6 || (y - 1.0).abs() > 0.3 && x < 2.7, "{x} {y}");
    }
}

#[test]
fn a_teleport_arrives_beside_a_body_or_else_kills_it_or_else_waits() {
    let map = std::fs::read_to_string(root().join("tests/faults/teleport-into-body/map.json")).unwrap();
    let mut roomy = world(&map);
    assert!(has_event(&record_events(&mut roomy, 15, |input| input.forward = 1.0), "teleport"));
    let [x, y, _] = roomy.player_position();
    assert!((0.65..0.9).contains(&(x - 22.1).hypot(y - 2.0)), "{x} {y}");

    for (kind, arrives) in [("guard", true), ("barrel", false)] {
        let mut map: Value = serde_json::from_str(&map).unwrap();
        map["sectors"][2]["outline"] = json!({ "rect": [21.5, 1.5, 22.5, 2.5] });
        map["things"][0]["kind"] = json!(kind);
        let events = record_events(&mut world(map), 20, |input| input.forward = 1.0);
        assert_eq!([has_event(&events, "teleport"), has_event(&events, "die")], [arrives; 2]);
    }
}

#[test]
fn a_peaceful_start_opens_the_way_but_does_not_end_the_map() {
    let map = sectorcast::Map::from_json(
        json!({
            "sectors": [rect("a", [0.0, 0.0, 8.0, 4.0], json!({}))],
            "things": [{ "kind": "guard", "at": [7, 3] }],
            "triggers": { "won": { "kind": "guard", "message": "open", "exit": true } },
        })
        .to_string(),
    );
    let mut options = sectorcast::PlayOptions::default();
    options.peaceful = true;
    let mut world = sectorcast::World::with_options(&map, &options).unwrap();
    assert!(has_event(&wait(&mut world, 2), "message open") && !world.has_ended());
}

#[test]
fn use_and_pick_ups_need_a_straight_line_and_not_a_crack() {
    for name in ["use-under-door", "use-over-panel", "use-over-wall", "use-upstairs", "take-under-door"] {
        assert_eq!(event_names(&replay(name, "map")), [""; 0], "{name}");
    }
    assert!(event_names(&replay("use-below-feet", "map")).contains(&"message"));
}

#[test]
fn a_teleport_steps_aside_to_safe_ground_on_the_same_side_of_any_barrier() {
    let sector = |name| replay(name, "map")["player_sector"].as_str().unwrap().to_owned();
    assert_eq!(sector("teleport-beside-drop"), "bridge");
    assert_eq!(sector("teleport-into-cell"), "cell");
    assert_eq!(sector("teleport-into-door"), "b");
    assert_eq!(sector("teleport-into-push-wall"), "a");
}

#[test]
fn a_push_wall_always_finishes_its_move_and_never_floats() {
    let rests = |name| event_names(&replay(name, "map")).iter().filter(|&&event| event == "rest").count();
    assert_eq!(rests("push-wall-pins-key"), 2);
    assert_near([position(&replay("push-wall-at-drop", "map"))[0]], [6.7]);
    assert_near([position(&replay("push-wall-on-slope", "map"))[0]], [10.7]);
}

#[test]
fn scenery_is_nudged_off_a_ledge_and_falls_when_it_loses_its_base() {
    for name in ["lift-under-barrel-rim", "barrel-in-shaft"] {
        assert_near([position(&replay(name, "map"))[2]], [3.0]);
    }
    let map = std::fs::read_to_string(root().join("tests/faults/stack-loses-base/map.json")).unwrap();
    let mut world = world(serde_json::from_str::<Value>(&map).unwrap());
    hold_input(&mut world, 100, |input| input.fire = true);
    assert_near(thing_at(&world, "barrel"), [4.0, 2.0, 0.0]);
}

#[test]
fn a_creature_never_starts_inside_a_push_wall() {
    let map = sectorcast::Map::open(root().join("tests/faults/creature-in-push-wall/map.json"));
    assert_eq!(map.problems()[0].code(), "stuck");
    assert!(thing_at(&sectorcast::World::new(&map).unwrap(), "spider")[0] > 7.0);
}
