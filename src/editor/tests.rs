//! Tests of the editing operations, which need no window.

use std::path::PathBuf;

use fastrand::Rng;
use serde_json::{Value, json};

use super::commands::Command;
use super::connections::{connect_trigger, link_walls};
use super::draft::Address;
use super::images::add_image;
use super::items::{Item, items_in};
use super::motion::Motion;
use super::operations::{bend_wall, move_corners, move_entries, split_wall};
use super::patch::{comments, patched};
use super::project::Project;
use super::surfaces::Surface;
use super::tools::{TOOLS, Tool};
use super::workspace::Workspace;
use crate::geometry::{Point, Vector};
use crate::map::{Key, parse_json};
use crate::{Map, OpenOptions, World};

const MAP: &str = r#"// A map, with é in it.
{
	"include": "parts/more.json", /* beside */
	"player": {"at":[1,1]},
	"sectors": [
		// The hall.
		{ "id": "hall", "outline": { "rect": [0, 0, 8.0, 6] } }, // Its end.
		{ "id": "alcove", "outline": [[8, 2], { "at": [12, 2], "arc": 40 }, [12, 4], [8, 4],],
		  "floor": { "height": 0.25, "slope": { "from": [8, 0], "to": [12, 0], "rise": 3e-1 } } } // The last.
	]
}
"#;
const PART: &str = r#"{ "things": [ /* none yet */ ], "instances": [{ "prefab": "stair", "at": [2, 4], "angle": 10, "height": 1 }],
  "slabs": [{ "outline": { "circle": [5, 2], "radius": 1, "slice": [0, 100] }, "top": 1, "repeat": { "count": 2, "move": [1, 1] } }] }"#;

/// A folder with a map and a file that it includes.
struct Sample(tempfile::TempDir);

impl Sample {
    fn new(map: impl AsRef<[u8]>) -> Self {
        let sample = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(sample.0.path().join("parts")).unwrap();
        std::fs::write(sample.map(), map).unwrap();
        std::fs::write(sample.part(), PART).unwrap();
        sample
    }

    fn map(&self) -> PathBuf {
        self.0.path().join("map.json")
    }

    fn part(&self) -> PathBuf {
        self.0.path().join("parts/more.json")
    }

    fn texts(&self) -> [String; 2] {
        [self.map(), self.part()].map(|path| std::fs::read_to_string(path).unwrap())
    }
}

fn sector(index: usize) -> Address {
    Address::default().key("sectors").index(index)
}

fn value_of(text: &str) -> Value {
    parse_json(text).unwrap_or_else(|problem| panic!("{}\n{text}", problem.message())).into()
}

fn world_of(project: &Project) -> World {
    let snapshot = project.snapshot();
    let options = OpenOptions { files: snapshot.file_source(), ..OpenOptions::default() };
    World::new(&Map::open_with(snapshot.path(), &options)).unwrap()
}

#[test]
fn a_patch_changes_only_what_differs_and_lays_out_new_entries_like_their_neighbours() {
    let cases = [
        (
            "{ \"a\": 1.0, \"b\": [1e1,2] }",
            json!({ "a": 1, "b": [10, 2.5] }),
            "{ \"a\": 1.0, \"b\": [1e1,2.5] }",
        ),
        ("{ \"a\": 1, \"b\": 2 }", json!({ "a": 1 }), "{ \"a\": 1 }"),
        ("{ \"a\": 1, \"b\": 2 }", json!({ "b": 2, "c": 3 }), "{ \"b\": 2, \"c\": 3 }"),
        ("[1, 2, 3]", json!([2]), "[2]"),
        ("[\r\n\t1 // one\r\n]", json!([1, 2]), "[\r\n\t1, // one\r\n\t2\r\n]"),
        ("[\n  1,\n  // two\n  2,\n  3,\n]", json!([1, 3, 4]), "[\n  1,\n  // two\n  3,\n  4,\n]"),
        (
            "{\n  \"a\": []\n}",
            json!({ "a": [{ "x": 1 }], "b": [{ "y": 2 }] }),
            "{\n  \"a\": [\n    { \"x\": 1 }\n  ],\n  \"b\": [\n    { \"y\": 2 }\n  ]\n}",
        ),
        ("[{ /* kept */ \"rect\": 1 }]", json!([[1, 2]]), "[/* kept */ [1, 2]]"),
    ];
    for (before, value, after) in cases {
        assert_eq!(patched(before, &value).unwrap(), after);
    }
}

fn random_value(random: &mut Rng, depth: u32) -> Value {
    let count = random.usize(..4);
    match random.u32(..if depth == 0 { 2 } else { 5 }) {
        0 => random.u8(..3).into(),
        1 => "a // \"é\"".into(),
        2 => {
            (0..count).map(|_| (random.char('a'..'e').to_string(), random_value(random, depth - 1))).collect()
        }
        _ => (0..count).map(|_| random_value(random, depth - 1)).collect(),
    }
}

/// Writes a value with random spaces, line ends, comments and trailing commas.
fn untidy_text(random: &mut Rng, value: &Value) -> String {
    let gap = |random: &mut Rng| ["", "", " ", "\n  ", " // c\n", "/* c */", "\r\n\t"][random.usize(..7)];
    let (members, [open, close]): (Vec<String>, _) = match value {
        Value::Array(items) => (items.iter().map(|item| untidy_text(random, item)).collect(), ["[", "]"]),
        Value::Object(keys) => (
            keys.iter()
                .map(|(key, item)| format!("{}{key:?}:{}", gap(random), untidy_text(random, item)))
                .collect(),
            ["{", "}"],
        ),
        _ => (vec![value.to_string()], ["", ""]),
    };
    let comma = if !open.is_empty() && !members.is_empty() && random.bool() { "," } else { "" };
    format!("{}{open}{}{comma}{}{close}{}", gap(random), members.join(","), gap(random), gap(random))
}

#[test]
fn any_text_can_be_patched_to_any_value() {
    let mut random = Rng::with_seed(1);
    for _ in 0..20_000 {
        let [old, new] = [0, 1].map(|_| random_value(&mut random, 3));
        let text = untidy_text(&mut random, &old);
        assert_eq!(patched(&text, &old).unwrap(), text);
        assert_eq!(value_of(&patched(&text, &new).unwrap()), new, "{text}");
    }
}

fn edit_at_random(workspace: &mut Workspace, random: &mut Rng) {
    let [a, b, c] = [0, 1, 2].map(|_| Point::new(random.f64(), random.f64()) * 12.0);
    let entries: Vec<Address> = workspace.items.iter().map(|item| item.address.clone()).collect();
    workspace.selection = entries.iter().filter(|_| random.u8(..4) == 0).cloned().collect();
    workspace.target_file = random.usize(..2);
    let shapes: Vec<&Item> = workspace.items.iter().filter(|item| !item.is_marker()).collect();
    let shape = random.choice(shapes).map(|item| (item.address.clone(), item.walls[0]));
    let project = &mut workspace.project;
    match (random.u8(..8), shape) {
        (0, Some((_, wall))) => project.edit(|draft| move_corners(draft, &entries, &[wall.a], a.coords)),
        (1, Some((entry, wall))) => project.edit(|draft| split_wall(draft, &entry, 0, wall.at(0.4))),
        (2, Some((_, wall))) => project.edit(|draft| bend_wall(draft, &entries, [wall.a, wall.b], a)),
        (3, Some((entry, _))) => project.edit(|draft| {
            let surface = Surface { entry, part: vec![Key::Name("floor".into())] };
            surface.raise(draft, 0.0, 0.1);
            surface.paint(draft, "wood");
            surface.tilt(draft, 0.0, [a, b], 0.1);
            surface.brighten(draft, 0.5, 0.1);
            surface.nudge(draft, c.coords);
        }),
        (4 | 5, _) => {
            workspace.tool = random.choice(TOOLS).unwrap().0;
            workspace.use_tool(&[a, b, c]);
        }
        _ => {
            use Command::{Copy, Delete, Duplicate, MakePrefab, Mirror, Nudge, Paste, Redo, Turn, Undo};
            let commands = [
                Copy,
                Delete,
                Duplicate,
                MakePrefab,
                Mirror,
                Nudge([1.0, 0.0]),
                Paste,
                Redo,
                Turn(15.0),
                Undo,
            ];
            random.choice(commands).unwrap().run(workspace);
        }
    }
    workspace.items = items_in(workspace.project.draft(), &[0, 1]);
}

#[test]
fn any_edits_leave_valid_json_with_its_comments_and_undoing_them_restores_every_byte() {
    let mut random = Rng::with_seed(2);
    for round in 0..40 {
        let sample = Sample::new(if round % 2 == 0 { MAP.to_owned() } else { MAP.replace('\n', "\r\n") });
        let original = sample.texts();
        let mut workspace = Workspace::open(&sample.map()).unwrap();
        for _ in 0..25 {
            edit_at_random(&mut workspace, &mut random);
            workspace.project.save().unwrap();
            for (text, original) in sample.texts().iter().zip(&original) {
                assert!(value_of(text).is_object());
                assert!(comments(text).eq(comments(original)), "{text}");
                assert_eq!(
                    text.matches('\r').count(),
                    if original.contains('\r') { text.matches('\n').count() } else { 0 }
                );
            }
        }
        assert_ne!(sample.texts(), original);
        while workspace.project.undo() {}
        workspace.project.save().unwrap();
        assert_eq!(sample.texts(), original);
    }
}

#[test]
fn a_map_that_is_turned_and_mirrored_has_the_same_shape() {
    let sample = Sample::new(MAP);
    let mut project = Project::open(&sample.map()).unwrap();
    let distances = |project: &Project, handedness: f64| -> Vec<f64> {
        let world = world_of(project);
        let distance = |step: u32| {
            let mut camera = world.camera();
            camera.angle += handedness * (f64::from(step % 90) + 0.3);
            camera.pitch = -3.0 * f64::from(step / 90) - 4.0;
            world.cast(&camera, 1)[0].distance
        };
        (0..720).map(distance).collect()
    };
    let before = distances(&project, 1.0);
    let entries: Vec<Address> =
        items_in(project.draft(), &[0, 1]).into_iter().map(|item| item.address).collect();
    let motion = Motion {
        centre: Point::new(3.0, 1.0),
        is_mirrored: true,
        degrees: 90.0,
        shift: Vector::new(0.5, 7.0),
    };
    project.edit(|draft| move_entries(draft, &entries, motion));
    assert!(
        before.iter().zip(distances(&project, -1.0)).all(|(before, after)| (before - after).abs() < 1e-6)
    );
    assert!(project.draft().get(&sector(0))["outline"]["rect"].is_array());
}

#[test]
fn a_rect_stays_one_when_a_wall_moves_and_becomes_corners_when_one_corner_does() {
    let sample = Sample::new(MAP);
    let mut project = Project::open(&sample.map()).unwrap();
    let west = [Point::new(0.0, 0.0), Point::new(0.0, 6.0)];
    for (corners, outline) in
        [(&west[..], r#"{ "rect": [-1, 0, 8.0, 6] }"#), (&west[..1], "[[-1, 0], [8, 0], [8, 6], [0, 6]]")]
    {
        project.edit(|draft| move_corners(draft, &[sector(0)], corners, Vector::new(-1.0, 0.0)));
        project.save().unwrap();
        assert_eq!(sample.texts()[0], MAP.replace(r#"{ "rect": [0, 0, 8.0, 6] }"#, outline));
        project.undo();
    }
}

#[test]
fn a_room_that_is_drawn_across_another_is_trimmed_and_one_inside_it_is_not() {
    let sample = Sample::new(MAP);
    let mut workspace = Workspace::open(&sample.map()).unwrap();
    workspace.tool = Tool::Room;
    workspace.use_tool(&[Point::new(-3.0, 1.0), Point::new(0.5, 3.0)]);
    workspace.use_tool(&[Point::new(6.0, 5.0), Point::new(8.0, 6.0)]);
    assert_eq!(
        [2, 3].map(|index| workspace.project.draft().get(&sector(index))["trim"] == true),
        [true, false]
    );
    world_of(&workspace.project);
}

#[test]
fn saving_keeps_the_encoding() {
    let encoders: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.as_bytes().into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encoders {
        let sample = Sample::new(encode(&format!("\u{feff}{MAP}")));
        let mut project = Project::open(&sample.map()).unwrap();
        project.edit(|draft| draft.set(&sector(0).key("id"), Some("salle à manger".into())));
        project.save().unwrap();
        let expected = format!("\u{feff}{}", MAP.replace("\"hall\"", "\"salle à manger\""));
        assert_eq!(std::fs::read(sample.map()).unwrap(), encode(&expected));
    }
}

#[test]
fn neither_side_loses_work_to_an_outside_save_or_to_a_crash() {
    let sample = Sample::new(MAP);
    let id = |project: &Project| project.draft().get(&sector(0))["id"].clone();
    let mut project = Project::open(&sample.map()).unwrap();
    project.edit(|draft| draft.set(&sector(0).key("id"), Some("mine".into())));
    std::fs::write(sample.map(), MAP.replace("\"hall\"", "\"theirs\"")).unwrap();
    assert!(project.save().is_err() && sample.texts()[0].contains("theirs") && id(&project) == "theirs");
    assert!(std::fs::read_to_string(sample.0.path().join("map.json.1.bak")).unwrap().contains("mine"));
    assert!(project.undo() && id(&project) == "mine");

    // The project is dropped without being saved or discarded, as in a crash.
    let mut project = Project::open(&sample.map()).unwrap();
    assert!(id(&project) == "mine" && project.is_modified());
    project.discard();
    assert!(project.undo() && id(&project) == "theirs");
    assert!(!Project::open(&sample.map()).unwrap().is_modified());
}

#[test]
fn a_file_with_a_syntax_error_is_never_changed() {
    let sample = Sample::new("{ \"sectors\": [ oops");
    let mut workspace = Workspace::open(&sample.map()).unwrap();
    workspace.use_tool(&[Point::origin(), Point::new(1.0, 1.0)]);
    assert!(!workspace.project.is_modified() && workspace.project.notice.is_some());
}

#[test]
fn surfaces_keep_their_short_forms_until_they_need_more() {
    let sample = Sample::new(MAP);
    let mut project = Project::open(&sample.map()).unwrap();
    let [floor, ceiling, walls] = ["floor", "ceiling", "outline"]
        .map(|key| Surface { entry: sector(0), part: vec![Key::Name(key.into())] });
    project.edit(|draft| {
        floor.raise(draft, 0.0, 0.1);
        floor.raise(draft, 0.0, 0.2);
        ceiling.paint(draft, "wood");
        ceiling.tilt(draft, 3.0, [Point::origin(), Point::new(8.0, 0.0)], 1.0);
        walls.paint(draft, "brick");
        walls.nudge(draft, Vector::new(0.1, 0.0));
        walls.brighten(draft, 1.0, -0.05);
    });
    let expected = json!({
        "id": "hall", "outline": { "rect": [0, 0, 8.0, 6] }, "floor": 0.3,
        "ceiling": { "material": "wood", "height": 3, "slope": { "from": [0, 0], "to": [8, 0], "rise": 1 } },
        "walls": { "material": "brick", "offset": [0.1, 0] }, "light": 0.95,
    });
    assert_eq!(*project.draft().get(&sector(0)), expected);
    world_of(&project);
}

#[test]
fn a_connected_trigger_opens_its_door_and_linked_walls_lead_to_each_other() {
    let sample = Sample::new(MAP.replace(r#""id": "alcove","#, r#""door": true,"#));
    let mut project = Project::open(&sample.map()).unwrap();
    assert!(
        project.edit(|draft| connect_trigger(draft, &sector(1), &sector(0))).is_err()
            && !project.is_modified()
    );
    project.edit(|draft| connect_trigger(draft, &sector(0), &sector(1))).unwrap();
    assert_eq!(project.draft().get(&sector(0))["trigger"]["open"], project.draft().get(&sector(1))["id"]);
    project.edit(|draft| link_walls(draft, (&sector(0), 0), (&sector(0), 2))).unwrap();
    let world = world_of(&project);
    let camera = crate::Camera { angle: 270.0, pitch: -10.0, ..world.camera() };
    assert_eq!(world.cast(&camera, 1)[0].hit, crate::Hit::Floor);
}

#[test]
fn a_dropped_image_is_copied_beside_the_map_and_never_over_another() {
    let sample = Sample::new(MAP);
    let mut project = Project::open(&sample.map()).unwrap();
    let image = sample.part().with_file_name("brick.png");
    image::RgbImage::new(2, 2).save(&image).unwrap();
    assert_eq!(add_image(&mut project, 0, &image).unwrap(), "brick-2");
    project.edit(|draft| draft.set(&sector(0).key("walls"), Some("brick-2".into())));
    world_of(&project);
    image::RgbImage::new(3, 3).save(&image).unwrap();
    assert!(
        add_image(&mut project, 0, &image).is_err() && add_image(&mut project, 0, &sample.part()).is_err()
    );
    assert_eq!(image::open(sample.map().with_file_name("brick.png")).unwrap().width(), 2);
}

#[test]
fn work_from_before_a_crash_does_not_replace_a_newer_file() {
    let sample = Sample::new(MAP);
    Project::open(&sample.map()).unwrap().edit(|draft| draft.set(&sector(0).key("id"), Some("mine".into())));
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(5);
    std::fs::File::options().write(true).open(sample.map()).unwrap().set_modified(later).unwrap();
    let project = Project::open(&sample.map()).unwrap();
    assert!(!project.is_modified() && project.notice.unwrap().contains("map.json.1.bak"));
    assert!(std::fs::read_to_string(sample.0.path().join("map.json.1.bak")).unwrap().contains("mine"));
}

#[test]
fn a_duplicated_switch_opens_the_duplicated_door() {
    let sample = Sample::new(
        MAP.replace(r#""id": "hall","#, r#""id": "hall", "trigger": { "open": ["alcove", "other"] },"#),
    );
    let mut workspace = Workspace::open(&sample.map()).unwrap();
    workspace.selection = vec![sector(0), sector(1)];
    Command::Duplicate.run(&mut workspace);
    let [switch, door] = [2, 3].map(|index| workspace.project.draft().get(&sector(index)));
    assert_eq!(json!([switch["trigger"]["open"], door["id"]]), json!([["alcove-2", "other"], "alcove-2"]));
}
