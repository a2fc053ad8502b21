//! Collects the pieces of every sector, and their walls. A sector without slabs is one piece.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cells::Cells;
use super::creases::Creases;
use super::solids::Solids;
use super::stack::{Owner, Room, Space};
use crate::geometry::{BudgetExceeded, Edge, Point, WorkBudget};
use crate::map::compile::context::Context;
use crate::map::compile::sectors::planes::SectorPlanes;
use crate::map::compile::sectors::wall_drafts::WallDrafts;

pub struct Pieces {
    /// Every piece, with those of one sector together. A piece's index here becomes its sector's id in the level.
    pub all: Vec<PieceDraft>,
    /// Each written sector's range in `all`, which is empty if the sector is invalid.
    pub of_draft: Vec<Range<usize>>,
    pub stacks: Vec<Stack>,
    /// For each wall draft, the index of the stack in front of it.
    pub stack_of_wall: Vec<usize>,
}

pub struct PieceDraft {
    pub draft: usize,
    /// The piece's space, or `None` if the piece is the whole sector.
    pub space: Option<Space>,
    /// The floor and the ceiling as far apart as they may ever move.
    pub extent: SectorPlanes,
    /// The point at which the piece's possible floors and ceilings are compared.
    pub centre: Point,
    /// The piece's walls, with those of the written sector first.
    pub walls: Vec<PieceWall>,
}

#[derive(Clone, Copy)]
pub enum PieceWall {
    /// The piece's share of one of the written sector's walls, by its index among the wall drafts.
    Outer(usize),
    /// A wall inside the written sector, with the stacks on its two sides.
    Inner { edge: Edge, front: usize, behind: usize },
}

/// What is above one cell.
#[derive(Default)]
pub struct Stack {
    pub slabs: Vec<usize>,
    /// The pieces, from the lowest up.
    pub pieces: Vec<usize>,
}

impl Pieces {
    pub fn cut(
        context: &Context,
        walls: &WallDrafts,
        solids: &Solids,
        creases: &Creases,
    ) -> Result<Self, BudgetExceeded> {
        let mut pieces = Self {
            all: Vec::new(),
            of_draft: Vec::new(),
            stacks: Vec::new(),
            stack_of_wall: vec![0; walls.all.len()],
        };
        for (draft, style) in walls.nesting.styles.iter().enumerate() {
            let first_piece = pieces.all.len();
            let own = walls.of_draft(draft);
            if let Some(style) = style {
                let travel = walls.drafts.sectors[draft].travel;
                let room = Room {
                    extent: &style.possible_extent,
                    travel,
                    solids: &solids.all,
                    tolerance: context.tolerance,
                };
                if !solids.in_sector[draft].is_empty() && !own.is_empty() {
                    let cells = Cells::find(context, walls, solids, creases, own.clone())?;
                    pieces.add_cut_sector(context, &room, draft, own, &cells)?;
                } else {
                    pieces.add_whole_sector(&room, draft, own);
                }
            }
            pieces.of_draft.push(first_piece..pieces.all.len());
        }
        Ok(pieces)
    }

    fn add_whole_sector(&mut self, room: &Room, draft: usize, own: Range<usize>) {
        self.stack_of_wall[own.clone()].fill(self.stacks.len());
        self.stacks.push(Stack { slabs: Vec::new(), pieces: vec![self.all.len()] });
        let walls = own.map(PieceWall::Outer).collect();
        self.all.push(PieceDraft {
            draft,
            space: None,
            extent: *room.extent,
            centre: Point::origin(),
            walls,
        });
    }

    fn add_cut_sector(
        &mut self,
        context: &Context,
        room: &Room,
        draft: usize,
        own: Range<usize>,
        cells: &Cells,
    ) -> Result<(), BudgetExceeded> {
        let spaces: Vec<Vec<Space>> =
            cells.all.iter().map(|cell| room.stack_at(cell.centre, &cell.slabs)).collect();
        if spaces.iter().all(|stack| *stack == [Space::whole()]) {
            self.add_whole_sector(room, draft, own);
            return Ok(());
        }
        let piece_of = self.add_pieces(room, draft, cells, &spaces);
        let mut stack_of_half = vec![0; 2 * cells.edges.len()];
        for (cell, spaces) in cells.all.iter().zip(&spaces) {
            context.budget.spend(cell.boundary.len() * spaces.len())?;
            for half in &cell.boundary {
                stack_of_half[half.0] = self.stacks.len();
            }
            self.stacks.push(Stack {
                slabs: cell.slabs.clone(),
                pieces: spaces.iter().map(|space| piece_of[space]).collect(),
            });
        }

        for (index, &edge) in cells.edges.iter().enumerate() {
            let [left, right] = [stack_of_half[2 * index], stack_of_half[2 * index + 1]];
            if index < own.len() {
                self.stack_of_wall[own.start + index] = left;
                for &piece in &self.stacks[left].pieces {
                    self.all[piece].walls.push(PieceWall::Outer(own.start + index));
                }
                continue;
            }
            for (edge, front, behind) in [(edge, left, right), (edge.reversed(), right, left)] {
                let beyond = &self.stacks[behind].pieces;
                context.budget.spend(self.stacks[front].pieces.len() * beyond.len() / 8)?;
                for &piece in self.stacks[front].pieces.iter().filter(|piece| !beyond.contains(piece)) {
                    context.budget.spend(WorkBudget::ALLOCATION_COST)?;
                    self.all[piece].walls.push(PieceWall::Inner { edge, front, behind });
                }
            }
        }
        if piece_of.is_empty() {
            // The slabs fill the sector. It is kept, closed, so that whatever names it still finds it.
            let extent = SectorPlanes { floor: room.extent.floor, ceiling: room.extent.floor };
            let space = Space { floors: [Owner::Sector].into_iter().collect(), ceilings: Default::default() };
            let walls = own.map(PieceWall::Outer).collect();
            self.all.push(PieceDraft {
                draft,
                space: Some(space),
                extent,
                centre: cells.all[0].centre,
                walls,
            });
        }
        Ok(())
    }

    /// Adds a piece without walls for each different space, and returns their indices. The whole space comes first if
    /// the sector has it anywhere, and the others follow from the lowest up.
    fn add_pieces<'s>(
        &mut self,
        room: &Room,
        draft: usize,
        cells: &Cells,
        spaces: &'s [Vec<Space>],
    ) -> BTreeMap<&'s Space, usize> {
        let mut centres = BTreeMap::new();
        for (cell, spaces) in cells.all.iter().zip(spaces) {
            for space in spaces {
                centres.entry(space).or_insert(cell.centre);
            }
        }
        let mut sorted: Vec<_> = centres.into_iter().collect();
        let rank = |&(space, centre): &(&Space, Point)| {
            if *space == Space::whole() { f64::NEG_INFINITY } else { room.extent_of(space).floor.at(centre) }
        };
        sorted.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let add = |(space, centre): (&'s Space, Point)| {
            self.all.push(PieceDraft {
                draft,
                space: Some(space.clone()),
                extent: room.extent_of(space),
                centre,
                walls: Vec::new(),
            });
            (space, self.all.len() - 1)
        };
        sorted.into_iter().map(add).collect()
    }
}
