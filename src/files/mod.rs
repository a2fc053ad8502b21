//! The only module that touches the file system. Everything that the engine reads comes from a [`FileSource`].

mod source;
#[cfg(feature = "cli")]
mod write;

pub use source::{FileInfo, FileSource};
#[cfg(feature = "cli")]
pub use write::{create_folder, save};
