//! The BSP tree: finds the few walls that matter among the many of a large sector.
//!
//! Each node splits its items at their median along its longer axis. Splitting along the walls themselves
//! would cut them, and takes quadratic time in a round room. Each half keeps its bounds instead, so a wall
//! that straddles a split stays whole and is found once.

use std::ops::Range;

use super::{Bounds, Curve, Point, Segment, Vector};

/// Up to this many items are tested faster than they are told apart, so a small sector is one leaf.
const LEAF_SIZE: usize = 8;

/// A tree over anything with bounds. Queries name items by their place in the list that built it, and may
/// name more than were asked for, never fewer.
#[derive(Clone, Debug, Default)]
pub struct Bvh {
    /// Depth first: a node's first half follows it directly.
    nodes: Box<[Node]>,
    items: Box<[u32]>,
}

#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    /// Empty unless this is a leaf.
    items: Range<u32>,
    /// The first node that is not below this one.
    after: u32,
}

/// What lies ahead of an apex, on the inner side of two edges.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    pub apex: Point,
    /// The normals of the two edges, and the way ahead.
    pub normals: [Vector; 3],
    pub margin: f64,
}

impl Frustum {
    pub fn may_intersect(&self, bounds: &Bounds) -> bool {
        let bounds = bounds.expanded(self.margin);
        self.normals.iter().all(|&inward| bounds.max_along(self.apex, inward) >= 0.0)
    }
}

impl Bvh {
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let mut entries: Vec<(u32, Bounds)> = (0..).zip(boxes).collect();
        let mut nodes = Vec::new();
        if !entries.is_empty() {
            split(&mut entries, 0, &mut nodes);
        }
        Self { nodes: nodes.into(), items: entries.iter().map(|entry| entry.0).collect() }
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    /// The items of every leaf that `enter` lets the search reach.
    #[inline]
    pub fn search(&self, mut enter: impl FnMut(&Bounds) -> bool) -> impl Iterator<Item = usize> {
        let mut next = 0;
        let leaves = std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                if !enter(&node.bounds) {
                    next = node.after as usize;
                    continue;
                }
                next += 1;
                if !node.items.is_empty() {
                    return Some(&self.items[node.items.start as usize..node.items.end as usize]);
                }
            }
        });
        leaves.flatten().map(|&item| item as usize)
    }

    pub fn intersecting(&self, area: Bounds) -> impl Iterator<Item = usize> {
        self.search(move |bounds| bounds.intersects(&area))
    }

    /// Items near a line or an arc; with a segment of no length, near a circle.
    pub fn near(&self, shape: impl Into<Curve>, margin: f64) -> impl Iterator<Item = usize> {
        let shape: Curve = shape.into();
        let chord = shape.chord();
        let margin = margin + shape.bulge().abs();
        self.search(move |bounds| chord.may_come_within(bounds, margin))
    }

    pub fn in_frustum(&self, wedge: Frustum) -> impl Iterator<Item = usize> {
        self.search(move |bounds| wedge.may_intersect(bounds))
    }

    /// The item that `hit` puts first along the ray, with its fraction of the ray. Each hit shortens the search.
    pub fn nearest_hit(
        &self,
        ray: Segment,
        margin: f64,
        mut hit: impl FnMut(usize) -> Option<f64>,
    ) -> Option<(usize, f64)> {
        let limit = std::cell::Cell::new(1.0);
        let mut nearest = None;
        for item in
            self.search(|bounds| Segment::new(ray.a, ray.at(limit.get())).may_come_within(bounds, margin))
        {
            if let Some(fraction) = hit(item).filter(|&fraction| fraction <= limit.get()) {
                limit.set(fraction);
                nearest = Some((item, fraction));
            }
        }
        nearest
    }

    /// How often the loops of walls that the tree was built from wind round the point, counter-clockwise.
    pub fn winding(&self, point: Point, mut wall: impl FnMut(usize) -> Curve) -> i32 {
        // A ray across the shorter side meets fewer walls.
        let size = self.bounds().size();
        let north = size.x > size.y;
        let turn = |p: Point| if north { Point::new(p.y, -p.x) } else { p };
        let mut ray = Bounds::at(point);
        ray.max[usize::from(north)] = f64::INFINITY;
        self.intersecting(ray).map(|item| wall(item).map_ends(turn).winding(turn(point))).sum()
    }
}

fn split(entries: &mut [(u32, Bounds)], first: u32, nodes: &mut Vec<Node>) {
    let index = nodes.len();
    let bounds = entries.iter().map(|entry| entry.1).collect();
    nodes.push(Node { bounds, items: 0..0, after: 0 });
    if entries.len() <= LEAF_SIZE {
        nodes[index].items = first..first + entries.len() as u32;
    } else {
        let spread = entries.iter().map(|entry| Bounds::at(entry.1.centre())).collect::<Bounds>().size();
        let axis = usize::from(spread.y > spread.x);
        let key = |bounds: &Bounds| bounds.min[axis] + bounds.max[axis];
        let half = entries.len() / 2;
        entries.select_nth_unstable_by(half, |a, b| key(&a.1).total_cmp(&key(&b.1)).then(a.0.cmp(&b.0)));
        let (low, high) = entries.split_at_mut(half);
        split(low, first, nodes);
        split(high, first + half as u32, nodes);
    }
    nodes[index].after = nodes.len() as u32;
}
