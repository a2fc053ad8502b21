//! Rasterises lines, polygons, rectangles and text directly into a band of a frame's columns.
//!
//! A general-purpose path renderer would not do. It would need the column-major frame to be transposed, and it is not
//! designed to draw the ten thousand short lines of a large level in a millisecond.

use std::ops::Range;

use super::canvas::Paint;
use crate::assets::font::Glyph;
use crate::geometry::{Bounds, Point, Segment, Vector};

/// The integer alpha of an opaque paint.
const OPAQUE: u16 = 256;
/// A line at most one pixel wide is drawn without clipping if it stays this many pixels inside the clip area.
const HAIRLINE_MARGIN: f64 = 2.0;

/// One vertical band of a frame while it is being drawn on. All coordinates are those of the whole frame.
pub struct Raster<'a> {
    /// The band's pixels, column by column.
    pixels: &'a mut [u32],
    /// The distance in `pixels` from one column to the next.
    stride: usize,
    /// The frame's column that `pixels` starts with.
    left: i32,
    height: i32,
    /// The requested clip area, shrunk by [`HAIRLINE_MARGIN`]. It is not restricted to the band.
    hairline_area: Bounds,
    /// The part of the clip area that is in the band, in whole pixels. `clip_max` is exclusive.
    clip_min: [i32; 2],
    clip_max: [i32; 2],
    /// Scratch space for the polygon that is being filled.
    crossings: Vec<Crossing>,
}

/// The point where a polygon's edge crosses the centre line of a column. The column, the row and the edge's direction
/// are packed in that order, so that crossings sort by column and then from the top down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Crossing(u32);

impl Crossing {
    fn new(x: i32, y: i32, is_rightward: bool) -> Self {
        Self((x as u32) << 16 | (y as u32) << 1 | u32::from(is_rightward))
    }

    fn x(self) -> i32 {
        (self.0 >> 16) as i32
    }

    fn y(self) -> i32 {
        (self.0 >> 1 & 0x7fff) as i32
    }

    /// Returns the change in the winding number at this crossing.
    fn winding(self) -> i32 {
        if self.0 & 1 == 1 { 1 } else { -1 }
    }
}

/// Blends one pixel over another, two channels at a time. `alpha` is from 0 to 256.
#[inline]
fn blend(under: u32, over: u32, alpha: u32) -> u32 {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    let mix =
        |shift: u32| (under >> shift & EVEN_BYTES) * (256 - alpha) + (over >> shift & EVEN_BYTES) * alpha;
    mix(0) >> 8 & EVEN_BYTES | mix(8) & !EVEN_BYTES
}

/// Returns the first pixel whose centre is at or after a coordinate, clamped to `min..=max`.
#[inline]
fn first_pixel_from(coordinate: f64, min: i32, max: i32) -> i32 {
    max - ((f64::from(max) + 0.5 - coordinate) as i32).clamp(0, max - min)
}

/// Returns the axis along which a vector is longer, and then the other axis. The x axis is 0.
#[inline]
fn major_and_minor_axes(vector: Vector) -> (usize, usize) {
    if vector.x.abs() > vector.y.abs() { (0, 1) } else { (1, 0) }
}

impl<'a> Raster<'a> {
    /// Starts drawing on the band that begins at the column `left`, in a frame of the given size.
    pub fn new(pixels: &'a mut [u32], stride: usize, left: usize, size: [u32; 2]) -> Self {
        let mut raster = Self {
            pixels,
            stride,
            left: left as i32,
            height: size[1] as i32,
            hairline_area: Bounds::EMPTY,
            clip_min: [0; 2],
            clip_max: [0; 2],
            crossings: Vec::new(),
        };
        raster.clip(Bounds { min: Point::origin(), max: size.map(f64::from).into() });
        raster
    }

    pub fn clip(&mut self, area: Bounds) {
        self.hairline_area = area.expanded(-HAIRLINE_MARGIN);
        self.hairline_area.max.y = self.hairline_area.max.y.min(f64::from(self.height) - HAIRLINE_MARGIN);
        self.hairline_area.min.y = self.hairline_area.min.y.max(HAIRLINE_MARGIN);

        let band_min = [self.left, 0];
        let band_max = [self.left + (self.pixels.len() / self.stride) as i32, self.height];
        for axis in 0..2 {
            self.clip_min[axis] = first_pixel_from(area.min[axis], band_min[axis], band_max[axis]);
            self.clip_max[axis] = first_pixel_from(area.max[axis], self.clip_min[axis], band_max[axis]);
        }
    }

    /// Draws a line by the fastest method that suits its width and direction.
    pub fn line(&mut self, line: Segment, width: f64, paint: Paint) {
        let is_thin = width <= 1.0;
        let is_axis_aligned = (line.a.x == line.b.x) != (line.a.y == line.b.y);
        if is_thin && is_axis_aligned {
            // One row or column of whole pixels is both crisper and faster than an anti-aliased line.
            self.rect(line.bounds().expanded(0.5), paint.faded(width as f32));
        } else if is_thin && line.a != line.b && self.hairline_area.contains(&line.bounds()) {
            self.hairline(line, paint.color.pixel(), width * f64::from(paint.alpha));
        } else {
            self.general_line(line, width, paint);
        }
    }

    /// Draws a line that is at most one pixel wide and needs no clipping, by Wu's algorithm: each step along the major
    /// axis divides the opacity between the two nearest pixels.
    fn hairline(&mut self, line: Segment, color: u32, opacity: f64) {
        /// The value 1 in 16.16 fixed point.
        const ONE: f64 = 65536.0;
        let vector = line.vector();
        let (major, minor) = major_and_minor_axes(vector);
        let [major_stride, minor_stride] = self.strides(major);
        let band_start = self.left as usize * self.stride;
        let alpha = (opacity * f64::from(OPAQUE)) as i32 as u32;

        let (from, to) = if vector[major] > 0.0 { (line.a, line.b) } else { (line.b, line.a) };
        let first_step = (from[major] + 0.5) as i32;
        let slope = vector[minor] / vector[major];
        let fixed_slope = (slope * ONE) as i32;
        let first_minor = from[minor] + (f64::from(first_step) + 0.5 - from[major]) * slope - 0.5;
        let steps = first_step..(to[major] + 0.5) as i32;
        let steps = if major == 0 {
            self.steps_in_band(steps, first_step.into(), 1.0)
        } else {
            self.steps_in_band(steps, first_minor, slope)
        };
        let mut fixed_minor = (first_minor * ONE) as i32 + (steps.start - first_step) * fixed_slope;

        for step in steps {
            let index = step as usize * major_stride + (fixed_minor >> 16) as usize * minor_stride;
            let second_alpha = ((fixed_minor as u32 & 0xffff) * alpha) >> 16;
            for (index, alpha) in [(index, alpha - second_alpha), (index + minor_stride, second_alpha)] {
                // A pixel outside this band of columns is out of range here, and is drawn when its own band is
                // rasterised.
                if let Some(pixel) = self.pixels.get_mut(index.wrapping_sub(band_start)) {
                    *pixel = blend(*pixel, color, alpha);
                }
            }
            fixed_minor += fixed_slope;
        }
    }

    /// Leaves out the steps of a long line that are well outside this band, given its x at the first step and the change in
    /// x with each step.
    #[inline]
    fn steps_in_band(&self, steps: Range<i32>, first_x: f64, x_per_step: f64) -> Range<i32> {
        const SHORT: usize = 16;
        if steps.len() <= SHORT {
            return steps;
        }
        let edges =
            [f64::from(self.clip_min[0]) - HAIRLINE_MARGIN, f64::from(self.clip_max[0]) + HAIRLINE_MARGIN];
        let [a, b] =
            edges.map(|x| steps.start + (((x - first_x) / x_per_step) as i32).clamp(0, steps.len() as i32));
        a.min(b)..(a.max(b) + 1).min(steps.end)
    }

    /// Draws an anti-aliased line of any width, with round ends. A pixel's coverage depends on the distance from its
    /// centre to the line.
    fn general_line(&mut self, line: Segment, width: f64, paint: Paint) {
        // The coverage falls to zero at this distance from the line.
        let radius = width / 2.0 + 0.5;
        let (min, max) = (self.clip_min, self.clip_max);
        let clip = Bounds { min: min.map(f64::from).into(), max: max.map(f64::from).into() };
        let Some(line) = line.clipped(&clip.expanded(radius)) else { return };

        let vector = line.vector();
        let (major, minor) = major_and_minor_axes(vector);
        let length = vector.norm();
        let direction = if length > 1e-6 { vector / length } else { Vector::ith(major, 1.0) };
        let slope = direction[minor] / direction[major];
        let minor_radius = radius / direction[major].abs();
        let bounds = line.bounds().expanded(radius);

        let [major_stride, minor_stride] = self.strides(major);
        let band_start = self.left as usize * self.stride;
        let color = paint.color.pixel();
        let alpha = paint.alpha * f32::from(OPAQUE);
        let [cosine, sine] = [direction[major] as f32, direction[minor] as f32];
        let length = length as f32;
        let radius = radius as f32;

        // The outer loop steps along the major axis, and the inner loop covers the few pixels across the line.
        let first_step = first_pixel_from(bounds.min[major], min[major], max[major]);
        for step in first_step..first_pixel_from(bounds.max[major], first_step, max[major]) {
            let major_offset = f64::from(step) + 0.5 - line.a[major];
            let centre = line.a[minor] + major_offset * slope;
            let first = first_pixel_from(centre - minor_radius, min[minor], max[minor]);
            let major_offset = major_offset as f32;
            let mut minor_offset = (f64::from(first) + 0.5 - line.a[minor]) as f32;
            for position in first..first_pixel_from(centre + minor_radius, first, max[minor]) {
                let along = major_offset * cosine + minor_offset * sine;
                let across = (minor_offset * cosine - major_offset * sine).abs();
                let past_end = if along < 0.0 { -along } else { along - length };
                let distance =
                    if past_end > 0.0 { (past_end * past_end + across * across).sqrt() } else { across };
                let coverage = (radius - distance).clamp(0.0, 1.0);

                let index = step as usize * major_stride + position as usize * minor_stride - band_start;
                let pixel = &mut self.pixels[index];
                *pixel = blend(*pixel, color, (coverage * alpha) as u32);
                minor_offset += 1.0;
            }
        }
    }

    /// Fills a polygon by the non-zero winding rule, using columns as the scan lines.
    pub fn fill(&mut self, edges: &[Segment], paint: Paint) {
        let (min, max) = (self.clip_min, self.clip_max);
        let mut crossings = std::mem::take(&mut self.crossings);
        crossings.clear();
        for edge in edges {
            let [from, to] = [edge.a.x, edge.b.x].map(|x| first_pixel_from(x, min[0], max[0]));
            if from == to {
                continue;
            }
            // Always interpolating from the left end gives the same rows for two polygons that share an edge.
            let is_rightward = from < to;
            let (left, right) = if is_rightward { (edge.a, edge.b) } else { (edge.b, edge.a) };
            let slope = (right.y - left.y) / (right.x - left.x);
            crossings.extend((from.min(to)..from.max(to)).map(|x| {
                let y = left.y + (f64::from(x) + 0.5 - left.x) * slope;
                Crossing::new(x, first_pixel_from(y, min[1], max[1]), is_rightward)
            }));
        }
        crossings.sort_unstable();

        let mut winding = 0;
        let mut top = 0;
        for &crossing in &crossings {
            if winding != 0 && crossing.y() > top {
                self.fill_span(crossing.x(), top, crossing.y(), paint);
            }
            winding += crossing.winding();
            top = crossing.y();
        }
        self.crossings = crossings;
    }

    pub fn rect(&mut self, area: Bounds, paint: Paint) {
        let left = first_pixel_from(area.min.x, self.clip_min[0], self.clip_max[0]);
        let right = first_pixel_from(area.max.x, left, self.clip_max[0]);
        let top = first_pixel_from(area.min.y, self.clip_min[1], self.clip_max[1]);
        let bottom = first_pixel_from(area.max.y, top, self.clip_max[1]);

        if bottom - top == 1 && left < right {
            // A single row is blended directly, which avoids setting up a span for each pixel.
            let color = paint.color.pixel();
            let alpha = (paint.alpha * f32::from(OPAQUE)) as u32;
            let stride = self.stride;
            let row = self.column(left)[top as usize..].iter_mut().step_by(stride);
            for pixel in row.take((right - left) as usize) {
                *pixel = blend(*pixel, color, alpha);
            }
        } else {
            for x in left..right {
                self.fill_span(x, top, bottom, paint);
            }
        }
    }

    /// Draws a glyph with its top left pixel at a position.
    pub fn glyph(&mut self, glyph: &Glyph, [left, top]: [i32; 2], paint: Paint) {
        let color = paint.color.pixel();
        let [width, height] = glyph.size.map(|side| side as i32);
        let rows = top.max(self.clip_min[1])..(top + height).min(self.clip_max[1]);
        if rows.is_empty() {
            return;
        }
        // This is the alpha for each unit of coverage, with 16 fractional bits. It is rounded up, so that 255 is opaque.
        let alpha = (paint.alpha * f32::from(OPAQUE) * 65536.0 / 255.0).ceil() as u32;
        for x in left.max(self.clip_min[0])..(left + width).min(self.clip_max[0]) {
            let coverage = glyph.column((x - left) as usize);
            let column = self.column(x);
            let covered = &coverage[(rows.start - top) as usize..(rows.end - top) as usize];
            for (pixel, &coverage) in column[rows.start as usize..].iter_mut().zip(covered) {
                *pixel = blend(*pixel, color, (u32::from(coverage) * alpha) >> 16);
            }
        }
    }

    /// Blends a paint over the rows `top..bottom` of the column `x`.
    #[inline]
    fn fill_span(&mut self, x: i32, top: i32, bottom: i32, paint: Paint) {
        const THREE_QUARTERS: u16 = OPAQUE / 4 * 3;
        let color = paint.color.pixel();
        let alpha = (paint.alpha * f32::from(OPAQUE)) as u16;
        let span = &mut self.column(x)[top as usize..bottom as usize];
        if alpha >= OPAQUE {
            return span.fill(color);
        }
        if alpha == THREE_QUARTERS {
            // A fast path for the alpha with which the overlay dims the whole screen. A quarter of each channel
            // remains, so a shift replaces the multiplication.
            let premultiplied = blend(0, color, THREE_QUARTERS.into()) & 0x00ff_ffff;
            for pixel in span {
                *pixel = (*pixel >> 2 & 0x3f3f_3f3f) + premultiplied;
            }
            return;
        }

        // Four pixels are blended at a time as eight 16-bit halves, which the compiler turns into SIMD instructions.
        let halves: [u16; 8] = bytemuck::cast([color; 4]);
        let low_bytes = halves.map(|half| (half & 255) * alpha);
        let high_bytes = halves.map(|half| (half >> 8) * alpha);
        let mix = |under: u16, over: u16| under.wrapping_mul(OPAQUE - alpha).wrapping_add(over);
        let (chunks, remainder) = span.as_chunks_mut::<4>();
        for chunk in bytemuck::cast_slice_mut::<[u32; 4], [u16; 8]>(chunks) {
            *chunk = std::array::from_fn(|i| {
                mix(chunk[i] & 255, low_bytes[i]) >> 8 | mix(chunk[i] >> 8, high_bytes[i]) & 0xff00
            });
        }
        for pixel in remainder {
            *pixel = blend(*pixel, color, alpha.into());
        }
    }

    /// Returns the band's pixels, starting from the top of the frame's column `x`.
    #[inline]
    fn column(&mut self, x: i32) -> &mut [u32] {
        &mut self.pixels[(x - self.left) as usize * self.stride..]
    }

    /// Returns the distances in `pixels` between neighbours along a line's major axis and along its minor axis.
    #[inline]
    fn strides(&self, major_axis: usize) -> [usize; 2] {
        if major_axis == 0 { [self.stride, 1] } else { [1, self.stride] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_the_same_whether_it_is_drawn_whole_or_in_bands() {
        const SIDE: usize = 200;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let [a, b] = [(); 2].map(|()| Point::new(random.f64(), random.f64()) * SIDE as f64);
            let draw = |band_width: usize| {
                let mut pixels = vec![0; SIDE * SIDE];
                for (band, pixels) in pixels.chunks_mut(band_width * SIDE).enumerate() {
                    let mut raster = Raster::new(pixels, SIDE, band * band_width, [SIDE as u32; 2]);
                    raster.line(Segment::new(a, b), 1.0, Paint::TEXT);
                }
                pixels
            };
            let (whole, in_bands) = (draw(SIDE), draw(7));
            assert!(whole.iter().any(|&pixel| pixel != 0));
            // A line near the frame's edge is clipped to each band, which may change the rounding.
            let is_near = |(a, b): (&u32, &u32)| a.to_le_bytes()[0].abs_diff(b.to_le_bytes()[0]) <= 1;
            assert!(whole.iter().zip(&in_bands).all(is_near), "from {a} to {b}");
        }
    }
}
