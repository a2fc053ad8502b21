//! Tests of reading map and image files: encodings, formatting, paths and damaged files.

use sectorcast::{Map, World};
use serde_json::json;

use crate::support::*;

/// Opens a map that must have no problems, and renders the player's starting view.
fn render_map(folder: &Folder, name: &str) -> image::RgbaImage {
    let map = Map::open(folder.path(name));
    assert_eq!(map.problems(), []);
    let world = World::new(&map).unwrap();
    render(&world, &world.camera(), 160, 90)
}

#[test]
fn encoding_and_formatting_do_not_change_the_level() {
    let folder = Folder::new();
    let expected = render_map(&folder, "a.json");
    let utf16: Vec<u8> = format!("\u{feff}{TWO_ROOMS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        format!("\u{feff}{TWO_ROOMS}"),
        TWO_ROOMS.replace('\n', "\r\n"),
        TWO_ROOMS.replace('\n', " // note\n/* more */"),
        TWO_ROOMS.replace("]]", "],]").replace("2.5 }", "2.5, },"),
        TWO_ROOMS.replace("[[0, 0], [8, 0], [8, 6], [0, 6]]", "[[8, 6], [8, 0], [0, 0], [0, 6]]"),
        TWO_ROOMS.replace("[0, 6]]", "[0, 6], [0, 6], [0, 0]]"),
        TWO_ROOMS.replace("\"hall\"", "7").replace("alcove", "小部屋 №2"),
        TWO_ROOMS.replace("[8, 0]", "[8.0, 0e0]"),
    ];
    for bytes in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        folder.write("b.json", &bytes);
        assert!(render_map(&folder, "b.json") == expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn images_of_any_size_and_format_load_relative_to_the_map() {
    let folder = Folder::new();
    for (name, size) in [("стена 1.png", [1, 1]), ("b.JPG", [37, 5]), ("c.bmp", [3, 700])] {
        let sectors = [rect("a", [0.0, 0.0, 4.0, 4.0], json!({ "walls": format!("my art\\{name}") }))];
        folder.write("my maps/my art/keep", "");
        folder.write("my maps/é.json", json!({ "sectors": sectors }).to_string());
        image::RgbImage::from_pixel(size[0], size[1], [200, 100, 0].into())
            .save(folder.path("my maps/my art").join(name))
            .unwrap();
        let [red, green, blue, _] = render_map(&folder, "my maps/é.json").get_pixel(80, 45).0;
        assert!(red.abs_diff(200) < 4 && green.abs_diff(100) < 4 && blue < 4, "{name}");
    }
}

#[test]
fn a_missing_empty_truncated_or_wrong_format_file_gives_one_error() {
    let folder = Folder::new();
    folder.ok("sectorcast render a.json -o picture.png --size 8x8; cp picture.png picture.wad; \
        truncate -s 40 picture.png; mkdir folder.json; mkfifo pipe.json");
    let files: [(&str, &[u8]); 6] = [
        ("empty.json", b""),
        ("empty.wad", b""),
        ("cut.json", &TWO_ROOMS.as_bytes()[..90]),
        ("cut.wad", b"PWAD\xff\xff\xff\x7f\x0c\0\0\0"),
        ("bare.wad", b"PWAD\0\0\0\0\x0c\0\0\0"),
        ("latin.json", b"{\n\"name\": \"caf\xe9\" }"),
    ];
    for (name, bytes) in files {
        folder.write(name, bytes);
    }
    let causes = [
        ("missing.json", "no such file"),
        ("empty.json", "empty"),
        ("empty.wad", "empty"),
        ("cut.json", "cut off"),
        ("cut.wad", "cut off"),
        ("bare.wad", "no level"),
        ("latin.json", "line 2 is not UTF-8"),
        ("picture.png", "cannot be decoded"),
        ("picture.wad", "not a WAD"),
        ("folder.json", "not a file"),
        ("pipe.json", "not a file"),
    ];
    for (name, cause) in causes {
        for command in ["play", "check", "cast", "render -o out.png", "plan -o out.png", "import -o out"] {
            let message = folder.fails(&format!("sectorcast {command} {name}"), 1, cause);
            assert!(message.matches("error[").count() == 1 && message.contains(name), "{message}");
        }
    }
    assert!(!folder.path("out.png").exists() && !folder.path("out").exists());
}

#[test]
fn a_damaged_image_is_reported_at_its_line_in_the_map() {
    let folder = Folder::new();
    folder.write("a.json", TWO_ROOMS.replace("brick", "wall.png"));
    folder.write("wall.png", b"\x89PNG\r\n\x1a\n\0\0");
    assert!(folder.fails("sectorcast check a.json", 1, "error[bad-image]").contains("a.json:4:"));
}
