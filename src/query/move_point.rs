//! Follows a point that moves, to know which sector it ends in.

use smallvec::SmallVec;

use crate::geometry::{Curve, Point, Segment, Transform};
use crate::level::{Location, Scene, SectorId, WallId};

/// More portals than any one move crosses.
const BUDGET: usize = 4096;

pub struct MovedPoint {
    pub location: Location,
    /// Each with the wall that it was entered by.
    pub entered: SmallVec<[(WallId, SectorId); 2]>,
    /// Of the links on the way.
    pub transform: Transform,
}

/// Moves a point in a straight line, through the opening nearest to the height `z` in each wall that it meets.
/// Returns nothing if a solid wall or a mirror is in the way.
pub fn move_point(scene: Scene, from: Location, to: Point, z: f64) -> Option<MovedPoint> {
    let Scene { level, state } = scene;
    let mut path = Segment::new(from.at, to);
    let mut warp = Transform::IDENTITY;
    let mut sector = from.sector;
    let mut done = 0.0;
    let mut entered = SmallVec::new();
    let mut crossed: SmallVec<[WallId; 4]> = SmallVec::new();
    let slack = level.epsilon() / path.length();
    while entered.len() < BUDGET {
        let z = z + warp.z_offset;
        let to = path.b;
        let exit = level.first_wall_hit(sector, path.a, path.vector(), done - slack..=1.0, |wall| {
            let fraction = leaving(&level.walls[wall].curve, path)?;
            (fraction >= done - slack && !crossed.contains(&wall)).then_some(fraction)
        });
        let Some((wall, fraction)) = exit else {
            let spot = Location { sector, at: level.nudge_inside(sector, to)?, z: from.z + warp.z_offset };
            return Some(MovedPoint { location: spot, entered, transform: warp });
        };
        let ways = level.walls[wall].openings.iter().filter(|way| !way.is_mirror());
        let gaps = ways
            .map(|way| (way, state.opening_heights(sector, way, path.at(fraction))))
            .filter(|(_, gap)| gap.height() >= 0.0);
        let (way, _) = gaps
            .map(|(way, gap)| (way, (gap.bottom - z).max(z - gap.top)))
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        sector = way.sector;
        done = fraction;
        crossed.push(wall);
        entered.push((wall, sector));
        if let Some(link) = &way.link {
            path = link.transform.segment(path);
            warp = warp.then(&link.transform);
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
