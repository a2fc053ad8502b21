//! The trait through which the window calls a program's own code.

use serde_json::Value;

use crate::{Canvas, Input, Map, World};

/// What the methods of a [`Game`] return. Unless it comes from saving or loading, an error closes the window, and is returned by [`Window::run`](crate::Window::run).
pub type GameResult<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// A program's own game, which a [`Window`](crate::Window) runs. Every method is optional. A closure that takes a world and
/// the keys is a game that has only [`tick`](Self::tick).
#[expect(unused_variables, reason = "the names document the parameters")]
pub trait Game {
    /// Is called whenever a map starts: at first, after an exit, after the player has died, and after a reload. Earlier
    /// things are gone by then, so spawn yours here. It is not called when a saved game is loaded.
    fn start(&mut self, world: &mut World) -> GameResult {
        Ok(())
    }

    /// Is called after each of the engine's ticks, 60 times a second. [`World::events`] says what has just happened. It is not
    /// called in a menu, nor while a page of dialogue is waiting, but it goes on after [`World::has_ended`].
    fn tick(&mut self, world: &mut World, keys: &Keys) -> GameResult {
        Ok(())
    }

    /// Is called once for each frame, to draw over the view and under the standard HUD.
    fn draw(&mut self, world: &World, canvas: &mut Canvas) {}

    /// Is called once for each frame, and can change what the player does: for example, to keep them from jumping.
    fn filter_input(&mut self, input: &mut Input) {}

    /// Is called when the player takes an exit that leads to no other map. Return a map to go on in it.
    fn next_map(&mut self, world: &World) -> GameResult<Option<Map>> {
        Ok(None)
    }

    /// Returns your own data for a saved game. The world is saved too, with its things and variables.
    fn save(&self) -> GameResult<Value> {
        Ok(Value::Null)
    }

    /// Takes back what [`save`](Self::save) returned, when its world is loaded. After an error, the player is told
    /// and the game goes on, so change nothing unless all of the data fits.
    fn load(&mut self, data: Value) -> GameResult {
        Ok(())
    }
}

impl<F: FnMut(&mut World, &Keys) -> GameResult> Game for F {
    fn tick(&mut self, world: &mut World, keys: &Keys) -> GameResult {
        self(world, keys)
    }
}

/// The state of the actions that [`Window::key`](crate::Window::key) has added, and of the player's own, such as `use`, `fire`
/// and `jump`. An action that does not exist is never pressed.
#[derive(Clone, Debug, Default)]
pub struct Keys {
    pub(crate) held: Vec<&'static str>,
    pub(crate) pressed: Vec<&'static str>,
}

impl Keys {
    /// Returns the same keys with one more action just pressed, for testing a [`Game`] without a window.
    #[must_use]
    pub fn with(mut self, action: &'static str) -> Self {
        self.pressed.push(action);
        self
    }

    /// Returns whether a key of an action has gone down since the previous tick.
    pub fn pressed(&self, action: &str) -> bool {
        self.pressed.contains(&action)
    }

    /// Returns whether a key of an action is down.
    pub fn held(&self, action: &str) -> bool {
        self.held.contains(&action) || self.pressed(action)
    }
}
