#![no_main]

// The fuzzer's bytes become the text of a UDMF level, wrapped in a WAD that is always valid.
libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let mut wad = [*b"PWAD", 3_u32.to_le_bytes(), 12_u32.to_le_bytes()].concat();
    for (name, length) in [(b"MAP01\0\0\0", 0), (b"TEXTMAP\0", text.len() as u32), (b"ENDMAP\0\0", 0)] {
        wad.extend([60, length].map(u32::to_le_bytes).concat());
        wad.extend(name);
    }
    wad.extend(text);
    sectorcast_fuzz::open("a.wad", &wad);
});
