//! Tests of the patches that give a text a new value.

use fastrand::Rng;
use serde_json::{Value, json};

use super::value_of;
use crate::map::KeyPath;
use crate::map::patch;

fn patched(text: &str, value: &Value) -> Option<String> {
    patch::patched(text, &[(KeyPath::default(), value.clone())])
}

#[test]
fn a_patch_changes_only_what_differs_and_lays_out_new_entries_like_their_neighbours() {
    let cases = [
        (
            "{ \"a\": 1.0, \"b\": [1e1,2] }",
            json!({ "a": 1, "b": [10, 2.5] }),
            "{ \"a\": 1.0, \"b\": [1e1,2.5] }",
        ),
        ("{ \"a\": 1, \"b\": 2 }", json!({ "a": 1 }), "{ \"a\": 1 }"),
        ("{ \"a\": 1, \"b\": 2 }", json!({ "b": 2, "c": 3 }), "{ \"b\": 2, \"c\": 3 }"),
        ("[1, 2, 3]", json!([2]), "[2]"),
        (
            "[\n  {\"a\":1},\n  {\"b\":2} // b\n]",
            json!([{ "b": 2 }, { "c": 3 }]),
            "[\n  {\"b\":2}, // b\n  { \"c\": 3 }\n]",
        ),
        ("[\r\n\t1 // one\r\n]", json!([1, 2]), "[\r\n\t1, // one\r\n\t2\r\n]"),
        ("[\n  1,\n  // two\n  2,\n  3,\n]", json!([1, 3, 4]), "[\n  1,\n  // two\n  3,\n  4,\n]"),
        (
            "{\n  \"a\": []\n}",
            json!({ "a": [{ "x": 1 }], "b": [{ "y": 2 }] }),
            "{\n  \"a\": [\n    { \"x\": 1 }\n  ],\n  \"b\": [\n    { \"y\": 2 }\n  ]\n}",
        ),
        ("[{ /* kept */ \"rect\": 1 }]", json!([[1, 2]]), "[/* kept */ [1, 2]]"),
    ];
    for (before, value, after) in cases {
        assert_eq!(patched(before, &value).unwrap(), after);
    }
}

fn random_value(random: &mut Rng, depth: u32) -> Value {
    let count = random.usize(..4);
    match random.u32(..if depth == 0 { 2 } else { 5 }) {
        0 => random.u8(..3).into(),
        1 => "a // \"é\"".into(),
        2 => {
            (0..count).map(|_| (random.char('a'..'e').to_string(), random_value(random, depth - 1))).collect()
        }
        _ => (0..count).map(|_| random_value(random, depth - 1)).collect(),
    }
}

/// Writes a value with random spaces, line ends, comments and trailing commas.
fn untidy_text(random: &mut Rng, value: &Value) -> String {
    let gap = |random: &mut Rng| ["", "", " ", "\n  ", " // c\n", "/* c */", "\r\n\t"][random.usize(..7)];
    let (members, [open, close]): (Vec<String>, _) = match value {
        Value::Array(items) => (items.iter().map(|item| untidy_text(random, item)).collect(), ["[", "]"]),
        Value::Object(keys) => (
            keys.iter()
                .map(|(key, item)| format!("{}{key:?}:{}", gap(random), untidy_text(random, item)))
                .collect(),
            ["{", "}"],
        ),
        _ => (vec![value.to_string()], ["", ""]),
    };
    let comma = if !open.is_empty() && !members.is_empty() && random.bool() { "," } else { "" };
    format!("{}{open}{}{comma}{}{close}{}", gap(random), members.join(","), gap(random), gap(random))
}

#[test]
fn any_text_can_be_patched_to_any_value() {
    let mut random = Rng::with_seed(1);
    for _ in 0..20_000 {
        let [old, new] = [0, 1].map(|_| random_value(&mut random, 3));
        let text = untidy_text(&mut random, &old);
        assert_eq!(patched(&text, &old).unwrap(), text);
        assert_eq!(value_of(&patched(&text, &new).unwrap()), new, "{text}");
    }
}
