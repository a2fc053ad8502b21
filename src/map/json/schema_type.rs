//! A simplified form of a generated JSON Schema, with only the constraints that the JSON reader checks.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};

use crate::map::limits;

/// The type that a schema expects of one JSON value.
#[derive(Debug)]
pub enum SchemaType {
    Any,
    Boolean,
    Number {
        min: f64,
        max: f64,
        is_integer: bool,
    },
    /// A string. `format` is "color", or the sort of name that the string is (such as "material"), or empty.
    String {
        format: String,
    },
    /// A string that must be one of the listed names.
    Enum(Vec<String>),
    List {
        item: Box<SchemaType>,
        min: usize,
        max: usize,
    },
    Object {
        keys: Vec<(String, SchemaType)>,
        required: Vec<String>,
    },
    /// An object with arbitrary keys, whose values all have the same type.
    Map(Box<SchemaType>),
    AnyOf(Vec<SchemaType>),
}

impl SchemaType {
    pub fn of<T: JsonSchema>() -> Self {
        let schema = schema_of::<T>();
        Self::from_schema(schema.as_value(), schema.as_value())
    }

    fn from_schema(schema: &Value, root: &Value) -> Self {
        let inner = |schema: &Value| Self::from_schema(schema, root);
        let strings = |list: &Value| -> Vec<String> {
            list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
        };
        if let Some(target) = schema["$ref"].as_str().and_then(|link| root.pointer(&link[1..])) {
            return inner(target);
        }
        if let Some(alternatives) = ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema[key].as_array())
        {
            let constants: Option<_> = alternatives
                .iter()
                .map(|alternative| alternative["const"].as_str().map(str::to_owned))
                .collect();
            return constants.map_or_else(|| Self::any_of(alternatives.iter().map(inner)), Self::Enum);
        }
        match schema["type"].as_str() {
            Some("boolean") => Self::Boolean,
            Some(kind @ ("number" | "integer")) => Self::Number {
                min: schema["minimum"].as_f64().unwrap_or(-limits::MAX_MAGNITUDE),
                max: schema["maximum"].as_f64().unwrap_or(limits::MAX_MAGNITUDE),
                is_integer: kind == "integer",
            },
            Some("string") if schema["enum"].is_array() => Self::Enum(strings(&schema["enum"])),
            Some("string") => {
                Self::String { format: schema["format"].as_str().unwrap_or_default().to_owned() }
            }
            Some("array") => Self::List {
                item: Box::new(inner(&schema["items"])),
                min: schema["minItems"].as_u64().unwrap_or(0) as usize,
                max: schema["maxItems"].as_u64().map_or(usize::MAX, |max| max as usize),
            },
            Some("object") => match schema["properties"].as_object() {
                Some(keys) => Self::Object {
                    keys: keys.iter().map(|(key, schema)| (key.clone(), inner(schema))).collect(),
                    required: strings(&schema["required"]),
                },
                None => Self::Map(Box::new(inner(&schema["additionalProperties"]))),
            },
            _ => Self::Any,
        }
    }

    fn any_of(alternatives: impl Iterator<Item = Self>) -> Self {
        let flatten =
            |alternative| if let Self::AnyOf(inner) = alternative { inner } else { vec![alternative] };
        Self::AnyOf(alternatives.flat_map(flatten).collect())
    }

    /// Returns the alternatives of an `AnyOf`. Any other type is its own single alternative.
    pub fn alternatives(&self) -> &[Self] {
        if let Self::AnyOf(alternatives) = self { alternatives } else { std::slice::from_ref(self) }
    }

    /// Returns a value of this type, to replace an invalid one while the rest of the file is checked.
    pub fn placeholder(&self) -> Value {
        match self {
            Self::Any => Value::Null,
            Self::Boolean => false.into(),
            Self::Number { min, is_integer: true, .. } => (min.max(0.0) as u64).into(),
            Self::Number { min, .. } => min.max(0.0).into(),
            Self::String { .. } => "".into(),
            Self::Enum(names) => names[0].as_str().into(),
            Self::List { item, min, .. } => (0..*min).map(|_| item.placeholder()).collect(),
            Self::Object { keys, required } => {
                let needed = keys.iter().filter(|(key, _)| required.contains(key));
                Value::Object(
                    needed.map(|(key, value_type)| (key.clone(), value_type.placeholder())).collect(),
                )
            }
            Self::Map(_) => Map::new().into(),
            Self::AnyOf(alternatives) => alternatives[0].placeholder(),
        }
    }

    /// Describes the type for an error message, such as "a number, or a list of 2 numbers".
    pub fn describe(&self) -> String {
        match self {
            Self::Any => "anything".into(),
            Self::Boolean => "true or false".into(),
            Self::Number { is_integer: true, .. } => "a whole number".into(),
            Self::Number { .. } => "a number".into(),
            Self::String { format } if format == "material" => "a material in quotes".into(),
            Self::String { .. } => "a string".into(),
            Self::Enum(names) => format!("one of \"{}\"", names.join("\", \"")),
            Self::List { min, max, .. } if min == max => format!("a list of {min} numbers"),
            Self::List { .. } => "a list".into(),
            Self::Object { required, .. } if !required.is_empty() => {
                format!("an object with \"{}\"", required.join("\", \""))
            }
            Self::Object { .. } | Self::Map(_) => "an object".into(),
            Self::AnyOf(alternatives) => {
                alternatives.iter().map(Self::describe).collect::<Vec<_>>().join(", or ")
            }
        }
    }
}

/// Generates the JSON Schema of `T`. Each string that names a material, texture or kind has a custom
/// `format`, which tells the reader to record where the name is used.
pub fn schema_of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(make_strict));
    settings.into_generator().into_root_schema_for::<T>()
}

/// Tightens a schema so that objects reject unknown keys, and optional keys reject `null`.
fn make_strict(schema: &mut Schema) {
    if schema.get("properties").is_some() {
        schema.insert("additionalProperties".into(), false.into());
    }
    if let Some(Value::Array(types)) = schema.get("type") {
        schema.insert("type".into(), types[0].clone());
    }
    if let Some(Value::Array(alternatives)) = schema.get_mut("anyOf") {
        alternatives.retain(|alternative| alternative["type"] != "null");
    }
}
