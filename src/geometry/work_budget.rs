//! A bound on the comparisons that a hostile or absurd shape can cause.

use std::cell::Cell;

/// Shapes overlap so much that comparing them would take too long.
#[derive(Clone, Copy, Debug)]
pub struct BudgetExceeded;

/// An allowance of simple comparisons, shared by all the steps of one job.
#[derive(Debug)]
pub struct WorkBudget(Cell<u64>);

impl WorkBudget {
    /// What making one new point or edge costs, so that the allowance bounds memory too.
    pub const ALLOCATION_COST: usize = 60;

    /// A few seconds' worth, and enough for a grid of as many sectors as a map may have.
    pub fn new() -> Self {
        Self(Cell::new(150_000_000))
    }

    pub fn spend(&self, comparisons: usize) -> Result<(), BudgetExceeded> {
        self.0.set(self.0.get().checked_sub(comparisons as u64).ok_or(BudgetExceeded)?);
        Ok(())
    }
}
