//! How bright a surface is, and how much fog lies before it.

use nalgebra::Vector3;

use super::MAX_LINKS;
use super::paint::ColumnLight;
use crate::geometry::Vector;
use crate::level::{Fog, Location, Material, PointLight, SectorState};
use crate::query::{Scene, Strip, View};

/// Brightness as a function of distance: `far + reach / depth`, kept from `least` to `most`.
///
/// This is the curve that Doom's tables follow, so its levels look as they were lit.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceLight {
    pub far: f32,
    pub reach: f32,
    pub min: f32,
    pub max: f32,
    /// The share of red, green and blue; nothing for white.
    pub tint: Option<[f32; 3]>,
}

impl SurfaceLight {
    /// Leaves a surface as bright as its texture.
    pub const FULL: Self = Self { far: 1.0, reach: 0.0, min: 1.0, max: 1.0, tint: None };
    /// At this distance, nearness alone would light a surface fully.
    const REACH_METRES: f32 = 1.25;
    /// The most that nearness adds.
    const NEAR_GAIN: f32 = 0.73;

    #[inline]
    pub fn new(room: &SectorState, scale: f64, material: &Material) -> Self {
        let far = 1.7 * room.brightness.sqrt() - 0.83;
        let most = at_most(far + Self::NEAR_GAIN, 1.0);
        // What glows keeps its own colour.
        let tint = room.light.color.map(|color| {
            color.0.map(|channel| material.glow + (1.0 - material.glow) * f32::from(channel) / 255.0)
        });
        Self { far, reach: Self::REACH_METRES * scale as f32, min: material.glow, max: most, tint }
    }

    /// Walls that face east or west are lighter than those that face north or south, so that corners show.
    #[inline]
    pub fn facing(self, normal: Vector) -> Self {
        let northward = (normal.y * normal.y) as f32;
        Self { far: self.far + 0.11 - 0.22 * northward, max: self.max * (1.0 - 0.11 * northward), ..self }
    }

    /// For red, green and blue, on an upright surface. A sprite has no normal.
    #[inline]
    pub fn gains(self, normal: Option<Vector>, depth: f64) -> [f32; 3] {
        let level = normal.map_or(self, |normal| self.facing(normal)).at(depth);
        let [red, green, blue] = self.tint.unwrap_or([1.0; 3]);
        [red * level, green * level, blue * level]
    }

    #[inline]
    pub fn at(&self, depth: f64) -> f32 {
        -at_most(-at_most(self.far + self.reach / depth as f32, self.max), -self.min)
    }
}

#[inline]
fn at_most(value: f32, most: f32) -> f32 {
    if value < most { value } else { most }
}

/// The first few of a sector's point lights that shine on a plane along a column's ray. Returns how many.
#[inline(never)]
pub fn lights_on_span(
    lights: &[PointLight],
    eye: &Location,
    direction: Vector,
    (point, normal): (Vector3<f64>, Vector3<f64>),
    glows: &mut [ColumnLight],
) -> usize {
    let way = direction.normalize();
    let found = lights.iter().filter_map(|light| {
        let offset = light.position.xy() - eye.at.coords;
        let off_plane = normal.dot(&(light.position - point));
        (way.perp(&offset).abs() < light.reach && (0.0..light.reach).contains(&off_plane)).then(|| {
            ColumnLight {
                ahead: way.dot(&offset) as f32,
                above: (light.position.z - eye.z) as f32,
                aside_squared: way.perp(&offset).powi(2) as f32,
                plane_distance: off_plane as f32,
                inverse_reach: 1.0 / light.reach as f32,
                color: light.color.into(),
            }
        })
    });
    glows.iter_mut().zip(found).map(|(slot, glow)| *slot = glow).count()
}

/// The fog between the eye and somewhere: a colour seen there arrives as `colour * through + added`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayFog {
    pub transmittance: f32,
    pub inscatter: [f32; 3],
}

impl RayFog {
    pub const CLEAR: Self = Self { transmittance: 1.0, inscatter: [0.0; 3] };

    /// After a further `length` through a sector.
    pub fn after(self, fog: Option<Fog>, length: f64) -> Self {
        let Some(fog) = fog else { return self };
        let through = self.transmittance * libm::exp2f((-length.max(0.0) / fog.distance) as f32);
        let added = std::array::from_fn(|i| {
            self.inscatter[i] + f32::from(fog.color.0[i]) * (self.transmittance - through)
        });
        Self { transmittance: through, inscatter: added }
    }

    /// After one more link or mirror, which makes so many. Over the last half of the budget, it fades to black.
    pub fn after_link(self, warps: u32) -> Self {
        let left = (MAX_LINKS + 1).saturating_sub(warps) as f32;
        Self {
            transmittance: if warps > MAX_LINKS / 2 {
                self.transmittance * (left / (left + 1.0))
            } else {
                self.transmittance
            },
            ..self
        }
    }

    pub fn inscatter_pixel(&self) -> u32 {
        let [red, green, blue] = self.inscatter.map(|channel| (channel + 0.5) as u8);
        u32::from_le_bytes([red, green, blue, 0])
    }
}

/// The haze at the start of each step of a strip, by its slot; none at all if the strip meets no fog, and does not fade.
pub fn accumulate_fog(scene: Scene, strip: &Strip, hazes: &mut Vec<RayFog>) {
    hazes.clear();
    let fades = |view: &View| view.links_crossed > MAX_LINKS / 2;
    if !strip.visibility.views.iter().any(fades)
        && strip.visibility.sectors().all(|sector| scene.state.sectors[sector].fog.is_none())
    {
        return;
    }
    hazes.resize(strip.slots(), RayFog::CLEAR);
    for (index, bundle) in (0..).zip(&strip.bundles).skip(1) {
        for column in bundle.columns().iter() {
            let before = strip.step_at(bundle.parent, column);
            let stretch = strip.first_view().direction(strip.k(column)).norm();
            let haze = hazes[strip.slot(bundle.parent, column)]
                .after(scene.sector_state(&before).fog, (before.far - before.near) * stretch);
            hazes[strip.slot(index, column)] = if before.view == bundle.view {
                haze
            } else {
                haze.after_link(strip.visibility.views[bundle.view as usize].links_crossed)
            };
        }
    }
}
