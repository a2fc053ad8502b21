//! Tests of ray traversal, through `World::cast`.

use fastrand::Rng;
use sectorcast::Hit;
use serde_json::json;

use crate::brute_force::{self, CELL, CELLS, random_map};
use crate::support::*;

#[test]
fn all_rays_to_a_facing_wall_have_the_same_depth_at_any_heading() {
    for angle in [0.0, 90.0, 180.0, 270.0, 30.0, 135.0, 200.0, 341.0_f64] {
        let (sin, cos) = angle.to_radians().sin_cos();
        let outline = [[-1.0, -9.0], [5.0, -9.0], [5.0, 9.0], [-1.0, 9.0]]
            .map(|[x, y]: [f64; 2]| [x * cos - y * sin, x * sin + y * cos]);
        let world =
            world(json!({ "player": { "at": [0, 0], "angle": angle }, "sectors": [{ "outline": outline }] }));
        for ray in world.cast(&world.camera(), 64) {
            assert_near([ray.depth, ray.distance], [5.0, 5.0 / (ray.angle - angle).to_radians().cos()]);
        }
    }
}

#[test]
fn rays_end_on_floors_ceilings_steps_and_sky() {
    let rooms = world(TWO_ROOMS);
    let hits = [-45.0, 45.0, -13.0].map(|pitch| cast_ray(&rooms, [2.0, 3.0, 1.6], 0.0, pitch));
    assert_eq!(hits.each_ref().map(|ray| ray.hit), [Hit::Floor, Hit::Ceiling, Hit::Wall]);
    assert_near(hits.map(|ray| ray.point[0]), [3.6, 3.4, 8.0]);
    let yard =
        world(json!({ "sectors": [rect("yard", [0.0, 0.0, 9.0, 9.0], json!({ "walls": { "top": 2 } }))] }));
    assert_eq!([1.9, 2.1].map(|z| cast_ray(&yard, [1.0, 1.0, z], 0.0, 0.0).hit), [Hit::Wall, Hit::Sky]);
}

#[test]
fn a_ray_passes_glass_and_stops_at_an_opaque_panel() {
    let panel =
        |x: u8, material: &str| json!({ "from": [x, 0], "to": [x, 4], "top": 2, "material": material });
    let world = world(json!({
        "sectors": [rect("a", [0.0, 0.0, 9.0, 4.0], json!({}))],
        "panels": [panel(3, "glass"), panel(6, "#804020")],
    }));
    assert_near([1.9, 2.1].map(|z| cast_ray(&world, [1.0, 2.0, z], 0.0, 0.0).distance), [5.0, 8.0]);
}

#[test]
fn rays_agree_with_the_brute_force_reference() {
    let mut random = Rng::with_seed(1);
    let mut tried = 0;
    let mut through_links = 0;
    for round in 0..90 {
        let (map, prisms) = random_map(&mut random, 1.0, round % 3 > 0);
        let mut world = world(&map);
        for _ in 0..200 {
            let [x, y, z, angle, pitch] = [(0.0, 15.0), (0.0, 15.0), (0.0, 6.0), (0.0, 360.0), (-25.0, 25.0)]
                .map(|(min, max)| random_between(&mut random, min, max));
            if prisms.iter().any(|prism| prism.contains([x, y, z])) {
                world.place(&pose([x, y], Some(z), 0.0)).unwrap();
                let actual = cast_ray(&world, [x, y, z], angle, pitch).distance;
                let (expected, link_count) = brute_force::distance(&prisms, [x, y, z], angle, pitch);
                assert!(
                    (actual - expected).abs() < 1e-5,
                    "{actual} is not {expected} from {x},{y},{z} at {angle},{pitch} in {map}"
                );
                tried += 1;
                through_links += link_count.min(1);
            }
        }
    }
    assert!(tried > 6000 && through_links > 500, "{tried} {through_links}");
}

#[test]
fn rays_from_corners_through_corners_and_along_walls_always_terminate() {
    let mut random = Rng::with_seed(2);
    for round in 0..30 {
        let (map, prisms) = random_map(&mut random, f64::from(round % 2), round >= 6);
        let mut world = world(&map);
        let mut corners: Vec<[f64; 2]> = prisms.iter().flat_map(|prism| prism.corners.clone()).collect();
        corners.extend(
            prisms
                .iter()
                .filter(|prism| prism.arcs[0] == 0.0)
                .map(|prism| [0, 1].map(|axis| (prism.corners[0][axis] + prism.corners[1][axis]) / 2.0)),
        );
        for &from in &corners {
            world.place(&pose(from, None, 0.0)).unwrap();
            for to in (0..40).map(|_| corners[random.usize(..corners.len())]) {
                let ray = cast_ray(
                    &world,
                    world.camera().eye,
                    (to[1] - from[1]).atan2(to[0] - from[0]).to_degrees(),
                    if round < 6 { 0.0 } else { -4.0 },
                );
                // Only a ray that passes through links or mirrors can travel further than the size of the
                // map.
                let is_short = ray.distance < 1.5 * (CELL * CELLS as f64 + 2.0) && ray.sectors.len() < 40;
                assert!(ray.hit != Hit::None && (is_short || round >= 6), "{ray:?} from {from:?} in {map}");
            }
        }
    }
}

#[test]
fn a_wall_with_the_same_sector_on_both_sides_is_hit_once() {
    let outline = [[0, 0], [4, 0], [4, 3], [4, 0], [8, 0], [8, 6], [0, 6]];
    let world = world(json!({ "sectors": [{ "outline": outline }] }));
    let rays = [([1.0, 1.0], 0.0), ([7.0, 1.0], 180.0), ([1.0, 4.0], 0.0)]
        .map(|([x, y], angle)| cast_ray(&world, [x, y, 1.0], angle, 0.0));
    assert_near(rays.map(|ray| ray.distance), [3.0, 3.0, 7.0]);
}

#[test]
fn a_map_far_from_the_origin_keeps_its_precision() {
    let far = 9_999_000.0;
    let sectors = [
        rect("a", [far, far, far + 8.0, far + 6.0], json!({})),
        rect("b", [far + 8.0, far, far + 12.0, far + 6.0], json!({})),
    ];
    let mut world = world(json!({ "player": { "at": [far + 2.0, far + 3.0] }, "sectors": sectors }));
    assert_near([world.cast(&world.camera(), 1)[0].distance], [10.0]);
    assert_near(walk(&mut world, 200), [far + 11.7, far + 3.0, 0.0]);
}
