//! Checks that rays cast in an imported grid hit the same cells as a direct traversal of the grid.

use super::*;
use crate::geometry::GridWalk;
use crate::{Map, Pose, World};

/// Checks `scans` laser scans from random free cells, and returns the number of rays that were checked.
fn check_scans(grid: &Grid, random: &mut fastrand::Rng, scans: usize) -> usize {
    let mut world = World::new(&Map::from_document(&grid.import().unwrap().document)).unwrap();
    let free: Vec<usize> = (0..grid.cells.len()).filter(|&index| grid.cells[index] == FREE).collect();
    let mut tried = 0;
    for index in (0..scans).map(|_| free[random.usize(..free.len())]).collect::<Vec<_>>() {
        let cell = [index % grid.size[0], index / grid.size[0]].map(|coordinate| coordinate as i64);
        let from = cell.map(|coordinate| coordinate as f64 + 0.01 + 0.98 * random.f64());
        world
            .place(&Pose {
                at: Some(grid.point(from).into()),
                angle: Some(360.0 * random.f64()),
                ..Pose::default()
            })
            .unwrap();
        for ray in world.cast(&crate::Camera { fov: 270.0, ..world.camera() }, 1080) {
            let direction = heading(ray.angle - grid.placement.angle.unwrap_or(0.0)) / grid.placement.cell;
            let hit = GridWalk::new(cell, from, direction.into())
                .find(|crossing| grid.at(crossing.cell) != FREE)
                .unwrap();
            assert!(
                (ray.distance - hit.time).abs() < 1e-4 && ray.cell == Some(hit.cell),
                "{ray:?} is not {hit:?}"
            );
            tried += 1;
        }
    }
    tried
}

#[test]
fn scans_of_random_grids_match_the_grid_walk() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..12_u8 {
        let cells =
            (0..40 * 30).map(|_| if random.u8(..16) <= round { random.u8(1..3) } else { FREE }).collect();
        let placement = document::Grid {
            cell: 0.05,
            origin: Some([-3.0, 7.0]),
            angle: Some(f64::from(round % 3) * 17.0),
            ..Default::default()
        };
        assert_eq!(
            check_scans(&Grid { placement, scale: 1.0, ..Grid::new([40, 30], cells) }, &mut random, 4),
            4320
        );
    }
}
