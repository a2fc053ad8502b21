//! SDL2: events in, frames and samples out. This is the only module that names `sdl2`.

mod app;
mod controls;
mod keys;
mod preferences;
mod presenter;
mod screen;
mod speaker;

use app::App;
pub use preferences::Preferences;

use crate::Renderer;
use crate::game::Session;

pub struct Settings {
    pub size: Option<[u32; 2]>,
    pub fullscreen: bool,
    pub fov: f64,
    pub roll: f64,
    /// In place of the body's.
    pub eye: Option<f64>,
    /// The map and its flags, as a command line gives them.
    pub map_arguments: String,
    pub preferences: Preferences,
}

/// Runs until the window is closed.
pub fn play(game: &mut Session, renderer: Renderer, settings: &Settings) -> Result<(), String> {
    let no_display = |why: &str| {
        let map = &settings.map_arguments;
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
    App::new(game, renderer, settings, screen, sdl.mouse(), speaker).run(&mut sdl.event_pump()?)
}

/// A word as a shell must be given it.
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
