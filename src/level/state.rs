//! All of a level that can change: heights, light, materials, and what stands in each sector.

use smallvec::SmallVec;

use super::{
    Activity, IdVec, KindId, Level, Location, Material, MaterialId, Opening, PanelId, SectorId, SectorLight,
    ThingId, WallId, WallTexture,
};
use crate::assets::Color;
use crate::geometry::{Plane, Point, Segment, Vector};

#[derive(Clone, Debug, Default)]
pub struct LevelState {
    pub sectors: IdVec<SectorId, SectorState>,
    pub walls: IdVec<WallId, WallState>,
    pub panels: IdVec<PanelId, Panel>,
    pub things: IdVec<ThingId, Thing>,
    /// Slots of `things` that hold nothing.
    pub free_slots: Vec<ThingId>,
    /// Since the map started.
    pub seconds: f64,
}

/// The changing half of a sector.
#[derive(Clone, Debug)]
pub struct SectorState {
    pub floor: Flat,
    pub ceiling: Flat,
    /// What `lamp` gives at this moment.
    pub brightness: f32,
    pub light: SectorLight,
    pub fog: Option<Fog>,
    /// Health a second.
    pub damage: f64,
    /// All that reach into it.
    pub panels: SmallVec<[PanelId; 2]>,
    pub things: SmallVec<[ThingId; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flat {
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
pub struct WallState {
    /// Of a wall with no opening.
    pub whole: WallTexture,
    /// Above the highest opening.
    pub upper: WallTexture,
    /// Below each opening.
    pub lower: WallTexture,
    /// In place of these, from each of the wall's `storeys` up.
    pub storeys: Box<[WallTexture]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Panel {
    pub segment: Segment,
    pub heights: HeightRange,
    pub texture: WallTexture,
    pub blocks: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Thing {
    pub location: Location,
    /// Of its body while that stops others; else zero.
    pub collision_radius: f64,
    pub height: f64,
    /// Itself, unless it is an image beyond a link. Its act, its health and its girth are the original's.
    pub original: ThingId,
    pub kind: KindId,
    /// How far it is drawn behind its spot. A creature moves in strides, and its sprite glides after it.
    pub draw_offset: Vector,
    pub angle: f64,
    pub activity: Activity,
    /// When the act began, in seconds.
    pub activity_start: f64,
    pub health: f64,
    pub is_deaf: bool,
    /// Its place in the map's `things`, unless it came later.
    pub document_index: Option<u32>,
    /// Where it is listed; nowhere if its slot is free.
    pub sectors: SmallVec<[SectorId; 4]>,
    pub link_copies: SmallVec<[ThingId; 1]>,
}

/// A range of heights. It is shut if its top is not above its bottom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeightRange {
    pub bottom: f64,
    pub top: f64,
}

impl HeightRange {
    pub const UNBOUNDED: Self = Self { bottom: f64::NEG_INFINITY, top: f64::INFINITY };

    /// What the two have in common.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        // Plain comparisons: `f64::max` would also pay to handle NaN, for every portal of every column.
        let bottom = if self.bottom > other.bottom { self.bottom } else { other.bottom };
        Self { bottom, top: if self.top < other.top { self.top } else { other.top } }
    }

    /// Its top is in it and its bottom is not, as with the rows of a column.
    pub fn contains(self, z: f64) -> bool {
        self.bottom < z && z <= self.top
    }

    pub fn raised(self, by: f64) -> Self {
        Self { bottom: self.bottom + by, top: self.top + by }
    }

    #[inline]
    pub fn height(self) -> f64 {
        self.top - self.bottom
    }
}

impl WallState {
    pub fn textures_mut(&mut self) -> impl Iterator<Item = &mut WallTexture> {
        [&mut self.whole, &mut self.upper, &mut self.lower].into_iter().chain(&mut self.storeys)
    }
}

impl SectorState {
    /// From the floor to the ceiling at a point.
    #[inline]
    pub fn heights_at(&self, point: Point) -> HeightRange {
        HeightRange { bottom: self.floor.plane.at(point), top: self.ceiling.plane.at(point) }
    }
}

impl LevelState {
    /// What is open, at a point of a wall of `sector`, through one of the wall's openings.
    pub fn opening_heights(&self, sector: SectorId, opening: &Opening, point: Point) -> HeightRange {
        self.sectors[sector]
            .heights_at(point)
            .intersection(opening.heights_behind(&self.sectors[opening.sector], point))
            .intersection(opening.frame)
    }

    /// Those that are there, without their images.
    pub fn real_things(&self) -> impl Iterator<Item = ThingId> {
        self.things.ids().filter(|&id| self.things[id].original == id && !self.things[id].sectors.is_empty())
    }

    /// What a thing is drawn with, if anything.
    #[inline]
    pub fn sprite<'a>(&self, level: &'a Level, id: ThingId) -> Option<&'a Material> {
        let thing = &self.things[self.things[id].original];
        level.kinds[thing.kind].sprites[thing.activity as usize].map(|sprite| &level.materials[sprite])
    }
}

impl Thing {
    pub fn new(level: &Level, kind: KindId, spot: Location, angle: f64) -> Self {
        let super::Kind { radius, height, health, blocks, .. } = level.kinds[kind];
        Self {
            kind,
            location: spot,
            angle,
            height,
            health,
            collision_radius: if blocks { radius } else { 0.0 },
            ..Self::default()
        }
    }

    /// Where it is drawn.
    #[inline]
    pub fn drawn_at(&self) -> Point {
        self.location.at - self.draw_offset
    }

    pub fn body_heights(&self) -> HeightRange {
        HeightRange { bottom: self.location.z, top: self.location.z + self.height }
    }

    /// The heights that a sprite of it covers.
    #[inline]
    pub fn sprite_heights(&self, sprite: &Material) -> HeightRange {
        HeightRange { bottom: 0.0, top: sprite.size[1] }.raised(self.location.z + sprite.offset[1])
    }
}
