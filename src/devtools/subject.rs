//! The map, world and camera that a debugging tool shows.

use crate::game::rules::World;
use crate::geometry::{Bounds, Point};
use crate::map::expand::Origin;
use crate::map::{Key, Map, Problem};
use crate::render::Camera;

/// Everything that a plan shows. The map may have errors.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub map: &'a Map,
    /// A world that is made of the map's valid sectors. `None` if the map has no valid sector.
    pub world: Option<&'a World>,
    pub camera: Option<Camera>,
    pub problems: &'a [Problem],
}

impl Subject<'_> {
    /// Returns the bounding box of the level, the outlines of the invalid sectors, and the problems.
    pub fn bounds(&self) -> Bounds {
        let rejected = self.map.compiled.rejected.iter().map(|curve| curve.bounds());
        let problems = self.problems.iter().filter_map(|problem| problem.at.map(Bounds::at));
        let level = self.map.level().map(|level| level.sector_bvh.bounds());
        rejected.chain(problems).chain(level).collect()
    }

    /// Returns a problem's position on the map. A problem that has no position of its own, but is in the definition of
    /// a sector, is placed at the centre of that sector.
    pub fn position_of(&self, problem: &Problem) -> Option<Point> {
        if problem.at.is_some() {
            return problem.at;
        }
        let [Key::Name(list), Key::Index(index), ..] = &problem.path.0[..] else { return None };
        // The level's sectors are in the map file's order, so a binary search finds the first one that was built from
        // the entry with the problem.
        let origins = &self.map.compiled.origins.sectors;
        let sector = origins.partition_point(|origin| origin.index() < *index);
        if list != "sectors"
            || problem.file_index != Some(0)
            || origins.get(sector).map(Origin::index) != Some(*index)
        {
            return None;
        }
        Some(self.map.level()?.sectors.get(sector)?.bvh.bounds().centre())
    }
}
