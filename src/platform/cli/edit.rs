//! `sectorcast edit`, which opens a map in the editor.

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::{DEMO, WadFlags, size};
use super::import::{MAP_FILE, save_as_json};
use super::outcome::{Failure, Outcome};
use super::output::print_problems;
use crate::editor::Editor;
use crate::files::{check_writable, create_folder, save};
use crate::map::DEMO_FILES;
use crate::map::load::Format;
use crate::platform::sdl::{Preferences, WindowSettings, edit};

#[derive(Args)]
pub struct Edit {
    /// A JSON map, which is started if it is not there; or `demo` or any file that `import` reads, to edit a JSON copy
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
        if path != self.map {
            editor.say(format!("You are editing {}, a copy of {}.", path.display(), self.map.display()));
        }
        let (preferences, problems) = Preferences::open();
        print_problems(&problems);
        let size = self.size.or(preferences.window_size);
        Ok(edit(&mut editor, &WindowSettings { size, fullscreen: false, preferences })?)
    }

    /// Returns the JSON file to edit. A level that has none is copied to one, unless an earlier run has done that.
    fn editable_file(&self) -> Result<PathBuf, Failure> {
        if self.map == Path::new(DEMO) && !self.map.is_file() {
            return copy_demo(self.output.as_deref().unwrap_or(Path::new("demo-copy")));
        }
        if Format::of(&self.map) == Format::Json {
            if self.output.is_some() || self.wad.level.is_some() || self.wad.base.is_some() {
                return Err("a JSON map is edited where it is; leave out --output, --level and --base"
                    .to_owned()
                    .into());
            }
            return Ok(self.map.clone());
        }
        let map = self.wad.open(&self.map);
        let stem = self.map.file_stem().unwrap_or_default().to_string_lossy();
        let level = map.document().and_then(|document| document.name.as_deref()).unwrap_or("copy");
        let level = level.replace(|character: char| !character.is_alphanumeric(), "_");
        let folder = self.output.clone().unwrap_or_else(|| format!("{stem}-{level}").into());
        if !folder.join(MAP_FILE).exists() {
            save_as_json(&map, &folder, false)?;
        }
        Ok(folder.join(MAP_FILE))
    }
}

/// Writes those of the demo's files that a folder lacks, and returns the path of the main one.
fn copy_demo(folder: &Path) -> Result<PathBuf, Failure> {
    let path_of = |name: &str| folder.join(name.trim_start_matches("maps/"));
    for (path, text) in DEMO_FILES.map(|(name, text)| (path_of(name), text)) {
        if !path.exists() {
            create_folder(path.parent().unwrap_or(folder))?;
            save(&path, text.as_bytes(), false)?;
        }
    }
    Ok(path_of(DEMO_FILES[0].0))
}
