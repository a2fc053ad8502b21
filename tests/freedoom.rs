//! Real Doom levels. These need Debian's `freedoom` and `freedm`, or their WADs in `DOOMWADDIR`.

use std::path::PathBuf;

use fastrand::Rng;
use sectorcast::{Hit, Map, OpenOptions, World};

use crate::support::*;
use crate::witness::crossing;

fn wad(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("DOOMWADDIR").unwrap_or("/usr/share/games/doom".into())).join(name)
}

fn lumps(bytes: &[u8]) -> Vec<(String, &[u8])> {
    let number = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    let lump = |at: usize| {
        (
            String::from_utf8_lossy(&bytes[at + 8..at + 16]).trim_end_matches('\0').to_owned(),
            &bytes[number(at)..][..number(at + 4)],
        )
    };
    (0..number(4)).map(|index| lump(number(8) + 16 * index)).collect()
}

struct Line {
    ends: [[f64; 2]; 2],
    /// The sector's number, floor and ceiling, on the right and on the left.
    sides: [Option<(usize, f64, f64)>; 2],
    has_middle: bool,
}

/// A level's lines, straight from the lumps after its marker.
fn lines(lumps: &[(String, &[u8])]) -> Vec<Line> {
    let word = |lump: usize, at: usize| i16::from_le_bytes([lumps[lump].1[at], lumps[lump].1[at + 1]]);
    let line = |at: usize| {
        let sides =
            [10, 12].map(|field| Some(word(2, at + field) as u16 as usize).filter(|&side| side != 0xffff));
        let heights = |sector: usize| (sector, word(8, 26 * sector).into(), word(8, 26 * sector + 2).into());
        Line {
            ends: [0, 2].map(|end| [0, 2].map(|axis| word(4, 4 * word(2, at + end) as usize + axis).into())),
            sides: sides.map(|side| Some(heights(word(3, 30 * side? + 28) as usize))),
            has_middle: sides.iter().flatten().any(|side| lumps[3].1[30 * side + 20] != b'-'),
        }
    };
    (0..lumps[2].1.len()).step_by(14).map(line).collect()
}

/// Whether a level ray ends where a test of every line says; nothing if the lines on its way contradict each other.
fn agrees(lines: &[Line], eye: [f64; 3], angle: f64, distance: f64) -> Option<bool> {
    let way = [angle.to_radians().cos(), angle.to_radians().sin()];
    let mut met: Vec<_> = lines
        .iter()
        .filter_map(|line| Some((crossing([eye[0], eye[1]], way, line.ends[0], line.ends[1])?, line)))
        .collect();
    met.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut sector = None;
    for (t, line) in met {
        let [a, b] = line.ends;
        let near = usize::from((b[0] - a[0]) * way[1] - (b[1] - a[1]) * way[0] < 0.0);
        let front = line.sides[near]?;
        let back = line.sides[1 - near];
        if sector.is_some_and(|sector| sector != front.0) {
            return None;
        }
        // Welding moves a line by up to 0.032, which a grazing ray magnifies.
        let slant =
            ((b[0] - a[0]) * way[1] - (b[1] - a[1]) * way[0]).abs() / (b[0] - a[0]).hypot(b[1] - a[1]);
        let ends_here = (distance - t).abs() * slant < 0.04;
        match back.filter(|&(_, floor, ceiling)| floor < eye[2] && eye[2] < ceiling) {
            Some(back) if !(line.has_middle && ends_here) => sector = Some(back.0),
            _ => return Some(ends_here),
        }
    }
    None
}

#[test]
#[ignore = "needs Freedoom"]
fn all_levels_render_hold_the_player_and_agree_with_a_test_of_every_line() {
    let mut random = Rng::with_seed(6);
    let mut levels = 0;
    let mut rays = 0;
    let mut undecided = 0;
    let mut wrong = Vec::new();
    for name in ["freedoom1.wad", "freedoom2.wad", "freedm.wad"] {
        let bytes = std::fs::read(wad(name)).unwrap();
        let lumps = lumps(&bytes);
        for marker in (0..lumps.len() - 1).filter(|&index| lumps[index + 1].0 == "THINGS") {
            let mut options = OpenOptions::default();
            options.level = Some(lumps[marker].0.clone());
            let map = Map::open_with(wad(name), &options);
            let lines = lines(&lumps[marker..]);
            let mut world = World::new(&map).unwrap();
            assert!(
                map.problems()
                    .iter()
                    .all(|problem| !problem.help().contains("--base") && !problem.help().contains("mend it")),
                "{:?}",
                map.problems()
            );
            let camera = world.camera();
            let mut frames = Vec::new();
            let folder = Folder::new();
            folder.ok(&format!("sectorcast import {name} --level {} -o out", lumps[marker].0));
            for world in [&world, &World::new(&Map::open(folder.path("out/map.json"))).unwrap()] {
                frames.push(picture(world, &camera, 160, 100));
            }
            assert!(frames[0] == frames[1], "{name} {options:?}");
            let colors: std::collections::HashSet<_> =
                picture(&world, &world.camera(), 160, 100).pixels().map(|pixel| pixel.0).collect();
            assert!(colors.len() > 50, "{name} {options:?}");
            crate::bodies::stagger(&mut world, &mut random, 600, |world| {
                assert_ne!(world.cast(&world.camera(), 1)[0].hit, Hit::None)
            });
            // The lines say where the doors were before anything was used.
            world = World::new(&map).unwrap();
            for _ in 0..400 {
                let at = lines[random.usize(..lines.len())].ends[0]
                    .map(|value| value + between(&mut random, -200.0, 200.0));
                let angle = between(&mut random, 0.0, 360.0);
                if world.place(&pose(at, None, angle)).is_err()
                    || ray(&world, world.camera().eye, 0.0, 90.0).point[2] < world.camera().eye[2] + 1.0
                {
                    continue;
                }
                let eye = [at[0], at[1], world.camera().eye[2] + 0.5];
                rays += 1;
                match agrees(&lines, eye, angle, ray(&world, eye, angle, 0.0).distance) {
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
fn the_first_levels_are_played_through_to_the_next() {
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

/// MAP01 of Freedoom 2 alone, without its nodes.
fn pwad() -> Vec<u8> {
    let bytes = std::fs::read(wad("freedoom2.wad")).unwrap();
    let mut body = Vec::new();
    let mut directory = Vec::new();
    for (name, lump) in lumps(&bytes).iter().skip_while(|lump| lump.0 != "MAP01").take(9) {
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
fn a_pwad_without_nodes_takes_its_pictures_from_its_base() {
    let folder = Folder::new();
    folder.write("mine.wad", pwad());
    folder.ok("sectorcast render mine.wad --base freedoom2.wad -o a.png && sectorcast render freedoom2.wad -o b.png");
    assert!(folder.image("a.png") == folder.image("b.png"));
    folder.fails("sectorcast check --strict mine.wad", 1, "--base");
}

#[test]
#[ignore = "needs Freedoom"]
fn a_damaged_wad_opens_or_is_refused() {
    let folder = Folder::new();
    let sound = pwad();
    let mut random = Rng::with_seed(7);
    let mut opened = 0;
    for _ in 0..60 {
        let mut bytes = sound.clone();
        (0..random.usize(1..12)).for_each(|_| bytes[random.usize(..sound.len())] = random.u8(..4));
        folder.write("damaged.wad", bytes);
        if let Ok(world) = World::new(&Map::open(folder.path("damaged.wad"))) {
            opened +=
                usize::from(picture(&world, &world.camera(), 32, 20).pixels().all(|pixel| pixel.0[3] == 255));
        }
    }
    assert!(opened > 30, "{opened}");
}
