//! `sectorcast check`, which reports the errors and warnings in maps.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::flags::WadFlags;
use super::outcome::{Failure, Outcome};
use super::output::{json_line, print_problems, print_to_stderr};
use crate::Map;
use crate::files::FileSource;
use crate::map::campaign::{follow_exits, open_game};
use crate::map::escaped;
use crate::map::load::{Format, is_game, wad_levels};

#[derive(Args)]
pub struct Check {
    /// JSON maps, games, or any files that `import` reads; without --level, every level of a game or a WAD is checked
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
        let mut seen = HashSet::new();
        let mut report = |file: &Path, level: Option<&str>, map: &Map| {
            failed |= map.has_errors() || (self.strict && !map.problems().is_empty());
            // Keep checking even if the reader of the output has closed the pipe, so that the exit status is still right.
            if printed.is_ok() {
                printed = self.print(out, &file.to_string_lossy(), level, map, &mut seen);
            }
        };
        // JSON maps may lead to one another, so they are checked together.
        let is_json_map = |path: &&PathBuf| Format::of(path) == Format::Json && !is_game(path);
        let mut json_maps: Vec<Map> =
            self.maps.iter().filter(is_json_map).map(|path| self.wad.open(path)).collect();
        let count = json_maps.len();
        if count > 1 {
            follow_exits(&mut json_maps, count);
        }
        let mut json_maps = json_maps.into_iter();
        for path in &self.maps {
            let chosen = self.wad.level.as_deref();
            let wad_levels =
                if chosen.is_none() { wad_levels(&FileSource::default(), path) } else { Vec::new() };
            if let Some(map) = is_json_map(&path).then(|| json_maps.next()).flatten() {
                report(path, chosen, &map);
            } else if chosen.is_none() && is_game(path) {
                for map in open_game(self.wad.open(path)) {
                    let level = map.source.path.as_ref().zip(map.source.game.as_ref());
                    let level =
                        level.and_then(|(level, game)| level.strip_prefix(game.folder()).ok()?.to_str());
                    report(path, level, &map);
                }
            } else if wad_levels.is_empty() {
                report(path, chosen, &self.wad.open(path));
            }
            for level in wad_levels {
                report(
                    path,
                    Some(&level),
                    &WadFlags { level: Some(level.clone()), ..self.wad.clone() }.open(path),
                );
            }
        }
        if failed { Err(Failure::Reported) } else { printed }
    }

    /// `seen` holds the problems that have been printed, because several levels may share the file that has one.
    fn print(
        &self,
        out: &mut impl Write,
        file: &str,
        level: Option<&str>,
        map: &Map,
        seen: &mut HashSet<String>,
    ) -> Outcome {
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
            let new: Vec<_> =
                problems.iter().filter(|problem| !seen.contains(&problem.to_string())).cloned().collect();
            seen.extend(new.iter().map(ToString::to_string));
            print_problems(&new);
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
