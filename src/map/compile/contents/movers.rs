//! Gives doors, lifts and push walls their default moves, and the built-in triggers that start those moves.

use std::collections::BTreeMap;

use super::LevelBuilder;
use crate::level::{
    Action, Activation, HeightReference, Move, MoverGroup, MoverGroupId, MovingPart, TargetHeight, Trigger,
    TriggerSite, WhenBlocked, ticks_in,
};
use crate::map::compile::document_keys::{target_height, when_blocked};
use crate::map::document::{Drive, Flag, Lift, Several};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem};

const WAIT_SECONDS: f64 = 4.0;
const LIFT_METRES_PER_SECOND: f64 = 2.0;

impl LevelBuilder<'_, '_> {
    /// Sets the move that a door, lift or push wall makes when it opens, taking whatever `keys` leaves out from
    /// `defaults`. Unless it is `remote`, it also gets a trigger for each of the `activations`, which may run an
    /// `extra_action` too.
    pub fn make_mover(
        &mut self,
        mover_group: MoverGroupId,
        keys: &Drive,
        defaults: Move,
        activations: &[Activation],
        extra_action: Option<Action>,
        path: KeyPath,
    ) {
        let is_remote = keys.remote == Some(true);
        let stays = keys.stays.unwrap_or(
            keys.wait.is_none()
                && (defaults.wait.is_none() || (is_remote && defaults.part != MovingPart::Floor)),
        );
        let wait = (!stays).then(|| ticks_in(keys.wait.unwrap_or(WAIT_SECONDS)));
        let plan = Move {
            speed: keys.speed.unwrap_or(defaults.speed * self.context.scale),
            wait,
            blocked: keys.blocked.map_or(defaults.blocked, when_blocked),
            ..defaults
        };
        let MoverGroup { sectors, prisms, is_slab, panels, default_move, .. } =
            &mut self.rules.mover_groups[mover_group];
        *default_move = Some(plan);
        let sites: Vec<TriggerSite> = if *is_slab {
            vec![TriggerSite::Slab(prisms[0])]
        } else {
            let written = sectors.iter().filter(|&&sector| self.geometry.sectors[sector].whole == sector);
            written
                .map(|&sector| TriggerSite::Sector(sector))
                .chain(panels.iter().map(|panel| TriggerSite::Panel(panel.id)))
                .collect()
        };
        self.origins.movers.insert(mover_group, path.clone());
        if is_remote {
            return;
        }
        for &activation in activations {
            let trigger = Trigger {
                activation: Some(activation),
                by_player: true,
                by_creatures: keys.key.is_none() && extra_action.is_none() && defaults.wait.is_some(),
                hint: keys.hint.clone(),
                keys: self.key_items(Several::of(&keys.key)),
                actions: [Action::Move(mover_group, plan)].into_iter().chain(extra_action.clone()).collect(),
                ..Trigger::default()
            };
            let trigger = self.add_trigger(trigger, path.clone());
            for &site in &sites {
                self.attach(site, trigger);
            }
        }
    }

    pub fn new_secret(&mut self) -> Action {
        self.rules.secrets += 1;
        Action::Secret(self.rules.secrets as u32 - 1)
    }

    /// Sets up the sectors that are doors or lifts.
    pub fn add_sector_movers(&mut self) -> Result<(), LimitExceeded> {
        let mut first_of_group = BTreeMap::new();
        for sector in self.written_sectors() {
            let draft = self.draft_of(sector);
            let door = Flag::details(&draft.keys.door);
            let lift = Flag::details(&draft.keys.lift);
            let report = |key, message, help| {
                self.context.report(Problem::new(Code::BadValue, draft.path().key(key), message, help))
            };
            if door.is_none() && lift.is_none() {
                continue;
            }
            let first = draft.group.map(|group| *first_of_group.entry(group).or_insert(draft.keys));
            match (door, lift) {
                _ if first.is_some_and(|first| {
                    (&first.door, &first.lift) != (&draft.keys.door, &draft.keys.lift)
                }) =>
                {
                    report(
                        "group",
                        "another sector of this group is a different door or lift",
                        "a group moves as one: give them the same keys, or write those on one alone",
                    )
                }
                (Some(_), Some(_)) => report(
                    "lift",
                    "a sector cannot be both a door and a lift",
                    "move one of the two with a trigger",
                ),
                (Some(door), _) if door.slides == Some(true) => report(
                    "door",
                    "a sector that is a door can only rise",
                    "for one that slides, put \"door\" on an opening or a panel",
                ),
                (Some(door), _) => self.make_sector_door(sector, &door, draft.path().key("door"))?,
                (_, Some(lift)) => {
                    let mover_group = self.mover_group_of(sector);
                    self.make_lift(mover_group, &lift, draft.path().key("lift"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn make_lift(&mut self, mover_group: MoverGroupId, lift: &Lift, path: KeyPath) {
        let MoverGroup { neighbours, centre, default_move: None, .. } = &self.rules.mover_groups[mover_group]
        else {
            return;
        };
        let is_lowest = neighbours.iter().all(|&(other, at)| {
            self.state.sectors[other].floor.plane.at(at) >= centre.z - self.context.tolerance
        });
        let other_end = if is_lowest { HeightReference::HighestFloor } else { HeightReference::LowestFloor };
        let z_offset = self.context.placement_at(&path).z_offset;
        let to = lift.to.as_ref().map_or(TargetHeight(other_end, 0.0), |to| target_height(to, z_offset));
        self.make_mover(
            mover_group,
            &lift.drive,
            default_move(MovingPart::Floor, to, centre.z, LIFT_METRES_PER_SECOND),
            &[Activation::Use, Activation::Enter],
            None,
            path,
        );
    }
}

/// Returns the default settings of a door or a lift. `speed` is in metres per second, and `make_mover` converts it.
pub fn default_move(part: MovingPart, to: TargetHeight, rest: f64, speed: f64) -> Move {
    let wait = Some(ticks_in(WAIT_SECONDS));
    Move {
        part,
        to,
        back: TargetHeight(HeightReference::Zero, rest),
        speed,
        wait,
        forever: false,
        blocked: WhenBlocked::Reopen,
        is_paired: false,
        direction: 0,
        interrupts: true,
    }
}

/// Returns the keys of a mover that the HUD must not give away, unless the author has written a hint for it.
pub fn without_hint(keys: &Drive) -> Drive {
    Drive { hint: Some(keys.hint.clone().unwrap_or_default()), ..keys.clone() }
}
