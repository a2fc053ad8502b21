//! Doors: leaves that hang in openings, and sectors whose ceilings come down to their floors.

use std::collections::BTreeMap;

use super::LevelBuilder;
use super::movers::default_move;
use crate::geometry::WorkBudget;
use crate::level::{
    Activation, Anchor, HeightRange, HeightReference, Location, MoverGroup, MoverGroupId, MovingPanel,
    MovingPart, PanelMotion, SectorId, TargetHeight, WallId,
};
use crate::map::KeyPath;
use crate::map::compile::sectors::cutouts::Cutout;
use crate::map::compile::sectors::style::{DOOR, TextureRef};
use crate::map::compile::sectors::walls::place_texture;
use crate::map::document::{Door, Drive, Flag};
use crate::map::limit_exceeded::LimitExceeded;

const METRES_PER_SECOND: f64 = 3.0;

impl<'a> LevelBuilder<'a, '_> {
    pub fn drive_door(
        &mut self,
        unit: MoverGroupId,
        keys: &Drive,
        path: KeyPath,
    ) -> Result<(), LimitExceeded> {
        let MovingPanel { closed: shut, motion, .. } = &self.rules.mover_groups[unit].panels[0];
        let travel =
            if let PanelMotion::Slide = motion { shut.segment.length() } else { shut.heights.height() };
        self.context.budget.spend(WorkBudget::ALLOCATION_COST)?;
        self.drive(
            unit,
            keys,
            default_move(
                MovingPart::Panels,
                TargetHeight(HeightReference::Zero, travel),
                0.0,
                METRES_PER_SECOND,
            ),
            &[Activation::Use],
            None,
            path,
        );
        Ok(())
    }

    /// Those in `openings`.
    pub fn hang_doors(&mut self, cuts: &[Cutout]) -> Result<(), LimitExceeded> {
        let written = &self.context.document.openings;
        written.iter().for_each(|opening| self.declare(opening.id.as_ref()));
        let mut ways = BTreeMap::<usize, Vec<(WallId, SectorId)>>::new();
        self.origins.openings.iter().for_each(|(&way, &index)| ways.entry(index).or_default().push(way));
        for cut in cuts {
            let written = &written[cut.index];
            let path = KeyPath::item("openings", cut.index);
            let Some((door, ways)) = Flag::details(&written.door).zip(ways.get_mut(&cut.index)) else {
                continue;
            };
            ways.sort_unstable();
            let segment = cut.curve.chord();
            let frame = self.geometry.walls[ways[0].0]
                .openings
                .iter()
                .find(|way| way.sector == ways[0].1)
                .map(|way| way.frame);
            let gaps = ways.iter().map(|way| self.state.sectors[way.1].heights_at(cut.curve.at(0.5)));
            let heights = gaps.chain(frame).fold(HeightRange::UNBOUNDED, HeightRange::intersection);
            let home = ways
                .iter()
                .map(|way| way.1)
                .find(|&sector| self.geometry.nudge_inside(sector, segment.at(0.5)).is_some())
                .unwrap_or(ways[0].1);
            let panel = self.panel(material_of(&written.door), segment, heights, true);
            let leaves = self.stand(panel, home, motion_of(&door), 0.0, &self.origin_of(&path))?;
            let unit = self.add_leaves(
                written.id.as_ref(),
                leaves,
                Location { sector: home, at: segment.at(0.5), z: heights.bottom },
            );
            for &(wall, sector) in &*ways {
                let mut openings = self.geometry.walls[wall].openings.iter_mut();
                openings
                    .find(|way| way.sector == sector && Some(way.frame) == frame)
                    .into_iter()
                    .for_each(|way| way.door = Some(unit));
            }
            self.drive_door(unit, &door.drive, path.key("door"))?;
        }
        Ok(())
    }

    pub fn drive_sector_door(
        &mut self,
        sector: SectorId,
        door: &Door,
        path: KeyPath,
    ) -> Result<(), LimitExceeded> {
        let unit = self.unit_of(sector);
        let MoverGroup { sectors, centre: middle, default_move: None, .. } = &self.rules.mover_groups[unit]
        else {
            return Ok(());
        };
        let sectors = sectors.clone();
        let open = self.state.sectors[middle.sector].ceiling.plane.at(middle.at);
        let material = material_of(&self.pieces.drafts.sectors[self.drafts[sector.0 as usize]].written.door);
        let mut travel = 0.0_f64;
        for &member in &sectors {
            for own in self.geometry.walls_of(member) {
                let gap = self.state.sectors[member].heights_at(self.geometry.walls[own].curve.a);
                travel = travel.max(gap.height());
                self.dress_door(member, own, gap, material)?;
            }
        }
        sectors
            .iter()
            .for_each(|&member| self.state.sectors[member].ceiling.plane.height_at_origin -= travel);
        let plan = default_move(
            MovingPart::Ceiling,
            TargetHeight(HeightReference::Zero, open),
            open - travel,
            METRES_PER_SECOND,
        );
        self.drive(unit, &door.drive, plan, &[Activation::Use], None, path);
        Ok(())
    }

    /// Makes the walls that look into a door's sector through one of its own show the door, unless they have an `upper`.
    fn dress_door(
        &mut self,
        door: SectorId,
        own: WallId,
        gap: HeightRange,
        material: TextureRef<'a>,
    ) -> Result<(), LimitExceeded> {
        let is_plain = |&face: &usize| self.pieces.key(face, |keys| keys.upper.as_ref()).is_none();
        for face in self.pieces.behind(own.0 as usize).filter(is_plain).map(|face| WallId(face as u32)) {
            self.context.budget.spend(WorkBudget::ALLOCATION_COST)?;
            let wall = &mut self.geometry.walls[face];
            let skins = &mut self.state.walls[face];
            let way = wall.openings.first().filter(|way| way.sector == door && wall.storeys.is_empty());
            let Some(frame) = way.map(|way| way.frame) else { continue };
            let gap = gap.intersection(frame);
            let materials = &mut self.catalogue.materials;
            // The door is the part of the wall below its lintel; above that, the wall stays as it is.
            (wall.storeys, skins.storeys) = ([gap.top].into(), [skins.whole].into());
            let whole = if frame == HeightRange::UNBOUNDED {
                self.pieces.side(own.0 as usize).curve
            } else {
                wall.curve
            };
            skins.upper = place_texture(materials, material, Anchor::Bottom, [0.0; 2], wall.curve, whole);
            skins.upper.material = materials.fit(skins.upper.material, [whole.length(), gap.height()]);
        }
        Ok(())
    }
}

pub fn motion_of(door: &Door) -> PanelMotion {
    if door.slides == Some(true) { PanelMotion::Slide } else { PanelMotion::Rise }
}

pub fn material_of(door: &Option<Flag<Box<Door>>>) -> TextureRef<'_> {
    let name = if let Some(Flag::With(door)) = door { door.material.as_ref() } else { None };
    TextureRef::plain(name.map_or(DOOR, |name| &name.0))
}
