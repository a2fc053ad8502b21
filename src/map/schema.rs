//! The JSON Schema of the map format, generated from the document's types.

use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Value, json};

use super::Document;
use super::json::{schema_of, tidy_json};

/// The JSON Schema of a map, with a description on every key.
pub fn schema() -> String {
    let mut schema = schema_of::<Document>();
    RecursiveTransform(for_editors).transform(&mut schema);
    // Editors built on VS Code's JSON service read these two.
    schema.insert("allowComments".into(), true.into());
    schema.insert("allowTrailingCommas".into(), true.into());
    tidy_json(&schema)
}

/// Turns formats, which no validator knows, into what editors can check and offer.
fn for_editors(schema: &mut Schema) {
    match schema.remove("format").as_ref().and_then(Value::as_str) {
        Some("color") => drop(schema.insert("pattern".into(), "^#[0-9a-fA-F]{6}$".into())),
        Some("kind") => {
            drop(schema.insert("examples".into(), json!(super::BUILT_IN.kinds.keys().collect::<Vec<_>>())))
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
