//! The options for opening a map.

use std::path::PathBuf;

use super::game::GameLocation;
use crate::files::FileSource;

/// Says where to read a map from, and which part of the file to open if it holds several maps.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// The level of a WAD, such as `MAP01`, or of a game, such as `crypt.json`. Default: its first.
    pub level: Option<String>,
    /// A second WAD, which supplies the textures that the first one lacks.
    pub base: Option<PathBuf>,
    /// Relights the level with a sun, sky light and one bounce, balanced against its sectors' own light. The two
    /// numbers are the direction towards the sun and its elevation, in degrees. If the map has a sun, that is moved.
    pub sun: Option<[f64; 2]>,
    /// The place that the map and all its other files are read from. Default: the working folder.
    pub files: FileSource,
    /// The game that the map is a level of, once that is known.
    pub(crate) game: Option<GameLocation>,
}
