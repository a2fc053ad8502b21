//! Reads and writes JSON with comments. Maps, input recordings and the settings file all use it.

#[cfg(any(feature = "cli", fuzzing))]
mod batches;
#[cfg(feature = "app")]
pub mod patch;
mod read;
mod schema_type;
mod source_text;
mod syntax;
mod write;

#[cfg(any(feature = "cli", fuzzing))]
pub use batches::read_in_batches;
pub use read::{ReadReport, deserialize, read, read_value};
pub use schema_type::SchemaType;
#[cfg(feature = "cli")]
pub use schema_type::schema_of;
pub use source_text::SourceText;
pub use syntax::parse as parse_json;
#[cfg(feature = "app")]
pub use write::inline_json;
pub use write::tidy_json;
