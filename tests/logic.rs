//! Tests of variables, conditions, delays, spawning and dialogue, and of what `check` says about them.

use sectorcast::World;
use serde_json::{Value, json};

use crate::support::*;

const NONE: [&str; 0] = [];

/// Returns a hall with a remote gate to an exit, and some more keys. The player stands at [1, 2], and faces east.
fn hall(mut map: Value) -> Value {
    map["player"]["at"] = json!([1, 2]);
    map["sectors"] = json!([
        rect("hall", [0.0, 0.0, 6.0, 4.0], json!({})),
        rect("gate", [6.0, 1.0, 6.3, 3.0], json!({ "door": { "remote": true } })),
        rect("beyond", [6.3, 0.0, 9.0, 4.0], json!({ "trigger": { "exit": true } })),
    ]);
    map
}

fn with_triggers(triggers: Value) -> World {
    world(hall(json!({ "variables": { "n": 0, "flag": 0 }, "triggers": triggers })))
}

/// Runs some ticks, and returns the messages, each after its tick.
fn messages(world: &mut World, ticks: u32) -> Vec<String> {
    wait(world, ticks)
        .iter()
        .filter(|event| event.contains("message"))
        .map(|event| event.replace(" message", ""))
        .collect()
}

fn levers(places: &[[f64; 2]], needed: u32) -> Value {
    let lever =
        |at| json!({ "at": at, "material": "switch", "trigger": { "once": true, "add": { "levers": 1 } } });
    hall(json!({
        "variables": { "levers": 0 },
        "triggers": { "solved": { "when": format!("levers >= {needed}"), "after": 0.5, "open": "gate" } },
        "decals": places.iter().map(lever).collect::<Vec<_>>(),
    }))
}

#[test]
fn three_levers_open_the_gate_in_any_order_and_each_counts_once() {
    for order in [[1.0, 3.0, 3.0, 5.0], [5.0, 5.0, 1.0, 3.0]] {
        let mut world = world(levers(&[[1.0, 4.0], [3.0, 4.0], [5.0, 4.0]], 3));
        let events = order.map(|x| {
            world.place(&pose([x, 3.0], None, 90.0)).unwrap();
            [press_use(&mut world, 1), wait(&mut world, 39)].concat()
        });
        assert_eq!(events.concat(), ["121 trigger solved", "151 move gate"]);
    }
}

#[test]
fn a_failed_condition_runs_else_and_keeps_once() {
    let mut world = with_triggers(json!({
        "ask": { "if": ["n > 0.25", "not flag", "health"], "once": true, "message": "yes", "else": { "message": "no" } },
        "more": { "add": { "n": 0.1 } },
    }));
    let answers = [(); 5].map(|()| {
        world.set_off("ask");
        let answer = messages(&mut world, 1).concat();
        world.set_off("more");
        answer
    });
    assert_eq!(answers, ["1 no", "2 no", "3 no", "4 yes", ""]);
}

#[test]
fn when_fires_each_time_that_its_condition_becomes_true() {
    let mut world = with_triggers(json!({
        "clock": { "on": "start", "after": 1, "add": { "n": -1 }, "fire": "clock" },
        "alarm": { "when": "n <= -2", "set": { "n": 0 }, "message": "ring" },
        "first": { "when": "not flag", "message": "start" },
    }));
    assert_eq!(messages(&mut world, 250), ["1 start", "121 ring", "241 ring"]);
}

#[test]
fn a_loop_of_triggers_is_stopped_reported_once_and_warned_of() {
    let triggers =
        json!({ "a": { "on": "start", "open": "gate", "fire": ["b", "b"] }, "b": { "fire": ["a", "b"] } });
    assert!(problem_codes(hall(json!({ "triggers": triggers }))).contains(&"trigger-loop".to_owned()));
    let flipping =
        json!({ "a": { "when": "not n", "set": { "n": 1 } }, "b": { "when": "n", "set": { "n": 0 } } });
    let doubling = json!({ "a": { "on": "start", "after": 0.02, "fire": ["a", "a"] } });
    for triggers in [triggers, flipping, doubling] {
        let events = wait(&mut with_triggers(triggers), 40);
        assert_eq!(events.iter().filter(|event| event.contains(" loop ")).count(), 1);
    }
}

#[test]
fn spawned_things_make_room_for_each_other_and_have_their_own_triggers() {
    let mut world = with_triggers(json!({
        "barrels": { "on": "start", "spawn": { "kind": "barrel", "at": [4, 2], "repeat": { "count": 2 } } },
        "coin": { "on": "start", "spawn": { "kind": "coin", "at": [1, 2], "trigger": { "message": "mine" } } },
    }));
    assert_eq!(messages(&mut world, 3), ["2 mine"]);
    let [a, b] = world.things().map(|thing| thing.at).collect::<Vec<_>>()[..] else {
        panic!("not two barrels")
    };
    assert!((a[0] - b[0]).hypot(a[1] - b[1]) > 0.6);
}

#[test]
fn each_instance_has_its_own_variables() {
    let counter = json!({
        "variables": { "n": 0 },
        "triggers": { "count": { "add": { "n": 1, "total": 1 } }, "twice": { "when": "n == 2", "message": "two" } },
    });
    let mut world = world(hall(json!({
        "variables": { "total": 0 },
        "prefabs": { "counter": counter },
        "instances": [{ "prefab": "counter", "id": "a" }, { "prefab": "counter", "id": "b" }],
        "triggers": { "all": { "when": "total == 3", "message": "three" } },
    })));
    let counts = ["a/count", "b/count", "a/count"].map(|name| {
        assert!(world.set_off(name));
        messages(&mut world, 1).len()
    });
    assert_eq!(counts, [0, 0, 2]);
}

#[test]
fn dialogue_stops_the_world_offers_the_answers_that_apply_and_delays_the_exit() {
    let choices = json!([
        { "text": "hidden", "if": "flag" },
        { "text": "first" },
        { "text": "second", "give": { "coins": 2 } },
    ]);
    let mut world = with_triggers(json!({
        "talk": { "on": "start", "say": ["one", "two"], "choices": choices, "exit": true },
        "late": { "on": "start", "after": 0.5, "message": "late" },
    }));
    assert!(wait(&mut world, 1).contains(&"1 say one".to_owned()));
    assert_eq!(record_events(&mut world, 99, |input| input.forward = 1.0), NONE);
    assert_near(world.player_position(), [1.0, 2.0, 0.0]);
    assert_eq!(press_use(&mut world, 10), ["101 say two"]);
    hold_input(&mut world, 10, |input| input.forward = -1.0);
    assert!(world.is_in_dialogue() && !world.has_ended());
    assert_eq!(press_use(&mut world, 1), ["121 choose second", "121 exit"]);
    assert_eq!(world.count("coins"), 2.0);
}

#[test]
fn an_item_that_starts_below_zero_counts_up_from_there() {
    let mut world = world(hall(
        json!({ "player": { "has": { "lever": -2 } }, "triggers": { "up": { "give": { "lever": 1 } } } }),
    ));
    world.set_off("up");
    assert_eq!(world.count("lever"), -1.0);
}

#[test]
fn check_counts_the_levers_that_can_be_reached() {
    let [near, behind_gate] = [[3.0, 4.0], [8.0, 4.0]];
    assert_eq!(problem_codes(levers(&[[1.0, 4.0], near], 2)), NONE);
    for unsolvable in [levers(&[[1.0, 4.0], near], 3), levers(&[near, behind_gate], 2)] {
        assert_eq!(problem_codes(unsolvable), ["never-true", "no-exit"]);
    }
    let mut reusable = levers(&[near], 30);
    reusable["decals"][0]["trigger"]["once"] = json!(false);
    assert_eq!(problem_codes(reusable), NONE);
}

#[test]
fn a_misspelt_variable_gets_a_suggestion() {
    for (right, wrong) in [("levers >= 1", "levres >= 1"), (r#""add":{"levers""#, r#""add":{"levres""#)] {
        let map = sectorcast::Map::from_json(levers(&[[3.0, 4.0]], 1).to_string().replace(right, wrong));
        assert!(
            map.problems().iter().any(|problem| problem.help().contains(r#"did you mean "levers""#)),
            "{wrong}"
        );
    }
}

#[test]
fn a_condition_redirects_a_floor_that_is_still_moving() {
    let mut world = with_triggers(json!({
        "on": { "on": "start", "set": { "n": 1 } },
        "off": { "on": "start", "after": 0.5, "set": { "n": 2 } },
        "up": { "when": "n == 1", "move": { "target": "beyond", "floor": 2 } },
        "down": { "when": "n == 2", "move": { "target": "beyond", "floor": 0.1 } },
    }));
    wait(&mut world, 180);
    assert_near([world.sector("beyond").unwrap().floor], [0.1]);
}

#[test]
fn a_timer_does_not_take_a_dead_player_through_an_exit() {
    let triggers = json!({ "die": { "on": "start", "give": { "health": -200 } }, "win": { "on": "start", "after": 0.5, "exit": true } });
    assert!(!wait(&mut with_triggers(triggers), 50).iter().any(|event| event.contains("exit")));
}

#[test]
fn a_thing_that_can_never_speak_gets_a_warning() {
    let codes = |trigger: Value| {
        problem_codes(hall(json!({
            "triggers": { "go": { "on": "start", "open": "gate" } },
            "things": [{ "kind": "barrel", "at": [3, 2], "trigger": trigger }],
        })))
    };
    assert_eq!(codes(json!({ "say": "Hi" })), ["unused-trigger"]);
    assert_eq!(codes(json!({ "say": "Hi", "on": "use" })), NONE);
}
