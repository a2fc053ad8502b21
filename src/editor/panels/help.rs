//! The window that lists the gestures, which no menu can show.

use egui::{Align2, Grid, Ui, Window};

const GESTURES: [(&str, &[(&str, &str)]); 2] = [
    (
        "On the plan",
        &[
            ("wheel; right-drag", "zoom; pan"),
            ("right-click", "move the 3D view there"),
            ("click; Shift+click; drag a box", "select. Click again for the next of several equal shapes"),
            ("drag", "move a corner, a wall or the selection. Neighbours follow"),
            ("Ctrl+drag", "move it, and leave the neighbours"),
            ("Alt+drag", "bend a wall, or turn a thing"),
            ("double-click", "split a wall, remove a corner, or edit an instance's prefab"),
            ("Esc", "cancel, go back to Select, deselect, or leave the prefab"),
        ],
    ),
    (
        "In the 3D view",
        &[
            ("drag; W A S D Q E", "look around; fly"),
            ("wheel", "raise a floor, a ceiling or a slab, or shift a wall's texture up"),
            ("Shift+wheel", "slope it, or shift the texture sideways"),
            ("Ctrl+wheel", "change the sector's light"),
            ("X", "align a wall's texture with the floor, the ceiling or the world"),
            ("click; Shift+click", "select, or paint the chosen material; paint all the room's walls"),
            ("Alt+click", "pick up a material"),
            ("drop an image", "add a material"),
        ],
    ),
];

pub fn show(ui: &Ui, is_open: &mut bool) {
    let window = Window::new("The mouse and the keys").open(is_open).collapsible(false).resizable(false);
    window.pivot(Align2::CENTER_CENTER).default_pos(ui.content_rect().center()).show(ui.ctx(), |ui| {
        for (title, gestures) in GESTURES {
            ui.heading(title);
            Grid::new(title).min_col_width(180.0).show(ui, |ui| {
                for &(gesture, effect) in gestures {
                    ui.strong(gesture);
                    ui.label(effect);
                    ui.end_row();
                }
            });
        }
    });
}
