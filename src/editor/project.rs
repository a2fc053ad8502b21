//! The files of the map that is being edited, with their history.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::draft::{Address, Draft};
use super::text_file::TextFile;
use crate::files::{FileSource, is_same_path, normalised, path_from_name};
use crate::map::patch::patched;
use crate::map::{KeyPath, limits, parse_json};
use crate::{Map, OpenOptions};

const NEW_MAP: &str = "{\n  \"sectors\": []\n}\n";

pub struct Project {
    /// The map's own file, and then every file that has been a part of it.
    files: Vec<TextFile>,
    /// The values to show, which differ from those of the texts during a gesture.
    draft: Draft,
    undo_steps: Vec<Step>,
    redo_steps: Vec<Step>,
    /// A number that changes whenever the draft does.
    pub revision: u64,
    /// Something that the user should be told.
    pub notice: Option<String>,
}

/// The changes that one use of undo or redo makes, in order.
type Step = Vec<Splice>;

/// Replaces the middle of one file's text, keeping some bytes at its start and its end.
struct Splice {
    file: usize,
    kept_start: usize,
    kept_end: usize,
    middle: String,
}

/// All that another thread needs in order to compile the draft.
pub struct Snapshot {
    files: Vec<FileSnapshot>,
    pub revision: u64,
}

struct FileSnapshot {
    path: PathBuf,
    text: Arc<str>,
    /// The values that the draft has in the place of the text's own.
    changes: Vec<(KeyPath, Value)>,
}

impl Project {
    /// Opens a map and its parts, or starts a new map if there is no such file.
    pub fn open(path: &Path) -> Result<Self, String> {
        let exists = FileSource::default().info(path).is_ok();
        let mut project = Self {
            files: Vec::new(),
            draft: Draft::default(),
            undo_steps: Vec::new(),
            redo_steps: Vec::new(),
            revision: 0,
            notice: None,
        };
        project.add_file(if exists { TextFile::open(path)? } else { TextFile::new(path, NEW_MAP) });
        project.open_parts();
        Ok(project)
    }

    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    pub fn path(&self, file: usize) -> &Path {
        &self.files[file].path
    }

    pub fn index_of(&self, path: &Path) -> Option<usize> {
        self.files.iter().position(|file| is_same_path(&file.path, path))
    }

    /// Returns whether another program seems to have saved any of the files.
    pub fn has_outside_changes(&self) -> bool {
        self.files.iter().any(TextFile::has_changed_on_disk)
    }

    pub fn is_modified(&self) -> bool {
        self.files.iter().any(TextFile::is_modified)
    }

    /// Returns the map's own file and those that it includes, directly or not.
    pub fn included_files(&self) -> Vec<usize> {
        let mut found = vec![0];
        let mut next = 0;
        while let Some(&file) = found.get(next) {
            for included in self.paths_in(file, "include").iter().filter_map(|path| self.index_of(path)) {
                if !found.contains(&included) {
                    found.push(included);
                }
            }
            next += 1;
        }
        found
    }

    /// Returns the address of the object that holds a prefab's lists, which may be in a file of its own.
    pub fn prefab_root(&self, name: &str) -> Option<Address> {
        let mut definitions =
            self.included_files().into_iter().map(|file| Address::of_file(file).key("prefabs").key(name));
        let definition = definitions.find(|address| !self.draft.get(address).is_null())?;
        match self.draft.get(&definition).as_str() {
            Some(path) => self.index_of(&self.path_from(definition.file, path)).map(Address::of_file),
            None => Some(definition),
        }
    }

    /// Shows the result of an edit without changing the text. It replaces any earlier preview.
    pub fn preview<T>(&mut self, edit: impl FnOnce(&mut Draft) -> T) -> T {
        self.draft.roll_back();
        self.revision += 1;
        edit(&mut self.draft)
    }

    /// Writes the preview into the text, as one step of the history.
    pub fn commit(&mut self) {
        let texts = self.snapshot().changed_texts().collect();
        self.change_texts(texts);
    }

    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Draft) -> T) -> T {
        let result = self.preview(edit);
        self.commit();
        result
    }

    /// Makes an edit that continues the latest step of the history, so that both are undone together.
    pub fn extend_edit(&mut self, edit: impl FnOnce(&mut Draft)) {
        let steps_before = self.undo_steps.len();
        self.edit(edit);
        if steps_before > 0 && self.undo_steps.len() > steps_before {
            let joined = self.undo_steps.drain(steps_before - 1..).rev().flatten().collect();
            self.undo_steps.push(joined);
        }
    }

    pub fn history_length(&self) -> usize {
        self.undo_steps.len()
    }

    /// Takes back the latest step, and returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(step) = self.undo_steps.pop() else { return false };
        let inverse = self.apply(step);
        self.redo_steps.push(inverse);
        true
    }

    pub fn redo(&mut self) -> bool {
        let Some(step) = self.redo_steps.pop() else { return false };
        let inverse = self.apply(step);
        self.undo_steps.push(inverse);
        true
    }

    /// Loads the files that another program has saved, each as a step of the history. Returns whether there were any.
    pub fn load_outside_changes(&mut self) -> bool {
        let revision = self.revision;
        for index in 0..self.files.len() {
            let file = &mut self.files[index];
            let had_edits = file.is_modified();
            match file.read_if_changed() {
                Ok(Some(text)) => {
                    let backup = had_edits.then(|| file.back_up(&file.text).unwrap_or_else(|error| error));
                    let advice =
                        backup.map_or(String::new(), |backup| format!(" {backup} Undo brings them back."));
                    self.notice = Some(format!("Another program saved {}.{advice}", file.path.display()));
                    self.change_texts(vec![(index, text)]);
                }
                Ok(None) => {}
                Err(message) => self.notice = Some(message),
            }
        }
        self.revision != revision
    }

    /// Saves every changed file. If another program has just saved one, that is loaded instead, and nothing is written.
    pub fn save(&mut self) -> Result<(), String> {
        if self.load_outside_changes() {
            return Err(format!("Not saved. {}", self.notice.take().unwrap_or_default()));
        }
        self.files.iter_mut().filter(|file| file.is_modified()).try_for_each(TextFile::save)
    }

    /// Forgets the unsaved work, so that it is not recovered the next time.
    pub fn discard(&self) {
        self.files.iter().for_each(TextFile::remove_recovery_copy);
    }

    pub fn snapshot(&self) -> Snapshot {
        let files = self.files.iter().enumerate().map(|(index, file)| FileSnapshot {
            path: file.path.clone(),
            text: file.text.clone(),
            changes: self.draft.changes_in(index),
        });
        Snapshot { files: files.collect(), revision: self.revision }
    }

    fn add_file(&mut self, file: TextFile) {
        let mut recovered = file.recovered_text();
        // Recovering would throw away whatever has been saved since the crash.
        if let Some(text) = recovered.take_if(|_| file.is_newer_than_recovery_copy()) {
            let backup =
                file.back_up(&text).inspect(|_| file.remove_recovery_copy()).unwrap_or_else(|error| error);
            self.notice =
                Some(format!("{} has changed since you last edited it. {backup}", file.path.display()));
        }
        self.draft.load(self.files.len(), value_of(&file.text));
        self.files.push(file);
        self.preview(|_| {});
        if let Some(text) = recovered {
            self.change_texts(vec![(self.files.len() - 1, text)]);
            self.notice = Some(format!(
                "Your unsaved work on {} has been recovered. Undo goes back to the saved file.",
                self.path(self.files.len() - 1).display()
            ));
        }
    }

    /// Opens the included files and the prefab files that are not open yet. The compiler reports any that are unreadable.
    fn open_parts(&mut self) {
        let mut file = 0;
        while file < self.files.len() {
            for path in [self.paths_in(file, "include"), self.paths_in(file, "prefabs")].concat() {
                if self.files.len() < limits::MAX_FILES
                    && self.index_of(&path).is_none()
                    && let Ok(part) = TextFile::open(&path)
                {
                    self.add_file(part);
                }
            }
            file += 1;
        }
    }

    /// Returns the paths that a top-level key of a file names.
    fn paths_in(&self, file: usize, key: &str) -> Vec<PathBuf> {
        let names: Vec<&Value> = match &self.draft.files()[file][key] {
            Value::Array(names) => names.iter().collect(),
            Value::Object(table) => table.values().collect(),
            name => vec![name],
        };
        let names = names.into_iter().filter_map(Value::as_str).take(limits::MAX_FILES);
        names.map(|name| self.path_from(file, name)).collect()
    }

    fn path_from(&self, file: usize, name: &str) -> PathBuf {
        normalised(&self.files[file].path.with_file_name("").join(path_from_name(name)))
    }

    fn change_texts(&mut self, texts: Vec<(usize, Arc<str>)>) {
        let changed = texts.iter().filter(|(file, text)| self.files[*file].text != *text);
        let step: Step =
            changed.map(|(file, text)| Splice::between(*file, &self.files[*file].text, text)).collect();
        let inverse = self.apply(step);
        if !inverse.is_empty() {
            self.undo_steps.push(inverse);
            self.redo_steps.clear();
            self.open_parts();
        }
    }

    /// Makes the changes of a step, and returns the step that takes them back.
    fn apply(&mut self, step: Step) -> Step {
        let mut inverse = Step::new();
        for splice in step {
            let file = &mut self.files[splice.file];
            let old = file.text.clone();
            let end = old.len() - splice.kept_end;
            file.text = [&old[..splice.kept_start], &splice.middle, &old[end..]].concat().into();
            self.draft.load(splice.file, value_of(&file.text));
            if let Err(message) = file.update_recovery_copy() {
                self.notice = Some(format!("Unsaved work would not survive a crash: {message}"));
            }
            inverse.push(Splice { middle: old[splice.kept_start..end].to_owned(), ..splice });
        }
        self.preview(|_| {});
        inverse.reverse();
        inverse
    }
}

fn value_of(text: &str) -> Value {
    parse_json(text).map_or(Value::Null, Value::from)
}

impl Splice {
    fn between(file: usize, old: &str, new: &str) -> Self {
        fn common_bytes(pairs: impl Iterator<Item = (char, char)>) -> usize {
            pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
        }
        let kept_start = common_bytes(old.chars().zip(new.chars()));
        let kept_end = common_bytes(old[kept_start..].chars().rev().zip(new[kept_start..].chars().rev()));
        Self { file, kept_start, kept_end, middle: new[kept_start..new.len() - kept_end].to_owned() }
    }
}

impl Snapshot {
    fn changed_texts(&self) -> impl Iterator<Item = (usize, Arc<str>)> {
        let changed = self.files.iter().enumerate().filter(|(_, file)| !file.changes.is_empty());
        changed.filter_map(|(index, file)| Some((index, patched(&file.text, &file.changes)?.into())))
    }

    /// Returns whether the draft has changes that are not in the text yet.
    pub fn is_preview(&self) -> bool {
        self.files.iter().any(|file| !file.changes.is_empty())
    }

    /// Compiles the map, with the edited texts in the place of the files on the disk. It shares the images of `earlier`.
    pub fn compile(&self, earlier: Option<&Map>) -> Map {
        let mut texts: Vec<_> = self.files.iter().map(|file| (&file.path, file.text.clone())).collect();
        for (file, text) in self.changed_texts() {
            texts[file].1 = text;
        }
        let edited = FileSource::memory(texts.iter().map(|(path, text)| (path, text.as_bytes())));
        let options = OpenOptions { files: edited.over(FileSource::default()), ..OpenOptions::default() };
        Map::open_sharing_assets(&self.files[0].path, &options, earlier)
    }
}
