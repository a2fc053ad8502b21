#![no_main]

use std::sync::LazyLock;

use sectorcast::{Map, Recording, World};

static MAP: LazyLock<Map> = LazyLock::new(|| Map::from_json(include_str!("../../../maps/arena.json")));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match Recording::open(&sectorcast_fuzz::save("a.json", bytes)) {
    Err(problems) => {
        for problem in problems {
            drop(problem.to_string());
        }
    }
    Ok(inputs) => {
        let mut world = World::with_options(&MAP, &inputs.options()).unwrap();
        if let Some(start) = inputs.start() {
            drop(world.place(&start));
        }
        sectorcast_fuzz::play(world, inputs.each_tick().take(100));
    }
});
