//! Welding: turns loose lines and arcs into edges between shared points.
//!
//! Afterwards two that run along each other are made of the same pairs of points there, so
//! everything that follows compares integers and needs no tolerance.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::{Bounds, BudgetExceeded, Bvh, Curve, Point, WorkBudget};

/// Splitting bends an edge a little, which can bring it near another point. This many rounds settle that.
const SPLIT_ROUNDS: usize = 4;

/// The side of a cell of the welding grid, in tolerances: wide, so that most look-ups need one cell.
const CELL_SIDE: f64 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    /// Which of the welded segments this is a piece of.
    pub source: u32,
    curvature: f64,
}

impl Edge {
    pub fn ends(&self) -> (u32, u32) {
        (self.from, self.to)
    }

    /// The same for an edge and its reverse.
    pub fn undirected(&self) -> (u32, u32) {
        (self.from.min(self.to), self.from.max(self.to))
    }

    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, curvature: -self.curvature, ..self }
    }
}

#[derive(Debug)]
pub struct Mesh {
    pub points: Vec<Point>,
    /// In the order of the segments that they came from.
    pub edges: Vec<Edge>,
    tolerance: f64,
    cells: HashMap<[i64; 2], SmallVec<[u32; 2]>>,
}

impl Mesh {
    /// Joins ends that are within `tolerance` of each other or of another segment. The first of two stays put.
    pub fn weld(
        segments: impl IntoIterator<Item = impl Into<Curve>>,
        tolerance: f64,
        work: &WorkBudget,
    ) -> Result<Self, BudgetExceeded> {
        let mut mesh = Self { points: Vec::new(), edges: Vec::new(), tolerance, cells: HashMap::new() };
        for (source, whole) in (0..).zip(segments) {
            let whole: Curve = whole.into();
            let is_flat = whole.bulge().abs() < tolerance / 16.0;
            let whole = if is_flat { whole.chord().into() } else { whole };
            for part in whole.parts(90.0) {
                let (from, to) = (mesh.point_at(part.a), mesh.point_at(part.b));
                if from != to {
                    mesh.edges.push(Edge { from, to, source, curvature: whole.curvature() });
                }
            }
        }
        mesh.split_edges(work)?;
        Ok(mesh)
    }

    pub fn curve(&self, edge: Edge) -> Curve {
        Curve::with_curvature(self.points[edge.from as usize], self.points[edge.to as usize], edge.curvature)
    }

    /// Splits every edge that passes through one of the points.
    pub fn split_at(&mut self, points: &[Point], work: &WorkBudget) -> Result<(), BudgetExceeded> {
        if points.is_empty() {
            return Ok(());
        }
        for &point in points {
            self.point_at(point);
        }
        self.split_edges(work)
    }

    /// A tree over some of the edges.
    pub fn index(&self, edges: &[Edge]) -> Bvh {
        Bvh::new(edges.iter().map(|&edge| self.curve(edge).bounds()))
    }

    /// Each pair among `edges` that cross, the earlier first, and where.
    pub fn crossings(
        &self,
        edges: &[Edge],
        work: &WorkBudget,
    ) -> Result<Vec<(Edge, Edge, Point)>, BudgetExceeded> {
        let tree = self.index(edges);
        let mut found = Vec::new();
        for (index, &edge) in edges.iter().enumerate() {
            let curve = self.curve(edge);
            for other in tree.near(curve, self.tolerance).filter(|&other| other > index) {
                work.spend(2)?;
                for point in curve.crossings(&self.curve(edges[other]), self.tolerance) {
                    work.spend(2 * WorkBudget::ALLOCATION_COST)?;
                    found.push((edge, edges[other], point));
                }
            }
        }
        Ok(found)
    }

    fn point_at(&mut self, point: Point) -> u32 {
        // The half keeps round coordinates away from the cells' borders.
        let cell = |value: f64| (value / (self.tolerance * CELL_SIDE) + 0.53).floor() as i64;
        let around = |value: f64| cell(value - self.tolerance)..=cell(value + self.tolerance);
        let welded = around(point.x)
            .flat_map(|x| around(point.y).map(move |y| [x, y]))
            .filter_map(|key| self.cells.get(&key))
            .flatten()
            .filter(|&&known| (self.points[known as usize] - point).norm() <= self.tolerance)
            .min();
        if let Some(&known) = welded {
            return known;
        }
        let new = self.points.len() as u32;
        self.cells.entry([cell(point.x), cell(point.y)]).or_default().push(new);
        self.points.push(point);
        new
    }

    fn split_edges(&mut self, work: &WorkBudget) -> Result<(), BudgetExceeded> {
        self.split_at_points(work)?;
        for _ in 0..SPLIT_ROUNDS {
            if !self.tell_arcs_apart() {
                break;
            }
            self.split_at_points(work)?;
        }
        Ok(())
    }

    /// Two ends must name one shape. Edges between the same points take the shape of the first if they run within the
    /// tolerance of it; the others get a point in their middle, and then this returns true.
    fn tell_arcs_apart(&mut self) -> bool {
        let arcs = self.edges.iter().filter(|edge| edge.curvature != 0.0);
        let mut firsts: HashMap<_, Option<Edge>> = arcs.map(|edge| (edge.undirected(), None)).collect();
        let points = self.points.len();
        for index in 0..self.edges.len() {
            let edge = self.edges[index];
            let Some(&mut first) = firsts.get_mut(&edge.undirected()).map(|first| first.get_or_insert(edge))
            else {
                continue;
            };
            let first = if first.from == edge.from { first } else { first.reversed() };
            if (self.curve(first).bulge() - self.curve(edge).bulge()).abs() <= self.tolerance {
                self.edges[index].curvature = first.curvature;
            } else {
                self.point_at(self.curve(if edge.curvature == 0.0 { first } else { edge }).at(0.5));
            }
        }
        self.points.len() > points
    }

    fn split_at_points(&mut self, work: &WorkBudget) -> Result<(), BudgetExceeded> {
        let tree = Bvh::new(self.points.iter().map(|&point| Bounds::at(point)));
        let mut edges = Vec::with_capacity(self.edges.len());
        let mut pending = Vec::new();
        for &whole in &self.edges {
            pending.push((whole, 0));
            while let Some((edge, round)) = pending.pop() {
                let stops =
                    if round < SPLIT_ROUNDS { self.points_on(edge, &tree, work)? } else { Vec::new() };
                if stops.is_empty() {
                    edges.push(edge);
                    continue;
                }
                work.spend(stops.len() * WorkBudget::ALLOCATION_COST)?;
                let mut to = edge.to;
                for from in stops.into_iter().rev().chain([edge.from]) {
                    pending.push((Edge { from, to, ..edge }, round + 1));
                    to = from;
                }
            }
        }
        self.edges = edges;
        Ok(())
    }

    /// The points that lie on an edge, in order. An edge and its reverse get the same ones.
    fn points_on(&self, edge: Edge, tree: &Bvh, work: &WorkBudget) -> Result<Vec<u32>, BudgetExceeded> {
        let (from, to) = edge.undirected();
        let curve = self.curve(if from == edge.from { edge } else { edge.reversed() });
        let mut stops = Vec::new();
        for index in tree.near(curve, self.tolerance) {
            work.spend(1)?;
            let fraction = curve.fraction_at(self.points[index]);
            let between = fraction > 0.0 && fraction < 1.0 && ![from, to].contains(&(index as u32));
            if between && (curve.at(fraction) - self.points[index]).norm() <= self.tolerance {
                stops.push((fraction, index as u32));
            }
        }
        stops.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        if from != edge.from {
            stops.reverse();
        }
        Ok(stops.into_iter().map(|stop| stop.1).collect())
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
