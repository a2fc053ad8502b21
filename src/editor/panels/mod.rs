//! The editor's window contents, which are laid out with egui.

mod menus;
mod plan;
mod plan_drawing;
mod plan_view;
mod problems;
mod properties;
mod view;
mod window;

pub use window::Editor;
