//! Infinite lines, which divide the plane into a front half and a back half.

use super::{Point, Segment, Vector};

#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// The unit vector that points into the front half.
    pub normal: Vector,
    offset: f64,
}

impl Line {
    pub fn through(point: Point, normal: Vector) -> Self {
        Self { normal, offset: normal.dot(&point.coords) }
    }

    /// Returns the same line with its front and back exchanged.
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// Returns a point's signed distance from the line, which is positive in the front half.
    #[inline]
    pub fn distance(&self, point: Point) -> f64 {
        self.normal.dot(&point.coords) - self.offset
    }

    /// Returns the part of a segment that is in the front half, or at most `margin` behind the line.
    pub fn clip(&self, segment: Segment, margin: f64) -> Option<Segment> {
        let [a, b] = [segment.a, segment.b].map(|end| self.distance(end) + margin);
        match (a >= 0.0, b >= 0.0) {
            (true, true) => Some(segment),
            (true, false) => Some(Segment::new(segment.a, segment.at(a / (a - b)))),
            (false, true) => Some(Segment::new(segment.at(a / (a - b)), segment.b)),
            (false, false) => None,
        }
    }
}
