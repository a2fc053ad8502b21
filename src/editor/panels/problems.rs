//! The list of the map's problems. A click goes to the spot, and a misspelling can be fixed with a button.

use egui::{Button, Color32, RichText, ScrollArea, Ui};

use crate::editor::draft::{Address, Draft};
use crate::editor::workspace::Workspace;
use crate::geometry::Point;
use crate::map::{Code, Key, Problem};

/// Shows the list, and returns the position of the problem that was clicked, if it has one.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Option<Point> {
    let map = workspace.build.as_ref()?.map.clone();
    let mut problems: Vec<&Problem> = map.problems().iter().collect();
    problems.sort_by_key(|problem| !problem.is_error());
    if problems.is_empty() {
        ui.weak("No problems.");
    }
    let mut position = None;
    ScrollArea::both().auto_shrink(false).show_rows(
        ui,
        ui.spacing().interact_size.y,
        problems.len(),
        |ui, rows| {
            for problem in &problems[rows] {
                let address =
                    workspace.address_in_build(problem.file_index.unwrap_or(0), problem.path.clone());
                ui.horizontal(|ui| {
                    if let (Some(address), Some(meant)) = (&address, intended_name(problem))
                        && ui
                            .add_enabled(
                                !workspace.is_compiling(),
                                Button::new(format!("Change to {meant:?}")),
                            )
                            .clicked()
                    {
                        workspace.project.edit(|draft| respell(draft, address, problem.code, meant));
                    }
                    let line =
                        problem.line_and_column().map_or(String::new(), |(line, _)| format!(":{line}"));
                    let color = if problem.is_error() { Color32::LIGHT_RED } else { Color32::KHAKI };
                    let text = RichText::new(format!("{}{line}: {:.200}", problem.file(), problem.message()))
                        .color(color);
                    if ui.selectable_label(false, text).on_hover_text(problem.help()).clicked() {
                        position = problem.point().map(Point::from);
                        workspace.selection = Vec::from_iter(address.and_then(entry_around));
                    }
                });
            }
        },
    );
    position
}

/// Returns the entry of a top-level list that an address is in, or the player.
fn entry_around(mut address: Address) -> Option<Address> {
    let length = match &address.path.0[..] {
        [Key::Name(_), Key::Index(_), ..] => 2,
        [Key::Name(name), ..] if name == "player" => 1,
        _ => return None,
    };
    address.path.0.truncate(length);
    Some(address)
}

fn intended_name(problem: &Problem) -> Option<&str> {
    let meant = problem.help().strip_prefix("did you mean \"")?.strip_suffix("\"?")?;
    (matches!(problem.code, Code::UnknownKey | Code::UnknownName) && !meant.contains(['"', '\\']))
        .then_some(meant)
}

fn respell(draft: &mut Draft, address: &Address, code: Code, meant: &str) {
    let value = draft.get(address).clone();
    if code == Code::UnknownName && value.is_string() {
        draft.set(address, Some(meant.into()));
    } else if let Some((parent, _)) = address.split()
        && code == Code::UnknownKey
        && draft.get(&parent.key(meant)).is_null()
    {
        draft.set(address, None);
        draft.set(&parent.key(meant), Some(value));
    }
}
