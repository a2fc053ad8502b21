//! Reflections in level floors, and the ripples that distort them.
//!
//! A level mirror shows what an eye the same distance *below* it would see, upside down. So a column's reflection is
//! that column's own walk, continued from the reflecting sector with the eye's height mirrored.

use super::real::Real;
use crate::geometry::{Point, Vector};
use crate::level::{Location, Material, Scene, SectorId};

/// Two trains of waves cross each other. Each has a number of crests per metre along x and y, and per second.
const WAVES: [([f64; 2], f64); 2] = [([0.9, 0.5], 0.45), ([-0.8, 1.5], 0.7)];
/// How far each train tilts a reflected ray, as a slope for each metre of the material's `wave`.
const SLOPE_PER_METRE: f64 = 0.06;
/// Beyond this distance, ripples are too small to be seen one by one, so they flatten.
const FLATTENING_METRES: f64 = 4.0;

/// A floor that the column renderers draw a reflection in.
pub struct FloorMirror<'a> {
    pub material: &'a Material,
    /// The fraction of the floor's colour that is reflection.
    pub amount: f32,
    height: f64,
}

/// The ripples along one ray, as seen from above.
#[derive(Clone, Copy)]
pub struct Ripple {
    /// The phase of each train of waves at the ray's origin in cycles, and its change for each unit of depth.
    phases: [(f32, f32); 2],
    amplitude: f32,
    flattening_depth: f32,
}

impl<'a> FloorMirror<'a> {
    /// Returns a sector's floor as a mirror, if it is level and its material has `reflect`. A `gloss` adds to the
    /// amount, but is not blurred.
    #[inline]
    pub fn of(scene: Scene<'a>, sector: SectorId) -> Option<Self> {
        let floor = &scene.state.sectors[sector].floor;
        let material = &scene.level.materials[floor.material];
        let reflectance = material.reflectance;
        let reflects =
            reflectance.reflect > 0.0 && floor.plane.gradient == Vector::zeros() && !material.is_sky();
        let amount = (reflectance.reflect + reflectance.gloss).min(1.0);
        reflects.then_some(Self { material, amount, height: floor.plane.height_at_origin })
    }

    pub fn mirrored(&self, eye: Location) -> Location {
        Location { z: 2.0 * self.height - eye.z, ..eye }
    }
}

impl Ripple {
    /// Returns the ripples on a material along a ray. Depths along it are multiples of `direction`.
    #[inline]
    pub fn along(scene: Scene, material: &Material, origin: Point, direction: Vector) -> Self {
        let scale = scene.level.scale;
        let phases = WAVES.map(|(crests, frequency)| {
            let crests = Vector::from(crests) / scale;
            let at_origin = crests.dot(&origin.coords) + frequency * scene.state.seconds;
            ((at_origin - (at_origin as i64) as f64) as f32, crests.dot(&direction) as f32)
        });
        let length = direction.norm();
        Self {
            phases,
            amplitude: (material.wave() / scale * SLOPE_PER_METRE * length) as f32,
            flattening_depth: (FLATTENING_METRES * scale / length) as f32,
        }
    }

    #[inline(always)]
    pub fn is_still(&self) -> bool {
        self.amplitude == 0.0
    }

    /// Returns how much more steeply than in still water a ray rises, if it is reflected at some depth.
    #[inline(always)]
    pub fn slope_at<R: Real>(&self, depth: R) -> R {
        let [(first, first_rate), (second, second_rate)] = self.phases;
        let first = wave(depth * depth.constant(first_rate) + depth.constant(first));
        let second = wave(depth * depth.constant(second_rate) + depth.constant(second));
        let flattening = (depth.constant(self.flattening_depth) / depth).at_most(depth.constant(1.0));
        (first + second) * flattening * depth.constant(self.amplitude)
    }
}

/// Approximates the sine of a number of cycles by two parabolas. It is for 32-bit floats.
#[inline(always)]
fn wave<R: Real>(cycles: R) -> R {
    // A float as large as this has no bits left for a fraction, so adding it rounds to the nearest whole number.
    let rounding_bias = cycles.constant((3 << 22) as f32);
    let phase = cycles - (cycles + rounding_bias - rounding_bias);
    let magnitude = phase.at_least(cycles.constant(0.0) - phase);
    phase * (cycles.constant(8.0) - magnitude * cycles.constant(16.0))
}
