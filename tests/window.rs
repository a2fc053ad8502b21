//! Tests of the real game window, run under Xvfb and driven with xdotool.

use crate::support::*;
use crate::xvfb::Window;

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn keys_walk_the_player_into_another_sector_and_the_recording_replays() {
    for driver in ["software", "opengl"] {
        let mut window = Window::open(Folder::new(), driver, "a.json --record in.json");
        window.wait_for_title("hall");
        window.wait_for_view_to_match_render();
        let before = window.folder.image("view.png");
        window.xdotool("keydown w");
        window.wait_for_title("alcove");
        window.xdotool("keyup w keydown Left sleep 0.3 keyup Left key space sleep 1");
        window.wait_for_view_to_match_render();
        assert!(window.folder.image("view.png") != before);

        window.xdotool("windowsize --sync ID 533 217");
        window
            .wait_until("the picture follows the window", |window| window.view_command().contains("533x217"));
        window.wait_for_view_to_match_render();
        window.xdotool("key F12");
        window.wait_for_log("saved sectorcast-001.png");
        assert!(window.folder.image("sectorcast-001.png") == window.folder.image("view.png"));

        let command = window.view_command();
        window.quit();
        let end = window.folder.json("sectorcast replay a.json in.json --json").remove(0);
        let flag_value = |flag: &str| {
            command.split(flag).nth(1).unwrap().split([' ', ',']).next().unwrap().parse::<f64>().unwrap()
        };
        assert_near(
            [end["at"][0].as_f64().unwrap(), end["angle"].as_f64().unwrap()],
            [flag_value("--at "), flag_value("--angle ")],
        );
        assert_eq!(end["player_sector"], "alcove");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn mouse_look_works_until_released_and_resumes_when_focus_returns() {
    let window = Window::open(Folder::new(), "software", "a.json");
    let mouse_turns_view = |window: &Window| {
        let before = window.view_command();
        window.xdotool("mousemove_relative 9 0 sleep 0.1 mousemove_relative 9 0 sleep 0.2");
        window.view_command() != before
    };
    window.wait_until("the mouse turns the view", mouse_turns_view);
    window.run_on_display(
        "xdotool windowfocus $(xdotool search --maxdepth 0 --name '') sleep 0.5 windowfocus --sync ID",
    );
    window.wait_until("the mouse turns the view again", mouse_turns_view);
    window.xdotool("key Escape sleep 0.3");
    assert!(!mouse_turns_view(&window));
    window.xdotool("windowsize --sync ID 1 1 key Tab F3 i F1 sleep 0.2 key Tab sleep 0.2 key Tab sleep 0.2");
    window.wait_until("a window of one pixel runs on", |window| window.view_command().contains("1x1"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn a_running_map_reloads_when_a_file_that_it_includes_is_edited_removed_and_put_back() {
    let folder = Folder::new();
    let paint = |folder: &Folder, color: &str| {
        folder.write("parts/paint.json", format!(r#"{{ "materials": {{ "brick": {} }} }}"#, glowing(color)));
    };
    paint(&folder, "#ff0000");
    folder.write("a.json", TWO_ROOMS.replacen('{', r#"{ "include": "parts/paint.json","#, 1));
    let window = Window::open(folder, "software", "a.json --at 7,1");
    let wait_for_wall_color = |color: [u8; 4]| {
        window.wait_until("the wall changes", |window| window.screenshot().get_pixel(320, 300).0 == color)
    };
    wait_for_wall_color([255, 0, 0, 255]);
    paint(&window.folder, "#0000ff");
    wait_for_wall_color([0, 0, 255, 255]);
    window.folder.ok("rm parts/paint.json");
    window.wait_for_title("has errors");
    paint(&window.folder, "#00ff00");
    wait_for_wall_color([0, 255, 0, 255]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn a_running_map_reloads_when_it_is_edited_broken_and_fixed() {
    let folder = Folder::new();
    let paint = |folder: &Folder, color: [u8; 3]| {
        image::RgbImage::from_pixel(2, 2, color.into()).save(folder.path("wall.png")).unwrap()
    };
    let painted = TWO_ROOMS.replace("brick", "wall.png");
    paint(&folder, [255, 0, 0]);
    folder.write("a.json", &painted);
    let window = Window::open(folder, "software", "a.json --at 7,1");
    let wait_for_wall_color = |color: [u8; 4]| {
        window.wait_until("the wall changes", |window| window.screenshot().get_pixel(320, 300).0 == color)
    };
    wait_for_wall_color([255, 0, 0, 255]);
    paint(&window.folder, [0, 0, 255]);
    wait_for_wall_color([0, 0, 255, 255]);

    window.folder.write("a.json", painted.replace("ceiling", "celing"));
    window.wait_for_title("has errors");
    window.wait_for_log("did you mean \"ceiling\"?");
    window.wait_until("the problems are listed", |window| window.screenshot().get_pixel(2, 2).0[2] < 100);
    wait_for_wall_color([0, 0, 255, 255]);

    window.folder.write("a.json.new", painted.replace("wall.png", "#00ff00"));
    window.folder.ok("mv a.json.new a.json");
    wait_for_wall_color([0, 255, 0, 255]);
    assert!(
        window.view_command().contains("--at 7,1 ") && !window.xdotool("getwindowname ID").contains("errors")
    );

    window.folder.write("a.json", r#"{"sectors": [{"id": "small", "outline": {"rect": [0, 0, 5, 6]}}]}"#);
    window.wait_for_title("small");
    assert!(window.view_command().contains("--at 4.6"), "{}", window.view_command());
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn the_overlay_inspects_pixels_steps_through_portals_and_moves_the_player() {
    let mut window = Window::open(Folder::new(), "software", "a.json --record in.json");
    window.wait_for_view_to_match_render();
    let plain = window.folder.image("view.png");
    let wait_for_change_at = |x, y| {
        window.wait_until("the picture changes", |window| {
            window.screenshot().get_pixel(x, y) != plain.get_pixel(x, y)
        })
    };
    window.xdotool("key Escape bracketright");
    window.wait_until("the alcove is not drawn", |window| {
        window.screenshot().get_pixel(320, 180).0 == [0, 0, 0, 255]
    });
    window.xdotool("key p Tab");
    wait_for_change_at(600, 120);
    window.xdotool("mousemove --window ID 320 190");
    window.wait_for_log("pointing at wall 1 of \"alcove\": stone, a.json:5  sectors[1].outline[1]");
    window.xdotool("click 3");
    wait_for_change_at(5, 355);

    // The top-down map shows 24 m from top to bottom and is centred on the player, so 8 m
    // east is 120 pixels to the right.
    window.xdotool("key i Tab sleep 0.3 mousemove --window ID 440 180 sleep 0.2 click 1");
    window.wait_for_title("alcove");
    window.xdotool("key Tab");
    window.wait_until("the view takes half", |window| window.view_command().contains("320x360"));
    window.xdotool("key Tab");
    window.wait_for_view_to_match_render();
    window.quit();
    assert_eq!(
        window.folder.json("sectorcast replay a.json in.json --json")[0]["at"],
        serde_json::json!([10.0, 3.0, 0.25])
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn a_rebound_key_opens_a_door_with_a_sound_and_a_click_attacks() {
    let folder = Folder::new();
    let map = TWO_ROOMS
        .replace("[2, 3]", r#"[7, 3], "has": { "sword": 1 }"#)
        .replace("2.5", r#"2.5, "door": true"#);
    folder.write("a.json", map);
    assert!(folder.ok("sectorcast settings").trim().ends_with("config/sectorcast/settings.json"));
    let settings = folder
        .text("config/sectorcast/settings.json")
        .replace(r#""use": "E""#, r#""use": "R""#)
        .replace(r#"// "render_size": [640, 360]"#, r#""render_size": [320, 180]"#);
    folder.write("config/sectorcast/settings.json", settings);
    let window = Window::open(folder, "software SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=sound.raw", "a.json");
    window.xdotool("key r");
    window.wait_for_log("move alcove");
    window.wait_until("it is heard", |window| {
        std::fs::read(window.folder.path("sound.raw")).unwrap().iter().any(|&byte| byte != 0)
    });
    window.xdotool("click 1");
    window.wait_for_log("attack player sword");
    assert!(window.view_command().contains("--size 320x180"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn a_recording_keeps_the_items_over_a_reload_and_survives_a_hang_up_or_a_lost_display() {
    for loses_display in [false, true] {
        let folder = Folder::new();
        let map = TWO_ROOMS
            .replace(
                "2.5 }\n  ]",
                r#"2.5, "door": { "key": "red-key" } }], "things": [{ "kind": "red-key", "at": [6, 3] }]"#,
            )
            .replace("[2, 3]", "[5, 3]");
        folder.write("a.json", &map);
        let mut window = Window::open(folder, "software", "a.json --record in.json");
        window.xdotool("keydown w");
        window.wait_until("the player is at the door", |window| window.view_command().contains("--at 7."));
        window.folder.write("a.json", map + " ");
        window.wait_for_log("reloaded");
        window.xdotool("key e");
        window.wait_for_title("alcove");
        if loses_display {
            window.server.0.kill().unwrap();
        } else {
            window.folder.ok(&format!("kill -HUP {}", window.game.0.id()));
        }
        window.game.0.wait().unwrap();
        let end = window.folder.json("sectorcast replay a.json in.json --json").remove(0);
        assert_eq!(
            (end["player_sector"].as_str(), end["items"]["red-key"].as_f64()),
            (Some("alcove"), Some(1.0))
        );
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn a_reload_moves_the_player_out_of_a_push_wall_that_has_gone_back() {
    let folder = Folder::new();
    let map = std::fs::read_to_string(root().join("tests/faults/reload-in-push-wall/map.json")).unwrap();
    folder.write("a.json", &map);
    let window = Window::open(folder, "software", "a.json");
    let x_of =
        |window: &Window| window.view_command().split([' ', ',']).nth(4).unwrap().parse::<f64>().unwrap();
    window.xdotool("key e keydown w");
    window.wait_until("the player follows the block", |window| x_of(window) > 4.69);
    window.xdotool("keyup w");
    window.folder.write("a.json", map + " ");
    window.wait_for_log("reloaded");
    assert!(!(2.71..6.29).contains(&x_of(&window)));
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn commands_work_by_position_on_any_keyboard_layout() {
    /// The X key codes of the keys that a US keyboard labels W, F, Q and Left Ctrl.
    const KEYS: [u8; 4] = [25, 41, 24, 37];
    let [forward, fly, quit, ctrl] = KEYS;
    for layout in ["ru", "fr", "us -variant dvorak"] {
        let mut window = Window::open(Folder::new(), "software", "a.json");
        window.run_on_display(&format!("xdotool key F3; setxkbmap {layout} && touch switched"));
        assert!(window.folder.path("switched").exists());
        window.xdotool(&format!("keydown {ctrl} keydown {forward}"));
        window.wait_for_title("alcove");
        window.xdotool(&format!("keyup {forward} keyup {ctrl} key {fly}"));
        window.wait_for_log("flying");
        window.xdotool(&format!("keydown {ctrl} key {quit}"));
        assert!(window.game.0.wait().unwrap().success());
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn a_packed_game_is_played_saved_and_resumed_and_has_no_flying() {
    let folder = crate::games::two_levels();
    folder.ok("sectorcast pack game -o game.zip && rm -r game");
    let mut window = Window::open(folder, "software", "game.zip");
    window.wait_for_log("the menu shows Title");
    window.xdotool("key Return");
    window.wait_for_log("saved in Automatic");
    window.xdotool("key f Tab F2 keydown w");
    window.wait_until("the second level begins", |window| {
        window.folder.text("log.txt").matches("saved in Automatic").count() > 1
    });
    window.xdotool("keydown e");
    window.wait_for_log("move gate");
    window.xdotool("keyup w keyup e key F5");
    window.wait_for_log("saved in Quick");
    window.xdotool("key Escape Up Return");
    window.wait_until("the title is back", |window| {
        window.folder.text("log.txt").matches("shows Title").count() > 1
    });
    window.xdotool("key Return");
    window.wait_for_log("loaded Quick");
    window.xdotool("keydown w");
    window.wait_for_log("the menu shows Ending");
    window.quit();
    assert!(!window.folder.text("log.txt").contains("flying") && window.folder.text("out.txt").is_empty());
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwd"]
fn the_printed_view_names_the_map_that_an_exit_has_led_to() {
    let folder = Folder::new();
    folder.write("a.json", TWO_ROOMS.replace("2.5", r#"2.5, "trigger": { "exit": "b.json" }"#));
    folder.write("b.json", r#"{ "sectors": [{ "id": "far", "outline": { "rect": [50, 50, 56, 56] } }] }"#);
    let window = Window::open(folder, "software", "a.json");
    window.xdotool("keydown w");
    window.wait_for_title("far");
    assert!(window.view_command().contains("render b.json"));
}
