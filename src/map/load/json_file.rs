//! Parses the JSON files that are not maps, with the same error messages that maps get.

use crate::map::{Problem, SourceText};

/// Passes a file's text, if it could be read, to `parse`. Returns what that gives, with the line of each problem filled in.
pub fn parse_json_file<T>(
    name: String,
    contents: Result<String, Box<Problem>>,
    parse: impl FnOnce(&str) -> (Option<T>, Vec<Problem>),
) -> (Option<T>, Vec<Problem>) {
    let mut text = SourceText { name, json: None };
    let (value, mut problems) = match contents {
        Ok(json) => parse(text.json.insert(json)),
        Err(problem) => (None, vec![*problem]),
    };
    text.annotate(&mut problems);
    (value, problems)
}
