//! Holds the level's state together with the version of it that is drawn.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use crate::level::{Level, LevelState, Location, Scene};

/// A `LevelState`. The drawn version is made when it is first needed, and forgotten whenever the state is changed.
#[derive(Clone)]
pub struct StateWithView {
    real: LevelState,
    drawn: OnceLock<Box<LevelState>>,
}

impl StateWithView {
    pub fn new(real: LevelState) -> Self {
        Self { real, drawn: OnceLock::new() }
    }

    pub fn drawn(&self, level: &Level, eye: Location) -> &LevelState {
        if level.drawn_flats.is_empty() {
            return &self.real;
        }
        self.drawn.get_or_init(|| Scene { level, state: &self.real }.drawn_state(eye).into())
    }
}

impl Deref for StateWithView {
    type Target = LevelState;

    fn deref(&self) -> &LevelState {
        &self.real
    }
}

impl DerefMut for StateWithView {
    fn deref_mut(&mut self) -> &mut LevelState {
        self.drawn.take();
        &mut self.real
    }
}
