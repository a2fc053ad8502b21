//! Tells the page about a map that has been opened: its problems, and where things are in its text.

use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};

use crate::Map;
use crate::files::normalised;
use crate::map::load::wad_levels;

/// Returns a map's problems, and the other levels of its game or its WAD.
pub fn report(map: &Map) -> Value {
    let source = &map.source;
    let problems = map.problems().iter().map(|problem| {
        let file = problem.file_index.and_then(|index| source.source_map.files.get(index));
        let text = file.and_then(|file| file.text.json.as_deref());
        let mut entry = json!(problem);
        entry["file"] = file_name(problem.file()).into();
        entry["range"] = json!(text.zip(problem.span.clone()).map(|(text, span)| utf16_range(text, span)));
        entry
    });
    let levels = match (&source.game, &source.path) {
        (Some(game), _) if game.location.is_packed => Vec::new(),
        (Some(game), _) => game.keys.levels.clone(),
        (None, Some(path)) => wad_levels(&source.options.files, path),
        (None, None) => Vec::new(),
    };
    json!({ "problems": problems.collect::<Vec<_>>(), "levels": levels })
}

/// Returns the name that the page knows a file by.
pub fn file_name(path: &str) -> String {
    normalised(Path::new(path)).display().to_string()
}

/// Converts a range of bytes to the units that JavaScript counts text in.
pub fn utf16_range(text: &str, bytes: Range<usize>) -> [usize; 2] {
    [bytes.start, bytes.end].map(|offset| text[..text.floor_char_boundary(offset)].encode_utf16().count())
}
