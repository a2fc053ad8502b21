//! The picture behind the widgets. The engine's own rasteriser draws a large plan many times faster than the UI library's.

use egui::Pos2;

use crate::geometry::Point;
use crate::ui::{DrawList, Paint};
use crate::{Frame, Renderer};

const PANEL: Paint = Paint::hex(0x1b1b1b);

pub struct Background<'a> {
    pub frame: &'a mut Frame,
    pub renderer: &'a mut Renderer,
    /// The lines and marks that go over whatever is in the frame.
    pub shapes: &'a mut DrawList,
    pub pixels_per_point: f64,
}

impl Background<'_> {
    pub fn clear(&mut self) {
        let size = self.frame.size();
        self.frame.columns_mut(0..size[0]).pixels.fill(PANEL.color.pixel());
        self.shapes.begin(size);
    }

    /// Converts a position in the UI library's points to pixels.
    pub fn pixel(&self, position: Pos2) -> Point {
        Point::new(position.x.into(), position.y.into()) * self.pixels_per_point
    }

    pub fn finish(self) {
        DrawList::rasterize(&[self.shapes], self.frame, &mut self.renderer.pool);
    }
}
