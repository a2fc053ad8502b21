//! Warns about keys that the player cannot get, conditions that cannot come true, and exits that cannot be reached.

use std::collections::BTreeSet;

use super::Checker;
use super::progress::Progress;
use crate::level::{Action, Comparison, Condition, IdVec, ItemId, Quantity, Trigger, TriggerId};
use crate::map::{Code, Problem, did_you_mean, tidy_number};

/// `forgotten` holds the triggers that are placed nowhere by mistake.
pub fn report(checker: &mut Checker, forgotten: &BTreeSet<TriggerId>) {
    let triggers = &checker.scene.level.rules.triggers;
    let has_conditions = !checker.origins.conditions.is_empty();
    if triggers.is_empty()
        || (checker.is_disabled(Code::NoKey) && checker.is_disabled(Code::NoExit) && !has_conditions)
    {
        return;
    }
    let is_imported = checker.source.is_imported();
    let only_exits_matter = checker.is_disabled(Code::NoKey) && !has_conditions;
    let is_enough =
        |progress: &Progress| only_exits_matter && missed_exits(triggers, progress, is_imported).is_empty();
    if let Some(progress) = Progress::simulate_until(checker.scene, checker.arrival, forgotten, is_enough) {
        report_missing_keys(checker, &progress);
        report_impossible_conditions(checker, &progress);
        report_unreachable_exits(checker, &progress);
    }
}

/// Reports triggers that the player can reach but cannot fire, for lack of a key.
fn report_missing_keys(checker: &mut Checker, progress: &Progress) {
    let level = checker.scene.level;
    let rules = &level.rules;
    let from_pick_ups = level
        .kinds
        .iter()
        .filter(|kind| kind.is_in_use)
        .flat_map(|kind| kind.gives.iter().map(|gift| gift.item));
    let actions = rules.triggers.iter().flat_map(|trigger| &trigger.actions);
    let from_triggers =
        actions.filter_map(|action| if let Action::Give(item, _) = action { Some(*item) } else { None });
    let given: BTreeSet<ItemId> = from_pick_ups.chain(from_triggers).collect();
    for id in rules.triggers.ids().filter(|&id| progress.reached[id]) {
        let Some(key) = progress.missing_key(id) else { continue };
        let name = &rules.items[key].name;
        let help = if given.contains(&key) {
            "all that gives it lies out of reach, or behind this".to_owned()
        } else if checker.source.game.as_ref().is_some_and(|game| game.keys.levels.len() > 1) {
            "add a thing that gives it, or name it in the \"keep\" of the exit that leads here".to_owned()
        } else if given.is_empty() {
            "add a thing that gives it".to_owned()
        } else {
            let others = given.iter().map(|&item| &*rules.items[item].name);
            format!("nothing in the map gives it; {}", did_you_mean(name, others))
        };
        let path = checker.origins.triggers[id].clone().key("key");
        checker.report(Problem::new(Code::NoKey, path, format!("the player cannot get {name:?}"), help));
    }
}

/// Returns the exits that the player has not taken. In other engines' levels, one exit is often several lines, not all of
/// which can be reached. So there, only one is returned for each map that none leads to.
fn missed_exits(
    triggers: &IdVec<TriggerId, Trigger>,
    progress: &Progress,
    is_imported: bool,
) -> Vec<TriggerId> {
    let exits = || triggers.ids().filter_map(|id| Some((id, &triggers[id].exit()?.next)));
    let mut covered: BTreeSet<_> =
        exits().filter(|&(id, _)| progress.fired[id]).map(|(_, next)| next).collect();
    exits()
        .filter(|&(id, next)| !progress.fired[id] && (!is_imported || covered.insert(next)))
        .map(|(id, _)| id)
        .collect()
}

fn report_unreachable_exits(checker: &mut Checker, progress: &Progress) {
    for id in missed_exits(&checker.scene.level.rules.triggers, progress, checker.source.is_imported()) {
        let path = checker.origins.triggers[id].clone().key("exit");
        let help = "look for a key, a switch or a step on the way to it";
        checker.report(Problem::new(Code::NoExit, path, "the player cannot reach this exit", help));
    }
}

fn report_impossible_conditions(checker: &mut Checker, progress: &Progress) {
    let rules = &checker.scene.level.rules;
    for (id, trigger) in rules.triggers.ids().zip(rules.triggers.iter()) {
        let tested =
            trigger.conditions.iter().filter(|_| progress.reached[id]).map(|condition| ("if", condition));
        let mut conditions = trigger.watched.iter().map(|condition| ("when", condition)).chain(tested);
        let Some((key, condition)) = conditions.find(|(_, condition)| !progress.may_hold(condition)) else {
            continue;
        };
        let Condition { quantity, comparison, number } = *condition;
        let name = match quantity {
            Quantity::Variable(variable) => &rules.variables[variable].name,
            Quantity::Item(item) => &rules.items[item].name,
        };
        let range = progress.range_of(quantity);
        let extent = if range.min == range.max {
            format!("is always {}", tidy_number(range.max))
        } else if number > range.max || (number == range.max && comparison == Comparison::Greater) {
            format!("never rises above {}", tidy_number(range.max))
        } else {
            format!("never falls below {}", tidy_number(range.min))
        };
        let message = format!("this condition can never be true, because {name:?} {extent}");
        let help = "count what changes it, and see that none of that lies behind this trigger";
        checker.report(Problem::new(
            Code::NeverTrue,
            checker.origins.triggers[id].clone().key(key),
            message,
            help,
        ));
    }
}
