//! What is there, where a ray meets something: its colour, and the way that it faces.

use std::ops::ControlFlow;

use nalgebra::Vector3;

use super::path::{Meeting, Ray, follow};
use crate::assets::Texture;
use crate::geometry::{Point, Vector, degrees_of, heading, rotated};
use crate::level::{Material, ThingId};
use crate::query::{Scene, SurfaceKind};

pub struct Surface<'a> {
    pub material: &'a Material,
    /// From 0 to 255, and already multiplied by `cover`.
    pub color: Vector3<f32>,
    /// How much of what is behind it hides.
    pub cover: f32,
    /// Towards the ray. A sprite has none.
    pub normal: Option<Vector3<f64>>,
}

/// With the player as a mirror shows them.
fn material_of<'a>(Scene { level, state }: Scene<'a>, thing: ThingId) -> Option<&'a Material> {
    let figure = level.player_sprite.filter(|_| state.things[thing].kind == level.rules.player);
    figure.map(|figure| &level.materials[figure]).or_else(|| state.sprite(level, thing))
}

/// When a ray meets a thing's model; or passes its sprite, which is turned to face the ray.
pub fn time_of_thing(scene: Scene, ray: &Ray, id: ThingId) -> Option<f64> {
    let material = material_of(scene, id)?;
    let way = ray.direction.xy();
    match material.model {
        Some(_) => voxel(scene, ray, id, material).map(|hit| hit.0),
        None => {
            Some((scene.state.things[id].drawn_at().coords - ray.origin.xy()).dot(&way) / way.norm_squared())
        }
    }
}

fn voxel<'a>(scene: Scene, ray: &Ray, id: ThingId, material: &'a Material) -> Option<(f64, Surface<'a>)> {
    let (model, side) = material.model.as_ref()?;
    let thing = &scene.state.things[id];
    let turn = |vector: Vector3<f64>, degrees: f64| rotated(vector.xy(), heading(degrees)).push(vector.z);
    let base = thing.drawn_at().coords.push(thing.location.z + material.offset[1]);
    let hit = model
        .hit(turn(ray.origin - base, -thing.angle) / *side, turn(ray.direction, -thing.angle) / *side)?;
    let color = Vector3::from(hit.color.0.map(f32::from)) * material.opacity;
    Some((
        hit.time,
        Surface { material, color, cover: material.opacity, normal: Some(turn(hit.normal, thing.angle)) },
    ))
}

/// `blur` is how wide the ray has become for each unit of its time. Nothing is there in the void, or beside a sprite.
pub fn surface<'a>(scene: Scene<'a>, at: &Meeting, blur: f64) -> Option<Surface<'a>> {
    let step = at.step();
    let point = at.ray.at(at.time);
    let seconds = scene.state.seconds;
    let plan = Point::from(point.xy());
    let room = scene.sector_state(&step);
    let material = if let SurfaceKind::Thing(thing) = at.part {
        material_of(scene, thing)
    } else {
        scene.material(&step, at.part)
    }?;
    let (texture, place, normal) = match at.part {
        _ if material.is_sky() => return Some(sky(material, at.ray.direction, seconds, blur)),
        SurfaceKind::Thing(id) if material.model.is_some() => {
            return voxel(scene, &at.ray, id, material).map(|hit| hit.1);
        }
        SurfaceKind::Thing(id) => {
            let thing = &scene.state.things[id];
            let way = at.ray.direction.xy().normalize();
            let aside = way.perp(&(thing.drawn_at() - plan)) - material.offset[0] + material.size[0] / 2.0;
            let heights = thing.sprite_heights(material);
            let is_own = thing.kind == scene.level.rules.player && at.warps == 0;
            if is_own || !heights.contains(point.z) || !(0.0..material.size[0]).contains(&aside) {
                return None;
            }
            (
                scene.sprite_texture(id, plan - way).map_or(&*material.texture, |sprite| sprite.1),
                Vector::new(aside, heights.top - point.z),
                None,
            )
        }
        SurfaceKind::Floor | SurfaceKind::Ceiling => {
            let (texture, [east, north]) = material.texture_at(seconds);
            (
                texture,
                Vector::new(point.x - east, north - point.y),
                Some(if at.part == SurfaceKind::Floor {
                    room.floor.plane.normal()
                } else {
                    -room.ceiling.plane.normal()
                }),
            )
        }
        _ => {
            let hanging = scene.texture_mapping(&step, at.part)?.at(at.heights, plan);
            let normal =
                hanging.normal.map(|normal| normal.push(0.0) * -normal.dot(&at.ray.direction.xy()).signum());
            (hanging.texture, Vector::new(hanging.along, hanging.top - point.z), normal)
        }
    };
    let slant = normal.map_or(1.0, |normal| (3.0 * normal.dot(&at.ray.direction).abs()).min(1.0));
    let texel = texel(
        texture,
        place.component_mul(&Vector::from(material.tiles_per_unit)),
        at.time * blur * material.texels_per_unit / slant,
    );
    let (opacity, cover) = if at.is_layer() { (material.opacity, texel.w / 255.0) } else { (1.0, 1.0) };
    Some(Surface { material, color: texel.xyz() * opacity, cover: cover * opacity, normal })
}

fn sky(material: &Material, direction: Vector3<f64>, seconds: f64, blur: f64) -> Surface<'_> {
    let (texture, [drift, _]) = material.texture_at(seconds);
    let [across, up] = material.tiles_per_unit;
    let down = material.horizon.unwrap_or_default() - direction.z / direction.xy().norm() * up;
    let color = match down {
        0.0..1.0 => texel(
            texture,
            Vector::new(-(degrees_of(direction.xy()) + drift) * across, down),
            blur * up * f64::from(texture.mip(0).height()),
        ),
        _ => texture.edge_colors[usize::from(down > 0.0)].to_le_bytes().map(f32::from).into(),
    };
    Surface { material, color: color.xyz(), cover: 1.0, normal: None }
}

/// At a place in tiles, on the first mipmap where so many texels of the full size are one.
fn texel(texture: &Texture, tiles: Vector, texels: f64) -> nalgebra::Vector4<f32> {
    let mip = texture.mip((texels as u32).checked_ilog2().map_or(0, |level| level as usize + 1));
    let index = |tiles: f64, side: u32| (((tiles - tiles.floor()) * f64::from(side)) as u32).min(side - 1);
    mip.column(index(tiles.x, mip.width()))[index(tiles.y, mip.height()) as usize]
        .to_le_bytes()
        .map(f32::from)
        .into()
}

/// The time of the first thing that hides at least half of what is behind it, unless that is the sky.
pub fn depth(scene: Scene, ray: Ray) -> Option<f64> {
    let hides = |at: &Meeting| surface(scene, at, 0.0).filter(|surface| surface.cover >= 127.0 / 255.0);
    let end = follow(scene, ray, f64::INFINITY, |at| {
        hides(at).map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    });
    hides(&end).filter(|surface| !surface.material.is_sky()).map(|_| end.time)
}
