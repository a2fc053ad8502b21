//! The course of a game around its play: the title, the menus, death and the ending.

use std::time::Duration;

use super::App;
use crate::TICKS_PER_SECOND;
use crate::game::Session;
use crate::game::audio::Loop;
use crate::platform::menu::screens::{Screen, Sources};
use crate::platform::menu::{Choice, MenuInput};
use crate::platform::options::Setting;

/// A screen that opens by itself ignores the player for this long, because they may still be pressing keys.
const INPUT_DELAY: Duration = Duration::from_millis(600);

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
        let is_death_screen_due =
            status.died.is_some_and(|time| world.age() >= time + u64::from(TICKS_PER_SECOND));
        if self.is_game() && status.exited.is_some() {
            self.open_menu(Screen::Ending(0));
        } else if self.is_game() && is_death_screen_due && !self.wants_retry {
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
        if opened_by_itself && self.menu.age < INPUT_DELAY {
            return;
        }
        // Releasing the mouse moves the pointer, which must not select a row of the menu that has just opened.
        if matches!(input, MenuInput::Point(_)) && self.menu.age < INPUT_DELAY / 3 {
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

    pub(super) fn leave_old_world(&mut self) {
        self.menu.close();
        self.is_flying = false;
        self.is_paused = false;
        if let Some(recorder) = self.recorder.as_mut().filter(|recorder| recorder.error.is_none()) {
            recorder.stop();
            self.notices.say("The recording ends here.".into());
        }
    }
}
