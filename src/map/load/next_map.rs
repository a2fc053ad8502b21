//! Finds the map that an exit leads to.

use std::path::{Path, PathBuf};

use super::format::{Format, find_wad, wad_levels};
use super::reader::suggest_file;
use super::{OpenOptions, Source};

/// Returns the path and the options for opening the map that an exit names, or `None` if there is no such map. A name
/// with an extension is a file beside the current map, and any other name is a level of the current WAD.
pub fn next_map(current: &Source, name: &str) -> Option<(PathBuf, OpenOptions)> {
    let path = current.path.as_deref()?;
    let files = &current.options.files;
    if let Some(file) = file_beside(path, name) {
        return Some((file, OpenOptions { files: files.clone(), ..OpenOptions::default() }));
    }
    let level = wad_levels(files, path).into_iter().find(|level| level.eq_ignore_ascii_case(name))?;
    Some((path.to_owned(), OpenOptions { level: Some(level), ..current.options.clone() }))
}

/// Returns a message and advice if an exit seems meant to lead to another file, but will not.
pub fn why_no_next_map(current: &Source, name: &str) -> Option<(String, String)> {
    let path = current.path.as_deref()?;
    let files = &current.options.files;
    if let Some(next) = file_beside(path, name).map(|next| find_wad(files, &next)) {
        if files.has_file(&next) {
            return None;
        }
        let help = suggest_file(files, &next, |_| true, [])
            .unwrap_or_else(|| "its path starts from this map's folder".to_owned());
        return Some((format!("there is no map {name:?}"), help));
    }
    let file = format!("{name}.json");
    (Format::of(path) != Format::Wad && files.has_file(&file_beside(path, &file)?))
        .then(|| (format!("{name:?} has no extension, so the game ends here"), format!("write {file:?}")))
}

/// Returns the path of the file `name`, relative to the folder that holds `path`. Returns `None` if the name has no
/// extension, and so does not name a file.
fn file_beside(path: &Path, name: &str) -> Option<PathBuf> {
    Path::new(name).extension().map(|_| path.with_file_name(name.replace('\\', "/")))
}
