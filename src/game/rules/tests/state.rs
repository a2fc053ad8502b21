//! Tests that a saved game holds a world's whole state, and that its names depend only on the map.

use fastrand::Rng;
use serde_json::{Value, json};

use super::generator::corridor;
use crate::game::rules::Snapshot;
use crate::{FileSource, Frame, Input, Map, OpenOptions, Renderer, World};

/// Returns a copy of a world that is rebuilt from the text of its snapshot alone.
fn restored_copy(world: &World) -> World {
    let snapshot = serde_json::from_str(&json!(world.snapshot()).to_string()).unwrap();
    World::restore(world.level.clone(), &snapshot).unwrap()
}

fn random_input(random: &mut Rng) -> Input {
    Input {
        forward: 1.0,
        turn: 16.0 * random.f64() - 7.0,
        jump: random.u8(..30) == 0,
        fire: random.u8(..4) == 0,
        r#use: random.bool(),
        next_weapon: random.u8(..60) == 0,
        ..Input::default()
    }
}

/// Returns a corridor with links, movers and creatures, in which a clock also spawns things and opens dialogues.
fn busy_corridor(seed: u64) -> Map {
    let (mut map, _) = corridor(seed, seed.is_multiple_of(2), true);
    map["player"]["has"] = json!({ "seeker-wand": 1, "orb-wand": 1, "mana": 500 });
    map["variables"] = json!({ "beats": 0 });
    let spider = json!({ "kind": "spider", "at": map["player"]["at"], "trigger": { "add": { "beats": 1 } } });
    map["triggers"]["clock"] = json!({ "on": "start", "after": 0.7, "add": { "beats": 1 }, "fire": "clock" });
    map["triggers"]["bar"] = json!({
        "when": "beats >= 3", "set": { "beats": 0 }, "say": ["One", "Two"],
        "choices": [{ "text": "Yes", "after": 0.3, "spawn": spider }, { "text": "No" }],
    });
    Map::from_json(map.to_string())
}

#[test]
fn a_game_that_is_saved_at_any_tick_and_loaded_plays_on_identically() {
    let mut random = Rng::with_seed(1);
    let shipped = [
        include_str!("../../../../maps/arena.json"),
        include_str!("../../../../maps/links.json"),
        include_str!("../../../../maps/machines.json"),
        include_str!("../../../../maps/parts.json"),
    ];
    let mut under_way = [0; 4];
    for map in shipped.map(Map::from_json).into_iter().chain([Map::demo()]).chain((0..12).map(busy_corridor))
    {
        let mut world = World::new(&map).unwrap();
        for _ in 0..12 {
            let game = &world.game;
            let counts = [
                game.movers.active.len(),
                game.actors.projectiles.len(),
                game.logic.timers.len(),
                game.dialogue.queue.len(),
            ];
            under_way = std::array::from_fn(|index| under_way[index] + counts[index].min(1));

            let mut copy = restored_copy(&world);
            for _ in 0..random.u32(1..90) {
                let input = random_input(&mut random);
                assert_eq!(copy.tick(&input), world.tick(&input));
            }
            let [loaded, played] = [&copy, &world].map(|world| json!((&*world.state, &world.game)));
            assert_eq!(json_patch::diff(&loaded, &played).0, []);
        }
    }
    assert!(under_way.iter().all(|&saves| saves >= 3), "{under_way:?}");
}

#[test]
fn a_snapshot_with_a_changed_value_is_refused_or_plays_without_a_panic() {
    fn leaves<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, found)),
            Value::Object(keys) => keys.values_mut().for_each(|item| leaves(item, found)),
            _ => found.push(value),
        }
    }
    let mut random = Rng::with_seed(2);
    let mut world = World::new(&busy_corridor(0)).unwrap();
    (0..200).for_each(|_| _ = world.tick(&random_input(&mut random)));
    let mut renderer = Renderer::with_threads(1);
    let mut accepted = 0;
    for _ in 0..400 {
        let mut changed = json!(world.snapshot());
        let mut found = Vec::new();
        leaves(&mut changed, &mut found);
        let values = [
            json!(0),
            json!(1),
            json!(7),
            json!(-1),
            json!(u32::MAX),
            json!(-1e11),
            json!(true),
            Value::Null,
        ];
        *random.choice(found).unwrap() = random.choice(values).unwrap();

        let snapshot = serde_json::from_value::<Snapshot>(changed).ok();
        if let Some(mut loaded) =
            snapshot.and_then(|snapshot| World::restore(world.level.clone(), &snapshot).ok())
        {
            (0..20).for_each(|_| _ = loaded.tick(&random_input(&mut random)));
            renderer.render(&loaded, &loaded.camera(), &mut Frame::new(16, 9));
            accepted += 1;
        }
    }
    assert!((50..350).contains(&accepted), "{accepted}");
}

#[test]
fn the_names_in_a_level_do_not_depend_on_the_items_that_the_player_brings() {
    let json = r#"{ "sectors": [{ "outline": { "rect": [0, 0, 8, 4] } }], "things": [{ "kind": "coin", "at": [7, 3] }] }"#;
    let options = OpenOptions { files: FileSource::memory([("a.json", json)]), ..Default::default() };
    let names = |carried: &[&str]| {
        let carried = carried.iter().map(|&name| name.to_owned()).collect();
        let level = Map::open_carrying("a.json".as_ref(), &options, carried).playable_level().unwrap();
        let items = level.rules.items.iter().map(|item| item.name.clone());
        let kinds = level.kinds.iter().map(|kind| kind.name.clone());
        let weapons = level.rules.weapons.iter().map(|weapon| weapon.name.clone());
        // The sprites of the carried weapons are defined before the unused materials, so only the order differs.
        let mut materials: Vec<_> = level.materials.iter().map(|material| material.name.clone()).collect();
        materials.sort();
        items.chain(kinds).chain(weapons).chain(materials).collect::<Vec<_>>()
    };
    for carried in [&["pistol", "bullets"][..], &["seashells", "sword", "mana"]] {
        assert_eq!(names(carried), names(&[]));
    }
}

#[test]
fn an_item_survives_a_map_that_never_names_it() {
    let room = r#""sectors": [{ "outline": { "rect": [0, 0, 8, 4] } }]"#;
    let with_shells = format!(r#"{{ "player": {{ "has": {{ "seashells": 3 }} }}, {room} }}"#);
    let files = FileSource::memory([("plain.json", format!("{{ {room} }}"))]);
    let options = OpenOptions { files, ..Default::default() };

    let mut world = World::new(&Map::from_json(with_shells)).unwrap();
    for _ in 0..2 {
        let map = Map::open_carrying("plain.json".as_ref(), &options, world.items_to_carry());
        let mut next = World::new(&map).unwrap();
        next.continue_from(&mut world);
        world = next;
        assert_eq!(world.count("seashells"), 3.0);
    }
}
