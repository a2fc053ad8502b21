//! Looks up the colour and the normal of a surface where a traced ray hits it.

use nalgebra::Vector3;

use super::hits::{TraceHit, thing_material};
use crate::level::{Material, Scene, ThingId};
use crate::query::{Billboard, SurfaceKind, voxel_hit};
use crate::render::facing::DepthScale;
use crate::render::lighting::Rgb;
use crate::render::texturing::{MAX_ANISOTROPY, Texel, TextureColumn, TextureMapping, sprite_frame};

pub struct MaterialSample<'a> {
    pub material: &'a Material,
    pub texel: Texel,
    /// The unit normal on the side that the ray came from. `None` for a sprite and for the sky.
    pub normal: Option<Vector3<f64>>,
}

/// Samples the material at a hit. `spread` is how much the ray widens for each unit of distance, which selects the
/// mipmap. Returns `None` for the void, and for a ray that passes beside a sprite.
pub fn sample_material<'a>(
    scene: Scene<'a>,
    hit: &TraceHit,
    spread: f64,
    depth_scale: DepthScale,
) -> Option<MaterialSample<'a>> {
    let kind = hit.surface.kind;
    let material = match kind {
        SurfaceKind::Thing(thing) => thing_material(scene, thing)?,
        _ => hit.surface.material(scene)?,
    };
    let direction = hit.ray.direction;
    let seconds = scene.state.seconds;
    let point = hit.ray.xy_at(hit.distance);
    let ray_width = hit.distance * spread;
    let foreshortening = |normal: Vector3<f64>| (MAX_ANISOTROPY * normal.dot(&direction).abs()).min(1.0);

    let (texel, normal) = match kind {
        _ if material.is_sky() => {
            let depth = depth_scale.of(direction.xy(), hit.forward).max(1e-9);
            let texel = Texel::of_sky(material, seconds, direction.xy(), direction.z / depth, spread / depth);
            return Some(MaterialSample { material, texel: Texel { alpha: 1.0, ..texel }, normal: None });
        }
        SurfaceKind::Thing(id) if material.model.is_some() => {
            let voxel = voxel_hit(scene, &hit.ray, id, material)?;
            (Texel { color: Rgb::from(voxel.color.0.map(f32::from)), alpha: 1.0 }, Some(voxel.normal))
        }
        SurfaceKind::Thing(id) => {
            let column = sprite_column(scene, hit, id, material)?;
            (column.sample(hit.point().z, ray_width * material.texels_per_unit), None)
        }
        SurfaceKind::Floor | SurfaceKind::Ceiling => {
            let sector = &scene.state.sectors[hit.ray.sector];
            let normal = if kind == SurfaceKind::Floor {
                sector.floor.plane.normal()
            } else {
                -sector.ceiling.plane.normal()
            };
            (Texel::of_flat(material, seconds, point, ray_width / foreshortening(normal)), Some(normal))
        }
        _ => {
            let column = TextureMapping::new(scene, hit.surface)?.column_at(point, hit.heights);
            let normal = column.normal?.push(0.0) * -column.normal?.dot(&direction.xy()).signum();
            let footprint = ray_width * material.texels_per_unit / foreshortening(normal);
            (column.sample(hit.point().z, footprint), Some(normal))
        }
    };
    let texel = if kind.is_layer() { texel.faded(material.opacity) } else { Texel { alpha: 1.0, ..texel } };
    Some(MaterialSample { material, texel, normal })
}

/// Returns the column of a thing's sprite that a ray passes through, or `None` if it misses the visible parts.
fn sprite_column<'a>(
    scene: Scene<'a>,
    hit: &TraceHit,
    id: ThingId,
    material: &'a Material,
) -> Option<TextureColumn<'a>> {
    let thing = &scene.state.things[id];
    // The ray has hit the sprite already, however near it is.
    let mut billboard = Billboard::with_material(scene, id, material);
    billboard.min_depth = 0.0;
    let (_, u) = billboard.intersect(&hit.ray, hit.forward)?;
    let z = hit.point().z;
    // The player can see their own sprite only through a link or in a mirror.
    let is_viewer = thing.kind == scene.level.rules.player && hit.links_crossed == 0;
    if is_viewer || !billboard.heights.contains(z) {
        return None;
    }
    let mut visible =
        billboard.visible_heights(scene, hit.forward, hit.ray.sector, hit.ray.xy_at(hit.distance));
    if !visible.any(|heights| heights.contains(z)) {
        return None;
    }
    let frame =
        sprite_frame(scene, billboard.kind, material, hit.ray.xy_at(0.0), (thing.drawn_at(), thing.angle));
    Some(TextureColumn::of_sprite(material, frame, u, billboard.heights.top))
}
