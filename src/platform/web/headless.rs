//! Runs a map with no clock and no input devices, so that the browser's results can be compared with the program's.

use wasm_bindgen::prelude::*;

use super::files::Files;
use crate::game::Recording;
use crate::{Camera, FileSource, Frame, Map, OpenOptions, Renderer, Session};

#[wasm_bindgen]
pub struct Headless {
    session: Session,
    renderer: Renderer,
    frame: Frame,
}

#[wasm_bindgen]
impl Headless {
    /// Opens a map, and runs a file of inputs in it if one is named.
    #[wasm_bindgen(constructor)]
    pub fn new(files: Files, map: &str, inputs: Option<String>) -> Result<Self, JsError> {
        let files = FileSource::from(files);
        let recording = inputs.map(|name| Recording::open_in(files.clone(), name.as_ref())).transpose();
        let recording =
            recording.map_err(|problems| JsError::new(&problems[0].to_string()))?.unwrap_or_default();
        let options = OpenOptions { files, ..OpenOptions::default() };
        let map = Map::open_carrying(map.as_ref(), &options, recording.carried_items());
        let mut session = Session::new(map, &recording.options())?;
        recording.apply_start(&mut session.world).map_err(|cause| JsError::new(&cause))?;
        for input in recording.each_tick() {
            session.tick(&input);
        }
        Ok(Self { session, renderer: Renderer::with_threads(1), frame: Frame::new(1, 1) })
    }

    /// Returns the text of a saved game, which holds the whole state of the world.
    pub fn save(&self) -> String {
        self.session.saved_game(None).to_json()
    }

    /// Draws the player's view, turned by some degrees, and waits for its light.
    pub fn draw(&mut self, turn: f64, width: u32, height: u32) {
        if self.frame.size() != [width, height] {
            self.frame = Frame::new(width, height);
        }
        let camera = self.session.world.camera();
        self.renderer.render(
            &self.session.world,
            &Camera { angle: camera.angle + turn, ..camera },
            &mut self.frame,
        );
    }

    pub fn pixels(&self) -> Vec<u8> {
        self.frame.to_rgba()
    }
}
