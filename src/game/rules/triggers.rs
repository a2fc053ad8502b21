//! Fires the triggers of the queued events, and runs their actions.

use super::state::{Cause, Firing, Origin, TriggerEvent};
use super::{Event, World};
use crate::assets::Sound;
use crate::level::{
    Action, Activation, Change, Exit, ItemId, MoverGroupId, SectorMotion, ThingId, Trigger, round_variable,
};

/// How many more triggers may fire in one tick than the map has, before they are taken to be in a loop.
const MAX_EXTRA_FIRINGS: usize = 1000;
/// The number of fired triggers that the overlay lists.
const HISTORY_LENGTH: usize = 5;

/// Why a trigger did not fire.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    Spent,
    ConditionFails,
    Locked,
    Busy,
    NoEffect,
}

impl World {
    /// Runs the delayed triggers that are due, and then fires those of every queued event. Whatever they set going
    /// fires in the same tick.
    pub(super) fn fire_triggers(&mut self) {
        self.test_watchers();
        while let Some(firing) = self.take_due_timer() {
            _ = self.act(firing, Origin::Logic);
        }
        let waiting = self.game.triggers.queue.len() + self.game.logic.chain.len();
        for _ in 0..waiting + self.level.rules.triggers.len() + MAX_EXTRA_FIRINGS {
            if let Some(firing) = self.game.logic.chain.pop_front() {
                _ = self.fire_trigger(firing, Origin::Logic);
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
            let has_fired =
                self.responds_to(trigger, &event) && self.fire_trigger(firing, Origin::Event).is_ok();
            if has_fired && matches!(event.activation, Activation::Use | Activation::Shoot) {
                self.press_switch(event.site, trigger.once);
            }
        }
    }

    fn responds_to(&self, trigger: &Trigger, event: &TriggerEvent) -> bool {
        let accepts_body =
            if self.stands_for_player(event.by) { trigger.by_player } else { trigger.by_creatures };
        let teleports_again = event.cause == Cause::TeleportArrival
            && trigger.actions.iter().any(|action| matches!(action, Action::Teleport(..)));
        trigger.activation == Some(event.activation) && accepts_body && !teleports_again
    }

    /// Tests a trigger's conditions and its lock, and then runs its actions or starts its delay.
    ///
    /// One that an event fires does not fire if every door or lift that it would start is still moving, so that its
    /// `once` is not used up.
    pub(super) fn fire_trigger(&mut self, firing: Firing, origin: Origin) -> Result<(), Refusal> {
        let level = self.level.clone();
        let id = firing.trigger;
        let trigger = &level.rules.triggers[id];
        let is_player = firing.by == self.game.player.thing;
        if self.game.triggers.spent[id] {
            return Err(Refusal::Spent);
        }
        if !self.all_hold(&trigger.conditions) {
            self.game.logic.chain.extend(trigger.otherwise.map(|trigger| Firing { trigger, ..firing }));
            return Err(Refusal::ConditionFails);
        }
        let holds_keys = self.stands_for_player(firing.by);
        if let Some(key) = trigger.missing_key(|key| holds_keys && self.game.inventory.counts[key] > 0.0) {
            if is_player {
                self.report_missing_key(key);
            }
            return Err(Refusal::Locked);
        }

        if trigger.delay > 0 {
            self.start_timer(firing, trigger.delay);
        } else {
            self.act(firing, origin)?;
        }
        self.game.triggers.spent[id] = trigger.once;
        self.output.events.extend(trigger.name.clone().map(|name| Event::Trigger { name }));
        self.output.history.truncate(HISTORY_LENGTH - 1);
        self.output.history.push_front((id, self.game.age));
        Ok(())
    }

    /// Runs a trigger's actions.
    fn act(&mut self, Firing { trigger, by, cause }: Firing, origin: Origin) -> Result<(), Refusal> {
        let level = self.level.clone();
        let trigger = &level.rules.triggers[trigger];

        // Run the actions up to the last `Move` first, so that the rest can be skipped if nothing starts to move.
        let is_use = by == self.game.player.thing && trigger.activation == Some(Activation::Use);
        let origin = if origin == Origin::Event && is_use { Origin::Use } else { origin };
        let last_move = trigger.actions.iter().rposition(|action| matches!(action, Action::Move(..)));
        let (moves, others) = trigger.actions.split_at(last_move.map_or(0, |last| last + 1));
        let has_moved = self.run_actions(moves, by, cause, origin);
        if origin != Origin::Logic && !has_moved && self.is_any_busy(moves) {
            return Err(Refusal::Busy);
        }
        let has_acted = self.run_actions(others, by, cause, origin);
        if has_moved || has_acted || trigger.actions.is_empty() { Ok(()) } else { Err(Refusal::NoEffect) }
    }

    /// Returns whether any of some actions would move something that is already moving.
    pub(super) fn is_any_busy(&self, actions: &[Action]) -> bool {
        actions
            .iter()
            .any(|action| matches!(action, Action::Move(group, plan) if self.is_busy(*group, plan.part)))
    }

    /// Runs some actions, and returns whether any of them had an effect.
    pub(super) fn run_actions(
        &mut self,
        actions: &[Action],
        by: ThingId,
        cause: Cause,
        origin: Origin,
    ) -> bool {
        let mut has_acted = false;
        for action in actions {
            has_acted |= self.run_action(action, by, cause, origin);
        }
        if actions.iter().any(|action| matches!(action, Action::Set(..) | Action::Add(..) | Action::Give(..)))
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

    /// Runs one action, and returns false if it found nothing to do.
    fn run_action(&mut self, action: &Action, by: ThingId, cause: Cause, origin: Origin) -> bool {
        match *action {
            Action::Move(group, plan) => return self.start_mover(group, plan, origin),
            Action::Stop(group) => self.stop_movers(group),
            Action::Change(group, change) => self.apply_change(group, change),
            Action::Teleport(..) if cause == Cause::TeleportArrival => return false,
            Action::Teleport(to, style) => return self.teleport(by, to, style),
            Action::Give(item, count) => self.add_item(item, count),
            Action::Set(variable, value) => self.game.logic.variables[variable] = round_variable(value),
            Action::Add(variable, amount) => {
                let value = &mut self.game.logic.variables[variable];
                *value = round_variable(*value + amount);
            }
            Action::Spawn(entry) => self.spawn_entry(entry),
            Action::Say(ref dialogue) => self.queue_dialogue(dialogue),
            Action::Music(ref music) => {
                self.game.status.music = Some(music.as_ref().map_or("", Sound::name).to_owned())
            }
            Action::Fire(trigger) => self.game.logic.chain.push_back(Firing { trigger, by, cause }),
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
            // A player who has died does not win by waiting for a timer.
            Action::Exit(_) if origin == Origin::Logic && self.game.status.died.is_some() => return false,
            Action::Exit(ref exit) => return cause != Cause::PeacefulStart && self.take_exit(exit.clone()),
        }
        true
    }

    /// Ends the map, once any dialogue has been read. Returns false if it has ended already.
    pub(super) fn take_exit(&mut self, exit: Exit) -> bool {
        if self.game.status.exited.is_some() {
            return false;
        }
        if self.is_in_dialogue() {
            self.game.dialogue.exit.get_or_insert(exit);
            return true;
        }
        self.game.status.exited = Some(self.game.age);
        self.output.events.push(Event::Exit { next: exit.next.clone() });
        self.game.status.exit = Some((exit, self.game.ticks));
        self.output.sounds.push((Sound::Exit, None));
        true
    }

    /// Changes the materials, the light, the floor damage or the conveyor of a mover group's sectors, panels and point lights.
    fn apply_change(&mut self, group: MoverGroupId, change: Change) {
        let group = &self.level.rules.mover_groups[group];
        let state = &mut *self.state;
        group.edit_flats(&self.level, state, |floor, ceiling, damage| {
            floor.material = change.floor.unwrap_or(floor.material);
            ceiling.material = change.ceiling.unwrap_or(ceiling.material);
            *damage = change.damage.unwrap_or(*damage);
        });
        for &id in &group.sectors {
            let sector = &mut state.sectors[id];
            sector.light = change.light.unwrap_or(sector.light);
            sector.brightness = sector.light.brightness_at(state.seconds);
            if let Some(velocity) = change.conveyor {
                sector.motion.get_or_insert(SectorMotion::NONE.into()).conveyor = velocity;
                self.cache.conveyors.insert(id);
            }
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
