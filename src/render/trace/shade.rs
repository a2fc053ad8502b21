//! Computes the light that comes back along a ray: it blends, lights, reflects and refracts the surfaces on the way.

use std::ops::ControlFlow;

use nalgebra::Vector3;

use super::TraceOptions;
use super::hits::{TraceHit, trace_ray};
use super::material::{MaterialSample, sample_material};
use crate::assets::hash;
use crate::geometry::{Vector, heading};
use crate::level::{DimmerId, Scene};
use crate::query::{SectorRay, SurfaceKind};
use crate::render::facing::DepthScale;
use crate::render::lighting::{
    Arrival, ContactShadow, Illumination, MAX_SHADOW_RAYS, MovingLights, Receiver, Rgb, SurfaceResponse,
    Transport, lit,
};
use crate::render::pinhole::PinholeCamera;
use crate::render::reflection::Ripple;

/// The most times that a path is reflected or refracted.
const MAX_PATH_DEPTH: u32 = 6;
/// A ray that contributes less than this to its pixel is not traced. This bounds the work, however the rays branch.
const MIN_WEIGHT: f32 = 1.0 / 512.0;
/// The number of paths that look for bounced light from each pixel, and the fewest from each of its samples.
const BOUNCE_RAYS_PER_PIXEL: u32 = 48;
const MIN_BOUNCE_RAYS: u32 = 4;
/// How far a glossy reflection scatters from the mirror direction, as the sine of an angle.
const GLOSS_SPREAD: f64 = 0.12;
/// The Blinn-Phong exponent of the highlights on a glossy material.
const HIGHLIGHT_EXPONENT: i32 = 96;

/// Shades the samples of one pixel.
pub struct Shader<'a> {
    scene: Scene<'a>,
    moving_lights: &'a MovingLights,
    options: TraceOptions,
    depth_scale: DepthScale,
    pixel: [u32; 2],
    random_numbers_used: u32,
    /// How much a camera ray widens for each unit of distance.
    spread: f64,
}

/// What has happened to a path since it left the eye.
#[derive(Clone, Copy)]
struct PathState {
    /// The fraction of the pixel's colour that the path contributes.
    weight: f32,
    /// The number of reflections and refractions so far.
    depth: u32,
    /// The shading depth from the eye to the path's latest point.
    travelled: f64,
    /// Whether the path has been refracted into a material, and not yet out of it.
    is_inside: bool,
    /// The horizontal unit vector that sprites are turned against: the direction of view, as reflected so far.
    forward: Vector,
}

impl PathState {
    fn weighted(self, factor: f32) -> Self {
        Self { weight: self.weight * factor, ..self }
    }

    fn reflected(self, normal: Vector3<f64>) -> Self {
        Self { forward: horizontal(reflect(self.forward.push(0.0), normal)), ..self }
    }
}

impl<'a> Shader<'a> {
    /// Creates the shader for one pixel of a camera's picture.
    pub fn new(
        scene: Scene<'a>,
        moving_lights: &'a MovingLights,
        mut options: TraceOptions,
        pixel: [u32; 2],
        camera: &PinholeCamera,
    ) -> Self {
        if !options.overrides_bounces {
            options.bounces = options.bounces.max(scene.level.lighting.bounces);
        }
        let spread = 1.0 / camera.focal_length / f64::from(options.samples.max(1)).sqrt();
        Self {
            scene,
            moving_lights,
            options,
            depth_scale: camera.depth_scale,
            pixel,
            random_numbers_used: 0,
            spread,
        }
    }

    /// Returns the colour of one sample, from 0 to 255. `forward` is the horizontal direction of view.
    pub fn pixel(&mut self, ray: SectorRay, forward: Vector) -> Rgb {
        let path = PathState { weight: 1.0, depth: 0, travelled: 0.0, is_inside: false, forward };
        self.color_along(ray, path).map(|channel| channel.min(255.0))
    }

    /// Blends the surfaces along a ray from front to back.
    fn color_along(&mut self, ray: SectorRay, path: PathState) -> Rgb {
        if path.weight < MIN_WEIGHT {
            return Rgb::zeros();
        }
        let scene = self.scene;
        let mut sum = Rgb::zeros();
        let mut transparency = 1.0;
        let mut add_surface = |hit: &TraceHit| {
            let is_visible = |sample: &MaterialSample| {
                sample.texel.alpha > 0.0 || sample.material.reflectance.refract > 1.0
            };
            let Some(sample) = sample_material(scene, hit, self.spread, self.depth_scale).filter(is_visible)
            else {
                return ControlFlow::Continue(());
            };
            let travelled =
                path.travelled + hit.distance * self.depth_scale.of(hit.ray.direction.xy(), hit.forward);
            let path = PathState { forward: hit.forward, travelled, ..path }.weighted(transparency);
            let see_through = 1.0 - sample.texel.alpha;
            let refracted = self
                .refract(hit, &sample, path)
                .map(|(ray, path)| self.color_along(ray, path.weighted(see_through)) * see_through);
            let color = self.shade(hit, &sample, path) + refracted.unwrap_or_default();
            // A refracted ray already includes whatever is behind the surface.
            let alpha = if refracted.is_some() { 1.0 } else { sample.texel.alpha };
            sum += hit.fog.apply(color, alpha) * transparency;
            transparency *= 1.0 - alpha;
            if transparency < MIN_WEIGHT { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let last = trace_ray(scene, ray, path.forward, path.depth == 0, &mut add_surface);
        if !last.surface.kind.is_layer() {
            _ = add_surface(&last);
        }
        sum
    }

    /// Returns the ray that continues beyond a refracting pane or panel, or `None` if the surface does not refract.
    fn refract(
        &self,
        hit: &TraceHit,
        sample: &MaterialSample,
        path: PathState,
    ) -> Option<(SectorRay, PathState)> {
        let index = sample.material.reflectance.refract;
        let normal = sample.normal?;
        let refracts = index > 1.0 && hit.surface.kind.is_layer() && sample.material.model.is_none();
        if !refracts || path.depth >= MAX_PATH_DEPTH {
            return None;
        }
        let mut sector = hit.ray.sector;
        if let (SurfaceKind::Pane(opening), Some(wall)) = (hit.surface.kind, hit.surface.wall) {
            let opening = &self.scene.level.walls[wall].openings[opening as usize];
            if opening.link.is_some() {
                return None;
            }
            sector = opening.sector;
        }
        // Snell's law scales the part of the direction that lies along the surface.
        let direction = hit.ray.direction.normalize();
        let ratio = if path.is_inside { index } else { 1.0 / index };
        let tangential = (direction - normal * direction.dot(&normal)) * ratio;
        let path = PathState { depth: path.depth + 1, ..path };
        if tangential.norm_squared() >= 1.0 {
            // Total internal reflection.
            return Some((self.ray_from(hit, reflect(direction, normal)), path.reflected(normal)));
        }
        let ray = SectorRay {
            sector,
            origin: hit.point() + direction * self.surface_offset(),
            direction: tangential - normal * (1.0 - tangential.norm_squared()).sqrt(),
        };
        Some((ray, PathState { is_inside: !path.is_inside, ..path }))
    }

    /// Returns the light that a surface sends back along the ray that hit it.
    fn shade(&mut self, hit: &TraceHit, sample: &MaterialSample, path: PathState) -> Rgb {
        let Scene { level, state } = self.scene;
        let MaterialSample { material, texel, .. } = *sample;
        if material.is_sky() {
            return texel.color;
        }
        let direction = hit.ray.direction.normalize();
        let reflectance = material.reflectance;
        let mut highlights = Rgb::zeros();
        let light = self.illumination(hit, sample, path, |light, towards| {
            if let Some(normal) = sample.normal.filter(|_| reflectance.gloss > 0.0) {
                let half_vector = (towards.normalize() - direction).normalize();
                let highlight = half_vector.dot(&normal).powi(HIGHLIGHT_EXPONENT) as f32;
                highlights += light * 255.0 * 4.0 * reflectance.gloss * highlight;
            }
        });
        let wall_normal = sample.normal.filter(|normal| normal.z == 0.0).map(|normal| normal.xy());
        let response =
            SurfaceResponse::new(&state.sectors[hit.ray.sector], level.scale, material).facing(wall_normal);
        let diffuse = lit(texel.color, response.rgb(light, path.travelled));

        let specular = (reflectance.reflect + reflectance.gloss).min(1.0) * texel.alpha;
        let Some(normal) = sample.normal.filter(|_| specular > 0.0 && path.depth < MAX_PATH_DEPTH) else {
            return diffuse + highlights;
        };
        let mut mirror_direction = reflect(hit.ray.direction, normal);
        if hit.surface.kind == SurfaceKind::Floor && material.wave() != 0.0 {
            let ripple = Ripple::along(self.scene, material, hit.ray.xy_at(0.0), hit.ray.direction.xy());
            mirror_direction.z +=
                f64::from(ripple.slope_at(hit.distance as f32)).max(-mirror_direction.dot(&normal) / 2.0);
        }
        // The reflection is either sharp or glossy, chosen at random in proportion to the material's two weights.
        let is_glossy = self.random() * (reflectance.reflect + reflectance.gloss) < reflectance.gloss;
        let scattered = mirror_direction.normalize() + self.random_direction() * GLOSS_SPREAD;
        let reflected_direction =
            if is_glossy && scattered.dot(&normal) > 0.0 { scattered } else { mirror_direction };
        let next_path = PathState { depth: path.depth + 1, ..path }.reflected(normal).weighted(specular);
        let reflected = self.color_along(self.ray_from(hit, reflected_direction), next_path);
        diffuse * (1.0 - specular) + reflected * specular + highlights
    }

    /// Returns the light at a hit, besides the sector's own. It also passes the light of each fixed source to `visit`,
    /// with the direction towards that source.
    fn illumination(
        &mut self,
        hit: &TraceHit,
        sample: &MaterialSample,
        path: PathState,
        mut visit: impl FnMut(Rgb, Vector3<f64>),
    ) -> Illumination {
        let scene = self.scene;
        let bounces = self.options.bounces;
        if (!scene.level.lighting.is_used && bounces == 0) || sample.material.glow >= 1.0 {
            return Illumination::SECTOR_ONLY;
        }
        // A sprite takes the light of the place where it stands, as it does in the window.
        let (receiver, mut light) = if let (SurfaceKind::Thing(id), None) = (hit.surface.kind, sample.normal)
        {
            let centre = scene.state.centre_of(id);
            let moving = self.moving_lights.at(centre.sector, centre.at.coords.push(centre.z), None);
            (Receiver::probe(scene, centre), moving)
        } else {
            let position = self.ray_from(hit, Vector3::zeros()).origin;
            let receiver = Receiver { sector: hit.ray.sector, position, normal: sample.normal };
            (receiver, self.moving_lights.at(receiver.sector, position, sample.normal))
        };
        let dimmed = |dimmer: Option<DimmerId>, light: Rgb| match dimmer {
            Some(dimmer) => light.component_mul(&scene.state.dimmers[dimmer].factors_at(scene.state.seconds)),
            None => light,
        };
        let mut transport = Transport::new(scene);
        transport.direct(
            &receiver,
            MAX_SHADOW_RAYS,
            |Arrival { dimmer, light: arrived, towards, .. }| {
                let arrived = dimmed(dimmer, arrived);
                light += arrived;
                visit(arrived, towards);
            },
        );
        let mut ambient = 1.0;
        if bounces > 0 {
            let rays = (BOUNCE_RAYS_PER_PIXEL as f32 * path.weight * sample.texel.alpha) as u32
                / self.options.samples.max(1);
            let seed = self.random().to_bits();
            let add = |dimmer, bounced| light += dimmed(dimmer, bounced);
            ambient = transport.gather(&receiver, rays.max(MIN_BOUNCE_RAYS), bounces, seed, add);
        }
        let illumination = Illumination::new(light, ambient);
        if hit.surface.kind != SurfaceKind::Floor || !scene.level.lighting.is_used {
            return illumination;
        }
        illumination.times(ContactShadow::factor_on_floor(scene, hit.ray.sector, hit.ray.xy_at(hit.distance)))
    }

    /// Returns a ray that starts just in front of a hit, so that it cannot hit the same surface again.
    fn ray_from(&self, hit: &TraceHit, direction: Vector3<f64>) -> SectorRay {
        let origin = hit.point() - hit.ray.direction.normalize() * self.surface_offset();
        SectorRay { sector: hit.ray.sector, origin, direction }
    }

    fn surface_offset(&self) -> f64 {
        self.scene.level.tolerance() / 100.0
    }

    /// Returns a pseudo-random number from 0 up to 1 that depends only on the pixel, the seed and the number of earlier
    /// calls.
    fn random(&mut self) -> f32 {
        self.random_numbers_used += 1;
        hash((self.pixel[0] << 16 | self.pixel[1]) as i32, self.random_numbers_used as i32, self.options.seed)
    }

    /// Returns a unit vector that is uniformly distributed over the sphere.
    fn random_direction(&mut self) -> Vector3<f64> {
        let z = 2.0 * f64::from(self.random()) - 1.0;
        let degrees = 360.0 * f64::from(self.random());
        (heading(degrees) * (1.0 - z * z).sqrt()).push(z)
    }
}

/// Returns the horizontal unit vector of a direction. A vertical direction has none, and any other will do for it.
fn horizontal(direction: Vector3<f64>) -> Vector {
    direction.xy().try_normalize(0.0).unwrap_or(Vector::x())
}

fn reflect(direction: Vector3<f64>, normal: Vector3<f64>) -> Vector3<f64> {
    direction - normal * 2.0 * direction.dot(&normal)
}
