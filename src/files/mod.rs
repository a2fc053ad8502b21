//! The only module that reads or writes files. Everything that the engine reads comes from a [`FileSource`].

mod source;
#[cfg(feature = "cli")]
mod write;

pub use source::{FileInfo, FileSource};
#[cfg(feature = "cli")]
pub use write::{create_folder, save};
