//! From JSON text to a typed value, with every mistake in it, not only the first.
//!
//! The parsed tree is walked against the type's schema. What is wrong is reported and then left out, or
//! replaced where it is needed, so that the later stages can still check all the rest.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use indexmap::IndexMap;
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::schema_type::SchemaType;
use super::syntax;
use crate::assets::Color;
use crate::map::{Code, Key, KeyPath, Problem, did_you_mean, limits, suggest};

/// A name that is wrong in more places than this is reported in the first so many.
const MENTIONS_KEPT: usize = 50;

/// What was learned while reading, beside the value itself.
#[derive(Debug, Default)]
pub struct ReadReport {
    pub problems: Vec<Problem>,
    /// Where each material, texture and kind is named, by (format, name).
    pub mentions: IndexMap<(String, String), Vec<KeyPath>>,
    /// The strings in values that were wrong. Any of them may have been meant to name something.
    pub skipped: HashSet<String>,
    allowed: HashMap<KeyPath, Vec<String>>,
    /// Values that hold a mistake.
    mended: HashSet<KeyPath>,
    /// Values that are a stand-in.
    replaced: HashSet<KeyPath>,
    /// Values that hold a stand-in.
    patched: HashSet<KeyPath>,
    path: KeyPath,
}

/// Reads a file whose format has a `version` of at most `newest`. No value means that reading stopped early.
pub fn read<T: JsonSchema + DeserializeOwned>(text: &str, newest: u32) -> (Option<T>, ReadReport) {
    let mut reading = ReadReport::default();
    let value = reading.whole(text, newest).unwrap_or_else(|problem| {
        reading.problems.push(*problem);
        None
    });
    (value, reading)
}

impl ReadReport {
    /// Whether the author asked not to hear of this, or it only follows from a mistake already reported.
    pub fn is_suppressed(&self, code: Code, path: &KeyPath) -> bool {
        let allows = |codes: &Vec<String>| codes.iter().any(|allowed| allowed == code.name());
        path.outwards().any(|path| self.replaced.contains(path) || self.allowed.get(path).is_some_and(allows))
    }

    /// Whether the value at this path is not quite what the author wrote.
    pub fn has_mistake_at(&self, path: &KeyPath) -> bool {
        self.mended.contains(path)
    }

    /// Whether the value at this path is a stand-in, lies in one, or holds one.
    pub fn has_placeholder_at(&self, path: &KeyPath) -> bool {
        self.patched.contains(path) || path.outwards().any(|path| self.replaced.contains(path))
    }

    fn whole<T: JsonSchema + DeserializeOwned>(
        &mut self,
        text: &str,
        newest: u32,
    ) -> Result<Option<T>, Box<Problem>> {
        let tree = syntax::parse(text)?;
        let version = tree.as_object().and_then(|top| top.get_number("version"));
        if let Some(version) = version.filter(|v| v.value.parse().is_ok_and(|v: f64| v > newest.into())) {
            let message =
                format!("this file has version {}, and this program reads up to {newest}", version.value);
            return Err(Problem::new(
                Code::NewerVersion,
                KeyPath::top("version"),
                message,
                "update Sectorcast",
            )
            .into());
        }
        let value = self.value(tree, &SchemaType::of::<T>());
        let stopped =
            self.problems.iter().any(|problem| problem.code == Code::Limit && problem.path.0.len() == 1);
        let typed =
            value.filter(|_| !stopped && self.problems.len() <= limits::PROBLEMS).map(serde_json::from_value);
        typed.transpose().map_err(|error| {
            Problem::new(Code::WrongType, KeyPath::default(), error.to_string(), "see the map reference")
                .into()
        })
    }

    fn report(&mut self, code: Code, span: Range<usize>, message: String, help: String) -> Option<Value> {
        if self.problems.len() <= limits::PROBLEMS {
            self.mended.extend(self.path.outwards().map(|path| KeyPath(path.to_vec())));
            self.problems.push(Problem::new(code, self.path.clone(), message, help).spanning(span));
        }
        None
    }

    /// Notes the strings in a value that is left out.
    fn skip(&mut self, written: &ast::Value) {
        match written {
            ast::Value::StringLit(text) => drop(self.skipped.insert(text.value.to_string())),
            ast::Value::Array(list) => list.elements.iter().for_each(|item| self.skip(item)),
            ast::Value::Object(object) => {
                object.properties.iter().for_each(|property| self.skip(&property.value))
            }
            _ => {}
        }
    }

    fn stand_in(&mut self, shape: &SchemaType) -> Value {
        if self.problems.len() <= limits::PROBLEMS {
            self.replaced.insert(self.path.clone());
            self.patched.extend(self.path.outwards().map(|path| KeyPath(path.to_vec())));
        }
        shape.placeholder()
    }

    fn under<T>(&mut self, key: Key, read: impl FnOnce(&mut Self) -> T) -> T {
        self.path.0.push(key);
        let result = read(self);
        self.path.0.pop();
        result
    }

    /// What a message calls the value that is being read.
    fn subject(&self) -> String {
        match self.path.0.last() {
            Some(Key::Name(name)) => format!("{name:?}"),
            Some(Key::Index(_)) => format!("`{}`", self.path),
            None => "the file".to_owned(),
        }
    }

    fn value(&mut self, written: ast::Value, shape: &SchemaType) -> Option<Value> {
        let span = written.start()..written.end();
        let best =
            shape.choices().iter().rev().filter_map(|c| Some((fit(&written, c)?, c))).max_by_key(|c| c.0);
        match (written, best.map(|best| best.1)) {
            (written, Some(SchemaType::Any)) => Some(written.into()),
            (ast::Value::BooleanLit(flag), Some(_)) => Some(flag.value.into()),
            (ast::Value::NumberLit(number), Some(&SchemaType::Number { least, most, whole })) => {
                self.number(number.value, span, least..most, whole)
            }
            (ast::Value::StringLit(text), Some(SchemaType::Text { format })) => {
                self.text(&text.value, span, format)
            }
            (ast::Value::StringLit(text), Some(SchemaType::Choice(names))) => {
                self.choice(&text.value, span, names)
            }
            (ast::Value::Array(list), Some(SchemaType::List { item, least, most })) => {
                let length = list.elements.len();
                if (*least..=*most).contains(&length) {
                    return Some(self.list(list.elements, item));
                }
                let subject = self.subject();
                let (code, message, help) = if least == most {
                    let message = format!("{subject} is a list of {length}");
                    (Code::WrongType, message, format!("write {}", shape.describe()))
                } else if length > *most {
                    (
                        Code::Limit,
                        format!("{subject} has more than the limit of {most}"),
                        "split the map".into(),
                    )
                } else {
                    (Code::BadValue, format!("{subject} is empty"), "add at least one".into())
                };
                self.report(code, span, message, help)
            }
            (ast::Value::Object(object), Some(shape)) => Some(self.object(object, shape)),
            (written, _) => {
                self.skip(&written);
                let message = format!("{} cannot be {}", self.subject(), kind_of(&written));
                self.report(Code::WrongType, span, message, format!("write {}", shape.describe()))
            }
        }
    }

    fn number(&mut self, digits: &str, span: Range<usize>, range: Range<f64>, whole: bool) -> Option<Value> {
        let number: f64 = digits.parse().unwrap_or(f64::INFINITY);
        let (code, complaint) = if number < range.start && range.start > -limits::MAGNITUDE {
            (Code::BadValue, format!("cannot be less than {}", range.start))
        } else if number.abs() > range.end.max(-range.start) && range.end >= limits::SECTORS as f64 {
            (Code::Limit, format!("is beyond the limit of {}", range.end.copysign(number)))
        } else if number > range.end {
            (Code::BadValue, format!("cannot be more than {}", range.end))
        } else if whole && number.fract() != 0.0 {
            (Code::WrongType, "must be a whole number".to_owned())
        } else {
            return Some(if whole { (number as i64).into() } else { number.into() });
        };
        let help = format!("write a number from {} to {}", range.start, range.end);
        self.report(code, span, format!("{} {complaint}", self.subject()), help)
    }

    fn text(&mut self, text: &str, span: Range<usize>, format: &str) -> Option<Value> {
        if format == "color" && Color::parse(text).is_none() {
            let help = "write six hexadecimal digits, as in \"#ff8800\"".to_owned();
            return self.report(Code::BadValue, span, format!("{text:?} is not a colour"), help);
        }
        if !matches!(format, "" | "color") {
            let places = self.mentions.entry((format.to_owned(), text.to_owned())).or_default();
            if places.len() < MENTIONS_KEPT {
                places.push(self.path.clone());
            }
        }
        Some(text.into())
    }

    fn choice(&mut self, text: &str, span: Range<usize>, names: &[String]) -> Option<Value> {
        if names.iter().any(|name| name == text) {
            return Some(text.into());
        }
        let message = format!("{} cannot be {text:?}", self.subject());
        self.report(Code::UnknownName, span, message, did_you_mean(text, names.iter().map(String::as_str)))
    }

    fn list(&mut self, items: Vec<ast::Value>, shape: &SchemaType) -> Value {
        let read = |(index, item)| {
            self.under(Key::Index(index), |this| {
                this.value(item, shape).unwrap_or_else(|| this.stand_in(shape))
            })
        };
        let mut values = Vec::with_capacity(items.len());
        values.extend(items.into_iter().enumerate().map(read));
        values.into()
    }

    fn object(&mut self, object: ast::Object, shape: &SchemaType) -> Value {
        let (keys, required) = match shape {
            SchemaType::Object { keys, required } => (&keys[..], &required[..]),
            _ => Default::default(),
        };
        let mut read = Map::with_capacity(object.properties.len());
        let mut seen = HashSet::new();
        let mut misspelt = Vec::new();
        for property in object.properties {
            let span = property.name.start()..property.name.end();
            let name = property.name.into_string();
            let known = match shape {
                SchemaType::Table(entry) => Some(&**entry),
                _ => keys.iter().find(|(key, _)| *key == name).map(|(_, shape)| shape),
            };
            let repeated = read.contains_key(&name) || seen.contains(&name);
            let value = self.under(Key::Name(name.clone().into()), |this| match known {
                _ if this.problems.len() > limits::PROBLEMS => None,
                Some(_) if repeated => {
                    let message = format!("{name:?} is written twice here");
                    this.skip(&property.value);
                    this.report(Code::RepeatedKey, span, message, "keep one of the two".into())
                }
                Some(shape) => this.value(property.value, shape),
                None => {
                    let (meant, help) = suggest(&name, keys.iter().map(|(key, _)| key.as_str()));
                    misspelt.extend(meant);
                    this.skip(&property.value);
                    this.report(Code::UnknownKey, span, format!("there is no key {name:?} here"), help)
                }
            });
            match value {
                Some(value) => drop(read.insert(name, value)),
                None => drop(seen.insert(name)),
            }
        }
        self.mended.extend(misspelt.iter().map(|&key| self.path.clone().key(key.to_owned())));
        for (key, shape) in keys.iter().filter(|(key, _)| required.contains(key)) {
            if read.contains_key(key) {
                continue;
            }
            // A wrong value or a misspelling of this key has been reported already.
            if !seen.contains(key) && !misspelt.contains(&key.as_str()) {
                let message = format!("{} needs {key:?}", self.subject());
                let help = shape.describe();
                let brace = object.range.start..object.range.start + 1;
                self.report(Code::MissingKey, brace, message, format!("add {key:?}: {help}"));
            }
            read.insert(key.clone(), self.under(Key::Name(key.clone().into()), |this| this.stand_in(shape)));
        }
        if let Some(Ok(codes)) = read.get("allow").map(|codes| serde_json::from_value(codes.clone())) {
            self.allowed.insert(self.path.clone(), codes);
        }
        read.into()
    }
}

/// How well a value suits one alternative; nothing if it is of another kind.
fn fit(written: &ast::Value, shape: &SchemaType) -> Option<usize> {
    match (written, shape) {
        (ast::Value::Array(list), SchemaType::List { least, most, .. }) => {
            Some((*least..=*most).contains(&list.elements.len()).into())
        }
        (ast::Value::Object(object), SchemaType::Object { required, .. }) => {
            Some(required.iter().filter(|key| object.get(key).is_some()).count())
        }
        (_, SchemaType::Any)
        | (ast::Value::Object(_), SchemaType::Table(_))
        | (ast::Value::BooleanLit(_), SchemaType::Boolean)
        | (ast::Value::NumberLit(_), SchemaType::Number { .. })
        | (ast::Value::StringLit(_), SchemaType::Text { .. } | SchemaType::Choice(_)) => Some(0),
        _ => None,
    }
}

fn kind_of(written: &ast::Value) -> &'static str {
    match written {
        ast::Value::StringLit(_) => "a string",
        ast::Value::NumberLit(_) => "a number",
        ast::Value::BooleanLit(_) => "true or false",
        ast::Value::Object(_) => "an object",
        ast::Value::Array(_) => "a list",
        ast::Value::NullKeyword(_) => "null",
    }
}
