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
        let mut session = Session::new(map, &PlayOptions { peaceful: true, ..Default::default() }).unwrap();
        let settings = ViewSettings { fov: 90.0, roll, eye: None };
        // A frame is steady once its light has converged, which waiting for it makes sure of.
        let mut renderer = Renderer::with_threads(1);
        renderer.wait_for_lighting(true);
        let mut app = App::new(&mut session, renderer, settings);
        app.notices.help.rows.push(("F1".into(), "keys"));
        app.run_command(AppCommand::NextHelpPage);
        let mut turn_full_circle = || {
            for _ in 0..30 {
                let input = Input { turn: 12.0, ..Input::default() };
                assert!(app.step(Duration::from_millis(17), input, Some([200, 120])));
            }
        };
        assert!(allocation_counter::measure(&mut turn_full_circle).count_total > 0);
        assert_eq!(allocation_counter::measure(&mut turn_full_circle).count_total, 0);
    }
}
