//! The light that comes back along a ray: the sector's own, point lights and their shadows, reflections and bounces.
//!
//! It works on colours as the screen has them, so that a map without point lights looks as it does in the window.

use std::ops::ControlFlow;

use nalgebra::Vector3;

use super::TraceOptions;
use super::path::{Meeting, Ray, follow};
use super::surface::{Surface, surface};
use crate::assets::hash;
use crate::level::PointLight;
use crate::query::{Scene, SurfaceKind};
use crate::render::SurfaceLight;

type Rgb = Vector3<f32>;

/// A ray is reflected or bent no more often than this.
const MOST_TURNS: u32 = 6;
/// A ray that counts for less of its pixel than this is not followed. That bounds the work, however the rays branch.
const LEAST_SHARE: f32 = 1.0 / 512.0;
/// With bounces, the shares of the sector's own light and of that from other surfaces. They leave a room about as bright.
const DIRECT_SHARE: f32 = 0.72;
const BOUNCED_SHARE: f32 = 0.45;
/// How far a glossy reflection strays, as the sine of an angle; and how small its highlights are.
const GLOSS_BLUR: f64 = 0.12;
const HIGHLIGHT_POWER: i32 = 96;

pub struct Shader<'a> {
    scene: Scene<'a>,
    options: TraceOptions,
    pixel: [u32; 2],
    draws: u32,
    /// How wide a ray becomes for each unit of its time.
    blur: f64,
}

/// What has become of a ray since it left the eye.
#[derive(Clone, Copy)]
struct History {
    /// How much of the pixel it decides.
    share: f32,
    turns: u32,
    bounces: u32,
    /// It has been bent into something, and not out again.
    is_inside: bool,
}

impl History {
    fn times(self, share: f32) -> Self {
        Self { share: self.share * share, ..self }
    }
}

impl<'a> Shader<'a> {
    pub fn new(scene: Scene<'a>, options: TraceOptions, pixel: [u32; 2], width: f64) -> Self {
        Self { scene, options, pixel, draws: 0, blur: width / f64::from(options.samples.max(1)).sqrt() }
    }

    pub fn pixel(&mut self, ray: Ray) -> Rgb {
        self.along(ray, History { share: 1.0, turns: 0, bounces: 0, is_inside: false })
            .map(|channel| channel.min(255.0))
    }

    fn along(&mut self, ray: Ray, history: History) -> Rgb {
        if history.share < LEAST_SHARE {
            return Rgb::zeros();
        }
        let scene = self.scene;
        let blur = self.blur * f64::from(1 + 16 * history.bounces);
        let mut sum = Rgb::zeros();
        let mut left = 1.0;
        let mut add = |at: &Meeting| {
            let Some(surface) = surface(scene, at, blur)
                .filter(|surface| surface.cover > 0.0 || surface.material.reflectance.refract > 1.0)
            else {
                return ControlFlow::Continue(());
            };
            let history = history.times(left);
            let bent = self.bend(at, &surface, history).map(|(ray, history)| {
                self.along(ray, history.times(1.0 - surface.cover)) * (1.0 - surface.cover)
            });
            let color = self.light(at, &surface, history) + bent.unwrap_or_default();
            let cover = if bent.is_some() { 1.0 } else { surface.cover };
            sum += (color * at.haze.transmittance + Rgb::from(at.haze.inscatter) * cover) * left;
            left *= 1.0 - cover;
            if left < LEAST_SHARE { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let end = follow(scene, ray, f64::INFINITY, &mut add);
        if !end.is_layer() {
            _ = add(&end);
        }
        sum
    }

    /// The ray on the far side of a pane or panel that refracts.
    fn bend(&self, at: &Meeting, surface: &Surface, history: History) -> Option<(Ray, History)> {
        let index = surface.material.reflectance.refract;
        let normal = surface.normal.filter(|_| {
            index > 1.0 && at.is_layer() && history.turns < MOST_TURNS && surface.material.model.is_none()
        })?;
        let sector = match (at.part, at.wall) {
            (SurfaceKind::Pane(opening), Some(wall)) => {
                Some(&self.scene.level.walls[wall].openings[opening as usize])
                    .filter(|way| way.link.is_none())?
                    .sector
            }
            _ => at.ray.sector,
        };
        let way = at.ray.direction.normalize();
        let ratio = if history.is_inside { index } else { 1.0 / index };
        let along = (way - normal * way.dot(&normal)) * ratio;
        let turns = history.turns + 1;
        if along.norm_squared() >= 1.0 {
            return Some((
                self.leaving(at, way - normal * 2.0 * way.dot(&normal)),
                History { turns, ..history },
            ));
        }
        let ray = Ray {
            sector,
            origin: at.ray.at(at.time) + way * self.hair(),
            direction: along - normal * (1.0 - along.norm_squared()).sqrt(),
        };
        Some((ray, History { turns, is_inside: !history.is_inside, ..history }))
    }

    fn light(&mut self, at: &Meeting, surface: &Surface, history: History) -> Rgb {
        let Scene { level, state } = self.scene;
        let material = surface.material;
        if material.is_sky() {
            return surface.color;
        }
        let point = at.ray.at(at.time);
        let way = at.ray.direction.normalize();
        let sheen = material.reflectance;
        let lighting = SurfaceLight::new(&state.sectors[at.ray.sector], level.scale, material);
        let upright = surface
            .normal
            .filter(|normal| normal.z == 0.0)
            .map_or(lighting, |normal| lighting.facing(normal.xy()));
        let distance = if history.turns == 0 { at.time } else { at.time + 8.0 * level.scale };
        let mut light = Rgb::from(lighting.tint.unwrap_or([1.0; 3])) * upright.at(distance);
        let (Some(normal), may_turn) = (surface.normal, history.turns < MOST_TURNS) else {
            return surface.color.component_mul(
                &level
                    .lights_in(at.ray.sector)
                    .iter()
                    .fold(light, |sum, lamp| sum + self.arriving(at, lamp, None)),
            );
        };
        // One ray goes on, chosen by the shares, so that the work does not double at every surface.
        let shine = (sheen.reflect + sheen.gloss).min(1.0) * surface.cover;
        let onward = History { turns: history.turns + 1, ..history };
        let may_bounce = history.bounces < self.options.bounces && material.glow < 1.0;
        let mirrored = way - normal * 2.0 * way.dot(&normal);
        let mut shining = Rgb::zeros();
        if may_bounce && (history.turns == 0 || shine == 0.0) {
            let way = (normal + self.random_direction()).try_normalize(1e-6).unwrap_or(normal);
            let bounced = self.leaving(at, way);
            light = light * DIRECT_SHARE
                + self.along(
                    bounced,
                    History { bounces: history.bounces + 1, ..onward }
                        .times(BOUNCED_SHARE * surface.cover * (1.0 - shine)),
                ) * BOUNCED_SHARE
                    / 255.0;
        }
        for lamp in level.lights_in(at.ray.sector) {
            let arriving = self.arriving(at, lamp, Some(normal));
            light += arriving;
            if sheen.gloss > 0.0 {
                shining += arriving
                    * 255.0
                    * 4.0
                    * sheen.gloss
                    * ((lamp.position - point).normalize() - way)
                        .normalize()
                        .dot(&normal)
                        .powi(HIGHLIGHT_POWER) as f32;
            }
        }
        if shine == 0.0 || !may_turn {
            return surface.color.component_mul(&light) + shining;
        }
        let is_blurred = self.random() * (sheen.reflect + sheen.gloss) < sheen.gloss;
        let strayed = Some(mirrored + self.random_direction() * GLOSS_BLUR)
            .filter(|way| is_blurred && way.dot(&normal) > 0.0);
        surface.color.component_mul(&light) * (1.0 - shine)
            + self.along(self.leaving(at, strayed.unwrap_or(mirrored)), onward.times(shine)) * shine
            + shining
    }

    /// What is left of a point light after all that stands between.
    fn arriving(&self, at: &Meeting, lamp: &PointLight, normal: Option<Vector3<f64>>) -> Rgb {
        let mut light = lamp.on(at.ray.at(at.time), normal);
        let ray = self.leaving(at, Vector3::zeros());
        if light == Rgb::zeros() {
            return light;
        }
        let end = follow(self.scene, Ray { direction: lamp.position - ray.origin, ..ray }, 1.0, |between| {
            // A flame does not shade the light that is put in it, and no sprite shades itself.
            let casts = |surface: &Surface| {
                surface.normal.is_some() || (surface.material.glow < 0.8 && between.part != at.part)
            };
            // The player, who is seen only past a warp, casts no shadow.
            let unwarped = Meeting { warps: 0, ..*between };
            if let Some(Surface { color, cover, .. }) = surface(self.scene, &unwarped, 0.0).filter(casts) {
                light.component_mul_assign(&if cover < 1.0 {
                    (color / 255.0).add_scalar(1.0 - cover)
                } else {
                    Rgb::zeros()
                });
            }
            if light == Rgb::zeros() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let has_arrived = end.part == SurfaceKind::Void
            && !end.is_mirrored
            && (end.ray.at(end.time) - lamp.real_position).norm() < 10.0 * self.scene.level.tolerance();
        if has_arrived { light } else { Rgb::zeros() }
    }

    /// From just before a meeting, which is sure to be in the open.
    fn leaving(&self, at: &Meeting, direction: Vector3<f64>) -> Ray {
        Ray { origin: at.ray.at(at.time) - at.ray.direction.normalize() * self.hair(), direction, ..at.ray }
    }

    fn hair(&self) -> f64 {
        self.scene.level.tolerance() / 100.0
    }

    fn random(&mut self) -> f32 {
        self.draws += 1;
        hash((self.pixel[0] << 16 | self.pixel[1]) as i32, self.draws as i32, self.options.seed)
    }

    /// Each as likely as any other.
    fn random_direction(&mut self) -> Vector3<f64> {
        let up = 2.0 * f64::from(self.random()) - 1.0;
        let degrees = 360.0 * f64::from(self.random());
        (crate::geometry::heading(degrees) * (1.0 - up * up).sqrt()).push(up)
    }
}
