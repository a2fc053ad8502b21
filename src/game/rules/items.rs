//! The player's inventory. Health, keys, ammunition and weapons are all items, which have a name and a count.

use super::World;
use crate::level::ItemId;

const MAX_COUNT: f64 = 1e12;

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
        names.zip(inventory.counts.iter().copied()).chain(foreign).filter(|&(_, count)| count != 0.0)
    }

    /// Gives the player `count` of an item, or takes some away if `count` is negative. Returns false if the map names
    /// no such item, or if the count is not finite. [`set_count`](Self::set_count) takes any item.
    pub fn give(&mut self, item: &str, count: f64) -> bool {
        match self.level.rules.item_named(item) {
            Some(item) if count.is_finite() => {
                self.add_item(item, count);
                true
            }
            _ => false,
        }
    }

    /// Sets how many of an item the player has, whether or not the map names it. A count that is not finite is ignored,
    /// and none is more than 10¹².
    pub fn set_count(&mut self, item: &str, count: f64) {
        if !count.is_finite() {
            return;
        }
        let count = count.min(MAX_COUNT);
        if let Some(item) = self.level.rules.any_item_named(item) {
            return self.add_item(item, count - self.game.inventory.counts[item]);
        }
        let foreign = &mut self.game.inventory.foreign_items;
        match foreign.iter_mut().find(|(name, _)| name == item) {
            Some((_, held)) => *held = count.max(0.0),
            None => foreign.push((item.to_owned(), count.max(0.0))),
        }
    }

    /// Returns the names of the items that the player takes to the next map.
    pub(crate) fn items_to_carry(&self) -> Vec<String> {
        let is_left =
            |name: &str| self.level.rules.item_named(name).is_some_and(|item| self.is_left_behind(item));
        self.items().filter(|(name, _)| !is_left(name)).map(|(name, _)| name.to_owned()).collect()
    }

    /// Returns whether an item is a key to this map's locks, or a power other than armour, that the exit does not keep.
    fn is_left_behind(&self, item: ItemId) -> bool {
        let rules = &self.level.rules;
        let is_kept = self.game.status.exit.as_ref().is_some_and(|(exit, _)| exit.kept_keys.contains(&item));
        let is_power = rules.powers.iter().any(|power| power.item == item && power.absorbs == 0.0);
        (rules.items[item].is_key || is_power) && !is_kept
    }

    /// Returns the count of each item that the player has more or fewer of than the map starts them with.
    #[cfg(feature = "app")]
    pub(crate) fn changed_items(&self) -> indexmap::IndexMap<String, f64> {
        let inventory = &self.game.inventory;
        let known = self.level.rules.items.iter().zip(inventory.counts.iter());
        let changed = known
            .filter(|(item, count)| item.start != **count)
            .map(|(item, &count)| (item.name.clone(), count));
        changed.chain(inventory.foreign_items.iter().cloned()).collect()
    }

    /// Sets the counts of some items, and puts a weapon in the player's hand. The error is a message for the user.
    #[cfg(any(feature = "cli", fuzzing))]
    pub(crate) fn set_items<'a>(
        &mut self,
        counts: impl Iterator<Item = (&'a String, &'a f64)>,
        weapon: Option<&str>,
    ) -> Result<(), String> {
        let rules = &self.level.rules;
        let inventory = &mut self.game.inventory;
        for (name, &count) in counts {
            match rules.item_named(name) {
                Some(ItemId::HEALTH) if count <= 0.0 => {
                    return Err("the player's health must be above 0".to_owned());
                }
                Some(item) => inventory.counts[item] = count.max(0.0),
                None if rules.carried_items.contains(name) => {
                    inventory.foreign_items.push((name.clone(), count))
                }
                None => return Err(format!("there is no item {name:?}")),
            }
        }
        inventory.foreign_items_at_start = inventory.foreign_items.clone();
        let Some(name) = weapon else {
            self.equip_best_weapon();
            return Ok(());
        };
        let owned = rules.item_named(name).filter(|&item| inventory.counts[item] > 0.0);
        let weapon = owned.and_then(|item| rules.weapon_of(item));
        self.game.status.weapon = Some(weapon.ok_or_else(|| format!("the player has no weapon {name:?}"))?);
        Ok(())
    }

    pub(crate) fn count_of(&self, item: ItemId) -> f64 {
        self.game.inventory.counts[item]
    }

    pub(super) fn add_item(&mut self, item: ItemId, count: f64) {
        if item == ItemId::HEALTH && (count < 0.0 || self.game.status.died.is_some()) {
            return self.deal_damage(self.game.player.thing, -count);
        }
        let rules = &self.level.rules;
        let is_new = self.game.inventory.counts[item] <= 0.0;
        // Taking items away stops at zero, but a count that the map starts below zero may stay there.
        let held = self.game.inventory.counts[item];
        self.game.inventory.counts[item] = (held + count).clamp(held.min(0.0), MAX_COUNT);
        let weapon = rules.weapon_of(item);
        match weapon {
            Some(_) if self.game.inventory.counts[item] <= 0.0 => self.equip_best_weapon(),
            Some(_) if is_new => self.game.status.weapon = weapon,
            _ => {}
        }
    }

    /// Copies the player's items and held weapon from another world, matching them by name. Nothing is
    /// copied if the player has died. Keys that the exit leaves behind are copied only if `is_reload`, which means that `old` runs
    /// an earlier version of the same map.
    pub(super) fn take_items_from(&mut self, old: &World, is_reload: bool) {
        if old.game.status.died.is_some() {
            return;
        }
        let rules = &self.level.rules;
        let inventory = &mut self.game.inventory;
        let old_inventory = &old.game.inventory;
        let old_items = &old.level.rules.items;
        let known = (old_items.ids().filter(|&item| is_reload || !old.is_left_behind(item)))
            .map(|item| (&old_items[item].name, old_inventory.counts[item], old_items[item].start));
        let foreign = old_inventory.foreign_items.iter().map(|(name, count)| (name, *count, 0.0));
        for (name, count, starting_count) in known.chain(foreign) {
            match rules.item_named(name) {
                // On a reload, an item whose count is still its old starting count gets the edited
                // map's starting count.
                Some(_) if is_reload && count == starting_count => {}
                Some(item) if is_reload || item == ItemId::HEALTH => inventory.counts[item] = count,
                Some(_) if count == 0.0 => {}
                Some(item) => inventory.counts[item] = count.max(inventory.counts[item]),
                // This map does not name the item. It is dropped only if an edit has removed it from the map.
                None if count <= 0.0
                    || (is_reload
                        && old.level.rules.item_named(name).is_some()
                        && !rules.carried_items.contains(name)) => {}
                None => match rules.any_item_named(name) {
                    Some(item) => inventory.counts[item] = count,
                    None => inventory.foreign_items.push((name.clone(), count)),
                },
            }
        }
        let held = old
            .weapon()
            .and_then(|name| rules.any_item_named(name))
            .filter(|&item| inventory.counts[item] > 0.0);
        match held.and_then(|item| rules.weapon_of(item)) {
            Some(weapon) => self.game.status.weapon = Some(weapon),
            None => self.equip_best_weapon(),
        }
    }
}
