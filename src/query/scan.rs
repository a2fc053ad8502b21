//! Single rays that measure distances, like those of a laser scanner. They serve `World::cast` and `sectorcast cast`.

use serde::Serialize;

use super::{Billboard, Blocking, RayLimits, RayStep, SectorRay, SurfaceKind, follow_ray};
use crate::geometry::{Point, heading};
use crate::level::{Level, Location, Material, Scene, WallId};

/// The limits of a scanner's ray. They are generous: a single ray can afford to cross every sector that a map may have.
const LIMITS: RayLimits = RayLimits { distance: f64::INFINITY, sectors: 1 << 20, links: 1000 };

/// The kind of surface that stopped a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Hit {
    /// Any part of a wall, or an opaque texture on a free-standing panel or in an opening.
    Wall,
    /// A floor.
    Floor,
    /// A ceiling.
    Ceiling,
    /// A surface that is drawn as sky.
    Sky,
    /// The sprite of a creature, a pick-up or another thing. Only `sectorcast cast --things` stops at sprites.
    Thing,
    /// Nothing: the eye is outside the level, or the ray passed its limit of sectors or links.
    None,
}

/// The result of casting one ray. A `Ray` serializes as one line of `sectorcast cast --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ray {
    /// The ray's direction, in degrees counter-clockwise from east.
    pub angle: f64,
    /// The kind of surface that stopped the ray.
    pub hit: Hit,
    /// The length of the ray, from the eye to the hit.
    pub distance: f64,
    /// The cosine-corrected distance: how far the ray went in the direction that the camera faces.
    pub depth: f64,
    /// The x, y and z where the ray ended.
    pub point: [f64; 3],
    /// The ids of the sectors that the ray passed through, in order.
    pub sectors: Vec<String>,
    /// In a map that was made from a grid: the cell that the ray hit, counted along x and y from the grid's origin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<[i64; 2]>,
}

/// Casts rays from one point.
pub struct Scanner<'a> {
    pub scene: Scene<'a>,
    pub eye: Location,
    /// The direction that the camera faces, in degrees counter-clockwise from east.
    pub angle: f64,
    /// The rise of every ray per unit of horizontal distance.
    pub slope: f64,
    pub stops_at_things: bool,
}

impl Ray {
    /// Returns a ray that hit nothing and went nowhere, as from an eye outside the level.
    pub(crate) fn miss(eye: [f64; 3], angle: f64) -> Self {
        Self { angle, hit: Hit::None, distance: 0.0, depth: 0.0, point: eye, sectors: Vec::new(), cell: None }
    }
}

impl Scanner<'_> {
    /// Casts the ray that points `offset` degrees to the left of the camera's direction.
    pub fn cast(&self, offset: f64) -> Ray {
        let Self { scene, eye, slope, .. } = *self;
        let angle = self.angle + offset;
        let mut sectors = Vec::new();
        let mut previous = None;
        let list_sector = |step: &RayStep| {
            // A step from one piece of a written sector to another is not listed, unless it goes through a link.
            let sector = &scene.level.sectors[step.ray.sector];
            if previous.replace((sector.whole, step.links_crossed)) != previous {
                sectors.push(sector.id.clone());
            }
        };
        let (step, (kind, horizontal_distance)) =
            follow_ray(scene, SectorRay::new(eye, heading(angle).push(slope)), LIMITS)
                .inspect(list_sector)
                .find_map(|step| Some((step, self.first_obstacle(&step)?)))
                .expect("the last step always stops the ray");
        let hit = match kind {
            SurfaceKind::Void => Hit::None,
            SurfaceKind::Thing(_) => Hit::Thing,
            _ if step.surface(kind).material(scene).is_some_and(Material::is_sky) => Hit::Sky,
            SurfaceKind::Floor => Hit::Floor,
            SurfaceKind::Ceiling => Hit::Ceiling,
            _ => Hit::Wall,
        };
        let is_on_wall = matches!(kind, SurfaceKind::Wall | SurfaceKind::Upper | SurfaceKind::Lower);
        Ray {
            angle,
            hit,
            distance: horizontal_distance * slope.hypot(1.0),
            depth: horizontal_distance * heading(offset).x,
            point: step.ray.at(horizontal_distance).into(),
            sectors,
            cell: grid_cell(
                scene.level,
                step.ray.xy_at(horizontal_distance),
                step.wall.filter(|_| is_on_wall),
            ),
        }
    }

    fn first_obstacle(&self, step: &RayStep) -> Option<(SurfaceKind, f64)> {
        let obstacle = step.first_obstacle(self.scene, Blocking::Sight);
        if !self.stops_at_things {
            return obstacle;
        }
        let ray = &step.ray;
        let sprites_hit = self.scene.state.sectors[ray.sector].things.iter().filter_map(|&thing| {
            let billboard = Billboard::of_thing(self.scene, thing)?;
            let (distance, _) = billboard.intersect(ray, ray.direction.xy())?;
            let is_hit = ray.is_in_sector(self.scene.level, distance, step.near, step.far)
                && billboard
                    .visible_heights(self.scene, ray.direction.xy(), ray.sector, ray.xy_at(distance))
                    .any(|heights| heights.contains(ray.at(distance).z));
            is_hit.then_some((billboard.kind, distance))
        });
        // A sprite that lies along a wall counts as in front of that wall. So within one sector, only a free-standing
        // panel can hide a sprite.
        let panel = obstacle.filter(|(kind, _)| matches!(kind, SurfaceKind::Panel(_)));
        panel.into_iter().chain(sprites_hit).min_by(|a, b| a.1.total_cmp(&b.1)).or(obstacle)
    }
}

/// Returns the cell of an imported grid that a ray ended in. For a ray that hit a wall, this is the solid cell behind.
fn grid_cell(level: &Level, end: Point, wall: Option<WallId>) -> Option<[i64; 2]> {
    let (origin, cell_side) = level.grid?;
    let inside_cell = wall.map_or(end, |wall| {
        // Nudge the hit point into the wall, and towards the wall's middle in case the ray hit a corner.
        let wall = &level.walls[wall];
        let nudge = 1e-6 * cell_side.norm();
        end + (wall.curve.at(0.5) - end).cap_magnitude(nudge) - wall.normal * nudge
    });
    let offset = inside_cell - origin;
    let along_axes = [cell_side.dot(&offset), cell_side.perp(&offset)];
    Some(along_axes.map(|along| (along / cell_side.norm_squared()).floor() as i64))
}
