//! The commands in the menus, with their keys.

use super::motion::Motion;
use super::operations::{copy, delete, make_prefab, move_entries, paste};
use super::workspace::{Request, Workspace};
use crate::geometry::Vector;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Save,
    Ask(Request),
    Undo,
    Redo,
    SelectAll,
    Copy,
    Paste,
    Duplicate,
    Delete,
    /// Moves the selection by this many steps of the grid.
    Nudge([f64; 2]),
    Turn(f64),
    Mirror,
    MakePrefab,
}

/// A command, with its label and its key.
pub type MenuEntry = (Command, &'static str, &'static str);

pub const MENUS: [(&str, &[MenuEntry]); 3] = [
    (
        "File",
        &[
            (Command::Save, "Save", "Ctrl+S"),
            (Command::Ask(Request::Play), "Play from here", "F5"),
            (Command::Ask(Request::Quit), "Quit", "Ctrl+Q"),
        ],
    ),
    (
        "Edit",
        &[
            (Command::Undo, "Undo", "Ctrl+Z"),
            (Command::Redo, "Redo", "Ctrl+Shift+Z"),
            (Command::SelectAll, "Select all", "Ctrl+A"),
            (Command::Copy, "Copy", "Ctrl+C"),
            (Command::Paste, "Paste", "Ctrl+V"),
            (Command::Duplicate, "Duplicate", "Ctrl+D"),
            (Command::Delete, "Delete", "Delete"),
        ],
    ),
    (
        "Arrange",
        &[
            (Command::Nudge([-1.0, 0.0]), "Move west", "Left"),
            (Command::Nudge([1.0, 0.0]), "Move east", "Right"),
            (Command::Nudge([0.0, 1.0]), "Move north", "Up"),
            (Command::Nudge([0.0, -1.0]), "Move south", "Down"),
            (Command::Turn(90.0), "Turn 90° left", "Ctrl+R"),
            (Command::Turn(15.0), "Turn 15° left", "Ctrl+Shift+R"),
            (Command::Mirror, "Mirror", "Ctrl+M"),
            (Command::MakePrefab, "Make a prefab", "Ctrl+G"),
        ],
    ),
];

impl Command {
    pub fn run(self, workspace: &mut Workspace) {
        let bounds = workspace.selection_bounds();
        // Turning about a point of the grid keeps the corners on the grid. A single marker turns where it stands.
        let centre = bounds.map(|bounds| {
            if bounds.min == bounds.max { bounds.min } else { workspace.on_grid(bounds.centre()) }
        });
        let centre = centre.unwrap_or_default();
        let grid = workspace.grid();
        let Workspace { project, selection, clipboard, target_file, .. } = workspace;
        let mut move_selection = |motion| project.edit(|draft| move_entries(draft, selection, motion));
        match self {
            Self::Nudge(steps) => move_selection(Motion::shift(Vector::from(steps) * grid)),
            Self::Turn(degrees) => move_selection(Motion { centre, degrees, ..Motion::default() }),
            Self::Mirror => move_selection(Motion { centre, is_mirrored: true, ..Motion::default() }),
            Self::Save => {
                project.notice = Some(project.save().map_or_else(|error| error, |()| "Saved.".into()))
            }
            Self::Ask(request) => workspace.request = Some(request),
            Self::Undo if !project.undo() => workspace.say("There is nothing to undo."),
            Self::Redo if !project.redo() => workspace.say("There is nothing to redo."),
            Self::Undo | Self::Redo => {}
            Self::SelectAll => *selection = workspace.items.iter().map(|item| item.address.clone()).collect(),
            Self::Copy => *clipboard = copy(project.draft(), selection),
            Self::Paste | Self::Duplicate => {
                let entries =
                    if self == Self::Paste { clipboard.clone() } else { copy(project.draft(), selection) };
                *selection =
                    project.edit(|draft| paste(draft, *target_file, entries, Vector::new(grid, -grid)));
            }
            Self::Delete => project.edit(|draft| delete(draft, &std::mem::take(selection))),
            Self::MakePrefab => {
                let instance = project.edit(|draft| make_prefab(draft, *target_file, selection, centre));
                *selection = Vec::from_iter(instance);
            }
        }
    }
}
