//! The window, with its size, title and full-screen mode.

use sdl2::VideoSubsystem;
use sdl2::mouse::MouseUtil;
use sdl2::video::{FullscreenType, Window};

use super::presenter::Presenter;
use crate::platform::input::{Binding, Preferences};

const DEFAULT_SIZE: [u32; 2] = [1280, 720];

pub struct WindowSettings {
    /// The size of the window. `None` chooses one that fits the display.
    pub size: Option<[u32; 2]>,
    pub fullscreen: bool,
    pub preferences: Preferences,
    /// The keys that a program has given to its own actions.
    pub own_keys: Vec<Binding>,
}

pub struct Screen {
    pub presenter: Presenter,
    window: Window,
}

impl Screen {
    pub fn open(video: &VideoSubsystem, settings: &WindowSettings) -> Result<Self, String> {
        let fits = |size: &[u32; 2]| {
            video
                .display_bounds(0)
                .is_ok_and(|display| size[0] <= display.width() && size[1] <= display.height())
        };
        let [width, height] = settings.size.or(Some(DEFAULT_SIZE).filter(fits)).unwrap_or([640, 360]);
        let mut builder = video.window("Sectorcast", width, height);
        builder.position_centered().resizable().allow_highdpi();
        if settings.fullscreen {
            builder.fullscreen_desktop();
        }
        let window = builder.build().map_err(|error| error.to_string())?;
        let screen = Self { presenter: Presenter::new(&window)?, window };
        screen.allow_screensaver(!settings.fullscreen);
        Ok(screen)
    }

    fn allow_screensaver(&self, is_allowed: bool) {
        let video = self.window.subsystem();
        if is_allowed { video.enable_screen_saver() } else { video.disable_screen_saver() }
    }

    /// Returns the width in the units that the mouse's position is given in.
    pub fn width(&self) -> u32 {
        self.window.size().0.max(1)
    }

    /// Returns the number of the display's pixels in one unit of the window's coordinates.
    #[cfg(feature = "editor")]
    pub fn density(&self) -> f32 {
        self.presenter.size()[0] as f32 / self.width() as f32
    }

    pub fn centre_pointer(&self, mouse: &MouseUtil) {
        let (width, height) = self.window.size();
        mouse.warp_mouse_in_window(&self.window, width as i32 / 2, height as i32 / 2);
    }

    pub fn refresh_rate(&self) -> u32 {
        let mode = self
            .window
            .display_index()
            .and_then(|display| self.window.subsystem().current_display_mode(display));
        mode.ok()
            .and_then(|mode| u32::try_from(mode.refresh_rate).ok())
            .filter(|&rate| rate > 0)
            .unwrap_or(60)
    }

    pub fn set_title(&mut self, title: &str) {
        if self.window.title() != title
            && let Err(error) = self.window.set_title(title)
        {
            log::warn!("the title: {error}");
        }
    }

    pub fn is_fullscreen(&self) -> bool {
        self.window.fullscreen_state() != FullscreenType::Off
    }

    pub fn set_fullscreen(&mut self, is_full: bool) -> Result<(), String> {
        self.allow_screensaver(!is_full);
        self.window.set_fullscreen(if is_full { FullscreenType::Desktop } else { FullscreenType::Off })
    }
}
