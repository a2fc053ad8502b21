//! Converts between map coordinates and pixels, and draws the coordinate grid.

use super::labels::Labels;
use crate::geometry::{Bounds, Curve, Point, Segment, Vector, left_of};
use crate::map::tidy_number;
use crate::ui::{Canvas, Paint, area};

/// The fraction of a viewport that a fitted map fills. The rest is the margin.
const FIT_FRACTION: f64 = 0.9;
/// The greatest distance in pixels between an arc and the lines that approximate it.
const ARC_ERROR_PIXELS: f64 = 0.2;
/// Grid lines are at least this many characters apart, which leaves space for their labels.
const MIN_GRID_SPACING_CHARACTERS: f64 = 8.0;
const MAX_GRID_LINES_PER_AXIS: usize = 1000;

/// A rectangle of the canvas, and the part of the map that it shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The rectangle of the canvas, in pixels.
    pub area: Bounds,
    /// The point of the map that appears at the centre of `area`.
    pub centre: Point,
    pub pixels_per_unit: f64,
    /// The direction on the map that points up on the canvas.
    pub up: Vector,
}

/// A grid line, along which one map coordinate is constant.
struct GridLine {
    /// The axis of the constant coordinate: 0 for x, and 1 for y.
    axis: usize,
    coordinate: f64,
    /// The line in pixels, clipped to the viewport.
    line: Segment,
}

impl Viewport {
    /// Returns a viewport with north up that shows all of `bounds`, with a margin.
    pub fn fitting(area: Bounds, bounds: Bounds) -> Self {
        let pixels_per_unit = FIT_FRACTION * area.size().component_div(&bounds.size().add_scalar(1e-3)).min();
        Self { area, centre: bounds.centre(), pixels_per_unit: pixels_per_unit.max(1e-9), up: Vector::y() }
    }

    /// Converts a direction on the map to a direction on the canvas, without changing its length.
    #[inline]
    pub fn direction(&self, vector: Vector) -> Vector {
        Vector::new(vector.perp(&self.up), -vector.dot(&self.up))
    }

    /// Converts a point on the map to pixels.
    #[inline]
    pub fn pixel(&self, point: Point) -> Point {
        self.area.centre() + self.direction(point - self.centre) * self.pixels_per_unit
    }

    /// Converts a segment on the map to pixels.
    #[inline]
    pub fn line(&self, segment: Segment) -> Segment {
        Segment::new(self.pixel(segment.a), self.pixel(segment.b))
    }

    /// Converts a curve on the map to lines in pixels: one line if it is straight, and several if it is an arc.
    #[inline]
    pub fn lines(&self, curve: Curve) -> impl Iterator<Item = Segment> {
        let (straight, arc) = if curve.is_straight() {
            (Some(curve.chord()), None)
        } else {
            (None, Some(curve.chords(ARC_ERROR_PIXELS / self.pixels_per_unit)))
        };
        straight.into_iter().chain(arc.into_iter().flatten()).map(|chord| self.line(chord))
    }

    /// Converts a pixel to a point on the map.
    pub fn point(&self, pixel: Point) -> Point {
        let offset = (pixel - self.area.centre()) / self.pixels_per_unit;
        self.centre - left_of(self.up) * offset.x - self.up * offset.y
    }

    /// Returns the bounding box of the part of the map that the viewport shows.
    pub fn visible_bounds(&self) -> Bounds {
        let Bounds { min, max } = self.area;
        let corners = [min, max, Point::new(min.x, max.y), Point::new(max.x, min.y)];
        corners.into_iter().map(|corner| Bounds::at(self.point(corner))).collect()
    }

    /// Returns the shortest round distance on the map that covers at least `min_pixels`. A round distance is 1, 2 or 5
    /// times a power of ten.
    pub fn round_step(&self, min_pixels: f64) -> f64 {
        let min_step = min_pixels / self.pixels_per_unit;
        let power = 10_f64.powf(min_step.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
        steps.into_iter().find(|&step| step >= min_step).unwrap_or(10.0 * power)
    }

    pub fn draw_grid(&self, canvas: &mut dyn Canvas) {
        for GridLine { coordinate, line, .. } in self.grid_lines(canvas.cell()) {
            let paint = Paint::FAINT.faded(if coordinate == 0.0 { 0.4 } else { 0.15 });
            if self.is_north_up() {
                canvas.rect(line.bounds().expanded(0.5), paint)
            } else {
                canvas.line(line, 1.0, paint)
            }
        }
    }

    /// Writes each grid line's coordinate where the line meets the edge of the viewport.
    pub fn label_grid(&self, canvas: &mut dyn Canvas, labels: &mut Labels) {
        for GridLine { axis, coordinate, line } in self.grid_lines(canvas.cell()) {
            let prefix = if self.is_north_up() { "" } else { ["x ", "y "][axis] };
            let text = format!("{prefix}{}", tidy_number(coordinate));
            let size = canvas.text_size(&text);
            let end = if axis == 0 { line.b } else { line.a };
            let top_left = (end + Vector::new(3.0, 0.0)).inf(&(self.area.max - size));
            if labels.claim(area(top_left, size)) {
                canvas.text(top_left, &text, Paint::FAINT);
            }
        }
    }

    fn is_north_up(&self) -> bool {
        self.up == Vector::y()
    }

    /// Yields the visible grid lines, at a spacing that suits characters of the size `cell`.
    fn grid_lines(&self, cell: Vector) -> impl Iterator<Item = GridLine> {
        let visible = self.visible_bounds();
        let step = self.round_step(MIN_GRID_SPACING_CHARACTERS * cell.x);
        (0..2).flat_map(move |axis| {
            let first = (visible.min[axis] / step).ceil() as i64;
            let last = (visible.max[axis] / step).floor() as i64;
            (first..=last).take(MAX_GRID_LINES_PER_AXIS).filter_map(move |index| {
                let coordinate = index as f64 * step;
                let mut segment = Segment::new(visible.min, visible.max);
                segment.a[axis] = coordinate;
                segment.b[axis] = coordinate;
                Some(GridLine { axis, coordinate, line: self.line(segment).clipped(&self.area)? })
            })
        })
    }
}
