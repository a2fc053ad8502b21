//! The options for opening a map.

use std::path::{Path, PathBuf};

use super::format::Format;
use super::game::{GAME_FILE, GameLocation};
use crate::files::{FileSource, archive};

/// Says where to read a map from, and which part of the file to open if it holds several maps.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// The level of a WAD, such as `MAP01`, or of a game, such as `crypt.json`. Default: its first.
    pub level: Option<String>,
    /// A WAD, PK3 or folder, or for a Build map a GRP, ART or folder, which supplies the art that the map's file lacks.
    pub base: Option<PathBuf>,
    /// Further bases, each on top of the one before and under the map's own file.
    pub more_bases: Vec<PathBuf>,
    /// The skill level of a WAD's level, from 1 to 5, which decides what things it has. Default: 3.
    pub skill: Option<u8>,
    /// Relights the level with a sun, sky light and one bounce, balanced against its sectors' own light. The two
    /// numbers are the direction towards the sun and its elevation, in degrees. If the map has a sun, that is moved.
    pub sun: Option<[f64; 2]>,
    /// The place that the map and all its other files are read from. Default: the working folder.
    pub files: FileSource,
    /// The game that the map is a level of, once that is known.
    pub(crate) game: Option<GameLocation>,
}

impl OpenOptions {
    /// Returns the format of a map. On top of a base, a folder or a zip archive that is not a game is read like a PK3.
    pub(crate) fn format_of(&self, path: &Path) -> Format {
        let is_plain_folder = || self.files.has_folder(path) && !self.files.has_file(&path.join(GAME_FILE));
        let has_base = self.bases().next().is_some();
        if has_base && (is_plain_folder() || archive::is_plain_zip(&self.files, path)) {
            Format::Wad
        } else {
            Format::of(path)
        }
    }

    /// Yields the bases, from the lowest in priority to the highest.
    pub(crate) fn bases(&self) -> impl DoubleEndedIterator<Item = &PathBuf> {
        self.base.iter().chain(&self.more_bases)
    }

    /// Returns the options for another file than the one that these are for.
    pub(crate) fn for_other_file(&self) -> Self {
        Self { level: None, base: None, more_bases: Vec::new(), ..self.clone() }
    }
}
