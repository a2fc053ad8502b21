//! The level editor. Its document is the author's own JSON text.
//!
//! An edit changes JSON values in a [`draft`], by way of [`operations`]. The [`project`] then finds the smallest
//! patch that makes the text say the same, and records it for undo. Meanwhile the [`compiler`] turns the draft into a
//! level on another thread. None of that needs a window: only [`panels`] uses the UI library.

mod commands;
mod compiler;
mod connections;
mod copying;
mod draft;
mod dragging;
mod fixes;
mod images;
mod items;
mod motion;
mod operations;
mod panels;
mod pointing;
mod project;
mod storeys;
mod surfaces;
mod text_file;
mod tools;
mod workspace;

pub use panels::Editor;
pub use workspace::Request;

#[cfg(test)]
mod tests;
