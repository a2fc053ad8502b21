//! The edits that the user can make on the plan. Each changes a draft, and knows nothing of the text or the window.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::draft::{Address, Draft, number, point_json};
use super::items::{LISTS, encloses, walls_of};
use super::motion::{Motion, move_points, rect_corners};
use crate::geometry::{Curve, Point, Vector};
use crate::map::Key;
use crate::map::load::visit_ids;

/// Corners that are nearer than this are the same corner.
pub const SAME_POINT: f64 = 1e-3;

/// Entries that have been copied, each with the name of its list.
pub type Clipboard = Vec<(String, Value)>;

pub fn move_entries(draft: &mut Draft, entries: &[Address], motion: Motion) {
    for address in entries {
        if let Some(entry) = draft.get_mut(address) {
            motion.apply(entry, address.kind());
        }
    }
}

/// Shifts the corners of some entries that are at any of the points `corners`.
pub fn move_corners(draft: &mut Draft, entries: &[Address], corners: &[Point], shift: Vector) {
    let is_moved = |point: Point| corners.iter().any(|corner| (corner - point).norm() < SAME_POINT);
    for address in entries {
        if let Some(entry) = draft.get_mut(address) {
            move_points(entry, &|point| if is_moved(point) { point + shift } else { point });
        }
    }
}

/// Returns the list of an entry's corners, after rewriting a `rect` as one. A circle has none.
pub fn corners_of<'a>(draft: &'a mut Draft, entry: &Address) -> Option<&'a mut Vec<Value>> {
    let outline = draft.get_mut(&entry.key("outline"))?;
    if let Some(corners) = rect_corners(outline) {
        *outline = corners.map(point_json).into();
    }
    outline.as_array_mut()
}

/// Sets or removes one key of the wall that starts at a corner. A corner without keys is written as a plain point.
pub fn set_wall_key(corner: &mut Value, key: &str, value: Option<Value>) {
    let mut keys = match corner.take() {
        Value::Object(keys) => keys,
        at => Map::from_iter([("at".to_owned(), at)]),
    };
    match value {
        Some(value) => keys.insert(key.to_owned(), value),
        None => keys.shift_remove(key),
    };
    *corner = if keys.len() == 1 && keys.contains_key("at") { keys["at"].take() } else { keys.into() };
}

/// Adds a corner to a wall, at the point of it that is nearest to `at`. Both halves keep the wall's look and its curve.
pub fn split_wall(draft: &mut Draft, entry: &Address, wall: usize, at: Point) {
    let Some(&curve) = walls_of(draft.get(&entry.key("outline"))).get(wall) else { return };
    let at = curve.nearest(at);
    if (at - curve.a).norm().min((at - curve.b).norm()) < SAME_POINT {
        return;
    }
    let Some(corners) = corners_of(draft, entry) else { return };
    let mut second = corners[wall].clone();
    set_wall_key(&mut second, "at", Some(point_json(at)));
    set_wall_key(&mut second, "id", None);
    set_wall_key(&mut second, "link", None);
    if let Some(degrees) = corners[wall]["arc"].as_f64() {
        let fraction = curve.fraction_at(at);
        corners[wall]["arc"] = number(degrees * fraction);
        second["arc"] = number(degrees * (1.0 - fraction));
    }
    corners.insert(wall + 1, second);
}

/// Bends the wall from `a` to `b` through a point, in each of the entries that has that wall.
pub fn bend_wall(draft: &mut Draft, entries: &[Address], [a, b]: [Point; 2], through: Point) {
    const DEGREE_STEP: f64 = 5.0;
    // The arc's angle is twice the angle through which the path from `a` to `b` turns at any point of the arc.
    let [before, after] = [through - a, b - through];
    let degrees = 2.0 * before.perp(&after).atan2(before.dot(&after)).to_degrees();
    let degrees = ((degrees / DEGREE_STEP).round() * DEGREE_STEP).clamp(-355.0, 355.0);
    let joins =
        |wall: &Curve, from: Point, to: Point| (wall.a - from).norm().max((wall.b - to).norm()) < SAME_POINT;
    for entry in entries {
        for (index, wall) in walls_of(draft.get(&entry.key("outline"))).iter().enumerate() {
            let arc = if joins(wall, a, b) {
                degrees
            } else if joins(wall, b, a) {
                -degrees
            } else {
                continue;
            };
            if (arc != 0.0 || !wall.is_straight())
                && let Some(corners) = corners_of(draft, entry)
            {
                set_wall_key(&mut corners[index], "arc", (arc != 0.0).then(|| number(arc)));
            }
        }
    }
}

pub fn delete(draft: &mut Draft, entries: &[Address]) {
    // Removing the last entries first leaves the indices of the others as they are.
    let mut entries = entries.to_vec();
    entries.sort_by_key(|entry| {
        Reverse(if let Some(&Key::Index(index)) = entry.path.0.last() { index } else { 0 })
    });
    for entry in &entries {
        draft.set(entry, None);
    }
}

/// Adds an entry to the end of one of a file's lists, and returns its address.
pub fn add(draft: &mut Draft, file: usize, list: &str, entry: Value) -> Option<Address> {
    let list = Address { file, ..Address::default() }.key(list);
    let entries = draft.get_or_insert(&list, json!([]))?.as_array_mut()?;
    entries.push(entry);
    Some(list.index(entries.len() - 1))
}

/// Adds a sector. If it lies partly inside one of the outlines in `others`, it is trimmed back to them.
pub fn add_sector(draft: &mut Draft, file: usize, outline: Value, others: &[&[Curve]]) -> Option<Address> {
    let walls = walls_of(&outline);
    let samples: Vec<Point> =
        walls.iter().flat_map(|wall| (0..16).map(|step| wall.at(f64::from(step) / 16.0))).collect();
    let is_partly_inside = |other: &&[Curve]| {
        let is_clear = |point: &&Point| other.iter().all(|wall| wall.distance(**point) > SAME_POINT);
        let sides: HashSet<bool> =
            samples.iter().filter(is_clear).map(|&point| encloses(other, point)).collect();
        sides.len() == 2
    };
    let mut sector = json!({ "id": unused_name(&ids_in(draft), "room"), "outline": outline });
    if others.iter().any(is_partly_inside) {
        sector["trim"] = true.into();
    }
    add(draft, file, "sectors", sector)
}

pub fn copy(draft: &Draft, entries: &[Address]) -> Clipboard {
    let listed = entries.iter().filter(|entry| LISTS.contains(&entry.kind()));
    listed.map(|entry| (entry.kind().to_owned(), draft.get(entry).clone())).collect()
}

/// Adds copies of some entries, and returns their addresses. Ids that are taken are replaced, and so are the copies'
/// references to them, so that a copied switch opens the copied door.
pub fn paste(draft: &mut Draft, file: usize, mut clipboard: Clipboard, shift: Vector) -> Vec<Address> {
    let mut taken = ids_in(draft);
    let mut new_ids = HashMap::new();
    for (list, entry) in &mut clipboard {
        visit_ids(list, entry, |id, path| {
            if matches!(path.0.last(), Some(Key::Name(key)) if key == "id") {
                let new_id = unused_name(&taken, id);
                taken.insert(new_id.clone());
                new_ids.insert(id.clone(), new_id);
            }
        });
    }
    let add_copy = |(list, mut entry): (String, Value)| {
        Motion::shift(shift).apply(&mut entry, &list);
        visit_ids(&list, &mut entry, |id, _| *id = new_ids.get(id).unwrap_or(id).clone());
        add(draft, file, &list, entry)
    };
    clipboard.into_iter().filter_map(add_copy).collect()
}

/// Moves some entries into a new prefab whose origin is at `origin`, and places one instance of it there.
pub fn make_prefab(draft: &mut Draft, file: usize, entries: &[Address], origin: Point) -> Option<Address> {
    let entries: Vec<Address> =
        entries.iter().filter(|entry| LISTS.contains(&entry.kind())).cloned().collect();
    let mut prefab = Map::new();
    for (list, mut entry) in copy(draft, &entries) {
        Motion::shift(-origin.coords).apply(&mut entry, &list);
        prefab.entry(list).or_insert(json!([])).as_array_mut()?.push(entry);
    }
    let taken = draft.names_in("prefabs").map(str::to_owned).chain(ids_in(draft));
    let name = unused_name(&taken.collect(), "part");
    let table = Address { file, ..Address::default() }.key("prefabs");
    (!prefab.is_empty()).then_some(())?;
    draft.get_or_insert(&table, json!({}))?.as_object_mut()?.insert(name.clone(), prefab.into());
    delete(draft, &entries);
    add(draft, file, "instances", json!({ "prefab": name, "id": name, "at": point_json(origin) }))
}

/// Returns the ids of the entries in every open file, and those of their walls.
pub fn ids_in(draft: &Draft) -> HashSet<String> {
    let entries = draft.0.iter().flat_map(|file| LISTS.map(|list| file[list].as_array())).flatten().flatten();
    let with_walls =
        entries.flat_map(|entry| entry["outline"].as_array().into_iter().flatten().chain([entry]));
    let text_of = |id: &Value| id.as_str().map_or_else(|| id.to_string(), str::to_owned);
    with_walls.filter_map(|entry| entry.get("id")).map(text_of).collect()
}

/// Returns a name if it is free, or else the same with the first number that makes it so, such as `room-2`.
pub fn unused_name(taken: &HashSet<String>, name: &str) -> String {
    let stem =
        name.rsplit_once('-').filter(|(_, end)| end.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem);
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|count: u32| format!("{stem}-{count}")));
    names.find(|name| !taken.contains(name)).unwrap_or_default()
}
