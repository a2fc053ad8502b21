//! The BSP tree's nodes, its circle query and its hit-scan.

use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;

use crate::geometry::line::Line;
use crate::geometry::{Bounds, Point, Segment, Vector, left_of};

/// Queries identify a wall by its index in the list that the tree was built from.
#[derive(Debug)]
pub struct Bsp {
    /// The root is the first node.
    pub(super) nodes: Box<[Node]>,
    /// The wall indices of all the leaves. A wall that was cut appears more than once.
    pub(super) walls: Box<[u32]>,
    /// Queries treat a splitter as a band that reaches this far to each side, so that rounding cannot hide a wall.
    pub(super) margin: f64,
}

#[derive(Debug)]
pub(super) struct Node {
    /// The box around all the walls in this node and below it.
    pub bounds: Bounds,
    /// A leaf's range in `Bsp::walls`. It is empty for an inner node.
    pub walls: Range<u32>,
    /// An inner node's splitting line and its two children. `None` for a leaf.
    pub split: Option<Split>,
}

#[derive(Debug)]
pub(super) struct Split {
    pub splitter: Line,
    pub front: u32,
    pub back: u32,
}

/// The ray of a hit-scan, and the nearest hit so far.
struct HitScan<F> {
    origin: Point,
    direction: Vector,
    intersect: F,
    nearest_wall: Option<u32>,
    nearest_distance: f64,
}

impl Bsp {
    /// Returns whether the tree has no splitters, because there are too few walls to be worth dividing.
    pub fn is_one_leaf(&self) -> bool {
        self.nodes.len() == 1
    }

    pub(super) fn walls_of(&self, node: &Node) -> &[u32] {
        &self.walls[node.walls.start as usize..node.walls.end as usize]
    }

    /// The circle query. Returns, in ascending order, the walls that may touch a circle whose centre is anywhere on
    /// `path`. For a circle that stands still, both ends of `path` are its centre.
    pub fn near_circle(&self, path: Segment, radius: f64) -> SmallVec<[u32; 32]> {
        let mut found = SmallVec::new();
        self.collect_near(0, path, radius + self.margin, &mut found);
        found.sort_unstable();
        found.dedup();
        found
    }

    fn collect_near(&self, node: u32, path: Segment, radius: f64, found: &mut SmallVec<[u32; 32]>) {
        let node = &self.nodes[node as usize];
        if !path.bounds().expanded(radius).intersects(&node.bounds) {
            return;
        }
        let Some(split) = &node.split else { return found.extend_from_slice(self.walls_of(node)) };
        let [a, b] = [path.a, path.b].map(|end| split.splitter.distance(end));
        if a.max(b) >= -radius {
            self.collect_near(split.front, path, radius, found);
        }
        if a.min(b) <= radius {
            self.collect_near(split.back, path, radius, found);
        }
    }

    /// The hit-scan. Returns the first wall that a ray hits within `range`, and the distance to it.
    ///
    /// Distances are multiples of `direction`. `intersect` returns the distance at which the ray hits one wall, or
    /// `None` to ignore that wall. If two walls are equally near, the lower index wins.
    #[inline]
    pub fn hit_scan(
        &self,
        origin: Point,
        direction: Vector,
        range: RangeInclusive<f64>,
        intersect: impl FnMut(usize) -> Option<f64>,
    ) -> Option<(usize, f64)> {
        let (from, to) = range.into_inner();
        let mut scan = HitScan { origin, direction, intersect, nearest_wall: None, nearest_distance: to };
        // Most sectors are so small that their tree is one leaf, and a call that cannot be inlined would be felt.
        if self.is_one_leaf() {
            scan.test(&self.walls);
        } else {
            self.scan_node(0, from, to, &mut scan);
        }
        Some((scan.nearest_wall? as usize, scan.nearest_distance))
    }

    /// Scans one node, whose region the ray crosses between the distances `from` and `to`.
    fn scan_node(&self, node: u32, from: f64, to: f64, scan: &mut HitScan<impl FnMut(usize) -> Option<f64>>) {
        let node = &self.nodes[node as usize];
        // A node's walls may fill only a corner of its region, in which case most rays pass them by.
        let bounds = node.bounds.expanded(self.margin);
        let left = left_of(scan.direction);
        if bounds.max_along(scan.origin, left) < 0.0 || bounds.max_along(scan.origin, -left) < 0.0 {
            return;
        }
        let Some(split) = &node.split else { return scan.test(self.walls_of(node)) };

        // The near half is the one that the ray moves out of. A ray that is parallel to the splitter gets infinite
        // distances here, which keep it in the half where it already is.
        let approach = split.splitter.normal.dot(&scan.direction);
        let origin_distance = split.splitter.distance(scan.origin);
        let (near_half, far_half, gap) = if approach > 0.0 {
            (split.back, split.front, -origin_distance)
        } else {
            (split.front, split.back, origin_distance)
        };
        let leaves_near_half = (gap + self.margin) / approach.abs();
        let enters_far_half = (gap - self.margin) / approach.abs();

        if from <= leaves_near_half {
            self.scan_node(near_half, from, to.min(leaves_near_half), scan);
        }
        // This is what a BSP tree is for: after a hit in the near half, nothing beyond the splitter is tested.
        if enters_far_half > to.min(scan.nearest_distance) || enters_far_half == f64::INFINITY {
            return;
        }
        self.scan_node(far_half, from.max(enters_far_half), to, scan);
    }
}

impl<F: FnMut(usize) -> Option<f64>> HitScan<F> {
    #[inline(always)]
    fn test(&mut self, walls: &[u32]) {
        for &wall in walls {
            let Some(distance) = (self.intersect)(wall as usize) else { continue };
            if (distance, wall) < (self.nearest_distance, self.nearest_wall.unwrap_or(u32::MAX)) {
                self.nearest_wall = Some(wall);
                self.nearest_distance = distance;
            }
        }
    }
}
