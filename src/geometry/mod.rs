//! Shapes in the plan and the queries on them. Nothing here knows what a map is.

mod bounds;
mod bvh;
mod curve;
mod faces;
mod grid;
mod mesh;
mod plane;
mod segment;
mod transform;
mod work_budget;

pub use bounds::Bounds;
pub use bvh::{Bvh, Frustum};
pub use curve::Curve;
pub use faces::{Face, HalfEdge, faces};
pub use grid::{Crossing, GridWalk};
pub use mesh::{Edge, Mesh};
pub use plane::Plane;
pub use segment::Segment;
pub use transform::Transform;
pub use work_budget::{BudgetExceeded, WorkBudget};

pub type Point = nalgebra::Point2<f64>;
pub type Vector = nalgebra::Vector2<f64>;

/// The unit vector at so many degrees counter-clockwise from east: exact along the axes, and the same on
/// every platform.
pub fn heading(degrees: f64) -> Vector {
    let turn = degrees.rem_euclid(360.0);
    let (sin, cos) = libm::sincos((turn % 90.0).to_radians());
    match (turn / 90.0) as u32 % 4 {
        0 => Vector::new(cos, sin),
        1 => Vector::new(-sin, cos),
        2 => Vector::new(-cos, -sin),
        _ => Vector::new(sin, -cos),
    }
}

/// The inverse of [`heading`], from -180 to 180.
pub fn degrees_of(direction: Vector) -> f64 {
    libm::atan2(direction.y, direction.x).to_degrees()
}

/// The vector turned a quarter counter-clockwise.
pub fn left_of(vector: Vector) -> Vector {
    Vector::new(-vector.y, vector.x)
}

/// The vector turned counter-clockwise by the angle of the unit vector `turn`.
pub fn rotated(vector: Vector, turn: Vector) -> Vector {
    vector * turn.x + left_of(vector) * turn.y
}

/// The area inside closed loops of walls: positive where they run counter-clockwise.
pub fn signed_area(loops: impl IntoIterator<Item = impl Into<Curve>>) -> f64 {
    let mut origin = None;
    let areas = loops.into_iter().map(Into::into).map(|side: Curve| {
        let origin = *origin.get_or_insert(side.a);
        (side.a - origin).perp(&(side.b - origin)) / 2.0 + side.bulging_area()
    });
    areas.sum()
}
