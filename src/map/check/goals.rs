//! Triggers that do nothing, keys that cannot be had, and exits that cannot be reached or lead nowhere.
//!
//! It plays the map in the most hopeful way: whatever has been set moving is taken to clear the way, and whatever
//! can be seen can be shot. So what it reports is really out of reach, and not all that it passes can be won.

use std::collections::{BTreeMap, BTreeSet};

use super::Checker;
use crate::game::rules::{Cylinder, JUMP_METRES};
use crate::level::{
    Action, Activation, IdVec, ItemId, KindId, MoverGroupId, Opening, SectorId, TriggerId, TriggerSite, Wall,
};
use crate::map::load::why_no_next_map;
use crate::map::{Code, Problem, did_you_mean, limits};
use crate::query::Scene;

/// After so many keys and switches, each of which led to the next, it gives the map the benefit of the doubt.
const MOST_ROUNDS: usize = 200;

struct Progress<'a> {
    scene: Scene<'a>,
    starts: Vec<SectorId>,
    had: IdVec<ItemId, bool>,
    moving: IdVec<MoverGroupId, bool>,
    fired: IdVec<TriggerId, bool>,
    /// It has come to these, with or without their keys.
    tried: IdVec<TriggerId, bool>,
}

pub fn report(checker: &mut Checker) {
    let scene = checker.scene;
    let origins = checker.origins;
    let rules = &scene.level.rules;
    let hooked: BTreeSet<TriggerId> = rules.triggers_by_site.values().flatten().copied().collect();
    for id in rules
        .triggers
        .ids()
        .filter(|&id| rules.triggers[id].actions.is_empty() && rules.triggers[id].name.is_none())
    {
        let help = "give it something to do, such as \"open\", \"move\" or \"message\"";
        checker.report(Problem::new(
            Code::NoTarget,
            origins.triggers[id].clone(),
            "this trigger has no target, and does nothing",
            help,
        ));
    }
    report_next_maps(checker);
    if rules.triggers.is_empty() || (checker.is_off(Code::NoKey) && checker.is_off(Code::NoExit)) {
        return;
    }
    let Some(progress) = Progress::play(scene, &hooked) else { return };
    let is_exit =
        |&id: &TriggerId| rules.triggers[id].actions.iter().any(|action| matches!(action, Action::Exit(_)));
    let given: BTreeSet<ItemId> = scene
        .level
        .kinds
        .iter()
        .flat_map(|kind| kind.gives.iter().map(|gift| gift.0))
        .chain(
            rules
                .triggers
                .iter()
                .flat_map(|trigger| &trigger.actions)
                .filter_map(|action| if let Action::Give(item, _) = action { Some(*item) } else { None }),
        )
        .collect();
    for id in rules.triggers.ids().filter(|&id| progress.tried[id] && !progress.fired[id]) {
        let key = rules.triggers[id].keys[0];
        let name = &rules.items[key].name;
        let help = if given.contains(&key) {
            "all that gives it lies out of reach, or behind this".to_owned()
        } else {
            let others = given.iter().map(|&item| &*rules.items[item].name);
            if given.is_empty() {
                "add a thing that gives it".to_owned()
            } else {
                format!("nothing in the map gives it; {}", did_you_mean(name, others))
            }
        };
        checker.report(Problem::new(
            Code::NoKey,
            origins.triggers[id].clone().key("key"),
            format!("the player cannot get {name:?}"),
            help,
        ));
    }
    for id in rules.triggers.ids().filter(is_exit).filter(|&id| !progress.fired[id]) {
        let help = "look for a key, a switch or a step on the way to it";
        checker.report(Problem::new(
            Code::NoExit,
            origins.triggers[id].clone().key("exit"),
            "the player cannot reach this exit",
            help,
        ));
    }
}

fn report_next_maps(checker: &mut Checker) {
    let (triggers, Some(path)) = (&checker.scene.level.rules.triggers, &checker.source.path) else { return };
    let mut first_to = BTreeMap::new();
    for id in triggers.ids() {
        for action in &triggers[id].actions {
            if let Action::Exit(Some(name)) = action {
                first_to.entry(name).or_insert(id);
            }
        }
    }
    for (name, id) in first_to.into_iter().take(limits::PROBLEMS) {
        if let Some((message, help)) = why_no_next_map(path, name) {
            checker.report(Problem::new(
                Code::NoExit,
                checker.origins.triggers[id].clone().key("exit"),
                message,
                help,
            ));
        }
    }
}

impl<'a> Progress<'a> {
    fn play(scene: Scene<'a>, hooked: &BTreeSet<TriggerId>) -> Option<Self> {
        let rules = &scene.level.rules;
        let mut progress = Self {
            scene,
            starts: vec![scene.level.start.sector],
            had: rules.items.iter().map(|item| item.start > 0.0).collect(),
            moving: rules.mover_groups.iter().map(|_| false).collect(),
            fired: rules.triggers.iter().map(|_| false).collect(),
            // A program may set off those that are hooked to nothing.
            tried: rules.triggers.ids().map(|id| !hooked.contains(&id)).collect(),
        };
        (0..MOST_ROUNDS).any(|_| !progress.advance()).then_some(progress)
    }

    /// Returns whether any more triggers went off.
    fn advance(&mut self) -> bool {
        let Scene { level, state } = self.scene;
        let walked = self.flood(true);
        let seen = self.flood(false);
        let beside = |reached: &IdVec<SectorId, bool>, sector: SectorId| {
            reached[sector]
                || level
                    .walls_of(sector)
                    .flat_map(|wall| &level.walls[wall].openings)
                    .any(|way| reached[way.sector])
        };
        let mut in_sight = BTreeSet::<KindId>::new();
        for thing in state.things.iter().filter(|thing| seen[thing.location.sector]) {
            let kind = &level.kinds[thing.kind];
            in_sight.insert(thing.kind);
            let is_taken = thing.sectors.iter().any(|&sector| walked[sector]);
            let kinds = is_taken
                .then_some(thing.kind)
                .into_iter()
                .chain(kind.drops.filter(|_| is_taken || kind.is_creature));
            kinds.flat_map(|kind| &level.kinds[kind].gives).for_each(|gift| self.had[gift.0] = true);
        }
        for (reached, is_shot) in [(&walked, false), (&seen, true)] {
            let panels: BTreeSet<_> = level
                .sectors
                .ids()
                .filter(|&sector| beside(reached, sector) && !state.sectors[sector].panels.is_empty())
                .flat_map(|sector| state.sectors[sector].panels.iter().copied())
                .collect();
            for (&site, id) in level
                .rules
                .triggers_by_site
                .iter()
                .flat_map(|(site, ids)| ids.iter().map(move |&id| (site, id)))
            {
                let on = level.rules.triggers[id].activation;
                self.tried[id] |= matches!(on, Some(Activation::Shoot | Activation::Gone)) == is_shot
                    && match site {
                        TriggerSite::Map => true,
                        TriggerSite::Wall(wall) => reached[level.sector_of(wall)],
                        TriggerSite::Sector(sector) => {
                            if on == Some(Activation::Enter) {
                                reached[sector]
                            } else {
                                beside(reached, sector)
                            }
                        }
                        TriggerSite::Panel(panel) => panels.contains(&panel),
                        TriggerSite::Thing(thing) => beside(reached, state.things[thing].location.sector),
                        TriggerSite::Last(kind) => in_sight.contains(&kind),
                    };
            }
        }
        let mut is_further = false;
        for (id, trigger) in level.rules.triggers.ids().zip(level.rules.triggers.iter()) {
            if !self.tried[id]
                || self.fired[id]
                || (!trigger.keys.is_empty() && !trigger.keys.iter().any(|&key| self.had[key]))
            {
                continue;
            }
            (self.fired[id], is_further) = (true, true);
            for action in &trigger.actions {
                match *action {
                    Action::Move(unit, _) => self.moving[unit] = true,
                    Action::Teleport(spot, _) => self.starts.push(spot.sector),
                    Action::Give(item, _) => self.had[item] = true,
                    _ => {}
                }
            }
        }
        is_further
    }

    /// The sectors that the player can get into, crouching and jumping; or see into.
    fn flood(&self, on_foot: bool) -> IdVec<SectorId, bool> {
        let Scene { level, state } = self.scene;
        let shape = Cylinder {
            height: level.body.height / 2.0,
            step: level.body.step + JUMP_METRES * level.scale,
            ..Cylinder::of(&level.body)
        };
        let admits = |sector: SectorId, wall: &Wall, way: &Opening| {
            let moves = [sector, way.sector]
                .iter()
                .any(|&side| level.sectors[side].mover_group.is_some_and(|unit| self.moving[unit]));
            let fits = [0.0, 0.5, 1.0].map(|fraction| wall.curve.at(fraction)).into_iter().any(|point| {
                let gap = state.opening_heights(sector, way, point);
                if on_foot {
                    shape.fits(state.sectors[sector].floor.plane.at(point), gap, level.tolerance())
                } else {
                    gap.height() > 0.0
                }
            });
            (moves || fits) && !(on_foot && way.blocks) && way.door.is_none_or(|door| self.moving[door])
        };
        let (mut reached, mut pending): (IdVec<SectorId, bool>, _) =
            (level.sectors.iter().map(|_| false).collect(), self.starts.clone());
        while let Some(sector) = pending.pop() {
            if !std::mem::replace(&mut reached[sector], true) {
                for wall in level.walls_of(sector).map(|wall| &level.walls[wall]) {
                    pending.extend(
                        wall.openings
                            .iter()
                            .filter(|way| !reached[way.sector] && admits(sector, wall, way))
                            .map(|way| way.sector),
                    );
                }
            }
        }
        reached
    }
}
