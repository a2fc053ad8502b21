//! `sectorcast check`, which reports the errors and warnings in maps.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::flags::WadFlags;
use super::outcome::{Failure, Outcome};
use super::output::{json_line, print_problems, print_to_stderr};
use crate::Map;
use crate::files::FileSource;
use crate::map::escaped;
use crate::map::load::wad_levels;

#[derive(Args)]
pub struct Check {
    /// JSON maps, or any files that `import` reads; without --level, every level of a WAD is checked
    #[arg(required = true, value_name = "MAP")]
    maps: Vec<PathBuf>,
    #[command(flatten)]
    wad: WadFlags,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print a line of JSON for each map or level
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let mut failed = false;
        let mut printed = Ok(());
        for path in &self.maps {
            let all =
                if self.wad.level.is_none() { wad_levels(&FileSource::default(), path) } else { Vec::new() };
            let levels = if all.is_empty() {
                vec![self.wad.level.clone()]
            } else {
                all.into_iter().map(Some).collect()
            };
            for level in levels {
                let map = WadFlags { level: level.clone(), base: self.wad.base.clone() }.open(path);
                failed |= map.has_errors() || (self.strict && !map.problems().is_empty());
                // Keep checking even if the reader of the output has closed the pipe, so that the exit
                // status is still right.
                printed =
                    printed.and_then(|()| self.print(out, &path.to_string_lossy(), level.as_deref(), &map));
            }
        }
        if failed { Err(Failure::Reported) } else { printed }
    }

    fn print(&self, out: &mut impl Write, file: &str, level: Option<&str>, map: &Map) -> Outcome {
        let counts = map.level().map_or([0; 3], |level| {
            let openings: usize = level
                .walls
                .iter()
                .flat_map(|wall| &wall.openings)
                .filter(|opening| opening.link.is_none())
                .count();
            let sectors = level.sectors.chunk_by(|a, b| a.whole == b.whole).count();
            [sectors, level.walls.len(), openings / 2]
        });
        let problems = map.problems();
        let errors = problems.iter().filter(|problem| problem.is_error()).count();
        let tally = |counts: &[(usize, &str)]| {
            let counted = counts
                .iter()
                .map(|&(count, what)| format!("{count} {what}{}", if count == 1 { "" } else { "s" }));
            counted.collect::<Vec<_>>().join(", ")
        };
        let name = escaped(&map.source.text().name);
        let found = tally(&[(errors, "error"), (problems.len() - errors, "warning")]);
        if self.json {
            let [sectors, walls, portals] = counts;
            let mut line = json!({
                "map": file, "sectors": sectors, "walls": walls, "portals": portals, "problems": problems,
            });
            if let Some(level) = level {
                line["level"] = level.into();
            }
            json_line(out, &line)?;
            if let Some(first) = problems.iter().find(|problem| problem.is_error() || self.strict) {
                print_to_stderr(format_args!("{name}: {found}; the first: {}", escaped(first.message())));
            }
        } else {
            print_problems(problems);
            let size = tally(&[(counts[0], "sector"), (counts[1], "wall"), (counts[2], "portal")]);
            match (errors, problems.len()) {
                (_, 0) => writeln!(out, "{name}: {size}; no problems")?,
                (0, _) => writeln!(out, "{name}: {size}; {found}")?,
                _ => writeln!(out, "{name}: {found}")?,
            }
        }
        Ok(out.flush()?)
    }
}
