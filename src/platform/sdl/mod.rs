//! SDL2: events in, frames and samples out. This is the only module that names `sdl2`.

mod controls;
mod event_loop;
mod keys;
mod preferences;
mod presenter;
mod screen;
mod speaker;

use super::app::{App, ViewSettings};
use crate::Renderer;
use crate::game::Session;
use controls::Controls;
use event_loop::EventLoop;

pub use preferences::Preferences;
pub use screen::WindowSettings;

/// Runs until the window is closed.
pub fn play(
    session: &mut Session,
    renderer: Renderer,
    view: &ViewSettings,
    settings: &WindowSettings,
) -> Result<(), String> {
    let no_display = |why: &str| {
        let map = &view.map_arguments;
        format!(
            "there is no display to open a window on ({why})\nTo draw a picture without one: sectorcast render {map} -o view.png"
        )
    };
    // Without this, Windows stretches the picture in place of giving it the pixels.
    sdl2::hint::set("SDL_WINDOWS_DPI_SCALING", "1");
    let sdl = sdl2::init()?;
    let video = sdl.video().map_err(|why| no_display(&why))?;
    // Where SDL finds no display, it falls back on one that nobody can see.
    if matches!(video.current_video_driver(), "offscreen" | "dummy")
        && std::env::var_os("SDL_VIDEODRIVER").is_none()
    {
        return Err(no_display("SDL found none"));
    }
    // Nothing is typed here, and the `sdl2` crate panics on text that is not UTF-8.
    video.text_input().stop();
    let screen =
        screen::Screen::open(&video, settings).map_err(|error| format!("cannot open a window: {error}"))?;
    let speaker = speaker::Speaker::open(&sdl, settings.preferences.volume.unwrap_or_default());
    let app = App::new(session, renderer, view.clone());
    EventLoop::new(app, screen, sdl.mouse(), speaker, Controls::new(&settings.preferences))
        .run(&mut sdl.event_pump()?)
}
