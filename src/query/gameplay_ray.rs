//! The rays that the rules of play cast: a line of sight, a shot, or one tick of a projectile's flight.

use nalgebra::Vector3;

use super::{RayLimits, RayStep, SectorRay, SurfaceKind, follow_ray};
use crate::geometry::{degrees_of, heading};
use crate::level::{Location, Material, Opening, Scene, TriggerSite};

const MAX_SECTORS: u32 = 4096;
const MAX_LINKS: u32 = 64;

#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub from: Location,
    /// The direction in degrees counter-clockwise from east.
    pub angle: f64,
    /// The rise per unit of horizontal distance.
    pub slope: f64,
    /// The greatest horizontal distance that the ray travels.
    pub reach: f64,
}

/// Selects which materials stop a ray when they fill an opening or cover a free-standing panel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocking {
    /// Only opaque materials stop the ray.
    Sight,
    /// Opaque materials and glass stop the ray, but a material with holes, such as a fence, does not.
    Shots,
}

#[derive(Clone, Copy, Debug)]
pub struct RayEnd {
    /// The horizontal distance that the ray travelled.
    pub distance: f64,
    /// The kind of surface that the ray hit, and its unit normal. `None` if the ray travelled its full reach.
    pub hit: Option<(SurfaceKind, Vector3<f64>)>,
    /// The wall or panel that the ray hit, for looking up its triggers.
    pub site: Option<TriggerSite>,
}

/// The path of the most recent ray, as one step for each sector that it crossed. The buffer is reused, so that casting
/// a ray allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct RayPath {
    pub steps: Vec<RayStep>,
}

impl RayPath {
    /// Casts a ray through portals and links, and returns where it ends. A mirror stops the ray like a wall, but
    /// creatures and other things never do.
    pub fn cast(&mut self, scene: Scene, aim: Aim, blocking: Blocking) -> RayEnd {
        let tolerance = scene.level.tolerance();
        // A ray that starts exactly on the floor or the ceiling would hit it at once.
        let heights = scene.state.sectors[aim.from.sector].heights_at(aim.from.at);
        let z = aim.from.z.min(heights.top - tolerance / 8.0).max(heights.bottom + tolerance / 8.0);
        let ray = SectorRay::new(Location { z, ..aim.from }, heading(aim.angle).push(aim.slope));
        // The ray goes an extra millimetre, so that it still finds a wall that is exactly at the end of its reach.
        let limits = RayLimits { distance: aim.reach + tolerance, sectors: MAX_SECTORS, links: MAX_LINKS };
        let stops = |material: &Material| {
            material.is_opaque() || (blocking == Blocking::Shots && material.stops_shots())
        };

        self.steps.clear();
        for step in follow_ray(scene, ray, limits) {
            self.steps.push(step);
            let is_mirror = step.exit_opening(scene).is_some_and(Opening::is_mirror);
            match step.first_obstacle(scene, stops).or(is_mirror.then_some((SurfaceKind::Wall, step.far))) {
                Some((kind, distance)) if distance <= aim.reach => {
                    return end_at(scene, &step, kind, distance);
                }
                Some(_) => break,
                None => {}
            }
        }
        RayEnd { distance: aim.reach, hit: None, site: None }
    }

    /// Returns the location and the angle of the most recent ray at some distance. The angle changes where the ray
    /// passes a link (a portal to a distant wall).
    pub fn location_at(&self, distance: f64) -> (Location, f64) {
        let step = self.steps.iter().find(|step| distance < step.far).or(self.steps.last());
        let ray = step.expect("every ray has at least one step").ray;
        let location = Location { sector: ray.sector, at: ray.xy_at(distance), z: ray.at(distance).z };
        (location, degrees_of(ray.direction.xy()))
    }
}

fn end_at(scene: Scene, step: &RayStep, kind: SurfaceKind, distance: f64) -> RayEnd {
    let sector = &scene.state.sectors[step.ray.sector];
    let (site, normal) = match (kind, step.wall) {
        (SurfaceKind::Floor, _) => (None, sector.floor.plane.normal()),
        (SurfaceKind::Ceiling, _) => (None, -sector.ceiling.plane.normal()),
        (SurfaceKind::Panel(panel), _) => {
            (Some(TriggerSite::Panel(panel)), scene.state.panels[panel].segment.normal().push(0.0))
        }
        (_, Some(wall)) => {
            let normal = scene.level.walls[wall].curve.normal_at(step.ray.xy_at(distance));
            (Some(TriggerSite::Wall(wall)), normal.push(0.0))
        }
        (_, None) => (None, step.ray.direction.xy().push(0.0)),
    };
    // A hit without a material counts as a hit on the sky, so a shot vanishes there without an impact.
    let is_sky = step.surface(kind).material(scene).is_none_or(Material::is_sky);
    let kind = if is_sky { SurfaceKind::Sky } else { kind };
    RayEnd { distance, hit: Some((kind, normal.normalize())), site }
}
