//! Writes Doom's sectors and lines as the document's sectors, walls and panels.

use super::records::{self, Level, Line, Side};
use super::regions::Regions;
use super::wad::Name;
use super::wardrobe::{SKY_FLAT, Wardrobe};
use crate::geometry::{HalfEdge, Segment};
use crate::map::document::{
    Anchor, Corner, Light, MaterialName, Outline, Panel, Sector, Several, Skin, SkinKeys, Style, Surface,
    Wall, WallKeys,
};

pub fn write(level: &Level, regions: &Regions, wardrobe: &mut Wardrobe) {
    for part in &regions.parts {
        let sector = &level.sectors[part.sector];
        let mut outline = |ring: &[HalfEdge]| {
            let corner = |&half: &HalfEdge| Wall {
                at: regions.segment(half).a.into(),
                keys: wall(level, regions, half, sector, wardrobe),
            };
            Outline::Corners(ring.iter().map(corner).map(|wall| Corner::Wall(wall.into())).collect())
        };
        let (holes, outline) =
            (part.face.holes.iter().map(|hole| outline(hole)).collect(), outline(&part.face.outline));
        let style = Style {
            group: part.has_siblings.then(|| part.sector.to_string().into()),
            floor: Some(Surface::new(sector.floor, wardrobe.flat(sector.floor_flat))),
            ceiling: Some(Surface::new(sector.ceiling.max(sector.floor), wardrobe.flat(sector.ceiling_flat))),
            light: Some(Light::Level(light(sector.light))),
            ..Style::default()
        };
        wardrobe.out.document.sectors.push(Sector {
            id: Some(part.id.as_str().into()),
            outline,
            holes,
            style,
            ..Sector::default()
        });
    }
    let panels = regions.loose_edges().filter_map(|edge| panel(level, regions, edge, wardrobe)).collect();
    wardrobe.out.document.panels = panels;
    let inverted =
        (0..level.sectors.len()).filter(|&index| level.sectors[index].ceiling < level.sectors[index].floor);
    wardrobe.out.warn(
        "a ceiling below its floor was raised to it in sectors",
        inverted,
        "nothing is needed: they stay closed",
    );
}

/// The light that gives the brightness of Doom's sixteen levels.
fn light(level: i16) -> f64 {
    let share = f64::from(level.clamp(0, 255) / 16) / 16.0;
    ((share / 0.85).powi(2).min(1.0) * 1000.0).round() / 1000.0
}

/// Doom shifts a texture left and up, from the left end of the whole line.
fn offset(piece: Segment, line: &Line, side: &Side, is_back: bool) -> [f64; 2] {
    let left_end = if is_back { line.segment.b } else { line.segment.a };
    [0.0 - side.offset[0] - (piece.b - left_end).norm(), side.offset[1]]
}

fn anchored(material: MaterialName, anchor: Anchor) -> SkinKeys {
    SkinKeys { material, anchor: Some(anchor), ..SkinKeys::default() }
}

fn skin(keys: SkinKeys) -> Option<Skin> {
    Some(Skin::Keys(keys.into()))
}

/// The middle texture of a line: all of a solid one, and a single tile of one that is seen through.
fn middle(line: &Line, texture: Name, is_open: bool, wardrobe: &mut Wardrobe) -> Option<SkinKeys> {
    let anchor = if line.lower_unpegged { Anchor::Bottom } else { Anchor::Top };
    (!texture.is_blank())
        .then(|| SkinKeys { once: is_open.then_some(true), ..anchored(wardrobe.texture(texture), anchor) })
}

fn wall(
    level: &Level,
    regions: &Regions,
    half: HalfEdge,
    front: &records::Sector,
    wardrobe: &mut Wardrobe,
) -> WallKeys {
    let Some((line, side, is_back)) = regions.side(level, half) else { return WallKeys::default() };
    let offset = offset(regions.segment(half), line, side, is_back);
    let mut keys = WallKeys { offset: (offset != [0.0; 2]).then_some(offset), ..WallKeys::default() };
    let Some(behind) = regions.part(half.twin()).filter(|_| line.sides.iter().all(Option::is_some)) else {
        let texture =
            [side.middle, side.lower].into_iter().find(|name| !name.is_blank()).unwrap_or(side.upper);
        keys.material = middle(line, texture, false, wardrobe).and_then(skin);
        return keys;
    };
    let back = &level.sectors[behind.sector];
    let under_one_sky = front.ceiling_flat.is(SKY_FLAT) && back.ceiling_flat.is(SKY_FLAT);
    keys.portal = Some(Several::One(behind.id.as_str().into()));
    keys.blocks = line.blocks.then_some(true);
    keys.pane = middle(line, side.middle, true, wardrobe)
        .and_then(|pane| skin(SkinKeys { one_sided: Some(true), ..pane }));

    // Where a step has no texture, Doom lets the flat behind it bleed over the gap.
    let mut part = |texture: Name, is_seen: bool, flat: Name, anchor: Anchor| match texture.is_blank() {
        true => is_seen.then(|| anchored(wardrobe.flat(flat), anchor)),
        false => Some(anchored(wardrobe.texture(texture), anchor)),
    };
    let anchor = if line.upper_unpegged { Anchor::Ceiling } else { Anchor::Bottom };
    keys.upper = part(side.upper, back.ceiling < front.ceiling && !under_one_sky, back.ceiling_flat, anchor)
        .and_then(skin);
    let anchor = if line.lower_unpegged { Anchor::Ceiling } else { Anchor::Top };
    // Between two skies, Doom measures from the ceiling behind.
    let from_behind = line.lower_unpegged && under_one_sky && back.ceiling != front.ceiling;
    let offset = from_behind.then_some([offset[0], offset[1] + back.ceiling - front.ceiling]);
    keys.lower = part(side.lower, back.floor > front.floor, back.floor_flat, anchor)
        .and_then(|lower| skin(SkinKeys { offset, ..lower }));
    keys
}

/// A line that divides nothing can still carry a texture, or block.
fn panel(level: &Level, regions: &Regions, edge: usize, wardrobe: &mut Wardrobe) -> Option<Panel> {
    let sides = [2 * edge, 2 * edge + 1]
        .map(HalfEdge)
        .into_iter()
        .filter_map(|half| Some((half, regions.side(level, half)?)));
    let (half, (line, side, is_back)) = sides.min_by_key(|(_, (_, side, _))| side.middle.is_blank())?;
    let (segment, is_open) = (regions.segment(half), line.sides.iter().all(Option::is_some));
    let blocks = line.blocks || !is_open;
    let material = match middle(line, side.middle, is_open, wardrobe) {
        Some(keys) => skin(SkinKeys { offset: Some(offset(segment, line, side, is_back)), ..keys }),
        None if blocks => Some(Skin::Material(wardrobe.invisible())),
        None => return None,
    };
    Some(Panel {
        from: segment.a.into(),
        to: segment.b.into(),
        material,
        blocks: (!blocks).then_some(false),
        ..Panel::default()
    })
}
