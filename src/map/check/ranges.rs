//! Works out the values that variables and items can have, as intervals that may be too wide but are never too narrow.

use std::collections::{BTreeMap, BTreeSet};

use crate::level::{
    Action, Activation, Comparison, Condition, IdVec, Rules, Trigger, TriggerId, TriggerSite, Variable,
    VariableId, round_variable,
};
use crate::map::load::{Game, Source};

/// A chain of `fire` that is longer than this is taken to run any number of times.
const MAX_CHAIN: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: f64,
    pub max: f64,
}

/// What the player may bring into a map from the ones before it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arrival {
    /// Whether nothing is known, so that any item may be brought and a lasting variable may have any value.
    pub is_unknown: bool,
    pub items: BTreeSet<String>,
    pub variables: BTreeMap<String, Range>,
}

impl Range {
    pub const ANY: Self = Self { min: f64::NEG_INFINITY, max: f64::INFINITY };

    pub fn of(value: f64) -> Self {
        Self { min: value, max: value }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Widens the range for an amount that may be added up to some number of times.
    pub fn add(&mut self, amount: f64, times: f64) {
        if amount > 0.0 {
            self.max = round_variable(self.max + amount * times);
        } else if amount < 0.0 {
            self.min = round_variable(self.min + amount * times);
        }
    }

    pub fn may_satisfy(&self, condition: &Condition) -> bool {
        let is_inside =
            condition.comparison == Comparison::Equal && (self.min..=self.max).contains(&condition.number);
        is_inside || condition.holds_for(self.min) || condition.holds_for(self.max)
    }
}

impl Arrival {
    /// Returns what is assumed for a map that is checked by itself. A level of a longer game may be reached with anything.
    pub fn assumed(source: &Source, carried_items: &[String]) -> Self {
        let is_one_of_several = |game: &Game| {
            game.keys.levels.len() > 1
                || source.path.as_ref().is_some_and(|path| game.index_of(path).is_none())
        };
        Self {
            is_unknown: source.game.as_deref().is_some_and(is_one_of_several),
            items: carried_items.iter().cloned().collect(),
            variables: BTreeMap::new(),
        }
    }

    pub fn may_bring(&self, item: &str) -> bool {
        self.is_unknown || self.items.contains(item)
    }
}

/// Returns the most times that each trigger can act in one run of the map, which is infinite for most.
pub fn max_firings(rules: &Rules) -> IdVec<TriggerId, f64> {
    let mut from_events: IdVec<TriggerId, f64> = rules.triggers.iter().map(|_| 0.0).collect();
    for (site, ids) in &rules.triggers_by_site {
        for &id in ids {
            from_events[id] += match (site, rules.triggers[id].activation) {
                (TriggerSite::Map, _) | (TriggerSite::Thing(_), Some(Activation::Gone)) => 1.0,
                (TriggerSite::Last(_), _) if rules.spawns.is_empty() => 1.0,
                _ => f64::INFINITY,
            };
        }
    }
    // Each round lowers the bounds by one more link of a chain, and they are valid after any round.
    let mut bounds: IdVec<TriggerId, f64> = rules.triggers.iter().map(|_| f64::INFINITY).collect();
    for _ in 0..MAX_CHAIN {
        let mut totals = from_events.clone();
        for (trigger, &bound) in rules.triggers.iter().zip(bounds.iter()) {
            trigger.followers().for_each(|follower| totals[follower] += bound);
            trigger.otherwise.into_iter().for_each(|otherwise| totals[otherwise] = f64::INFINITY);
        }
        let bound_of = |(trigger, &total): (&Trigger, &f64)| match trigger.once {
            true => 1.0,
            // A trigger that nothing in the map fires may be fired by a program.
            false if total == 0.0 || !trigger.watched.is_empty() => f64::INFINITY,
            false => total,
        };
        bounds = rules.triggers.iter().zip(totals.iter()).map(bound_of).collect();
    }
    bounds
}

/// Returns the range of each variable, given the triggers that can act and how often each can.
pub fn variable_ranges<'a>(
    rules: &Rules,
    arrival: &Arrival,
    actions: impl Iterator<Item = (&'a Action, f64)> + Clone,
) -> IdVec<VariableId, Range> {
    let start_of = |variable: &Variable| match arrival.variables.get(&variable.name) {
        _ if variable.is_lasting && arrival.is_unknown => Range::ANY,
        Some(&brought) if variable.is_lasting => brought,
        _ => Range::of(variable.start),
    };
    let mut ranges: IdVec<VariableId, Range> = rules.variables.iter().map(start_of).collect();
    for (action, _) in actions.clone() {
        if let Action::Set(variable, value) = *action {
            ranges[variable] = ranges[variable].hull(Range::of(round_variable(value)));
        }
    }
    for (action, times) in actions {
        if let Action::Add(variable, amount) = *action {
            ranges[variable].add(amount, times);
        }
    }
    ranges
}
