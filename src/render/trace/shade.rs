//! Computes the light that comes back along a ray: sector light, point lights with shadows, reflections and bounces.
//!
//! The arithmetic is done on sRGB values, like that of the column renderers, so that a map without point lights looks
//! the same here as in the window.

use std::ops::ControlFlow;

use nalgebra::Vector3;

use super::TraceOptions;
use super::hits::{TraceHit, trace_ray};
use super::material::{MaterialSample, sample_material};
use crate::assets::hash;
use crate::geometry::{Vector, heading};
use crate::level::{PointLight, Scene};
use crate::query::{SectorRay, SurfaceKind};
use crate::render::lighting::{Rgb, SurfaceLight, point_light_at};
use crate::render::texturing::Texel;

/// The most times that a path is reflected, refracted or bounced.
const MAX_PATH_DEPTH: u32 = 6;
/// A ray that contributes less than this to its pixel is not traced. This bounds the work, however the rays branch.
const MIN_WEIGHT: f32 = 1.0 / 512.0;
/// The weights of a sector's own light and of bounced light, chosen so that a room is about as bright with bounces as
/// without.
const DIRECT_WEIGHT: f32 = 0.72;
const BOUNCE_WEIGHT: f32 = 0.45;
/// How far a glossy reflection scatters from the mirror direction, as the sine of an angle.
const GLOSS_SPREAD: f64 = 0.12;
/// The Blinn-Phong exponent of the highlights on a glossy material.
const HIGHLIGHT_EXPONENT: i32 = 96;

/// Shades the samples of one pixel.
pub struct Shader<'a> {
    scene: Scene<'a>,
    options: TraceOptions,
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
    /// The number of reflections, refractions and bounces so far.
    depth: u32,
    bounces: u32,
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
    /// Creates the shader for one pixel. `pixel_spread` is how much the whole pixel widens for each unit of distance.
    pub fn new(scene: Scene<'a>, options: TraceOptions, pixel: [u32; 2], pixel_spread: f64) -> Self {
        let spread = pixel_spread / f64::from(options.samples.max(1)).sqrt();
        Self { scene, options, pixel, random_numbers_used: 0, spread }
    }

    /// Returns the colour of one sample, from 0 to 255. `forward` is the horizontal direction of view.
    pub fn pixel(&mut self, ray: SectorRay, forward: Vector) -> Rgb {
        let path = PathState { weight: 1.0, depth: 0, bounces: 0, is_inside: false, forward };
        self.color_along(ray, path).map(|channel| channel.min(255.0))
    }

    /// Blends the surfaces along a ray from front to back.
    fn color_along(&mut self, ray: SectorRay, path: PathState) -> Rgb {
        if path.weight < MIN_WEIGHT {
            return Rgb::zeros();
        }
        let scene = self.scene;
        let spread = self.spread * f64::from(1 + 16 * path.bounces);
        let mut sum = Rgb::zeros();
        let mut transparency = 1.0;
        let mut add_surface = |hit: &TraceHit| {
            let is_visible = |sample: &MaterialSample| {
                sample.texel.alpha > 0.0 || sample.material.reflectance.refract > 1.0
            };
            let Some(sample) = sample_material(scene, hit, spread).filter(is_visible) else {
                return ControlFlow::Continue(());
            };
            let path = PathState { forward: hit.forward, ..path }.weighted(transparency);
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
        let last = trace_ray(scene, ray, path.forward, f64::INFINITY, &mut add_surface);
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
        // A secondary ray does not know its distance from the eye, so it assumes a typical one.
        let depth = if path.depth == 0 { hit.distance } else { hit.distance + 8.0 * level.scale };
        let wall_normal = sample.normal.filter(|normal| normal.z == 0.0).map(|normal| normal.xy());
        let mut light =
            SurfaceLight::new(&state.sectors[hit.ray.sector], level.scale, material).rgb(wall_normal, depth);
        let point_lights = level.lights_near(hit.ray.sector, hit.ray.xy_at(hit.distance));
        let Some(normal) = sample.normal else {
            let light = point_lights.fold(light, |sum, light| sum + self.direct_light(hit, light, None));
            return texel.color.component_mul(&light);
        };

        let reflectance = material.reflectance;
        let specular = (reflectance.reflect + reflectance.gloss).min(1.0) * texel.alpha;
        let next_path = PathState { depth: path.depth + 1, ..path };
        // After the first hit, a path either bounces or reflects, so that the work does not double at every surface.
        let may_bounce = path.bounces < self.options.bounces && material.glow < 1.0;
        if may_bounce && (path.depth == 0 || specular == 0.0) {
            let direction = (normal + self.random_direction()).try_normalize(1e-6).unwrap_or(normal);
            let weight = BOUNCE_WEIGHT * texel.alpha * (1.0 - specular);
            let bounced_path =
                PathState { bounces: path.bounces + 1, forward: horizontal(direction), ..next_path }
                    .weighted(weight);
            let bounced = self.color_along(self.ray_from(hit, direction), bounced_path);
            light = light * DIRECT_WEIGHT + bounced * BOUNCE_WEIGHT / 255.0;
        }

        let direction = hit.ray.direction.normalize();
        let mut highlights = Rgb::zeros();
        for point_light in point_lights {
            let direct = self.direct_light(hit, point_light, Some(normal));
            light += direct;
            if reflectance.gloss > 0.0 {
                let half_vector = ((point_light.position - hit.point()).normalize() - direction).normalize();
                let highlight = half_vector.dot(&normal).powi(HIGHLIGHT_EXPONENT) as f32;
                highlights += direct * 255.0 * 4.0 * reflectance.gloss * highlight;
            }
        }
        let diffuse = texel.color.component_mul(&light);
        if specular == 0.0 || path.depth >= MAX_PATH_DEPTH {
            return diffuse + highlights;
        }

        // The reflection is either sharp or glossy, chosen at random in proportion to the material's two weights.
        let mirror_direction = reflect(direction, normal);
        let is_glossy = self.random() * (reflectance.reflect + reflectance.gloss) < reflectance.gloss;
        let scattered = mirror_direction + self.random_direction() * GLOSS_SPREAD;
        let reflected_direction =
            if is_glossy && scattered.dot(&normal) > 0.0 { scattered } else { mirror_direction };
        let reflected = self.color_along(
            self.ray_from(hit, reflected_direction),
            next_path.reflected(normal).weighted(specular),
        );
        diffuse * (1.0 - specular) + reflected * specular + highlights
    }

    /// Returns the light that reaches a hit from a point light, after tracing a shadow ray to it.
    fn direct_light(&self, hit: &TraceHit, light: &PointLight, normal: Option<Vector3<f64>>) -> Rgb {
        let mut color = point_light_at(light, hit.point(), normal);
        if color == Rgb::zeros() {
            return color;
        }
        let mut shadow_ray = self.ray_from(hit, Vector3::zeros());
        shadow_ray.direction = light.position - shadow_ray.origin;
        let last = trace_ray(self.scene, shadow_ray, horizontal(shadow_ray.direction), 1.0, |between| {
            // A glowing sprite such as a flame does not block the light inside it, and no sprite shadows itself.
            let casts_shadow = |sample: &MaterialSample| {
                sample.normal.is_some()
                    || (sample.material.glow < 0.8 && between.surface.kind != hit.surface.kind)
            };
            // The player's sprite is visible only through a link or mirror, so resetting the count of those keeps the
            // sprite from casting a shadow.
            let without_player = TraceHit { links_crossed: 0, ..*between };
            if let Some(sample) = sample_material(self.scene, &without_player, 0.0).filter(casts_shadow) {
                let Texel { color: tint, alpha } = sample.texel;
                let filter = if alpha < 1.0 { (tint / 255.0).add_scalar(1.0 - alpha) } else { Rgb::zeros() };
                color.component_mul_assign(&filter);
            }
            if color == Rgb::zeros() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        // A light also has copies in the sectors that it reaches through links. A copy shines only if the shadow ray
        // really goes through the link and arrives at the original.
        let reaches_light = last.surface.kind == SurfaceKind::Void
            && !last.is_mirrored
            && (last.point() - light.real_position).norm() < 10.0 * self.scene.level.tolerance();
        if reaches_light { color } else { Rgb::zeros() }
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
