//! A canvas that records drawing commands, and later rasterises them onto a frame on the renderer's threads.
//!
//! The frame is divided into vertical bands. Each band runs all of its commands in one go, so its pixels stay in the
//! processor's cache.

use std::ops::Range;
use std::sync::Arc;

use super::canvas::{Canvas, Paint, cell_for};
use super::raster::Raster;
use crate::Frame;
use crate::assets::font::{Font, Glyph};
use crate::geometry::{Bounds, Point, Segment, Vector};
use crate::render::ThreadPool;

/// The width in pixels of each of the vertical bands that the frame is drawn in.
const BAND_WIDTH: usize = 64;

/// One recorded call to a method of [`Canvas`].
#[derive(Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the HUD needs only some of the commands"))]
enum DrawCommand {
    Clip(Bounds),
    Line(Segment, f64, Paint),
    /// A filled polygon, whose edges are this range of `DrawList::edges`.
    Fill(Range<usize>, Paint),
    Rect(Bounds, Paint),
    /// A glyph, and the position of its top left pixel.
    Glyph(Arc<Glyph>, [i32; 2], Paint),
}

/// The drawing commands for one frame. The buffers are reused from one frame to the next.
#[derive(Debug, Default)]
pub struct DrawList {
    size: [u32; 2],
    commands: Vec<DrawCommand>,
    edges: Vec<Segment>,
    /// For each vertical band of the frame, the indices of the commands that may affect it.
    bands: Vec<Vec<u32>>,
}

impl DrawList {
    /// Clears the list, and prepares it for a frame of the given size.
    pub fn begin(&mut self, size: [u32; 2]) {
        self.size = size;
        self.commands.clear();
        self.edges.clear();
        self.bands.resize_with((size[0] as usize).div_ceil(BAND_WIDTH), Vec::new);
        for band in &mut self.bands {
            band.clear();
        }
    }

    /// Returns the area of the whole frame.
    #[cfg(feature = "cli")]
    pub fn bounds(&self) -> Bounds {
        Bounds { min: Point::origin(), max: self.size.map(f64::from).into() }
    }

    /// Draws one line of text in any font and size, and returns its width.
    pub fn styled_text(&mut self, top_left: Point, text: &str, font: &Font, size: f64, paint: Paint) -> f64 {
        font.lay_out(text, size, |glyph, _, pen| {
            // The clamp keeps the integer coordinates of the glyphs from overflowing.
            let [x, y] = [top_left.x + pen, top_left.y].map(|value| value.clamp(-1e6, 1e6).round() as i32);
            let at = [x + glyph.offset[0], y + glyph.offset[1]];
            let left = f64::from(at[0]);
            if glyph.size[0] > 0 && left < f64::from(self.size[0]) {
                self.add(left, left + glyph.size[0] as f64, DrawCommand::Glyph(glyph.clone(), at, paint));
            }
        })
    }

    /// Draws several lists onto a frame, with each later list on top of the earlier ones.
    pub fn rasterize(layers: &[&Self], frame: &mut Frame, pool: &mut ThreadPool) {
        if layers.iter().all(|layer| layer.commands.is_empty()) {
            return;
        }
        let size = frame.size();
        pool.for_each(
            frame.columns_mut(0..size[0]).into_chunks(BAND_WIDTH).enumerate(),
            |(band, columns)| {
                for layer in layers {
                    let mut raster = Raster::new(columns.pixels, columns.stride, band * BAND_WIDTH, size);
                    layer.rasterize_band(band, &mut raster);
                }
            },
        );
    }

    fn rasterize_band(&self, band: usize, raster: &mut Raster) {
        let Some(indices) = self.bands.get(band) else { return };
        for &index in indices {
            match self.commands[index as usize] {
                DrawCommand::Clip(area) => raster.clip(area),
                DrawCommand::Line(line, width, paint) => raster.line(line, width, paint),
                DrawCommand::Fill(ref edges, paint) => raster.fill(&self.edges[edges.clone()], paint),
                DrawCommand::Rect(area, paint) => raster.rect(area, paint),
                DrawCommand::Glyph(ref glyph, at, paint) => raster.glyph(glyph, at, paint),
            }
        }
    }

    /// Records a command, and lists it in every vertical band of the frame between the x coordinates `left` and
    /// `right`.
    #[inline]
    fn add(&mut self, left: f64, right: f64, command: DrawCommand) {
        let band_at = |x: f64| x as u32 as usize / BAND_WIDTH;
        let end = if right < 0.0 { 0 } else { band_at(right) + 1 };
        for band in self.bands.iter_mut().take(end).skip(band_at(left)) {
            band.push(self.commands.len() as u32);
        }
        self.commands.push(command);
    }
}

impl Canvas for DrawList {
    fn cell(&self) -> Vector {
        cell_for(self.size[1])
    }

    fn clip(&mut self, area: Bounds) {
        self.add(0.0, self.size[0].into(), DrawCommand::Clip(area));
    }

    fn line(&mut self, line: Segment, width: f64, paint: Paint) {
        let (left, right) = if line.a.x < line.b.x { (line.a.x, line.b.x) } else { (line.b.x, line.a.x) };
        self.add(left - width - 1.0, right + width + 1.0, DrawCommand::Line(line, width, paint));
    }

    fn fill(&mut self, edges: &[Segment], paint: Paint) {
        let bounds: Bounds = edges.iter().map(|edge| Bounds::at(edge.a)).collect();
        let start = self.edges.len();
        self.edges.extend(edges);
        self.add(bounds.min.x, bounds.max.x, DrawCommand::Fill(start..self.edges.len(), paint));
    }

    fn rect(&mut self, area: Bounds, paint: Paint) {
        self.add(area.min.x, area.max.x, DrawCommand::Rect(area, paint));
    }

    fn text(&mut self, top_left: Point, text: &str, paint: Paint) {
        self.styled_text(top_left, text, Font::built_in(), self.cell().y, paint);
    }
}
