//! The list of the map's problems. A click goes to the spot, and buttons apply the mechanical fixes.

use egui::{Button, Color32, RichText, ScrollArea, Ui};

use crate::editor::fixes::{entry_around, fixes_for};
use crate::editor::workspace::Workspace;
use crate::geometry::Point;
use crate::map::Problem;

/// Shows the list, and returns the position of the problem that was clicked, if it has one.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Option<Point> {
    let build = workspace.checked_build.clone()?;
    let mut problems: Vec<&Problem> = build.map.problems().iter().collect();
    problems.sort_by_key(|problem| !problem.is_error());
    if workspace.items.is_empty() && matches!(problems[..], [only] if only.path() == "sectors") {
        ui.label(
            "The map is empty. Drag on the plan to draw its first room. F1 lists what the mouse can do.",
        );
        return None;
    }
    if problems.is_empty() {
        ui.weak("No problems.");
    }
    let mut position = None;
    let row_height = ui.spacing().interact_size.y;
    ScrollArea::both().auto_shrink(false).show_rows(ui, row_height, problems.len(), |ui, rows| {
        for problem in &problems[rows] {
            let address =
                workspace.address_in(&build.map, problem.file_index.unwrap_or(0), problem.path.clone());
            let fixes =
                address.as_ref().map(|address| fixes_for(workspace.project.draft(), problem, address));
            ui.horizontal(|ui| {
                for fix in fixes.unwrap_or_default() {
                    if ui.add_enabled(!workspace.is_compiling(), Button::new(&fix.label)).clicked() {
                        workspace.project.edit(|draft| fix.apply(draft));
                    }
                }
                let line = problem.line_and_column().map_or(String::new(), |(line, _)| format!(":{line}"));
                let color = if problem.is_error() { Color32::LIGHT_RED } else { Color32::KHAKI };
                let text = RichText::new(format!("{}{line}: {:.200}", problem.file(), problem.message()))
                    .color(color);
                if ui.selectable_label(false, text).on_hover_text(problem.help()).clicked() {
                    workspace.selection = address.as_ref().and_then(entry_around).into_iter().collect();
                    let middle = workspace
                        .selection_bounds()
                        .map(|bounds| workspace.placement().apply(bounds.centre()));
                    position = problem.point().map(Point::from).or(middle);
                    workspace.say(format!("To fix it: {}", problem.help()));
                }
            });
        }
    });
    position
}
