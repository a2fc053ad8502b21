//! Keeps each sector's lists of the panels and things that reach into it, so that they are drawn and felt on both
//! sides of a portal. What reaches through a link has an image of itself on the far side.

use smallvec::{SmallVec, smallvec};

use super::{Gap, Level, Link, Panel, SectorId, Spot, State, Thing, ThingId, rightwards};
use crate::geometry::{Segment, Transform};

/// Where a shape reaches.
pub struct Spread<'a> {
    pub sectors: SmallVec<[SectorId; 4]>,
    /// Each with the sector beyond it.
    pub links: SmallVec<[(SectorId, &'a Link); 1]>,
    /// How many comparisons that took.
    pub work: usize,
}

impl State {
    /// From `home` through every portal that is within `radius` of a shape and open at its heights.
    pub fn spread<'a>(
        &self,
        level: &'a Level,
        home: SectorId,
        shape: Segment,
        radius: f64,
        heights: Gap,
    ) -> Spread<'a> {
        /// A short list is searched faster than a set is made.
        const FEW: usize = 32;
        let mut spread = Spread { sectors: smallvec![home], links: SmallVec::new(), work: 0 };
        let (mut next, mut later) = (0, rustc_hash::FxHashSet::default());
        while let Some(&sector) = spread.sectors.get(next) {
            next += 1;
            for wall in level.walls_near(sector, shape, radius).map(|wall| &level.walls[wall]) {
                spread.work += 1 + wall.openings.len();
                for opening in wall.openings.iter().filter(|opening| !opening.is_mirror()) {
                    // A door that opens must show what reaches under it.
                    let reaches = |fraction: f64| {
                        let gap = opening.beyond(&self.rooms[opening.sector], wall.curve.at(fraction));
                        gap.height() <= 0.0 || gap.within(opening.frame).within(heights).height() > 0.0
                    };
                    if level.sectors[opening.sector].unit.is_none()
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
        let id = self.free.pop().unwrap_or_else(|| self.things.push(Thing::default()));
        self.things[id] = Thing { original: id, sectors: SmallVec::new(), images: SmallVec::new(), ..thing };
        id
    }

    pub fn remove_thing(&mut self, id: ThingId) {
        self.list(id, SmallVec::new());
        std::mem::take(&mut self.things[id]).images.into_iter().for_each(|image| self.remove_thing(image));
        self.free.push(id);
    }

    /// Lists a thing where it now stands. Returns how many comparisons that took.
    pub fn place(&mut self, level: &Level, id: ThingId) -> usize {
        let spread_of = |state: &Self, id: ThingId| {
            let Thing { spot, trail, kind, .. } = state.things[id];
            let [wide, below, above] = level.kinds[kind].reach;
            let heights = Gap { bottom: spot.z - below, top: spot.z + above };
            state.spread(level, spot.sector, Segment::new(spot.at, spot.at), wide + trail.norm(), heights)
        };
        let Spread { sectors, links, mut work } = spread_of(self, id);
        self.list(id, sectors);
        std::mem::take(&mut self.things[id].images).into_iter().for_each(|image| self.remove_thing(image));
        for (sector, Link { transform, .. }) in links {
            let thing @ &Thing { spot, trail, angle, .. } = &self.things[id];
            let spot = Spot { sector, at: transform.point(spot.at), z: spot.z + transform.lift };
            let image = self.add_thing(Thing {
                spot,
                trail: transform.vector(trail),
                angle: transform.angle(angle),
                ..thing.clone()
            });
            self.things[image].original = id;
            self.things[id].images.push(image);
            let beyond = spread_of(self, image);
            work += beyond.work + crate::geometry::Work::NEW_PART;
            self.list(image, beyond.sectors);
        }
        work
    }

    /// Of a thing and its images, to this share.
    pub fn shorten_trail(&mut self, id: ThingId, share: f64) {
        for index in 0..self.things[id].images.len() {
            let image = self.things[id].images[index];
            self.things[image].trail *= share;
        }
        self.things[id].trail *= share;
    }

    fn list(&mut self, id: ThingId, sectors: SmallVec<[SectorId; 4]>) {
        if self.things[id].sectors != sectors {
            self.things[id]
                .sectors
                .iter()
                .for_each(|&sector| self.rooms[sector].things.retain(|other| *other != id));
            sectors.iter().for_each(|&sector| self.rooms[sector].things.push(id));
            self.things[id].sectors = sectors;
        }
    }
}

impl Panel {
    /// As it stands on the far side of a link.
    pub fn image(&self, transform: &Transform) -> Self {
        let mut image = Self {
            segment: transform.segment(self.segment),
            heights: self.heights.lifted(transform.lift),
            ..*self
        };
        let start = |segment: Segment| rightwards(segment.normal()).dot(&segment.a.coords);
        image.skin.origin[0] += start(image.segment) - start(self.segment);
        image
    }
}
