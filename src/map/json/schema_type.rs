//! A simplified form of a generated JSON Schema, with only the constraints that the JSON reader checks.

use std::sync::{Arc, LazyLock};

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};

use crate::map::{Key, KeyPath, limits};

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
        keys: Keys,
        required: Vec<String>,
    },
    /// An object with arbitrary keys, whose values all have the same type.
    Map(Box<SchemaType>),
    AnyOf(Vec<SchemaType>),
}

/// The keys of an object, with their types. They are read on first use, because a type such as a trigger contains itself.
type Keys = LazyLock<Vec<(String, SchemaType)>, Box<dyn FnOnce() -> Vec<(String, SchemaType)> + Send>>;

impl SchemaType {
    pub fn of<T: JsonSchema>() -> Self {
        let schema = Arc::new(schema_of::<T>().to_value());
        Self::from_schema(&schema, &schema)
    }

    fn from_schema(schema: &Value, root: &Arc<Value>) -> Self {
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
                Some(keys) => {
                    let keys = keys.clone();
                    let root = root.clone();
                    let read = move || {
                        keys.into_iter()
                            .map(|(key, schema)| (key, Self::from_schema(&schema, &root)))
                            .collect()
                    };
                    Self::Object {
                        keys: LazyLock::new(Box::new(read)),
                        required: strings(&schema["required"]),
                    }
                }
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

    /// Returns the type of one key of an object.
    pub fn of_key(&self, name: &str) -> &Self {
        let Self::Object { keys, .. } = self else { return &Self::Any };
        keys.iter().find(|(key, _)| key == name).map_or(&Self::Any, |(_, expected)| expected)
    }

    /// Returns the type of the entries of a list or a table.
    pub fn of_entries(&self) -> &Self {
        match self {
            Self::List { item: entry, .. } | Self::Map(entry) => entry,
            _ => &Self::Any,
        }
    }

    /// Passes each name inside a valid value of this type to `visit`, with its format and its path. A name is a string
    /// that has a format, or a number that stands for an id. `path` is that of the value itself.
    pub fn visit_names(
        &'static self,
        value: &mut Value,
        path: &mut KeyPath,
        visit: &mut impl FnMut(&'static str, &mut String, &KeyPath),
    ) {
        let mut visit_child = |key: Key, child: &mut Value, expected: &'static Self, visit: &mut _| {
            path.0.push(key);
            expected.visit_names(child, path, visit);
            path.0.pop();
        };
        for expected in self.alternatives() {
            match (expected, &mut *value) {
                (Self::String { format }, Value::Number(number)) if format == "id" => {
                    *value = number.as_f64().unwrap_or_default().to_string().into();
                    return expected.visit_names(value, path, visit);
                }
                (Self::String { format }, Value::String(name)) => return visit(format, name, path),
                (Self::List { item, .. }, Value::Array(items)) => {
                    for (index, child) in items.iter_mut().enumerate() {
                        visit_child(Key::Index(index), child, item, visit);
                    }
                    return;
                }
                (Self::Map(entry), Value::Object(entries)) => {
                    for (name, child) in entries {
                        visit_child(Key::Name(name.clone().into()), child, entry, visit);
                    }
                    return;
                }
                (Self::Object { keys, required }, Value::Object(entries))
                    if required.iter().all(|key| entries.contains_key(key)) =>
                {
                    for (name, child) in entries {
                        if let Some((key, expected)) = keys.iter().find(|(key, _)| key == name) {
                            visit_child(Key::Name(key.into()), child, expected, visit);
                        }
                    }
                    return;
                }
                _ => {}
            }
        }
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

/// Generates the JSON Schema of `T`. Each string that names something, such as a material or an id, has a custom
/// `format`, by which [`SchemaType::visit_names`] finds it.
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
