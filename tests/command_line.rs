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
            "secrets": 0,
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
    folder.write("new.json", r#"{"version": 2, "inputs": []}"#);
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
    folder.fails("sectorcast a.json --record a.json", 1, "not a recording");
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
