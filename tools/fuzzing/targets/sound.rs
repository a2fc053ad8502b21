#![no_main]

use sectorcast::{FileSource, Map, OpenOptions};

const MAP: &[u8] = br#"{ "music": "a.wav", "sectors": [{ "outline": { "rect": [0, 0, 4, 4] } }] }"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = OpenOptions::default();
    options.files = FileSource::memory([("a.json", MAP), ("a.wav", bytes)]);
    Map::open_with("a.json", &options).has_errors();
});
