//! The way from the top of a document to one of its values.

use std::borrow::Cow;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Name(Cow<'static, str>),
    Index(usize),
}

/// Displays as `sectors[3].outline[2]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeyPath(pub Vec<Key>);

impl KeyPath {
    /// A key at the top level.
    pub fn top(name: &'static str) -> Self {
        Self::default().key(name)
    }

    /// An item of a list at the top level.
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

    /// This path and all that hold it, from the innermost to the top level.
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
