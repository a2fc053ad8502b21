//! A packed game, a save of format 1 and a program that hosts a game, as they were first written. They are never edited.

mod program;

use crate::support::*;

#[test]
fn the_packed_game_opens_and_its_save_resumes() {
    let [game, save] = ["game.zip", "game.save"].map(|name| root().join("tests/released/games").join(name));
    let folder = Folder::new();
    folder.ok(&format!("sectorcast check '{}'", game.display()));
    folder.write("inputs.json", r#"{ "inputs": [{ "ticks": 10 }] }"#);
    let end = folder
        .json(&format!(
            "sectorcast replay '{}' inputs.json --load '{}' --json",
            game.display(),
            save.display()
        ))
        .remove(0);
    let state = serde_json::json!(
        ["tick", "at", "player_sector", "health", "items", "variables"].map(|key| &end[key])
    );
    assert_eq!(state.to_string(), include_str!("resumed.json").trim());
}
