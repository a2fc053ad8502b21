//! Warns about triggers that do nothing, keys that the player cannot get, and exits that cannot be reached or
//! that lead to a missing map.
//!
//! The check simulates the map optimistically: any mover that has been started is assumed to clear the way,
//! and anything that can be seen can be shot. So whatever is reported is really out of reach, but a map that
//! passes may still be impossible to win.

use std::collections::{BTreeMap, BTreeSet};

use super::Checker;
use crate::level::{
    Action, Activation, IdVec, ItemId, JUMP_METRES, KindId, MoverGroupId, Opening, Scene, SectorId,
    TriggerId, TriggerSite, Wall,
};
use crate::map::load::check_next_map;
use crate::map::{Code, Problem, did_you_mean, limits};
use crate::query::Cylinder;

/// The maximum number of rounds of exploring and firing triggers to simulate. A map with a longer chain of keys and
/// switches, each leading to the next, is assumed to be winnable.
const MAX_ROUNDS: usize = 200;

/// Everything that the player has achieved so far in the optimistic simulation.
struct Progress<'a> {
    scene: Scene<'a>,
    /// The sectors that flood fills start from: the player's start, and the destinations of fired teleports.
    starts: Vec<SectorId>,
    has_item: IdVec<ItemId, bool>,
    /// For each group of sectors or panels that move as one, whether a trigger has started it.
    moving: IdVec<MoverGroupId, bool>,
    fired: IdVec<TriggerId, bool>,
    /// Whether the player has reached each trigger, with or without the key that it needs.
    reached: IdVec<TriggerId, bool>,
}

/// How a flood fill passes through portals.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    /// On foot, including by crouching and jumping.
    Walk,
    /// By sight or by a shot, through a gap of any height.
    Sight,
}

pub fn report(checker: &mut Checker) {
    report_empty_triggers(checker);
    report_next_maps(checker);
    let has_triggers = !checker.scene.level.rules.triggers.is_empty();
    if !has_triggers || (checker.is_disabled(Code::NoKey) && checker.is_disabled(Code::NoExit)) {
        return;
    }
    if let Some(progress) = Progress::simulate(checker.scene) {
        report_missing_keys(checker, &progress);
        report_unreachable_exits(checker, &progress);
    }
}

/// Reports triggers without actions. Named triggers are exempt, since a program can react to their events.
fn report_empty_triggers(checker: &mut Checker) {
    let triggers = &checker.scene.level.rules.triggers;
    for id in triggers.ids().filter(|&id| triggers[id].actions.is_empty() && triggers[id].name.is_none()) {
        let message = "this trigger has no target, and does nothing";
        let help = "give it something to do, such as \"open\", \"move\" or \"message\"";
        checker.report(Problem::new(Code::NoTarget, checker.origins.triggers[id].clone(), message, help));
    }
}

/// Reports triggers that the player can reach but cannot fire, for lack of a key.
fn report_missing_keys(checker: &mut Checker, progress: &Progress) {
    let level = checker.scene.level;
    let rules = &level.rules;
    let from_pick_ups = level.kinds.iter().flat_map(|kind| kind.gives.iter().map(|gift| gift.item));
    let actions = rules.triggers.iter().flat_map(|trigger| &trigger.actions);
    let from_triggers =
        actions.filter_map(|action| if let Action::Give(item, _) = action { Some(*item) } else { None });
    let given: BTreeSet<ItemId> = from_pick_ups.chain(from_triggers).collect();
    for id in rules.triggers.ids().filter(|&id| progress.reached[id] && !progress.fired[id]) {
        let key = rules.triggers[id].keys[0];
        let name = &rules.items[key].name;
        let help = if given.contains(&key) {
            "all that gives it lies out of reach, or behind this".to_owned()
        } else if given.is_empty() {
            "add a thing that gives it".to_owned()
        } else {
            let others = given.iter().map(|&item| &*rules.items[item].name);
            format!("nothing in the map gives it; {}", did_you_mean(name, others))
        };
        let path = checker.origins.triggers[id].clone().key("key");
        checker.report(Problem::new(Code::NoKey, path, format!("the player cannot get {name:?}"), help));
    }
}

fn report_unreachable_exits(checker: &mut Checker, progress: &Progress) {
    let triggers = &checker.scene.level.rules.triggers;
    let is_exit = |id: TriggerId| triggers[id].actions.iter().any(|action| matches!(action, Action::Exit(_)));
    for id in triggers.ids().filter(|&id| is_exit(id) && !progress.fired[id]) {
        let path = checker.origins.triggers[id].clone().key("exit");
        let help = "look for a key, a switch or a step on the way to it";
        checker.report(Problem::new(Code::NoExit, path, "the player cannot reach this exit", help));
    }
}

/// Reports exits whose next map is missing or is outside the folder, once for each map name.
fn report_next_maps(checker: &mut Checker) {
    let triggers = &checker.scene.level.rules.triggers;
    let mut first_exit_to = BTreeMap::new();
    for id in triggers.ids() {
        for action in &triggers[id].actions {
            if let Action::Exit(Some(name)) = action {
                first_exit_to.entry(name).or_insert(id);
            }
        }
    }
    for (name, id) in first_exit_to.into_iter().take(limits::MAX_PROBLEMS) {
        let place = checker.origins.triggers[id].clone().key("exit");
        if let Some(warning) = check_next_map(checker.source, name, place) {
            checker.report(warning);
        }
    }
}

impl<'a> Progress<'a> {
    /// Simulates play in rounds until no more triggers fire, and returns what the player has achieved. Returns `None`
    /// if that takes more than `MAX_ROUNDS`.
    fn simulate(scene: Scene<'a>) -> Option<Self> {
        let rules = &scene.level.rules;
        let attached: BTreeSet<TriggerId> = rules.triggers_by_site.values().flatten().copied().collect();
        let mut progress = Self {
            scene,
            starts: vec![scene.level.start.sector],
            has_item: rules.items.iter().map(|item| item.start > 0.0).collect(),
            moving: rules.mover_groups.iter().map(|_| false).collect(),
            fired: rules.triggers.iter().map(|_| false).collect(),
            // A trigger that is attached to nothing counts as reached, because a program may fire it.
            reached: rules.triggers.ids().map(|id| !attached.contains(&id)).collect(),
        };
        for _ in 0..MAX_ROUNDS {
            if !progress.advance() {
                return Some(progress);
            }
        }
        None
    }

    /// Simulates one round, in which the player collects every item and fires every trigger within reach. Returns
    /// whether any more triggers fired.
    fn advance(&mut self) -> bool {
        let walkable = self.flood_fill(Access::Walk);
        let visible = self.flood_fill(Access::Sight);
        let visible_kinds = self.collect_items(&walkable, &visible);
        self.reach_triggers(Access::Walk, &walkable, &visible_kinds);
        self.reach_triggers(Access::Sight, &visible, &visible_kinds);
        self.fire_triggers()
    }

    /// Collects the pick-ups in walkable sectors, and whatever those and the visible creatures drop.
    /// Returns the kinds of all the visible things.
    fn collect_items(
        &mut self,
        walkable: &IdVec<SectorId, bool>,
        visible: &IdVec<SectorId, bool>,
    ) -> BTreeSet<KindId> {
        let Scene { level, state } = self.scene;
        let mut visible_kinds = BTreeSet::new();
        for thing in state.things.iter().filter(|thing| visible[thing.location.sector]) {
            let kind = &level.kinds[thing.kind];
            visible_kinds.insert(thing.kind);
            let is_taken = thing.sectors.iter().any(|&sector| walkable[sector]);
            if is_taken {
                self.pick_up(thing.kind);
            }
            if let Some(dropped) = kind.drops
                && (is_taken || kind.is_creature)
            {
                self.pick_up(dropped);
            }
        }
        visible_kinds
    }

    fn pick_up(&mut self, kind: KindId) {
        for gift in &self.scene.level.kinds[kind].gives {
            self.has_item[gift.item] = true;
        }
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
                    TriggerSite::Map => true,
                    TriggerSite::Wall(wall) => accessible[level.sector_of(wall)],
                    TriggerSite::Sector(sector) if activation == Some(Activation::Enter) => {
                        accessible[sector]
                    }
                    TriggerSite::Sector(sector) => is_within_reach(sector),
                    TriggerSite::Panel(panel) => panels.contains(&panel),
                    TriggerSite::Thing(thing) => is_within_reach(state.things[thing].location.sector),
                    TriggerSite::Last(kind) => visible_kinds.contains(&kind),
                };
            }
        }
    }

    /// Fires each reached trigger that is unlocked and has not fired yet. Returns whether there were any.
    fn fire_triggers(&mut self) -> bool {
        let triggers = &self.scene.level.rules.triggers;
        let mut any_fired = false;
        for (id, trigger) in triggers.ids().zip(triggers.iter()) {
            let is_unlocked = trigger.keys.is_empty() || trigger.keys.iter().any(|&key| self.has_item[key]);
            if !self.reached[id] || self.fired[id] || !is_unlocked {
                continue;
            }
            self.fired[id] = true;
            any_fired = true;
            for action in &trigger.actions {
                match *action {
                    Action::Move(group, _) => self.moving[group] = true,
                    Action::Teleport(destination, _) => self.starts.push(destination.sector),
                    Action::Give(item, _) => self.has_item[item] = true,
                    _ => {}
                }
            }
        }
        any_fired
    }

    /// Returns, for each sector, whether the player can walk into it or see into it, according to `access`.
    fn flood_fill(&self, access: Access) -> IdVec<SectorId, bool> {
        let Scene { level, state } = self.scene;
        // This body is as low as a crouching player, and climbs as high as a jumping one.
        let body = Cylinder {
            height: level.body.height / 2.0,
            step: level.body.step + JUMP_METRES * level.scale,
            ..Cylinder::of(&level.body)
        };
        let can_pass = |sector: SectorId, wall: &Wall, opening: &Opening| {
            let moves = [sector, opening.sector]
                .iter()
                .any(|&side| level.sectors[side].mover_group.is_some_and(|group| self.moving[group]));
            let fits = [0.0, 0.5, 1.0].map(|fraction| wall.curve.at(fraction)).into_iter().any(|point| {
                let heights = state.opening_heights(sector, opening, point);
                match access {
                    Access::Walk => {
                        body.fits(state.sectors[sector].floor.plane.at(point), heights, level.tolerance())
                    }
                    Access::Sight => heights.height() > 0.0,
                }
            });
            let is_blocked = access == Access::Walk && opening.blocks;
            (moves || fits) && !is_blocked && opening.door.is_none_or(|door| self.moving[door])
        };
        let mut visited: IdVec<SectorId, bool> = level.sectors.iter().map(|_| false).collect();
        let mut pending = self.starts.clone();
        while let Some(sector) = pending.pop() {
            if visited[sector] {
                continue;
            }
            visited[sector] = true;
            for wall in level.walls_of(sector).map(|wall| &level.walls[wall]) {
                for opening in &wall.openings {
                    if !visited[opening.sector] && can_pass(sector, wall, opening) {
                        pending.push(opening.sector);
                    }
                }
            }
        }
        visited
    }
}
