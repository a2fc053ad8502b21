//! What runs: flat arrays with typed ids. A [`Level`] never changes; a [`State`] is all that does.

mod ids;
mod kinds;
mod light;
mod listing;
mod locate;
mod material;
mod rules;
mod state;

use std::ops::Range;

pub use ids::{
    Content, IdVec, ItemId, KindId, MaterialId, MoverGroupId, PanelId, SectorId, ThingId, TriggerId, WallId,
    WeaponId,
};
pub use kinds::{Activity, Item, Kind, Weapon};
pub use light::{LightEffect, PointLight, SectorLight};
pub use locate::Location;
pub use material::{Animation, Material, Reflectance};
pub use rules::{
    Action, Activation, Change, HeightReference, Move, MoverGroup, MovingPanel, MovingPart, PanelMotion,
    Rules, TargetHeight, Trigger, TriggerSite, WhenBlocked,
};
use smallvec::SmallVec;
pub use state::{Flat, Fog, HeightRange, LevelState, Panel, SectorState, Thing, WallState};

use crate::geometry::{Bvh, Curve, Point, Segment, Transform, Vector};

/// The world always runs at this rate, whatever the frame rate.
pub const TICKS_PER_SECOND: u32 = 60;

pub fn ticks_in(seconds: f64) -> u64 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u64
}

#[derive(Debug)]
pub struct Level {
    pub sectors: IdVec<SectorId, Sector>,
    pub walls: IdVec<WallId, Wall>,
    pub materials: IdVec<MaterialId, Material>,
    pub kinds: IdVec<KindId, Kind>,
    pub rules: Rules,
    /// Those that reach into each sector, as they lie seen from there. Empty in a level with none.
    pub point_lights: IdVec<SectorId, Vec<PointLight>>,
    /// Of the sectors' bounds, for looking a point up. No ray uses it, since sectors may overlap.
    pub sector_bvh: Bvh,
    /// What is drawn above a wall's `top` where the ceiling is no sky. Without such a wall, it is any material.
    pub sky: MaterialId,
    /// The player's sprite, in a level with links or mirrors to see it through.
    pub player_sprite: Option<MaterialId>,
    /// Map units to the metre.
    pub scale: f64,
    pub vertical_stretch: f64,
    /// If it was made from a grid: the corner of cell 0, 0, and the way from there to that of cell 1, 0.
    pub grid: Option<(Point, Vector)>,
    pub body: Body,
    pub start: Location,
    pub start_angle: f64,
    /// How things stand before the first tick.
    pub initial_state: LevelState,
}

/// A bag of directed walls. It need be neither convex nor connected.
#[derive(Debug)]
pub struct Sector {
    pub id: String,
    pub walls: Range<u32>,
    /// Of its own walls, numbered from its first.
    pub bvh: Bvh,
    /// If any trigger moves or changes it.
    pub mover_group: Option<MoverGroupId>,
}

#[derive(Debug)]
pub struct Wall {
    /// Seen from its sector, `a` is the right end.
    pub curve: Curve,
    /// Into its sector, at its middle.
    pub normal: Vector,
    /// From the highest down. A wall with none is solid.
    pub openings: SmallVec<[Opening; 1]>,
    /// Above this its solid parts are drawn as sky.
    pub top: f64,
    /// Where it is the outside of enclosed sectors above one another: the floor of each but the lowest, from the top down.
    pub storeys: Box<[f64]>,
}

/// A way into a neighbour. Its heights come from the two sectors as they are at the moment.
#[derive(Clone, Debug)]
pub struct Opening {
    pub sector: SectorId,
    /// The heights of a doorway's or window's sill and lintel; otherwise without end.
    pub frame: HeightRange,
    pub blocks: bool,
    /// The door that hangs in it.
    pub door: Option<MoverGroupId>,
    pub pane: Option<WallTexture>,
    pub link: Option<Box<Link>>,
}

/// What an opening does to space, if it is a link or a mirror. A mirror is a link to its own wall that reflects.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The same for all the pieces of one wall as written.
    pub id: u32,
    pub transform: Transform,
    /// The wall that it comes out of.
    pub exit: Curve,
}

impl Opening {
    pub fn is_mirror(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.transform.reflects())
    }

    /// The floor and ceiling of `behind`, its sector, as they lie seen from a point on this side.
    #[inline]
    pub fn heights_behind(&self, behind: &SectorState, point: Point) -> HeightRange {
        match &self.link {
            None => behind.heights_at(point),
            Some(link) => behind.heights_at(link.transform.point(point)).raised(-link.transform.z_offset),
        }
    }
}

/// A material as it hangs on a wall, pane or panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallTexture {
    pub material: MaterialId,
    pub anchor: Anchor,
    /// One tile high.
    pub once: bool,
    /// Where a tile starts: how far [`along`] the wall, and how far above the anchor.
    pub origin: [f64; 2],
}

/// The height that a texture moves with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    World,
    Floor,
    Ceiling,
    Bottom,
    Top,
}

/// The way from left to right along a wall with this normal, for someone who faces it.
pub fn rightwards(normal: Vector) -> Vector {
    crate::geometry::left_of(normal)
}

/// How far to the right a point of a wall lies, for someone who faces it there: from the origin on a line, and from
/// the east on a circle. A circle counts as a whole number of tiles round, so that its texture has no seam.
#[inline]
pub fn distance_along_wall(curvature: f64, normal: Vector, point: Point, tile_width: f64) -> f64 {
    if curvature == 0.0 {
        return rightwards(normal).dot(&point.coords);
    }
    let tiles = (std::f64::consts::TAU / (curvature.abs() * tile_width)).round().max(1.0);
    -curvature.signum() * tiles * tile_width * crate::geometry::degrees_of(normal) / 360.0
}

/// An upright cylinder that walks.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub radius: f64,
    pub height: f64,
    pub eye: f64,
    pub step: f64,
    /// Units a second.
    pub speed: f64,
}

impl Level {
    pub fn walls_of(&self, sector: SectorId) -> impl Iterator<Item = WallId> + use<> {
        self.sectors[sector].walls.clone().map(WallId)
    }

    #[inline]
    pub fn lights_in(&self, sector: SectorId) -> &[PointLight] {
        self.point_lights.get(sector.0 as usize).map_or(&[], Vec::as_slice)
    }

    pub fn sector_of(&self, wall: WallId) -> SectorId {
        SectorId(self.sectors.partition_point(|sector| sector.walls.end <= wall.0) as u32)
    }

    /// The walls of a sector that come within `radius` of a segment, or of a point given as one.
    pub fn walls_near(&self, sector: SectorId, shape: Segment, radius: f64) -> impl Iterator<Item = WallId> {
        let sector = &self.sectors[sector];
        let walls = sector.bvh.near(shape, radius).map(|item| sector.wall(item));
        walls.filter(move |&wall| self.walls[wall].curve.is_within(radius, &shape))
    }

    pub fn contains(&self, sector: SectorId, point: Point) -> bool {
        let sector = &self.sectors[sector];
        sector.bvh.winding(point, |item| self.walls[sector.wall(item)].curve) > 0
    }

    pub fn sector_named(&self, id: &str) -> Option<SectorId> {
        self.sectors.ids().find(|&sector| self.sectors[sector].id == id)
    }

    /// A millimetre: what is this near is the same.
    pub fn tolerance(&self) -> f64 {
        0.001 * self.scale
    }

    /// More than rounding can move a distance in this level.
    pub fn epsilon(&self) -> f64 {
        let bounds = self.sector_bvh.bounds();
        1e-11 * self.scale + 4e-15 * bounds.min.coords.amax().max(bounds.max.coords.amax())
    }
}

impl Sector {
    /// The wall that the tree calls `item`.
    #[inline]
    pub fn wall(&self, item: usize) -> WallId {
        WallId(self.walls.start + item as u32)
    }
}
