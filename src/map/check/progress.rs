//! Simulates play optimistically, to find everything that the player might achieve.
//!
//! Any mover that has been started is assumed to clear the way, anything that can be seen can be shot, and a condition
//! holds if any value that its variable might have satisfies it. So whatever the simulation misses is really out of
//! reach, but a map that passes may still be impossible to win.

use std::collections::BTreeSet;

use super::barriers::Barriers;
use super::flood::{Access, Flood};
use super::ranges::{Arrival, Range, max_firings, variable_ranges};
use crate::geometry::Segment;
use crate::level::{
    Action, Activation, Condition, IdVec, ItemId, KindId, Level, Location, MoverGroupId, Quantity, Rules,
    Scene, SectorId, SpawnId, TriggerId, TriggerSite, USE_REACH_METRES, VariableId,
};

/// The maximum number of rounds of exploring and firing triggers to simulate. A map with a longer chain of keys and
/// switches, each leading to the next, is assumed to be winnable.
const MAX_ROUNDS: usize = 200;

pub struct Progress<'a> {
    scene: Scene<'a>,
    arrival: &'a Arrival,
    barriers: Barriers,
    max_firings: IdVec<TriggerId, f64>,
    /// Whether leaps are tried, which they are once nothing more can be done without them.
    leaps: bool,
    /// The places that flood fills start from: the player's start, their dolls, and the destinations of fired teleports.
    starts: Vec<Location>,
    pub items: IdVec<ItemId, Range>,
    pub variables: IdVec<VariableId, Range>,
    /// How many things each entry of a `spawn` may have added.
    spawned: IdVec<SpawnId, f64>,
    /// For each group of sectors or panels that move as one, whether a trigger has started it.
    moving: IdVec<MoverGroupId, bool>,
    pub fired: IdVec<TriggerId, bool>,
    /// Whether the player has reached each trigger, with or without its key and its conditions.
    pub reached: IdVec<TriggerId, bool>,
}

/// Returns the triggers that something in the map can fire.
pub fn placed_triggers(rules: &Rules) -> BTreeSet<TriggerId> {
    let attached = rules.triggers_by_site.values().flatten().chain(&rules.watchers).copied();
    attached
        .chain(rules.triggers.iter().flat_map(|trigger| trigger.followers().chain(trigger.otherwise)))
        .collect()
}

impl<'a> Progress<'a> {
    /// Simulates play in rounds until no more triggers fire, and returns what the player has achieved. Returns `None`
    /// if that takes more than `MAX_ROUNDS`. `forgotten` holds the triggers that are placed nowhere by mistake.
    #[cfg(feature = "cli")]
    pub fn simulate(scene: Scene<'a>, arrival: &'a Arrival, forgotten: &BTreeSet<TriggerId>) -> Option<Self> {
        Self::simulate_until(scene, arrival, forgotten, |_| false)
    }

    /// Simulates play, but stops as soon as enough has been achieved.
    pub fn simulate_until(
        scene: Scene<'a>,
        arrival: &'a Arrival,
        forgotten: &BTreeSet<TriggerId>,
        is_enough: impl Fn(&Self) -> bool,
    ) -> Option<Self> {
        let rules = &scene.level.rules;
        let placed = placed_triggers(rules);
        // Any other trigger that is placed nowhere counts as reached, because a program may fire it.
        let is_reached = |id: TriggerId| !placed.contains(&id) && !forgotten.contains(&id);
        let things = scene.state.real_things().map(|id| &scene.state.things[id]);
        let dolls = things.filter(|thing| scene.level.kinds[thing.kind].is_doll).map(|thing| thing.location);
        let mut progress = Self {
            scene,
            arrival,
            barriers: Barriers::find(scene),
            max_firings: max_firings(rules),
            leaps: false,
            starts: std::iter::once(scene.level.start).chain(dolls).collect(),
            items: IdVec::default(),
            variables: IdVec::default(),
            spawned: rules.spawns.iter().map(|_| 0.0).collect(),
            moving: rules.mover_groups.iter().map(|_| false).collect(),
            fired: rules.triggers.iter().map(|_| false).collect(),
            reached: rules.triggers.ids().map(is_reached).collect(),
        };
        let is_over =
            |_| is_enough(&progress) || (!progress.advance() && std::mem::replace(&mut progress.leaps, true));
        (0..MAX_ROUNDS).any(is_over).then_some(progress)
    }

    pub fn range_of(&self, quantity: Quantity) -> Range {
        match quantity {
            Quantity::Variable(variable) => self.variables[variable],
            Quantity::Item(item) => self.items[item],
        }
    }

    pub fn may_hold(&self, condition: &Condition) -> bool {
        self.range_of(condition.quantity).may_satisfy(condition)
    }

    pub fn missing_key(&self, trigger: TriggerId) -> Option<ItemId> {
        self.scene.level.rules.triggers[trigger].missing_key(|key| self.items[key].max > 0.0)
    }

    /// Simulates one round, in which the player collects every item and fires every trigger within reach. Returns
    /// whether that may have opened anything new.
    fn advance(&mut self) -> bool {
        let flood = |access| Flood {
            scene: self.scene,
            barriers: &self.barriers,
            moving: &self.moving,
            access,
            leaps: self.leaps,
        };
        let walkable = flood(Access::Walk).fill(&self.starts);
        let visible = flood(Access::Sight).fill(&self.starts);
        self.apply_fired_triggers();
        let visible_kinds = self.collect_items(&walkable, &visible);
        self.reach_triggers(Access::Walk, &walkable, &visible_kinds);
        self.reach_switches(&walkable, &visible);
        self.reach_triggers(Access::Sight, &visible, &visible_kinds);
        self.fire_triggers()
    }

    /// Works out the ranges of the variables and the items from the start and from the triggers that have fired.
    fn apply_fired_triggers(&mut self) {
        let rules = &self.scene.level.rules;
        let fired = rules.triggers.ids().filter(|&id| self.fired[id]).collect::<Vec<_>>();
        let times_of = &self.max_firings;
        let actions = fired
            .iter()
            .flat_map(|&id| rules.triggers[id].actions.iter().map(move |action| (action, times_of[id])));
        self.variables = variable_ranges(rules, self.arrival, actions.clone());
        // Ammunition is spent, and health is lost, so any item may run out.
        let start_of = |id: ItemId| {
            let item = &rules.items[id];
            let is_unbounded = id == ItemId::HEALTH || self.arrival.may_bring(&item.name);
            Range { min: item.start.min(0.0), max: if is_unbounded { f64::INFINITY } else { item.start } }
        };
        self.items = rules.items.ids().map(start_of).collect();
        for (action, times) in actions {
            match *action {
                Action::Give(item, count) => self.items[item].add(count.max(0.0), times),
                Action::Spawn(spawn) => self.spawned[spawn] = times,
                _ => {}
            }
        }
    }

    /// Collects the pick-ups in walkable sectors, and whatever those and the visible creatures drop.
    /// Returns the kinds of all the visible things.
    fn collect_items(
        &mut self,
        walkable: &IdVec<SectorId, bool>,
        visible: &IdVec<SectorId, bool>,
    ) -> BTreeSet<KindId> {
        let Scene { level, state } = self.scene;
        // A conveyor may bring a thing from anywhere.
        let is_conveyor = |sector: SectorId| state.sectors[sector].motion.is_some();
        let placed = state.real_things().map(|id| &state.things[id]).map(|thing| {
            (
                thing.kind,
                thing.location.sector,
                thing.sectors.iter().any(|&sector| walkable[sector] || is_conveyor(sector)),
                1.0,
            )
        });
        let spawned = level.rules.spawns.iter().zip(self.spawned.iter()).filter(|(_, count)| **count > 0.0);
        // A spawned thing is taken to be within reach if it is in sight, because it may reach over from another sector.
        let spawned = spawned.map(|(spawn, &count)| (spawn.kind, spawn.location.sector, true, count));
        let mut visible_kinds = BTreeSet::new();
        for (kind, _, is_taken, count) in placed
            .chain(spawned)
            .filter(|thing| visible[thing.1] || is_conveyor(thing.1) || self.has_moved(thing.1))
            .collect::<Vec<_>>()
        {
            visible_kinds.insert(kind);
            let dropped = level.kinds[kind].drops.filter(|_| is_taken || level.kinds[kind].is_creature);
            for gift in
                is_taken.then_some(kind).into_iter().chain(dropped).flat_map(|kind| &level.kinds[kind].gives)
            {
                self.items[gift.item].add(gift.count.max(0.0), count);
            }
        }
        visible_kinds
    }

    /// Marks the triggers in or beside the `accessible` sectors as reached. Triggers that fire on a shot or
    /// on a thing's removal need only `Access::Sight`; the others need `Access::Walk`.
    fn reach_triggers(
        &mut self,
        access: Access,
        accessible: &IdVec<SectorId, bool>,
        visible_kinds: &BTreeSet<KindId>,
    ) {
        let Scene { level, state } = self.scene;
        let is_within_reach = |sector: SectorId| {
            let mut openings = level.walls_of(sector).flat_map(|wall| &level.walls[wall].openings);
            accessible[sector] || openings.any(|opening| accessible[opening.sector])
        };
        let panels: BTreeSet<_> = level
            .sectors
            .ids()
            .filter(|&sector| is_within_reach(sector) && !state.sectors[sector].panels.is_empty())
            .flat_map(|sector| state.sectors[sector].panels.iter().copied())
            .collect();
        let pieces = level
            .sectors
            .ids()
            .filter(|&sector| accessible[sector])
            .filter_map(|sector| level.sectors[sector].piece.as_ref());
        let slabs_underfoot: BTreeSet<_> = pieces.flat_map(|piece| &piece.floors).collect();
        let walls_in_sight =
            level.rules.slabs_behind.iter().filter(|&(&wall, _)| accessible[level.sector_of(wall)]);
        let slabs_in_sight: BTreeSet<_> = walls_in_sight.flat_map(|(_, slabs)| slabs).collect();
        for (&site, ids) in &level.rules.triggers_by_site {
            for &id in ids {
                let activation = level.rules.triggers[id].activation;
                let needed_access = match activation {
                    Some(Activation::Shoot | Activation::Gone) => Access::Sight,
                    _ => Access::Walk,
                };
                if needed_access != access {
                    continue;
                }
                self.reached[id] |= match site {
                    TriggerSite::Map | TriggerSite::Program => true,
                    TriggerSite::Wall(wall) => accessible[level.sector_of(wall)],
                    TriggerSite::Sector(sector) if activation == Some(Activation::Enter) => {
                        level.pieces_of(sector).any(|piece| accessible[piece])
                    }
                    TriggerSite::Sector(sector) => level.pieces_of(sector).any(is_within_reach),
                    TriggerSite::Slab(slab) => {
                        slabs_underfoot.contains(&slab)
                            || (activation != Some(Activation::Enter) && slabs_in_sight.contains(&slab))
                    }
                    TriggerSite::Panel(panel) => panels.contains(&panel),
                    TriggerSite::Thing(thing) => {
                        let sector = state.things[thing].location.sector;
                        is_within_reach(sector)
                            || (activation == Some(Activation::Gone) && self.has_moved(sector))
                    }
                    TriggerSite::Spawn(spawn) => {
                        self.spawned[spawn] > 0.0
                            && is_within_reach(level.rules.spawns[spawn].location.sector)
                    }
                    TriggerSite::Last(kind) => visible_kinds.contains(&kind),
                };
            }
        }
    }

    /// Returns whether a sector has been started, and so may have crushed what is in it.
    fn has_moved(&self, sector: SectorId) -> bool {
        self.scene.level.sectors[sector].mover_group.is_some_and(|group| self.moving[group])
    }

    /// Marks the switches as reached that are in sight and near a walkable sector, such as those in niches.
    fn reach_switches(&mut self, walkable: &IdVec<SectorId, bool>, visible: &IdVec<SectorId, bool>) {
        let rules = &self.scene.level.rules;
        for (&site, ids) in &rules.triggers_by_site {
            let TriggerSite::Wall(wall) = site else { continue };
            for &id in ids.iter().filter(|&&id| rules.triggers[id].activation == Some(Activation::Use)) {
                let level = self.scene.level;
                self.reached[id] = self.reached[id]
                    || (visible[level.sector_of(wall)]
                        && is_near(
                            level,
                            walkable,
                            level.walls[wall].curve.chord(),
                            USE_REACH_METRES * level.scale,
                        ));
            }
        }
    }

    /// Fires each reached trigger that can act and has not yet. Returns whether any fired, or any more were reached.
    fn fire_triggers(&mut self) -> bool {
        let triggers = &self.scene.level.rules.triggers;
        let mut has_advanced = false;
        for (id, trigger) in triggers.ids().zip(triggers.iter()) {
            self.reached[id] |= !trigger.watched.is_empty()
                && trigger.watched.iter().all(|condition| self.may_hold(condition));
            if !self.reached[id] {
                continue;
            }
            if let Some(otherwise) = trigger.otherwise.filter(|&otherwise| !self.reached[otherwise]) {
                self.reached[otherwise] = true;
                has_advanced = true;
            }
            let may_act = trigger.conditions.iter().all(|condition| self.may_hold(condition));
            if self.fired[id] || !may_act || self.missing_key(id).is_some() {
                continue;
            }
            self.fired[id] = true;
            has_advanced = true;
            trigger.followers().for_each(|follower| self.reached[follower] = true);
            for action in &trigger.actions {
                match *action {
                    Action::Move(group, _) => self.moving[group] = true,
                    Action::Teleport(destination, _) => self.starts.push(destination),
                    _ => {}
                }
            }
        }
        has_advanced
    }
}

/// Returns whether a wall of any of some sectors is within a distance of a segment, as seen from above.
fn is_near(level: &Level, sectors: &IdVec<SectorId, bool>, segment: Segment, distance: f64) -> bool {
    let nearby =
        level.sector_bvh.intersecting(segment.bounds().expanded(distance)).map(|item| SectorId(item as u32));
    nearby
        .filter(|&sector| sectors[sector])
        .any(|sector| level.walls_near(sector, segment, distance).next().is_some())
}
