//! Reads the bytes as each of the lumps that describe a Doom level's art, sounds and order.

#![no_main]

use sectorcast::{FileSource, Map, OpenOptions};

const LUMPS: [&str; 9] = [
    "TEXTURES",
    "TEXTURE1",
    "PNAMES",
    "UMAPINFO",
    "ANIMATED",
    "SWITCHES",
    "DSDOROPN",
    "textures/A",
    "flats/A",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = LUMPS.iter().map(|name| (format!("base/{name}"), bytes));
    let mut options = OpenOptions::default();
    options.files = FileSource::memory(files)
        .with("a.wad", include_bytes!("../seeds/wad/boom.wad"))
        .with("base/PLAYPAL", [7; 768]);
    options.base = Some("base".into());
    // The level is not played, because drawing its built-in art would take nearly all of the time.
    Map::open_with("a.wad", &options).problems().iter().for_each(|problem| drop(problem.to_string()));
});
