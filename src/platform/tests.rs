//! Tests of the interactive program's frame, without a window.

use std::time::Duration;

use super::app::{App, AppCommand, ViewSettings};
use crate::{Input, Map, PlayOptions, Renderer, Session};

#[test]
fn a_steady_frame_allocates_nothing() {
    let maps_and_rolls = [
        (Map::from_json(include_str!("../../maps/arena.json")), 0.0),
        (Map::from_json(include_str!("../../maps/mirrors.json")), 20.0),
        (Map::from_json(include_str!("../../maps/lights.json")), 0.0),
        (Map::demo(), 0.0),
    ];
    for (map, roll) in maps_and_rolls {
        let is_lit = map.level().unwrap().lighting.is_used;
        let mut session =
            Session::new(map, &PlayOptions { peaceful: true, ..PlayOptions::default() }).unwrap();
        let settings = ViewSettings { fov: 90.0, roll, eye: None };
        let mut app = App::new(&mut session, Renderer::with_threads(1), settings);
        app.notices.help.rows.push(("F1".into(), "keys"));
        app.run_command(AppCommand::NextHelpPage);
        let mut turn_full_circle = || {
            for _ in 0..30 {
                let input = Input { turn: 12.0, ..Input::default() };
                // A frame lasts one tick, so that every turn shows the same views.
                assert!(app.step(Duration::from_nanos(16_666_667), input, Some([200, 120])));
            }
        };
        assert!(allocation_counter::measure(&mut turn_full_circle).count_total > 0);
        // Finished lightmap tiles allocate as they arrive, so a lit map is steady only once its light has converged.
        let max_turns = if is_lit { 2000 } else { 1 };
        let mut allocations =
            (0..max_turns).map(|_| allocation_counter::measure(&mut turn_full_circle).count_total);
        assert!(allocations.any(|count| count == 0));
    }
}
