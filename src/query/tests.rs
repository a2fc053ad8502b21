//! Checks the queries on a level's BSP trees and BVHs against a brute-force search of every wall.

use crate::geometry::{Frustum, Point, Segment, heading};
use crate::level::{Level, SectorId, WallId};
use crate::{Map, OpenOptions};

/// Checks each kind of query at random points in the eight sectors with the most walls.
fn check_queries(level: &Level, random: &mut fastrand::Rng, rounds: usize) {
    let mut sectors: Vec<SectorId> = level.sectors.ids().collect();
    sectors.sort_by_key(|&sector| std::cmp::Reverse(level.sectors[sector].walls.len()));
    for id in (0..rounds).map(|round| sectors[round % sectors.len().min(8)]) {
        let sector = &level.sectors[id];
        let bounds = level.sectors[id].bvh.bounds();
        let segment = |wall: WallId| level.walls[wall].curve.chord();
        let at: Point = bounds.min + bounds.size().map(|side| side * random.f64());
        let angle = 360.0 * random.f64();
        let reach = bounds.size().norm();

        let centre = Segment::new(at, at);
        let radius = reach * random.f64() / 8.0;
        let mut near: Vec<WallId> = level.walls_near(id, centre, radius).collect();
        near.sort();
        assert_eq!(
            near,
            level.walls_of(id).filter(|&wall| segment(wall).distance(at) <= radius).collect::<Vec<_>>()
        );
        assert_eq!(
            level.contains(id, at),
            level.walls_of(id).map(|wall| segment(wall).winding(at)).sum::<i32>() > 0
        );

        let ray = |degrees: f64| Segment::new(at, at + heading(angle + degrees) * reach);
        let hit =
            |ray: Segment, wall: WallId| ray.crossing(&segment(wall)).map(|point| ray.fraction_at(point));
        let nearest = level.first_wall_hit(id, at, ray(0.0).vector(), 0.0..=1.0, |wall| hit(ray(0.0), wall));
        assert_eq!(
            nearest.map(|found| found.1),
            level.walls_of(id).filter_map(|wall| hit(ray(0.0), wall)).reduce(f64::min)
        );

        let inward = [heading(angle + 80.0), heading(angle - 80.0), heading(angle)];
        let found: Vec<WallId> = sector
            .bvh
            .in_frustum(Frustum { apex: at, normals: inward, margin: 0.0 })
            .map(|item| sector.wall(item))
            .collect();
        let is_inside = |wall: WallId| {
            inward.iter().all(|normal| normal.dot(&(segment(wall).a - at)) > 0.0)
                || hit(ray(10.0), wall).or(hit(ray(-10.0), wall)).is_some()
        };
        assert!(level.walls_of(id).filter(|&wall| is_inside(wall)).all(|wall| found.contains(&wall)));
    }
}

#[test]
fn the_trees_find_what_a_test_of_every_wall_finds_and_skip_most_walls() {
    let row =
        |y: u32| format!(r#"{{"rect": [1, {y}, 2, {y}.5], "repeat": {{"count": 30, "move": [3, 0]}}}}"#);
    let holes: Vec<String> = (1..30).map(|index| row(3 * index)).collect();
    let map = Map::from_json(format!(
        r#"{{"sectors": [{{"outline": {{"rect": [0, 0, 92, 92]}}, "holes": [{}]}}]}}"#,
        holes.join(",")
    ));
    let level = map.level().unwrap();
    check_queries(level, &mut fastrand::Rng::with_seed(1), 200);
    let middle = Point::new(45.0, 44.0);
    assert!(
        level.sectors[SectorId(0)].bsp.near_circle(Segment::new(middle, middle), 2.0).len()
            < level.walls.len() / 50
    );
}

#[test]
#[ignore = "needs Freedoom"]
fn the_trees_find_what_a_test_of_every_wall_finds_in_freedoom() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut levels = 0;
    for wad in ["freedoom1.wad", "freedoom2.wad", "freedm.wad"] {
        for level in crate::map::load::wad_levels(&Default::default(), wad.as_ref()) {
            let map = Map::open_with(wad, &OpenOptions { level: Some(level), ..Default::default() });
            check_queries(map.level().unwrap(), &mut random, 200);
            levels += 1;
        }
    }
    assert_eq!(levels, 100);
}
