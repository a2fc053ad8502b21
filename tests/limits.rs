//! Input past a limit is refused by name, and a view past a budget ends, within a cap on memory and processor time.

use serde_json::json;

use crate::support::*;

#[track_caller]
fn refused(map: impl ToString, cause: &str) {
    let folder = Folder::new();
    folder.write("a.json", map.to_string());
    image::GrayImage::new(8193, 1).save(folder.path("wide.png")).unwrap();
    let message = folder.fails("ulimit -v 2000000; ulimit -t 10; sectorcast check a.json", 1, cause);
    assert!(message.contains("error[limit]"), "{message}");
}

fn repeated(count: u64, step: [f64; 3], holes: u32) -> serde_json::Value {
    let holes = json!([{ "rect": [1, 1, 2, 2], "repeat": { "count": holes } }]);
    json!({ "sectors": [rect("a", [0.0, 0.0, 4.0, 4.0], json!({ "holes": holes, "repeat": { "count": count, "move": step } }))] })
}

#[test]
fn too_much_json() {
    refused(format!("{TWO_ROOMS}{}", " ".repeat(32 << 20)), "32 MiB");
    refused(format!("{{\"data\": {}", "[".repeat(1_000_000)), "64 levels");
    refused(format!("{{\"data\": [{}0]}}", "0,".repeat(15_000_000)), "6000000 values");
}

#[test]
fn too_many_sectors_walls_and_things() {
    refused(repeated(1_000_000_000, [4.0, 0.0, 0.0], 1), "250000");
    refused(repeated(250_000, [4.0, 0.0, 0.0], 250_000), "1000000 walls");
    refused(format!("{{\"sectors\": [{}]}}", "{\"outline\":[]},".repeat(2_000_000)), "250000");
    let things = vec![json!({ "kind": "tree", "at": [1, 1], "repeat": { "count": 250_000 } }); 4000];
    refused(
        json!({ "sectors": [rect("a", [0.0, 0.0, 4.0, 4.0], json!({}))], "things": things }),
        "250000 things",
    );
}

#[test]
fn too_far_out() {
    refused(TWO_ROOMS.replace("[12, 2]", "[1e999, 2]"), "10000000");
    refused(repeated(3, [9e6, 0.0, 0.0], 1), "10000000");
}

#[test]
fn too_large_an_image() {
    refused(TWO_ROOMS.replace("brick", "wide.png"), "8192 × 8192");
}

#[test]
fn too_tangled() {
    refused(repeated(100_000, [0.0, 0.0, 3.0], 1), "overlap in plan");
    refused(repeated(1, [0.0; 3], 200_000), "overlap in plan");
}

#[test]
fn a_mistake_in_every_copy_is_worked_out_once() {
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
fn too_many_problems() {
    refused(format!("{{\"sectors\": [{}]}}", "{\"a\":1},".repeat(200_000)), "more problems");
}

/// The middle pixel of a view, and how many pixels are black, drawn within a cap on memory and processor time.
fn drawn(mut map: serde_json::Value) -> ([u8; 4], usize) {
    let folder = Folder::new();
    map["materials"] =
        json!({ "white": glowing("#ffffff"), "veil": { "color": "#00ff00", "glow": 1, "opacity": 0.1 } });
    map["materials"]["player"] = json!({ "color": "#000000", "opacity": 0 });
    map["defaults"] = json!({ "walls": "white", "floor": "white", "ceiling": "white" });
    folder.write("a.json", map.to_string());
    folder.ok("ulimit -v 2000000; ulimit -t 20; sectorcast render a.json --size 129x65 --threads 1 -o a.png");
    let picture = folder.image("a.png");
    (picture.get_pixel(64, 32).0, picture.pixels().filter(|pixel| pixel.0 == [0, 0, 0, 255]).count())
}

#[test]
fn a_room_of_mirrors_fades_to_black_at_the_horizon_alone() {
    let room = rect("a", [0.0, 0.0, 4.0, 4.0], json!({ "walls": { "mirror": true } }));
    let (middle, black) = drawn(json!({ "player": { "at": [2, 2], "angle": 37 }, "sectors": [room] }));
    assert!(middle == [0, 0, 0, 255] && (1..129 * 5).contains(&black), "{middle:?} {black}");
}

#[test]
fn a_ray_crosses_two_thousand_nested_islands_and_gives_up_on_more() {
    let nested = |count: u32| {
        let island =
            |inset: f64| json!({ "outline": { "rect": [inset, inset, 2200.0 - inset, 2200.0 - inset] } });
        let sectors: Vec<_> = (0..count).map(|number| island(f64::from(number) / 2.0)).collect();
        drawn(json!({ "player": { "at": [0.25, 1100] }, "sectors": sectors })).0
    };
    // In and out again, 2,048 islands are 4,095 steps.
    assert_eq!([nested(2048), nested(2049)], [[255; 4], [0, 0, 0, 255]]);
}

#[test]
fn a_wall_of_a_thousand_panes_has_their_colour_and_no_other() {
    let slices = json!({ "walls": { "pane": "veil" }, "repeat": { "count": 1000, "move": [0.01, 0] } });
    let sectors =
        [rect("a", [-4.0, -40.0, 0.0, 40.0], json!({})), rect("b", [0.0, -40.0, 0.01, 40.0], slices)];
    let ([red, green, blue, _], black) = drawn(json!({ "player": { "at": [-2, 0] }, "sectors": sectors }));
    assert!((red, blue, black) == (0, 0, 0) && green > 240, "{red} {green} {blue} {black}");
}
