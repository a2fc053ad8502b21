//! What the player has: health, keys, ammunition and weapons are all counted by name.

use smallvec::SmallVec;

use super::{Event, World};
use crate::assets::Sound;
use crate::level::{Activity, HeightRange, ItemId, ThingId};

impl World {
    /// How many of an item the player has. `health` is one.
    pub fn count(&self, item: &str) -> f64 {
        self.level.rules.item_named(item).map_or(0.0, |item| self.items[item])
    }

    /// All that the player has any of, with how many.
    pub fn items(&self) -> impl Iterator<Item = (&str, f64)> {
        self.level
            .rules
            .items
            .iter()
            .zip(self.items.iter())
            .filter(|(_, count)| **count > 0.0)
            .map(|(item, &count)| (&*item.name, count))
    }

    /// Gives the player so many of an item, or takes them away. Returns false if the map names no such item, or the
    /// count is not finite.
    pub fn give(&mut self, item: &str, count: f64) -> bool {
        self.level
            .rules
            .item_named(item)
            .filter(|_| count.is_finite())
            .inspect(|&item| self.add_item(item, count))
            .is_some()
    }

    /// The names of what goes on to the next map.
    pub(crate) fn luggage(&self) -> Vec<String> {
        let items = self.level.rules.items.iter().zip(self.items.iter());
        items
            .filter(|(item, count)| !item.is_key && **count > 0.0)
            .map(|(item, _)| item.name.clone())
            .collect()
    }

    pub(crate) fn count_of(&self, item: ItemId) -> f64 {
        self.items[item]
    }

    pub(super) fn add_item(&mut self, item: ItemId, count: f64) {
        if item == ItemId::HEALTH && (count < 0.0 || self.status.died.is_some()) {
            return self.hurt(self.player.thing, -count);
        }
        let rules = &self.level.rules;
        let is_new = self.items[item] <= 0.0;
        self.items[item] = (self.items[item] + count).max(0.0);
        let weapon = rules.weapon_of(item);
        match weapon {
            Some(_) if self.items[item] <= 0.0 => self.equip_best_weapon(),
            Some(_) if is_new => self.status.weapon = weapon,
            _ => {}
        }
    }

    /// Whatever the two maps both know by name, and the weapon in hand. The dead come back to life with nothing.
    /// Keys stay behind unless it `is_same_map`, saved anew.
    pub(super) fn take_items_from(&mut self, old: &World, is_same_map: bool) {
        if old.status.died.is_some() {
            return;
        }
        let rules = &self.level.rules;
        for (item, &count) in old.level.rules.items.iter().zip(old.items.iter()) {
            if let Some(own) = rules.item_named(&item.name).filter(|_| is_same_map || !item.is_key) {
                self.items[own] = match is_same_map {
                    // A change to what the map starts the player with shows, unless play has changed the count too.
                    true if count == item.start => self.items[own],
                    false if own != ItemId::HEALTH => count.max(self.items[own]),
                    _ => count,
                };
            }
        }
        let held =
            old.weapon().and_then(|name| rules.item_named(name)).filter(|&item| self.items[item] > 0.0);
        match held.and_then(|item| rules.weapon_of(item)) {
            Some(weapon) => self.status.weapon = Some(weapon),
            None => self.equip_best_weapon(),
        }
    }

    pub(super) fn pick_up(&mut self) {
        let level = self.level.clone();
        let player = &self.state.things[self.player.thing];
        let within_reach =
            HeightRange { bottom: player.location.z - level.body.step, ..player.body_heights() };
        let things = player
            .sectors
            .iter()
            .flat_map(|&sector| &self.state.sectors[sector].things)
            .map(|&id| &self.state.things[id]);
        let touched = things.filter(|thing| {
            let kind = &level.kinds[thing.kind];
            !kind.gives.is_empty()
                && (thing.location.at - player.location.at).norm()
                    <= kind.radius + level.body.radius + level.tolerance()
                && thing.body_heights().intersection(within_reach).height() > 0.0
        });
        let mut touched: SmallVec<[ThingId; 4]> = touched.map(|thing| thing.original).collect();
        touched.sort_unstable();
        touched.dedup();
        for id in touched {
            let kind = &level.kinds[self.state.things[id].kind];
            let is_lying = self.state.things[id].activity == Activity::Wait && !self.is_in_flight(id);
            if is_lying
                && !kind.is_creature
                && kind.gives.iter().any(|&(item, count, most)| self.items[item] < most || count < 0.0)
            {
                kind.gives.iter().for_each(|&(item, count, most)| {
                    self.add_item(item, count.min((most - self.items[item]).max(0.0)))
                });
                self.show_message(format!("Took: {}", kind.name.replace('-', " ")));
                self.events.push(Event::Take { kind: kind.name.clone() });
                self.sounds.push((kind.sound.unwrap_or(Sound::Take), None));
                self.on_thing_gone(id);
                self.state.remove_thing(id);
            }
        }
    }
}
