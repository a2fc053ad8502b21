//! Keeps each sector's lists of the panels and things that reach into it, so that they are drawn and felt on both
//! sides of a portal. What reaches through a link has an image of itself on the far side.

use smallvec::{SmallVec, smallvec};

use super::{
    HeightRange, IdVec, Kind, KindId, LevelGeometry, LevelState, Link, Location, Panel, SectorId, Thing,
    ThingId, rightwards,
};
use crate::geometry::{Segment, Transform};

/// Where a shape reaches.
pub struct Overlap<'a> {
    pub sectors: SmallVec<[SectorId; 4]>,
    /// Each with the sector beyond it.
    pub links: SmallVec<[(SectorId, &'a Link); 1]>,
    /// How many comparisons that took.
    pub work: usize,
}

impl LevelState {
    /// From `home` through every portal that is within `radius` of a shape and open at its heights.
    pub fn find_overlap<'a>(
        &self,
        level: &'a LevelGeometry,
        home: SectorId,
        shape: Segment,
        radius: f64,
        heights: HeightRange,
    ) -> Overlap<'a> {
        /// A short list is searched faster than a set is made.
        const FEW: usize = 32;
        let mut spread = Overlap { sectors: smallvec![home], links: SmallVec::new(), work: 0 };
        let mut next = 0;
        let mut later = rustc_hash::FxHashSet::default();
        while let Some(&sector) = spread.sectors.get(next) {
            next += 1;
            for wall in level.walls_near(sector, shape, radius).map(|wall| &level.walls[wall]) {
                spread.work += 1 + wall.openings.len();
                for opening in wall.openings.iter().filter(|opening| !opening.is_mirror()) {
                    // A door that opens must show what reaches under it.
                    let reaches = |fraction: f64| {
                        let gap = self.heights_behind(opening, wall.curve.at(fraction));
                        gap.height() <= 0.0
                            || gap.intersection(opening.frame).intersection(heights).height() > 0.0
                    };
                    if level.sectors[opening.sector].mover_group.is_none()
                        && ![0.0, 0.5, 1.0].into_iter().any(reaches)
                    {
                        continue;
                    }
                    let known = &spread.sectors[..spread.sectors.len().min(FEW)];
                    match &opening.link {
                        Some(link) if spread.links.iter().all(|known| known.1.id != link.id) => {
                            spread.links.push((opening.sector, link))
                        }
                        None if !known.contains(&opening.sector)
                            && (known.len() < FEW || later.insert(opening.sector)) =>
                        {
                            spread.sectors.push(opening.sector)
                        }
                        _ => {}
                    }
                }
            }
        }
        spread
    }

    /// In a slot that is free, if there is one. It is not listed until it is [placed](Self::place).
    pub fn add_thing(&mut self, thing: Thing) -> ThingId {
        let id = self.free_slots.pop().unwrap_or_else(|| self.things.push(Thing::default()));
        self.things[id] =
            Thing { original: id, sectors: SmallVec::new(), link_copies: SmallVec::new(), ..thing };
        id
    }

    pub fn remove_thing(&mut self, id: ThingId) {
        self.set_sectors(id, SmallVec::new());
        std::mem::take(&mut self.things[id])
            .link_copies
            .into_iter()
            .for_each(|image| self.remove_thing(image));
        self.free_slots.push(id);
    }

    /// Lists a thing where it now stands. Returns how many comparisons that took.
    pub fn update_sector_lists(
        &mut self,
        level: &LevelGeometry,
        kinds: &IdVec<KindId, Kind>,
        id: ThingId,
    ) -> usize {
        let spread_of = |state: &Self, id: ThingId| {
            let Thing { location: spot, draw_offset: trail, kind, .. } = state.things[id];
            let [wide, below, above] = kinds[kind].extent;
            let heights = HeightRange { bottom: spot.z - below, top: spot.z + above };
            state.find_overlap(
                level,
                spot.sector,
                Segment::new(spot.at, spot.at),
                wide + trail.norm(),
                heights,
            )
        };
        let Overlap { sectors, links, mut work } = spread_of(self, id);
        self.set_sectors(id, sectors);
        std::mem::take(&mut self.things[id].link_copies)
            .into_iter()
            .for_each(|image| self.remove_thing(image));
        for (sector, Link { transform, .. }) in links {
            let thing @ &Thing { location: spot, draw_offset: trail, angle, .. } = &self.things[id];
            let spot = Location { sector, at: transform.point(spot.at), z: spot.z + transform.z_offset };
            let image = self.add_thing(Thing {
                location: spot,
                draw_offset: transform.vector(trail),
                angle: transform.angle(angle),
                ..thing.clone()
            });
            self.things[image].original = id;
            self.things[id].link_copies.push(image);
            let beyond = spread_of(self, image);
            work += beyond.work + crate::geometry::WorkBudget::ALLOCATION_COST;
            self.set_sectors(image, beyond.sectors);
        }
        work
    }

    /// Of a thing and its images, to this share.
    pub fn scale_draw_offset(&mut self, id: ThingId, share: f64) {
        for index in 0..self.things[id].link_copies.len() {
            let image = self.things[id].link_copies[index];
            self.things[image].draw_offset *= share;
        }
        self.things[id].draw_offset *= share;
    }

    fn set_sectors(&mut self, id: ThingId, sectors: SmallVec<[SectorId; 4]>) {
        if self.things[id].sectors != sectors {
            self.things[id]
                .sectors
                .iter()
                .for_each(|&sector| self.sectors[sector].things.retain(|other| *other != id));
            sectors.iter().for_each(|&sector| self.sectors[sector].things.push(id));
            self.things[id].sectors = sectors;
        }
    }
}

impl Panel {
    /// As it stands on the far side of a link.
    pub fn through_link(&self, transform: &Transform) -> Self {
        let mut image = Self {
            segment: transform.segment(self.segment),
            heights: self.heights.raised(transform.z_offset),
            ..*self
        };
        let start = |segment: Segment| rightwards(segment.normal()).dot(&segment.a.coords);
        image.texture.origin[0] += start(image.segment) - start(self.segment);
        image
    }
}
