//! The state that the gameplay checks share.

use std::collections::HashSet;

use super::ranges::Arrival;
use crate::level::{Scene, SectorId};
use crate::map::compile::Origins;
use crate::map::load::Source;
use crate::map::{Code, KeyPath, Problem, limits};

/// The level that is being checked, and the warnings found so far.
pub struct Checker<'a> {
    pub source: &'a Source,
    /// The level in its initial state.
    pub scene: Scene<'a>,
    /// Maps the level's sectors, walls and triggers back to their places in the document.
    pub origins: &'a Origins,
    pub arrival: &'a Arrival,
    pub problems: Vec<Problem>,
    /// The code of each problem, and the place in the files that it points at.
    pub reported: HashSet<(Code, (usize, KeyPath))>,
}

impl Checker<'_> {
    /// Adds a problem, unless it is suppressed, is a duplicate, or the limit on problems has been passed.
    pub fn report(&mut self, problem: Problem) {
        if !self.is_full()
            && !self.source.source_map.is_suppressed(problem.code, &problem.path)
            && self.reported.insert((problem.code, self.source.source_map.place_of(&problem.path)))
        {
            self.problems.push(problem);
        }
    }

    pub fn is_full(&self) -> bool {
        self.problems.len() > limits::MAX_PROBLEMS
    }

    /// Returns whether the map's top-level `allow` suppresses a warning, so that its check can be skipped.
    pub fn is_disabled(&self, code: Code) -> bool {
        self.source.source_map.is_suppressed(code, &KeyPath::default())
    }

    /// Returns the id that the map gives a sector.
    pub fn sector_name(&self, sector: SectorId) -> &str {
        &self.scene.level.sectors[sector].id
    }

    /// Returns the path of the entry in `sectors` that a sector was compiled from.
    pub fn sector_path(&self, sector: SectorId) -> KeyPath {
        self.origins.sectors[sector].path()
    }
}
