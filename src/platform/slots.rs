//! The places where a player's saved games are kept.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use crate::assets::Texture;
use crate::files::{FileSource, create_folder, save};
use crate::game::{LoadError, SavedGame};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Automatic,
    Quick,
    Numbered(u8),
}

/// The folder of one game's saves.
pub struct Slots(PathBuf);

/// What is in a slot that is not empty.
pub struct Contents {
    pub saved: Result<SavedGame, LoadError>,
    pub thumbnail: Option<Arc<Texture>>,
    pub time: SystemTime,
}

impl Slot {
    pub const ALL: [Self; 7] = [
        Self::Automatic,
        Self::Quick,
        Self::Numbered(1),
        Self::Numbered(2),
        Self::Numbered(3),
        Self::Numbered(4),
        Self::Numbered(5),
    ];

    pub fn label(self) -> String {
        match self {
            Self::Automatic => "Autosave".into(),
            Self::Quick => "Quick save".into(),
            Self::Numbered(number) => format!("Slot {number}"),
        }
    }
}

impl Slots {
    /// Returns the slots of the game or the map with some title, in the platform's data folder.
    pub fn of(title: &str) -> Option<Self> {
        let words: Vec<&str> = title
            .split(|character: char| !character.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        // The checksum keeps titles apart that differ only in their punctuation, and avoids the names that Windows reserves.
        let name =
            format!("{:.40}-{:08x}", words.join("-").to_lowercase(), crc32fast::hash(title.as_bytes()));
        Some(Self(dirs::data_dir()?.join("sectorcast").join("saves").join(name)))
    }

    #[cfg(test)]
    pub fn in_folder(folder: &std::path::Path) -> Self {
        Self(folder.to_owned())
    }

    fn path(&self, slot: Slot) -> PathBuf {
        self.0.join(format!("{}.save", slot.label().to_lowercase().replace(' ', "-")))
    }

    /// Returns when a slot was last written, or `None` if it is empty.
    pub fn time_of(&self, slot: Slot) -> Option<SystemTime> {
        FileSource::default()
            .info(&self.path(slot))
            .ok()
            .map(|info| info.modified.unwrap_or(SystemTime::UNIX_EPOCH))
    }

    pub fn latest(&self) -> Option<Slot> {
        Slot::ALL
            .into_iter()
            .filter_map(|slot| Some((self.time_of(slot)?, slot)))
            .max_by_key(|&(time, _)| time)
            .map(|(_, slot)| slot)
    }

    pub fn read(&self, slot: Slot) -> Option<Contents> {
        let time = self.time_of(slot)?;
        let saved = SavedGame::open(&self.path(slot));
        let thumbnail =
            saved.as_ref().ok().and_then(SavedGame::thumbnail).map(|image| Texture::new(&image).into());
        Some(Contents { saved, thumbnail, time })
    }

    pub fn write(&self, slot: Slot, saved: &SavedGame) -> Result<(), String> {
        create_folder(&self.0)?;
        save(&self.path(slot), saved.to_json().as_bytes(), true)
    }
}
