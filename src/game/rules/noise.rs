//! Wakes the creatures that hear the player's weapons.

use super::World;
use crate::level::{Activity, Scene, Thing};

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
            if listens && is_in_range && self.cache.noise.is_heard_in(location.sector) {
                self.notice(id);
            }
        }
    }
}
