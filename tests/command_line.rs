//! Tests of the command line: each command's output and exit status.

use serde_json::json;

use crate::support::*;

#[test]
fn cast_prints_a_line_for_each_ray() {
    let folder = Folder::new();
    let line = json!({
        "angle": 0.0,
        "hit": "wall",
        "distance": 10.0,
        "depth": 10.0,
        "point": [12.0, 3.0, 1.6],
        "sectors": ["hall", "alcove"],
    });
    assert_eq!(folder.json("sectorcast cast a.json --json"), [line]);
    let rays =
        folder.json("sectorcast cast a.json --json --rays 4 --fov 360 --angle -45 --at 1,1,0.5 --eye 1");
    let found: Vec<_> =
        rays.iter().map(|ray| json!([ray["angle"], ray["distance"], ray["point"][2]])).collect();
    assert_eq!(
        json!(found),
        json!([[-180.0, 1.0, 1.5], [-90.0, 1.0, 1.5], [0.0, 7.0, 1.5], [90.0, 5.0, 1.5]])
    );
    let things = ["", "--things"]
        .map(|flag| folder.json(&format!("sectorcast cast demo --at 5,4 --angle 0 --json {flag}")).remove(0));
    assert_eq!(
        json!([things[0]["hit"], things[1]["hit"], things[1]["distance"]]),
        json!(["wall", "thing", 3.0])
    );
}

#[test]
fn check_reports_counts_and_problem_locations_and_strict_fails_on_warnings() {
    let folder = Folder::new();
    assert_eq!(
        folder.json("sectorcast check a.json --json"),
        [json!({ "map": "a.json", "sectors": 2, "walls": 10, "portals": 1, "problems": [] })]
    );
    folder.write("b.json", TWO_ROOMS.replace("ceiling", "celing"));
    let run = folder.run("sectorcast check b.json --json");
    let problem = &serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["problems"][0];
    let found = ["severity", "code", "path", "line", "column"].map(|key| &problem[key]);
    assert_eq!(
        (run.status, json!(found)),
        (Some(1), json!(["error", "unknown-key", "sectors[1].celing", 5, 85]))
    );
    folder.write("c.json", TWO_ROOMS.replace("0.25", "0.5"));
    folder.ok("sectorcast check c.json");
    folder.fails("sectorcast check a.json c.json --strict", 1, "warning[impassable]");
}

#[test]
fn replay_prints_states_and_events() {
    let folder = Folder::new();
    folder.write(
        "in.json",
        r#"{"inputs": [{"ticks": 120, "forward": 1}, {"ticks": 30, "turn": 3}, {"use": true}]}"#,
    );
    let events = [json!({ "tick": 90, "event": "enter", "sector": "alcove" })];
    let mut last = folder.json("sectorcast replay a.json in.json --at 2.01,3 --json").remove(0);
    last.as_object_mut().unwrap().remove("pitch");
    assert_eq!(
        last,
        json!({
            "tick": 151,
            "at": [10.01, 3.0, 0.25],
            "angle": 90.0,
            "player_sector": "alcove",
            "health": 100.0,
            "items": { "health": 100.0 },
            "secrets": 0, "variables": {},
            "events": events,
        })
    );
    let every_tick = folder.json("sectorcast replay a.json in.json --at 2.01,3 --every-tick --json");
    assert_eq!(
        (every_tick.len(), &every_tick[89]["events"], &every_tick[90]["events"]),
        (151, &json!(events), &json!([]))
    );
    folder.write("bad.json", r#"{"inputs": [{"foward": 1}]}"#);
    folder.fails("sectorcast replay a.json bad.json", 1, "did you mean \"forward\"?");
    folder.write("new.json", r#"{"version": 3, "inputs": []}"#);
    folder.fails("sectorcast replay a.json new.json", 1, "newer-version");
}

#[test]
fn replay_writes_a_gif_at_twenty_frames_per_second() {
    let folder = Folder::new();
    folder.write("in.json", r#"{"inputs": [{"ticks": 30, "forward": 1}]}"#);
    folder.ok("sectorcast replay a.json in.json -o clip.gif --size 64x36");
    let clip = gif::Decoder::new(std::fs::File::open(folder.path("clip.gif")).unwrap()).unwrap();
    let frames: Vec<_> = clip.into_iter().map(Result::unwrap).collect();
    assert!(
        frames.len() == 11
            && frames.iter().all(|frame| (frame.delay, frame.width) == (5, 64))
            && frames[0].buffer != frames[10].buffer
    );
}

#[test]
fn bench_times_each_frame() {
    let report =
        Folder::new().json("sectorcast bench a.json --frames 5 --threads 3 --size 64x36 --json").remove(0);
    assert_eq!((report["frame_ms"].as_array().unwrap().len(), &report["threads"]), (5, &json!(3)));
}

#[test]
fn the_reference_renderer_can_be_chosen_for_render_and_bench() {
    let folder = Folder::new();
    let [fast, reference] = ["fast", "reference"].map(|renderer| {
        folder.ok(&format!("sectorcast render a.json --renderer {renderer} --size 64x36 -o a.png"));
        folder.image("a.png")
    });
    let total_difference: u32 = fast.iter().zip(&*reference).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    assert!(total_difference < 2 * 3 * 64 * 36, "{total_difference}");

    let report = folder.json("sectorcast bench a.json --renderer reference --frames 1 --size 8x8 --json");
    assert_eq!(report[0]["simd"], "none");
    folder.fails("sectorcast render a.json --renderer reference --trace -o a.png", 2, "--trace");
}

#[test]
fn max_portals_leaves_the_sectors_behind_them_black() {
    let folder = Folder::new();
    for renderer in ["fast", "reference"] {
        let is_black = |portals: u32, x: u32| {
            let flags = format!("--renderer {renderer} --max-portals {portals} --size 64x36");
            folder.ok(&format!("sectorcast render a.json {flags} -o a.png"));
            folder.image("a.png").get_pixel(x, 18).0 == [0, 0, 0, 255]
        };
        // Screen column 32 looks into the alcove, and column 5 at a wall of the hall.
        assert_eq!([is_black(0, 32), is_black(0, 5), is_black(1, 32)], [true, false, false]);
    }
}

#[test]
fn a_section_names_the_sectors_that_it_cuts() {
    let folder = Folder::new();
    folder.ok("sectorcast plan a.json --section -o along.svg");
    folder.ok("sectorcast plan a.json --section --angle 90 -o across.svg");
    let names = |file| ["hall", "alcove"].map(|name| folder.text(file).contains(name));
    assert_eq!([names("along.svg"), names("across.svg")], [[true, true], [true, false]]);
}

#[test]
fn a_plan_shows_splitters_only_in_a_sector_with_many_walls() {
    let folder = Folder::new();
    let outline: Vec<_> = (0..64)
        .map(|corner| f64::from(corner) * std::f64::consts::TAU / 64.0)
        .map(|a| [a.cos() * 9.0, a.sin() * 9.0])
        .collect();
    folder.write("round.json", json!({ "sectors": [{ "outline": outline }] }).to_string());
    let extra_lines = |map: &str| {
        let [with, without] = ["--splitters", ""].map(|flag| {
            folder.ok(&format!("sectorcast plan {map} {flag} -o a.svg"));
            folder.text("a.svg").matches('M').count()
        });
        with - without
    };
    assert!(extra_lines("round.json") >= extra_lines("a.json") + 7);
}

#[test]
fn new_writes_a_valid_map_and_overwrites_only_with_force() {
    let folder = Folder::new();
    folder.ok("sectorcast new home.json && sectorcast check --strict home.json");
    assert_eq!(folder.text("map.schema.json"), folder.ok("sectorcast schema"));
    folder.fails("sectorcast new a.json", 1, "--force");
    assert_eq!(folder.text("a.json"), TWO_ROOMS);
    folder.ok("sectorcast new a.json --force");
}

#[test]
fn wrong_usage_exits_with_status_two_and_bad_input_with_status_one() {
    let folder = Folder::new();
    for flags in ["--size 0x5", "--size big", "--fov 180", "--at 1", "--angle nan", "--threads 0", "--wat"] {
        folder.fails(&format!("sectorcast render a.json -o x.png {flags}"), 2, "error");
    }
    folder.fails("sectorcast chek a.json", 2, r#"did you mean "check"?"#);
    folder.fails("sectorcast render a.json -o a.json", 2, ".png");
    folder.fails("sectorcast render a.json -o x.png --at -5,-5", 1, "outside every sector");
    folder.fails("sectorcast render a.json -o x.png --sector attic", 1, "no sector");
    folder.fails("sectorcast render a.json -o nowhere/x.png", 1, "folder");
    folder.fails("sectorcast demo --record a.json", 1, "not a recording");
}

#[test]
fn play_suggests_render_when_there_is_no_display() {
    Folder::new().fails("timeout 20 sectorcast a.json", 1, "sectorcast render a.json");
}

#[test]
fn a_closed_output_pipe_is_not_an_error() {
    let run = Folder::new().run("(sectorcast cast a.json --rays 100000 --json; echo $? >&2) | head -n 1");
    assert_eq!(run.stderr, "0\n");
}
