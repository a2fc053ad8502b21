//! JSON laid out as a person would type it.

use serde::Serialize;
use serde_json::Value;

const LINE_WIDTH: usize = 118;
const INDENT: usize = 2;

/// With its key, if it is in an object.
type Item<'a> = (Option<&'a String>, &'a Value);

/// Whatever fits on a line stays on one, corners fill their lines, and 8.0 is written 8.
pub fn tidy_json(value: &impl Serialize) -> String {
    let mut value = serde_json::to_value(value).expect("documents have only string keys");
    shorten_numbers(&mut value);
    let mut out = String::new();
    spread(&value, 0, &mut out);
    out + "\n"
}

/// The author's own `data` stays as it is.
fn shorten_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(shorten_numbers),
        Value::Object(keys) => {
            keys.iter_mut().filter(|(key, _)| *key != "data").for_each(|(_, item)| shorten_numbers(item))
        }
        _ => {
            if let Some(whole) = value.as_f64().filter(|&number| number as i32 as f64 == number) {
                *value = (whole as i32).into();
            }
        }
    }
}

/// The items of a list or an object, each with its key, and the brackets round them.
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

/// Writes a value on one line, unless `out` would grow past `end`.
fn inline(value: &Value, end: usize, out: &mut String) -> bool {
    let Some((items, [open, close])) = items(value) else {
        *out += &value.to_string();
        return out.len() <= end;
    };
    *out += open;
    for (index, (key, item)) in items.enumerate() {
        *out += if index > 0 { ", " } else { "" };
        write_key(key, out);
        if !inline(item, end, out) {
            return false;
        }
    }
    *out += close;
    out.len() <= end
}

/// Writes `prefix` and the value on the current line if they fit, and else nothing.
fn try_inline(prefix: &str, value: &Value, out: &mut String) -> bool {
    let mark = out.len();
    let line_start = out.rfind('\n').map_or(0, |at| at + 1);
    *out += prefix;
    let fits = inline(value, line_start + LINE_WIDTH, out);
    if !fits {
        out.truncate(mark);
    }
    fits
}

/// Writes a value over several lines.
fn spread(value: &Value, depth: usize, out: &mut String) {
    let Some((items, [open, close])) = items(value) else {
        inline(value, usize::MAX, out);
        return;
    };
    let new_line = |depth: usize, out: &mut String| *out += &format!("\n{:1$}", "", depth * INDENT);
    let is_corner = |item: &Value| !item.is_object();
    *out += open.trim();
    let mut previous = None;
    for (key, item) in items {
        let fills = key.is_none() && is_corner(item) && previous.is_some_and(is_corner);
        if !(fills && try_inline(", ", item, out)) {
            *out += if previous.is_some() { "," } else { "" };
            new_line(depth + 1, out);
            write_key(key, out);
            if !try_inline("", item, out) {
                spread(item, depth + 1, out);
            }
        }
        previous = Some(item);
    }
    new_line(depth, out);
    *out += close.trim();
}
