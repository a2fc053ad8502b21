//! `sectorcast pack`, which writes a game as one file.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::outcome::{Failure, Outcome};
use super::output::{check_output, extension_of, print_problems, text_line};
use crate::Map;
use crate::files::{FileSource, archive, make_executable, name_from_path, normalised, save};
use crate::map::campaign::{next_files, open_game};
use crate::map::load::{GAME_FILE, Game};

#[derive(Args)]
pub struct Pack {
    /// A game.json, or the folder that holds one
    game: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write a program for this platform that runs the game, instead of a .zip
    #[arg(long)]
    program: bool,
}

impl Pack {
    pub fn run(mut self, out: &mut impl Write) -> Outcome {
        // Windows runs only a file whose name ends in `.exe`. On other systems, this adds nothing.
        if self.program && self.output.extension().is_none() {
            self.output.set_extension(std::env::consts::EXE_EXTENSION);
        }
        if !self.program {
            extension_of(&self.output, &["zip"])?;
        } else if !cfg!(feature = "window") {
            return Err("this build has no window, so it could not run the game".to_owned().into());
        }
        let first = Map::open(&self.game);
        let Some(game) = first.source.game.clone().filter(|game| game.location.opened_as.is_some()) else {
            first.playable_level()?;
            let path = self.game.display();
            return Err(format!("{path} is a map, and not a game; `sectorcast new --game DIR` writes a game.json to start from").into());
        };
        let maps = open_game(first);
        for map in &maps {
            print_problems(map.problems());
            check_output(&self.output, map)?;
        }
        if maps.iter().any(Map::has_errors) {
            return Err("the game has errors, so it was not packed".to_owned().into());
        }
        let disk = FileSource::default();
        if disk.info(&self.output).is_ok_and(|info| info.size > 0)
            && !archive::is_archive(&disk, &self.output)
        {
            return Err(
                format!("{} is there already, and is not a packed game", self.output.display()).into()
            );
        }
        let files = used_files(&game, &maps)?;
        let bytes = archive::pack(if self.program { own_program()? } else { Vec::new() }, &files)?;
        save(&self.output, &bytes, true)?;
        if self.program {
            make_executable(&self.output)?;
        }
        let size = indicatif::HumanBytes(bytes.len() as u64);
        text_line(out, format_args!("wrote {}: {} files, {size}", self.output.display(), files.len()))
    }
}

/// Returns the contents of every file that a game's maps read, by its path from the game's folder.
fn used_files(game: &Game, maps: &[Map]) -> Result<BTreeMap<String, Vec<u8>>, Failure> {
    let mut files = BTreeMap::new();
    let source = &maps[0].source.options.files;
    let next_maps = maps.iter().flat_map(next_files).collect::<Vec<_>>();
    for path in
        maps.iter().flat_map(|map| map.source.reader.paths()).chain(next_maps.iter().map(PathBuf::as_path))
    {
        let name =
            path.strip_prefix(game.folder()).ok().filter(|name| !source.leaves_folder(game.folder(), name));
        let name = name.ok_or_else(|| {
            format!("{} is outside the game's folder, so it cannot be packed", path.display())
        })?;
        let name =
            if *path == game.location.file { GAME_FILE.into() } else { name_from_path(&normalised(name)) };
        if let Entry::Vacant(entry) = files.entry(name) {
            let contents = source.read(path, archive::MAX_ARCHIVE_BYTES as u64 + 1);
            entry.insert(contents.map_err(|error| format!("cannot read {}: {error}", path.display()))?);
        }
    }
    Ok(files)
}

fn own_program() -> Result<Vec<u8>, String> {
    let bytes = std::env::current_exe().and_then(|path| FileSource::default().read(&path, u64::MAX));
    bytes.map_err(|error| format!("cannot read this program's own file: {error}"))
}
