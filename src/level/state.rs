//! All of a level that can change: heights, light, materials, and what stands in each sector.

use smallvec::SmallVec;

use super::{
    Act, KindId, Level, Light, List, Material, MaterialId, Opening, PanelId, SectorId, Skin, Spot, ThingId,
    WallId,
};
use crate::assets::Color;
use crate::geometry::{Plane, Point, Segment, Vector};

#[derive(Clone, Debug, Default)]
pub struct State {
    pub rooms: List<SectorId, Room>,
    pub skins: List<WallId, Skins>,
    pub panels: List<PanelId, Panel>,
    pub things: List<ThingId, Thing>,
    /// Slots of `things` that hold nothing.
    pub free: Vec<ThingId>,
    /// Since the map started.
    pub seconds: f64,
}

/// The changing half of a sector.
#[derive(Clone, Debug)]
pub struct Room {
    pub floor: Surface,
    pub ceiling: Surface,
    /// What `lamp` gives at this moment.
    pub light: f32,
    pub lamp: Light,
    pub fog: Option<Fog>,
    /// Health a second.
    pub damage: f64,
    /// All that reach into it.
    pub panels: SmallVec<[PanelId; 2]>,
    pub things: SmallVec<[ThingId; 4]>,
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

#[derive(Clone, Copy, Debug)]
pub struct Panel {
    pub segment: Segment,
    pub heights: Gap,
    pub skin: Skin,
    pub blocks: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Thing {
    pub spot: Spot,
    /// Of its body while that stops others; else zero.
    pub girth: f64,
    pub height: f64,
    /// Itself, unless it is an image beyond a link. Its act, its health and its girth are the original's.
    pub original: ThingId,
    pub kind: KindId,
    /// How far it is drawn behind its spot. A creature moves in strides, and its sprite glides after it.
    pub trail: Vector,
    pub angle: f64,
    pub act: Act,
    /// When the act began, in seconds.
    pub since: f64,
    pub health: f64,
    pub is_deaf: bool,
    /// Its place in the map's `things`, unless it came later.
    pub written: Option<u32>,
    /// Where it is listed; nowhere if its slot is free.
    pub sectors: SmallVec<[SectorId; 4]>,
    pub images: SmallVec<[ThingId; 1]>,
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

    /// Its top is in it and its bottom is not, as with the rows of a column.
    pub fn holds(self, z: f64) -> bool {
        self.bottom < z && z <= self.top
    }

    pub fn lifted(self, by: f64) -> Self {
        Self { bottom: self.bottom + by, top: self.top + by }
    }

    #[inline]
    pub fn height(self) -> f64 {
        self.top - self.bottom
    }
}

impl Skins {
    pub fn parts(&mut self) -> impl Iterator<Item = &mut Skin> {
        [&mut self.whole, &mut self.upper, &mut self.lower].into_iter().chain(&mut self.storeys)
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

    /// Those that are there, without their images.
    pub fn real_things(&self) -> impl Iterator<Item = ThingId> {
        self.things.ids().filter(|&id| self.things[id].original == id && !self.things[id].sectors.is_empty())
    }

    /// What a thing is drawn with, if anything.
    #[inline]
    pub fn sprite<'a>(&self, level: &'a Level, id: ThingId) -> Option<&'a Material> {
        let thing = &self.things[self.things[id].original];
        level.kinds[thing.kind].sprites[thing.act as usize].map(|sprite| &level.materials[sprite])
    }
}

impl Thing {
    pub fn new(level: &Level, kind: KindId, spot: Spot, angle: f64) -> Self {
        let super::Kind { radius, height, health, blocks, .. } = level.kinds[kind];
        Self {
            kind,
            spot,
            angle,
            height,
            health,
            girth: if blocks { radius } else { 0.0 },
            ..Self::default()
        }
    }

    /// Where it is drawn.
    #[inline]
    pub fn shown_at(&self) -> Point {
        self.spot.at - self.trail
    }

    pub fn body(&self) -> Gap {
        Gap { bottom: self.spot.z, top: self.spot.z + self.height }
    }

    /// The heights that a sprite of it covers.
    #[inline]
    pub fn covered_by(&self, sprite: &Material) -> Gap {
        Gap { bottom: 0.0, top: sprite.size[1] }.lifted(self.spot.z + sprite.offset[1])
    }
}
