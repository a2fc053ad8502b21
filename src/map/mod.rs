//! The JSON map as it is typed: its types, reading, writing, schema and problems.

mod built_in;
pub mod document;
pub mod limits;
mod path;
mod problem;
mod read;
mod schema;
mod shape;
mod syntax;
mod text;
mod write;

pub use built_in::BUILT_IN;
pub use document::Document;
pub use path::{Key, KeyPath};
pub use problem::{Code, Problem, Severity, did_you_mean, figure, spot, suggest};
pub use read::{Reading, read};
pub use schema::schema;
pub use text::Text;
pub use write::tidy_json;
