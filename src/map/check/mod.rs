//! Warnings that depend on the rules of play: places that the player cannot reach, walk through or stand in,
//! and maps that cannot be won.

mod barriers;
mod checker;
mod flood;
mod gaps;
mod glyphs;
mod goals;
mod items;
mod next_maps;
mod progress;
mod ranges;
mod reach;
mod skies;
mod stuck;
mod triggers;

use crate::level::Scene;
use crate::map::compile::Compiled;
use crate::map::load::Source;
use crate::map::{Code, Key, KeyPath, Problem};
use checker::Checker;
pub use ranges::Arrival;
#[cfg(feature = "cli")]
pub use {progress::Progress, ranges::Range};

/// Returns the gameplay warnings for a compiled map.
pub fn check(source: &Source, compiled: &Compiled, arrival: &Arrival) -> Vec<Problem> {
    let Some(level) = compiled.level.as_deref() else { return Vec::new() };
    let scene = Scene { level, state: &level.initial_state };
    let mut checker = Checker {
        source,
        scene,
        arrival,
        origins: &compiled.origins,
        problems: Vec::new(),
        reported: Default::default(),
    };
    glyphs::report(&mut checker);
    let near_misses = gaps::report(&mut checker);
    // If an error removed a sector or an opening, everything behind it would be reported as unreachable too.
    if is_connectivity_intact(source, compiled) {
        reach::report(&mut checker, &near_misses);
        stuck::report(&mut checker);
        skies::report(&mut checker);
        if !compiled.problems.iter().chain(&source.problems).any(Problem::is_error) {
            let forgotten = triggers::report(&mut checker);
            items::report(&mut checker);
            next_maps::report(&mut checker);
            goals::report(&mut checker, &forgotten);
        }
    }
    checker.problems
}

/// Returns whether the level has all the sectors and portals that the map describes, and a valid start.
fn is_connectivity_intact(source: &Source, compiled: &Compiled) -> bool {
    let breaks_connectivity = |problem: &Problem| match problem.code {
        Code::BadOpening | Code::BadLink | Code::NothingBehind | Code::PlayerOutside | Code::Overlap => true,
        Code::UnknownName => match problem.path.0.last() {
            Some(Key::Name(key)) => ["link", "portal", "sector"].contains(&key.as_ref()),
            _ => false,
        },
        _ => false,
    };
    let has_invalid_keys = ["openings", "player", "defaults", "prefabs", "instances"]
        .iter()
        .any(|key| source.source_map.has_mistake_at(&KeyPath::top(key)));
    compiled.is_complete && !has_invalid_keys && !compiled.problems.iter().any(breaks_connectivity)
}
