//! The engine's window, as a program opens it.

use super::app::App;
use super::game::{Game, GameResult};
use super::input::{Binding, Preferences};
use super::sdl::{WindowSettings, play};
use super::slots::Slots;
use super::user_folder::UserFolder;
use crate::{Error, Map, PlayOptions, Renderer, Session};

/// The engine's own window, with a program's [`Game`] running in it.
///
/// The player has the usual keys, mouse and gamepad. Esc frees the mouse and then opens the menu, F5 and F9 save and load,
/// Tab shows the debug overlay, and F1 lists the keys. A map that was opened from a file is reloaded whenever it is saved.
/// The [crate's front page](crate) has an example.
#[derive(Debug)]
pub struct Window {
    map: Map,
    keys: Vec<(&'static str, String)>,
    options: PlayOptions,
    has_hud: bool,
    has_tools: bool,
}

impl Window {
    /// Prepares a window for a map. Its title is the map's `name`.
    pub fn new(map: Map) -> Self {
        Self { map, keys: Vec::new(), options: PlayOptions::default(), has_hud: true, has_tools: true }
    }

    /// Gives a key to an action of your own, which [`Keys`](crate::Keys) then reports. The key loses any other meaning. Call this
    /// again to give the action another key.
    ///
    /// A key is named for its place on a US keyboard: `"R"`, `"Space"`, `"Left Shift"`, `"Mouse Right"` or `"Pad Y"`.
    #[must_use]
    pub fn key(mut self, action: &'static str, key: &str) -> Self {
        self.keys.push((action, key.to_owned()));
        self
    }

    /// Chooses whether the standard HUD is drawn, with the weapon in hand, messages and dialogue. By default it is.
    #[must_use]
    pub fn hud(self, has_hud: bool) -> Self {
        Self { has_hud, ..self }
    }

    /// Chooses whether the player can fly and open the debug overlay. By default they can.
    #[must_use]
    pub fn tools(self, has_tools: bool) -> Self {
        Self { has_tools, ..self }
    }

    /// Sets the random seed and the other options of play.
    #[must_use]
    pub fn options(self, options: PlayOptions) -> Self {
        Self { options, ..self }
    }

    /// Opens the window, and runs a game until the window is closed or the game returns an error. Call it on the main thread.
    ///
    /// Saved games are kept in the platform's data folder, under the name of the program's file.
    pub fn run(self, mut game: impl Game) -> GameResult {
        let keys =
            self.keys.iter().map(|(action, key)| Binding::parse(action, key).map_err(Error::UnknownName));
        let own_keys = keys.collect::<Result<_, _>>()?;
        let session = Session::new(self.map, &self.options)?;
        let (preferences, problems) = Preferences::open(&*UserFolder::for_settings());
        problems.iter().for_each(|problem| log::warn!("{problem}"));

        let mut app = App::new(session, Renderer::new(), preferences.options());
        app.host.game = Some(&mut game);
        app.has_hud = self.has_hud;
        app.has_tools = self.has_tools;
        let program = std::env::current_exe().ok();
        app.slots = program
            .and_then(|path| Some(Slots::of(UserFolder::for_saves(), &path.file_stem()?.to_string_lossy())));
        app.show_title();
        let window = WindowSettings {
            size: preferences.window_size,
            fullscreen: app.options.fullscreen,
            preferences,
            own_keys,
        };
        play(&mut app, &window).map_err(Error::Window)?;
        app.host.error.map_or(Ok(()), Err)
    }
}
