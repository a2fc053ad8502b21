//! Passes files between the page and the engine.

use wasm_bindgen::prelude::*;

use crate::FileSource;
use crate::files::archive;
use crate::map::limits::MAX_JSON_BYTES;
use crate::map::load::FileReader;

/// A list of files, each with its path.
#[wasm_bindgen]
#[derive(Default)]
pub struct Files(Vec<(String, Vec<u8>)>);

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the files in a zip archive, or nothing if it is a packed game, which is played as it is.
    pub fn unpack(bytes: &[u8]) -> Result<Option<Self>, JsError> {
        if archive::is_packed_game(bytes) {
            return Ok(None);
        }
        let files = archive::unpack(bytes).map_err(|cause| JsError::new(&cause))?;
        let named = files.into_iter().map(|(path, contents)| (path.display().to_string(), contents));
        Ok(Some(Self(named.collect())))
    }

    pub fn add(&mut self, name: String, contents: Vec<u8>) {
        self.0.push((name, contents));
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }

    /// Removes the contents of the file at a position in the list, and returns them.
    pub fn take(&mut self, index: usize) -> Vec<u8> {
        self.0.get_mut(index).map(|(_, contents)| std::mem::take(contents)).unwrap_or_default()
    }
}

impl From<Files> for FileSource {
    fn from(files: Files) -> Self {
        Self::memory(files.0)
    }
}

/// Returns the text of a JSON file, read exactly as the program reads it from a disk.
#[wasm_bindgen(js_name = readText)]
pub fn read_text(bytes: Vec<u8>) -> Result<String, JsError> {
    const NAME: &str = "text";
    let text = FileReader::new(FileSource::memory([(NAME, bytes)])).read_text(NAME.as_ref(), MAX_JSON_BYTES);
    text.map_err(|problem| JsError::new(&format!("{}; {}", problem.message(), problem.help())))
}
