//! Calls a program's own game at the right moments, and keeps the first error that it returns.

use serde_json::Value;

use crate::game::LoadError;
use crate::platform::game::{Game, GameResult, Keys};
use crate::{Event, World};

#[derive(Default)]
pub struct Host<'a> {
    pub game: Option<&'a mut dyn Game>,
    pub keys: Keys,
    pub error: Option<Box<dyn std::error::Error>>,
    /// The epoch of the world that the game was last started in or loaded with.
    pub(super) epoch: Option<u32>,
    /// Whether the player has taken an exit that the engine has no next map for.
    pub(super) wants_next_map: bool,
}

impl Host<'_> {
    /// Calls the game, unless there is none or it has failed.
    pub fn call<T>(&mut self, method: impl FnOnce(&mut dyn Game) -> GameResult<T>) -> Option<T> {
        let game = self.game.as_deref_mut().filter(|_| self.error.is_none())?;
        method(game).map_err(|error| self.error = Some(error)).ok()
    }

    /// Gives the game its saved data, and then loads the world. If that fails, the game gets its present data back.
    pub fn load(
        &mut self,
        data: Value,
        load_world: impl FnOnce() -> Result<(), LoadError>,
    ) -> Result<(), LoadError> {
        let Some(game) = self.game.as_deref_mut() else { return load_world() };
        let present = game.save();
        game.load(data).map_err(|error| LoadError::Refused(error.to_string()))?;
        load_world().inspect_err(|_| _ = self.call(|game| game.load(present?)))
    }

    pub fn start_if_new(&mut self, world: &mut World) {
        if self.epoch != Some(world.epoch()) {
            self.epoch = Some(world.epoch());
            self.call(|game| game.start(world));
        }
    }

    pub fn after_tick(&mut self, world: &mut World) {
        self.start_if_new(world);
        let mut keys = std::mem::take(&mut self.keys);
        let events = world.events();
        self.wants_next_map |=
            world.has_ended() && events.iter().any(|event| matches!(event, Event::Exit { .. }));
        if !world.is_in_dialogue() || !events.is_empty() {
            self.call(|game| game.tick(world, &keys));
        }
        keys.pressed.clear();
        self.keys = keys;
    }
}
