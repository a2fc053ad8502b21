//! Finds the sectors that the player can walk into, or see into, once certain movers have been started.

use std::collections::HashSet;

use super::barriers::{Barriers, Sides};
use crate::geometry::{Point, heading, rotated};
use crate::level::{IdVec, JUMP_METRES, Location, MoverGroupId, Opening, Scene, SectorId, Wall};
use crate::query::{Cylinder, RayLimits, SectorRay, follow_ray};

/// The most sectors that a crack may consist of.
const MAX_SECTORS_IN_CRACK: u32 = 8;
/// The most sectors that a leap may pass over, the longest that it is taken to last, and the directions that are tried.
const MAX_SECTORS_IN_LEAP: u32 = 32;
const LEAP_SECONDS: f64 = 0.8;
const LEAP_ANGLES: [f64; 7] = [0.0, -25.0, 25.0, -50.0, 50.0, -75.0, 75.0];

/// How a flood fill passes through portals.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// On foot, including by crouching and jumping.
    Walk,
    /// By sight or by a shot, through a gap of any height.
    Sight,
}

pub struct Flood<'a> {
    pub scene: Scene<'a>,
    pub barriers: &'a Barriers,
    /// For each mover group, whether it has been started, and so is assumed to clear the way.
    pub moving: &'a IdVec<MoverGroupId, bool>,
    pub access: Access,
    /// Whether the player may take a running leap from each ledge, which is slow to try.
    pub leaps: bool,
}

impl Flood<'_> {
    /// Returns, for each sector, whether it can be reached from any of the `starts`.
    pub fn fill(&self, starts: &[Location]) -> IdVec<SectorId, bool> {
        let level = self.scene.level;
        let mut reached: IdVec<SectorId, bool> = level.sectors.iter().map(|_| false).collect();
        let mut visited = HashSet::new();
        let mut pending: Vec<_> = starts.iter().map(|start| self.region(start.sector, &[start.at])).collect();
        while let Some((sector, sides)) = pending.pop() {
            if !visited.insert((sector, sides)) {
                continue;
            }
            reached[sector] = true;
            for wall in
                level.walls_of(sector).map(|wall| &level.walls[wall]).filter(|wall| !wall.openings.is_empty())
            {
                let beside =
                    |distance: f64| samples(wall).map(|point| point + wall.curve.normal_at(point) * distance);
                let margin = 2.0 * level.tolerance();
                let is_shut = self.access == Access::Walk
                    && self.barriers.covers(self.scene, sector, &wall.curve, self.moving);
                if is_shut || !sides.meets(self.region(sector, &beside(margin)).1) {
                    continue;
                }
                for opening in wall.openings.iter().filter(|opening| self.can_pass(sector, wall, opening)) {
                    let beyond = beside(-margin)
                        .map(|point| opening.link.as_ref().map_or(point, |link| link.transform.point(point)));
                    pending.push(self.region(opening.sector, &beyond));
                    self.step_over_crack(sector, wall, opening, &mut pending);
                }
            }
        }
        reached
    }

    /// Returns the part of a sector that some points are in. Sight is assumed to pass any panel.
    fn region(&self, sector: SectorId, points: &[Point]) -> (SectorId, Sides) {
        let points = if self.access == Access::Walk { points } else { &[] };
        (sector, self.barriers.sides(sector, points, self.moving))
    }

    /// Returns a body that is as low as a crouching player, and climbs as high as a jumping one.
    fn body(&self) -> Cylinder {
        let level = self.scene.level;
        Cylinder {
            height: level.body.height / 2.0,
            step: level.body.step + JUMP_METRES * level.scale,
            ..Cylinder::of(&level.body)
        }
    }

    fn is_unlocked(&self, opening: &Opening) -> bool {
        !(self.access == Access::Walk && opening.blocks) && opening.door.is_none_or(|door| self.moving[door])
    }

    fn can_pass(&self, sector: SectorId, wall: &Wall, opening: &Opening) -> bool {
        let Scene { level, state } = self.scene;
        let moves = [sector, opening.sector]
            .iter()
            .any(|&side| level.sectors[side].mover_group.is_some_and(|group| self.moving[group]));
        let fits = |point: Point| {
            let heights = state.opening_heights(sector, opening, point);
            match self.access {
                Access::Walk => {
                    self.body().fits(state.sectors[sector].floor.plane.at(point), heights, level.tolerance())
                }
                Access::Sight => heights.height() > 0.0,
            }
        };
        (moves || samples(wall).into_iter().any(fits)) && self.is_unlocked(opening)
    }

    /// A body rests on the highest floor under it, so it walks over any drop that is narrower than itself. This adds
    /// the sectors that lie within that width beyond a drop, or within a leap.
    fn step_over_crack(
        &self,
        sector: SectorId,
        wall: &Wall,
        opening: &Opening,
        pending: &mut Vec<(SectorId, Sides)>,
    ) {
        let Scene { level, state } = self.scene;
        let body = self.body();
        for point in [0.02, 0.5, 0.98].map(|fraction| wall.curve.at(fraction)) {
            let floor = state.sectors[sector].floor.plane.at(point);
            if self.access != Access::Walk
                || state.heights_behind(opening, point).bottom >= floor - level.tolerance()
            {
                continue;
            }
            let normal = wall.curve.normal_at(point);
            let from = Location {
                sector,
                at: point + normal * level.tolerance(),
                z: floor + body.step + level.tolerance(),
            };
            let (leap, sectors, angles) = if self.leaps {
                (2.0 * level.body.speed * LEAP_SECONDS, MAX_SECTORS_IN_LEAP, &LEAP_ANGLES[..])
            } else {
                (0.0, MAX_SECTORS_IN_CRACK, &LEAP_ANGLES[..1])
            };
            let limits = RayLimits { distance: 2.0 * body.radius + leap, sectors, links: 1 };
            for &angle in angles {
                let direction = rotated(-normal, heading(angle));
                for step in follow_ray(self.scene, SectorRay::new(from, direction.push(0.0)), limits) {
                    pending
                        .push(self.region(step.ray.sector, &[step.ray.xy_at(step.near + level.tolerance())]));
                    if !step.exit_opening(self.scene).is_some_and(|next| self.is_unlocked(next)) {
                        break;
                    }
                }
            }
        }
    }
}

fn samples(wall: &Wall) -> [Point; 3] {
    [0.0, 0.5, 1.0].map(|fraction| wall.curve.at(fraction))
}
