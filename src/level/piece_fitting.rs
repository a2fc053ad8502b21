//! Keeps a piece's floor and ceiling right when a slab, or the written sector's own floor or ceiling, moves or changes.

use super::{LevelState, Piece, Prism, PrismId, Scene, SectorId, Side};

impl LevelState {
    /// Gives a piece the floor and the ceiling that its prisms now leave it.
    pub fn fit_piece(&mut self, sector: SectorId, piece: &Piece, tolerance: f64) {
        let Some(below) = self.bounding_prism(piece, Side::Floor, tolerance) else { return };
        let Prism { floor, damage, .. } = self.prisms[below];
        let mut ceiling = self
            .bounding_prism(piece, Side::Ceiling, tolerance)
            .map_or(floor, |above| self.prisms[above].ceiling);
        let has_several_candidates = piece.floors.len() > 1 || piece.ceilings.len() > 1;
        if has_several_candidates && ceiling.plane.at(piece.centre) < floor.plane.at(piece.centre) {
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
        let candidates = if side == Side::Floor { &piece.floors } else { &piece.ceilings };
        candidates.iter().copied().max_by(|a, b| intrusion(a).total_cmp(&intrusion(b)))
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
