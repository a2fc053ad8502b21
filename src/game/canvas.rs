//! Lets a program draw text and images over a frame, and relate its pixels to the world.

use std::sync::Arc;

use super::media::{Font, Image};
use super::rules::World;
use crate::assets::{self, Color};
use crate::geometry::{Point, Segment, Vector, left_of};
use crate::render::fast::Blit;
use crate::render::{Camera, Frame, FrameRecord, PinholeCamera, Renderer};
use crate::ui::{Canvas as _, DrawList, Paint, area};

/// Text is never drawn higher than this many pixels.
const MAX_TEXT_SIZE: f64 = 1024.0;

/// Draws over a frame that shows a world. Positions are in pixels from the top left corner, and a colour is its red, green,
/// blue and alpha. The drawing is complete once the canvas has been dropped.
///
/// ```
/// use sectorcast::{Canvas, Frame, Renderer, World};
/// # let map = sectorcast::Map::from_json(r#"{ "player": { "at": [2, 3] }, "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#);
/// # let world = World::new(&map)?;
/// # let (mut renderer, mut frame) = (Renderer::new(), Frame::new(320, 180));
///
/// renderer.render(&world, &world.camera(), &mut frame);
/// let mut canvas = Canvas::new(&world, &world.camera(), &mut frame, &mut renderer);
/// let [x, y, depth] = canvas.project([6.0, 3.0, 1.0]).unwrap();
/// if depth < canvas.depth([x, y]) { // Nothing is in front of that point.
///     canvas.text([x, y], 20.0, [255; 4], "Here");
/// }
/// # Ok::<(), sectorcast::Error>(())
/// ```
pub struct Canvas<'a> {
    world: &'a World,
    camera: Camera,
    frame: &'a mut Frame,
    renderer: &'a mut Renderer,
    /// The part of the frame that shows the world, which starts at its left edge.
    size: [u32; 2],
    font: Arc<assets::Font>,
    /// The shapes and the text that have not been rasterised yet.
    shapes: Option<DrawList>,
}

fn paint([red, green, blue, alpha]: [u8; 4]) -> Paint {
    Paint { color: Color([red, green, blue]), alpha: f32::from(alpha) / 255.0 }
}

fn are_drawable(numbers: &[[f64; 2]]) -> bool {
    numbers.as_flattened().iter().all(|number| number.abs() < 1e7)
}

impl<'a> Canvas<'a> {
    /// Starts to draw over a frame that has been rendered from a camera.
    pub fn new(world: &'a World, camera: &Camera, frame: &'a mut Frame, renderer: &'a mut Renderer) -> Self {
        let font = world.scene().level.presentation.hud.font.clone();
        Self { world, camera: *camera, size: frame.size(), frame, renderer, font, shapes: None }
    }

    /// Leaves out the columns from `width` on, which show something else.
    #[cfg(feature = "app")]
    pub(crate) fn set_width(&mut self, width: u32) {
        self.size[0] = width;
    }

    /// Returns the width and the height.
    pub fn size(&self) -> [f64; 2] {
        self.size.map(f64::from)
    }

    /// Chooses the font of the text that follows. A canvas starts with the font of the map's HUD.
    pub fn set_font(&mut self, font: &Font) {
        self.font = font.0.clone();
    }

    /// Draws text with its top left corner at a point. Each of its lines is `size` pixels high.
    pub fn text(&mut self, [x, y]: [f64; 2], size: f64, color: [u8; 4], text: &str) {
        if are_drawable(&[[x, y]]) && size >= 1.0 {
            let font = self.font.clone();
            let size = size.round().min(MAX_TEXT_SIZE);
            for (index, line) in text.lines().enumerate() {
                self.shapes().styled_text(
                    Point::new(x, y + index as f64 * size),
                    line,
                    &font,
                    size,
                    paint(color),
                );
            }
        }
    }

    /// Returns the width that [`text`](Self::text) would take.
    pub fn text_width(&self, size: f64, text: &str) -> f64 {
        let lines = text.lines().filter(|_| size >= 1.0);
        lines.map(|line| self.font.width(line, size.round().min(MAX_TEXT_SIZE))).fold(0.0, f64::max)
    }

    /// Fills a rectangle, given its top left corner and its size.
    pub fn rect(&mut self, at: [f64; 2], size: [f64; 2], color: [u8; 4]) {
        if are_drawable(&[at, size]) && size[0].min(size[1]) > 0.0 {
            self.shapes().rect(area(at.into(), size.into()), paint(color));
        }
    }

    /// Draws a straight line of some width.
    pub fn line(&mut self, from: [f64; 2], to: [f64; 2], width: f64, color: [u8; 4]) {
        if are_drawable(&[from, to, [width; 2]]) && width > 0.0 {
            self.shapes().line(Segment::new(from.into(), to.into()), width, paint(color));
        }
    }

    /// Draws an image, stretched over a rectangle.
    pub fn image(&mut self, at: [f64; 2], size: [f64; 2], image: &Image) {
        if are_drawable(&[at, size]) && size[0].min(size[1]) >= 1.0 {
            self.flush();
            let blit = Blit { texture: &image.texture, area: area(at.into(), size.into()), gains: [1.0; 3] };
            self.renderer.blit(self.frame, self.size[0], &blit);
        }
    }

    /// Returns the x and y of the pixel where a point of the world would appear, and the point's depth along the camera's axis.
    /// The pixel may be outside the frame, and the point may be hidden. Returns `None` if it is behind the camera.
    ///
    /// The point is taken where it is on the map, and not where a link or a mirror may show it.
    pub fn project(&self, [x, y, z]: [f64; 3]) -> Option<[f64; 3]> {
        let pinhole = self.pinhole();
        let offset = Vector::new(x - self.camera.eye[0], y - self.camera.eye[1]);
        let level_offset = Vector::new(offset.dot(&pinhole.forward), -offset.dot(&left_of(pinhole.forward)));
        let scaled = pinhole.to_picture * level_offset.push(z - self.camera.eye[2]);
        (scaled.z > 0.0).then(|| [scaled.x / scaled.z, scaled.y / scaled.z, scaled.z])
    }

    /// Returns the depth of what a pixel shows, sprites included, along the camera's axis. It is infinite for the sky and
    /// outside the frame.
    pub fn depth(&self, [x, y]: [f64; 2]) -> f64 {
        let [width, height] = self.size();
        let scene = self.world.drawn_scene();
        let is_inside = (0.0..width).contains(&x) && (0.0..height).contains(&y);
        let record = FrameRecord::of_view(scene, &self.camera, self.pinhole());
        let hit = is_inside.then(|| record.pick(scene, x as u32, y as u32)).flatten();
        hit.map_or(f64::INFINITY, |hit| hit.depth)
    }

    fn pinhole(&self) -> PinholeCamera {
        PinholeCamera::new(&self.camera, self.size, self.world.scene().level.vertical_stretch)
    }

    fn shapes(&mut self) -> &mut DrawList {
        self.shapes.get_or_insert_with(|| {
            let mut shapes = DrawList::default();
            shapes.begin(self.frame.size());
            shapes.clip(area(Point::origin(), self.size.map(f64::from).into()));
            shapes
        })
    }

    fn flush(&mut self) {
        if let Some(shapes) = self.shapes.take() {
            DrawList::rasterize(&[&shapes], self.frame, &mut self.renderer.pool);
        }
    }
}

impl Drop for Canvas<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

impl std::fmt::Debug for Canvas<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Canvas").field("size", &self.size).finish_non_exhaustive()
    }
}
