#![no_main]

use sectorcast::{FileSource, Map};

const MAP: &str = r#"{ "sectors": [{ "outline": { "rect": [0, 0, 8, 8] } }], "things": [{ "kind": "a.vox", "at": [6, 4] }] }"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Map::from_json_with(MAP, FileSource::memory([("a.vox", bytes)])).has_errors();
});
