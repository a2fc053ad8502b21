//! Maintains each sector's lists of the panels and things that overlap it, so that they are drawn and collided with on
//! both sides of a portal. A panel or a thing that overlaps a link (a portal to a distant wall) gets a copy on the far
//! side of that link.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{
    HeightRange, IdVec, Kind, KindId, LevelGeometry, LevelState, Link, Location, Opening, Panel, SectorId,
    Thing, ThingId, Wall, rightwards,
};
use crate::geometry::{Segment, Transform, WorkBudget};

/// The sectors and links that a shape overlaps.
pub struct Overlap<'a> {
    pub sectors: SmallVec<[SectorId; 4]>,
    /// The links (portals to distant walls) that the shape overlaps, each with the sector on its far side.
    pub links: SmallVec<[(SectorId, &'a Link); 1]>,
    /// The number of walls and openings that were examined, for the map compiler's work budget.
    pub work: usize,
}

impl LevelState {
    /// Returns the sectors and links that a segment with a `radius` overlaps. It flood-fills from the sector `home`
    /// through every portal that is in reach and open somewhere within `heights`, and stops at links.
    pub fn find_overlap<'a>(
        &self,
        level: &'a LevelGeometry,
        home: SectorId,
        segment: Segment,
        radius: f64,
        heights: HeightRange,
    ) -> Overlap<'a> {
        /// The first sectors are looked up by a linear search, so that the usual small overlap allocates no hash set.
        const LINEAR_SEARCH_LENGTH: usize = 32;
        let mut overlap = Overlap { sectors: smallvec![home], links: SmallVec::new(), work: 0 };
        let mut later_sectors = FxHashSet::default();
        let mut next = 0;
        while let Some(&sector) = overlap.sectors.get(next) {
            next += 1;
            for wall in level.walls_near(sector, segment, radius).map(|wall| &level.walls[wall]) {
                overlap.work += 1 + wall.openings.len();
                for opening in
                    wall.openings.iter().filter(|opening| self.may_overlap(level, wall, opening, heights))
                {
                    if let Some(link) = &opening.link {
                        if overlap.links.iter().all(|(_, known)| known.id != link.id) {
                            overlap.links.push((opening.sector, link));
                        }
                        continue;
                    }
                    let first_sectors = &overlap.sectors[..overlap.sectors.len().min(LINEAR_SEARCH_LENGTH)];
                    let is_new = !first_sectors.contains(&opening.sector)
                        && (first_sectors.len() < LINEAR_SEARCH_LENGTH
                            || later_sectors.insert(opening.sector));
                    if is_new {
                        overlap.sectors.push(opening.sector);
                    }
                }
            }
        }
        overlap
    }

    /// Returns whether an object at `heights` can extend through an opening. The answer is always yes if the sector
    /// behind can move or is closed, because that sector's lists of objects are not rebuilt when it opens.
    fn may_overlap(
        &self,
        level: &LevelGeometry,
        wall: &Wall,
        opening: &Opening,
        heights: HeightRange,
    ) -> bool {
        let overlaps_at = |fraction: f64| {
            let behind = self.heights_behind(opening, wall.curve.at(fraction));
            behind.height() <= 0.0 || behind.intersection(opening.frame).intersection(heights).height() > 0.0
        };
        !opening.is_mirror()
            && (level.sectors[opening.sector].mover_group.is_some()
                || [0.0, 0.5, 1.0].into_iter().any(overlaps_at))
    }

    /// Stores a thing, reusing a free slot if there is one. No sector lists the thing until
    /// [`update_sector_lists`](Self::update_sector_lists) is called.
    pub fn add_thing(&mut self, thing: Thing) -> ThingId {
        let id = self.free_slots.pop().unwrap_or_else(|| self.things.push(Thing::default()));
        self.things[id] =
            Thing { original: id, sectors: SmallVec::new(), link_copies: SmallVec::new(), ..thing };
        id
    }

    pub fn remove_thing(&mut self, id: ThingId) {
        self.set_sectors(id, SmallVec::new());
        self.remove_link_copies(id);
        self.things[id] = Thing::default();
        self.free_slots.push(id);
    }

    fn remove_link_copies(&mut self, id: ThingId) {
        for copy in std::mem::take(&mut self.things[id].link_copies) {
            self.remove_thing(copy);
        }
    }

    /// Adds a thing to the lists of the sectors that it now overlaps, and rebuilds its copies on the far side of any
    /// links. Returns the amount of work done, for the map compiler's work budget.
    pub fn update_sector_lists(
        &mut self,
        level: &LevelGeometry,
        kinds: &IdVec<KindId, Kind>,
        id: ThingId,
    ) -> usize {
        let overlap_of = |state: &Self, id: ThingId| {
            let Thing { location: Location { sector, at, z }, draw_offset, kind, own_sprite, .. } =
                state.things[id];
            let extent = own_sprite.map_or(kinds[kind].extent, |(_, extent)| extent);
            let heights = HeightRange { bottom: z - extent.below, top: z + extent.above };
            state.find_overlap(
                level,
                sector,
                Segment::new(at, at),
                extent.radius + draw_offset.norm(),
                heights,
            )
        };
        let Overlap { sectors, links, mut work } = overlap_of(self, id);
        self.set_sectors(id, sectors);
        self.remove_link_copies(id);
        for (sector, Link { transform, .. }) in links {
            let thing = &self.things[id];
            let at = transform.point(thing.location.at);
            let copy = self.add_thing(Thing {
                location: Location { sector, at, z: thing.location.z + transform.z_offset },
                draw_offset: transform.vector(thing.draw_offset),
                link_turn: transform.angle(0.0),
                ..thing.clone()
            });
            self.things[copy].original = id;
            self.things[id].link_copies.push(copy);
            let beyond = overlap_of(self, copy);
            work += beyond.work + WorkBudget::ALLOCATION_COST;
            self.set_sectors(copy, beyond.sectors);
        }
        work
    }

    /// Scales the distance by which a thing's sprite lags behind its position, for the thing and all its copies.
    pub fn scale_draw_offset(&mut self, id: ThingId, factor: f64) {
        for index in 0..self.things[id].link_copies.len() {
            let copy = self.things[id].link_copies[index];
            self.things[copy].draw_offset *= factor;
        }
        self.things[id].draw_offset *= factor;
    }

    fn set_sectors(&mut self, id: ThingId, sectors: SmallVec<[SectorId; 4]>) {
        if self.things[id].sectors == sectors {
            return;
        }
        for &sector in &self.things[id].sectors {
            self.sectors[sector].things.retain(|other| *other != id);
        }
        for &sector in &sectors {
            self.sectors[sector].things.push(id);
        }
        self.things[id].sectors = sectors;
    }
}

impl Panel {
    /// Returns the copy of this panel that stands on the far side of a link.
    pub fn through_link(&self, transform: &Transform) -> Self {
        let mut copy = Self {
            segment: transform.segment(self.segment),
            heights: self.heights.raised(transform.z_offset),
            ..*self
        };
        let texture_start = |segment: Segment| rightwards(segment.normal()).dot(&segment.a.coords);
        copy.texture.origin[0] += texture_start(copy.segment) - texture_start(self.segment);
        copy
    }
}
