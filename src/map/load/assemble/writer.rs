//! Writes the assembled document: the merged keys of the map's files, and then each instance's copy of its prefab.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::Mentions;
use super::bodies::{BYTES_PER_VALUE, Bodies, Body, Child, Part, part_with};
use super::files::{Failed, Files, LISTS, SCHEMA};
use super::scope::Scope;
use crate::assets::art;
use crate::files::{normalised, path_from_name};
use crate::map::document::Style;
use crate::map::json::{SchemaType, deserialize};
use crate::map::load::game::Game;
use crate::map::load::reader::{FileReader, is_file_path};
use crate::map::placement::{Placement, placements};
use crate::map::source_map::{PlacedInstance, SourceMap, Written};
use crate::map::{Code, Document, KeyPath, Problem, limits};

/// The tables whose names mean the same everywhere. A prefab's file may add to them.
const SHARED_TABLES: [&str; 3] = ["materials", "kinds", "weapons"];
/// The tables of which each instance has its own copy.
const LOCAL_TABLES: [&str; 2] = ["triggers", "variables"];
/// The keys that ask for assembling, and so are not in its result.
const ASSEMBLY_KEYS: [&str; 3] = ["include", "prefabs", "instances"];

#[derive(Debug, Default)]
pub struct Assembled {
    /// The whole map, or `None` if it could not be read.
    pub document: Option<Document>,
    /// The map's own file as it is written, if that is not the whole map.
    pub own_document: Option<Document>,
    pub source_map: SourceMap,
    pub mentions: Mentions,
    pub problems: Vec<Problem>,
    /// The variables that the game's includes declare.
    pub lasting_variables: HashSet<String>,
}

struct Writer<'a, 'b> {
    files: &'b mut Files<'a>,
    mentions: &'b mut Mentions,
    document: Map<String, Value>,
    /// The names of all the materials and kinds, which are not paths even if they look like one.
    defined_names: HashSet<String>,
    /// The number of entries in each list so far.
    lengths: HashMap<&'static str, usize>,
    /// The prefabs whose shared tables have been added.
    merged: HashSet<*const Body>,
    /// How many more bytes the names may grow by.
    name_bytes_left: usize,
}

/// Reads a map from its text, along with the other JSON files that it names. `path` is that of its own file.
pub fn assemble(
    name: &str,
    json: String,
    path: &Path,
    game: Option<&Game>,
    reader: &mut FileReader,
) -> Assembled {
    let folder = game.map_or(path.parent().unwrap_or(Path::new("")), Game::folder);
    let mut files = Files::new(reader, folder);
    let mut assembled = Assembled::default();
    let own_path = normalised(path.strip_prefix(folder).unwrap_or(path));
    if files.add(own_path, name.to_owned(), json).is_ok() {
        if let Some(game) = game {
            files.add_game(game);
        }
        assembled.document = read_document(&mut files, &mut assembled).ok();
    }
    let skipped = files.source_map.files.iter().flat_map(|file| &file.report.skipped);
    assembled.mentions.elsewhere.extend(skipped.cloned());
    Assembled { source_map: files.source_map, problems: files.problems, ..assembled }
}

fn read_document(files: &mut Files, assembled: &mut Assembled) -> Result<Document, Failed> {
    let mentions = &mut assembled.mentions;
    let own = Rc::clone(&files.contents[0].value);
    let has_sectors_key = !own["sectors"].is_null();
    let whole = if files.game.is_some() || ASSEMBLY_KEYS.iter().any(|&key| !own[key].is_null()) {
        assembled.own_document = deserialize(Value::clone(&own)).ok();
        // A prefab that is not placed yet still counts as a use of its materials.
        SCHEMA.of_key("prefabs").visit_names(
            &mut own["prefabs"].clone(),
            &mut KeyPath::default(),
            &mut |_, name, _| {
                mentions.elsewhere.insert(name.clone());
            },
        );
        let body = Bodies::of_map(files)?;
        for file in files.game.map_or(Ok(Vec::new()), |game| files.with_includes(game))? {
            let variables = files.contents[file].value["variables"].as_object();
            assembled.lasting_variables.extend(variables.into_iter().flat_map(Map::keys).cloned());
        }
        Writer::new(files, mentions).write_map(&body)?
    } else {
        files.contents.clear();
        let mut whole = Rc::unwrap_or_clone(own);
        SCHEMA.visit_names(&mut whole, &mut KeyPath::default(), &mut |format, name, path| {
            mentions.add(format, name, path)
        });
        whole
    };
    let document: Document = deserialize(whole).map_err(|problem| files.fail(0, *problem))?;
    if document.sectors.is_empty() && !files.source_map.has_mistake_at(&KeyPath::top("sectors")) {
        let problem = if has_sectors_key {
            Problem::new(Code::BadValue, KeyPath::top("sectors"), "\"sectors\" is empty", "add at least one")
        } else {
            Problem::new(
                Code::MissingKey,
                KeyPath::default(),
                "the file needs \"sectors\"",
                "add \"sectors\": a list",
            )
        };
        files.report(0, problem);
    }
    Ok(document)
}

impl<'a, 'b> Writer<'a, 'b> {
    fn new(files: &'b mut Files<'a>, mentions: &'b mut Mentions) -> Self {
        let tables =
            files.contents.iter().flat_map(|file| SHARED_TABLES.map(|table| file.value[table].as_object()));
        let defined_names = tables.flatten().flat_map(|table| table.keys().cloned()).collect();
        Self {
            files,
            mentions,
            document: Map::new(),
            defined_names,
            lengths: HashMap::new(),
            merged: HashSet::new(),
            name_bytes_left: limits::MAX_JSON_VALUES * BYTES_PER_VALUE,
        }
    }

    fn write_map(mut self, body: &Body) -> Result<Value, Failed> {
        let scope = Scope::of_map(body);
        let SchemaType::Object { keys, .. } = &*SCHEMA else { unreachable!("a map is an object") };
        let is_single = |key: &&'static str| {
            ![&LISTS[..], &SHARED_TABLES, &ASSEMBLY_KEYS, &LOCAL_TABLES]
                .iter()
                .any(|others| others.contains(key))
        };
        for key in keys.iter().map(|(key, _)| key.as_str()).filter(is_single) {
            if let Some(value) = self.merged_setting(key, KeyPath::top(key), &scope) {
                self.document.insert(key.to_owned(), value);
            }
        }
        self.write_body(&scope)?;
        Ok(self.document.into())
    }

    /// Returns the value of a top-level key that is no list or table. An object, such as `player`, is merged key by key.
    fn merged_setting(&mut self, key: &'static str, new_path: KeyPath, scope: &Scope) -> Option<Value> {
        let parts = &scope.body.parts;
        let last = part_with(parts, key)?;
        let expected = SCHEMA.of_key(key);
        let mut merged = self.copy(
            &last.value[key],
            expected,
            new_path.clone(),
            last.file,
            last.path.clone().key(key),
            scope,
        );
        for part in parts.iter().rev() {
            for (name, value) in part.table(key) {
                if merged.is_object() && merged[name].is_null() {
                    let [new_path, path] =
                        [new_path.clone(), part.path.clone().key(key)].map(|path| path.key(name.clone()));
                    merged[name] = self.copy(value, expected.of_key(name), new_path, part.file, path, scope);
                }
            }
        }
        Some(merged)
    }

    fn write_body(&mut self, scope: &Scope) -> Result<(), Failed> {
        let body = scope.body;
        if self.merged.insert(body) {
            let outermost = Scope::of_map(body);
            SHARED_TABLES.into_iter().for_each(|table| self.write_table(table, &outermost));
            self.mentions.elsewhere.extend(body.materials.iter().cloned());
        }
        LOCAL_TABLES.into_iter().for_each(|table| self.write_table(table, scope));
        for list in LISTS {
            let entries = body
                .parts_in_list_order()
                .flat_map(|part| part.entries(list).map(move |entry| (part, entry)));
            for (index, (part, (entry, path))) in entries.enumerate() {
                let path = if body.is_built_in { part.path.clone() } else { path };
                let new_path = self.next_path(list);
                let mut entry =
                    self.copy(entry, SCHEMA.of_key(list).of_entries(), new_path, part.file, path, scope);
                if list == "sectors" && scope.instance.is_some() && entry["id"].is_null() {
                    entry["id"] = format!("{}{index}", scope.prefix).into();
                }
                if let Value::Array(entries) = self.document.entry(list).or_insert(Value::Array(Vec::new())) {
                    entries.push(entry);
                }
            }
        }
        body.children.iter().try_for_each(|child| self.write_instances(child, scope))
    }

    /// Adds the entries of one of a body's tables, except those whose names are taken already.
    fn write_table(&mut self, table: &'static str, scope: &Scope) {
        let entries = scope
            .body
            .parts
            .iter()
            .flat_map(|part| part.table(table).map(move |(name, entry)| (name, (part, entry))));
        for (name, (part, entry)) in entries.collect::<IndexMap<&String, (&Part, &Value)>>() {
            let full_name = format!("{}{name}", scope.prefix);
            if self.document.get(table).is_some_and(|entries| !entries[&full_name].is_null()) {
                continue;
            }
            let path = part.path.clone().key(table).key(name.clone());
            let new_path = KeyPath::top(table).key(full_name.clone());
            let entry = self.copy(entry, SCHEMA.of_key(table).of_entries(), new_path, part.file, path, scope);
            self.document.entry(table).or_insert(Value::Null)[full_name] = entry;
        }
    }

    /// Writes out every copy of one instance.
    fn write_instances(&mut self, child: &Child, outer: &Scope) -> Result<(), Failed> {
        let Child { keys, body, file, .. } = child;
        let written = Written { file: *file, path: child.path.clone(), instance: outer.instance.clone() };
        let instance_path = self.next_path("instances");
        self.files.source_map.insert(instance_path.clone(), written.clone());
        let mut replaced = IndexMap::new();
        for (name, replacement) in &keys.materials {
            let mut replacement = replacement.0.clone();
            self.rename("material", &mut replacement, *file, outer);
            self.mentions.add(
                "material",
                &replacement,
                &instance_path.clone().key("materials").key(name.clone()),
            );
            replaced.insert(name.as_str(), replacement);
        }

        let around = outer.instance.as_deref();
        let has_height = keys.at.is_some_and(|at| at.z().is_some())
            || around.is_some_and(|around| around.storey.is_some());
        for (copy, repeated) in placements(keys.repeat.as_deref()).enumerate() {
            let name = format!("{}{}", outer.prefix, child.id_of_copy(copy));
            let prefix = format!("{name}/");
            let mut scope =
                Scope { body, outer: Some(outer), prefix, replaced: replaced.clone(), instance: None };
            let placement = Placement::of_instance(keys)
                .then(&repeated)
                .then(&around.map(|around| around.placement).unwrap_or_default());
            let defaults = self.defaults_of(&scope)?.or_else(|| around?.defaults.clone());
            scope.instance = Some(Arc::new(PlacedInstance {
                name,
                prefab: keys.prefab.clone(),
                is_built_in: body.is_built_in,
                placement,
                storey: (has_height || placement.z_offset != 0.0).then_some(placement.z_offset),
                defaults,
                written: written.clone(),
            }));
            self.name_bytes_left = self.name_bytes_left.saturating_sub(scope.prefix.len());
            self.write_body(&scope)?;
            if self.name_bytes_left == 0 {
                return Err(self.files.fail(*file, child.too_large()));
            }
        }
        Ok(())
    }

    fn defaults_of(&mut self, scope: &Scope) -> Result<Option<Arc<Style>>, Failed> {
        let Some(part) = part_with(&scope.body.parts, "defaults") else { return Ok(None) };
        let new_path = self.next_path("prefabs");
        let value = self.merged_setting("defaults", new_path, scope);
        value
            .map(|value| deserialize(value).map(Arc::new))
            .transpose()
            .map_err(|problem| self.files.fail(part.file, *problem))
    }

    /// Returns the path of the next entry of a list. The lists `instances` and `prefabs` are not in the document, but
    /// their paths let a problem point at an instance or at its prefab's `defaults`.
    fn next_path(&mut self, list: &'static str) -> KeyPath {
        let length = self.lengths.entry(list).or_default();
        *length += 1;
        KeyPath::item(list, *length - 1)
    }

    /// Returns a copy of a value that is written at `path` in a file, with the names that it has in the assembled
    /// document, where it will be at `new_path`.
    fn copy(
        &mut self,
        value: &Value,
        expected: &'static SchemaType,
        mut new_path: KeyPath,
        file: usize,
        path: KeyPath,
        scope: &Scope,
    ) -> Value {
        let mut value = value.clone();
        expected.visit_names(&mut value, &mut new_path, &mut |format, name, path| {
            self.rename(format, name, file, scope);
            self.mentions.add(format, name, path);
        });
        self.name_bytes_left = self.name_bytes_left.saturating_sub(scope.prefix.len());
        self.files.source_map.insert(new_path, Written { file, path, instance: scope.instance.clone() });
        value
    }

    /// Makes a local name unique, replaces a material, or makes a path start from the map's folder.
    fn rename(&mut self, format: &'static str, name: &mut String, file: usize, scope: &Scope) {
        if self.name_bytes_left == 0 {
            return;
        }
        let folder = &self.files.contents[file].folder;
        let is_path = match format {
            "material" | "kind" => is_file_path(name) && !self.defined_names.contains(name),
            "texture" => !art::has(name),
            "sound" => is_file_path(name),
            "font" => true,
            "map" => Path::new(name).extension().is_some(),
            _ => false,
        };
        if matches!(format, "id" | "trigger") {
            name.insert_str(0, scope.prefix_for(format, name));
        } else if let Some(replacement) = scope.replacement_for(name).filter(|_| format == "material") {
            name.clone_from(replacement);
        } else if is_path && !folder.as_os_str().is_empty() {
            *name = normalised(&folder.join(path_from_name(name))).to_string_lossy().into_owned();
        }
        self.name_bytes_left = self.name_bytes_left.saturating_sub(name.len());
    }
}
