//! The commands in the menus, with their keys.

use serde_json::Value;

use super::copying::{bounds_of, copy, make_prefab, paste};
use super::draft::Address;
use super::items::{Item, LISTS};
use super::motion::Motion;
use super::operations::{delete, move_entries, remove_corner};
use super::project::Project;
use super::workspace::{Request, Workspace};
use crate::geometry::{Point, Vector};
use crate::map::{parse_json, tidy_json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Save,
    Ask(Request),
    Undo,
    Redo,
    SelectAll,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    /// Moves the selection by this many steps of the grid.
    Nudge([f64; 2]),
    Turn(f64),
    Mirror,
    MakePrefab,
    OpenPrefab,
    ShowWholePlan,
    SwapViews,
    ShowHelp,
}

/// A command, with its label and its key.
pub type MenuEntry = (Command, &'static str, &'static str);

pub const MENUS: [(&str, &[MenuEntry]); 5] = [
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
            (Command::Cut, "Cut", "Ctrl+X"),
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
            (Command::OpenPrefab, "Edit the instance's prefab", "Ctrl+E"),
        ],
    ),
    (
        "View",
        &[
            (Command::ShowWholePlan, "Show the whole plan", "Home"),
            (Command::SwapViews, "Swap the plan and the 3D view", "F4"),
        ],
    ),
    ("Help", &[(Command::ShowHelp, "The mouse and the keys", "F1")]),
];

impl Command {
    pub fn run(self, workspace: &mut Workspace) {
        if let Err(message) = self.try_run(workspace) {
            workspace.say(message);
        }
    }

    fn try_run(self, workspace: &mut Workspace) -> Result<(), String> {
        let grid = workspace.grid();
        match self {
            Self::Save => {
                workspace.keeping_selection(Project::save)?;
                workspace.say("Saved.");
            }
            Self::Ask(request) => workspace.request = Some(request),
            Self::Undo if !workspace.keeping_selection(Project::undo) => {
                workspace.say("There is nothing to undo.")
            }
            Self::Redo if !workspace.keeping_selection(Project::redo) => {
                workspace.say("There is nothing to redo.")
            }
            Self::Undo | Self::Redo => {}
            Self::SelectAll => {
                workspace.selection = workspace.items.iter().map(|item| item.address.clone()).collect();
            }
            Self::Cut => {
                workspace.clipboard = tidy_json(&copy_selection(workspace)?);
                let mut entries = std::mem::take(&mut workspace.selection);
                entries.retain(|entry| LISTS.contains(&entry.kind()));
                workspace.project.edit(|draft| delete(draft, &entries));
            }
            Self::Copy => workspace.clipboard = tidy_json(&copy_selection(workspace)?),
            Self::Paste => {
                let fragment = parse_json(&workspace.clipboard).map_or(Value::Null, Value::from);
                paste_at(workspace, fragment, workspace.pointer)?;
            }
            Self::Duplicate => paste_at(workspace, copy_selection(workspace)?, None)?,
            Self::Delete if let Some(wall) = workspace.wall_of_selection() => delete_wall(workspace, wall)?,
            Self::Delete => {
                let entries = std::mem::take(&mut workspace.selection);
                workspace.project.edit(|draft| delete(draft, &entries));
            }
            Self::Nudge(steps) => {
                // The arrow keys go by the screen, however the instance of an open prefab is turned.
                let direction = workspace.placement().inverse().vector(steps.into()).map(f64::round);
                let mut entries = workspace.selection.clone();
                entries.extend(carried_openings(workspace));
                workspace
                    .project
                    .edit(|draft| move_entries(draft, &entries, Motion::shift(direction * grid)));
            }
            Self::Turn(degrees) => {
                move_selection(workspace, Motion { centre: pivot(workspace)?, degrees, ..Motion::default() });
            }
            Self::Mirror => {
                move_selection(
                    workspace,
                    Motion { centre: pivot(workspace)?, is_mirrored: true, ..Motion::default() },
                );
            }
            Self::MakePrefab if !workspace.open_prefabs.is_empty() => {
                return Err("Prefabs are made from the map itself. Press Esc to go back to it.".into());
            }
            Self::MakePrefab => {
                let origin = pivot(workspace)?;
                let Workspace { project, selection, target_file, .. } = workspace;
                let instance = project.edit(|draft| make_prefab(draft, *target_file, selection, origin));
                *selection = instance.into_iter().collect();
            }
            Self::OpenPrefab => workspace.open_prefab()?,
            Self::ShowWholePlan => workspace.layout.wants_whole_plan = true,
            Self::SwapViews => workspace.layout.is_view_large ^= true,
            Self::ShowHelp => workspace.layout.shows_help ^= true,
        }
        Ok(())
    }
}

const NOTHING_SELECTED: &str = "Select something first.";

/// Returns the point that the selection turns about. A point of the grid keeps the corners on the grid, and a single
/// marker turns where it stands.
fn pivot(workspace: &Workspace) -> Result<Point, &'static str> {
    let bounds = workspace.selection_bounds().ok_or(NOTHING_SELECTED)?;
    Ok(if bounds.min == bounds.max { bounds.min } else { workspace.on_grid(bounds.centre()) })
}

/// Returns the doors and windows that are in a wall of a selected room, and in no wall that stays behind.
fn carried_openings(workspace: &Workspace) -> Vec<Address> {
    let is_selected = |item: &Item| workspace.selection.contains(&item.address);
    let openings =
        workspace.items.iter().filter(|item| item.address.kind() == "openings" && !is_selected(item));
    let is_carried = |opening: &&Item| {
        let mut rooms =
            workspace.items.iter().filter(|room| room.has_wall_through(opening.handles[0])).peekable();
        rooms.peek().is_some() && rooms.all(is_selected)
    };
    openings.filter(is_carried).map(|opening| opening.address.clone()).collect()
}

/// Removes a wall by joining the one after it to the one before.
fn delete_wall(workspace: &mut Workspace, wall: usize) -> Result<(), &'static str> {
    let room = workspace.selected_items().find(|room| room.walls.len() > wall.max(3));
    let corner =
        room.ok_or("A room needs three walls. To delete the room, click inside it first.")?.walls[wall].b;
    workspace.selected_wall = None;
    workspace.project.edit(|draft| remove_corner(draft, &workspace.selection, corner));
    Ok(())
}

fn move_selection(workspace: &mut Workspace, motion: Motion) {
    workspace.project.edit(|draft| move_entries(draft, &workspace.selection, motion));
}

fn copy_selection(workspace: &Workspace) -> Result<Value, &'static str> {
    if !workspace.selection.iter().any(|entry| LISTS.contains(&entry.kind())) {
        return Err("Select something other than the start first.");
    }
    Ok(copy(workspace.project.draft(), &workspace.selection))
}

/// Pastes a fragment around a point, or else one step of the grid from where it was, and selects it.
fn paste_at(workspace: &mut Workspace, fragment: Value, centre: Option<Point>) -> Result<(), &'static str> {
    let bounds = bounds_of(&fragment).ok_or("There is no part of a map to paste.")?;
    let shift = match centre {
        Some(centre) => workspace.on_grid((centre - bounds.centre()).into()).coords,
        None => Vector::new(1.0, -1.0) * workspace.grid(),
    };
    let root = workspace.root();
    workspace.selection = workspace.project.edit(|draft| paste(draft, &root, fragment, shift));
    Ok(())
}
