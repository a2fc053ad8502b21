//! The window, with its size, title and full-screen mode.

use sdl2::VideoSubsystem;
use sdl2::mouse::MouseUtil;
use sdl2::video::{FullscreenType, Window};

use super::Preferences;
use super::presenter::Presenter;
use crate::geometry::Point;

const DEFAULT_SIZE: [u32; 2] = [1280, 720];

pub struct WindowSettings {
    /// The size of the window. `None` chooses one that fits the display.
    pub size: Option<[u32; 2]>,
    pub fullscreen: bool,
    pub preferences: Preferences,
    /// The keys that a program has given to its own actions.
    pub own_keys: Vec<super::Binding>,
}

pub struct Screen {
    pub presenter: Presenter,
    window: Window,
    pub render_size: Option<[u32; 2]>,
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
        let screen = Self {
            presenter: Presenter::new(&window)?,
            window,
            render_size: settings.preferences.render_size,
        };
        screen.allow_screensaver(!settings.fullscreen);
        Ok(screen)
    }

    fn allow_screensaver(&self, is_allowed: bool) {
        let video = self.window.subsystem();
        if is_allowed { video.enable_screen_saver() } else { video.disable_screen_saver() }
    }

    /// Returns the size to render at. It has the window's aspect ratio, and is no larger than the
    /// `render_size` setting.
    pub fn frame_size(&self) -> [u32; 2] {
        let size = self.presenter.size().map(f64::from);
        let scale = self.render_size.map_or(1.0, |[width, height]| {
            (f64::from(width) / size[0]).min(f64::from(height) / size[1]).min(1.0)
        });
        size.map(|side| ((side * scale).round() as u32).max(1))
    }

    /// Converts the mouse's window coordinates to pixels of the frame.
    pub fn pixel(&self, x: i32, y: i32) -> Point {
        let density = f64::from(self.frame_size()[0]) / f64::from(self.window.size().0.max(1));
        Point::new(x.into(), y.into()) * density
    }

    /// Returns the number of the display's pixels in one unit of the window's coordinates.
    #[cfg(feature = "editor")]
    pub fn density(&self) -> f32 {
        self.presenter.size()[0] as f32 / self.window.size().0.max(1) as f32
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

    pub fn toggle_fullscreen(&mut self) -> Result<(), String> {
        let is_full = self.is_fullscreen();
        self.allow_screensaver(is_full);
        self.window.set_fullscreen(if is_full { FullscreenType::Off } else { FullscreenType::Desktop })
    }
}
