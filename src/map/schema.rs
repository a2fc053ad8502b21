//! The JSON Schema of the map format, generated from the document's types.

use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Value, json};

use super::Document;
use super::json::{schema_of, tidy_json};

/// Returns the JSON Schema of a map as text, with a description on every key.
pub fn schema() -> String {
    let mut schema = schema_of::<Document>();
    RecursiveTransform(adapt_for_editors).transform(&mut schema);
    // Editors built on VS Code's JSON service read these two non-standard keywords.
    schema.insert("allowComments".into(), true.into());
    schema.insert("allowTrailingCommas".into(), true.into());
    tidy_json(&schema)
}

/// Replaces the custom `format` values, which no validator knows, with patterns that editors can check and
/// examples that they can offer as completions. Also joins each description into one line.
fn adapt_for_editors(schema: &mut Schema) {
    match schema.remove("format").as_ref().and_then(Value::as_str) {
        Some("color") => {
            schema.insert("pattern".into(), "^#[0-9a-fA-F]{6}$".into());
        }
        Some("kind") => {
            schema.insert("examples".into(), json!(super::BUILT_IN.kinds.keys().collect::<Vec<_>>()));
        }
        Some("sound") => {
            schema.insert("examples".into(), json!(crate::assets::Sound::names().collect::<Vec<_>>()));
        }
        Some("material" | "texture") => {
            schema.insert("examples".into(), json!(crate::assets::art::names().collect::<Vec<_>>()));
        }
        _ => {}
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
