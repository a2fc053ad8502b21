//! Walls that almost touch, and so make no portal.

use std::collections::HashSet;

use super::Checker;
use crate::geometry::{Bvh, Point, WorkBudget};
use crate::level::{SectorId, Wall, WallId};
use crate::map::{Code, Problem, format_point, tidy_number};

const NEAR_METRES: f64 = 0.05;

/// Returns the sectors that were meant to touch.
pub fn report(checker: &mut Checker) -> Vec<[SectorId; 2]> {
    if checker.is_off(Code::AlmostTouches) {
        return Vec::new();
    }
    let level = checker.scene.level;
    let state = checker.scene.state;
    let near = NEAR_METRES * level.scale * (1.0 + 1e-9);
    let tolerance = level.tolerance();
    let all = level.sectors.ids().flat_map(|sector| level.walls_of(sector).map(move |wall| (sector, wall)));
    let solid: Vec<(SectorId, WallId)> =
        all.filter(|&(_, wall)| level.walls[wall].openings.is_empty()).collect();
    let tree = Bvh::new(solid.iter().map(|&(_, wall)| level.walls[wall].curve.bounds()));
    let mut pairs = HashSet::new();
    let work = WorkBudget::new();
    for &(sector, id) in &solid {
        let wall = &level.walls[id];
        for (other_sector, other) in tree.near(wall.curve, near).map(|item| solid[item]) {
            if checker.is_full() || work.spend(2).is_err() {
                return pairs.into_iter().collect();
            }
            let Some(ends) =
                facing_stretch(wall, &level.walls[other], near).filter(|_| other_sector < sector)
            else {
                continue;
            };
            let [(from, to), _] = ends;
            let shared = state.sectors[sector]
                .heights_at(from)
                .intersection(state.sectors[other_sector].heights_at(to));
            // A line that touches an arc leaves a wedge beside it, which is no gap.
            let are_alike = wall.curve.is_straight() == level.walls[other].curve.is_straight();
            let is_a_miss = are_alike
                && ends.iter().all(|(from, to)| (to - from).norm() <= near)
                && (to - from).norm() > tolerance;
            if !is_a_miss
                || shared.height() <= tolerance
                || work.spend(level.sectors[sector].walls.len()).is_err()
                || is_meant(checker, [sector, other_sector], near)
                || !pairs.insert([sector, other_sector])
            {
                continue;
            }
            let distance = tidy_number((to - from).norm());
            let mover = checker.id(sector);
            let fixed = checker.id(other_sector);
            let message =
                format!("{mover:?} stops {distance} short of {fixed:?}, so there is no portal between them");
            let origin = checker.origins.walls[id];
            let (path, help) = match checker
                .source
                .document
                .as_ref()
                .and_then(|document| origin.corner_at(document, from, tolerance))
            {
                _ if !wall.curve.is_straight() => (
                    origin.path(),
                    "give the two the same ends and degrees of arc, or the same centre and radius".into(),
                ),
                Some(corner) => (corner, format!("move this corner to {}", format_point(to))),
                None => (origin.path(), format!("move this wall to pass through {}", format_point(to))),
            };
            checker.report(Problem::new(Code::AlmostTouches, path, message, help).at(from));
        }
    }
    pairs.into_iter().collect()
}

/// A thin wall is no mistake if touching would not open it, or if a doorway as thin leads through it.
fn is_meant(checker: &Checker, pair: [SectorId; 2], thickness: f64) -> bool {
    let level = checker.scene.level;
    let document = checker.source.document.as_ref();
    let is_enclosed = |&sector: &SectorId| {
        document.is_some_and(|document| {
            let own = document.sectors[checker.origins.sectors[sector]].style.enclosed;
            own.or(document.defaults.as_ref().and_then(|style| style.enclosed)) == Some(true)
        })
    };
    let neighbours = |sector: SectorId| {
        level.walls_of(sector).flat_map(|wall| &level.walls[wall].openings).map(|opening| opening.sector)
    };
    let is_thin = |&sector: &SectorId| {
        level.walls_of(sector).any(|wall| level.walls[wall].curve.length() <= thickness + level.tolerance())
    };
    pair.iter().any(is_enclosed)
        || neighbours(pair[0])
            .filter(is_thin)
            .any(|doorway| neighbours(doorway).any(|other| other == pair[1]))
}

/// Where two walls lie back to back for more than `least`: at each end of that stretch, a point of the one
/// and the nearest point of the other. The end where they are farther apart is first.
fn facing_stretch(wall: &Wall, other: &Wall, least: f64) -> Option<[(Point, Point); 2]> {
    let [from, to] = [other.curve.b, other.curve.a].map(|end| wall.curve.fraction_at(end).clamp(0.0, 1.0));
    let middle = wall.curve.at((from + to) / 2.0);
    let is_opposed = wall.curve.normal_at(middle).dot(&other.curve.normal_at(middle)) <= -0.9;
    if !is_opposed || (to - from) * wall.curve.length() <= 2.0 * least || other.curve.distance(middle) > least
    {
        return None;
    }
    let mut ends =
        [to, from].map(|fraction| wall.curve.at(fraction)).map(|point| (point, other.curve.nearest(point)));
    let width = |(from, to): (Point, Point)| (to - from).norm();
    if width(ends[1]) > width(ends[0]) * 1.001 {
        ends.reverse();
    }
    // The walls of a sliver of a sector face each other instead.
    ((ends[0].1 - ends[0].0).dot(&wall.curve.normal_at(ends[0].0)) < 0.0).then_some(ends)
}
