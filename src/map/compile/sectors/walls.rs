//! Turns drafts and pieces into the level's sectors and walls.

use super::style::TextureRef;
use super::wall_drafts::{OpeningDraft, WallDrafts};
use crate::geometry::Curve;
use crate::level::{
    Anchor, Flat, IdVec, LevelState, Opening, Sector, SectorId, SectorState, Wall, WallId, WallState,
    WallTexture, distance_along_wall, rightwards,
};
use crate::map::compile::context::Context;
use crate::map::compile::origins::Origins;
use crate::map::compile::resources::materials::Materials;
use crate::map::document::{self, WallKeys};

#[derive(Default)]
pub struct BuiltSectors {
    pub sectors: IdVec<SectorId, Sector>,
    pub walls: IdVec<WallId, Wall>,
    pub state: LevelState,
    pub origins: Origins,
    /// By draft.
    pub sector_of: Vec<Option<SectorId>>,
}

pub fn build_sectors<'a>(
    context: &Context,
    pieces: &WallDrafts<'a, '_>,
    materials: &mut Materials<'a>,
) -> BuiltSectors {
    let mut built = BuiltSectors::default();
    let mut first_piece = 0;
    for (index, draft) in pieces.drafts.sectors.iter().enumerate() {
        let Some(look) = &pieces.nesting.styles[index] else {
            built.sector_of.push(None);
            continue;
        };
        let count = pieces.all[first_piece..].iter().take_while(|piece| piece.draft == index).count();
        let own = first_piece..first_piece + count;
        first_piece = own.end;
        let curves: Vec<Curve> = own.clone().map(|piece| pieces.curve(piece)).collect();
        let sector = Sector::new(draft.id.clone(), own.start as u32, &curves, context.tolerance);
        built.sector_of.push(Some(built.sectors.push(sector)));
        built.origins.sectors.push(draft.origin.clone());
        built.state.sectors.push(SectorState {
            floor: Flat { plane: look.planes.floor, material: materials.id(look.floor) },
            ceiling: Flat { plane: look.planes.ceiling, material: materials.id(look.ceiling) },
            brightness: look.light.level,
            light: look.light,
            damage: look.damage,
            fog: look.fog,
            panels: Default::default(),
            things: Default::default(),
        });
    }
    for piece in 0..pieces.all.len() {
        let curve = pieces.curve(piece);
        let (face, is_outside) = face_of(context, pieces, piece);
        let offset = pieces.key(face, |keys| keys.offset).unwrap_or_default();
        let mut opening = |way: &OpeningDraft<'a>| Opening {
            sector: built.sector_of[way.to].expect("only sound drafts have pieces"),
            frame: way.frame,
            blocks: way.blocks,
            door: None,
            link: way.link.clone(),
            pane: way
                .pane
                .map(|(pane, whole)| place_texture(materials, pane, Anchor::Bottom, offset, curve, whole)),
        };
        let mut ways: smallvec::SmallVec<[&OpeningDraft; 2]> = pieces.all[piece].openings.iter().collect();
        let bottom = |way: &OpeningDraft| {
            pieces.nesting.style(way.to).planes.floor.at(curve.at(0.5)).max(way.frame.bottom)
        };
        ways.sort_by(|a, b| bottom(b).total_cmp(&bottom(a)));
        let openings = ways.into_iter().map(&mut opening).collect();
        let top = [face, piece].into_iter().find_map(|piece| pieces.key(piece, |keys| keys.top));
        let top = top.map_or(f64::INFINITY, |top| {
            top + pieces.drafts.sectors[pieces.side(face).draft].placement.z_offset
        });
        let above = if is_outside { storeys_behind(context, pieces, piece) } else { Vec::new() };
        let storeys = above.iter().map(|&storey| floor_of(pieces, storey)).collect();
        let wall = built.walls.push(Wall { curve, normal: curve.normal(), openings, top, storeys });
        let cuts = pieces.all[piece]
            .openings
            .iter()
            .filter_map(|way| Some(((wall, built.sector_of[way.to]?), way.cutout?)));
        built.origins.openings.extend(cuts);
        built.origins.walls.push(pieces.side(piece).origin);

        // What faces a floor or ceiling that moves, moves with it.
        let travels = || pieces.all[piece].openings.iter().map(|way| pieces.drafts.sectors[way.to].travel);
        let upper = if travels().any(|travel| travel.ceiling.moves) { Anchor::Bottom } else { Anchor::World };
        let lower = if travels().any(|travel| travel.floor.moves) { Anchor::Top } else { Anchor::World };
        let mut part = |face: usize, anchor: Anchor, get: fn(&WallKeys) -> Option<&document::Skin>| {
            let outside = pieces.key(face, |keys| keys.outside.as_ref()).filter(|_| is_outside);
            let named =
                outside.or(pieces.key(face, get)).map_or_else(|| material_of(pieces, face), TextureRef::of);
            let offset = pieces.key(face, |keys| keys.offset).unwrap_or_default();
            place_texture(materials, named, anchor, offset, curve, pieces.side(face).curve)
        };
        built.state.walls.push(WallState {
            whole: part(face, Anchor::World, |_| None),
            upper: part(face, upper, |keys| keys.upper.as_ref()),
            lower: part(face, lower, |keys| keys.lower.as_ref()),
            storeys: above.iter().map(|&storey| part(storey, Anchor::World, |_| None)).collect(),
        });
    }
    built
}

fn floor_of(pieces: &WallDrafts, piece: usize) -> f64 {
    pieces.style(piece).planes.floor.at(pieces.curve(piece).at(0.5))
}

/// The walls of the enclosed sectors behind a piece, from the highest down, without the lowest.
fn storeys_behind(context: &Context, pieces: &WallDrafts, piece: usize) -> Vec<usize> {
    let enclosed = pieces
        .behind(piece)
        .filter(|&other| pieces.is_enclosed(other) && pieces.share_height(context, piece, other));
    let mut storeys: Vec<usize> = enclosed.collect();
    storeys.sort_by(|&a, &b| floor_of(pieces, b).total_cmp(&floor_of(pieces, a)));
    storeys.pop();
    storeys
}

/// The piece whose keys say what this one looks like, and whether it is seen from the outside.
fn face_of(context: &Context, pieces: &WallDrafts, piece: usize) -> (usize, bool) {
    if pieces.all[piece].is_outer {
        return (piece, true);
    }
    let has_own =
        pieces.is_enclosed(piece) || pieces.side(piece).keys.is_some_and(|keys| keys.material.is_some());
    // An island that stands higher shows the same face to a fellow island as to its host.
    let floor = |piece: usize| floor_of(pieces, piece);
    let stands_out = |&other: &usize| {
        pieces.is_enclosed(other) || (pieces.is_island_edge(other) && floor(other) > floor(piece))
    };
    let behind = pieces.behind(piece).filter(|&other| !has_own && pieces.share_height(context, piece, other));
    let lowest = behind.min_by(|&a, &b| floor(a).total_cmp(&floor(b)));
    lowest.filter(stands_out).map_or((piece, false), |other| (other, true))
}

/// From a corner, its own or that of a host whose outline it touches; else from its sector.
fn material_of<'a>(pieces: &WallDrafts<'a, '_>, piece: usize) -> TextureRef<'a> {
    let on_corner =
        pieces.inherited_sides(piece).find_map(|side| side.keys?.material.as_ref()).map(TextureRef::of);
    on_corner.unwrap_or(pieces.nesting.style(pieces.side(piece).draft).wall)
}

/// Hangs a material on `curve`, which is a part of the wall written as `whole`.
pub fn place_texture<'a>(
    materials: &mut Materials<'a>,
    named: TextureRef<'a>,
    default: Anchor,
    offset: [f64; 2],
    curve: Curve,
    whole: Curve,
) -> WallTexture {
    let anchor = named.keys.and_then(|keys| keys.anchor).map_or(default, |anchor| match anchor {
        document::Anchor::World => Anchor::World,
        document::Anchor::Floor => Anchor::Floor,
        document::Anchor::Ceiling => Anchor::Ceiling,
        document::Anchor::Bottom => Anchor::Bottom,
        document::Anchor::Top => Anchor::Top,
    });
    let [right, up] = named.keys.and_then(|keys| keys.offset).unwrap_or(offset);
    let material = materials.id(named.material);
    let start = if curve.is_straight() {
        // Measured on the written wall and then moved to this piece, which welding may have turned a little.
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
        distance_along_wall(
            curve.curvature(),
            curve.normal_at(left_end),
            left_end,
            materials.list[material].size[0],
        )
    };
    let once = named.keys.and_then(|keys| keys.once) == Some(true);
    WallTexture { material, anchor, once, origin: [start + right, up] }
}
