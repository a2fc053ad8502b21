//! Reads the bytes as a Build map, followed from `KenSilverman` on by the GRP file with its art.

#![no_main]

use sectorcast::{FileSource, Map, OpenOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let start = bytes.windows(12).position(|window| window == b"KenSilverman").unwrap_or(0);
    let mut options = OpenOptions::default();
    options.files = FileSource::memory([("a.map", &bytes[..start]), ("a.grp", &bytes[start..])]);
    options.base = Some("a.grp".into());
    sectorcast_fuzz::check_and_play(&Map::open_with("a.map", &options));
});
