//! Adds game rules that the map format cannot express: every coin heals the player, and the gate opens after
//! three coins. The program reads each tick's events, and responds by firing the map's named triggers.

use sectorcast::{BrokenMap, Event, Input, Map, World};

const MAP: &str = r#"{
    "player": { "at": [1, 2] },
    "triggers": { "paid": { "open": "gate", "message": "The toll is paid." } },
    "sectors": [
        { "id": "yard", "outline": { "rect": [0, 0, 8, 4] } },
        { "id": "gate", "outline": { "rect": [8, 1, 8.3, 3] }, "door": { "remote": true } },
        { "id": "road", "outline": { "rect": [8.3, 0, 12, 4] }, "trigger": { "exit": true } }
    ],
    "things": [{ "kind": "coin", "at": [3, 2], "repeat": { "count": 3, "move": [1.5, 0] } }]
}"#;

fn apply_rules(world: &mut World, event: &Event) {
    if matches!(event, Event::Take { kind, .. } if kind == "coin") {
        world.give("health", 5.0);
        if world.count("coins") == 3.0 {
            world.set_off("paid");
        }
    }
}

fn play() -> Result<World, BrokenMap> {
    let mut world = World::new(&Map::from_json(MAP))?;
    for _ in 0..240 {
        world.tick(&Input::default().forward(1.0));
        for event in &world.events() {
            println!("tick {}: {event}", world.ticks());
            apply_rules(&mut world, event);
        }
    }
    Ok(world)
}

fn main() -> Result<(), BrokenMap> {
    play().map(drop)
}

#[test]
fn three_coins_open_the_gate() {
    let world = play().unwrap();
    assert_eq!((world.player_sector(), world.count("health")), ("road", 115.0));
}
