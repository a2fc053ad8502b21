//! Reads the JSON files that are not maps, with the same error messages that maps get.

use std::path::Path;

use super::reader::FileReader;
use crate::map::{Problem, SourceText};

/// Reads a file of at most `max_size` bytes, and passes its text to `parse`. Returns what that gives, with the line of
/// each problem filled in.
pub fn read_json<T>(
    path: &Path,
    max_size: usize,
    parse: impl FnOnce(&str) -> (Option<T>, Vec<Problem>),
) -> (Option<T>, Vec<Problem>) {
    let mut text = SourceText { name: path.display().to_string(), json: None };
    let (value, mut problems) = match FileReader::default().read_text(path, max_size) {
        Ok(json) => parse(text.json.insert(json)),
        Err(problem) => (None, vec![*problem]),
    };
    text.annotate(&mut problems);
    (value, problems)
}
