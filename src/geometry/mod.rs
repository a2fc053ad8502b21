//! Two-dimensional shapes, spatial trees and the queries on them. Nothing here knows about maps or levels.

mod area;
mod bounds;
mod bsp;
mod bvh;
mod curve;
mod faces;
mod frustum;
mod grid;
mod line;
mod mesh;
mod plane;
mod segment;
mod transform;
pub mod unbounded;
mod vector;
mod work_budget;

pub use area::signed_area;
pub use bounds::Bounds;
pub use bsp::Bsp;
pub use bvh::Bvh;
pub use curve::Curve;
pub use faces::{Face, HalfEdge, cycles, faces};
pub use frustum::Frustum;
pub use grid::{Crossing, GridWalk};
pub use line::Line;
pub use mesh::{Edge, Mesh};
pub use plane::Plane;
pub use segment::Segment;
pub use transform::Transform;
pub use vector::{Point, Vector, degrees_of, heading, left_of, rotated};
pub use work_budget::{BudgetExceeded, WorkBudget};
