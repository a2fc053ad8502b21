//! The course of a game around its play: the title, the menus, saving and loading, death and the ending.

use std::rc::Rc;
use std::time::Duration;

use super::App;
use crate::game::audio::Loop;
use crate::game::{LoadError, SavedGame, Session};
use crate::platform::menu::screens::{Screen, Sources};
use crate::platform::menu::{Choice, MenuInput};
use crate::platform::options::Setting;
use crate::platform::slots::{Slot, Slots};
use crate::platform::storage::Storage;
use crate::render::{DrawOptions, Waiting};
use crate::{Frame, TICKS_PER_SECOND};

/// A screen that opens by itself ignores the player for this long, because they may still be pressing keys.
const DEAF_TIME: Duration = Duration::from_millis(600);

/// Something that only the controller can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Quit,
    /// Applies one of the options, and stores it.
    Apply(Setting),
    ResetKeys,
}

impl App<'_> {
    /// Returns whether a whole game is being played, and not a single map or one of a game's levels.
    pub fn is_game(&self) -> bool {
        self.session.map.source.game.as_ref().is_some_and(|game| game.location.opened_as.is_some())
    }

    pub fn is_in_menu(&self) -> bool {
        self.menu.screen().is_some()
    }

    pub fn enable_saves(&mut self, storage: Rc<dyn Storage>) {
        let map = &self.session.map;
        self.slots =
            Some(Slots::of(storage, map.source.game.as_ref().map_or(map.title(), |game| &game.keys.title)));
    }

    /// Takes note that the front end has entered or left full screen.
    pub fn set_fullscreen(&mut self, is_full: bool) {
        self.options.fullscreen = is_full;
        self.show_menu_page();
    }

    /// Shows the title screen, if this is a game.
    pub fn show_title(&mut self) {
        if self.is_game() {
            self.open_menu(Screen::Title);
        }
    }

    pub(super) fn open_menu(&mut self, screen: Screen) {
        if !self.is_in_menu() {
            self.notices.help_page = None;
            self.menu.open(screen);
            self.show_menu_page();
        }
    }

    /// Brings the menu's page up to date.
    pub(super) fn show_menu_page(&mut self) {
        let Some(screen) = self.menu.screen() else { return };
        log::info!("the menu shows {screen:?}");
        let sources = Sources {
            session: &self.session,
            options: &self.options,
            help: &self.notices.help,
            slots: self.slots.as_ref(),
            is_game: self.is_game(),
            can_quit: !self.is_embedded,
        };
        self.menu.set_page(screen.page(&sources));
        self.wake();
    }

    /// Opens the screens for death and for the ending when they are due, and plays the title's music on the title screen.
    pub(super) fn follow_game(&mut self, elapsed: Duration) {
        self.menu.age += elapsed;
        let world = &self.session.world;
        let status = world.status();
        self.wants_retry &= world.has_ended();
        let has_fallen = status.died.is_some_and(|time| world.age() >= time + u64::from(TICKS_PER_SECOND));
        if self.is_game() && status.exited.is_some() {
            self.open_menu(Screen::Ending(0));
        } else if self.is_game() && has_fallen && !self.wants_retry {
            self.open_menu(Screen::Death);
        }
        let source = &self.session.map.source;
        if let (Some(Screen::Title | Screen::Ending(_)), Some(game)) = (self.menu.root(), &source.game)
            && let Some(music) = game.keys.music.as_ref().and_then(|name| source.sound(name))
        {
            self.loops.retain(|sound| !sound.is_music);
            self.loops.push(Loop::music(music));
        }
    }

    pub fn menu_input(&mut self, input: MenuInput) {
        let opened_by_itself = matches!(self.menu.screen(), Some(Screen::Death | Screen::Ending(0)));
        if opened_by_itself && self.menu.age < DEAF_TIME {
            return;
        }
        // Releasing the mouse moves the pointer, which must not select a row of the menu that has just opened.
        if matches!(input, MenuInput::Point(_)) && self.menu.age < DEAF_TIME / 3 {
            return;
        }
        if let Some(choice) = self.menu.handle(input) {
            self.menu.message = None;
            self.choose(choice);
            self.show_menu_page();
        }
    }

    fn choose(&mut self, choice: Choice) {
        if matches!(self.menu.screen(), Some(Screen::Confirm(..))) && choice != Choice::Back {
            self.menu.back();
        }
        match choice {
            Choice::Open(screen) => self.menu.open(screen),
            Choice::Replace(screen) => {
                self.menu.back();
                self.menu.open(screen);
            }
            Choice::Back => self.menu.back(),
            Choice::NewGame => {
                self.menu.close();
                self.wants_autosave = true;
            }
            Choice::Retry => {
                self.menu.close();
                self.wants_retry = true;
            }
            Choice::Save(slot) => self.menu.message = Some(self.save(slot)),
            Choice::Load(slot) => self.load(slot, Session::resume),
            Choice::RestartSavedLevel(slot) => {
                self.load(slot, Session::restart_saved_level);
                self.host.epoch = self.host.epoch.filter(|_| self.is_in_menu());
            }
            Choice::ToTitle => match self.session.start_new_game() {
                Ok(()) => {
                    self.host.epoch = None;
                    self.leave_old_world();
                    self.menu.open(Screen::Title);
                }
                Err(_) => self.menu.message = Some("The first level has errors.".into()),
            },
            Choice::Quit => self.requests.push(Request::Quit),
            Choice::Adjust(setting, steps) => {
                self.options.adjust(setting, steps);
                self.requests.push(Request::Apply(setting));
            }
            Choice::Rebind(action) => {
                self.menu.awaited_action = Some(action);
                self.menu.message = Some("Press a key or a button. Esc cancels.".into());
            }
            Choice::ResetKeys => self.requests.push(Request::ResetKeys),
        }
    }

    pub(super) fn quick_save(&mut self) {
        if !self.is_in_menu() && !self.session.world.has_ended() {
            let outcome = self.save(Slot::Quick);
            self.notices.say(outcome);
        }
    }

    pub(super) fn quick_load(&mut self) {
        if !matches!(self.menu.screen(), Some(Screen::Confirm(..))) {
            self.load(Slot::Quick, Session::resume);
            self.show_menu_page();
        }
    }

    pub(super) fn autosave_if_wanted(&mut self) {
        if std::mem::take(&mut self.wants_autosave)
            && self.slots.is_some()
            && let Err(error) = self.write_slot(Slot::Automatic)
        {
            self.notices.say(format!("The automatic save failed: {error}."));
        }
    }

    /// Saves the game, and returns a sentence that says how it went.
    fn save(&mut self, slot: Slot) -> String {
        self.write_slot(slot).map_or_else(|error| format!("Not saved: {error}."), |()| "Saved.".into())
    }

    fn write_slot(&mut self, slot: Slot) -> Result<(), String> {
        let camera = self.camera();
        let slots = self.slots.as_ref().ok_or("there is no place for saved games")?;
        let [width, height] = Session::THUMBNAIL_SIZE;
        let mut view = Frame::new(width, height);
        let options = DrawOptions { waiting: Waiting::Never, ..DrawOptions::default() };
        self.renderer.draw(self.session.world.drawn_scene(), &camera, &mut view, options);
        let mut saved = self.session.saved_game(Some(&view));
        if let Some(game) = &self.host.game {
            saved.data = game.save().map_err(|error| error.to_string())?;
        }
        slots.write(slot, &saved)?;
        log::info!("saved in {slot:?}");
        Ok(())
    }

    fn load(&mut self, slot: Slot, enter: fn(&mut Session, &SavedGame) -> Result<(), LoadError>) {
        let Some(contents) = self.slots.as_ref().and_then(|slots| slots.read(slot)) else {
            return self.notices.say("There is no saved game yet.".into());
        };
        match contents
            .saved
            .and_then(|saved| self.host.load(saved.data.clone(), || enter(&mut self.session, &saved)))
        {
            Ok(()) => {
                self.host.epoch = Some(self.session.world.epoch());
                log::info!("loaded {slot:?}");
                self.leave_old_world();
            }
            Err(LoadError::LevelChanged(_)) => {
                let question = "This level has changed too much since the game was saved. You can start it again, with what you had on entering it.";
                self.menu.open(Screen::Confirm(
                    question.into(),
                    "Start the level again",
                    Choice::RestartSavedLevel(slot).into(),
                ));
            }
            Err(error) if self.is_in_menu() => self.menu.message = Some(format!("Not loaded: {error}.")),
            Err(error) => self.notices.say(format!("Not loaded: {error}.")),
        }
    }

    fn leave_old_world(&mut self) {
        self.menu.close();
        self.is_flying = false;
        self.is_paused = false;
        if let Some(recorder) = self.recorder.as_mut().filter(|recorder| recorder.error.is_none()) {
            recorder.stop();
            self.notices.say("The recording ends here.".into());
        }
    }
}
