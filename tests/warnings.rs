//! Tests of the warnings about whether a map can be played. Each has a map with the mistake and one without.

use sectorcast::Map;
use serde_json::{Value, json};

use crate::support::*;

const NONE: [&str; 0] = [];

/// Returns the problems of a row of three sectors that ends in an exit. `middle` is from x = 4 to `end`.
fn codes(end: f64, middle: Value, mut map: Value) -> Vec<String> {
    map["player"]["at"] = json!([1, 2]);
    map["sectors"] = json!([
        rect("start", [0.0, 0.0, 4.0, 4.0], json!({})),
        rect("middle", [4.0, 0.0, end, 4.0], middle),
        rect("goal", [end, 0.0, 12.0, 4.0], json!({ "trigger": { "exit": true } })),
    ]);
    problem_codes(map)
}

#[test]
fn a_crack_that_is_narrower_than_the_body_is_no_pit() {
    let pit = json!({ "floor": -5, "ceiling": 3 });
    assert_eq!(codes(4.1, pit.clone(), json!({})), NONE);
    assert_eq!(codes(11.0, pit, json!({})), ["no-exit"]);
}

#[test]
fn a_remote_door_needs_a_trigger_that_is_placed() {
    let door = || json!({ "door": { "remote": true } });
    let triggers = json!({ "pull": { "open": "middle" } });
    let switch = json!([{ "at": [0, 2], "material": "switch", "trigger": "pull" }]);
    assert_eq!(codes(4.3, door(), json!({ "triggers": triggers, "decals": switch })), NONE);
    assert_eq!(codes(4.3, door(), json!({ "triggers": triggers })), ["unused-trigger", "no-exit"]);
    assert_eq!(codes(4.3, door(), json!({})), ["never-opens", "no-exit"]);
}

#[test]
fn a_panel_that_reaches_right_across_shuts_the_way() {
    let with_panel = |keys: Value| codes(8.0, json!({}), json!({ "panels": [keys] }));
    assert_eq!(with_panel(json!({ "from": [6, 0], "to": [6, 4] })), ["no-exit"]);
    assert_eq!(with_panel(json!({ "from": [6, 0], "to": [6, 3] })), NONE);
    assert_eq!(with_panel(json!({ "from": [6, 0], "to": [6, 4], "top": 0.3 })), NONE);
    assert_eq!(with_panel(json!({ "from": [6, 0], "to": [6, 4], "door": true })), NONE);
}

#[test]
fn an_item_is_misspelt_only_if_it_is_like_one_that_matters() {
    let having = |item: &str| codes(8.0, json!({}), json!({ "player": { "has": { item: 1 } } }));
    assert_eq!(having("bulets"), ["misspelt-item"]);
    assert_eq!([having("bullets"), having("mushrooms")], [NONE, NONE]);
}

#[test]
fn the_underside_of_a_bridge_should_not_be_sky() {
    let bridge = |underside: Value| {
        problem_codes(json!({ "player": { "at": [1, 2] }, "sectors": [
            rect("moat", [0.0, 0.0, 12.0, 4.0], json!({ "ceiling": { "height": 9, "material": "sky" } })),
            rect("bridge", [4.0, 0.0, 7.0, 4.0], json!({ "floor": 3 })),
            rect("under", [4.0, 0.0, 7.0, 4.0], json!({ "ceiling": underside })),
        ] }))
    };
    assert_eq!(bridge(json!(2.6)), ["sky-underside"]);
    assert_eq!(bridge(json!({ "height": 2.6, "material": "wood" })), NONE);
}

#[test]
fn a_room_that_explicit_portals_leave_out_is_sealed() {
    assert_eq!(
        problem_codes(TWO_ROOMS.replacen('{', r#"{ "portals": "explicit","#, 1)),
        ["unreachable", "sealed"]
    );
}

#[test]
fn a_next_map_that_cannot_run_is_reported() {
    let folder = Folder::new();
    folder.write("a.json", TWO_ROOMS.replace("2.5", r#"2.5, "trigger": { "exit": "b.json" }"#));
    for (walls, count) in [("brick", 0), ("gone.png", 1)] {
        folder.write("b.json", folder.text("a.json").replace("brick", walls));
        let map = Map::open(folder.path("a.json"));
        assert_eq!(
            map.problems().iter().filter(|problem| problem.message().contains("gone.png")).count(),
            count
        );
        assert_eq!(map.problems().len(), count);
    }
}
