//! Reading whole files, and noticing when they change.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::unreadable;
use crate::map::{Code, KeyPath, Problem, limits, suggest};

/// Enough to tell two saves of a file apart. Nothing if it is missing.
type Stamp = Option<(Option<SystemTime>, Option<SystemTime>, u64)>;

/// The files that were read, or tried, each as it was just before.
#[derive(Clone, Debug, Default)]
pub struct Files(Vec<(PathBuf, Stamp)>);

impl Files {
    pub fn read(&mut self, path: &Path, limit: usize) -> Result<Vec<u8>, Box<Problem>> {
        self.0.push((path.to_owned(), stamp(path)));
        let failed = |error: std::io::Error| match error.kind() {
            ErrorKind::NotFound => unreadable("there is no such file", "check the name and the folder"),
            _ => unreadable(
                format!("the file cannot be read: {}", error.kind()),
                "check the name and its rights",
            ),
        };
        // Opening a pipe would wait for ever.
        let about = path.metadata().map_err(failed)?;
        if !about.is_file() {
            return Err(unreadable("this is a folder or a device, not a file", "name a file"));
        }
        if about.len() > limit as u64 {
            let message = {
                let size = if limit < 1 << 20 {
                    format!("{} KiB", limit >> 10)
                } else {
                    format!("{} MiB", limit >> 20)
                };
                format!("the file is larger than the limit of {size}")
            };
            return Err(Problem::new(Code::Limit, KeyPath::default(), message, "make it smaller").into());
        }
        let mut bytes = Vec::with_capacity(about.len() as usize);
        File::open(path).and_then(|file| file.take(limit as u64).read_to_end(&mut bytes)).map_err(failed)?;
        Ok(bytes)
    }

    /// Goes by name, so it also sees a file that an editor has replaced with another.
    pub fn changed(&self) -> bool {
        self.0.iter().any(|(path, before)| stamp(path) != *before)
    }
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|about| (about.modified().ok(), about.created().ok(), about.len()))
}

pub fn read_text(path: &Path, files: &mut Files) -> Result<String, Box<Problem>> {
    read_text_within(path, files, limits::JSON_BYTES)
}

pub fn read_text_within(path: &Path, files: &mut Files, limit: usize) -> Result<String, Box<Problem>> {
    let bytes = files.read(path, limit)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if !malformed && !text.contains('\0') {
        return Ok(text.into_owned());
    }
    let line =
        text.split([char::REPLACEMENT_CHARACTER, '\0']).next().unwrap_or_default().matches('\n').count() + 1;
    let help = "if it is text, save it as UTF-8; if it is a WAD or a Build map, end its name in .wad or .map";
    Err(unreadable(format!("line {line} is not UTF-8 text"), help))
}

/// Advice on a missing file, if a `fitting` one beside it or one of some `others` was probably meant.
pub fn look_alike<'a>(
    path: &Path,
    fitting: fn(&str) -> bool,
    others: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    let entries = folder.read_dir().into_iter().flatten().flatten().take(2000);
    let mut names: Vec<String> = entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .filter(|name| fitting(name))
        .collect();
    names.sort();
    names.extend(others.into_iter().map(str::to_owned));
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let (meant, advice) = suggest(&wanted, names.iter().map(String::as_str));
    meant.and(Some(advice))
}
