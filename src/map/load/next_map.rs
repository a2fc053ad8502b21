//! Finds the map that an exit leads to.

use std::path::{Path, PathBuf};

use super::format::{Format, find_wad};
use super::reader::{NamedFile, suggest_file};
use super::resources::levels_in;
use super::{OpenOptions, Source};
use crate::map::{Code, KeyPath, Problem};

/// Returns the path and the options for opening the map that an exit names, or `None` if there is no such map. A name
/// with an extension is a file beside the current map, and any other name is a level of the current WAD. An exit without
/// a name leads to the game's next level.
pub fn next_map(current: &Source, name: Option<&str>) -> Option<(PathBuf, OpenOptions)> {
    let path = current.path.as_deref()?;
    let files = &current.options.files;
    let of_file = || current.options.for_other_file();
    let Some(name) = name else {
        let game = current.game.as_ref()?;
        return Some((game.level_path(game.index_of(path)? + 1)?, of_file()));
    };
    if let Some(file) = file_beside(current, name) {
        return Some((file.path, of_file()));
    }
    // The game goes on among the levels of the resource that holds the present one.
    let present = current.level_name.as_ref().filter(|_| current.options.format_of(path) == Format::Wad)?;
    let resources = std::iter::once(path).chain(current.options.bases().rev().map(PathBuf::as_path));
    let levels =
        resources.map(|resource| levels_in(files, resource)).find(|levels| levels.contains(present))?;
    let level = levels.into_iter().find(|level| level.eq_ignore_ascii_case(name))?;
    Some((path.to_owned(), OpenOptions { level: Some(level), ..current.options.clone() }))
}

/// Returns a warning if an exit leads out of the map's folder, or seems meant to lead to another file but will not.
/// `place` is where the exit is written.
pub fn check_next_map(current: &Source, name: &str, place: KeyPath) -> Option<Problem> {
    let files = &current.options.files;
    let (message, help) = if let Some(file) = file_beside(current, name) {
        let next = find_wad(files, &file.path);
        if files.has_file(&next) {
            return file.warning(name, place);
        }
        let is_same_format = |other: &str| {
            Path::new(other).extension().is_some() && Format::of(other.as_ref()) == Format::of(&next)
        };
        let suggestion = if file.is_outside { None } else { suggest_file(files, &next, is_same_format, []) };
        let help = suggestion.unwrap_or_else(|| "its path starts from this map's folder".to_owned());
        (format!("there is no map {name:?}"), help)
    } else {
        let file = format!("{name}.json");
        let is_wad = current.options.format_of(current.path.as_deref()?) == Format::Wad;
        file_beside(current, &file)
            .filter(|file| !is_wad && !file.is_outside && files.has_file(&file.path))?;
        (format!("{name:?} has no extension, so the game ends here"), format!("write {file:?}"))
    };
    Some(Problem::new(Code::NoExit, place, message, help))
}

/// Returns the file `name`, relative to the folder of the current map. Returns `None` if the name has no extension, and
/// so does not name a file.
fn file_beside(current: &Source, name: &str) -> Option<NamedFile> {
    let folder = current.folder()?;
    Path::new(name).extension().map(|_| NamedFile::new(&current.options.files, folder, name))
}
