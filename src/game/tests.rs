//! Tests of the session: the fixed tick rate, the interpolated camera, and changes of map.

use std::time::Duration;

use super::Session;
use crate::{Event, FileSource, Frame, Input, Map, OpenOptions, PlayOptions, Renderer, World};

const LONG_HALL: &str = r#"{ "sectors": [{ "outline": { "rect": [-50, -5, 50, 5] } }] }"#;

fn start(map: Map) -> Session {
    Session::new(map, &PlayOptions::default()).unwrap()
}

fn forward() -> Input {
    Input { forward: 1.0, ..Input::default() }
}

#[test]
fn movement_does_not_depend_on_the_frame_rate() {
    let positions_at = |frames_per_second: u32| {
        let mut session = start(Map::demo());
        let input = Input { strafe: 0.3, jump: true, ..forward() };
        let mut positions = Vec::new();
        while positions.len() < 300 {
            let elapsed = Duration::from_secs(1) / frames_per_second;
            session.advance(elapsed, &input, |_, world| positions.push(world.player_position()));
        }
        positions.truncate(300);
        positions
    };
    let expected = positions_at(60);
    assert_ne!(expected[0], expected[299]);
    for rate in [7, 30, 144, 1000] {
        assert_eq!(positions_at(rate), expected, "at {rate} frames per second");
    }
}

#[test]
fn the_camera_moves_evenly_between_ticks() {
    let mut session = start(Map::from_json(LONG_HALL));
    let mut x_after_a_frame = || {
        session.advance(Duration::from_millis(4), &forward(), |_, _| {});
        session.camera().eye[0]
    };
    let path: Vec<f64> = (0..100).map(|_| x_after_a_frame()).collect();
    // The player walks at 4 metres per second, which is 16 mm in each frame.
    assert!(path[5..].windows(2).all(|pair| (pair[1] - pair[0] - 0.016).abs() < 1e-9), "{path:?}");
}

#[test]
fn the_camera_turns_at_once_even_in_a_frame_without_a_tick() {
    let mut session = start(Map::from_json(LONG_HALL));
    session.advance(Duration::from_millis(1), &Input { turn: 30.0, ..Input::default() }, |_, _| {});
    assert_eq!((session.world().ticks(), session.camera().angle), (0, 30.0));
}

#[test]
fn a_long_stall_runs_only_a_quarter_of_a_second() {
    let mut session = start(Map::from_json(LONG_HALL));
    session.advance(Duration::MAX, &forward(), |_, _| {});
    assert_eq!(session.world().ticks(), 15);
}

#[test]
fn a_step_draws_the_hud_over_the_view() {
    let json =
        r#"{ "player": { "has": { "sword": 1 } }, "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#;
    let mut session = start(Map::from_json(json));
    let mut renderer = Renderer::with_threads(1);
    let mut with_hud = Frame::new(320, 180);
    let mut without_hud = Frame::new(320, 180);
    session.step(Duration::ZERO, &Input::default(), &mut renderer, &mut with_hud);
    renderer.render(session.world(), &session.camera(), &mut without_hud);

    let [with_hud, without_hud] = [with_hud, without_hud].map(|frame| frame.to_rgba());
    // The sword and the health are drawn low in the frame, and nothing is drawn along its top edge.
    let tenth = with_hud.len() / 10;
    assert!(with_hud[..tenth] == without_hud[..tenth]);
    assert!(with_hud[9 * tenth..] != without_hud[9 * tenth..]);
}

#[test]
fn a_game_in_memory_follows_its_exit_to_the_next_map() {
    let first = r#"{
        "player": { "at": [1, 2] },
        "sectors": [{ "outline": { "rect": [0, 0, 4, 4] } }, 
            { "outline": { "rect": [4, 0, 8, 4] }, "trigger": { "exit": "../more/second.json" } }],
        "things": [{ "kind": "coin", "at": [3, 2] }]
    }"#;
    let second = r#"{ "sectors": [{ "id": "cellar", "outline": { "rect": [0, 0, 4, 4] } }] }"#;
    let files = FileSource::memory([("levels/first.json", first), ("more/second.json", second)]);
    let mut session =
        start(Map::open_with("levels/first.json", &OpenOptions { files, ..Default::default() }));

    let mut renderer = Renderer::with_threads(1);
    let mut frame = Frame::new(8, 8);
    let mut events = Vec::new();
    for _ in 0..10 {
        events.extend_from_slice(session.step(
            Duration::from_millis(200),
            &forward(),
            &mut renderer,
            &mut frame,
        ));
    }
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Exit { .. })).count(), 1);
    assert_eq!((session.world().player_sector(), session.world().count("coins")), ("cellar", 1.0));
}

#[test]
fn a_reload_keeps_the_held_weapon_and_its_remaining_ammunition() {
    let world_with_mana = |mana: u8| {
        let has = serde_json::json!({ "sword": 1, "pistol": 1, "bullets": 9, "mana": mana });
        let map = serde_json::json!({ "player": { "has": has }, "sectors": [{ "outline": { "rect": [0, 0, 8, 4] } }] });
        World::new(&Map::from_json(map.to_string())).unwrap()
    };
    let mut old = world_with_mana(1);
    let mut new = world_with_mana(5);
    old.tick(&Input { fire: true, ..Input::default() });
    old.tick(&Input { weapon: Some(1), ..Input::default() });
    new.adopt_player(&old);
    assert_eq!((new.weapon(), new.count("bullets"), new.count("mana")), (Some("sword"), 8.0, 5.0));
}

#[test]
fn a_reload_shares_the_textures_of_unchanged_images() {
    let json = r##"{
        "materials": { "red": { "texture": "a.png", "color": "#ff0000" } },
        "sectors": [{ "outline": { "rect": [0, 0, 8, 4] }, "walls": "a.png", "floor": "red" }]
    }"##;
    let png = crate::assets::png(&crate::assets::Image::new(2, 2));
    let files = FileSource::memory([("a.json", json.as_bytes().to_vec()), ("a.png", png)]);
    let map = Map::open_with("a.json", &OpenOptions { files, ..Default::default() });
    let addresses = |map: &Map| {
        let materials = map.level().unwrap().materials.iter();
        materials.map(|material| std::sync::Arc::as_ptr(&material.texture)).collect::<Vec<_>>()
    };
    assert_eq!(addresses(&map.reopen().unwrap()), addresses(&map));
}

/// Returns the frame that a map shows after some ticks.
fn frame_after(keys: &str, ticks: u32) -> Vec<u8> {
    let mut session = start(Map::from_json(LONG_HALL.replacen('{', &format!("{{ {keys},"), 1)));
    (0..ticks).for_each(|_| _ = session.tick(&Input::default()));
    let mut frame = Frame::new(640, 360);
    session.step(Duration::ZERO, &Input::default(), &mut Renderer::with_threads(1), &mut frame);
    frame.to_rgba()
}

#[test]
fn the_hud_shows_a_key_that_no_lock_of_this_map_needs() {
    let having = |count: u8| frame_after(&format!(r#""player": {{ "has": {{ "gold-key": {count} }} }}"#), 1);
    assert!(having(1) != having(0));
}

#[test]
fn the_end_of_a_long_message_and_the_message_of_an_exit_are_shown() {
    let lines = |count: usize| r"“café” — Привет\n".repeat(count);
    for (start, others, ticks) in
        [(lines(9), "", 1), (lines(13), "", 1100), (String::new(), r#", "exit": true"#, 3000)]
    {
        let ending_in = |code: u32| {
            frame_after(
                &format!(r#""triggers": {{ "a": {{ "on": "start", "message": "{start}{code}"{others} }} }}"#),
                ticks,
            )
        };
        assert!(ending_in(4711) != ending_in(4712), "after {ticks} ticks");
    }
}
