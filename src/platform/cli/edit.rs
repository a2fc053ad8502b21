//! `sectorcast edit`, which opens a map in the editor.

use std::path::PathBuf;

use clap::Args;

use super::flags::size;
use super::outcome::Outcome;
use super::output::print_problems;
use crate::editor::Editor;
use crate::files::check_writable;
use crate::map::load::Format;
use crate::platform::sdl::{Preferences, WindowSettings, edit};

#[derive(Args)]
pub struct Edit {
    /// A JSON map. If there is no such file, the editor starts a new map
    map: PathBuf,
    /// The size of the window
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
}

impl Edit {
    pub fn run(self) -> Outcome {
        if Format::of(&self.map) != Format::Json {
            let path = self.map.display();
            return Err(format!(
                "only a JSON map can be edited; convert this one first: sectorcast import {path} -o FOLDER"
            )
            .into());
        }
        check_writable(&self.map)?;
        let mut editor = Editor::open(&self.map)?;
        let (preferences, problems) = Preferences::open();
        print_problems(&problems);
        let size = self.size.or(preferences.window_size);
        Ok(edit(&mut editor, &WindowSettings { size, fullscreen: false, preferences })?)
    }
}
