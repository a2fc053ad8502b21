#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sectorcast_fuzz::open("a.wad", bytes));
