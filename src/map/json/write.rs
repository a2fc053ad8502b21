//! Formats JSON compactly, as a person would type it.

use serde::Serialize;
use serde_json::Value;

const LINE_WIDTH: usize = 118;
const INDENT: usize = 2;

/// An item of a list or an object: its key (`None` in a list) and its value.
type Item<'a> = (Option<&'a String>, &'a Value);

/// Formats a value as JSON. A list or object that fits on one line stays on one line, a long list of corners
/// is packed several to a line, and 8.0 is written as 8.
pub fn tidy_json(value: &impl Serialize) -> String {
    let mut value = serde_json::to_value(value).expect("documents have only string keys");
    shorten_numbers(&mut value);
    let mut out = String::new();
    write_multiline(&value, 0, &mut out);
    out + "\n"
}

/// Formats a value like [`tidy_json`], but on one line however long it is.
#[cfg(feature = "app")]
pub fn inline_json(value: &impl Serialize) -> String {
    let mut value = serde_json::to_value(value).expect("documents have only string keys");
    shorten_numbers(&mut value);
    let mut out = String::new();
    write_inline(&value, usize::MAX, &mut out);
    out
}

/// Converts whole floats to integers, except inside `data` keys, which belong to the map's author.
fn shorten_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                shorten_numbers(item);
            }
        }
        Value::Object(keys) => {
            for (key, item) in keys {
                if key != "data" {
                    shorten_numbers(item);
                }
            }
        }
        _ => {
            if let Some(whole) = value.as_f64().filter(|&number| number as i32 as f64 == number) {
                *value = (whole as i32).into();
            }
        }
    }
}

/// Returns the items of a list or an object, and its brackets. `None` for a scalar or an empty object.
fn items(value: &Value) -> Option<(impl Iterator<Item = Item<'_>>, [&'static str; 2])> {
    let listed = value.as_array().into_iter().flatten().map(|item| (None, item));
    let keyed = value.as_object().into_iter().flatten().map(|(key, item)| (Some(key), item));
    let brackets = match value {
        Value::Array(_) => ["[", "]"],
        Value::Object(keys) if !keys.is_empty() => ["{ ", " }"],
        _ => return None,
    };
    Some((listed.chain(keyed), brackets))
}

fn write_key(key: Option<&String>, out: &mut String) {
    if let Some(key) = key {
        *out += &format!("{}: ", Value::from(key.as_str()));
    }
}

/// Appends a value on one line. Returns false, leaving partial output, if `out` grows past `max_len` bytes.
fn write_inline(value: &Value, max_len: usize, out: &mut String) -> bool {
    let Some((items, [open, close])) = items(value) else {
        *out += &value.to_string();
        return out.len() <= max_len;
    };
    *out += open;
    for (index, (key, item)) in items.enumerate() {
        *out += if index > 0 { ", " } else { "" };
        write_key(key, out);
        if !write_inline(item, max_len, out) {
            return false;
        }
    }
    *out += close;
    out.len() <= max_len
}

/// Appends `prefix` and the value to the current line if they fit, and returns whether they did.
fn try_write_inline(prefix: &str, value: &Value, out: &mut String) -> bool {
    let old_len = out.len();
    let line_start = out.rfind('\n').map_or(0, |at| at + 1);
    *out += prefix;
    let fits = write_inline(value, line_start + LINE_WIDTH, out);
    if !fits {
        out.truncate(old_len);
    }
    fits
}

/// Writes a value over several lines.
fn write_multiline(value: &Value, depth: usize, out: &mut String) {
    let Some((items, [open, close])) = items(value) else {
        write_inline(value, usize::MAX, out);
        return;
    };
    let new_line = |depth: usize, out: &mut String| *out += &format!("\n{:1$}", "", depth * INDENT);
    let is_packable = |item: &Value| !item.is_object();
    *out += open.trim();
    let mut previous = None;
    for (key, item) in items {
        let may_share_line = key.is_none() && is_packable(item) && previous.is_some_and(is_packable);
        if !(may_share_line && try_write_inline(", ", item, out)) {
            *out += if previous.is_some() { "," } else { "" };
            new_line(depth + 1, out);
            write_key(key, out);
            if !try_write_inline("", item, out) {
                write_multiline(item, depth + 1, out);
            }
        }
        previous = Some(item);
    }
    new_line(depth, out);
    *out += close.trim();
}
