//! Plays each map in docs/recipes.md, to show that it does what the page says.

use sectorcast::{Map, World};

use crate::support::*;

fn save_recipes() -> Folder {
    let folder = Folder::new();
    save_maps_of(&root().join("docs/recipes.md"), &folder);
    folder
}

fn recipe(name: &str) -> World {
    World::new(&Map::open(save_recipes().path(&format!("recipe-{name}.json")))).unwrap()
}

#[test]
fn the_bridge_can_be_crossed_and_passed_under() {
    let mut world = recipe("bridge");
    walk_route(&mut world, [[8.0, 2.0], [8.0, 7.0]]);
    assert_near([world.player_position()[2]], [0.2]);
    walk_route(&mut world, [[8.0, 12.0], [3.0, 12.0], [3.0, 7.0], [8.0, 7.0]]);
    assert_near([world.player_position()[2]], [-2.2]);
}

#[test]
fn the_house_can_be_entered_and_its_roof_is_pitched() {
    let mut world = recipe("house");
    let roof = [6.0, 7.5, 10.0].map(|y| cast_ray(&world, [8.0, y, 8.0], 0.0, -89.999).point[2]);
    assert_near(roof, [3.3, 4.5, 3.3]);
    world.place(&pose([8.0, 5.0], None, 90.0)).unwrap();
    press_use(&mut world, 60);
    walk(&mut world, 60);
    assert_eq!(world.player_sector(), "home/inside");
}

#[test]
fn the_spiral_stair_leads_to_the_balcony() {
    let mut world = recipe("spiral");
    let round = (-1..=9)
        .map(|step| (30.0 * f64::from(step)).to_radians())
        .map(|angle| [4.0 + 1.4 * angle.cos(), 4.0 + 1.4 * angle.sin()]);
    walk_route(&mut world, [[8.0, 3.0]].into_iter().chain(round).chain([[8.0, 2.0]]));
    assert_near([world.player_position()[2]], [3.0]);
}

#[test]
fn the_switch_opens_the_gate() {
    let mut world = recipe("switch");
    world.place(&pose([5.0, 1.2], None, 0.0)).unwrap();
    press_use(&mut world, 60);
    walk_route(&mut world, [[5.0, 3.0], [8.0, 3.0]]);
    assert_eq!(world.player_sector(), "vault");
}

#[test]
fn the_hidden_door_looks_like_a_plain_wall_until_it_is_used() {
    let mut hidden = recipe("hidden");
    let text = save_recipes().text("recipe-hidden.json");
    let plain =
        world(text.lines().filter(|line| !line.contains(r#""id": "door""#)).collect::<Vec<_>>().join("\n"));
    let [with_door, without] = [&hidden, &plain].map(|world| render(world, &world.camera(), 160, 90));
    assert!(with_door.iter().zip(without.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
    press_use(&mut hidden, 60);
    walk(&mut hidden, 50);
    assert_eq!(hidden.secrets(), (1, 1));
}

#[test]
fn the_corridor_leads_to_the_second_level() {
    let folder = save_recipes();
    folder.write(
        "walk.json",
        r#"{ "inputs": [{ "ticks": 60, "forward": 1 }, { "turn": -10 }, { "ticks": 120, "forward": 1 }] }"#,
    );
    let lines = folder.json("sectorcast replay recipe-level.json walk.json --json");
    assert_eq!(lines.last().unwrap()["player_sector"], "yard");
}
