//! Warns about triggers that do nothing or are placed nowhere, and about doors that nothing opens.

use std::collections::BTreeSet;

use super::Checker;
use crate::level::{Action, MoverGroupId, Trigger, TriggerId};
use crate::map::{Code, Problem};

/// Reports the problems, and returns the triggers that seem to be placed nowhere by mistake.
pub fn report(checker: &mut Checker) -> BTreeSet<TriggerId> {
    report_empty_triggers(checker);
    report_remote_movers(checker);
    report_forgotten_triggers(checker)
}

/// Reports triggers without actions. Named triggers are exempt, since a program can react to their events.
fn report_empty_triggers(checker: &mut Checker) {
    let triggers = &checker.scene.level.rules.triggers;
    for id in triggers.ids().filter(|&id| triggers[id].actions.is_empty() && triggers[id].name.is_none()) {
        let message = "this trigger has no target, and does nothing";
        let help = "give it something to do, such as \"open\", \"move\" or \"message\"";
        checker.report(Problem::new(Code::NoTarget, checker.origins.triggers[id].clone(), message, help));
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

/// Reports the named triggers that nothing fires, if they are all that would move something. Any other may be meant for
/// a program to fire.
fn report_forgotten_triggers(checker: &mut Checker) -> BTreeSet<TriggerId> {
    let rules = &checker.scene.level.rules;
    let placed: BTreeSet<TriggerId> = rules.triggers_by_site.values().flatten().copied().collect();
    let moved: BTreeSet<MoverGroupId> =
        placed.iter().flat_map(|&id| groups_moved_by(&rules.triggers[id])).collect();
    let mut forgotten = BTreeSet::new();
    for id in rules.triggers.ids().filter(|id| !placed.contains(id)) {
        let trigger = &rules.triggers[id];
        let path = &checker.origins.triggers[id];
        if let Some(name) = &trigger.name
            && let Some(group) = groups_moved_by(trigger).find(|group| !moved.contains(group))
            && !checker.source.source_map.is_suppressed(Code::UnusedTrigger, path)
        {
            let message =
                format!("{name:?} is placed nowhere, so {:?} never moves", rules.mover_groups[group].name);
            let help = format!(
                "write \"trigger\": {name:?} on a decal, a sector or a thing; or if a program fires it, add \"allow\": [\"unused-trigger\"]"
            );
            checker.report(Problem::new(Code::UnusedTrigger, path.clone(), message, help));
            forgotten.insert(id);
        }
    }
    forgotten
}

fn groups_moved_by(trigger: &Trigger) -> impl Iterator<Item = MoverGroupId> {
    trigger
        .actions
        .iter()
        .filter_map(|action| if let Action::Move(group, _) = *action { Some(group) } else { None })
}
