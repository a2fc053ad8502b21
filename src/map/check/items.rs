//! Warns about an item whose name looks like a slip for another's.
//!
//! Any name makes an item, and a map may count whatever it likes. So a name is reported only if it has no effect as it
//! is spelt, and is very like one that would have.

use std::collections::BTreeSet;

use super::Checker;
use crate::level::{Action, Quantity};
use crate::map::{BUILT_IN, Code, KeyPath, Problem, suggest};

/// A name may differ from the intended one by one edit for every this many characters, but by no more than two.
const CHARACTERS_PER_EDIT: usize = 4;
const MAX_EDITS: usize = 2;
/// Longer names and further items are not compared, which keeps the check fast.
const MAX_NAME_BYTES: usize = 64;
const MAX_NAMES: usize = 500;

type Mentions<'a> = Vec<(&'a str, KeyPath)>;

pub fn report(checker: &mut Checker) {
    let Some(document) = &checker.source.document else { return };
    let rules = &checker.scene.level.rules;
    let mut given = Mentions::new();
    let mut needed = Mentions::new();
    let has = document.player.iter().flat_map(|player| player.has.iter().flatten());
    given.extend(has.map(|(name, _)| (&**name, KeyPath::top("player").key("has").key(name.clone()))));
    for (kind, keys) in &document.kinds {
        let path = |key: &'static str, name: &String| {
            KeyPath::top("kinds").key(kind.clone()).key(key).key(name.clone())
        };
        given.extend(keys.gives.iter().flatten().map(|(name, _)| (&**name, path("gives", name))));
    }
    for (weapon, keys) in &document.weapons {
        needed.extend(
            keys.ammo.iter().map(|name| (&**name, KeyPath::top("weapons").key(weapon.clone()).key("ammo"))),
        );
    }
    for (trigger, path) in rules.triggers.iter().zip(checker.origins.triggers.iter()) {
        for action in &trigger.actions {
            if let Action::Give(item, count) = *action {
                let name = &rules.items[item].name;
                let list = if count < 0.0 { &mut needed } else { &mut given };
                list.push((name, path.clone().key("give").key(name.clone())));
            }
        }
    }

    let built_in_items =
        BUILT_IN.kinds.values().flat_map(|kind| kind.gives.iter().flat_map(|gives| gives.keys()));
    let weapons = BUILT_IN.weapons.keys().chain(document.weapons.keys());
    let known: BTreeSet<&str> = built_in_items.chain(weapons).map(String::as_str).chain(["health"]).collect();
    let keys = rules.items.iter().filter(|item| item.is_key).map(|item| &*item.name);
    let keys = keys.chain(rules.powers.iter().map(|power| &*rules.items[power.item].name));
    let with_known = |mentions: &Mentions<'_>| -> BTreeSet<String> {
        mentions.iter().map(|(name, _)| *name).chain(known.iter().copied()).map(str::to_owned).collect()
    };
    let mut has_effect_if_given = with_known(&needed);
    let tested: Mentions = (checker.origins.conditions.iter())
        .filter_map(|(quantity, path)| {
            if let Quantity::Item(item) = *quantity {
                Some((&*rules.items[item].name, path.clone()))
            } else {
                None
            }
        })
        .collect();
    has_effect_if_given.extend(keys.chain(tested.iter().map(|(name, _)| *name)).map(str::to_owned));
    let has_effect_if_needed = with_known(&given);
    report_slips(checker, given, &has_effect_if_given, "nothing uses");
    report_slips(checker, needed, &has_effect_if_needed, "nothing gives");
    report_unknown_names(checker, tested, &has_effect_if_needed);
}

/// Reports the conditions whose name is neither a variable nor an item that the player can have.
fn report_unknown_names(checker: &mut Checker, tested: Mentions, obtainable: &BTreeSet<String>) {
    let variables = checker.scene.level.rules.variables.iter().map(|variable| &*variable.name);
    for (name, path) in tested.into_iter().filter(|(name, _)| !obtainable.contains(*name)).take(MAX_NAMES) {
        let (meant, advice) = suggest(name, variables.clone().chain(obtainable.iter().map(String::as_str)));
        let is_slip = meant.is_some_and(|meant| is_slip_for(name, meant));
        if !checker.arrival.items.contains(name) && (is_slip || !checker.arrival.is_unknown) {
            let message = format!("there is no variable {name:?}, and nothing gives such an item");
            let help = if meant.is_some() { advice } else { "declare it in \"variables\"".to_owned() };
            checker.report(Problem::new(Code::MisspeltItem, path, message, help));
        }
    }
}

fn report_slips(checker: &mut Checker, mentions: Mentions, effective: &BTreeSet<String>, complaint: &str) {
    for (name, path) in mentions.into_iter().filter(|(name, _)| !effective.contains(*name)).take(MAX_NAMES) {
        if let Some(meant) = effective.iter().take(MAX_NAMES).find(|other| is_slip_for(name, other)) {
            let message = format!("{complaint} the item {name:?}");
            checker.report(Problem::new(
                Code::MisspeltItem,
                path,
                message,
                format!("did you mean {meant:?}?"),
            ));
        }
    }
}

/// Names that differ only in their digits, such as `key-1` and `key-2`, are taken to be different on purpose.
fn is_slip_for(name: &str, other: &str) -> bool {
    if name.len().max(other.len()) > MAX_NAME_BYTES {
        return false;
    }
    let without_digits = |name: &str| name.replace(|character: char| character.is_ascii_digit(), "");
    let max_edits = (other.chars().count() / CHARACTERS_PER_EDIT).min(MAX_EDITS);
    without_digits(name) != without_digits(other)
        && strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase()) <= max_edits
}
