//! A limit on the time and memory that malicious or extremely complex geometry can consume.

use std::cell::Cell;

/// The error for shapes that overlap so much that comparing them would take too long.
#[derive(Clone, Copy, Debug)]
pub struct BudgetExceeded;

/// The number of simple comparisons that remain, shared by all the stages of one task, such as compiling a
/// map.
#[derive(Debug)]
pub struct WorkBudget(Cell<u64>);

impl WorkBudget {
    /// The cost of creating one vertex or edge, in comparisons. Charging for these makes the budget limit
    /// memory too.
    pub const ALLOCATION_COST: usize = 60;

    /// Returns a budget of a few seconds of work, which is enough for a grid with the maximum number of
    /// sectors.
    pub fn new() -> Self {
        Self(Cell::new(150_000_000))
    }

    /// Deducts `comparisons` from the budget, or fails if too few remain.
    pub fn spend(&self, comparisons: usize) -> Result<(), BudgetExceeded> {
        self.0.set(self.0.get().checked_sub(comparisons as u64).ok_or(BudgetExceeded)?);
        Ok(())
    }
}
