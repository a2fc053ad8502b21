//! Replaces the doors whose walls slide or swing, which no sector can do here, with sliding panels.
//!
//! The leaves of such a door are solid walls that reach into the door's sector. They are taken out of its outline.

use super::records::{Map, point};
use crate::geometry::{Point, Segment, degrees_of};
use crate::map::import::axis_through;

/// A sector with more walls than this is taken to be a room, and not a door.
const MAX_WALLS: usize = 64;

/// Where the leaves of a door were, and the longest of their walls.
pub struct Leaves {
    pub sector: usize,
    pub segment: Segment,
    pub wall: usize,
}

/// Returns whether a low tag is that of a door with leaves in its own sector.
pub fn has_leaves(low_tag: u16, is_duke: bool) -> bool {
    low_tag == 9 || (!is_duke && matches!(low_tag, 13 | 16))
}

/// Flattens the leaves of every door against its frame, and returns where they were.
pub fn remove(map: &mut Map, is_duke: bool) -> Vec<Leaves> {
    let doors: Vec<usize> =
        (0..map.sectors.len()).filter(|&sector| has_leaves(map.sectors[sector].low_tag, is_duke)).collect();
    doors.into_iter().filter_map(|sector| remove_from(map, sector)).collect()
}

fn remove_from(map: &mut Map, sector: usize) -> Option<Leaves> {
    let range = map.sectors[sector].walls.clone();
    let walls = map
        .walls
        .get(range.clone())
        .filter(|walls| walls.len() <= MAX_WALLS && walls.iter().all(|wall| range.contains(&wall.next)))?;
    let corners: Vec<Point> = walls.iter().map(|wall| point(wall.at)).collect();
    let next = |corner: usize| walls[corner].next - range.start;
    let touches_portal = |corner: usize| {
        (0..walls.len()).any(|wall| walls[wall].twin.is_some() && (wall == corner || next(wall) == corner))
    };
    let is_in_leaf: Vec<bool> = (0..walls.len())
        .map(|corner| !touches_portal(corner) && is_surrounded(corners[corner], &corners))
        .collect();

    let sides = || (0..walls.len()).filter(|&wall| is_in_leaf[wall] || is_in_leaf[next(wall)]);
    let length = |wall: usize| (corners[next(wall)] - corners[wall]).norm();
    let longest = sides().max_by(|&a, &b| length(a).total_cmp(&length(b)))?;
    // The panel runs through the middle of the leaves, along the longest of their walls.
    let along = (corners[next(longest)] - corners[longest]).try_normalize(0.0)?;
    let ends: Vec<Point> = sides().flat_map(|wall| [corners[wall], corners[next(wall)]]).collect();
    let segment = axis_through(&ends, along)?;

    let moved_to = |corner: usize| {
        let onwards = || std::iter::successors(Some(corner), |&corner| Some(next(corner))).take(walls.len());
        // A leaf that touches no wall shrinks to a point.
        walls[onwards().find(|&other| !is_in_leaf[other]).or(onwards().min()).unwrap_or(corner)].at
    };
    let positions: Vec<_> = (0..walls.len()).map(moved_to).collect();
    for (wall, at) in map.walls[range.clone()].iter_mut().zip(positions) {
        wall.at = at;
    }
    Some(Leaves { sector, segment, wall: range.start + longest })
}

/// Returns whether a point is strictly inside the convex hull of some others.
fn is_surrounded(point: Point, others: &[Point]) -> bool {
    let mut angles: Vec<f64> = others
        .iter()
        .filter(|&&other| other != point)
        .map(|other| degrees_of(other - point).rem_euclid(360.0))
        .collect();
    angles.sort_by(f64::total_cmp);
    angles.extend(angles.first().map(|first| first + 360.0));
    angles.len() > 3 && angles.windows(2).all(|pair| pair[1] - pair[0] < 179.0)
}
