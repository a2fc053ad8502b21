//! The parts of a map's logic: variables, conditions, things to spawn, and dialogue.

use serde::{Deserialize, Serialize};

use super::{ItemId, KindId, Location, TriggerId, VariableId};

/// A page of text has at most this many lines and characters, so that it fits a small window.
const MAX_PAGE_LINES: usize = 12;
const MAX_PAGE_CHARACTERS: usize = 600;

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub start: f64,
    /// Whether the game declares the variable, so that it keeps its value from level to level.
    pub is_lasting: bool,
}

/// A number that a condition can test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quantity {
    Variable(VariableId),
    Item(ItemId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub quantity: Quantity,
    pub comparison: Comparison,
    pub number: f64,
}

/// A thing that a trigger adds.
#[derive(Clone, Copy, Debug)]
pub struct Spawn {
    pub kind: KindId,
    pub location: Location,
    /// Whether the map gives the thing's z. If not, it goes on the floor wherever that is by then.
    pub has_height: bool,
    pub angle: f64,
    pub is_deaf: bool,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Dialogue {
    pub speaker: Option<String>,
    /// There is at least one page.
    pub pages: Vec<String>,
    /// The answers that the last page offers, each with the trigger that it fires, if any.
    pub choices: Vec<(String, Option<TriggerId>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exit {
    /// The name of the next map. An exit need not name one.
    pub next: Option<String>,
    /// The keys that the player takes along.
    pub kept_keys: Vec<ItemId>,
}

impl Condition {
    pub fn holds_for(&self, value: f64) -> bool {
        match self.comparison {
            Comparison::Equal => value == self.number,
            Comparison::NotEqual => value != self.number,
            Comparison::Less => value < self.number,
            Comparison::AtMost => value <= self.number,
            Comparison::Greater => value > self.number,
            Comparison::AtLeast => value >= self.number,
        }
    }
}

/// Rounds a variable's value, so that adding 0.1 three times gives exactly 0.3. The result is within ±10¹².
pub fn round_variable(value: f64) -> f64 {
    (value.clamp(-1e12, 1e12) * 1e9).round() / 1e9 + 0.0
}

/// Splits a text that is too long for one page, between two words if it can. Yields one page for an empty text.
pub fn pages_of(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let limit = text.char_indices().nth(MAX_PAGE_CHARACTERS).map(|(index, _)| index);
        let start = &text[..limit.unwrap_or(text.len())];
        let last_line_end = start.match_indices('\n').nth(MAX_PAGE_LINES - 1).map(|(index, _)| index);
        let last_space =
            || limit.map(|limit| start.rfind([' ', '\n']).filter(|&index| index > 0).unwrap_or(limit));
        let Some(end) = last_line_end.or_else(last_space) else { return Some(text) };
        rest = Some(text[end..].trim_start()).filter(|rest| !rest.is_empty());
        Some(&text[..end])
    })
}
