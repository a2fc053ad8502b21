//! The shape of a wall: a line segment or a circular arc.
//!
//! No calculation here uses an arc's centre, because the centre moves off to infinity as the arc flattens.

use smallvec::SmallVec;

use super::{Bounds, Point, Segment, Vector, heading, left_of};

/// A line segment or circular arc, directed from `a` to `b`. A wall's sector lies on the left of its curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    pub a: Point,
    pub b: Point,
    /// The cosine and sine of half the angle that the curve turns through. Counter-clockwise is positive.
    half_angle: Vector,
}

impl From<Segment> for Curve {
    fn from(Segment { a, b }: Segment) -> Self {
        Self { a, b, half_angle: Vector::x() }
    }
}

impl Curve {
    /// Returns the arc from `a` to `b` that turns through `degrees`. A positive angle bulges to the right.
    pub fn arc(a: Point, b: Point, degrees: f64) -> Self {
        let half = heading(degrees.abs() / 2.0);
        Self {
            a,
            b,
            half_angle: if a == b { Vector::x() } else { Vector::new(half.x, half.y.copysign(degrees)) },
        }
    }

    /// Returns the shorter arc from `a` to `b` that has the given [`curvature`](Self::curvature).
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

    /// Returns the curve with `motion` applied to its ends. The motion may rotate and translate, but must not
    /// reflect.
    pub fn map_ends(self, motion: impl Fn(Point) -> Point) -> Self {
        Self { a: motion(self.a), b: motion(self.b), ..self }
    }

    /// Returns the signed curvature: one over the radius, and negative if the curve turns clockwise.
    pub fn curvature(&self) -> f64 {
        if self.is_straight() { 0.0 } else { 2.0 * self.half_angle.y / self.chord().length() }
    }

    /// Returns the angle that the curve turns through, in radians counter-clockwise.
    pub fn sweep_angle(&self) -> f64 {
        if self.is_straight() { 0.0 } else { 2.0 * libm::atan2(self.half_angle.y, self.half_angle.x) }
    }

    pub fn length(&self) -> f64 {
        if self.is_straight() { self.chord().length() } else { self.sweep_angle() / self.curvature() }
    }

    /// Returns how far the curve's midpoint lies to the right of its chord (the signed sagitta).
    pub fn bulge(&self) -> f64 {
        if self.is_straight() {
            0.0
        } else {
            self.chord().length() / 2.0 * self.half_angle.y / (1.0 + self.half_angle.x)
        }
    }

    /// Returns the area between the curve and its chord, which is negative if the curve bulges to the left.
    pub fn bulging_area(&self) -> f64 {
        let angle = self.sweep_angle();
        if angle.abs() < 0.001 {
            // The exact formula loses its precision on a nearly flat arc, so treat that arc as a parabola.
            self.bulge() * self.chord().length() / 1.5
        } else {
            (angle - libm::sin(angle)) / (2.0 * self.curvature().powi(2))
        }
    }

    /// Returns the point at `fraction` of the curve's length. A fraction outside 0 to 1 continues along the
    /// curve's line or circle.
    pub fn at(&self, fraction: f64) -> Point {
        if self.is_straight() {
            return self.chord().at(fraction);
        }
        // The chord from the nearer end to the point is a rotated and scaled copy of the whole chord.
        let half = self.sweep_angle() / 2.0;
        let (end_point, end) = if fraction < 0.5 { (self.a, 0.0) } else { (self.b, 1.0) };
        let (sin, cos) = libm::sincos(half * (fraction + end - 1.0));
        let rotated_chord = super::rotated(self.b - self.a, Vector::new(cos, sin));
        end_point + rotated_chord * libm::sin(half * (fraction - end)) / self.half_angle.y
    }

    /// Returns the part of the curve between two fractions of its length.
    pub fn part(&self, from: f64, to: f64) -> Self {
        Self::arc(self.at(from), self.at(to), (self.sweep_angle() * (to - from)).to_degrees())
    }

    /// Splits the curve into equal parts that each turn through at most `degrees`.
    pub fn parts(self, degrees: f64) -> impl Iterator<Item = Self> + Clone {
        let count = (self.sweep_angle().abs().to_degrees() / degrees - 1e-9).ceil().max(1.0);
        let part = move |index: f64| self.part(index / count, (index + 1.0) / count);
        (0..count as u32).map(move |index| if count == 1.0 { self } else { part(index.into()) })
    }

    /// Approximates the curve with line segments that stay within about `error` of it.
    pub fn chords(self, error: f64) -> impl Iterator<Item = Segment> + Clone {
        let degrees = (8.0 * error * self.curvature().abs()).sqrt().to_degrees().clamp(0.25, 15.0);
        self.parts(degrees).map(|part| part.chord())
    }

    /// Returns the unit normal that points to the left at the curve's midpoint.
    pub fn normal(&self) -> Vector {
        self.chord().normal()
    }

    /// Returns the unit normal that points to the left, where the curve's line or circle is nearest to
    /// `point`.
    pub fn normal_at(&self, point: Point) -> Vector {
        self.scaled_normal_at(point).try_normalize(0.0).unwrap_or_else(|| self.normal())
    }

    /// Returns the direction of [`Self::normal_at`] without normalising it: the negative gradient of
    /// [`Self::offset`].
    fn scaled_normal_at(&self, point: Point) -> Vector {
        self.normal() * self.half_angle.x - (point - nalgebra::center(&self.a, &self.b)) * self.curvature()
    }

    /// Evaluates the implicit equation of the curve's line or circle. The result is zero on that line or
    /// circle, and near it approximates the signed distance to its right.
    ///
    /// Reversing the curve changes only the sign, so the two sides of a portal agree to the last bit.
    fn offset(&self, point: Point) -> f64 {
        let from_middle = point - nalgebra::center(&self.a, &self.b);
        self.curvature() / 2.0 * (point - self.a).dot(&(point - self.b))
            - self.half_angle.x * self.normal().dot(&from_middle)
    }

    /// Projects `point` onto the curve's line or circle, and returns how far along it lies: 0 at `a` and 1 at
    /// `b`. The result is not clamped.
    pub fn fraction_at(&self, point: Point) -> f64 {
        if self.is_straight() {
            self.chord().fraction_at(point)
        } else {
            self.fraction_with_normal(self.scaled_normal_at(point))
        }
    }

    /// Returns the fraction along an arc at which its left normal points in the direction of `normal`.
    fn fraction_with_normal(&self, normal: Vector) -> f64 {
        0.5 + libm::atan2(self.normal().perp(&normal), self.normal().dot(&normal)) / self.sweep_angle()
    }

    /// Returns the fractions within an arc at which it reaches farthest along `direction` or against it. A
    /// straight curve has none.
    fn extremes(&self, direction: Vector) -> impl Iterator<Item = f64> {
        let count = if self.is_straight() { 0 } else { 2 };
        let normals = [direction, -direction].into_iter().take(count);
        normals
            .map(|normal| self.fraction_with_normal(normal))
            .filter(|fraction| (0.0..1.0).contains(fraction))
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

    /// Returns whether the curve comes within `distance` of a segment. The segment may be a single point.
    pub fn is_within(&self, distance: f64, other: &Segment) -> bool {
        if other.a != other.b {
            return self.distance_to_segment(other) <= distance;
        }
        // Most points are far from an arc's whole circle, and that cheaper test rejects them first.
        let is_near_circle = self.is_straight()
            || self.offset(other.a).abs() <= 2.0 * distance + self.curvature().abs() * distance * distance;
        is_near_circle && self.distance(other.a) <= distance
    }

    fn distance_to_segment(&self, other: &Segment) -> f64 {
        if !self.crossings(&(*other).into(), 0.0).is_empty() {
            return 0.0;
        }
        let distances =
            [0.0, 1.0].into_iter().chain(self.extremes(other.normal())).map(|at| other.distance(self.at(at)));
        distances.fold(self.distance(other.a).min(self.distance(other.b)), f64::min)
    }

    /// Returns the approximate ends of the part of the curve that lies within a disc. If the disc misses the
    /// curve, both are the curve's nearest point to the disc.
    pub fn ends_within(&self, centre: Point, radius: f64) -> [Point; 2] {
        let middle = self.fraction_at(centre);
        let half =
            (radius * radius - (self.at(middle) - centre).norm_squared()).max(0.0).sqrt() / self.length();
        [middle - half, middle + half].map(|fraction| self.at(fraction.clamp(0.0, 1.0)))
    }

    /// Returns the points at which two curves cross. Touching does not count as crossing, and an arc that
    /// passes the other curve by no more than `tolerance` only touches it.
    pub fn crossings(&self, other: &Self, tolerance: f64) -> SmallVec<[Point; 2]> {
        match (self.is_straight(), other.is_straight()) {
            (true, true) => return self.chord().crossing(&other.chord()).into_iter().collect(),
            (true, false) => return other.crossings(self, tolerance),
            _ => {}
        }
        // Between two neighbouring breakpoints, the offset from the other curve is monotonic, so bisection
        // finds the one crossing that can lie there.
        let between_centres = other.scaled_normal_at(self.a) * self.curvature()
            - self.scaled_normal_at(self.a) * other.curvature();
        let mut breakpoints: SmallVec<[f64; 4]> =
            [0.0, 1.0].into_iter().chain(self.extremes(between_centres)).collect();
        breakpoints.sort_by(f64::total_cmp);
        let offset = |fraction: f64| other.offset(self.at(fraction));
        breakpoints.retain(|fraction| offset(*fraction).abs() > tolerance);
        let bisect = |pair: &[f64]| {
            let mut from = pair[0];
            let mut to = pair[1];
            let is_right = offset(pair[0]) > 0.0;
            for _ in 0..f64::MANTISSA_DIGITS {
                let middle = (from + to) / 2.0;
                if (offset(middle) > 0.0) == is_right {
                    from = middle;
                } else {
                    to = middle;
                }
            }
            self.at(from)
        };
        let is_on_other = |point: &Point| {
            (0.0..1.0).contains(&other.fraction_at(*point))
                && [other.a, other.b].iter().all(|end| (end - point).norm() > tolerance)
        };
        breakpoints
            .windows(2)
            .filter(|pair| offset(pair[0]) * offset(pair[1]) < 0.0)
            .map(bisect)
            .filter(is_on_other)
            .collect()
    }

    /// Returns the curve's contribution to the winding number of `point`, counted along a ray to the east.
    pub fn winding(&self, point: Point) -> i32 {
        let chord = self.chord();
        let turn_sign = self.half_angle.y.signum();
        if self.is_straight() {
            return chord.winding(point);
        }
        // A point exactly on the chord counts as east of it, or as north of a chord that runs east-west. This
        // matches the chord's own winding rule.
        let sides = [chord.side(point), -chord.vector().y, chord.vector().x];
        let is_beyond_chord =
            sides.into_iter().find(|&side| side != 0.0).is_some_and(|side| side * turn_sign < 0.0);
        let is_in_bulge = is_beyond_chord && self.offset(point) * turn_sign < 0.0;
        chord.winding(point) + if is_in_bulge { turn_sign as i32 } else { 0 }
    }

    /// Returns the multiple of `direction` at which a line crosses an arc from the arc's left to its right,
    /// or `None` if it does not.
    ///
    /// `are_right` says whether each of `a` and `b` lies to the right of the line. That test alone decides
    /// whether the line crosses exactly once, so a ray cannot slip between two arcs that share an end, just
    /// as with straight walls.
    pub fn exit(&self, origin: Point, direction: Vector, are_right: [bool; 2]) -> Option<f64> {
        /// The sine of the shallowest angle at which a line counts as cutting into an arc and out again.
        const GRAZING: f64 = 1e-6;
        if are_right == [false, true] {
            return None;
        }
        if are_right == [true, false] {
            return Some(self.intersect_circle(origin, direction, 0.0).time);
        }
        if self.is_far_from_line(origin, direction) {
            return None;
        }
        // If both ends are on one side of the line, a crossing arc must head towards the line and back.
        let towards = if are_right[0] { direction } else { -direction };
        let [start_approach, end_approach] = [-1.0, 1.0].map(|end| {
            let rotation = Vector::new(self.half_angle.x, end * self.half_angle.y);
            let tangent = super::rotated(self.b - self.a, rotation);
            towards.perp(&tangent)
        });
        let hit = (start_approach > 0.0 && end_approach < 0.0)
            .then(|| self.intersect_circle(origin, direction, 0.0))?;
        (hit.steepness > GRAZING).then_some(hit.time)
    }

    /// Returns whether a line certainly misses the curve. The curve stays within half its chord, or else within its
    /// bulge, of the chord's midpoint. The test compares squares, because it has to be much cheaper than a square root.
    #[inline]
    fn is_far_from_line(&self, origin: Point, direction: Vector) -> bool {
        let side = direction.perp(&(nalgebra::center(&self.a, &self.b) - origin));
        let divisor = 1.0 + self.half_angle.x;
        let reach = 0.51 * divisor.max(self.half_angle.y.abs());
        (side * divisor).powi(2) > reach * reach * (self.b - self.a).norm_squared() * direction.norm_squared()
    }

    /// Finds where a line crosses a circle from its left side to its right. The circle is the arc's own,
    /// offset to the right by `right_offset`.
    fn intersect_circle(&self, origin: Point, direction: Vector, right_offset: f64) -> CircleHit {
        let curvature = self.curvature();
        let length_squared = direction.norm_squared();
        // Solving from a point near the arc avoids the cancellation error that a distant origin would cause.
        let start_time = (nalgebra::center(&self.a, &self.b) - origin).dot(&direction) / length_squared;
        let start = origin + direction * start_time;
        let a = curvature * length_squared / 2.0;
        let b = -self.scaled_normal_at(start).dot(&direction);
        let c = self.offset(start) - right_offset - curvature * right_offset * right_offset / 2.0;
        let root = (b * b - 4.0 * a * c).max(0.0).sqrt();
        let time = if b > 0.0 && root > 0.0 { -2.0 * c / (b + root) } else { (root - b) / (2.0 * a) };
        CircleHit { time: start_time + time, steepness: root / length_squared.sqrt() }
    }

    /// Sweeps a disc along `travel`. Returns the fraction of `travel` at which the disc first touches the
    /// curve, and the normal for sliding on from there, or `None` if it never touches.
    ///
    /// A disc that already overlaps is stopped at once if it moves deeper, and is free to move away.
    pub fn sweep(&self, centre: Point, radius: f64, travel: Vector) -> Option<(f64, Vector)> {
        if self.is_straight() {
            return self.chord().sweep(centre, radius, travel);
        }
        let is_alongside = |point: Point| (0.0..=1.0).contains(&self.fraction_at(point));
        let radius = radius.min(self.distance(centre));
        let hit_face = |face: Self| {
            let CircleHit { time, steepness } = face.intersect_circle(centre, travel, -radius);
            let curvature = face.curvature();
            let centre_at_contact = centre + travel * time.max(0.0);
            let normal = face.normal_at(centre_at_contact);
            let path_radius = 1.0 / curvature - radius;
            if curvature < 0.0 {
                let is_approaching = face.offset(centre) < 0.0
                    && steepness > 1e-6
                    && normal.dot(&travel) < -1e-6 * travel.norm();
                return (is_approaching && is_alongside(centre_at_contact))
                    .then_some((time.max(0.0), normal));
            }
            // On the inside of a circle, the tangent leads into the wall, so the normal is tilted to make the
            // disc slide along a chord.
            let along = left_of(normal) * travel.dot(&left_of(normal));
            let is_ahead = face.offset(centre) < 0.0 || (time > 0.0 && steepness > 0.0);
            (path_radius > 0.0 && is_ahead && is_alongside(centre_at_contact))
                .then(|| (time.max(0.0), (normal - along / (2.0 * path_radius)).normalize()))
        };
        let hit_end = |end: Point| Segment::new(end, end).sweep(centre, radius, travel);
        let contacts = [hit_face(*self), hit_face(self.reversed()), hit_end(self.a), hit_end(self.b)];
        contacts.into_iter().flatten().filter(|contact| contact.0 <= 1.0).min_by(|x, y| x.0.total_cmp(&y.0))
    }
}

/// The intersection of a line with a circle.
struct CircleHit {
    /// The distance to the intersection, in multiples of the line's direction. If the line misses, this is
    /// the distance to its closest approach.
    time: f64,
    /// The approximate sine of the angle between the line and the circle, or zero if the line misses.
    steepness: f64,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns a quarter circle of radius 5 that runs counter-clockwise round the origin.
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
