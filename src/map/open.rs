//! Defines [`Map`], the public type that loads, compiles and checks a map, and collects the problems of each stage.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::files::FileSource;
use crate::level::Level;
use crate::map::check::Arrival;
use crate::map::compile::{Compiled, compile};
use crate::map::load::{OpenOptions, Source, next_map};
use crate::map::{Code, Document, KeyPath, Problem, SourceText, limits};

macro_rules! embedded {
    ($($path:literal $(as $name:literal)?),*) => { [$(([$($name,)? $path][0], include_str!(concat!("../../", $path)))),*] };
}

/// The demo's game, its one level, and the files that that includes.
pub const DEMO_FILES: [(&str, &str); 9] = embedded![
    "src/map/demo_game.json" as "maps/game.json",
    "maps/demo.json",
    "maps/demo/common.json",
    "maps/demo/gallery.json",
    "maps/demo/garden.json",
    "maps/demo/hall.json",
    "maps/demo/rotunda.json",
    "maps/demo/tower.json",
    "maps/demo/vault.json"
];

/// A map that has been read and compiled, together with its errors and warnings. Opening a map never fails: even a
/// missing file is reported as one of its [`problems`](Self::problems).
///
/// ```
/// let map = sectorcast::Map::from_json(r#"{ "sectors": [{ "outline": { "rect": [0, 0, 8, 6] }, "celing": 4 }] }"#);
/// let problem = &map.problems()[0];
/// assert!(map.has_errors());
/// assert_eq!((problem.code(), problem.help()), ("unknown-key", r#"did you mean "ceiling"?"#));
/// eprintln!("{problem}"); // Quotes the offending line, as `sectorcast check` does.
/// ```
pub struct Map {
    pub(crate) source: Source,
    pub(crate) compiled: Compiled,
    /// The names of the items that the player carries into the map.
    pub(crate) carried_items: Vec<String>,
    /// What the player may bring into the map, as far as the checks are concerned.
    pub(super) arrival: Arrival,
    /// Every problem, collected on first use so that a game can start without running the checks for warnings.
    problems: OnceLock<Vec<Problem>>,
}

/// The error for a map that cannot run. Displaying it prints all of the map's problems.
#[derive(Clone, thiserror::Error)]
#[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n"))]
pub struct BrokenMap(Vec<Problem>);

impl BrokenMap {
    /// Returns the map's errors and warnings.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

/// Prints the same text as `Display`, because `unwrap` and a failed `main` show errors through `Debug`.
impl fmt::Debug for BrokenMap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "\n{self}")
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Map")
            .field("title", &self.title())
            .field("has_errors", &self.has_errors())
            .finish_non_exhaustive()
    }
}

impl Map {
    /// Opens a JSON map, the first level of a game or a WAD, a Build map or a grid. The file's extension decides which.
    pub fn open(path: impl AsRef<Path>) -> Self {
        Self::open_with(path, &OpenOptions::default())
    }

    /// Opens a map with options, which can choose a level within a WAD, or name another WAD that the level needs.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Self {
        Self::open_carrying(path.as_ref(), options, Vec::new())
    }

    /// Opens a map for a player who arrives from another map with these items.
    pub(crate) fn open_carrying(path: &Path, options: &OpenOptions, carried_items: Vec<String>) -> Self {
        Self::from_source(Source::open(path, options, &Default::default()), carried_items)
    }

    /// Opens a map, and decodes only the images that differ from those of an earlier version of it.
    #[cfg(any(feature = "editor", feature = "web"))]
    pub(crate) fn open_sharing_assets(path: &Path, options: &OpenOptions, earlier: Option<&Self>) -> Self {
        let no_assets = Default::default();
        Self::from_source(
            Source::open(path, options, earlier.map_or(&no_assets, |map| &map.source.assets)),
            Vec::new(),
        )
    }

    /// Opens the map's file again, and decodes only the images that have changed. Returns `None` if it has no file.
    pub(crate) fn reopen(&self) -> Option<Self> {
        let Source { path, options, assets, .. } = &self.source;
        Some(Self::from_source(Source::open(path.as_ref()?, options, assets), self.carried_items.clone()))
    }

    /// Opens the map that one of this map's exits names. Returns `None` if the exit ends the game.
    ///
    /// An exit can name any file on the player's disk, so the error quotes the file only if that is a map.
    pub(crate) fn open_next(
        &self,
        name: Option<&str>,
        carried_items: Vec<String>,
    ) -> Option<Result<Self, BrokenMap>> {
        let (path, options) = next_map(&self.source, name)?;
        let map = Self::open_carrying(&path, &options, carried_items);
        if map.has_errors() && !map.source.is_map() && options.files.has_file(&path) {
            let mut problems = vec![Problem::new(
                Code::Unreadable,
                KeyPath::default(),
                "this file is not a map",
                "check the exit's name",
            )];
            SourceText { name: map.source.text().name.clone(), json: None }.annotate(&mut problems);
            return Some(Err(BrokenMap(problems)));
        }
        Some(map.playable_level().map(|_| map))
    }

    /// Creates a map from JSON text. The paths of its images and includes are relative to the working directory.
    pub fn from_json(json: impl Into<String>) -> Self {
        Self::from_json_with(json, FileSource::default())
    }

    /// Creates a map from JSON text whose images, sounds, fonts and includes come from somewhere else, such as memory.
    pub fn from_json_with(json: impl Into<String>, files: FileSource) -> Self {
        Self::from_source(Source::from_text("map", json.into(), files), Vec::new())
    }

    /// Returns the same map for a player who arrives with some items.
    pub(crate) fn carrying(self, carried_items: Vec<String>) -> Self {
        if carried_items == self.carried_items { self } else { Self::from_source(self.source, carried_items) }
    }

    /// Creates a map from a document that was built in code. The line numbers of its problems refer to the output of
    /// [`Document::to_json`].
    pub fn from_document(document: &Document) -> Self {
        Self::from_json(document.to_json())
    }

    /// Returns the built-in demo map.
    pub fn demo() -> Self {
        Self::demo_with(&OpenOptions::default())
    }

    /// Returns the built-in demo map, with the options that do not concern files.
    pub(crate) fn demo_with(options: &OpenOptions) -> Self {
        let options = OpenOptions { sun: options.sun, ..OpenOptions::default() };
        Self::from_source(
            Source::built_in(DEMO_FILES[0].0, FileSource::memory(DEMO_FILES), &options),
            Vec::new(),
        )
    }

    fn from_source(source: Source, carried_items: Vec<String>) -> Self {
        let mut compiled = compile(&source, &carried_items);
        let is_usable = compiled.level.is_some() && compiled.problems.len() <= limits::MAX_PROBLEMS;
        if is_usable
            && source.is_imported()
            && let Some(document) = &source.document
        {
            downgrade_import_errors(document, &mut compiled.problems);
        }
        let arrival = Arrival::assumed(&source, &carried_items);
        Self { arrival, compiled, source, carried_items, problems: OnceLock::new() }
    }

    /// Returns the map's own file as it is written, including its `data` keys, or `None` if it could not be read. The
    /// files that it includes are not merged in, and its instances are not written out.
    pub fn document(&self) -> Option<&Document> {
        self.source.own_document.as_ref().or(self.source.document.as_ref())
    }

    /// Returns every error and warning, in the order in which they appear in the file.
    pub fn problems(&self) -> &[Problem] {
        self.problems.get_or_init(|| {
            let play_warnings = super::check::check(&self.source, &self.compiled, &self.arrival)
                .into_iter()
                .filter(|warning| !self.source.source_map.is_suppressed(warning.code, &warning.path));
            let mut problems: Vec<Problem> =
                self.load_problems().cloned().chain(play_warnings).take(limits::MAX_PROBLEMS + 1).collect();
            if problems.len() > limits::MAX_PROBLEMS {
                problems.truncate(limits::MAX_PROBLEMS);
                let message = format!("there are more problems than the limit of {}", limits::MAX_PROBLEMS);
                // If the map has only warnings, the note that there are too many problems must be a warning too.
                let code = if self.has_errors() { Code::Limit } else { problems[0].code };
                problems.push(Problem::new(code, KeyPath::default(), message, "fix these, and check again"));
            }
            self.source.source_map.annotate(&mut problems);
            problems
        })
    }

    /// Returns whether any problem stops the map from running.
    pub fn has_errors(&self) -> bool {
        self.load_problems().any(Problem::is_error)
    }

    /// Yields the problems from reading and compiling the map. They include every error, so a map can start without
    /// waiting for the checks that find the remaining warnings.
    fn load_problems(&self) -> impl Iterator<Item = &Problem> {
        self.source.problems.iter().chain(&self.compiled.problems)
    }

    /// Returns the level that the map's valid sectors make, even if the map has errors.
    pub(crate) fn level(&self) -> Option<&Arc<Level>> {
        self.compiled.level.as_ref()
    }

    /// Returns the level, unless the map has errors.
    pub(crate) fn playable_level(&self) -> Result<Arc<Level>, BrokenMap> {
        match self.level() {
            Some(level) if !self.has_errors() => Ok(level.clone()),
            _ => Err(BrokenMap(self.problems().to_vec())),
        }
    }

    /// Returns the map's `name`, or the name of its file if it has none.
    pub(crate) fn title(&self) -> &str {
        self.source
            .document
            .as_ref()
            .and_then(|document| document.name.as_deref())
            .unwrap_or(&self.source.text().name)
    }
}

/// Turns the errors of an imported level into warnings, except for exceeded limits. Levels from other editors often
/// have small flaws that can only be fixed in those editors, so such a level runs without its invalid parts.
fn downgrade_import_errors(document: &Document, problems: &mut [Problem]) {
    for problem in problems {
        if !problem.is_error() || problem.code == Code::Limit {
            continue;
        }
        if let Some(original) = document.source_of(&problem.path) {
            problem.message.push_str(&format!(" ({original})"));
        }
        problem.code = Code::Imported;
        problem.help = "the level runs without it; fix it in a level editor".into();
    }
}
