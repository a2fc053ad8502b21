//! Converts a world's state to JSON for a saved game, and back.
//!
//! The level's state is stored as a JSON Patch against the state that it starts in, so a save is small, and shows the
//! author's later changes to whatever the player has not touched. Materials, kinds, weapons, items and variables are
//! stored by name. Everything else is stored by its index, which [`layout_of`] guards.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use json_patch::{Patch, PatchOperation};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::drawn_state::StateWithView;
use super::state::GameState;
use super::world::{Cache, TickOutput};
use super::{PlayOptions, World};
use crate::level::{Level, LevelState, MovingPart, ThingId};

/// No number in a world comes near this, so one that passes it has been tampered with.
const MAX_MAGNITUDE: f64 = 1e12;
/// The lists in a `GameState` that have an entry for each of some named objects, with the type of their ids.
const TABLES: [(&str, &str); 5] = [
    ("/inventory/counts", "ItemId"),
    ("/inventory/counts_at_start", "ItemId"),
    ("/triggers/things_left", "KindId"),
    ("/logic/variables", "VariableId"),
    ("/logic/variables_at_start", "VariableId"),
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    layout: u32,
    game: Value,
    level: Patch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RestoreError {
    LevelChanged,
    Damaged,
}

/// The names of a level's objects, by the type of their ids.
struct Names(HashMap<&'static str, Vec<String>>);

/// Returns a checksum of everything that gives the stored indices their meaning.
fn layout_of(level: &Level) -> u32 {
    let Level { rules, initial_state: state, .. } = level;
    let mut text = String::new();
    let mut add = |part: std::fmt::Arguments| _ = writeln!(text, "{part}");
    for sector in level.sectors.iter() {
        add(format_args!("{} {}", sector.walls.len(), sector.whole.0));
    }
    for (wall, textures) in level.walls.iter().zip(state.walls.iter()) {
        add(format_args!("{:.2} {:.2} {}", wall.curve.a.x + 0.0, wall.curve.a.y + 0.0, textures.bands.len()));
    }
    for panel in state.panels.iter() {
        add(format_args!("{:.2} {:.2}", panel.segment.a.x + 0.0, panel.segment.a.y + 0.0));
    }
    for thing in state.things.iter() {
        let at = thing.location.at;
        add(format_args!(
            "{} {:.2} {:.2} {:?}",
            level.kinds[thing.kind].name,
            at.x + 0.0,
            at.y + 0.0,
            thing.sectors.len()
        ));
    }
    for trigger in rules.triggers.iter() {
        add(format_args!("{}", trigger.name.as_deref().unwrap_or_default()));
        // An answer that can be used up has nothing but its text to tell it from its neighbours.
        for (text, answer) in trigger.dialogue().into_iter().flat_map(|dialogue| &dialogue.choices) {
            if answer.is_some_and(|answer| rules.triggers[answer].once) {
                add(format_args!("{text}"));
            }
        }
    }
    for group in rules.map_groups() {
        add(format_args!("{}", group.name));
    }
    add(format_args!(
        "{} {} {} {}",
        rules.mover_groups.len(),
        state.prisms.len(),
        state.dimmers.len(),
        rules.spawns.len()
    ));
    crc32fast::hash(text.as_bytes())
}

impl Names {
    fn of(level: &Level) -> Self {
        // The compiler makes several materials of one name for different uses, and those are numbered.
        fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
            let mut counts = HashMap::<&String, u32>::new();
            let numbered = |name| match *counts.entry(name).and_modify(|count| *count += 1).or_insert(1) {
                1 => String::clone(name),
                count => format!("{name}#{count}"),
            };
            names.map(numbered).collect()
        }
        let rules = &level.rules;
        Self(HashMap::from([
            ("MaterialId", distinct(level.materials.iter().map(|material| &material.name))),
            ("KindId", distinct(level.kinds.iter().map(|kind| &kind.name))),
            ("WeaponId", distinct(rules.weapons.iter().map(|weapon| &weapon.name))),
            ("ItemId", distinct(rules.items.iter().map(|item| &item.name))),
            ("VariableId", distinct(rules.variables.iter().map(|variable| &variable.name))),
        ]))
    }

    /// Serialises a state, with names in the place of the ids that have them.
    fn write(&self, state: &impl Serialize) -> Value {
        let mut value = json!(state);
        _ = visit_ids(&mut value, &mut |id_type, id| {
            if let Some((names, index)) = self.0.get(id_type).zip(id.as_u64()) {
                *id = names[index as usize].as_str().into();
            }
            Ok(())
        });
        value
    }

    /// Puts ids in the place of names, and checks that every other id is below its entry in `counts`.
    fn read(&self, value: &mut Value, counts: &HashMap<&str, usize>) -> Result<(), RestoreError> {
        let indices: HashMap<(&str, &str), usize> = (self.0.iter())
            .flat_map(|(&id_type, names)| {
                names.iter().enumerate().map(move |(index, name)| ((id_type, &**name), index))
            })
            .collect();
        visit_ids(value, &mut |id_type, id| {
            if let Some(name) = id.as_str() {
                *id = json!(indices.get(&(id_type, name)).ok_or(RestoreError::LevelChanged)?);
                return Ok(());
            }
            let is_in_range =
                id.as_u64().zip(counts.get(id_type)).is_some_and(|(index, &count)| index < count as u64);
            is_in_range.then_some(()).ok_or(RestoreError::Damaged)
        })
    }
}

/// Passes each id in a value to `visit`, with its type. Fails at a number that is too large.
fn visit_ids(
    value: &mut Value,
    visit: &mut impl FnMut(&str, &mut Value) -> Result<(), RestoreError>,
) -> Result<(), RestoreError> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| visit_ids(item, visit)),
        Value::Object(keys) => keys.iter_mut().try_for_each(|(key, inner)| match key.as_str() {
            id_type if id_type.ends_with("Id") => visit(id_type, inner),
            "random" => Ok(()),
            _ => visit_ids(inner, visit),
        }),
        Value::Number(number) if number.as_f64().is_none_or(|number| number.abs() > MAX_MAGNITUDE) => {
            Err(RestoreError::Damaged)
        }
        _ => Ok(()),
    }
}

impl World {
    pub(crate) fn snapshot(&self) -> Snapshot {
        let names = Names::of(&self.level);
        let mut game = names.write(&self.game);
        for (pointer, id_type) in TABLES {
            if let Some(table) = game.pointer_mut(pointer) {
                let values = table.as_array().into_iter().flatten();
                *table =
                    names.0[id_type].iter().zip(values).map(|(name, value)| json!([name, value])).collect();
            }
        }
        let level = json_patch::diff(&names.write(&self.level.initial_state), &names.write(&*self.state));
        Snapshot { layout: layout_of(&self.level), game, level }
    }

    /// Returns the world that a snapshot was taken of.
    pub(crate) fn restore(level: Arc<Level>, snapshot: &Snapshot) -> Result<Self, RestoreError> {
        if snapshot.layout != layout_of(&level) {
            return Err(RestoreError::LevelChanged);
        }
        // A patch that copies could double the state with each of its steps.
        if snapshot.level.iter().any(|step| matches!(step, PatchOperation::Copy(_) | PatchOperation::Move(_)))
        {
            return Err(RestoreError::Damaged);
        }
        let names = Names::of(&level);
        let mut state = names.write(&level.initial_state);
        json_patch::patch(&mut state, &snapshot.level).map_err(|_| RestoreError::LevelChanged)?;
        let mut game = snapshot.game_for(&Self::start(level.clone(), PlayOptions::default()), &names)?;

        let Level { rules, initial_state, .. } = &*level;
        let counts = HashMap::from([
            ("SectorId", level.sectors.len()),
            ("WallId", level.walls.len()),
            ("PanelId", initial_state.panels.len()),
            ("PrismId", initial_state.prisms.len()),
            ("DimmerId", initial_state.dimmers.len()),
            ("ThingId", state["things"].as_array().map_or(0, Vec::len)),
            ("MoverGroupId", rules.mover_groups.len()),
            ("TriggerId", rules.triggers.len()),
            ("SpawnId", rules.spawns.len()),
        ]);
        names.read(&mut state, &counts)?;
        names.read(&mut game, &counts)?;
        let state = LevelState::deserialize(state).map_err(|_| RestoreError::Damaged)?;
        let game = GameState::deserialize(game).map_err(|_| RestoreError::Damaged)?;
        let world = Self {
            level,
            cache: Cache::new(&state),
            state: StateWithView::new(state),
            game,
            output: TickOutput::default(),
        };
        if world.has_whole_lists() && world.has_consistent_things() {
            Ok(world)
        } else {
            Err(RestoreError::Damaged)
        }
    }

    /// Starts a level afresh, with what the player had on entering the level of a snapshot. That works whatever has changed.
    #[cfg(feature = "app")]
    pub(crate) fn start_as_in(level: Arc<Level>, snapshot: &Snapshot) -> Result<Self, RestoreError> {
        fn part<T: serde::de::DeserializeOwned>(
            snapshot: &Snapshot,
            pointer: &str,
        ) -> Result<T, RestoreError> {
            T::deserialize(snapshot.game.pointer(pointer).unwrap_or(&Value::Null))
                .map_err(|_| RestoreError::Damaged)
        }
        let flag = |name: &str| snapshot.game["options"][name] == true;
        let options = PlayOptions {
            peaceful: flag("peaceful"),
            shear: flag("shear"),
            seed: part(snapshot, "/options/seed")?,
        };
        let mut world = Self::start(level, options);
        for (name, count) in part::<Vec<(String, f64)>>(snapshot, "/inventory/counts_at_start")? {
            if let Some(item) = world.level.rules.any_item_named(&name).filter(|_| count > 0.0) {
                world.game.inventory.counts_at_start[item] = count;
            }
        }
        world.game.inventory.foreign_items_at_start = part(snapshot, "/inventory/foreign_items_at_start")?;
        world.start_own_variables(
            part::<Vec<(String, f64)>>(snapshot, "/logic/own_variables_at_start")?.into_iter().collect(),
        );
        world.game.epoch = part(snapshot, "/epoch")?;
        world.set_lasting_variables(part::<Vec<(String, f64)>>(snapshot, "/logic/variables_at_start")?);
        world.game.earlier = part(snapshot, "/earlier")?;
        world.game.ticks = part::<u32>(snapshot, "/ticks")?.into();
        world.restart();
        world.output = TickOutput::default();
        Ok(world)
    }

    /// Returns whether every list that the level's ids index has the level's own length.
    fn has_whole_lists(&self) -> bool {
        let lengths = |state: &LevelState| {
            [
                state.sectors.len(),
                state.walls.len(),
                state.panels.len(),
                state.prisms.len(),
                state.dimmers.len(),
            ]
        };
        let Level { rules, initial_state, .. } = &*self.level;
        lengths(&self.state) == lengths(initial_state)
            && self
                .state
                .walls
                .iter()
                .zip(initial_state.walls.iter())
                .all(|(a, b)| a.bands.len() == b.bands.len())
            && self.game.triggers.spent.len() == rules.triggers.len()
            && self.game.movers.panel_distances.len() == rules.map_groups().len()
            && self.game.movers.active.keys().all(|&(group, part)| {
                part != MovingPart::Panels || !rules.mover_groups[group].panels.is_empty()
            })
            && self.game.paths.sight.is_valid()
    }

    /// Returns whether the things, their copies, the sectors' lists and the free slots agree with one another.
    fn has_consistent_things(&self) -> bool {
        let LevelState { things, sectors, free_slots, .. } = &*self.state;
        let is_real = |id: ThingId| things[id].original == id && !things[id].sectors.is_empty();
        let is_valid = |id: ThingId| {
            let thing = &things[id];
            let is_placed = thing.document_index.is_none()
                || thing.original != id
                || self
                    .level
                    .initial_state
                    .things
                    .get(id.0 as usize)
                    .is_some_and(|first| first.document_index == thing.document_index);
            thing.sectors.iter().all(|&sector| sectors[sector].things.contains(&id))
                && thing
                    .link_copies
                    .iter()
                    .all(|&copy| copy != id && things[copy].original == id && is_real(id))
                && (thing.sectors.is_empty() || is_real(thing.original))
                && thing.height.min(thing.collision_radius) >= 0.0
                && is_placed
        };
        let actors = &self.game.actors;
        let creatures = actors.creatures.iter().map(|creature| creature.thing);
        let mut active =
            creatures.chain(actors.projectiles.iter().map(|shot| shot.thing)).chain([self.game.player.thing]);
        let mut free = free_slots.clone();
        free.sort_unstable();
        things.ids().all(is_valid)
            && active.all(is_real)
            && sectors
                .ids()
                .all(|sector| sectors[sector].things.iter().all(|&id| things[id].sectors.contains(&sector)))
            && free.is_sorted_by(|a, b| a < b)
            && free.iter().all(|&id| things[id].sectors.is_empty())
    }
}

impl Snapshot {
    /// Returns the number of ticks that the game had run.
    #[cfg(feature = "app")]
    pub fn ticks(&self) -> u64 {
        self.game["ticks"].as_u64().unwrap_or(0)
    }

    /// Returns the stored `GameState`, with its tables in the order of a level. What they lack comes from a `fresh` world.
    fn game_for(&self, fresh: &World, names: &Names) -> Result<Value, RestoreError> {
        let defaults = json!(fresh.game);
        let mut game = self.game.clone();
        for (pointer, id_type) in TABLES {
            let table = game.pointer_mut(pointer).ok_or(RestoreError::Damaged)?;
            let stored = Vec::<(String, Value)>::deserialize(&*table).map_err(|_| RestoreError::Damaged)?;
            let stored: HashMap<String, Value> = stored.into_iter().collect();
            let defaults = defaults.pointer(pointer).and_then(Value::as_array).into_iter().flatten();
            *table = names.0[id_type]
                .iter()
                .zip(defaults)
                .map(|(name, default)| stored.get(name).unwrap_or(default).clone())
                .collect();
        }
        Ok(game)
    }
}
