//! Points, vectors and angles in the xy plane. X runs east, y runs north, and angles turn counter-clockwise.

pub type Point = nalgebra::Point2<f64>;
pub type Vector = nalgebra::Vector2<f64>;

/// Returns the unit vector at an angle from east. The result is exact along the axes, and is the same on every
/// platform, so that recorded games replay everywhere.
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

/// Returns a direction's angle from east, between -180 and 180 degrees.
pub fn degrees_of(direction: Vector) -> f64 {
    libm::atan2(direction.y, direction.x).to_degrees()
}

/// Rotates a vector by 90 degrees counter-clockwise.
pub fn left_of(vector: Vector) -> Vector {
    Vector::new(-vector.y, vector.x)
}

/// Rotates a vector counter-clockwise by the angle whose cosine and sine are in `rotation`.
pub fn rotated(vector: Vector, rotation: Vector) -> Vector {
    vector * rotation.x + left_of(vector) * rotation.y
}
