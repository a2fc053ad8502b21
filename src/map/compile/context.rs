//! Holds the inputs that every pass of the compiler needs, and collects the problems that the passes report.

use std::cell::RefCell;
use std::collections::HashSet;

use crate::geometry::WorkBudget;
use crate::map::document::Portals;
use crate::map::load::Source;
use crate::map::placement::Placement;
use crate::map::{Code, Document, KeyPath, Problem, limits};

pub struct Context<'a> {
    pub source: &'a Source,
    pub document: &'a Document,
    /// The number of map units in a metre.
    pub scale: f64,
    /// Two points that are closer than this, in map units, count as the same.
    pub tolerance: f64,
    /// Whether two sectors that share a stretch of wall get a portal without asking for one.
    pub infers_portals: bool,
    pub budget: WorkBudget,
    pub problems: RefCell<Vec<Problem>>,
    /// The code of each problem, and the place in the files that it points at.
    reported: RefCell<HashSet<(Code, (usize, KeyPath))>>,
}

impl<'a> Context<'a> {
    pub fn new(source: &'a Source, document: &'a Document) -> Self {
        let scale = document.scale.unwrap_or(1.0);
        Self {
            source,
            document,
            scale,
            tolerance: limits::TOLERANCE_METRES * scale,
            infers_portals: document.portals.unwrap_or_default() == Portals::Inferred,
            budget: WorkBudget::new(),
            problems: RefCell::default(),
            reported: RefCell::default(),
        }
    }

    /// Records a problem, unless it [is suppressed](Self::is_suppressed).
    pub fn report(&self, problem: Problem) {
        if !self.is_suppressed(problem.code, &problem.path) {
            self.reported.borrow_mut().insert((problem.code, self.source.source_map.place_of(&problem.path)));
            self.problems.borrow_mut().push(problem);
        }
    }

    /// Returns whether a problem would be dropped, so that a pass can skip the work of describing it. That happens if
    /// the author allows it, if another copy or instance of the same entry has it, or if there are too many problems.
    pub fn is_suppressed(&self, code: Code, path: &KeyPath) -> bool {
        self.problems.borrow().len() > limits::MAX_PROBLEMS
            || self.source.source_map.is_suppressed(code, path)
            || self.reported.borrow().contains(&(code, self.source.source_map.place_of(path)))
    }

    /// Runs a pass whose problems do not count, because the same pass runs again later.
    pub fn quietly<T>(&self, pass: impl FnOnce() -> T) -> T {
        let problems = self.problems.take();
        let reported = self.reported.take();
        let result = pass();
        self.problems.replace(problems);
        self.reported.replace(reported);
        result
    }

    /// Returns the placement of the instance that the value at `path` belongs to.
    pub fn placement_at(&self, path: &KeyPath) -> Placement {
        self.source.source_map.instance_at(path).map(|instance| instance.placement).unwrap_or_default()
    }
}
