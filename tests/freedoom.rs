//! Tests on real Doom levels. They need Debian's `freedoom` and `freedm` packages, or their WADs in
//! `DOOMWADDIR`.

use std::path::PathBuf;

use fastrand::Rng;
use sectorcast::{Hit, Map, OpenOptions, World};

use crate::brute_force::crossing;
use crate::support::*;

fn wad_path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("DOOMWADDIR").unwrap_or("/usr/share/games/doom".into())).join(name)
}

/// Returns the name and the contents of every lump in a WAD.
fn read_lumps(bytes: &[u8]) -> Vec<(String, &[u8])> {
    let read_u32 = |offset: usize| u32::from_le_bytes(bytes[offset..offset + 4].try_into().unwrap()) as usize;
    let lump = |offset: usize| {
        (
            String::from_utf8_lossy(&bytes[offset + 8..offset + 16]).trim_end_matches('\0').to_owned(),
            &bytes[read_u32(offset)..][..read_u32(offset + 4)],
        )
    };
    (0..read_u32(4)).map(|index| lump(read_u32(8) + 16 * index)).collect()
}

/// A Doom linedef.
struct Line {
    ends: [[f64; 2]; 2],
    /// The sector index, floor height and ceiling height on the line's right and left sides. `None` if the
    /// side is missing.
    sides: [Option<(usize, f64, f64)>; 2],
    has_middle_texture: bool,
}

/// Parses a level's linedefs without using the engine. `lumps` must start at the level's marker lump.
fn read_lines(lumps: &[(String, &[u8])]) -> Vec<Line> {
    let read_i16 =
        |lump: usize, offset: usize| i16::from_le_bytes([lumps[lump].1[offset], lumps[lump].1[offset + 1]]);
    let line = |offset: usize| {
        let sides = [10, 12]
            .map(|field| Some(read_i16(2, offset + field) as u16 as usize).filter(|&side| side != 0xffff));
        let heights =
            |sector: usize| (sector, read_i16(8, 26 * sector).into(), read_i16(8, 26 * sector + 2).into());
        Line {
            ends: [0, 2].map(|end| {
                [0, 2].map(|axis| read_i16(4, 4 * read_i16(2, offset + end) as usize + axis).into())
            }),
            sides: sides.map(|side| Some(heights(read_i16(3, 30 * side? + 28) as usize))),
            has_middle_texture: sides.iter().flatten().any(|side| lumps[3].1[30 * side + 20] != b'-'),
        }
    };
    (0..lumps[2].1.len()).step_by(14).map(line).collect()
}

/// Returns whether a horizontal ray ends at `distance`, according to a brute-force test against every line.
/// Returns `None` if the lines along the ray contradict each other.
fn matches_brute_force(lines: &[Line], eye: [f64; 3], angle: f64, distance: f64) -> Option<bool> {
    let direction = [angle.to_radians().cos(), angle.to_radians().sin()];
    let mut crossings: Vec<_> = lines
        .iter()
        .filter_map(|line| Some((crossing([eye[0], eye[1]], direction, line.ends[0], line.ends[1])?, line)))
        .collect();
    crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut sector = None;
    for (t, line) in crossings {
        let [a, b] = line.ends;
        let near_side = usize::from((b[0] - a[0]) * direction[1] - (b[1] - a[1]) * direction[0] < 0.0);
        let front = line.sides[near_side]?;
        let back = line.sides[1 - near_side];
        if sector.is_some_and(|sector| sector != front.0) {
            return None;
        }
        // Vertex welding moves a line by up to 0.032 map units, and a ray at a grazing angle magnifies that
        // error.
        let sine = ((b[0] - a[0]) * direction[1] - (b[1] - a[1]) * direction[0]).abs()
            / (b[0] - a[0]).hypot(b[1] - a[1]);
        let ends_here = (distance - t).abs() * sine < 0.04;
        match back.filter(|&(_, floor, ceiling)| floor < eye[2] && eye[2] < ceiling) {
            Some(back) if !(line.has_middle_texture && ends_here) => sector = Some(back.0),
            _ => return Some(ends_here),
        }
    }
    None
}

#[test]
#[ignore = "needs Freedoom"]
fn all_levels_render_keep_the_player_inside_and_match_brute_force_ray_casts() {
    let mut random = Rng::with_seed(6);
    let mut levels = 0;
    let mut rays = 0;
    let mut undecided = 0;
    let mut wrong = Vec::new();
    for name in ["freedoom1.wad", "freedoom2.wad", "freedm.wad"] {
        let bytes = std::fs::read(wad_path(name)).unwrap();
        let lumps = read_lumps(&bytes);
        for marker in (0..lumps.len() - 1).filter(|&index| lumps[index + 1].0 == "THINGS") {
            let mut options = OpenOptions::default();
            options.level = Some(lumps[marker].0.clone());
            let map = Map::open_with(wad_path(name), &options);
            let lines = read_lines(&lumps[marker..]);
            let mut world = World::new(&map).unwrap();
            assert!(
                map.problems().iter().all(|problem| !problem.help().contains("--base")
                    && !problem.help().contains("fix it in a level editor")),
                "{:?}",
                map.problems()
            );
            let camera = world.camera();
            let mut frames = Vec::new();
            let folder = Folder::new();
            folder.ok(&format!("sectorcast import {name} --level {} -o out", lumps[marker].0));
            for world in [&world, &World::new(&Map::open(folder.path("out/map.json"))).unwrap()] {
                frames.push(render(world, &camera, 160, 100));
            }
            assert!(frames[0] == frames[1], "{name} {options:?}");
            let colors: std::collections::HashSet<_> =
                render(&world, &world.camera(), 160, 100).pixels().map(|pixel| pixel.0).collect();
            assert!(colors.len() > 50, "{name} {options:?}");
            crate::collision::run_random_input(&mut world, &mut random, 600, |world| {
                assert_ne!(world.cast(&world.camera(), 1)[0].hit, Hit::None)
            });
            // Reset the world: the linedefs describe the level before the random input opened any doors.
            world = World::new(&map).unwrap();
            for _ in 0..400 {
                let at = lines[random.usize(..lines.len())].ends[0]
                    .map(|value| value + random_between(&mut random, -200.0, 200.0));
                let angle = random_between(&mut random, 0.0, 360.0);
                if world.place(&pose(at, None, angle)).is_err()
                    || cast_ray(&world, world.camera().eye, 0.0, 90.0).point[2] < world.camera().eye[2] + 1.0
                {
                    continue;
                }
                let eye = [at[0], at[1], world.camera().eye[2] + 0.5];
                rays += 1;
                match matches_brute_force(&lines, eye, angle, cast_ray(&world, eye, angle, 0.0).distance) {
                    None => undecided += 1,
                    Some(false) => wrong.push(format!(
                        "{name} --level {} --at {},{} --angle {angle}",
                        lumps[marker].0, at[0], at[1]
                    )),
                    Some(true) => {}
                }
            }
            levels += 1;
        }
    }
    println!("{rays} rays, {undecided} through lines that contradict each other");
    assert_eq!((levels, wrong), (100, vec![]));
    assert!(rays > 20_000 && undecided < rays / 200);
}

#[test]
#[ignore = "needs Freedoom"]
fn an_imported_level_gives_the_same_pixels() {
    let folder = Folder::new();
    for (source, angle) in
        [("freedoom1.wad --level E1M1", 0), ("freedoom2.wad --level map12", 90), ("freedm.wad", 200)]
    {
        folder.ok(&format!(
            "sectorcast import {source} -o out --force && sectorcast check --strict out/map.json"
        ));
        for (map, name) in [(source, "a.png"), ("out/map.json", "b.png")] {
            folder.ok(&format!("sectorcast render {map} --angle {angle} --size 640x360 -o {name}"));
        }
        folder.ok(&format!(
            "SECTORCAST_SIMD=portable sectorcast render {source} --angle {angle} --size 640x360 -o c.png"
        ));
        assert!(
            folder.image("a.png") == folder.image("b.png") && folder.image("a.png") == folder.image("c.png"),
            "{source}"
        );
    }
    folder.fails("sectorcast import freedm.wad -o out", 1, "--force");
    folder.fails("sectorcast cast freedoom2.wad --level MAP1", 1, "did you mean \"MAP01\"?");
}

#[test]
#[ignore = "needs Freedoom"]
fn recorded_playthroughs_of_the_first_levels_reach_their_exits() {
    for (name, level, next) in [("freedoom1.wad", "E1M1", "E1M2"), ("freedoom2.wad", "MAP01", "MAP02")] {
        let recording = root().join(format!("tests/recordings/{level}.json"));
        let end = Folder::new()
            .json(&format!("sectorcast replay {name} --level {level} '{}' --json", recording.display()))
            .remove(0);
        assert!(
            end["events"]
                .as_array()
                .unwrap()
                .iter()
                .any(|event| event["event"] == "exit" && event["next"] == next),
            "{end}"
        );
    }
}

/// Returns a PWAD that holds only MAP01 of Freedoom 2, with its BSP lumps emptied.
fn map01_pwad() -> Vec<u8> {
    let bytes = std::fs::read(wad_path("freedoom2.wad")).unwrap();
    let mut body = Vec::new();
    let mut directory = Vec::new();
    for (name, lump) in read_lumps(&bytes).iter().skip_while(|lump| lump.0 != "MAP01").take(9) {
        let lump = if ["SEGS", "NODES", "SSECTORS"].contains(&&**name) { &[] } else { *lump };
        directory.extend([12 + body.len() as u32, lump.len() as u32].map(u32::to_le_bytes).concat());
        directory.extend(format!("{name:\0<8}").bytes());
        body.extend_from_slice(lump);
    }
    [b"PWAD".as_slice(), &9_u32.to_le_bytes(), &(12 + body.len() as u32).to_le_bytes(), &body, &directory]
        .concat()
}

#[test]
#[ignore = "needs Freedoom"]
fn a_pwad_without_nodes_takes_its_textures_from_the_base_wad() {
    let folder = Folder::new();
    folder.write("mine.wad", map01_pwad());
    folder.ok("sectorcast render mine.wad --base freedoom2.wad -o a.png && \
        sectorcast render freedoom2.wad -o b.png");
    assert!(folder.image("a.png") == folder.image("b.png"));
    folder.fails("sectorcast check --strict mine.wad", 1, "--base");
}

#[test]
#[ignore = "needs Freedoom"]
fn a_damaged_wad_opens_or_is_rejected() {
    let folder = Folder::new();
    let valid = map01_pwad();
    let mut random = Rng::with_seed(7);
    let mut opened = 0;
    for _ in 0..60 {
        let mut bytes = valid.clone();
        for _ in 0..random.usize(1..12) {
            bytes[random.usize(..valid.len())] = random.u8(..4);
        }
        folder.write("damaged.wad", bytes);
        if let Ok(world) = World::new(&Map::open(folder.path("damaged.wad"))) {
            assert_draws_every_pixel(&world);
            opened += 1;
        }
    }
    assert!(opened > 30, "{opened}");
}

#[test]
#[ignore = "needs Freedoom"]
fn a_switch_in_a_niche_can_be_used_standing_and_a_peaceful_boss_level_does_not_end() {
    let folder = Folder::new();
    // The switch in E4M2 lowers a floor, so it has nothing to do until the player has crossed the line that raises it.
    let raise_floor =
        r#"{"go_to": {"at": [-64, 2410], "angle": 90}}, {"ticks": 20, "forward": 1}, {"ticks": 600},"#;
    for (wad, level, before, pose, line) in [
        ("FREEDOOM2.WAD", "MAP15", "", r#"{"at": [2238, 1424], "angle": 0}"#, 4522),
        ("freedoom1.wad", "E4M2", raise_floor, r#"{"at": [-1024, 2588], "angle": 180}"#, 4431),
    ] {
        folder.write(
            "in.json",
            format!(r#"{{"inputs": [{before} {{"go_to": {pose}}}, {{"ticks": 40}}, {{"use": true}}]}}"#),
        );
        let output = folder.ok(&format!("sectorcast replay {wad} in.json --level {level} --peaceful"));
        assert!(output.contains(&format!("trigger line {line}")), "{output}");
    }
    folder.write("in.json", r#"{"inputs": [{"ticks": 9}]}"#);
    for level in ["E2M8", "E3M8"] {
        assert!(
            !folder
                .ok(&format!("sectorcast replay freedoom1.wad in.json --level {level} --peaceful"))
                .contains("exit")
        );
    }
}

#[test]
#[ignore = "needs Freedoom"]
fn check_finds_the_exits_of_every_level_within_reach() {
    let levels = Folder::new().json("sectorcast check freedoom1.wad freedoom2.wad --json");
    let problems = levels.iter().flat_map(|level| level["problems"].as_array().unwrap());
    let others: Vec<_> = problems.filter(|problem| problem["code"] != "imported").collect();
    assert_eq!((levels.len(), others), (68, vec![]));
}
