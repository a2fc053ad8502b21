//! Everything in a level that can change: heights, lights, materials, panels and things.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    Activity, Dimmer, DimmerId, Extent, Flash, HeightRange, IdVec, Kind, KindId, Location, Material,
    MaterialId, MoverGroupId, Opening, PanelId, PrismId, SectorId, SectorLight, ThingId, TriggerSite, WallId,
    WallTexture,
};
use crate::assets::Color;
use crate::geometry::{Plane, Point, Segment, Vector};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LevelState {
    pub sectors: IdVec<SectorId, SectorState>,
    pub walls: IdVec<WallId, WallState>,
    /// The slabs, and then the written sectors that they have cut.
    pub prisms: IdVec<PrismId, Prism>,
    pub panels: IdVec<PanelId, Panel>,
    pub things: IdVec<ThingId, Thing>,
    /// The slots of `things` that are unused, and can be given to new things.
    pub free_slots: Vec<ThingId>,
    /// The number of things that have been spawned during play.
    pub last_serial: u32,
    /// The mover groups that a program has moved or changed, of those that the map's own triggers never do.
    pub program_groups: BTreeSet<MoverGroupId>,
    pub dimmers: IdVec<DimmerId, Dimmer>,
    pub flashes: Vec<Flash>,
    /// The time since the level started, which drives animations.
    pub seconds: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SectorState {
    pub floor: Flat,
    pub ceiling: Flat,
    /// The sector's light level at this moment, after any flicker or pulse.
    pub brightness: f32,
    pub light: SectorLight,
    pub fog: Option<Fog>,
    /// The health that the player loses per second while standing on the floor.
    pub damage: f64,
    /// How the sector moves bodies. It is boxed because few sectors do, and the renderers read the rest often.
    pub motion: Option<Box<SectorMotion>>,
    /// The panels that overlap this sector.
    pub panels: SmallVec<[PanelId; 2]>,
    /// The things whose bodies or sprites overlap this sector.
    pub things: SmallVec<[ThingId; 4]>,
}

/// What a sector does to the movement of bodies in it. Velocities are in map units per second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SectorMotion {
    pub conveyor: Vector,
    pub wind: Vector,
    /// The seconds in which the player's velocity gets halfway to the one that they ask for.
    pub inertia: f64,
    /// The factor on the player's speed.
    pub pace: f64,
}

impl SectorMotion {
    pub const NONE: Self =
        Self { conveyor: Vector::new(0.0, 0.0), wind: Vector::new(0.0, 0.0), inertia: 0.0, pace: 1.0 };
}

/// A floor or a ceiling, which may slope. "Flat" is Doom's term for both.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flat {
    pub plane: Plane,
    pub material: MaterialId,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fog {
    pub color: Color,
    /// The distance over which the fog hides half of what is behind it.
    pub distance: f64,
}

/// The textures of a wall's sections, which triggers and switches can change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WallState {
    /// The texture of a wall that has no opening.
    pub whole: WallTexture,
    /// The texture above the highest opening.
    pub upper: WallTexture,
    /// The texture below each opening.
    pub lower: WallTexture,
    /// The texture of each of `Wall::bands`. From the band's edge up, it replaces `whole`, `upper` and `lower`.
    pub bands: Box<[WallTexture]>,
}

/// A free-standing vertical rectangle, such as a banner, a railing or a door.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    pub segment: Segment,
    pub heights: HeightRange,
    pub texture: WallTexture,
    /// Whether the panel blocks the movement of the player and of creatures.
    pub blocks: bool,
    pub blocks_creatures: bool,
    /// Whether the panel lies flat on a wall as a part of it, and so casts no shadow.
    pub is_decal: bool,
}

/// An object in the level, which Doom calls a thing: a decoration, a pick-up, a creature, a projectile or the player.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Thing {
    /// The position of the thing's feet.
    pub location: Location,
    /// The radius within which the thing stops other bodies, or zero if they pass through it.
    pub collision_radius: f64,
    pub height: f64,
    /// The id of the real thing: this thing's own id, unless it is a copy that shows another thing beyond a link (a
    /// portal to a distant wall). A copy's angle, activity, health and collision radius must be read from its original.
    pub original: ThingId,
    /// For a copy beyond a link, the degrees by which that link turns the original. Zero for a real thing.
    pub link_turn: f64,
    pub kind: KindId,
    /// How far the sprite lags behind `location`. A creature moves only every few ticks, and this offset shrinks in
    /// between, so that the sprite moves smoothly.
    pub draw_offset: Vector,
    pub angle: f64,
    pub activity: Activity,
    /// The value of `LevelState::seconds` when the current activity began.
    pub activity_start: f64,
    pub health: f64,
    /// Whether the creature ignores noise, and wakes only when it sees the player.
    pub is_deaf: bool,
    /// Whether the thing is scenery that never moves or vanishes, so that its shadow and its light can be baked.
    pub is_fixed: bool,
    /// The thing's index in the map's `things`. `None` if it was spawned during play.
    pub document_index: Option<u32>,
    /// Where the thing's triggers are attached, if a `spawn` or a program added it.
    pub spawned_by: Option<TriggerSite>,
    /// The number that tells the thing from earlier ones in the same slot. It is 0 for those that the map places.
    pub serial: u32,
    /// The sprite that a program has given the thing in place of its kind's, and the extent that holds it.
    pub own_sprite: Option<(MaterialId, Extent)>,
    /// The sectors that the thing overlaps, each of which has it in its `things`. Empty if this slot is unused.
    pub sectors: SmallVec<[SectorId; 4]>,
    /// The copies that show the thing on the far side of each link (a portal to a distant wall) that it overlaps.
    pub link_copies: SmallVec<[ThingId; 1]>,
}

impl LevelState {
    /// Returns the vertical extent of an opening in a wall of `sector`, at one point of that wall.
    pub fn opening_heights(&self, sector: SectorId, opening: &Opening, point: Point) -> HeightRange {
        self.sectors[sector]
            .heights_at(point)
            .intersection(self.heights_behind(opening, point))
            .intersection(opening.frame)
    }

    /// Returns the floor and ceiling heights of the sector behind an opening, in the coordinates of the near side.
    #[inline]
    pub fn heights_behind(&self, opening: &Opening, point: Point) -> HeightRange {
        let behind = &self.sectors[opening.sector];
        match &opening.link {
            None => behind.heights_at(point),
            Some(link) => behind.heights_at(link.transform.point(point)).raised(-link.transform.z_offset),
        }
    }

    /// Returns whether neither of two sectors has a sloping floor or ceiling.
    #[inline]
    pub fn are_level(&self, first: SectorId, second: SectorId) -> bool {
        let mut flats =
            [first, second].into_iter().flat_map(|id| [&self.sectors[id].floor, &self.sectors[id].ceiling]);
        flats.all(|flat| flat.plane.gradient == Vector::zeros())
    }

    /// Returns the middle of a thing's body, where its sprite is drawn. For a copy beyond a link, it is the original's.
    #[inline]
    pub fn centre_of(&self, id: ThingId) -> Location {
        let thing = &self.things[self.things[id].original];
        Location { at: thing.drawn_at(), z: thing.location.z + thing.height / 2.0, ..thing.location }
    }

    /// Yields the id of every thing in the level. It skips unused slots, and the copies that only show another thing on
    /// the far side of a link.
    pub fn real_things(&self) -> impl Iterator<Item = ThingId> {
        self.things.ids().filter(|&id| self.things[id].original == id && !self.things[id].sectors.is_empty())
    }
}

impl SectorState {
    /// Returns the range from the floor to the ceiling at a point.
    #[inline]
    pub fn heights_at(&self, point: Point) -> HeightRange {
        HeightRange { bottom: self.floor.plane.at(point), top: self.ceiling.plane.at(point) }
    }
}

impl WallState {
    pub fn textures_mut(&mut self) -> impl Iterator<Item = &mut WallTexture> {
        [&mut self.whole, &mut self.upper, &mut self.lower].into_iter().chain(&mut self.bands)
    }
}

impl Thing {
    pub fn new(kinds: &IdVec<KindId, Kind>, kind: KindId, location: Location, angle: f64) -> Self {
        let Kind { radius, height, health, blocks, .. } = kinds[kind];
        let collision_radius = if blocks { radius } else { 0.0 };
        Self { kind, location, angle, height, health, collision_radius, ..Self::default() }
    }

    /// Returns where a real thing's triggers are attached. A projectile or a thing that was dropped has none.
    pub fn trigger_site(&self) -> Option<TriggerSite> {
        if self.document_index.is_some() { Some(TriggerSite::Thing(self.original)) } else { self.spawned_by }
    }

    /// Returns the point where the thing's sprite is drawn.
    #[inline]
    pub fn drawn_at(&self) -> Point {
        self.location.at - self.draw_offset
    }

    pub fn body_heights(&self) -> HeightRange {
        HeightRange { bottom: self.location.z, top: self.location.z + self.height }
    }

    #[inline]
    pub fn sprite_heights(&self, sprite: &Material) -> HeightRange {
        HeightRange { bottom: 0.0, top: sprite.size[1] }.raised(self.location.z + sprite.offset[1])
    }
}

/// The two flats of a slab, or of a written sector that has been cut into pieces.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Prism {
    /// The flat that faces up: a sector's floor, or a slab's top.
    pub floor: Flat,
    /// The flat that faces down: a sector's ceiling, or a slab's bottom.
    pub ceiling: Flat,
    pub damage: f64,
    pub is_slab: bool,
}

impl Prism {
    /// Returns the heights that the sector or the slab occupies at a point.
    pub fn heights_at(&self, point: Point) -> HeightRange {
        let [floor, ceiling] = [self.floor, self.ceiling].map(|flat| flat.plane.at(point));
        if self.is_slab {
            HeightRange { bottom: ceiling, top: floor }
        } else {
            HeightRange { bottom: floor, top: ceiling }
        }
    }
}
