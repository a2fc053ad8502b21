//! Chooses the textures of the written sectors' walls, and positions textures on any wall.

use super::style::TextureRef;
use super::wall_drafts::WallDrafts;
use crate::geometry::Curve;
use crate::level::{Anchor, WallState, WallTexture, distance_along_wall, rightwards};
use crate::map::compile::context::Context;
use crate::map::compile::resources::materials::Materials;
use crate::map::document::{self, WallKeys};

/// Where a wall takes its textures from. A wall that faces a building or a raised platform shows the outside of that
/// neighbour, and so uses the neighbour's keys instead of its own.
pub struct Appearance {
    /// The wall whose texture keys apply: this wall itself, or the neighbour's wall behind it.
    pub source: usize,
    /// Whether the wall shows the outside of a sector, so that the `outside` key applies.
    is_outside: bool,
    /// The walls of a building's upper storeys, from the highest down. Each textures the heights above its floor.
    pub upper_storeys: Vec<usize>,
}

impl Appearance {
    pub fn of(context: &Context, walls: &WallDrafts, wall: usize) -> Self {
        let outside_of =
            if walls.all[wall].is_outer_face { Some(wall) } else { visible_neighbour(context, walls, wall) };
        match outside_of {
            Some(source) => {
                Self { source, is_outside: true, upper_storeys: upper_storeys(context, walls, wall) }
            }
            None => Self { source: wall, is_outside: false, upper_storeys: Vec::new() },
        }
    }
}

/// Returns the neighbour's wall behind `wall`, if `wall` shows the outside of a building or a raised platform. Returns
/// `None` if `wall` shows its own textures.
fn visible_neighbour(context: &Context, walls: &WallDrafts, wall: usize) -> Option<usize> {
    let has_own_material = walls.side(wall).keys.is_some_and(|keys| keys.material.is_some());
    if has_own_material || walls.is_enclosed(wall) {
        return None;
    }
    let floor = |wall: usize| floor_at_wall(walls, wall);
    let neighbours =
        walls.behind_at_same_height(wall).filter(|&other| walls.share_height(context, wall, other));
    let lowest = neighbours.min_by(|&a, &b| floor(a).total_cmp(&floor(b)))?;
    // A raised platform looks the same from a lower platform next to it as it does from the room around them.
    let is_raised_island = walls.is_island_edge(lowest) && floor(lowest) > floor(wall);
    (walls.is_enclosed(lowest) || is_raised_island).then_some(lowest)
}

/// Returns the walls of the enclosed sectors behind a wall, from the highest down, and without the lowest.
fn upper_storeys(context: &Context, walls: &WallDrafts, wall: usize) -> Vec<usize> {
    let mut storeys: Vec<usize> = walls
        .behind_at_same_height(wall)
        .filter(|&other| walls.is_enclosed(other) && walls.share_height(context, wall, other))
        .collect();
    storeys.sort_by(|&a, &b| floor_at_wall(walls, b).total_cmp(&floor_at_wall(walls, a)));
    storeys.pop();
    storeys
}

/// Returns the floor height at the middle of a wall.
pub fn floor_at_wall(walls: &WallDrafts, wall: usize) -> f64 {
    walls.style(wall).planes.floor.at(walls.curve(wall).at(0.5))
}

/// Chooses and positions the texture of each section of a wall.
pub fn wall_textures<'a>(
    walls: &WallDrafts<'a, '_>,
    wall: usize,
    appearance: &Appearance,
    materials: &mut Materials<'a>,
) -> WallState {
    // If the floor or ceiling behind the wall moves, the texture of the section next to it moves too.
    let travel_behind =
        || walls.all[wall].openings.iter().map(|opening| walls.drafts.sectors[opening.to].travel);
    let upper_anchor =
        if travel_behind().any(|travel| travel.ceiling.moves) { Anchor::Bottom } else { Anchor::World };
    let lower_anchor =
        if travel_behind().any(|travel| travel.floor.moves) { Anchor::Top } else { Anchor::World };

    let curve = walls.curve(wall);
    let mut section =
        |source: usize, anchor: Anchor, section_key: fn(&WallKeys) -> Option<&document::Skin>| {
            let outside =
                if appearance.is_outside { walls.key(source, |keys| keys.outside.as_ref()) } else { None };
            let specific = outside.or(walls.key(source, section_key));
            let texture = specific.map_or_else(|| main_texture(walls, source), TextureRef::of);
            let offset = walls.key(source, |keys| keys.offset).unwrap_or_default();
            place_texture(materials, texture, anchor, offset, curve, walls.side(source).curve)
        };
    WallState {
        whole: section(appearance.source, Anchor::World, |_| None),
        upper: section(appearance.source, upper_anchor, |keys| keys.upper.as_ref()),
        lower: section(appearance.source, lower_anchor, |keys| keys.lower.as_ref()),
        bands: appearance
            .upper_storeys
            .iter()
            .map(|&storey| section(storey, Anchor::World, |_| None))
            .collect(),
    }
}

/// Returns a wall's `material`. It comes from the wall's own corner, or else from the corner of a surrounding sector
/// whose wall it has replaced, or else from its sector.
fn main_texture<'a>(walls: &WallDrafts<'a, '_>, wall: usize) -> TextureRef<'a> {
    let on_corner =
        walls.inherited_sides(wall).find_map(|side| side.keys?.material.as_ref()).map(TextureRef::of);
    on_corner.unwrap_or(walls.nesting.style(walls.side(wall).draft).wall_texture)
}

/// Positions a texture on `curve`, which is a part of the written wall `whole`, so that all the parts line up. The
/// default anchor and offset apply unless the texture's own keys override them.
pub fn place_texture<'a>(
    materials: &mut Materials<'a>,
    texture: TextureRef<'a>,
    default_anchor: Anchor,
    default_offset: [f64; 2],
    curve: Curve,
    whole: Curve,
) -> WallTexture {
    let anchor = texture.keys.and_then(|keys| keys.anchor).map_or(default_anchor, |anchor| match anchor {
        document::Anchor::World => Anchor::World,
        document::Anchor::Floor => Anchor::Floor,
        document::Anchor::Ceiling => Anchor::Ceiling,
        document::Anchor::Bottom => Anchor::Bottom,
        document::Anchor::Top => Anchor::Top,
    });
    let [right, up] = texture.keys.and_then(|keys| keys.offset).unwrap_or(default_offset);
    let material = materials.id(texture.material);
    let start = texture_start(anchor, curve, whole, materials.list[material].size[0]);
    let once = texture.keys.and_then(|keys| keys.once) == Some(true);
    WallTexture { material, anchor, once, origin: [start + right, up] }
}

/// Returns the [`distance_along_wall`] at which a texture's first tile starts. A texture that is anchored to the world
/// starts at zero, and any other starts at the left end of the written wall `whole`.
fn texture_start(anchor: Anchor, curve: Curve, whole: Curve, tile_width: f64) -> f64 {
    if curve.is_straight() {
        // The start is measured along the written wall, and then corrected because welding may have turned this part.
        let along = rightwards(whole.normal()) * whole.normal().dot(&curve.normal()).signum();
        let left_end = if anchor == Anchor::World {
            0.0
        } else {
            along.dot(&whole.a.coords).min(along.dot(&whole.b.coords))
        };
        left_end + (rightwards(curve.normal()) - along).dot(&curve.b.coords)
    } else if anchor == Anchor::World {
        0.0
    } else {
        let left_end = if whole.curvature() * curve.curvature() > 0.0 { whole.b } else { whole.a };
        distance_along_wall(curve.curvature(), curve.normal_at(left_end), left_end, tile_width)
    }
}
