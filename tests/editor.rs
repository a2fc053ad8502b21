//! Tests of the editor's real window, with the mouse and the keys alone.

use sectorcast::{Map, World};

use crate::support::*;
use crate::xvfb::Window;

fn open_editor(folder: Folder, map: &str) -> Window {
    Window::open_on_screen(folder, "1280x720", "software", &format!("edit {map} --size 1280x720"))
}

/// Returns the command that moves the pointer to a point of a new map's plan.
fn point_at([x, y]: [f64; 2]) -> String {
    const PIXELS_PER_METRE: f64 = 35.8;
    format!(
        "mousemove {:.0} {:.0}",
        384.0 + (x - 8.0) * PIXELS_PER_METRE,
        329.0 - (y - 6.0) * PIXELS_PER_METRE
    )
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_house_that_is_built_with_the_mouse_passes_the_check_and_can_be_walked_through() {
    let mut window = open_editor(Folder::new(), "house.json");
    let drag = |key: &str, from, to| {
        window.xdotool(&format!("key {key} {} mousedown 1 {} mouseup 1", point_at(from), point_at(to)))
    };
    let click = |key: &str, at| window.xdotool(&format!("key {key} {} click 1", point_at(at)));
    drag("r", [0.0, 2.0], [8.0, 8.0]);
    drag("r", [8.0, 2.0], [14.0, 8.0]);
    drag("r", [2.0, 8.0], [6.0, 12.0]);
    click("o", [8.0, 4.0]);
    click("n", [8.0, 6.5]);
    drag("u", [4.0, 6.0], [4.0, 8.0]);
    click("t", [13.0, 7.0]);
    click("l", [12.5, 6.5]);
    click("h", [1.0, 4.0]);
    click("v", [3.0, 11.0]);
    window.xdotool("mousemove 1100 572 click 1 key 1 Return ctrl+s");
    window.wait_until("the upper room's floor is raised", |window| {
        window.folder.path("house.json").exists()
            && window.folder.text("house.json").contains("\"floor\": 1 }")
    });
    window.xdotool("key F5");
    window.wait_for_title("room - house.json");
    window.xdotool("key F5");
    window.wait_until("the editor is back", |window| {
        window.xdotool("getwindowname ID").starts_with("house.json")
    });
    window.quit();

    window.folder.ok("sectorcast check --strict house.json");
    let mut world = World::new(&Map::open(window.folder.path("house.json"))).unwrap();
    assert!(world.things().any(|thing| thing.kind == "lamp"));
    walk_route(&mut world, [[4.0, 5.0], [4.0, 10.0]]);
    assert_eq!((world.player_sector(), world.player_position()[2]), ("room-3", 1.0));
    walk_route(&mut world, [[4.0, 4.0], [7.0, 4.0]]);
    press_use(&mut world, 60);
    walk_route(&mut world, [[12.0, 4.0]]);
    assert_eq!(world.player_sector(), "room-2");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_keys_move_undo_redo_and_save_and_quitting_asks_first() {
    let folder = Folder::new();
    let text = "// Mine.\r\n{ \"sectors\": [{\"outline\": {\"rect\":[0,0, 4,3]} /* room */ }] }";
    folder.write("a.json", text);
    let mut window = open_editor(folder, "a.json");
    let wait_for_text =
        |expected: &str| window.wait_until(expected, |window| window.folder.text("a.json") == expected);
    window.xdotool("key ctrl+a Right Right Up ctrl+z ctrl+s");
    wait_for_text(&text.replace("0,0, 4,3", "1,0, 5,3"));
    window.xdotool("key ctrl+shift+z ctrl+s");
    wait_for_text(&text.replace("0,0, 4,3", "1,0.5, 5,3.5"));
    window.xdotool("key ctrl+z ctrl+z ctrl+z ctrl+q sleep 0.5 key Escape sleep 0.5 key ctrl+s");
    wait_for_text(text);
    window.quit();
    assert!(!window.folder.path(".a.json.unsaved").exists());
}
