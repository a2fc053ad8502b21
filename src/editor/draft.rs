//! The JSON values of the open files, which the editing operations change.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::geometry::Point;
use crate::map::{Key, KeyPath, tidy_number};

/// The value of each open file, and a journal of the changes that are not in the files' texts yet. The journal makes the
/// cost of a change depend on what it touches, and not on the size of the map.
#[derive(Debug, Default)]
pub struct Draft {
    /// A file with a syntax error is null.
    files: Vec<Value>,
    /// Each place that has been borrowed for changing, in order, with the value that it had then.
    journal: Vec<(Address, Value)>,
}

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
    pub fn of_one_file(value: Value) -> Self {
        Self { files: vec![value], journal: Vec::new() }
    }

    pub fn files(&self) -> &[Value] {
        &self.files
    }

    /// Takes back the changes in the journal, and gives a file the value of a new text. The file may be the next new one.
    pub fn load(&mut self, file: usize, value: Value) {
        self.roll_back();
        self.files.resize(self.files.len().max(file + 1), Value::Null);
        self.files[file] = value;
    }

    /// Takes back the changes in the journal.
    pub fn roll_back(&mut self) {
        while let Some((address, old)) = self.journal.pop() {
            if let Some(value) = self.find_mut(&address) {
                *value = old;
            }
        }
    }

    /// Returns the outermost of the places in a file that may have changed, with their values.
    pub fn changes_in(&self, file: usize) -> Vec<(KeyPath, Value)> {
        let touched = self.journal.iter().map(|(address, _)| address).filter(|address| address.file == file);
        let paths: HashSet<&[Key]> = touched.clone().map(|address| &address.path.0[..]).collect();
        let is_outermost =
            |address: &&Address| (0..address.path.0.len()).all(|end| !paths.contains(&address.path.0[..end]));
        let outermost: IndexSet<&Address> = touched.filter(is_outermost).collect();
        outermost.into_iter().map(|address| (address.path.clone(), self.get(address).clone())).collect()
    }

    /// Returns the value at an address, or null if there is none.
    pub fn get(&self, address: &Address) -> &Value {
        address.path.0.iter().fold(&self.files[address.file], |value, key| match key {
            Key::Name(name) => &value[&**name],
            Key::Index(index) => &value[*index],
        })
    }

    pub fn get_mut(&mut self, address: &Address) -> Option<&mut Value> {
        // Deleting many entries borrows their list many times in a row, and one copy of that is enough.
        if self.journal.last().is_none_or(|(latest, _)| latest != address) {
            let old = self.find_mut(address)?.clone();
            self.journal.push((address.clone(), old));
        }
        self.find_mut(address)
    }

    fn find_mut(&mut self, address: &Address) -> Option<&mut Value> {
        address.path.0.iter().try_fold(&mut self.files[address.file], |value, key| match key {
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
        let tables = self.files.iter().filter_map(move |file| file[table].as_object());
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
