//! The only module that reads or writes files. Everything that the engine reads comes from a [`FileSource`].

pub mod archive;
mod source;
#[cfg(feature = "cli")]
mod write;

pub use source::{FileInfo, FileSource, normalised};
#[cfg(feature = "app")]
pub use write::GrowingFile;
#[cfg(feature = "editor")]
pub use write::remove;
#[cfg(feature = "cli")]
pub use write::{check_writable, create_folder, is_same_file, make_executable, save};
