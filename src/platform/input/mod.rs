//! Gives meaning to keys, the mouse, gamepads and touches, in the same way for every front end.
//!
//! A front end translates its own events to [`InputEvent`]s, and hands them to a [`Controller`].

mod actions;
mod bindings;
mod controller;
mod controls;
mod gamepad;
mod keys;
mod menu_input;
mod preferences;

#[cfg(feature = "window")]
pub use bindings::Binding;
pub use bindings::Button;
pub use controller::{Controller, InputEvent};
pub use gamepad::Axis;
pub use keys::Modifiers;
#[cfg(feature = "window")]
pub use keys::{Key, MouseButton};
pub use preferences::Preferences;

#[cfg(test)]
mod tests;
