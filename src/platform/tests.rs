//! Tests of the interactive program's frame, without a window.

use std::time::Duration;

use super::app::{App, AppCommand};
use super::menu::MenuInput;
use super::menu::screens::Screen;
use super::options::Options;
use super::slots::{Slot, Slots};
use super::user_folder::UserFolder;
use crate::{FileSource, Input, Map, OpenOptions, PlayOptions, Renderer, Session};

#[test]
fn a_steady_frame_allocates_nothing() {
    let maps_and_rolls = [
        (Map::from_json(include_str!("../../maps/arena.json")), 0.0),
        (Map::from_json(include_str!("../../maps/mirrors.json")), 20.0),
        (Map::from_json(include_str!("../../maps/lights.json")), 0.0),
        (Map::demo(), 0.0),
    ];
    for (map, roll) in maps_and_rolls {
        map.level().unwrap().prepare_textures();
        let is_lit = map.level().unwrap().lighting.is_used;
        let session = Session::new(map, &PlayOptions { peaceful: true, ..PlayOptions::default() }).unwrap();
        let mut app = App::new(session, Renderer::with_threads(1), Options::default());
        app.view.roll = roll;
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

/// Returns a game of two levels. Each has an exit ahead of the player, and a deadly floor behind them.
fn short_game() -> Session {
    let level = r#"{ "player": { "at": [1, 1] }, "sectors": [
        { "outline": { "rect": [0, 0, 2, 2] } },
        { "outline": { "rect": [2, 0, 4, 2] }, "trigger": { "give": { "coins": 1 }, "message": "Farewell.", "exit": true } },
        { "outline": { "rect": [-2, 0, 0, 2] }, "damage": 1000 }
    ] }"#;
    let game = r#"{ "title": "Short", "levels": ["a.json", "b.json"], "ending": "Well done." }"#;
    let files = FileSource::memory([("game.json", game), ("a.json", level), ("b.json", level)]);
    Session::new(
        Map::open_with("game.json", &OpenOptions { files, ..Default::default() }),
        &PlayOptions::default(),
    )
    .unwrap()
}

fn slots_in(folder: &std::path::Path) -> Slots {
    Slots::of(std::rc::Rc::new(UserFolder(Some(folder.to_owned()))), "Short")
}

/// Walks forwards or backwards for some quarters of a second.
fn play(app: &mut App, forward: f64, quarters: u32) {
    for _ in 0..quarters {
        app.step(Duration::from_millis(250), Input { forward, ..Input::default() }, Some([64, 36]));
    }
}

#[track_caller]
fn choose(app: &mut App, label: &str) {
    let row = app.menu.page.rows.iter().position(|row| row.label == label).unwrap();
    (0..row).for_each(|_| app.menu_input(MenuInput::Down));
    app.menu_input(MenuInput::Confirm);
}

#[test]
fn a_game_goes_from_its_title_through_a_death_to_its_ending_and_continues_from_the_autosave() {
    let folder = tempfile::tempdir().unwrap();
    let session = short_game();
    let mut app = App::new(session, Renderer::with_threads(1), Options::default());
    app.slots = Some(slots_in(folder.path()));
    app.show_title();
    play(&mut app, 1.0, 8);
    choose(&mut app, "New game");
    play(&mut app, 1.0, 1);
    play(&mut app, 0.2, 1);

    play(&mut app, -1.0, 12);
    assert_eq!(app.menu.screen(), Some(&Screen::Death));
    choose(&mut app, "Try the level again");
    play(&mut app, 1.0, 8);
    assert_eq!(app.menu.page.text, "Farewell.");
    choose(&mut app, "Next");
    assert_eq!(app.menu.page.text, "Well done.");
    choose(&mut app, "Back to the title");
    choose(&mut app, "Continue");
    assert!(!app.is_in_menu() && app.map_arguments().ends_with("--level b.json"));
    assert_eq!(app.session.world().count("coins"), 1.0);
}

#[test]
fn a_damaged_quick_save_leaves_the_game_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let session = short_game();
    let mut app = App::new(session, Renderer::with_threads(1), Options::default());
    app.slots = Some(slots_in(folder.path()));
    app.run_command(AppCommand::QuickSave);
    play(&mut app, 0.0, 4);
    app.run_command(AppCommand::QuickLoad);
    play(&mut app, 0.0, 1);
    std::fs::write(folder.path().join(slots_in(folder.path()).file_name(Slot::Quick)), "{").unwrap();
    app.run_command(AppCommand::QuickLoad);
    assert_eq!(app.session.world().ticks(), 15);
}
