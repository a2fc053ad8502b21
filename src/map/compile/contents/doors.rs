//! Builds the two kinds of door: a panel that rises or slides, and a sector whose ceiling comes down to its floor.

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
use crate::map::compile::sectors::style::TextureRef;
use crate::map::compile::sectors::walls::place_texture;
use crate::map::document::{Door, Drive, Flag};
use crate::map::limit_exceeded::LimitExceeded;

const DEFAULT_MATERIAL: &str = "door";
const METRES_PER_SECOND: f64 = 3.0;

impl<'a> LevelBuilder<'a, '_> {
    pub fn make_panel_door(
        &mut self,
        mover_group: MoverGroupId,
        keys: &Drive,
        path: KeyPath,
    ) -> Result<(), LimitExceeded> {
        let MovingPanel { closed, motion, .. } = &self.rules.mover_groups[mover_group].panels[0];
        let travel =
            if let PanelMotion::Slide = motion { closed.segment.length() } else { closed.heights.height() };
        self.context.budget.spend(WorkBudget::ALLOCATION_COST)?;
        self.make_mover(
            mover_group,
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

    /// Places a panel in each of the document's `openings` that is a door.
    pub fn place_cutout_doors(&mut self, cutouts: &[Cutout]) -> Result<(), LimitExceeded> {
        let written = &self.context.document.openings;
        for opening in written {
            self.declare_target(opening.id.as_ref());
        }
        // The portals of each opening in the document. A portal is a wall and the sector behind it.
        let mut portals = BTreeMap::<usize, Vec<(WallId, SectorId)>>::new();
        for (&portal, &index) in &self.origins.openings {
            portals.entry(index).or_default().push(portal);
        }
        for cutout in cutouts {
            let written = &written[cutout.index];
            let path = KeyPath::item("openings", cutout.index);
            let Some((door, portals)) = Flag::details(&written.door).zip(portals.get_mut(&cutout.index))
            else {
                continue;
            };
            portals.sort_unstable();
            let (first_wall, first_sector) = portals[0];
            let segment = cutout.curve.chord();
            let frame = self.geometry.walls[first_wall]
                .openings
                .iter()
                .find(|opening| opening.sector == first_sector)
                .map(|opening| opening.frame);
            let on_each_side = portals
                .iter()
                .map(|&(_, sector)| self.state.sectors[sector].heights_at(cutout.curve.at(0.5)));
            let heights = on_each_side.chain(frame).fold(HeightRange::UNBOUNDED, HeightRange::intersection);
            let home = portals
                .iter()
                .map(|&(_, sector)| sector)
                .find(|&sector| self.geometry.nudge_inside(sector, segment.at(0.5)).is_some())
                .unwrap_or(first_sector);
            let panel = self.new_panel(material_of(&written.door), segment, heights, true);
            let panels = self.add_panel(panel, home, motion_of(&door), 0.0, &self.origin_of(&path))?;
            let mover_group = self.add_panel_group(
                written.id.as_ref(),
                panels,
                Location { sector: home, at: segment.at(0.5), z: heights.bottom },
            );
            for &(wall, sector) in &*portals {
                let mut openings = self.geometry.walls[wall].openings.iter_mut();
                if let Some(opening) =
                    openings.find(|opening| opening.sector == sector && Some(opening.frame) == frame)
                {
                    opening.door = Some(mover_group);
                }
            }
            self.make_panel_door(mover_group, &door.drive, path.key("door"))?;
        }
        Ok(())
    }

    pub fn make_sector_door(
        &mut self,
        sector: SectorId,
        door: &Door,
        path: KeyPath,
    ) -> Result<(), LimitExceeded> {
        let mover_group = self.mover_group_of(sector);
        let MoverGroup { sectors, centre, default_move: None, .. } = &self.rules.mover_groups[mover_group]
        else {
            return Ok(());
        };
        let sectors = sectors.clone();
        let open = self.state.sectors[centre.sector].ceiling.plane.at(centre.at);
        let material = material_of(&self.walls.drafts.sectors[self.drafts[sector.0 as usize]].keys.door);
        let mut travel = 0.0_f64;
        for &member in &sectors {
            for own in self.geometry.walls_of(member) {
                let heights = self.state.sectors[member].heights_at(self.geometry.walls[own].curve.a);
                travel = travel.max(heights.height());
                self.texture_door_faces(member, own, heights, material)?;
            }
        }
        // The document describes the door open, but it starts closed.
        for &member in &sectors {
            self.state.sectors[member].ceiling.plane.height_at_origin -= travel;
        }
        let plan = default_move(
            MovingPart::Ceiling,
            TargetHeight(HeightReference::Zero, open),
            open - travel,
            METRES_PER_SECOND,
        );
        self.make_mover(mover_group, &door.drive, plan, &[Activation::Use], None, path);
        Ok(())
    }

    /// Puts the door's texture on the walls that face the door's wall `own` from outside, unless they set an `upper`.
    fn texture_door_faces(
        &mut self,
        door: SectorId,
        own: WallId,
        heights: HeightRange,
        material: TextureRef<'a>,
    ) -> Result<(), LimitExceeded> {
        let is_plain = |&face: &usize| self.walls.key(face, |keys| keys.upper.as_ref()).is_none();
        for face in self.walls.behind(own.0 as usize).filter(is_plain).map(|face| WallId(face as u32)) {
            self.context.budget.spend(WorkBudget::ALLOCATION_COST)?;
            let wall = &mut self.geometry.walls[face];
            let textures = &mut self.state.walls[face];
            let opening =
                wall.openings.first().filter(|opening| opening.sector == door && wall.storeys.is_empty());
            let Some(frame) = opening.map(|opening| opening.frame) else { continue };
            let heights = heights.intersection(frame);
            let materials = &mut self.catalogue.materials;
            // The door is the part of the wall below its lintel; above that, the wall stays as it is.
            wall.storeys = [heights.top].into();
            textures.storeys = [textures.whole].into();
            let whole = if frame == HeightRange::UNBOUNDED {
                self.walls.side(own.0 as usize).curve
            } else {
                wall.curve
            };
            textures.upper = place_texture(materials, material, Anchor::Bottom, [0.0; 2], wall.curve, whole);
            textures.upper.material =
                materials.fit(textures.upper.material, [whole.length(), heights.height()]);
        }
        Ok(())
    }
}

pub fn motion_of(door: &Door) -> PanelMotion {
    if door.slides == Some(true) { PanelMotion::Slide } else { PanelMotion::Rise }
}

pub fn material_of(door: &Option<Flag<Box<Door>>>) -> TextureRef<'_> {
    let name = if let Some(Flag::With(door)) = door { door.material.as_ref() } else { None };
    TextureRef::plain(name.map_or(DEFAULT_MATERIAL, |name| &name.0))
}
