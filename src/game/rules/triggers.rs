//! Fires the triggers of the queued events, and runs their actions.

use smallvec::SmallVec;

use super::state::{Cause, TriggerEvent};
use super::{Event, World};
use crate::assets::Sound;
use crate::level::{
    Action, Activation, Change, ItemId, MoverGroupId, PanelId, TICKS_PER_SECOND, ThingId, Trigger, TriggerId,
    TriggerSite, WallTexture,
};

impl World {
    /// Fires the triggers of every queued event, including the events that those triggers add to the queue.
    pub(super) fn fire_triggers(&mut self) {
        let level = self.level.clone();
        while let Some(event) = self.game.triggers.queue.pop_front() {
            for &id in level.rules.triggers_at(event.site) {
                let trigger = &level.rules.triggers[id];
                let has_fired =
                    self.responds_to(trigger, &event) && self.fire_trigger(id, event.by, event.cause);
                if has_fired && matches!(event.activation, Activation::Use | Activation::Shoot) {
                    self.press_switch(event.site, trigger.once);
                }
            }
        }
        self.release_switches();
    }

    /// Fires a trigger from the map's `triggers`, as the player would. Returns whether the trigger did anything.
    /// Its events are returned with those of the next tick.
    pub fn set_off(&mut self, name: &str) -> bool {
        let triggers = &self.level.rules.triggers;
        let found = triggers.ids().find(|&id| triggers[id].name.as_deref() == Some(name));
        found.is_some_and(|id| self.fire_trigger(id, self.game.player.thing, Cause::Play))
    }

    fn responds_to(&self, trigger: &Trigger, event: &TriggerEvent) -> bool {
        let accepts_body =
            if event.by == self.game.player.thing { trigger.by_player } else { trigger.by_creatures };
        let teleports_again = event.cause == Cause::TeleportArrival
            && trigger.actions.iter().any(|action| matches!(action, Action::Teleport(..)));
        trigger.activation == Some(event.activation) && accepts_body && !teleports_again
    }

    /// Runs a trigger's actions, and returns whether it fired. A trigger does not fire if every door or lift that it
    /// would start is still moving, so a `once` trigger can be tried again later.
    fn fire_trigger(&mut self, id: TriggerId, by: ThingId, cause: Cause) -> bool {
        let level = self.level.clone();
        let trigger = &level.rules.triggers[id];
        let is_player = by == self.game.player.thing;
        if self.game.triggers.spent[id] {
            return false;
        }
        let has_key = is_player && trigger.keys.iter().any(|&key| self.game.inventory.counts[key] > 0.0);
        if !trigger.keys.is_empty() && !has_key {
            if is_player {
                self.report_missing_key(trigger.keys[0]);
            }
            return false;
        }

        // Run the actions up to the last `Move` first, so that the rest can be skipped if nothing starts to move.
        let may_close = is_player && trigger.activation == Some(Activation::Use);
        let last_move = trigger.actions.iter().rposition(|action| matches!(action, Action::Move(..)));
        let (moves, others) = trigger.actions.split_at(last_move.map_or(0, |last| last + 1));
        let mut has_fired = trigger.actions.is_empty();
        for action in moves {
            has_fired |= self.run_action(action, by, may_close);
        }
        let is_busy =
            |action: &Action| matches!(action, Action::Move(group, plan) if self.is_busy(*group, plan.part));
        if !has_fired && moves.iter().any(is_busy) {
            return false;
        }
        let is_allowed =
            |action: &&Action| !(cause == Cause::PeacefulStart && matches!(action, Action::Exit(_)));
        for action in others.iter().filter(is_allowed) {
            has_fired |= self.run_action(action, by, may_close);
        }

        self.game.triggers.spent[id] = has_fired && trigger.once;
        if has_fired && let Some(name) = &trigger.name {
            self.output.events.push(Event::Trigger { name: name.clone() });
        }
        has_fired
    }

    fn report_missing_key(&mut self, key: ItemId) {
        let key = self.level.rules.items[key].name.clone();
        self.show_message(format!("You need the {}.", key.replace('-', " ")));
        self.output.events.push(Event::Locked { key });
        self.output.sounds.push((Sound::Locked, None));
    }

    /// Runs one action, and returns whether it had any effect.
    fn run_action(&mut self, action: &Action, by: ThingId, may_close: bool) -> bool {
        match *action {
            Action::Move(group, plan) => return self.start_mover(group, plan, may_close),
            Action::Stop(group) => self.stop_movers(group),
            Action::Change(group, change) => self.apply_change(group, change),
            Action::Teleport(to, angle) => return self.teleport(by, to, angle),
            Action::Give(item, count) => self.add_item(item, count),
            Action::Message(ref text) => {
                self.show_message(text);
                self.output.events.push(Event::Message { text: text.clone() });
            }
            Action::Sound(sound) => {
                let source = (by != self.game.player.thing).then(|| self.state.things[by].location);
                self.output.sounds.push((sound, source));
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
            Action::Exit(ref next) => {
                if self.game.status.exited.is_some() {
                    return false;
                }
                self.game.status.exited = Some(self.game.age);
                self.output.events.push(Event::Exit { next: next.clone() });
                self.output.sounds.push((Sound::Exit, None));
            }
        }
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

    /// Shows the switch textures on a wall or a panel as pressed, either for good or for one second.
    fn press_switch(&mut self, site: TriggerSite, stays_pressed: bool) {
        // The parts of one decal are pressed together, and the first stands for them all.
        let site = match site {
            TriggerSite::Panel(panel) => TriggerSite::Panel(PanelId(self.level.rules.parts_of(panel).start)),
            _ => site,
        };
        if !self.game.triggers.pressed_switches.contains_key(&site) && self.toggle_switches(site) {
            self.output.sounds.push((Sound::Switch, None));
            let release = if stays_pressed { u64::MAX } else { self.game.age + u64::from(TICKS_PER_SECOND) };
            self.game.triggers.pressed_switches.insert(site, release);
        }
    }

    fn release_switches(&mut self) {
        let now = self.game.age;
        let due = self.game.triggers.pressed_switches.extract_if(.., |_, release| *release <= now);
        let sites: SmallVec<[TriggerSite; 2]> = due.map(|(site, _)| site).collect();
        for site in sites {
            self.toggle_switches(site);
        }
    }

    /// Flips each switch texture on a wall or a panel between pressed and released. Returns whether there was any.
    fn toggle_switches(&mut self, site: TriggerSite) -> bool {
        let mut has_switch = false;
        let mut toggle = |texture: &mut WallTexture| {
            if let Some(other) = self.level.materials[texture.material].switch {
                texture.material = other;
                has_switch = true;
            }
        };
        match site {
            TriggerSite::Wall(wall) => self.state.walls[wall].textures_mut().for_each(toggle),
            TriggerSite::Panel(panel) => {
                for part in self.level.rules.parts_of(panel) {
                    toggle(&mut self.state.panels[PanelId(part)].texture);
                }
            }
            _ => {}
        }
        has_switch
    }
}
