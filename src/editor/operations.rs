//! The edits that the user can make on the plan. Each changes a draft, and knows nothing of the text or the window.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::draft::{Address, Draft, Entries, number, point_json};
use super::items::{LISTS, SAME_POINT, encloses, walls_of};
use super::motion::{Motion, move_points, rect_corners};
use crate::geometry::{Curve, Point, Vector};
use crate::map::Key;

pub fn move_entries(draft: &mut Draft, entries: &Entries, motion: Motion) {
    for address in entries {
        if let Some(entry) = draft.get_mut(address) {
            motion.apply(entry, address.kind());
        }
    }
}

/// Shifts the corners of some entries that are at any of the points `corners`.
pub fn move_corners(draft: &mut Draft, entries: &Entries, corners: &[Point], shift: Vector) {
    let is_moved = |point: Point| corners.iter().any(|corner| (corner - point).norm() < SAME_POINT);
    for address in entries {
        if let Some(entry) = draft.get_mut(address) {
            move_points(entry, &|point| if is_moved(point) { point + shift } else { point });
        }
    }
}

/// Returns the list of an outline's corners, after rewriting a plain `rect` as one. A circle has none.
pub fn corners_of<'a>(draft: &'a mut Draft, outline: &Address) -> Option<&'a mut Vec<Value>> {
    let outline = draft.get_mut(outline)?;
    if let Some(corners) = rect_corners(outline).filter(|_| outline["repeat"].is_null()) {
        *outline = corners.map(point_json).into();
    }
    outline.as_array_mut()
}

/// Sets or removes one key of one wall of an outline.
pub fn set_key_of_wall(draft: &mut Draft, outline: &Address, wall: usize, key: &str, value: Option<Value>) {
    let is_unchanged = draft.get(outline)[wall].get(key) == value.as_ref();
    if !is_unchanged
        && let Some(corner) = corners_of(draft, outline).and_then(|corners| corners.get_mut(wall))
    {
        set_wall_key(corner, key, value);
    }
}

/// Sets or removes one key of the wall that starts at a corner. A corner without keys is written as a plain point.
fn set_wall_key(corner: &mut Value, key: &str, value: Option<Value>) {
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
    let Some(corners) = corners_of(draft, &entry.key("outline")) else { return };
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

/// Removes the corner at a point from each of the entries that has one there, and has more than three.
pub fn remove_corner(draft: &mut Draft, entries: &Entries, at: Point) {
    for outline in entries.iter().map(|entry| entry.key("outline")) {
        let walls = walls_of(draft.get(&outline));
        if let Some(index) = walls.iter().position(|wall| (wall.a - at).norm() < SAME_POINT)
            && walls.len() > 3
            && let Some(corners) = corners_of(draft, &outline)
        {
            corners.remove(index);
        }
    }
}

/// Bends the wall from `a` to `b` through a point, in each of the entries that has that wall.
pub fn bend_wall(draft: &mut Draft, entries: &Entries, [a, b]: [Point; 2], through: Point) {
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
            set_key_of_wall(draft, &entry.key("outline"), index, "arc", (arc != 0.0).then(|| number(arc)));
        }
    }
}

pub fn delete(draft: &mut Draft, entries: &Entries) {
    // Removing the last entries first leaves the indices of the others as they are.
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_key(|entry| {
        let index = if let Some(&Key::Index(index)) = entry.path.0.last() { index } else { 0 };
        (entry.file, entry.kind(), Reverse(index))
    });
    for entry in entries {
        draft.set(entry, None);
    }
}

/// Adds an entry to the end of one of the lists of a file or a prefab, and returns its address.
pub fn add(draft: &mut Draft, root: &Address, list: &str, entry: Value) -> Option<Address> {
    let list = root.key(list);
    let entries = draft.get_or_insert(&list, json!([]))?.as_array_mut()?;
    entries.push(entry);
    Some(list.index(entries.len() - 1))
}

/// Adds a sector. If it lies partly inside one of the outlines in `others`, it is trimmed back to them.
pub fn add_sector(draft: &mut Draft, root: &Address, outline: Value, others: &[&[Curve]]) -> Option<Address> {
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
    add(draft, root, "sectors", sector)
}

/// Returns the ids of the entries in every open file and prefab, and those of their walls.
pub fn ids_in(draft: &Draft) -> HashSet<String> {
    let prefabs = draft.files().iter().filter_map(|file| file["prefabs"].as_object()).flat_map(Map::values);
    let roots = draft.files().iter().chain(prefabs);
    let entries = roots.flat_map(|root| LISTS.map(|list| root[list].as_array())).flatten().flatten();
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
