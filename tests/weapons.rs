//! Direct hits, projectiles and blows.

use sectorcast::World;
use serde_json::{Value, json};

use crate::support::*;

/// The player at [0, 0] in a hall from -10 to 20, with one weapon, and a dummy of radius 0.5 at each place.
fn range(weapon: Value, places: &[[f64; 2]], mut rest: Value) -> World {
    (rest["weapons"], rest["player"]) =
        (json!({ "it": weapon }), json!({ "at": [0, 0], "has": { "it": 1, "shells": 2 } }));
    rest["kinds"] =
        json!({ "dummy": { "sprite": "guard", "health": 100, "speed": 0, "radius": 0.5, "height": 2 } });
    rest["things"] = places.iter().map(|at| json!({ "kind": "dummy", "at": at })).collect();
    if rest["sectors"].is_null() {
        rest["sectors"] = json!([rect("hall", [-10.0, -10.0, 20.0, 10.0], json!({}))]);
    }
    world(rest)
}

fn hurts(mut world: World, firing: u32) -> Vec<String> {
    let events = [log(&mut world, firing, |input| input.fire = true), wait(&mut world, 300)].concat();
    events.into_iter().filter(|event| event.contains("hurt")).collect()
}

fn rocket() -> Value {
    json!({ "projectile": "orb", "speed": 6 })
}

#[test]
fn a_direct_hit_takes_the_nearest_body_at_its_own_pace_while_the_ammunition_lasts() {
    let world =
        range(json!({ "ammo": "shells", "damage": 60 }), &[[9.0, 0.0], [5.0, 0.49], [3.0, 0.51]], json!({}));
    assert_eq!(hurts(world, 200), ["1 hurt dummy 60.0 40.0", "31 hurt dummy 60.0 0.0"]);
}

#[test]
fn a_blow_reaches_as_far_as_its_range() {
    let blows = |x: f64| hurts(range(json!({ "range": 2, "leeway": 0.5 }), &[[x, 0.0]], json!({})), 1).len();
    assert_eq!([2.49, 2.51].map(blows), [1, 0]);
}

#[test]
fn a_projectile_takes_its_time_and_bounces() {
    assert_eq!(hurts(range(rocket(), &[[6.55, 0.0]], json!({})), 1), ["61 hurt dummy 10.0 90.0"]);
    let behind = |bounces: u8| {
        hurts(
            range(json!({ "projectile": "orb", "speed": 30, "bounces": bounces }), &[[-5.3, 0.0]], json!({})),
            1,
        )
    };
    assert_eq!([behind(0), behind(1)], [vec![], vec!["90 hurt dummy 10.0 90.0"]]);
}

#[test]
fn a_homing_projectile_finds_what_a_straight_one_misses() {
    let hits = |homing: u8| {
        hurts(
            range(json!({ "projectile": "spark", "speed": 6, "homing": homing }), &[[8.0, 4.0]], json!({})),
            1,
        )
        .len()
    };
    assert_eq!([0, 90].map(hits), [0, 1]);
}

#[test]
fn a_blast_hurts_by_the_distance_and_not_behind_a_wall() {
    let panels = json!({ "panels": [{ "from": [3, -1], "to": [7, -1] }] });
    let world = range(json!({ "damage": 40, "blast": 4 }), &[[5.55, 0.0], [5.0, 2.5], [5.0, -2.5]], panels);
    assert_eq!(hurts(world, 1), ["1 hurt dummy 40.0 60.0", "1 hurt dummy 20.0 80.0"]);
}

#[test]
fn no_weapon_reaches_through_a_wall_or_glass_but_each_does_through_a_link() {
    let linked = json!([
        { "outline": [[-5, -2], { "at": [1, -2], "link": "far" }, [1, 2], [-5, 2]] },
        { "outline": [{ "at": [48, 50], "id": "far" }, [52, 50], [52, 60], [48, 60]], "floor": 7 },
    ]);
    for weapon in [
        json!({}),
        json!({ "range": 3, "leeway": 1.5 }),
        rocket(),
        json!({ "projectile": "orb", "homing": 90, "leeway": 1 }),
    ] {
        for material in ["wood", "glass"] {
            let across = json!({ "panels": [{ "from": [1.4, -9], "to": [1.4, 9], "material": material }] });
            let along = json!({ "panels": [{ "from": [-9, 0.4], "to": [19, 0.4], "material": material }] });
            assert!(hurts(range(weapon.clone(), &[[2.0, 0.0]], across), 1).is_empty(), "{weapon}");
            assert!(hurts(range(weapon.clone(), &[[2.0, 1.0]], along), 1).is_empty(), "{weapon}");
        }
        assert_eq!(
            hurts(range(weapon.clone(), &[[50.0, 51.5]], json!({ "sectors": linked })), 1).len(),
            1,
            "{weapon}"
        );
    }
}

#[test]
fn a_pick_up_that_is_thrown_is_not_taken_in_flight() {
    let mut world = range(json!({ "projectile": "coin" }), &[[-5.0, 0.0]], json!({}));
    assert_eq!(
        [log(&mut world, 1, |input| input.fire = true), wait(&mut world, 200)]
            .concat()
            .iter()
            .filter(|event| event.contains("take") || event.contains("hurt"))
            .count(),
        0
    );
}

#[test]
fn a_shot_sets_off_a_switch_and_one_keg_the_next() {
    let panel = json!({ "from": [9, -1], "to": [9, 1], "trigger": { "on": "shoot", "message": "hit" } });
    assert_eq!(
        log(&mut range(json!({}), &[], json!({ "panels": [panel] })), 1, |input| input.fire = true),
        ["1 attack player it", "1 message hit"]
    );
    let kegs = json!([{ "kind": "keg", "at": [6, 0], "repeat": { "count": 3, "move": [2.5, 0] } }]);
    let mut world = world(
        json!({ "player": { "at": [0, 0], "eye": 0.5, "has": { "pistol": 1, "bullets": 1 } }, "sectors": [rect("a", [-1.0, -5.0, 20.0, 5.0], json!({}))], "things": kegs }),
    );
    let events = log(&mut world, 60, |input| input.fire = true);
    assert_eq!(
        events.iter().filter(|event| event.contains("die")).collect::<Vec<_>>(),
        ["1 die keg", "1 die keg", "2 die keg"]
    );
    assert_eq!(world.things().count(), 0);
}
