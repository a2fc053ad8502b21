//! Direct light: what reaches a point straight from the sun and from the fixed point lights.

use nalgebra::Vector3;
use smallvec::SmallVec;

use super::transport::RayKind;
use super::{Receiver, Rgb, Transport};
use crate::level::{DimmerId, PointLight, Sun};
use crate::query::SurfaceKind;

/// The number of point lights that get a shadow ray of their own at a visible point.
pub const MAX_SHADOW_RAYS: usize = 32;
/// The fraction of the sun's light that a sprite takes. A figure has only one side in the sun.
const SUN_ON_SPRITES: f64 = 0.45;

/// The light that arrives at a receiver from one source.
pub struct Arrival {
    /// The dimmer that `light` and `unshadowed` still have to be multiplied by.
    pub dimmer: Option<DimmerId>,
    pub light: Rgb,
    /// The light that would arrive if nothing were in the way.
    pub unshadowed: Rgb,
    /// The direction towards the source, which need not be a unit vector.
    pub towards: Vector3<f64>,
}

/// Returns the light that a point receives from a point light, ignoring shadows. It falls with the square of the
/// distance that is left of the light's reach, and with the cosine of its angle to the normal, if there is one.
#[inline(always)]
pub fn point_light_at(light: &PointLight, point: Vector3<f64>, normal: Option<Vector3<f64>>) -> Rgb {
    let offset = light.position - point;
    if offset.norm_squared() >= light.reach * light.reach {
        return Rgb::zeros();
    }
    let distance = offset.norm();
    let cosine = normal.map_or(1.0, |normal| (normal.dot(&offset) / distance).max(0.0));
    light.color * ((1.0 - distance / light.reach).powi(2) * cosine) as f32
}

impl Transport<'_> {
    /// Passes the light of the sun and of each point light in reach to `visit`.
    ///
    /// Any number of lights may reach a point, but only the `max_rays` strongest get a shadow ray. The others are
    /// taken to be shadowed as much as those are on average.
    pub fn direct(&mut self, receiver: &Receiver, max_rays: usize, mut visit: impl FnMut(Arrival)) {
        let lighting = &self.scene.level.lighting;
        if let Some(sun) = &lighting.sun {
            for &direction in
                [&sun.direction].into_iter().chain(&lighting.sectors[receiver.sector].turned_suns)
            {
                let cosine = receiver.normal.map_or(SUN_ON_SPRITES, |normal| normal.dot(&direction));
                if cosine > 0.0 {
                    let unshadowed = sun.color * cosine as f32;
                    let light =
                        unshadowed.component_mul(&self.transmittance_to_sun(receiver, direction, sun));
                    visit(Arrival { dimmer: None, light, unshadowed, towards: direction });
                }
            }
        }

        let in_reach = lighting
            .lights_near(receiver.sector, receiver.position.xy().into())
            .map(|light| (light, point_light_at(light, receiver.position, receiver.normal)));
        // Nested iterators run much faster under `for_each` than under `collect`, which takes one item at a time.
        let mut lights = SmallVec::<[(&PointLight, Rgb); 16]>::new();
        in_reach.filter(|(_, unshadowed)| unshadowed.sum() > 0.0).for_each(|light| lights.push(light));
        if lights.len() > max_rays {
            lights.select_nth_unstable_by(max_rays, |a, b| b.1.sum().total_cmp(&a.1.sum()));
        }
        let mut tested = 0.0;
        let mut arrived = 0.0;
        for (index, &(source, unshadowed)) in lights.iter().enumerate() {
            let light = if index < max_rays {
                let light = unshadowed.component_mul(&self.transmittance_to_light(receiver, source));
                tested += unshadowed.sum();
                arrived += light.sum();
                light
            } else {
                unshadowed * (arrived / tested)
            };
            visit(Arrival {
                dimmer: source.dimmer,
                light,
                unshadowed,
                towards: source.position - receiver.position,
            });
        }
    }

    /// Sunlight arrives if a ray ends in the sky, and by then points at the sun. A link on the way may have turned it.
    fn transmittance_to_sun(&mut self, receiver: &Receiver, direction: Vector3<f64>, sun: &Sun) -> Rgb {
        let end = self.follow(receiver, direction, RayKind::ToSun);
        let is_sky =
            end.step.surface(end.kind).material(self.scene).is_some_and(|material| material.is_sky());
        let is_aimed_at_sun = (end.step.ray.direction - sun.direction).norm_squared() < 1e-6;
        if is_sky && is_aimed_at_sun { end.transmittance } else { Rgb::zeros() }
    }

    /// A light also has copies in the sectors that it reaches through links. A copy shines only if the ray really goes
    /// through the link and arrives at the original.
    fn transmittance_to_light(&mut self, receiver: &Receiver, light: &PointLight) -> Rgb {
        let end = self.follow(receiver, light.position - receiver.position, RayKind::ToPointLight);
        let miss = (end.step.ray.at(end.distance) - light.real_position).norm();
        let has_arrived = end.kind == SurfaceKind::Void && miss < 10.0 * self.scene.level.tolerance();
        if has_arrived { end.transmittance } else { Rgb::zeros() }
    }
}
