//! The corners of an outline, in whichever form it is written.

use crate::geometry::{Point, heading};
use crate::map::document::{Circle, Corner, Outline, WallKeys};

/// A corner, and what is said there of the wall to the next.
#[derive(Clone, Copy, Default)]
pub struct OutlineCorner<'a> {
    pub at: [f64; 2],
    pub keys: Option<&'a WallKeys>,
    pub arc: Option<f64>,
}

pub fn outline_corners(outline: &Outline) -> Vec<OutlineCorner<'_>> {
    let plain = |at: [f64; 2]| OutlineCorner { at, ..OutlineCorner::default() };
    match outline {
        Outline::Corners(corners) => (corners.iter())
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
        Outline::Circle(shape) => round(shape),
    }
}

/// Along the rim in two halves, then back along the inner circle, or by way of the centre.
fn round(shape: &Circle) -> Vec<OutlineCorner<'static>> {
    let [from, to] = shape.slice.unwrap_or([0.0, 360.0]);
    let sweep = if to - from >= 360.0 { 360.0 } else { (to - from).rem_euclid(360.0) };
    let rim = |radius: f64, start: f64, half: f64| {
        [(0.0, half), (1.0, half), (2.0, 0.0)].map(|(halves, arc)| OutlineCorner {
            at: (Point::from(shape.circle) + heading(start + halves * half) * radius).into(),
            keys: None,
            arc: Some(arc),
        })
    };
    let outer = rim(shape.radius, from, sweep / 2.0);
    let inner = shape.inner.unwrap_or(0.0);
    if sweep == 360.0 && inner == 0.0 {
        outer.into()
    } else {
        [outer, rim(inner, from + sweep, -sweep / 2.0)].concat()
    }
}
