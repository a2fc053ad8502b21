//! Doors, lifts and push walls each have a move of their own, and come with the triggers that start it.

use std::collections::BTreeMap;

use super::LevelBuilder;
use crate::level::{
    Action, Activation, HeightReference, Move, MoverGroup, MoverGroupId, MovingPart, SectorId, TargetHeight,
    Trigger, TriggerSite, WhenBlocked, ticks_in,
};
use crate::map::compile::document_keys::{target_height, when_blocked};
use crate::map::document::{Drive, Flag, Lift, Several};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, KeyPath, Problem};

const WAIT_SECONDS: f64 = 4.0;
const LIFT_METRES_PER_SECOND: f64 = 2.0;

impl LevelBuilder<'_, '_> {
    /// Gives a unit its own move, by the keys where they are given and else by `usual`; and unless it is remote,
    /// a trigger for each of these ways to start it.
    pub fn drive(
        &mut self,
        unit: MoverGroupId,
        keys: &Drive,
        usual: Move,
        ways: &[Activation],
        also: Option<Action>,
        path: KeyPath,
    ) {
        let is_remote = keys.remote == Some(true);
        let stays = keys.stays.unwrap_or(
            keys.wait.is_none() && (usual.wait.is_none() || (is_remote && usual.part != MovingPart::Floor)),
        );
        let wait = (!stays).then(|| ticks_in(keys.wait.unwrap_or(WAIT_SECONDS)));
        let own = Move {
            speed: keys.speed.unwrap_or(usual.speed * self.context.scale),
            wait,
            blocked: keys.blocked.map_or(usual.blocked, when_blocked),
            ..usual
        };
        let MoverGroup { sectors, panels: leaves, default_move: slot, .. } =
            &mut self.rules.mover_groups[unit];
        *slot = Some(own);
        let sites: Vec<TriggerSite> = sectors
            .iter()
            .map(|&sector| TriggerSite::Sector(sector))
            .chain(leaves.iter().map(|leaf| TriggerSite::Panel(leaf.id)))
            .collect();
        for &on in ways.iter().filter(|_| !is_remote) {
            let trigger = Trigger {
                activation: Some(on),
                by_player: true,
                by_creatures: keys.key.is_none() && also.is_none() && usual.wait.is_some(),
                keys: self.keys(Several::of(&keys.key)),
                actions: [Action::Move(unit, own)].into_iter().chain(also.clone()).collect(),
                ..Trigger::default()
            };
            let trigger = self.add_trigger(trigger, path.clone());
            sites.iter().for_each(|&site| self.hook(site, trigger));
        }
    }

    pub fn secret(&mut self) -> Action {
        self.rules.secrets += 1;
        Action::Secret(self.rules.secrets as u32 - 1)
    }

    /// Those that are doors or lifts.
    pub fn drive_sectors(&mut self) -> Result<(), LimitExceeded> {
        let mut first_of_group = BTreeMap::new();
        for sector in self.geometry.sectors.ids() {
            let draft = &self.pieces.drafts.sectors[self.drafts[sector.0 as usize]];
            let door = Flag::details(&draft.written.door);
            let lift = Flag::details(&draft.written.lift);
            let fault = |key, message, help| {
                self.context.report(Problem::new(Code::BadValue, draft.path().key(key), message, help))
            };
            let is_driven = door.is_some() || lift.is_some();
            let first = draft
                .group
                .filter(|_| is_driven)
                .map(|group| *first_of_group.entry(group).or_insert(draft.written));
            match (door, lift) {
                _ if first.is_some_and(|first| {
                    (&first.door, &first.lift) != (&draft.written.door, &draft.written.lift)
                }) =>
                {
                    fault(
                        "group",
                        "another sector of this group is a different door or lift",
                        "a group moves as one: give them the same keys, or write those on one alone",
                    )
                }
                (Some(_), Some(_)) => fault(
                    "lift",
                    "a sector cannot be both a door and a lift",
                    "move one of the two with a trigger",
                ),
                (Some(door), _) if door.slides == Some(true) => fault(
                    "door",
                    "a sector that is a door can only rise",
                    "for one that slides, put \"door\" on an opening or a panel",
                ),
                (Some(door), _) => self.drive_sector_door(sector, &door, draft.path().key("door"))?,
                (_, Some(lift)) => self.drive_lift(sector, &lift, draft.path().key("lift")),
                _ => {}
            }
        }
        Ok(())
    }

    fn drive_lift(&mut self, sector: SectorId, lift: &Lift, path: KeyPath) {
        let unit = self.unit_of(sector);
        let MoverGroup { neighbours, centre: middle, default_move: None, .. } =
            &self.rules.mover_groups[unit]
        else {
            return;
        };
        let is_lowest = neighbours.iter().all(|&(other, at)| {
            self.state.sectors[other].floor.plane.at(at) >= middle.z - self.context.tolerance
        });
        let to = lift.to.as_ref().map_or(
            TargetHeight(
                if is_lowest { HeightReference::HighestFloor } else { HeightReference::LowestFloor },
                0.0,
            ),
            target_height,
        );
        self.drive(
            unit,
            &lift.drive,
            default_move(MovingPart::Floor, to, middle.z, LIFT_METRES_PER_SECOND),
            &[Activation::Use, Activation::Enter],
            None,
            path,
        );
    }
}

/// With its speed in metres.
pub fn default_move(track: MovingPart, to: TargetHeight, rest: f64, speed: f64) -> Move {
    let wait = Some(ticks_in(WAIT_SECONDS));
    Move {
        part: track,
        to,
        back: TargetHeight(HeightReference::Zero, rest),
        speed,
        wait,
        forever: false,
        blocked: WhenBlocked::Reopen,
        is_paired: false,
    }
}
