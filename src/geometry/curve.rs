//! The shape of a wall: a straight line, or an arc of a circle.
//!
//! Nothing here uses an arc's centre, which runs off to infinity as the arc flattens.

use smallvec::SmallVec;

use super::{Bounds, Point, Segment, Vector, heading, left_of};

/// As a wall, it has its sector on the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    pub a: Point,
    pub b: Point,
    /// The cosine and sine of half the angle that it turns through, counter-clockwise.
    half_angle: Vector,
}

impl From<Segment> for Curve {
    fn from(Segment { a, b }: Segment) -> Self {
        Self { a, b, half_angle: Vector::x() }
    }
}

impl Curve {
    /// Positive degrees bulge to the right.
    pub fn arc(a: Point, b: Point, degrees: f64) -> Self {
        let half = heading(degrees.abs() / 2.0);
        Self {
            a,
            b,
            half_angle: if a == b { Vector::x() } else { Vector::new(half.x, half.y.copysign(degrees)) },
        }
    }

    /// The shorter arc with this [`curvature`](Self::curvature).
    pub fn with_curvature(a: Point, b: Point, curvature: f64) -> Self {
        let sine = if curvature == 0.0 { 0.0 } else { (curvature * (b - a).norm() / 2.0).clamp(-1.0, 1.0) };
        Self { a, b, half_angle: Vector::new((1.0 - sine * sine).sqrt(), sine) }
    }

    #[inline]
    pub fn is_straight(&self) -> bool {
        self.half_angle.y == 0.0
    }

    #[inline]
    pub fn chord(&self) -> Segment {
        Segment::new(self.a, self.b)
    }

    pub fn reversed(self) -> Self {
        Self { a: self.b, b: self.a, half_angle: Vector::new(self.half_angle.x, -self.half_angle.y) }
    }

    /// With its ends turned and shifted, but not reflected.
    pub fn map_ends(self, motion: impl Fn(Point) -> Point) -> Self {
        Self { a: motion(self.a), b: motion(self.b), ..self }
    }

    /// One over the radius; negative where it turns clockwise.
    pub fn curvature(&self) -> f64 {
        if self.is_straight() { 0.0 } else { 2.0 * self.half_angle.y / self.chord().length() }
    }

    /// In radians, counter-clockwise.
    pub fn sweep_angle(&self) -> f64 {
        if self.is_straight() { 0.0 } else { 2.0 * libm::atan2(self.half_angle.y, self.half_angle.x) }
    }

    pub fn length(&self) -> f64 {
        if self.is_straight() { self.chord().length() } else { self.sweep_angle() / self.curvature() }
    }

    /// How far its middle lies to the right of its chord.
    pub fn bulge(&self) -> f64 {
        if self.is_straight() {
            0.0
        } else {
            self.chord().length() / 2.0 * self.half_angle.y / (1.0 + self.half_angle.x)
        }
    }

    /// The area between it and its chord; negative where that is to the left.
    pub fn bulging_area(&self) -> f64 {
        let turn = self.sweep_angle();
        match turn.abs() {
            ..0.001 => self.bulge() * self.chord().length() / 1.5,
            _ => (turn - libm::sin(turn)) / (2.0 * self.curvature().powi(2)),
        }
    }

    /// Beyond 0 and 1 it runs on along its line or circle.
    pub fn at(&self, fraction: f64) -> Point {
        if self.is_straight() {
            return self.chord().at(fraction);
        }
        // The chord to that point is turned from the whole chord, and shorter.
        let half = self.sweep_angle() / 2.0;
        let end = if fraction < 0.5 { 0.0 } else { 1.0 };
        let (sin, cos) = libm::sincos(half * (fraction + end - 1.0));
        let way = super::rotated(self.b - self.a, Vector::new(cos, sin));
        (if fraction < 0.5 { self.a } else { self.b })
            + way * libm::sin(half * (fraction - end)) / self.half_angle.y
    }

    pub fn part(&self, from: f64, to: f64) -> Self {
        Self::arc(self.at(from), self.at(to), (self.sweep_angle() * (to - from)).to_degrees())
    }

    /// Equal parts, each of at most so many degrees.
    pub fn parts(self, degrees: f64) -> impl Iterator<Item = Self> + Clone {
        let count = (self.sweep_angle().abs().to_degrees() / degrees - 1e-9).ceil().max(1.0);
        let part = move |index: f64| self.part(index / count, (index + 1.0) / count);
        (0..count as u32).map(move |index| if count == 1.0 { self } else { part(index.into()) })
    }

    /// Straight lines that stay within about `error` of it.
    pub fn chords(self, error: f64) -> impl Iterator<Item = Segment> + Clone {
        let degrees = (8.0 * error * self.curvature().abs()).sqrt().to_degrees().clamp(0.25, 15.0);
        self.parts(degrees).map(|part| part.chord())
    }

    /// The unit vector to the left, at its middle.
    pub fn normal(&self) -> Vector {
        self.chord().normal()
    }

    /// The unit vector to the left, at the point of its line or circle that is nearest to this one.
    pub fn normal_at(&self, point: Point) -> Vector {
        self.leftward(point).try_normalize(0.0).unwrap_or_else(|| self.normal())
    }

    fn leftward(&self, point: Point) -> Vector {
        self.normal() * self.half_angle.x - (point - nalgebra::center(&self.a, &self.b)) * self.curvature()
    }

    /// Zero on its line or circle, and close by, the distance to the right of that. Reversing it changes
    /// nothing but the sign, so the two sides of a portal agree to the last bit.
    fn offset(&self, point: Point) -> f64 {
        let from_middle = point - nalgebra::center(&self.a, &self.b);
        self.curvature() / 2.0 * (point - self.a).dot(&(point - self.b))
            - self.half_angle.x * self.normal().dot(&from_middle)
    }

    /// How far from `a` to `b` the point's foot lies, not clamped.
    pub fn fraction_at(&self, point: Point) -> f64 {
        if self.is_straight() {
            self.chord().fraction_at(point)
        } else {
            self.fraction_facing(self.leftward(point))
        }
    }

    fn fraction_facing(&self, normal: Vector) -> f64 {
        0.5 + libm::atan2(self.normal().perp(&normal), self.normal().dot(&normal)) / self.sweep_angle()
    }

    /// The fractions between its ends at which an arc reaches farthest along a direction, or against it.
    fn extremes(&self, direction: Vector) -> impl Iterator<Item = f64> {
        let ways = [direction, -direction].into_iter().filter(|_| !self.is_straight());
        ways.map(|way| self.fraction_facing(way)).filter(|fraction| (0.0..1.0).contains(fraction))
    }

    pub fn bounds(&self) -> Bounds {
        let extremes = self.extremes(Vector::x()).chain(self.extremes(Vector::y()));
        extremes.map(|fraction| Bounds::at(self.at(fraction))).fold(self.chord().bounds(), Bounds::union)
    }

    pub fn nearest(&self, point: Point) -> Point {
        self.at(self.fraction_at(point).clamp(0.0, 1.0))
    }

    pub fn distance(&self, point: Point) -> f64 {
        (point - self.nearest(point)).norm()
    }

    /// Whether it comes so near to a segment, or to a point that is given as one.
    pub fn is_within(&self, distance: f64, other: &Segment) -> bool {
        if other.a != other.b {
            return self.distance_to_segment(other) <= distance;
        }
        // Most points are far from an arc's whole circle, which is quicker to tell.
        let may_be = self.is_straight()
            || self.offset(other.a).abs() <= 2.0 * distance + self.curvature().abs() * distance * distance;
        may_be && self.distance(other.a) <= distance
    }

    fn distance_to_segment(&self, other: &Segment) -> f64 {
        if !self.crossings(&(*other).into(), 0.0).is_empty() {
            return 0.0;
        }
        let own =
            [0.0, 1.0].into_iter().chain(self.extremes(other.normal())).map(|at| other.distance(self.at(at)));
        own.fold(self.distance(other.a).min(self.distance(other.b)), f64::min)
    }

    /// About the ends of the part that lies within a disc; the point nearest to it if none does.
    pub fn ends_within(&self, centre: Point, radius: f64) -> [Point; 2] {
        let middle = self.fraction_at(centre);
        let half =
            (radius * radius - (self.at(middle) - centre).norm_squared()).max(0.0).sqrt() / self.length();
        [middle - half, middle + half].map(|fraction| self.at(fraction.clamp(0.0, 1.0)))
    }

    /// Where each passes from one side of the other to its other side. Touching is no crossing, and an arc
    /// that dips in by no more than `tolerance` only touches.
    pub fn crossings(&self, other: &Self, tolerance: f64) -> SmallVec<[Point; 2]> {
        match (self.is_straight(), other.is_straight()) {
            (true, true) => return self.chord().crossing(&other.chord()).into_iter().collect(),
            (true, false) => return other.crossings(self, tolerance),
            _ => {}
        }
        // Between two of these stops the arc only nears the other, or only leaves it.
        let between_centres =
            other.leftward(self.a) * self.curvature() - self.leftward(self.a) * other.curvature();
        let mut stops: SmallVec<[f64; 4]> =
            [0.0, 1.0].into_iter().chain(self.extremes(between_centres)).collect();
        stops.sort_by(f64::total_cmp);
        let offset = |fraction: f64| other.offset(self.at(fraction));
        stops.retain(|stop| offset(*stop).abs() > tolerance);
        let bisect = |pair: &[f64]| {
            let mut from = pair[0];
            let mut to = pair[1];
            let is_right = offset(pair[0]) > 0.0;
            for _ in 0..f64::MANTISSA_DIGITS {
                let middle = (from + to) / 2.0;
                *(if (offset(middle) > 0.0) == is_right { &mut from } else { &mut to }) = middle;
            }
            self.at(from)
        };
        let is_on_other = |point: &Point| {
            (0.0..1.0).contains(&other.fraction_at(*point))
                && [other.a, other.b].iter().all(|end| (end - point).norm() > tolerance)
        };
        stops
            .windows(2)
            .filter(|pair| offset(pair[0]) * offset(pair[1]) < 0.0)
            .map(bisect)
            .filter(is_on_other)
            .collect()
    }

    /// What it adds to the winding number of a point, by a ray to the east.
    pub fn winding(&self, point: Point) -> i32 {
        let chord = self.chord();
        let sense = self.half_angle.y.signum();
        if self.is_straight() {
            return chord.winding(point);
        }
        // A point on the chord counts as east of it, or else north, as it does for the chord's own winding.
        let sides = [chord.side(point), -chord.vector().y, chord.vector().x];
        let is_beyond_chord =
            sides.into_iter().find(|&side| side != 0.0).is_some_and(|side| side * sense < 0.0);
        chord.winding(point)
            + if is_beyond_chord && self.offset(point) * sense < 0.0 { sense as i32 } else { 0 }
    }

    /// The multiple of `direction` at which a line passes from the left of an arc to its right.
    ///
    /// `are_right` says which ends lie to the right of the line. That alone settles whether the line crosses
    /// once, so a ray can no more slip between two arcs than between two straight walls.
    pub fn exit(&self, origin: Point, direction: Vector, are_right: [bool; 2]) -> Option<f64> {
        /// The sine of the flattest angle at which a line counts as cutting into an arc and out again.
        const GRAZING: f64 = 1e-6;
        if are_right == [false, true] {
            return None;
        }
        let Passage { time, steepness } = self.passage(origin, direction, 0.0);
        // With both ends on one side, it must swing out towards the line and back.
        let towards = if are_right[0] { direction } else { -direction };
        let [leaves, returns] = [-1.0, 1.0].map(|end| {
            towards.perp(&super::rotated(
                self.b - self.a,
                Vector::new(self.half_angle.x, end * self.half_angle.y),
            ))
        });
        (are_right == [true, false] || (steepness > GRAZING && leaves > 0.0 && returns < 0.0)).then_some(time)
    }

    /// How a line passes from left to right through the circle that lies `aside` to the right of an arc's.
    fn passage(&self, origin: Point, direction: Vector, aside: f64) -> Passage {
        let curvature = self.curvature();
        let speed = direction.norm_squared();
        // Starting beside the arc keeps the digits that a far origin would cancel.
        let beside = (nalgebra::center(&self.a, &self.b) - origin).dot(&direction) / speed;
        let start = origin + direction * beside;
        let (a, b) = (curvature * speed / 2.0, -self.leftward(start).dot(&direction));
        let c = self.offset(start) - aside - curvature * aside * aside / 2.0;
        let root = (b * b - 4.0 * a * c).max(0.0).sqrt();
        let time = if b > 0.0 && root > 0.0 { -2.0 * c / (b + root) } else { (root - b) / (2.0 * a) };
        Passage { time: beside + time, steepness: root / speed.sqrt() }
    }

    /// The fraction of `travel` after which a disc first touches it, and the normal to slide along from there.
    /// A disc that already overlaps is stopped at once if it goes deeper, and let go if it leaves.
    pub fn sweep(&self, centre: Point, radius: f64, travel: Vector) -> Option<(f64, Vector)> {
        if self.is_straight() {
            return self.chord().sweep(centre, radius, travel);
        }
        let is_beside = |point: Point| (0.0..=1.0).contains(&self.fraction_at(point));
        let radius = radius.min(self.distance(centre));
        let on_face = |face: Self| {
            let Passage { time, steepness } = face.passage(centre, travel, -radius);
            let curvature = face.curvature();
            let touch = centre + travel * time.max(0.0);
            let normal = face.normal_at(touch);
            let room = 1.0 / curvature - radius;
            if curvature < 0.0 {
                let is_nearing = face.offset(centre) < 0.0
                    && steepness > 1e-6
                    && normal.dot(&travel) < -1e-6 * travel.norm();
                return (is_nearing && is_beside(touch)).then_some((time.max(0.0), normal));
            }
            // Inside a circle the tangent leads into the wall, so the slide is along a chord.
            let along = left_of(normal) * travel.dot(&left_of(normal));
            let is_ahead = face.offset(centre) < 0.0 || (time > 0.0 && steepness > 0.0);
            (room > 0.0 && is_ahead && is_beside(touch))
                .then(|| (time.max(0.0), (normal - along / (2.0 * room)).normalize()))
        };
        let on_end = |end: Point| Segment::new(end, end).sweep(centre, radius, travel);
        let touches = [on_face(*self), on_face(self.reversed()), on_end(self.a), on_end(self.b)];
        touches.into_iter().flatten().filter(|touch| touch.0 <= 1.0).min_by(|x, y| x.0.total_cmp(&y.0))
    }
}

struct Passage {
    /// In multiples of the line's direction. For a line that misses the circle, of its nearest point.
    time: f64,
    /// About the sine of the angle at which it crosses; zero if it misses.
    steepness: f64,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Anticlockwise round the origin, with a radius of 5.
    fn quarter() -> Curve {
        Curve::arc(Point::new(5.0, 0.0), Point::new(0.0, 5.0), 90.0)
    }

    #[test]
    fn an_arc_keeps_its_radius_and_finds_its_own_points_again() {
        for (arc, fraction) in
            [quarter(), quarter().reversed(), quarter().part(-1.0, 2.0)].into_iter().zip([0.2, 0.9, 0.6])
        {
            assert!((arc.at(fraction).coords.norm() - 5.0).abs() < 1e-12);
            assert!((arc.fraction_at(arc.at(fraction) * 0.5) - fraction).abs() < 1e-12);
        }
    }

    #[test]
    fn a_line_crosses_an_arc_twice_and_a_tangent_only_touches() {
        let line = |sum: f64| Curve::from(Segment::new(Point::new(sum, 0.0), Point::new(0.0, sum)));
        let found = quarter().crossings(&line(7.0), 0.001);
        assert!((found[0] - Point::new(4.0, 3.0)).norm() + (found[1] - Point::new(3.0, 4.0)).norm() < 1e-9);
        assert!(quarter().crossings(&line(7.07), 0.001).is_empty());
    }
}
