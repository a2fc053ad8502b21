//! Tests the shape of the BSP tree, and checks its queries against a test of every wall.

use super::Bsp;
use crate::geometry::{Curve, Frustum, Point, Segment, heading};

const TOLERANCE: f64 = 0.001;

fn polygon(corners: &[Point]) -> Vec<Curve> {
    (0..corners.len()).map(|i| Segment::new(corners[i], corners[(i + 1) % corners.len()]).into()).collect()
}

/// Returns a polygon around the origin whose corners alternate between two radii.
fn star(corners: u32, radii: [f64; 2]) -> Vec<Curve> {
    let corner =
        |i: u32| Point::from(heading(360.0 * f64::from(i) / f64::from(corners)) * radii[i as usize % 2]);
    polygon(&(0..corners).map(corner).collect::<Vec<_>>())
}

/// Returns a square grid of pillars, each with four walls that are bent by `degrees`.
fn pillars(per_side: i32, degrees: f64) -> Vec<Curve> {
    let mut walls = Vec::new();
    for index in 0..per_side * per_side {
        let [x, y] = [index % per_side, index / per_side].map(|cell| f64::from(3 * (cell - per_side / 2)));
        let square = polygon(&[[x, y], [x, y + 1.0], [x + 1.0, y + 1.0], [x + 1.0, y]].map(Point::from));
        walls.extend(square.iter().map(|side| Curve::arc(side.a, side.b, degrees)));
    }
    walls
}

/// Returns long lines and arcs that cross each other, which is the worst case for cutting.
fn scattered(count: usize, random: &mut fastrand::Rng) -> Vec<Curve> {
    let wall = |index| Curve::arc(random_point(random), random_point(random), [0.0, 0.0, 70.0][index % 3]);
    (0..count).map(wall).collect()
}

/// Returns a random point. Half of the points have whole coordinates, so that rays often run along splitters and
/// through corners.
fn random_point(random: &mut fastrand::Rng) -> Point {
    let point = Point::new(60.0 * random.f64() - 30.0, 60.0 * random.f64() - 30.0);
    if random.bool() { point.map(f64::round) } else { point }
}

fn depth_of(tree: &Bsp, node: u32) -> usize {
    let split = tree.nodes[node as usize].split.as_ref();
    split.map_or(0, |split| 1 + depth_of(tree, split.front).max(depth_of(tree, split.back)))
}

fn hit_distance(wall: &Curve, ray: Segment) -> Option<f64> {
    wall.crossings(&ray.into(), 0.0).iter().map(|&point| ray.fraction_at(point)).reduce(f64::min)
}

#[test]
fn every_query_finds_what_a_test_of_every_wall_finds() {
    let mut random = fastrand::Rng::with_seed(1);
    let layouts = [
        pillars(12, 0.0),
        pillars(8, -90.0),
        star(300, [30.0; 2]),
        star(200, [5.0, 30.0]),
        scattered(90, &mut random),
    ];
    for walls in layouts {
        let tree = Bsp::new(walls.iter().copied(), TOLERANCE);
        assert!(depth_of(&tree, 0) > 1);
        for _ in 0..150 {
            let origin = random_point(&mut random);
            let angle = if random.bool() { 45.0 * f64::from(random.u8(..8)) } else { 360.0 * random.f64() };
            let ray = |turn: f64| Segment::new(origin, origin + heading(angle + turn) * 100.0);

            let intersect = |wall: usize| hit_distance(&walls[wall], ray(0.0));
            let hit = tree.hit_scan(origin, ray(0.0).vector(), 0.0..=1.0, intersect);
            assert_eq!(hit.map(|hit| hit.1), (0..walls.len()).filter_map(intersect).reduce(f64::min));

            let path = Segment::new(origin, ray(0.0).at(0.05 * f64::from(random.u8(..2))));
            let radius = 4.0 * random.f64();
            let near = tree.near_circle(path, radius);
            assert!(near.is_sorted_by(|a, b| a < b));
            assert!((0..).zip(&walls).all(|(i, wall)| !wall.is_within(radius, &path) || near.contains(&i)));

            let normals = [heading(angle - 60.0), heading(angle + 60.0), heading(angle)];
            let in_view =
                tree.in_view(&Frustum { apex: origin, normals, margin: TOLERANCE }, |wall| walls[wall]);
            for (index, wall) in walls.iter().enumerate() {
                let is_back_face = wall.is_straight() && wall.chord().side(origin) < 0.0;
                let is_hit =
                    [-29.0, -10.0, 10.0, 29.0].iter().any(|&turn| hit_distance(wall, ray(turn)).is_some());
                assert!(if in_view.contains(&index) { !is_back_face } else { is_back_face || !is_hit });
            }
        }
    }
}

#[test]
fn a_hit_scan_among_6400_walls_tests_only_a_few() {
    let walls = pillars(40, 0.0);
    let ray = Segment::new(Point::new(-1.0, 0.5), Point::new(99.0, 0.5));
    let mut tests = 0;
    let hit = Bsp::new(walls.iter().copied(), TOLERANCE).hit_scan(ray.a, ray.vector(), 0.0..=1.0, |wall| {
        tests += 1;
        hit_distance(&walls[wall], ray)
    });
    assert_eq!(hit.map(|hit| ray.at(hit.1)), Some(Point::new(0.0, 0.5)));
    assert!(tests < 150, "{tests}");
}

#[test]
fn a_hit_scan_across_a_round_room_tests_only_a_few_walls_in_any_direction() {
    let walls = star(10_000, [300.0; 2]);
    let tree = Bsp::new(walls.iter().copied(), TOLERANCE);
    for angle in (0..360).step_by(15) {
        let ray = Segment::new(Point::new(1.0, 2.0), Point::from(heading(angle.into()) * 400.0));
        let mut tests = 0;
        let hit = tree.hit_scan(ray.a, ray.vector(), 0.0..=1.0, |wall| {
            tests += 1;
            hit_distance(&walls[wall], ray)
        });
        assert!(hit.is_some() && tests < 150, "{tests} at {angle}");
    }
}

#[test]
fn a_hall_of_pillars_is_split_along_walls_and_a_round_room_along_the_axes() {
    let first_splitter = |walls: &[Curve]| Bsp::new(walls.iter().copied(), TOLERANCE).splitters()[0].0;
    let turned =
        |wall: &Curve| wall.map_ends(|end| crate::geometry::rotated(end.coords, heading(30.0)).into());
    let hall: Vec<Curve> = pillars(6, 0.0).iter().map(turned).collect();
    let splitter = first_splitter(&hall);
    assert!(hall.iter().any(|wall| splitter.distance(wall.a).max(splitter.distance(wall.b)) < 1e-9));

    let splitter = first_splitter(&star(100, [10.0; 2]));
    assert_eq!(splitter.vector().amin(), 0.0);
    assert!(splitter.distance(Point::origin()) < 1.0);
}

#[test]
fn the_tree_stays_shallow_and_proportional_to_the_wall_count() {
    for walls in [pillars(50, 0.0), pillars(50, -90.0), star(10_000, [300.0; 2]), star(10_000, [50.0, 300.0])]
    {
        let tree = Bsp::new(walls.iter().copied(), TOLERANCE);
        assert!((8..30).contains(&depth_of(&tree, 0)), "{}", depth_of(&tree, 0));
        // The builder's budget is three cuts for each wall.
        assert!(tree.walls.len() <= 4 * walls.len(), "{}", tree.walls.len());
    }
}
