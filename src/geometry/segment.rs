//! Directed line segments.

use serde::{Deserialize, Serialize};

use super::{Bounds, Point, Vector, left_of};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    pub a: Point,
    pub b: Point,
}

impl Segment {
    pub fn new(a: Point, b: Point) -> Self {
        Self { a, b }
    }

    pub fn reversed(self) -> Self {
        Self::new(self.b, self.a)
    }

    pub fn vector(&self) -> Vector {
        self.b - self.a
    }

    pub fn length(&self) -> f64 {
        self.vector().norm()
    }

    /// Returns the unit normal that points to the segment's left.
    pub fn normal(&self) -> Vector {
        left_of(self.vector().normalize())
    }

    pub fn at(&self, fraction: f64) -> Point {
        self.a + self.vector() * fraction
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::at(self.a).union(Bounds::at(self.b))
    }

    /// Returns a positive number if `point` is left of the segment's line, and a negative one if it is to the
    /// right. The sign is exact, so zero means exactly on the line.
    pub fn side(&self, point: Point) -> f64 {
        let [a, b, c] = [self.a, self.b, point].map(|p| robust::Coord { x: p.x, y: p.y });
        robust::orient2d(a, b, c)
    }

    /// Projects `point` onto the segment's line, and returns how far along it lies: 0 at `a` and 1 at `b`.
    /// The result is not clamped.
    pub fn fraction_at(&self, point: Point) -> f64 {
        let length_squared = self.vector().norm_squared();
        if length_squared > 0.0 { (point - self.a).dot(&self.vector()) / length_squared } else { 0.0 }
    }

    pub fn nearest(&self, point: Point) -> Point {
        self.at(self.fraction_at(point).clamp(0.0, 1.0))
    }

    pub fn distance(&self, point: Point) -> f64 {
        (point - self.nearest(point)).norm()
    }

    /// Returns the point at which two segments cross, if any. Touching does not count as crossing.
    pub fn crossing(&self, other: &Self) -> Option<Point> {
        let from = other.side(self.a);
        let to = other.side(self.b);
        (from * to < 0.0 && self.side(other.a) * self.side(other.b) < 0.0)
            .then(|| self.at(from / (from - to)))
    }

    /// Tests conservatively whether the segment comes within `margin` of a box. Returns false only if the box
    /// is certainly farther away.
    #[inline]
    pub fn may_come_within(&self, bounds: &Bounds, margin: f64) -> bool {
        let bounds = bounds.expanded(margin);
        let left = left_of(self.vector());
        self.bounds().intersects(&bounds)
            && bounds.max_along(self.a, left) >= 0.0
            && bounds.max_along(self.a, -left) >= 0.0
    }

    /// Returns the part of the segment that lies within a box, or `None` if the segment misses the box.
    #[inline]
    pub fn clipped(&self, bounds: &Bounds) -> Option<Self> {
        if bounds.contains(&self.bounds()) {
            return Some(*self);
        }
        let mut from = 0.0_f64;
        let mut to = 1.0_f64;
        for axis in (0..2).filter(|&axis| self.a[axis] != self.b[axis]) {
            let [low, high] =
                [bounds.min, bounds.max].map(|side| (side[axis] - self.a[axis]) / self.vector()[axis]);
            from = from.max(low.min(high));
            to = to.min(low.max(high));
        }
        (from <= to && bounds.intersects(&self.bounds())).then(|| Self::new(self.at(from), self.at(to)))
    }

    /// Returns the segment's contribution to the winding number of `point`, counted along a ray to the east.
    pub fn winding(&self, point: Point) -> i32 {
        match (self.a.y <= point.y, self.b.y <= point.y) {
            (true, false) => i32::from(self.side(point) > 0.0),
            (false, true) => -i32::from(self.side(point) < 0.0),
            _ => 0,
        }
    }

    /// Sweeps a disc along `travel`. Returns the fraction of `travel` at which the disc first touches the
    /// segment, and the contact normal, or `None` if it never touches.
    ///
    /// A disc that already overlaps is stopped at once if it moves deeper, and is free to move away.
    pub fn sweep(&self, centre: Point, radius: f64, travel: Vector) -> Option<(f64, Vector)> {
        /// The angle in radians below which a move counts as parallel to the segment. A slide along a wall is
        /// never exactly parallel, and must not catch on the wall.
        const GRAZING: f64 = 1e-7;
        let away = centre - self.nearest(centre);
        if away.dot(&travel) >= -GRAZING * away.norm() * travel.norm() {
            return None;
        }
        if away.norm() <= radius {
            return Some((0.0, away.normalize()));
        }
        let face_contact = || {
            let normal = self.normal() * self.side(centre).signum();
            // Rounding can put a touching disc slightly inside the segment, so the time is clamped at zero.
            let time = (((centre - self.a).dot(&normal) - radius) / -travel.dot(&normal)).max(0.0);
            let hits_face =
                travel.dot(&normal) < 0.0 && (0.0..=1.0).contains(&self.fraction_at(centre + travel * time));
            hits_face.then_some((time, normal))
        };
        // A segment of zero length, which stands for a round obstacle, has no face.
        let face_contact = if self.a == self.b { None } else { face_contact() };
        let end_contact = |end: Point| {
            let offset = centre - end;
            let travel_squared = travel.norm_squared();
            let closing = -offset.dot(&travel);
            let discriminant = closing * closing - travel_squared * (offset.norm_squared() - radius * radius);
            let time = ((closing - discriminant.sqrt()) / travel_squared).max(0.0);
            (closing > 0.0 && discriminant > 0.0).then(|| (time, (offset + travel * time).normalize()))
        };
        let contacts = [face_contact, end_contact(self.a), end_contact(self.b)].into_iter().flatten();
        contacts.filter(|contact| contact.0 <= 1.0).min_by(|x, y| x.0.total_cmp(&y.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WALL: Segment = Segment { a: Point::new(4.0, -1.0), b: Point::new(4.0, 1.0) };

    #[test]
    fn a_disc_stops_a_radius_from_the_face() {
        let contact = WALL.sweep(Point::origin(), 1.0, Vector::new(6.0, 0.0));
        assert_eq!(contact, Some((0.5, Vector::new(-1.0, 0.0))));
    }

    #[test]
    fn a_disc_glances_off_an_end() {
        let (time, normal) = WALL.sweep(Point::new(0.0, 4.0), 5.0 - 1e-9, Vector::new(8.0, 0.0)).unwrap();
        assert!(time < 1e-6 && (normal - Vector::new(-0.8, 0.6)).norm() < 1e-6);
    }

    #[test]
    fn an_overlapping_disc_may_leave_but_not_go_deeper() {
        let centre = Point::new(3.5, 0.0);
        assert_eq!(WALL.sweep(centre, 1.0, Vector::new(-1.0, 0.0)), None);
        assert_eq!(WALL.sweep(centre, 1.0, Vector::new(1.0, 0.0)).map(|contact| contact.0), Some(0.0));
    }
}
