//! The SDL2 front end, which reads events and outputs frames and sound. This is the only module that names `sdl2`.

#[cfg(feature = "editor")]
mod editing;
mod event_loop;
mod gamepads;
mod presenter;
mod screen;
mod speaker;

use super::app::App;

use event_loop::EventLoop;

pub use screen::WindowSettings;

/// Opens a window, and runs the app in it until the window is closed.
pub fn play(app: &mut App, settings: &WindowSettings) -> Result<(), String> {
    let map = app.map_arguments();
    let advice = format!(" To draw an image without one: sectorcast render {map} -o view.png");
    let (sdl, mut screen) = open_window(settings, &advice)?;
    let game = EventLoop::new(app, &mut screen, &sdl, &settings.preferences, &settings.own_keys);
    game.run(&mut sdl.event_pump()?, None).map(drop)
}

/// Opens a window, and runs the editor in it until the user quits.
#[cfg(feature = "editor")]
pub fn edit(editor: &mut crate::editor::Editor, settings: &WindowSettings) -> Result<(), String> {
    let (sdl, mut screen) = open_window(settings, "")?;
    editing::run(editor, &sdl, &mut screen)
}

/// `advice` is added to the error if there is no display.
fn open_window(settings: &WindowSettings, advice: &str) -> Result<(sdl2::Sdl, screen::Screen), String> {
    let no_display = |why: &str| format!("there is no display to open a window on ({why}).{advice}");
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
    Ok((sdl, screen))
}
