//! What triggers can name, gathered into units; and the doors, lifts and push walls, which come with their own triggers.

use std::collections::BTreeMap;

use super::cuts::Cut;
use super::looks::{self, Named};
use super::stage::{Request, Stage};
use super::{Refused, hooks, shapes, walls};
use crate::geometry::{Point, Segment, Vector, Work, signed_area};
use crate::level::{
    Action, Anchor, Blocked, Datum, Gap, Goal, Leaf, Motion, Move, On, SectorId, Site, Spot, Track, Trigger,
    Unit, UnitId, WallId, ticks_in,
};
use crate::map::document::{Door, Drive, Flag, Id, Lift, Several};
use crate::map::{Code, KeyPath, Problem, did_you_mean};

const WAIT_SECONDS: f64 = 4.0;

#[derive(Clone, Copy)]
pub enum Target {
    /// With all of its group. Its unit is made when it is first needed.
    Sector(SectorId),
    Unit(UnitId),
}

impl<'a> Stage<'a, '_> {
    pub(super) fn name_sectors(&mut self) {
        for (sector, &draft) in self.level.sectors.ids().zip(&self.drafts) {
            if let Some(group) = self.pieces.drafts.sectors[draft].group {
                self.groups.entry(group).or_default().push(sector);
            }
        }
        self.targets.extend(
            self.groups.iter().map(|(&name, members)| (name.to_owned(), vec![Target::Sector(members[0])])),
        );
    }

    /// Makes a name known, even if what has it turns out to be misplaced.
    pub(super) fn declare(&mut self, id: Option<&Id>) {
        id.into_iter().for_each(|id| _ = self.targets.entry(id.0.clone()).or_default());
    }

    /// The units of everything that has one of these names.
    pub(super) fn units_named(&mut self, ids: &[Id], path: &KeyPath) -> Result<Vec<UnitId>, Refused> {
        let mut units = Vec::new();
        for id in ids {
            let (draft, others) = (self.pieces.drafts.find(id), self.targets.get(&id.0).cloned());
            if draft.is_none() && others.is_none() && !self.job.is_settled(Code::UnknownName, path) {
                let mut names: Vec<&str> = self.targets.keys().map(String::as_str).collect();
                names.sort_unstable();
                let help = did_you_mean(
                    &id.0,
                    names.into_iter().chain(self.level.sectors.iter().map(|sector| &*sector.id)),
                );
                self.job.report(Problem::new(
                    Code::UnknownName,
                    path.clone(),
                    format!("no sector, group, door or panel is called {:?}", id.0),
                    help,
                ));
            }
            for target in draft
                .and_then(|draft| self.sector_of[draft])
                .map(Target::Sector)
                .into_iter()
                .chain(others.into_iter().flatten())
            {
                self.job.work.spend(Work::NEW_PART)?;
                units.push(match target {
                    Target::Sector(sector) => self.unit_of(sector),
                    Target::Unit(unit) => unit,
                });
            }
        }
        units.sort_unstable();
        units.dedup();
        Ok(units)
    }

    fn unit_of(&mut self, sector: SectorId) -> UnitId {
        let (level, draft) = (&mut self.level, &self.pieces.drafts.sectors[self.drafts[sector.0 as usize]]);
        if let Some(unit) = level.sectors[sector].unit {
            return unit;
        }
        let sectors = draft.group.map_or_else(|| vec![sector], |group| self.groups[group].clone());
        let unit = level.rules.units.push(Unit::default());
        sectors.iter().for_each(|&member| level.sectors[member].unit = Some(unit));
        let walls = sectors.iter().flat_map(|&member| level.walls_of(member)).map(|wall| &level.walls[wall]);
        let ways = walls.flat_map(|wall| {
            wall.openings.iter().filter(|way| way.link.is_none()).map(|way| (way.sector, wall.curve.at(0.5)))
        });
        let mut neighbours: Vec<_> = ways.filter(|way| level.sectors[way.0].unit != Some(unit)).collect();
        neighbours.sort_by_key(|way| way.0);
        neighbours.dedup_by_key(|way| way.0);
        let at = level.sectors[sectors[0]].tree.bounds().centre();
        let middle = Spot { sector: sectors[0], at, z: self.state.rooms[sectors[0]].floor.plane.at(at) };
        level.rules.units[unit] = Unit {
            name: draft.group.unwrap_or(&draft.id).to_owned(),
            sectors,
            neighbours,
            middle,
            ..Unit::default()
        };
        unit
    }

    pub(super) fn add_leaves(&mut self, id: Option<&Id>, leaves: Vec<Leaf>, middle: Spot) -> UnitId {
        let name = id.map_or_else(|| self.origins.panels[leaves[0].id].to_string(), |id| id.0.clone());
        let unit = self.level.rules.units.push(Unit { name, leaves, middle, ..Unit::default() });
        id.into_iter().for_each(|id| self.targets.entry(id.0.clone()).or_default().push(Target::Unit(unit)));
        unit
    }

    /// Gives a unit its own move, by the keys where they are given and else by `usual`; and unless it is remote,
    /// a trigger for each of these ways to start it.
    fn drive(
        &mut self,
        unit: UnitId,
        keys: &Drive,
        usual: Move,
        ways: &[On],
        also: Option<Action>,
        path: KeyPath,
    ) {
        let is_remote = keys.remote == Some(true);
        let stays = keys.stays.unwrap_or(
            keys.wait.is_none() && (usual.wait.is_none() || (is_remote && usual.track != Track::Floor)),
        );
        let wait = (!stays).then(|| ticks_in(keys.wait.unwrap_or(WAIT_SECONDS)));
        let own = Move {
            speed: keys.speed.unwrap_or(usual.speed * self.job.scale),
            wait,
            blocked: keys.blocked.map_or(usual.blocked, hooks::blocked),
            ..usual
        };
        let Unit { sectors, leaves, own: slot, .. } = &mut self.level.rules.units[unit];
        *slot = Some(own);
        let sites: Vec<Site> = sectors
            .iter()
            .map(|&sector| Site::Sector(sector))
            .chain(leaves.iter().map(|leaf| Site::Panel(leaf.id)))
            .collect();
        for &on in ways.iter().filter(|_| !is_remote) {
            let trigger = Trigger {
                on: Some(on),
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

    pub(super) fn drive_door(&mut self, unit: UnitId, keys: &Drive, path: KeyPath) -> Result<(), Refused> {
        let Leaf { shut, motion, .. } = &self.level.rules.units[unit].leaves[0];
        let travel = if let Motion::Slide = motion { shut.segment.length() } else { shut.heights.height() };
        self.job.work.spend(Work::NEW_PART)?;
        self.drive(
            unit,
            keys,
            usual(Track::Leaves, Goal(Datum::Zero, travel), 0.0, 3.0),
            &[On::Use],
            None,
            path,
        );
        Ok(())
    }

    /// Those in `openings`.
    pub(super) fn hang_doors(&mut self, cuts: &[Cut]) -> Result<(), Refused> {
        let written = &self.job.document.openings;
        written.iter().for_each(|opening| self.declare(opening.id.as_ref()));
        let mut ways = BTreeMap::<usize, Vec<(WallId, SectorId)>>::new();
        self.origins.openings.iter().for_each(|(&way, &index)| ways.entry(index).or_default().push(way));
        for cut in cuts {
            let (written, path) = (&written[cut.index], KeyPath::item("openings", cut.index));
            let Some((door, ways)) = Flag::details(&written.door).zip(ways.get_mut(&cut.index)) else {
                continue;
            };
            ways.sort_unstable();
            let (segment, frame) = (
                cut.stretch.chord(),
                self.level.walls[ways[0].0]
                    .openings
                    .iter()
                    .find(|way| way.sector == ways[0].1)
                    .map(|way| way.frame),
            );
            let gaps = ways.iter().map(|way| self.state.rooms[way.1].gap(cut.stretch.at(0.5)));
            let heights = gaps.chain(frame).fold(Gap::ENDLESS, Gap::within);
            let home = ways
                .iter()
                .map(|way| way.1)
                .find(|&sector| self.level.settle(sector, segment.at(0.5)).is_some())
                .unwrap_or(ways[0].1);
            let material =
                if let Some(Flag::With(door)) = &written.door { door.material.as_ref() } else { None };
            let panel = self.panel(
                Named::plain(material.map_or(looks::DOOR, |name| &name.0)),
                segment,
                heights,
                true,
            );
            let leaves = self.stand(
                panel,
                home,
                if door.slides == Some(true) { Motion::Slide } else { Motion::Rise },
                0.0,
                &path,
            )?;
            let unit = self.add_leaves(
                written.id.as_ref(),
                leaves,
                Spot { sector: home, at: segment.at(0.5), z: heights.bottom },
            );
            for &(wall, sector) in &*ways {
                let mut openings = self.level.walls[wall].openings.iter_mut();
                openings
                    .find(|way| way.sector == sector && Some(way.frame) == frame)
                    .into_iter()
                    .for_each(|way| way.door = Some(unit));
            }
            self.drive_door(unit, &door.drive, path.key("door"))?;
        }
        Ok(())
    }

    pub(super) fn place_push_walls(&mut self) -> Result<(), Refused> {
        for (index, written) in self.job.document.push_walls.iter().enumerate() {
            let (path, travel, tolerance) =
                (KeyPath::item("push_walls", index), Vector::from(written.travel), self.job.tolerance);
            self.declare(written.id.as_ref());
            let knots = shapes::corners(&written.outline);
            let ends = knots.iter().zip(knots.iter().cycle().skip(1));
            let mut sides: Vec<Segment> = ends
                .map(|(from, to)| Segment::new(from.at.into(), to.at.into()))
                .filter(|side| side.length() > tolerance)
                .collect();
            let area = signed_area(sides.iter().copied());
            if area.abs() <= tolerance * tolerance
                || travel.norm() <= tolerance
                || knots.iter().any(|knot| knot.arc.is_some())
            {
                let (message, help) = (
                    "a push wall needs straight sides round some area, and a way to go",
                    "give it a \"rect\", and a \"move\" such as [2, 0]",
                );
                if !self.job.source.reading.has_stand_in(&path) {
                    self.job.report(Problem::new(Code::BadValue, path, message, help));
                }
                continue;
            }
            // A panel's front is on its left.
            sides.iter_mut().filter(|_| area > 0.0).for_each(|side| *side = side.reversed());
            let at = Point::from(sides.iter().map(|side| side.a.coords).sum::<Vector>() / sides.len() as f64);
            let request = Request {
                at,
                z: None,
                sector: written.sector.as_ref(),
                path: path.clone(),
                key: "outline",
                what: "a push wall",
                code: Code::Outside,
            };
            let Some(home) = self.locate(request) else { continue };
            let mut named = written
                .material
                .as_ref()
                .map_or(self.pieces.layout.look(self.drafts[home.sector.0 as usize]).wall, Named::of);
            let (heights, mut leaves) = (self.state.rooms[home.sector].gap(at), Vec::new());
            named.keys = named.keys.filter(|_| written.material.is_some());
            for side in sides {
                let mut panel = self.panel(named, side, heights, true);
                // It is hung as a wall is, so that nothing gives it away.
                panel.skin = walls::skin(
                    &mut self.catalogue.materials,
                    named,
                    Anchor::World,
                    [0.0; 2],
                    side.into(),
                    side.into(),
                );
                leaves.extend(self.stand(
                    panel,
                    home.sector,
                    Motion::Shift(travel.normalize()),
                    travel.norm(),
                    &path,
                )?);
            }
            let unit = self.add_leaves(written.id.as_ref(), leaves, home);
            let secret =
                (written.secret != Some(false) && written.drive.remote != Some(true)).then(|| self.secret());
            let usual = Move {
                wait: None,
                blocked: Blocked::Stop,
                ..usual(Track::Leaves, Goal(Datum::Zero, travel.norm()), 0.0, 1.0)
            };
            self.drive(unit, &written.drive, usual, &[On::Use], secret, path);
        }
        Ok(())
    }

    pub(super) fn secret(&mut self) -> Action {
        self.level.rules.secrets += 1;
        Action::Secret(self.level.rules.secrets as u32 - 1)
    }

    /// Those that are doors or lifts.
    pub(super) fn drive_sectors(&mut self) -> Result<(), Refused> {
        let mut first_of_group = BTreeMap::new();
        for sector in self.level.sectors.ids() {
            let draft = &self.pieces.drafts.sectors[self.drafts[sector.0 as usize]];
            let (door, lift) = (Flag::details(&draft.written.door), Flag::details(&draft.written.lift));
            let fault = |key, message, help| {
                self.job.report(Problem::new(Code::BadValue, draft.path().key(key), message, help))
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

    fn drive_sector_door(&mut self, sector: SectorId, door: &Door, path: KeyPath) -> Result<(), Refused> {
        let unit = self.unit_of(sector);
        let Unit { sectors, middle, own: None, .. } = &self.level.rules.units[unit] else { return Ok(()) };
        let (sectors, open) = (sectors.clone(), self.state.rooms[middle.sector].ceiling.plane.at(middle.at));
        let (mut travel, written) =
            (0.0_f64, self.pieces.drafts.sectors[self.drafts[sector.0 as usize]].written);
        let material = if let Some(Flag::With(door)) = &written.door { door.material.as_ref() } else { None };
        for (member, own) in sectors
            .iter()
            .flat_map(|&member| self.level.walls_of(member).map(move |wall| (member, wall)))
            .collect::<Vec<_>>()
        {
            let gap = self.state.rooms[member].gap(self.level.walls[own].curve.a);
            travel = travel.max(gap.height());
            for face in self
                .pieces
                .behind(own.0 as usize)
                .filter(|&face| self.pieces.key(face, |keys| keys.upper.as_ref()).is_none())
            {
                self.job.work.spend(Work::NEW_PART)?;
                let (wall, skins) =
                    (&mut self.level.walls[WallId(face as u32)], &mut self.state.skins[WallId(face as u32)]);
                if let Some(frame) = wall
                    .openings
                    .first()
                    .filter(|way| way.sector == member && wall.storeys.is_empty())
                    .map(|way| way.frame)
                {
                    let gap = gap.within(frame);
                    // The door is the part of the wall below its lintel; above that, the wall stays as it is.
                    (wall.storeys, skins.storeys) = ([gap.top].into(), [skins.whole].into());
                    let (materials, whole) = (
                        &mut self.catalogue.materials,
                        if frame == Gap::ENDLESS {
                            self.pieces.side(own.0 as usize).curve
                        } else {
                            wall.curve
                        },
                    );
                    skins.upper = walls::skin(
                        materials,
                        Named::plain(material.map_or(looks::DOOR, |name| &name.0)),
                        Anchor::Bottom,
                        [0.0; 2],
                        wall.curve,
                        whole,
                    );
                    skins.upper.material =
                        materials.fit(skins.upper.material, [whole.length(), gap.height()]);
                }
            }
        }
        sectors.iter().for_each(|&member| self.state.rooms[member].ceiling.plane.height_at_origin -= travel);
        self.drive(
            unit,
            &door.drive,
            usual(Track::Ceiling, Goal(Datum::Zero, open), open - travel, 3.0),
            &[On::Use],
            None,
            path,
        );
        Ok(())
    }

    fn drive_lift(&mut self, sector: SectorId, lift: &Lift, path: KeyPath) {
        let unit = self.unit_of(sector);
        let Unit { neighbours, middle, own: None, .. } = &self.level.rules.units[unit] else { return };
        let is_lowest = neighbours
            .iter()
            .all(|&(other, at)| self.state.rooms[other].floor.plane.at(at) >= middle.z - self.job.tolerance);
        let to = lift
            .to
            .as_ref()
            .map_or(Goal(if is_lowest { Datum::HighestFloor } else { Datum::LowestFloor }, 0.0), hooks::goal);
        self.drive(
            unit,
            &lift.drive,
            usual(Track::Floor, to, middle.z, 2.0),
            &[On::Use, On::Enter],
            None,
            path,
        );
    }
}

/// With its speed in metres.
fn usual(track: Track, to: Goal, rest: f64, speed: f64) -> Move {
    let wait = Some(ticks_in(WAIT_SECONDS));
    Move {
        track,
        to,
        back: Goal(Datum::Zero, rest),
        speed,
        wait,
        forever: false,
        blocked: Blocked::Reopen,
        is_paired: false,
    }
}
