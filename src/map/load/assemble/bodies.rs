//! Finds the *body* of the map and of each prefab that it uses: the JSON that it consists of, and the instances in it.
//!
//! A body is found once however often it is placed. So cycles and runaway sizes are noticed before anything is copied.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::Value;

use super::built_in;
use super::files::{Failed, Files, LISTS, SCHEMA};
use crate::map::document::Instance;
use crate::map::json::deserialize;
use crate::map::placement::copy_count;
use crate::map::{Code, Key, KeyPath, Problem, did_you_mean, limits};

/// A string counts as one more value for every this many bytes.
pub const BYTES_PER_VALUE: usize = 32;

/// A JSON object with a map's lists: a whole file, or a prefab that is written inside one or is built in.
#[derive(Clone)]
pub struct Part {
    pub file: usize,
    pub path: KeyPath,
    pub value: Rc<Value>,
}

#[derive(Default)]
pub struct Body {
    /// The parts in the order in which their keys apply, so that the last one wins.
    pub parts: Vec<Part>,
    pub is_built_in: bool,
    pub children: Vec<Child>,
    /// The ids, groups and trigger names that the body defines, with their formats in the schema.
    pub local_names: HashSet<(&'static str, String)>,
    /// The materials that the body and the instances in it name.
    pub materials: HashSet<String>,
    /// The number of JSON values in the body once its instances are written out.
    pub size: usize,
}

/// An instance as it is written.
pub struct Child {
    pub keys: Instance,
    pub id: String,
    pub file: usize,
    pub path: KeyPath,
    pub body: Rc<Body>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum BodyKey {
    File(usize),
    /// A prefab that is written in the `prefabs` of a file.
    Inline(usize, String),
}

pub struct Bodies<'a, 'b> {
    pub files: &'b mut Files<'a>,
    /// The map's own file and its includes.
    pub map_parts: Vec<Part>,
    /// The number of map units in a metre, which sizes the built-in prefabs.
    scale: f64,
    found: HashMap<BodyKey, Rc<Body>>,
    /// The prefabs whose bodies are being found, from the outermost inwards, with their names.
    chain: Vec<(BodyKey, String)>,
}

impl Body {
    /// Returns the parts in the order in which their lists are joined: the body's own file, and then its includes.
    pub fn parts_in_list_order(&self) -> impl Iterator<Item = &Part> {
        let (includes, own) = self.parts.split_at(self.parts.len() - 1);
        own.iter().chain(includes)
    }
}

impl Part {
    /// Yields the entries of one of the part's lists, with their paths in its file.
    pub fn entries(&self, list: &'static str) -> impl Iterator<Item = (&Value, KeyPath)> {
        let entries = self.value[list].as_array().into_iter().flatten().enumerate();
        entries.map(move |(index, entry)| (entry, self.path.clone().key(list).index(index)))
    }

    pub fn table(&self, name: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.value[name].as_object().into_iter().flatten()
    }
}

/// Returns the part that decides a top-level key, if any gives it.
pub fn part_with<'p>(parts: &'p [Part], key: &str) -> Option<&'p Part> {
    parts.iter().rfind(|part| !part.value[key].is_null())
}

impl<'a, 'b> Bodies<'a, 'b> {
    /// Returns the body of the map, whose own file has been read.
    pub fn of_map(files: &'b mut Files<'a>) -> Result<Body, Failed> {
        let map_parts = parts_of_file(files, 0)?;
        let scale =
            part_with(&map_parts, "scale").and_then(|part| part.value["scale"].as_f64()).unwrap_or(1.0);
        let mut bodies =
            Self { files, map_parts: map_parts.clone(), scale, found: HashMap::new(), chain: Vec::new() };
        bodies.body(map_parts.clone(), &map_parts)
    }

    /// `around` holds the files whose `prefabs` the body's instances look in first.
    fn body(&mut self, parts: Vec<Part>, around: &[Part]) -> Result<Body, Failed> {
        let mut body = Body { parts, ..Body::default() };
        body.collect_names();
        let parts: Vec<Part> = body.parts_in_list_order().cloned().collect();
        for part in &parts {
            for (entry, path) in part.entries("instances") {
                let keys: Instance =
                    deserialize(entry.clone()).map_err(|problem| self.files.fail(part.file, *problem))?;
                let default_id = || format!("{}#{}", keys.prefab, body.children.len());
                let id = keys.id.as_ref().map_or_else(default_id, |id| id.0.clone());
                let prefab = self.body_of_instance(&keys, part.file, &path, around)?;
                let child = Child { keys, id, file: part.file, path, body: prefab };
                self.check_overrides(&child);
                let copies = copy_count(child.keys.repeat.as_deref());
                body.size =
                    body.size.saturating_add((child.body.size + size_of_value(entry)).saturating_mul(copies));
                if body.size > limits::MAX_JSON_VALUES {
                    return Err(self.files.fail(child.file, child.too_large()));
                }
                body.add_child(child);
            }
        }
        self.check_ids(&body.children)?;
        Ok(body)
    }

    /// Fails if two instances, or their copies, have the same name.
    fn check_ids(&mut self, children: &[Child]) -> Result<(), Failed> {
        let mut ids = HashSet::new();
        for child in children {
            let mut names = (0..copy_count(child.keys.repeat.as_deref())).map(|copy| child.id_of_copy(copy));
            if let Some(id) = names.find(|id| !ids.insert(id.clone())) {
                let message = format!("another instance has the id {id:?}");
                let help = "give this one a different id";
                let problem = Problem::new(Code::RepeatedId, child.path.clone().key("id"), message, help);
                return Err(self.files.fail(child.file, problem));
            }
        }
        Ok(())
    }

    fn body_of_instance(
        &mut self,
        keys: &Instance,
        file: usize,
        path: &KeyPath,
        around: &[Part],
    ) -> Result<Rc<Body>, Failed> {
        let name = &keys.prefab;
        let place = || path.clone().key("prefab");
        let defines_it = |part: &&Part| !part.value["prefabs"][name].is_null();
        let in_own_files = around.iter().rfind(defines_it).map(|part| (part.clone(), around.to_vec()));
        let in_map =
            || self.map_parts.iter().rfind(defines_it).map(|part| (part.clone(), self.map_parts.clone()));
        let Some((owner, around)) = in_own_files.or_else(in_map) else {
            return self.built_in_body(keys, file, path, around);
        };
        self.check_parameters(keys, &[], file, path);

        let written = &owner.value["prefabs"][name];
        let prefab_path = KeyPath::top("prefabs").key(name.clone());
        let key = match written.as_str() {
            Some(file_name) => BodyKey::File(self.files.open(owner.file, file_name, prefab_path.clone())?),
            None => BodyKey::Inline(owner.file, name.clone()),
        };
        if let Some(body) = self.found.get(&key) {
            return Ok(Rc::clone(body));
        }
        if let Some(start) = self.chain.iter().position(|(outer, _)| *outer == key) {
            let names: Vec<_> = self.chain[start..]
                .iter()
                .map(|(_, name)| name)
                .chain([name])
                .map(|name| format!("{name:?}"))
                .collect();
            let message = format!("these prefabs contain one another for ever: {}", names.join(", then "));
            return Err(self
                .files
                .fail(file, Problem::new(Code::Cycle, place(), message, "remove this instance")));
        }
        if self.chain.len() == limits::MAX_PART_DEPTH {
            let message =
                format!("prefabs nest deeper than the limit of {} at {name:?}", limits::MAX_PART_DEPTH);
            return Err(self
                .files
                .fail(file, Problem::new(Code::Limit, place(), message, "merge some of them")));
        }

        self.chain.push((key.clone(), name.clone()));
        let body = Rc::new(match key {
            BodyKey::File(file) => {
                let parts = parts_of_file(self.files, file)?;
                self.body(parts.clone(), &parts)?
            }
            BodyKey::Inline(file, _) => {
                self.body(vec![Part { file, path: prefab_path, value: written.clone().into() }], &around)?
            }
        });
        self.chain.pop();
        self.found.insert(key, Rc::clone(&body));
        Ok(body)
    }

    fn built_in_body(
        &mut self,
        keys: &Instance,
        file: usize,
        path: &KeyPath,
        around: &[Part],
    ) -> Result<Rc<Body>, Failed> {
        let Some(prefab) = built_in::PREFABS.iter().find(|prefab| prefab.name == keys.prefab) else {
            let written = around.iter().chain(&self.map_parts).flat_map(|part| part.table("prefabs"));
            let mut names: Vec<&str> = written.map(|(name, _)| name.as_str()).collect();
            names.sort_unstable();
            names.dedup();
            names.extend(built_in::PREFABS.iter().map(|prefab| prefab.name));
            let message = format!("there is no prefab {:?}", keys.prefab);
            let help = did_you_mean(&keys.prefab, names);
            return Err(self
                .files
                .fail(file, Problem::new(Code::UnknownName, path.clone().key("prefab"), message, help)));
        };
        self.check_parameters(keys, prefab.parameters, file, path);
        let part = Part { file, path: path.clone(), value: (prefab.build)(keys, self.scale).into() };
        Ok(Rc::new(Body { is_built_in: true, ..self.body(vec![part], &[])? }))
    }

    /// Reports the size parameters of an instance that its prefab does not take.
    fn check_parameters(&mut self, keys: &Instance, taken: &[&str], file: usize, path: &KeyPath) {
        for name in built_in::parameters_given(keys).filter(|name| !taken.contains(name)) {
            let help = match taken {
                [] => "it has only one size".to_owned(),
                _ => format!("it takes {}", taken.join(", ")),
            };
            let message = format!("the prefab {:?} takes no {name:?}", keys.prefab);
            self.files.report(file, Problem::new(Code::BadValue, path.clone().key(name), message, help));
        }
    }

    /// Reports the materials that an instance replaces although its prefab does not use them.
    fn check_overrides(&mut self, child: &Child) {
        for name in child.keys.materials.keys().filter(|&name| !child.body.materials.contains(name)) {
            let mut used: Vec<&str> = child.body.materials.iter().map(String::as_str).collect();
            used.sort_unstable();
            let message = format!("the prefab {:?} names no material {name:?}", child.keys.prefab);
            let path = child.path.clone().key("materials").key(name.clone());
            self.files
                .report(child.file, Problem::new(Code::UnknownName, path, message, did_you_mean(name, used)));
        }
    }
}

impl Child {
    /// Returns the name of one of the instance's copies, which are counted from zero.
    pub fn id_of_copy(&self, copy: usize) -> String {
        if copy == 0 { self.id.clone() } else { format!("{}.{}", self.id, copy + 1) }
    }

    pub fn too_large(&self) -> Problem {
        let message = format!(
            "with this instance of {:?} written out, the map holds more than the limit of {} values",
            self.keys.prefab,
            limits::MAX_JSON_VALUES
        );
        Problem::new(Code::Limit, self.path.clone(), message, "lower a \"count\", or nest fewer prefabs")
    }
}

impl Body {
    /// Finds the names that the body's own JSON defines and uses, and its size.
    fn collect_names(&mut self) {
        let Self { parts, local_names, materials, size, .. } = self;
        for part in &*parts {
            local_names.extend(part.table("triggers").map(|(name, _)| ("trigger", name.clone())));
            for key in LISTS.into_iter().chain(["triggers", "variables", "defaults"]) {
                *size += size_of_value(&part.value[key]);
                let mut value = part.value[key].clone();
                SCHEMA.of_key(key).visit_names(&mut value, &mut KeyPath::default(), &mut |format, name, path| {
                    if format == "material" {
                        materials.insert(name.clone());
                    } else if matches!(path.0.last(), Some(Key::Name(key)) if key == "id" || key == "group") {
                        local_names.insert((format, name.clone()));
                    }
                });
            }
        }
        let sectors = self.parts_in_list_order().flat_map(|part| part.entries("sectors")).enumerate();
        let unnamed: Vec<_> =
            sectors.filter(|(_, (sector, _))| sector["id"].is_null()).map(|(index, _)| index).collect();
        self.local_names.extend(unnamed.into_iter().map(|index| ("id", index.to_string())));
    }

    fn add_child(&mut self, child: Child) {
        self.local_names.insert(("instance", child.id.clone()));
        for name in &child.body.materials {
            let name = child.keys.materials.get(name).map_or(name, |replacement| &replacement.0);
            if !self.materials.contains(name) {
                self.materials.insert(name.clone());
            }
        }
        self.children.push(child);
    }
}

fn parts_of_file(files: &mut Files, file: usize) -> Result<Vec<Part>, Failed> {
    let ordered = files.with_includes(file)?;
    let part_of =
        |file: usize| Part { file, path: KeyPath::default(), value: Rc::clone(&files.contents[file].value) };
    Ok(ordered.into_iter().map(part_of).collect())
}

fn size_of_value(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / BYTES_PER_VALUE,
        Value::Array(items) => items.iter().map(size_of_value).sum(),
        Value::Object(entries) => {
            entries.iter().map(|(key, entry)| key.len() / BYTES_PER_VALUE + size_of_value(entry)).sum()
        }
        _ => 0,
    }
}
