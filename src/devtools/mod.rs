//! The top-down debugger, and all else that is drawn over the picture.

mod annotations;
mod canvas;
mod chart;
mod counters;
mod debugger;
mod false_color;
mod hud;
mod inspector;
mod layer;
mod life;
mod memo;
mod notices;
mod plan;
mod pointer;
mod raster;
mod seen;
mod sheet;
mod svg;
mod tracing;

pub use counters::FrameTimes;
pub use debugger::{Overlay, OverlayAction, PlanMode};
pub use false_color::{FalseColorMode, grey};
pub use hud::Hud;
pub use memo::Memo;
pub use notices::Notices;
pub use sheet::PlanImage;

use crate::geometry::{Bounds, Point};
use crate::map::Key;
use crate::{Camera, Map, Problem, World};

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
    fn place_of(&self, problem: &Problem) -> Option<Point> {
        problem.at.or_else(|| {
            let [Key::Name(list), Key::Index(index), ..] = &problem.path.0[..] else { return None };
            let written = &self.map.compiled.origins.sectors;
            let sector = Some(written.partition_point(|other| other < index))
                .filter(|&at| list == "sectors" && written.get(at) == Some(index))?;
            Some(self.map.level()?.sectors.get(sector)?.bvh.bounds().centre())
        })
    }
}
