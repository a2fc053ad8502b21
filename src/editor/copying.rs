//! Copying, pasting and making prefabs. What is copied is a *fragment*: an object with some of a map's lists.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::draft::{Address, Draft, Entries, point_json};
use super::items::{LISTS, items_in};
use super::motion::Motion;
use super::operations::{add, delete, ids_in, unused_name};
use crate::geometry::{Bounds, Point, Vector};
use crate::map::load::visit_ids;
use crate::map::{Key, KeyPath};

pub fn copy(draft: &Draft, entries: &Entries) -> Value {
    let mut fragment = Map::new();
    for entry in entries.iter().filter(|entry| LISTS.contains(&entry.kind())) {
        if let Value::Array(list) = fragment.entry(entry.kind()).or_insert(json!([])) {
            list.push(draft.get(entry).clone());
        }
    }
    fragment.into()
}

/// Returns the bounds of a fragment's entries, or `None` if it has none.
pub fn bounds_of(fragment: &Value) -> Option<Bounds> {
    let items = items_in(&Draft::of_one_file(fragment.clone()), &[Address::default()]);
    items.iter().map(|item| item.bounds).reduce(Bounds::union)
}

/// Adds a fragment's entries, and returns their addresses. Ids that are taken are replaced, and so are the fragment's
/// references to them, so that a copied switch opens the copied door.
pub fn paste(draft: &mut Draft, root: &Address, mut fragment: Value, shift: Vector) -> Entries {
    let mut taken = ids_in(draft);
    let mut new_ids = HashMap::new();
    for id in defined_ids(&fragment) {
        let new_id = unused_name(&taken, &id);
        taken.insert(new_id.clone());
        new_ids.insert(id, new_id);
    }
    visit_ids(&mut fragment, |id, _| *id = new_ids.get(id).unwrap_or(id).clone());
    move_fragment(&mut fragment, shift);
    let mut added = Entries::new();
    for list in LISTS {
        for entry in fragment[list].as_array().into_iter().flatten().filter(|entry| entry.is_object()) {
            added.extend(add(draft, root, list, entry.clone()));
        }
    }
    added
}

/// Moves some entries into a new prefab whose origin is at `origin`, and places one instance of it there. Whatever
/// referred to those entries then refers to them inside the instance.
pub fn make_prefab(draft: &mut Draft, file: usize, entries: &Entries, origin: Point) -> Option<Address> {
    let entries: Entries = entries.iter().filter(|entry| LISTS.contains(&entry.kind())).cloned().collect();
    if entries.is_empty() {
        return None;
    }
    let mut prefab = copy(draft, &entries);
    move_fragment(&mut prefab, -origin.coords);
    let moved_ids = defined_ids(&prefab);
    let taken = draft.names_in("prefabs").map(str::to_owned).chain(ids_in(draft));
    let name = unused_name(&taken.collect(), "part");
    let root = Address::of_file(file);
    draft.get_or_insert(&root.key("prefabs"), json!({}))?.as_object_mut()?.insert(name.clone(), prefab);
    delete(draft, &entries);

    for file in 0..draft.files().len() {
        visit_ids(&mut draft.get(&Address::of_file(file)).clone(), |id, path| {
            let is_in_prefab = path.0.first() == Some(&Key::Name("prefabs".into()));
            if moved_ids.contains(id) && !is_in_prefab && !is_definition(path) {
                draft.set(&Address { file, path: path.clone() }, Some(format!("{name}/{id}").into()));
            }
        });
    }
    add(draft, &root, "instances", json!({ "prefab": name, "id": name, "at": point_json(origin) }))
}

fn is_definition(path: &KeyPath) -> bool {
    matches!(path.0.last(), Some(Key::Name(key)) if key == "id")
}

fn defined_ids(fragment: &Value) -> Vec<String> {
    let mut ids = Vec::new();
    visit_ids(&mut fragment.clone(), |id, path| ids.extend(is_definition(path).then(|| id.clone())));
    ids
}

fn move_fragment(fragment: &mut Value, shift: Vector) {
    for list in LISTS {
        for entry in fragment.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
            Motion::shift(shift).apply(entry, list);
        }
    }
}
