//! The public methods that draw a [`World`]. They live here because the renderers know only about a level and its
//! current state, and not about the game.

use super::rules::World;
use crate::render::trace::{Picture, TraceOptions, trace};
use crate::render::{Camera, DrawOptions, Frame, Renderer};

impl Renderer {
    /// Draws what a camera sees, writing every pixel of the frame. A camera outside the level sees black.
    ///
    /// In a map with lights, this waits for any part of the view that has not been lit yet. A game that draws with it
    /// should turn that off with [`wait_for_lighting`](Self::wait_for_lighting).
    pub fn render(&mut self, world: &World, camera: &Camera, frame: &mut Frame) {
        let options = DrawOptions { waiting: self.waiting.unwrap_or_default(), ..DrawOptions::default() };
        self.draw(world.drawn_scene(), camera, frame, options);
    }

    /// Ray traces what a camera sees: with exact shadows, reflections in any surface, refraction and voxel models. This
    /// takes hundreds of times as long as [`render`](Self::render).
    ///
    /// ```
    /// use sectorcast::{Frame, Renderer, TraceOptions, World};
    /// # let map = sectorcast::Map::from_json(r#"{ "player": { "at": [2, 3] }, "sectors": [{ "outline": { "rect": [0, 0, 8, 6] } }] }"#);
    ///
    /// let world = World::new(&map)?;
    /// let mut frame = Frame::new(64, 36);
    /// let mut options = TraceOptions::default();
    /// options.samples = 4;
    /// Renderer::new().trace(&world, &world.camera(), &mut frame, &options);
    /// assert!(frame.to_png().starts_with(b"\x89PNG"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn trace(&mut self, world: &World, camera: &Camera, frame: &mut Frame, options: &TraceOptions) {
        trace(&mut self.pool, world.drawn_scene(), camera, frame, Picture::Lit(*options), || {});
    }
}
