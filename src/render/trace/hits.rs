//! Lists everything that a traced ray hits, from near to far, together with the fog on the way.

use std::ops::ControlFlow;

use nalgebra::Vector3;
use smallvec::SmallVec;

use crate::geometry::Vector;
use crate::level::{HeightRange, Material, Scene, ThingId};
use crate::query::{Billboard, RayLimits, RayStep, SectorRay, Surface, SurfaceKind, follow_ray, voxel_hit};
use crate::render::fog::RayFog;
use crate::render::limits::{MAX_LINKS, MAX_SECTORS_PER_RAY};

#[derive(Clone, Copy)]
pub struct TraceHit {
    /// The ray in the coordinates of the sector where the hit is.
    pub ray: SectorRay,
    /// The horizontal unit vector that sprites are turned against, in the same coordinates.
    pub forward: Vector,
    pub distance: f64,
    pub surface: Surface,
    /// The height range of a wall section, pane or panel.
    pub heights: HeightRange,
    /// The fog between the ray's origin and the hit.
    pub fog: RayFog,
    pub links_crossed: u32,
}

impl TraceHit {
    pub fn point(&self) -> Vector3<f64> {
        self.ray.at(self.distance)
    }
}

/// Passes each pane, panel and thing along a ray to `visit`, which may stop the ray there. Returns the hit that ended
/// the ray: one of those, an opaque surface, or `Void` if the ray reached a limit.
///
/// Sprites are perpendicular to `forward`. For a camera's ray that is the direction of view, as in the window. A ray that
/// `is_from_eye` also misses the sprites that the window leaves out for being too near.
pub fn trace_ray(
    scene: Scene,
    ray: SectorRay,
    mut forward: Vector,
    is_from_eye: bool,
    mut visit: impl FnMut(&TraceHit) -> ControlFlow<()>,
) -> TraceHit {
    let direction_length = ray.direction.norm();
    let mut fog = RayFog::CLEAR;
    let limits = RayLimits { distance: f64::INFINITY, sectors: MAX_SECTORS_PER_RAY, links: MAX_LINKS };
    for step in follow_ray(scene, ray, limits) {
        let sector = &scene.state.sectors[step.ray.sector];
        let hit_at = |kind, distance: f64, heights| TraceHit {
            ray: step.ray,
            forward,
            distance,
            surface: step.surface(kind),
            heights,
            fog: fog.after(sector.fog, (distance - step.near) * direction_length),
            links_crossed: step.links_crossed,
        };
        if !sector.panels.is_empty() || !sector.things.is_empty() {
            for (kind, distance) in panels_and_things(scene, &step, forward, is_from_eye) {
                let heights = match kind {
                    SurfaceKind::Panel(panel) => scene.state.panels[panel].heights,
                    _ => HeightRange::UNBOUNDED,
                };
                let hit = hit_at(kind, distance, heights);
                if visit(&hit).is_break() {
                    return hit;
                }
            }
        }
        let hit = hit_at(step.kind, step.far, step.heights);
        let Some(opening) = step.exit_opening(scene) else { return hit };
        if step.kind.is_layer() && visit(&hit).is_break() {
            return hit;
        }
        fog = if opening.link.is_some() { hit.fog.after_link(step.links_crossed + 1) } else { hit.fog };
        if let Some(link) = &opening.link {
            forward = link.transform.vector(forward);
        }
    }
    unreachable!("the last step of a ray has no exit opening")
}

/// Returns the panels and things that a ray may hit while it crosses one sector, with their distances, from near to
/// far.
fn panels_and_things(
    scene: Scene,
    step: &RayStep,
    forward: Vector,
    is_from_eye: bool,
) -> SmallVec<[(SurfaceKind, f64); 4]> {
    let Scene { level, state } = scene;
    let ray = &step.ray;
    let direction = ray.direction.xy();
    let mut found: SmallVec<[(SurfaceKind, f64); 4]> = step.panels_hit(scene).collect();
    // A sprite may reach below its feet and above the sky's height, so it can be seen beyond where a ray meets those.
    let ends_in_sky = step.kind == SurfaceKind::Ceiling && scene.is_under_sky(ray.sector);
    let sprite_far = if step.kind == SurfaceKind::Floor || ends_in_sky { f64::INFINITY } else { step.far };
    for &id in &state.sectors[ray.sector].things {
        let thing = &state.things[id];
        let offset = thing.drawn_at().coords - ray.origin.xy();
        let radius = level.kinds[thing.kind].extent.radius.max(level.body.height);
        if direction.perp(&offset).powi(2) > radius.powi(2) * direction.norm_squared() {
            continue;
        }
        let Some(material) = thing_material(scene, id) else { continue };
        let (distance, far) = match material.model {
            Some(_) => (voxel_hit(scene, ray, id, material).map(|hit| hit.time), step.far),
            None => {
                let mut billboard = Billboard::with_material(scene, id, material);
                if !is_from_eye {
                    billboard.min_depth = 0.0;
                }
                (billboard.intersect(ray, forward).map(|hit| hit.0), sprite_far)
            }
        };
        if let Some(distance) = distance.filter(|&distance| ray.is_in_sector(level, distance, step.near, far))
        {
            found.push((SurfaceKind::Thing(id), distance));
        }
    }
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    found
}

/// Returns a thing's sprite or model. The player's own thing has the sprite that mirrors show.
pub fn thing_material<'a>(scene: Scene<'a>, thing: ThingId) -> Option<&'a Material> {
    let level = scene.level;
    match level.player_sprite {
        Some(sprite) if scene.state.things[thing].kind == level.rules.player => {
            Some(&level.materials[sprite])
        }
        _ => scene.sprite(thing),
    }
}
