//! `sectorcast new`, which writes a small map or game to start from.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::outcome::Outcome;
use crate::files::{check_absent, create_folder, save};
use crate::map::escaped;
use crate::platform::shell::shell_quoted;

const STARTER: &str = include_str!("../../../maps/starter.json");
macro_rules! game_files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../maps/starter-game/", $name)))),*] };
}
const STARTER_GAME: [(&str, &str); 4] =
    game_files!["common.json", "courtyard.json", "cellar.json", "game.json"];
/// The file name that the starter map's `$schema` key refers to.
const SCHEMA_FILE: &str = "map.schema.json";

#[derive(Args)]
pub struct New {
    /// The map to write, or with --game the folder
    file: PathBuf,
    /// Write a small complete game, with two levels
    #[arg(long)]
    game: bool,
    /// Overwrite the map, and the schema beside it, if they are there already
    #[arg(long)]
    force: bool,
}

impl New {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        if self.game {
            return self.write_game(out);
        }
        let schema = self.file.with_file_name(SCHEMA_FILE);
        if schema == self.file {
            return Err(format!("{SCHEMA_FILE} is the name of the schema; give the map another").into());
        }
        save(&self.file, STARTER.as_bytes(), self.force)?;
        if self.force || !schema.exists() {
            save(&schema, crate::map::schema().as_bytes(), self.force)?;
        }
        let name = escaped(&self.file.to_string_lossy()).to_string();
        Ok(writeln!(
            out,
            "wrote {0}, with {SCHEMA_FILE} beside it\nWalk through it, and see each save at once: sectorcast {1}",
            name,
            shell_quoted(&name)
        )?)
    }

    fn write_game(&self, out: &mut impl Write) -> Outcome {
        let files = STARTER_GAME.map(|(name, text)| (self.file.join(name), text));
        if !self.force {
            files.iter().try_for_each(|(path, _)| check_absent(path))?;
        }
        create_folder(&self.file)?;
        save(&self.file.join(SCHEMA_FILE), crate::map::schema().as_bytes(), true)?;
        for (path, text) in files {
            save(&path, text.as_bytes(), self.force)?;
        }
        let name = escaped(&self.file.to_string_lossy()).to_string();
        Ok(writeln!(out, "wrote a game in {name}\nPlay it: sectorcast {}", shell_quoted(&name))?)
    }
}
