//! Makes a sector of the level from each piece.

use std::collections::HashMap;

use super::walls::{BuiltWall, WallBuilder};
use crate::geometry::{BudgetExceeded, Curve};
use crate::level::{
    Flat, IdVec, LevelState, Piece, Prism, PrismId, Sector, SectorId, SectorMotion, SectorState, Wall, WallId,
};
use crate::map::compile::context::Context;
use crate::map::compile::origins::Origins;
use crate::map::compile::resources::materials::Materials;
use crate::map::compile::sectors::style::sector_light;
use crate::map::compile::sectors::wall_drafts::WallDrafts;
use crate::map::compile::slabs::pieces::{PieceDraft, PieceWall, Pieces};
use crate::map::compile::slabs::solids::Solids;
use crate::map::compile::slabs::stack::Owner;

/// A level's sectors and walls, before any contents are added to them.
#[derive(Default)]
pub struct BuiltSectors {
    pub sectors: IdVec<SectorId, Sector>,
    pub walls: IdVec<WallId, Wall>,
    pub state: LevelState,
    pub origins: Origins,
    pub parts: BuiltParts,
}

/// What each written sector, wall and slab has become in the level.
#[derive(Default)]
pub struct BuiltParts {
    /// The first piece of each copy of a sector in the document, or `None` if that copy is invalid.
    pub sector_of_draft: Vec<Option<SectorId>>,
    pub draft_of_sector: IdVec<SectorId, usize>,
    /// The prism that holds the floor and the ceiling of each written sector that slabs have cut.
    pub prism_of_draft: HashMap<usize, PrismId>,
    /// Each wall draft with each of the level's walls that was made from it, sorted by the wall draft.
    walls_of_drafts: Vec<(usize, WallId)>,
    /// For each slab, the pieces that it is a floor or a ceiling of, and the walls that show its sides.
    pub pieces_at_slab: Vec<Vec<SectorId>>,
    pub sides_of_slab: Vec<Vec<WallId>>,
    /// For each slab, whether it is over any part of a sector that it shares height with.
    pub covers_a_sector: Vec<bool>,
}

impl BuiltParts {
    /// Yields the level's walls that were made from a wall draft: one for each piece along it.
    pub fn walls_of(&self, draft_wall: usize) -> impl Iterator<Item = WallId> {
        let first = self.walls_of_drafts.partition_point(|&(other, _)| other < draft_wall);
        self.walls_of_drafts[first..]
            .iter()
            .take_while(move |&&(other, _)| other == draft_wall)
            .map(|&(_, wall)| wall)
    }
}

pub fn build_sectors<'a>(
    context: &Context,
    walls: &WallDrafts<'a, '_>,
    solids: &Solids<'a>,
    pieces: &Pieces,
    materials: &mut Materials<'a>,
) -> Result<BuiltSectors, BudgetExceeded> {
    let mut built = BuiltSectors::default();
    built.parts.sector_of_draft =
        pieces.of_draft.iter().map(|own| own.clone().next().map(|first| SectorId(first as u32))).collect();
    built.add_slabs(walls, solids, materials);
    built.parts.covers_a_sector = vec![false; solids.all.len()];
    for &slab in pieces.stacks.iter().flat_map(|stack| &stack.slabs) {
        built.parts.covers_a_sector[slab] = true;
    }
    for piece in &pieces.all {
        built.add_state(context, walls, piece, materials);
    }
    let mut builder = WallBuilder { context, walls, solids, pieces, materials };
    for (index, piece) in pieces.all.iter().enumerate() {
        let first_wall = built.walls.len();
        for &wall in &piece.walls {
            built.add_wall(wall, builder.build(index, wall)?);
        }
        let curves: Vec<Curve> = built.walls.iter().skip(first_wall).map(|wall| wall.curve).collect();
        let draft = &walls.drafts.sectors[piece.draft];
        let whole = SectorId(pieces.of_draft[piece.draft].start as u32);
        let mut sector = Sector::new(draft.id.clone(), whole, first_wall as u32, &curves, context.tolerance);
        sector.piece = built.piece_of(piece).map(Box::new);
        built.sectors.push(sector);
        built.origins.sectors.push(draft.origin.clone());
    }
    built.parts.walls_of_drafts.sort_unstable();
    Ok(built)
}

impl BuiltSectors {
    /// Adds a prism for each slab. They come first, so that a slab's index is also its prism's.
    fn add_slabs<'a>(&mut self, walls: &WallDrafts, solids: &Solids<'a>, materials: &mut Materials<'a>) {
        for (solid, draft) in solids.all.iter().zip(&walls.drafts.slabs) {
            self.state.prisms.push(Prism {
                floor: Flat { plane: solid.top, material: materials.id(solid.top_material) },
                ceiling: Flat { plane: solid.bottom, material: materials.id(solid.bottom_material) },
                damage: 0.0,
                is_slab: true,
            });
            self.origins.slabs.push(draft.origin.clone());
        }
        self.parts.pieces_at_slab = vec![Vec::new(); solids.all.len()];
        self.parts.sides_of_slab = vec![Vec::new(); solids.all.len()];
    }

    /// Adds a piece's heights, materials and light.
    fn add_state<'a>(
        &mut self,
        context: &Context,
        walls: &WallDrafts<'a, '_>,
        piece: &PieceDraft,
        materials: &mut Materials<'a>,
    ) {
        let style = walls.nesting.style(piece.draft);
        let floor = Flat { plane: style.planes.floor, material: materials.id(style.floor_material) };
        let ceiling = Flat { plane: style.planes.ceiling, material: materials.id(style.ceiling_material) };
        let slab_light = |owner: &Owner| {
            let Owner::Slab(slab) = *owner else { return None };
            let draft = &walls.drafts.slabs[slab];
            Some(sector_light(draft.keys.light.as_ref()?, &draft.name))
        };
        let light =
            piece.space.iter().flat_map(|space| &space.ceilings).find_map(slab_light).unwrap_or(style.light);
        let id = self.state.sectors.push(SectorState {
            floor,
            ceiling,
            brightness: light.level,
            light,
            motion: (style.motion != SectorMotion::NONE).then(|| style.motion.into()),
            damage: style.damage,
            fog: style.fog,
            panels: Default::default(),
            things: Default::default(),
        });
        self.parts.draft_of_sector.push(piece.draft);
        let Some(space) = &piece.space else { return };
        let written = Prism { floor, ceiling, damage: style.damage, is_slab: false };
        self.parts.prism_of_draft.entry(piece.draft).or_insert_with(|| self.state.prisms.push(written));
        for owner in space.floors.iter().chain(&space.ceilings) {
            if let Owner::Slab(slab) = *owner {
                self.parts.pieces_at_slab[slab].push(id);
            }
        }
        if let Some(piece) = self.piece_of(piece) {
            self.state.fit_piece(id, &piece, context.tolerance);
        }
    }

    fn piece_of(&self, piece: &PieceDraft) -> Option<Piece> {
        let space = piece.space.as_ref()?;
        let prism_of = |owner: &Owner| match *owner {
            Owner::Sector => self.parts.prism_of_draft[&piece.draft],
            Owner::Slab(slab) => PrismId(slab as u32),
        };
        Some(Piece {
            floors: space.floors.iter().map(prism_of).collect(),
            ceilings: space.ceilings.iter().map(prism_of).collect(),
            centre: piece.centre,
        })
    }

    fn add_wall(&mut self, source: PieceWall, built: BuiltWall) {
        let id = self.walls.push(built.wall);
        self.state.walls.push(built.textures);
        self.origins.walls.push(built.origin);
        self.origins
            .openings
            .extend(built.cutouts.into_iter().map(|(behind, cutout)| ((id, behind), cutout)));
        for slab in built.slabs {
            self.parts.sides_of_slab[slab].push(id);
        }
        if let PieceWall::Outer(draft_wall) = source {
            self.parts.walls_of_drafts.push((draft_wall, id));
        }
    }
}
