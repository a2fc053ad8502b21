//! Warns about keys that the player cannot get, and exits that cannot be reached.
//!
//! The check simulates the map optimistically: any mover that has been started is assumed to clear the way,
//! and anything that can be seen can be shot. So whatever is reported is really out of reach, but a map that
//! passes may still be impossible to win.

use std::collections::BTreeSet;

use super::Checker;
use super::barriers::Barriers;
use super::flood::{Access, Flood};
use crate::level::{
    Action, Activation, IdVec, ItemId, KindId, Location, MoverGroupId, Scene, SectorId, TriggerId,
    TriggerSite,
};
use crate::map::{Code, Problem, did_you_mean};

/// The maximum number of rounds of exploring and firing triggers to simulate. A map with a longer chain of keys and
/// switches, each leading to the next, is assumed to be winnable.
const MAX_ROUNDS: usize = 200;

/// Everything that the player has achieved so far in the optimistic simulation.
struct Progress<'a> {
    scene: Scene<'a>,
    barriers: Barriers,
    /// The places that flood fills start from: the player's start, and the destinations of fired teleports.
    starts: Vec<Location>,
    has_item: IdVec<ItemId, bool>,
    /// For each group of sectors or panels that move as one, whether a trigger has started it.
    moving: IdVec<MoverGroupId, bool>,
    fired: IdVec<TriggerId, bool>,
    /// Whether the player has reached each trigger, with or without the key that it needs.
    reached: IdVec<TriggerId, bool>,
}

/// `forgotten` holds the triggers that are placed nowhere by mistake.
pub fn report(checker: &mut Checker, forgotten: &BTreeSet<TriggerId>) {
    let has_triggers = !checker.scene.level.rules.triggers.is_empty();
    if !has_triggers || (checker.is_disabled(Code::NoKey) && checker.is_disabled(Code::NoExit)) {
        return;
    }
    if let Some(progress) = Progress::simulate(checker.scene, forgotten) {
        report_missing_keys(checker, &progress);
        report_unreachable_exits(checker, &progress);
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

impl<'a> Progress<'a> {
    /// Simulates play in rounds until no more triggers fire, and returns what the player has achieved. Returns `None`
    /// if that takes more than `MAX_ROUNDS`.
    fn simulate(scene: Scene<'a>, forgotten: &BTreeSet<TriggerId>) -> Option<Self> {
        let rules = &scene.level.rules;
        let attached: BTreeSet<TriggerId> = rules.triggers_by_site.values().flatten().copied().collect();
        let mut progress = Self {
            scene,
            barriers: Barriers::find(scene),
            starts: vec![scene.level.start],
            has_item: rules.items.iter().map(|item| item.start > 0.0).collect(),
            moving: rules.mover_groups.iter().map(|_| false).collect(),
            fired: rules.triggers.iter().map(|_| false).collect(),
            // Any other trigger that is attached to nothing counts as reached, because a program may fire it.
            reached: rules
                .triggers
                .ids()
                .map(|id| !attached.contains(&id) && !forgotten.contains(&id))
                .collect(),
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
        let [walkable, visible] = [Access::Walk, Access::Sight].map(|access| {
            Flood { scene: self.scene, barriers: &self.barriers, moving: &self.moving, access }
                .fill(&self.starts)
        });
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
                    TriggerSite::Map => true,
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
                    Action::Teleport(destination, _) => self.starts.push(destination),
                    Action::Give(item, _) => self.has_item[item] = true,
                    _ => {}
                }
            }
        }
        any_fired
    }
}
