//! Finds and reads the `game.json` that joins several maps into a game.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::format::Format;
use super::reader::{FileReader, NamedFile, suggest_file, unreadable};
use crate::files::{FileSource, archive, is_same_path, path_from_name};
use crate::map::document::Several;
use crate::map::json::{parse_json, read};
use crate::map::{Code, KeyPath, Problem, SourceText, did_you_mean, limits};

pub const GAME_FILE: &str = "game.json";
const VERSION: u32 = 1;
const MAX_GAME_BYTES: usize = 1 << 20;
/// A map belongs to a game if the game's file lists it, and is in its folder or up to this many folders above.
const MAX_FOLDERS_UP: usize = 2;

/// The keys of a game's file.
#[derive(Debug, Deserialize, JsonSchema)]
#[cfg_attr(not(feature = "app"), allow(dead_code, reason = "only the window has a title screen"))]
pub struct GameKeys {
    #[expect(dead_code, reason = "the reader checks it")]
    version: Option<u32>,
    pub title: String,
    pub subtitle: Option<String>,
    #[schemars(length(min = 1, max = limits::MAX_LEVELS))]
    pub levels: Vec<String>,
    pub include: Option<Several<String>>,
    pub image: Option<String>,
    pub music: Option<String>,
    pub ending: Option<Several<String>>,
    #[serde(default)]
    pub tools: Vec<GameTool>,
    #[expect(dead_code, reason = "it is the author's own")]
    data: Option<serde_json::Value>,
}

/// Something for authors, which a packed game has only if its `tools` say so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum GameTool {
    Flying,
    Overlay,
    Editor,
}

/// Where a game's file is, and how it was reached.
#[derive(Clone, Debug)]
pub struct GameLocation {
    pub file: PathBuf,
    /// The file, folder or archive that the user opened. `None` if they opened only one of the game's levels.
    pub opened_as: Option<PathBuf>,
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only the front ends treat a packed game differently")
    )]
    pub is_packed: bool,
}

#[derive(Debug)]
pub struct Game {
    pub keys: GameKeys,
    pub text: SourceText,
    pub location: GameLocation,
}

/// The error for a game that cannot be opened: the file that is at fault, and its problems.
pub type BrokenGame = (SourceText, Vec<Problem>);

impl GameLocation {
    /// Finds the game that a path names or belongs to. If that is packed, `files` becomes the archive's contents.
    pub fn find(path: &Path, files: &mut FileSource) -> Result<Option<Self>, Box<Problem>> {
        let whole =
            |file: PathBuf, is_packed| Some(Self { file, opened_as: Some(path.to_owned()), is_packed });
        if Format::of(path) == Format::Json && archive::is_archive(files, path) {
            let bytes = FileReader::new(files.clone()).read(path, archive::MAX_ARCHIVE_BYTES)?;
            let contents =
                archive::unpack(&bytes).map_err(|cause| unreadable(cause, "pack the game again"))?;
            // Zipping a folder by hand often puts the folder itself in the archive.
            let candidates = contents.iter().map(|(name, _)| name).filter(|name| name.ends_with(GAME_FILE));
            let file = candidates.min_by_key(|name| name.components().count()).map(|name| path.join(name));
            let file = file.ok_or_else(|| {
                unreadable("this archive has no game.json", "make it with `sectorcast pack`")
            })?;
            *files = FileSource::memory(contents.into_iter().map(|(name, bytes)| (path.join(name), bytes)));
            return Ok(whole(file, true));
        }
        if files.has_file(&path.join(GAME_FILE)) {
            return Ok(whole(path.join(GAME_FILE), false));
        }
        if Format::of(path) != Format::Json {
            return Ok(None);
        }
        if is_game_file(files, path) {
            return Ok(whole(path.to_owned(), false));
        }
        let folders = path.ancestors().skip(1).take(1 + MAX_FOLDERS_UP);
        let candidates =
            folders.map(|folder| Self { file: folder.join(GAME_FILE), opened_as: None, is_packed: false });
        Ok(candidates.filter(|location| is_game_file(files, &location.file)).find(|location| {
            let game = Game::read(location.clone(), &mut FileReader::new(files.clone()));
            game.is_ok_and(|game| game.index_of(path).is_some())
        }))
    }
}

/// Returns whether a path on the disk names a game: its file, its folder or its archive.
#[cfg(feature = "cli")]
pub fn is_game(path: &Path) -> bool {
    let disk = FileSource::default();
    archive::is_archive(&disk, path) || disk.has_file(&path.join(GAME_FILE)) || is_game_file(&disk, path)
}

/// A game is told from a map by its keys, because a map may be called `game.json` too.
fn is_game_file(files: &FileSource, path: &Path) -> bool {
    let text = FileReader::new(files.clone()).read_text(path, MAX_GAME_BYTES).unwrap_or_default();
    let has_key = |key: &str| {
        text.contains(&format!("\"{key}\""))
            && parse_json(&text)
                .is_ok_and(|root| root.as_object().is_some_and(|keys| keys.get(key).is_some()))
    };
    has_key("levels") || (path.ends_with(GAME_FILE) && has_key("title"))
}

impl Game {
    pub fn read(location: GameLocation, reader: &mut FileReader) -> Result<Arc<Self>, BrokenGame> {
        let mut text = SourceText { name: location.file.display().to_string(), json: None };
        let (keys, report) = match reader.read_text(&location.file, MAX_GAME_BYTES) {
            Ok(json) => read::<GameKeys>(text.json.insert(json), VERSION),
            Err(problem) => return Err((text, vec![*problem])),
        };
        let Some(keys) = keys.filter(|_| report.problems.is_empty()) else {
            return Err((text, report.problems));
        };
        let game = Self { keys, text, location };
        let problems: Vec<_> =
            (0..game.keys.levels.len()).filter_map(|index| game.check_level(index, reader)).collect();
        if problems.is_empty() { Ok(game.into()) } else { Err((game.text, problems)) }
    }

    fn check_level(&self, index: usize, reader: &FileReader) -> Option<Problem> {
        let name = &self.keys.levels[index];
        let file = NamedFile::new(&reader.source, self.folder(), name);
        let (code, message, help) = if file.is_outside {
            (Code::BadValue, format!("{name:?} is outside the game's folder"), "move it there".to_owned())
        } else if !reader.source.has_file(&file.path) {
            let similar = suggest_file(&reader.source, &file.path, |other| other.ends_with(".json"), []);
            let help = similar.unwrap_or_else(|| "its path starts from the game's folder".to_owned());
            (Code::Unreadable, format!("there is no level {name:?}"), help)
        } else if self.index_of(&file.path) != Some(index) {
            (
                Code::RepeatedId,
                format!("{name:?} is listed twice"),
                "an exit can name it to go there again".to_owned(),
            )
        } else {
            return None;
        };
        Some(Problem::new(code, KeyPath::item("levels", index), message, help))
    }

    pub fn folder(&self) -> &Path {
        self.location.file.parent().unwrap_or(Path::new(""))
    }

    pub fn level_path(&self, index: usize) -> Option<PathBuf> {
        Some(self.folder().join(path_from_name(self.keys.levels.get(index)?)))
    }

    /// Returns the position of a map in `levels`.
    pub fn index_of(&self, path: &Path) -> Option<usize> {
        (0..self.keys.levels.len())
            .find(|&index| self.level_path(index).is_some_and(|level| is_same_path(&level, path)))
    }

    /// Returns the path of the level that `--level` names, with or without its extension, or else that of the first.
    pub fn choose_level(&self, name: Option<&str>, files: &FileSource) -> Result<PathBuf, Box<Problem>> {
        let is_named =
            |level: &String| name.is_none_or(|name| Path::new(level).file_stem() == Some(name.as_ref()));
        if let Some(path) =
            self.keys.levels.iter().position(is_named).and_then(|index| self.level_path(index))
        {
            return Ok(path);
        }
        let name = name.unwrap_or_default();
        let file = NamedFile::new(files, self.folder(), name);
        if !file.is_outside && files.has_file(&file.path) {
            return Ok(file.path);
        }
        let help = did_you_mean(name, self.keys.levels.iter().map(String::as_str));
        Err(unreadable(format!("the game has no level {name:?}"), &help))
    }

    #[cfg(feature = "app")]
    pub fn allows(&self, tool: GameTool) -> bool {
        !self.location.is_packed || self.keys.tools.contains(&tool)
    }
}
