//! Reads and writes JSON with comments. Maps, input recordings and the settings file all use it.

mod read;
mod schema_type;
mod source_text;
mod syntax;
mod write;

pub use read::{ReadReport, read};
#[cfg(feature = "cli")]
pub use schema_type::schema_of;
pub use source_text::SourceText;
pub use write::tidy_json;
