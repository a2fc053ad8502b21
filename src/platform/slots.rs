//! The places where a player's saved games are kept.

use std::rc::Rc;
use std::sync::Arc;

use web_time::SystemTime;

use super::storage::Storage;
use crate::assets::Texture;
use crate::game::{LoadError, SavedGame};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Automatic,
    Quick,
    Numbered(u8),
}

/// The folder of one game's saves.
pub struct Slots {
    storage: Rc<dyn Storage>,
    folder: String,
}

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
    /// Returns the slots of the game or the map with some title.
    pub fn of(storage: Rc<dyn Storage>, title: &str) -> Self {
        let words: Vec<&str> = title
            .split(|character: char| !character.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        // The checksum keeps titles apart that differ only in their punctuation, and avoids the names that Windows reserves.
        let folder =
            format!("{:.40}-{:08x}", words.join("-").to_lowercase(), crc32fast::hash(title.as_bytes()));
        Self { storage, folder }
    }

    pub fn file_name(&self, slot: Slot) -> String {
        format!("{}/{}.save", self.folder, slot.label().to_lowercase().replace(' ', "-"))
    }

    /// Returns when a slot was last written, or `None` if it is empty.
    pub fn time_of(&self, slot: Slot) -> Option<SystemTime> {
        self.storage.modified(&self.file_name(slot))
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
        let saved = SavedGame::parse_file(self.storage.read(&self.file_name(slot), SavedGame::MAX_BYTES));
        let thumbnail =
            saved.as_ref().ok().and_then(SavedGame::thumbnail).map(|image| Texture::new(&image).into());
        Some(Contents { saved, thumbnail, time })
    }

    pub fn write(&self, slot: Slot, saved: &SavedGame) -> Result<(), String> {
        self.storage.write(&self.file_name(slot), &saved.to_json())
    }
}
