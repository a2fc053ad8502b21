//! Finds the sector that contains a point, and points that lie well inside a sector.
//!
//! This search is needed only to place something. A body that moves changes its sector by crossing a portal.

use std::cmp::Ordering;

use super::{LevelGeometry, LevelState, Location, SectorId};
use crate::geometry::{Bounds, Point, Segment, heading};

/// A sort key for choosing among the sectors at a point. The fields are compared in order, and the smallest key wins.
#[derive(PartialEq, PartialOrd)]
struct Rank {
    is_just_outside: bool,
    is_closed: bool,
    /// How far the wanted height is below the sector's floor or above its ceiling.
    height_error: f64,
    is_other_piece: bool,
    floor: f64,
    sector: SectorId,
}

impl LevelGeometry {
    /// Finds the sector that contains a point, and returns the point's location in it. Where sectors overlap, `wanted`
    /// chooses between them, along with its other pieces. Then `z` does, or else the lowest wins. Without a `z`,
    /// the location is on the floor.
    pub fn locate(
        &self,
        state: &LevelState,
        at: Point,
        z: Option<f64>,
        wanted: Option<SectorId>,
    ) -> Option<Location> {
        let tolerance = self.tolerance();
        let nearby = self
            .sector_bvh
            .intersecting(Bounds::at(at).expanded(tolerance))
            .map(|item| SectorId(item as u32));
        let candidates = nearby
            .filter(|&found| wanted.is_none_or(|wanted| self.are_one_sector(wanted, found)))
            .filter_map(|sector| {
                let inside = self.nudge_inside(sector, at)?;
                let heights = state.sectors[sector].heights_at(at);
                // Feet at the very top of one storey belong to the floor of the next.
                let height_error = z.map_or(0.0, |z| {
                    (heights.bottom - z - tolerance).max(z - heights.top + tolerance).max(0.0)
                });
                let rank = Rank {
                    is_just_outside: (inside - at).norm() > 64.0 * self.nudge_distance(),
                    is_closed: heights.height() <= 0.0,
                    height_error,
                    is_other_piece: wanted.is_some_and(|wanted| wanted != sector),
                    floor: heights.bottom,
                    sector,
                };
                let z = z.map_or(heights.bottom, |z| z.min(heights.top).max(heights.bottom));
                Some((rank, Location { sector, at: inside, z }))
            });
        let (_, best) = candidates.min_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal))?;
        Some(best)
    }

    /// Returns the point itself if it is strictly inside the sector. A point on the boundary, or up to a millimetre
    /// outside, is moved just inside, because a camera exactly on a wall cannot tell which side of it to draw.
    pub fn nudge_inside(&self, sector: SectorId, point: Point) -> Option<Point> {
        let nudge = self.nudge_distance();
        let is_near_wall =
            |point, radius| self.walls_near(sector, Segment::new(point, point), radius).next().is_some();
        let is_inside = |point: &Point| self.contains(sector, *point) && !is_near_wall(*point, nudge);
        if is_inside(&point) {
            return Some(point);
        }
        let reach = self.tolerance() + 4.0 * nudge;
        if !is_near_wall(point, reach) {
            return None;
        }
        let radii = std::iter::successors(Some(3.0 * nudge), |&radius| {
            (radius < 2.0 * reach).then_some(radius * 4.0)
        });
        let circle = |radius: f64| (0..32).map(move |step| point + heading(11.25 * f64::from(step)) * radius);
        radii.flat_map(circle).find(is_inside)
    }

    /// Returns a distance that is far larger than any rounding error, and far too small to be noticed.
    fn nudge_distance(&self) -> f64 {
        64.0 * self.epsilon()
    }

    /// Returns a place on a sector's floor that is well away from its walls.
    pub fn standing_location(&self, state: &LevelState, sector: SectorId) -> Option<Location> {
        self.open_point(sector).map(|at| Location { sector, at, z: state.sectors[sector].floor.plane.at(at) })
    }

    /// Yields the sectors around a point, sorted by the distance to their nearest wall. It yields only the nearest few.
    pub fn sectors_by_distance(&self, point: Point) -> impl Iterator<Item = SectorId> {
        const WANTED_SECTORS: usize = 16;
        const MAX_EXAMINED: usize = 1024;
        let level_size = self.sector_bvh.bounds().union(Bounds::at(point)).size().norm();
        let mut radius = self.scale / 2.0;
        let mut nearby = Vec::new();
        while nearby.len() < WANTED_SECTORS.min(self.sectors.len()) && radius < 2.0 * level_size {
            radius *= 2.0;
            nearby =
                self.sector_bvh.intersecting(Bounds::at(point).expanded(radius)).take(MAX_EXAMINED).collect();
        }
        let distance = |sector: SectorId| {
            let walls = self.walls_of(sector).take(MAX_EXAMINED);
            walls.map(|wall| self.walls[wall].curve.distance(point)).fold(f64::INFINITY, f64::min)
        };
        let mut sorted: Vec<_> =
            nearby.into_iter().map(|item| SectorId(item as u32)).map(|id| (distance(id), id)).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        sorted.into_iter().map(|(_, sector)| sector)
    }

    /// Returns a point of a sector that is far enough from the walls to stand at, preferring the sector's centre.
    pub fn open_point(&self, sector: SectorId) -> Option<Point> {
        self.clearest_point(sector, 3.0 * self.body.radius).map(|(point, _)| point)
    }

    /// Samples points of a sector, and returns the first whose distance from the walls is at least `enough`, or else
    /// the one that is farthest from the walls. The second value is that distance, up to `enough`.
    pub fn clearest_point(&self, sector: SectorId, enough: f64) -> Option<(Point, f64)> {
        const SAMPLED_WALLS: usize = 24;
        let bounds = self.sectors[sector].bvh.bounds();
        let enough = enough.min(bounds.size().min() / 2.0);
        let clearance_at = |point: Point| {
            let walls = self.walls_near(sector, Segment::new(point, point), enough);
            walls.map(|wall| self.walls[wall].curve.distance(point)).fold(enough, f64::min)
        };
        let stride = self.sectors[sector].walls.len().div_ceil(SAMPLED_WALLS).max(1);
        let in_front_of_walls = self.walls_of(sector).step_by(stride).flat_map(|wall| {
            let wall = &self.walls[wall];
            [1.0, 2.0, 4.0, 16.0, 256.0].map(|divisor| wall.curve.at(0.5) + wall.normal * enough / divisor)
        });
        let samples = std::iter::once(bounds.centre()).chain(in_front_of_walls);
        let (point, clearance) = samples
            .filter(|&point| self.contains(sector, point))
            .map(|point| (point, clearance_at(point)))
            .reduce(|best, next| if next.1 > best.1 * 1.001 { next } else { best })?;
        Some((self.nudge_inside(sector, point)?, clearance))
    }
}
