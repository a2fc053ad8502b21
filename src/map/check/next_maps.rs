//! Warns about exits whose next map is missing, is outside the folder, or has errors.

use std::collections::BTreeMap;

use super::Checker;
use crate::level::{Action, Exit};
use crate::map::compile::compile;
use crate::map::load::{Source, check_next_map, next_map};
use crate::map::{Code, KeyPath, Problem, limits};

/// The most next maps that are opened to see whether they run.
const MAX_OPENED: usize = 16;

pub fn report(checker: &mut Checker) {
    let triggers = &checker.scene.level.rules.triggers;
    let mut first_exit_to = BTreeMap::new();
    for id in triggers.ids() {
        for action in &triggers[id].actions {
            if let Action::Exit(Exit { next: Some(name), .. }) = action {
                first_exit_to.entry(name).or_insert(id);
            }
        }
    }
    for (index, (name, id)) in first_exit_to.into_iter().take(limits::MAX_PROBLEMS).enumerate() {
        let place = checker.origins.triggers[id].clone().key("exit");
        let may_open = index < MAX_OPENED && !checker.source.source_map.is_suppressed(Code::NoExit, &place);
        let warning = check_next_map(checker.source, name, place.clone());
        if let Some(warning) =
            warning.or_else(|| may_open.then(|| first_error_in(checker.source, name, place)).flatten())
        {
            checker.report(warning);
        }
    }
}

/// Opens the next map, and returns a warning at `place` if it cannot run.
fn first_error_in(current: &Source, name: &str, place: KeyPath) -> Option<Problem> {
    let (path, options) = next_map(current, Some(name))?;
    let next = Source::open(&path, &options, &Default::default());
    // An imported level runs without its invalid parts, so only a JSON map has to be compiled.
    let compiled = if next.is_imported() { Vec::new() } else { compile(&next, &[]).problems };
    let error = next.problems.iter().chain(&compiled).find(|problem| problem.is_error())?;
    let cause = if next.is_map() { error.message() } else { "it is not a map" };
    let message = format!("the next map, {name:?}, cannot run: {cause}");
    Some(Problem::new(Code::NoExit, place, message, "check that map to see all its problems"))
}
