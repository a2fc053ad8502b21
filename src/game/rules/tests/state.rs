//! Tests that a world's state is complete without its caches, and that its ids depend only on the map.

use crate::World;
use crate::game::rules::world::{Cache, TickOutput};
use crate::{FileSource, Input, Map, OpenOptions};

fn state_as_bytes(world: &World) -> Vec<u8> {
    postcard::to_allocvec(&(&world.state, &world.game)).unwrap()
}

/// Returns a copy of a world that is rebuilt from its serialised state alone, with fresh caches.
fn restored_copy(world: &World) -> World {
    let (state, game) = postcard::from_bytes(&state_as_bytes(world)).unwrap();
    World {
        level: world.level.clone(),
        cache: Cache::new(&state),
        state,
        game,
        output: TickOutput::default(),
    }
}

fn random_input(random: &mut fastrand::Rng) -> Input {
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

#[test]
fn a_world_that_is_restored_from_its_serialised_state_plays_on_identically() {
    let mut random = fastrand::Rng::with_seed(1);
    for map in [
        Map::from_json(include_str!("../../../../maps/arena.json")),
        Map::demo(),
        Map::from_json(include_str!("../../../../maps/links.json")),
        Map::from_json(include_str!("../../../../maps/machines.json")),
        Map::from_json(include_str!("../../../../maps/parts.json")),
    ] {
        let mut world = World::new(&map).unwrap();
        for _ in 0..12 {
            world.tick(&Input::default());
            let mut copy = restored_copy(&world);
            for _ in 0..70 {
                let input = random_input(&mut random);
                assert_eq!(copy.tick(&input), world.tick(&input));
            }
            assert!(state_as_bytes(&copy) == state_as_bytes(&world), "at tick {}", world.ticks());
        }
    }
}

#[test]
fn ids_do_not_depend_on_the_items_that_the_player_brings() {
    let json = r#"{ "sectors": [{ "outline": { "rect": [0, 0, 8, 4] } }], "things": [{ "kind": "coin", "at": [7, 3] }] }"#;
    let options = OpenOptions { files: FileSource::memory([("a.json", json)]), ..Default::default() };
    let names_by_id = |carried: &[&str]| {
        let carried = carried.iter().map(|&name| name.to_owned()).collect();
        let level = Map::open_carrying("a.json".as_ref(), &options, carried).playable_level().unwrap();
        let items = level.rules.items.iter().map(|item| item.name.clone());
        let kinds = level.kinds.iter().map(|kind| kind.name.clone());
        let materials = level.materials.iter().map(|material| material.name.clone());
        (items.chain(kinds).chain(materials).collect::<Vec<_>>(), level.rules.weapons.len())
    };
    let (names, weapons) = names_by_id(&[]);
    for carried in [&["pistol", "bullets"][..], &["seashells", "sword", "mana"]] {
        // The sprites of the carried weapons come after all the other materials.
        let (more_names, same_weapons) = names_by_id(carried);
        assert_eq!((&more_names[..names.len()], same_weapons), (&names[..], weapons));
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
