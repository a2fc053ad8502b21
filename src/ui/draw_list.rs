//! A canvas that notes what is drawn, and then puts it on a frame band by band, on the renderer's threads.
//! A band stays in the cache through all that is drawn on it.

use std::ops::Range;

use super::canvas::{Canvas, Paint, area};
use super::raster::{Raster, cell_of, font_for};
use crate::Frame;
use crate::geometry::{Bounds, Point, Segment, Vector};
use crate::render::ThreadPool;

const BAND_WIDTH: usize = 64;

#[derive(Debug)]
enum DrawCommand {
    Clip(Bounds),
    Line(Segment, f64, Paint),
    Fill(Range<usize>, Paint),
    Rect(Bounds, Paint),
    Text(Point, Range<usize>, Paint),
}

/// It keeps its memory from one frame to the next.
#[derive(Debug, Default)]
pub struct DrawList {
    size: [u32; 2],
    marks: Vec<DrawCommand>,
    edges: Vec<Segment>,
    text: String,
    /// The marks that reach into each band.
    bands: Vec<Vec<u32>>,
}

impl DrawList {
    /// Starts afresh, for a frame of this size.
    pub fn begin(&mut self, size: [u32; 2]) {
        self.size = size;
        self.marks.clear();
        self.edges.clear();
        self.text.clear();
        self.bands.resize_with((size[0] as usize).div_ceil(BAND_WIDTH), Vec::new);
        self.bands.iter_mut().for_each(Vec::clear);
    }

    pub fn bounds(&self) -> Bounds {
        area(Point::origin(), self.size.map(f64::from).into())
    }

    /// Each over the one before.
    pub fn rasterize(layers: &[&Self], frame: &mut Frame, pool: &mut ThreadPool) {
        if layers.iter().all(|layer| layer.marks.is_empty()) {
            return;
        }
        let size = frame.size();
        pool.for_each(frame.columns_mut(0..size[0]).chunks_mut(BAND_WIDTH).enumerate(), |(band, columns)| {
            for layer in layers {
                let mut raster = Raster::new(columns.pixels, columns.stride, band * BAND_WIDTH, size);
                for &mark in layer.bands.get(band).into_iter().flatten() {
                    match layer.marks[mark as usize] {
                        DrawCommand::Clip(area) => raster.clip(area),
                        DrawCommand::Line(line, width, ink) => raster.line(line, width, ink),
                        DrawCommand::Fill(ref edges, ink) => raster.fill(&layer.edges[edges.clone()], ink),
                        DrawCommand::Rect(area, ink) => raster.rect(area, ink),
                        DrawCommand::Text(at, ref text, ink) => {
                            raster.text(at, &layer.text[text.clone()], ink)
                        }
                    }
                }
            }
        });
    }

    /// Notes a mark that lies between two x.
    #[inline]
    fn add(&mut self, left: f64, right: f64, mark: DrawCommand) {
        let band = |x: f64| x as u32 as usize / BAND_WIDTH;
        for band in self.bands.iter_mut().take(if right < 0.0 { 0 } else { band(right) + 1 }).skip(band(left))
        {
            band.push(self.marks.len() as u32);
        }
        self.marks.push(mark);
    }
}

impl Canvas for DrawList {
    fn cell(&self) -> Vector {
        cell_of(font_for(self.size[1]))
    }

    fn clip(&mut self, area: Bounds) {
        self.add(0.0, self.size[0].into(), DrawCommand::Clip(area));
    }

    fn line(&mut self, line: Segment, width: f64, ink: Paint) {
        let (left, right) = if line.a.x < line.b.x { (line.a.x, line.b.x) } else { (line.b.x, line.a.x) };
        self.add(left - width - 1.0, right + width + 1.0, DrawCommand::Line(line, width, ink));
    }

    fn fill(&mut self, edges: &[Segment], ink: Paint) {
        let (bounds, first): (Bounds, _) =
            (edges.iter().map(|edge| Bounds::at(edge.a)).collect(), self.edges.len());
        self.edges.extend(edges);
        self.add(bounds.min.x, bounds.max.x, DrawCommand::Fill(first..self.edges.len(), ink));
    }

    fn rect(&mut self, area: Bounds, ink: Paint) {
        self.add(area.min.x, area.max.x, DrawCommand::Rect(area, ink));
    }

    fn text(&mut self, at: Point, text: &str, ink: Paint) {
        let first = self.text.len();
        self.text += text;
        self.add(
            at.x - 1.0,
            at.x + self.text_size(text).x,
            DrawCommand::Text(at, first..self.text.len(), ink),
        );
    }
}
