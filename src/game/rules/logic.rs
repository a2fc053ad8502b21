//! Variables, conditions, delays, and the chains in which one trigger fires another.

use std::collections::{BTreeMap, HashMap};

use super::state::{Cause, Firing};
use super::{Event, World};
use crate::level::{Condition, IdVec, Quantity, TriggerId, VariableId, round_variable};

/// The most triggers that may wait to act at one time.
const MAX_TIMERS: usize = 10_000;

impl World {
    /// Returns the value of a variable, or 0 if it has never been set.
    pub fn variable(&self, name: &str) -> f64 {
        let declared = self.variables().find(|&(other, _)| other == name).map(|(_, value)| value);
        declared.or(self.game.logic.own_variables.get(name).copied()).unwrap_or(0.0)
    }

    /// Sets a variable. One that the map does not declare is created, is saved with the game, and lasts from map to map.
    /// The value is rounded to nine decimals and kept within ±10¹², and is ignored if it is not finite.
    pub fn set_variable(&mut self, name: &str, value: f64) {
        if !value.is_finite() {
            return;
        }
        let variables = &self.level.rules.variables;
        match variables.ids().find(|&id| variables[id].name == name) {
            Some(id) => self.game.logic.variables[id] = round_variable(value),
            None => _ = self.game.logic.own_variables.insert(name.to_owned(), round_variable(value)),
        }
        self.test_watchers();
    }

    /// Gives a program's variables the values that the map starts with, now and after a restart.
    pub(super) fn start_own_variables(&mut self, values: BTreeMap<String, f64>) {
        self.game.logic.own_variables = values.clone();
        self.game.logic.own_variables_at_start = values;
    }

    /// Yields the name and the value of each variable.
    pub(crate) fn variables(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        self.level
            .rules
            .variables
            .iter()
            .map(|variable| &*variable.name)
            .zip(self.game.logic.variables.iter().copied())
    }

    /// Returns the name of each variable that lasts through the game, with its value in `values`.
    pub(super) fn lasting_variables(&self, values: &IdVec<VariableId, f64>) -> Vec<(String, f64)> {
        let lasting =
            self.level.rules.variables.iter().zip(values.iter()).filter(|(variable, _)| variable.is_lasting);
        lasting.map(|(variable, &value)| (variable.name.clone(), value)).collect()
    }

    /// Gives the lasting variables the values that the map starts with, now and after a restart.
    pub(crate) fn set_lasting_variables(&mut self, values: impl IntoIterator<Item = (String, f64)>) {
        let values: HashMap<String, f64> = values.into_iter().collect();
        let variables = &self.level.rules.variables;
        for id in variables.ids().filter(|&id| variables[id].is_lasting) {
            if let Some(&value) = values.get(&variables[id].name) {
                self.game.logic.variables[id] = value;
                self.game.logic.variables_at_start[id] = value;
            }
        }
    }

    pub(crate) fn all_hold(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| {
            condition.holds_for(match condition.quantity {
                Quantity::Variable(variable) => self.game.logic.variables[variable],
                Quantity::Item(item) => self.game.inventory.counts[item],
            })
        })
    }

    /// Adds each trigger whose `when` has become true to the chain.
    pub(super) fn test_watchers(&mut self) {
        let level = self.level.clone();
        for &trigger in &level.rules.watchers {
            if !self.all_hold(&level.rules.triggers[trigger].watched) {
                self.game.logic.holding.remove(&trigger);
            } else if self.game.logic.holding.insert(trigger) {
                self.game.logic.chain.push_back(Firing {
                    trigger,
                    by: self.game.player.thing,
                    cause: Cause::Play,
                });
            }
        }
    }

    pub(super) fn start_timer(&mut self, firing: Firing, delay: u64) {
        let timers = &mut self.game.logic.timers;
        if timers.len() >= MAX_TIMERS {
            timers.retain(|(_, waiting)| waiting.trigger != firing.trigger);
            return self.report_loop(Some(firing.trigger));
        }
        let due = self.game.age + delay;
        timers.insert(timers.partition_point(|&(time, _)| time <= due), (due, firing));
    }

    /// Returns the next delayed trigger that is due. If a creature fired it and is gone, it acts for the player, but
    /// without teleporting them.
    pub(super) fn take_due_timer(&mut self) -> Option<Firing> {
        let now = self.game.age;
        let (_, firing) = self.game.logic.timers.pop_front_if(|(due, _)| *due <= now)?;
        let player = self.game.player.thing;
        if firing.by == player || self.is_living_body(firing.by) {
            return Some(firing);
        }
        Some(Firing { by: player, cause: Cause::TeleportArrival, ..firing })
    }

    pub(super) fn report_loop(&mut self, trigger: Option<TriggerId>) {
        if !self.game.logic.has_cut_loop {
            self.game.logic.has_cut_loop = true;
            let name = trigger.and_then(|trigger| self.level.rules.triggers[trigger].name.clone());
            log::warn!(
                "a loop of triggers was stopped at {:?}",
                name.as_deref().unwrap_or("one without a name")
            );
            self.output.events.push(Event::Loop { name });
        }
    }
}
