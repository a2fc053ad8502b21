//! The one error that stops compilation. After any other problem, the compiler carries on to find the rest.

use super::{Code, KeyPath, Problem};
use crate::geometry::BudgetExceeded;

/// The error for a map that exceeds one of the limits on its size or complexity.
pub struct LimitExceeded(pub Box<Problem>);

impl From<Problem> for LimitExceeded {
    fn from(problem: Problem) -> Self {
        Self(Box::new(problem))
    }
}

impl From<BudgetExceeded> for LimitExceeded {
    fn from(_: BudgetExceeded) -> Self {
        let message =
            "the map passes the limit on how much its sectors, walls and things may overlap in plan";
        let help = "look for a \"repeat\" that piles its copies on one spot";
        Problem::new(Code::Limit, KeyPath::top("sectors"), message, help).into()
    }
}
