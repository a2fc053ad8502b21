//! Converts a Build map's sprites: those that face the viewer to things, wall sprites to panels, and floor sprites to slabs.

use super::materials::{Materials, TileUse};
use super::records::{Sprite, Z_PER_UNIT, direction, point};
use crate::geometry::{Point, Vector, degrees_of, left_of};
use crate::map::document::{
    Anchor, Id, Kind, Material, Outline, Panel, Place, Size, Skin, SkinKeys, Slab, Surface, Thing,
};
use crate::map::import::source;

/// A wall sprite is moved this far forwards, so that it is clear of a wall that it hangs on.
const CLEARANCE: f64 = 4.0;
const SLAB_THICKNESS: f64 = 8.0;
const MAX_SLABS: usize = 500;

/// Adds a sprite to the document. `sector_at` finds the sprite's sector at a point, if the point is in it.
pub fn add(
    materials: &mut Materials,
    number: usize,
    sprite: &Sprite,
    sector_at: impl Fn(Point) -> Option<Id>,
) {
    let has = |flag: u16| sprite.flags & flag != 0;
    if has(Sprite::INVISIBLE) || sprite.repeats.contains(&0) {
        return;
    }
    let Some(tile) = materials.art.tile(sprite.tile) else {
        return materials.out.leave_out("sprites whose tiles are in no --base", 1);
    };
    if sprite.is_effector() {
        return materials.out.leave_out("sprites that control sector effects", 1);
    }
    let forward = direction(sprite.angle);
    let at = point(sprite.at) + if has(Sprite::ON_WALL) { forward * CLEARANCE } else { Vector::zeros() };
    let Some(sector) = sector_at(at) else {
        return materials.out.leave_out("sprites outside their sectors", 1);
    };

    // With a repeat of 64 a texel is 16 units, but a sprite that faces the viewer is drawn a fifth narrower.
    let faces_viewer = !has(Sprite::ON_WALL | Sprite::ON_FLOOR);
    let texel = [
        f64::from(sprite.repeats[0]) / if faces_viewer { 5.0 } else { 4.0 },
        f64::from(sprite.repeats[1]) / 4.0,
    ];
    let size = [0, 1].map(|axis| f64::from(tile.size[axis]) * texel[axis]);
    let [left, up] = [0, 1].map(|axis| (tile.offset()[axis] + f64::from(sprite.offset[axis])) * texel[axis]);
    let z = 0.0 - sprite.z / Z_PER_UNIT;
    let bottom = z + up - if has(Sprite::CENTRED) { size[1] / 2.0 } else { 0.0 };
    let flips = [has(Sprite::FLIPPED_X), has(Sprite::FLIPPED_Y)];
    let tile_use = TileUse { number: sprite.tile, is_masked: true, is_transposed: false, flips };
    let keys = Material {
        size: Some(Size::Both(size)),
        opacity: has(Sprite::TRANSLUCENT).then_some(0.6),
        ..Material::default()
    };
    let notes = source("sprite", number);
    let right = left_of(forward);

    if has(Sprite::ON_FLOOR) {
        if tile.has_holes() || has(Sprite::TRANSLUCENT) || materials.out.document.slabs.len() >= MAX_SLABS {
            return materials.out.leave_out("floor sprites that are see-through, or past the first 500", 1);
        }
        let corner = |x: f64, y: f64| at + right * x * size[0] / 2.0 - forward * y * size[1] / 2.0;
        let top_left = corner(-1.0, 1.0).coords;
        let pan = Some([top_left.dot(&right), right.perp(&top_left)]);
        let material = materials.add(tile_use, Material { pan, turn: Some(degrees_of(right)), ..keys });
        materials.out.document.slabs.push(Slab {
            outline: Outline::corners(
                [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| corner(x, y).into()),
            ),
            bottom: Some(Surface::Height(z - SLAB_THICKNESS / 2.0)),
            top: Some(Surface::Height(z + SLAB_THICKNESS / 2.0)),
            material: Some(Skin::Material(material)),
            notes,
            ..Slab::default()
        });
    } else if has(Sprite::ON_WALL) {
        let material = SkinKeys {
            material: materials.add(tile_use, keys),
            anchor: Some(Anchor::Top),
            ..SkinKeys::default()
        };
        materials.out.document.panels.push(Panel {
            from: (at + right * size[0] / 2.0).into(),
            to: (at - right * size[0] / 2.0).into(),
            bottom: Some(bottom),
            top: Some(bottom + size[1]),
            material: Some(Skin::Keys(material.into())),
            blocks: (!has(Sprite::BLOCKS)).then_some(false),
            sector: Some(sector),
            notes,
            ..Panel::default()
        });
    } else {
        let material =
            materials.add(tile_use, Material { offset: (left != 0.0).then_some([0.0 - left, 0.0]), ..keys });
        let document = &mut materials.out.document;
        let mut kind = material.0.clone();
        if has(Sprite::BLOCKS) {
            kind += "-solid";
            let radius = Some((size[0] / 2.0).min(128.0));
            let keys = Kind {
                sprite: Some(material),
                blocks: Some(true),
                stops_movers: Some(false),
                radius,
                ..Kind::default()
            };
            document.kinds.insert(kind.clone(), keys);
        }
        document.things.push(Thing {
            kind,
            at: Place::Space([at.x, at.y, bottom]),
            sector: Some(sector),
            notes,
            ..Thing::default()
        });
    }
}
