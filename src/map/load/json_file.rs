//! Reads the JSON files that are not maps, with the same error messages that maps get.

use std::path::Path;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::reader::FileReader;
use crate::map::{self, Problem, SourceText, limits};

/// Reads a file whose `version` is at most `newest_version`. Returns every problem in it, including those that `check`
/// finds in the value.
pub fn read_json<T: JsonSchema + DeserializeOwned>(
    path: &Path,
    newest_version: u32,
    check: impl Fn(&T) -> Vec<Problem>,
) -> Result<T, Vec<Problem>> {
    let mut text = SourceText { name: path.display().to_string(), json: None };
    let (value, mut problems) = match FileReader::default().read_text(path, limits::MAX_JSON_BYTES) {
        Ok(json) => {
            let (value, report) = map::read::<T>(text.json.insert(json), newest_version);
            (value, report.problems)
        }
        Err(problem) => (None, vec![*problem]),
    };
    problems.extend(value.iter().flat_map(check));
    text.annotate(&mut problems);
    match value {
        Some(value) if problems.is_empty() => Ok(value),
        _ => Err(problems),
    }
}
