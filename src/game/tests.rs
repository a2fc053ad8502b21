//! The loop as the window runs it.

use super::*;

fn walk_at(frames_per_second: u32) -> Session {
    let mut game = Session::new(Map::demo(), PlayOptions::default()).unwrap();
    game.record();
    let mut tick = 0_u32;
    while tick < 600 {
        game.advance(
            Duration::from_secs(1) / frames_per_second,
            || {
                tick += 1;
                let moving = f64::from(u8::from(tick <= 500));
                Input {
                    forward: moving,
                    turn: moving * f64::from(tick % 7) / 3.0,
                    jump: tick % 90 == 1 && tick < 500,
                    ..Input::default()
                }
            },
            |_| {},
        );
    }
    game
}

#[test]
fn movement_does_not_depend_on_the_frame_rate() {
    let end = walk_at(60).world.pose();
    assert_ne!(end.at, World::new(&Map::demo()).unwrap().pose().at);
    for rate in [7, 30, 144, 1000] {
        assert_eq!(walk_at(rate).world.pose(), end, "at {rate} frames a second");
    }
}

#[test]
fn the_camera_moves_evenly_between_ticks() {
    let mut game = Session::new(
        Map::from_json(r#"{"sectors": [{"outline": {"rect": [-50, -5, 50, 5]}}]}"#),
        PlayOptions::default(),
    )
    .unwrap();
    let mut after_a_frame = || {
        game.advance(Duration::from_millis(4), || Input { forward: 1.0, ..Input::default() }, |_| {});
        game.camera(&Input::default()).eye[0]
    };
    let path: Vec<f64> = (0..100).map(|_| after_a_frame()).collect();
    assert!(path[5..].windows(2).all(|pair| (pair[1] - pair[0] - 0.016).abs() < 1e-9), "{path:?}");
}

#[test]
fn a_steady_frame_allocates_nothing() {
    use crate::devtools::{Hud, Notices, Overlay};
    use crate::{Frame, Renderer};

    let maps = [
        include_str!("../../maps/arena.json"),
        include_str!("../../maps/mirrors.json"),
        include_str!("../../maps/lights.json"),
    ];
    for (map, roll) in maps.map(Map::from_json).into_iter().chain([Map::demo()]).zip([0.0, 20.0, 0.0, 0.0]) {
        let mut game = Session::new(map, PlayOptions { peaceful: true, seed: 0 }).unwrap();
        let mut renderer = Renderer::with_threads(1);
        let mut frame = Frame::new(200, 120);
        let mut debugger = Overlay::default();
        let mut notices = Notices::default();
        debugger.hud = Some(Hud::default());
        notices.keys = Some([&[("F1", "keys")], &[]]);
        let mut turn = || {
            for _ in 0..30 {
                game.tick(&Input { turn: 12.0, ..Input::default() });
                let camera = Camera { roll, ..game.camera(&Input::default()) };
                let stages = debugger.draw(&mut renderer, &game.map, &game.world, &camera, &mut frame);
                debugger.counters.add(stages);
                notices.draw(true, &mut frame, &mut renderer);
            }
        };
        assert!(allocation_counter::measure(&mut turn).count_total > 0);
        assert_eq!(allocation_counter::measure(&mut turn).count_total, 0);
    }
}

#[test]
fn a_reload_keeps_the_weapon_in_hand_and_what_is_left_of_its_ammunition() {
    let map = |mana: u8| {
        let has = serde_json::json!({ "sword": 1, "pistol": 1, "bullets": 9, "mana": mana });
        let map = serde_json::json!({ "player": { "has": has }, "sectors": [{ "outline": { "rect": [0, 0, 8, 4] } }] });
        World::new(&Map::from_json(map.to_string())).unwrap()
    };
    let mut old = map(1);
    let mut new = map(5);
    old.tick(&Input { fire: true, ..Input::default() });
    old.tick(&Input { weapon: Some(1), ..Input::default() });
    new.adopt_player(&old);
    assert_eq!((new.weapon(), new.count("bullets"), new.count("mana")), (Some("sword"), 8.0, 5.0));
}
