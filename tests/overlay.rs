//! The plan and the false colours, on maps whose answers are known.

use serde_json::json;

use crate::support::*;

/// The text of each label, which also shows that the file is well-formed XML.
fn texts(svg: &str) -> Vec<String> {
    let tree = roxmltree::Document::parse(svg).unwrap();
    tree.descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text().map(str::to_owned))
        .collect()
}

/// How many lines are drawn at full strength or less in a colour, the legend's sample included.
fn strokes(svg: &str, color: &str) -> usize {
    let tree = roxmltree::Document::parse(svg).unwrap();
    let paths = tree.descendants().filter(|node| node.attribute("stroke") == Some(color));
    paths.map(|path| path.attribute("d").unwrap().matches('M').count()).sum()
}

fn plan(folder: &Folder, flags: &str) -> String {
    folder.ok(&format!("sectorcast plan a.json -o plan.svg {flags}"));
    folder.text("plan.svg")
}

#[test]
fn the_plan_names_sectors_and_tells_portals_that_cannot_be_passed() {
    let folder = Folder::new();
    let svg = plan(&folder, "");
    assert!(
        ["hall", "0..3", "alcove", "0.25..2.5", "player_sector"]
            .iter()
            .all(|label| texts(&svg).contains(&(*label).to_owned()))
    );
    assert_eq!([strokes(&svg, "#56b4e9"), strokes(&svg, "#e69f00")], [2, 1]);
    folder.write("a.json", TWO_ROOMS.replace("0.25", "1.5"));
    let svg = plan(&folder, "");
    assert_eq!([strokes(&svg, "#56b4e9"), strokes(&svg, "#e69f00")], [1, 2]);
}

#[test]
fn with_a_camera_the_plan_has_portal_depths_and_a_columns_hits() {
    let folder = Folder::new();
    let labels = texts(&plan(&folder, "--column 700 --size 1281x720"));
    assert!(labels.contains(&"hall (0)".into()) && labels.contains(&"alcove (1)".into()), "{labels:?}");
    // The column is 60 right of the middle, at 640.5 to a unit: its cosine is 0.99564.
    let rows: Vec<Vec<&str>> = labels
        .iter()
        .map(|line| line.split_whitespace().collect())
        .filter(|row: &Vec<_>| row.get(3) == Some(&"IV"))
        .collect();
    assert_eq!(
        rows,
        [
            ["1", "hall", "2", "IV", "6.03", "6.00", "0-719"],
            ["2", "alcove", "1", "IV", "10.04", "10.00", "264-503"]
        ]
    );
    assert!(texts(&plan(&folder, "--angle 180")).contains(&"alcove".into()));
}

#[test]
fn a_storey_above_the_player_is_dimmed() {
    let folder = Folder::new();
    let storeys = [
        rect("down", [0.0, 0.0, 4.0, 4.0], json!({})),
        rect("up", [2.0, 0.0, 9.0, 4.0], json!({ "floor": 3, "allow": ["unreachable"] })),
    ];
    folder.write("a.json", json!({ "sectors": storeys }).to_string());
    assert!(plan(&folder, "").contains("stroke=\"#f0f2f5\" stroke-opacity=\"0.35\""));
}

#[test]
fn a_map_with_errors_is_drawn_with_them_marked() {
    let folder = Folder::new();
    folder.write("a.json", TWO_ROOMS.replace("[12, 2], [12, 4]", "[12, 4], [12, 2]"));
    let labels = texts(&plan(&folder, ""));
    assert!(labels.contains(&"1 self-crossing".into()) && labels.contains(&"hall".into()), "{labels:?}");
    folder.ok("sectorcast plan a.json -o plan.png");
    assert!(folder.image("plan.png").pixels().filter(|pixel| pixel.0 == [0xd5, 0x5e, 0, 255]).count() > 200);
}

#[test]
fn names_stay_text_in_the_svg() {
    let folder = Folder::new();
    folder.write("a.json", TWO_ROOMS.replace("\"hall\"", &json!("</text><script>&\"]]>\u{1}é").to_string()));
    assert!(texts(&plan(&folder, "")).contains(&"</text><script>&\"]]>\u{fffd}é".into()));
}

#[test]
fn the_plan_is_drawn_at_any_size() {
    let folder = Folder::new();
    for [width, height] in [[1, 1], [3, 200], [200, 3], [65, 65]] {
        folder.ok(&format!("sectorcast plan demo -o plan.png --column 0 --size {width}x{height}"));
        assert_eq!(folder.image("plan.png").dimensions(), (width, height));
        for mode in ["minimap", "over", "beside"] {
            folder
                .ok(&format!("sectorcast bench a.json --frames 2 --overlay {mode} --size {width}x{height}"));
        }
    }
}

#[test]
fn false_colours_show_depth_sectors_portals_and_cost() {
    let folder = Folder::new();
    // Through the portal to the alcove's far wall, and to the hall's own wall on each side of it.
    let show = |what: &str| {
        folder.ok(&format!("sectorcast render a.json -o shown.png --size 200x100 --show {what}"));
        [100, 60, 140].map(|x| folder.image("shown.png").get_pixel(x, 50).0)
    };
    assert_eq!(show("depth").map(|pixel| pixel[0]), [113, 146, 146]);
    for what in ["sectors", "portal-depth", "cost"] {
        let [far, left, right] = show(what);
        assert!(far != left && left == right, "{what}");
    }
}
