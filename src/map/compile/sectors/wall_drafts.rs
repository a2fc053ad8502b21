//! Cuts each *island* (a sector inside another) out of its *host* (the sector around it), which leaves each sector with
//! its final walls.
//!
//! The walls are still *drafts*: later passes add their openings and textures. Those passes refer to a wall by its
//! index in [`WallDrafts::all`].

use std::collections::HashMap;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::drafts::{Drafts, Side};
use super::nesting::Nesting;
use super::outlines::Outlines;
use super::style::{ResolvedStyle, TextureRef};
use crate::geometry::{Bounds, BudgetExceeded, Bvh, Curve, Edge, Point, WorkBudget};
use crate::level::{HeightRange, Link, OpeningTraits};
use crate::map::compile::context::Context;
use crate::map::compile::document_keys::wall_keys;
use crate::map::document::WallKeys;

/// The vertices at which an edge starts and ends. After welding, they identify the edge's shape and direction.
type EdgeEnds = (u32, u32);

/// A stretch of wall that has the same sectors behind it along its whole length.
pub struct WallDraft<'a> {
    pub edge: Edge,
    /// The index in [`Drafts::sectors`] of the sector that the wall faces into.
    pub draft: usize,
    /// The index in [`Drafts::sides`] of the written wall that this wall is a part of. Where a sector touches the
    /// outline of the sector around it, it takes over that sector's wall, whose indices follow in this list.
    pub sides: SmallVec<[u32; 2]>,
    /// Whether this is the outward face of a wall of a nested sector. That face belongs to the surrounding sector.
    pub is_outer_face: bool,
    pub openings: SmallVec<[OpeningDraft<'a>; 1]>,
}

/// An opening before its sector and materials have ids.
#[derive(Clone)]
pub struct OpeningDraft<'a> {
    /// The index in [`Drafts::sectors`] of the sector that the opening leads to.
    pub to: usize,
    /// The wall of that sector that the opening comes out of.
    pub back: usize,
    /// The sill and lintel of a doorway or window. The range is unbounded for an ordinary portal.
    pub frame: HeightRange,
    pub blocks: bool,
    pub traits: OpeningTraits,
    /// The index of the cutout that made this opening, if one did.
    pub cutout: Option<usize>,
    /// The see-through texture that fills the opening, and the whole wall, doorway or window that it is aligned to.
    pub pane: Option<(TextureRef<'a>, Curve)>,
    pub link: Option<Box<Link>>,
}

/// The walls of all the valid sectors, together with the results of the earlier passes.
pub struct WallDrafts<'a, 'b> {
    pub drafts: &'b Drafts<'a>,
    pub outlines: &'b Outlines,
    pub nesting: &'b Nesting<'a>,
    tolerance: f64,
    /// Every wall, sorted by the sector that it faces into.
    pub all: Vec<WallDraft<'a>>,
    /// Every wall, sorted by its ends and then from the lowest up, for binary search.
    by_ends: Vec<StackedWall>,
}

/// A wall among all those that have the same ends, which stand one above another.
struct StackedWall {
    ends: EdgeEnds,
    wall: u32,
    /// The lowest height at which the wall can have a portal.
    bottom: f64,
    /// The greatest height at which this wall or any before it with the same ends can have a portal.
    top_so_far: f64,
}

/// Returns the points where the outlines of sectors that are nested in the same sector cross. They can
/// cross if one is above another.
pub fn island_crossings(
    context: &Context,
    outlines: &Outlines,
    nesting: &Nesting,
) -> Result<Vec<Point>, BudgetExceeded> {
    let mut points = Vec::new();
    for islands in nesting.islands.iter().filter(|islands| islands.len() > 1) {
        let edges: Vec<Edge> = islands.iter().flat_map(|&island| outlines.edges(island)).copied().collect();
        points.extend(outlines.mesh.crossings(&edges, &context.budget)?.iter().map(|&(_, _, point)| point));
    }
    Ok(points)
}

impl<'a, 'b> WallDrafts<'a, 'b> {
    /// Makes a wall from each edge of each valid sector, and then cuts every nested sector out of the one around it.
    pub fn cut_out_islands(
        context: &Context<'a>,
        drafts: &'b Drafts<'a>,
        outlines: &'b Outlines,
        nesting: &'b Nesting<'a>,
    ) -> Result<Self, BudgetExceeded> {
        let uncut_walls = |draft: usize| {
            let edges = if nesting.is_valid(draft) { outlines.edges(draft) } else { &[] };
            edges.iter().map(|&edge| WallDraft::new(edge, draft)).collect()
        };
        let mut walls_by_draft: Vec<Vec<WallDraft>> = (0..drafts.sectors.len()).map(uncut_walls).collect();
        for &host in nesting.order.iter().filter(|&&host| !nesting.islands[host].is_empty()) {
            cut_host(context, drafts, outlines, nesting, host, &mut walls_by_draft)?;
        }

        let all: Vec<WallDraft> = walls_by_draft.into_iter().flatten().collect();
        let mut walls =
            Self { drafts, outlines, nesting, tolerance: context.tolerance, all, by_ends: Vec::new() };
        walls.by_ends = walls.stack_walls();
        Ok(walls)
    }

    fn stack_walls(&self) -> Vec<StackedWall> {
        let entry = |wall: usize| {
            let HeightRange { bottom, top } = self.portal_heights(wall);
            StackedWall { ends: self.all[wall].edge.ends(), wall: wall as u32, bottom, top_so_far: top }
        };
        let mut stacked: Vec<StackedWall> = (0..self.all.len()).map(entry).collect();
        stacked.sort_unstable_by(|a, b| a.ends.cmp(&b.ends).then(a.bottom.total_cmp(&b.bottom)));
        for index in 1..stacked.len() {
            if stacked[index].ends == stacked[index - 1].ends {
                stacked[index].top_so_far = stacked[index].top_so_far.max(stacked[index - 1].top_so_far);
            }
        }
        stacked
    }

    /// Returns the heights at which a wall may get a portal. A `portal` key can name a sector at any height.
    fn portal_heights(&self, wall: usize) -> HeightRange {
        if self.key(wall, |keys| keys.portal.as_ref()).is_some() {
            return HeightRange::UNBOUNDED;
        }
        let points = [0.0, 0.5, 1.0].map(|fraction| self.curve(wall).at(fraction));
        self.style(wall).possible_extent.height_bounds(points.into_iter(), self.tolerance)
    }

    /// Returns the range of a sector's walls.
    pub fn of_draft(&self, draft: usize) -> Range<usize> {
        self.all.partition_point(|wall| wall.draft < draft)
            ..self.all.partition_point(|wall| wall.draft <= draft)
    }

    pub fn curve(&self, wall: usize) -> Curve {
        self.outlines.mesh.curve(self.all[wall].edge)
    }

    /// Returns the heights, materials, light and fog of the sector that a wall faces into.
    pub fn style(&self, wall: usize) -> &'b ResolvedStyle<'a> {
        self.nesting.style(self.all[wall].draft)
    }

    /// Yields the walls of other sectors that lie back to back with a wall, at any height.
    pub fn behind(&self, wall: usize) -> impl Iterator<Item = usize> {
        self.behind_within(wall, HeightRange::UNBOUNDED)
    }

    /// Works like [`behind`](Self::behind), but may leave out the walls that cannot have a portal to this one.
    pub fn behind_at_same_height(&self, wall: usize) -> impl Iterator<Item = usize> + use<> {
        self.behind_within(wall, self.portal_heights(wall))
    }

    fn behind_within(&self, wall: usize, heights: HeightRange) -> impl Iterator<Item = usize> + use<> {
        let ends = self.all[wall].edge.reversed().ends();
        let first =
            self.by_ends.partition_point(|other| (other.ends, other.top_so_far) < (ends, heights.bottom));
        let matches = self.by_ends[first..]
            .iter()
            .take_while(|other| other.ends == ends && other.bottom <= heights.top);
        let mut found: SmallVec<[usize; 2]> = matches.map(|other| other.wall as usize).collect();
        found.retain(|&mut other| self.all[other].draft != self.all[wall].draft);
        found.sort_unstable();
        found.into_iter()
    }

    /// Returns whether the sectors of two back-to-back walls share some height there, or could after they move.
    pub fn share_height(&self, context: &Context, wall: usize, other: usize) -> bool {
        let points = [0.0, 0.5, 1.0].map(|fraction| self.curve(wall).at(fraction));
        let other_extent = &self.style(other).possible_extent;
        self.style(wall).possible_extent.shares_height(other_extent, &points, context.tolerance)
    }

    /// Returns the written wall, from corner to corner, that a wall is a part of.
    pub fn side(&self, wall: usize) -> &'b Side<'a> {
        &self.drafts.sides[self.all[wall].edge.source as usize]
    }

    /// Yields the written wall that a wall is a part of, and then the walls of surrounding sectors that
    /// it has replaced.
    pub fn sides(&self, wall: usize) -> impl Iterator<Item = &'b Side<'a>> {
        self.all[wall].sides.iter().map(|&side| &self.drafts.sides[side as usize])
    }

    /// Yields the written walls whose keys apply to a wall: its own, and then those of surrounding sectors that it has
    /// replaced. Keys from outside an `enclosed` sector do not apply inside it.
    pub fn inherited_sides(&self, wall: usize) -> impl Iterator<Item = &'b Side<'a>> {
        let first_enclosed = self.sides(wall).position(|side| self.nesting.style(side.draft).enclosed);
        self.sides(wall).take(first_enclosed.map_or(usize::MAX, |index| index + 1))
    }

    /// Returns whether a wall belongs to the sector `draft`, or to a nested sector that has taken over its wall there.
    pub fn belongs_to(&self, wall: usize, draft: usize) -> bool {
        self.all[wall].draft == draft
            || (!self.all[wall].is_outer_face && self.sides(wall).any(|side| side.draft == draft))
    }

    /// Returns whether a wall is the inner face of a nested sector, and does not lie on the outline of the outermost
    /// sector around it.
    pub fn is_island_edge(&self, wall: usize) -> bool {
        !self.all[wall].is_outer_face && self.sides(wall).all(|side| self.nesting.style(side.draft).is_island)
    }

    /// Returns whether a wall lies on the outline of an enclosed sector, and faces inwards.
    pub fn is_enclosed(&self, wall: usize) -> bool {
        !self.all[wall].is_outer_face && self.sides(wall).any(|side| self.nesting.style(side.draft).enclosed)
    }

    /// Looks up one of a wall's keys. The first place that gives the key wins: the wall's corner, its sector's `walls`,
    /// the same two places in each surrounding sector whose wall it has replaced, and finally the map's `defaults`.
    pub fn key<T>(&self, wall: usize, get: impl Fn(&'a WallKeys) -> Option<T>) -> Option<T> {
        let sector_keys = |side: &Side| wall_keys(&self.drafts.sectors[side.draft].keys.style);
        let inherited = self.inherited_sides(wall).flat_map(|side| [side.keys, sector_keys(side)]);
        let defaults = self.drafts.sectors[self.side(wall).draft].defaults.and_then(wall_keys);
        inherited.chain([defaults]).flatten().find_map(get)
    }
}

impl WallDraft<'_> {
    fn new(edge: Edge, draft: usize) -> Self {
        Self { edge, draft, sides: smallvec![edge.source], is_outer_face: false, openings: SmallVec::new() }
    }
}

/// Cuts out of the sector `host` the sectors that are nested in it. `host` loses the walls that they touch, and gains a
/// wall for each edge on the boundary of their union.
fn cut_host(
    context: &Context,
    drafts: &Drafts,
    outlines: &Outlines,
    nesting: &Nesting,
    host: usize,
    walls_by_draft: &mut [Vec<WallDraft>],
) -> Result<(), BudgetExceeded> {
    let islands = Islands::new(drafts, outlines, nesting, host);
    let mut host_walls = std::mem::take(&mut walls_by_draft[host]);
    let touched_walls: HashMap<_, _> = host_walls
        .extract_if(.., |wall| islands.by_edge.contains_key(&wall.edge.ends()))
        .map(|wall| (wall.edge.ends(), wall))
        .collect();

    for &island in &islands.sorted {
        for wall in &mut walls_by_draft[island] {
            if let Some(host_wall) = touched_walls.get(&wall.edge.ends()) {
                context.budget.spend(host_wall.sides.len() * WorkBudget::ALLOCATION_COST / 8)?;
                wall.sides.extend(host_wall.sides.iter().copied());
            } else if islands.needs_outer_face(context, island, wall.edge)? {
                host_walls
                    .push(WallDraft { is_outer_face: true, ..WallDraft::new(wall.edge.reversed(), host) });
            }
        }
    }
    walls_by_draft[host] = host_walls;
    Ok(())
}

/// The islands of one sector (the sectors to cut out of it), indexed for finding the boundary of their union.
struct Islands<'a> {
    drafts: &'a Drafts<'a>,
    outlines: &'a Outlines,
    /// The nested sectors, with the `enclosed` ones first, and otherwise from the lowest up. If several have the same
    /// edge, the first of them supplies the wall's outer face.
    sorted: Vec<usize>,
    /// A BVH whose items are indices into `sorted`.
    bvh: Bvh,
    /// The nested sectors that have each edge, in the order of `sorted`.
    by_edge: HashMap<EdgeEnds, SmallVec<[usize; 2]>>,
}

impl<'a> Islands<'a> {
    fn new(drafts: &'a Drafts<'a>, outlines: &'a Outlines, nesting: &Nesting, host: usize) -> Self {
        let floor = |island: usize| nesting.style(island).planes.floor.at(outlines.bounds(island).centre());
        let is_open = |island: usize| !nesting.style(island).enclosed;
        let mut sorted = nesting.islands[host].clone();
        sorted.sort_by(|&a, &b| is_open(a).cmp(&is_open(b)).then(floor(a).total_cmp(&floor(b))));

        let bvh = Bvh::new(sorted.iter().map(|&island| outlines.bounds(island)));
        let mut by_edge: HashMap<EdgeEnds, SmallVec<[usize; 2]>> = HashMap::new();
        for &island in &sorted {
            for edge in outlines.edges(island) {
                by_edge.entry(edge.ends()).or_default().push(island);
            }
        }
        Self { drafts, outlines, sorted, bvh, by_edge }
    }

    /// Returns whether the surrounding sector needs a wall on the outside of an edge of the nested sector `island`.
    fn needs_outer_face(&self, context: &Context, island: usize, edge: Edge) -> Result<bool, BudgetExceeded> {
        // A nested sector's holes are solid pillars, so the surrounding sector does not continue inside them.
        let is_on_outline = |edge: Edge| self.drafts.sides[edge.source as usize].ring == 0;
        if !is_on_outline(edge) {
            return Ok(false);
        }
        let owners = &self.by_edge[&edge.ends()];
        let borders_another_island = self.by_edge.contains_key(&edge.reversed().ends());
        if owners[0] != island || borders_another_island {
            return Ok(false);
        }

        // The edge is not on the boundary of the union if it passes above or below another nested sector.
        let midpoint = self.outlines.mesh.curve(edge).at(0.5);
        for other in self.bvh.intersecting(Bounds::at(midpoint)).map(|item| self.sorted[item]) {
            if owners.contains(&other) {
                continue;
            }
            if self.outlines.encloses(context, other, edge, is_on_outline)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
