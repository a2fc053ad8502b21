//! Fires the triggers of the queued events, and runs their actions.

use super::state::{Cause, Firing, TriggerEvent};
use super::{Event, World};
use crate::assets::Sound;
use crate::level::{Action, Activation, Change, ItemId, MoverGroupId, Trigger, TriggerId, round_variable};

/// How many more triggers may fire in one tick than the map has, before they are taken to be in a loop.
const MAX_EXTRA_FIRINGS: usize = 1000;
/// The number of fired triggers that the overlay lists.
const HISTORY_LENGTH: usize = 5;

impl World {
    /// Runs the delayed triggers that are due, and then fires those of every queued event. Whatever they set going
    /// fires in the same tick.
    pub(super) fn fire_triggers(&mut self) {
        self.test_watchers();
        while let Some(firing) = self.take_due_timer() {
            self.act(firing, false);
        }
        let waiting = self.game.triggers.queue.len() + self.game.logic.chain.len();
        for _ in 0..waiting + self.level.rules.triggers.len() + MAX_EXTRA_FIRINGS {
            if let Some(firing) = self.game.logic.chain.pop_front() {
                self.fire_trigger(firing, false);
            } else if let Some(event) = self.game.triggers.queue.pop_front() {
                self.respond_to(event);
            } else {
                return self.release_switches();
            }
        }
        self.game.logic.chain.clear();
        self.game.triggers.queue.clear();
        self.report_loop(self.output.history.front().map(|&(trigger, _)| trigger));
    }

    fn respond_to(&mut self, event: TriggerEvent) {
        let level = self.level.clone();
        for &id in level.rules.triggers_at(event.site) {
            let trigger = &level.rules.triggers[id];
            let firing = Firing { trigger: id, by: event.by, cause: event.cause };
            let has_fired = self.responds_to(trigger, &event) && self.fire_trigger(firing, true);
            if has_fired && matches!(event.activation, Activation::Use | Activation::Shoot) {
                self.press_switch(event.site, trigger.once);
            }
        }
    }

    /// Fires a trigger from the map's `triggers`, as the player would. Returns whether the trigger did anything.
    /// Its events are returned with those of the next tick.
    pub fn set_off(&mut self, name: &str) -> bool {
        let triggers = &self.level.rules.triggers;
        let found = triggers.ids().find(|&id| triggers[id].name.as_deref() == Some(name));
        found.is_some_and(|trigger| {
            self.fire_trigger(Firing { trigger, by: self.game.player.thing, cause: Cause::Play }, true)
        })
    }

    fn responds_to(&self, trigger: &Trigger, event: &TriggerEvent) -> bool {
        let accepts_body =
            if event.by == self.game.player.thing { trigger.by_player } else { trigger.by_creatures };
        let teleports_again = event.cause == Cause::TeleportArrival
            && trigger.actions.iter().any(|action| matches!(action, Action::Teleport(..)));
        trigger.activation == Some(event.activation) && accepts_body && !teleports_again
    }

    /// Tests a trigger's conditions and its lock, and then runs its actions or starts its delay. Returns whether it fired.
    ///
    /// One that `can_be_retried` does not fire if every door or lift that it would start is still moving, so that its
    /// `once` is not used up.
    fn fire_trigger(&mut self, firing: Firing, can_be_retried: bool) -> bool {
        let level = self.level.clone();
        let id = firing.trigger;
        let trigger = &level.rules.triggers[id];
        let is_player = firing.by == self.game.player.thing;
        if self.game.triggers.spent[id] {
            return false;
        }
        if !self.all_hold(&trigger.conditions) {
            self.game.logic.chain.extend(trigger.otherwise.map(|trigger| Firing { trigger, ..firing }));
            return false;
        }
        let has_key = is_player && trigger.keys.iter().any(|&key| self.game.inventory.counts[key] > 0.0);
        if !trigger.keys.is_empty() && !has_key {
            if is_player {
                self.report_missing_key(trigger.keys[0]);
            }
            return false;
        }
        if trigger.delay > 0 {
            self.start_timer(firing, trigger.delay);
        } else if !self.act(firing, can_be_retried) {
            return false;
        }
        self.game.triggers.spent[id] = trigger.once;
        self.output.events.extend(trigger.name.clone().map(|name| Event::Trigger { name }));
        self.output.history.truncate(HISTORY_LENGTH - 1);
        self.output.history.push_front((id, self.game.age));
        true
    }

    /// Runs a trigger's actions, and returns whether any of them had an effect.
    fn act(&mut self, firing: Firing, can_be_retried: bool) -> bool {
        let level = self.level.clone();
        let trigger = &level.rules.triggers[firing.trigger];
        // Run the actions up to the last `Move` first, so that the rest can be skipped if nothing starts to move.
        let may_close = can_be_retried
            && firing.by == self.game.player.thing
            && trigger.activation == Some(Activation::Use);
        let last_move = trigger.actions.iter().rposition(|action| matches!(action, Action::Move(..)));
        let (moves, others) = trigger.actions.split_at(last_move.map_or(0, |last| last + 1));
        let mut has_acted = trigger.actions.is_empty();
        for action in moves {
            has_acted |= self.run_action(action, firing, may_close);
        }
        let is_busy =
            |action: &Action| matches!(action, Action::Move(group, plan) if self.is_busy(*group, plan.part));
        if can_be_retried && !has_acted && moves.iter().any(is_busy) {
            return false;
        }
        for action in others {
            has_acted |= self.run_action(action, firing, may_close);
        }
        if others.iter().any(|action| matches!(action, Action::Set(..) | Action::Add(..) | Action::Give(..)))
        {
            self.test_watchers();
        }
        has_acted
    }

    fn report_missing_key(&mut self, key: ItemId) {
        let key = self.level.rules.items[key].name.clone();
        self.show_message(format!("You need the {}.", key.replace('-', " ")));
        self.output.events.push(Event::Locked { key });
        self.output.sounds.push((Sound::Locked, None));
    }

    /// Runs one action, and returns whether it had any effect.
    fn run_action(&mut self, action: &Action, firing: Firing, may_close: bool) -> bool {
        let Firing { trigger, by, cause } = firing;
        match *action {
            Action::Move(group, plan) => return self.start_mover(group, plan, may_close),
            Action::Stop(group) => self.stop_movers(group),
            Action::Change(group, change) => self.apply_change(group, change),
            Action::Teleport(..) if cause == Cause::TeleportArrival => return false,
            Action::Teleport(to, angle) => return self.teleport(by, to, angle),
            Action::Give(item, count) => self.add_item(item, count),
            Action::Set(variable, value) => self.game.logic.variables[variable] = round_variable(value),
            Action::Add(variable, amount) => {
                let value = &mut self.game.logic.variables[variable];
                *value = round_variable(*value + amount);
            }
            Action::Spawn(entry) => self.spawn_entry(entry),
            Action::Say(_) => self.queue_dialogue(trigger),
            Action::Music(_) => self.game.status.music = Some(trigger),
            Action::Fire(next) => self.game.logic.chain.push_back(Firing { trigger: next, ..firing }),
            Action::Message(ref text) => {
                self.show_message(text);
                self.output.events.push(Event::Message { text: text.clone() });
            }
            Action::Sound(ref sound) => {
                let source = (by != self.game.player.thing).then(|| self.state.things[by].location);
                self.output.sounds.push((sound.clone(), source));
            }
            Action::Secret(number) => {
                if !self.game.triggers.secrets_found.insert(number) {
                    return false;
                }
                let (found, total) = self.secrets();
                self.show_message(format!("A secret! That is {found} of {total}."));
                self.output.events.push(Event::Secret { found, total });
                self.output.sounds.push((Sound::Secret, None));
            }
            Action::Exit(_) => return cause != Cause::PeacefulStart && self.take_exit(trigger),
        }
        true
    }

    /// Ends the map, once any dialogue has been read. Returns false if it has ended already.
    pub(super) fn take_exit(&mut self, trigger: TriggerId) -> bool {
        if self.game.status.exited.is_some() {
            return false;
        }
        if self.is_in_dialogue() {
            self.game.dialogue.exit.get_or_insert(trigger);
            return true;
        }
        self.game.status.exited = Some(self.game.age);
        self.game.status.exit = Some((trigger, self.game.ticks));
        let next = self.level.rules.triggers[trigger].exit().flatten().map(str::to_owned);
        self.output.events.push(Event::Exit { next });
        self.output.sounds.push((Sound::Exit, None));
        true
    }

    /// Changes the materials, the light or the floor damage of a mover group's sectors, panels and point lights.
    fn apply_change(&mut self, group: MoverGroupId, change: Change) {
        let group = &self.level.rules.mover_groups[group];
        let state = &mut self.state;
        group.edit_flats(&self.level, state, |floor, ceiling, damage| {
            floor.material = change.floor.unwrap_or(floor.material);
            ceiling.material = change.ceiling.unwrap_or(ceiling.material);
            *damage = change.damage.unwrap_or(*damage);
        });
        for &id in &group.sectors {
            let sector = &mut state.sectors[id];
            sector.light = change.light.unwrap_or(sector.light);
            sector.brightness = sector.light.brightness_at(state.seconds);
            if sector.light.effect.is_some() {
                self.cache.animated_lights.insert(id);
            }
        }
        for &dimmer in &group.dimmers {
            state.dimmers[dimmer] = state.dimmers[dimmer].changed(change.dimmer);
        }
        let Some(material) = change.walls else { return };
        let walls = group.sectors.iter().flat_map(|&sector| self.level.walls_of(sector));
        for wall in walls.filter(|&wall| !self.level.walls[wall].is_slab_side) {
            for texture in state.walls[wall].textures_mut() {
                texture.material = material;
            }
        }
        for panel in &group.panels {
            state.panels[panel.id].texture.material = material;
        }
    }
}
