//! From what bodies do to the triggers that it sets off, and from those to their actions.

use smallvec::SmallVec;

use super::state::TriggerEvent;
use super::{Event, World};
use crate::assets::Sound;
use crate::geometry::{Segment, Transform, Vector};
use crate::level::{
    Action, Activation, Change, HeightRange, Location, MoverGroupId, Scene, SectorId, TICKS_PER_SECOND,
    ThingId, TriggerId, TriggerSite, WallTexture,
};
use crate::query::{Aim, Blocking, Movement};

const REACH_METRES: f64 = 2.0;

impl World {
    pub(super) fn queue_event(&mut self, site: TriggerSite, on: Activation, by: ThingId) {
        if !self.level.rules.triggers_at(site).is_empty() {
            self.game.triggers.queue.push_back(TriggerEvent {
                site,
                activation: on,
                by,
                is_teleport_arrival: false,
            });
        }
    }

    pub(super) fn enter(&mut self, body: ThingId, sector: SectorId) {
        if body == self.game.player.thing {
            self.output.events.push(Event::Enter { sector: self.level.sectors[sector].id.clone() });
            self.game.paths.next_search = 0;
        }
        self.queue_event(TriggerSite::Sector(sector), Activation::Enter, body);
    }

    /// What a body has crossed and entered on its way from a spot.
    pub(super) fn report_movement(&mut self, body: ThingId, from: Location, journey: &Movement) {
        for &(wall, sector) in &journey.entered {
            wall.into_iter()
                .for_each(|wall| self.queue_event(TriggerSite::Wall(wall), Activation::Cross, body));
            self.enter(body, sector);
        }
        let thing = &self.state.things[body];
        let rules = &self.level.rules;
        let path = Segment::new(from.at, thing.location.at);
        if rules.triggers_by_site.is_empty() || journey.transform != Transform::IDENTITY {
            return;
        }
        let panels = |sector: SectorId| self.state.sectors[sector].panels.iter().copied();
        for id in panels(from.sector).chain(
            panels(thing.location.sector).filter(|id| !self.state.sectors[from.sector].panels.contains(id)),
        ) {
            let panel = &self.state.panels[id];
            let [was_left, is_left] = [path.a, path.b].map(|end| panel.segment.side(end) > 0.0);
            let is_crossed =
                was_left != is_left && path.side(panel.segment.a) * path.side(panel.segment.b) <= 0.0;
            let is_its_way = |&trigger: &TriggerId| was_left || !rules.triggers[trigger].one_way;
            if is_crossed
                && panel.heights.intersection(thing.body_heights()).height() > 0.0
                && rules.triggers_at(TriggerSite::Panel(id)).iter().any(is_its_way)
            {
                self.game.triggers.queue.push_back(TriggerEvent {
                    site: TriggerSite::Panel(id),
                    activation: Activation::Cross,
                    by: body,
                    is_teleport_arrival: false,
                });
            }
        }
    }

    /// Uses the nearest thing within reach that can be used, at any height of the body. Returns whether there was one.
    pub(super) fn use_ahead(&mut self, body: ThingId, eye: Location, angle: f64) -> bool {
        let level = &*self.level;
        let state = &self.state;
        let aim = Aim { from: eye, angle, slope: 0.0, reach: REACH_METRES * level.scale };
        let reach =
            self.cache.ray.cast(Scene { level, state }, aim, Blocking::Shots).distance + level.tolerance();
        let mut found: SmallVec<[(f64, TriggerSite); 8]> =
            smallvec::smallvec![(reach + level.scale, TriggerSite::Sector(eye.sector))];
        for step in self.cache.ray.steps.iter().filter(|step| step.near < reach) {
            let room = &state.sectors[step.ray.sector];
            let own = state.things[body].body_heights().raised(step.ray.origin.z - eye.z);
            let arm = Segment::new(step.ray.xy_at(0.0), step.ray.xy_at(reach));
            let is_level = |heights: HeightRange| {
                heights.intersection(HeightRange { top: own.top + level.body.step, ..own }).height() > 0.0
            };
            for &id in room.panels.iter().filter(|&&id| is_level(state.panels[id].heights)) {
                let distance =
                    arm.crossing(&state.panels[id].segment).map(|point| arm.fraction_at(point) * reach);
                found.extend(distance.map(|distance| (distance - level.tolerance(), TriggerSite::Panel(id))));
            }
            for thing in
                room.things.iter().map(|&id| &state.things[id]).filter(|thing| is_level(thing.body_heights()))
            {
                let is_touched = arm.distance(thing.location.at) <= level.kinds[thing.kind].radius
                    && state.things[thing.original].document_index.is_some();
                found.extend(is_touched.then(|| {
                    (arm.fraction_at(thing.location.at) * reach, TriggerSite::Thing(thing.original))
                }));
            }
            if let Some(wall) = step.wall.filter(|_| step.far < reach) {
                let behind =
                    level.walls[wall].openings.iter().rev().map(|way| TriggerSite::Sector(way.sector));
                found
                    .extend([TriggerSite::Wall(wall)].into_iter().chain(behind).map(|site| (step.far, site)));
            }
        }
        found.retain(|(_, site)| {
            level.rules.triggers_at(*site).iter().any(|&id| {
                level.rules.triggers[id].activation == Some(Activation::Use) && !self.game.triggers.spent[id]
            })
        });
        let nearest = found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.inspect(|&(_, site)| self.queue_event(site, Activation::Use, body)).is_some()
    }

    pub(super) fn fire_triggers(&mut self) {
        let level = self.level.clone();
        while let Some(TriggerEvent { site, activation: on, by, is_teleport_arrival }) =
            self.game.triggers.queue.pop_front()
        {
            for &id in level.rules.triggers_at(site) {
                let trigger = &level.rules.triggers[id];
                let is_theirs =
                    if by == self.game.player.thing { trigger.by_player } else { trigger.by_creatures };
                let sends_on = is_teleport_arrival
                    && trigger.actions.iter().any(|action| matches!(action, Action::Teleport(..)));
                if trigger.activation == Some(on)
                    && is_theirs
                    && !sends_on
                    && self.fire_trigger(id, by)
                    && matches!(on, Activation::Use | Activation::Shoot)
                {
                    self.throw_switch(site, trigger.once);
                }
            }
        }
        let due: SmallVec<[TriggerSite; 2]> = self
            .game
            .triggers
            .pressed_switches
            .extract_if(.., |_, when| *when <= self.game.age)
            .map(|entry| entry.0)
            .collect();
        due.into_iter().for_each(|site| _ = self.flip(site));
    }

    /// Sets off a trigger from the map's `triggers`, as the player would. Returns whether it did anything.
    /// Its events come with those of the next tick.
    pub fn set_off(&mut self, name: &str) -> bool {
        let triggers = &self.level.rules.triggers;
        let found = triggers.ids().find(|&id| triggers[id].name.as_deref() == Some(name));
        found.is_some_and(|id| self.fire_trigger(id, self.game.player.thing))
    }

    /// One that finds all its movers busy has not gone off, and is not spent.
    fn fire_trigger(&mut self, id: TriggerId, by: ThingId) -> bool {
        let level = self.level.clone();
        let trigger = &level.rules.triggers[id];
        let is_player = by == self.game.player.thing;
        if self.game.triggers.spent[id] {
            return false;
        }
        if let Some(&key) = trigger
            .keys
            .first()
            .filter(|_| !is_player || trigger.keys.iter().all(|&key| self.game.inventory.counts[key] <= 0.0))
        {
            if is_player {
                self.show_message(format!("You need the {}.", level.rules.items[key].name.replace('-', " ")));
                self.output.events.push(Event::Locked { key: level.rules.items[key].name.clone() });
                self.output.sounds.push((Sound::Locked, None));
            }
            return false;
        }
        let may_shut = is_player && trigger.activation == Some(Activation::Use);
        let (moves, others) = trigger.actions.split_at(
            trigger
                .actions
                .iter()
                .rposition(|action| matches!(action, Action::Move(..)))
                .map_or(0, |last| last + 1),
        );
        let started = moves.iter().filter(|action| self.run_action(action, by, may_shut)).count();
        if started == 0
            && moves
                .iter()
                .any(|action| matches!(action, Action::Move(unit, plan) if self.is_busy(*unit, plan.part)))
        {
            return false;
        }
        let done = started + others.iter().filter(|action| self.run_action(action, by, may_shut)).count();
        let has_gone_off = done > 0 || trigger.actions.is_empty();
        self.game.triggers.spent[id] = has_gone_off && trigger.once;
        self.output
            .events
            .extend(trigger.name.clone().filter(|_| has_gone_off).map(|name| Event::Trigger { name }));
        has_gone_off
    }

    fn run_action(&mut self, action: &Action, by: ThingId, may_shut: bool) -> bool {
        match *action {
            Action::Move(unit, plan) => return self.start_mover(unit, plan, may_shut),
            Action::Stop(unit) => self.stop_movers(unit),
            Action::Change(unit, change) => self.change(unit, change),
            Action::Teleport(spot, angle) => self.teleport(by, spot, angle),
            Action::Give(item, count) => self.add_item(item, count),
            Action::Message(ref text) => {
                self.show_message(text);
                self.output.events.push(Event::Message { text: text.clone() });
            }
            Action::Sound(sound) => self
                .output
                .sounds
                .push((sound, (by != self.game.player.thing).then(|| self.state.things[by].location))),
            Action::Secret(number) if !self.game.triggers.secrets_found.insert(number) => return false,
            Action::Secret(_) => {
                let (found, total) = self.secrets();
                self.show_message(format!("A secret! That is {found} of {total}."));
                self.output.events.push(Event::Secret { found, total });
                self.output.sounds.push((Sound::Secret, None));
            }
            Action::Exit(_) if self.game.status.exited.is_some() => return false,
            Action::Exit(ref next) => {
                self.game.status.exited = Some(self.game.age);
                self.output.events.push(Event::Exit { next: next.clone() });
                self.output.sounds.push((Sound::Exit, None));
            }
        }
        true
    }

    fn change(&mut self, unit: MoverGroupId, change: Change) {
        let level = &self.level;
        let state = &mut self.state;
        let dress = |skin: &mut WallTexture| skin.material = change.walls.unwrap_or(skin.material);
        for &sector in &level.rules.mover_groups[unit].sectors {
            let room = &mut state.sectors[sector];
            room.floor.material = change.floor.unwrap_or(room.floor.material);
            room.ceiling.material = change.ceiling.unwrap_or(room.ceiling.material);
            (room.damage, room.light) =
                (change.damage.unwrap_or(room.damage), change.light.unwrap_or(room.light));
            room.brightness = room.light.brightness_at(state.seconds);
            self.cache.animated_lights.extend(room.light.effect.map(|_| sector));
            level.walls_of(sector).for_each(|wall| state.walls[wall].textures_mut().for_each(dress));
        }
        level.rules.mover_groups[unit]
            .panels
            .iter()
            .for_each(|leaf| dress(&mut state.panels[leaf.id].texture));
    }

    fn teleport(&mut self, body: ThingId, to: Location, angle: Option<f64>) {
        let from = self.state.things[body].location;
        let to = Location { z: self.state.sectors[to.sector].floor.plane.at(to.at), ..to };
        // The rest of its way was never gone.
        self.game.triggers.queue.retain(|later| {
            later.by != body || !matches!(later.activation, Activation::Cross | Activation::Enter)
        });
        if body == self.game.player.thing {
            self.put_player(to, angle.unwrap_or(self.game.player.angle), self.game.player.pitch);
            self.output.events.push(Event::Teleport {});
        } else {
            let thing = &mut self.state.things[body];
            (thing.location, thing.draw_offset, thing.angle) =
                (to, Vector::zeros(), angle.unwrap_or(thing.angle));
            self.state.update_sector_lists(&self.level.geometry, &self.level.kinds, body);
        }
        self.output.sounds.extend([from, to].map(|spot| (Sound::Teleport, Some(spot))));
        let first = self.game.triggers.queue.len();
        self.enter(body, to.sector);
        self.game.triggers.queue.range_mut(first..).for_each(|arrival| arrival.is_teleport_arrival = true);
    }

    fn throw_switch(&mut self, site: TriggerSite, stays: bool) {
        if !self.game.triggers.pressed_switches.contains_key(&site) && self.flip(site) {
            self.output.sounds.push((Sound::Switch, None));
            self.game
                .triggers
                .pressed_switches
                .insert(site, if stays { u64::MAX } else { self.game.age + u64::from(TICKS_PER_SECOND) });
        }
    }

    /// Returns whether anything there is a switch.
    fn flip(&mut self, site: TriggerSite) -> bool {
        let flip = |skin: &mut WallTexture| {
            self.level.materials[skin.material].switch.inspect(|&other| skin.material = other).is_some()
        };
        match site {
            TriggerSite::Wall(wall) => {
                self.state.walls[wall].textures_mut().map(flip).filter(|&is_switch| is_switch).count() > 0
            }
            TriggerSite::Panel(panel) => flip(&mut self.state.panels[panel].texture),
            _ => false,
        }
    }
}
