//! The region that a camera can see, from above.

use super::{Bounds, Point, Vector};

/// A 2D view frustum: the endless wedge between a camera's leftmost and rightmost rays.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    pub apex: Point,
    /// The inward normals of the left and right edges, and then the view direction.
    pub normals: [Vector; 3],
    /// A box that is within this distance of the frustum counts as intersecting it.
    pub margin: f64,
}

impl Frustum {
    /// Tests conservatively whether a box intersects the frustum. Returns false only if the box is certainly outside.
    pub fn may_intersect(&self, bounds: &Bounds) -> bool {
        let bounds = bounds.expanded(self.margin);
        self.normals.iter().all(|&normal| bounds.max_along(self.apex, normal) >= 0.0)
    }
}
