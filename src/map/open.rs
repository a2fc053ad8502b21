//! Ties the stages together for those who use them: a map from a file, a world from a map, a frame from a world.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::load::FileReader;
use crate::level::Level;
use crate::map::compile::{Compiled, compile};
use crate::map::load::{OpenOptions, Source};
use crate::map::{Code, Document, KeyPath, Problem, limits};

/// A map that has been read and compiled, with whatever is wrong with it. Opening one never fails: even a
/// missing file is one of its [`problems`](Self::problems).
///
/// ```
/// let map = sectorcast::Map::from_json(r#"{ "sectors": [{ "outline": { "rect": [0, 0, 8, 6] }, "celing": 4 }] }"#);
/// let problem = &map.problems()[0];
/// assert!(map.has_errors());
/// assert_eq!((problem.code(), problem.help()), ("unknown-key", r#"did you mean "ceiling"?"#));
/// eprintln!("{problem}"); // With its line, as `sectorcast check` prints it.
/// ```
pub struct Map {
    pub(crate) source: Source,
    pub(crate) compiled: Compiled,
    /// The names of the items that the player carries into the map.
    pub(crate) carried_items: Vec<String>,
    problems: OnceLock<Vec<Problem>>,
}

/// A map has errors, and cannot run. It displays them all.
#[derive(Clone, thiserror::Error)]
#[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n"))]
pub struct BrokenMap(Vec<Problem>);

impl BrokenMap {
    /// The map's errors, and its warnings too.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

/// The same as it displays, since this is what `unwrap` and a failed `main` print.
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
    /// Opens a JSON map, the first level of a WAD, a Build map or a grid, by the extension of its name.
    pub fn open(path: impl AsRef<Path>) -> Self {
        Self::open_with(path, &OpenOptions::default())
    }

    /// Opens a chosen level of a WAD, or one that needs another WAD.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Self {
        Self::open_carrying(path.as_ref(), options, Vec::new())
    }

    /// Opens a map for a player who arrives from another map with these items.
    pub(crate) fn open_carrying(path: &Path, options: &OpenOptions, carried_items: Vec<String>) -> Self {
        Self::from_source(Source::open(path, options), carried_items)
    }

    /// A map from its text. The paths of its images start from the working folder.
    pub fn from_json(json: impl Into<String>) -> Self {
        Self::from_source(
            Source::from_json("map", json.into(), Path::new(""), &mut FileReader::default()),
            Vec::new(),
        )
    }

    /// A map that was built in code. Its problems count lines in [`Document::to_json`].
    pub fn from_document(document: &Document) -> Self {
        Self::from_json(document.to_json())
    }

    /// The built-in demo.
    pub fn demo() -> Self {
        let mut map = Self::from_json(include_str!("../../maps/demo.json"));
        map.source.text.name = "maps/demo.json".into();
        map
    }

    fn from_source(source: Source, carried_items: Vec<String>) -> Self {
        let mut compiled = compile(&source, &carried_items);
        // A rough level from another editor runs without what is wrong in it, and is mended there.
        let is_usable = compiled.level.is_some() && compiled.problems.len() <= limits::PROBLEMS;
        if let Some(document) = source.document.as_ref().filter(|_| source.is_imported() && is_usable) {
            for problem in compiled
                .problems
                .iter_mut()
                .filter(|problem| problem.is_error() && problem.code != Code::Limit)
            {
                problem
                    .message
                    .extend(document.source_of(&problem.path).map(|source| format!(" ({source})")));
                problem.code = Code::Imported;
                problem.help = "the level runs without it; mend it in a level editor".into();
            }
        }
        Self { compiled, source, carried_items, problems: OnceLock::new() }
    }

    /// The map as it is written, `data` and all, unless it could not be read.
    pub fn document(&self) -> Option<&Document> {
        self.source.document.as_ref()
    }

    /// Every error and warning, in the order of the file.
    pub fn problems(&self) -> &[Problem] {
        self.problems.get_or_init(|| {
            let of_play = super::check::check(&self.source, &self.compiled)
                .into_iter()
                .filter(|found| !self.source.report.is_suppressed(found.code, &found.path));
            let mut problems: Vec<Problem> =
                self.found_while_loading().cloned().chain(of_play).take(limits::PROBLEMS + 1).collect();
            if problems.len() > limits::PROBLEMS {
                problems.truncate(limits::PROBLEMS);
                let message = format!("there are more problems than the limit of {}", limits::PROBLEMS);
                let code = if self.has_errors() { Code::Limit } else { problems[0].code };
                problems.push(Problem::new(code, KeyPath::default(), message, "mend these, and check again"));
            }
            self.source.text.annotate(&mut problems);
            problems
        })
    }

    /// Whether any problem keeps it from running.
    pub fn has_errors(&self) -> bool {
        self.found_while_loading().any(Problem::is_error)
    }

    /// All errors are among these, so a map can start without waiting for its warnings.
    fn found_while_loading(&self) -> impl Iterator<Item = &Problem> {
        self.source.report.problems.iter().chain(&self.compiled.problems)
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

    /// Its `name`, or else its file's.
    pub(crate) fn title(&self) -> &str {
        self.document().and_then(|document| document.name.as_deref()).unwrap_or(&self.source.text.name)
    }
}
