//! Follows a point that moves, to know which sector it ends in.

use smallvec::SmallVec;

use super::Scene;
use crate::geometry::{Curve, Point, Segment, Transform};
use crate::level::{SectorId, Spot, WallId};

/// More portals than any one move crosses.
const BUDGET: usize = 4096;

pub struct Crossed {
    pub spot: Spot,
    /// Each with the wall that it was entered by.
    pub entered: SmallVec<[(WallId, SectorId); 2]>,
    /// Of the links on the way.
    pub warp: Transform,
}

/// Moves a point in a straight line, through the opening nearest to the height `z` in each wall that it meets.
/// Returns nothing if a solid wall or a mirror is in the way.
pub fn cross(scene: Scene, from: Spot, to: Point, z: f64) -> Option<Crossed> {
    let Scene { level, state } = scene;
    let (mut path, mut warp) = (Segment::new(from.at, to), Transform::IDENTITY);
    let (mut sector, mut done) = (from.sector, 0.0);
    let mut entered = SmallVec::new();
    let mut crossed: SmallVec<[WallId; 4]> = SmallVec::new();
    let slack = level.slack() / path.length();
    while entered.len() < BUDGET {
        let (z, to) = (z + warp.lift, path.b);
        let here = &level.sectors[sector];
        let exit = here.tree.nearest_hit(path, level.tolerance(), |item| {
            let fraction = leaving(&level.walls[here.wall(item)].curve, path)?;
            (fraction >= done - slack && !crossed.contains(&here.wall(item))).then_some(fraction)
        });
        let Some((item, fraction)) = exit else {
            let spot = Spot { sector, at: level.settle(sector, to)?, z: from.z + warp.lift };
            return Some(Crossed { spot, entered, warp });
        };
        let ways = level.walls[here.wall(item)].openings.iter().filter(|way| !way.is_mirror());
        let gaps = ways
            .map(|way| (way, state.gap(sector, way, path.at(fraction))))
            .filter(|(_, gap)| gap.height() >= 0.0);
        let (way, _) = gaps
            .map(|(way, gap)| (way, (gap.bottom - z).max(z - gap.top)))
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        (sector, done) = (way.sector, fraction);
        crossed.push(here.wall(item));
        entered.push((here.wall(item), sector));
        if let Some(link) = &way.link {
            (path, warp) = (link.transform.segment(path), warp.then(&link.transform));
            crossed.clear();
        }
    }
    None
}

/// The fraction of a path at which it goes out through a wall.
fn leaving(wall: &Curve, path: Segment) -> Option<f64> {
    let are_right = [wall.a, wall.b].map(|end| path.side(end) <= 0.0);
    if !wall.is_straight() {
        return wall.exit(path.a, path.vector(), are_right).filter(|fraction| (0.0..=1.0).contains(fraction));
    }
    let [before, after] = [path.a, path.b].map(|end| wall.chord().side(end));
    (are_right == [true, false] && before > 0.0 && after <= 0.0).then(|| before / (before - after))
}
