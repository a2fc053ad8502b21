#![no_main]

// The first bytes select the grid format: a PNM image, a ROS map that refers to a fixed image, or a text
// grid.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match bytes {
    [b'P', b'1'..=b'6', ..] => sectorcast_fuzz::open("a.pgm", bytes),
    _ if bytes.starts_with(b"image") => {
        sectorcast_fuzz::save("room.pgm", include_bytes!("../seeds/grid/room.pgm"));
        sectorcast_fuzz::open("a.yaml", bytes);
    }
    _ => sectorcast_fuzz::open("a.txt", bytes),
});
