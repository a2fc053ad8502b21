//! The edits that the user can make to a surface in the 3D view. They keep the short forms of the map format.

use serde_json::{Value, json};

use super::draft::{Address, Draft, number, point_json, point_of};
use super::items::height_of;
use super::operations::set_wall_key;
use crate::geometry::{Point, Vector};
use crate::map::Key;

/// A floor, a wall or the like, as it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub entry: Address,
    /// The path from the entry to the surface, such as `floor` or `outline[2]`.
    pub part: Vec<Key>,
}

impl Surface {
    /// Returns the key of the surface if it is a floor, a ceiling, or the top or bottom of a slab.
    pub fn flat_key(&self) -> Option<&str> {
        match &self.part[..] {
            [Key::Name(key)] if ["floor", "ceiling", "top", "bottom"].contains(&&**key) => Some(key),
            _ => None,
        }
    }

    /// Raises a flat surface. `current` is its height, for the case that the entry does not give one.
    pub fn raise(&self, draft: &mut Draft, current: f64, step: f64) {
        let Some(flat) = self.flat_key().map(|key| self.entry.key(key)) else { return };
        let height = number(height_of(draft.get(&flat)).unwrap_or(current) + step);
        let mut value = with_key(draft.get(&flat), "height", height);
        value.as_object_mut().and_then(|keys| keys.shift_remove("above"));
        draft.set(&flat, Some(value));
    }

    /// Makes a flat surface steeper by `step`, between two points that are used if it has no slope yet.
    pub fn tilt(&self, draft: &mut Draft, current: f64, [from, to]: [Point; 2], step: f64) {
        let Some(flat) = self.flat_key().map(|key| self.entry.key(key)) else { return };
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
            draft.set(
                &address,
                Some(number((draft.get(&address).as_f64().unwrap_or(current) + step).clamp(0.0, 1.0))),
            );
        }
    }

    /// Shifts a wall's texture right and up. The walls of a `rect` or a circle shift all together.
    pub fn nudge(&self, draft: &mut Draft, shift: Vector) {
        let shifted = |keys: &Value| point_json(point_of(&keys["offset"]).unwrap_or_default() + shift);
        if let Some(corner) = self.corner(draft) {
            set_wall_key(corner, "offset", Some(shifted(corner)));
        } else if self.entry.kind() == "sectors" {
            let walls = self.entry.key("walls");
            let old = draft.get(&walls);
            draft.set(&walls, Some(with_key(old, "offset", shifted(old))));
        }
    }

    /// Returns the corner that the surface's wall starts at, if it is a wall of an outline that lists its corners.
    fn corner<'a>(&self, draft: &'a mut Draft) -> Option<&'a mut Value> {
        match &self.part[..] {
            [Key::Name(key), Key::Index(wall), ..] if key == "outline" => {
                draft.get_mut(&self.entry.key("outline").index(*wall))
            }
            _ => None,
        }
    }

    /// Gives the surface a material. The walls of a `rect` or a circle are painted all together.
    pub fn paint(&self, draft: &mut Draft, material: &str) {
        if let Some(corner) = self.corner(draft) {
            let painted = with_key(&corner["material"], "material", material.into());
            return set_wall_key(corner, "material", Some(painted));
        }
        let key = match self.entry.kind() {
            "sectors" => "walls",
            "openings" => "pane",
            "slabs" | "panels" | "decals" | "push_walls" => "material",
            _ => return,
        };
        let address = self.entry.key(self.flat_key().unwrap_or(key));
        draft.set(&address, Some(with_key(draft.get(&address), "material", material.into())));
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
