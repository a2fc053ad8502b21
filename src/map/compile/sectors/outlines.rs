//! Welds all the outlines together, and finds those that enclose no proper area.

use std::collections::HashMap;
use std::ops::Range;

use super::drafts::{Draft, Drafts, Side};
use crate::geometry::{Bounds, BudgetExceeded, Bvh, Curve, Edge, Mesh, Point, signed_area};
use crate::map::compile::context::Context;
use crate::map::{Code, Problem, format_point};

/// The edges of every draft; each edge's `source` is its side.
pub struct Outlines {
    pub mesh: Mesh,
    ranges: Vec<Range<usize>>,
    pub trees: Vec<Bvh>,
    /// Nothing for a draft whose outline or holes are wrong.
    pub areas: Vec<Option<f64>>,
}

impl Outlines {
    pub fn weld(context: &Context, drafts: &Drafts) -> Result<Self, BudgetExceeded> {
        let mesh =
            Mesh::weld(drafts.sides.iter().map(|side| side.curve), context.tolerance, &context.budget)?;
        let mut outlines = Self { mesh, ranges: Vec::new(), trees: Vec::new(), areas: Vec::new() };
        outlines.index(drafts);
        for (index, draft) in drafts.sectors.iter().enumerate() {
            let fault = outlines.fault(context, drafts, index)?;
            let unread = |side: &Side| {
                let reading = &context.source.report;
                reading.has_placeholder_at(&side.origin.outline())
                    || reading.has_mistake_at(&side.origin.path().key("arc"))
            };
            let is_unread = draft.is_unreliable && drafts.sides[draft.sides.clone()].iter().any(unread);
            let area = signed_area(outlines.curves(index));
            outlines.areas.push((fault.is_none() && !is_unread).then_some(area));
            fault.filter(|_| !is_unread).into_iter().for_each(|problem| context.report(problem));
        }
        Ok(outlines)
    }

    pub fn split_at(
        &mut self,
        context: &Context,
        drafts: &Drafts,
        points: &[Point],
    ) -> Result<(), BudgetExceeded> {
        if !points.is_empty() {
            self.mesh.split_at(points, &context.budget)?;
            self.index(drafts);
        }
        Ok(())
    }

    fn index(&mut self, drafts: &Drafts) {
        let range = |draft: &Draft| self.first_edge(draft.sides.start)..self.first_edge(draft.sides.end);
        self.ranges = drafts.sectors.iter().map(range).collect();
        self.trees = (0..self.ranges.len()).map(|draft| self.mesh.index(self.edges(draft))).collect();
    }

    pub fn edges(&self, draft: usize) -> &[Edge] {
        &self.mesh.edges[self.ranges[draft].clone()]
    }

    pub fn edges_of_side(&self, side: usize) -> &[Edge] {
        &self.mesh.edges[self.first_edge(side)..self.first_edge(side + 1)]
    }

    fn first_edge(&self, side: usize) -> usize {
        self.mesh.edges.partition_point(|edge| (edge.source as usize) < side)
    }

    pub fn curves(&self, draft: usize) -> impl Iterator<Item = Curve> + Clone {
        self.edges(draft).iter().map(|&edge| self.mesh.curve(edge))
    }

    /// 1 inside a sound draft, and 0 outside it.
    pub fn winding(&self, context: &Context, draft: usize, point: Point) -> Result<i32, BudgetExceeded> {
        self.winding_of(context, draft, point, |_| true)
    }

    /// Counting only some of its edges.
    pub fn winding_of(
        &self,
        context: &Context,
        draft: usize,
        point: Point,
        counts: impl Fn(Edge) -> bool,
    ) -> Result<i32, BudgetExceeded> {
        let mut tested = 0;
        let winding = self.trees[draft].winding(point, |item| {
            tested += 1;
            let edge = self.edges(draft)[item];
            if counts(edge) { self.mesh.curve(edge) } else { Curve::arc(point, point, 0.0) }
        });
        context.budget.spend(tested / 4 + 1).map(|()| winding)
    }

    /// A point of an edge by which to tell whether it lies in a draft: its middle, unless an arc touches there.
    pub fn witness(&self, edge: Edge, draft: usize, tolerance: f64) -> Point {
        let is_clear = |&point: &Point| {
            let near = self.trees[draft]
                .intersecting(Bounds::at(point).expanded(tolerance))
                .map(|item| self.edges(draft)[item]);
            near.filter(|other| other.undirected() != edge.undirected())
                .all(|other| self.mesh.curve(other).distance(point) > tolerance)
        };
        let points = [0.5, 0.21, 0.83].map(|fraction| self.mesh.curve(edge).at(fraction));
        points.into_iter().find(is_clear).unwrap_or(points[0])
    }

    /// The first thing that is wrong with a draft's outline and holes.
    fn fault(
        &self,
        context: &Context,
        drafts: &Drafts,
        index: usize,
    ) -> Result<Option<Problem>, BudgetExceeded> {
        let draft = &drafts.sectors[index];
        let edges = self.edges(index);
        let side = |edge: &Edge| &drafts.sides[edge.source as usize];
        let crosses = |edge: &Edge, other_ring: u32, point: Point| {
            let id = &draft.id;
            let place = format_point(point);
            let (code, message, help) = match side(edge).ring {
                ring if ring == other_ring => {
                    let message = format!("an outline of {id:?} crosses itself at {place}");
                    let has_arc =
                        drafts.sides[draft.sides.clone()].iter().any(|side| !side.curve.is_straight());
                    let help = if has_arc {
                        "a positive \"arc\" bulges to the right of the way to the next corner: change its sign, or flatten it"
                    } else {
                        "list the corners in the order of a walk round it"
                    };
                    (Code::SelfCrossing, message, help)
                }
                _ if other_ring == 0 => {
                    let message = format!("a hole is not inside {id:?} at {place}");
                    (Code::HoleOutside, message, "move it inside the outline, and clear of the other holes")
                }
                _ => (Code::Overlap, format!("two holes of {id:?} overlap at {place}"), "draw them as one"),
            };
            let origin = side(edge).origin;
            Problem::new(
                code,
                if code == Code::SelfCrossing { origin.path() } else { origin.outline() },
                message,
                help,
            )
            .at(point)
        };
        if let Some((first, second, point)) = self.mesh.crossings(edges, &context.budget)?.first() {
            return Ok(Some(crosses(second, side(first).ring, *point)));
        }

        // Walls can also cross at a shared corner. Then some place is wound round twice, or backwards.
        let mut visits: HashMap<u32, (u32, bool)> = HashMap::new();
        for edge in edges {
            let ring = side(edge).ring;
            visits.entry(edge.from).and_modify(|first| first.1 = true).or_insert((ring, false));
        }
        let rings = || edges.chunk_by(|a, b| side(a).ring == side(b).ring);
        for ring in rings() {
            let first_of_hole = |edge: &Edge| *edge == ring[0] && side(edge).ring > 0;
            for edge in ring.iter().filter(|edge| visits[&edge.from].1 || first_of_hole(edge)) {
                let curve = self.mesh.curve(*edge);
                let point = self.witness(*edge, index, context.tolerance);
                for offset in [1.0, -1.0].map(|sign| curve.normal_at(point) * sign * context.tolerance / 8.0)
                {
                    if !(0..=1).contains(&self.winding(context, index, point + offset)?) {
                        let other_ring =
                            Some(visits[&edge.from]).filter(|visit| visit.1).map_or(0, |visit| visit.0);
                        return Ok(Some(crosses(edge, other_ring, curve.a)));
                    }
                }
            }
        }

        let area = |edges: &[Edge]| signed_area(edges.iter().map(|&edge| self.mesh.curve(edge)));
        let least = context.tolerance * context.tolerance / 8.0;
        let mut sound = rings().filter(|ring| area(ring).abs() > least).map(|ring| side(&ring[0]).ring);
        let mut written =
            drafts.sides[draft.sides.clone()].chunk_by(|a, b| a.ring == b.ring).map(|ring| &ring[0]);
        let flat = written.find(|first| sound.next() != Some(first.ring));
        let flat = flat.or((area(edges) <= least).then(|| &drafts.sides[draft.sides.start]));
        Ok(flat.map(|side| {
            let what = if side.ring == 0 { "" } else { "a hole of " };
            let help = "it needs three corners that are not in one line, or an arc, or a radius";
            Problem::new(
                Code::NoArea,
                side.origin.outline(),
                format!("{what}{:?} has no area", draft.id),
                help,
            )
            .at(side.curve.a)
        }))
    }
}
