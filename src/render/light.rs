//! How bright a surface is, and how much fog lies before it.

use nalgebra::Vector3;

use super::WARP_BUDGET;
use super::paint::Glow;
use crate::cast::{Scene, Strip, View};
use crate::geometry::Vector;
use crate::level::{Fog, Material, PointLight, Room, Spot};

/// Brightness as a function of distance: `far + reach / depth`, kept from `least` to `most`.
///
/// This is the curve that Doom's tables follow, so its levels look as they were lit.
#[derive(Clone, Copy, Debug)]
pub struct Lighting {
    pub far: f32,
    pub reach: f32,
    pub least: f32,
    pub most: f32,
    /// The share of red, green and blue; nothing for white.
    pub tint: Option<[f32; 3]>,
}

impl Lighting {
    /// Leaves a surface as bright as its texture.
    pub const FULL: Self = Self { far: 1.0, reach: 0.0, least: 1.0, most: 1.0, tint: None };
    /// At this distance, nearness alone would light a surface fully.
    const REACH_METRES: f32 = 1.25;
    /// The most that nearness adds.
    const NEAR_GAIN: f32 = 0.73;

    #[inline]
    pub fn new(room: &Room, scale: f64, material: &Material) -> Self {
        let far = 1.7 * room.light.sqrt() - 0.83;
        let most = at_most(far + Self::NEAR_GAIN, 1.0);
        // What glows keeps its own colour.
        let tint = room.lamp.color.map(|color| {
            color.0.map(|channel| material.glow + (1.0 - material.glow) * f32::from(channel) / 255.0)
        });
        Self { far, reach: Self::REACH_METRES * scale as f32, least: material.glow, most, tint }
    }

    /// Walls that face east or west are lighter than those that face north or south, so that corners show.
    #[inline]
    pub fn facing(self, normal: Vector) -> Self {
        let northward = (normal.y * normal.y) as f32;
        Self { far: self.far + 0.11 - 0.22 * northward, most: self.most * (1.0 - 0.11 * northward), ..self }
    }

    /// For red, green and blue, on an upright surface. A sprite has no normal.
    #[inline]
    pub fn gains(self, normal: Option<Vector>, depth: f64) -> [f32; 3] {
        let (level, [red, green, blue]) =
            (normal.map_or(self, |normal| self.facing(normal)).at(depth), self.tint.unwrap_or([1.0; 3]));
        [red * level, green * level, blue * level]
    }

    #[inline]
    pub fn at(&self, depth: f64) -> f32 {
        -at_most(-at_most(self.far + self.reach / depth as f32, self.most), -self.least)
    }
}

#[inline]
fn at_most(value: f32, most: f32) -> f32 {
    if value < most { value } else { most }
}

/// The first few of a sector's point lights that shine on a plane along a column's ray. Returns how many.
#[inline(never)]
pub fn gather_glows(
    lights: &[PointLight],
    eye: &Spot,
    direction: Vector,
    (point, normal): (Vector3<f64>, Vector3<f64>),
    glows: &mut [Glow],
) -> usize {
    let way = direction.normalize();
    let found = lights.iter().filter_map(|light| {
        let (offset, off_plane) = (light.at.xy() - eye.at.coords, normal.dot(&(light.at - point)));
        (way.perp(&offset).abs() < light.reach && (0.0..light.reach).contains(&off_plane)).then(|| Glow {
            ahead: way.dot(&offset) as f32,
            above: (light.at.z - eye.z) as f32,
            aside_squared: way.perp(&offset).powi(2) as f32,
            off_plane: off_plane as f32,
            per_distance: 1.0 / light.reach as f32,
            color: light.color.into(),
        })
    });
    glows.iter_mut().zip(found).map(|(slot, glow)| *slot = glow).count()
}

/// The fog between the eye and somewhere: a colour seen there arrives as `colour * through + added`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Haze {
    pub through: f32,
    pub added: [f32; 3],
}

impl Haze {
    pub const CLEAR: Self = Self { through: 1.0, added: [0.0; 3] };

    /// After a further `length` through a sector.
    pub fn beyond(self, fog: Option<Fog>, length: f64) -> Self {
        let Some(fog) = fog else { return self };
        let through = self.through * libm::exp2f((-length.max(0.0) / fog.distance) as f32);
        let added =
            std::array::from_fn(|i| self.added[i] + f32::from(fog.color.0[i]) * (self.through - through));
        Self { through, added }
    }

    /// After one more link or mirror, which makes so many. Over the last half of the budget, it fades to black.
    pub fn faded(self, warps: u32) -> Self {
        let left = (WARP_BUDGET + 1).saturating_sub(warps) as f32;
        Self {
            through: if warps > WARP_BUDGET / 2 {
                self.through * (left / (left + 1.0))
            } else {
                self.through
            },
            ..self
        }
    }

    pub fn added_pixel(&self) -> u32 {
        let [red, green, blue] = self.added.map(|channel| (channel + 0.5) as u8);
        u32::from_le_bytes([red, green, blue, 0])
    }
}

/// The haze at the start of each step of a strip, by its slot; none at all if the strip meets no fog, and does not fade.
pub fn gather_haze(scene: Scene, strip: &Strip, hazes: &mut Vec<Haze>) {
    hazes.clear();
    let fades = |view: &View| view.warps > WARP_BUDGET / 2;
    if !strip.sights.views.iter().any(fades)
        && strip.sights.sectors().all(|sector| scene.state.rooms[sector].fog.is_none())
    {
        return;
    }
    hazes.resize(strip.slots(), Haze::CLEAR);
    for (index, bundle) in (0..).zip(&strip.bundles).skip(1) {
        for column in bundle.columns().iter() {
            let (before, stretch) =
                (strip.step_at(bundle.parent, column), strip.first_view().direction(strip.k(column)).norm());
            let haze = hazes[strip.slot(bundle.parent, column)]
                .beyond(scene.room(&before).fog, (before.far - before.near) * stretch);
            hazes[strip.slot(index, column)] = if before.view == bundle.view {
                haze
            } else {
                haze.faded(strip.sights.views[bundle.view as usize].warps)
            };
        }
    }
}
