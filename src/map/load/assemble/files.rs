//! Reads the JSON files that make up a map, each of them once, and follows their includes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::files::{normalised, path_from_name};
use crate::map::json::{SchemaType, read_value};
use crate::map::load::game::Game;
use crate::map::load::reader::{FileReader, NamedFile, suggest_file};
use crate::map::source_map::{SourceFile, SourceMap, Written};
use crate::map::{Code, Document, KeyPath, Problem, SourceText, limits};

pub static SCHEMA: LazyLock<SchemaType> = LazyLock::new(SchemaType::of::<Document>);

/// The lists of a map or a prefab whose entries go into the assembled document.
pub const LISTS: [&str; 9] =
    ["sectors", "slabs", "openings", "panels", "decals", "lights", "push_walls", "things", "ambience"];

/// The error for a map that cannot be assembled. The cause is among the problems that have been recorded.
pub struct Failed;

pub struct Files<'a> {
    reader: &'a mut FileReader,
    /// The folder of the map's own file, or of its game.
    map_folder: &'a Path,
    /// The index of the game's file, if the map is a level of one.
    pub game: Option<usize>,
    pub source_map: SourceMap,
    /// The contents of each file in the source map.
    pub contents: Vec<Contents>,
    /// The index of each file, by its path from the map's folder.
    indices: HashMap<PathBuf, usize>,
    bytes_left: usize,
    pub problems: Vec<Problem>,
}

pub struct Contents {
    /// The file's JSON object, or null if it could not be read.
    pub value: Rc<Value>,
    /// The file's folder, as a path from the map's folder.
    pub folder: PathBuf,
}

/// Returns whether a text is recognisably a map or a part of one, even if it has errors.
pub fn is_map_text(json: &str) -> bool {
    let others = [
        "include",
        "instances",
        "prefabs",
        "materials",
        "kinds",
        "weapons",
        "triggers",
        "defaults",
        "variables",
        "hud",
    ];
    LISTS.iter().chain(&others).any(|key| json.contains(&format!("\"{key}\"")))
}

impl<'a> Files<'a> {
    pub fn new(reader: &'a mut FileReader, map_folder: &'a Path) -> Self {
        Self {
            reader,
            map_folder,
            game: None,
            source_map: SourceMap::default(),
            contents: Vec::new(),
            indices: HashMap::new(),
            bytes_left: limits::MAX_JSON_BYTES,
            problems: Vec::new(),
        }
    }

    /// Parses the text of the file at a path from the map's folder, and returns the file's index.
    pub fn add(&mut self, path: PathBuf, name: String, json: String) -> Result<usize, Failed> {
        let index = self.contents.len();
        let (value, mut report) = read_value(&json, &SCHEMA, limits::MAX_VERSION);
        self.problems.extend(report.problems.drain(..).map(|problem| problem.in_file(index)));
        self.bytes_left = self.bytes_left.saturating_sub(json.len());
        self.source_map.files.push(SourceFile { text: SourceText { name, json: Some(json) }, report });
        let outcome = if value.is_some() { Ok(index) } else { Err(Failed) };
        let folder = path.parent().map(Path::to_owned).unwrap_or_default();
        self.contents.push(Contents { value: value.unwrap_or_default().into(), folder });
        self.indices.insert(path, index);
        outcome
    }

    /// Adds the file of the map's game, as a part that only includes others. The path `game` leads to its keys.
    pub fn add_game(&mut self, game: &Game) {
        let file = self.contents.len();
        self.game = Some(file);
        self.source_map.files.push(SourceFile { text: game.text.clone(), ..SourceFile::default() });
        self.source_map.insert(KeyPath::top("game"), Written { file, ..Written::default() });
        self.contents
            .push(Contents { value: json!({ "include": game.keys.include }).into(), folder: PathBuf::new() });
    }

    /// Returns the index of a file that the file `from` names at `place`, and reads it if that has not happened yet.
    pub fn open(&mut self, from: usize, name: &str, place: KeyPath) -> Result<usize, Failed> {
        let path = normalised(&self.contents[from].folder.join(path_from_name(name)));
        if let Some(&index) = self.indices.get(&path) {
            return Ok(index);
        }
        let file = NamedFile::new(&self.reader.source, self.map_folder, &path.to_string_lossy());
        if let Some(warning) = file.warning(name, place.clone()) {
            self.report(from, warning);
        }
        let problem = match self.reader.read_text(&file.path, limits::MAX_JSON_BYTES) {
            Err(problem) => {
                let is_json = |other: &str| other.ends_with(".json");
                let is_missing = !file.is_outside && !self.reader.source.has_file(&file.path);
                let similar =
                    is_missing.then(|| suggest_file(&self.reader.source, &file.path, is_json, [])).flatten();
                let message = format!("{name:?}: {}", problem.message);
                Problem::new(problem.code, place, message, similar.unwrap_or(problem.help))
            }
            Ok(json) if json.len() > self.bytes_left || self.contents.len() == limits::MAX_FILES => {
                let (count, size) = (limits::MAX_FILES, limits::MAX_JSON_BYTES >> 20);
                let message =
                    format!("with {name:?}, the map passes the limit of {count} files or {size} MiB in all");
                Problem::new(Code::Limit, place, message, "split the map")
            }
            // A map can name any file on the player's disk, so a message quotes such a file only if it is a map.
            Ok(json) if file.is_outside && !is_map_text(&json) => Problem::new(
                Code::Unreadable,
                place,
                format!("{name:?} is not a part of a map"),
                "check its name",
            ),
            Ok(json) => return self.add(path, file.path.display().to_string(), json),
        };
        Err(self.fail(from, problem))
    }

    /// Returns a file and all those that it includes, directly or not. Each comes after those that it includes, so
    /// where two give the same key, the later one wins.
    pub fn with_includes(&mut self, file: usize) -> Result<Vec<usize>, Failed> {
        let mut ordered = Vec::new();
        if let Some(game) = self.game.filter(|_| file == 0) {
            self.follow_includes(game, &mut Vec::new(), &mut ordered)?;
        }
        self.follow_includes(file, &mut Vec::new(), &mut ordered)?;
        Ok(ordered)
    }

    /// `chain` holds the files whose includes are being followed, from the outermost inwards.
    fn follow_includes(
        &mut self,
        file: usize,
        chain: &mut Vec<usize>,
        ordered: &mut Vec<usize>,
    ) -> Result<(), Failed> {
        chain.push(file);
        let value = Rc::clone(&self.contents[file].value);
        let include = &value["include"];
        for (index, name) in
            include.as_array().map_or(std::slice::from_ref(include), Vec::as_slice).iter().enumerate()
        {
            let Some(name) = name.as_str() else { continue };
            let place =
                if include.is_array() { KeyPath::item("include", index) } else { KeyPath::top("include") };
            let included = self.open(file, name, place.clone())?;
            if let Some(start) = chain.iter().position(|&outer| outer == included) {
                let name_of = |&file: &usize| self.source_map.files[file].text.name.as_str();
                let names: Vec<_> = chain[start..].iter().chain([&included]).map(name_of).collect();
                let message = format!("these files include one another for ever: {}", names.join(", then "));
                return Err(self.fail(file, Problem::new(Code::Cycle, place, message, "remove this include")));
            }
            if chain.len() > limits::MAX_PART_DEPTH {
                let message =
                    format!("includes nest deeper than the limit of {} at {name:?}", limits::MAX_PART_DEPTH);
                return Err(self.fail(
                    file,
                    Problem::new(Code::Limit, place, message, "include it from the map itself"),
                ));
            }
            if !ordered.contains(&included) {
                self.follow_includes(included, chain, ordered)?;
            }
        }
        chain.pop();
        ordered.push(file);
        Ok(())
    }

    /// Records a problem at a path in one of the files, unless that file suppresses it.
    pub fn report(&mut self, file: usize, problem: Problem) {
        let [own, map] = [file, 0].map(|file| &self.source_map.files[file].report);
        if !own.is_suppressed(problem.code, &problem.path)
            && !map.is_suppressed(problem.code, &KeyPath::default())
            && self.problems.len() <= limits::MAX_PROBLEMS
        {
            self.problems.push(problem.in_file(file));
        }
    }

    /// Records a problem that ends the assembly.
    pub fn fail(&mut self, file: usize, problem: Problem) -> Failed {
        self.report(file, problem);
        Failed
    }
}

/// Passes each id that a map or a part of one defines or refers to, with its path, to `visit`. An id that is a number
/// becomes a string.
#[cfg(feature = "editor")]
pub fn visit_ids(map: &mut Value, mut visit: impl FnMut(&mut String, &KeyPath)) {
    SCHEMA.visit_names(map, &mut KeyPath::default(), &mut |format, name, path| {
        if format == "id" {
            visit(name, path);
        }
    });
}
