//! Welding: turns separate segments and arcs into edges between shared vertices.
//!
//! After welding, curves that run along each other have the same pairs of vertices where they overlap. Later
//! stages can then compare vertex indices, and need no tolerance.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::{Bounds, BudgetExceeded, Bvh, Curve, Point, WorkBudget};

/// The maximum number of rounds of splitting. A split bends an edge slightly, which can bring the edge near
/// another vertex and call for another split.
const SPLIT_ROUNDS: usize = 4;

/// The cell size of the spatial hash of vertices, as a multiple of the tolerance. Cells are wide so that most
/// look-ups need only one.
const CELL_SIZE: f64 = 16.0;

/// A directed straight or curved edge. `from` and `to` are indices into [`Mesh::points`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    /// The index of the input curve that this edge is a part of.
    pub source: u32,
    curvature: f64,
}

impl Edge {
    pub fn ends(&self) -> (u32, u32) {
        (self.from, self.to)
    }

    /// Returns the edge's vertex indices in ascending order, which is the same for an edge and its reverse.
    pub fn undirected(&self) -> (u32, u32) {
        (self.from.min(self.to), self.from.max(self.to))
    }

    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, curvature: -self.curvature, ..self }
    }
}

/// A set of welded vertices and the edges between them.
#[derive(Debug)]
pub struct Mesh {
    pub points: Vec<Point>,
    /// The edges, in the order of the input curves that they came from.
    pub edges: Vec<Edge>,
    tolerance: f64,
    /// A spatial hash: the indices of the vertices in each grid cell.
    cells: HashMap<[i64; 2], SmallVec<[u32; 2]>>,
}

impl Mesh {
    /// Builds a mesh by joining each curve's ends to any end or curve within `tolerance`. When two ends
    /// merge, the earlier one keeps its position.
    pub fn weld(
        segments: impl IntoIterator<Item = impl Into<Curve>>,
        tolerance: f64,
        budget: &WorkBudget,
    ) -> Result<Self, BudgetExceeded> {
        let mut mesh = Self { points: Vec::new(), edges: Vec::new(), tolerance, cells: HashMap::new() };
        mesh.add(segments, 0, budget)?;
        Ok(mesh)
    }

    /// Welds more curves into the mesh. Their edges' sources count up from `first_source`.
    pub fn add(
        &mut self,
        curves: impl IntoIterator<Item = impl Into<Curve>>,
        first_source: u32,
        budget: &WorkBudget,
    ) -> Result<(), BudgetExceeded> {
        for (source, whole) in (first_source..).zip(curves) {
            let whole: Curve = whole.into();
            let is_flat = whole.bulge().abs() < self.tolerance / 16.0;
            let whole = if is_flat { whole.chord().into() } else { whole };
            for part in whole.parts(90.0) {
                let from = self.find_or_add_point(part.a);
                let to = self.find_or_add_point(part.b);
                if from != to {
                    self.edges.push(Edge { from, to, source, curvature: whole.curvature() });
                }
            }
        }
        self.split_edges(budget)
    }

    pub fn curve(&self, edge: Edge) -> Curve {
        Curve::with_curvature(self.points[edge.from as usize], self.points[edge.to as usize], edge.curvature)
    }

    /// Splits every edge that passes through one of the points.
    pub fn split_at(&mut self, points: &[Point], budget: &WorkBudget) -> Result<(), BudgetExceeded> {
        if points.is_empty() {
            return Ok(());
        }
        for &point in points {
            self.find_or_add_point(point);
        }
        self.split_edges(budget)
    }

    /// Builds a bounding volume hierarchy over the given edges.
    pub fn index(&self, edges: &[Edge]) -> Bvh {
        Bvh::new(edges.iter().map(|&edge| self.curve(edge).bounds()))
    }

    /// Returns every crossing among `edges`: the earlier edge, the later edge, and the point where they
    /// cross.
    pub fn crossings(
        &self,
        edges: &[Edge],
        budget: &WorkBudget,
    ) -> Result<Vec<(Edge, Edge, Point)>, BudgetExceeded> {
        self.crossings_of_first(edges.len(), edges, budget)
    }

    /// Splits edges wherever one of those that `is_chosen` accepts crosses any other.
    pub fn split_at_crossings(
        &mut self,
        is_chosen: impl Fn(&Edge) -> bool,
        budget: &WorkBudget,
    ) -> Result<(), BudgetExceeded> {
        // A split moves an edge by up to the tolerance, which can make it cross another.
        for _ in 0..SPLIT_ROUNDS {
            let (mut edges, others): (Vec<Edge>, Vec<Edge>) =
                self.edges.iter().partition(|edge| is_chosen(edge));
            // Many stacked shapes may share an edge, which needs to be tested only once.
            edges.sort_by_key(Edge::undirected);
            edges.dedup_by_key(|edge| edge.undirected());
            let chosen = edges.len();
            edges.extend(others);
            let points: Vec<Point> =
                self.crossings_of_first(chosen, &edges, budget)?.iter().map(|crossing| crossing.2).collect();
            if points.is_empty() {
                break;
            }
            self.split_at(&points, budget)?;
        }
        Ok(())
    }

    /// Works like [`crossings`](Self::crossings), but the earlier edge of each pair is among the first `count`.
    fn crossings_of_first(
        &self,
        count: usize,
        edges: &[Edge],
        budget: &WorkBudget,
    ) -> Result<Vec<(Edge, Edge, Point)>, BudgetExceeded> {
        let tree = self.index(edges);
        let mut found = Vec::new();
        for (index, &edge) in edges[..count].iter().enumerate() {
            let curve = self.curve(edge);
            for other in tree.near(curve, self.tolerance).filter(|&other| other > index) {
                budget.spend(2)?;
                for point in curve.crossings(&self.curve(edges[other]), self.tolerance) {
                    budget.spend(2 * WorkBudget::ALLOCATION_COST)?;
                    found.push((edge, edges[other], point));
                }
            }
        }
        Ok(found)
    }

    /// Returns the index of the earliest vertex within the tolerance of `point`. Adds a vertex if there is
    /// none.
    fn find_or_add_point(&mut self, point: Point) -> u32 {
        // The offset of about half a cell keeps round coordinates away from the cell borders.
        let cell = |value: f64| (value / (self.tolerance * CELL_SIZE) + 0.53).floor() as i64;
        let around = |value: f64| cell(value - self.tolerance)..=cell(value + self.tolerance);
        let welded = around(point.x)
            .flat_map(|x| around(point.y).map(move |y| [x, y]))
            .filter_map(|key| self.cells.get(&key))
            .flatten()
            .filter(|&&existing| (self.points[existing as usize] - point).norm() <= self.tolerance)
            .min();
        if let Some(&existing) = welded {
            return existing;
        }
        let new = self.points.len() as u32;
        self.cells.entry([cell(point.x), cell(point.y)]).or_default().push(new);
        self.points.push(point);
        new
    }

    fn split_edges(&mut self, budget: &WorkBudget) -> Result<(), BudgetExceeded> {
        self.split_at_points(budget)?;
        for _ in 0..SPLIT_ROUNDS {
            if !self.disambiguate_arcs() {
                break;
            }
            self.split_at_points(budget)?;
        }
        Ok(())
    }

    /// Ensures that a pair of vertices identifies only one curve. An edge takes the curvature of the first
    /// edge between the same vertices if it runs within the tolerance of that edge. Otherwise the pair is
    /// told apart by a new vertex at the midpoint of an arc.
    ///
    /// Returns whether any vertices were added, in which case the edges must be split again.
    fn disambiguate_arcs(&mut self) -> bool {
        let arcs = self.edges.iter().filter(|edge| edge.curvature != 0.0);
        let mut first_edges: HashMap<_, Option<Edge>> = arcs.map(|edge| (edge.undirected(), None)).collect();
        let old_point_count = self.points.len();
        for index in 0..self.edges.len() {
            let edge = self.edges[index];
            let Some(&mut first) =
                first_edges.get_mut(&edge.undirected()).map(|first| first.get_or_insert(edge))
            else {
                continue;
            };
            let first = if first.from == edge.from { first } else { first.reversed() };
            if (self.curve(first).bulge() - self.curve(edge).bulge()).abs() <= self.tolerance {
                self.edges[index].curvature = first.curvature;
            } else {
                self.find_or_add_point(self.curve(if edge.curvature == 0.0 { first } else { edge }).at(0.5));
            }
        }
        self.points.len() > old_point_count
    }

    /// Splits each edge at all the vertices that lie on it.
    fn split_at_points(&mut self, budget: &WorkBudget) -> Result<(), BudgetExceeded> {
        let tree = Bvh::new(self.points.iter().map(|&point| Bounds::at(point)));
        let mut edges = Vec::with_capacity(self.edges.len());
        let mut pending = Vec::new();
        for &whole in &self.edges {
            pending.push((whole, 0));
            while let Some((edge, round)) = pending.pop() {
                let splits =
                    if round < SPLIT_ROUNDS { self.points_on(edge, &tree, budget)? } else { Vec::new() };
                if splits.is_empty() {
                    edges.push(edge);
                    continue;
                }
                budget.spend(splits.len() * WorkBudget::ALLOCATION_COST)?;
                let mut to = edge.to;
                for from in splits.into_iter().rev().chain([edge.from]) {
                    pending.push((Edge { from, to, ..edge }, round + 1));
                    to = from;
                }
            }
        }
        self.edges = edges;
        Ok(())
    }

    /// Returns the vertices that lie on an edge between its ends, in order. An edge and its reverse get the
    /// same vertices.
    fn points_on(&self, edge: Edge, tree: &Bvh, budget: &WorkBudget) -> Result<Vec<u32>, BudgetExceeded> {
        let (from, to) = edge.undirected();
        let curve = self.curve(if from == edge.from { edge } else { edge.reversed() });
        let mut splits = Vec::new();
        for index in tree.near(curve, self.tolerance) {
            budget.spend(1)?;
            let fraction = curve.fraction_at(self.points[index]);
            let is_interior = fraction > 0.0 && fraction < 1.0 && ![from, to].contains(&(index as u32));
            if is_interior && (curve.at(fraction) - self.points[index]).norm() <= self.tolerance {
                splits.push((fraction, index as u32));
            }
        }
        splits.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        if from != edge.from {
            splits.reverse();
        }
        Ok(splits.into_iter().map(|split| split.1).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Segment;

    #[test]
    fn a_short_wall_along_a_long_one_shares_its_points() {
        let line = |a: [f64; 2], b: [f64; 2]| Segment::new(a.into(), b.into());
        let walls = [line([0.0, 0.0], [8.0, 0.0]), line([5.0, 0.0009], [2.0, -0.0009])];
        let mesh = Mesh::weld(walls, 0.001, &WorkBudget::new()).unwrap();
        let ends: Vec<_> = mesh.edges.iter().map(Edge::ends).collect();
        assert_eq!(ends, [(0, 3), (3, 2), (2, 1), (2, 3)]);
    }
}
