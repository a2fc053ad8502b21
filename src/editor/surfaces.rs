//! The edits that the user can make to a surface in the 3D view. They keep the short forms of the map format.

use serde_json::{Value, json};

use super::draft::{Address, Draft, number, point_json, point_of};
use super::items::height_of;
use super::operations::set_key_of_wall;
use crate::geometry::{Point, Vector};

/// A floor, a wall or the like, as it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub entry: Address,
    pub face: Face,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Face {
    /// A floor, a ceiling, or the top or bottom of a slab, by its key.
    Flat(String),
    Wall(Wall),
    /// The whole of an entry that has one texture, such as a panel or the sides of a slab.
    Whole,
}

/// A section of one of a sector's walls.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    /// The outline or the hole that the wall is in, and its index there. `None` stands for all the sector's walls.
    pub place: Option<(Address, usize)>,
    /// The keys that would give the section a texture of its own, such as `upper`, with the one that counts most first.
    pub section_keys: Vec<&'static str>,
}

impl Surface {
    fn flat(&self) -> Option<Address> {
        if let Face::Flat(key) = &self.face { Some(self.entry.key(key)) } else { None }
    }

    /// Raises a flat surface. `current` is its height, for the case that the entry does not give one.
    pub fn raise(&self, draft: &mut Draft, current: f64, step: f64) {
        let Some(flat) = self.flat() else { return };
        let height = number(height_of(draft.get(&flat)).unwrap_or(current) + step);
        let mut value = with_key(draft.get(&flat), "height", height);
        value.as_object_mut().and_then(|keys| keys.shift_remove("above"));
        draft.set(&flat, Some(value));
    }

    /// Makes a flat surface steeper by `step`, between two points that are used if it has no slope yet.
    pub fn tilt(&self, draft: &mut Draft, current: f64, [from, to]: [Point; 2], step: f64) {
        let Some(flat) = self.flat() else { return };
        self.raise(draft, current, 0.0);
        let level = json!({ "from": point_json(from), "to": point_json(to), "rise": 0 });
        let mut slope =
            draft.get(&flat).get("slope").filter(|slope| slope.is_object()).cloned().unwrap_or(level);
        slope["rise"] = number(slope["rise"].as_f64().unwrap_or(0.0) + step);
        draft.set(&flat, Some(with_key(draft.get(&flat), "slope", slope)));
    }

    /// Changes the light of the surface's sector. `current` is its level, for the case that it gives none.
    pub fn brighten(&self, draft: &mut Draft, current: f64, step: f64) {
        let light = self.entry.key("light");
        let address = if draft.get(&light).is_object() { light.key("level") } else { light };
        if self.entry.kind() == "sectors" {
            let level = draft.get(&address).as_f64().unwrap_or(current) + step;
            draft.set(&address, Some(number(level.clamp(0.0, 1.0))));
        }
    }

    pub fn paint(&self, draft: &mut Draft, material: &str) {
        match self.flat() {
            Some(flat) => draft.set(&flat, Some(with_key(draft.get(&flat), "material", material.into()))),
            None => {
                self.change_texture(draft, material, |texture| with_key(texture, "material", material.into()))
            }
        }
    }

    /// Shifts an upright texture right and up. `shown` is its material, for the case that none is written.
    pub fn shift_texture(&self, draft: &mut Draft, shown: &str, shift: Vector) {
        let wall_offset = self.written(draft, "offset").and_then(point_of).unwrap_or_default();
        self.change_texture(draft, shown, |texture| {
            with_key(
                texture,
                "offset",
                point_json(point_of(&texture["offset"]).unwrap_or(wall_offset) + shift),
            )
        });
    }

    /// Aligns an upright texture with the floor, then the next time with the ceiling, and then with the world again.
    /// Returns which it chose.
    pub fn align(&self, draft: &mut Draft, shown: &str) -> &'static str {
        let has_wall_offset = self.written(draft, "offset").is_some();
        let mut anchor = "floor";
        self.change_texture(draft, shown, |texture| {
            anchor = match texture["anchor"].as_str() {
                Some("floor") => "ceiling",
                Some("ceiling") => "world",
                _ => "floor",
            };
            let mut keys = with_key(texture, "anchor", anchor.into());
            keys["offset"] = json!([0, 0]);
            if let Some(keys) = keys.as_object_mut().filter(|_| !has_wall_offset) {
                keys.shift_remove("offset");
            }
            keys
        });
        anchor
    }

    /// Returns the value that one of a wall's keys has, on its own corner or else for all its sector's walls.
    fn written<'a>(&self, draft: &'a Draft, key: &str) -> Option<&'a Value> {
        let Face::Wall(wall) = &self.face else { return None };
        let on_corner = wall.place.as_ref().and_then(|(outline, index)| draft.get(outline)[*index].get(key));
        on_corner.or(draft.get(&self.entry)["walls"].get(key))
    }

    /// Replaces the value that gives an upright surface its texture.
    fn change_texture(&self, draft: &mut Draft, shown: &str, change: impl FnOnce(&Value) -> Value) {
        let shown = json!(shown);
        let Face::Wall(wall) = &self.face else {
            let key = match self.entry.kind() {
                "openings" => "pane",
                "slabs" | "panels" | "decals" | "push_walls" => "material",
                _ => return,
            };
            let texture = change(draft.get(&self.entry).get(key).unwrap_or(&shown));
            return draft.set(&self.entry.key(key), Some(texture));
        };
        // The outside of a building is painted apart from its inside.
        let is_enclosed = draft.get(&self.entry)["enclosed"] == true;
        let applies = |key: &&str| self.written(draft, key).is_some() || (*key == "outside" && is_enclosed);
        let key = wall.section_keys.iter().copied().find(applies).unwrap_or("material");
        let texture = change(self.written(draft, key).unwrap_or(&shown));
        if let Some((outline, index)) = &wall.place {
            return set_key_of_wall(draft, outline, *index, key, Some(texture));
        }
        let walls = self.entry.key("walls");
        let old = draft.get(&walls);
        let new = if key == "material" && texture.is_object() && !old.is_object() {
            json!({ key: texture })
        } else {
            with_key(old, key, texture)
        };
        draft.set(&walls, Some(new));
        let outline = self.entry.key("outline");
        for index in 0..draft.get(&outline).as_array().map_or(0, Vec::len) {
            set_key_of_wall(draft, &outline, index, key, None);
        }
    }
}

/// Sets one key in a value that is a bare height, a bare material, or an object.
fn with_key(old: &Value, key: &str, value: Value) -> Value {
    let mut keys = match old {
        Value::Object(_) => old.clone(),
        Value::Number(_) if key != "height" => json!({ "height": old }),
        Value::String(_) if key != "material" => json!({ "material": old }),
        _ if key == "height" || key == "material" => return value,
        _ => json!({}),
    };
    keys[key] = value;
    keys
}
