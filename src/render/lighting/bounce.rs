//! Indirect light: what reaches a point from the sky, from glowing materials, and after bouncing off other surfaces.
//!
//! It is a Monte Carlo estimate. Rays leave the point in directions that are spread like the light that a matte
//! surface takes in, and the result is the mean of the light that they find.

use nalgebra::Vector3;

use super::transport::{RayEnd, RayKind};
use super::{Receiver, Rgb, SurfaceLight, Transport};
use crate::assets::hash;
use crate::geometry::heading;
use crate::level::{DimmerId, Material};
use crate::query::SurfaceKind;

/// The fractions of each kind of light that a white surface passes on. A sector's light already stands for light that
/// has bounced, so less of it is added again.
const SECTOR_LIGHT_WEIGHT: f32 = 0.45;
const DIRECT_LIGHT_WEIGHT: f32 = 0.9;
const FURTHER_BOUNCE_WEIGHT: f32 = 0.7;
/// The light that a white sky and a white glowing surface give.
const SKY_WEIGHT: f32 = 0.45;
const GLOW_WEIGHT: f32 = 1.5;
/// A path that can add less than this fraction of the light that it finds is ended.
const MIN_THROUGHPUT: f32 = 0.02;
/// The number of point lights that get a shadow ray where light bounces.
const SHADOW_RAYS_PER_BOUNCE: usize = 3;
/// A surface that is nearer than this hides some of the sector's light, which darkens corners. One that touches the
/// receiver leaves only `MIN_OPENNESS` of it.
const OCCLUSION_METRES: f64 = 1.2;
const MIN_OPENNESS: f32 = 0.15;
/// A sector's light depends on the distance from the viewer, so bounced light assumes a typical one.
const TYPICAL_DEPTH_METRES: f64 = 8.0;

impl<'a> Transport<'a> {
    /// Traces `rays` paths of up to `bounces` bounces each, and passes the light that they find to `add`, along with
    /// the dimmer that it still has to be multiplied by. Returns the ambient term of the `Illumination`.
    pub fn gather(
        &mut self,
        receiver: &Receiver,
        rays: u32,
        bounces: u32,
        seed: u32,
        mut add: impl FnMut(Option<DimmerId>, Rgb),
    ) -> f32 {
        const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
        let weight = 1.0 / rays as f32;
        let mut ambient = 0.0;
        for ray in 0..rays {
            // A Fibonacci spiral covers the directions evenly, and the random shifts make it differ for each receiver.
            let random = |index: u32| f64::from(hash(ray as i32, index as i32, seed));
            let height = (f64::from(ray) + random(0)) / f64::from(rays);
            let turn = f64::from(ray) * GOLDEN_RATIO + f64::from(hash(-1, 0, seed));
            let mut end = self.follow(receiver, scatter(receiver.normal, height, turn), RayKind::Bounce);
            ambient += weight * self.ambient_from(&end);

            let mut throughput = Rgb::repeat(1.0);
            for bounce in 1..=bounces {
                throughput.component_mul_assign(&end.transmittance);
                let mut add_weighted =
                    |dimmer, light: Rgb| add(dimmer, light.component_mul(&throughput) * weight);
                let Some((surface, albedo)) = self.light_leaving(&end, &mut add_weighted) else { break };
                throughput.component_mul_assign(&(albedo * FURTHER_BOUNCE_WEIGHT));
                if bounce == bounces || throughput.max() < MIN_THROUGHPUT {
                    break;
                }
                let direction = scatter(surface.normal, random(2 * bounce), random(2 * bounce + 1));
                end = self.follow(&surface, direction, RayKind::Bounce);
            }
        }
        ambient
    }

    /// Returns the fraction of the sector's own light that arrives from the direction of a ray.
    fn ambient_from(&self, end: &RayEnd) -> f32 {
        let level = self.scene.level;
        if self.material_at(end).is_some_and(Material::is_sky) {
            return level.lighting.balance.ambient_outdoors;
        }
        let openness = (end.distance / (OCCLUSION_METRES * level.scale)).min(1.0) as f32;
        level.lighting.balance.ambient_indoors * (MIN_OPENNESS + (1.0 - MIN_OPENNESS) * openness)
    }

    /// Passes the light that leaves the end of a ray to `add`. If light can bounce there, returns that place and the
    /// fraction of each colour that it reflects.
    fn light_leaving(
        &mut self,
        end: &RayEnd,
        add: &mut impl FnMut(Option<DimmerId>, Rgb),
    ) -> Option<(Receiver, Rgb)> {
        let level = self.scene.level;
        let balance = &level.lighting.balance;
        let material = self.material_at(end)?;
        let color = mean_color(material);
        if material.is_sky() {
            add(None, balance.sky_color.unwrap_or(color) * SKY_WEIGHT * balance.sky);
            return None;
        }
        let sector = &self.scene.state.sectors[end.step.ray.sector];
        let sector_light = SurfaceLight::with_brightness(sector.light.level, sector, level.scale, material)
            .rgb(None, TYPICAL_DEPTH_METRES * level.scale);
        let albedo = color * (1.0 - material.glow);
        let glow = color * material.glow * GLOW_WEIGHT * balance.glow;
        add(None, glow + albedo.component_mul(&sector_light) * SECTOR_LIGHT_WEIGHT);
        if material.glow >= 1.0 {
            return None;
        }
        let surface = self.receiver_at(end)?;
        self.direct(&surface, SHADOW_RAYS_PER_BOUNCE, |arrival| {
            if arrival.light != Rgb::zeros() {
                add(arrival.dimmer, albedo.component_mul(&arrival.light) * DIRECT_LIGHT_WEIGHT);
            }
        });
        Some((surface, albedo))
    }

    fn material_at(&self, end: &RayEnd) -> Option<&'a Material> {
        end.step.surface(end.kind).material(self.scene)
    }

    /// Returns a receiver just in front of the surface at which a ray ended.
    fn receiver_at(&self, end: &RayEnd) -> Option<Receiver> {
        let ray = &end.step.ray;
        let sector = &self.scene.state.sectors[ray.sector];
        let normal = match end.kind {
            SurfaceKind::Floor => sector.floor.plane.normal(),
            SurfaceKind::Ceiling => -sector.ceiling.plane.normal(),
            _ => {
                let face = end.step.surface(end.kind).vertical_face(self.scene)?;
                let normal = face.arc.map_or(face.normal, |arc| arc.normal_at(ray.xy_at(end.distance)));
                (normal * -normal.dot(&ray.direction.xy()).signum()).push(0.0)
            }
        };
        let distance =
            (end.distance - self.scene.level.tolerance() / 100.0).max(end.step.near.midpoint(end.distance));
        Some(Receiver { sector: ray.sector, position: ray.at(distance), normal: Some(normal) })
    }
}

/// Returns the mean colour of a material's opaque parts, from 0 to 1.
fn mean_color(material: &Material) -> Rgb {
    let [red, green, blue, alpha] =
        material.texture.mip(usize::MAX).column(0)[0].to_le_bytes().map(f32::from);
    Rgb::new(red, green, blue) / alpha.max(1.0)
}

/// Maps two evenly spread numbers to a unit vector. Without a normal, the vectors cover the sphere evenly. With one,
/// their density is the cosine of their angle to it.
fn scatter(normal: Option<Vector3<f64>>, height: f64, turn: f64) -> Vector3<f64> {
    let around = heading(360.0 * turn.fract());
    let Some(normal) = normal else {
        let z = 2.0 * height - 1.0;
        return (around * (1.0 - z * z).sqrt()).push(z);
    };
    let tangent = if normal.z == 0.0 { Vector3::z() } else { normal.cross(&Vector3::x()).normalize() };
    let across = tangent * around.x + normal.cross(&tangent) * around.y;
    normal * (1.0 - height).sqrt() + across * height.sqrt()
}
