//! Reads and writes JSON with comments. Maps, input recordings and the settings file all use it.

#[cfg(any(feature = "cli", fuzzing))]
mod batches;
mod read;
mod schema_type;
mod source_text;
mod syntax;
mod write;

#[cfg(any(feature = "cli", fuzzing))]
pub use batches::read_in_batches;
#[cfg(feature = "window")]
pub use read::read;
pub use read::{ReadReport, deserialize, read_value};
pub use schema_type::SchemaType;
#[cfg(feature = "cli")]
pub use schema_type::schema_of;
pub use source_text::SourceText;
#[cfg(feature = "editor")]
pub use syntax::{parse as parse_json, tokens as json_tokens};
#[cfg(feature = "window")]
pub use write::inline_json;
pub use write::tidy_json;
