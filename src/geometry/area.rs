//! The area of a region that is bounded by straight and curved walls.

use super::Curve;

/// Returns the area inside closed loops of walls, which is positive if the loops run counter-clockwise.
pub fn signed_area(loops: impl IntoIterator<Item = impl Into<Curve>>) -> f64 {
    // Measuring from the first corner keeps the precision that a distant origin would lose.
    let mut origin = None;
    let areas = loops.into_iter().map(Into::into).map(|side: Curve| {
        let origin = *origin.get_or_insert(side.a);
        (side.a - origin).perp(&(side.b - origin)) / 2.0 + side.bulging_area()
    });
    areas.sum()
}
