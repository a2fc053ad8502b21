//! Reads whole files within size limits, and remembers them so that a change to any of them can be noticed.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::files::{FileInfo, FileSource, path_from_name};
use crate::map::{Code, KeyPath, Problem, suggest};

/// The most entries of a folder that are searched for a name like that of a missing file.
pub const MAX_FOLDER_ENTRIES: usize = 2000;

#[derive(Clone, Debug, Default)]
pub struct FileReader {
    pub source: FileSource,
    /// Every path that was requested, with the file's info just before it was read. `None` if the file was missing.
    requested: Vec<(PathBuf, Option<FileInfo>)>,
}

impl FileReader {
    pub fn new(source: FileSource) -> Self {
        Self { source, requested: Vec::new() }
    }

    pub fn read(&mut self, path: &Path, max_size: usize) -> Result<Vec<u8>, Box<Problem>> {
        let info = self.source.info(path);
        self.requested.push((path.to_owned(), info.as_ref().ok().copied()));
        let to_problem = |error: std::io::Error| match error.kind() {
            ErrorKind::NotFound => unreadable("there is no such file", "check the name and the folder"),
            kind => {
                unreadable(format!("the file cannot be read: {kind}"), "check the name and its permissions")
            }
        };
        let info = info.map_err(to_problem)?;
        // Opening a pipe would block for ever.
        if !info.is_regular_file {
            return Err(unreadable("this is a folder or a device, not a file", "name a file"));
        }
        if info.size > max_size as u64 {
            let limit = if max_size < 1 << 20 {
                format!("{} KiB", max_size >> 10)
            } else {
                format!("{} MiB", max_size >> 20)
            };
            let message = format!("the file is larger than the limit of {limit}");
            return Err(Problem::new(Code::Limit, KeyPath::default(), message, "make it smaller").into());
        }
        self.source.read(path, max_size as u64).map_err(to_problem)
    }

    pub fn read_text(&mut self, path: &Path, max_size: usize) -> Result<String, Box<Problem>> {
        decode_text(&self.read(path, max_size)?)
    }

    /// Returns a file's current info, and watches the file for changes as if it had been read.
    pub fn watch(&mut self, path: &Path) -> Option<FileInfo> {
        let info = self.source.info(path).ok();
        self.requested.push((path.to_owned(), info));
        info
    }

    /// Yields every path that was requested.
    #[cfg(feature = "cli")]
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.requested.iter().map(|(path, _)| path.as_path())
    }

    /// Returns whether any requested file has changed, appeared or vanished. Files are looked up by path, so this also
    /// notices an editor that saves by replacing the file with a new one.
    pub fn has_changes(&self) -> bool {
        self.requested.iter().any(|(path, before)| self.source.info(path).ok() != *before)
    }
}

/// Returns "did you mean" advice for a missing file, if a similar name exists. The candidates are the files in the same
/// folder that pass `is_candidate`, and the names in `others`.
pub fn suggest_file<'a>(
    files: &FileSource,
    path: &Path,
    is_candidate: impl Fn(&str) -> bool,
    others: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let mut names = files.list(path.parent().unwrap_or(path), MAX_FOLDER_ENTRIES);
    names.retain(|name| is_candidate(name));
    names.extend(others.into_iter().map(str::to_owned));
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let (likely_name, advice) = suggest(&wanted, names.iter().map(String::as_str));
    likely_name.and(Some(advice))
}

pub fn unreadable(message: impl Into<String>, help: &str) -> Box<Problem> {
    Box::new(Problem::new(Code::Unreadable, KeyPath::default(), message, help))
}

/// A path that a map gives for one of its other files.
pub struct NamedFile {
    pub path: PathBuf,
    /// Whether the file is outside the map's folder. No message may then show anything of its folder or its contents.
    pub is_outside: bool,
}

impl NamedFile {
    /// Resolves a name against the map's folder. A backslash separates folders on every system.
    pub fn new(files: &FileSource, folder: &Path, name: &str) -> Self {
        let relative = path_from_name(name);
        Self { path: folder.join(&relative), is_outside: files.leaves_folder(folder, &relative) }
    }

    /// Returns the warning for a file outside the map's folder, or `None` if the file is inside.
    pub fn warning(&self, name: &str, place: KeyPath) -> Option<Problem> {
        let help = "move the file into the map's folder, so that the map can be shared as one folder";
        let message = format!("{name:?} is outside the map's folder");
        self.is_outside.then(|| Problem::new(Code::OutsideFolder, place, message, help))
    }
}

/// Returns whether a string is a path, which has an extension or a folder, and not a name, a colour or a number.
pub fn is_file_path(name: &str) -> bool {
    name.contains(['.', '/', '\\']) && !name.starts_with('#') && name.trim().parse::<f64>().is_err()
}

/// Decodes text in UTF-8, or in UTF-16 if it starts with that byte order mark.
pub fn decode_text(bytes: &[u8]) -> Result<String, Box<Problem>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if !is_malformed && !text.contains('\0') {
        return Ok(text.into_owned());
    }
    let valid_start = text.split([char::REPLACEMENT_CHARACTER, '\0']).next().unwrap_or_default();
    let line = valid_start.matches('\n').count() + 1;
    let help = "if it is text, save it as UTF-8; if it is a WAD or a Build map, end its name in .wad or .map";
    Err(unreadable(format!("line {line} is not UTF-8 text"), help))
}
