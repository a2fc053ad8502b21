//! Draws on a band of a frame's columns, in place. A general path renderer would need the picture turned, and
//! is not made for the ten thousand short lines of a large level in a millisecond.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::canvas::Paint;
use crate::geometry::{Bounds, Point, Segment, Vector};

pub struct Raster<'a> {
    pixels: &'a mut [u32],
    stride: usize,
    /// The frame's column that `pixels` starts with.
    left: i32,
    height: i32,
    /// The clip as it was asked for, less a margin.
    inner: Bounds,
    /// The clip, in whole pixels: up to but not including `max`.
    min: [i32; 2],
    max: [i32; 2],
    font: RasterHeight,
    /// Of edges with the middles of columns: the column, the row and the direction, packed in that order.
    crossings: Vec<u32>,
}

pub fn font_for(height: u32) -> RasterHeight {
    match height {
        ..1000 => RasterHeight::Size16,
        1000..1600 => RasterHeight::Size20,
        _ => RasterHeight::Size32,
    }
}

pub fn cell_of(font: RasterHeight) -> Vector {
    Vector::new(get_raster_width(FontWeight::Regular, font) as f64, font.val() as f64)
}

/// `share` is from 0 to 256.
#[inline]
fn blend(under: u32, over: u32, share: u32) -> u32 {
    const EVEN: u32 = 0x00ff_00ff;
    let mix = |shift: u32| (under >> shift & EVEN) * (256 - share) + (over >> shift & EVEN) * share;
    mix(0) >> 8 & EVEN | mix(8) & !EVEN
}

/// The first pixel whose centre is not before a coordinate, kept from `least` to `most`.
#[inline]
fn pixel_from(coordinate: f64, least: i32, most: i32) -> i32 {
    most - ((f64::from(most) + 0.5 - coordinate) as i32).clamp(0, most - least)
}

impl<'a> Raster<'a> {
    pub fn new(pixels: &'a mut [u32], stride: usize, left: usize, size: [u32; 2]) -> Self {
        let left = left as i32;
        let height = size[1] as i32;
        let font = font_for(size[1]);
        let mut raster = Self {
            pixels,
            stride,
            left,
            height,
            inner: Bounds::EMPTY,
            min: [0; 2],
            max: [0; 2],
            font,
            crossings: Vec::new(),
        };
        raster.clip(Bounds { min: Point::origin(), max: size.map(f64::from).into() });
        raster
    }

    #[inline]
    fn column(&mut self, x: i32) -> &mut [u32] {
        &mut self.pixels[(x - self.left) as usize * self.stride..]
    }

    #[inline]
    fn run(&mut self, x: i32, top: i32, bottom: i32, ink: Paint) {
        let color = ink.color.pixel();
        let share = (ink.alpha * 256.0) as u16;
        let run = &mut self.column(x)[top as usize..bottom as usize];
        if share >= 256 {
            return run.fill(color);
        }
        if share == 192 {
            // The veil over a whole view: a quarter of each channel is a shift.
            let veil = blend(0, color, 192) & 0x00ff_ffff;
            return run.iter_mut().for_each(|pixel| *pixel = (*pixel >> 2 & 0x3f3f_3f3f) + veil);
        }
        // As sixteen-bit halves, four pixels at a time, which the compiler turns into vectors.
        let halves: [u16; 8] = bytemuck::cast([color; 4]);
        let low = halves.map(|half| (half & 255) * share);
        let high = halves.map(|half| (half >> 8) * share);
        let (fours, rest) = run.as_chunks_mut::<4>();
        for four in bytemuck::cast_slice_mut::<[u32; 4], [u16; 8]>(fours) {
            let mix = |under: u16, over: u16| under.wrapping_mul(256 - share).wrapping_add(over);
            *four = std::array::from_fn(|i| {
                mix(four[i] & 255, low[i]) >> 8 | mix(four[i] >> 8, high[i]) & 0xff00
            });
        }
        rest.iter_mut().for_each(|pixel| *pixel = blend(*pixel, color, share.into()));
    }

    /// A line of at most a pixel's width that lies well inside the clip: two pixels share each step.
    fn hairline(&mut self, line: Segment, color: u32, strength: f64) {
        const ONE: f64 = 65536.0;
        let vector = line.vector();
        let (long, short, steps) =
            if vector.x.abs() > vector.y.abs() { (0, 1, [self.stride, 1]) } else { (1, 0, [1, self.stride]) };
        let (from, to) = if vector[long] > 0.0 { (line.a, line.b) } else { (line.b, line.a) };
        let first = (from[long] + 0.5) as i32;
        let slope = vector[short] / vector[long];
        let mut across = ((from[short] + (f64::from(first) + 0.5 - from[long]) * slope - 0.5) * ONE) as i32;
        let rise = (slope * ONE) as i32;
        let strength = (strength * 256.0) as i32 as u32;
        for step in first..(to[long] + 0.5) as i32 {
            let index = step as usize * steps[0] + (across >> 16) as usize * steps[1];
            let share = ((across as u32 & 0xffff) * strength) >> 16;
            // What lies in the next band is out of range here, and is drawn there.
            for (index, share) in [(index, strength - share), (index + steps[1], share)] {
                if let Some(pixel) = self.pixels.get_mut(index.wrapping_sub(self.left as usize * self.stride))
                {
                    *pixel = blend(*pixel, color, share);
                }
            }
            across += rise;
        }
    }

    pub fn clip(&mut self, area: Bounds) {
        let least = [self.left, 0];
        let most = [self.left + (self.pixels.len() / self.stride) as i32, self.height];
        self.inner = area.expanded(-2.0);
        self.inner.max.y = self.inner.max.y.min(f64::from(self.height - 2));
        self.inner.min.y = self.inner.min.y.max(2.0);
        self.min = [0, 1].map(|axis| pixel_from(area.min[axis], least[axis], most[axis]));
        self.max = [0, 1].map(|axis| pixel_from(area.max[axis], self.min[axis], most[axis]));
    }

    /// Each pixel is covered by how near its centre is to the line.
    pub fn line(&mut self, line: Segment, width: f64, ink: Paint) {
        let reach = width / 2.0 + 0.5;
        let clip = Bounds { min: self.min.map(f64::from).into(), max: self.max.map(f64::from).into() };
        if width <= 1.0 && (line.a.x == line.b.x) != (line.a.y == line.b.y) {
            // Along an axis, one row of whole pixels is both crisper and quicker.
            return self.rect(line.bounds().expanded(0.5), ink.faded(width as f32));
        }
        if width <= 1.0 && line.a != line.b && self.inner.contains(&line.bounds()) {
            return self.hairline(line, ink.color.pixel(), width * f64::from(ink.alpha));
        }
        let Some(line) = line.clipped(&clip.expanded(reach)) else { return };
        let bounds = line.bounds().expanded(reach);
        let vector = line.vector();
        // Steps along the longer axis, and covers the few pixels across it.
        let (long, short) = if vector.x.abs() > vector.y.abs() { (0, 1) } else { (1, 0) };
        let steps = if long == 0 { [self.stride, 1] } else { [1, self.stride] };
        let length = vector.norm();
        let unit = if length > 1e-6 { vector / length } else { Vector::ith(long, 1.0) };
        let slope = unit[short] / unit[long];
        let spread = reach / unit[long].abs();
        let color = ink.color.pixel();
        let strength = ink.alpha * 256.0;
        let [ahead, aside, length, reach] =
            [unit[long], unit[short], length, reach].map(|value| value as f32);
        let first = pixel_from(bounds.min[long], self.min[long], self.max[long]);
        for step in first..pixel_from(bounds.max[long], first, self.max[long]) {
            let along = f64::from(step) + 0.5 - line.a[long];
            let middle = line.a[short] + along * slope;
            let from = pixel_from(middle - spread, self.min[short], self.max[short]);
            let along = along as f32;
            let mut across = (f64::from(from) + 0.5 - line.a[short]) as f32;
            for other in from..pixel_from(middle + spread, from, self.max[short]) {
                let on = along * ahead + across * aside;
                let off = (across * ahead - along * aside).abs();
                let beyond = if on < 0.0 { -on } else { on - length };
                let cover = reach - if beyond > 0.0 { (beyond * beyond + off * off).sqrt() } else { off };
                let pixel = &mut self.pixels
                    [step as usize * steps[0] + other as usize * steps[1] - self.left as usize * self.stride];
                *pixel = blend(*pixel, color, (cover.clamp(0.0, 1.0) * strength) as u32);
                across += 1.0;
            }
        }
    }

    pub fn fill(&mut self, edges: &[Segment], ink: Paint) {
        let mut crossings = std::mem::take(&mut self.crossings);
        crossings.clear();
        for edge in edges {
            let [from, to] = [edge.a.x, edge.b.x].map(|x| pixel_from(x, self.min[0], self.max[0]));
            if from == to {
                continue;
            }
            // From its left end, so that two areas which share an edge agree on it.
            let (left, right) = if from < to { (edge.a, edge.b) } else { (edge.b, edge.a) };
            let slope = (right.y - left.y) / (right.x - left.x);
            crossings.extend((from.min(to)..from.max(to)).map(|x| {
                let y = pixel_from(left.y + (f64::from(x) + 0.5 - left.x) * slope, self.min[1], self.max[1]);
                (x as u32) << 16 | (y as u32) << 1 | u32::from(from < to)
            }));
        }
        crossings.sort_unstable();
        let mut winding = 0;
        let mut top = 0;
        for &crossing in &crossings {
            let (x, y) = ((crossing >> 16) as i32, (crossing >> 1 & 0x7fff) as i32);
            if winding != 0 && y > top {
                self.run(x, top, y, ink);
            }
            winding = winding + if crossing & 1 == 1 { 1 } else { -1 };
            top = y;
        }
        self.crossings = crossings;
    }

    pub fn rect(&mut self, area: Bounds, ink: Paint) {
        let [left, top] = [0, 1].map(|axis| pixel_from(area.min[axis], self.min[axis], self.max[axis]));
        let bottom = pixel_from(area.max.y, top, self.max[1]);
        let color = ink.color.pixel();
        let share = (ink.alpha * 256.0) as u32;
        let right = pixel_from(area.max.x, left, self.max[0]);
        if bottom - top == 1 && left < right {
            let stride = self.stride;
            let row = self.column(left)[top as usize..].iter_mut().step_by(stride);
            return row.take((right - left) as usize).for_each(|pixel| *pixel = blend(*pixel, color, share));
        }
        (left..right).for_each(|x| self.run(x, top, bottom, ink));
    }

    pub fn text(&mut self, at: Point, text: &str, ink: Paint) {
        let color = ink.color.pixel();
        let width = cell_of(self.font).x as i32;
        let [left, top] = [at.x, at.y].map(|value| value.clamp(-1e6, 1e6) as i32);
        for (left, character) in (left..self.max[0]).step_by(width as usize).zip(text.chars()) {
            if character == ' ' || left + width <= self.min[0] {
                continue;
            }
            let glyph = |character| get_raster(character, FontWeight::Regular, self.font);
            let Some(glyph) = glyph(character).or_else(|| glyph(char::REPLACEMENT_CHARACTER)) else {
                continue;
            };
            let [first, last] = [self.min[0], self.max[0]];
            let rows = self.min[1]..self.max[1];
            for (y, row) in (top..).zip(glyph.rows()).filter(|(y, _)| rows.contains(y)) {
                for (x, &cover) in (left..last).zip(row).filter(|&(x, &cover)| cover > 0 && x >= first) {
                    let pixel = &mut self.column(x)[y as usize];
                    // Thin strokes in light on dark need more than their share to read.
                    *pixel = blend(*pixel, color, ((f32::from(cover) * 1.25).min(256.0) * ink.alpha) as u32);
                }
            }
        }
    }
}
