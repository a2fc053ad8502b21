//! Tests of whole games: their levels in order, checking, saving and packing.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::*;

/// Returns a level that is a corridor, with a gate at x = 4 and an exit at x = 6.
fn corridor(gate: Value, exit: Value, mut map: Value) -> Value {
    map["player"] = json!({ "at": [1, 1] });
    map["sectors"] = json!([
        rect("start", [0.0, 0.0, 4.0, 2.0], json!({})),
        rect("gate", [4.0, 0.0, 6.0, 2.0], gate),
        rect("exit", [6.0, 0.0, 8.0, 2.0], json!({ "trigger": exit })),
    ]);
    map
}

/// Writes a game in the folder `game`. Its second level needs the first one's key, and its variable.
pub fn two_levels() -> Folder {
    let folder = Folder::new();
    let game =
        json!({ "title": "Test", "levels": ["one.json", "maps/two.json"], "include": ["common.json"] });
    let things = json!([{ "kind": "red-key", "at": [2, 1], "trigger": { "add": { "deeds": 1, "own": 5 } } }]);
    let one = corridor(
        json!({}),
        json!({ "key": "red-key", "exit": true, "keep": "red-key" }),
        json!({ "variables": { "own": 0 }, "things": things }),
    );
    let two = corridor(
        json!({ "door": { "key": "red-key" }, "walls": "wall" }),
        json!({ "if": "deeds", "exit": true }),
        json!({ "variables": { "own": 0 } }),
    );
    let common =
        json!({ "variables": { "deeds": 0 }, "materials": { "wall": { "texture": "art/wall.png" } } });
    for (name, json) in [("game", game), ("one", one), ("maps/two", two), ("common", common)] {
        folder.write(&format!("game/{name}.json"), json.to_string());
    }
    folder.write("game/art/unused.txt", "");
    image::RgbImage::new(2, 2).save(folder.path("game/art/wall.png")).unwrap();
    folder.write("half.json", r#"{ "inputs": [{ "ticks": 130, "forward": 1, "use": true }] }"#);
    folder
}

fn edit(folder: &Folder, name: &str, from: &str, to: &str) {
    assert!(folder.text(name).contains(from), "{from}");
    folder.write(name, folder.text(name).replace(from, to));
}

fn codes(folder: &Folder, arguments: &str) -> Vec<String> {
    let output = folder.run(&format!("sectorcast check {arguments} --json")).stdout;
    let lines = output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let problems = lines.flat_map(|line| line["problems"].as_array().unwrap().clone());
    problems.map(|problem| problem["code"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_game_plays_the_same_from_its_file_its_folder_its_zip_and_its_program() {
    let folder = two_levels();
    let expected = folder.json("sectorcast replay game/game.json half.json --json");
    assert_eq!(expected[0]["variables"], json!({ "deeds": 1.0, "own": 0.0 }));
    assert_eq!(expected[0]["items"]["red-key"], 1.0);
    assert_eq!(folder.json("sectorcast replay game half.json --json"), expected);

    assert!(folder.ok("sectorcast pack game -o game.zip").contains("5 files"));
    folder.ok("sectorcast pack game --program -o program && rm -r game");
    for packed in ["game.zip", "program"] {
        assert_eq!(folder.json(&format!("sectorcast replay {packed} half.json --json")), expected);
    }
    folder.fails("./program", 1, "there is no display");
}

#[test]
fn check_follows_keys_and_variables_from_level_to_level() {
    assert_eq!(codes(&two_levels(), "game"), [""; 0]);
    assert_eq!(codes(&two_levels(), "game/maps/two.json"), [""; 0]);
    for (from, to, expected) in [
        (r#","keep":"red-key""#, "", ["no-key", "no-exit"]),
        (r#""deeds":1,"#, "", ["never-true", "no-exit"]),
    ] {
        let folder = two_levels();
        edit(&folder, "game/one.json", from, to);
        assert_eq!(codes(&folder, "game"), expected);
    }
    let folder = two_levels();
    edit(&folder, "game/one.json", r#""exit":true,"keep":"red-key""#, r#""message":"Hello""#);
    assert_eq!(codes(&folder, "game"), ["no-exit"]);
}

#[test]
fn maps_that_are_checked_together_share_their_keys() {
    let folder = Folder::new();
    let things = json!({ "things": [{ "kind": "gold-key", "at": [2, 1] }] });
    folder.write("one.json", corridor(json!({}), json!({ "exit": "two.json" }), things).to_string());
    folder.write(
        "two.json",
        corridor(json!({ "door": { "key": "gold-key" } }), json!({ "exit": true }), json!({})).to_string(),
    );
    assert_eq!(codes(&folder, "one.json two.json"), [""; 0]);
    assert_eq!(codes(&folder, "two.json"), ["no-key", "no-exit"]);
}

#[test]
fn the_starter_game_has_no_problems_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.ok(
        "sectorcast new --game mine && sectorcast check mine --strict && sectorcast pack mine -o mine.zip",
    );
    folder.fails("sectorcast new --game mine", 1, "is there already");
}

#[test]
fn packing_refuses_errors_outside_files_and_overwriting_other_files() {
    let folder = two_levels();
    folder.fails("sectorcast pack a.json -o a.zip", 1, "is a map, and not a game");
    folder.fails("sectorcast pack game --program -o half.json", 1, "is not a packed game");
    edit(&folder, "game/common.json", "art/wall.png", "../wall.png");
    folder.fails("sectorcast pack game -o a.zip", 1, "the game has errors");
    folder.fails("cp game/art/wall.png . && sectorcast pack game -o a.zip", 1, "outside the game's folder");
    assert!(!folder.path("a.zip").exists());
}

fn zip_of(files: impl IntoIterator<Item = (String, String)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in files {
        archive.start_file(name, stored).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_packed_game_reads_nothing_outside_itself() {
    let folder = two_levels();
    for path in ["../game/art/wall.png".into(), folder.path("game/art/wall.png").display().to_string()] {
        let game = json!({ "title": "Test", "levels": ["a.json"] }).to_string();
        folder.write(
            "a.zip",
            zip_of([("game.json".into(), game), ("a.json".into(), TWO_ROOMS.replace("brick", &path))]),
        );
        folder.fails("sectorcast check a.zip", 1, "bad-image");
    }
}

#[test]
fn an_archive_that_is_damaged_or_past_a_limit_is_refused() {
    let folder = Folder::new();
    let mut small = zip_of([("game.json".into(), "{}".into())]);
    folder.write("cut.zip", &small[..small.len() - 9]);
    folder.fails("sectorcast check cut.zip", 1, "not a whole zip archive");

    // The unpacked size is 24 bytes into an entry of the central directory.
    let entry = small.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    small[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    for archive in [small, zip_of((0..10_001).map(|index| (index.to_string(), String::new())))] {
        folder.write("large.zip", archive);
        folder.fails("sectorcast check large.zip", 1, "the limit of 10000 files or 512 MiB");
    }
}

#[test]
fn a_save_resumes_in_its_own_level_also_once_the_game_is_packed() {
    let folder = two_levels();
    folder.write("whole.json", r#"{ "inputs": [{ "ticks": 260, "forward": 1, "use": true }] }"#);
    let straight = folder.json("sectorcast replay game whole.json --json --every-tick");
    folder.ok("sectorcast replay game half.json --save a.save && sectorcast pack game -o game.zip");
    for game in ["game", "game.zip"] {
        let resumed =
            folder.json(&format!("sectorcast replay {game} half.json --load a.save --json --every-tick"));
        assert_eq!(resumed, straight[130..]);
    }
}

#[test]
fn a_save_survives_new_looks_but_not_new_walls_and_a_bad_one_is_named() {
    let folder = two_levels();
    folder.ok("sectorcast replay game half.json --save a.save");
    let load = "sectorcast replay game half.json --load a.save";
    edit(&folder, "game/maps/two.json", r#""walls":"wall""#, r#""walls":"marble","light":0.3"#);
    edit(&folder, "game/common.json", r#""deeds":0"#, r#""added":2,"deeds":0"#);
    assert_eq!(
        folder.json(&format!("{load} --json"))[0]["variables"],
        json!({ "added": 2.0, "deeds": 1.0, "own": 0.0 })
    );

    let saved = folder.text("a.save");
    for (text, cause) in [
        (saved[..saved.len() / 2].to_owned(), "is damaged"),
        (saved.replace(r#""ticks":130"#, r#""ticks":131"#), "is damaged"),
        (saved.replace(r#""version":1"#, r#""version":2"#), "has version 2"),
        (TWO_ROOMS.to_owned(), "is not a saved game"),
    ] {
        folder.write("bad.save", text);
        folder.fails("sectorcast replay game half.json --load bad.save", 1, cause);
    }
    folder.fails("sectorcast replay a.json half.json --load a.save", 1, "belongs to the game \"Test\"");
    folder.fails("sectorcast replay game half.json --save a.json", 1, "is not a saved game");
    edit(&folder, "game/maps/two.json", "8.0", "9.0");
    folder.fails(load, 1, "has changed too much");
    assert_eq!(folder.text("a.save"), saved);
}
