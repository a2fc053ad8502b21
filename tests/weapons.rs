//! Tests of hitscan, projectile and melee weapons.

use sectorcast::World;
use serde_json::{Value, json};

use crate::support::*;

/// Builds a shooting range: a hall from x = -10 to 20, unless `map` has its own sectors. The player stands at
/// the origin with `weapon`, and a dummy of radius 0.5 stands at each of `targets`.
fn shooting_range(weapon: Value, targets: &[[f64; 2]], mut map: Value) -> World {
    map["weapons"] = json!({ "it": weapon });
    map["player"] = json!({ "at": [0, 0], "has": { "it": 1, "shells": 2 } });
    map["kinds"] =
        json!({ "dummy": { "sprite": "guard", "health": 100, "speed": 0, "radius": 0.5, "height": 2 } });
    map["things"] = targets.iter().map(|at| json!({ "kind": "dummy", "at": at })).collect();
    if map["sectors"].is_null() {
        map["sectors"] = json!([rect("hall", [-10.0, -10.0, 20.0, 10.0], json!({}))]);
    }
    world(map)
}

/// Holds the fire key for `fire_ticks` ticks, waits five seconds, and returns the `hurt` events.
fn hurt_events(mut world: World, fire_ticks: u32) -> Vec<String> {
    let events =
        [record_events(&mut world, fire_ticks, |input| input.fire = true), wait(&mut world, 300)].concat();
    events.into_iter().filter(|event| event.contains("hurt")).collect()
}

fn rocket() -> Value {
    json!({ "projectile": "orb", "speed": 6 })
}

#[test]
fn a_hitscan_weapon_hits_the_nearest_target_at_its_fire_rate_until_the_ammo_runs_out() {
    let world = shooting_range(
        json!({ "ammo": "shells", "damage": 60 }),
        &[[9.0, 0.0], [5.0, 0.49], [3.0, 0.51]],
        json!({}),
    );
    assert_eq!(hurt_events(world, 200), ["1 hurt dummy 60.0 40.0", "31 hurt dummy 60.0 0.0"]);
}

#[test]
fn a_melee_attack_reaches_as_far_as_its_range() {
    let hits = |x: f64| {
        hurt_events(shooting_range(json!({ "range": 2, "leeway": 0.5 }), &[[x, 0.0]], json!({})), 1).len()
    };
    assert_eq!([2.49, 2.51].map(hits), [1, 0]);
}

#[test]
fn a_projectile_takes_time_to_arrive_and_can_bounce() {
    assert_eq!(
        hurt_events(shooting_range(rocket(), &[[6.55, 0.0]], json!({})), 1),
        ["61 hurt dummy 10.0 90.0"]
    );
    let hits_behind = |bounces: u8| {
        hurt_events(
            shooting_range(
                json!({ "projectile": "orb", "speed": 30, "bounces": bounces }),
                &[[-5.3, 0.0]],
                json!({}),
            ),
            1,
        )
    };
    assert_eq!([hits_behind(0), hits_behind(1)], [vec![], vec!["90 hurt dummy 10.0 90.0"]]);
}

#[test]
fn a_homing_projectile_hits_a_target_that_a_straight_one_misses() {
    let hits = |homing: u8| {
        hurt_events(
            shooting_range(
                json!({ "projectile": "spark", "speed": 6, "homing": homing }),
                &[[8.0, 4.0]],
                json!({}),
            ),
            1,
        )
        .len()
    };
    assert_eq!([0, 90].map(hits), [0, 1]);
}

#[test]
fn blast_damage_falls_off_with_distance_and_is_blocked_by_a_wall() {
    let panels = json!({ "panels": [{ "from": [3, -1], "to": [7, -1] }] });
    let world =
        shooting_range(json!({ "damage": 40, "blast": 4 }), &[[5.55, 0.0], [5.0, 2.5], [5.0, -2.5]], panels);
    assert_eq!(hurt_events(world, 1), ["1 hurt dummy 40.0 60.0", "1 hurt dummy 20.0 80.0"]);
}

#[test]
fn every_weapon_is_blocked_by_walls_and_glass_but_hits_through_a_link() {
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
            assert!(
                hurt_events(shooting_range(weapon.clone(), &[[2.0, 0.0]], across), 1).is_empty(),
                "{weapon}"
            );
            assert!(
                hurt_events(shooting_range(weapon.clone(), &[[2.0, 1.0]], along), 1).is_empty(),
                "{weapon}"
            );
        }
        assert_eq!(
            hurt_events(shooting_range(weapon.clone(), &[[50.0, 51.5]], json!({ "sectors": linked })), 1)
                .len(),
            1,
            "{weapon}"
        );
    }
}

#[test]
fn a_pick_up_fired_as_a_projectile_is_not_collected_in_flight() {
    let mut world = shooting_range(json!({ "projectile": "coin" }), &[[-5.0, 0.0]], json!({}));
    let events = [record_events(&mut world, 1, |input| input.fire = true), wait(&mut world, 200)].concat();
    assert_eq!(events.iter().filter(|event| event.contains("take") || event.contains("hurt")).count(), 0);
}

#[test]
fn a_shot_fires_a_switch_and_kegs_explode_in_a_chain() {
    let panel = json!({ "from": [9, -1], "to": [9, 1], "trigger": { "on": "shoot", "message": "hit" } });
    let mut range = shooting_range(json!({}), &[], json!({ "panels": [panel] }));
    assert_eq!(
        record_events(&mut range, 1, |input| input.fire = true),
        ["1 attack player it", "1 message hit"]
    );
    let kegs = json!([{ "kind": "keg", "at": [6, 0], "repeat": { "count": 3, "move": [2.5, 0] } }]);
    let mut world = world(json!({
        "player": { "at": [0, 0], "eye": 0.5, "has": { "pistol": 1, "bullets": 1 } },
        "sectors": [rect("a", [-1.0, -5.0, 20.0, 5.0], json!({}))],
        "things": kegs,
    }));
    let events = record_events(&mut world, 60, |input| input.fire = true);
    assert_eq!(
        events.iter().filter(|event| event.contains("die")).collect::<Vec<_>>(),
        ["1 die keg", "1 die keg", "2 die keg"]
    );
    assert_eq!(world.things().count(), 0);
}
