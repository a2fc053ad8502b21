//! Cuts islands out of their hosts, leaving each sector with its final walls.

use std::collections::HashMap;

use smallvec::{SmallVec, smallvec};

use super::drafts::{Drafts, Side};
use super::nesting::Nesting;
use super::outlines::Outlines;
use super::style::{ResolvedStyle, TextureRef};
use crate::geometry::{Bounds, BudgetExceeded, Bvh, Curve, Edge, Point, WorkBudget};
use crate::level::{HeightRange, Link};
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::wall_keys;
use crate::map::document::WallKeys;

/// A stretch of wall with the same sectors behind it all along.
pub struct WallDraft<'a> {
    pub edge: Edge,
    pub draft: usize,
    /// The side that it is written as; then, where an island touches its host's outline, the host's.
    pub sides: SmallVec<[u32; 2]>,
    /// It is the host's face of an island's side.
    pub is_outer: bool,
    pub openings: SmallVec<[OpeningDraft<'a>; 1]>,
}

/// An opening before its sector and materials have ids.
#[derive(Clone)]
pub struct OpeningDraft<'a> {
    pub to: usize,
    pub frame: HeightRange,
    pub blocks: bool,
    /// The entry of `openings` that made it, if one did.
    pub cutout: Option<usize>,
    /// With the stretch that it is hung on.
    pub pane: Option<(TextureRef<'a>, Curve)>,
    pub link: Option<Box<Link>>,
}

pub struct WallDrafts<'a, 'b> {
    pub drafts: &'b Drafts<'a>,
    pub outlines: &'b Outlines,
    pub nesting: &'b Nesting<'a>,
    defaults: Option<&'a WallKeys>,
    /// Those of one draft are together, and the drafts are in order.
    pub all: Vec<WallDraft<'a>>,
    /// Each piece by its ends, sorted.
    by_ends: Vec<((u32, u32), u32)>,
}

/// Where islands of one host that lie above one another cross in plan.
pub fn island_crossings(
    context: &Context,
    outlines: &Outlines,
    layout: &Nesting,
) -> Result<Vec<Point>, BudgetExceeded> {
    let mut points = Vec::new();
    for islands in layout.islands.iter().filter(|islands| islands.len() > 1) {
        let edges: Vec<Edge> = islands.iter().flat_map(|&island| outlines.edges(island)).copied().collect();
        points.extend(outlines.mesh.crossings(&edges, &context.budget)?.iter().map(|crossing| crossing.2));
    }
    Ok(points)
}

impl<'a, 'b> WallDrafts<'a, 'b> {
    pub fn cut_out(
        context: &Context<'a>,
        drafts: &'b Drafts<'a>,
        outlines: &'b Outlines,
        layout: &'b Nesting<'a>,
    ) -> Result<Self, BudgetExceeded> {
        let of_draft = |draft: usize| {
            let edges = outlines.edges(draft).iter().filter(|_| layout.is_valid(draft));
            edges.map(|&edge| WallDraft::new(edge, draft, false)).collect()
        };
        let mut by_draft: Vec<Vec<WallDraft>> = (0..drafts.sectors.len()).map(of_draft).collect();
        for &host in layout.order.iter().filter(|&&host| !layout.islands[host].is_empty()) {
            cut_host(context, drafts, outlines, layout, host, &mut by_draft)?;
        }
        let all: Vec<WallDraft> = by_draft.into_iter().flatten().collect();
        let mut by_ends: Vec<_> = all.iter().map(|piece| piece.edge.ends()).zip(0..).collect();
        by_ends.sort_unstable();
        let defaults = context.document.defaults.as_ref().and_then(wall_keys);
        Ok(Self { drafts, outlines, nesting: layout, defaults, all, by_ends })
    }

    pub fn curve(&self, piece: usize) -> Curve {
        self.outlines.mesh.curve(self.all[piece].edge)
    }

    pub fn style(&self, piece: usize) -> &'b ResolvedStyle<'a> {
        self.nesting.style(self.all[piece].draft)
    }

    /// The pieces of other sectors that lie back to back with this one.
    pub fn behind(&self, piece: usize) -> impl Iterator<Item = usize> {
        let ends = self.all[piece].edge.reversed().ends();
        let draft = self.all[piece].draft;
        let from = &self.by_ends[self.by_ends.partition_point(|entry| entry.0 < ends)..];
        let same_ends = from.iter().take_while(move |entry| entry.0 == ends).map(|entry| entry.1 as usize);
        same_ends.filter(move |&other| self.all[other].draft != draft)
    }

    pub fn share_height(&self, context: &Context, piece: usize, other: usize) -> bool {
        let points = [0.0, 0.5, 1.0].map(|fraction| self.curve(piece).at(fraction));
        self.style(piece).travel_planes[1].shared(
            &self.style(other).travel_planes[1],
            &points,
            context.tolerance,
        )
    }

    pub fn sides(&self, piece: usize) -> impl Iterator<Item = &'b Side<'a>> {
        self.all[piece].sides.iter().map(|&side| &self.drafts.sides[side as usize])
    }

    /// The side that a piece is written as.
    pub fn side(&self, piece: usize) -> &'b Side<'a> {
        &self.drafts.sides[self.all[piece].edge.source as usize]
    }

    /// The sides whose keys hold for a piece: a host's do not reach into an enclosed island.
    pub fn inherited_sides(&self, piece: usize) -> impl Iterator<Item = &'b Side<'a>> {
        let enclosed = self.sides(piece).position(|side| self.nesting.style(side.draft).enclosed);
        self.sides(piece).take(enclosed.map_or(usize::MAX, |at| at + 1))
    }

    /// Whether it is the inner face of an island, and not along the outline of all that the island lies in.
    pub fn is_island_edge(&self, piece: usize) -> bool {
        !self.all[piece].is_outer && self.sides(piece).all(|side| self.nesting.style(side.draft).is_island)
    }

    /// A wall key from the nearest place that gives it: the corner, the sector, a host's wall, `defaults`.
    pub fn key<T>(&self, piece: usize, get: impl Fn(&'a WallKeys) -> Option<T>) -> Option<T> {
        let of_sector = |side: &Side| wall_keys(&self.drafts.sectors[side.draft].written.style);
        let written = self.inherited_sides(piece).flat_map(|side| [side.keys, of_sector(side)]);
        written.chain([self.defaults]).flatten().find_map(get)
    }

    /// Whether it is part of the outline of an enclosed sector.
    pub fn is_enclosed(&self, piece: usize) -> bool {
        !self.all[piece].is_outer && self.sides(piece).any(|side| self.nesting.style(side.draft).enclosed)
    }
}

impl WallDraft<'_> {
    fn new(edge: Edge, draft: usize, is_outer: bool) -> Self {
        Self { edge, draft, sides: smallvec![edge.source], is_outer, openings: SmallVec::new() }
    }
}

/// The host gives up the walls that its islands touch, and gains the outline of all of them together.
fn cut_host(
    context: &Context,
    drafts: &Drafts,
    outlines: &Outlines,
    layout: &Nesting,
    host: usize,
    pieces: &mut [Vec<WallDraft>],
) -> Result<(), BudgetExceeded> {
    let mut islands = layout.islands[host].clone();
    // Of several with one outline, the first lends the host its face: the enclosed one, else the lowest.
    let floor =
        |island: usize| layout.style(island).planes.floor.at(outlines.trees[island].bounds().centre());
    let is_open = |island: usize| !layout.style(island).enclosed;
    islands.sort_by(|&a, &b| is_open(a).cmp(&is_open(b)).then(floor(a).total_cmp(&floor(b))));
    let index = Bvh::new(islands.iter().map(|&island| outlines.trees[island].bounds()));
    // An island's holes are pillars, not more of the host.
    let is_outline = |edge: Edge| drafts.sides[edge.source as usize].ring == 0;
    let mut owners: HashMap<(u32, u32), SmallVec<[usize; 2]>> = HashMap::new();
    for &island in &islands {
        outlines.edges(island).iter().for_each(|edge| owners.entry(edge.ends()).or_default().push(island));
    }

    let mut own = std::mem::take(&mut pieces[host]);
    let touched: HashMap<_, _> = own
        .extract_if(.., |piece| owners.contains_key(&piece.edge.ends()))
        .map(|p| (p.edge.ends(), p))
        .collect();
    for &island in &islands {
        for piece in &mut pieces[island] {
            let edge = piece.edge;
            if let Some(hosts) = touched.get(&edge.ends()) {
                context.budget.spend(hosts.sides.len() * WorkBudget::ALLOCATION_COST / 8)?;
                piece.sides.extend(hosts.sides.iter().copied());
                continue;
            }
            if !is_outline(edge)
                || owners[&edge.ends()][0] != island
                || owners.contains_key(&edge.reversed().ends())
            {
                continue;
            }
            let mut covered = false;
            for other in
                index.intersecting(Bounds::at(outlines.mesh.curve(edge).at(0.5))).map(|item| islands[item])
            {
                let middle = || outlines.witness(edge, other, context.tolerance);
                let shares_it = owners[&edge.ends()].contains(&other);
                covered = !shares_it && outlines.winding_of(context, other, middle(), is_outline)? > 0;
                if covered {
                    break;
                }
            }
            if !covered {
                own.push(WallDraft::new(edge.reversed(), host, true));
            }
        }
    }
    pieces[host] = own;
    Ok(())
}
