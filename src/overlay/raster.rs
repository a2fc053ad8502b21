//! A canvas on a frame. It draws straight into the frame's columns: a general path renderer would need the
//! picture turned, and takes several frames' time for the ten thousand short lines of a large level.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::canvas::{Canvas, Ink};
use crate::Frame;
use crate::geometry::{Bounds, Point, Segment, Vector};

pub struct Raster<'a> {
    pixels: &'a mut [u32],
    stride: usize,
    size: [i32; 2],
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
    pub fn new(frame: &'a mut Frame) -> Self {
        let (size, stride, font) =
            (frame.size().map(|side| side as i32), frame.stride(), font_for(frame.size()[1]));
        Self {
            pixels: frame.columns_mut(),
            stride,
            size,
            min: [0; 2],
            max: size,
            font,
            crossings: Vec::new(),
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: Point::origin(), max: self.size.map(f64::from).into() }
    }

    #[inline]
    fn run(&mut self, x: i32, top: i32, bottom: i32, ink: Ink) {
        let (color, share) = (ink.color.pixel(), (ink.alpha * 256.0) as u16);
        let run = &mut self.pixels[x as usize * self.stride..][top as usize..bottom as usize];
        if share >= 256 {
            return run.fill(color);
        }
        // In halves of a pixel, which the compiler turns into vectors of sixteen-bit lanes.
        let over =
            [color as u16, (color >> 16) as u16].map(|half| [(half & 255) * share, (half >> 8) * share]);
        for pixel in bytemuck::cast_slice_mut::<u32, [u16; 2]>(run) {
            for (half, [low, high]) in pixel.iter_mut().zip(over) {
                *half = ((*half & 255) * (256 - share) + low) >> 8
                    | ((*half >> 8) * (256 - share) + high) & 0xff00;
            }
        }
    }
}

impl Canvas for Raster<'_> {
    fn cell(&self) -> Vector {
        cell_of(self.font)
    }

    fn clip(&mut self, area: Bounds) {
        self.min = [0, 1].map(|axis| pixel_from(area.min[axis], 0, self.size[axis]));
        self.max = [0, 1].map(|axis| pixel_from(area.max[axis], self.min[axis], self.size[axis]));
    }

    /// Each pixel is covered by how near its centre is to the line.
    fn line(&mut self, line: Segment, width: f64, ink: Ink) {
        let reach = width / 2.0 + 0.5;
        let clip = Bounds { min: self.min.map(f64::from).into(), max: self.max.map(f64::from).into() };
        let Some(line) = line.clipped(&clip.grown(reach)) else { return };
        let (bounds, vector) = (line.bounds().grown(reach), line.vector());
        // Steps along the longer axis, and covers the few pixels across it.
        let (long, short) = if vector.x.abs() > vector.y.abs() { (0, 1) } else { (1, 0) };
        let steps = if long == 0 { [self.stride, 1] } else { [1, self.stride] };
        let length = vector.norm();
        let unit = if length > 1e-6 { vector / length } else { Vector::ith(long, 1.0) };
        let (slope, spread) = (unit[short] / unit[long], reach / unit[long].abs());
        let (color, strength) = (ink.color.pixel(), ink.alpha * 256.0);
        let [ahead, aside, length, reach] =
            [unit[long], unit[short], length, reach].map(|value| value as f32);
        let first = pixel_from(bounds.min[long], self.min[long], self.max[long]);
        for step in first..pixel_from(bounds.max[long], first, self.max[long]) {
            let along = f64::from(step) + 0.5 - line.a[long];
            let middle = line.a[short] + along * slope;
            let from = pixel_from(middle - spread, self.min[short], self.max[short]);
            let (along, mut across) = (along as f32, (f64::from(from) + 0.5 - line.a[short]) as f32);
            for other in from..pixel_from(middle + spread, from, self.max[short]) {
                let (on, off) = (along * ahead + across * aside, (across * ahead - along * aside).abs());
                let beyond = if on < 0.0 { -on } else { on - length };
                let cover = reach - if beyond > 0.0 { (beyond * beyond + off * off).sqrt() } else { off };
                let pixel = &mut self.pixels[step as usize * steps[0] + other as usize * steps[1]];
                *pixel = blend(*pixel, color, (cover.clamp(0.0, 1.0) * strength) as u32);
                across += 1.0;
            }
        }
    }

    fn fill(&mut self, edges: &[Segment], ink: Ink) {
        let mut crossings = std::mem::take(&mut self.crossings);
        crossings.clear();
        for edge in edges {
            let [from, to] = [edge.a.x, edge.b.x].map(|x| pixel_from(x, self.min[0], self.max[0]));
            // From its left end, so that two areas which share an edge agree on it.
            let (left, right) = if from < to { (edge.a, edge.b) } else { (edge.b, edge.a) };
            let slope = (right.y - left.y) / (right.x - left.x);
            crossings.extend((from.min(to)..from.max(to)).map(|x| {
                let y = pixel_from(left.y + (f64::from(x) + 0.5 - left.x) * slope, self.min[1], self.max[1]);
                (x as u32) << 16 | (y as u32) << 1 | u32::from(from < to)
            }));
        }
        crossings.sort_unstable();
        let (mut winding, mut top) = (0, 0);
        for &crossing in &crossings {
            let (x, y) = ((crossing >> 16) as i32, (crossing >> 1 & 0x7fff) as i32);
            if winding != 0 && y > top {
                self.run(x, top, y, ink);
            }
            (winding, top) = (winding + if crossing & 1 == 1 { 1 } else { -1 }, y);
        }
        self.crossings = crossings;
    }

    fn rect(&mut self, area: Bounds, ink: Ink) {
        let [left, top] = [0, 1].map(|axis| pixel_from(area.min[axis], self.min[axis], self.max[axis]));
        let bottom = pixel_from(area.max.y, top, self.max[1]);
        (left..pixel_from(area.max.x, left, self.max[0])).for_each(|x| self.run(x, top, bottom, ink));
    }

    fn text(&mut self, at: Point, text: &str, ink: Ink) {
        let (color, width) = (ink.color.pixel(), self.cell().x as i32);
        let [left, top] = [at.x, at.y].map(|value| value.clamp(-1e6, 1e6) as i32);
        for (left, character) in (left..self.max[0]).step_by(width as usize).zip(text.chars()) {
            let glyph = |character| get_raster(character, FontWeight::Regular, self.font);
            let Some(glyph) = glyph(character).or_else(|| glyph(char::REPLACEMENT_CHARACTER)) else {
                continue;
            };
            for (y, row) in (top..).zip(glyph.rows()).filter(|(y, _)| (self.min[1]..self.max[1]).contains(y))
            {
                for (x, &cover) in (left..)
                    .zip(row)
                    .filter(|&(x, &cover)| cover > 0 && (self.min[0]..self.max[0]).contains(&x))
                {
                    let pixel = &mut self.pixels[x as usize * self.stride + y as usize];
                    // Thin strokes in light on dark need more than their share to read.
                    *pixel = blend(*pixel, color, ((f32::from(cover) * 1.25).min(256.0) * ink.alpha) as u32);
                }
            }
        }
    }
}
