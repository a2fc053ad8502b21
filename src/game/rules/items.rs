//! The player's inventory. Health, keys, ammunition and weapons are all items, which have a name and a count.

use smallvec::SmallVec;

use super::{Event, World};
use crate::assets::Sound;
use crate::level::{Activity, HeightRange, ItemId, ThingId};

impl World {
    /// Returns how many of an item the player has. `health` counts as an item.
    pub fn count(&self, item: &str) -> f64 {
        self.items().find(|&(name, _)| name == item).map_or(0.0, |(_, count)| count)
    }

    /// Yields the name and the count of every item that the player has any of.
    pub fn items(&self) -> impl Iterator<Item = (&str, f64)> {
        let inventory = &self.game.inventory;
        let names = self.level.rules.items.iter().map(|item| &*item.name);
        let foreign = inventory.foreign_items.iter().map(|(name, count)| (&**name, *count));
        names.zip(inventory.counts.iter().copied()).chain(foreign).filter(|&(_, count)| count > 0.0)
    }

    /// Gives the player `count` of an item, or takes some away if `count` is negative. Returns false if the map names
    /// no such item, or if the count is not finite.
    pub fn give(&mut self, item: &str, count: f64) -> bool {
        match self.level.rules.item_named(item) {
            Some(item) if count.is_finite() => {
                self.add_item(item, count);
                true
            }
            _ => false,
        }
    }

    /// Returns the names of the items that the player takes to the next map: all except the keys to this map's locks.
    pub(crate) fn items_to_carry(&self) -> Vec<String> {
        let rules = &self.level.rules;
        let is_key = |name: &str| rules.item_named(name).is_some_and(|item| rules.items[item].is_key);
        self.items().filter(|(name, _)| !is_key(name)).map(|(name, _)| name.to_owned()).collect()
    }

    pub(crate) fn count_of(&self, item: ItemId) -> f64 {
        self.game.inventory.counts[item]
    }

    pub(super) fn add_item(&mut self, item: ItemId, count: f64) {
        if item == ItemId::HEALTH && (count < 0.0 || self.game.status.died.is_some()) {
            return self.hurt(self.game.player.thing, -count);
        }
        let rules = &self.level.rules;
        let is_new = self.game.inventory.counts[item] <= 0.0;
        self.game.inventory.counts[item] = (self.game.inventory.counts[item] + count).max(0.0);
        let weapon = rules.weapon_of(item);
        match weapon {
            Some(_) if self.game.inventory.counts[item] <= 0.0 => self.equip_best_weapon(),
            Some(_) if is_new => self.game.status.weapon = weapon,
            _ => {}
        }
    }

    /// Copies the player's items and held weapon from another world, matching them by name. Nothing is
    /// copied if the player has died. Keys are copied only if `is_reload`, which means that `old` runs
    /// an earlier version of the same map.
    pub(super) fn take_items_from(&mut self, old: &World, is_reload: bool) {
        if old.game.status.died.is_some() {
            return;
        }
        let rules = &self.level.rules;
        let inventory = &mut self.game.inventory;
        let old_inventory = &old.game.inventory;
        let known = old.level.rules.items.iter().zip(old_inventory.counts.iter());
        let known = known
            .filter(|(item, _)| is_reload || !item.is_key)
            .map(|(item, &count)| (&item.name, count, item.start));
        let foreign = old_inventory.foreign_items.iter().map(|(name, count)| (name, *count, 0.0));
        for (name, count, starting_count) in known.chain(foreign) {
            match rules.item_named(name) {
                // On a reload, an item whose count is still its old starting count gets the edited
                // map's starting count.
                Some(_) if is_reload && count == starting_count => {}
                Some(item) if is_reload || item == ItemId::HEALTH => inventory.counts[item] = count,
                Some(item) => inventory.counts[item] = count.max(inventory.counts[item]),
                // This level has no id for the item. Keep it if the player brought it from an earlier map, but drop it
                // if an edit has removed it from this map.
                None if count > 0.0 && self.level.rules.carried_items.contains(name) => {
                    inventory.foreign_items.push((name.clone(), count));
                }
                None => {}
            }
        }
        let held =
            old.weapon().and_then(|name| rules.item_named(name)).filter(|&item| inventory.counts[item] > 0.0);
        match held.and_then(|item| rules.weapon_of(item)) {
            Some(weapon) => self.game.status.weapon = Some(weapon),
            None => self.equip_best_weapon(),
        }
    }

    /// Picks up each thing that the player touches, unless they are already at the limit of everything that it gives.
    pub(super) fn pick_up(&mut self) {
        let level = self.level.clone();
        for id in self.touched_pick_ups() {
            let kind = &level.kinds[self.state.things[id].kind];
            let is_lying = self.state.things[id].activity == Activity::Wait && !self.is_in_flight(id);
            let has_effect = kind
                .gives
                .iter()
                .any(|gift| self.game.inventory.counts[gift.item] < gift.limit || gift.count < 0.0);
            if !is_lying || kind.is_creature || !has_effect {
                continue;
            }
            for gift in &kind.gives {
                let room = (gift.limit - self.game.inventory.counts[gift.item]).max(0.0);
                self.add_item(gift.item, gift.count.min(room));
            }
            self.show_message(format!("Took: {}", kind.name.replace('-', " ")));
            self.output.events.push(Event::Take { kind: kind.name.clone() });
            self.output.sounds.push((kind.sound.unwrap_or(Sound::Take), None));
            self.on_thing_gone(id);
            self.state.remove_thing(id);
        }
    }

    /// Returns the things that give items and touch the player's body, or lie up to a step below it.
    fn touched_pick_ups(&self) -> SmallVec<[ThingId; 4]> {
        let level = &self.level;
        let player = &self.state.things[self.game.player.thing];
        let reachable = HeightRange { bottom: player.location.z - level.body.step, ..player.body_heights() };
        let mut touched = SmallVec::<[ThingId; 4]>::new();
        for &id in player.sectors.iter().flat_map(|&sector| &self.state.sectors[sector].things) {
            let thing = &self.state.things[id];
            let kind = &level.kinds[thing.kind];
            if !kind.gives.is_empty()
                && (thing.location.at - player.location.at).norm()
                    <= kind.radius + level.body.radius + level.tolerance()
                && thing.body_heights().intersection(reachable).height() > 0.0
            {
                touched.push(thing.original);
            }
        }
        touched.sort_unstable();
        touched.dedup();
        touched
    }
}
