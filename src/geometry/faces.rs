//! Finds the faces of a planar graph: the regions into which a set of edges divides the plane.

use super::{Bounds, BudgetExceeded, Bvh, Edge, Mesh, WorkBudget, degrees_of, signed_area};

/// One side of an edge. Half-edge `2 * i` is the left side of edge `i`, and `2 * i + 1` is its right side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HalfEdge(pub usize);

impl HalfEdge {
    pub fn edge(self) -> usize {
        self.0 / 2
    }

    pub fn is_reversed(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn twin(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// Returns the edge, directed so that this side is on its left.
    pub fn of(self, edges: &[Edge]) -> Edge {
        if self.is_reversed() { edges[self.edge()].reversed() } else { edges[self.edge()] }
    }
}

/// A bounded region of the plane. The region lies on the left of its outline and of each hole's loop.
#[derive(Debug)]
pub struct Face {
    pub outline: Vec<HalfEdge>,
    pub holes: Vec<Vec<HalfEdge>>,
}

/// Returns the bounded faces between `edges`, which must be straight and distinct, and meet only at their
/// ends. An edge with the same face on both sides is left out of every loop.
pub fn faces(mesh: &Mesh, edges: &[Edge], budget: &WorkBudget) -> Result<Vec<Face>, BudgetExceeded> {
    let mut cycle_of = vec![0; edges.len() * 2];
    for (index, cycle) in cycles(mesh, edges, |_| true).iter().enumerate() {
        for half in cycle {
            cycle_of[half.0] = index;
        }
    }
    let segment = |half: &HalfEdge| mesh.curve(half.of(edges));
    let area = |cycle: &[HalfEdge]| signed_area(cycle.iter().map(segment));
    let (outlines, holes): (Vec<_>, Vec<_>) =
        cycles(mesh, edges, |half| cycle_of[half.0] != cycle_of[half.twin().0])
            .into_iter()
            .partition(|cycle| area(cycle) > 0.0);

    let areas: Vec<f64> = outlines.iter().map(|outline| area(outline)).collect();
    let trees: Vec<Bvh> =
        outlines.iter().map(|outline| Bvh::new(outline.iter().map(|half| segment(half).bounds()))).collect();
    let index = Bvh::new(trees.iter().map(Bvh::bounds));
    let mut faces: Vec<Face> = outlines.into_iter().map(|outline| Face { outline, holes: vec![] }).collect();
    for hole in holes {
        let corner = segment(&hole[0]).a;
        let mut smallest: Option<usize> = None;
        for face in index.intersecting(Bounds::at(corner)) {
            budget.spend(4)?;
            let side = |item: usize| segment(&faces[face].outline[item]);
            // Each hole belongs to the smallest face around it. A face that has the hole's corner on its
            // outline lies inside the hole, so it is skipped.
            let touches = || trees[face].intersecting(Bounds::at(corner)).any(|i| side(i).a == corner);
            if smallest.is_none_or(|best| areas[face] < areas[best])
                && trees[face].winding(corner, side) > 0
                && !touches()
            {
                smallest = Some(face);
            }
        }
        if let Some(face) = smallest {
            faces[face].holes.push(hole);
        }
    }
    Ok(faces)
}

/// Links the half-edges that pass `keep` into closed loops, by turning as far left as possible at each
/// vertex. Each loop has one face on its left. The edges may be arcs, and must meet only at their ends.
pub fn cycles(mesh: &Mesh, edges: &[Edge], keep: impl Fn(HalfEdge) -> bool) -> Vec<Vec<HalfEdge>> {
    let kept = || (0..edges.len() * 2).map(HalfEdge).filter(|&half| keep(half));
    let mut outgoing: Vec<(u32, HalfEdge)> = kept().map(|half| (half.of(edges).from, half)).collect();
    outgoing.sort_by_key(|&(vertex, _)| vertex);
    let mut next = vec![None; edges.len() * 2];
    for fan in outgoing.chunk_by_mut(|a, b| a.0 == b.0) {
        // Two arcs can leave a vertex in the same direction, so the edges are compared a little way along.
        let curve_of = |half: HalfEdge| mesh.curve(half.of(edges));
        let distance =
            fan.iter().map(|&(_, half)| curve_of(half).length()).fold(f64::INFINITY, f64::min) / 2.0;
        let angle_of = |half: HalfEdge| {
            let curve = curve_of(half);
            let ahead = if curve.is_straight() { curve.b } else { curve.at(distance / curve.length()) };
            degrees_of(ahead - curve.a)
        };
        fan.sort_by(|a, b| angle_of(a.1).total_cmp(&angle_of(b.1)));
        for (index, (_, half)) in fan.iter().enumerate() {
            next[half.twin().0] = Some(fan[(index + fan.len() - 1) % fan.len()].1);
        }
    }
    let follow = |mut half: HalfEdge| {
        let mut cycle = Vec::new();
        while let Some(after) = next[half.0].take() {
            cycle.push(half);
            half = after;
        }
        cycle
    };
    kept().map(follow).filter(|cycle| !cycle.is_empty()).collect()
}
