//! Warns about triggers that do nothing or are placed nowhere, and about doors that nothing opens.

use std::collections::BTreeSet;

use super::Checker;
use super::progress::placed_triggers;
use crate::level::{Action, Activation, MoverGroupId, Trigger, TriggerId, TriggerSite, VariableId};
use crate::map::{Code, Problem};

/// Reports the problems, and returns the triggers that seem to be placed nowhere by mistake.
pub fn report(checker: &mut Checker) -> BTreeSet<TriggerId> {
    report_empty_triggers(checker);
    report_remote_movers(checker);
    report_silent_speakers(checker);
    report_loops(checker);
    report_forgotten_triggers(checker)
}

/// Reports triggers without actions. Named triggers are exempt, since a program can react to their events.
fn report_empty_triggers(checker: &mut Checker) {
    let triggers = &checker.scene.level.rules.triggers;
    // An answer in a dialogue may just end it.
    let followers: BTreeSet<TriggerId> = triggers.iter().flat_map(Trigger::followers).collect();
    let is_idle = |trigger: &Trigger| {
        trigger.actions.is_empty() && trigger.otherwise.is_none() && trigger.name.is_none()
    };
    for id in triggers.ids().filter(|id| is_idle(&triggers[*id]) && !followers.contains(id)) {
        let message = "this trigger has no target, and does nothing";
        let help = "give it something to do, such as \"open\", \"move\" or \"message\"";
        checker.report(Problem::new(Code::NoTarget, checker.origins.triggers[id].clone(), message, help));
    }
}

/// Reports the triggers that fire one another for ever, with no delay, condition or `once` to stop them.
fn report_loops(checker: &mut Checker) {
    let triggers = &checker.scene.level.rules.triggers;
    let always_acts = |id: TriggerId| {
        let Trigger { once, delay, conditions, keys, .. } = &triggers[id];
        !once && *delay == 0 && conditions.is_empty() && keys.is_empty()
    };
    let fired_by = |id: TriggerId| {
        let fired = triggers[id]
            .actions
            .iter()
            .filter_map(|action| if let Action::Fire(next) = action { Some(*next) } else { None });
        fired.filter(|&next| always_acts(next))
    };
    // This is a depth-first search. A loop closes at a trigger that is still on the stack.
    let mut seen = BTreeSet::new();
    for first in triggers.ids().filter(|&id| always_acts(id)) {
        let mut stack = Vec::from_iter(seen.insert(first).then(|| (first, fired_by(first))));
        let mut on_stack = BTreeSet::from([first]);
        while let Some((id, followers)) = stack.last_mut() {
            let id = *id;
            match followers.next() {
                Some(next) if on_stack.contains(&next) => {
                    let name = triggers[next].name.as_deref().unwrap_or_default();
                    let message = format!("this fires {name:?}, which leads back here for ever");
                    let help = "give one of them \"once\", \"after\" or \"if\"";
                    checker.report(Problem::new(
                        Code::TriggerLoop,
                        checker.origins.triggers[id].clone().key("fire"),
                        message,
                        help,
                    ));
                }
                Some(next) if seen.insert(next) => {
                    on_stack.insert(next);
                    stack.push((next, fired_by(next)));
                }
                Some(_) => {}
                None => {
                    on_stack.remove(&id);
                    stack.pop();
                }
            }
        }
    }
}

/// Reports the `remote` doors, lifts and push walls that no trigger starts.
fn report_remote_movers(checker: &mut Checker) {
    let groups = &checker.scene.level.rules.mover_groups;
    for id in groups.ids().filter(|&id| !groups[id].moves) {
        if let Some(path) = checker.origins.movers.get(&id) {
            let message = format!("{:?} is remote, and no trigger opens it", groups[id].name);
            let help = "name its id in a trigger's \"open\", or remove \"remote\"";
            checker.report(
                Problem::new(Code::NeverOpens, path.clone().key("remote"), message, help)
                    .at(groups[id].centre.at),
            );
        }
    }
}

/// Reports the named triggers that nothing fires, if they are all that would move something or change a variable. Any other may be meant for
/// a program to fire.
fn report_forgotten_triggers(checker: &mut Checker) -> BTreeSet<TriggerId> {
    let rules = &checker.scene.level.rules;
    let placed = placed_triggers(rules);
    let changed: BTreeSet<Changed> = placed.iter().flat_map(|&id| changed_by(&rules.triggers[id])).collect();
    let mut forgotten = BTreeSet::new();
    for id in rules.triggers.ids().filter(|id| !placed.contains(id)) {
        let trigger = &rules.triggers[id];
        let path = &checker.origins.triggers[id];
        if let Some(name) = &trigger.name
            && let Some(target) = changed_by(trigger).find(|target| !changed.contains(target))
            && !checker.source.source_map.is_suppressed(Code::UnusedTrigger, path)
        {
            let result = match target {
                Changed::Mover(group) => format!("{:?} never moves", rules.mover_groups[group].name),
                Changed::Variable(variable) => format!("{:?} never changes", rules.variables[variable].name),
            };
            let message = format!("{name:?} is placed nowhere, so {result}");
            let help = format!(
                "write \"trigger\": {name:?} on a decal, a sector or a thing; or if a program fires it, add \"allow\": [\"unused-trigger\"]"
            );
            checker.report(Problem::new(Code::UnusedTrigger, path.clone(), message, help));
            forgotten.insert(id);
        }
    }
    forgotten
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Changed {
    Mover(MoverGroupId),
    Variable(VariableId),
}

fn changed_by(trigger: &Trigger) -> impl Iterator<Item = Changed> {
    trigger.actions.iter().filter_map(|action| match *action {
        Action::Move(group, _) => Some(Changed::Mover(group)),
        Action::Set(variable, _) | Action::Add(variable, _) => Some(Changed::Variable(variable)),
        _ => None,
    })
}

/// Reports the dialogue of things that cannot be killed or picked up, although it waits for just that.
fn report_silent_speakers(checker: &mut Checker) {
    let level = checker.scene.level;
    for (&site, ids) in &level.rules.triggers_by_site {
        let TriggerSite::Thing(thing) = site else { continue };
        let kind = &level.kinds[level.initial_state.things[thing].kind];
        for &id in ids.iter().filter(|_| kind.health == 0.0 && kind.gives.is_empty()) {
            let trigger = &level.rules.triggers[id];
            if trigger.activation == Some(Activation::Gone) && trigger.dialogue().is_some() {
                let message = format!(
                    "this waits until the {:?} is killed or picked up, which cannot happen",
                    kind.name
                );
                let path = checker.origins.triggers[id].clone().key("say");
                checker.report(Problem::new(Code::UnusedTrigger, path, message, "add \"on\": \"use\""));
            }
        }
    }
}
