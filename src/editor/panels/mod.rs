//! The editor's window. The engine draws the plan and the 3D view into a [`background`], and egui draws the rest over it.

mod background;
mod help;
mod menus;
mod palette;
mod plan;
mod plan_drawing;
mod plan_view;
mod problems;
mod properties;
mod surface_editing;
mod view;
mod window;

pub use window::Editor;
