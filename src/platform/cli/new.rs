//! `sectorcast new`, which writes a small map to start from.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::outcome::Outcome;
use crate::files::save;
use crate::map::escaped;

const STARTER: &str = include_str!("../../../maps/starter.json");
/// The file name that the starter map's `$schema` key refers to.
const SCHEMA_FILE: &str = "map.schema.json";

#[derive(Args)]
pub struct New {
    /// The map to write
    file: PathBuf,
    /// Overwrite the map, and the schema beside it, if they are there already
    #[arg(long)]
    force: bool,
}

impl New {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let schema = self.file.with_file_name(SCHEMA_FILE);
        if schema == self.file {
            return Err(format!("{SCHEMA_FILE} is the name of the schema; give the map another").into());
        }
        save(&self.file, STARTER.as_bytes(), self.force)?;
        if self.force || !schema.exists() {
            save(&schema, crate::map::schema().as_bytes(), self.force)?;
        }
        Ok(writeln!(
            out,
            "wrote {0}, with {SCHEMA_FILE} beside it\nWalk through it, and see each save at once: sectorcast {0}",
            escaped(&self.file.to_string_lossy())
        )?)
    }
}
