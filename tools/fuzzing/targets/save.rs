#![no_main]

use std::cell::RefCell;

use sectorcast::{Map, PlayOptions, SavedGame, Session};

thread_local! {
    static SESSION: RefCell<Session> = {
        let map = Map::from_json(include_str!("../../../maps/machines.json"));
        Session::new(map, &PlayOptions::default()).unwrap().into()
    };
}

libfuzzer_sys::fuzz_target!(|text: &str| SESSION.with_borrow_mut(|session| {
    if SavedGame::parse(text).is_ok_and(|saved| saved.load_into(session)) {
        sectorcast_fuzz::play(session.world().clone(), sectorcast_fuzz::busy_inputs());
    }
}));
