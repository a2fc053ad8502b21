//! The file of a saved game: its keys, its version and its checksum.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::rules::Snapshot;

const VERSION: u64 = 1;
const FORMAT: &str = "Sectorcast saved game";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedGame {
    /// The title of the game, if the level belongs to one.
    pub(super) game: Option<String>,
    /// The level's `name`, for the list of saves.
    pub level_name: String,
    /// The level's file, from the folder of its game or else of the first map, and its name within a WAD.
    pub(super) file: String,
    pub(super) wad_level: Option<String>,
    /// Whether the level is the map that play began with, and not a part of a game. Such a save goes with whichever map
    /// it is loaded into, so that the map can be renamed.
    pub(super) is_first_map: bool,
    /// The items that the level has to be compiled with.
    pub(super) carried: Vec<String>,
    /// The JSON of a map that a program made, and that has no file to be opened from.
    pub(super) map_text: Option<String>,
    /// A program's own data.
    #[serde(default)]
    pub data: Value,
    /// A PNG image, in Base64.
    pub(super) thumbnail: Option<String>,
    pub(super) world: Snapshot,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LoadError {
    #[cfg(feature = "cli")]
    #[error("{0}")]
    Unreadable(String),
    #[cfg(feature = "app")]
    #[error("the saved data does not fit: {0}")]
    Refused(String),
    #[error("this is not a saved game")]
    NotASave,
    #[error("this saved game is damaged")]
    Damaged,
    #[error("this saved game has version {0}, and this program reads up to {VERSION}; update the program")]
    NewerVersion(u64),
    #[error("this saved game belongs to {0}")]
    OtherGame(String),
    #[error("the saved level, {0}, is missing or has errors")]
    LevelBroken(String),
    #[error("the level {0} has changed too much since this game was saved")]
    LevelChanged(String),
}

/// Returns the checksum of a save's other keys. It does not depend on how the text is spaced.
fn checksum(keys: &Value) -> u32 {
    crc32fast::hash(keys.to_string().as_bytes())
}

impl SavedGame {
    pub const MAX_BYTES: usize = 64 << 20;

    #[cfg(feature = "cli")]
    pub fn open(path: &std::path::Path) -> Result<Self, LoadError> {
        Self::parse_file(crate::map::load::FileReader::default().read_text(path, Self::MAX_BYTES))
    }

    #[cfg(feature = "cli")]
    pub fn parse_file(contents: Result<String, Box<crate::Problem>>) -> Result<Self, LoadError> {
        Self::parse(&contents.map_err(|problem| LoadError::Unreadable(problem.message))?)
    }

    pub fn parse(text: &str) -> Result<Self, LoadError> {
        if text.len() > Self::MAX_BYTES || !text.contains(FORMAT) {
            return Err(LoadError::NotASave);
        }
        let mut keys: Value = serde_json::from_str(text).map_err(|_| LoadError::Damaged)?;
        if let Some(version) = keys["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(LoadError::NewerVersion(version));
        }
        let stored = keys.as_object_mut().and_then(|keys| keys.shift_remove("checksum"));
        // A fuzzer would never get past the checksum to the checks behind it.
        if stored != Some(checksum(&keys).into()) && !cfg!(fuzzing) {
            return Err(LoadError::Damaged);
        }
        Self::deserialize(keys).map_err(|_| LoadError::Damaged)
    }

    pub fn to_json(&self) -> String {
        let mut keys = json!({ "format": FORMAT, "version": VERSION });
        if let (Some(keys), Value::Object(own)) = (keys.as_object_mut(), json!(self)) {
            keys.extend(own);
        }
        keys["checksum"] = checksum(&keys).into();
        format!("{keys}\n")
    }

    #[cfg(feature = "app")]
    pub fn ticks(&self) -> u64 {
        self.world.ticks()
    }

    #[cfg(feature = "app")]
    pub fn thumbnail(&self) -> Option<crate::assets::Image> {
        use base64::prelude::{BASE64_STANDARD, Engine};
        const MAX_SIDE: u32 = 1024;
        let bytes = BASE64_STANDARD.decode(self.thumbnail.as_ref()?).ok()?;
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
        let mut reader =
            image::ImageReader::with_format(std::io::Cursor::new(bytes), image::ImageFormat::Png);
        reader.limits(limits);
        Some(reader.decode().ok()?.into_rgba8())
    }
}
