#![no_main]

use sectorcast::Map;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let conditions: Vec<&str> = text.lines().collect();
    let map = json!({
        "variables": { "n": 0 },
        "triggers": { "a": { "when": conditions, "add": { "n": 1 }, "fire": "b" }, "b": { "if": text, "else": "a" } },
        "defaults": { "walls": "#888888", "floor": "#888888", "ceiling": "#888888" },
        "sectors": [{ "outline": { "rect": [0, 0, 4, 4] } }],
    });
    sectorcast_fuzz::check_and_play(&Map::from_json(map.to_string()));
});
