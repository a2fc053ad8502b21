//! Tests each family of the specials of Doom, Boom and Hexen, by playing a row of rooms that has one.

use sectorcast::World;

use crate::support::*;
use crate::wads::*;

/// Opens a row of rooms whose specials have Doom's numbers, with some more blocks such as things. Nothing may be left out.
fn boom(sectors: &[&str], lines: &[(usize, char, &str)], blocks: &str) -> World {
    play(&(textmap(sectors, lines).replace("ZDoom", "Doom") + blocks))
}

fn play(textmap: &str) -> World {
    let (world, messages) = open_level("a.wad", level_wad(textmap, &[]));
    assert!(messages.iter().all(|message| message.starts_with("plain colours")), "{messages:?}");
    world
}

fn thing(type_number: u32, x: u32, keys: &str) -> String {
    format!("thing {{ type = {type_number}; x = {x}; y = 64; single = true; skill3 = true; {keys} }}")
}

/// Uses the north wall of the first room, and lets some ticks pass.
fn press_switch(world: &mut World, ticks: u32) -> Vec<String> {
    world.place(&pose([64.0, 100.0], None, 90.0)).unwrap();
    wait(world, 1);
    press_use(world, ticks)
}

fn heights(world: &World, sector: &str) -> [f64; 2] {
    let sector = world.sector(sector).unwrap();
    [sector.floor, sector.ceiling]
}

/// Returns whether an event's text, after its tick, starts in some way.
fn has(events: &[String], start: &str) -> bool {
    events.iter().any(|event| event.split_once(' ').unwrap().1.starts_with(start))
}

#[test]
fn switches_move_floors_ceilings_doors_lifts_and_elevators() {
    const SWITCH: u32 = 3;
    let rooms =
        ["", "id = 5; heightfloor = 16; heightceiling = 100;", "heightfloor = 48; heightceiling = 160;"];
    for (special, ticks, expected) in [
        (0x6000 | 7 << 7 | 1 << 6 | SWITCH, 99, [48.0, 100.0]), // A generalized floor rises by 32.
        (0x6000 | SWITCH, 1, [48.0, 100.0]), // One that sinks to a higher floor is there at once.
        (0x4000 | 2 << 7 | 1 << 6 | SWITCH, 99, [16.0, 128.0]), // A generalized ceiling rises to the next.
        (0x3c00 | 3 << 5 | SWITCH, 99, [16.0, 16.0]), // A generalized door closes and stays.
        (0x3400 | 3 << 6 | SWITCH, 99, [0.0, 100.0]), // A generalized lift waits at the bottom.
        (0x2f80 | SWITCH, 60, [16.0, 65.0]), // A generalized crusher is on its way down.
        (221, 99, [0.0, 100.0]),
        (203, 1, [16.0, 128.0]),
        (229, 99, [48.0, 132.0]),
        (237, 99, [0.0, 84.0]),
        (211, 1, [100.0, 100.0]),
    ] {
        let mut world = boom(&rooms, &[(0, 'n', &format!("special = {special}; id = 5;"))], "");
        press_switch(&mut world, ticks);
        let [floor, ceiling] = heights(&world, "1");
        assert!(
            (floor - expected[0]).abs().max((ceiling - expected[1]).abs()) < 0.7,
            "{special}: {floor}, {ceiling}"
        );
    }
}

#[test]
fn hexens_generic_specials_do_what_booms_do() {
    let rooms =
        ["", "id = 5; heightfloor = 16; heightceiling = 100;", "heightfloor = 48; heightceiling = 160;"];
    for (keys, expected) in [
        ("special = 200; arg2 = 32; arg4 = 8;", [48.0, 100.0]),
        ("special = 201; arg3 = 3; arg4 = 8;", [16.0, 128.0]),
        ("special = 203; arg2 = 80; arg3 = 1;", [0.0, 100.0]),
        ("special = 245;", [48.0, 132.0]),
        ("special = 37; arg2 = 8; arg3 = 1;", [-8.0, 100.0]),
    ] {
        let mut world =
            play(&textmap(&rooms, &[(0, 'n', &format!("{keys} arg0 = 5; arg1 = 32; playeruse = true;"))]));
        press_switch(&mut world, 99);
        assert_near(heights(&world, "1"), expected);
    }
}

#[test]
fn generalized_stairs_and_a_toggled_floor_go_the_other_way_the_second_time() {
    let stairs = 0x3000 | 1 << 8 | 2 << 6 | 3 << 3 | 3;
    for (special, first, second) in [(stairs, [16.0, 32.0], [0.0, -16.0]), (211, [128.0, 0.0], [0.0; 2])] {
        let mut world = boom(&["", "id = 5;", ""], &[(0, 'n', &format!("special = {special}; id = 5;"))], "");
        for expected in [first, second, first] {
            press_switch(&mut world, 60);
            assert_near(["1", "2"].map(|step| heights(&world, step)[0]), expected);
        }
    }
}

#[test]
fn stairs_ignore_their_switch_while_they_are_being_built() {
    let slow_stairs = format!("special = {}; id = 5;", 0x3000 | 1 << 8 | 1 << 6 | 3);
    for ticks_between_presses in [20, 80] {
        let mut world = boom(&["", "id = 5;", ""], &[(0, 'n', &slow_stairs)], "");
        for expected in [[8.0, 16.0], [0.0, -8.0], [8.0, 16.0]] {
            press_switch(&mut world, ticks_between_presses);
            press_switch(&mut world, 400);
            assert_near(["1", "2"].map(|step| heights(&world, step)[0]), expected);
        }
    }
}

#[test]
fn a_switch_that_passes_the_use_on_fires_the_one_behind_it() {
    let rooms = ["", "id = 5; heightceiling = 0;", "", "id = 6; heightceiling = 0;", ""];
    for (flag, ceiling) in [("", 0.0), ("passuse = true;", 124.0)] {
        let text = textmap(&rooms, &[(0, 'n', "special = 103; id = 6;")]);
        let [vertex, sidedef] = ["vertex", "sidedef"].map(|block| text.matches(block).count());
        let in_front = format!(
            "vertex {{ x = 32; y = 120; }} vertex {{ x = 96; y = 120; }} sidedef {{ sector = 0; }}
            linedef {{ v1 = {vertex}; v2 = {}; sidefront = {sidedef}; sideback = {sidedef}; special = 103; id = 5; {flag} }}",
            vertex + 1
        );
        let mut world = play(&(text.replace("ZDoom", "Doom") + &in_front));
        press_switch(&mut world, 200);
        assert_near(["1", "3"].map(|door| heights(&world, door)[1]), [124.0, ceiling]);
    }
}

#[test]
fn mbf21s_deadly_floors_kill_or_end_the_level() {
    for (special, event) in [(4096, "die player"), (4096 | 2 << 5, "exit"), (4096 | 3 << 5, "exit")] {
        let mut world = boom(&["", &format!("special = {special};")], &[], "");
        world.place(&pose([100.0, 64.0], None, 0.0)).unwrap();
        let events = record_events(&mut world, 30, |input| input.forward = 1.0);
        assert!(has(&events, event), "{special}: {events:?}");
    }
}

#[test]
fn a_lock_can_need_all_the_keys_and_a_busy_door_ignores_its_switch() {
    let lock = format!("special = {}; id = 5;", 0x3800 | 7 << 6 | 3);
    let mut world = boom(&["", "id = 5; heightceiling = 0;"], &[(0, 'n', &lock)], "");
    for key in ["red-key", "blue-key", "yellow-key"] {
        assert!(has(&press_switch(&mut world, 5), &format!("locked {key}")));
        world.set_count(key, 1.0);
    }
    assert!(has(&press_switch(&mut world, 130), "rest 1"));
    assert!(!has(&press_switch(&mut world, 30), "move 1"));
}

#[test]
fn silent_and_line_teleports_keep_the_players_place_and_heading() {
    let rooms = ["", "", "", "id = 9;"];
    let mut world = boom(&rooms, &[(1, 'w', "special = 263; id = 5;"), (3, 'w', "id = 5;")], "");
    world.place(&pose([100.0, 30.0], None, 0.0)).unwrap();
    assert_near(walk(&mut world, 15), [100.0 + 64.0 + 256.0, 30.0, 0.0]);

    let mut world = boom(&rooms, &[(1, 'w', "special = 244; id = 5;"), (3, 'w', "id = 5;")], "");
    world.place(&pose([100.0, 30.0], None, 0.0)).unwrap();
    assert_near(walk(&mut world, 15), [384.0 - 36.0, 98.0, 0.0]);

    let mut world = boom(&rooms, &[(1, 'w', "special = 208; id = 9;")], &thing(14, 448, "angle = 90;"));
    world.place(&pose([120.0, 64.0], None, 10.0)).unwrap();
    walk(&mut world, 3);
    assert_eq!((world.player_sector(), world.camera().angle.round()), ("3", 280.0));

    for (style, heading) in [(0, 10.0), (1, 90.0), (2, 280.0), (3, 100.0)] {
        let keys = format!("special = 71; arg1 = {style}; arg2 = 9; playercross = true;");
        let mut world = play(&(textmap(&rooms, &[(1, 'w', &keys)]) + &thing(14, 448, "angle = 90;")));
        world.place(&pose([120.0, 64.0], None, 10.0)).unwrap();
        walk(&mut world, 3);
        assert_eq!((world.player_sector(), world.camera().angle.round()), ("3", heading));
    }
}

#[test]
fn a_teleport_kills_what_stands_at_its_end() {
    let things = thing(14, 320, "") + &thing(3004, 320, "");
    let mut world = boom(&["", "", "id = 9;"], &[(1, 'w', "special = 97; id = 9;")], &things);
    assert!(has(&record_events(&mut world, 20, |input| input.forward = 1.0), "die rifleman"));
}

#[test]
fn a_conveyor_carries_a_voodoo_doll_over_an_exit_once_a_door_opens() {
    // The north wall of the second room runs east, and is 128 long, so the conveyor moves at 140 a second.
    let lines =
        [(1, 'n', "special = 252; id = 7;"), (3, 'w', "special = 52;"), (0, 'n', "special = 103; id = 8;")];
    let rooms = ["", "id = 7;", r#"id = 8; moreids = "7"; heightceiling = 0;"#, ""];
    let starts = thing(1, 160, "") + &thing(1, 32, "");
    let text = textmap(&rooms, &lines)
        .replace("ZDoom", "Doom")
        .replace("thing { x = 64.0; y = 64; type = 1; }", &starts);
    let mut world = play(&text);
    assert!(!has(&wait(&mut world, 200), "exit"));
    assert!(has(&press_switch(&mut world, 200), "exit"));
}

#[test]
fn a_wedged_doll_stays_on_a_conveyor_whose_control_line_has_no_sides() {
    let exits = |room: &str, doll_x: u32| {
        let text = textmap(&["", "heightfloor = 25;", room, "id = 7;"], &[(3, 'w', "special = 52;")]);
        let control = "linedef { v1 = 1; v2 = 3; sidefront = -1; special = 252; id = 7; }";
        let text = text.replace("ZDoom", "Doom") + control + &thing(1, doll_x, "") + &thing(1, 64, "");
        has(&wait(&mut play(&text), 120), "exit")
    };
    assert!(exits("id = 7;", 280));
    // The doll overlaps a step that is one too high for it, and then it stands under a low ceiling.
    assert!(!exits("id = 7;", 266));
    assert!(!exits("id = 7; heightceiling = 48;", 280));
}

#[test]
fn a_teleport_onto_a_doll_beside_an_exit_line_ends_the_level() {
    let exits = |exit_x: u32| {
        let text =
            textmap(&["", "", "id = 9;"], &[(1, 'w', "special = 97; id = 9;")]).replace("ZDoom", "Doom");
        let exit = format!(
            "vertex {{ x = {exit_x}; y = 60; }} vertex {{ x = {exit_x}; y = 68; }}
            linedef {{ v1 = 8; v2 = 9; sidefront = 2; sideback = 2; special = 52; }}"
        );
        let mut world = play(&(text + &exit + &thing(14, 296, "") + &thing(1, 320, "") + &thing(1, 64, "")));
        has(&record_events(&mut world, 20, |input| input.forward = 1.0), "exit")
    };
    assert_eq!([exits(300), exits(370)], [true, false]);
}

#[test]
fn a_conveyor_starts_when_its_control_sector_moves() {
    let lines = [(1, 'n', "special = 216; id = 7;"), (0, 'n', "special = 161; id = 8;")];
    let mut world = boom(&["", "id = 8;", "id = 7;"], &lines, &thing(2011, 280, ""));
    let x = |world: &World| world.things().next().unwrap().at[0];
    wait(&mut world, 30);
    assert_eq!(x(&world), 280.0);
    press_switch(&mut world, 30);
    assert!(x(&world) > 350.0);
}

#[test]
fn friction_and_wind_need_their_sector_flags() {
    let drift = |special: u32, flags: u32| {
        let mut world = boom(
            &[&format!("id = 7; special = {flags};")],
            &[(0, 'n', &format!("special = {special}; id = 7;"))],
            "",
        );
        let x = walk(&mut world, 3)[0];
        wait(&mut world, 6);
        world.player_position()[0] - x
    };
    assert_eq!([drift(223, 0), drift(224, 0), drift(225, 0x100)], [0.0; 3]);
    assert!(drift(223, 0x100) > 1.0);
    assert!((drift(224, 0x200) - 18.67).abs() < 0.01);
}

#[test]
fn noise_fills_a_level_but_stops_at_a_second_blocking_line_and_monsters_stop_at_theirs() {
    let wakes = |lines: &[(usize, char, &str)]| {
        let mut world = boom(&[""; 12], lines, &thing(3002, 1480, ""));
        world.place(&pose([64.0, 64.0], None, 180.0)).unwrap();
        let woke = has(&record_events(&mut world, 2, |input| input.fire = true), "notice");
        wait(&mut world, 300);
        (woke, world.things().find(|thing| thing.kind == "biter").unwrap().at[0] > 1280.0)
    };
    assert_eq!(wakes(&[(3, 'w', "blocksound = true;")]), (true, false));
    assert_eq!(wakes(&[(3, 'w', "blocksound = true;"), (5, 'w', "blocksound = true;")]), (false, true));
    assert_eq!(wakes(&[(10, 'w', "blockmonsters = true;")]), (true, true));
}

#[test]
fn a_switch_is_used_over_a_high_ledge_and_from_the_back_if_it_says_so() {
    let mut world = boom(&["", "heightfloor = 120;"], &[(1, 'w', "special = 11;")], "");
    world.place(&pose([100.0, 64.0], None, 0.0)).unwrap();
    assert!(has(&press_use(&mut world, 2), "exit"));
    let mut world = play(&textmap(&["", ""], &[(1, 'w', "special = 243; playeruseback = true;")]));
    world.place(&pose([160.0, 64.0], None, 180.0)).unwrap();
    assert!(has(&press_use(&mut world, 2), "exit"));
}

#[test]
fn a_suit_and_armour_protect_the_player() {
    let health_after = |type_number| {
        let mut world = boom(&["special = 16;"], &[], &thing(type_number, 64, ""));
        wait(&mut world, 120);
        world.count("health")
    };
    assert_eq!([2025, 2018, 2026].map(health_after), [100.0, 76.0, 60.0]);
}

#[test]
fn deep_water_is_drawn_level_with_its_control_sector_and_walked_on_lower_down() {
    let pool = |lines: &[(usize, char, &str)], floor: i32| {
        boom(&["", &format!("id = 7; heightfloor = {floor};"), ""], lines, "")
    };
    let picture = |world: &World| render(world, &world.camera(), 64, 40);
    let mut deep = pool(&[(2, 'n', "special = 242; id = 7;")], -20);
    assert!(picture(&deep) == picture(&pool(&[], 0)) && picture(&deep) != picture(&pool(&[], -20)));
    assert_eq!(walk(&mut deep, 30)[2], -20.0);
}

#[test]
fn a_polyobject_door_blocks_the_way_until_it_is_used() {
    let mut text = textmap(&["", "", ""], &[(2, 'w', "blocking = true;")]);
    text +=
        "thing { type = 9300; x = 320; y = 0; angle = 3; } thing { type = 9301; x = 192; y = 0; angle = 3; }";
    for [x, y] in [[316, 8], [324, 8], [324, 120], [316, 120]] {
        text += &format!("vertex {{ x = {x}; y = {y}; }}");
    }
    let slide = "special = 8; arg0 = 3; arg1 = 32; arg3 = 112; arg4 = 200; playeruse = true;";
    for (side, keys) in ["special = 1; arg0 = 3;", slide, "", ""].iter().enumerate() {
        text +=
            &format!("linedef {{ v1 = {}; v2 = {}; sidefront = 2; {keys} }}", 8 + side, 8 + (side + 1) % 4);
    }
    let mut world = play(&text);
    assert!(walk(&mut world, 60)[0] < 192.0);
    press_use(&mut world, 90);
    assert!(walk(&mut world, 30)[0] > 220.0);
}

#[test]
fn an_exit_out_of_reach_a_heretic_level_and_an_unknown_special_are_named() {
    let messages = |rooms: &[&str], lines: &[(usize, char, &str)]| {
        open_level("a.wad", level_wad(&textmap(rooms, lines).replace("ZDoom", "Doom"), &[])).1.join("\n")
    };
    let exit = [(2, 'e', "special = 11;")];
    assert!(messages(&["", "heightceiling = 0;", ""], &exit).contains("cannot reach this exit"));
    assert!(
        !messages(&["", "heightfloor = -200;", ""], &exit).contains("cannot reach"),
        "the pit can be leapt"
    );
    assert!(messages(&[r#"texturefloor = "FLOOR04";"#], &[]).contains("another game: Heretic"));
    assert!(
        messages(&[""], &[(0, 'n', "special = 226;")])
            .contains("226, a push towards or away from a point (1)")
    );
}
