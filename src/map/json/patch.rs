//! Changes a JSON text as little as possible, so that it has a new value.
//!
//! The text's syntax tree is compared with the value, and only the parts that differ are rewritten. Every other byte
//! stays, including comments, spacing and line ends.

use std::collections::HashSet;
use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions, ast};
use serde_json::{Map, Value, json};

use super::syntax::{parse as parse_json, tokens as json_tokens};
use super::write::inline_json;
use crate::map::{Key, KeyPath};

const SPACES: [char; 2] = [' ', '\t'];

/// Returns the text with new values at some paths, none of which leads into another. Returns `None` if the text is not
/// valid JSON, or lacks one of the paths.
pub fn patched(text: &str, changes: &[(KeyPath, Value)]) -> Option<String> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let indent = if text.contains("\n\t") { "\t" } else { "  " };
    let mut patch = Patch { text, newline, indent, splices: Vec::new() };
    let root = parse_json(text).ok()?;
    for (path, new) in changes {
        patch.compare(path.0.iter().try_fold(&root, child)?, new);
    }
    Some(patch.apply())
}

fn child<'a, 't>(node: &'a ast::Value<'t>, key: &Key) -> Option<&'a ast::Value<'t>> {
    match key {
        Key::Index(index) => node.as_array()?.elements.get(*index),
        Key::Name(name) => {
            let properties = &node.as_object()?.properties;
            Some(&properties.iter().rfind(|property| property.name.as_str() == name)?.value)
        }
    }
}

/// Yields the comments in some JSON text, as they are written.
pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let tokens = std::iter::from_fn(move || {
        let is_comment = matches!(scanner.scan().ok()??, Token::CommentLine(_) | Token::CommentBlock(_));
        Some(is_comment.then(|| &text[scanner.token_start()..scanner.token_end()]))
    });
    tokens.flatten()
}

struct Patch<'a> {
    text: &'a str,
    newline: &'static str,
    indent: &'static str,
    /// The ranges to replace, and what replaces them. Deleted ranges may overlap.
    splices: Vec<(Range<usize>, String)>,
}

/// What becomes of one member of a list or an object.
enum Member<'v> {
    Kept(Range<usize>),
    Removed(Range<usize>),
    /// A new value, with its key if it is in an object.
    Added(Option<&'v str>, &'v Value),
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

fn is_same(old: &ast::Value, new: &Value) -> bool {
    match (old, new) {
        (ast::Value::NumberLit(old), Value::Number(new)) => old.value.parse().ok() == new.as_f64(),
        (ast::Value::Array(old), Value::Array(new)) => {
            old.elements.len() == new.len()
                && old.elements.iter().zip(new).all(|(old, new)| is_same(old, new))
        }
        (ast::Value::Object(old), Value::Object(new)) => {
            let is_kept = |old: &ast::ObjectProp| {
                new.get(old.name.as_str()).is_some_and(|new| is_same(&old.value, new))
            };
            old.properties.len() == new.len() && old.properties.iter().all(is_kept)
        }
        (ast::Value::Array(_) | ast::Value::Object(_), _) => false,
        (old, new) => Value::from(old.clone()) == *new,
    }
}

impl<'a> Patch<'a> {
    fn compare(&mut self, old: &ast::Value, new: &Value) {
        match (old, new) {
            (ast::Value::Array(old), Value::Array(new)) => self.compare_lists(old, new),
            (ast::Value::Object(old), Value::Object(new)) => self.compare_objects(old, new),
            _ if is_same(old, new) => {}
            _ => self.replace(span(old), new),
        }
    }

    /// Where two entries differ, an object that is in both lists shows which of them was removed or added. Failing that,
    /// the longer list is taken to have an extra entry, until both have as many left.
    fn compare_lists(&mut self, list: &ast::Array, mut new: &[Value]) {
        let mut old = &list.elements[..];
        let mut members = Vec::new();
        while !old.is_empty() || !new.is_empty() {
            let is_same_object = |old: &ast::Value, new: &Value| new.is_object() && is_same(old, new);
            let (removed, added) = match (old.first(), new.first()) {
                (Some(first), Some(value)) if is_same(first, value) => (0, 0),
                (_, Some(value))
                    if let Some(index) = old.iter().position(|later| is_same_object(later, value)) =>
                {
                    (index, 0)
                }
                (Some(first), _)
                    if let Some(index) = new.iter().position(|later| is_same_object(first, later)) =>
                {
                    (0, index)
                }
                _ => (usize::from(old.len() > new.len()), usize::from(old.len() < new.len())),
            };
            if removed + added == 0 {
                self.compare(&old[0], &new[0]);
                members.push(Member::Kept(span(&old[0])));
                (old, new) = (&old[1..], &new[1..]);
            } else {
                members.extend(old[..removed].iter().map(|entry| Member::Removed(span(entry))));
                members.extend(new[..added].iter().map(|value| Member::Added(None, value)));
                (old, new) = (&old[removed..], &new[added..]);
            }
        }
        self.rearrange(span(list), &members);
    }

    fn compare_objects(&mut self, object: &ast::Object, new: &Map<String, Value>) {
        let mut seen = HashSet::new();
        let mut members = Vec::new();
        // If a key is written twice, the last one counts, and the other is left for the author to see.
        for old in object.properties.iter().rev() {
            let value = new.get(old.name.as_str());
            if let (Some(value), true) = (value, seen.insert(old.name.as_str())) {
                self.compare(&old.value, value);
            }
            members.push(if value.is_some() { Member::Kept(span(old)) } else { Member::Removed(span(old)) });
        }
        members.reverse();
        let added = new.iter().filter(|(key, _)| !seen.contains(key.as_str()));
        members.extend(added.map(|(key, value)| Member::Added(Some(key), value)));
        self.rearrange(span(object), &members);
    }

    /// Writes a value of another type in the place of one. The old value's comments go in front of it.
    fn replace(&mut self, range: Range<usize>, new: &Value) {
        let mut text = String::new();
        for comment in comments(&self.text[range.clone()]) {
            text += comment;
            text += &if comment.starts_with("//") { self.line_break_at(range.start) } else { " ".into() };
        }
        self.splices.push((range, text + &inline_json(new)));
    }

    /// Removes and adds members of a list or an object, and leaves commas between those that remain.
    fn rearrange(&mut self, container: Range<usize>, members: &[Member]) {
        if members.iter().all(|member| matches!(member, Member::Kept(_))) {
            return;
        }
        let range_of = |member: &Member| match member {
            Member::Kept(range) | Member::Removed(range) => Some(range.clone()),
            Member::Added(..) => None,
        };
        let old: Vec<Range<usize>> = members.iter().filter_map(range_of).collect();
        let has_trailing_comma = old.last().is_some_and(|last| self.comma_after(last.end).is_some());
        let last = members.iter().rposition(|member| !matches!(member, Member::Removed(_)));
        let is_one_to_a_line = match old.last() {
            Some(last) => self.space_before(last.start).contains('\n'),
            None => members.iter().any(|member| matches!(member, Member::Added(_, Value::Object(_)))),
        };
        let separator = match old.last() {
            _ if !is_one_to_a_line => " ".to_owned(),
            Some(last) => self.line_break_at(last.start),
            None => self.line_break_at(container.start) + self.indent,
        };

        let mut position = container.start + 1;
        for (index, member) in members.iter().enumerate() {
            let needs_comma = has_trailing_comma || Some(index) != last;
            match member {
                Member::Removed(range) => self.remove(range.clone()),
                Member::Kept(range) => {
                    let comma = self.comma_after(range.end);
                    position = comma.map_or(range.end, |comma| comma + 1);
                    match (comma, needs_comma) {
                        (None, true) => self.splices.push((position..position, ",".into())),
                        (Some(comma), false) => self.splices.push((comma..position, String::new())),
                        _ => {}
                    }
                }
                Member::Added(key, value) => {
                    // A comment at the end of a line stays with the member on that line.
                    if is_one_to_a_line && self.rest_of_line(position).trim_start().starts_with("//") {
                        position += self.rest_of_line(position).len();
                    }
                    let key = key.map_or(String::new(), |key| format!("{}: ", Value::from(key)));
                    let comma = if needs_comma { "," } else { "" };
                    let space =
                        if index == 0 && !is_one_to_a_line && key.is_empty() { "" } else { &separator };
                    self.splices.push((
                        position..position,
                        format!("{space}{key}{}{comma}", self.laid_out(value, &separator)),
                    ));
                }
            }
        }
        let end = container.end - 1;
        if old.is_empty() && is_one_to_a_line && !self.space_before(end).contains('\n') {
            self.splices.push((end..end, self.line_break_at(container.start)));
        }
    }

    /// Writes a value on one line. If the `separator` before it starts a line, a list of objects has one on each line.
    fn laid_out(&self, value: &Value, separator: &str) -> String {
        let inner = format!("{separator}{}", self.indent);
        match value {
            _ if !separator.contains('\n') || !holds_entries(value) => inline_json(value),
            Value::Object(keys) => {
                let line = |(key, value): (&String, _)| {
                    format!("{inner}{}: {}", json!(key), self.laid_out(value, &inner))
                };
                format!("{{{}{separator}}}", keys.iter().map(line).collect::<Vec<_>>().join(","))
            }
            _ => {
                let lines = value
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|entry| format!("{inner}{}", inline_json(entry)));
                format!("[{}{separator}]", lines.collect::<Vec<_>>().join(","))
            }
        }
    }

    /// Removes a member and its comma, and its whole line if nothing else is on it.
    fn remove(&mut self, range: Range<usize>) {
        let comma = self.comma_after(range.end);
        self.splices.extend(comma.map(|comma| (comma..comma + 1, String::new())));
        let end = range.end + usize::from(comma == Some(range.end));
        let before = self.space_before(range.start);
        let rest = self.rest_of_line(end);
        let takes_space_before =
            if before.contains('\n') { rest.trim().is_empty() } else { !before.is_empty() };
        let removed = if takes_space_before {
            range.start - before.len()..end
        } else {
            range.start..end + rest.len() - rest.trim_start_matches(SPACES).len()
        };
        self.splices.push((removed, String::new()));
    }

    fn comma_after(&self, position: usize) -> Option<usize> {
        let (token, range) = json_tokens(&self.text[position..]).next()?;
        (token == Token::Comma).then_some(position + range.start)
    }

    fn space_before(&self, position: usize) -> &'a str {
        &self.text[self.text[..position].trim_end().len()..position]
    }

    fn rest_of_line(&self, position: usize) -> &'a str {
        self.text[position..].lines().next().unwrap_or_default()
    }

    /// Returns a line end, followed by the indentation of the line that holds a position.
    fn line_break_at(&self, position: usize) -> String {
        let line = self.text[..position].rsplit('\n').next().unwrap_or_default();
        format!("{}{}", self.newline, &line[..line.len() - line.trim_start_matches(SPACES).len()])
    }

    fn apply(mut self) -> String {
        self.splices.sort_by_key(|(range, _)| (range.start, range.end));
        let mut result = String::with_capacity(self.text.len());
        let mut copied_to = 0;
        for (range, replacement) in &self.splices {
            result += &self.text[copied_to..range.start.max(copied_to)];
            result += replacement;
            copied_to = copied_to.max(range.end);
        }
        result + &self.text[copied_to..]
    }
}

/// Returns whether a value is a list of objects, or has one inside it.
fn holds_entries(value: &Value) -> bool {
    match value {
        Value::Array(entries) => entries.first().is_some_and(Value::is_object),
        Value::Object(keys) => keys.iter().any(|(key, inner)| key != "outline" && holds_entries(inner)),
        _ => false,
    }
}
