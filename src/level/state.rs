//! All of a level that can change: heights, light, materials, and what stands in each sector.

use smallvec::SmallVec;

use super::{
    Content, KindId, Level, List, MaterialId, Opening, PanelId, SectorId, Skin, Spot, ThingId, WallId,
};
use crate::assets::Color;
use crate::geometry::{Plane, Point, Segment, Transform};

#[derive(Clone, Debug, Default)]
pub struct State {
    pub rooms: List<SectorId, Room>,
    pub skins: List<WallId, Skins>,
    pub panels: List<PanelId, Panel>,
    pub things: List<ThingId, Thing>,
}

/// The changing half of a sector.
#[derive(Clone, Debug)]
pub struct Room {
    pub floor: Surface,
    pub ceiling: Surface,
    pub light: f32,
    pub fog: Option<Fog>,
    /// Every panel and thing that reaches into it.
    pub contents: SmallVec<[Content; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub plane: Plane,
    pub material: MaterialId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub color: Color,
    /// Over this, half of what lies behind is lost.
    pub distance: f64,
}

/// The changing half of a wall.
#[derive(Clone, Debug)]
pub struct Skins {
    /// Of a wall with no opening.
    pub whole: Skin,
    /// Above the highest opening.
    pub upper: Skin,
    /// Below each opening.
    pub lower: Skin,
    /// In place of these, from each of the wall's `storeys` up.
    pub storeys: Box<[Skin]>,
}

#[derive(Clone, Debug)]
pub struct Panel {
    pub segment: Segment,
    pub heights: Gap,
    pub skin: Skin,
    pub blocks: bool,
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub kind: KindId,
    pub spot: Spot,
    pub angle: f64,
}

/// A range of heights. It is shut if its top is not above its bottom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub bottom: f64,
    pub top: f64,
}

impl Gap {
    pub const ENDLESS: Self = Self { bottom: f64::NEG_INFINITY, top: f64::INFINITY };

    /// What the two have in common.
    #[inline]
    pub fn within(self, other: Self) -> Self {
        // Plain comparisons: `f64::max` would also pay to handle NaN, for every portal of every column.
        let bottom = if self.bottom > other.bottom { self.bottom } else { other.bottom };
        Self { bottom, top: if self.top < other.top { self.top } else { other.top } }
    }

    pub fn lifted(self, by: f64) -> Self {
        Self { bottom: self.bottom + by, top: self.top + by }
    }

    #[inline]
    pub fn height(self) -> f64 {
        self.top - self.bottom
    }
}

impl Room {
    /// From the floor to the ceiling at a point.
    #[inline]
    pub fn gap(&self, point: Point) -> Gap {
        Gap { bottom: self.floor.plane.at(point), top: self.ceiling.plane.at(point) }
    }
}

impl State {
    /// What is open, at a point of a wall of `sector`, through one of the wall's openings.
    pub fn gap(&self, sector: SectorId, opening: &Opening, point: Point) -> Gap {
        self.rooms[sector]
            .gap(point)
            .within(opening.beyond(&self.rooms[opening.sector], point))
            .within(opening.frame)
    }

    /// The width and the heights that a thing's sprite can cover, from any side.
    pub fn extent(&self, level: &Level, thing: ThingId) -> (f64, Gap) {
        let thing = &self.things[thing];
        let kind = &level.kinds[thing.kind];
        let [width, height] = level.materials[kind.sprite].size;
        let bottom = thing.spot.z + kind.offset[1];
        (width / 2.0 + kind.offset[0].abs(), Gap { bottom, top: bottom + height })
    }

    /// Lists a panel or thing in `home` and in every sector that it reaches from there through a portal, so
    /// that it is drawn and felt on both sides. Returns how many walls that took a look at, and the
    /// openings of the links that it reaches into.
    pub fn enter<'a>(
        &mut self,
        level: &'a Level,
        content: Content,
        home: SectorId,
    ) -> (usize, Vec<&'a Opening>) {
        let (shape, (radius, heights)) = match content {
            Content::Panel(panel) => {
                (self.panels[panel].segment, (level.tolerance(), self.panels[panel].heights))
            }
            Content::Thing(thing) => {
                let at = self.things[thing].spot.at;
                (Segment::new(at, at), self.extent(level, thing))
            }
        };
        let (mut looked_at, mut links) = (0, Vec::new());
        let mut pending: SmallVec<[SectorId; 8]> = smallvec::smallvec![home];
        self.rooms[home].contents.push(content);
        while let Some(sector) = pending.pop() {
            for wall in level.walls_near(sector, shape, radius).map(|wall| &level.walls[wall]) {
                looked_at += 1 + wall.openings.len();
                links.extend(
                    wall.openings.iter().filter(|opening| opening.link.is_some() && !opening.is_mirror()),
                );
                for opening in wall.openings.iter().filter(|opening| opening.link.is_none()) {
                    let behind = &self.rooms[opening.sector];
                    // Not by the present gap: a door that opens must show what reaches under it.
                    let reaches = |point: Point| {
                        let gap = behind.gap(point);
                        gap.height() <= 0.0 || gap.within(opening.frame).within(heights).height() > 0.0
                    };
                    if behind.contents.last() != Some(&content)
                        && [0.0, 0.5, 1.0].into_iter().any(|fraction| reaches(wall.curve.at(fraction)))
                    {
                        self.rooms[opening.sector].contents.push(content);
                        pending.push(opening.sector);
                    }
                }
            }
        }
        (looked_at, links)
    }

    /// Adds a copy of a panel or thing on the far side of a link, for the part of it that reaches through.
    pub fn add_image(&mut self, content: Content, sector: SectorId, transform: &Transform) -> Content {
        match content {
            Content::Thing(thing) => {
                let Thing { kind, spot, angle } = self.things[thing];
                let spot = Spot { sector, at: transform.point(spot.at), z: spot.z + transform.lift };
                Content::Thing(self.things.push(Thing { kind, spot, angle: transform.angle(angle) }))
            }
            Content::Panel(panel) => {
                let mut image = self.panels[panel].clone();
                let start = |segment: Segment| super::rightwards(segment.normal()).dot(&segment.a.coords);
                image.skin.origin[0] += start(transform.segment(image.segment)) - start(image.segment);
                (image.segment, image.heights) =
                    (transform.segment(image.segment), image.heights.lifted(transform.lift));
                Content::Panel(self.panels.push(image))
            }
        }
    }
}
