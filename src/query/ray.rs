//! Follows a single 3D ray from sector to sector, until it hits a floor, a ceiling or a solid section of a wall.

use super::{Blocking, PortalWalk, SectorRay, Surface, SurfaceKind};
use crate::level::{HeightRange, Opening, Scene, WallId};

#[derive(Clone, Copy, Debug)]
pub struct RayLimits {
    /// The greatest distance that the ray travels.
    pub distance: f64,
    /// The most sectors that the ray crosses.
    pub sectors: u32,
    /// The most links and mirrors that the ray passes.
    pub links: u32,
}

/// A ray's passage through one sector.
#[derive(Clone, Copy, Debug)]
pub struct RayStep {
    /// The ray in this sector's coordinates.
    pub ray: SectorRay,
    /// The distances at which the ray enters and leaves the sector.
    pub near: f64,
    pub far: f64,
    /// The number of links and mirrors that the ray passed before this sector.
    pub links_crossed: u32,
    /// The wall that the ray reaches at the distance `far`, if it gets to a wall in this sector.
    pub wall: Option<WallId>,
    /// The surface that the ray meets at the distance `far`. This is `Void` if the ray passes through open air there,
    /// or reaches a limit.
    pub kind: SurfaceKind,
    /// The height range of the wall section that the ray meets at the distance `far`.
    pub heights: HeightRange,
    /// The index of the opening in `wall` through which the ray leaves the sector. `None` if the ray ends here.
    pub opening: Option<u32>,
}

/// Yields a step for each sector that a ray crosses. The ray passes through panels, panes and things: it is up to the
/// caller to look for those in each step, and to stop early.
pub fn follow_ray(scene: Scene<'_>, ray: SectorRay, limits: RayLimits) -> impl Iterator<Item = RayStep> {
    let mut next_walk = Some(PortalWalk::new(scene.level, ray));
    let mut sectors_crossed = 0;
    std::iter::from_fn(move || {
        let walk = next_walk.take()?;
        let mut step = RayStep {
            ray: walk.ray,
            near: walk.entered_at,
            far: walk.entered_at,
            links_crossed: walk.links_crossed,
            wall: None,
            kind: SurfaceKind::Void,
            heights: HeightRange::UNBOUNDED,
            opening: None,
        };
        if sectors_crossed == limits.sectors || walk.links_crossed > limits.links {
            return Some(step);
        }
        sectors_crossed += 1;

        let (flat, flat_distance) = floor_or_ceiling_hit(scene, &walk, limits.distance);
        let Some(hit) = walk.nearest_wall_ahead(scene.level, flat_distance) else {
            if flat_distance.is_finite() {
                step.kind = flat;
                step.far = flat_distance;
            }
            return Some(step);
        };
        step.wall = Some(hit.wall);
        step.far = hit.distance;

        let z = walk.ray.at(hit.distance).z;
        let sections = walk.wall_sections(scene, hit);
        let Some(section) = sections.iter().find(|section| z > section.bottom) else { return Some(step) };
        step.heights = section.heights;
        step.kind = section.kind;
        if let (Some(opening), SurfaceKind::Pane(index)) = (section.opening, section.kind) {
            if !walk.pane_heights(scene, hit, section).is_some_and(|pane| pane.contains(z)) {
                step.kind = SurfaceKind::Void;
            }
            step.opening = Some(index);
            next_walk = Some(walk.through(hit, opening));
        }
        Some(step)
    })
}

/// Returns whether a ray hits its sector's floor or ceiling first, and at what distance, as if the sector had no walls.
/// Returns `Void` at `max_distance` if the ray hits neither before that.
fn floor_or_ceiling_hit(scene: Scene, walk: &PortalWalk, max_distance: f64) -> (SurfaceKind, f64) {
    let SectorRay { sector, origin, direction } = walk.ray;
    let sector = &scene.state.sectors[sector];
    let mut first = (SurfaceKind::Void, max_distance);
    for (kind, plane, facing) in
        [(SurfaceKind::Floor, &sector.floor.plane, 1.0), (SurfaceKind::Ceiling, &sector.ceiling.plane, -1.0)]
    {
        let closing_speed = plane.gradient.dot(&direction.xy()) - direction.z;
        let distance = ((origin.z - plane.at(origin.xy().into())) / closing_speed).max(walk.entered_at);
        if closing_speed * facing > 0.0 && distance < first.1 {
            first = (kind, distance);
        }
    }
    first
}

impl RayStep {
    /// Returns a surface of the given kind in the sector that this step of the ray crosses.
    pub fn surface(&self, kind: SurfaceKind) -> Surface {
        Surface { kind, sector: self.ray.sector, wall: self.wall }
    }

    /// Returns the opening through which the ray leaves this sector, or `None` if the ray ends here.
    pub fn exit_opening<'a>(&self, scene: Scene<'a>) -> Option<&'a Opening> {
        Some(&scene.level.walls[self.wall?].openings[self.opening? as usize])
    }

    /// Yields the panels that the ray hits in this step, each with its distance, in no particular order.
    pub fn panels_hit(&self, scene: Scene) -> impl Iterator<Item = (SurfaceKind, f64)> {
        self.ray
            .panels_crossed(scene, self.near, self.far)
            .filter(|hit| hit.covered.contains(self.ray.at(hit.distance).z))
            .map(|hit| (SurfaceKind::Panel(hit.panel), hit.distance))
    }

    /// Returns the surface that stops the ray in this step and its distance, or `None` if the ray goes on.
    pub fn first_obstacle(&self, scene: Scene, blocking: Blocking) -> Option<(SurfaceKind, f64)> {
        let is_obstacle = |kind| {
            let blocks = match kind {
                SurfaceKind::Panel(panel) => scene.state.panels[panel].blocks,
                _ => self.exit_opening(scene).is_some_and(|opening| opening.blocks),
            };
            self.surface(kind).material(scene).is_some_and(|material| blocking.stops_at(material, blocks))
        };
        let panels = self.panels_hit(scene).filter(|&(panel, _)| is_obstacle(panel));
        let nearest_panel = panels.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        nearest_panel
            .or_else(|| (self.opening.is_none() || is_obstacle(self.kind)).then_some((self.kind, self.far)))
    }
}
