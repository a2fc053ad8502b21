//! The SDL2 front end, which reads events and outputs frames and sound. This is the only module that names `sdl2`.

mod actions;
mod bindings;
mod controls;
mod event_loop;
mod preferences;
mod presenter;
mod screen;
mod speaker;

use super::app::App;
use controls::Controls;
use event_loop::EventLoop;

pub use preferences::Preferences;
pub use screen::WindowSettings;

/// Opens a window, and runs the app in it until the window is closed.
pub fn play(app: &mut App, settings: &WindowSettings) -> Result<(), String> {
    let map = app.map_arguments();
    let no_display = |why: &str| {
        format!(
            "there is no display to open a window on ({why}). To draw an image without one: sectorcast render {map} -o view.png"
        )
    };
    // Without this hint, Windows upscales the window on a high-DPI display instead of giving it more pixels.
    sdl2::hint::set("SDL_WINDOWS_DPI_SCALING", "1");
    // By default, SDL asks the desktop to stop compositing, which freezes the effects of every other window.
    sdl2::hint::set("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0");
    sdl2::hint::set("SDL_VIDEO_ALLOW_SCREENSAVER", "1");
    let sdl = sdl2::init()?;
    let video = sdl.video().map_err(|why| no_display(&why))?;
    // If SDL finds no display, it falls back on an invisible one, in which the game would seem to hang.
    if matches!(video.current_video_driver(), "offscreen" | "dummy")
        && std::env::var_os("SDL_VIDEODRIVER").is_none()
    {
        return Err(no_display("SDL found none"));
    }
    // The game needs no text input, and the `sdl2` crate panics on text that is not UTF-8.
    video.text_input().stop();
    let screen =
        screen::Screen::open(&video, settings).map_err(|error| format!("cannot open a window: {error}"))?;
    let speaker = speaker::Speaker::open(&sdl, settings.preferences.volume.unwrap_or_default());
    EventLoop::new(app, screen, &sdl, speaker, Controls::new(&settings.preferences))
        .run(&mut sdl.event_pump()?)
}

#[cfg(test)]
mod tests;
