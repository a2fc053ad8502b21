//! The map, world and camera that a debugging tool shows.

use crate::game::rules::World;
use crate::geometry::{Bounds, Point};
use crate::map::expand::Origin;
use crate::map::{Key, Map, Problem};
use crate::render::Camera;

/// What the overlay is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub map: &'a Map,
    /// Of the map's sound sectors, if it has any.
    pub world: Option<&'a World>,
    pub camera: Option<Camera>,
    pub problems: &'a [Problem],
}

impl Subject<'_> {
    /// Of all that the plan shows.
    pub fn bounds(&self) -> Bounds {
        let rejected = self.map.compiled.rejected.iter().map(|side| side.bounds());
        let problems = self.problems.iter().filter_map(|problem| problem.at.map(Bounds::at));
        rejected.chain(problems).chain(self.map.level().map(|level| level.sector_bvh.bounds())).collect()
    }

    /// Where a problem is; for one with no place of its own, the middle of the sector that it is written in.
    pub fn place_of(&self, problem: &Problem) -> Option<Point> {
        problem.at.or_else(|| {
            let [Key::Name(list), Key::Index(index), ..] = &problem.path.0[..] else { return None };
            let written = &self.map.compiled.origins.sectors;
            let sector = Some(written.partition_point(|other| other.index() < *index))
                .filter(|&at| list == "sectors" && written.get(at).map(Origin::index) == Some(*index))?;
            Some(self.map.level()?.sectors.get(sector)?.bvh.bounds().centre())
        })
    }
}
