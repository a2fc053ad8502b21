//! Welds the outlines of all the sectors into one mesh, and answers geometric queries about each sector.

use std::ops::Range;

use super::drafts::Drafts;
use super::outline_checks::check_outline;
use crate::geometry::{Bounds, BudgetExceeded, Bvh, Curve, Edge, Mesh, Point, signed_area};
use crate::map::compile::context::Context;

/// The welded edges of every sector and slab. Its methods take the number of a shape, which for a sector is its draft.
pub struct Outlines {
    /// The mesh of all the edges. Each edge's `source` is the index in [`Drafts::sides`] of the written
    /// wall that it is a part of.
    pub mesh: Mesh,
    /// Each sector's range in the mesh's edges.
    edge_ranges: Vec<Range<usize>>,
    /// For each sector, a bounding volume hierarchy whose items are indices into [`Self::edges`].
    pub bvhs: Vec<Bvh>,
    /// Each sector's area, or `None` if its outline or one of its holes is invalid.
    pub areas: Vec<Option<f64>>,
}

impl Outlines {
    /// Welds the walls of all the sectors, and reports the sectors that do not enclose a proper area.
    pub fn weld(context: &Context, drafts: &Drafts) -> Result<Self, BudgetExceeded> {
        let mesh =
            Mesh::weld(drafts.sides.iter().map(|side| side.curve), context.tolerance, &context.budget)?;
        let mut outlines = Self { mesh, edge_ranges: Vec::new(), bvhs: Vec::new(), areas: Vec::new() };
        outlines.rebuild_indices(drafts);
        for draft in 0..drafts.side_ranges.len() {
            let is_valid = check_outline(context, drafts, &outlines, draft)?;
            let area = signed_area(outlines.curves(draft));
            outlines.areas.push(is_valid.then_some(area));
        }
        Ok(outlines)
    }

    /// Splits every edge that passes through one of the points.
    pub fn split_at(
        &mut self,
        context: &Context,
        drafts: &Drafts,
        points: &[Point],
    ) -> Result<(), BudgetExceeded> {
        if !points.is_empty() {
            self.mesh.split_at(points, &context.budget)?;
            self.rebuild_indices(drafts);
        }
        Ok(())
    }

    /// Splits edges wherever one of those that `is_chosen` accepts crosses any other.
    pub fn split_at_crossings(
        &mut self,
        context: &Context,
        drafts: &Drafts,
        is_chosen: impl Fn(&Edge) -> bool,
    ) -> Result<(), BudgetExceeded> {
        self.mesh.split_at_crossings(is_chosen, &context.budget)?;
        self.rebuild_indices(drafts);
        Ok(())
    }

    /// Recomputes each sector's range of edges and its BVH, after the mesh has changed.
    fn rebuild_indices(&mut self, drafts: &Drafts) {
        let range = |sides: &Range<usize>| self.first_edge(sides.start)..self.first_edge(sides.end);
        self.edge_ranges = drafts.side_ranges.iter().map(range).collect();
        self.bvhs = (0..self.edge_ranges.len()).map(|draft| self.mesh.index(self.edges(draft))).collect();
    }

    /// Returns the edges of a sector's outline and holes, in order.
    pub fn edges(&self, draft: usize) -> &[Edge] {
        &self.mesh.edges[self.edge_ranges[draft].clone()]
    }

    /// Yields the edges of a shape that join the same two vertices as another edge, in either direction.
    pub fn edges_along(&self, shape: usize, edge: Edge) -> impl Iterator<Item = Edge> {
        let near = self.bvhs[shape].intersecting(Bounds::at(self.mesh.points[edge.from as usize]));
        near.map(move |item| self.edges(shape)[item]).filter(move |own| own.undirected() == edge.undirected())
    }

    /// Returns the edges of all the sectors, without those of slabs.
    pub fn sector_edges(&self, drafts: &Drafts) -> &[Edge] {
        &self.mesh.edges[..self.first_edge(drafts.sector_sides().len())]
    }

    pub fn edges_of_side(&self, side: usize) -> &[Edge] {
        &self.mesh.edges[self.first_edge(side)..self.first_edge(side + 1)]
    }

    /// Returns the index in the mesh at which the edges of a written wall begin.
    fn first_edge(&self, side: usize) -> usize {
        self.mesh.edges.partition_point(|edge| (edge.source as usize) < side)
    }

    /// Yields the shapes of a sector's edges.
    pub fn curves(&self, draft: usize) -> impl Iterator<Item = Curve> + Clone {
        self.edges(draft).iter().map(|&edge| self.mesh.curve(edge))
    }

    /// Returns a sector's bounding box.
    pub fn bounds(&self, draft: usize) -> Bounds {
        self.bvhs[draft].bounds()
    }

    /// Returns the winding number of a sector's edges around a point: 1 inside a valid sector, and 0 outside it.
    pub fn winding(&self, context: &Context, draft: usize, point: Point) -> Result<i32, BudgetExceeded> {
        self.filtered_winding(context, draft, point, |_| true)
    }

    /// Returns the winding number around a point of only those edges of a sector that `includes` accepts.
    pub fn filtered_winding(
        &self,
        context: &Context,
        draft: usize,
        point: Point,
        includes: impl Fn(Edge) -> bool,
    ) -> Result<i32, BudgetExceeded> {
        let mut tested = 0;
        let winding = self.bvhs[draft].winding(point, |item| {
            tested += 1;
            let edge = self.edges(draft)[item];
            // A curve of zero length adds nothing to the winding number.
            if includes(edge) { self.mesh.curve(edge) } else { Curve::arc(point, point, 0.0) }
        });
        context.budget.spend(tested / 4 + 1)?;
        Ok(winding)
    }

    /// Returns whether an edge that does not cross a shape's boundary, and is no part of it, lies inside the shape.
    /// `includes` chooses the shape's edges that count.
    pub fn encloses(
        &self,
        context: &Context,
        shape: usize,
        edge: Edge,
        includes: impl Fn(Edge) -> bool,
    ) -> Result<bool, BudgetExceeded> {
        let point = self.sample_point(edge, shape, context.tolerance);
        Ok(self.filtered_winding(context, shape, point, includes)? > 0)
    }

    /// Returns a point on an edge with which to test whether the edge lies inside a sector. This is the edge's
    /// midpoint, unless one of the sector's arcs touches the edge there, which would make the test ambiguous.
    pub fn sample_point(&self, edge: Edge, draft: usize, tolerance: f64) -> Point {
        /// The fractions of the edge to try. The later ones are irregular, so that arcs are unlikely to touch there.
        const FRACTIONS: [f64; 3] = [0.5, 0.21, 0.83];
        let is_clear = |&point: &Point| {
            let near = self.bvhs[draft]
                .intersecting(Bounds::at(point).expanded(tolerance))
                .map(|item| self.edges(draft)[item]);
            near.filter(|other| other.undirected() != edge.undirected())
                .all(|other| self.mesh.curve(other).distance(point) > tolerance)
        };
        let points = FRACTIONS.map(|fraction| self.mesh.curve(edge).at(fraction));
        points.into_iter().find(is_clear).unwrap_or(points[0])
    }
}
