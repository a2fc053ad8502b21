//! Parses JSON text into a typed value, and reports every mistake in the text rather than only the first.
//!
//! The syntax tree is validated against the type's schema. An invalid value is reported and then dropped, or
//! replaced by a placeholder if it is required, so that later stages can still check the rest of the file.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::schema_type::SchemaType;
use super::syntax;
use crate::assets::Color;
use crate::map::{Code, Key, KeyPath, Problem, did_you_mean, limits, suggest};

/// The problems that were found while reading a file, and the facts that later stages need to report theirs.
#[derive(Debug, Default)]
pub struct ReadReport {
    pub problems: Vec<Problem>,
    /// The strings inside invalid values that were dropped. Any of them may have been meant as a reference,
    /// so a material that is named here is not reported as unused.
    pub skipped: HashSet<String>,
    /// The warning codes in each object's `allow` list, keyed by the object's path.
    allowed: HashMap<KeyPath, Vec<String>>,
    /// The paths of invalid values, and of all the lists and objects that contain them.
    paths_with_mistakes: HashSet<KeyPath>,
    /// The paths of values that were replaced by placeholders.
    placeholders: HashSet<KeyPath>,
    /// The paths of placeholders, and of all the lists and objects that contain them.
    paths_with_placeholders: HashSet<KeyPath>,
    /// The path of the value that is being read.
    path: KeyPath,
}

/// Parses a file's text into a `T`, and returns it with the problems that were found. The file's `version` key may be
/// at most `newest_version`. The value is `None` if reading stopped early, as it does at a syntax error.
pub fn read<T: JsonSchema + DeserializeOwned>(text: &str, newest_version: u32) -> (Option<T>, ReadReport) {
    let (value, mut report) = read_value(text, &SchemaType::of::<T>(), newest_version);
    let typed =
        value.and_then(|value| deserialize(value).map_err(|problem| report.problems.push(*problem)).ok());
    (typed, report)
}

/// Works like [`read`], but returns the valid JSON that remains once the mistakes have been dropped or replaced.
pub fn read_value(text: &str, expected: &SchemaType, newest_version: u32) -> (Option<Value>, ReadReport) {
    let mut report = ReadReport::default();
    let value = report.read_file(text, expected, newest_version).unwrap_or_else(|problem| {
        report.problems.push(*problem);
        None
    });
    (value, report)
}

/// Converts a value that [`read_value`] has returned to its type.
pub fn deserialize<T: DeserializeOwned>(value: Value) -> Result<T, Box<Problem>> {
    serde_json::from_value(value).map_err(|error| {
        Problem::new(Code::WrongType, KeyPath::default(), error.to_string(), "see the map reference").into()
    })
}

impl ReadReport {
    /// Returns whether a problem should go unreported, because an `allow` list names its code or because it
    /// is about a placeholder for a mistake that has already been reported.
    pub fn is_suppressed(&self, code: Code, path: &KeyPath) -> bool {
        let allows = |codes: &Vec<String>| codes.iter().any(|allowed| allowed == code.name());
        path.outwards()
            .any(|path| self.placeholders.contains(path) || self.allowed.get(path).is_some_and(allows))
    }

    /// Returns whether the value at `path` is invalid or contains a mistake, and so differs from the file.
    pub fn has_mistake_at(&self, path: &KeyPath) -> bool {
        self.paths_with_mistakes.contains(path)
    }

    /// Returns whether the value at `path` is a placeholder, is inside one, or contains one.
    pub fn has_placeholder_at(&self, path: &KeyPath) -> bool {
        self.paths_with_placeholders.contains(path)
            || path.outwards().any(|path| self.placeholders.contains(path))
    }

    fn read_file(
        &mut self,
        text: &str,
        expected: &SchemaType,
        newest_version: u32,
    ) -> Result<Option<Value>, Box<Problem>> {
        let tree = syntax::parse(text)?;
        let version = tree.as_object().and_then(|top| top.get_number("version"));
        if let Some(version) =
            version.filter(|v| v.value.parse().is_ok_and(|v: f64| v > newest_version.into()))
        {
            let message = format!(
                "this file has version {}, and this program reads up to {newest_version}",
                version.value
            );
            return Err(Problem::new(
                Code::NewerVersion,
                KeyPath::top("version"),
                message,
                "update Sectorcast",
            )
            .into());
        }
        let value = self.read_value(tree, expected);
        let is_top_level_limit = |problem: &Problem| problem.code == Code::Limit && problem.path.0.len() == 1;
        if self.problems.iter().any(is_top_level_limit) || self.problems.len() > limits::MAX_PROBLEMS {
            return Ok(None);
        }
        Ok(value)
    }

    /// Records a problem at the current path. Always returns `None`, so that a caller can return the result
    /// in place of the invalid value.
    fn report(&mut self, code: Code, span: Range<usize>, message: String, help: String) -> Option<Value> {
        if self.problems.len() <= limits::MAX_PROBLEMS {
            self.paths_with_mistakes.extend(self.path.outwards().map(|path| KeyPath(path.to_vec())));
            self.problems.push(Problem::new(code, self.path.clone(), message, help).spanning(span));
        }
        None
    }

    /// Adds every string inside a dropped value to `skipped`.
    fn skip(&mut self, node: &ast::Value) {
        match node {
            ast::Value::StringLit(text) => {
                self.skipped.insert(text.value.to_string());
            }
            ast::Value::Array(list) => {
                for item in &list.elements {
                    self.skip(item);
                }
            }
            ast::Value::Object(object) => {
                for property in &object.properties {
                    self.skip(&property.value);
                }
            }
            _ => {}
        }
    }

    /// Returns a placeholder of the expected type, and records that the current path holds one.
    fn make_placeholder(&mut self, expected: &SchemaType) -> Value {
        if self.problems.len() <= limits::MAX_PROBLEMS {
            self.placeholders.insert(self.path.clone());
            self.paths_with_placeholders.extend(self.path.outwards().map(|path| KeyPath(path.to_vec())));
        }
        expected.placeholder()
    }

    /// Calls `read` with `key` appended to the current path.
    fn with_key<T>(&mut self, key: Key, read: impl FnOnce(&mut Self) -> T) -> T {
        self.path.0.push(key);
        let result = read(self);
        self.path.0.pop();
        result
    }

    /// Returns the name that error messages use for the value that is being read.
    fn subject(&self) -> String {
        match self.path.0.last() {
            Some(Key::Name(name)) => format!("{name:?}"),
            Some(Key::Index(_)) => format!("`{}`", self.path),
            None => "the file".to_owned(),
        }
    }

    /// Validates and converts one value. Returns `None`, after reporting a problem, if the value is invalid.
    fn read_value(&mut self, node: ast::Value, expected: &SchemaType) -> Option<Value> {
        let span = node.start()..node.end();
        // `max_by_key` keeps the last of equal scores, so reversing makes the first alternative win a tie.
        let alternatives = expected.alternatives().iter().rev();
        let scored =
            alternatives.filter_map(|alternative| Some((match_score(&node, alternative)?, alternative)));
        let best = scored.max_by_key(|&(score, _)| score).map(|(_, alternative)| alternative);
        match (node, best) {
            (node, Some(SchemaType::Any)) => Some(node.into()),
            (ast::Value::BooleanLit(flag), Some(_)) => Some(flag.value.into()),
            (ast::Value::NumberLit(number), Some(&SchemaType::Number { min, max, is_integer })) => {
                self.read_number(number.value, span, min..max, is_integer)
            }
            (ast::Value::StringLit(text), Some(SchemaType::String { format })) => {
                self.read_text(&text.value, span, format)
            }
            (ast::Value::StringLit(text), Some(SchemaType::Enum(names))) => {
                self.read_choice(&text.value, span, names)
            }
            (ast::Value::Array(list), Some(SchemaType::List { item, min, max })) => {
                let length = list.elements.len();
                if (*min..=*max).contains(&length) {
                    return Some(self.read_list(list.elements, item));
                }
                let subject = self.subject();
                let (code, message, help) = if min == max {
                    let message = format!("{subject} is a list of {length}");
                    (Code::WrongType, message, format!("write {}", expected.describe()))
                } else if length > *max {
                    (
                        Code::Limit,
                        format!("{subject} has more than the limit of {max}"),
                        "split the map".into(),
                    )
                } else {
                    (Code::BadValue, format!("{subject} is empty"), "add at least one".into())
                };
                self.report(code, span, message, help)
            }
            (ast::Value::Object(object), Some(expected)) => Some(self.read_object(object, expected)),
            (node, _) => {
                self.skip(&node);
                let message = format!("{} cannot be {}", self.subject(), type_name(&node));
                self.report(Code::WrongType, span, message, format!("write {}", expected.describe()))
            }
        }
    }

    fn read_number(
        &mut self,
        digits: &str,
        span: Range<usize>,
        range: Range<f64>,
        is_integer: bool,
    ) -> Option<Value> {
        let number: f64 = digits.parse().unwrap_or(f64::INFINITY);
        let (code, complaint) = if number < range.start && range.start > -limits::MAX_MAGNITUDE {
            (Code::BadValue, format!("cannot be less than {}", range.start))
        } else if number.abs() > range.end.max(-range.start) && range.end >= limits::MAX_SECTORS as f64 {
            (Code::Limit, format!("is beyond the limit of {}", range.end.copysign(number)))
        } else if number > range.end {
            (Code::BadValue, format!("cannot be more than {}", range.end))
        } else if is_integer && number.fract() != 0.0 {
            (Code::WrongType, "must be a whole number".to_owned())
        } else {
            return Some(if is_integer { (number as i64).into() } else { number.into() });
        };
        let help = format!("write a number from {} to {}", range.start, range.end);
        self.report(code, span, format!("{} {complaint}", self.subject()), help)
    }

    fn read_text(&mut self, text: &str, span: Range<usize>, format: &str) -> Option<Value> {
        if format == "color" && Color::parse(text).is_none() {
            let help = "write six hexadecimal digits, as in \"#ff8800\"".to_owned();
            return self.report(Code::BadValue, span, format!("{text:?} is not a colour"), help);
        }
        Some(text.into())
    }

    fn read_choice(&mut self, text: &str, span: Range<usize>, names: &[String]) -> Option<Value> {
        if names.iter().any(|name| name == text) {
            return Some(text.into());
        }
        let message = format!("{} cannot be {text:?}", self.subject());
        self.report(Code::UnknownName, span, message, did_you_mean(text, names.iter().map(String::as_str)))
    }

    fn read_list(&mut self, items: Vec<ast::Value>, expected: &SchemaType) -> Value {
        let mut values = Vec::with_capacity(items.len());
        for (index, item) in items.into_iter().enumerate() {
            values.push(self.with_key(Key::Index(index), |this| {
                this.read_value(item, expected).unwrap_or_else(|| this.make_placeholder(expected))
            }));
        }
        values.into()
    }

    fn read_object(&mut self, object: ast::Object, expected: &SchemaType) -> Value {
        let (keys, required) = match expected {
            SchemaType::Object { keys, required } => (&keys[..], &required[..]),
            _ => Default::default(),
        };
        let mut entries = Map::with_capacity(object.properties.len());
        let mut rejected = HashSet::new();
        let mut misspelt = Vec::new();
        for property in object.properties {
            let span = property.name.start()..property.name.end();
            let name = property.name.into_string();
            let known = match expected {
                SchemaType::Map(entry) => Some(&**entry),
                _ => keys.iter().find(|(key, _)| *key == name).map(|(_, expected)| expected),
            };
            let repeated = entries.contains_key(&name) || rejected.contains(&name);
            let value = self.with_key(Key::Name(name.clone().into()), |this| match known {
                _ if this.problems.len() > limits::MAX_PROBLEMS => None,
                Some(_) if repeated => {
                    let message = format!("{name:?} is written twice here");
                    this.skip(&property.value);
                    this.report(Code::RepeatedKey, span, message, "keep one of the two".into())
                }
                Some(expected) => this.read_value(property.value, expected),
                None => {
                    let (intended, help) = suggest(&name, keys.iter().map(|(key, _)| key.as_str()));
                    misspelt.extend(intended);
                    this.skip(&property.value);
                    this.report(Code::UnknownKey, span, format!("there is no key {name:?} here"), help)
                }
            });
            if let Some(value) = value {
                entries.insert(name, value);
            } else {
                rejected.insert(name);
            }
        }
        self.paths_with_mistakes.extend(misspelt.iter().map(|&key| self.path.clone().key(key.to_owned())));
        for (key, expected) in keys.iter().filter(|(key, _)| required.contains(key)) {
            if entries.contains_key(key) {
                continue;
            }
            // Do not call a key missing if its invalid value or its misspelling has already been reported.
            if !rejected.contains(key) && !misspelt.contains(&key.as_str()) {
                let message = format!("{} needs {key:?}", self.subject());
                let help = expected.describe();
                let brace = object.range.start..object.range.start + 1;
                self.report(Code::MissingKey, brace, message, format!("add {key:?}: {help}"));
            }
            entries.insert(
                key.clone(),
                self.with_key(Key::Name(key.clone().into()), |this| this.make_placeholder(expected)),
            );
        }
        if let Some(Ok(codes)) = entries.get("allow").map(|codes| serde_json::from_value(codes.clone())) {
            self.allowed.insert(self.path.clone(), codes);
        }
        entries.into()
    }
}

/// Scores how well a value matches one alternative of a schema; higher is better. Returns `None` if the value
/// has a different JSON type.
fn match_score(node: &ast::Value, expected: &SchemaType) -> Option<usize> {
    match (node, expected) {
        (ast::Value::Array(list), SchemaType::List { min, max, .. }) => {
            Some((*min..=*max).contains(&list.elements.len()).into())
        }
        (ast::Value::Object(object), SchemaType::Object { required, .. }) => {
            Some(required.iter().filter(|key| object.get(key).is_some()).count())
        }
        (_, SchemaType::Any)
        | (ast::Value::Object(_), SchemaType::Map(_))
        | (ast::Value::BooleanLit(_), SchemaType::Boolean)
        | (ast::Value::NumberLit(_), SchemaType::Number { .. })
        | (ast::Value::StringLit(_), SchemaType::String { .. } | SchemaType::Enum(_)) => Some(0),
        _ => None,
    }
}

fn type_name(node: &ast::Value) -> &'static str {
    match node {
        ast::Value::StringLit(_) => "a string",
        ast::Value::NumberLit(_) => "a number",
        ast::Value::BooleanLit(_) => "true or false",
        ast::Value::Object(_) => "an object",
        ast::Value::Array(_) => "a list",
        ast::Value::NullKeyword(_) => "null",
    }
}
