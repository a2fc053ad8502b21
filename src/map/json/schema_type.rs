//! A generated schema, boiled down to what the reader checks.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};

use crate::map::limits;

#[derive(Debug)]
pub enum SchemaType {
    Any,
    Boolean,
    Number {
        least: f64,
        most: f64,
        whole: bool,
    },
    /// `format` says what the string names, if anything.
    Text {
        format: String,
    },
    Choice(Vec<String>),
    List {
        item: Box<SchemaType>,
        least: usize,
        most: usize,
    },
    Object {
        keys: Vec<(String, SchemaType)>,
        required: Vec<String>,
    },
    /// An object whose keys are the author's own.
    Table(Box<SchemaType>),
    Either(Vec<SchemaType>),
}

impl SchemaType {
    pub fn of<T: JsonSchema>() -> Self {
        let schema = schema_of::<T>();
        Self::from_schema(schema.as_value(), schema.as_value())
    }

    fn from_schema(schema: &Value, root: &Value) -> Self {
        let inner = |schema: &Value| Self::from_schema(schema, root);
        let texts = |list: &Value| -> Vec<String> {
            list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
        };
        if let Some(target) = schema["$ref"].as_str().and_then(|link| root.pointer(&link[1..])) {
            return inner(target);
        }
        if let Some(choices) = ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema[key].as_array()) {
            let constants: Option<_> =
                choices.iter().map(|c| c["const"].as_str().map(str::to_owned)).collect();
            return constants.map_or_else(|| Self::either(choices.iter().map(inner)), Self::Choice);
        }
        match schema["type"].as_str() {
            Some("boolean") => Self::Boolean,
            Some(kind @ ("number" | "integer")) => Self::Number {
                least: schema["minimum"].as_f64().unwrap_or(-limits::MAGNITUDE),
                most: schema["maximum"].as_f64().unwrap_or(limits::MAGNITUDE),
                whole: kind == "integer",
            },
            Some("string") if schema["enum"].is_array() => Self::Choice(texts(&schema["enum"])),
            Some("string") => Self::Text { format: schema["format"].as_str().unwrap_or_default().to_owned() },
            Some("array") => Self::List {
                item: Box::new(inner(&schema["items"])),
                least: schema["minItems"].as_u64().unwrap_or(0) as usize,
                most: schema["maxItems"].as_u64().map_or(usize::MAX, |most| most as usize),
            },
            Some("object") => match schema["properties"].as_object() {
                Some(keys) => Self::Object {
                    keys: keys.iter().map(|(key, schema)| (key.clone(), inner(schema))).collect(),
                    required: texts(&schema["required"]),
                },
                None => Self::Table(Box::new(inner(&schema["additionalProperties"]))),
            },
            _ => Self::Any,
        }
    }

    fn either(choices: impl Iterator<Item = Self>) -> Self {
        let flatten = |choice| if let Self::Either(inner) = choice { inner } else { vec![choice] };
        Self::Either(choices.flat_map(flatten).collect())
    }

    /// This shape's alternatives, or itself.
    pub fn choices(&self) -> &[Self] {
        if let Self::Either(choices) = self { choices } else { std::slice::from_ref(self) }
    }

    /// Some value of this shape, to stand in for a wrong one while the rest of the file is checked.
    pub fn placeholder(&self) -> Value {
        match self {
            Self::Any => Value::Null,
            Self::Boolean => false.into(),
            Self::Number { least, whole: true, .. } => (least.max(0.0) as u64).into(),
            Self::Number { least, .. } => least.max(0.0).into(),
            Self::Text { .. } => "".into(),
            Self::Choice(names) => names[0].as_str().into(),
            Self::List { item, least, .. } => (0..*least).map(|_| item.placeholder()).collect(),
            Self::Object { keys, required } => {
                let needed = keys.iter().filter(|(key, _)| required.contains(key));
                Value::Object(needed.map(|(key, shape)| (key.clone(), shape.placeholder())).collect())
            }
            Self::Table(_) => Map::new().into(),
            Self::Either(choices) => choices[0].placeholder(),
        }
    }

    /// Such as "a number or a list of 2 numbers".
    pub fn describe(&self) -> String {
        match self {
            Self::Any => "anything".into(),
            Self::Boolean => "true or false".into(),
            Self::Number { whole: true, .. } => "a whole number".into(),
            Self::Number { .. } => "a number".into(),
            Self::Text { format } if format == "material" => "a material in quotes".into(),
            Self::Text { .. } => "a string".into(),
            Self::Choice(names) => format!("one of \"{}\"", names.join("\", \"")),
            Self::List { least, most, .. } if least == most => format!("a list of {least} numbers"),
            Self::List { .. } => "a list".into(),
            Self::Object { required, .. } if !required.is_empty() => {
                format!("an object with \"{}\"", required.join("\", \""))
            }
            Self::Object { .. } | Self::Table(_) => "an object".into(),
            Self::Either(choices) => choices.iter().map(Self::describe).collect::<Vec<_>>().join(", or "),
        }
    }
}

/// With a `format` on each string that names something, which the reader acts on.
pub fn schema_of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(strict));
    settings.into_generator().into_root_schema_for::<T>()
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
