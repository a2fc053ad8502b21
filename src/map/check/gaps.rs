//! Warns about walls of two sectors that almost touch, where the author probably wanted a portal.

use std::collections::HashSet;

use super::Checker;
use crate::geometry::{Point, WorkBudget};
use crate::level::{HeightRange, PrismIndex, SectorId, SectorState, Wall, WallId};
use crate::map::{Code, Problem, format_point, tidy_number};

/// The widest gap between two walls that is taken for a mistake, in metres.
const MAX_GAP_METRES: f64 = 0.05;

/// Reports walls that almost touch, and returns the pairs of sectors that were probably meant to touch.
pub fn report(checker: &mut Checker) -> Vec<[SectorId; 2]> {
    if checker.is_disabled(Code::AlmostTouches) {
        return Vec::new();
    }
    let level = checker.scene.level;
    let state = checker.scene.state;
    let max_gap = MAX_GAP_METRES * level.scale * (1.0 + 1e-9);
    let tolerance = level.tolerance();
    let walls = level.sectors.ids().flat_map(|sector| level.walls_of(sector).map(move |wall| (sector, wall)));
    let solid_walls: Vec<(SectorId, WallId)> = walls
        .filter(|&(_, wall)| level.walls[wall].openings.is_empty() && !level.walls[wall].is_slab_side)
        .collect();
    let prism_of = |&(sector, wall): &(SectorId, WallId)| {
        let bounds = level.walls[wall].curve.bounds();
        let reach = bounds.expanded(max_gap);
        let SectorState { floor, ceiling, .. } = &state.sectors[sector];
        let bottom = floor.plane.height_at_origin - reach.max_along(Point::origin(), -floor.plane.gradient);
        let top = ceiling.plane.height_at_origin + reach.max_along(Point::origin(), ceiling.plane.gradient);
        (bounds, HeightRange { bottom, top })
    };
    let index = PrismIndex::new(solid_walls.iter().map(prism_of));
    let mut pairs = HashSet::new();
    let budget = WorkBudget::new();
    for &(sector, id) in &solid_walls {
        let wall = &level.walls[id];
        let nearby = index.candidates(index.by_plan.near(wall.curve, max_gap), prism_of(&(sector, id)).1);
        for (other_sector, other) in nearby.into_iter().map(|item| solid_walls[item]) {
            if checker.is_full() || budget.spend(2).is_err() {
                return pairs.into_iter().collect();
            }
            if other_sector >= sector || level.are_one_sector(sector, other_sector) {
                continue;
            }
            let Some(ends) = facing_stretch(wall, &level.walls[other], max_gap) else { continue };
            let [(from, to), _] = ends;
            let shared_heights = state.sectors[sector]
                .heights_at(from)
                .intersection(state.sectors[other_sector].heights_at(to));
            // A straight wall that touches an arc always leaves a thin wedge, which is not a mistake.
            let are_alike = wall.curve.is_straight() == level.walls[other].curve.is_straight();
            let is_near_miss = are_alike
                && ends.iter().all(|(from, to)| (to - from).norm() <= max_gap)
                && (to - from).norm() > tolerance;
            if !is_near_miss
                || shared_heights.height() <= tolerance
                || budget.spend(level.sectors[sector].walls.len()).is_err()
                || is_intentional(checker, [sector, other_sector], max_gap)
                || !pairs.insert([sector, other_sector])
            {
                continue;
            }
            checker.report(almost_touches(checker, [sector, other_sector], id, from, to));
        }
    }
    pairs.into_iter().collect()
}

/// Builds the warning that two sectors almost touch. It advises moving the point `from`, on wall `id` of the first
/// sector, to `to`.
fn almost_touches(checker: &Checker, pair: [SectorId; 2], id: WallId, from: Point, to: Point) -> Problem {
    let level = checker.scene.level;
    let distance = tidy_number((to - from).norm());
    let [name, other_name] = pair.map(|sector| checker.sector_name(sector));
    let message =
        format!("{name:?} stops {distance} short of {other_name:?}, so there is no portal between them");
    let origin = checker.origins.walls[id];
    let document = checker.source.document.as_ref();
    let corner = document.and_then(|document| origin.corner_at(document, from, level.tolerance()));
    let (path, help) = if !level.walls[id].curve.is_straight() {
        (origin.path(), "give the two the same ends and degrees of arc, or the same centre and radius".into())
    } else if let Some(corner) = corner {
        (corner, format!("move this corner to {}", format_point(to)))
    } else {
        (origin.path(), format!("move this wall to pass through {}", format_point(to)))
    };
    let destination = level.walls[id].curve.is_straight().then_some(to);
    Problem::new(Code::AlmostTouches, path, message, help).at(from).fixed_by_moving_to(destination)
}

/// Returns whether the gap between two sectors is a deliberate thin wall: either sector is enclosed, so
/// touching would not make a portal anyway, or a doorway sector as thin as the gap joins the two.
fn is_intentional(checker: &Checker, pair: [SectorId; 2], thickness: f64) -> bool {
    let level = checker.scene.level;
    let document = checker.source.document.as_ref();
    let is_enclosed = |&sector: &SectorId| {
        document.is_some_and(|document| {
            let origin = &checker.origins.sectors[sector];
            let instance = checker.source.source_map.instance_at(&origin.path);
            let defaults =
                instance.and_then(|instance| instance.defaults.as_deref()).or(document.defaults.as_ref());
            document.sectors[origin.index()].style.enclosed.or(defaults.and_then(|style| style.enclosed))
                == Some(true)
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

/// Finds the stretch where two walls lie back to back, at most `max_gap` apart at its middle and more than
/// twice `max_gap` long. For each end of the stretch, returns a point on `wall` and the nearest point on
/// `other`. The end with the wider gap comes first.
fn facing_stretch(wall: &Wall, other: &Wall, max_gap: f64) -> Option<[(Point, Point); 2]> {
    let [from, to] = [other.curve.b, other.curve.a].map(|end| wall.curve.fraction_at(end).clamp(0.0, 1.0));
    let middle = wall.curve.at((from + to) / 2.0);
    let is_opposed = wall.curve.normal_at(middle).dot(&other.curve.normal_at(middle)) <= -0.9;
    if !is_opposed
        || (to - from) * wall.curve.length() <= 2.0 * max_gap
        || other.curve.distance(middle) > max_gap
    {
        return None;
    }
    let mut ends =
        [to, from].map(|fraction| wall.curve.at(fraction)).map(|point| (point, other.curve.nearest(point)));
    let width = |(from, to): (Point, Point)| (to - from).norm();
    if width(ends[1]) > width(ends[0]) * 1.001 {
        ends.reverse();
    }
    // Walls that face each other, like the two sides of a very thin sector, are not back to back.
    ((ends[0].1 - ends[0].0).dot(&wall.curve.normal_at(ends[0].0)) < 0.0).then_some(ends)
}
