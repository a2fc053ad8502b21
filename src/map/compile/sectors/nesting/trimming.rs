//! Cuts each sector that has `trim` back to the outlines of the sectors that it partly overlaps.
//!
//! Once the edges are split wherever they cross, each lies wholly inside or outside any sector. The trimmed outline is
//! then made of the sector's own edges that are outside all the others, and of the others' edges that are inside it.

use std::collections::{HashMap, HashSet};

use super::search::NestingSearch;
use crate::geometry::{BudgetExceeded, Curve, Edge};
use crate::map::compile::context::Context;
use crate::map::compile::origins::WallOrigin;
use crate::map::compile::sectors::drafts::{Drafts, Side};
use crate::map::compile::sectors::outlines::Outlines;
use crate::map::{Code, Problem};

/// Gives the trimmed sectors their new sides, and welds all the outlines again if there were any.
pub fn trim_sectors<'a>(
    context: &Context<'a>,
    drafts: &mut Drafts<'a>,
    outlines: &mut Outlines,
) -> Result<(), BudgetExceeded> {
    let trimmed: Vec<usize> = (0..drafts.sectors.len()).filter(|&draft| has_trim(drafts, draft)).collect();
    let Some(&first) = trimmed.first() else { return Ok(()) };
    if !context.infers_portals {
        let message = "a sector cannot be trimmed in a map with explicit portals, where sectors may overlap";
        let path = drafts.sectors[first].path().key("trim");
        context.report(Problem::new(Code::BadValue, path, message, "remove \"trim\" or \"portals\""));
        return Ok(());
    }
    // A sector's heights may come from its host, so the nesting has to be known before the overlaps are.
    let search = context.quietly(|| NestingSearch::run(context, drafts, outlines))?;
    let mut overlapped = Vec::new();
    for draft in trimmed.into_iter().filter(|&draft| search.nesting.is_valid(draft)) {
        overlapped.push((draft, search.sectors_to_give_way_to(draft)?));
    }
    overlapped.retain(|(_, others)| !others.is_empty());

    let involved: HashSet<usize> =
        overlapped.iter().flat_map(|(draft, others)| others.iter().chain([draft])).copied().collect();
    outlines.split_at_crossings(context, drafts, |edge| {
        involved.contains(&drafts.sides[edge.source as usize].draft)
    })?;
    let mut replacements = HashMap::new();
    for (draft, others) in overlapped {
        replacements.insert(draft, Trimming { context, drafts, outlines, draft, others }.new_sides()?);
    }
    drafts.replace_sides(replacements);
    *outlines = Outlines::weld(context, drafts)?;
    Ok(())
}

fn has_trim(drafts: &Drafts, draft: usize) -> bool {
    drafts.sectors[draft].keys.trim == Some(true)
}

impl NestingSearch<'_, '_> {
    /// Returns the sectors that a sector with `trim` overlaps at the same height, where neither lies inside the other.
    /// Of two sectors with `trim`, the later one gives way.
    fn sectors_to_give_way_to(&self, draft: usize) -> Result<Vec<usize>, BudgetExceeded> {
        let has_priority = |other: usize| other < draft || (other > draft && !has_trim(self.drafts, other));
        let mut found = Vec::new();
        for other in self.overlap_candidates(draft, self.height_bounds[draft], has_priority)? {
            let [smaller, larger] =
                if self.sizes[draft] < self.sizes[other] { [draft, other] } else { [other, draft] };
            let common = self.intersection(smaller, larger)?;
            let [extent, other_extent] = [draft, other].map(|draft| &self.nesting.style(draft).known_extent);
            if common.sticks_out
                && extent.shares_height(other_extent, &common.corners, self.context.tolerance)
            {
                found.push(other);
            }
        }
        Ok(found)
    }
}

/// One sector, and the `others` that it gives way to.
struct Trimming<'a, 'b> {
    context: &'b Context<'a>,
    drafts: &'b Drafts<'a>,
    outlines: &'b Outlines,
    draft: usize,
    others: Vec<usize>,
}

impl<'a> Trimming<'a, '_> {
    fn new_sides(&self) -> Result<Vec<Side<'a>>, BudgetExceeded> {
        let own_edges = self.outlines.edges(self.draft);
        let mut seen: HashSet<_> = own_edges.iter().map(Edge::undirected).collect();
        let mut kept = Vec::new();
        for &edge in own_edges {
            if !self.is_taken(edge)? {
                kept.push(edge);
            }
        }
        for &other in &self.others {
            let near = self.outlines.bvhs[other].intersecting(self.outlines.bounds(self.draft));
            let mut near: Vec<usize> = near.collect();
            near.sort_unstable();
            for edge in near.into_iter().rev().map(|index| self.outlines.edges(other)[index].reversed()) {
                if self.is_on_outline(edge)
                    && seen.insert(edge.undirected())
                    && self.outlines.encloses(self.context, self.draft, edge, |_| true)?
                    && !self.is_taken(edge)?
                {
                    kept.push(edge);
                }
            }
        }
        let mut sides = self.join_into_sides(&kept);
        if sides.is_empty() {
            // A side of zero length lets the next pass report that nothing is left.
            let first = self.drafts.sides_of(self.draft)[0];
            sides.push(Side { curve: Curve::arc(first.curve.a, first.curve.a, 0.0), ..first });
        }
        Ok(sides)
    }

    /// Returns whether the area on an edge's left is inside the outline of one of the other sectors. Their holes count
    /// as inside, because those are solid pillars.
    fn is_taken(&self, edge: Edge) -> Result<bool, BudgetExceeded> {
        let Self { context, outlines, .. } = *self;
        for &other in &self.others {
            context.budget.spend(2)?;
            let is_inside = match outlines.edges_along(other, edge).find(|&same| self.is_on_outline(same)) {
                Some(same) => same.ends() == edge.ends(),
                None => outlines.encloses(context, other, edge, |edge| self.is_on_outline(edge))?,
            };
            if is_inside {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_on_outline(&self, edge: Edge) -> bool {
        self.drafts.sides[edge.source as usize].ring == 0
    }

    /// Joins each run of edges that came from one written wall into a side. A hole that has lost any edge becomes a part
    /// of the outline.
    fn join_into_sides(&self, edges: &[Edge]) -> Vec<Side<'a>> {
        let Self { drafts, outlines, draft, .. } = *self;
        let kept: HashSet<_> = edges.iter().map(Edge::ends).collect();
        let lost = outlines.edges(draft).iter().filter(|edge| !kept.contains(&edge.ends()));
        let cut_rings: HashSet<u32> = lost.map(|edge| drafts.sides[edge.source as usize].ring).collect();
        let outline = WallOrigin { corner: None, ..drafts.sides_of(draft)[0].origin };
        let side_of = |run: &[Edge]| {
            let written = drafts.sides[run[0].source as usize];
            let curves = || run.iter().map(|&edge| outlines.mesh.curve(edge));
            let degrees = curves().map(|curve| curve.sweep_angle().to_degrees()).sum();
            let [first, last] =
                [run[0].from, run[run.len() - 1].to].map(|vertex| outlines.mesh.points[vertex as usize]);
            let curve = Curve::arc(first, last, degrees);
            if written.draft != draft {
                return Side { curve, draft, ring: 0, origin: outline, keys: None };
            }
            Side { curve, ring: if cut_rings.contains(&written.ring) { 0 } else { written.ring }, ..written }
        };
        let mut sides: Vec<Side> =
            edges.chunk_by(|a, b| a.source == b.source && a.to == b.from).map(side_of).collect();
        sides.sort_by_key(|side| side.ring);
        sides
    }
}
