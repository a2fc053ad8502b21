//! From held keys and mouse motion to the input of each tick.

use std::collections::HashSet;
use std::time::Duration;

use sdl2::keyboard::Scancode;

use crate::{Input, Pose};

const DEGREES_PER_MOUSE_COUNT: f64 = 0.12;
const KEY_DEGREES_PER_SECOND: f64 = 130.0;

/// Movement goes by where a key is, not by its letter, so it is the same on every layout.
#[derive(Default)]
pub struct Controls {
    held: HashSet<Scancode>,
    /// Pressed since the last tick, even if let go again.
    tapped: HashSet<Scancode>,
    turn: f64,
    pitch: f64,
    pub is_flying: bool,
    pub go_to: Option<Pose>,
}

impl Controls {
    pub fn press(&mut self, key: Scancode) {
        self.held.insert(key);
        self.tapped.insert(key);
    }

    pub fn release(&mut self, key: Scancode) {
        self.held.remove(&key);
    }

    pub fn release_all(&mut self) {
        self.held.clear();
        self.tapped.clear();
    }

    pub fn move_mouse(&mut self, right: i32, down: i32) {
        self.turn -= f64::from(right) * DEGREES_PER_MOUSE_COUNT;
        self.pitch -= f64::from(down) * DEGREES_PER_MOUSE_COUNT;
    }

    /// Turning keys count by the frame, as the mouse does, so that they are smooth at any frame rate.
    pub fn turn_by_keys(&mut self, elapsed: Duration) {
        let degrees = KEY_DEGREES_PER_SECOND * elapsed.as_secs_f64().min(0.1);
        self.turn += degrees * self.axis(&[Scancode::Left], &[Scancode::Right]);
        self.pitch += degrees / 2.0 * self.axis(&[Scancode::PageUp], &[Scancode::PageDown]);
    }

    fn is_down(&self, keys: &[Scancode]) -> bool {
        keys.iter().any(|key| self.held.contains(key) || self.tapped.contains(key))
    }

    fn axis(&self, positive: &[Scancode], negative: &[Scancode]) -> f64 {
        f64::from(i8::from(self.is_down(positive)) - i8::from(self.is_down(negative)))
    }

    /// What the next tick would get.
    pub fn waiting(&self) -> Input {
        // Rounded, to keep recordings short.
        let [turn, pitch] = [self.turn, self.pitch].map(|degrees| (degrees * 1000.0).round() / 1000.0);
        Input {
            forward: self.axis(&[Scancode::W, Scancode::Up], &[Scancode::S, Scancode::Down]),
            strafe: self.axis(&[Scancode::D], &[Scancode::A]),
            turn,
            pitch,
            run: self.is_down(&[Scancode::LShift, Scancode::RShift]),
            jump: self.is_down(&[Scancode::Space]),
            crouch: self.is_down(&[Scancode::C, Scancode::LCtrl]),
            fly: self.is_flying,
            ..Input::default()
        }
    }

    pub fn take(&mut self) -> Input {
        let input = Input { go_to: self.go_to.take().map(Box::new), ..self.waiting() };
        self.tapped.clear();
        (self.turn, self.pitch) = (0.0, 0.0);
        input
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_between_two_ticks_counts_once() {
        let mut controls = Controls::default();
        controls.press(Scancode::Space);
        controls.release(Scancode::Space);
        assert_eq!([controls.take().jump, controls.take().jump], [true, false]);
    }
}
