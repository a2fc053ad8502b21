//! Draws the panels, text and icons of the HUD and the menus, in a level's style and at the window's scale.

use std::sync::Arc;

use crate::assets::{Color, Texture};
use crate::geometry::{Bounds, Point, Vector};
use crate::level::HudStyle;
use crate::render::fast::Blit;
use crate::ui::{Canvas, DrawList, Paint, area};
use crate::{Frame, Renderer};

/// Sizes are given in *units*, which are the pixels of a window of this size.
const NOMINAL_SIZE: [f64; 2] = [1000.0, 720.0];
/// A unit is never smaller than this many pixels, unless the window is so small that nothing would fit.
const MIN_UNIT: f64 = 0.62;
/// Text that does not fit its room shrinks, but not below this many pixels.
const MIN_TEXT_SIZE: f64 = 5.0;

/// What has been painted: shapes and text, and images that go over those.
#[derive(Debug, Default)]
pub struct Layer {
    shapes: DrawList,
    images: Vec<(Arc<Texture>, Bounds)>,
}

pub struct Painter<'a> {
    layer: &'a mut Layer,
    pub style: &'a HudStyle,
    /// The part of the frame that shows the game.
    pub view: Bounds,
    /// The number of pixels in a unit.
    pub unit: f64,
}

/// A text that has been wrapped to fit some room.
pub struct Paragraph<'t> {
    lines: Vec<&'t str>,
    line_height: f64,
    pub size: Vector,
}

/// The alignment of text, as the fraction of its width that lies left of its anchor.
pub const LEFT: f64 = 0.0;
pub const CENTRE: f64 = 0.5;
pub const RIGHT: f64 = 1.0;

pub fn opaque(color: Color) -> Paint {
    Paint { color, alpha: 1.0 }
}

impl Layer {
    /// Clears the layer, and returns a painter for the first `width` columns of a frame of some size.
    pub fn begin<'a>(&'a mut self, style: &'a HudStyle, frame_size: [u32; 2], width: u32) -> Painter<'a> {
        self.shapes.begin(frame_size);
        self.images.clear();
        let view = area(Point::origin(), Vector::new(width.into(), frame_size[1].into()));
        self.shapes.clip(view);
        let scale = view.size().component_div(&Vector::from(NOMINAL_SIZE)).min();
        Painter { layer: self, style, view, unit: scale.max(MIN_UNIT.min(1.3 * scale)) * style.size }
    }

    pub fn draw(&self, frame: &mut Frame, width: u32, renderer: &mut Renderer) {
        DrawList::rasterize(&[&self.shapes], frame, &mut renderer.pool);
        for (texture, area) in &self.images {
            renderer.blit(frame, width, &Blit { texture, area: *area, gains: [1.0; 3] });
        }
    }
}

impl Painter<'_> {
    pub fn shapes(&mut self) -> &mut DrawList {
        &mut self.layer.shapes
    }

    /// Converts units to pixels.
    pub fn units(&self, x: f64, y: f64) -> Vector {
        Vector::new(x, y) * self.unit
    }

    pub fn panel(&mut self, area: Bounds) {
        self.layer.shapes.rect(area, opaque(self.style.background).faded(self.style.opacity as f32));
    }

    /// Draws an image as large as fits in an area, in the middle of it.
    pub fn image(&mut self, texture: &Arc<Texture>, within: Bounds) {
        let texels = Vector::from(texture.size.map(f64::from));
        let size = texels * within.size().component_div(&texels).min();
        if size.min() >= 1.0 {
            self.layer.images.push((texture.clone(), area(within.centre() - size / 2.0, size)));
        }
    }

    /// Returns the width in pixels of a line of text whose height is `size` units.
    pub fn width_of(&self, text: &str, size: f64) -> f64 {
        self.style.font.width(text, size * self.unit)
    }

    /// Draws one line, `size` units high, with its top at `at`. It shrinks if it is wider than `max_width` pixels.
    pub fn label(&mut self, at: Point, align: f64, text: &str, size: f64, max_width: f64, paint: Paint) {
        let shrink = (max_width / self.width_of(text, size)).min(1.0);
        let pixels = (size * self.unit * shrink).floor().max(MIN_TEXT_SIZE);
        self.line(at + Vector::y() * (size * self.unit - pixels) / 2.0, align, text, pixels, paint);
    }

    fn line(&mut self, at: Point, align: f64, text: &str, pixels: f64, paint: Paint) {
        let font = &self.style.font;
        let top_left = at - Vector::x() * align * font.width(text, pixels);
        // A shadow in the panels' colour keeps the text readable where there is no panel behind it.
        let shadow = opaque(self.style.background).faded(0.8 * paint.alpha);
        self.layer.shapes.styled_text(
            top_left + Vector::repeat((pixels / 24.0).ceil()),
            text,
            font,
            pixels,
            shadow,
        );
        self.layer.shapes.styled_text(top_left, text, font, pixels, paint);
    }

    /// Wraps a text at the largest size, up to `size` units, at which all of it fits in `room` pixels.
    pub fn fit<'t>(&self, text: &'t str, size: f64, room: Vector) -> Paragraph<'t> {
        let font = &self.style.font;
        let mut line_height = (size * self.unit).round().max(MIN_TEXT_SIZE);
        loop {
            let lines = font.wrap(text, line_height, room.x);
            let height = lines.len() as f64 * line_height;
            if height <= room.y || line_height <= MIN_TEXT_SIZE {
                let width = lines.iter().map(|line| font.width(line, line_height)).fold(0.0, f64::max);
                return Paragraph { lines, line_height, size: Vector::new(width, height) };
            }
            line_height = (0.92 * line_height).floor();
        }
    }

    pub fn paragraph(&mut self, at: Point, align: f64, paragraph: &Paragraph, paint: Paint) {
        for (index, line) in paragraph.lines.iter().enumerate() {
            self.line(
                at + Vector::y() * index as f64 * paragraph.line_height,
                align,
                line,
                paragraph.line_height,
                paint,
            );
        }
    }
}
