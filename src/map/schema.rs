//! The JSON Schema of the map format, generated from the document's types.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::{Code, Document, Severity};

/// The JSON Schema of a map, with a description on every key.
pub fn schema() -> String {
    let mut schema = schema_of::<Document>();
    RecursiveTransform(for_editors).transform(&mut schema);
    // Editors built on VS Code's JSON service read these two.
    schema.insert("allowComments".into(), true.into());
    schema.insert("allowTrailingCommas".into(), true.into());
    super::tidy_json(&schema)
}

/// With a `format` on each string that names something, which the reader acts on.
pub(super) fn schema_of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(strict));
    settings.into_generator().into_root_schema_for::<T>()
}

pub(super) fn warning_codes(_: &mut SchemaGenerator) -> Schema {
    let warnings = Code::ALL.iter().filter(|code| code.severity() == Severity::Warning);
    let names: Vec<_> = warnings.map(|code| code.name()).collect();
    json_schema!({ "type": "array", "items": { "type": "string", "enum": names } })
}

/// An object has no keys but its own, and a key is left out, never null.
fn strict(schema: &mut Schema) {
    if schema.get("properties").is_some() {
        schema.insert("additionalProperties".into(), false.into());
    }
    if let Some(Value::Array(types)) = schema.get("type") {
        schema.insert("type".into(), types[0].clone());
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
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
