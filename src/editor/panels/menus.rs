//! The menus, the row of tools and the status line, and the keys that stand for them.

use std::collections::BTreeSet;

use egui::{Button, Color32, ComboBox, DragValue, Event, Key, MenuBar, Ui};

use crate::editor::commands::{Command, MENUS};
use crate::editor::tools::{TOOLS, Tool};
use crate::editor::workspace::Workspace;
use crate::map::BUILT_IN;
use crate::map::load::built_in_prefabs;

const GRID_METRES: [f64; 6] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0];
/// Alternative shortcuts, each with the menu's shortcut that it stands for. The key that a Mac labels "delete" is Backspace.
const OTHER_KEYS: [(&str, &str); 2] = [("Backspace", "Delete"), ("Ctrl+Y", "Ctrl+Shift+Z")];
/// The name of the key that the menus' "Ctrl" stands for.
const COMMAND_KEY: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

/// Runs the commands and chooses the tools whose keys were pressed.
pub fn run_keys(ui: &Ui, workspace: &mut Workspace) {
    for event in ui.input(|input| input.events.clone()) {
        let Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
        let held = [(modifiers.command, "Ctrl+"), (modifiers.alt, "Alt+"), (modifiers.shift, "Shift+")];
        let pressed: String =
            held.into_iter().filter(|held| held.0).map(|held| held.1).chain([key.name()]).collect();
        let pressed =
            OTHER_KEYS.iter().find(|(other, _)| *other == pressed).map_or(&*pressed, |(_, usual)| usual);
        if let Some(&(command, ..)) = MENUS.iter().flat_map(|menu| menu.1).find(|entry| entry.2 == pressed) {
            run(command, workspace);
        } else if let Some(&(tool, ..)) = TOOLS.iter().find(|tool| tool.2 == pressed) {
            choose(tool, workspace);
        } else if key == Key::Escape {
            step_back(workspace);
        }
    }
}

/// Does the first of these that applies: closes the help, puts the tool down, deselects, or closes the open prefab.
fn step_back(workspace: &mut Workspace) {
    if workspace.layout.shows_help {
        workspace.layout.shows_help = false;
    } else if workspace.tool != Tool::Select || workspace.brush.is_some() {
        workspace.brush = None;
        choose(Tool::Select, workspace);
    } else if workspace.selection.is_empty() {
        workspace.close_prefab();
    } else {
        workspace.selection.clear();
    }
}

fn run(command: Command, workspace: &mut Workspace) {
    workspace.project.notice = None;
    command.run(workspace);
    workspace.refresh();
}

fn choose(tool: Tool, workspace: &mut Workspace) {
    workspace.project.notice = None;
    workspace.tool = tool;
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    MenuBar::new().ui(ui, |ui| {
        for (title, entries) in MENUS {
            ui.menu_button(title, |ui| {
                for &(command, label, keys) in entries {
                    if ui.add(Button::new(label).shortcut_text(keys.replace("Ctrl", COMMAND_KEY))).clicked() {
                        run(command, workspace);
                    }
                }
            });
        }
        ui.separator();
        show_options(ui, workspace);
    });
    ui.horizontal_wrapped(|ui| {
        for (tool, label, key, usage) in TOOLS {
            if ui
                .selectable_label(workspace.tool == tool, label)
                .on_hover_text(format!("{usage} ({key})"))
                .clicked()
            {
                choose(tool, workspace);
            }
        }
        show_choice(ui, workspace);
    });
}

fn show_options(ui: &mut Ui, workspace: &mut Workspace) {
    ui.menu_button(format!("Grid: {} m", workspace.grid_metres), |ui| {
        for metres in GRID_METRES {
            ui.radio_value(&mut workspace.grid_metres, metres, format!("{metres} m"));
        }
    });
    let mut is_filtered = workspace.storey.is_some();
    let mut height = workspace.storey.unwrap_or(workspace.metre());
    ui.checkbox(&mut is_filtered, "One storey")
        .on_hover_text("Shows and edits only what reaches the height that you choose. To add a storey, choose a height above the ceiling, and draw a room.");
    if is_filtered {
        ui.add(DragValue::new(&mut height).speed(0.05 * workspace.metre()).prefix("at height "));
    }
    if is_filtered.then_some(height) != workspace.storey {
        workspace.set_storey(is_filtered.then_some(height));
    }
    let files = workspace.project.included_files();
    if let Some(prefab) = workspace.open_prefabs.last() {
        ui.colored_label(
            Color32::ORANGE,
            format!("Editing the prefab {:?}, for all its instances", prefab.name),
        );
        if ui.button("Done").clicked() {
            workspace.close_prefab();
        }
    } else if files.len() > 1 {
        let name = |file: usize| workspace.project.path(file).display().to_string();
        ui.menu_button(format!("Add to: {}", name(workspace.target_file)), |ui| {
            for file in files {
                ui.radio_value(&mut workspace.target_file, file, name(file));
            }
        });
    }
}

/// Shows the list of kinds or of prefabs, if the current tool places one.
fn show_choice(ui: &mut Ui, workspace: &mut Workspace) {
    let (table, choice, mut names): (_, _, BTreeSet<&str>) = match workspace.tool {
        Tool::Thing => {
            ("kinds", &mut workspace.thing_kind, BUILT_IN.kinds.keys().map(String::as_str).collect())
        }
        Tool::Prefab => ("prefabs", &mut workspace.prefab, built_in_prefabs().collect()),
        _ => return,
    };
    names.extend(workspace.project.draft().names_in(table));
    // The files that a game includes in every level are not open in the editor.
    let document = workspace.build.as_ref().and_then(|build| build.map.source.document.as_ref());
    names.extend(
        document
            .iter()
            .filter(|_| table == "kinds")
            .flat_map(|document| document.kinds.keys())
            .map(String::as_str),
    );
    ComboBox::from_id_salt("choice").selected_text(&*choice).show_ui(ui, |ui| {
        for name in names {
            ui.selectable_value(choice, name.to_owned(), name);
        }
    });
}

pub fn show_status(ui: &mut Ui, workspace: &Workspace) {
    let usage = TOOLS.iter().find(|tool| tool.0 == workspace.tool).map_or("", |tool| tool.3);
    match &workspace.project.notice {
        Some(notice) => ui.colored_label(Color32::YELLOW, notice),
        None => {
            ui.label(format!("{usage} Right-drag pans, right-click moves the 3D view, and F1 tells more."))
        }
    };
}
