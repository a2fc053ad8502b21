//! The only module that reads or writes files. Everything that the engine reads comes from a [`FileSource`].

pub mod archive;
mod paths;
mod source;
#[cfg(feature = "cli")]
mod write;

#[cfg(feature = "cli")]
pub use paths::is_same_file;
pub use paths::{is_same_path, name_from_path, normalised, path_from_name};
pub use source::{FileInfo, FileSource};
#[cfg(feature = "app")]
pub use write::GrowingFile;
#[cfg(feature = "editor")]
pub use write::remove;
#[cfg(feature = "cli")]
pub use write::{check_absent, check_writable, create_folder, make_executable, save};
