//! Pieces: the sectors into which slabs cut a written sector.
//!
//! The renderers and the collision code see a piece as an ordinary sector. This file keeps its floor and ceiling right
//! when a slab, or the written sector's own floor or ceiling, moves or changes.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Flat, HeightRange, LevelState, PrismId, Scene, SectorId};
use crate::geometry::Point;

/// The two flats of a slab, or of a written sector that has been cut into pieces.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Prism {
    /// The flat that faces up: a sector's floor, or a slab's top.
    pub floor: Flat,
    /// The flat that faces down: a sector's ceiling, or a slab's bottom.
    pub ceiling: Flat,
    pub damage: f64,
    pub is_slab: bool,
}

/// At any moment, a piece's floor is the highest of its `floors`, and its ceiling is the lowest of its `ceilings`. A
/// piece without any ceiling is closed.
#[derive(Debug)]
pub struct Piece {
    pub floors: SmallVec<[PrismId; 2]>,
    pub ceilings: SmallVec<[PrismId; 2]>,
    /// The point at which their heights are compared.
    pub centre: Point,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Floor,
    Ceiling,
}

impl Prism {
    /// Returns the heights that the sector or the slab occupies at a point.
    pub fn heights_at(&self, point: Point) -> HeightRange {
        let [floor, ceiling] = [self.floor, self.ceiling].map(|flat| flat.plane.at(point));
        if self.is_slab {
            HeightRange { bottom: ceiling, top: floor }
        } else {
            HeightRange { bottom: floor, top: ceiling }
        }
    }
}

impl LevelState {
    /// Gives a piece the floor and the ceiling that its prisms now leave it.
    pub fn fit_piece(&mut self, sector: SectorId, piece: &Piece, tolerance: f64) {
        let Some(below) = self.bounding_prism(piece, Side::Floor, tolerance) else { return };
        let Prism { floor, damage, .. } = self.prisms[below];
        let mut ceiling = self
            .bounding_prism(piece, Side::Ceiling, tolerance)
            .map_or(floor, |above| self.prisms[above].ceiling);
        let has_rivals = piece.floors.len() > 1 || piece.ceilings.len() > 1;
        if has_rivals && ceiling.plane.at(piece.centre) < floor.plane.at(piece.centre) {
            ceiling.plane = floor.plane;
        }
        let state = &mut self.sectors[sector];
        state.floor = floor;
        state.ceiling = ceiling;
        state.damage = damage;
    }

    /// Returns the prism that supplies a piece's floor or ceiling. If a slab is flush with the sector, the slab does.
    fn bounding_prism(&self, piece: &Piece, side: Side, tolerance: f64) -> Option<PrismId> {
        let intrusion = |&id: &PrismId| {
            let prism = &self.prisms[id];
            let inwards = if side == Side::Floor {
                prism.floor.plane.at(piece.centre)
            } else {
                -prism.ceiling.plane.at(piece.centre)
            };
            inwards + if prism.is_slab { tolerance / 2.0 } else { 0.0 }
        };
        let rivals = if side == Side::Floor { &piece.floors } else { &piece.ceilings };
        rivals.iter().copied().max_by(|a, b| intrusion(a).total_cmp(&intrusion(b)))
    }
}

impl Scene<'_> {
    /// Returns the slab whose face is a sector's floor or ceiling at the moment, if it is a slab's.
    pub fn slab_at(&self, sector: SectorId, side: Side) -> Option<PrismId> {
        let piece = self.level.sectors[sector].piece.as_ref()?;
        self.state
            .bounding_prism(piece, side, self.level.tolerance())
            .filter(|&prism| self.state.prisms[prism].is_slab)
    }
}
