//! From map coordinates to pixels, and the grid that shows them.

use crate::geometry::{Bounds, Curve, Point, Segment, Vector, left_of};
use crate::map::tidy_number;
use crate::ui::{Canvas, Paint, area};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// On the canvas.
    pub area: Bounds,
    /// The point of the map at its middle.
    pub centre: Point,
    pub pixels_per_unit: f64,
    /// The direction on the map that points up.
    pub up: Vector,
}

impl Viewport {
    /// North up, with all of `bounds` in it and a margin.
    pub fn fitting(area: Bounds, bounds: Bounds) -> Self {
        let pixels_per_unit = 0.9 * area.size().component_div(&bounds.size().add_scalar(1e-3)).min();
        Self { area, centre: bounds.centre(), pixels_per_unit: pixels_per_unit.max(1e-9), up: Vector::y() }
    }

    #[inline]
    pub fn turn(&self, vector: Vector) -> Vector {
        Vector::new(vector.perp(&self.up), -vector.dot(&self.up))
    }

    #[inline]
    pub fn pixel(&self, point: Point) -> Point {
        self.area.centre() + self.turn(point - self.centre) * self.pixels_per_unit
    }

    #[inline]
    pub fn line(&self, segment: Segment) -> Segment {
        Segment::new(self.pixel(segment.a), self.pixel(segment.b))
    }

    /// A wall as lines that stay within a fraction of a pixel of it.
    #[inline]
    pub fn lines(&self, wall: Curve) -> impl Iterator<Item = Segment> {
        let arc = (!wall.is_straight()).then(|| wall.chords(0.2 / self.pixels_per_unit));
        wall.is_straight()
            .then(|| wall.chord())
            .into_iter()
            .chain(arc.into_iter().flatten())
            .map(|chord| self.line(chord))
    }

    pub fn point(&self, pixel: Point) -> Point {
        let offset = (pixel - self.area.centre()) / self.pixels_per_unit;
        self.centre - left_of(self.up) * offset.x - self.up * offset.y
    }

    /// All of the map that it can show.
    pub fn visible(&self) -> Bounds {
        let Bounds { min, max } = self.area;
        [min, max, Point::new(min.x, max.y), Point::new(max.x, min.y)]
            .map(|corner| Bounds::at(self.point(corner)))
            .into_iter()
            .collect()
    }

    /// A round distance, at least so many pixels long: 1, 2 or 5 times a power of ten.
    pub fn round_step(&self, pixels: f64) -> f64 {
        let least = pixels / self.pixels_per_unit;
        let power = 10_f64.powf(least.log10().floor());
        [1.0, 2.0, 5.0]
            .into_iter()
            .map(|digit| digit * power)
            .find(|&step| step >= least)
            .unwrap_or(10.0 * power)
    }

    fn grid(&self, canvas: &dyn Canvas) -> impl Iterator<Item = (usize, f64, Segment)> + use<> {
        let chart = *self;
        let visible = self.visible();
        let step = self.round_step(8.0 * canvas.cell().x);
        (0..2).flat_map(move |axis| {
            let lines = (visible.min[axis] / step).ceil() as i64..=(visible.max[axis] / step).floor() as i64;
            lines.take(1000).filter_map(move |index| {
                let (mut a, mut b) = (visible.min, visible.max);
                (a[axis], b[axis]) = (index as f64 * step, index as f64 * step);
                Some((axis, a[axis], chart.line(Segment::new(a, b)).clipped(&chart.area)?))
            })
        })
    }

    pub fn draw_grid(&self, canvas: &mut dyn Canvas) {
        for (_, value, line) in self.grid(canvas) {
            let ink = Paint::FAINT.faded(if value == 0.0 { 0.4 } else { 0.15 });
            if self.up == Vector::y() {
                canvas.rect(line.bounds().expanded(0.5), ink)
            } else {
                canvas.line(line, 1.0, ink)
            }
        }
    }

    /// Each line's coordinate, where it meets the edge.
    pub fn label_grid(&self, canvas: &mut dyn Canvas, labels: &mut Labels) {
        for (axis, value, line) in self.grid(canvas) {
            let name = if self.up == Vector::y() { "" } else { ["x ", "y "][axis] };
            let text = format!("{name}{}", tidy_number(value));
            let size = canvas.text_size(&text);
            let end = if axis == 0 { line.b } else { line.a };
            let corner = (end + Vector::new(3.0, 0.0)).inf(&(self.area.max - size));
            if labels.claim(area(corner, size)) {
                canvas.text(corner, &text, Paint::FAINT);
            }
        }
    }
}

/// The areas that text has taken, so that no two labels collide.
#[derive(Default)]
pub struct Labels(Vec<Bounds>);

impl Labels {
    pub fn reserve(&mut self, area: Bounds) {
        self.0.push(area);
    }

    pub fn claim(&mut self, area: Bounds) -> bool {
        let is_free = !self.0.iter().any(|taken| taken.intersects(&area));
        if is_free {
            self.reserve(area);
        }
        is_free
    }
}
