//! A level together with its current state.

use super::{
    Anchor, HeightRange, Level, LevelState, Location, Material, MoverGroupId, Opening, PanelId, SectorId,
    Side, ThingId, WallTexture,
};
use crate::geometry::{Point, Segment, Vector};

/// A level as it is at one moment. Renderers and queries read a scene, and never change it.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub level: &'a Level,
    pub state: &'a LevelState,
}

impl<'a> Scene<'a> {
    /// Returns the velocity of the conveyor that a body stands on, given the other sectors that it overlaps. A body is
    /// carried for as long as its rim is, so that it falls off the end.
    pub fn conveyor_under(self, feet: Location, radius: f64, others: &[SectorId]) -> Option<Vector> {
        std::iter::once(&feet.sector).chain(others).find_map(|&id| {
            let sector = &self.state.sectors[id];
            let velocity = sector.motion.as_ref()?.conveyor;
            let floor = sector.floor.plane;
            let is_on_floor =
                (feet.z - floor.at(feet.at)).abs() <= floor.gradient.norm() * radius + self.level.tolerance();
            (velocity != Vector::zeros() && is_on_floor && self.slab_at(id, Side::Floor).is_none())
                .then_some(velocity)
        })
    }

    /// Returns whether a sector's ceiling is drawn as sky.
    #[inline]
    pub fn is_under_sky(&self, sector: SectorId) -> bool {
        self.level.materials[self.state.sectors[sector].ceiling.material].is_sky()
    }

    /// Returns the range from a sector's floor to its ceiling at a point. Under the sky, the range has no upper limit.
    #[inline]
    pub fn open_heights(&self, sector: SectorId, point: Point) -> HeightRange {
        let heights = self.state.sectors[sector].heights_at(point);
        let is_open_above = self.is_under_sky(sector) && heights.height() > 0.0;
        if is_open_above { HeightRange { top: f64::INFINITY, ..heights } } else { heights }
    }

    /// Yields the panels of a sector that may come within `margin` of a segment, whose ends may be the same point.
    #[inline]
    pub fn panels_near(
        &self,
        sector: SectorId,
        shape: Segment,
        margin: f64,
    ) -> impl Iterator<Item = PanelId> + use<'a> {
        let panels = &self.state.sectors[sector].panels;
        let is_near = move |bounds: &_| shape.may_come_within(bounds, margin);
        self.level.sectors[sector].panel_bvh.search(is_near).map(|item| panels[item])
    }

    /// Returns whether a door that hangs in an opening is fully closed.
    pub fn is_closed(&self, door: MoverGroupId) -> bool {
        self.level.rules.mover_groups[door].panels.first().is_some_and(|moving| {
            let panel = &self.state.panels[moving.id];
            panel.segment == moving.closed.segment && panel.heights == moving.closed.heights
        })
    }

    /// Returns whether an opening in a wall of `sector` has any gap at all at a point, so that sound can pass.
    pub fn is_open_to_air(&self, sector: SectorId, opening: &Opening, point: Point) -> bool {
        self.state.opening_heights(sector, opening, point).height() > 0.0
            && !opening.door.is_some_and(|door| self.is_closed(door))
    }

    /// Returns the sprite for a thing's current activity, or `None` if the thing is invisible.
    #[inline]
    pub fn sprite(&self, id: ThingId) -> Option<&'a Material> {
        let thing = &self.state.things[self.state.things[id].original];
        let own = thing.own_sprite.map(|(sprite, _)| sprite);
        let sprite = own.or(self.level.kinds[thing.kind].sprites[thing.activity as usize])?;
        Some(&self.level.materials[sprite])
    }

    /// Clips the height range of a pane (the texture in an opening) or a free-standing panel to one
    /// tile of its texture, if the texture does not repeat vertically. `sector` holds the floor and
    /// ceiling heights at the same place.
    pub fn clip_to_texture(
        &self,
        texture: &WallTexture,
        heights: HeightRange,
        sector: HeightRange,
    ) -> HeightRange {
        if !texture.once {
            return heights;
        }
        let edge = texture.tile_edge(heights, || sector);
        let tile_height = self.level.materials[texture.material].size[1];
        let hangs_down = matches!(texture.anchor, Anchor::Top | Anchor::Ceiling);
        let bottom = if hangs_down { edge - tile_height } else { edge };
        heights.intersection(HeightRange { bottom, top: bottom + tile_height })
    }
}
