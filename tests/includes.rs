//! Tests of maps that are made of several files.

use sectorcast::{FileSource, Map, OpenOptions, World};
use serde_json::json;

use crate::support::*;

#[test]
fn lists_are_joined_and_the_including_file_wins_key_by_key() {
    let folder = Folder::new();
    let common = json!({
        "player": { "at": [9, 9], "speed": 1 },
        "defaults": { "floor": 1, "ceiling": 9, "walls": "paint" },
        "materials": { "paint": glowing("#ff0000") },
        "sectors": [rect("east", [4.0, 0.0, 8.0, 4.0], json!({}))],
    });
    folder.write("common.json", common.to_string());
    folder.write("again.json", r#"{ "include": "./common.json" }"#);
    let map = json!({
        "include": ["common.json", "again.json"],
        "player": { "at": [2, 2] },
        "defaults": { "ceiling": 4 },
        "materials": { "paint": glowing("#00ff00") },
        "sectors": [rect("west", [0.0, 0.0, 4.0, 4.0], json!({}))],
    });
    folder.write("a.json", map.to_string());
    let map = Map::open(folder.path("a.json"));
    assert_eq!(map.problems(), []);
    let mut world = World::new(&map).unwrap();
    assert_near(walk(&mut world, 180), [5.0, 2.0, 1.0]);
    assert_near([cast_ray(&world, [5.0, 2.0, 2.0], 0.0, 80.0).point[2]], [4.0]);
    assert_eq!(render(&world, &world.camera(), 20, 20).get_pixel(10, 10).0, [0, 255, 0, 255]);
}

#[test]
fn every_path_starts_from_the_file_that_writes_it_on_disk_and_in_memory() {
    let folder = Folder::new();
    let room = rect("room", [0.0, 0.0, 4.0, 4.0], json!({ "walls": "wall.png", "light": 1 }));
    folder.write("a.json", r#"{ "include": "parts\\all.json" }"#);
    folder.write(
        "parts/all.json",
        r#"{ "prefabs": { "p": "rooms/p.json" }, "instances": [{ "prefab": "p" }] }"#,
    );
    folder.write("parts/rooms/p.json", json!({ "sectors": [room] }).to_string());
    image::RgbImage::from_pixel(1, 1, [0, 0, 200].into()).save(folder.path("parts/rooms/wall.png")).unwrap();
    let names = ["a.json", "parts/all.json", "parts/rooms/p.json", "parts/rooms/wall.png"];
    let mut in_memory = OpenOptions::default();
    in_memory.files = FileSource::memory(names.map(|name| (name, std::fs::read(folder.path(name)).unwrap())));
    for map in [Map::open(folder.path("a.json")), Map::open_with("a.json", &in_memory)] {
        assert_eq!(map.problems(), []);
        let world = World::new(&map).unwrap();
        let [red, _, blue, _] = render(&world, &world.camera(), 20, 20).get_pixel(10, 10).0;
        assert!(red < 5 && blue > 150);
    }
}

#[test]
fn a_problem_points_at_the_file_and_line_where_it_is_written() {
    let folder = Folder::new();
    folder.write("a.json", TWO_ROOMS.replacen('{', r#"{ "include": "parts/b.json","#, 1));
    let cases = [
        ("{\n\"things\": [{ \"kind\": \"barel\", \"at\": [5, 5] }] }", "unknown-name"),
        ("{\n\"thngs\": [] }", "unknown-key"),
        ("{\n\"things\": [}", "syntax"),
        ("{\n\"include\": \"../a.json\" }", "cycle"),
        ("{\n\"include\": \"gone.json\" }", "unreadable"),
        ("{ \"player\": {\n\"has\": { \"pistl\": 1 } } }", "misspelt-item"),
    ];
    for (text, code) in cases {
        folder.write("parts/b.json", text);
        let report: serde_json::Value =
            serde_json::from_str(&folder.run("sectorcast check a.json --json").stdout).unwrap();
        let problem = &report["problems"][0];
        assert_eq!(
            json!([problem["code"], problem["file"], problem["line"]]),
            json!([code, "parts/b.json", 2])
        );
    }
}
