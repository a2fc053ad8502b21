//! Doors: leaves that hang in openings, and sectors whose ceilings come down to their floors.

use std::collections::BTreeMap;

use super::cuts::Cut;
use super::drives::usual;
use super::looks::{self, Named};
use super::stage::Stage;
use super::{Refused, walls};
use crate::geometry::Work;
use crate::level::{Anchor, Datum, Gap, Goal, Leaf, Motion, On, SectorId, Spot, Track, Unit, UnitId, WallId};
use crate::map::KeyPath;
use crate::map::document::{Door, Drive, Flag};

const METRES_PER_SECOND: f64 = 3.0;

impl<'a> Stage<'a, '_> {
    pub(super) fn drive_door(&mut self, unit: UnitId, keys: &Drive, path: KeyPath) -> Result<(), Refused> {
        let Leaf { shut, motion, .. } = &self.level.rules.units[unit].leaves[0];
        let travel = if let Motion::Slide = motion { shut.segment.length() } else { shut.heights.height() };
        self.job.work.spend(Work::NEW_PART)?;
        self.drive(
            unit,
            keys,
            usual(Track::Leaves, Goal(Datum::Zero, travel), 0.0, METRES_PER_SECOND),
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
            let panel = self.panel(material_of(&written.door), segment, heights, true);
            let leaves = self.stand(panel, home, motion_of(&door), 0.0, &path)?;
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

    pub(super) fn drive_sector_door(
        &mut self,
        sector: SectorId,
        door: &Door,
        path: KeyPath,
    ) -> Result<(), Refused> {
        let unit = self.unit_of(sector);
        let Unit { sectors, middle, own: None, .. } = &self.level.rules.units[unit] else { return Ok(()) };
        let (sectors, open) = (sectors.clone(), self.state.rooms[middle.sector].ceiling.plane.at(middle.at));
        let material = material_of(&self.pieces.drafts.sectors[self.drafts[sector.0 as usize]].written.door);
        let mut travel = 0.0_f64;
        for &member in &sectors {
            for own in self.level.walls_of(member) {
                let gap = self.state.rooms[member].gap(self.level.walls[own].curve.a);
                travel = travel.max(gap.height());
                self.dress_door(member, own, gap, material)?;
            }
        }
        sectors.iter().for_each(|&member| self.state.rooms[member].ceiling.plane.height_at_origin -= travel);
        let plan = usual(Track::Ceiling, Goal(Datum::Zero, open), open - travel, METRES_PER_SECOND);
        self.drive(unit, &door.drive, plan, &[On::Use], None, path);
        Ok(())
    }

    /// Makes the walls that look into a door's sector through one of its own show the door, unless they have an `upper`.
    fn dress_door(
        &mut self,
        door: SectorId,
        own: WallId,
        gap: Gap,
        material: Named<'a>,
    ) -> Result<(), Refused> {
        let is_plain = |&face: &usize| self.pieces.key(face, |keys| keys.upper.as_ref()).is_none();
        for face in self.pieces.behind(own.0 as usize).filter(is_plain).map(|face| WallId(face as u32)) {
            self.job.work.spend(Work::NEW_PART)?;
            let (wall, skins) = (&mut self.level.walls[face], &mut self.state.skins[face]);
            let way = wall.openings.first().filter(|way| way.sector == door && wall.storeys.is_empty());
            let Some(frame) = way.map(|way| way.frame) else { continue };
            let (gap, materials) = (gap.within(frame), &mut self.catalogue.materials);
            // The door is the part of the wall below its lintel; above that, the wall stays as it is.
            (wall.storeys, skins.storeys) = ([gap.top].into(), [skins.whole].into());
            let whole =
                if frame == Gap::ENDLESS { self.pieces.side(own.0 as usize).curve } else { wall.curve };
            skins.upper = walls::skin(materials, material, Anchor::Bottom, [0.0; 2], wall.curve, whole);
            skins.upper.material = materials.fit(skins.upper.material, [whole.length(), gap.height()]);
        }
        Ok(())
    }
}

pub fn motion_of(door: &Door) -> Motion {
    if door.slides == Some(true) { Motion::Slide } else { Motion::Rise }
}

pub fn material_of(door: &Option<Flag<Box<Door>>>) -> Named<'_> {
    let name = if let Some(Flag::With(door)) = door { door.material.as_ref() } else { None };
    Named::plain(name.map_or(looks::DOOR, |name| &name.0))
}
