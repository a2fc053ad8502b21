//! Tests that a sprite is drawn, and its thing hit, only where the level's geometry leaves it in the open.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::support::*;

const RENDERERS: [&str; 3] = ["", "--renderer reference", "--trace"];

fn fault(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(root().join("tests/faults").join(name).join("map.json")).unwrap())
        .unwrap()
}

fn picture(map: &Value, flags: &str) -> RgbaImage {
    let folder = Folder::new();
    folder.write("a.json", map.to_string());
    let colors = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];
    image::RgbImage::from_fn(4, 1, |x, _| colors[x as usize].into()).save(folder.path("sides.png")).unwrap();
    folder.ok(&format!("sectorcast render a.json --size 240x136 -o a.png {flags}"));
    folder.image("a.png")
}

/// Returns the number of pixels that a map's things change.
fn pixels_of_things(map: &Value, flags: &str) -> usize {
    let mut bare = map.clone();
    bare["things"] = json!([]);
    let without = picture(&bare, flags);
    picture(map, flags).pixels().zip(without.pixels()).filter(|(a, b)| a != b).count()
}

#[test]
fn no_sprite_shows_through_a_shut_door_a_closed_sector_a_slope_or_a_floor() {
    let mut closed = fault("sprite-in-closed-sector");
    closed["kinds"] = json!({ "barrel": { "blocks": false } });
    let mut storey = fault("sprite-through-storey");
    // From here, the lower storey's edge is out of sight.
    storey["player"]["at"] = json!([0.5, 1.5, 3]);
    let mut spider = fault("take-through-door");
    spider["things"] = json!([{ "kind": "spider", "at": [4.45, 2] }]);
    spider["player"] = json!({ "at": [3.6, 0.5], "angle": 75 });
    let cases = [
        (fault("sprite-through-shut-door"), ""),
        (fault("sprite-beyond-pinch"), ""),
        (closed, "--time 5"),
        (storey, ""),
        (spider, ""),
    ];
    for (map, flags) in cases {
        for renderer in RENDERERS {
            assert_eq!(pixels_of_things(&map, &format!("{flags} {renderer}")), 0, "{renderer} {map}");
        }
    }
}

#[test]
fn a_sprite_reaches_through_an_open_doorway_and_past_a_post() {
    let board = json!({ "color": "#ff00ff", "glow": 1, "size": [4, 1] });
    let map = json!({
        "player": { "at": [1, 4] },
        "materials": { "board": board },
        "sectors": [
            rect("a", [0.0, 0.0, 8.0, 5.0], json!({ "holes": [{ "rect": [4.99, 3, 5.01, 3.02] }] })),
            rect("b", [0.0, 5.0, 8.0, 8.0], json!({})),
        ],
        "things": [{ "kind": "board", "at": [5, 4] }],
    });
    // At a depth of 4, a metre is 30 pixels, and the post hides at most one column.
    for renderer in RENDERERS {
        assert!((119 * 30..=120 * 30).contains(&pixels_of_things(&map, renderer)), "{renderer}");
    }
}

#[test]
fn a_sprite_at_the_edge_of_the_view_is_as_wide_in_the_tracer_as_in_the_window() {
    let map = json!({
        "player": { "at": [1, 1] },
        "materials": { "board": { "color": "#ff00ff", "glow": 1, "size": [1, 1] } },
        "sectors": [rect("a", [0.0, 0.0, 8.0, 8.0], json!({}))],
        "things": [{ "kind": "board", "at": [5, 4] }],
    });
    assert_eq!(RENDERERS.map(|renderer| pixels_of_things(&map, renderer)), [30 * 30; 3]);
}

#[test]
fn through_a_loop_the_player_sees_their_own_back() {
    for renderer in RENDERERS {
        assert_eq!(
            picture(&fault("player-always-front"), renderer).get_pixel(120, 85).0,
            [0, 0, 255, 255],
            "{renderer}"
        );
    }
}

#[test]
fn a_body_that_pokes_through_a_shut_door_cannot_be_shot_until_it_opens() {
    let mut map = fault("sprite-through-shut-door");
    map["kinds"] = json!({ "tree": { "health": 100, "radius": 1.2, "blocks": false } });
    map["player"] = json!({ "at": [2.5, 2], "has": { "pistol": 1, "bullets": 9 } });
    let mut world = world(map);
    let hits = |world: &mut sectorcast::World| {
        record_events(world, 1, |input| input.fire = true).iter().any(|event| event.contains("hurt"))
    };
    assert!(!hits(&mut world));
    press_use(&mut world, 60);
    assert!(hits(&mut world));
}
