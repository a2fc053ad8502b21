//! Builds the two kinds of door: a panel that rises or slides, and a sector whose ceiling comes down to its floor.

use std::collections::BTreeMap;

use super::LevelBuilder;
use super::movers::{default_move, without_hint};
use crate::geometry::{Plane, Point, WorkBudget};
use crate::level::{
    Activation, Anchor, HeightRange, HeightReference, Location, MoverGroup, MoverGroupId, MovingPanel,
    MovingPart, PanelMotion, SectorId, Side, TargetHeight, WallId, WallTexture,
};
use crate::map::KeyPath;
use crate::map::compile::sectors::cutouts::Cutout;
use crate::map::compile::sectors::style::TextureRef;
use crate::map::compile::sectors::textures::place_texture;
use crate::map::document::{Door, Drive, Flag};
use crate::map::limit_exceeded::LimitExceeded;

const DEFAULT_MATERIAL: &str = "door";
const METRES_PER_SECOND: f64 = 3.0;

impl<'a> LevelBuilder<'a, '_> {
    pub fn make_panel_door(
        &mut self,
        mover_group: MoverGroupId,
        door: &Door,
        path: KeyPath,
    ) -> Result<(), LimitExceeded> {
        let MovingPanel { closed, motion, .. } = &self.rules.mover_groups[mover_group].panels[0];
        let travel =
            if let PanelMotion::Slide = motion { closed.segment.length() } else { closed.heights.height() };
        self.context.budget.spend(WorkBudget::ALLOCATION_COST)?;
        self.make_mover(
            mover_group,
            &drive_of(door),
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
    pub fn place_cutout_doors(&mut self, cutouts: &[Cutout<'a>]) -> Result<(), LimitExceeded> {
        for opening in &self.context.document.openings {
            self.declare_target(opening.id.as_ref());
        }
        // The portals of each cutout. A portal is a wall and the sector behind it.
        let mut portals = BTreeMap::<usize, Vec<(WallId, SectorId)>>::new();
        for (&portal, &index) in &self.origins.openings {
            portals.entry(index).or_default().push(portal);
        }
        for (index, cutout) in cutouts.iter().enumerate() {
            let written = cutout.item.keys;
            let Some((door, portals)) = Flag::details(&written.door).zip(portals.get_mut(&index)) else {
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
            let on_each_side =
                portals.iter().map(|&(_, sector)| self.written_heights(sector, cutout.curve.at(0.5)));
            let heights = on_each_side.chain(frame).fold(HeightRange::UNBOUNDED, HeightRange::intersection);
            let home = portals
                .iter()
                .map(|&(_, sector)| sector)
                .find(|&sector| self.geometry.nudge_inside(sector, segment.at(0.5)).is_some())
                .unwrap_or(first_sector);
            let mut panel = self.new_panel(material_of(&written.door), segment, heights, true);
            // The panel's front is on the left of its segment, which is the side of the wall that runs the same way.
            let faces_front =
                |&&(wall, _): &&(WallId, _)| self.geometry.walls[wall].normal.dot(&segment.normal()) > 0.0;
            let same_material = portals
                .iter()
                .filter(|(wall, _)| self.state.walls[*wall].upper.material == panel.texture.material);
            if let Some(&(wall, _)) = same_material.max_by_key(faces_front) {
                panel.texture =
                    lined_up(self.state.walls[wall].upper, heights.bottom).unwrap_or(panel.texture);
            }
            let panels = self.add_panel(panel, home, motion_of(&door), 0.0, &cutout.item.origin)?;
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
            self.make_panel_door(mover_group, &door, cutout.item.path().key("door"))?;
        }
        Ok(())
    }

    /// Returns the heights of a written sector at a point, as they would be without slabs, and with any door open.
    fn written_heights(&self, sector: SectorId, point: Point) -> HeightRange {
        let planes = &self.walls.nesting.style(self.parts.draft_of_sector[sector]).planes;
        HeightRange { bottom: planes.floor.at(point), top: planes.ceiling.at(point) }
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
        let open = self.written_heights(centre.sector, centre.at).top;
        let members: Vec<SectorId> =
            sectors.iter().copied().filter(|&piece| self.geometry.sectors[piece].whole == piece).collect();
        let material = material_of(&self.draft_of(sector).keys.door);
        let mut travel = 0.0_f64;
        for member in members {
            for own in self.walls.of_draft(self.parts.draft_of_sector[member]) {
                let heights = self.written_heights(member, self.walls.curve(own).a);
                travel = travel.max(heights.height());
                self.texture_door_faces(member, own, heights, material)?;
            }
        }
        // The document describes the door open, but it starts closed.
        self.rules.mover_groups[mover_group].raise(&self.geometry, &mut self.state, Side::Ceiling, -travel);
        let plan = default_move(
            MovingPart::Ceiling,
            TargetHeight(HeightReference::Zero, open),
            open - travel,
            METRES_PER_SECOND,
        );
        self.make_mover(mover_group, &drive_of(door), plan, &[Activation::Use], None, path);
        Ok(())
    }

    /// Puts the door's texture on the walls that face the door's wall `own` from outside, unless they set an `upper`.
    fn texture_door_faces(
        &mut self,
        door: SectorId,
        own: usize,
        heights: HeightRange,
        material: TextureRef<'a>,
    ) -> Result<(), LimitExceeded> {
        let is_plain = |&face: &usize| self.walls.key(face, |keys| keys.upper.as_ref()).is_none();
        let faces: Vec<WallId> =
            self.walls.behind(own).filter(is_plain).flat_map(|face| self.parts.walls_of(face)).collect();
        for face in faces {
            self.context.budget.spend(WorkBudget::ALLOCATION_COST)?;
            let wall = &self.geometry.walls[face];
            let opening = wall.openings.first().filter(|opening| {
                self.geometry.are_one_sector(opening.sector, door) && wall.bands.is_empty()
            });
            let Some(frame) = opening.map(|opening| opening.frame) else { continue };
            let wall = &mut self.geometry.walls[face];
            let textures = &mut self.state.walls[face];
            let heights = heights.intersection(frame);
            let materials = &mut self.catalogue.materials;
            // The door is the part of the wall below its lintel; above that, the wall stays as it is.
            wall.bands = [Plane::horizontal(heights.top)].into();
            textures.bands = [textures.whole].into();
            let whole = if frame == HeightRange::UNBOUNDED { self.walls.side(own).curve } else { wall.curve };
            textures.upper = place_texture(materials, material, Anchor::Bottom, [0.0; 2], wall.curve, whole);
            textures.upper.material =
                materials.fit(textures.upper.material, [whole.length(), heights.height()]);
            if textures.upper.material == textures.whole.material {
                textures.upper = lined_up(textures.whole, heights.bottom).unwrap_or(textures.upper);
            }
        }
        Ok(())
    }
}

/// Returns the texture for a hidden door, which has the material of its wall. It continues the wall's own texture while
/// the door is closed, with its lower edge at `bottom`. Returns `None` unless that texture is aligned to the world.
fn lined_up(wall: WallTexture, bottom: f64) -> Option<WallTexture> {
    let [along, up] = wall.origin;
    (wall.anchor == Anchor::World).then_some(WallTexture {
        anchor: Anchor::Bottom,
        origin: [along, up - bottom],
        ..wall
    })
}

/// A door with a material of its own may be a hidden one, so it has no hint unless it is given one.
fn drive_of(door: &Door) -> Drive {
    if door.material.is_some() { without_hint(&door.drive) } else { door.drive.clone() }
}

pub fn motion_of(door: &Door) -> PanelMotion {
    if door.slides == Some(true) { PanelMotion::Slide } else { PanelMotion::Rise }
}

pub fn material_of(door: &Option<Flag<Box<Door>>>) -> TextureRef<'_> {
    let name = if let Some(Flag::With(door)) = door { door.material.as_ref() } else { None };
    TextureRef::plain(name.map_or(DEFAULT_MATERIAL, |name| &name.0))
}
