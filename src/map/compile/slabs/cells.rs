//! Divides one sector, as seen from above, into the cells between the edges of its slabs.

use std::collections::HashSet;
use std::ops::Range;

use super::creases::Creases;
use super::solids::Solids;
use crate::geometry::{Bounds, BudgetExceeded, Bvh, Edge, HalfEdge, Point, Vector, WorkBudget, cycles};
use crate::map::compile::context::Context;
use crate::map::compile::sectors::wall_drafts::WallDrafts;

pub struct Cells {
    /// The edges of the sector's own walls, in order, and then the edges that run through its inside.
    pub edges: Vec<Edge>,
    pub all: Vec<Cell>,
}

/// One closed boundary of a cell. A cell with holes has several, which all find the same slabs in the same order.
pub struct Cell {
    /// The sides of edges that have the cell on their left.
    pub boundary: Vec<HalfEdge>,
    /// The slabs that cover the cell, in ascending order.
    pub slabs: Vec<usize>,
    /// The mean of points on the boundary. It need not be inside the cell, but is on the same side of every crease.
    pub centre: Point,
}

impl Cells {
    /// Finds the cells of the sector whose walls are the range `own` of all the walls.
    pub fn find(
        context: &Context,
        walls: &WallDrafts,
        solids: &Solids,
        creases: &Creases,
        own: Range<usize>,
    ) -> Result<Self, BudgetExceeded> {
        let mesh = &walls.outlines.mesh;
        let draft = walls.all[own.start].draft;
        let slabs = &solids.in_sector[draft];
        let mut edges: Vec<Edge> = walls.all[own.clone()].iter().map(|wall| wall.edge).collect();
        let inner_edges = inner_edges(context, walls, creases, slabs, draft, &edges)?;
        edges.extend(inner_edges);

        let slab_bvh = Bvh::new(slabs.iter().map(|&slab| solids.reaches[slab].0));
        let mut all = Vec::new();
        for boundary in cycles(mesh, &edges, |_| true) {
            let is_outside_sector = |half: &HalfEdge| half.edge() < own.len() && half.is_reversed();
            let boundary: Vec<HalfEdge> =
                boundary.into_iter().filter(|half| !is_outside_sector(half)).collect();
            let edge_of = |half: &HalfEdge| half.of(&edges);
            let length = |edge: &Edge| mesh.curve(*edge).length();
            let Some(longest) = boundary.iter().map(edge_of).max_by(|a, b| length(a).total_cmp(&length(b)))
            else {
                continue;
            };

            let near_edge = Bounds::at(mesh.curve(longest).at(0.5)).expanded(context.tolerance);
            let mut covering = Vec::new();
            for slab in slab_bvh.intersecting(near_edge).map(|item| slabs[item]) {
                if solids.reaches[slab].0.intersects(&near_edge)
                    && covers_left_of(context, walls, slab, longest)?
                {
                    covering.push(slab);
                }
            }
            covering.sort_unstable();
            context.budget.spend(WorkBudget::ALLOCATION_COST + covering.len())?;
            let points = boundary
                .iter()
                .map(|half| mesh.curve(edge_of(half)))
                .flat_map(|curve| [curve.a, curve.at(0.5)]);
            let centre = points.map(|point| point.coords).sum::<Vector>() / (2 * boundary.len()) as f64;
            all.push(Cell { boundary, slabs: covering, centre: centre.into() });
        }
        Ok(Self { edges, all })
    }
}

/// Returns the edges of slabs and creases that run through the inside of a sector, each of them once.
fn inner_edges(
    context: &Context,
    walls: &WallDrafts,
    creases: &Creases,
    slabs: &[usize],
    draft: usize,
    own_edges: &[Edge],
) -> Result<Vec<Edge>, BudgetExceeded> {
    /// An arc may touch a wall at one point, so a majority of three points decides whether an edge is inside.
    const FRACTIONS: [f64; 3] = [0.5, 0.21, 0.83];
    let outlines = walls.outlines;
    let mesh = &outlines.mesh;
    let own_bvh = mesh.index(own_edges);
    let bounds = own_bvh.bounds();
    let shapes = slabs.iter().map(|&slab| walls.drafts.shape_of_slab(slab));
    let of_slabs = shapes.clone().flat_map(|shape| {
        outlines.bvhs[shape].intersecting(bounds).map(move |item| outlines.edges(shape)[item])
    });
    let sources = shapes.chain([draft]).flat_map(|shape| &creases.of_shape[shape]);
    let of_creases = sources.flat_map(|&source| outlines.edges_of_side(source)).copied();

    let mut seen: HashSet<_> = own_edges.iter().map(Edge::undirected).collect();
    let mut found = Vec::new();
    for edge in of_slabs.chain(of_creases) {
        context.budget.spend(4)?;
        let curve = mesh.curve(edge);
        if !curve.bounds().intersects(&bounds) || !seen.insert(edge.undirected()) {
            continue;
        }
        let mut tested = 0;
        let mut is_inside = |fraction: f64| {
            let own_curve = |item: usize| {
                tested += 1;
                mesh.curve(own_edges[item])
            };
            own_bvh.winding(curve.at(fraction), own_curve) > 0
        };
        if FRACTIONS.into_iter().filter(|&fraction| is_inside(fraction)).count() >= 2 {
            found.push(edge);
        }
        context.budget.spend(tested / 4)?;
    }
    Ok(found)
}

/// Returns whether a slab covers the area just to the left of an edge.
fn covers_left_of(
    context: &Context,
    walls: &WallDrafts,
    slab: usize,
    edge: Edge,
) -> Result<bool, BudgetExceeded> {
    let outlines = walls.outlines;
    let shape = walls.drafts.shape_of_slab(slab);
    // A hole that runs along the outline has the same edge the other way, and the two cancel.
    let turns: Vec<i32> = outlines
        .edges_along(shape, edge)
        .map(|same| if same.ends() == edge.ends() { 1 } else { -1 })
        .collect();
    if turns.is_empty() {
        outlines.encloses(context, shape, edge, |_| true)
    } else {
        Ok(turns.iter().sum::<i32>() > 0)
    }
}
