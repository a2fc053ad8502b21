//! Finds the items that overlap both as seen from above and in height, without testing every storey of a tower or
//! every room of a storey.

use super::HeightRange;
use crate::geometry::{Bounds, Bvh, Point};

/// Heights are clamped to this, so that an unbounded range still has a middle.
const MAX_HEIGHT: f64 = 1e15;

/// An index of vertical prisms, each of which is a box in the xy plane and a range of heights.
pub struct PrismIndex {
    pub by_plan: Bvh,
    by_height: Bvh,
}

impl PrismIndex {
    pub fn new(prisms: impl Iterator<Item = (Bounds, HeightRange)>) -> Self {
        let (boxes, heights): (Vec<_>, Vec<_>) =
            prisms.map(|(bounds, heights)| (bounds, as_box(heights))).unzip();
        Self { by_plan: Bvh::new(boxes), by_height: Bvh::new(heights) }
    }

    /// Returns, in ascending order, candidates for the items that are among `in_plan` and overlap `heights`. `in_plan`
    /// is a query on `by_plan`. The result may have extra items, but misses none.
    ///
    /// Either tree alone finds all of them. So the two queries run in step, and the first to finish is the answer.
    pub fn candidates(&self, mut in_plan: impl Iterator<Item = usize>, heights: HeightRange) -> Vec<usize> {
        let mut at_height = self.by_height.intersecting(as_box(heights));
        let mut found = [Vec::new(), Vec::new()];
        let finished = loop {
            let Some(item) = in_plan.next() else { break 0 };
            found[0].push(item);
            let Some(item) = at_height.next() else { break 1 };
            found[1].push(item);
        };
        let mut items = std::mem::take(&mut found[finished]);
        items.sort_unstable();
        items
    }
}

/// Lays a range of heights along the x axis, so that a 2D tree can index it.
fn as_box(heights: HeightRange) -> Bounds {
    let [bottom, top] =
        [heights.bottom, heights.top].map(|z| Bounds::at(Point::new(z.clamp(-MAX_HEIGHT, MAX_HEIGHT), 0.0)));
    bottom.union(top)
}
