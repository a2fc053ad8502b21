//! Tests of what each kind of edit writes.

use serde_json::json;

use super::*;
use crate::editor::commands::Command;
use crate::editor::connections::{connect_trigger, link_walls};
use crate::editor::draft::{Draft, Entries};
use crate::editor::fixes::fixes_for;
use crate::editor::items::items_in;
use crate::editor::motion::Motion;
use crate::editor::operations::{move_corners, move_entries};
use crate::editor::tools::Tool;
use crate::geometry::{Point, Vector};

const ROOMS: &str = r#"{ "player": { "at": [1, 1] }, "sectors": [
  { "id": "hall", "outline": { "rect": [0, 0, 8, 6] } },
  { "id": "east", "outline": { "rect": [8, 2, 12, 4] } },
  { "id": "far", "outline": { "rect": [12, 2, 15, 4] } }
] }"#;

fn open(text: &str) -> (Sample, Workspace) {
    let sample = Sample::new(text);
    let workspace = Workspace::open(&sample.map()).unwrap();
    (sample, workspace)
}

fn rects(workspace: &Workspace) -> Value {
    (0..3).map(|index| workspace.project.draft().get(&sector(index))["outline"]["rect"].clone()).collect()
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
    let entries: Entries = items_in(project.draft(), &[0, 1].map(Address::of_file))
        .into_iter()
        .map(|item| item.address)
        .collect();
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
        project.edit(|draft| move_corners(draft, &[sector(0)].into(), corners, Vector::new(-1.0, 0.0)));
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
fn surfaces_keep_their_short_forms_until_they_need_more() {
    let sample = Sample::new(MAP);
    let mut project = Project::open(&sample.map()).unwrap();
    let [floor, ceiling] =
        ["floor", "ceiling"].map(|key| Surface { entry: sector(0), face: Face::Flat(key.into()) });
    let walls = wall_of(&sector(0), None);
    project.edit(|draft| {
        floor.raise(draft, 0.0, 0.1);
        floor.raise(draft, 0.0, 0.2);
        ceiling.paint(draft, "wood");
        ceiling.tilt(draft, 3.0, [Point::origin(), Point::new(8.0, 0.0)], 1.0);
        walls.paint(draft, "brick");
        walls.shift_texture(draft, "brick", Vector::new(0.1, 0.0));
        walls.brighten(draft, 1.0, -0.05);
    });
    let expected = json!({
        "id": "hall", "outline": { "rect": [0, 0, 8.0, 6] }, "floor": 0.3,
        "ceiling": { "material": "wood", "height": 3, "slope": { "from": [0, 0], "to": [8, 0], "rise": 1 } },
        "walls": { "material": { "material": "brick", "offset": [0.1, 0] } }, "light": 0.95,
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
fn a_duplicated_switch_opens_the_duplicated_door() {
    let sample = Sample::new(
        MAP.replace(r#""id": "hall","#, r#""id": "hall", "trigger": { "open": ["alcove", "other"] },"#),
    );
    let mut workspace = Workspace::open(&sample.map()).unwrap();
    workspace.selection = [sector(0), sector(1)].into();
    Command::Duplicate.run(&mut workspace);
    let [switch, door] = [2, 3].map(|index| workspace.project.draft().get(&sector(index)));
    assert_eq!(json!([switch["trigger"]["open"], door["id"]]), json!([["alcove-2", "other"], "alcove-2"]));
}

#[test]
fn a_dragged_wall_or_room_takes_the_corners_that_lie_on_it_unless_it_is_detached() {
    let (_sample, mut workspace) = open(ROOMS);
    drag(&mut workspace, [8.0, 5.0], [7.0, 5.6], DragKeys::default());
    assert_eq!(rects(&workspace), json!([[0, 0, 7, 6], [7, 2, 12, 4], [12, 2, 15, 4]]));
    workspace.project.undo();

    workspace.selection = [sector(2)].into();
    drag(&mut workspace, [13.0, 3.0], [15.0, 3.0], DragKeys::default());
    assert_eq!(rects(&workspace), json!([[0, 0, 8, 6], [8, 2, 14, 4], [14, 2, 17, 4]]));
    workspace.project.undo();

    drag(&mut workspace, [13.0, 3.0], [15.0, 3.0], DragKeys { detaches: true, bends: false });
    assert_eq!(rects(&workspace), json!([[0, 0, 8, 6], [8, 2, 12, 4], [14, 2, 17, 4]]));
}

#[test]
fn a_door_closes_only_its_own_wall() {
    let (_sample, mut workspace) = open(ROOMS);
    workspace.tool = Tool::Door;
    workspace.use_tool(&[Point::new(8.0, 3.0)]);
    assert_eq!(workspace.project.snapshot().compile(None).problems(), []);
    let world = world_of(&workspace.project);
    let distance = |angle: f64| {
        let mut pose = world.clone();
        pose.place(&crate::Pose { at: Some([10.0, 2.1]), angle: Some(angle), ..Default::default() }).unwrap();
        pose.cast(&pose.camera(), 1)[0].distance
    };
    assert_eq!([180.0, 0.0].map(distance), [2.0, 5.0]);
}

#[test]
fn turns_of_the_wheel_in_one_gesture_are_undone_together() {
    let (sample, mut workspace) = open(ROOMS);
    let floor = Surface { entry: sector(0), face: Face::Flat("floor".into()) };
    let project = &mut workspace.project;
    project.edit(|draft| floor.raise(draft, 0.0, 0.5));
    for _ in 0..3 {
        project.extend_edit(|draft| floor.raise(draft, 0.0, 0.25));
    }
    assert!(project.undo() && !project.is_modified() && !project.undo());
    assert!(project.redo());
    project.save().unwrap();
    assert_eq!(sample.texts()[0], ROOMS.replace("8, 6] }", "8, 6] }, \"floor\": 1.25"));
}

#[test]
fn the_section_of_a_wall_that_has_its_own_texture_is_the_one_that_changes() {
    let upper = r#"{ "at": [8, 2], "upper": { "material": "wood", "offset": [1, 2] } }"#;
    let (_sample, mut workspace) = open(&MAP.replace("[[8, 2],", &format!("[{upper},")));
    let wall = wall_of(&sector(1), Some(0));
    let mut edit = |change: &dyn Fn(&mut Draft)| {
        workspace.project.edit(change);
        workspace.project.draft().get(&sector(1))["outline"][0]["upper"].clone()
    };
    assert_eq!(
        edit(&|draft| wall.shift_texture(draft, "wood", Vector::x())),
        json!({ "material": "wood", "offset": [2, 2] })
    );
    assert_eq!(
        edit(&|draft| _ = wall.align(draft, "wood")),
        json!({ "material": "wood", "anchor": "floor" })
    );
    assert_eq!(edit(&|draft| wall.paint(draft, "metal")), json!({ "material": "metal", "anchor": "floor" }));
}

#[test]
fn a_new_prefab_keeps_its_triggers_working_and_can_be_edited_where_an_instance_stands() {
    let text = ROOMS
        .replace(r#""east","#, r#""east", "door": true,"#)
        .replace(r#""hall","#, r#""hall", "trigger": { "open": "east" },"#);
    let (_sample, mut workspace) = open(&text);
    workspace.selection = [sector(1)].into();
    Command::MakePrefab.run(&mut workspace);
    assert_eq!(workspace.project.draft().get(&sector(0))["trigger"]["open"], "part/east");
    world_of(&workspace.project);

    workspace.refresh();
    for command in [
        Command::Turn(90.0),
        Command::Mirror,
        Command::OpenPrefab,
        Command::SelectAll,
        Command::Nudge([1.0, 0.0]),
    ] {
        command.run(&mut workspace);
        workspace.refresh();
    }
    let centre = workspace.placement().apply(workspace.selection_bounds().unwrap().centre());
    assert!(workspace.items.len() == 1 && (centre - Point::new(10.5, 3.0)).norm() < 1e-9, "{centre}");
}

#[test]
fn what_is_copied_is_json_that_pastes_around_the_pointer() {
    let (_sample, mut workspace) = open(ROOMS);
    workspace.selection = [sector(1)].into();
    Command::Cut.run(&mut workspace);
    assert_eq!(value_of(&workspace.clipboard)["sectors"][0]["id"], "east");
    workspace.pointer = Some(Point::new(-2.1, 1.0));
    Command::Paste.run(&mut workspace);
    assert_eq!(rects(&workspace)[2], json!([-4, 0, 0, 2]));
    for text in ["", "hello", "[1]", r#"{ "sectors": [1, null], "things": 2 }"#] {
        workspace.clipboard = text.into();
        let revision = workspace.project.revision;
        Command::Paste.run(&mut workspace);
        assert_eq!(workspace.project.revision, revision);
    }
}

#[test]
fn each_mechanical_fix_removes_its_problem() {
    let mistakes = [
        ("unknown-key", r#""id": "far","#, r#""id": "far", "celing": 4,"#),
        ("unknown-name", r#""id": "far","#, r#""id": "far", "walls": "brik","#),
        ("repeated-id", r#""far""#, r#""east""#),
        ("overlap", "[12, 2, 15, 4]", "[11, 3, 15, 5]"),
        ("almost-touches", "[12, 2, 15, 4]", "[12.02, 2, 15, 4]"),
        ("unreachable", "[12, 2, 15, 4]", "[13, 2, 15, 4]"),
        ("unused-material", r#""sectors""#, r#""materials": { "a": { "texture": "wood" } }, "sectors""#),
        ("bad-opening", "4] } }\n]", r#"4] }, "enclosed": true }], "openings": [{ "at": [12.2, 3] }]"#),
    ];
    for (code, right, wrong) in mistakes {
        let (_sample, mut workspace) = open(&ROOMS.replace(right, wrong));
        let map = workspace.project.snapshot().compile(None);
        let problem = map.problems().iter().find(|problem| problem.code() == code).expect(code);
        let address = workspace.address_in(&map, 0, problem.path.clone()).unwrap();
        let fixes = fixes_for(workspace.project.draft(), problem, &address);
        workspace.project.edit(|draft| fixes.first().expect(code).apply(draft));
        assert_eq!(workspace.project.snapshot().compile(None).problems(), [], "{code}");
    }
}

#[test]
fn undo_keeps_the_same_entry_selected() {
    let (_sample, mut workspace) = open(ROOMS);
    workspace.selection = [sector(0)].into();
    Command::Delete.run(&mut workspace);
    workspace.selection = [sector(0)].into();
    Command::Undo.run(&mut workspace);
    assert_eq!(workspace.selection, Entries::from([sector(1)]));
}

#[test]
fn a_room_over_a_ceiling_is_a_storey_that_a_stair_reaches_and_things_stand_on() {
    let (_sample, mut workspace) = open(ROOMS);
    let steps = [
        (Some(4.0), Tool::Room, [[0.0, 0.0], [8.0, 6.0]]),
        (Some(4.0), Tool::Thing, [[7.0, 5.0]; 2]),
        (None, Tool::Stair, [[2.0, 1.0], [7.0, 1.0]]),
    ];
    for (storey, tool, points) in steps {
        workspace.refresh();
        while workspace.is_compiling() {
            workspace.take_builds();
            std::thread::yield_now();
        }
        workspace.set_storey(storey);
        workspace.refresh();
        workspace.tool = tool;
        workspace.use_tool(&points.map(Point::from));
    }
    assert_eq!(workspace.project.snapshot().compile(None).problems(), []);
    let mut world = world_of(&workspace.project);
    for _ in 0..120 {
        world.tick(&crate::Input { forward: 1.0, ..Default::default() });
    }
    assert_eq!([world.player_position()[2], world.things().next().unwrap().at[2]], [3.25; 2]);
}
