//! A position together with the sector that it is in.

use serde::{Deserialize, Serialize};

use super::SectorId;
use crate::geometry::Point;

/// A position in a level. Sectors may overlap in the xy plane, so coordinates alone do not say where something is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub sector: SectorId,
    /// The x and y coordinates, which are strictly inside the sector and never on one of its walls.
    pub at: Point,
    pub z: f64,
}
