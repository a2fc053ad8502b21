//! Places a Build map's tiles on its walls, floors and ceilings, with their repeats, panning and shades.

use super::materials::{Materials, TileUse, tint};
use super::records::{Surface, Wall};
use crate::geometry::{Segment, Vector, degrees_of, heading};
use crate::map::document::{Anchor, Material, MaterialName, Size, Skin, SkinKeys};

/// The map units that one texel of a floor or ceiling covers, unless its texels are halved.
const UNITS_PER_TEXEL: f64 = 16.0;
const SKY_TEXELS_PER_TURN: f64 = 1024.0;
const SKY_TEXELS_PER_SLOPE: f64 = 160.0;

/// A part of a wall that has a tile of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Whole,
    Upper,
    Lower,
    /// The tile that fills a portal.
    Mask,
}

/// Returns the material of a floor or ceiling. `first_wall` is the sector's, which the tile may be aligned to.
pub fn flat(
    materials: &mut Materials,
    surface: &Surface,
    first_wall: Segment,
    sector_shade: i8,
) -> MaterialName {
    let has = |flag: u16| surface.flags & flag != 0;
    let mut tile = TileUse { number: surface.tile, ..TileUse::default() };
    let Some([mut width, mut height]) = materials.size_of(surface.tile) else {
        return if surface.is_sky() { "sky".into() } else { materials.placeholder(tile) };
    };
    if surface.is_sky() {
        let size = Some(Size::Both([360.0 * width / SKY_TEXELS_PER_TURN, height / SKY_TEXELS_PER_SLOPE]));
        return materials
            .add(tile, Material { sky: Some(true), size, horizon: Some(0.6), ..Material::default() });
    }

    // Build's rows run north, or into the sector if the tile is aligned to the first wall. The map's run south.
    let mut flips = [has(Surface::FLIPPED_X), has(Surface::FLIPPED_Y)];
    let mut panning = surface.panning.map(|part| f64::from(part) / 256.0);
    tile.is_transposed = has(Surface::SWAPPED_AXES);
    if tile.is_transposed {
        (width, height) = (height, width);
        flips.reverse();
        panning.reverse();
    }
    tile.flips = [flips[0], flips[1] == has(Surface::ALIGNED_TO_WALL)];
    let unit = if has(Surface::HALVED) { UNITS_PER_TEXEL / 2.0 } else { UNITS_PER_TEXEL };
    let size = [width * unit, height * unit];
    let turn = if has(Surface::ALIGNED_TO_WALL) { degrees_of(first_wall.vector()) } else { 0.0 };
    let origin = if has(Surface::ALIGNED_TO_WALL) { first_wall.a.coords } else { Vector::zeros() };
    let origin = [origin.dot(&heading(turn)), heading(turn).perp(&origin)];
    let pan = [0, 1].map(|axis| {
        let sign = if tile.flips[axis] == (axis == 0) { 1.0 } else { -1.0 };
        (origin[axis] + sign * panning[axis] * size[axis]).rem_euclid(size[axis]).round()
    });
    let keys = Material {
        size: Some(Size::Both(size)),
        pan: (pan != [0.0; 2]).then_some(pan),
        turn: (turn != 0.0).then_some(turn),
        color: tint(surface.shade, sector_shade),
        ..Material::default()
    };
    materials.add(tile, keys)
}

/// Returns the tile of a section of a wall that has some length. `look` is the wall whose tile and panning are shown, which
/// for a lower section may be the one on the other side.
pub fn wall(
    materials: &mut Materials,
    wall: &Wall,
    look: &Wall,
    section: Section,
    length: f64,
    sector_shade: i8,
) -> Skin {
    let has = |flag: u16| look.flags & flag != 0;
    let is_mask = section == Section::Mask;
    let tile = TileUse {
        number: if is_mask { look.masked_tile } else { look.tile },
        is_masked: is_mask && !has(Wall::ONE_WAY),
        is_transposed: false,
        flips: [wall.flags & Wall::FLIPPED_X != 0, has(Wall::FLIPPED_Y)],
    };
    let one_sided = is_mask.then_some(true);
    let Some([width, height]) = materials.size_of(tile.number) else {
        let material = materials.placeholder(tile);
        return if is_mask {
            Skin::Keys(SkinKeys { material, one_sided, ..SkinKeys::default() }.into())
        } else {
            Skin::Material(material)
        };
    };

    // A wall shows eight texels across for each of its x repeats, and with a y repeat of 8 a texel is 16 units high.
    let [across, up] = wall.repeats.map(|repeat| f64::from(repeat.max(1)));
    let texel = [length / (8.0 * across), 128.0 / up];
    let size = [(width * texel[0]).round().max(1.0), height * texel[1]];
    let panned = [f64::from(look.panning[0]) * texel[0], f64::from(look.panning[1]) / 256.0 * size[1]];
    let offset = [
        if tile.flips[0] { length + panned[0] } else { 0.0 - panned[0] },
        if tile.flips[1] { 0.0 - panned[1] } else { panned[1] },
    ];
    let anchor = match (section, has(Wall::ALIGNED_TO_BOTTOM)) {
        (Section::Whole | Section::Mask, true) | (Section::Upper, false) => Anchor::Bottom,
        (Section::Upper | Section::Lower, true) => Anchor::Ceiling,
        _ => Anchor::Top,
    };
    let keys = Material {
        size: Some(Size::Both(size)),
        color: tint(look.shade, sector_shade),
        opacity: (tile.is_masked && has(Wall::TRANSLUCENT)).then_some(0.6),
        ..Material::default()
    };
    let offset = (offset != [0.0; 2]).then_some(offset.map(f64::round));
    Skin::Keys(
        SkinKeys {
            material: materials.add(tile, keys),
            anchor: Some(anchor),
            offset,
            one_sided,
            ..SkinKeys::default()
        }
        .into(),
    )
}
