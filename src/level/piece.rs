//! Pieces: the sectors into which slabs cut a written sector. The renderers and the collision code see a piece as an
//! ordinary sector.

use smallvec::SmallVec;

use super::PrismId;
use crate::geometry::Point;

/// At any moment, a piece's floor is the highest of its `floors`, and its ceiling is the lowest of its `ceilings`. A
/// piece without any ceiling is closed.
#[derive(Debug)]
pub struct Piece {
    pub floors: SmallVec<[PrismId; 2]>,
    pub ceilings: SmallVec<[PrismId; 2]>,
    /// The point at which their heights are compared.
    pub centre: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Floor,
    Ceiling,
}
