//! Maps, inputs and a program as they were written for version 0.1. They are never edited: each later version must run them.

mod program;

use crate::support::*;

#[test]
fn the_maps_open_whole_and_the_inputs_end_where_they_did() {
    let (folder, inputs) = (Folder::new(), root().join("tests/released/inputs.json"));
    let outcome = |map: std::path::PathBuf| {
        let checked = folder.json(&format!("sectorcast check '{}' --json", map.display())).remove(0);
        let end = folder
            .json(&format!("sectorcast replay '{}' '{}' --json", map.display(), inputs.display()))
            .remove(0);
        let at = [0, 1, 2].map(|axis| end["at"][axis].as_f64().unwrap());
        format!(
            "{}: {} sectors, {} walls, {} portals; at tick {}, {at:.3?} in {}\n",
            map.file_name().unwrap().display(),
            checked["sectors"],
            checked["walls"],
            checked["portals"],
            end["tick"],
            end["player_sector"]
        )
    };
    let outcomes: String = files_in("tests/released/maps", "json").into_iter().map(outcome).collect();
    insta::with_settings!({ snapshot_path => ".", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("outcomes", outcomes);
    });
}
