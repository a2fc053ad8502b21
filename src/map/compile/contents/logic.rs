//! Compiles variables and conditions, and the actions that spawn things and show dialogue.

use std::collections::HashSet;

use super::LevelBuilder;
use super::locate::LocationRequest;
use crate::geometry::WorkBudget;
use crate::level::{
    Action, Condition, Dialogue, Quantity, Spawn, TriggerSite, Variable, VariableId, pages_of, round_variable,
};
use crate::map::compile::condition::parse_condition;
use crate::map::compile::document_keys::with_paths;
use crate::map::document::{self, Several, Values};
use crate::map::expand::copies_of;
use crate::map::{Code, KeyPath, LimitExceeded, Problem, did_you_mean};

impl<'a> LevelBuilder<'a, '_> {
    pub fn define_variables(&mut self) {
        for (name, &start) in &self.context.document.variables {
            let is_lasting = self.context.source.lasting_variables.contains(name);
            self.rules.variables.push(Variable {
                name: name.clone(),
                start: round_variable(start),
                is_lasting,
            });
        }
    }

    /// Reports the variables that a condition could not name, or could not tell from an item.
    pub fn check_variable_names(&self) {
        let items: HashSet<&str> =
            self.catalogue.items.iter().filter(|item| item.is_in_use).map(|item| &*item.name).collect();
        for name in self.context.document.variables.keys() {
            let message = if items.contains(name.as_str()) {
                format!("{name:?} is the name of both a variable and an item")
            } else if !parse_condition(name).is_ok_and(|(parsed, ..)| parsed == name) {
                format!("a condition could not name the variable {name:?}")
            } else {
                continue;
            };
            let help =
                "\"give\", \"key\" and \"counters\" take only items, and \"set\" and \"add\" only variables";
            self.context.report(Problem::new(
                Code::BadValue,
                KeyPath::top("variables").key(name.clone()),
                message,
                help,
            ));
        }
    }

    /// Finds the variable that a name means at `path`: that of the innermost instance which has one, or else the map's.
    fn find_variable(&self, name: &str, path: &KeyPath) -> Option<VariableId> {
        let innermost = self.context.source.source_map.instance_at(path);
        let instances = std::iter::successors(innermost, |instance| instance.written.instance.as_deref());
        let mut names =
            instances.map(|instance| format!("{}/{name}", instance.name)).chain([name.to_owned()]);
        names
            .find_map(|name| self.context.document.variables.get_index_of(&name))
            .map(|index| VariableId(index as u32))
    }

    /// Compiles the conditions at `path`. A name that is not a variable is an item.
    pub fn conditions(&mut self, written: &Option<Several<String>>, path: KeyPath) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for (text, path) in with_paths(written, &path) {
            match parse_condition(text) {
                Ok((name, comparison, number)) => {
                    let variable = self.find_variable(name, &path).map(Quantity::Variable);
                    let quantity = variable.unwrap_or_else(|| Quantity::Item(self.catalogue.item(name)));
                    self.origins.conditions.push((quantity, path));
                    conditions.push(Condition { quantity, comparison, number });
                }
                Err(help) => {
                    self.context.report(Problem::new(
                        Code::BadCondition,
                        path,
                        format!("{text:?} is not a condition"),
                        help,
                    ));
                }
            }
        }
        conditions
    }

    /// Looks up the variables of a `set` or an `add`, and reports those that do not exist.
    pub fn variable_values(&self, written: &Option<Values>, path: KeyPath) -> Vec<(VariableId, f64)> {
        let mut values = Vec::new();
        for (name, &value) in written.iter().flatten() {
            let place = path.clone().key(name.clone());
            if let Some(variable) = self.find_variable(name, &path) {
                values.push((variable, value));
            } else if !self.context.is_suppressed(Code::UnknownName, &place) {
                let variables = &self.context.document.variables;
                let help = if variables.is_empty() {
                    "declare it in \"variables\", or use \"give\" for an item".to_owned()
                } else {
                    did_you_mean(name, variables.keys().map(String::as_str))
                };
                self.context.report(Problem::new(
                    Code::UnknownName,
                    place,
                    format!("there is no variable {name:?}"),
                    help,
                ));
            }
        }
        values
    }

    pub fn spawns(&mut self, keys: &'a document::Thing, path: KeyPath) -> Result<Vec<Action>, LimitExceeded> {
        let kind = self.catalogue.kind(&keys.kind);
        let mut spawns = Vec::new();
        for item in copies_of(&self.context.source.source_map, keys, path.clone(), keys.repeat.as_deref()) {
            self.context.budget.spend(4 * WorkBudget::ALLOCATION_COST)?;
            let request =
                LocationRequest::at(keys.at, keys.sector.as_ref(), item.path(), "a thing", Code::Outside);
            let Some(location) = self.locate(request.for_copy(&item)?) else { continue };
            spawns.push(self.rules.spawns.push(Spawn {
                kind,
                location,
                has_height: keys.at.z().is_some(),
                angle: item.placement.angle(keys.angle.unwrap_or(0.0)),
                is_deaf: keys.ambush == Some(true),
            }));
        }
        for trigger in self.resolve(&keys.trigger, path)? {
            for &spawn in &spawns {
                self.attach(TriggerSite::Spawn(spawn), trigger);
            }
        }
        Ok(spawns.into_iter().map(Action::Spawn).collect())
    }

    pub fn dialogue(
        &mut self,
        written: &'a document::Trigger,
        path: &KeyPath,
    ) -> Result<Option<Dialogue>, LimitExceeded> {
        let pages: Vec<String> =
            Several::of(&written.say).iter().flat_map(|page| pages_of(page)).map(str::to_owned).collect();
        self.context.budget.spend(pages.iter().map(String::len).sum())?;
        if pages.is_empty() {
            for (key, is_given) in
                [("choices", !written.choices.is_empty()), ("speaker", written.speaker.is_some())]
            {
                if is_given && !self.context.source.source_map.has_mistake_at(path) {
                    let message = format!("{key:?} has no page to go on");
                    self.context.report(Problem::new(
                        Code::BadTrigger,
                        path.clone().key(key),
                        message,
                        "add \"say\"",
                    ));
                }
            }
            return Ok(None);
        }
        let mut choices = Vec::new();
        for (index, choice) in written.choices.iter().enumerate() {
            let trigger = self.compile_trigger(&choice.trigger, path.clone().key("choices").index(index))?;
            choices.push((choice.text.clone(), Some(trigger)));
        }
        Ok(Some(Dialogue { speaker: written.speaker.clone(), pages, choices }))
    }
}
