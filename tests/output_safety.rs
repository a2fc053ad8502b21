//! Tests that no command harms a file, controls the terminal, or shows a file that is not part of the map.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::*;

fn white_png(folder: &Folder, name: &str) {
    folder.write(name, "");
    image::RgbImage::from_pixel(4, 4, [255; 3].into()).save(folder.path(name)).unwrap();
}

#[test]
fn an_output_never_replaces_a_file_that_the_map_was_read_from() {
    let folder = Folder::new();
    white_png(&folder, "wall.png");
    let before = std::fs::read(folder.path("wall.png")).unwrap();
    folder.write("a.json", TWO_ROOMS.replace("brick", "wall.png"));
    folder.ok("ln -s wall.png alias.png");
    for line in [
        "plan wall.png -o wall.png",
        "render wall.png -o ./wall.png",
        "render a.json -o alias.png",
        "a.json --record a.json",
    ] {
        folder.fails(&format!("sectorcast {line}"), 1, "a file that the map was read from");
    }
    assert_eq!(std::fs::read(folder.path("wall.png")).unwrap(), before);
}

#[test]
fn a_read_only_output_is_refused_and_another_keeps_its_mode() {
    let folder = Folder::new();
    folder.ok("echo old > a.png; chmod 400 a.png; echo old > b.png; chmod 600 b.png; chmod 400 a.json");
    folder.fails("sectorcast render a.json -o a.png", 1, "read-only");
    folder.fails("sectorcast new a.json --force", 1, "read-only");
    assert_eq!(folder.text("a.png"), "old\n");
    folder.ok("sectorcast render a.json --size 8x8 -o b.png");
    assert_eq!(folder.path("b.png").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_bad_output_path_is_refused_before_the_work() {
    let folder = Folder::new();
    folder.write("in.json", r#"{"inputs": [{"ticks": 9}]}"#);
    // This trace would take hours, and the window cannot open at all.
    folder.fails(
        "sectorcast render a.json --trace --samples 65536 -o nope/a.png",
        1,
        "its folder is not there",
    );
    folder.fails("sectorcast a.json --record nope/in.json", 1, "its folder is not there");
    let run = folder.run("sectorcast replay a.json in.json --every-tick -o nope/a.gif");
    assert_eq!((run.status, &*run.stdout), (Some(1), ""));
}

#[test]
fn ids_and_messages_reach_the_terminal_escaped() {
    let nasty = "a\u{1b}]0;title\u{7}\ntick 9: exit\u{202e}\u{9b}";
    let folder = Folder::new();
    let trigger = json!({ "message": nasty });
    let rooms = json!([
        rect("hall", [0.0, 0.0, 8.0, 6.0], json!({})),
        rect(nasty, [8.0, 0.0, 16.0, 6.0], json!({ "trigger": trigger }))
    ]);
    folder
        .write("a.json", json!({ "name": nasty, "player": { "at": [7, 3] }, "sectors": rooms }).to_string());
    folder.write("b.json", json!({ "player": { "sector": "x" }, "sectors": rooms }).to_string());
    folder.write("in.json", r#"{"inputs": [{"ticks": 40, "forward": 1}]}"#);
    for line in [
        "replay a.json in.json",
        "replay a.json in.json --json",
        "cast a.json",
        "cast a.json --json",
        "cast a.json --sector x",
        "check b.json",
        "check b.json --json",
    ] {
        let run = folder.run(&format!("RUST_LOG=info sectorcast {line}"));
        let text = run.stdout + &run.stderr;
        assert!(text.contains("title"), "{line}: {text}");
        assert!(
            !text.contains(['\u{1b}', '\u{7}', '\u{202e}', '\u{9b}']) && !text.contains("\ntick 9: exit"),
            "{line}: {text:?}"
        );
    }
    assert_eq!(folder.json("sectorcast replay a.json in.json --json")[0]["player_sector"], nasty);
}

#[test]
fn a_path_out_of_the_folder_gets_a_warning_and_no_message_shows_other_files() {
    let folder = Folder::new();
    white_png(&folder, "private/photo.png");
    folder.write("private/notes.json", r#"{"note": "my private line", oops}"#);
    folder.write("private/diary-2026.txt", "");
    folder.write("in.json", r#"{"inputs": [{"ticks": 200, "forward": 1}]}"#);
    let with_exit =
        |name: &str| TWO_ROOMS.replace("2.5", &format!(r#"2.5, "trigger": {{ "exit": "{name}" }}"#));
    folder.write("maps/exit.json", with_exit("../private/notes.json"));
    folder.write("maps/hint.json", with_exit("../private/diary-2025.txt"));
    folder.write("maps/image.json", TWO_ROOMS.replace("brick", "../private/photo.png"));
    folder.write("maps/typo.json", TWO_ROOMS.replace("brick", "../private/foto.png"));
    folder.write("maps/linked.json", TWO_ROOMS.replace("brick", "art/photo.png"));
    folder.ok("ln -s ../private maps/art");
    for name in ["exit", "image", "linked"] {
        folder.fails(&format!("sectorcast check maps/{name}.json --strict"), 1, "warning[outside-folder]");
    }
    assert!(
        !folder.fails("sectorcast replay maps/exit.json in.json", 1, "not a map").contains("private line")
    );
    assert!(!folder.fails("sectorcast check maps/hint.json --strict", 1, "no-exit").contains("2026"));
    assert!(!folder.fails("sectorcast check maps/typo.json", 1, "bad-image").contains("photo"));
}

#[test]
fn a_misspelt_command_gets_a_suggestion() {
    for line in ["sectorcast setings", "sectorcast rendr a.json"] {
        Folder::new().fails(line, 2, "did you mean");
    }
}

#[test]
fn text_beyond_latin_1_has_glyphs_of_its_own() {
    let folder = Folder::new();
    let pictures = ["\u{10ffff}", "—", "€", "ł", "П", "城"].map(|name| {
        folder.write("a.json", TWO_ROOMS.replace("hall", name));
        folder.ok("sectorcast plan a.json --size 320x200 -o a.png");
        folder.image("a.png").into_raw()
    });
    assert_eq!(pictures.iter().collect::<std::collections::HashSet<_>>().len(), pictures.len());
}
