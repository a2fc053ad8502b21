//! A bounding volume hierarchy (BVH): a tree of boxes that finds the few items that matter among many.
//!
//! A BSP tree divides space, and cuts the walls that cross a division. A BVH divides the *items* instead: each node
//! splits them into two equal halves and keeps a box around each half. The boxes may overlap, but no item is ever cut
//! or found twice, and the items can be anything that has a bounding box.

use std::ops::Range;

use super::{Bounds, Curve, Frustum, Point};

/// Testing this many items directly is faster than dividing them further.
const LEAF_SIZE: usize = 8;

/// Queries return indices into the list of boxes that the tree was built from. They may return extra items, but never
/// miss one.
#[derive(Clone, Debug, Default)]
pub struct Bvh {
    /// The nodes in depth-first order, so a node's first child follows it directly.
    nodes: Box<[Node]>,
    items: Box<[u32]>,
}

#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    /// A leaf's range in `Bvh::items`. The range is empty for an inner node.
    items: Range<u32>,
    /// The index of the first node after this node's subtree, where a search continues if it skips this node.
    after_subtree: u32,
}

impl Bvh {
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let mut entries: Vec<(u32, Bounds)> = (0..).zip(boxes).collect();
        let mut nodes = Vec::new();
        if !entries.is_empty() {
            build_subtree(&mut entries, 0, &mut nodes);
        }
        Self { nodes: nodes.into(), items: entries.iter().map(|entry| entry.0).collect() }
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    /// Returns all the items in the order of the leaves, which is the order in which every query yields them.
    pub fn items(&self) -> &[u32] {
        &self.items
    }

    /// Yields the items of each leaf for which `should_enter` accepts the leaf's box and every box above it.
    #[inline]
    pub fn search(&self, mut should_enter: impl FnMut(&Bounds) -> bool) -> impl Iterator<Item = usize> {
        let mut next = 0;
        let leaves = std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                if !should_enter(&node.bounds) {
                    next = node.after_subtree as usize;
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

    /// Yields the items that may be within `margin` of a segment or an arc.
    pub fn near(&self, shape: impl Into<Curve>, margin: f64) -> impl Iterator<Item = usize> {
        let shape: Curve = shape.into();
        let chord = shape.chord();
        let margin = margin + shape.bulge().abs();
        self.search(move |bounds| chord.may_come_within(bounds, margin))
    }

    pub fn in_frustum(&self, frustum: Frustum) -> impl Iterator<Item = usize> {
        self.search(move |bounds| frustum.may_intersect(bounds))
    }

    /// Returns a point's winding number, for a tree whose items are walls that form closed loops. The number is 1
    /// inside a counter-clockwise loop, and 0 outside it.
    pub fn winding(&self, point: Point, mut wall: impl FnMut(usize) -> Curve) -> i32 {
        // The test counts the walls that cross a ray from the point. A ray across the shorter side meets fewer.
        let size = self.bounds().size();
        let points_north = size.x > size.y;
        let north_to_east = |p: Point| if points_north { Point::new(p.y, -p.x) } else { p };
        let mut ray = Bounds::at(point);
        ray.max[usize::from(points_north)] = f64::INFINITY;
        let winding_of = |item| wall(item).map_ends(north_to_east).winding(north_to_east(point));
        self.intersecting(ray).map(winding_of).sum()
    }
}

/// Appends the nodes of the subtree for some items' boxes. Each inner node splits its boxes at their median, along the
/// axis on which they spread most.
fn build_subtree(entries: &mut [(u32, Bounds)], first_item: u32, nodes: &mut Vec<Node>) {
    let index = nodes.len();
    let bounds = entries.iter().map(|entry| entry.1).collect();
    nodes.push(Node { bounds, items: 0..0, after_subtree: 0 });
    if entries.len() <= LEAF_SIZE {
        nodes[index].items = first_item..first_item + entries.len() as u32;
    } else {
        let spread = entries.iter().map(|entry| Bounds::at(entry.1.centre())).collect::<Bounds>().size();
        let axis = usize::from(spread.y > spread.x);
        let key = |bounds: &Bounds| bounds.min[axis] + bounds.max[axis];
        let half = entries.len() / 2;
        entries.select_nth_unstable_by(half, |a, b| key(&a.1).total_cmp(&key(&b.1)).then(a.0.cmp(&b.0)));
        let (low, high) = entries.split_at_mut(half);
        build_subtree(low, first_item, nodes);
        build_subtree(high, first_item + half as u32, nodes);
    }
    nodes[index].after_subtree = nodes.len() as u32;
}
