//! The BSP tree's frustum query, and its splitters as segments to draw.

use super::tree::Bsp;
use crate::geometry::line::Line;
use crate::geometry::{Curve, Frustum, Segment, left_of};

impl Bsp {
    /// Returns the walls that may be visible in a frustum, with the nearest leaves' walls first.
    ///
    /// A wall is only ever seen from its own sector, which lies on its left. A straight wall that has the camera on its
    /// right is therefore a back face, and is culled.
    pub fn in_view(&self, frustum: &Frustum, wall: impl Fn(usize) -> Curve) -> Vec<usize> {
        let mut found = Vec::new();
        self.collect_in_view(0, frustum, &mut found);
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|&index| {
            let curve = wall(index);
            let is_back_face = curve.is_straight() && curve.chord().side(frustum.apex) < 0.0;
            !is_back_face && frustum.may_intersect(&curve.bounds()) && seen.insert(index)
        });
        found
    }

    fn collect_in_view(&self, node: u32, frustum: &Frustum, found: &mut Vec<usize>) {
        let node = &self.nodes[node as usize];
        if !frustum.may_intersect(&node.bounds) {
            return;
        }
        let Some(split) = &node.split else {
            return found.extend(self.walls_of(node).iter().map(|&wall| wall as usize));
        };
        let camera_distance = split.splitter.distance(frustum.apex);
        let (near_half, far_half) =
            if camera_distance >= 0.0 { (split.front, split.back) } else { (split.back, split.front) };
        self.collect_in_view(near_half, frustum, found);

        // The frustum crosses the splitter if one of its two edges heads towards it.
        let [left_normal, right_normal, forward] = frustum.normals;
        let crosses_splitter = [left_normal, right_normal].into_iter().any(|normal| {
            let edge = left_of(normal) * left_of(normal).dot(&forward).signum();
            edge.dot(&split.splitter.normal) * camera_distance < 0.0
        });
        if crosses_splitter || camera_distance.abs() <= self.margin {
            self.collect_in_view(far_half, frustum, found);
        }
    }

    /// Returns each splitter, clipped to the region that it divides, with its depth in the tree. The root has depth 0.
    pub fn splitters(&self) -> Vec<(Segment, usize)> {
        let mut found = Vec::new();
        self.collect_splitters(0, &mut Vec::new(), &mut found);
        found
    }

    /// The node's region is the part of the root's box that is in front of all the lines in `region`.
    fn collect_splitters(&self, node: u32, region: &mut Vec<Line>, found: &mut Vec<(Segment, usize)>) {
        let Some(split) = &self.nodes[node as usize].split else { return };
        let root_bounds = self.nodes[0].bounds;
        let normal = split.splitter.normal;
        let middle = root_bounds.centre() - normal * split.splitter.distance(root_bounds.centre());
        let half = left_of(normal) * root_bounds.size().norm();
        let in_root = Segment::new(middle - half, middle + half).clipped(&root_bounds);
        let in_region =
            in_root.and_then(|whole| region.iter().try_fold(whole, |part, line| line.clip(part, 0.0)));
        if let Some(segment) = in_region {
            found.push((segment, region.len()));
        }
        for (child, boundary) in [(split.front, split.splitter), (split.back, split.splitter.flipped())] {
            region.push(boundary);
            self.collect_splitters(child, region, found);
            region.pop();
        }
    }
}
