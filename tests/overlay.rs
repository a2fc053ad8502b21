//! Tests of the top-down plan and the false-colour debug views, on maps with known answers.

use serde_json::json;

use crate::support::*;

/// Returns the text of every label in an SVG. Panics if the SVG is not well-formed XML.
fn svg_labels(svg: &str) -> Vec<String> {
    let tree = roxmltree::Document::parse(svg).unwrap();
    tree.descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text().map(str::to_owned))
        .collect()
}

/// Counts the lines of one colour in an SVG, at any opacity. The count includes the sample line in the
/// legend.
fn count_strokes(svg: &str, color: &str) -> usize {
    let tree = roxmltree::Document::parse(svg).unwrap();
    let paths = tree.descendants().filter(|node| node.attribute("stroke") == Some(color));
    paths.map(|path| path.attribute("d").unwrap().matches('M').count()).sum()
}

/// Runs `sectorcast plan` on `a.json`, and returns the SVG.
fn plan_svg(folder: &Folder, flags: &str) -> String {
    folder.ok(&format!("sectorcast plan a.json -o plan.svg {flags}"));
    folder.text("plan.svg")
}

#[test]
fn the_plan_labels_sectors_and_marks_impassable_portals() {
    let folder = Folder::new();
    let svg = plan_svg(&folder, "");
    assert!(
        ["hall", "0..3", "alcove", "0.25..2.5", "player_sector"]
            .iter()
            .all(|label| svg_labels(&svg).contains(&(*label).to_owned()))
    );
    assert_eq!([count_strokes(&svg, "#56b4e9"), count_strokes(&svg, "#e69f00")], [2, 1]);
    folder.write("a.json", TWO_ROOMS.replace("0.25", "1.5"));
    let svg = plan_svg(&folder, "");
    assert_eq!([count_strokes(&svg, "#56b4e9"), count_strokes(&svg, "#e69f00")], [1, 2]);
}

#[test]
fn the_plan_shows_portal_depths_and_the_hits_of_a_screen_column() {
    let folder = Folder::new();
    let labels = svg_labels(&plan_svg(&folder, "--column 700 --size 1281x720"));
    assert!(labels.contains(&"hall (0)".into()) && labels.contains(&"alcove (1)".into()), "{labels:?}");
    // Column 700 is 60 pixels right of centre and the focal length is 640.5 pixels, so the ratio of depth to
    // distance is 0.99564.
    let cells: Vec<&str> = labels.iter().map(|label| label.trim()).collect();
    let rows: Vec<_> = cells.windows(7).filter(|row| row[3] == "IV").collect();
    assert_eq!(
        rows,
        [
            ["1", "hall", "2", "IV", "6.03", "6.00", "0-719"],
            ["2", "alcove", "1", "IV", "10.04", "10.00", "264-503"]
        ]
    );
    assert!(svg_labels(&plan_svg(&folder, "--angle 180")).contains(&"alcove".into()));
}

#[test]
fn a_storey_above_the_player_is_dimmed() {
    let folder = Folder::new();
    let storeys = [
        rect("down", [0.0, 0.0, 4.0, 4.0], json!({})),
        rect("up", [2.0, 0.0, 9.0, 4.0], json!({ "floor": 3, "allow": ["unreachable"] })),
    ];
    folder.write("a.json", json!({ "sectors": storeys }).to_string());
    assert!(plan_svg(&folder, "").contains("stroke=\"#f0f2f5\" stroke-opacity=\"0.35\""));
}

#[test]
fn the_plan_of_a_broken_map_marks_its_errors() {
    let folder = Folder::new();
    folder.write("a.json", TWO_ROOMS.replace("[12, 2], [12, 4]", "[12, 4], [12, 2]"));
    let labels = svg_labels(&plan_svg(&folder, ""));
    assert!(labels.contains(&"1 self-crossing".into()) && labels.contains(&"hall".into()), "{labels:?}");
    folder.ok("sectorcast plan a.json -o plan.png");
    assert!(folder.image("plan.png").pixels().filter(|pixel| pixel.0 == [0xd5, 0x5e, 0, 255]).count() > 200);
}

#[test]
fn names_are_escaped_in_the_svg() {
    let folder = Folder::new();
    folder.write("a.json", TWO_ROOMS.replace("\"hall\"", &json!("</text><script>&\"]]>\u{1}é").to_string()));
    assert!(svg_labels(&plan_svg(&folder, "")).contains(&"</text><script>&\"]]>\u{fffd}é".into()));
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
fn false_color_views_show_depth_sectors_portal_depth_and_cost() {
    let folder = Folder::new();
    // Samples three pixels: the alcove's far wall, seen through the portal, and the hall's wall on either
    // side.
    let show = |view: &str| {
        folder.ok(&format!("sectorcast render a.json -o shown.png --size 200x100 --show {view}"));
        [100, 60, 140].map(|x| folder.image("shown.png").get_pixel(x, 50).0)
    };
    assert_eq!(show("depth").map(|pixel| pixel[0]), [113, 146, 146]);
    for view in ["sectors", "portal-depth", "cost"] {
        let [far, left, right] = show(view);
        assert!(far != left && left == right, "{view}");
    }
}
