//! `sectorcast edit`, which opens a map in the editor.

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::{DEMO, WadFlags, size};
use super::import::{MAP_FILE, save_as_json};
use super::outcome::{Failure, Outcome};
use super::output::print_problems;
use crate::editor::Editor;
use crate::files::archive::{MAX_ARCHIVE_BYTES, unpack};
use crate::files::{FileSource, check_writable, create_folder, save};
use crate::map::DEMO_FILES;
use crate::map::load::{Format, GameTool, is_game};
use crate::platform::input::Preferences;
use crate::platform::sdl::{WindowSettings, edit};
use crate::platform::user_folder::UserFolder;

#[derive(Args)]
pub struct Edit {
    /// A JSON map, which is started if it is not there; a game; or `demo` or any file that `import` reads, to edit a JSON copy
    map: PathBuf,
    #[command(flatten)]
    wad: WadFlags,
    /// The folder for the JSON copy [default: one in the working folder, named after the level]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// The size of the window
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
}

impl Edit {
    pub fn run(self) -> Outcome {
        let path = self.editable_file()?;
        check_writable(&path)?;
        let mut editor = Editor::open(&path)?;
        if path != self.map && !is_game(&self.map) {
            editor.say(format!("You are editing {}, a copy of {}.", path.display(), self.map.display()));
        }
        let (preferences, problems) = Preferences::open(&*UserFolder::for_settings());
        print_problems(&problems);
        let size = self.size.or(preferences.window_size);
        Ok(edit(&mut editor, &WindowSettings { own_keys: Vec::new(), size, fullscreen: false, preferences })?)
    }

    /// Returns the JSON file to edit. A level that has none is copied to one, unless an earlier run has done that.
    fn editable_file(&self) -> Result<PathBuf, Failure> {
        if self.map == Path::new(DEMO) && !self.map.is_file() {
            return copy_demo(self.output.as_deref().unwrap_or(Path::new("demo-copy")));
        }
        if is_game(&self.map) {
            return self.level_of_game();
        }
        if Format::of(&self.map) == Format::Json {
            if self.output.is_some() || self.wad.level.is_some() || !self.wad.base.is_empty() {
                return Err("a JSON map is edited where it is; leave out --output, --level and --base"
                    .to_owned()
                    .into());
            }
            return Ok(self.map.clone());
        }
        let map = self.wad.open(&self.map);
        let stem = self.map.file_stem().unwrap_or_default().to_string_lossy();
        let level = map.source.level_name.as_deref().unwrap_or("copy");
        let level = level.replace(|character: char| !character.is_alphanumeric(), "_");
        let folder = self.output.clone().unwrap_or_else(|| format!("{stem}-{level}").into());
        if !folder.join(MAP_FILE).exists() {
            save_as_json(&map, &folder, false)?;
        }
        Ok(folder.join(MAP_FILE))
    }

    /// Returns the file of one of a game's levels. A packed game is unpacked first, if its author allows editing.
    fn level_of_game(&self) -> Result<PathBuf, Failure> {
        let map = self.wad.open(&self.map);
        let (Some(game), Some(level)) = (&map.source.game, &map.source.path) else {
            return Err(map.playable_level().err().map_or(Failure::Reported, Failure::from));
        };
        if !game.location.is_packed {
            return Ok(level.clone());
        }
        if !game.allows(GameTool::Editor) {
            return Err(format!(
                "{} is a packed game whose author has not allowed editing",
                self.map.display()
            )
            .into());
        }
        let stem = self.map.file_stem().unwrap_or_default().to_string_lossy();
        let folder = self.output.clone().unwrap_or_else(|| format!("{stem}-copy").into());
        let bytes = FileSource::default()
            .read(&self.map, MAX_ARCHIVE_BYTES as u64)
            .map_err(|error| error.to_string())?;
        write_missing(unpack(&bytes)?.into_iter().map(|(name, contents)| (folder.join(name), contents)))?;
        Ok(folder.join(level.strip_prefix(&self.map).unwrap_or(level)))
    }
}

/// Copies the demo into a folder, and returns the path of its level.
fn copy_demo(folder: &Path) -> Result<PathBuf, Failure> {
    write_missing(
        DEMO_FILES.map(|(name, text)| (folder.join(name.trim_start_matches("maps/")), text.into())),
    )?;
    Ok(folder.join("demo.json"))
}

/// Writes those of some files that are not there yet.
fn write_missing(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Result<(), String> {
    for (path, contents) in files.into_iter().filter(|(path, _)| path.symlink_metadata().is_err()) {
        path.parent().map_or(Ok(()), create_folder)?;
        save(&path, &contents, false)?;
    }
    Ok(())
}
