//! Tests of input files: where they start, which map they belong to, and how long they can be.

use serde_json::json;

use crate::support::*;

#[test]
fn a_recording_starts_with_its_items_and_weapon() {
    let folder = Folder::new();
    let recording = json!({
        "version": 2, "items": { "health": 40, "pistol": 1, "bullets": 3, "shells": 2 }, "weapon": "pistol",
        "carried": ["pistol", "bullets", "shells"], "inputs": [{ "fire": true }],
    });
    folder.write("in.json", recording.to_string());
    let end = folder.json("sectorcast replay a.json in.json --json").remove(0);
    assert_eq!(end["items"], json!({ "health": 40.0, "pistol": 1.0, "bullets": 2.0, "shells": 2.0 }));
    folder.write("in.json", json!({ "items": { "shels": 1 }, "inputs": [] }).to_string());
    folder.fails("sectorcast replay a.json in.json", 1, "there is no item \"shels\"");
}

#[test]
fn a_recording_of_another_map_says_which_one_it_belongs_to() {
    let folder = Folder::new();
    folder.write("a.json", TWO_ROOMS.replace("2.5", r#"2.5, "trigger": { "exit": "two.json" }"#));
    folder.write(
        "two.json",
        json!({ "sectors": [rect("b", [20.0, 20.0, 40.0, 40.0], json!({}))] }).to_string(),
    );
    let start = json!({ "at": [24, 21, 0], "sector": "b" });
    for recording in [
        json!({ "version": 1, "start": start, "inputs": [] }),
        json!({ "version": 2, "map": "two.json", "start": start, "inputs": [] }),
    ] {
        folder.write("in.json", recording.to_string());
        folder.fails("sectorcast replay a.json in.json", 1, "the recording belongs to two.json");
        folder.ok("sectorcast replay two.json in.json");
    }
    folder.write("in.json", json!({ "map": "two.json", "inputs": [] }).to_string());
    folder.fails("sectorcast replay a.json in.json", 0, "this recording was made in two.json");
}

#[test]
fn a_recording_may_be_larger_than_a_map_and_its_mistakes_are_still_located() {
    const ENTRIES: usize = 9000;
    let folder = Folder::new();
    let entries = format!("{{ \"turn\": 0.01 }},{:3900}\n", "").repeat(ENTRIES);
    assert!(entries.len() > 32 << 20);
    folder.write("in.json", format!("{{ \"inputs\": [\n{entries}], \"seed\": 1 }}"));
    let end = folder.json("sectorcast replay a.json in.json --json").remove(0);
    assert_eq!([&end["tick"], &end["angle"]], [&json!(ENTRIES), &json!(90.0)]);
    folder.write("in.json", format!("{{ \"inputs\": [\n{entries}{{ \"trun\": 1 }}] }}"));
    folder.fails("sectorcast replay a.json in.json", 1, &format!("in.json:{}:3", ENTRIES + 2));
    folder.write("in.json", format!("{{ \"inputs\": [\n{entries}], \"sead\": 1 }}"));
    folder.fails("sectorcast replay a.json in.json", 1, &format!("in.json:{}:4", ENTRIES + 2));
}
