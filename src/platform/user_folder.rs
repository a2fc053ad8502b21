//! The folders on the disk in which each system wants settings and saved games to be.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::SystemTime;

use super::storage::Storage;
use crate::Problem;
use crate::files::{FileSource, create_folder, save};
use crate::map::load::FileReader;

/// A folder, or `None` on a system that has no such folder. Nothing can be written there.
pub struct UserFolder(pub Option<PathBuf>);

impl UserFolder {
    pub fn for_settings() -> Rc<dyn Storage> {
        Rc::new(Self(dirs::config_dir().map(|folder| folder.join("sectorcast"))))
    }

    pub fn for_saves() -> Rc<dyn Storage> {
        Rc::new(Self(dirs::data_dir().map(|folder| folder.join("sectorcast").join("saves"))))
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(name))
    }
}

impl Storage for UserFolder {
    fn describe(&self, name: &str) -> String {
        self.path(name).unwrap_or(name.into()).display().to_string()
    }

    fn modified(&self, name: &str) -> Option<SystemTime> {
        let info = FileSource::default().info(&self.path(name)?).ok()?;
        Some(info.modified.unwrap_or(SystemTime::UNIX_EPOCH))
    }

    fn read(&self, name: &str, max_size: usize) -> Result<String, Box<Problem>> {
        FileReader::default().read_text(&self.path(name).unwrap_or_default(), max_size)
    }

    fn write(&self, name: &str, text: &str) -> Result<(), String> {
        let path = self.path(name).ok_or("this system has no folder for the user's files")?;
        path.parent().map_or(Ok(()), create_folder)?;
        save(&path, text.as_bytes(), true)
    }
}
