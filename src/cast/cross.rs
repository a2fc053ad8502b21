//! Follows a point that moves, to know which sector it ends in.

use smallvec::SmallVec;

use super::Scene;
use crate::geometry::{Point, Segment};
use crate::level::{SectorId, Spot, WallId};

/// More portals than any one move crosses.
const BUDGET: usize = 4096;

/// Moves a point in a straight line, through the opening nearest to the height `z` in each wall that it meets.
/// Returns where it ends and the sectors that it entered, or nothing if a solid wall is in the way.
pub fn cross(scene: Scene, from: Spot, to: Point, z: f64) -> Option<(Spot, SmallVec<[SectorId; 2]>)> {
    let Scene { level, state } = scene;
    let path = Segment::new(from.at, to);
    let (mut sector, mut done) = (from.sector, 0.0);
    let mut entered = SmallVec::new();
    let mut crossed: SmallVec<[WallId; 4]> = SmallVec::new();
    let slack = level.slack() / path.length();
    while crossed.len() < BUDGET {
        let here = &level.sectors[sector];
        let exit = here.tree.nearest_hit(path, level.tolerance(), |item| {
            let wall = level.walls[here.wall(item)].segment;
            let leaves = path.side(wall.a) <= 0.0 && path.side(wall.b) > 0.0 && wall.side(to) <= 0.0;
            let before = wall.side(from.at);
            let fraction = before / (before - wall.side(to));
            (leaves && before > 0.0 && fraction >= done - slack && !crossed.contains(&here.wall(item)))
                .then_some(fraction)
        });
        let Some((item, fraction)) = exit else {
            return Some((Spot { sector, at: level.settle(sector, to)?, z: from.z }, entered));
        };
        let gaps = level.walls[here.wall(item)]
            .openings
            .iter()
            .map(|way| (way.sector, state.gap(sector, way, path.at(fraction))));
        let misses = gaps
            .filter(|(_, gap)| gap.height() >= 0.0)
            .map(|(behind, gap)| (behind, (gap.bottom - z).max(z - gap.top)));
        (sector, done) = (misses.min_by(|a, b| a.1.total_cmp(&b.1))?.0, fraction);
        crossed.push(here.wall(item));
        entered.push(sector);
    }
    None
}
