//! One open file: its text, its encoding, and the copy that keeps unsaved work through a crash.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::files::{FileInfo, FileSource, remove, save};
use crate::map::Problem;
use crate::map::limits::MAX_JSON_BYTES;
use crate::map::load::{FileReader, decode_text};

pub struct TextFile {
    pub path: PathBuf,
    pub text: Arc<str>,
    /// The text that is on the disk, or `None` if there is no such file.
    saved: Option<Arc<str>>,
    /// The encoding that the file's byte order mark gives, if it has one.
    marked_encoding: Option<&'static Encoding>,
    last_seen: Option<FileInfo>,
}

impl TextFile {
    pub fn open(path: &Path) -> Result<Self, String> {
        let mut file = Self::new(path, "");
        file.text =
            file.read_if_changed()?.ok_or_else(|| format!("{}: there is no such file", path.display()))?;
        Ok(file)
    }

    /// Starts a file that is not on the disk yet.
    pub fn new(path: &Path, text: &str) -> Self {
        Self { path: path.to_owned(), text: text.into(), saved: None, marked_encoding: None, last_seen: None }
    }

    pub fn is_modified(&self) -> bool {
        self.saved.as_ref() != Some(&self.text)
    }

    pub fn has_changed_on_disk(&self) -> bool {
        FileSource::default().info(&self.path).ok() != self.last_seen
    }

    /// Returns the text on the disk, if another program has changed it since it was last read or saved.
    pub fn read_if_changed(&mut self) -> Result<Option<Arc<str>>, String> {
        let info = FileSource::default().info(&self.path).ok();
        if std::mem::replace(&mut self.last_seen, info) == info {
            return Ok(None);
        }
        let before = self.saved.take();
        if info.is_some() {
            let (text, encoding) = read(&self.path)?;
            self.saved = Some(text);
            self.marked_encoding = encoding;
        }
        Ok(self.saved.clone().filter(|_| self.saved != before))
    }

    pub fn save(&mut self) -> Result<(), String> {
        let mark = self.marked_encoding.map(|_| '\u{feff}');
        let text: String = mark.into_iter().chain(self.text.chars()).collect();
        let bytes = match self.marked_encoding {
            Some(encoding) if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Some(encoding) if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            _ => text.into_bytes(),
        };
        save(&self.path, &bytes, true)?;
        self.saved = Some(self.text.clone());
        self.last_seen = FileSource::default().info(&self.path).ok();
        self.remove_recovery_copy();
        Ok(())
    }

    fn recovery_path(&self) -> PathBuf {
        self.path.with_file_name(format!(".{}.unsaved", self.path.file_name().unwrap_or_default().display()))
    }

    /// Returns the unsaved text that an editor left behind, if there is any.
    pub fn recovered_text(&self) -> Option<Arc<str>> {
        Some(read(&self.recovery_path()).ok()?.0).filter(|text| *text != self.text)
    }

    /// Returns whether the file has been saved since its recovery copy was written.
    pub fn is_newer_than_recovery_copy(&self) -> bool {
        let [own, copy] =
            [&self.path, &self.recovery_path()].map(|path| FileSource::default().info(path).ok()?.modified);
        own > copy
    }

    /// Keeps edits that another version of the file has displaced, in the first of `NAME.1.bak`, `NAME.2.bak` and so on
    /// that is free. Returns a sentence that tells the user where they are.
    pub fn back_up(&self, text: &str) -> Result<String, String> {
        let mut paths = (1..).map(|number: u32| self.path.with_added_extension(format!("{number}.bak")));
        let path = paths.find(|path| FileSource::default().info(path).is_err()).unwrap_or_default();
        save(&path, text.as_bytes(), false)?;
        Ok(format!("Your unsaved edits are kept in {}.", path.display()))
    }

    pub fn update_recovery_copy(&self) -> Result<(), String> {
        if self.is_modified() {
            return save(&self.recovery_path(), self.text.as_bytes(), true);
        }
        self.remove_recovery_copy();
        Ok(())
    }

    pub fn remove_recovery_copy(&self) {
        remove(&self.recovery_path());
    }
}

/// Returns a file's text, and the encoding that its byte order mark gives.
fn read(path: &Path) -> Result<(Arc<str>, Option<&'static Encoding>), String> {
    let describe = |problem: Box<Problem>| format!("{}: {}", path.display(), problem.message());
    let bytes = FileReader::default().read(path, MAX_JSON_BYTES).map_err(describe)?;
    let text = decode_text(&bytes).map_err(describe)?;
    Ok((text.into(), Encoding::for_bom(&bytes).map(|(encoding, _)| encoding)))
}
