//! Tests of importing levels in other formats. Each test file is built here from its format's specification.

use fastrand::Rng;
use serde_json::json;

use crate::support::*;
use crate::wads::*;

#[test]
fn a_vavoom_style_3d_floor_is_the_right_way_up() {
    let rooms = ["id = 7;", "heightfloor = 70; heightceiling = 60;"];
    let (world, _) = open_level("a.wad", udmf(&rooms, &[(1, 'n', "special = 160; arg0 = 7; arg3 = 255;")]));
    assert_near([99.0, 50.0].map(|z| floor_at(&world, 64.0, z)), [70.0, 0.0]);
}

#[test]
fn udmf_has_slopes_by_line_and_by_plane_and_3d_floors() {
    let plane = "floorplane_a = -0.5; floorplane_b = 0; floorplane_c = 1.0; floorplane_d = 128;";
    let slab = "special = 160; arg0 = 7; arg1 = 1; arg3 = 255;";
    let rooms =
        ["", "heightfloor = 32;", plane, "id = 7;", "heightfloor = 60; heightceiling = 70; gravity = 0.5;"];
    let (world, messages) = open_level(
        "a.wad",
        udmf(
            &rooms,
            &[
                (1, 'w', "special = 181; arg0 = 2;"),
                (4, 'n', slab),
                (0, 'n', "special = 80; playeruse = true;"),
            ],
        ),
    );
    assert_near(
        [(160.0, 99.0), (288.0, 99.0), (448.0, 99.0), (448.0, 50.0)].map(|(x, z)| floor_at(&world, x, z)),
        [8.0, 16.0, 70.0, 0.0],
    );
    assert!(
        messages.contains(&"left out: line special 80, a script (1), sector gravity (1)".into()),
        "{messages:?}"
    );
}

#[test]
fn udmf_has_line_portals_and_mirrors() {
    let lines =
        [(0, 'e', "special = 156; arg0 = 2; id = 1;"), (0, 'n', "id = 2;"), (0, 's', "special = 182;")];
    let (world, _) = open_level("a.wad", udmf(&[""], &lines));
    // The ray goes east into the portal, leaves the north wall, reflects off the mirror and returns to the
    // north wall.
    assert_near([cast_ray(&world, [64.0, 64.0, 41.0], 0.0, 0.0).distance], [64.0 + 128.0 + 128.0]);
}

#[test]
fn a_hexen_door_a_lift_and_an_exit_work() {
    let door = "special = 12; arg1 = 64; arg2 = 150; playeruse = true; repeatspecial = true;";
    let lines = [
        (1, 'w', door),
        (2, 'w', "special = 62; arg0 = 3; arg1 = 32; arg2 = 105; playercross = true;"),
        (4, 'w', "special = 243; playercross = true;"),
    ];
    let (mut world, _) =
        open_level("a.wad", udmf(&["", "heightceiling = 0;", "", "id = 3; heightfloor = 64;", ""], &lines));
    let events = record_events(&mut world, 200, |input| (input.forward, input.r#use) = (1.0, true));
    let events: Vec<_> = events
        .iter()
        .filter_map(|event| event.split_once(' '))
        .map(|event| event.1)
        .filter(|event| event.starts_with("move") || event.starts_with("exit"))
        .collect();
    assert_eq!(events, ["move 1", "move 3", "exit MAP02"]);
}

#[test]
fn hexen_instant_floors_move_at_once_and_a_crusher_moves_at_its_given_speed() {
    // Returns the far room's floor and ceiling heights half a second after the player uses the wall.
    let heights_after = |special: &str| {
        let keys = format!("{special} arg0 = 3; playeruse = true;");
        let (mut world, _) = open_level("a.wad", udmf(&["", "id = 3;"], &[(0, 'n', &keys)]));
        world.place(&pose([64.0, 100.0], None, 90.0)).unwrap();
        hold_input(&mut world, 30, |input| input.r#use = true);
        [-90.0, 90.0].map(|pitch| cast_ray(&world, [192.0, 64.0, 40.0], 0.0, pitch).point[2])
    };
    assert_near(heights_after("special = 66; arg2 = 2;"), [-16.0, 128.0]);
    assert_near(heights_after("special = 67; arg2 = 2;"), [16.0, 128.0]);
    // A Hexen speed of 8 is 35 map units per second. The tolerance allows for one tick.
    assert!((heights_after("special = 104; arg1 = 64; arg2 = 8;")[1] - (128.0 - 17.5)).abs() < 0.6);
}

#[test]
fn hexen_blocking_flags_make_a_line_solid() {
    let words = |words: &[i16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let final_x = |flags: u16| {
        let mut lines: Vec<u8> =
            (0..4).flat_map(|line| words(&[line, (line + 1) % 4, 0, 0, 0, 0, 0, -1])).collect();
        lines.extend(words(&[4, 5, flags as i16, 0, 0, 0, 0, 0]));
        let file = wad(&[
            ("MAP01", &[]),
            ("THINGS", &words(&[0, 32, 128, 0, 0, 1, 0x107, 0, 0, 0])),
            ("LINEDEFS", &lines),
            ("SIDEDEFS", &[0; 30]),
            ("VERTEXES", &words(&[0, 0, 0, 256, 256, 256, 256, 0, 128, 32, 128, 224])),
            ("SECTORS", &words(&[0, 128, 0, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0])),
            ("BEHAVIOR", &[]),
        ]);
        walk(&mut open_level("a.wad", file).0, 120)[0].round()
    };
    assert!(final_x(0) > 200.0 && [0x4000, 0x8000].map(final_x).iter().all(|&x| x < 128.0));
}

/// Returns a Build engine map with three sectors, each 1024 units square. The first two are side by side, the
/// second has a sloped floor, and the third overlaps the first.
fn build_engine_map() -> Vec<u8> {
    let words =
        |words: &[i32]| words.iter().flat_map(|&word| (word as i16).to_le_bytes()).collect::<Vec<u8>>();
    let longs = |longs: &[i32]| longs.iter().flat_map(|long| long.to_le_bytes()).collect::<Vec<u8>>();
    let mut bytes = [longs(&[7, 512, 256, 0]), words(&[512, 0, 3])].concat();
    for (first_wall, slope) in [(0, 0), (4, -1024), (8, 0)] {
        bytes.extend(
            [
                words(&[first_wall, 4]),
                longs(&[-32768, 0]),
                words(&[0, 2, 1, 0, 0, 0, 2, slope, 0, 0, 0, 0, 0, 0]),
            ]
            .concat(),
        );
    }
    bytes.extend(words(&[12]));
    for (wall, left) in (0..12).map(|wall| (wall, [0, 1024, 300][wall as usize / 4])) {
        let [x, y] = [[0, 0], [1024, 0], [1024, 1024], [0, 1024]][wall as usize % 4];
        let [next_wall, next_sector] = match wall {
            1 => [7, 1],
            7 => [1, 0],
            _ => [-1, -1],
        };
        bytes.extend(
            [
                longs(&[left + x, y]),
                words(&[wall / 4 * 4 + (wall + 1) % 4, next_wall, next_sector, 0, 5, 0, 0, 0, 0, 0, 0, 0]),
            ]
            .concat(),
        );
    }
    [bytes, words(&[1]), vec![0; 20], vec![64, 64], vec![0; 22]].concat()
}

#[test]
fn a_build_map_keeps_its_player_start_slope_and_overlapping_sectors() {
    let (world, messages) = open_level("a.MAP", build_engine_map());
    assert_eq!(
        (world.player_position(), world.camera().angle, messages),
        ([512.0, -256.0, 0.0], 270.0, vec!["left out: sprites whose tiles are in no --base (1)".to_owned()])
    );
    let east = cast_ray(&world, [512.0, -256.0, 640.0], 0.0, 0.0);
    assert_eq!((east.distance, east.sectors), (1536.0, vec!["0".into(), "1".into()]));
    assert_near([cast_ray(&world, [1536.0, -512.0, 640.0], 0.0, -90.0).point[2]], [128.0]);
}

const MAZE: &str = "#####\n#..2#\n#N..#\n#####\n";

#[test]
fn every_text_grid_notation_gives_the_same_level() {
    let table = "{1,1,1,1,1},\n{1,0,0,2,1},\n{1,N,0,0,1},\n{1,1,1,1,1}";
    let spaced = "1 1 1 1 1\n1 0 0 2 1 \n1 N 0 0 1\n1 1 1 1 1\n\n";
    for text in [
        MAZE.to_owned(),
        format!("\u{feff}{}", MAZE.replace('\n', "\r\n").replace('.', " ")),
        table.into(),
        spaced.into(),
        format!("int worldMap[4][5] =\n{{\n\t{}\n}};", table.replace('\n', "\n\t")),
        " 1  1  1  1  1\n 1  0  0 12  1\n 1  N  0  0  1\n 1  1  1  1  1".into(),
        spaced.replace('1', "1.0e+00").replace(" 0 0", " -1 0.0"),
        "1,1,1,1,1\n1,,,2,1\n1,N,,,1\n1,1,1,1,1".into(),
        "1\t1\t1\t1\t1\n1\t\t\t2\t1\n1\tN\t\t\t1\n1\t1\t1\t1\t1".into(),
        MAZE.lines().map(|row| format!("  \"{row}\",\n")).collect(),
        MAZE.replace("N..", "N.E"),
        MAZE.lines().map(|row| format!("\t{row}\t\n")).collect(),
    ] {
        let (world, _) = open_level("a.txt", &text);
        let rays = [90.0, 0.0, 30.0].map(|angle| cast_ray(&world, world.camera().eye, angle, 0.0));
        assert_near(rays.each_ref().map(|ray| ray.distance), [1.5, 2.5, 3_f64.sqrt()]);
        assert_eq!(
            (rays.map(|ray| ray.cell.unwrap()), world.camera().angle),
            ([[1, 3], [4, 1], [3, 2]], 90.0),
            "{text}"
        );
    }
}

#[test]
fn a_text_grid_error_quotes_text_that_is_not_a_cell() {
    let folder = Folder::new();
    folder.write("a.txt", "1,1,1\n1,north,1\n1,1,1");
    folder.fails("sectorcast check a.txt", 1, "\"north\", in line 2, is not a cell");
    folder.write("a.txt", "NO ./north.xpm\nF 220,100,0\n111\n1N1\n111");
    folder.fails("sectorcast check a.txt", 1, "\"F 220\", in line 2, is not a cell");
}

const PGM: &str = "P2\n# a comment\n4 2\n255\n254 254 205 254\n254 0 254 254\n";
const YAML: &str = "image: a.pgm\nresolution: 0.5\norigin: [-1.0, 10, 0]\nnegate: 0\n\
    occupied_thresh: 0.65\nfree_thresh: 0.196 # unknown is shut\n";

#[test]
fn a_ros_map_uses_its_resolution_origin_and_threshold() {
    let folder = Folder::new();
    folder.write("a.pgm", PGM);
    let scan = |yaml: &str, at: &str| {
        folder.write("a.yaml", yaml);
        let ray = folder.json(&format!("sectorcast cast a.yaml --at {at} --json")).remove(0);
        json!([ray["distance"], ray["cell"]])
    };
    assert_eq!(scan(YAML, "-0.75,10.75"), json!([0.75, [2, 1]]));
    assert_eq!(scan(&YAML.replace("0.196", "0.25"), "-0.75,10.75"), json!([1.75, [4, 1]]));
    assert_eq!(
        scan(&YAML.replace("10, 0]", "10, 1.5707963267948966]"), "-1.75,10.75"),
        json!([0.25, [1, 0]])
    );
    assert_eq!(scan(&YAML.replace("negate: 0", "negate: true"), "-0.4,10.25"), json!([0.4, [2, 0]]));
    folder.write("a.yaml", YAML.replace("resolution", "scale"));
    folder.fails("sectorcast check a.yaml", 1, "resolution");
}

#[test]
fn every_importer_opens_or_rejects_a_damaged_file_within_memory_and_time_limits() {
    const ROUNDS: usize = 150;
    let folder = Folder::new();
    let mut random = Rng::with_seed(11);
    folder.write("a.pgm", PGM);
    let lines = [
        (1, 'w', "special = 181; arg0 = 2;"),
        (2, 'n', "special = 160; arg0 = 7; arg1 = 1;"),
        (0, 'n', "special = 217; arg0 = 7; playeruse = true;"),
    ];
    let corners = [0, 0, 0, 64, 64, 64, 64, 0_i16].map(i16::to_le_bytes).concat();
    let binary_lines: Vec<u8> = (0..4)
        .flat_map(|line: u8| [line, 0, (line + 1) % 4, 0, 0, 4, 62, 1, 8, 8, 0, 0, 0, 0, 255, 255])
        .collect();
    let hexen = wad(&[
        ("MAP01", &[]),
        ("THINGS", &[1; 40]),
        ("LINEDEFS", &binary_lines),
        ("SIDEDEFS", &[0; 30]),
        ("VERTEXES", &corners),
        ("SECTORS", &[1; 26]),
        ("BEHAVIOR", &[]),
    ]);
    let files = [
        ("wad", udmf(&["", "id = 7;", "heightfloor = 9;"], &lines)),
        ("wad", hexen),
        ("map", build_engine_map()),
        ("txt", MAZE.into()),
        ("pgm", PGM.into()),
        ("yaml", YAML.into()),
        ("vox", crate::ray_tracing::vox_file()),
    ];
    for (extension, valid) in files {
        for round in 0..ROUNDS {
            let mut bytes = valid.clone();
            for _ in 0..round.min(1 + round % 6) {
                let choices = [random.u8(..), 0, 255, b'9', b'-', valid[random.usize(..valid.len())]];
                bytes[random.usize(..valid.len())] = choices[random.usize(..choices.len())];
            }
            folder.write(&format!("in/{round}.{extension}"), bytes);
            folder.write(&format!("in/{round}.json"), TWO_ROOMS.replace("brick", &format!("{round}.vox")));
        }
        folder.write("in/a.pgm", PGM);
        let pattern = if extension == "vox" { "json" } else { extension };
        let run = folder.run(&format!(
            "ulimit -v 1000000; ulimit -t 60; RAYON_NUM_THREADS=1 sectorcast check --json in/[0-9]*.{pattern}"
        ));
        // The output has one line for each level of a WAD, so count distinct file names instead of lines.
        let file_name = |line: &str| line.split_once('.').map(|parts| parts.0.to_owned());
        let reported: std::collections::BTreeSet<_> = run.stdout.lines().map(file_name).collect();
        assert!(
            matches!(run.status, Some(0 | 1)) && reported.len() == ROUNDS,
            "{extension}: {:?} {}",
            run.status,
            run.stderr
        );
        assert!(!run.stdout.lines().next().unwrap().contains("\"error\""), "the sound {extension} must open");
    }
}
