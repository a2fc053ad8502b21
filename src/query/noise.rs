//! Finds the sectors in which a noise is heard.

use std::collections::VecDeque;

use crate::level::{IdVec, Scene, SectorId};

/// Noise stops at the muffling opening that would bring its count of them to this number.
const INAUDIBLE: u8 = 2;

/// A flood fill through open portals, as Doom's `P_NoiseAlert` makes. The next one reuses its buffers.
#[derive(Clone, Default)]
pub struct NoiseFlood {
    /// For each sector, the fewest muffling openings on a way to it.
    muffling: IdVec<SectorId, u8>,
    pending: VecDeque<SectorId>,
}

impl NoiseFlood {
    /// Spreads a noise that is made in a sector.
    pub fn fill(&mut self, scene: Scene, from: SectorId) {
        let level = scene.level;
        if self.muffling.is_empty() {
            self.muffling = level.sectors.ids().map(|_| INAUDIBLE).collect();
        }
        self.muffling.fill(INAUDIBLE);
        self.reach(from, 0);
        while let Some(sector) = self.pending.pop_front() {
            let muffling = self.muffling[sector];
            if let Some(&next) = level.rules.next_in_group.get(&sector) {
                self.reach(next, muffling);
            }
            for wall in level.walls_of(sector).map(|wall| &level.walls[wall]) {
                for opening in &wall.openings {
                    let is_open_at =
                        |fraction| scene.is_open_to_air(sector, opening, wall.curve.at(fraction));
                    let beyond = muffling + u8::from(opening.traits.muffles);
                    if beyond < self.muffling[opening.sector] && [0.5, 0.0, 1.0].into_iter().any(is_open_at) {
                        self.reach(opening.sector, beyond);
                    }
                }
            }
        }
    }

    /// Returns whether the last noise is heard in a sector.
    pub fn is_heard_in(&self, sector: SectorId) -> bool {
        self.muffling[sector] < INAUDIBLE
    }

    fn reach(&mut self, sector: SectorId, muffling: u8) {
        if muffling < self.muffling[sector] {
            self.muffling[sector] = muffling;
            self.pending.push_back(sector);
        }
    }
}
