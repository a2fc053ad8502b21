//! Follows rays of light through a level, and finds how panes, panels and sprites filter them.

use nalgebra::Vector3;

use super::{Footprint, Rgb};
use crate::geometry::{Segment, Vector};
use crate::level::{Location, Material, Scene, SectorId, ThingId};
use crate::query::{RayLimits, RayStep, SectorRay, SurfaceKind, follow_ray, voxel_hit};
use crate::render::limits::{MAX_LINKS, MAX_SECTORS_PER_RAY};
use crate::render::texturing::{Texel, TextureMapping};

/// A ray that has less of its light left than this is not followed further.
const MIN_TRANSMITTANCE: f32 = 1.0 / 512.0;
/// The probe that lights a sprite stays this far from the floor and the ceiling, if the sector is high enough.
const PROBE_MARGIN_METRES: f64 = 0.5;
/// A thing casts no shadow on a probe that is this near, so that it is not in its own shadow.
const SELF_SHADOW_METRES: f64 = 0.4;
/// A thing casts no shadow from a light that is this near its axis, because it is carrying that light.
const CARRIED_LIGHT_METRES: f64 = 0.1;

/// A point at which light is measured. It lies strictly inside its sector.
#[derive(Clone, Copy, Debug)]
pub struct Receiver {
    pub sector: SectorId,
    pub position: Vector3<f64>,
    /// The unit normal of the surface. `None` for a probe in the air, which takes light from all sides.
    pub normal: Option<Vector3<f64>>,
}

/// Computes the light at receivers. Its methods are in this file, `direct.rs` and `bounce.rs`.
pub struct Transport<'a> {
    pub scene: Scene<'a>,
    /// Where the rays so far have been.
    pub footprint: Footprint,
    /// Only this much of each ray's length is added to the footprint.
    pub footprint_range: f64,
}

/// Where a ray of light ends, and how much of the light gets there.
pub(super) struct RayEnd {
    pub step: RayStep,
    pub kind: SurfaceKind,
    pub distance: f64,
    pub transmittance: Rgb,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RayKind {
    /// A shadow ray to the sun. Scenery stops a shadow ray, and so does a mirror.
    ToSun,
    /// A shadow ray to a point light, which is at the distance 1.
    ToPointLight,
    /// The ray looks for a surface that light may have bounced off. It ignores things, and is reflected by mirrors.
    Bounce,
}

impl Receiver {
    /// Returns the probe that lights a sprite whose centre is at a location.
    pub fn probe(scene: Scene, Location { sector, at, z }: Location) -> Self {
        let heights = scene.state.sectors[sector].heights_at(at);
        let margin = (heights.height() / 2.0).min(PROBE_MARGIN_METRES * scene.level.scale);
        let z = z.min(heights.top - margin).max(heights.bottom + margin);
        Self { sector, position: at.coords.push(z), normal: None }
    }

    pub fn location(&self) -> Location {
        Location { sector: self.sector, at: self.position.xy().into(), z: self.position.z }
    }
}

impl<'a> Transport<'a> {
    pub fn new(scene: Scene<'a>) -> Self {
        Self { scene, footprint: Footprint::default(), footprint_range: f64::INFINITY }
    }

    /// Follows a ray until something opaque stops it, or until it reaches the point light that it is aimed at.
    pub(super) fn follow(&mut self, from: &Receiver, direction: Vector3<f64>, ray_kind: RayKind) -> RayEnd {
        let scene = self.scene;
        let distance = if ray_kind == RayKind::ToPointLight { 1.0 } else { f64::INFINITY };
        let limits = RayLimits { distance, sectors: MAX_SECTORS_PER_RAY, links: MAX_LINKS };
        let mut transmittance = Rgb::repeat(1.0);
        for step in follow_ray(scene, SectorRay::new(from.location(), direction), limits) {
            let range = if ray_kind == RayKind::ToPointLight { 1.0 } else { self.footprint_range };
            self.footprint.add_step(scene, &step, range);
            let end = |kind, distance, transmittance| RayEnd { step, kind, distance, transmittance };

            if !scene.state.sectors[step.ray.sector].panels.is_empty()
                && let Some((panel, distance)) = self.pass_panels(&step, &mut transmittance)
            {
                return end(panel, distance, transmittance);
            }
            if ray_kind != RayKind::Bounce {
                self.pass_scenery(&step, from, ray_kind, &mut transmittance);
            }
            let Some(opening) = step.exit_opening(scene) else {
                return end(step.kind, step.far, transmittance);
            };
            if step.kind.is_layer() {
                let Some(filter) = self.filter_of_face(&step, step.kind, step.far) else {
                    return end(step.kind, step.far, transmittance);
                };
                transmittance.component_mul_assign(&filter);
            }
            if transmittance.max() < MIN_TRANSMITTANCE || (opening.is_mirror() && ray_kind != RayKind::Bounce)
            {
                return end(SurfaceKind::Void, step.far, Rgb::zeros());
            }
        }
        unreachable!("the last step of a ray has no exit opening")
    }

    /// Filters a ray by the see-through panels in one step, and returns the nearest opaque one with its distance.
    fn pass_panels(&self, step: &RayStep, transmittance: &mut Rgb) -> Option<(SurfaceKind, f64)> {
        let mut nearest: Option<(SurfaceKind, f64)> = None;
        let is_decal =
            |kind| matches!(kind, SurfaceKind::Panel(panel) if self.scene.state.panels[panel].is_decal);
        for (panel, distance) in step.panels_hit(self.scene).filter(|&(panel, _)| !is_decal(panel)) {
            match self.filter_of_face(step, panel, distance) {
                Some(filter) => transmittance.component_mul_assign(&filter),
                None if nearest.is_some_and(|(_, nearest)| nearest <= distance) => {}
                None => nearest = Some((panel, distance)),
            }
        }
        nearest
    }

    /// Returns the fraction of each colour that passes through a pane or a panel, or `None` where it is opaque.
    fn filter_of_face(&self, step: &RayStep, kind: SurfaceKind, distance: f64) -> Option<Rgb> {
        let heights = match kind {
            SurfaceKind::Panel(panel) => self.scene.state.panels[panel].heights,
            _ => step.heights,
        };
        let mapping = TextureMapping::new(self.scene, step.surface(kind))?;
        if mapping.material.is_opaque() {
            return None;
        }
        let texel = mapping.column_at(step.ray.xy_at(distance), heights).sample(step.ray.at(distance).z, 0.0);
        filter_of(texel.faded(mapping.material.opacity))
    }

    /// Filters a shadow ray by the sprites and models that it meets in one step.
    fn pass_scenery(&self, step: &RayStep, from: &Receiver, ray_kind: RayKind, transmittance: &mut Rgb) {
        let level = self.scene.level;
        let initial = Scene { level, state: &level.initial_state };
        let ray = &step.ray;
        let path = Segment::new(ray.xy_at(step.near), ray.xy_at(step.far));
        for id in level.lighting.casters_near(ray.sector, path) {
            let Some(sprite) = initial.sprite(id) else { continue };
            let axis = initial.state.things[id].location.at;
            let is_near =
                |distance: f64, radius: f64| (ray.xy_at(distance) - axis).norm_squared() < radius * radius;
            let model_radius = if sprite.model.is_some() { sprite.size[0] / 2.0 } else { 0.0 };
            let is_own =
                from.normal.is_none() && is_near(0.0, SELF_SHADOW_METRES * level.scale + model_radius);
            let is_carrier =
                ray_kind == RayKind::ToPointLight && is_near(1.0, CARRIED_LIGHT_METRES * level.scale);
            if !is_own && !is_carrier {
                transmittance
                    .component_mul_assign(&filter_of_thing(initial, step, id, sprite).unwrap_or_default());
            }
        }
    }
}

/// Returns the fraction of each colour that passes through a thing, or `None` where it is opaque. A sprite is turned to
/// face the light, so that its shadow always has the sprite's own outline.
fn filter_of_thing(scene: Scene, step: &RayStep, id: ThingId, sprite: &Material) -> Option<Rgb> {
    let clear = Some(Rgb::repeat(1.0));
    let ray = &step.ray;
    let is_in_step = |distance: f64| ray.is_in_sector(scene.level, distance, step.near, step.far);
    if sprite.model.is_some() {
        // A ray from the floor under the model starts inside a voxel, and so hits it at once.
        let hit = voxel_hit(scene, ray, id, sprite).filter(|hit| hit.time == 0.0 || is_in_step(hit.time));
        return if hit.is_some() { None } else { clear };
    }
    let thing = &scene.state.things[id];
    let direction = ray.direction.xy();
    let to_axis = thing.location.at.coords - ray.origin.xy();
    let distance = to_axis.dot(&direction) / direction.norm_squared();
    let from_left = to_axis.perp(&direction) / direction.norm() - sprite.offset[0] + sprite.size[0] / 2.0;
    let from_top = thing.sprite_heights(sprite).top - ray.at(distance).z;
    let tiles = Vector::new(from_left, from_top).component_mul(&Vector::from(sprite.tiles_per_unit));
    if !is_in_step(distance) || !tiles.iter().all(|tiles| (0.0..1.0).contains(tiles)) {
        return clear;
    }
    // The partly covered texels at the edge of an opaque sprite only dim the light, while a translucent sprite tints it.
    let texel = Texel::sample(&sprite.texture, tiles, 0.0);
    if sprite.opacity < 1.0 {
        filter_of(texel.faded(sprite.opacity))
    } else {
        Some(Rgb::repeat(1.0 - texel.alpha))
    }
}

/// Returns the fraction of each colour that passes through a texel, or `None` if it is opaque. The part of the light
/// that a translucent texel covers takes on its colour, which is what makes stained glass throw a coloured patch.
fn filter_of(texel: Texel) -> Option<Rgb> {
    (texel.alpha < 1.0).then(|| (texel.color / 255.0).add_scalar(1.0 - texel.alpha))
}
