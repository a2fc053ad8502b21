//! Maps each part of a compiled level back to where it is written, for error messages and for the overlay.

use std::collections::HashMap;

use crate::geometry::Point;
use crate::level::{IdVec, MoverGroupId, PanelId, PrismId, Quantity, SectorId, ThingId, TriggerId, WallId};
use crate::map::Document;
use crate::map::expand::{Origin, outline_corners};
use crate::map::key_path::KeyPath;

/// Where each part of a level is written.
#[derive(Debug, Default)]
pub struct Origins {
    pub sectors: IdVec<SectorId, Origin>,
    pub walls: IdVec<WallId, WallOrigin>,
    pub slabs: IdVec<PrismId, Origin>,
    pub cutouts: Vec<Origin>,
    /// For each doorway or window, its index in `cutouts`, keyed by its wall and the sector behind.
    pub openings: HashMap<(WallId, SectorId), usize>,
    pub panels: IdVec<PanelId, Origin>,
    /// The things that the level starts with. Their ids come before those of any things that are spawned later.
    pub things: IdVec<ThingId, Origin>,
    /// The key that makes each door, lift or push wall.
    pub movers: HashMap<MoverGroupId, KeyPath>,
    pub triggers: IdVec<TriggerId, KeyPath>,
    /// The variable or item that each condition or `keep` names.
    pub conditions: Vec<(Quantity, KeyPath)>,
}

/// Where a wall is written: the outline or hole that it belongs to, and the corner that it starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WallOrigin {
    /// Whether the wall is a side of a slab.
    pub is_slab: bool,
    /// The index in the document's `sectors` or `slabs`.
    pub entry: u32,
    /// The index in the sector's `holes`, or `None` for a wall of the sector's outline.
    pub hole: Option<u32>,
    /// The index in the list of corners, or `None` for a rectangle or a circle, which has no such list.
    pub corner: Option<u32>,
}

impl WallOrigin {
    /// Returns the path of the outline or hole that the wall belongs to.
    pub fn outline(&self) -> KeyPath {
        let entry = KeyPath::item(if self.is_slab { "slabs" } else { "sectors" }, self.entry as usize);
        match self.hole {
            Some(hole) => entry.key("holes").index(hole as usize),
            None => entry.key("outline"),
        }
    }

    /// Returns the path of the wall's corner, or of its whole outline if that is a rectangle or a circle.
    pub fn path(&self) -> KeyPath {
        self.corner.map_or_else(|| self.outline(), |corner| self.outline().index(corner as usize))
    }

    /// Returns the path of whichever of the wall's two corners is written at `point`, or `None` if neither is.
    pub fn corner_at(&self, document: &Document, point: Point, tolerance: f64) -> Option<KeyPath> {
        let sector = document.sectors.get(self.entry as usize).filter(|_| !self.is_slab)?;
        let corners = outline_corners(self.hole.map_or(&sector.outline, |hole| &sector.holes[hole as usize]));
        let start = self.corner? as usize;
        let mut ends = [start, start + 1].into_iter().map(|corner| corner % corners.len());
        ends.find(|&end| (Point::from(corners[end].at) - point).norm() <= tolerance)
            .map(|end| self.outline().index(end))
    }
}
