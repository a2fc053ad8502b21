//! The edits that make one entry refer to another: a trigger and its target, or two linked walls.

use serde_json::{Value, json};

use super::draft::{Address, Draft};
use super::operations::{ids_in, set_key_of_wall, unused_name};

/// Gives an entry a trigger that opens a door, a lift or a push wall.
pub fn connect_trigger(draft: &mut Draft, source: &Address, target: &Address) -> Result<(), &'static str> {
    if !["sectors", "slabs", "panels", "decals", "things"].contains(&source.kind()) {
        return Err("Start from a decal, a panel, a thing, a slab or a room.");
    }
    let keys = draft.get(target);
    if target.kind() != "push_walls" && keys["door"].is_null() && keys["lift"].is_null() {
        return Err("The target has to be a door, a lift or a push wall.");
    }
    let id = keys.get("id").cloned().unwrap_or_else(|| unused_name(&ids_in(draft), "door").into());
    draft.set(&target.key("id"), Some(id.clone()));
    let trigger = json!({ "open": id });
    let triggers = match draft.get(&source.key("trigger")).clone() {
        Value::Null => trigger,
        Value::Array(others) => others.into_iter().chain([trigger]).collect(),
        other => json!([other, trigger]),
    };
    draft.set(&source.key("trigger"), Some(triggers));
    Ok(())
}

/// Links two walls, each of which is given as a sector and an index into its outline.
pub fn link_walls(
    draft: &mut Draft,
    from: (&Address, usize),
    to: (&Address, usize),
) -> Result<(), &'static str> {
    let has_corners =
        |sector: &Address| sector.kind() == "sectors" && draft.get(sector)["outline"]["circle"].is_null();
    if from == to || !has_corners(from.0) || !has_corners(to.0) {
        return Err("A link joins two different walls of rooms that are not circles.");
    }
    let written_id = draft.get(to.0)["outline"][to.1].get("id").cloned();
    let id = written_id.unwrap_or_else(|| unused_name(&ids_in(draft), "far-wall").into());
    for ((sector, wall), key) in [(to, "id"), (from, "link")] {
        set_key_of_wall(draft, &sector.key("outline"), wall, key, Some(id.clone()));
    }
    Ok(())
}
