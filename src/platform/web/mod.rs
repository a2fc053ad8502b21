//! The browser's front end: what the page's script, in the repository's `web` folder, can ask of the engine.
//!
//! Structured values cross the boundary as JSON. Their matching TypeScript types are in `web/src/engine/protocol.ts`.

mod engine;
mod events;
mod files;
mod headless;
mod report;
mod storage;

use wasm_bindgen::prelude::*;

/// Turns a panic into an exception that carries its message. The page then starts a new engine.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

/// Returns the JSON Schema of the map format.
#[wasm_bindgen]
pub fn schema() -> String {
    crate::map::schema()
}
