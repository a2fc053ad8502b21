//! The changes that fix a problem mechanically.

use serde_json::{Value, json};

use super::draft::{Address, Draft, point_of};
use super::items::{SAME_POINT, walls_of};
use super::motion::move_points;
use super::operations::{ids_in, unused_name};
use crate::geometry::{Curve, Point};
use crate::map::suggested_name;
use crate::map::{Code, Key, Problem, format_point};

pub struct Fix {
    pub label: String,
    /// The values to set, or to remove.
    changes: Vec<(Address, Option<Value>)>,
}

impl Fix {
    fn set(label: impl Into<String>, address: Address, value: Option<Value>) -> Self {
        Self { label: label.into(), changes: vec![(address, value)] }
    }

    pub fn apply(&self, draft: &mut Draft) {
        for (address, value) in &self.changes {
            draft.set(address, value.clone());
        }
    }
}

/// Returns the fixes for a problem that is written at `address`, with the one that only silences a warning last.
pub fn fixes_for(draft: &Draft, problem: &Problem, address: &Address) -> Vec<Fix> {
    let entry = entry_around(address);
    let repair = match problem.code {
        Code::UnknownKey | Code::UnknownName => respelling(draft, problem, address),
        Code::UnusedMaterial | Code::UnusedTrigger => Some(Fix::set("Remove it", address.clone(), None)),
        Code::BadValue | Code::WrongType
            if entry.as_ref().is_some_and(|entry| is_optional_key(entry, address)) =>
        {
            Some(Fix::set("Remove the key", address.clone(), None))
        }
        Code::RepeatedId => draft.get(address).as_str().map(|id| {
            let new_id = unused_name(&ids_in(draft), id);
            Fix::set(format!("Rename it {new_id:?}"), address.clone(), Some(new_id.into()))
        }),
        Code::Overlap => entry
            .as_ref()
            .filter(|entry| entry.kind() == "sectors" && draft.get(entry)["trim"] != true)
            .map(|entry| Fix::set("Trim it", entry.key("trim"), Some(true.into()))),
        _ => entry.as_ref().and_then(|entry| movement(draft, problem, entry, address)),
    };
    let allowance = entry.filter(|_| !problem.is_error()).map(|entry| {
        let mut codes = draft.get(&entry)["allow"].as_array().cloned().unwrap_or_default();
        codes.push(json!(problem.code()));
        Fix::set("Allow it", entry.key("allow"), Some(codes.into()))
    });
    repair.into_iter().chain(allowance).collect()
}

/// Returns the entry of a list that an address is in, or the player.
pub fn entry_around(address: &Address) -> Option<Address> {
    let length = match &address.path.0[..] {
        [Key::Name(table), Key::Name(_), Key::Name(_), Key::Index(_), ..] if table == "prefabs" => 4,
        [Key::Name(_), Key::Index(_), ..] => 2,
        [Key::Name(name), ..] if name == "player" => 1,
        _ => return None,
    };
    let mut entry = address.clone();
    entry.path.0.truncate(length);
    Some(entry)
}

/// Returns whether an address is that of one of an entry's own keys, and not one that gives it its place.
fn is_optional_key(entry: &Address, address: &Address) -> bool {
    address.path.0.len() == entry.path.0.len() + 1
        && !["outline", "at", "from", "to"].contains(&address.kind())
}

fn respelling(draft: &Draft, problem: &Problem, address: &Address) -> Option<Fix> {
    let meant = suggested_name(problem.help())?;
    let label = format!("Change to {meant:?}");
    let value = draft.get(address);
    if meant.contains('\\') {
        None
    } else if problem.code == Code::UnknownName {
        value.is_string().then(|| Fix::set(label, address.clone(), Some(meant.into())))
    } else {
        let renamed = address.split()?.0.key(meant);
        let is_free = draft.get(&renamed).is_null();
        is_free.then(|| Fix { label, changes: vec![(address.clone(), None), (renamed, Some(value.clone()))] })
    }
}

/// Moves an opening, a corner or a wall to where the problem says. A copy that `repeat` or an instance has placed is not
/// where it is written, and so gets no fix.
fn movement(draft: &Draft, problem: &Problem, entry: &Address, address: &Address) -> Option<Fix> {
    let (from, to) = problem.at.zip(problem.destination)?;
    let is_at = |point: Point, corner: Point| (point - corner).norm() < SAME_POINT;
    let written = draft.get(address);
    let corners = if point_of(written).or(point_of(&written["at"])).is_some_and(|point| is_at(point, from)) {
        vec![from]
    } else {
        let walls = walls_of(&draft.get(entry)["outline"])
            .into_iter()
            .filter(|wall| wall.distance(from) < SAME_POINT);
        let facing = |wall: &Curve| wall.normal().dot(&(to - from)).abs();
        let wall = walls.max_by(|a, b| facing(a).total_cmp(&facing(b)))?;
        vec![wall.a, wall.b]
    };
    let mut moved = draft.get(entry).clone();
    let is_moved = |point: Point| corners.iter().any(|&corner| is_at(point, corner));
    move_points(&mut moved, &|point| if is_moved(point) { point + (to - from) } else { point });
    Some(Fix::set(format!("Move it to {}", format_point(to)), entry.clone(), Some(moved)))
}
