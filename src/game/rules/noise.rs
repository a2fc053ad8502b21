//! Spreads the noise of the player's weapons, and wakes the creatures that hear it.

use std::collections::VecDeque;

use super::World;
use crate::level::{Activity, IdVec, Scene, SectorId, Thing};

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
    fn fill(&mut self, scene: Scene, from: SectorId) {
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

    fn reach(&mut self, sector: SectorId, muffling: u8) {
        if muffling < self.muffling[sector] {
            self.muffling[sector] = muffling;
            self.pending.push_back(sector);
        }
    }
}

impl World {
    /// Wakes the creatures that are within earshot of the player.
    pub(super) fn make_noise(&mut self) {
        if self.game.actors.creatures.is_empty() {
            return;
        }
        let range = self.level.rules.noise_range;
        self.refresh_paths();
        self.cache.noise.fill(Scene { level: &self.level, state: &self.state }, self.game.player.feet.sector);
        for index in 0..self.game.actors.creatures.len() {
            let id = self.game.actors.creatures[index].thing;
            let Thing { kind, location, activity, is_deaf, .. } = self.state.things[id];
            let listens = activity == Activity::Wait && !is_deaf && !self.level.kinds[kind].is_controlled;
            let path = self.game.paths.air.shortest_to(location);
            let is_in_range = path.map_or(f64::INFINITY, |path| path.length_to(location.at)) <= range;
            if listens && is_in_range && self.cache.noise.muffling[location.sector] < INAUDIBLE {
                self.notice(id);
            }
        }
    }
}
