//! Reads a map's files, in any supported format, into a document and its images.

mod assemble;
mod format;
mod game;
mod images;
#[cfg(any(feature = "cli", fuzzing))]
mod json_file;
mod loaded_files;
mod next_map;
mod options;
mod reader;
mod resources;
mod source;

#[cfg(feature = "cli")]
pub use format::Format;
pub use game::Game;
#[cfg(feature = "app")]
pub use game::GameTool;
#[cfg(feature = "cli")]
pub use game::{GAME_FILE, is_game};
pub use images::decode_image;
#[cfg(any(feature = "cli", fuzzing))]
pub use json_file::parse_json_file;
pub use next_map::{check_next_map, next_map};
pub use options::OpenOptions;
#[cfg(feature = "web")]
pub use reader::unreadable;
pub use reader::{FileReader, is_file_path};
#[cfg(any(feature = "cli", test))]
pub use resources::wad_levels;
pub use source::Source;
#[cfg(feature = "editor")]
pub use {assemble::built_in_prefabs, assemble::visit_ids, reader::decode_text};
