//! Boom's *PassThru* flag: using a linedef that has it also uses the switches just behind it.

use std::collections::BTreeMap;

use super::level_index::LevelIndex;
use super::records::{Activation, Linedef};
use crate::geometry::{BudgetExceeded, Segment, left_of};

/// How far the player reaches in Doom, in map units.
const REACH: f64 = 64.0;

/// Returns, for each two-sided switch that has the flag, the linedefs that are used along with it, from near to far.
pub fn linedefs_behind(index: &LevelIndex) -> Result<BTreeMap<usize, Vec<usize>>, BudgetExceeded> {
    let is_switch =
        |linedef: &Linedef| index.action(linedef).is_some_and(|action| action.activation == Activation::Use);
    let switches: Vec<_> =
        index.level.linedefs.iter().enumerate().filter(|(_, linedef)| is_switch(linedef)).collect();
    let passes_use = |linedef: &Linedef| linedef.special.passes_use && linedef.is_two_sided();

    let mut behind = BTreeMap::new();
    for &(number, linedef) in switches.iter().filter(|(_, linedef)| passes_use(linedef)) {
        index.budget.spend(switches.len())?;
        // A linedef's front is on its right, so the ray leaves its middle to the left.
        let start = linedef.segment.at(0.5);
        let ray = Segment::new(
            start,
            start + left_of(linedef.segment.vector()).try_normalize(0.0).unwrap_or_default() * REACH,
        );
        let facing =
            switches.iter().filter(|(other, linedef)| *other != number && linedef.segment.side(start) < 0.0);
        let mut crossed: Vec<_> = facing
            .filter_map(|&(other, linedef)| {
                Some(((ray.crossing(&linedef.segment)? - start).norm(), other, linedef))
            })
            .collect();
        crossed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let passing = crossed.iter().take_while(|(.., linedef)| passes_use(linedef)).count();
        behind.insert(number, crossed.iter().take(passing + 1).map(|&(_, other, _)| other).collect());
    }
    Ok(behind)
}
