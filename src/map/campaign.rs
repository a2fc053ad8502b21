//! Follows the player from map to map, so that each is checked with what can be carried into it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::check::{Arrival, Progress, Range};
use super::load::{OpenOptions, next_map};
use super::{Code, KeyPath, Map, Problem, limits};
use crate::files::is_same_path;
use crate::level::{Scene, Trigger};

/// If a map's arrival is still growing after this many visits, its variables may have any value.
const MAX_EXACT_VISITS: usize = 8;

/// Opens every level of the game that `first` is the first level of, and every map that their exits name.
pub fn open_game(first: Map) -> Vec<Map> {
    let Some(game) = first.source.game.clone().filter(|_| first.source.path.is_some()) else {
        return vec![first];
    };
    let options = OpenOptions { level: None, ..first.source.options.clone() };
    let mut maps = vec![first];
    maps.extend((1..).map_while(|index| game.level_path(index)).map(|path| Map::open_with(path, &options)));
    let mut visited = 0;
    while visited < maps.len() && maps.len() < limits::MAX_LEVELS {
        let destinations: Vec<_> =
            exits(&maps[visited]).filter_map(|exit| destination(&maps[visited], exit)).collect();
        for (path, options) in destinations {
            // A map outside the folder gets a warning at its exit, and is not opened.
            let is_inside = path
                .strip_prefix(game.folder())
                .is_ok_and(|name| !options.files.leaves_folder(game.folder(), name));
            if is_inside && options.files.has_file(&path) && position_of(&maps, &path, &options).is_none() {
                maps.push(Map::open_with(path, &options));
            }
        }
        visited += 1;
    }
    report_dead_ends(&mut maps);
    follow_exits(&mut maps, 1);
    maps
}

/// Works out what the player can bring into each map. Play may begin in any of the first `start_count` of them.
pub fn follow_exits(maps: &mut [Map], start_count: usize) {
    let at_start = |map: &Map| {
        let variables = map.level().into_iter().flat_map(|level| level.rules.variables.iter());
        let variables =
            variables.map(|variable| (variable.name.clone(), Range::of(variable.start))).collect();
        Arrival { variables, is_unknown: start_count > 1 && map.arrival.is_unknown, ..Arrival::default() }
    };
    let mut arrivals: Vec<Option<Arrival>> =
        (0..maps.len()).map(|index| (index < start_count).then(|| at_start(&maps[index]))).collect();
    let mut visits = vec![0; maps.len()];
    let mut pending: BTreeSet<usize> = (0..start_count.min(maps.len())).collect();
    while let Some(index) = pending.pop_first() {
        let Some(arrival) = arrivals[index].clone() else { continue };
        for (next, brought) in departures(maps, &maps[index], &arrival) {
            visits[next] += 1;
            let merged = merge(arrivals[next].as_ref(), brought, visits[next] > MAX_EXACT_VISITS);
            if arrivals[next].as_ref() != Some(&merged) {
                arrivals[next] = Some(merged);
                pending.insert(next);
            }
        }
    }
    // Whatever keeps the player from a map is reported where it is, so nothing is assumed about that map.
    for (map, arrival) in maps.iter_mut().zip(arrivals) {
        map.arrival = arrival.unwrap_or(Arrival { is_unknown: true, ..Arrival::default() });
    }
}

/// Yields the file that each of a map's exits leads to.
pub fn next_files(map: &Map) -> impl Iterator<Item = PathBuf> {
    exits(map).filter_map(|exit| Some(destination(map, exit)?.0))
}

fn exits(map: &Map) -> impl Iterator<Item = &Trigger> {
    let triggers = map.level().into_iter().flat_map(|level| level.rules.triggers.iter());
    triggers.filter(|trigger| trigger.exit().is_some())
}

fn destination(map: &Map, exit: &Trigger) -> Option<(PathBuf, OpenOptions)> {
    next_map(&map.source, exit.exit()?.next.as_deref())
}

fn position_of(maps: &[Map], path: &Path, options: &OpenOptions) -> Option<usize> {
    let is_at = |map: &Map| map.source.path.as_deref().is_some_and(|own| is_same_path(own, path));
    maps.iter().position(|map| is_at(map) && map.source.options.level == options.level)
}

/// Returns the index of each map that the player can go on to from one, with what they can take there.
fn departures(maps: &[Map], map: &Map, arrival: &Arrival) -> Vec<(usize, Arrival)> {
    let index_after =
        |exit| destination(map, exit).and_then(|(path, options)| position_of(maps, &path, &options));
    let Some(level) = map.level().filter(|_| exits(map).any(|exit| index_after(exit).is_some())) else {
        return Vec::new();
    };
    let rules = &level.rules;
    let scene = Scene { level, state: &level.initial_state };
    let progress = Progress::simulate(scene, arrival, &BTreeSet::new()).filter(|_| !map.has_errors());
    let departure = |id| {
        let next = index_after(&rules.triggers[id])?;
        let Some(progress) = &progress else {
            return Some((next, Arrival { is_unknown: true, ..Arrival::default() }));
        };
        let mut items = arrival.items.clone();
        for (item, range) in rules.items.ids().zip(progress.items.iter()) {
            let is_left = rules.items[item].is_key && !rules.triggers[id].exit()?.kept_keys.contains(&item);
            if range.max > 0.0 && !is_left {
                items.insert(rules.items[item].name.clone());
            } else {
                items.remove(&rules.items[item].name);
            }
        }
        let lasting =
            rules.variables.iter().zip(progress.variables.iter()).filter(|(variable, _)| variable.is_lasting);
        let variables = lasting.map(|(variable, &range)| (variable.name.clone(), range)).collect();
        progress.fired[id].then_some((next, Arrival { is_unknown: arrival.is_unknown, items, variables }))
    };
    rules.triggers.ids().filter_map(departure).collect()
}

/// Returns an arrival that allows whatever either of two does. With `widens`, a variable that differs may have any value.
fn merge(known: Option<&Arrival>, mut brought: Arrival, widens: bool) -> Arrival {
    let Some(known) = known else { return brought };
    brought.is_unknown |= known.is_unknown;
    brought.items.extend(known.items.iter().cloned());
    for (name, &old) in &known.variables {
        let range = brought.variables.get(name).map_or(old, |new| new.hull(old));
        brought.variables.insert(name.clone(), if widens && range != old { Range::ANY } else { range });
    }
    brought
}

/// Reports the listed levels that have no exit, and those that no exit leads to.
fn report_dead_ends(maps: &mut [Map]) {
    let Some(game) = maps[0].source.game.clone().filter(|_| maps.iter().all(|map| !map.has_errors())) else {
        return;
    };
    let destinations = maps.iter().flat_map(|map| exits(map).filter_map(|exit| destination(map, exit)));
    let entered: BTreeSet<usize> = destinations.filter_map(|(path, _)| game.index_of(&path)).collect();
    let has_exit: Vec<bool> = maps.iter().map(|map| exits(map).next().is_some()).collect();
    for (index, name) in game.keys.levels.iter().enumerate() {
        let (message, help) = if !has_exit[index] {
            (format!("the level {name:?} has no exit"), "give it a trigger with \"exit\": true")
        } else if index > 0 && has_exit[index - 1] && !entered.contains(&index) {
            (format!("no exit leads to the level {name:?}"), "\"exit\": true in the level before it would")
        } else {
            continue;
        };
        let source = &mut maps[index].source;
        if !source.is_imported() && !source.source_map.is_suppressed(Code::NoExit, &KeyPath::default()) {
            source.problems.push(Problem::new(
                Code::NoExit,
                KeyPath::top("game").key("levels").index(index),
                message,
                help,
            ));
        }
    }
}
