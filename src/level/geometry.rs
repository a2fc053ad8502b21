//! The sectors and walls of a level, and the 2D queries on them.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::{IdVec, MoverGroupId, Piece, SectorId, Side, Wall, WallId};
use crate::geometry::{Bsp, Bvh, Curve, Point, Segment, Vector};

/// How high the player jumps.
pub const JUMP_METRES: f64 = 0.6;
/// How far away something can be used.
pub const USE_REACH_METRES: f64 = 2.0;

/// A level's sectors and walls: all that is needed to find positions in it. The map compiler builds this first, and
/// then uses it to place everything else.
#[derive(Debug)]
pub struct LevelGeometry {
    pub sectors: IdVec<SectorId, Sector>,
    pub walls: IdVec<WallId, Wall>,
    /// A tree of the sectors' bounding boxes, for finding the sector at a point. Rays never use it, because sectors
    /// may overlap and only the portals say which one comes next.
    pub sector_bvh: Bvh,
    /// The linked walls that lead into each sector. A link may be one-way, so the sector's own walls do not show these.
    pub links_into: BTreeMap<SectorId, Vec<WallId>>,
    /// The number of map units in a metre.
    pub scale: f64,
    pub body: Body,
    epsilon: f64,
}

/// A region with one floor and one ceiling. Its walls are in no particular order, and it may be concave, have holes,
/// or consist of separate parts.
#[derive(Debug)]
pub struct Sector {
    pub id: String,
    /// The first of the pieces that the written sector was cut into, which stands for them all. The others follow it,
    /// and have the same `id`. A sector that no slab cuts is its own only piece.
    pub whole: SectorId,
    /// The slabs that can be its floor or its ceiling, if slabs have cut the written sector.
    pub piece: Option<Box<Piece>>,
    /// The indices of the sector's walls in `LevelGeometry::walls`.
    pub walls: Range<u32>,
    /// A tree of the walls' bounding boxes, for the fast renderer and for point-in-sector tests. Its items are
    /// converted to walls by [`Sector::wall`].
    pub bvh: Bvh,
    /// The walls' BSP tree, for single rays and for collision. Its items are converted by [`Sector::bsp_wall`].
    pub bsp: Bsp,
    /// A tree of the boxes that the sector's panels stay inside, however they move. Its items are indices into
    /// `SectorState::panels`.
    pub panel_bvh: Bvh,
    /// The group of sectors that this one moves and changes with. `None` if no trigger moves or changes the sector.
    pub mover_group: Option<MoverGroupId>,
}

/// The size and speed of the player, who is a vertical cylinder. Lengths are in map units.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub radius: f64,
    pub height: f64,
    /// The height of the eye above the feet.
    pub eye: f64,
    /// The highest step that the player climbs without jumping.
    pub step: f64,
    /// The walking speed in map units per second.
    pub speed: f64,
}

impl Sector {
    /// Builds a sector from the shapes of its walls, the first of which has the index `first_wall` in the level.
    pub fn new(id: String, whole: SectorId, first_wall: u32, curves: &[Curve], tolerance: f64) -> Self {
        let bvh = Bvh::new(curves.iter().map(Curve::bounds));
        // The BSP numbers the walls in the BVH's order. When a body touches two walls at once, the first one in this
        // order decides its slide, so recorded games depend on the order.
        let bsp = Bsp::new(bvh.items().iter().map(|&item| curves[item as usize]), tolerance);
        let walls = first_wall..first_wall + curves.len() as u32;
        Self { id, whole, piece: None, walls, bvh, bsp, panel_bvh: Bvh::default(), mover_group: None }
    }

    /// Converts an item of the sector's BVH to a wall of the level.
    #[inline]
    pub fn wall(&self, item: usize) -> WallId {
        WallId(self.walls.start + item as u32)
    }

    /// Converts an item of the sector's BSP tree to a wall of the level.
    #[inline]
    pub fn bsp_wall(&self, item: usize) -> WallId {
        WallId(self.walls.start + self.bvh.items()[item])
    }
}

impl LevelGeometry {
    pub fn new(sectors: IdVec<SectorId, Sector>, walls: IdVec<WallId, Wall>, scale: f64, body: Body) -> Self {
        let sector_bvh = Bvh::new(sectors.iter().map(|sector| sector.bvh.bounds()));
        let bounds = sector_bvh.bounds();
        let epsilon = 1e-11 * scale + 4e-15 * bounds.min.coords.amax().max(bounds.max.coords.amax());
        let mut links_into = BTreeMap::<_, Vec<_>>::new();
        for wall in walls.ids() {
            for opening in
                walls[wall].openings.iter().filter(|opening| opening.link.is_some() && !opening.is_mirror())
            {
                links_into.entry(opening.sector).or_default().push(wall);
            }
        }
        Self { sectors, walls, sector_bvh, links_into, scale, body, epsilon }
    }

    /// Returns one millimetre in map units. Two positions that are closer than this count as the same.
    pub fn tolerance(&self) -> f64 {
        0.001 * self.scale
    }

    /// Returns a bound on the floating-point error of a distance in this level.
    pub fn epsilon(&self) -> f64 {
        self.epsilon
    }

    pub fn walls_of(&self, sector: SectorId) -> impl Iterator<Item = WallId> + use<> {
        self.sectors[sector].walls.clone().map(WallId)
    }

    pub fn sector_of(&self, wall: WallId) -> SectorId {
        SectorId(self.sectors.partition_point(|sector| sector.walls.end <= wall.0) as u32)
    }

    /// Returns the first piece of the sector with an id. If no sector has it, an id such as `12@2` means the second
    /// piece of the sector `12`, which is how recordings name the storeys between a Doom level's 3D floors.
    pub fn sector_named(&self, id: &str) -> Option<SectorId> {
        let find = |id: &str| self.sectors.ids().find(|&sector| self.sectors[sector].id == id);
        find(id).or_else(|| {
            let (whole, number) = id.rsplit_once('@')?;
            self.pieces_of(find(whole)?).nth(number.parse::<usize>().ok()?.checked_sub(1)?)
        })
    }

    /// Yields all the pieces of the written sector that a sector is a piece of.
    pub fn pieces_of(&self, sector: SectorId) -> impl Iterator<Item = SectorId> {
        let whole = self.sectors[sector].whole;
        (whole.0..self.sectors.len() as u32)
            .map(SectorId)
            .take_while(move |&piece| self.sectors[piece].whole == whole)
    }

    /// Returns whether two sectors are pieces of the same written one.
    pub fn are_one_sector(&self, first: SectorId, second: SectorId) -> bool {
        self.sectors[first].whole == self.sectors[second].whole
    }

    pub fn contains(&self, sector: SectorId, point: Point) -> bool {
        let sector = &self.sectors[sector];
        sector.bvh.winding(point, |item| self.walls[sector.wall(item)].curve) > 0
    }

    /// Yields the walls of a sector that come within `radius` of a segment, whose ends may be the same point.
    pub fn walls_near(&self, sector: SectorId, shape: Segment, radius: f64) -> impl Iterator<Item = WallId> {
        let sector = &self.sectors[sector];
        let candidates = sector.bsp.near_circle(shape, radius).into_iter();
        candidates
            .map(|item| sector.bsp_wall(item as usize))
            .filter(move |&wall| self.walls[wall].curve.is_within(radius, &shape))
    }

    /// Returns the first wall of a sector that a ray hits, and the distance to it. See [`Bsp::hit_scan`].
    #[inline]
    pub fn first_wall_hit(
        &self,
        sector: SectorId,
        origin: Point,
        direction: Vector,
        range: RangeInclusive<f64>,
        mut intersect: impl FnMut(WallId) -> Option<f64>,
    ) -> Option<(WallId, f64)> {
        let sector = &self.sectors[sector];
        let (item, distance) =
            sector.bsp.hit_scan(origin, direction, range, |item| intersect(sector.bsp_wall(item)))?;
        Some((sector.bsp_wall(item), distance))
    }
}

/// A floor or a ceiling that is drawn at another height than it really has.
#[derive(Clone, Copy, Debug)]
pub struct DrawnFlat {
    pub sector: SectorId,
    pub side: Side,
    pub height: DrawnHeight,
}

#[derive(Clone, Copy, Debug)]
pub enum DrawnHeight {
    At(f64),
    /// Level with the same side of another sector.
    Like(SectorId),
}
