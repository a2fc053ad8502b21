#![no_main]

use std::cell::RefCell;

use sectorcast::{Map, PlayOptions, Session};

thread_local! {
    static SESSION: RefCell<Session> = {
        let map = Map::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../maps/machines.json"));
        Session::new(map, &PlayOptions::default()).unwrap().into()
    };
}

libfuzzer_sys::fuzz_target!(|text: &str| SESSION.with_borrow_mut(|session| {
    if session.load::<serde_json::Value>(text).is_ok() {
        sectorcast_fuzz::play(session.world().clone(), sectorcast_fuzz::busy_inputs());
    }
}));
