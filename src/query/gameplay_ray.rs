//! The rays that the rules of play cast: a line of sight, a shot, or one tick of a projectile's flight.

use nalgebra::Vector3;

use super::{Blocking, RayLimits, RayStep, SectorRay, SurfaceKind, follow_ray};
use crate::geometry::{Point, Transform, degrees_of, heading};
use crate::level::{Location, Material, Opening, Scene, ThingId, TriggerSite};

const MAX_SECTORS: u32 = 4096;
const MAX_LINKS: u32 = 64;

#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub from: Location,
    /// The direction in degrees counter-clockwise from east.
    pub angle: f64,
    /// The climb in degrees above the horizon.
    pub pitch: f64,
    /// The greatest distance that the ray travels.
    pub reach: f64,
}

impl Aim {
    /// Returns the ray from a location to the point `at` at the height `z`.
    pub fn between(from: Location, at: Point, z: f64) -> Self {
        let offset = at - from.at;
        let pitch = libm::atan2(z - from.z, offset.norm()).to_degrees();
        Self { from, angle: degrees_of(offset), pitch, reach: offset.push(z - from.z).norm() }
    }

    /// Returns the ray's direction as a unit vector.
    pub fn direction(&self) -> Vector3<f64> {
        let pitch = heading(self.pitch);
        (heading(self.angle) * pitch.x).push(pitch.y)
    }

    /// Follows the ray through portals and links, passes each step to `visit`, and returns where the ray ends. A mirror
    /// stops the ray like a wall, but creatures and other things never do.
    fn follow(&self, scene: Scene, blocking: Blocking, mut visit: impl FnMut(&RayStep)) -> RayEnd {
        let tolerance = scene.level.tolerance();
        // A ray that starts exactly on the floor or the ceiling would hit it at once.
        let heights = scene.state.sectors[self.from.sector].heights_at(self.from.at);
        let z = self.from.z.min(heights.top - tolerance / 8.0).max(heights.bottom + tolerance / 8.0);
        let ray = SectorRay::new(Location { z, ..self.from }, self.direction());
        // The ray goes an extra millimetre, so that it still finds a wall that is exactly at the end of its reach.
        let limits = RayLimits { distance: self.reach + tolerance, sectors: MAX_SECTORS, links: MAX_LINKS };

        for step in follow_ray(scene, ray, limits) {
            visit(&step);
            let is_mirror = step.exit_opening(scene).is_some_and(Opening::is_mirror);
            match step.first_obstacle(scene, blocking).or(is_mirror.then_some((SurfaceKind::Wall, step.far)))
            {
                Some((kind, distance)) if distance <= self.reach => {
                    return end_at(scene, &step, kind, distance);
                }
                Some(_) => break,
                None => {}
            }
        }
        RayEnd { distance: self.reach, hit: None, site: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct RayEnd {
    /// The distance that the ray travelled.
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
    /// Casts a ray, keeps its steps, and returns where it ends.
    pub fn cast(&mut self, scene: Scene, aim: Aim, blocking: Blocking) -> RayEnd {
        self.steps.clear();
        aim.follow(scene, blocking, |step| self.steps.push(*step))
    }

    /// Returns the location of the most recent ray at some distance, and the combined coordinate transform of the links
    /// (portals to distant walls) that it has passed by then.
    pub fn location_at(&self, scene: Scene, distance: f64) -> (Location, Transform) {
        let index = self.steps.iter().position(|step| distance < step.far).unwrap_or(self.steps.len() - 1);
        let links = self.steps[..index].iter().filter_map(|step| step.exit_opening(scene)?.link.as_ref());
        let transform = links.fold(Transform::IDENTITY, |so_far, link| so_far.then(&link.transform));
        (self.steps[index].ray.location_at(distance), transform)
    }
}

/// Returns whether a ray gets to the end of its reach, and is then on the vertical axis of a thing.
///
/// A clear ray is not enough, because the thing may appear at that point only through a link that the ray misses, or
/// may be in another sector that overlaps it.
pub fn has_clear_line(scene: Scene, aim: Aim, thing: ThingId, blocking: Blocking) -> bool {
    let tolerance = scene.level.tolerance();
    let Location { sector, at, .. } = scene.state.things[thing].location;
    let mut has_arrived = false;
    let end = aim.follow(scene, blocking, |step| {
        has_arrived |= step.ray.sector == sector
            && step.far >= aim.reach - tolerance
            && (step.ray.xy_at(aim.reach) - at).norm() <= 0.05 * scene.level.scale;
    });
    has_arrived && end.distance >= aim.reach - tolerance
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
        (_, None) => (None, step.ray.direction),
    };
    // A hit without a material counts as a hit on the sky, so a shot vanishes there without an impact.
    let is_sky = step.surface(kind).material(scene).is_none_or(Material::is_sky);
    let kind = if is_sky { SurfaceKind::Sky } else { kind };
    RayEnd { distance, hit: Some((kind, normal.normalize())), site }
}
