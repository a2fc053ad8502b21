//! Saves the game to a slot and loads it from one, and tells the player how that went.

use std::rc::Rc;

use super::App;
use crate::game::{LoadError, SavedGame, Session};
use crate::platform::menu::Choice;
use crate::platform::menu::screens::Screen;
use crate::platform::slots::{Slot, Slots};
use crate::platform::storage::Storage;

impl App<'_> {
    pub fn enable_saves(&mut self, storage: Rc<dyn Storage>) {
        let map = &self.session.map;
        self.slots =
            Some(Slots::of(storage, map.source.game.as_ref().map_or(map.title(), |game| &game.keys.title)));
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
    pub(super) fn save(&mut self, slot: Slot) -> String {
        self.write_slot(slot).map_or_else(|error| format!("Not saved: {error}."), |()| "Saved.".into())
    }

    fn write_slot(&mut self, slot: Slot) -> Result<(), String> {
        let camera = self.camera();
        let slots = self.slots.as_ref().ok_or("there is no place for saved games")?;
        let mut saved = self.session.saved_game_with_thumbnail(&mut self.renderer, &camera);
        if let Some(game) = &self.host.game {
            saved.data = game.save().map_err(|error| error.to_string())?;
        }
        slots.write(slot, &saved)?;
        log::info!("saved in {slot:?}");
        Ok(())
    }

    pub(super) fn load(&mut self, slot: Slot, enter: fn(&mut Session, &SavedGame) -> Result<(), LoadError>) {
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
}
