//! Finds a way round the corners and pillars of one sector, as the shortest path in a visibility graph.

use crate::geometry::{Point, Segment, heading};
use crate::level::{Level, SectorId, WallId};

/// Only this many corners are considered, starting with the nearest.
const MAX_CORNERS: usize = 200;
/// The graph's nodes are this many radii away from the walls.
const MARGIN: f64 = 1.6;

/// Returns the points between `from` and `to` at which a body has to turn, so as to touch no wall that `is_obstacle`.
/// Returns `None` if it finds no way.
pub fn detour(
    level: &Level,
    sector: SectorId,
    [from, to]: [Point; 2],
    radius: f64,
    is_obstacle: impl Fn(WallId) -> bool,
) -> Option<Vec<Point>> {
    let obstacles_near =
        |shape, radius| level.walls_near(sector, shape, radius).filter(|&wall| is_obstacle(wall));
    // An end that is already close to a wall must still be reachable.
    let clearance = |point| {
        obstacles_near(Segment::new(point, point), radius)
            .map(|wall| level.walls[wall].curve.distance(point))
            .fold(radius, f64::min)
    };
    let is_clear = |a: Point, b: Point| {
        let radius = 0.9 * clearance(a).min(clearance(b));
        obstacles_near(Segment::new(a, b), radius).next().is_none()
    };
    if is_clear(from, to) {
        return Some(Vec::new());
    }

    let curves = level.walls_of(sector).filter(|&wall| is_obstacle(wall)).map(|wall| level.walls[wall].curve);
    let mut corners: Vec<Point> = curves
        .flat_map(|curve| {
            let count = if curve.is_straight() { 1 } else { 4 };
            (0..=count).map(move |step| curve.at(f64::from(step) / f64::from(count)))
        })
        .collect();
    corners.dedup();
    corners
        .sort_by(|a, b| Segment::new(from, to).distance(*a).total_cmp(&Segment::new(from, to).distance(*b)));
    let around =
        |corner: Point| [45.0, 135.0, 225.0, 315.0].map(|angle| corner + heading(angle) * MARGIN * radius);
    let nodes = corners.into_iter().take(MAX_CORNERS).flat_map(around);
    let nodes = nodes.filter(|&node| level.contains(sector, node) && clearance(node) == radius);
    let nodes: Vec<Point> = [from, to].into_iter().chain(nodes).collect();

    // This is the A* search. An edge is tested only if it would shorten a path.
    let mut best = vec![(f64::INFINITY, 0); nodes.len()];
    best[0].0 = 0.0;
    let mut open: Vec<usize> = (0..nodes.len()).collect();
    loop {
        let estimate = |node: usize| best[node].0 + (to - nodes[node]).norm();
        let position = (0..open.len()).min_by(|&a, &b| estimate(open[a]).total_cmp(&estimate(open[b])))?;
        let here = Some(open.swap_remove(position)).filter(|&here| best[here].0.is_finite())?;
        if here == 1 {
            break;
        }
        for &next in &open {
            let length = best[here].0 + (nodes[next] - nodes[here]).norm();
            if length < best[next].0 && is_clear(nodes[here], nodes[next]) {
                best[next] = (length, here);
            }
        }
    }
    let backwards =
        std::iter::successors(Some(best[1].1), |&node| Some(best[node].1)).take_while(|&node| node != 0);
    let mut turns: Vec<Point> = backwards.map(|node| nodes[node]).collect();
    turns.reverse();
    Some(turns)
}
