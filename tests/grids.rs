//! Tests of text grids and ROS maps as people and their tools really save them.

use serde_json::{Value, json};

use crate::support::*;

/// Returns a grid's sector and wall counts and a scan from its start, and the messages of its warnings.
fn read(name: &str, text: &str) -> (Value, Vec<String>) {
    let folder = Folder::new();
    folder.write(name, text);
    let checked = folder.json(&format!("sectorcast check {name} --json")).remove(0);
    let rays = folder.json(&format!("sectorcast cast {name} --rays 8 --fov 360 --angle 1 --json"));
    let messages = checked["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| problem["message"].as_str().unwrap().to_owned());
    (json!([checked["sectors"], checked["walls"], rays]), messages.collect())
}

#[test]
fn empty_rows_and_trailing_empty_cells_are_free() {
    let (expected, _) = read("a.tsv", "1\t1\t1\t1\n1\tP\t0\t1\n0\t0\t0\t0\n1\t0\t0\t0\n1\t1\t1\t1\n");
    assert_eq!(expected[1], 10);
    for text in [
        "1\t1\t1\t1\n1\tP\t\t1\n\t\t\t\n1\t\t\t\n1\t1\t1\t1\n",
        "1,1,1,1\r\n1,P,,1\r\n,,,\r\n1,,,\r\n1,1,1,1\r\n",
        "1;1;1;1;\n1;P;;1;\n;;;;\n1;;;;\n1;1;1;1;",
        "####\n#P #\n    \n#   \n####\n",
        "\n####  \n\n#P #\n\n    \n\n#\n\n####\n\n",
    ] {
        assert_eq!(read("a.txt", text), (expected.clone(), Vec::new()), "{text}");
    }
    let warning = "line 3 is empty, and was read as a row of free cells".to_owned();
    assert_eq!(read("a.txt", "####\n#P #\n\n#\n####\n"), (expected, vec![warning]));
}

#[test]
fn the_space_beside_a_ragged_map_makes_no_sector() {
    assert_eq!(read("a.txt", "###\n#P#####\n#.....#\n#######").0[0], 1);
}

#[test]
fn a_title_a_header_and_an_index_are_skipped_with_a_warning() {
    let plain = "1,1,1,1\n1,P,0,1\n1,0,0,1\n1,1,1,1\n";
    let numbered = |first: usize| {
        plain.lines().zip(first..).map(|(row, number)| format!("{number},{row}\n")).collect::<String>()
    };
    let (expected, _) = read("a.csv", plain);
    for (text, warnings) in [
        (format!(",0,1,2,3\n{}", numbered(0)), 2),
        (format!(",A,B,C,D\n{}", numbered(1)), 2),
        (format!("\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n{}", numbered(1)), 2),
        (format!(",a,b,c,d\n{}", numbered(10)), 2),
        (plain.replace(',', ",0;").replace("P,0", "P"), 0),
        (format!("0,1,2,3\n{plain}"), 1),
        (numbered(0), 1),
        (format!("Level 1, the cellar\n\n{plain}"), 1),
        ("Level 1\n####\n#P.#\n#..#\n####\nDrawn on paper".to_owned(), 2),
    ] {
        let (found, messages) = read("a.csv", &text);
        assert_eq!((&found, messages.len()), (&expected, warnings), "{text}: {messages:?}");
    }
}

#[test]
fn a_row_that_may_be_walls_is_kept() {
    let (_, messages) = read("a.csv", "1,2,3,4\n1,P,0,1\n1,1,1,1");
    assert_eq!(messages, ["line 1 looks like a header, but was read as cells"]);
    assert_eq!(read("a.txt", "#abc##\n#P...#\n######").1, [""; 0]);
    assert_eq!(read("a.txt", "ABCD\n#P.#\n####").1, [""; 0]);
}

#[test]
fn a_ros_map_may_have_nan_quoted_numbers_backslashes_and_alpha() {
    let folder = Folder::new();
    folder.write("maps/keep", "");
    let pixel = |x| image::LumaA([if x == 3 { 0_u8 } else { 254 }, 250]);
    image::GrayAlphaImage::from_fn(4, 1, |x, _| pixel(x)).save(folder.path("maps/a.png")).unwrap();
    let yaml = "image: maps\\a.png\nresolution: \"0.5\"\norigin: ['0', 0.0, -nan]\nnegate: \"0\"\nfree_thresh: '0.196'\n";
    folder.write("a.yaml", yaml);
    assert_eq!(folder.json("sectorcast cast a.yaml --at 0.25,0.25 --json")[0]["distance"], 1.25);
    folder.write("a.yaml", format!("{yaml}mode: scale"));
    folder.fails("sectorcast check a.yaml", 1, "no free cell");
}
