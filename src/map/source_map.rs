//! Traces each value of an assembled document back to where it is written.
//!
//! The compiler sees one document, in which the included files are merged and the instances are written out. Its paths
//! therefore differ from those in the author's files, which are what a message has to point at.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::document::Style;
use super::placement::Placement;
use super::{Code, Key, KeyPath, Problem, ReadReport, SourceText};

#[derive(Debug, Default)]
pub struct SourceFile {
    pub text: SourceText,
    pub report: ReadReport,
}

#[derive(Debug, Default)]
pub struct SourceMap {
    /// The map's own file, followed by those that it includes or takes prefabs from.
    pub files: Vec<SourceFile>,
    /// Where each entry of a list or table, and each top-level value, is written. The map is empty if the document is
    /// simply the map's own file.
    entries: HashMap<KeyPath, Written>,
}

/// A place in one of the map's files, as one instance uses it.
#[derive(Clone, Debug, Default)]
pub struct Written {
    pub file: usize,
    pub path: KeyPath,
    pub instance: Option<Arc<PlacedInstance>>,
}

/// One copy of an instance, with all the instances around it taken into account.
#[derive(Debug)]
pub struct PlacedInstance {
    /// The full name, such as `keep/north.2`.
    pub name: String,
    pub prefab: String,
    /// Whether the prefab is made by the engine, and so has no text of its own.
    pub is_built_in: bool,
    pub placement: Placement,
    /// The height of the instance's origin, if one is given. It chooses the storey for whatever has no height.
    pub storey: Option<f64>,
    /// The `defaults` of the prefab, or else of the nearest one around it that has any.
    pub defaults: Option<Arc<Style>>,
    pub written: Written,
}

impl PlacedInstance {
    pub fn describe(&self) -> String {
        format!("in the instance {:?} of {:?}", self.name, self.prefab)
    }
}

impl SourceMap {
    pub fn of_one_file(text: SourceText, report: ReadReport) -> Self {
        Self { files: vec![SourceFile { text, report }], entries: HashMap::new() }
    }

    /// Records where the value at a path of the assembled document is written. The path has up to three keys.
    pub fn insert(&mut self, path: KeyPath, written: Written) {
        self.entries.insert(path, written);
    }

    /// Returns the recorded entry that a path of the assembled document leads into, and the rest of the path.
    fn entry<'p>(&self, path: &'p KeyPath) -> Option<(&Written, &'p [Key])> {
        [3, 2, 1].into_iter().find_map(|length| {
            let (start, rest) = path.0.split_at_checked(length)?;
            Some((self.entries.get(start)?, rest))
        })
    }

    /// Returns the instance that the value at a path belongs to, if any.
    pub fn instance_at(&self, path: &KeyPath) -> Option<&PlacedInstance> {
        self.entry(path)?.0.instance.as_deref()
    }

    pub fn written(&self, path: &KeyPath) -> Written {
        let Some((entry, rest)) = self.entry(path) else {
            return Written { path: path.clone(), ..Written::default() };
        };
        let mut written = entry.clone();
        if !entry.instance.as_ref().is_some_and(|instance| instance.is_built_in) {
            written.path.0.extend_from_slice(rest);
        }
        written
    }

    /// Returns a key that is equal for two paths if they are written in the same place, whatever their instances.
    pub fn place_of(&self, path: &KeyPath) -> (usize, KeyPath) {
        let written = self.written(path);
        (written.file, written.path)
    }

    /// Yields the paths that are not written in the same place as an earlier one.
    pub fn distinct<'p>(&self, paths: &'p [KeyPath]) -> impl Iterator<Item = &'p KeyPath> {
        let mut seen = HashSet::new();
        paths.iter().filter(move |path| seen.insert(self.place_of(path)))
    }

    /// Returns whether a problem should go unreported, because of an `allow` list or an earlier mistake. A list on an
    /// instance covers everything in it, and one at the top of the map's own file covers all the files.
    pub fn is_suppressed(&self, code: Code, path: &KeyPath) -> bool {
        let written = self.written(path);
        let instances =
            std::iter::successors(Some(&written), |inner| Some(&inner.instance.as_ref()?.written));
        instances
            .chain([&Written::default()])
            .any(|written| self.files[written.file].report.is_suppressed(code, &written.path))
    }

    /// Returns whether the value at `path` is invalid or contains a mistake, and so differs from its file.
    pub fn has_mistake_at(&self, path: &KeyPath) -> bool {
        self.ask_report(path, ReadReport::has_mistake_at)
    }

    /// Returns whether the value at `path` is a placeholder, is inside one, or contains one.
    pub fn has_placeholder_at(&self, path: &KeyPath) -> bool {
        self.ask_report(path, ReadReport::has_placeholder_at)
    }

    fn ask_report(&self, path: &KeyPath, question: fn(&ReadReport, &KeyPath) -> bool) -> bool {
        if path.0.len() == 1 && self.entry(path).is_none() {
            // A whole list is joined from all the files.
            return self.files.iter().any(|file| question(&file.report, path));
        }
        let written = self.written(path);
        question(&self.files[written.file].report, &written.path)
    }

    /// Points each problem at its file and line, formats it, and sorts the problems by file and by position.
    pub fn annotate(&self, problems: &mut [Problem]) {
        for problem in problems.iter_mut().filter(|problem| problem.file_index.is_none()) {
            let Written { file, path, instance } = self.written(&problem.path);
            problem.file_index = Some(file);
            problem.path = path;
            if let Some(instance) = instance {
                problem.message += &format!(", {}", instance.describe());
                if !instance.is_built_in {
                    let Written { file, path, .. } = &instance.written;
                    problem.help += &format!(" (it is placed by {path} of {})", self.files[*file].text.name);
                }
            }
        }
        problems.sort_by_key(|problem| problem.file_index);
        for in_one_file in problems.chunk_by_mut(|a, b| a.file_index == b.file_index) {
            self.files[in_one_file[0].file_index.unwrap_or(0)].text.annotate(in_one_file);
        }
    }
}
