//! Converts any form of outline (a polygon, a rectangle or a circle) to a list of corners.

use crate::geometry::{Point, heading};
use crate::map::document::{Circle, Corner, Outline, WallKeys};

/// A corner of an outline, with the settings of the wall that runs from it to the next corner.
#[derive(Clone, Copy, Default)]
pub struct OutlineCorner<'a> {
    pub at: [f64; 2],
    pub keys: Option<&'a WallKeys>,
    /// The degrees through which the wall bends, if the corner or the shape specifies them.
    pub arc: Option<f64>,
}

/// Returns an outline's corners in their written order, which may be clockwise or counter-clockwise.
pub fn outline_corners(outline: &Outline) -> Vec<OutlineCorner<'_>> {
    let plain = |at: [f64; 2]| OutlineCorner { at, ..OutlineCorner::default() };
    match outline {
        Outline::Corners(corners) => corners
            .iter()
            .map(|corner| match corner {
                Corner::At(at) => plain(*at),
                Corner::Wall(wall) => {
                    OutlineCorner { at: wall.at, keys: Some(&wall.keys), arc: wall.keys.arc }
                }
            })
            .collect(),
        Outline::Rect(shape) => {
            let [x0, y0, x1, y1] = shape.rect;
            [[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(plain).into()
        }
        Outline::Circle(shape) => circle_corners(shape),
    }
}

/// Returns the corners of a circle or a slice. The outline follows the outer radius in two arcs. For a slice, it then
/// comes back along the inner radius, or through the centre if there is no inner radius.
fn circle_corners(shape: &Circle) -> Vec<OutlineCorner<'static>> {
    let [from, to] = shape.slice.unwrap_or([0.0, 360.0]);
    let sweep = if to - from >= 360.0 { 360.0 } else { (to - from).rem_euclid(360.0) };
    let two_arcs = |radius: f64, start: f64, half_sweep: f64| {
        let corner = |halves: f64, arc: f64| OutlineCorner {
            at: (Point::from(shape.circle) + heading(start + halves * half_sweep) * radius).into(),
            keys: None,
            arc: Some(arc),
        };
        [corner(0.0, half_sweep), corner(1.0, half_sweep), corner(2.0, 0.0)]
    };

    let outer = two_arcs(shape.radius, from, sweep / 2.0);
    let inner_radius = shape.inner.unwrap_or(0.0);
    if sweep == 360.0 && inner_radius == 0.0 {
        outer.into()
    } else {
        [outer, two_arcs(inner_radius, from + sweep, -sweep / 2.0)].concat()
    }
}
