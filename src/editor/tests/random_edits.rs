//! The property test of whole sequences of edits.

use fastrand::Rng;

use super::*;
use crate::editor::commands::Command;
use crate::editor::draft::Entries;
use crate::editor::items::{Item, items_in};
use crate::editor::operations::{bend_wall, split_wall};
use crate::editor::tools::TOOLS;
use crate::geometry::Point;
use crate::map::patch::comments;

fn edit_at_random(workspace: &mut Workspace, random: &mut Rng) {
    let [a, b, c] = [0, 1, 2].map(|_| Point::new(random.f64(), random.f64()) * 12.0);
    let entries: Entries = workspace.items.iter().map(|item| item.address.clone()).collect();
    workspace.selection = entries.iter().filter(|_| random.u8(..4) == 0).cloned().collect();
    workspace.target_file = random.usize(..2);
    let shapes: Vec<&Item> = workspace.items.iter().filter(|item| !item.is_marker()).collect();
    let shape = random.choice(shapes).map(|item| (item.address.clone(), item.walls[0]));
    let project = &mut workspace.project;
    match (random.u8(..8), shape) {
        (0, Some((_, wall))) => {
            let keys = DragKeys { bends: random.u8(..4) == 0, detaches: random.bool() };
            drag(workspace, wall.at(random.choice([0.0, 0.5]).unwrap()).into(), a.into(), keys);
        }
        (1, Some((entry, wall))) => project.edit(|draft| split_wall(draft, &entry, 0, wall.at(0.4))),
        (2, Some((_, wall))) => project.edit(|draft| bend_wall(draft, &entries, [wall.a, wall.b], a)),
        (3, Some((entry, _))) => project.edit(|draft| {
            let surface = Surface { entry, face: Face::Flat("floor".into()) };
            surface.raise(draft, 0.0, 0.1);
            surface.paint(draft, "wood");
            surface.tilt(draft, 0.0, [a, b], 0.1);
            surface.brighten(draft, 0.5, 0.1);
            let wall = wall_of(&surface.entry, Some(0));
            wall.paint(draft, "brick");
            wall.shift_texture(draft, "brick", c.coords);
            wall.align(draft, "brick");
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
    workspace.items = items_in(workspace.project.draft(), &[0, 1].map(Address::of_file));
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
