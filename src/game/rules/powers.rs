//! Applies the player's powers, which are items such as armour that do something while the player has them.

use super::World;
use crate::level::{Power, TICKS_PER_SECOND};

impl World {
    pub(super) fn active_powers(&self) -> impl Iterator<Item = &Power> {
        self.level.rules.powers.iter().filter(|power| self.game.inventory.counts[power.item] > 0.0)
    }

    /// Takes a second from each timed power, once in every second.
    pub(super) fn drain_powers(&mut self) {
        if self.game.age.is_multiple_of(TICKS_PER_SECOND.into()) {
            let level = self.level.clone();
            for power in level.rules.powers.iter().filter(|power| power.is_timed) {
                if self.game.inventory.counts[power.item] > 0.0 {
                    self.add_item(power.item, -1.0);
                }
            }
        }
    }

    /// Lets the player's shields and armour take their share of some damage, and returns the rest.
    pub(super) fn absorb(&mut self, mut damage: f64) -> f64 {
        if self.active_powers().any(|power| power.shields_from_all) {
            return 0.0;
        }
        for power in &self.level.rules.powers {
            let count = &mut self.game.inventory.counts[power.item];
            let absorbed = (damage * power.absorbs).round().min(damage).min(*count).max(0.0);
            *count -= absorbed;
            damage -= absorbed;
        }
        damage
    }

    /// Returns the degrees by which a creature's next attack misses a player who is hard to see.
    pub(super) fn aiming_error(&mut self) -> f64 {
        let blur = self.active_powers().map(|power| power.blur).fold(0.0, f64::max);
        if blur > 0.0 { blur * self.game.random.triangular() } else { 0.0 }
    }

    pub(super) fn min_brightness(&self) -> f32 {
        self.active_powers().map(|power| power.min_brightness).fold(0.0, f32::max)
    }
}
