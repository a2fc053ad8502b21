//! Finding the sector of a point. Only starts and jumps do this; a body changes sector by crossing a portal.

use super::{HeightRange, LevelGeometry, LevelState, Location, SectorId};
use crate::geometry::{Bounds, Point, Segment, heading};

impl LevelGeometry {
    /// Where sectors overlap, `sector` decides, else `z`, else the lowest. Without `z`, it is on the floor.
    pub fn locate(
        &self,
        state: &LevelState,
        at: Point,
        z: Option<f64>,
        sector: Option<SectorId>,
    ) -> Option<Location> {
        let near = self
            .sector_bvh
            .intersecting(Bounds::at(at).expanded(self.tolerance()))
            .map(|item| SectorId(item as u32));
        let spots = near.filter(|&found| sector.is_none_or(|wanted| wanted == found)).filter_map(|sector| {
            let (at, gap) = (self.nudge_inside(sector, at)?, state.sectors[sector].heights_at(at));
            // Feet at the very top of one storey are on the floor of the next.
            let miss = z.map_or(0.0, |z| {
                (gap.bottom - z - self.tolerance()).max(z - gap.top + self.tolerance()).max(0.0)
            });
            let z = z.map_or(gap.bottom, |z| z.min(gap.top).max(gap.bottom));
            Some((Location { sector, at, z }, gap, miss))
        });
        let rank = |(spot, gap, miss): &(Location, HeightRange, f64)| {
            let was_outside = (spot.at - at).norm() > 64.0 * self.nudge_distance();
            (was_outside, gap.height() <= 0.0, *miss, gap.bottom, spot.sector)
        };
        spots
            .min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
            .map(|best| best.0)
    }

    /// The point itself if it is well inside the sector; a hair inside if it is on the boundary, or within a
    /// millimetre of it. An eye exactly on a wall would not know which side of it to draw.
    pub fn nudge_inside(&self, sector: SectorId, point: Point) -> Option<Point> {
        let hair = self.nudge_distance();
        let is_near_wall =
            |point, radius| self.walls_near(sector, Segment::new(point, point), radius).next().is_some();
        let is_inside = |point: &Point| self.contains(sector, *point) && !is_near_wall(*point, hair);
        if is_inside(&point) {
            return Some(point);
        }
        let reach = self.tolerance() + 4.0 * hair;
        if !is_near_wall(point, reach) {
            return None;
        }
        let radii =
            std::iter::successors(Some(3.0 * hair), |&radius| (radius < 2.0 * reach).then_some(radius * 4.0));
        let around = |radius: f64| (0..32).map(move |step| point + heading(11.25 * f64::from(step)) * radius);
        radii.flat_map(around).find(is_inside)
    }

    /// Far more than rounding, and far less than anyone measures.
    fn nudge_distance(&self) -> f64 {
        64.0 * self.epsilon()
    }

    /// On the floor, with room around.
    pub fn standing_location(&self, state: &LevelState, sector: SectorId) -> Option<Location> {
        self.open_point(sector).map(|at| Location { sector, at, z: state.sectors[sector].floor.plane.at(at) })
    }

    /// The sectors whose walls are nearest to a point, the nearest first. It gives out after a few.
    pub fn sectors_by_distance(&self, point: Point) -> impl Iterator<Item = SectorId> {
        const ENOUGH: usize = 16;
        let whole = self.sector_bvh.bounds().union(Bounds::at(point)).size().norm();
        let mut radius = self.scale / 2.0;
        let mut near = Vec::new();
        while near.len() < ENOUGH.min(self.sectors.len()) && radius < 2.0 * whole {
            radius *= 2.0;
            near =
                self.sector_bvh.intersecting(Bounds::at(point).expanded(radius)).take(64 * ENOUGH).collect();
        }
        let distance = |sector: SectorId| {
            let walls = self.walls_of(sector).take(64 * ENOUGH);
            walls.map(|wall| self.walls[wall].curve.distance(point)).fold(f64::INFINITY, f64::min)
        };
        let mut near: Vec<_> =
            near.into_iter().map(|item| SectorId(item as u32)).map(|id| (distance(id), id)).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        near.into_iter().map(|entry| entry.1)
    }

    /// A point of the sector where a body has room: its middle if that will do.
    pub fn open_point(&self, sector: SectorId) -> Option<Point> {
        self.clearest_point(sector, 3.0 * self.body.radius).map(|(spot, _)| spot)
    }

    /// Of some points of a sector, the first that is `enough` from every wall, or else the farthest from them;
    /// with the room that it has.
    pub fn clearest_point(&self, sector: SectorId, enough: f64) -> Option<(Point, f64)> {
        const WALLS_TRIED: usize = 24;
        let bounds = self.sectors[sector].bvh.bounds();
        let count = self.sectors[sector].walls.len();
        let enough = enough.min(bounds.size().min() / 2.0);
        let room_around = |point: Point| {
            let near = self.walls_near(sector, Segment::new(point, point), enough);
            near.map(|wall| self.walls[wall].curve.distance(point)).fold(enough, f64::min)
        };
        let off_walls = self.walls_of(sector).step_by(count.div_ceil(WALLS_TRIED).max(1)).flat_map(|wall| {
            let wall = &self.walls[wall];
            [1.0, 2.0, 4.0, 16.0, 256.0].map(|part| wall.curve.at(0.5) + wall.normal * enough / part)
        });
        let inside =
            std::iter::once(bounds.centre()).chain(off_walls).filter(|&point| self.contains(sector, point));
        let roomier =
            |best: (f64, Point), next: (f64, Point)| if next.0 > best.0 * 1.001 { next } else { best };
        let (room, point) = inside.map(|point| (room_around(point), point)).reduce(roomier)?;
        Some((self.nudge_inside(sector, point)?, room))
    }
}
