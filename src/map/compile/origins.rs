//! Maps each part of a compiled level back to where it is written, for error messages and for the overlay.

use std::collections::HashMap;

use crate::geometry::Point;
use crate::level::{IdVec, PanelId, SectorId, ThingId, TriggerId, WallId};
use crate::map::Document;
use crate::map::expand::{Origin, outline_corners};
use crate::map::key_path::KeyPath;

/// Where each part of a level is written.
#[derive(Debug, Default)]
pub struct Origins {
    pub sectors: IdVec<SectorId, Origin>,
    pub walls: IdVec<WallId, WallOrigin>,
    /// The entry of `openings` that leads through a wall into a sector.
    pub openings: HashMap<(WallId, SectorId), usize>,
    pub panels: IdVec<PanelId, Origin>,
    /// The things that the level starts with. Their ids come before those of any things that are spawned later.
    pub things: IdVec<ThingId, Origin>,
    pub triggers: IdVec<TriggerId, KeyPath>,
}

/// An outline, and the corner of it that a wall starts from as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WallOrigin {
    pub sector: u32,
    pub hole: Option<u32>,
    /// A shape has none.
    pub corner: Option<u32>,
}

impl WallOrigin {
    pub fn outline(&self) -> KeyPath {
        let sector = KeyPath::item("sectors", self.sector as usize);
        match self.hole {
            Some(hole) => sector.key("holes").index(hole as usize),
            None => sector.key("outline"),
        }
    }

    pub fn path(&self) -> KeyPath {
        self.corner.map_or_else(|| self.outline(), |corner| self.outline().index(corner as usize))
    }

    /// The path of the end of this wall that is written at `point`, if either is.
    pub fn corner_at(&self, document: &Document, point: Point, tolerance: f64) -> Option<KeyPath> {
        let sector = &document.sectors[self.sector as usize];
        let corners = outline_corners(self.hole.map_or(&sector.outline, |hole| &sector.holes[hole as usize]));
        let mut ends =
            [self.corner?, self.corner? + 1].into_iter().map(|corner| corner as usize % corners.len());
        ends.find(|&end| (Point::from(corners[end].at) - point).norm() <= tolerance)
            .map(|end| self.outline().index(end))
    }
}
