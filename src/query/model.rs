//! Intersects rays with the voxel models of things.

use nalgebra::Vector3;

use super::SectorRay;
use crate::assets::VoxelHit;
use crate::geometry::{heading, rotated};
use crate::level::{Material, Scene, ThingId};

/// Intersects a ray with a thing's voxel model. The hit's normal is in the level's coordinates.
pub fn voxel_hit(scene: Scene, ray: &SectorRay, id: ThingId, material: &Material) -> Option<VoxelHit> {
    let (model, voxel_size) = material.model.as_ref()?;
    let thing = &scene.state.things[id];
    let rotate = |vector: Vector3<f64>, degrees: f64| rotated(vector.xy(), heading(degrees)).push(vector.z);
    let angle = scene.state.things[thing.original].angle + thing.link_turn;
    let to_model_space = |vector| rotate(vector, -angle) / *voxel_size;
    let base = thing.drawn_at().coords.push(thing.location.z + material.offset[1]);
    let hit = model.hit(to_model_space(ray.origin - base), to_model_space(ray.direction))?;
    Some(VoxelHit { normal: rotate(hit.normal, angle), ..hit })
}
