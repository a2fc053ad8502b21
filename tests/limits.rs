//! Tests of resource limits, run with caps on memory and CPU time. A map that exceeds a limit must be
//! rejected with a message that names the limit, and a view that exceeds a work budget must still finish
//! rendering.

use serde_json::json;

use crate::support::*;

/// Asserts that `sectorcast check` rejects a map with a `limit` error that mentions `cause`.
#[track_caller]
fn assert_rejected(map: impl ToString, cause: &str) {
    let folder = Folder::new();
    folder.write("a.json", map.to_string());
    image::GrayImage::new(8193, 1).save(folder.path("wide.png")).unwrap();
    let message = folder.fails("ulimit -v 2000000; ulimit -t 10; sectorcast check a.json", 1, cause);
    assert!(message.contains("error[limit]"), "{message}");
}

/// Returns a map of `count` copies of a room, each offset by `step` and each with `holes` coincident pillars.
fn repeated_rooms(count: u64, step: [f64; 3], holes: u32) -> serde_json::Value {
    let holes = json!([{ "rect": [1, 1, 2, 2], "repeat": { "count": holes } }]);
    json!({
        "sectors": [
            rect("a", [0.0, 0.0, 4.0, 4.0], json!({
                "holes": holes,
                "repeat": { "count": count, "move": step },
            })),
        ],
    })
}

#[test]
fn oversized_json_is_rejected() {
    assert_rejected(format!("{TWO_ROOMS}{}", " ".repeat(32 << 20)), "32 MiB");
    assert_rejected(format!("{{\"data\": {}", "[".repeat(1_000_000)), "64 levels");
    assert_rejected(format!("{{\"data\": [{}0]}}", "0,".repeat(15_000_000)), "6000000 values");
}

#[test]
fn too_many_sectors_walls_or_things_are_rejected() {
    assert_rejected(repeated_rooms(1_000_000_000, [4.0, 0.0, 0.0], 1), "250000");
    assert_rejected(repeated_rooms(250_000, [4.0, 0.0, 0.0], 250_000), "1000000 walls");
    assert_rejected(format!("{{\"sectors\": [{}]}}", "{\"outline\":[]},".repeat(2_000_000)), "250000");
    let things = vec![json!({ "kind": "tree", "at": [1, 1], "repeat": { "count": 250_000 } }); 4000];
    assert_rejected(
        json!({ "sectors": [rect("a", [0.0, 0.0, 4.0, 4.0], json!({}))], "things": things }),
        "250000 things",
    );
}

#[test]
fn coordinates_too_far_from_the_origin_are_rejected() {
    assert_rejected(TWO_ROOMS.replace("[12, 2]", "[1e999, 2]"), "10000000");
    assert_rejected(repeated_rooms(3, [9e6, 0.0, 0.0], 1), "10000000");
}

#[test]
fn an_oversized_image_is_rejected() {
    assert_rejected(TWO_ROOMS.replace("brick", "wide.png"), "8192 × 8192");
}

#[test]
fn too_many_overlapping_outlines_are_rejected() {
    assert_rejected(repeated_rooms(100_000, [0.0, 0.0, 3.0], 1), "overlap in plan");
    assert_rejected(repeated_rooms(1, [0.0; 3], 200_000), "overlap in plan");
}

#[test]
fn an_error_in_a_repeated_thing_is_diagnosed_once() {
    let things = [
        json!({ "kind": "#ffffff", "at": [1, 1], "sector": "nowhere", "repeat": { "count": 100_000 } }),
        json!({ "kind": "#ffffff", "at": [-5, 1], "allow": ["outside"], "repeat": { "count": 100_000 } }),
    ];
    let sectors = [rect("a", [0.0, 0.0, 4.0, 4.0], json!({ "repeat": { "count": 3000, "move": [4, 0] } }))];
    let folder = Folder::new();
    folder.write("a.json", json!({ "sectors": sectors, "things": things }).to_string());
    assert_eq!(
        folder.fails("ulimit -t 10; sectorcast check a.json", 1, "unknown-name").matches("error[").count(),
        1
    );
}

#[test]
fn the_number_of_reported_problems_is_capped() {
    assert_rejected(format!("{{\"sectors\": [{}]}}", "{\"a\":1},".repeat(200_000)), "more problems");
}

/// Renders a map with caps on memory and CPU time. Returns the centre pixel and the number of black pixels.
fn render_capped(mut map: serde_json::Value) -> ([u8; 4], usize) {
    let folder = Folder::new();
    map["materials"] =
        json!({ "white": glowing("#ffffff"), "veil": { "color": "#00ff00", "glow": 1, "opacity": 0.1 } });
    map["materials"]["player"] = json!({ "color": "#000000", "opacity": 0 });
    map["defaults"] = json!({ "walls": "white", "floor": "white", "ceiling": "white" });
    folder.write("a.json", map.to_string());
    folder.ok("ulimit -v 2000000; ulimit -t 20; sectorcast render a.json --size 129x65 --threads 1 -o a.png");
    let image = folder.image("a.png");
    (image.get_pixel(64, 32).0, image.pixels().filter(|pixel| pixel.0 == [0, 0, 0, 255]).count())
}

#[test]
fn a_room_of_mirrors_fades_to_black_only_at_the_horizon() {
    let room = rect("a", [0.0, 0.0, 4.0, 4.0], json!({ "walls": { "mirror": true } }));
    let (center, black) =
        render_capped(json!({ "player": { "at": [2, 2], "angle": 37 }, "sectors": [room] }));
    assert!(center == [0, 0, 0, 255] && (1..129 * 5).contains(&black), "{center:?} {black}");
}

#[test]
fn a_ray_crosses_two_thousand_nested_islands_and_gives_up_on_more() {
    let nested = |count: u32| {
        let island =
            |inset: f64| json!({ "outline": { "rect": [inset, inset, 2200.0 - inset, 2200.0 - inset] } });
        let sectors: Vec<_> = (0..count).map(|number| island(f64::from(number) / 2.0)).collect();
        render_capped(json!({ "player": { "at": [0.25, 1100] }, "sectors": sectors })).0
    };
    // A ray into and back out of 2,048 nested sectors takes 4,095 traversal steps.
    assert_eq!([nested(2048), nested(2049)], [[255; 4], [0, 0, 0, 255]]);
}

#[test]
fn a_thousand_translucent_panes_blend_to_their_own_color() {
    let slices = json!({ "walls": { "pane": "veil" }, "repeat": { "count": 1000, "move": [0.01, 0] } });
    let sectors =
        [rect("a", [-4.0, -40.0, 0.0, 40.0], json!({})), rect("b", [0.0, -40.0, 0.01, 40.0], slices)];
    let ([red, green, blue, _], black) =
        render_capped(json!({ "player": { "at": [-2, 0] }, "sectors": sectors }));
    assert!((red, blue, black) == (0, 0, 0) && green > 240, "{red} {green} {blue} {black}");
}

#[test]
fn too_many_pixels_are_refused_from_the_images_headers_alone() {
    let folder = Folder::new();
    for name in ["a", "b", "c"] {
        // Decoding any of these would fail, because the files hold no pixels.
        folder.write(&format!("{name}.pgm"), "P5 8192 8192 255 ");
    }
    let textures = json!({ "walls": "a.pgm", "floor": "b.pgm", "ceiling": "c.pgm" });
    folder.write("a.json", json!({ "sectors": [rect("a", [0.0, 0.0, 4.0, 4.0], textures)] }).to_string());
    assert!(!folder.fails("sectorcast check a.json", 1, "pixels in all").contains("bad-image"));
}
