//! The JSON values of the open files, which the editing operations change.

use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::geometry::Point;
use crate::map::{Key, KeyPath, tidy_number};

/// The value of each open file. A copy shares the files that it has not changed. A file with a syntax error is null.
#[derive(Clone, Debug, Default)]
pub struct Draft(pub Vec<Arc<Value>>);

/// The place of a value in the open files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Address {
    pub file: usize,
    pub path: KeyPath,
}

/// The addresses of some entries, in the order in which they were chosen.
pub type Entries = IndexSet<Address>;

impl Address {
    /// Returns the address of a file's outermost object.
    pub fn of_file(file: usize) -> Self {
        Self { file, path: KeyPath::default() }
    }

    pub fn key(&self, name: &str) -> Self {
        Self { file: self.file, path: self.path.clone().key(name.to_owned()) }
    }

    pub fn index(&self, index: usize) -> Self {
        Self { file: self.file, path: self.path.clone().index(index) }
    }

    /// Returns the address of the list or object that holds the value, and the value's key in it.
    pub fn split(&self) -> Option<(Self, &Key)> {
        let (last, start) = self.path.0.split_last()?;
        Some((Self { file: self.file, path: KeyPath(start.to_vec()) }, last))
    }

    /// Returns the last key in the path. For an entry of a map, it says what the entry is, such as `sectors` or `player`.
    pub fn kind(&self) -> &str {
        let mut names = self
            .path
            .0
            .iter()
            .rev()
            .filter_map(|key| if let Key::Name(name) = key { Some(&**name) } else { None });
        names.next().unwrap_or_default()
    }
}

impl Draft {
    /// Returns the value at an address, or null if there is none.
    pub fn get(&self, address: &Address) -> &Value {
        address.path.0.iter().fold(&*self.0[address.file], |value, key| match key {
            Key::Name(name) => &value[&**name],
            Key::Index(index) => &value[*index],
        })
    }

    pub fn get_mut(&mut self, address: &Address) -> Option<&mut Value> {
        address.path.0.iter().try_fold(Arc::make_mut(&mut self.0[address.file]), |value, key| match key {
            Key::Name(name) => value.get_mut(&**name),
            Key::Index(index) => value.get_mut(*index),
        })
    }

    /// Sets the value at an address, or removes it if `value` is `None`. Does nothing if there is no place for it.
    pub fn set(&mut self, address: &Address, value: Option<Value>) {
        let Some((parent, key)) = address.split() else { return };
        match (self.get_mut(&parent), key, value) {
            (Some(Value::Object(keys)), Key::Name(name), Some(value)) => {
                _ = keys.insert(name.to_string(), value)
            }
            (Some(Value::Object(keys)), Key::Name(name), None) => _ = keys.shift_remove(&**name),
            (Some(Value::Array(entries)), &Key::Index(index), Some(value)) if index < entries.len() => {
                entries[index] = value
            }
            (Some(Value::Array(entries)), &Key::Index(index), None) if index < entries.len() => {
                _ = entries.remove(index)
            }
            _ => {}
        }
    }

    /// Yields the names that the open files define in a top-level table, such as `materials`.
    pub fn names_in(&self, table: &'static str) -> impl Iterator<Item = &str> {
        let tables = self.0.iter().filter_map(move |file| file[table].as_object());
        tables.flat_map(|table| table.keys().map(String::as_str))
    }

    /// Returns the value at an address, after setting it to `empty` if it is missing.
    pub fn get_or_insert(&mut self, address: &Address, empty: Value) -> Option<&mut Value> {
        if self.get(address).is_null() {
            self.set(address, Some(empty));
        }
        self.get_mut(address)
    }
}

/// Returns a number that is short enough to write in a map.
pub fn number(value: f64) -> Value {
    tidy_number(value).into()
}

pub fn point_json(point: Point) -> Value {
    json!([number(point.x), number(point.y)])
}

/// Reads the x and y of a list of numbers.
pub fn point_of(value: &Value) -> Option<Point> {
    Some(Point::new(value[0].as_f64()?, value[1].as_f64()?))
}
