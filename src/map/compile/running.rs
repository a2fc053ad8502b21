//! Looks up names and compiles actions for a level that is already running, on behalf of a program.

use std::cell::RefCell;
use std::sync::LazyLock;

use super::mover_actions::MoverActions;
use crate::assets::Sound;
use crate::level::{
    Action, Dialogue, Exit, IdVec, KindId, Level, MaterialId, MoverGroup, MoverGroupId, TriggerId, pages_of,
};
use crate::map::document::{Flag, Id, Several, Trigger};
use crate::map::json::{SchemaType, deserialize, read_value};
use crate::map::{Code, KeyPath, LimitExceeded, Problem, limits, suggest};

/// The keys of a trigger that say when it fires, and so mean nothing in a list of actions.
const NOT_ACTIONS: [&str; 11] =
    ["on", "by", "once", "one_way", "key", "kind", "when", "if", "else", "after", "hint"];

type Found<T> = Result<T, Box<Problem>>;

/// Returns the problem that a name is not among the valid ones. `advice` is given if none of those is like it.
pub fn unknown<'a>(
    what: &str,
    name: &str,
    valid: impl IntoIterator<Item = &'a str>,
    advice: &str,
) -> Box<Problem> {
    let (meant, help) = suggest(name, valid);
    let help = if meant.is_some() || advice.is_empty() { &help } else { advice };
    Problem::new(Code::UnknownName, KeyPath::default(), format!("there is no {what} {name:?}"), help).into()
}

pub fn find_kind(level: &Level, name: &str) -> Found<KindId> {
    let kinds = || level.kinds.ids().filter(|&id| id != level.rules.player);
    let names = kinds().map(|id| &*level.kinds[id].name);
    let found = kinds().find(|&id| level.kinds[id].name == name);
    found.ok_or_else(|| unknown("kind", name, names, "define it in the map's \"kinds\""))
}

pub fn find_material(level: &Level, name: &str) -> Found<MaterialId> {
    let names = level.materials.iter().map(|material| &*material.name);
    let found = level.materials.ids().find(|&id| level.materials[id].name == name);
    found.ok_or_else(|| unknown("material", name, names, "define it in the map's \"materials\""))
}

pub fn find_trigger(level: &Level, name: &str) -> Found<TriggerId> {
    let triggers = &level.rules.triggers;
    let names = triggers.iter().filter_map(|trigger| trigger.name.as_deref());
    let found = triggers.ids().find(|&id| triggers[id].name.as_deref() == Some(name));
    found.ok_or_else(|| unknown("trigger", name, names, "define it in the map's \"triggers\""))
}

pub fn find_groups<'a>(level: &'a Level, name: &str) -> Found<&'a [MoverGroupId]> {
    let groups = &level.rules.groups_by_name;
    groups.get(name).map(|found| &found[..]).ok_or_else(|| {
        let mut names: Vec<&str> = groups.keys().map(String::as_str).collect();
        names.sort_unstable();
        unknown("sector, slab, group, door, panel or light", name, names, "")
    })
}

fn find_sound(level: &Level, name: &str) -> Found<Sound> {
    let names = Sound::names().chain(level.presentation.sound_files.iter().map(Sound::name));
    level
        .presentation
        .sound(name)
        .ok_or_else(|| unknown("sound", name, names, "a file has to be named in the map"))
}

/// Reads the JSON of a trigger that has only actions.
pub fn read_actions(json: &str) -> Found<Trigger> {
    static TYPE: LazyLock<SchemaType> = LazyLock::new(SchemaType::of::<Trigger>);
    let (value, report) = read_value(json, &TYPE, limits::MAX_VERSION);
    if let Some(problem) = report.problems.into_iter().next() {
        return Err(problem.into());
    }
    let value = value.unwrap_or_default();
    let misplaced = NOT_ACTIONS.iter().find(|key| value.get(key).is_some()).map(|key| format!("{key:?}"));
    let written: Trigger = deserialize(value)?;
    let has_nested_trigger = written.choices.iter().any(|choice| choice.trigger != Trigger::default())
        || Several::of(&written.spawn).iter().any(|thing| thing.trigger.is_some());
    let Some(misplaced) = misplaced.or(has_nested_trigger.then(|| "a trigger in a choice or a thing".into()))
    else {
        return Ok(written);
    };
    let message = format!("{misplaced} is not an action");
    let help = "put this trigger in the map's \"triggers\", and fire it by its name";
    Err(Problem::new(Code::BadTrigger, KeyPath::default(), message, help).into())
}

/// Compiles the actions from `open` to `change`.
pub fn mover_actions(level: &Level, written: &Trigger) -> Found<Vec<Action>> {
    let mut lookup = Lookup { level, first_problem: RefCell::default() };
    let actions =
        lookup.mover_actions(written, &KeyPath::default()).map_err(|LimitExceeded(problem)| problem)?;
    lookup.first_problem.take().map_or(Ok(actions), |problem| Err(problem.into()))
}

/// Compiles the actions from `message` to `exit`.
pub fn closing_actions(level: &Level, written: &Trigger) -> Found<Vec<Action>> {
    let mut actions = Vec::from_iter(written.message.clone().map(Action::Message));
    if let Some(say) = written.say.as_ref().filter(|say| !say.as_slice().is_empty()) {
        actions.push(Action::Say(Dialogue {
            speaker: written.speaker.clone(),
            pages: say.as_slice().iter().flat_map(|page| pages_of(page)).map(str::to_owned).collect(),
            choices: written.choices.iter().map(|choice| (choice.text.clone(), None)).collect(),
        }));
    }
    if let Some(name) = &written.sound {
        actions.push(Action::Sound(find_sound(level, name)?));
    }
    match &written.music {
        Some(Flag::With(name)) => actions.push(Action::Music(Some(find_sound(level, name)?))),
        Some(Flag::Is(plays)) => {
            actions.push(Action::Music(level.presentation.music.clone().filter(|_| *plays)))
        }
        None => {}
    }
    for name in Several::of(&written.fire) {
        actions.push(Action::Fire(find_trigger(level, name)?));
    }
    if let Some(next) = Flag::details(&written.exit) {
        let kept_keys =
            Several::of(&written.keep).iter().filter_map(|name| level.rules.item_named(name)).collect();
        actions.push(Action::Exit(Exit { next: (!next.is_empty()).then(|| next.into_owned()), kept_keys }));
    }
    Ok(actions)
}

struct Lookup<'a> {
    level: &'a Level,
    first_problem: RefCell<Option<Problem>>,
}

impl<'a> MoverActions<'a> for Lookup<'_> {
    fn groups_named(&mut self, ids: &[Id], _: &KeyPath) -> Result<Vec<MoverGroupId>, LimitExceeded> {
        let found = ids
            .iter()
            .filter_map(|id| find_groups(self.level, &id.0).map_err(|problem| self.report(*problem)).ok());
        let mut groups: Vec<MoverGroupId> = found.flatten().copied().collect();
        groups.sort_unstable();
        groups.dedup();
        Ok(groups)
    }

    fn groups(&self) -> &IdVec<MoverGroupId, MoverGroup> {
        &self.level.rules.mover_groups
    }

    fn material(&mut self, name: &'a str) -> Option<MaterialId> {
        find_material(self.level, name).map_err(|problem| self.report(*problem)).ok()
    }

    fn report(&self, problem: Problem) {
        self.first_problem.borrow_mut().get_or_insert(problem);
    }

    fn scale(&self) -> f64 {
        self.level.scale
    }
}
