//! Holds the inputs that every pass of the compiler needs, and collects the problems that the passes report.

use std::cell::RefCell;

use crate::geometry::WorkBudget;
use crate::map::document::Portals;
use crate::map::load::Source;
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
        }
    }

    /// Records a problem, unless it [is suppressed](Self::is_suppressed).
    pub fn report(&self, problem: Problem) {
        if !self.is_suppressed(problem.code, &problem.path) {
            self.problems.borrow_mut().push(problem);
        }
    }

    /// Returns whether a problem would be dropped, so that a pass can skip the work of describing it. That happens if
    /// the author allows it, if another copy from the same `repeat` already has it, or if there are too many problems.
    pub fn is_suppressed(&self, code: Code, path: &KeyPath) -> bool {
        let problems = self.problems.borrow();
        problems.len() > limits::MAX_PROBLEMS
            || self.source.report.is_suppressed(code, path)
            || problems.iter().any(|reported| reported.code == code && reported.path == *path)
    }
}
