//! Everything between a map's files and a level that can run.
//!
//! [`load`] reads a map's files into one [`Document`], by way of [`import`] if it is in another format. [`expand`] writes out
//! the document's repeats, [`compile`] turns the result into a level, and [`check`] looks for mistakes that only
//! show in play. [`Map`] runs these stages in order.

mod built_in;
#[cfg(feature = "cli")]
pub mod campaign;
mod check;
pub mod compile;
pub mod document;
mod escape;
pub mod expand;
mod import;
mod json;
mod key_path;
mod limit_exceeded;
pub mod limits;
pub mod load;
mod open;
mod placement;
mod problem;
#[cfg(feature = "cli")]
mod schema;
mod source_map;

pub use built_in::BUILT_IN;
pub use document::Document;
#[cfg(feature = "cli")]
pub use escape::is_unprintable;
pub use escape::{escaped, escaped_lines};
#[cfg(any(feature = "cli", fuzzing))]
pub use json::read_in_batches;
pub use json::{ReadReport, SourceText, tidy_json};
#[cfg(feature = "app")]
pub use json::{inline_json, parse_json, patch, read};
pub use key_path::{Key, KeyPath};
pub use limit_exceeded::LimitExceeded;
pub use open::{BrokenMap, Map};
pub use placement::placements;
#[cfg(feature = "editor")]
pub use problem::suggested_name;
pub use problem::{Code, Problem, Severity, did_you_mean, format_point, suggest, tidy_number};
#[cfg(feature = "cli")]
pub use schema::schema;
#[cfg(feature = "cli")]
pub use source_map::Written;
#[cfg(feature = "editor")]
pub use {open::DEMO_FILES, placement::Placement};
