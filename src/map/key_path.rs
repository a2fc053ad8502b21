//! Paths that identify a value inside a JSON document.

use std::borrow::Cow;
use std::fmt;

/// One step of a path: an object's key or a list's index.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Name(Cow<'static, str>),
    Index(usize),
}

/// The steps from a document's root to one of its values. A path displays as `sectors[3].outline[2]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeyPath(pub Vec<Key>);

impl KeyPath {
    /// Returns the path of a top-level key.
    pub fn top(name: &'static str) -> Self {
        Self::default().key(name)
    }

    /// Returns the path of one item of a top-level list.
    pub fn item(list: &'static str, index: usize) -> Self {
        Self::top(list).index(index)
    }

    pub fn key(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        self.0.push(Key::Name(name.into()));
        self
    }

    pub fn index(mut self, index: usize) -> Self {
        self.0.push(Key::Index(index));
        self
    }

    /// Returns this path and then each of its ancestors, ending with the empty path of the root.
    pub fn outwards(&self) -> impl Iterator<Item = &[Key]> {
        (0..=self.0.len()).rev().map(|length| &self.0[..length])
    }
}

impl std::borrow::Borrow<[Key]> for KeyPath {
    fn borrow(&self) -> &[Key] {
        &self.0
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_plain = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_-$".contains(c));
        self.0.iter().enumerate().try_for_each(|(depth, key)| match key {
            Key::Index(index) => write!(out, "[{index}]"),
            Key::Name(name) if name.is_empty() || !is_plain(name) => write!(out, "[{name:?}]"),
            Key::Name(name) if depth == 0 => write!(out, "{name}"),
            Key::Name(name) => write!(out, ".{name}"),
        })
    }
}
